// A ring is packed 128 cells to a texel, not interleaved, in rows of 1024 texels. Bits past its end are 0.
#include common/tile.wgsl

struct Ring {
    cells: u32,
    texels: u32,
    // An elementary rule's number.
    number: u32,
    // For kernels that run several generations: how many.
    generations: u32,
    // If generations are copied to a page: the row for the first one.
    row: u32,
    // The shape of the page's slabs, and the slab that is bound.
    shape: array<u32, 3>,
    slab: u32,
    // If samples are taken: where the first goes, the generations until it, and those between two.
    first_sample: u32,
    to_sample: u32,
    between_samples: u32,
}

alias RingSource = texture_2d<u32>;
alias RingDestination = texture_storage_2d<rgba32uint, write>;

@group(0) @binding(0) var<storage> given_ring: Ring;
// Each kernel copies it first, because the software driver is slow to read a storage buffer.
var<private> ring: Ring;

fn folded(index: u32) -> vec2<u32> {
    return vec2(index % 1024u, index / 1024u);
}

// The bits of a linear texel that hold the cells below `end`.
fn columns_below(end: i32) -> vec4<u32> {
    return low_bits(end - vec4(0, 32, 64, 96));
}

fn within_ring(index: u32) -> vec4<u32> {
    return columns_below(i32(ring.cells - index * 128u));
}
