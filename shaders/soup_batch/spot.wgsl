// Sees whether all the cells of a tile are one ship that can be lifted.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/find_shape.wgsl

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = item_of(SPOTS, id.x);
    if tile == 0u {
        return;
    }
    let soup = tiles[tile].links[0].w;
    let summary = atomicLoad(&tiles[tile].sides[0]);
    let corner = corner_of(tiles[tile].place, 0u);
    let first = ends_of(summary).xy;
    let found = find_shape(patch_at(vec4(tile, 0u, 0u, 0u), first));
    var number = MOST_SPOTTED;
    if shapes[found.shape].facts.later != 0u {
        number = atomicAdd(&soups[soup].spotted_count, 1u);
    }
    if number < MOST_SPOTTED {
        soups[soup].spotted[number] = Ship(corner + vec2<i32>(first) + found.corner, found.shape, tile);
    } else {
        extend_reach(soup, reach_of(summary, corner));
    }
}
