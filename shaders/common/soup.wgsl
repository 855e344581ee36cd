// The random fill. Users keep seeds, so this function never changes.

struct Soup {
    seed: vec2<u32>,
    // A cell is drawn when 24 random bits fall below this.
    threshold: u32,
    // A drawn cell gets a state below this; with 0, it gets state 1.
    choices: u32,
}

fn mix_bits(value: u32) -> u32 {
    let once = (value ^ (value >> 16u)) * 0x7feb352du;
    let twice = (once ^ (once >> 15u)) * 0x846ca68bu;
    return twice ^ (twice >> 16u);
}

fn row_keys(soup: Soup, y: u32) -> vec2<u32> {
    let first = mix_bits(mix_bits(soup.seed.x ^ 0x9e3779b9u) + y);
    return vec2(first, mix_bits(mix_bits(first ^ soup.seed.y) + soup.seed.x));
}

fn soup_cell(soup: Soup, keys: vec2<u32>, x: u32) -> u32 {
    let draw = mix_bits(mix_bits(x + keys.x) ^ keys.y);
    let state = select(((mix_bits(draw) >> 8u) * soup.choices) >> 24u, 1u, soup.choices == 0u);
    return select(0u, state, (draw >> 8u) < soup.threshold);
}

// The 128 cells from `x` on, as bit planes. `strides` is the cells from one word to the next, and one bit.
fn soup_texels(soup: Soup, x: u32, y: u32, strides: vec2<u32>) -> array<vec4<u32>, $PLANES> {
    var texels: array<vec4<u32>, $PLANES>;
    let keys = row_keys(soup, y);
    for (var bit = 0u; bit < 32u && soup.threshold != 0u; bit++) {
        var states: vec4<u32>;
#for word in 4
        states[$word] = soup_cell(soup, keys, x + strides.x * $word + strides.y * bit);
#end
#for plane in PLANES
        texels[$plane] |= ((states >> vec4<u32>($plane)) & vec4(1u)) << vec4(bit);
#end
    }
    return texels;
}
