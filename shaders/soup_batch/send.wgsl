// Adds a tile to its soup's record: its place, and then its texels with their columns in order.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/exchange.wgsl

@group(0) @binding(10) var even_side: Source;
@group(0) @binding(12) var odd_side: Source;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = item_of(SENDS, id.x);
    if tile == 0u {
        return;
    }
    let soup = tiles[tile].links[0].w;
    let is_odd = soups[soup].round % 2u == 1u;
    let first = atomicAdd(&soups[soup].sent_to, 1u + 48u * $PLANES);
    output.words[first] = tiles[tile].place;
    for (var number = 0u; number < 12u * $PLANES; number++) {
        let at = texel_of(tile, 0u, number, $PLANES);
        let texel = in_order(select(load_texel(even_side, at), load_texel(odd_side, at), is_odd));
#for word in 4
        output.words[first + 1u + 4u * number + $word] = texel[$word];
#end
    }
}
