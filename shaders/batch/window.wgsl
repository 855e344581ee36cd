// Which cells a lane holds. A stack of STACK lanes holds a window, each lane ROWS rows of WORDS words.
//
// A window is a whole board if that fits. A larger board is cut, and its windows have a halo, in which one more cell
// goes wrong in each generation:
//
// | CUT_DOWN | the first and the last HALO rows of a window |
// | CUT_ACROSS | the last word of a row: 16 cells to the right of the others, and then 16 to their left |
//
// If the stack does not divide a board's height, it is UNEVEN, and its later lanes are short by one row.

alias Row = array<Word, $WORDS>;
alias Rows = array<Row, $ROWS>;

struct Held {
    // The board's place among those that are stepped, and in the buffers.
    slot: u32,
    board: u32,
    // The lane's place in its stack.
    level: u32,
    // The first of its words in a row, and its first row.
    left: u32,
    top: i32,
    // The range of its rows that is no halo.
    own_rows: vec2<i32>,
    size: vec2<u32>,
    row_words: u32,
    // The bits that are cells, in the last word that is no halo.
    last_bits: u32,
    // The same for the halo, within dead edges.
    halo_bits: u32,
}

var<private> held: Held;

@group(0) @binding(Binding_List) var<storage> list: array<u32>;

fn set_up_lane(lane: u32) {
    // A lane with no window has to reach the barriers too. It repeats the last window, and stores nothing.
    let is_idle = lane / $STACK >= job.count;
    let window = job.first + min(lane / $STACK, job.count - 1u);
    held.slot = window / (job.windows.x * job.windows.y);
    held.board = select(held.slot, list[held.slot * job.is_listed], job.is_listed == 1u);
    held.level = lane % $STACK;
    held.size = job.size;
    held.row_words = row_words();
#if CUT_ACROSS
    // The last window overlaps the one before, so that only its last word can be ragged.
    held.left = min(window % job.windows.x * $OWN_WORDS, held.row_words - $OWN_WORDS);
    held.halo_bits = (used_bits(held.left + $OWN_WORDS) & 0xffffu) | select(0xffff0000u, 0u, held.left == 0u);
#end
    held.last_bits = used_bits(held.left + $OWN_WORDS - 1u);
#if CUT_DOWN
    const OWN_ROWS = $STACK * $ROWS - 2 * $HALO;
    let first_own = i32(window / job.windows.x % job.windows.y) * OWN_ROWS;
    held.top = first_own - $HALO + i32(held.level) * $ROWS;
    held.own_rows = vec2(first_own, min(first_own + OWN_ROWS, i32(held.size.y))) - held.top;
#else
    let least = held.size.y / $STACK;
    let taller = held.size.y % $STACK;
    held.top = i32(held.level * least + min(held.level, taller));
    held.own_rows = vec2(0, i32(least) + i32(held.level < taller));
#end
    held.own_rows = select(held.own_rows, vec2(0), is_idle);
}

fn is_own_row(line: i32) -> bool {
    return line >= held.own_rows.x && line < held.own_rows.y;
}

// The bits of one of the lane's words that are cells of the board.
fn bits_inside(word: u32) -> u32 {
    return select(select(~0u, held.last_bits, word == $OWN_WORDS - 1), held.halo_bits, word == $OWN_WORDS);
}

// Where one of the lane's rows starts in a buffer, in words of all planes.
fn row_start(line: i32) -> u32 {
#if CUT_DOWN
    let y = u32(held.top + line + $HALO * i32(held.size.y)) % held.size.y;
#else
    let y = min(u32(held.top + line), held.size.y - 1u);
#end
    return (held.board * held.size.y + y) * held.row_words;
}

// The window of a cut board can go on past a dead edge, where nothing may live.
fn without_outside(row: Row, line: i32) -> Row {
    var kept = row;
#if PASSES_DEAD_EDGES
    let is_inside = select(0u, ~0u, u32(held.top + line) < held.size.y);
#for word in WORDS
#for plane in PLANES
    kept[$word][$plane] &= bits_inside($word) & is_inside;
#end
#end
#end
    return kept;
}

// Copy 0 is the boards. A watch has copy 1 too, which it compares them with.
#for copy in COPIES
@group(0) @binding(Binding_Cells + $copy) var<storage> cells$copy: array<u32>;

// The 32 cells from column `x` on, round the torus.
fn cells_from$copy(start: u32, x: u32, plane: u32) -> u32 {
    let column = x % held.size.x;
    let first = start * $PLANES + plane;
    let low = cells$copy[first + column / 32u * $PLANES] >> (column % 32u);
#if RAGGED
    let next = column / 32u + 1u;
    let high = cells$copy[first + min(next, held.row_words - 1u) * $PLANES] << (32u - column % 32u);
    let to_end = held.size.x - column;
    let wrapped = cells$copy[first] << to_end;
    return low | select(0u, high, next < held.row_words && column % 32u != 0u) | select(0u, wrapped, to_end < 32u);
#else
    return low;
#end
}

fn load_row$copy(line: i32) -> Row {
    let start = row_start(line);
    var row: Row;
#for plane in PLANES
#for word in OWN_WORDS
    row[$word][$plane] = cells$copy[(start + held.left + $word) * $PLANES + $plane];
#end
#if CUT_ACROSS
    {
        let end = 32u * (held.left + $OWN_WORDS);
#if RAGGED
        row[$OWN_WORDS - 1][$plane] = cells_from$copy(start, end - 32u, $plane);
#end
        let right = cells_from$copy(start, end, $plane);
        let left = cells_from$copy(start, 32u * held.left + held.size.x - 16u, $plane);
        row[$OWN_WORDS][$plane] = (right & 0xffffu) | (left << 16u);
    }
#end
#end
#for word in WORDS
    row[$word] = decode(row[$word]);
#end
    return without_outside(row, line);
}
#end

#for copy in STEPPED_COPIES
@group(0) @binding(Binding_Written + $copy) var<storage, read_write> written$copy: array<u32>;

fn store_row$copy(line: i32, row: Row) {
    let start = row_start(line) + held.left;
#for word in OWN_WORDS
    let stored$word = encode(row[$word]);
#end
    if is_own_row(line) {
#for word in OWN_WORDS
#for plane in PLANES
        written$copy[(start + $word) * $PLANES + $plane] = stored$word[$plane] & bits_inside($word);
#end
#end
    }
}
#end
