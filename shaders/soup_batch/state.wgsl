// All that the GPU knows of each soup and each tile but their cells. Soup 0 and tile 0 stand for none.
#declare soups Stage HISTORY_CYCLES MOST_SHIPS MOST_SPOTTED MOST_OPEN Ship SoupState Tile

// What a soup's tiles and groups can tell it.
const HAS_CROSSED_FENCE = 1u;
const NEEDS_HOST = 2u;
const HAS_COLLISION = 4u;

const FAR = 1 << 30u;
// A fence's sides are in these parts of a cell, so that they can move slowly.
const FENCE_PARTS = 256;
// The fence of a soup that is not to be stepped.
const STOPPED = vec4(-FAR);

// The flags of a tile's side. It is DUE if it is listed to be written, FRESH before it is first written, and LIFTED if
// its cells are to be erased.
const DUE = 1u;
const FRESH = 2u;
const LIFTED = 1u << 31u;

// A request to free the tile. Bits 0 to 2 ask for the neighbours that its links lack.
const RELEASE = 8u;
// In place of the soup of a tile that has been given up.
const RELEASED = 0xffffffffu;

@group(0) @binding(0) var<storage, read_write> soups: array<SoupState>;
@group(0) @binding(1) var<storage, read_write> tiles: array<Tile>;

// `columns` and `rows` have a bit for each pair that has live cells.
fn side_summary(population: u32, columns: u32, rows: u32) -> u32 {
    let ends = vec4(countTrailingZeros(columns), countTrailingZeros(rows), firstLeadingBit(columns), firstLeadingBit(rows));
    return select(0u, (population << 2u) | dot(ends, vec4(1u) << vec4(13u, 18u, 22u, 27u)), population != 0u);
}

fn population_of(summary: u32) -> u32 {
    return (summary >> 2u) & 0x7ffu;
}

// The first column and row of a side's cells, and the last, to within one.
fn ends_of(summary: u32) -> vec4<u32> {
    return 2u * ((vec4(summary) >> vec4(13u, 18u, 22u, 27u)) & vec4(31u, 15u, 31u, 15u)) + vec4(0u, 0u, 1u, 1u);
}

// The side that has a soup's cells between rounds.
fn side_of(soup: u32) -> u32 {
    return soups[soup].round * $PASSES % 2u;
}

fn corner_of(place: u32, side: u32) -> vec2<i32> {
    return vec2<i32>(vec2(place & 0xffffu, place >> 16u) * vec2(48u, 32u) + 8u * side);
}

fn reach_of(summary: u32, corner: vec2<i32>) -> vec4<i32> {
    return (vec4<i32>(ends_of(summary)) + corner.xyxy) * vec4(-1, -1, 1, 1);
}

fn extend_reach(soup: u32, reach: vec4<i32>) {
#for side in 4
    atomicMax(&soups[soup].reach[$side], reach[$side]);
#end
}

fn request(soup: u32, tile: u32, bits: u32) {
    tiles[tile].request = (atomicExchange(&soups[soup].requests, tile) << 4u) | bits;
}

fn chain_of(place: u32) -> u32 {
    return (place & 0xffffu) % $DIRECTORY_SIDE + (place >> 16u) % $DIRECTORY_SIDE * $DIRECTORY_SIDE;
}

// The soup's tiles at four places. The chains are followed side by side, so that the loads overlap.
fn tiles_at(soup: u32, places: vec4<u32>) -> vec4<u32> {
    var found: vec4<u32>;
#for number in 4
    found[$number] = soups[soup].directory[chain_of(places[$number])];
#end
    var is_done = false;
    while !is_done {
        is_done = true;
#for number in 4
        if found[$number] != 0u && tiles[found[$number]].place != places[$number] {
            found[$number] = tiles[found[$number]].next_in_chain;
            is_done &= found[$number] == 0u;
        }
#end
    }
    return found;
}

// From a tile's place to those of its first links, and to its own.
const TO_LINKS = vec4(1u, 0x10000u, 0x10001u, 0u);
