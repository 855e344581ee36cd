// Whether a dead cell is born or a live one survives, from the number of live cells among the nine.
#include step/families/sums.wgsl
#if CONWAY
#include step/families/conway.wgsl
#else
// The gates are derived from the rule.
fn lives_next(alive: u32, sums: RowSums) -> u32 {
    $LIVES_NEXT
}
#end
