// What is counted of a ring's generation.
#declare ring Sample SAMPLES_BINDING

// They start as zeros.
@group(0) @binding(SAMPLES_BINDING) var<storage, read_write> samples: array<Sample>;

// Adds a texel to the three words of a sample.
fn with_texel(so_far: vec3<u32>, index: u32, texel: vec4<u32>) -> vec3<u32> {
    let starts = 128u * index + vec4(0u, 32u, 64u, 96u);
    let firsts = select(vec4(0u), ~(starts + firstTrailingBit(texel)), texel != vec4(0u));
    let lasts = select(vec4(0u), starts + firstLeadingBit(texel), texel != vec4(0u));
    let ends = max(max(vec2(firsts.x, lasts.x), vec2(firsts.y, lasts.y)), max(vec2(firsts.z, lasts.z), vec2(firsts.w, lasts.w)));
    return vec3(so_far.x + dot(countOneBits(texel), vec4(1u)), max(so_far.yz, ends));
}
