// Finds a tile's envelope, as `analysis/objects/groups.rs` has it, and lists the cells of that which may be the first of a
// group.
//
// It also copies the tile's cells to its other side, where they line up with the envelope. That does no harm: the side
// either has the same cells already, or is due to be written.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/groups.wgsl
#include soup_batch/walk.wgsl

// Its texels have their columns in order.
@group(0) @binding(12) var envelopes: Destination;

// The last two rows of the band above.
var<private> last_rows: vec3<u32>;

// A texel's cells moved right by a few columns, with those that come in from the texel on its left.
fn moved_right(left: vec4<u32>, own: vec4<u32>, columns: u32) -> vec4<u32> {
    let from_left = vec4(((1u << columns) - 1u) * 0x10001u);
    return ((own << vec4(columns)) & ~from_left) | ((left >> vec4(16u - columns)) & from_left);
}

fn list_cells(soup: u32, texel: vec4<u32>, corner: vec2<i32>) {
    var left = texel;
    while or_of(left) != 0u {
        let word = countTrailingZeros(nonzero_bits(left));
        let bit = countTrailingZeros(or_of(select(vec4(0u), left, vec4(0u, 1u, 2u, 3u) == vec4(word))));
        left ^= select(vec4(0u), vec4(1u << bit), vec4(0u, 1u, 2u, 3u) == vec4(word));
        add_group(Group(corner + vec2<i32>(vec2(bit % 16u, 2u * word + bit / 16u)), 0u, soup));
    }
}

fn take_band(tile: u32, band: u32, before: Band, envelope: array<vec4<u32>, 3>) {
    write_band(tile, band, before);
    // Each has an empty texel on either side.
    var own: array<vec4<u32>, 5>;
    var above: array<vec4<u32>, 5>;
#for column in 3
    {
        let texel = in_order(envelope[$column]);
        textureStore(envelopes, texel_of(tile, 3u * band + $column, 0u, 1u), texel);
        own[$column + 1] = texel;
        above[$column + 1] = (vec4(last_rows[$column], texel.xyz) >> vec4(16u)) | (texel << vec4(16u));
        last_rows[$column] = texel.w;
    }
#end
    let soup = tiles[tile].links[0].w;
    let corner = corner_of(tiles[tile].place, 1u) + vec2(0, 8 * i32(band));
#for column in 3
    {
        // A first cell has no neighbour that comes before it. Other tiles are left to `look_up.wgsl`.
        let left = own[$column] | above[$column];
        let here = own[$column + 1] | above[$column + 1];
        let from_left = moved_right(left, here, 1u);
        let from_right = moved_right(above[$column + 1], above[$column + 2], 15u);
        list_cells(soup, own[$column + 1] & ~(from_left | above[$column + 1] | from_right), corner + vec2(16 * $column, 0));
    }
#end
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = item_of(SURVEYS, id.x);
    if tile != 0u {
        walk(tile, tiles[tile].links[0].xyz, 0u);
    }
}
