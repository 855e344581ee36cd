// Lists the slab's active tiles in order, and empties the plan's other lists. One whole workgroup calls it.

var<workgroup> found: array<u32, LANES>;

// A word of `active_tiles`, counted from the slab's first tile. A slab can be smaller than a word.
fn active_word(word: u32) -> u32 {
    let first = job.first_tile + 32u * word;
    return (atomicLoad(&active_tiles[first / 32u]) >> (first % 32u)) & low_bits(vec4(i32(job.slab_tiles - 32u * word))).x;
}

fn restart_totals(is_stalled: bool) {
    counters.rounds += u32(!is_stalled);
    atomicStore(&counters.listed_tiles, 0u);
    atomicStore(&counters.listed_bands, 0u);
    atomicStore(&counters.changed_tiles, 0u);
    atomicStore(&counters.changed_bands, 0u);
}

fn gather_active_tiles(lane: u32) {
    let is_stalled = atomicLoad(&counters.stalled) != 0u;
    let words = select((job.slab_tiles + 31u) / 32u, 0u, is_stalled);
    let share = (words + LANES - 1u) / LANES;
    let end = min((lane + 1u) * share, words);
    var own = 0u;
    for (var word = lane * share; word < end; word++) {
        own += countOneBits(active_word(word));
    }
    found[lane] = own;
    workgroupBarrier();

    var listed = 0u;
    for (var earlier = 0u; earlier < lane; earlier++) {
        listed += found[earlier];
    }
    for (var word = lane * share; word < end && own != 0u; word++) {
        for (var bits = active_word(word); bits != 0u; bits &= bits - 1u) {
            plan.lists[listed] = job.first_tile + 32u * word + firstTrailingBit(bits);
            listed++;
        }
    }

    if lane < CLASSES {
        atomicStore(&plan.strips[lane], 0u);
    }
    if lane < BLOCKS {
        atomicStore(&plan.blocks[lane], 0u);
    }
    if lane == LANES - 1u {
        plan.tiles = listed;
        atomicStore(&plan.bands, 0u);
        launches[Launch_Tiles] = vec3((listed + LANES - 1u) / LANES, 1u, 1u);
        if job.work.purpose == Purpose_Stepping && job.first_tile == 0u {
            restart_totals(is_stalled);
        }
    }
}
