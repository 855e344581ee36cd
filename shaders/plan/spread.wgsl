// Marks as wanted every band that a change can reach during the round.
//
// The two textures hold generations t and t - K. Where they agree within G cells of a cell, that cell is the
// same at every multiple of K up to t + G, and both textures already hold it. So no other band needs a step.

fn spread_from(tile: u32) {
    if atomicLoad(&counters.stalled) != 0u {
        return;
    }
    let place = place_of(tile);
#if PLANE
    for (var neighbours = records[tile].claimed; neighbours != 0u; neighbours &= neighbours - 1u) {
        link_neighbours(linked(tile, firstTrailingBit(neighbours)));
    }
    records[tile].claimed = 0u;
#end
    let reach = reach_of(place);
    for (var neighbours = reach.neighbours; neighbours != 0u; neighbours &= neighbours - 1u) {
        let direction = direction_of(firstTrailingBit(neighbours));
        var there = beside(place, direction);
#if PLANE
        // Another tile claimed it, and may not have linked it yet.
        if there.tile == NO_TILE {
            there.tile = find_tile(key_beside(tile, firstTrailingBit(neighbours)));
        }
#end
        if there.tile != NO_TILE {
            atomicOr(&marks[there.tile].wanted, bands_reached(reach, direction, there));
            activate(there.tile);
        }
    }
}
