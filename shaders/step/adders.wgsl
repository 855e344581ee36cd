// Adds three bits in each of 32 places: the ones in x, the twos in y.
fn add_three(a: u32, b: u32, c: u32) -> vec2<u32> {
    let odd = a ^ b;
    return vec2(odd ^ c, (a & b) | (odd & c));
}

// The live cells among nine, from three rows' sums: x + 2 y + 2 z + 4 w.
//
// An even row and the odd one after it have two sums in common. Both add those first, so that where the
// loop is unrolled the compiler does it once.
fn add_rows(above: vec2<u32>, level: vec2<u32>, below: vec2<u32>, odd: bool) -> vec4<u32> {
    let first = select(level, above, odd);
    let second = select(below, level, odd);
    let third = select(above, below, odd);
    return vec4(add_three(first.x, second.x, third.x), add_three(first.y, second.y, third.y));
}
