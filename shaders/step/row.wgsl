// Reads and writes one row of a strip, which is up to SPAN tiles wide.
//
// A row is the texels' words and then HALO more, which hold 16 or 32 cells of each neighbour and close the row
// into a loop:
//
//     | texel 0 | texel 1 | ... | right neighbour : left neighbour | (back to texel 0)
//
// The two neighbours meet in the middle of the halo although they are not adjacent in the grid. The error
// from that spreads by one cell each way in every generation. So a pass is at most 16 generations for each
// word of halo.
//
// On a RAGGED grid the outermost tiles are only partly in use, and the neighbours' cells are moved up to where
// the used part ends.
#include step/read_tile.wgsl

@group(0) @binding(Resource_Written) var written: Destination;
#include common/write.wgsl

// What is the same for every row of a strip. Each invocation sets it once, with `set_up_strip`.
struct Strip {
    // For the left neighbour, each tile and the right neighbour: the slots above it, its own, and below it.
    slots: array<vec3<u32>, $SPAN + 2>,
    span: u32,
    // The first tile's column and row.
    key: vec2<u32>,
    // The used rows of the strip's tiles; then where those above end, and those below start.
    rows: vec2<i32>,
    outer_rows: vec2<i32>,
    // The used columns, counted from the first tile.
    columns: vec2<i32>,
    // The offsets that convert the left and the right neighbour's columns to the first tile's.
    outer_moves: vec2<i32>,
}

var<private> strip: Strip;

#if ROWS_IN_ONE_TILE
// Whether all of the lane's rows are in the tiles above the strip (-1), in its own (0), or below (1).
var<private> rows_lie: i32;
#end

// The slots of the three tiles that lie `across` from this one. On the plane the middle one may be missing.
fn slots_beside(place: Place, across: i32) -> vec3<u32> {
#if ROWS_IN_ONE_TILE
    // Only one of the three is read, so the compiler can drop all the choosing among them.
    return vec3(slot_of(beside(place, vec2(across, rows_lie)).tile));
#else
    return vec3(
        slot_of(beside(place, vec2(across, -1)).tile),
        slot_of(beside(place, vec2(across, 0)).tile),
        slot_of(beside(place, vec2(across, 1)).tile),
    );
#end
}

fn set_up_strip(first: Place, span: u32) {
    strip.slots[0] = slots_beside(first, -1);
    strip.slots[1] = slots_beside(first, 0);
    // A strip narrower than SPAN reads on past its end, so the next tile serves as its right neighbour.
    var last = first;
#for tile in SPAN
    strip.slots[$tile + 2] = slots_beside(last, 1);
#if RAGGED
    // On a ragged grid the right neighbour's cells must be shifted, so it always goes in the last slot, and
    // those between are empty.
    if $tile + 1 < span {
        last = beside(last, vec2(1, 0));
    } else if $tile + 1 < $SPAN {
        strip.slots[$tile + 2] = vec3(NO_TILE);
    }
#else
    last = beside(last, vec2(1, 0));
#end
#end
    strip.span = span;
    strip.key = first.key;
    strip.rows = used_rows(first);
    strip.outer_rows = vec2(used_rows(beside(first, vec2(0, -1))).y, used_rows(beside(first, vec2(0, 1))).x);
#if RAGGED
    strip.columns = vec2(used_columns(first).x, (i32(span) - 1) * TILE_COLUMNS + used_columns(last).y);
    let outer = vec2(used_columns(beside(first, vec2(-1, 0))).y, used_columns(beside(last, vec2(1, 0))).x);
    strip.outer_moves = strip.columns - outer;
#end
}

#if MANY_SLABS
fn reads_other_slabs() -> bool {
    let own = vec3(slab_of(slot_of(job.first_tile)));
    var found = vec3(false);
#for tile in READ_TILES
    found |= (strip.slots[$tile] != vec3(NO_TILE)) & ((strip.slots[$tile] >> vec3(24u)) != own);
#end
    return any(found);
}
#end

// Of a tile and those above and below it, the one that holds row `y`.
fn slot_at_row(slots: vec3<u32>, y: i32) -> u32 {
    return select(select(slots.y, slots.z, y >= strip.rows.y), slots.x, y < strip.rows.x);
}

// Row `y` as that tile counts it. Rows far outside are never used, and only have to stay in the tile.
fn line_at_row(y: i32) -> i32 {
    let outer = strip.outer_rows + y - strip.rows;
    return select(select(y, outer.y, y >= strip.rows.y), outer.x, y < strip.rows.x) & (TILE_ROWS - 1);
}

// One plane of the left neighbour, the strip's tiles and the right neighbour.
alias RowTexels = array<vec4<u32>, $SPAN + 2>;
alias RowWords = array<u32, $WORDS>;

#if WIDE_HALO
// Two words, interleaved with each other: the even cells and the odd ones.
fn halo_of(left: vec4<u32>, right: vec4<u32>) -> vec2<u32> {
    let bytes = (right & vec4(0xffu)) | ((left >> vec4(24u)) << vec4(16u));
    let paired = swap_bits(bytes | (bytes.zwxy << vec4(8u)), 0x00f000f0u, 4u);
    return swap_bits(swap_bits(paired, 0x0c0c0c0cu, 2u), 0x22222222u, 1u).xy;
}
#else
// One word, with its cells in order.
fn halo_of(left: vec4<u32>, right: vec4<u32>) -> vec2<u32> {
    let nibbles = ((right & vec4(0xfu)) | ((left >> vec4(28u)) << vec4(16u))) << vec4(0u, 4u, 8u, 12u);
    let packed = vec4(nibbles.x | nibbles.y | nibbles.z | nibbles.w);
    return swap_bits(swap_bits(packed, 0x0a0a0a0au, 3u), 0x00cc00ccu, 6u).xy;
}
#end

fn words_of(texels: RowTexels) -> RowWords {
    var joined = texels;
#if RAGGED
    let left = texels[0];
    let right = texels[$SPAN + 1];
    joined[0] = moved(left, move_by(strip.outer_moves.x + TILE_COLUMNS));
    joined[1] |= moved(left, move_by(strip.outer_moves.x));
    joined[$SPAN + 1] = moved(right, move_by(strip.outer_moves.y - $SPAN * TILE_COLUMNS));
#for tile in SPAN
    joined[$tile + 1] |= moved(right, move_by(strip.outer_moves.y - $tile * TILE_COLUMNS));
#end
#end
    var words: RowWords;
#for word in OWN_WORDS
    words[$word] = joined[$word / 4 + 1][$word % 4];
#end
    let halo = halo_of(joined[0], joined[$SPAN + 1]);
#for word in HALO
    words[$OWN_WORDS + $word] = halo[$word];
#end
    return words;
}

alias Row = array<Word, $WORDS>;

#if BLOCKS_OF_FOUR
// Which cells of one of a row's words are in odd columns. Only a halo of one word is not interleaved.
fn odd_columns_of(word: u32) -> u32 {
    return select(0u - word % 2u, ODD_BITS, $HALO == 1 && word == $OWN_WORDS);
}
#end

// Row `y`, which may lie up to 64 rows outside the used part of the strip's tiles.
fn load_row(y: i32, any_slab: bool) -> Row {
    var texels: array<RowTexels, $PLANES>;
#for tile in READ_TILES
    {
        let read = read_tile(slot_at_row(strip.slots[$tile], y), line_at_row(y), any_slab);
#for plane in PLANES
        texels[$plane][$tile] = read[$plane];
#end
    }
#end
    var row: Row;
#for plane in PLANES
    {
        let words = words_of(texels[$plane]);
#for word in WORDS
        row[$word][$plane] = words[$word];
#end
    }
#end
#for word in WORDS
    row[$word] = decode(row[$word]);
#end
    return row;
}

// The west and the east neighbours of the cells in each word of a texel.
struct Sides {
    west: array<Visible, 4>,
    east: array<Visible, 4>,
}

// Thanks to interleaving, only the first word's west and the last word's east need a shift, which brings in a
// cell from the word `before` or `after`. For the halo, `count` is under four and the last word is repeated.
fn sides_of(before: Word, first: Word, second: Word, third: Word, last: Word, after: Word, count: u32) -> Sides {
    let west = shifted(visible_part(before), visible_part(last), 31u);
    let east = shifted(visible_part(first), visible_part(after), 1u);
    return Sides(
        array(west, visible_part(first), visible_part(second), visible_part(third)),
#if VISIBLE_WORDS
        array(select_visible(visible_part(second), east, count == 1u), select_visible(visible_part(third), east, count == 2u), visible_part(last), east),
#else
        array(select(visible_part(second), east, count == 1u), select(visible_part(third), east, count == 2u), visible_part(last), east),
#end
    );
}

// One of the strip's tiles in a row, as it is stored.
fn texels_of(first: Word, second: Word, third: Word, fourth: Word, tile: i32) -> Texels {
    let words = array(encode(first), encode(second), encode(third), encode(fourth));
    var texels: Texels;
#for plane in PLANES
    texels[$plane] = vec4(words[0][$plane], words[1][$plane], words[2][$plane], words[3][$plane]);
#if RAGGED
    texels[$plane] &= columns_within(strip.columns - tile * TILE_COLUMNS);
#end
#end
    return texels;
}

#if SEAMS
#include step/seams/merge.wgsl
#end

// Writes one of the strip's tiles in row `y`, which is line `line` of the tile at `slot`.
fn store_texels(slot: u32, line: i32, tile: u32, y: i32, texels: Texels) {
#if SEAMS
    write_texels(slot, line, with_seams(texels, tile, y));
#else
    write_texels(slot, line, texels);
#end
}

#if DEAD
// Whether the strip's left neighbour (0), one of its tiles or its right neighbour lies beyond an edge.
fn is_column_outside(tile: u32) -> bool {
#if PLANE
    // A tile between the edges can be missing too, so only its place tells.
    let across = select(tile, strip.span + 1u, $RAGGED && tile == $SPAN + 1);
    return job.columns != 0u && strip.key.x + across - 1u >= job.columns;
#else
    return strip.slots[tile].y == NO_TILE;
#end
}

// The cells of a row that are on the grid's side of any dead edge.
fn inside_columns() -> RowWords {
    var texels: RowTexels;
#for tile in READ_TILES
    texels[$tile] = vec4(select(~0u, 0u, is_column_outside($tile)));
#end
#if RAGGED
    // A neighbour is wider than any halo. Only the part of it that is used may be moved in.
    texels[0] &= columns_within(vec2(0, strip.columns.x - strip.outer_moves.x));
    texels[$SPAN + 1] &= columns_within(vec2(strip.columns.y - strip.outer_moves.y, TILE_COLUMNS));
#for tile in SPAN
    texels[$tile + 1] = columns_within(strip.columns - $tile * TILE_COLUMNS);
#end
#end
    return words_of(texels);
}

fn inside_row(y: i32) -> u32 {
#if PLANE
    return select(~0u, 0u, job.rows != 0u && slot_at_row(strip.key.y + vec3(~0u, 0u, 1u), y) >= job.rows);
#else
    return select(~0u, 0u, slot_at_row(strip.slots[1], y) == NO_TILE);
#end
}
#end
