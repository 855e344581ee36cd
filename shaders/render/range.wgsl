// What `render/contrast.wgsl` finds, and how a block of `render/density.wgsl` is read.
#declare render Range

// The root keeps a few crowded blocks from making all the others dark.
fn level_of(block: vec2<u32>) -> f32 {
    return sqrt(bitcast<f32>(block.x));
}

// The second hue's share of the live cells.
fn hue_of(block: vec2<u32>) -> f32 {
    return bitcast<f32>(block.y) - 1.0;
}
