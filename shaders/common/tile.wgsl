// A tile is a column of 256 texels, 128 cells each, and has one array layer for each bit of the state.
//
// A texel's cells are interleaved: cell 4i + j is bit i of word j. So a cell's neighbour is nearly always the
// same bit of the next word, and takes no shift.
//
//       the grid                     one tile                      one row of it
//  ┌─────┬─────┬─────┐          ◀─ 128 cells ─▶
//  │     │     │     │         ┌───────────────┐ ─┐ a band:     word 0: cells 0, 4, 8 .. 124
//  │  0  │  1  │  2  │       ▲ ├───────────────┤ ─┘ 8 rows      word 1: cells 1, 5, 9 .. 125
//  ├─────┼─────┼─────┤       │ │               │                word 2: cells 2, 6, 10 .. 126
//  │     │     │     │     256 ├───────────────┤ ─┐ a block:    word 3: cells 3, 7, 11 .. 127
//  │  3  │  4  │  5  │    rows │               │  │ 32 rows
//  └─────┴─────┴─────┘       ▼ └───────────────┘ ─┘

#include common/columns.wgsl
#declare common TILE_COLUMNS TILE_ROWS BLOCKS BLOCK_ROWS BAND_ROWS SLOT_ROW SLOT_LAYER SLOT_SLAB WORKGROUP_LANES

const NO_TILE = 0xffffffffu;

#if READS_STORAGE
// Only for lavapipe, where reading a sampled texture is a slow call that saves every register.
alias Source = texture_storage_2d_array<rgba32uint, read>;
#else
// The texture that is read is bound as a sampled one, because DX12 adds a barrier only when a texture's use
// changes.
alias Source = texture_2d_array<u32>;
#end
alias Destination = texture_storage_2d_array<rgba32uint, write>;

// Only shaders that touch cells are given PLANES.
#if PLANES
// The same 128 cells in every plane.
alias Texels = array<vec4<u32>, $PLANES>;

// A tile's slot, which is its place in the textures. `shape` says how many bits of a tile's number give its column,
// its row, and its index in the slab.
fn slot_in(shape: vec3<u32>, tile: u32) -> u32 {
    let masks = (vec3(1u) << shape) - vec3(1u);
    let index = tile & masks.z;
    let layer = (index >> (shape.x + shape.y)) * $PLANES;
    let row = (index >> shape.x) & masks.y;
    return (index & masks.x) | (row << SLOT_ROW) | (layer << SLOT_LAYER) | ((tile >> shape.z) << SLOT_SLAB);
}
#end

const SLOT_MASKS = (vec3(1u) << vec3(SLOT_ROW, SLOT_LAYER - SLOT_ROW, SLOT_SLAB - SLOT_LAYER)) - 1u;

fn texel_of(slot: u32, row: i32) -> vec2<i32> {
    return vec2(i32(slot & SLOT_MASKS.x), i32((slot >> SLOT_ROW) & SLOT_MASKS.y) * TILE_ROWS + row);
}

fn layer_of(slot: u32) -> i32 {
    return i32((slot >> SLOT_LAYER) & SLOT_MASKS.z);
}

fn slab_of(slot: u32) -> u32 {
    return slot >> SLOT_SLAB;
}

// The bands that the rows from `span.x` up to `span.y` touch.
fn bands_within(span: vec2<i32>) -> u32 {
    let below = low_bits(vec4(span.x, span.y + BAND_ROWS - 1, 0, 0) >> vec4(3u));
    return select(0u, below.y & ~below.x, span.x < span.y);
}

// Unpacks two 16-bit numbers.
fn halves(packed: u32) -> vec2<i32> {
    return vec2(i32(packed & 0xffffu), i32(packed >> 16u));
}
