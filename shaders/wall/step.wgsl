// One generation of a wall of small tori, each under its own rule. The rules are tables, so that other ones
// need no compiling. A texel is a cell as `render/look.wgsl` reads it: its state, and its colour.
#include common/lookup.wgsl

struct Wall {
    // A torus, and the distance from one to the next.
    tile: vec2<u32>,
    pitch: vec2<u32>,
    columns: u32,
    states: u32,
    // 0 only to colour the cells again.
    advances: u32,
}

@group(0) @binding(0) var<storage> wall: Wall;
@group(0) @binding(1) var<storage> tables: array<u32>;
@group(0) @binding(2) var<storage> palette: array<u32>;
@group(0) @binding(3) var cells: texture_2d<u32>;
@group(0) @binding(4) var next: texture_storage_2d<rg32uint, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let torus = id.xy / wall.pitch;
    let corner = torus * wall.pitch;
    let place = id.xy - corner;
    if any(place >= wall.tile) || any(id.xy >= textureDimensions(cells)) {
        return;
    }
    let before = select(place - 1u, wall.tile - 1u, place == vec2(0u));
    let after = select(place + 1u, vec2(0u), place + 1u == wall.tile);
    let lines = array(corner + before, id.xy, corner + after);
    var around: array<u32, 8>;
#for neighbour in 8
    {
        const AT = $neighbour + $neighbour / 4;
        around[$neighbour] = textureLoad(cells, vec2(lines[AT % 3].x, lines[AT / 3].y), 0).x;
    }
#end
    let cell = textureLoad(cells, id.xy, 0).x;
    let stepped = looked_up(cell, around, wall.states, torus.y * wall.columns + torus.x);
    let state = select(cell, stepped, wall.advances == 1u);
    textureStore(next, id.xy, vec4(state, palette[state], 0u, 0u));
}
