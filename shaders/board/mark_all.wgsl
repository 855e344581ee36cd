// Marks every tile of a slab: all its bands, or with LIVE only those in blocks that have live cells, or with
// WANTED those that are to be stepped. CHANGES marks them as changed, and WANTS as to be stepped or counted.
#include board/job.wgsl
#include board/lattice.wgsl
#include board/marks.wgsl

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = job.first_tile + id.x;
    if id.x >= job.slab_tiles || !is_in_use(tile) {
        return;
    }
    var bands = bands_within(used_rows(place_of(tile)));
#if LIVE
    let live_blocks = atomicLoad(&marks[tile].live_blocks);
    var live = 0u;
#for block in 8
    live |= bands_of_block($block) * ((live_blocks >> $block) & 1u);
#end
    bands &= live;
#end
#if WANTED
    bands &= atomicLoad(&marks[tile].wanted);
#end
    if bands != 0u {
#if CHANGES
        atomicOr(&marks[tile].changed, bands);
        mark_columns(tile, 0xffu);
#end
#if WANTS
        atomicOr(&marks[tile].wanted, bands);
#end
        activate(tile);
    }
}
