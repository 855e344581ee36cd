// A soup for the naive kernel's textures.
#include common/soup.wgsl
#declare step NAIVE_GROUP_SIDE

@group(0) @binding(0) var written: texture_storage_2d<r32uint, write>;
@group(0) @binding(1) var<storage> soup: Soup;
// Left, top, right and bottom.
@group(0) @binding(2) var<storage> area: vec4<i32>;

@compute @workgroup_size(NAIVE_GROUP_SIDE, NAIVE_GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = vec2<i32>(id.xy);
    if all(id.xy < textureDimensions(written)) {
        let offset = vec2<u32>(at - area.xy);
        let state = cell_in_area(soup.seeded, offset);
        textureStore(written, at, vec4(select(0u, state, all(at >= area.xy) && all(at < area.zw))));
    }
}
