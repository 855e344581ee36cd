#include common/interleave.wgsl

// Keeps texel `index` of a generation in row `row` of the page, if that tile is in the bound slab.
fn keep(index: u32, row: u32, texel: vec4<u32>) {
    let slot = slot_in(vec3(ring.shape[0], ring.shape[1], ring.shape[2]), row / u32(TILE_ROWS) * ring.texels + index);
    if slab_of(slot) == ring.slab {
        textureStore(page, texel_of(slot, i32(row) % TILE_ROWS), layer_of(slot), interleaved_texel(texel));
    }
}
