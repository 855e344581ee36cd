// Live cells come in two hues, which zoomed-out views mix: the states below SECOND_HUE, and the rest.
struct Hues {
    first: vec4<u32>,
    second: vec4<u32>,
}

fn hues_of(texels: Texels) -> Hues {
    var live = vec4(0u);
    // Computes state >= SECOND_HUE for all cells at once, from the lowest bit up so that higher bits decide.
    var second = vec4(~0u);
#for plane in PLANES
    live |= texels[$plane];
    second = select(second | texels[$plane], second & texels[$plane], (($SECOND_HUE >> $plane) & 1) == 1);
#end
    if ($SECOND_HUE >> $PLANES) != 0 {
        second = vec4(0u);
    }
    return Hues(live & ~second, second);
}
