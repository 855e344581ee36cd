// Whether a dead cell is born or a live one survives, from the number of live cells among the nine.
#include step/families/sums.wgsl
#if CONWAY
#include step/families/conway.wgsl
#else
// The gates are derived from the rule, or with OWN_RULES they look the total up in each board's rule.
fn lives_next(alive: u32, sums: RowSums) -> u32 {
#if OWN_RULES
    let ones = add_three(sums.first.x, sums.second.x, sums.third.x);
    let twos = add_three(sums.first.y, sums.second.y, sums.third.y);
    let carry = ones.y & twos.x;
    let total = vec4(ones.x, ones.y ^ twos.x, twos.y ^ carry, twos.y & carry);
#end
    $LIVES_NEXT
}
#end
