// One cell's step by table, for the naive kernel and the wall of rules. The shader that includes this binds
// `tables`, which `gpu/lookup.rs` fills.

// `around` is in reading order, and `rule` counts the rules in `tables`.
fn looked_up(cell: u32, around: array<u32, 8>, states: u32, rule: u32) -> u32 {
    var arrangement = 0u;
    var product = cell;
#for index in 8
#if GROUP
    arrangement |= u32(around[$index] != 0u) << $index;
    product = tables[product * states + around[$index]];
#else
    arrangement |= u32(around[$index] == 1u) << $index;
#end
#end
    let lives = tables[256u + 512u * rule + 256u * min(cell, 1u) + arrangement];
#if GROUP
    return lives * select(product, 1u, cell == 0u);
#else
    let aged = select(cell + 1u, 0u, cell == 0u || cell + 1u == states);
    return select(aged, 1u, lives == 1u && cell <= 1u);
#end
}
