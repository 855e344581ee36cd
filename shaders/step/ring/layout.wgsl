// A ring is packed 128 cells to a texel, not interleaved, in rows of FOLD texels. Bits past its end are 0.
#include common/tile.wgsl
#declare ring Ring FOLD

alias RingSource = texture_2d<u32>;
alias RingDestination = texture_storage_2d<rgba32uint, write>;

@group(0) @binding(0) var<storage> given_ring: Ring;
// Each kernel copies it first, because the software driver is slow to read a storage buffer.
var<private> ring: Ring;

fn folded(index: u32) -> vec2<u32> {
    return vec2(index % FOLD, index / FOLD);
}

// The bits of a linear texel that hold the cells below `end`.
fn columns_below(end: i32) -> vec4<u32> {
    return low_bits(end - vec4(0, 32, 64, 96));
}

fn within_ring(index: u32) -> vec4<u32> {
    return columns_below(i32(ring.cells - index * 128u));
}
