// Chooses and moves the columns of an interleaved texel, in which cell 4i + j is bit i of word j.

// Words whose lowest `bits` bits are set. Counts below 0 and above 32 are clamped.
fn low_bits(bits: vec4<i32>) -> vec4<u32> {
    let partial = (vec4(1u) << vec4<u32>(clamp(bits, vec4(0), vec4(31)))) - vec4(1u);
    return select(partial, vec4(~0u), bits >= vec4(32));
}

// The bits of a texel that hold the columns from `span.x` up to `span.y`.
fn columns_within(span: vec2<i32>) -> vec4<u32> {
    const ROUND_UP = vec4(3, 2, 1, 0);
    return low_bits((span.y + ROUND_UP) >> vec4(2u)) & ~low_bits((span.x + ROUND_UP) >> vec4(2u));
}

// Moves a texel's cells to the right by some columns, or to the left. Those that leave it are lost.
struct Move {
    columns: i32,
    up: vec4<u32>,
    down: vec4<u32>,
    reached: vec4<u32>,
}

fn move_by(columns: i32) -> Move {
    let bits = (columns + vec4(3, 2, 1, 0)) >> vec4(2u);
    return Move(
        columns,
        vec4<u32>(clamp(bits, vec4(0), vec4(31))),
        vec4<u32>(clamp(-bits, vec4(0), vec4(31))),
        select(vec4(0u), vec4(~0u), abs(bits) < vec4(32)),
    );
}

fn moved(texel: vec4<u32>, by: Move) -> vec4<u32> {
    let once = select(texel, texel.wxyz, (by.columns & 1) != 0);
    let rotated = select(once, once.zwxy, (by.columns & 2) != 0);
    return ((rotated << by.up) >> by.down) & by.reached;
}
