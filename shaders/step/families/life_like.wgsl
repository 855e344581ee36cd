// Any birth and survival sets, by count or by ARRANGEMENT, with two states or as GENERATIONS.
#include step/families/live_neighbours.wgsl
#include step/families/plain_encoding.wgsl

alias Visible = u32;
alias LiveLine = Line;

struct PartialStep {
    above: Line,
    cell: Word,
}

#include step/families/ageing.wgsl

fn visible_part(word: Word) -> Visible {
#if RELATIVE
    return word[0] ^ backgrounds.x;
#else
    return alive_in(word);
#end
}

fn shifted(low: Visible, high: Visible, bits: u32) -> Visible {
    return (low >> bits) | (high << (32u - bits));
}

fn line_of(west: Visible, here: Word, east: Visible, odd_column: bool) -> Line {
    return live_line_of(west, visible_part(here), east, odd_column);
}

fn begin(above: Line, west: Visible, here: Word, east: Visible) -> PartialStep {
    return PartialStep(above, here);
}

fn finish(started: PartialStep, level: Line, below: Line, odd_row: bool) -> Word {
    let will_live = lives_next_among(visible_part(started.cell), started.above, level, below, odd_row);
#if RELATIVE
    return Word(will_live ^ backgrounds.y);
#else
    return next_state(started.cell, will_live);
#end
}
