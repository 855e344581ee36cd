// Converts between a tile's interleaved texels and linear ones, in which cell 32j + i is bit i of word j.

// Swaps the bits under `mask` with those `distance` places above them.
fn swap_bits(words: vec4<u32>, mask: u32, distance: u32) -> vec4<u32> {
    let differing = (words ^ (words >> vec4(distance))) & vec4(mask);
    return words ^ differing ^ (differing << vec4(distance));
}

// Byte i of word j becomes byte j of word i. A word of an interleaved texel then holds 32 adjacent cells.
fn transpose_bytes(words: vec4<u32>) -> vec4<u32> {
    let far = ((words.xy >> vec2(16u)) ^ words.zw) & vec2(0xffffu);
    let halfway = words ^ vec4(far << vec2(16u), far);
    let near = ((halfway.xz >> vec2(8u)) ^ halfway.yw) & vec2(0x00ff00ffu);
    return halfway ^ vec4(near << vec2(8u), near).xzyw;
}

// Bit 8j + i of each word moves to 4i + j. Each swap exchanges two bits of that number.
fn linear_texel(texel: vec4<u32>) -> vec4<u32> {
    let first = swap_bits(transpose_bytes(texel), 0x00aa00aau, 7u);
    let second = swap_bits(first, 0x0000ccccu, 14u);
    return swap_bits(swap_bits(second, 0x00f000f0u, 4u), 0x0000ff00u, 8u);
}

fn interleaved_texel(texel: vec4<u32>) -> vec4<u32> {
    let second = swap_bits(swap_bits(texel, 0x0000ff00u, 8u), 0x00f000f0u, 4u);
    let first = swap_bits(second, 0x0000ccccu, 14u);
    return transpose_bytes(swap_bits(first, 0x00aa00aau, 7u));
}
