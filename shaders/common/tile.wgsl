// A tile is a column of 256 texels, 128 cells each, and has one array layer for each bit of the state.
// The lowest bit of a texel's x is its leftmost cell.

const TILE_ROWS = 256;
const BLOCK_ROWS = 32;
const BLOCKS = 8u;
const NO_TILE = 0xffffffffu;

alias Source = texture_storage_2d_array<rgba32uint, read>;
alias Sink = texture_storage_2d_array<rgba32uint, write>;

// The same 128 cells in every plane.
alias Texels = array<vec4<u32>, $PLANES>;

// A slot names a tile's place in its texture: column, row of tiles, and first layer.
fn texel_of(slot: u32, row: i32) -> vec2<i32> {
    return vec2(i32(slot & 0xffu), i32((slot >> 8u) & 0xffu) * TILE_ROWS + row);
}

fn layer_of(slot: u32) -> i32 {
    return i32(slot >> 16u);
}

// The bits of a texel that hold the columns below `end`.
fn columns_below(end: i32) -> vec4<u32> {
    let bits = vec4(end) - vec4(0, 32, 64, 96);
    let partial = (vec4(1u) << vec4<u32>(clamp(bits, vec4(0), vec4(31)))) - vec4(1u);
    return select(partial, vec4(~0u), bits >= vec4(32));
}

// Two small numbers in one word.
fn halves(packed: u32) -> vec2<i32> {
    return vec2(i32(packed & 0xffffu), i32(packed >> 16u));
}
