// Makes a new soup's cells from its number. One lane does one texel of a listed tile.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/exchange.wgsl
#include common/soup.wgsl
#declare soups FIRST_PLACE MOST_RUNS

@group(0) @binding(9) var<storage> soup: Soup;
@group(0) @binding(11) var written: Destination;

fn source_word(number: u32) -> u32 {
    return input.words[arrayLength(&soups) + 4u * MOST_RUNS + number];
}

#if HASHED
#include soup_batch/sha256.wgsl

var<private> digest: array<vec4<u32>, 2>;

// Two bytes are a row, with the high bit on the left.
fn source_cell(seeded: Seeded, given: vec2<u32>) -> u32 {
    let at = select(given, given.yx, $TRANSPOSES_SOURCE);
    let four = select(digest[0], digest[1], at.y >= 8u);
    let two = select(four.xy, four.zw, (at.y & 4u) != 0u);
    return (select(two.x, two.y, (at.y & 2u) != 0u) >> (31u - 16u * (at.y % 2u) - at.x)) & 1u;
}
#end

#if LISTED
var<private> first_word: u32;

// The source is a ring of soups. Each row of one is a word for every 32 cells in every plane.
fn source_cell(seeded: Seeded, at: vec2<u32>) -> u32 {
    let first = first_word + (at.y * ((soup.source_size.x + 31u) / 32u) + at.x / 32u) * $PLANES;
    var state = 0u;
#for plane in PLANES
    state |= ((source_word(first + $plane) >> (at.x % 32u)) & 1u) << $plane;
#end
    return state;
}
#end

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = item_of(FILLS, id.x);
    // From the soup's corner, which is that of a texel.
    let corner = corner_of(tiles[tile].place - FIRST_PLACE, 0u) + vec2<i32>(vec2(id.y % 3u * 16u, id.y / 3u * 8u)) - $MARGIN;
    if tile == 0u || any(vec2<u32>(corner) >= input.size) {
        return;
    }
    let slot = tiles[tile].links[0].w;
    let index = soups[slot].index;
#if HASHED
    digest = digest_of(index);
#end
#if LISTED
    first_word = (soups[slot].ticket & (input.source_length - 1u)) * ((soup.source_size.x + 31u) / 32u) * soup.source_size.y * $PLANES;
#end
    // Seeds have 53 bits.
    let low = input.first_seed.x + index.x;
    let seed = vec2(low, (input.first_seed.y + index.y + u32(low < index.x)) & 0x1fffffu);
    let seeded = Seeded(seed, soup.seeded.threshold, soup.seeded.choices);

    var texels: Texels;
    for (var word = 0u; word < 4u; word++) {
        var planes: array<u32, $PLANES>;
        for (var bit = 0u; bit < 32u; bit++) {
            var at = vec2<u32>(corner) + vec2(2u * (bit % 8u) + bit / 8u % 2u, 2u * word + bit / 16u);
            var state = 0u;
            if all(at < input.size) {
#if MIRRORS
                at.x = input.size.x - 1u - at.x;
#end
#if TRANSPOSES
                at = at.yx;
#end
                state = cell_in_area(seeded, at);
            }
#for plane in PLANES
            planes[$plane] |= ((state >> $plane) & 1u) << bit;
#end
        }
#for plane in PLANES
        texels[$plane] = vec4(texels[$plane].yzw, planes[$plane]);
#end
    }
#for plane in PLANES
    textureStore(written, texel_of(tile, id.y, $plane, $PLANES), texels[$plane]);
#end
}
