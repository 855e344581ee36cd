// Golly's History rules, and its SUPER rules, which add states to those. Odd states are alive.
// docs/rules.md lists the states.
//
// Beyond which neighbours live, a cell only asks whether any of them shows some sign. So each cell's signs are worked out
// once, and ORed along the rows and then down them. That takes in the cell's own signs, but it never asks for those.
#include step/families/live_neighbours.wgsl
#include step/families/plain_encoding.wgsl
#include step/families/visible_words.wgsl

// A cell's visible words are its signs, and then whether it lives.
alias Visible = array<u32, $VISIBLE_WORDS>;
alias Signs = array<u32, $SIGNS>;
const ALIVE = $SIGNS;

alias LiveLine = array<u32, $LIVE_LINE_WORDS>;

const SHOWS_BOUNDARY = 0;
#if SUPER
const SHOWS_14 = 1;
const SHOWS_18 = 2;
const SHOWS_20 = 3;
const SHOWS_22 = 4;
// A live cell that keeps a newborn from inheriting 9 or 11, and one that keeps it from inheriting a state from 13 up.
const BARS_LOW = 5;
const BARS_HIGH = 6;
const LEAVES_TRAIL = 7;
// Three signs each: the ones and the zeros in planes 1 to 3 of a live cell, unless it is 3 or 7. Among the states
// below 13, and among the others, those planes differ.
const ONES = 8;
const ZEROS = 11;
#end

struct PartialStep {
    above: LiveLine,
    signs: Signs,
    cell: Word,
}

// The highest plane comes first, so that the tests for near states share their first gates.
fn has_state(word: Word, state: u32) -> u32 {
    var matching = ~0u;
#for plane in PLANES
    {
        const PLANE = $PLANES - 1u - $plane;
        matching &= select(~word[PLANE], word[PLANE], ((state >> PLANE) & 1u) == 1u);
    }
#end
    return matching;
}

// Gives a state to the cells under `mask`, which must be 0.
fn add_state(word: ptr<function, Word>, mask: u32, state: u32) {
#for plane in PLANES
    (*word)[$plane] |= select(0u, mask, ((state >> $plane) & 1u) == 1u);
#end
}

#if SUPER
fn is_13_or_more(word: Word) -> u32 {
    return word[4] | (word[3] & word[2] & (word[1] | word[0]));
}
#end

fn visible_part(cell: Word) -> Visible {
    var visible: Visible;
    visible[ALIVE] = cell[0];
    visible[SHOWS_BOUNDARY] = has_state(cell, 6u);
#if SUPER
    visible[SHOWS_14] = has_state(cell, 14u);
    visible[SHOWS_18] = has_state(cell, 18u);
    visible[SHOWS_20] = has_state(cell, 20u);
    visible[SHOWS_22] = has_state(cell, 22u);
    visible[BARS_LOW] = (cell[0] & is_13_or_more(cell)) | has_state(cell, 3u);
    visible[BARS_HIGH] = cell[0] & ~visible[BARS_LOW];
    visible[LEAVES_TRAIL] = cell[0] & ~(is_13_or_more(cell) | has_state(cell, 7u));
    let is_counted = cell[0] & (~cell[1] | cell[3] | cell[4]);
#for bit in 3
    visible[ONES + $bit] = is_counted & cell[$bit + 1];
    visible[ZEROS + $bit] = is_counted & ~cell[$bit + 1];
#end
#end
    return visible;
}

// After the live cells come the signs for the row below, and on HEXAGONS the different ones for the row above.
const FOR_BELOW = $LIVE_LINE_WORDS;
const FOR_ABOVE = $LINE_WORDS - $SIGNS;

fn line_of(west: Visible, here: Word, east: Visible, odd_column: bool) -> Line {
    let own = visible_part(here);
    let live = live_line_of(west[ALIVE], own[ALIVE], east[ALIVE], odd_column);
    var line: Line;
#for part in LIVE_LINE_WORDS
    line[$part] = live[$part];
#end
#for sign in SIGNS
#if HEXAGONS
    line[FOR_BELOW + $sign] = west[$sign] | own[$sign];
    line[FOR_ABOVE + $sign] = own[$sign] | east[$sign];
#else
    line[FOR_BELOW + $sign] = select(own[$sign], west[$sign] | own[$sign] | east[$sign], $CORNERS);
#end
#end
    return line;
}

fn live_part(line: Line) -> LiveLine {
    var live: LiveLine;
#for part in LIVE_LINE_WORDS
    live[$part] = line[$part];
#end
    return live;
}

fn begin(above: Line, west: Visible, here: Word, east: Visible) -> PartialStep {
    let own = visible_part(here);
    var signs: Signs;
#for sign in SIGNS
    signs[$sign] = above[FOR_BELOW + $sign] | (west[$sign] | own[$sign] | east[$sign]);
#end
    return PartialStep(live_part(above), signs, here);
}

#if SUPER
// A newborn takes the state from 9 up that its parents agree on, leaving aside those of state 3 or 7.
// Otherwise it is 13 if none of them leaves a trail, and 1 if any does.
fn add_newborns(next: ptr<function, Word>, is_born: u32, around: Signs) {
    var agree = is_born;
#for bit in 3
    agree &= ~(around[ONES + $bit] & around[ZEROS + $bit]);
#end
    let inherits_high = agree & ~around[BARS_HIGH] & (around[ONES] | around[ZEROS]);
    let inherits = inherits_high | (agree & ~around[BARS_LOW] & around[ONES + 2]);
    add_state(next, is_born, 1u);
    add_state(next, is_born & ~inherits & ~around[LEAVES_TRAIL], 12u);
#for bit in 3
    (*next)[$bit + 1] |= inherits & around[ONES + $bit];
#end
    add_state(next, inherits_high & ~(around[ONES + 1] & around[ONES + 2]), 16u);
}

// What the dead cells become if they are not born. Only the labels from 14 to 24 ever change.
fn relabelled(cell: Word, around: Signs) -> Word {
    let is_touched = around[BARS_LOW] | around[BARS_HIGH] | around[SHOWS_14];
    var flips: Word;
    add_state(&flips, has_state(cell, 14u), 14u);
    add_state(&flips, has_state(cell, 16u) & is_touched, 16u ^ 14u);
    add_state(&flips, has_state(cell, 18u) & around[SHOWS_22], 18u ^ 22u);
    add_state(&flips, has_state(cell, 20u) & around[SHOWS_18], 20u ^ 18u);
    add_state(&flips, has_state(cell, 22u) & around[SHOWS_20], 22u ^ 20u);
    add_state(&flips, has_state(cell, 24u) & (is_touched | around[SHOWS_18]), 24u ^ 18u);
    var next: Word;
#for plane in PLANES
    next[$plane] = cell[$plane] ^ flips[$plane];
#end
    return next;
}
#end

fn next_state(cell: Word, lives: u32, around: Signs) -> Word {
    let is_at_boundary = around[SHOWS_BOUNDARY];
    let dies = cell[0] & (~lives | is_at_boundary);
    let would_be_born = lives & ~cell[0] & ~has_state(cell, 6u);
#if SUPER
    let is_wiped = is_at_boundary & (has_state(cell, 7u) | has_state(cell, 8u) | is_13_or_more(cell));
    let leaves_mark = dies & ~is_wiped & ~is_13_or_more(cell);
    var next = relabelled(cell, around);
#else
    let is_wiped = 0u;
    let leaves_mark = dies;
    var next = cell;
#end
    let is_born = would_be_born & ~is_wiped;
#for plane in PLANES
    next[$plane] &= ~(dies | would_be_born | is_wiped);
#end
    // 1 leaves 2, both 3 and 5 leave 4, and 7, 9 and 11 leave the next state.
    add_state(&next, leaves_mark & ~cell[1] & ~cell[2], 2u);
    add_state(&next, leaves_mark & (cell[1] ^ cell[2]), 4u);
    add_state(&next, is_born & has_state(cell, 4u), 3u);
#if SUPER
    add_state(&next, leaves_mark & (cell[3] | (cell[1] & cell[2])), 8u);
    add_state(&next, is_born & has_state(cell, 8u), 7u);
    add_newborns(&next, is_born & ~(has_state(cell, 4u) | has_state(cell, 8u)), around);
#else
    add_state(&next, is_born, 1u);
#end
    return next;
}

fn finish(started: PartialStep, level: Line, below: Line, odd_row: bool) -> Word {
    var around = started.signs;
#for sign in SIGNS
    around[$sign] |= below[FOR_ABOVE + $sign];
#end
    let lives = lives_next_among(started.cell[0], started.above, live_part(level), live_part(below), odd_row);
    return next_state(started.cell, lives, around);
}
