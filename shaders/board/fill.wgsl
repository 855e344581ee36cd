// Overwrites tiles with a soup. One invocation does one block of rows.
#include common/tile.wgsl
#include common/write.wgsl
#include common/soup.wgsl
#declare board TileFill

@group(0) @binding(0) var<storage> fills: array<TileFill>;
@group(0) @binding(1) var written: Destination;
@group(0) @binding(2) var<storage> soup: Soup;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x / BLOCKS >= arrayLength(&fills) {
        return;
    }
    let fill = fills[id.x / BLOCKS];
    let seeded = soup.seeded;
    let rows = halves(fill.rows);
    let inside = columns_within(halves(fill.columns));
    let first = i32(id.x % BLOCKS) * BLOCK_ROWS;
    for (var row = first; row < first + BLOCK_ROWS; row++) {
        let drawn = soup_texels(seeded, fill.offset.x, fill.offset.y + u32(row), vec2(1u, 4u));
        var texels: Texels;
#for plane in PLANES
        texels[$plane] = drawn[$plane] & select(vec4(0u), inside, row >= rows.x && row < rows.y);
#end
        write_texels(fill.slot, row, texels);
    }
}
