// Finds the plane's tiles by their keys, in a hash table that is only added to until it is rebuilt.
//
// A key is four words, too long to insert atomically. So an entry holds an existing tile and the number of
// one of its neighbours, and stands for that neighbour's key. This also works before the neighbour has a
// tile.

// The table, and after it the list of free tiles.
@group(0) @binding(Resource_Table) var<storage, read_write> table: array<atomic<u32>>;

const NO_ENTRY = 0u;

fn entry_for(tile: u32, neighbour: u32) -> u32 {
    return ((tile + 1u) << 4u) | neighbour;
}

fn moved_key(key: vec4<u32>, offset: vec2<i32>) -> vec4<u32> {
    let low = key.xz + vec2<u32>(offset);
    let carry = vec2<u32>(low < key.xz) + vec2<u32>(offset >> vec2(31u));
    let far = vec4(low, key.yw + carry).xzyw;
#if BAND
    return select(far, vec4(around_tube(low), 0u, 0u).xzyw, is_joined().xxyy);
#else
    return far;
#end
}

fn key_beside(tile: u32, neighbour: u32) -> vec4<u32> {
    return moved_key(whole_key(tile), direction_of(neighbour));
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
