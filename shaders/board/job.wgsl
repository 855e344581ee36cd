// A kernel's parameters: the board's layout, and the work to do on one slab. docs/kernels.md explains the
// terms.
#include common/tile.wgsl
#declare board Resource Purpose Job Work CLASSES SHORT_CLASSES

@group(0) @binding(Resource_Job) var<storage> job: Job;

#if PLANES
fn slot_of(tile: u32) -> u32 {
    return select(slot_in(job.shape, tile), NO_TILE, tile == NO_TILE);
}
#end
