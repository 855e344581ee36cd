// Reads the cells of a soup that has stopped, on whichever side they are.

@group(0) @binding(10) var even_side: Source;
@group(0) @binding(12) var odd_side: Source;

// With its columns in order.
fn stopped_texel(side: u32, at: vec2<u32>) -> vec4<u32> {
    return in_order(select(load_texel(even_side, at), load_texel(odd_side, at), side == 1u));
}
