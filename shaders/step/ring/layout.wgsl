// A ring is packed 128 cells a texel, and folded into rows of 1024 texels. Bits past its end are 0.
#include common/tile.wgsl

struct Ring {
    cells: u32,
    texels: u32,
    // An elementary rule's number.
    number: u32,
    // For kernels that run several generations: how many.
    generations: u32,
    // Where a page is kept: the row for the first generation made,
    row: u32,
    // the first tile of the slab, and how many it has.
    first_tile: u32,
    tiles: u32,
    // The slab's columns in the low half, and its rows of tiles a layer in the high.
    slab_shape: u32,
}

alias RingSource = texture_storage_2d<rgba32uint, read>;
alias RingSink = texture_storage_2d<rgba32uint, write>;

@group(0) @binding(0) var<storage> given_ring: Ring;
// Each kernel copies it first, because the software driver is slow to read a storage buffer.
var<private> ring: Ring;

fn folded(index: u32) -> vec2<u32> {
    return vec2(index % 1024u, index / 1024u);
}

fn within_ring(index: u32) -> vec4<u32> {
    return columns_below(i32(ring.cells - index * 128u));
}
