// Any birth and survival sets, by count or by ARRANGEMENT, with two states or as GENERATIONS.

alias Visible = u32;

struct PartialStep {
    above: Line,
    cell: Word,
}

fn decode(word: Word) -> Word {
    return word;
}

fn encode(word: Word) -> Word {
    return word;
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

#if ARRANGEMENT
#include step/families/sums.wgsl

// A line is the three cells, and if the rule is nearly totalistic (SUMMED) also their sum.
fn line_of(west: Visible, here: Word, east: Visible, odd_column: bool) -> Line {
#if SUMMED
    let sum = add_columns(west, visible_part(here), east, odd_column);
    return Line(west, visible_part(here), east, sum.x, sum.y);
#else
    return Line(west, visible_part(here), east);
#end
}

// The gates are derived from the rule.
fn lives_next_among(alive: u32, above: Line, level: Line, below: Line, odd_row: bool) -> u32 {
#if SUMMED
    let sums = row_sums(vec2(above[3], above[4]), vec2(level[3], level[4]), vec2(below[3], below[4]), odd_row);
    // The nine hold x + 2 y + 2 z + 4 w live cells.
    let sum = vec4(
        add_three(sums.first.x, sums.second.x, sums.third.x),
        add_three(sums.first.y, sums.second.y, sums.third.y),
    );
#end
    $LIVES_NEXT
}
#else
#include step/families/totalistic.wgsl

fn line_of(west: Visible, here: Word, east: Visible, odd_column: bool) -> Line {
    let sum = add_columns(west, visible_part(here), east, odd_column);
    return Line(sum.x, sum.y);
}

fn lives_next_among(alive: u32, above: Line, level: Line, below: Line, odd_row: bool) -> u32 {
    return lives_next(alive, row_sums(vec2(above[0], above[1]), vec2(level[0], level[1]), vec2(below[0], below[1]), odd_row));
}
#end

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
