// How many of these 128 cells have this state.
fn count_state(texels: Texels, state: u32) -> u32 {
    var matching = vec4(~0u);
#for plane in PLANES
    matching &= select(~texels[$plane], texels[$plane], ((state >> $plane) & 1u) == 1u);
#end
    return dot(countOneBits(matching), vec4(1u));
}
