// One cell's step by table, for the naive kernel. The shader that includes this binds
// `tables`, which `gpu/lookup.rs` fills, and defines `neighbour`, which knows the edges.
#declare common PRODUCTS

fn looked_up(cell: u32, at: vec2<i32>, states: u32) -> u32 {
    const OFFSETS = array(vec2(-1, -1), vec2(0, -1), vec2(1, -1), vec2(-1, 0), vec2(1, 0), vec2(-1, 1), vec2(0, 1), vec2(1, 1));
    var arrangement = 0u;
    var product = cell;
#for index in 8
    {
        let state = neighbour(at, OFFSETS[$index]);
#if GROUP
        arrangement |= u32(state != 0u) << $index;
        product = tables[product * states + state];
#else
        arrangement |= u32(state == 1u) << $index;
#end
    }
#end
    let lives = tables[PRODUCTS + 256u * min(cell, 1u) + arrangement];
#if GROUP
    return lives * select(product, 1u, cell == 0u);
#else
    let aged = select(cell + 1u, 0u, cell == 0u || cell + 1u == states);
    return select(aged, 1u, lives == 1u && cell <= 1u);
#end
}
