// Reads the live cells of a row far to either side of a tile, and far above or below it.
#include step/read_tile.wgsl

// The tiles on each side of a lane's own: those that can be in range, and those that a `WideRow` spans.
const TILES_AROUND = vec2($TILES_ACROSS, $TILES_DOWN) / 2;
const TEXELS_AROUND = $TEXELS / 2;

// Each invocation sets this once. All rows and columns are counted from its own tile's corner.
struct Surroundings {
    slots: array<array<u32, $TILES_ACROSS>, $TILES_DOWN>,
    // Where the corner of each column and each row of tiles would be, if the used parts of all were pushed together.
    lefts: array<i32, $TILES_ACROSS>,
    tops: array<i32, $TILES_DOWN>,
    first_used_rows: array<i32, $TILES_DOWN>,
}

var<private> surroundings: Surroundings;

fn place_at(own: Place, offset: vec2<i32>) -> Place {
#if FAR_ON_PLANE
    return Place(find_tile(moved_key(whole_key(own.tile), offset)), own.key + vec2<u32>(offset));
#else
#if PLANE
    return beside(own, offset);
#else
    let size = vec2<i32>(vec2(job.columns, job.rows));
    let moved = vec2<i32>(own.key) + offset;
    let wrapped = (moved + TILES_AROUND * size) % size;
    let exists = job.wraps == 1u || all(wrapped == moved);
    return Place(select(NO_TILE, u32(wrapped.y * size.x + wrapped.x), exists), vec2<u32>(wrapped));
#end
#end
}

fn set_up_surroundings(own: Place) {
    var columns: array<vec2<i32>, $TILES_ACROSS>;
    var rows: array<vec2<i32>, $TILES_DOWN>;
#for row in TILES_DOWN
#for column in TILES_ACROSS
    {
        let place = place_at(own, vec2($column, $row) - TILES_AROUND);
        surroundings.slots[$row][$column] = slot_of(place.tile);
        columns[$column] = used_columns(place);
        rows[$row] = used_rows(place);
    }
#end
#end
    // The used parts start here, counted from the first tile's.
    var starts = vec2(0);
#for column in TILES_ACROSS
    surroundings.lefts[$column] = starts.x - columns[$column].x;
    starts.x += columns[$column].y - columns[$column].x;
#end
#for row in TILES_DOWN
    surroundings.tops[$row] = starts.y - rows[$row].x;
    starts.y += rows[$row].y - rows[$row].x;
#end
    let corner = vec2(surroundings.lefts[TILES_AROUND.x], surroundings.tops[TILES_AROUND.y]);
#for column in TILES_ACROSS
    surroundings.lefts[$column] -= corner.x;
#end
#for row in TILES_DOWN
    surroundings.tops[$row] -= corner.y;
    surroundings.first_used_rows[$row] = surroundings.tops[$row] + rows[$row].x;
#end
}

fn word_in(texels: Texels, index: u32) -> Word {
    var word: Word;
#for plane in PLANES
    word[$plane] = texels[$plane][index];
#end
    return word;
}

// The live cells of one row, with the lane's own tile in the middle.
alias WideRow = array<vec4<u32>, $TEXELS>;

// A WEIGHTED rule reads the cells of one `layer` instead.
fn read_wide_row(y: i32, layer: u32) -> WideRow {
    var slots = surroundings.slots[0];
    var top = surroundings.tops[0];
#for row in TILES_DOWN
    if y >= surroundings.first_used_rows[$row] {
        slots = surroundings.slots[$row];
        top = surroundings.tops[$row];
    }
#end
    var row: WideRow;
#for column in TILES_ACROSS
    {
        let texels = read_tile(slots[$column], (y - top) & (TILE_ROWS - 1), $MANY_SLABS);
        var alive: vec4<u32>;
#for word in 4
#if WEIGHTED
        alive[$word] = layers_of(word_in(texels, $word))[layer];
#else
        alive[$word] = alive_in(word_in(texels, $word));
#end
#end
#if RAGGED
#for texel in TEXELS
        // The narrow tiles at the edges move those beyond them by less than a tile.
        if abs($column - TILES_AROUND.x - $texel + TEXELS_AROUND) <= 1 {
            row[$texel] |= moved(alive, move_by(surroundings.lefts[$column] - ($texel - TEXELS_AROUND) * TILE_COLUMNS));
        }
#end
#else
        row[$column] = alive;
#end
    }
#end
    return row;
}

// For each cell of the lane's tile, the one that lies `dx` columns to its right.
fn cells_beside(row: WideRow, dx: i32) -> vec4<u32> {
    let first = (dx >> 7u) + TEXELS_AROUND;
    var low: vec4<u32>;
    var high: vec4<u32>;
#for texel in TEXELS
    low = select(low, row[$texel], first == $texel);
    high = select(high, row[$texel], first + 1 == $texel);
#end
    let within = dx & (TILE_COLUMNS - 1);
    return moved(low, move_by(-within)) | moved(high, move_by(TILE_COLUMNS - within));
}

// How many cells are alive from column `span.x` up to `span.y`.
fn count_within(row: WideRow, span: vec2<i32>) -> i32 {
    var counts = vec4(0u);
#for texel in TEXELS
    counts += countOneBits(row[$texel] & columns_within(span - ($texel - TEXELS_AROUND) * TILE_COLUMNS));
#end
    return i32(dot(counts, vec4(1u)));
}
