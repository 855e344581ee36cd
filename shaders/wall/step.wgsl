// One generation of a wall of small tori, each under its own rule. The rules are tables, so that other ones
// need no compiling. A texel is a cell as `render/look.wgsl` reads it: its state, and its colour.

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
// For each torus, 256 bits that say which arrangements of live neighbours give a birth, and 256 for survival.
@group(0) @binding(1) var<storage> rules: array<u32>;
@group(0) @binding(2) var<storage> palette: array<u32>;
@group(0) @binding(3) var cells: texture_2d<u32>;
@group(0) @binding(4) var next: texture_storage_2d<rg32uint, write>;
#if GROUP
@group(0) @binding(5) var<storage> products: array<u32>;
#end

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
    var arrangement = 0u;
    var fold = 0u;
#for neighbour in 8
    {
        const AT = $neighbour + $neighbour / 4;
        let state = textureLoad(cells, vec2(lines[AT % 3].x, lines[AT / 3].y), 0).x;
#if GROUP
        arrangement |= u32(state != 0u) << $neighbour;
        fold = products[fold * wall.states + state];
#else
        arrangement |= u32(state == 1u) << $neighbour;
#end
    }
#end
    let cell = textureLoad(cells, id.xy, 0).x;
    let word = 16u * (torus.y * wall.columns + torus.x) + 8u * u32(cell != 0u) + arrangement / 32u;
    let lives = (rules[word] >> (arrangement % 32u)) & 1u;
#if GROUP
    let stepped = select(products[cell * wall.states + fold], 1u, cell == 0u) * lives;
#else
    let aged = select(cell + 1u, 0u, cell == 0u || cell + 1u == wall.states);
    let stepped = select(aged, 1u, lives == 1u && cell <= 1u);
#end
    let state = select(cell, stepped, wall.advances == 1u);
    textureStore(next, id.xy, vec4(state, palette[state], 0u, 0u));
}
