// Copies whole tiles between the texture and a buffer, which holds them plane by plane and not interleaved.
// One invocation does one row.
#include common/tile.wgsl
#include common/interleave.wgsl

@group(0) @binding(0) var<storage> slots: array<u32>;
#if UPLOAD
@group(0) @binding(1) var<storage> rows: array<vec4<u32>>;
@group(0) @binding(2) var written: Destination;
#else
@group(0) @binding(1) var<storage, read_write> rows: array<vec4<u32>>;
@group(0) @binding(2) var cells: Source;
#end

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let slot = slots[tile.x];
    let texel = texel_of(slot, i32(row));
    let first = tile.x * $PLANES * u32(TILE_ROWS) + row;
#for plane in PLANES
#if UPLOAD
    textureStore(written, texel, layer_of(slot) + $plane, interleaved_texel(rows[first + $plane * TILE_ROWS]));
#else
    rows[first + $plane * TILE_ROWS] = linear_texel(textureLoad(cells, texel, layer_of(slot) + $plane, 0));
#end
#end
}
