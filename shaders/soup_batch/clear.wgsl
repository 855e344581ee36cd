// Erases a lifted ship from its tile, or erases both sides of a tile and frees it.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl

@group(0) @binding(11) var even_side: Destination;
@group(0) @binding(12) var odd_side: Destination;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = item_of(CLEARS, id.x);
    if tile == 0u {
        return;
    }
    let is_freed = atomicExchange(&tiles[tile].sides[0], 0u) != LIFTED;
    for (var number = 0u; number < 12u * $PLANES; number++) {
        let at = texel_of(tile, number / $PLANES, number % $PLANES, $PLANES);
        textureStore(even_side, at, vec4(0u));
        if is_freed {
            textureStore(odd_side, at, vec4(0u));
        }
    }
    if is_freed {
        tiles[tile].links[0].w = 0u;
        append(FREE, tile);
    }
}
