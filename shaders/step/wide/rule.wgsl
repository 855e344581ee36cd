// A rule of Larger than Life, for the rows of one texel's width.
//
// The file that includes this supplies `step_row`, and the functions that `counts.wgsl` reads cells with.
#include step/rule_data.wgsl
#include step/families/sums.wgsl
#include step/families/ageing.wgsl
#include step/wide/counts.wgsl

// 32 cells in every plane.
alias Word = array<u32, $PLANES>;

// The gates are derived from the rule. `count` includes the cell itself, and `odd` is all ones in an odd generation.
fn lives_next(alive: u32, count: Numbers, odd: u32) -> u32 {
    $LIVES_NEXT
}

// `rule_data` lists the runs, as three numbers each.
fn full_tally(y: i32, first_column: i32) -> Tally {
    var tally: Tally;
    for (var at = 0u; at < 3u * $RUNS; at += 3u) {
        let run = Run(i32(rule_data[at]), i32(rule_data[at + 1u]), i32(rule_data[at + 2u]), false);
        tally = with_run(tally, run, y, first_column);
    }
    return tally;
}

// If the neighbourhood SLIDES, it differs in only a few runs from that of the cell above, as a square does. Then
// only the first row is counted in full, and the cost hardly depends on the range.
fn walk_down(tile: u32, rows: vec2<i32>, first_column: i32, used: vec4<u32>) {
#if SLIDES
    const SLIDING = array($SLIDING);
    var tally = full_tally(rows.x, first_column);
    for (var y = rows.x; y < rows.y; y++) {
        step_row(tile, y, tally, used);
#for run in SLIDING_RUNS
        tally = with_run(tally, SLIDING[$run], y + 1, first_column);
#end
    }
#else
    for (var y = rows.x; y < rows.y; y++) {
        step_row(tile, y, full_tally(y, first_column), used);
    }
#end
}
