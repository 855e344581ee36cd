// What `render/contrast.wgsl` finds, and how a block of `render/density.wgsl` is read.

struct Range {
    // The levels that are to be the darkest and the brightest.
    low: f32,
    high: f32,
    mean_hue: f32,
    hue_deviation: f32,
    // The share of the grid's blocks that have a live cell.
    live_share: f32,
}

// The root keeps a few crowded blocks from making all the others dark.
fn level_of(block: vec2<u32>) -> f32 {
    return sqrt(bitcast<f32>(block.x));
}

// The second hue's share of the live cells.
fn hue_of(block: vec2<u32>) -> f32 {
    return bitcast<f32>(block.y) - 1.0;
}
