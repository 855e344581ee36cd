// Reads a tile of the slab that is bound as `cells`.
fn read_texels(slot: u32, row: i32) -> Texels {
    var texels: Texels;
#for plane in PLANES
#if READS_STORAGE
    texels[$plane] = textureLoad(cells, texel_of(slot, row), layer_of(slot) + $plane);
#else
    texels[$plane] = textureLoad(cells, texel_of(slot, row), layer_of(slot) + $plane, 0);
#end
#end
    return texels;
}
