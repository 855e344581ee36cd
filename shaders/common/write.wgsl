// Writes a row of a tile to the slab that is bound as `written`.
fn write_texels(slot: u32, row: i32, texels: Texels) {
#for plane in PLANES
    textureStore(written, texel_of(slot, row), layer_of(slot) + $plane, texels[$plane]);
#end
}
