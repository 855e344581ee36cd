// Zoomed out: finds the range of the densities and of the hues in view, from a lattice of blocks.
#include render/range.wgsl
#declare render Lattice LATTICE_SIDE

@group(0) @binding(0) var<storage> lattice: Lattice;
@group(0) @binding(1) var blocks: texture_2d<u32>;
@group(0) @binding(2) var<storage, read_write> range: Range;

var<workgroup> sums: array<vec4<f32>, LATTICE_SIDE>;
var<workgroup> deviations: array<vec4<f32>, LATTICE_SIDE>;

// Its level and its hue, and 1 or 0 for whether it has live cells and whether it is on the grid.
fn sample_at(column: u32, row: u32) -> vec4<f32> {
    let place = lattice.first + lattice.step * vec2(column, row);
    let size = textureDimensions(blocks);
    let block = select(vec2(0u), textureLoad(blocks, min(place, size - 1u), 0).xy, all(place < size));
    let is_live = f32(block.x != 0u);
    return vec4(level_of(block), hue_of(block) * is_live, is_live, f32(block.y != 0u));
}

@compute @workgroup_size(LATTICE_SIDE)
fn main(@builtin(local_invocation_index) column: u32) {
    var sum = vec4(0.0);
    for (var row = 0u; row < LATTICE_SIDE; row++) {
        sum += sample_at(column, row);
    }
    sums[column] = sum;
    workgroupBarrier();
    sum = vec4(0.0);
    for (var each = 0u; each < LATTICE_SIDE; each++) {
        sum += sums[each];
    }
    let mean = sum.xy / max(sum.z, 1.0);

    // Far out, the deviations are too small beside the means to come from sums of squares.
    var squares = vec2(0.0);
    var ends = vec2(mean.x);
    for (var row = 0u; row < LATTICE_SIDE; row++) {
        let found = sample_at(column, row);
        let off = (found.xy - mean) * found.z;
        squares += off * off;
        ends = vec2(min(ends.x, mean.x + off.x), max(ends.y, mean.x + off.x));
    }
    deviations[column] = vec4(squares, ends);
    workgroupBarrier();
    if column == 0u {
        for (var each = 1u; each < LATTICE_SIDE; each++) {
            squares += deviations[each].xy;
            ends = vec2(min(ends.x, deviations[each].z), max(ends.y, deviations[each].w));
        }
        let deviation = sqrt(squares / max(sum.z, 1.0));
        let low = max(mean.x - 1.6 * deviation.x, ends.x);
        let high = min(mean.x + 2.8 * deviation.x, ends.y);
        range = Range(low, high, mean.y, deviation.y, sum.z / max(sum.w, 1.0));
    }
}
