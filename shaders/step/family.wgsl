// What a rule's family supplies to the kernels. All of it works on 32 cells at once.
//
// | `decode`, `encode` | convert the stored bits to the form that is stepped, and back |
// | `Visible`, `visible_part` | the part of a cell's state that its neighbours depend on |
// | `shifted` | such parts, moved along the row |
// | `line_of` | the `Line`: all that the rows above and below need of a cell and its two sides |
// | `PartialStep`, `begin` | the part of a cell's step that does not need the row below |
// | `finish` | the next state |
//
// Two adjacent columns, an even one and the odd one after it, share two of the three cells that they add up.
// So do two adjacent rows. A family combines the shared pair first, so that the compiler computes it once for
// both.

// 32 cells in every plane.
alias Word = array<u32, $PLANES>;
alias Line = array<u32, $LINE_WORDS>;

#if COUNTS_GENERATIONS
// All ones if the generation that is being stepped is odd.
var<private> is_odd: u32;

// What a stored 0 stands for in that generation, and in the next, if the cells are RELATIVE.
var<private> backgrounds: vec2<u32>;

fn set_generation(generation: u32) {
    is_odd = 0u - (generation & 1u);
    const FROM_EVEN = vec2(select(0u, ~0u, $STAYS_FULL), ~0u);
    backgrounds = select(FROM_EVEN, FROM_EVEN.yx, (generation & 1u) == 1u);
}
#end

#if BLOCKS_OF_FOUR
// The cells of a word that are in the right column of their block, and those in its lower row.
var<private> block_place: vec2<u32>;

// The odd columns of a word whose cells are in order.
const ODD_BITS = 0xaaaaaaaau;

// A kernel calls these after `set_generation`: one before `line_of`, and both before `finish`.
fn set_columns(odd_columns: u32) {
    block_place.x = odd_columns ^ is_odd;
}

fn set_row(y: i32) {
    block_place.y = (0u - (u32(y) & 1u)) ^ is_odd;
}
#end

#include $FAMILY

// What a kernel that walks down the rows remembers of the last two.
struct History {
    level: Line,
    started: PartialStep,
}

struct Advanced {
    history: History,
    word: Word,
}

// Takes in a row, and gives the next generation of the row before.
fn advance(history: History, west: Visible, here: Word, east: Visible, odd_column: bool, odd_row: bool) -> Advanced {
    let line = line_of(west, here, east, odd_column);
    let next = finish(history.started, history.level, line, odd_row);
    return Advanced(History(line, begin(history.level, west, here, east)), next);
}
