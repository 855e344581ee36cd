// Whether a cell is alive next under B3/S23. A long search found each of these circuits, as the smallest for one
// kind of hardware, so their signals have no simple meaning. The `pair` gates are computed once for two rows.
//
// The spelling matters to NVIDIA's compiler, as `sums.wgsl` explains.
fn lives_next(alive: u32, sums: RowSums) -> u32 {
    let first = sums.first;
    let second = sums.second;
    let third = sums.third;
#if ANY_THREE_INPUTS
    // Every line is one gate of three inputs: 5.5 a word. NVIDIA's compiler splits most other spellings of them.
    let pair0 = (~second.y | (first.x & ~first.y)) & (first.x | ~first.y);
    let pair1 = (pair0 ^ ~second.x) & (second.x ^ ~first.x);
    let pair2 = (~pair0 | (first.y & second.y)) ^ (~first.y ^ ~second.y);
    let gate0 = (pair1 & (~third.x ^ pair0)) ^ pair0;
    let gate1 = gate0 ^ (third.y ^ (pair2 & (gate0 | ~third.y)));
    let odd = first.x ^ second.x ^ third.x;
    return (odd | alive) & ~gate1;
#else
#if SOME_THREE_INPUTS
    // Every line is one of AMD's instructions: 9 a word.
    let pair0 = first.y & second.y;
    let pair1 = second.x & pair0;
    let pair2 = first.x & second.x;
    let pair3 = first.y ^ second.y;
    let pair4 = (pair2 & pair3) | pair0;
    let pair5 = pair2 ^ pair3;
    let odd = first.x ^ second.x ^ third.x;
    let gate0 = third.x | odd | pair1;
    let gate1 = third.y ^ gate0 ^ pair5;
    let gate2 = (gate0 & pair4) | gate1;
    let gate3 = alive | odd | gate2;
    return gate2 ^ gate3;
#else
    // Every line is one gate of two inputs: 12 a word.
    let pair0 = first.x | second.x;
    let pair1 = first.y ^ pair0;
    let pair2 = second.y ^ pair1;
    let pair3 = first.x ^ second.x;
    let pair4 = second.y ^ pair0;
    let pair5 = pair4 | pair1;
    let odd = third.x ^ pair3;
    let gate0 = third.y & ~pair2;
    let gate1 = alive | odd;
    let gate2 = gate1 & pair5;
    let gate3 = gate0 ^ gate2;
    let gate4 = third.x & odd;
    let gate5 = third.y ^ gate4;
    let gate6 = pair2 ^ gate5;
    return gate3 & ~gate6;
#end
#end
}
