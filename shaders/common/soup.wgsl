// The random fill. Users keep seeds, so this function never changes.
#declare common Seeded SourceCopy Soup

fn mix_bits(value: u32) -> u32 {
    let once = (value ^ (value >> 16u)) * 0x7feb352du;
    let twice = (once ^ (once >> 15u)) * 0x846ca68bu;
    return twice ^ (twice >> 16u);
}

fn row_keys(seeded: Seeded, y: u32) -> vec2<u32> {
    let first = mix_bits(mix_bits(seeded.seed.x ^ 0x9e3779b9u) + y);
    return vec2(first, mix_bits(mix_bits(first ^ seeded.seed.y) + seeded.seed.x));
}

fn soup_cell(seeded: Seeded, keys: vec2<u32>, x: u32) -> u32 {
    let draw = mix_bits(mix_bits(x + keys.x) ^ keys.y);
    let state = select(((mix_bits(draw) >> 8u) * seeded.choices) >> 24u, 1u, seeded.choices == 0u);
    return select(0u, state, (draw >> 8u) < seeded.threshold);
}

// With GIVEN, the file that includes this supplies the source. It always binds `soup`.
#if GIVEN
#else
fn source_cell(seeded: Seeded, at: vec2<u32>) -> u32 {
    return soup_cell(seeded, row_keys(seeded, at.y), at.x);
}
#end

// A cell by its offset from the corner of the soup's area.
fn cell_in_area(seeded: Seeded, at: vec2<u32>) -> u32 {
#if SYMMETRIC
    var state = 0u;
    for (var number = 0u; number < soup.copy_count; number++) {
        let copy = soup.copies[number];
        let mirrored = copy.origin + copy.signs * vec2<i32>(at);
        let source = select(mirrored, mirrored.yx, copy.swaps_axes != 0u);
        if all(vec2<u32>(source) < soup.source_size) && copy.half * (source.x - source.y) >= 0 {
            state = max(state, source_cell(seeded, vec2<u32>(source)));
        }
    }
    return state;
#else
    return source_cell(seeded, at);
#end
}

// The 128 cells from `x` on, as bit planes. `strides` is the cells from one word to the next, and one bit.
fn soup_texels(seeded: Seeded, x: u32, y: u32, strides: vec2<u32>) -> array<vec4<u32>, $PLANES> {
    var texels: array<vec4<u32>, $PLANES>;
    let keys = row_keys(seeded, y);
    for (var bit = 0u; bit < 32u && seeded.threshold != 0u; bit++) {
        var states: vec4<u32>;
#for word in 4
#if SYMMETRIC
        states[$word] = cell_in_area(seeded, vec2(x + strides.x * $word + strides.y * bit, y));
#else
        states[$word] = soup_cell(seeded, keys, x + strides.x * $word + strides.y * bit);
#end
#end
#for plane in PLANES
        texels[$plane] |= ((states >> vec4<u32>($plane)) & vec4(1u)) << vec4(bit);
#end
    }
    return texels;
}
