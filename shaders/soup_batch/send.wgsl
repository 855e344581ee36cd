// Adds a tile to its soup's record: its place, and then its texels with their columns in order.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/exchange.wgsl
#include soup_batch/either_side.wgsl

// What `flood.wgsl` has found of a soup that exploded. That is not sent.
@group(0) @binding(11) var bodies: Source;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = item_of(SENDS, id.x);
    if tile == 0u {
        return;
    }
    let soup = tiles[tile].links[0].w;
    let side = side_of(soup);
    let has_body = vec4(0u - soups[soup].has_exploded);
    let first = atomicAdd(&soups[soup].sent_to, 1u + 48u * $PLANES);
    output.words[first] = tiles[tile].place;
    for (var number = 0u; number < 12u * $PLANES; number++) {
        let body = load_texel(bodies, texel_of(tile, number / $PLANES, 0u, 1u)) & has_body;
        let texel = stopped_texel(side, texel_of(tile, number / $PLANES, number % $PLANES, $PLANES)) & ~body;
#for word in 4
        output.words[first + 1u + 4u * number + $word] = texel[$word];
#end
    }
}
