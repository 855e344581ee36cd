// Keeps texel `index` of a generation in row `row` of the page, if that tile is in the bound slab.
fn keep(index: u32, row: u32, texel: vec4<u32>) {
    let tile = row / u32(TILE_ROWS) * ring.texels + index - ring.first_tile;
    if tile < ring.tiles {
        let shape = vec2<u32>(halves(ring.slab_shape));
        let tile_row = tile / shape.x;
        let at = vec2(tile % shape.x, tile_row % shape.y * u32(TILE_ROWS) + row % u32(TILE_ROWS));
        textureStore(page, at, tile_row / shape.y, texel);
    }
}
