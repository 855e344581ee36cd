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

fn advance(memory: Memory, west: Seen, here: Word, east: Seen) -> Advanced {
    let below = add_three(west, east, here[0]);
    let sum = add_rows(memory.above, memory.level, below);
    // Alive next: three of the nine, or four with the cell itself.
    let one_two = (sum.y ^ sum.z) & ~sum.w;
    let two_twos = (sum.y & sum.z) ^ (sum.w & ~(sum.y ^ sum.z));
    let next = (sum.x & one_two) | (~sum.x & memory.cell & two_twos);
    return Advanced(Memory(memory.level, below, here[0]), Word(next));
}
