// Finds the plane's tiles by their keys, in a hash table that is only added to until it is rebuilt.
//
// A key is four words, too long to insert atomically. So an entry holds an existing tile and the number of
// one of its neighbours, and stands for that neighbour's key. This also works before the neighbour has a
// tile.

// The table, and after it the list of free tiles.
@group(0) @binding(7) var<storage, read_write> table: array<atomic<u32>>;

const NO_ENTRY = 0u;

fn entry_for(tile: u32, neighbour: u32) -> u32 {
    return ((tile + 1u) << 4u) | neighbour;
}

fn key_beside(tile: u32, neighbour: u32) -> vec4<u32> {
    let key = whole_key(tile);
    let direction = direction_of(neighbour);
    let low = key.xz + vec2<u32>(direction);
    let carry = vec2<u32>(low < key.xz) + vec2<u32>(direction >> vec2(31u));
    return vec4(low, key.yw + carry).xzyw;
}

fn has_key(entry: u32, key: vec4<u32>) -> bool {
    return all(key_beside((entry >> 4u) - 1u, entry & 15u) == key);
}

fn first_probe(key: vec4<u32>) -> u32 {
    let sum = dot(key, vec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu));
    let mixed = (sum ^ (sum >> 15u)) * 0x846ca68bu;
    return (mixed ^ (mixed >> 16u)) & (job.table_entries - 1u);
}

fn next_probe(probe: u32) -> u32 {
    return (probe + 1u) & (job.table_entries - 1u);
}

// The table is never more than half full here, so the search ends.
fn find_tile(key: vec4<u32>) -> u32 {
    var probe = first_probe(key);
    var entry = atomicLoad(&table[probe]);
    while entry != NO_ENTRY && !has_key(entry, key) {
        probe = next_probe(probe);
        entry = atomicLoad(&table[probe]);
    }
    let exists = entry != NO_ENTRY;
    return select(NO_TILE, linked(select(0u, (entry >> 4u) - 1u, exists), entry & 15u), exists);
}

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
