// The step kernel's part in stepping seams.
#include step/seams/layout.wgsl

@group(0) @binding(Resource_SeamCells) var<storage> seam_texels: array<vec4<u32>>;

// What is the same for every row of a strip.
struct StripSeams {
    // The grid's row at the top of the strip's tiles, its height, and its width in tiles.
    top: i32,
    height: i32,
    columns: u32,
    // For each tile, its cells that are near the left or the right edge.
    ends: array<vec4<u32>, $SPAN>,
}

var<private> strip_seams: StripSeams;

// Call this after `set_up_strip`, and before the first row is stored.
fn set_up_seams() {
    let corner = grid_corner() - vec2<i32>(strip.key) * vec2(TILE_COLUMNS, TILE_ROWS);
    let size = grid_size();
    strip_seams.top = -corner.y;
    strip_seams.height = size.y;
    strip_seams.columns = job.columns;
#for tile in SPAN
    {
        let left = corner.x - $tile * TILE_COLUMNS;
        let right = left + size.x;
        strip_seams.ends[$tile] = columns_within(vec2(left, left + MARGIN.x)) | columns_within(vec2(right - MARGIN.x, right));
    }
#end
}

// Row `y` of one of the strip's tiles, with its cells near a seam replaced.
fn with_seams(texels: Texels, tile: u32, y: i32) -> Texels {
    let row = strip_seams.top + y;
    let replaced = select(strip_seams.ends[tile], vec4(~0u), is_margin_row(row, strip_seams.height));
    var merged = texels;
    if any(replaced != vec4(0u)) {
        let first = seam_texel(strip.key.x + tile, row, strip_seams.columns, strip_seams.height);
#for plane in PLANES
        merged[$plane] ^= (merged[$plane] ^ interleaved_texel(seam_texels[first + $plane])) & replaced;
#end
    }
    return merged;
}
