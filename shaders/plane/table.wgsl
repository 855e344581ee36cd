// Adds tiles to the plane's hash table, and links them to their neighbours.
#include plane/find.wgsl

const ADDED = 0u;
const ALREADY_THERE = 1u;
const TABLE_FULL = 2u;

fn add_entry(tile: u32, neighbour: u32) -> u32 {
    const MOST_PROBES = 1024u;
    let key = key_beside(tile, neighbour);
    var probe = first_probe(key);
    var outcome = TABLE_FULL;
    for (var probes = 0u; probes < MOST_PROBES && outcome == TABLE_FULL; probes++) {
        let exchange = atomicCompareExchangeWeak(&table[probe], NO_ENTRY, entry_for(tile, neighbour));
        if exchange.exchanged {
            outcome = ADDED;
        } else if exchange.old_value != NO_ENTRY {
            outcome = select(TABLE_FULL, ALREADY_THERE, has_key(exchange.old_value, key));
            probe = next_probe(probe);
        }
    }
    return outcome;
}

// Links a tile and its neighbours to each other.
fn link_neighbours(tile: u32) {
    for (var neighbour = 0u; neighbour < 9u; neighbour++) {
        let there = find_tile(key_beside(tile, neighbour));
        atomicStore(&records[tile].links[neighbour], there + 1u);
        if there != NO_TILE {
            atomicStore(&records[there].links[8u - neighbour], tile + 1u);
        }
    }
}
