// The step kernel's part in stepping seams.
#include step/seams/layout.wgsl

@group(0) @binding(17) var<storage> seam_texels: array<vec4<u32>>;

// Row `y` of the tile at `key`, with its cells near a seam replaced.
fn with_seams(texels: Texels, key: vec2<u32>, y: i32) -> Texels {
    let corner = grid_corner() - vec2<i32>(key) * vec2(TILE_COLUMNS, TILE_ROWS);
    let row = y - corner.y;
    let ends = columns_within(corner.x + vec2(0, MARGIN.x)) | columns_within(corner.x + grid_size().x - vec2(MARGIN.x, 0));
    let replaced = select(ends, vec4(~0u), is_margin_row(row));
    var merged = texels;
    if any(replaced != vec4(0u)) {
        let first = seam_texel(key.x, row);
#for plane in PLANES
        merged[$plane] ^= (merged[$plane] ^ interleaved_texel(seam_texels[first + $plane])) & replaced;
#end
    }
    return merged;
}
