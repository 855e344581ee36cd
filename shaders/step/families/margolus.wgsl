// A Margolus rule. A cell reads the three others of its block, which lie on the sides that its `block_place` says.
#include step/families/plain_encoding.wgsl

alias Visible = u32;

struct PartialStep {
    above: Line,
}

fn visible_part(word: Word) -> Visible {
    return word[0];
}

fn shifted(low: Visible, high: Visible, bits: u32) -> Visible {
    return (low >> bits) | (high << (32u - bits));
}

fn chosen(if_clear: u32, if_set: u32, bits: u32) -> u32 {
    return if_clear ^ ((if_clear ^ if_set) & bits);
}

// A line is a cell, and the one that shares its block and its row.
fn line_of(west: Visible, here: Word, east: Visible, odd_column: bool) -> Line {
    return Line(here[0], chosen(east, west, block_place.x));
}

fn begin(above: Line, west: Visible, here: Word, east: Visible) -> PartialStep {
    return PartialStep(above);
}

// The gates are derived from the rule, and allow for the backgrounds.
fn finish(started: PartialStep, level: Line, below: Line, odd_row: bool) -> Word {
    let own = level[0];
    let beside = level[1];
    let other = Line(chosen(below[0], started.above[0], block_place.y), chosen(below[1], started.above[1], block_place.y));
    $NEXT_STATE
}
