// Reads a tile of the slab that is bound as `cells`.
fn read_texels(slot: u32, row: i32) -> Texels {
    var texels: Texels;
#for plane in PLANES
    texels[$plane] = load_texel(cells, texel_of(slot, row), layer_of(slot) + $plane);
#end
    return texels;
}
