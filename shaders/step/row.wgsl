// Gathers one row of a strip from the tile and its eight neighbours.
//
// On a grid whose sides are no multiple of a tile's, the outermost tiles are only partly in use. Their
// neighbours' cells are then spliced in where the used part ends (RAGGED).

struct Strip {
    // The slots of the nine tiles, left to right, or NO_TILE.
    above: vec3<u32>,
    // The slot to write, which differs from `level.y` when the nine were copied from several slabs.
    written: u32,
    level: vec3<u32>,
    // The rest are pairs: where the rows to step start and end,
    rows: u32,
    below: vec3<u32>,
    // where the tile's used rows and columns start and end,
    own_rows: u32,
    own_columns: u32,
    // and where the used part of the tile before ends and that of the tile after starts.
    outer_rows: u32,
    outer_columns: u32,
}

// Moves 16 bits between the bottom of a word and some column of a texel.
struct Splice {
    up: vec4<u32>,
    down: vec4<u32>,
    reached: vec4<u32>,
}

fn splice_at(column: i32) -> Splice {
    let distance = vec4(column) - vec4(0, 32, 64, 96);
    return Splice(
        vec4<u32>(clamp(distance, vec4(0), vec4(31))),
        vec4<u32>(clamp(-distance, vec4(0), vec4(31))),
        select(vec4(0u), vec4(~0u), abs(distance) < vec4(32)),
    );
}

fn take(splice: Splice, texel: vec4<u32>) -> u32 {
    let parts = ((texel >> splice.up) << splice.down) & splice.reached;
    return (parts.x | parts.y | parts.z | parts.w) & 0xffffu;
}

fn put(splice: Splice, bits: u32) -> vec4<u32> {
    return ((vec4(bits) << splice.up) >> splice.down) & splice.reached;
}

// What stays the same all the way down a strip.
struct Walk {
    strip: Strip,
    from_left: Splice,
    from_right: Splice,
    to_left: Splice,
    to_right: Splice,
    own_columns: vec4<u32>,
    // The cells on the grid's side of any dead edge.
    inside_own: vec4<u32>,
    inside_halo: u32,
    inside_rows: vec2<i32>,
}

fn present(slot: u32) -> u32 {
    return select(~0u, 0u, slot == NO_TILE);
}

fn with_neighbours(walk: Walk, own: vec4<u32>, left: u32, right: u32) -> vec4<u32> {
#if RAGGED
    return own | put(walk.to_left, left) | put(walk.to_right, right);
#else
    return own;
#end
}

fn halo_of(walk: Walk, left: u32, right: u32) -> u32 {
#if RAGGED
    let columns = halves(walk.strip.own_columns);
    return select(0u, left << 16u, columns.x == 0) | (right >> u32(min(128 - columns.y, 16)));
#else
    return (left << 16u) | right;
#end
}

fn walk_of(strip: Strip) -> Walk {
    let columns = halves(strip.own_columns);
    let outer = halves(strip.outer_columns);
    let rows = halves(strip.own_rows);
    var walk: Walk;
    walk.strip = strip;
    walk.from_left = splice_at(outer.x - 16);
    walk.from_right = splice_at(outer.y);
    walk.to_left = splice_at(columns.x - 16);
    walk.to_right = splice_at(columns.y);
    walk.own_columns = columns_below(columns.y) & ~columns_below(columns.x);
    let left = present(strip.level.x) & 0xffffu;
    let right = present(strip.level.z) & 0xffffu;
    walk.inside_own = with_neighbours(walk, walk.own_columns, left, right);
    walk.inside_halo = halo_of(walk, left, right);
    walk.inside_rows = vec2(
        select(-TILE_ROWS, rows.x, strip.above.y == NO_TILE),
        select(2 * TILE_ROWS, rows.y, strip.below.y == NO_TILE),
    );
    return walk;
}

struct Row {
    own: Texels,
    halo: array<u32, $PLANES>,
}

// Row `y` of the tile, where `y` may lie up to 16 rows outside its used part.
fn load_row(walk: Walk, y: i32) -> Row {
    let rows = halves(walk.strip.own_rows);
    let outer = halves(walk.strip.outer_rows);
    let slots = select(select(walk.strip.level, walk.strip.below, y >= rows.y), walk.strip.above, y < rows.x);
    // Rows further out are loaded to keep lanes in step, and never used; they only have to stay in the tile.
    let line = select(select(y, outer.y + y - rows.y, y >= rows.y), outer.x + y - rows.x, y < rows.x) & 255;
    let there = vec3(present(slots.x), present(slots.y), present(slots.z));
    let lefts = read_texels(slots.x & there.x, line);
    let owns = read_texels(slots.y & there.y, line);
    let rights = read_texels(slots.z & there.z, line);
    var row: Row;
#for plane in PLANES
    {
#if RAGGED
        let left = take(walk.from_left, lefts[$plane]) & there.x;
        let right = take(walk.from_right, rights[$plane]) & there.z;
#else
        let left = (lefts[$plane].w >> 16u) & there.x;
        let right = rights[$plane].x & 0xffffu & there.z;
#end
        row.own[$plane] = with_neighbours(walk, owns[$plane] & vec4(there.y), left, right);
        row.halo[$plane] = halo_of(walk, left, right);
    }
#end
    return row;
}
