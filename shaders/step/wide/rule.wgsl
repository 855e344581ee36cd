// A rule of Larger than Life, for the rows of one texel's width.
//
// The file that includes this supplies `step_row`, `run_ends`, and the functions that `counts.wgsl` reads cells with.
#include step/families/sums.wgsl
#include step/families/ageing.wgsl

// 32 cells in every plane.
alias Word = array<u32, $PLANES>;

// 32 numbers, lowest bit first.
alias Numbers = array<u32, $COUNT_BITS>;

// The gates are derived from the rule. `count` includes the cell itself, and `odd` is all ones in an odd generation.
fn lives_next(alive: u32, count: Numbers, odd: u32) -> u32 {
    $LIVES_NEXT
}

#if WEIGHTED
#include step/wide/weighted.wgsl
#else
#include step/wide/runs.wgsl
#end
