// Whether a cell lives next, by the count or the ARRANGEMENT of its live neighbours.
// The file that includes this declares `LiveLine`: the LIVE_LINE_WORDS that the rows above and below need.

#if ARRANGEMENT
#include step/families/sums.wgsl

// A line is the three cells, and if the rule is nearly totalistic (SUMMED) also their sum.
fn live_line_of(west: u32, here: u32, east: u32, odd_column: bool) -> LiveLine {
#if SUMMED
    let sum = add_columns(west, here, east, odd_column);
    return LiveLine(west, here, east, sum.x, sum.y);
#else
    return LiveLine(west, here, east);
#end
}

// The gates are derived from the rule.
fn lives_next_among(alive: u32, above: LiveLine, level: LiveLine, below: LiveLine, odd_row: bool) -> u32 {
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

fn live_line_of(west: u32, here: u32, east: u32, odd_column: bool) -> LiveLine {
    let sum = add_columns(west, here, east, odd_column);
    return LiveLine(sum.x, sum.y);
}

fn lives_next_among(alive: u32, above: LiveLine, level: LiveLine, below: LiveLine, odd_row: bool) -> u32 {
    return lives_next(alive, row_sums(vec2(above[0], above[1]), vec2(level[0], level[1]), vec2(below[0], below[1]), odd_row));
}
#end
