// Gives the plane a tile wherever a change can reach during the round. `plan/spread.wgsl` links it.

// Cells stay within 2^62 of the origin, which is 2^55 tiles across and 2^54 down.
fn is_within_limits(key: vec4<u32>) -> bool {
    const HIGH_WORDS = vec2(1u << 23u, 1u << 22u);
    return all(key.yw + HIGH_WORDS < 2u * HIGH_WORDS);
}

// Allocates a tile for a missing neighbour. Returns false if another tile has already claimed it, or if the
// plane stalls.
fn claim(tile: u32, neighbour: u32) -> bool {
    let key = key_beside(tile, neighbour);
#if BAND
    // Nothing lies beyond a strip's edges.
    let size = vec2(job.columns, job.rows);
    if any((size != vec2(0u)) & (key.xz >= size)) {
        return false;
    }
#end
    if !is_within_limits(key) {
        atomicOr(&counters.stalled, Stall_AtLimit);
        return false;
    }
    let outcome = add_entry(tile, neighbour);
    if outcome == ALREADY_THERE {
        return false;
    }
    let taken = atomicAdd(&counters.taken_tiles, 1u);
    if outcome == TABLE_FULL || taken >= atomicLoad(&counters.free_tiles) {
        atomicOr(&counters.stalled, Stall_NoFreeTile);
        return false;
    }
    let claimed = atomicLoad(&table[job.table_entries + taken]);
    records[claimed].key = key;
    atomicStore(&records[tile].links[neighbour], claimed + 1u);
    return true;
}

fn claim_around(tile: u32) {
    var missing = 0u;
#for neighbour in 9
    missing |= u32(linked(tile, $neighbour) == NO_TILE) << $neighbour;
#end
    var claimed = 0u;
    for (var neighbours = reach_of(place_of(tile)).neighbours & missing; neighbours != 0u; neighbours &= neighbours - 1u) {
        claimed |= u32(claim(tile, firstTrailingBit(neighbours))) << firstTrailingBit(neighbours);
    }
    records[tile].claimed = claimed;
}
