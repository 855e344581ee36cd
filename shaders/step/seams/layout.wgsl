// On a shifted or twisted grid, the step kernel runs as on a torus. That is wrong only near the joined edges, the
// seams. So before each pass another kernel steps the cells there into a buffer, and the step kernel stores those
// in place of its own.
//
// The buffer has a linear texel in each plane for every tile of the top and the bottom rows, and then two for
// each row's ends.

// How many columns at each side, and rows at the top and the bottom, come from the buffer.
const MARGIN = vec2($MARGIN_COLUMNS, $MARGIN_ROWS);

// Where the grid starts in its first tile.
fn grid_corner() -> vec2<i32> {
    return vec2(halves(job.used_columns).x, halves(job.used_rows).x);
}

fn grid_size() -> vec2<i32> {
    let whole_tiles = vec2<i32>(vec2(job.columns, job.rows) - 1u) * vec2(TILE_COLUMNS, TILE_ROWS);
    return whole_tiles + vec2(halves(job.used_columns).y, halves(job.used_rows).y) - grid_corner();
}

fn is_margin_row(y: i32, height: i32) -> bool {
    return y < MARGIN.y || y >= height - MARGIN.y;
}

// The first plane's texel for a column of tiles and a row, on a grid of `height` rows and `columns` tiles across.
fn seam_texel(column: u32, y: i32, columns: u32, height: i32) -> u32 {
    let margin_row = select(y - height + 2 * MARGIN.y, y, y < MARGIN.y);
    let row_end = 2u * u32(MARGIN.y) * columns + 2u * u32(y) + u32(column != 0u);
    return select(row_end, u32(margin_row) * columns + column, is_margin_row(y, height)) * $PLANES;
}
