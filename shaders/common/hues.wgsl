// Live cells come in two hues, which zoomed-out views mix.
struct Hues {
    first: vec4<u32>,
    second: vec4<u32>,
}

// The gates are derived from the rule. They may say anything of a dead cell.
fn has_first_hue(texels: Texels) -> vec4<u32> {
    $HAS_FIRST_HUE
}

fn hues_of(texels: Texels) -> Hues {
    var live = vec4(0u);
#for plane in PLANES
    live |= texels[$plane];
#end
    let first = has_first_hue(texels);
    return Hues(live & first, live & ~first);
}
