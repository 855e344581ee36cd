// Any birth and survival sets, totalistic or ISOTROPIC, with two states or as GENERATIONS.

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

// Only state 1 is alive.
fn visible_part(word: Word) -> Visible {
    var older = 0u;
#for plane in PLANES
    older |= select(word[$plane], 0u, $plane == 0);
#end
    return word[0] & ~older;
}

fn shifted(low: Visible, high: Visible, bits: u32) -> Visible {
    return (low >> bits) | (high << (32u - bits));
}

#if ISOTROPIC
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

#if GENERATIONS
// Every cell that is born, fails or is already dying counts up by one, and the last state wraps to 0.
fn next_state(cell: Word, will_live: u32) -> Word {
    const LAST = $STATES - 1;
    var older = 0u;
    // No state is above LAST, so a state that has all of LAST's one bits is LAST.
    var is_last = ~0u;
#for plane in PLANES
    older |= select(cell[$plane], 0u, $plane == 0);
    is_last &= select(~0u, cell[$plane], ((LAST >> $plane) & 1) == 1);
#end
    // With a power of two of states, the count wraps by itself.
    let kept = select(~is_last, ~0u, (LAST & $STATES) == 0);
    var carry = older | (will_live ^ cell[0]);
    var next: Word;
#for plane in PLANES
    next[$plane] = (cell[$plane] ^ carry) & kept;
    carry &= cell[$plane];
#end
    return next;
}
#else
fn next_state(cell: Word, will_live: u32) -> Word {
    return Word(will_live);
}
#end

fn begin(above: Line, west: Visible, here: Word, east: Visible) -> PartialStep {
    return PartialStep(above, here);
}

fn finish(started: PartialStep, level: Line, below: Line, odd_row: bool) -> Word {
    return next_state(started.cell, lives_next_among(visible_part(started.cell), started.above, level, below, odd_row));
}
