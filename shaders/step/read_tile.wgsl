// Reads a row of any tile.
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
