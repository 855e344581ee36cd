// Reads a row of any tile, and moves its cells sideways.
#include common/interleave.wgsl
#declare board ALL_FRONTS

@group(0) @binding(Resource_Front) var cells: Source;
#include common/read.wgsl

#for slab in SLABS
@group(0) @binding(ALL_FRONTS + $slab) var slab$slab: Source;
#end

// Reads a row of a tile, or dead cells for NO_TILE. Callers pass a constant `any_slab`, so that the compiler
// keeps one branch. It is false if the tile is known to be in this slab.
fn read_tile(slot: u32, row: i32, any_slab: bool) -> Texels {
    let there = select(~0u, 0u, slot == NO_TILE);
    var texels: Texels;
    if any_slab {
        switch slab_of(slot) {
#for slab in SLABS
            case $slab: {
#for plane in PLANES
                texels[$plane] = textureLoad(slab$slab, texel_of(slot, row), layer_of(slot) + $plane, 0);
#end
            }
#end
            default: {}
        }
    } else {
        texels = read_texels(slot & there, row);
#for plane in PLANES
        texels[$plane] &= vec4(there);
#end
    }
    return texels;
}

// Moves a texel's cells to the right by some columns, or to the left. Those that leave it are lost.
struct Move {
    columns: i32,
    up: vec4<u32>,
    down: vec4<u32>,
    reached: vec4<u32>,
}

fn move_by(columns: i32) -> Move {
    let bits = (columns + vec4(3, 2, 1, 0)) >> vec4(2u);
    return Move(
        columns,
        vec4<u32>(clamp(bits, vec4(0), vec4(31))),
        vec4<u32>(clamp(-bits, vec4(0), vec4(31))),
        select(vec4(0u), vec4(~0u), abs(bits) < vec4(32)),
    );
}

fn moved(texel: vec4<u32>, by: Move) -> vec4<u32> {
    let once = select(texel, texel.wxyz, (by.columns & 1) != 0);
    let rotated = select(once, once.zwxy, (by.columns & 2) != 0);
    return ((rotated << by.up) >> by.down) & by.reached;
}
