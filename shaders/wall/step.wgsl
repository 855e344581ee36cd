// One generation of a wall of small tori, each under its own rule. The rules are tables, so that other ones
// need no compiling. A texel is a cell as `render/look.wgsl` reads it: its state, and its colour.
#include common/lookup.wgsl
#declare step Wall WALL_GROUP_SIDE

@group(0) @binding(0) var<storage> wall: Wall;
@group(0) @binding(1) var<storage> tables: array<u32>;
@group(0) @binding(2) var<storage> palette: array<u32>;
@group(0) @binding(3) var cells: texture_2d<u32>;
@group(0) @binding(4) var next: texture_storage_2d<rg32uint, write>;

fn neighbour(middle: vec2<i32>, offset: vec2<i32>) -> u32 {
    let tile = vec2<i32>(wall.tile);
    let place = vec2<i32>(vec2<u32>(middle) % wall.pitch) + offset;
    let wrap = select(vec2(0), tile, place < vec2(0)) - select(vec2(0), tile, place >= tile);
    return textureLoad(cells, middle + offset + wrap, 0).x;
}

@compute @workgroup_size(WALL_GROUP_SIDE, WALL_GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let torus = id.xy / wall.pitch;
    if any(id.xy % wall.pitch >= wall.tile) || any(id.xy >= textureDimensions(cells)) {
        return;
    }
    let cell = textureLoad(cells, id.xy, 0).x;
    let stepped = looked_up(cell, vec2<i32>(id.xy), wall.states, torus.y * wall.columns + torus.x);
    let state = select(cell, stepped, wall.advances == 1u);
    textureStore(next, id.xy, vec4(state, palette[state], 0u, 0u));
}
