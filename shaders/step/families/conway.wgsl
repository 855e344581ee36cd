// B3/S23 alone, by hand.
#include step/adders.wgsl
#include step/families/one_plane_seen.wgsl

struct Memory {
    above: vec2<u32>,
    level: vec2<u32>,
    cell: u32,
}

fn seen(word: Word) -> Seen {
    return word[0];
}

fn advance(memory: Memory, west: Seen, here: Word, east: Seen, odd: bool) -> Advanced {
    let below = add_three(west, east, here[0]);
    let sum = add_rows(memory.above, memory.level, below, odd);
    // The nine hold three or four live cells just where x + y + z + 2 w = 2. Four must include the cell.
    let three_or_four = ~(sum.x ^ sum.y ^ sum.z) & (sum.w ^ (sum.x | sum.y | sum.z));
    let next = three_or_four & (sum.x | memory.cell);
    return Advanced(Memory(memory.level, below, here[0]), Word(next));
}
