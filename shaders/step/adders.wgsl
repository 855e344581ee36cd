// Adds three bits in each of 32 places: the ones in x, the twos in y.
fn add_three(a: u32, b: u32, c: u32) -> vec2<u32> {
    let odd = a ^ b;
    return vec2(odd ^ c, (a & b) | (odd & c));
}

// The live cells among nine, from three rows' sums: x + 2 y + 2 z + 4 w.
fn add_rows(above: vec2<u32>, level: vec2<u32>, below: vec2<u32>) -> vec4<u32> {
    return vec4(add_three(above.x, level.x, below.x), add_three(above.y, level.y, below.y));
}
