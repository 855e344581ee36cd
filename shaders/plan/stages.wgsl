// One stage of a plan, chosen by a flag. With FUSED it runs all stages in a single workgroup, which loops
// over the tiles.
//
// A software adapter plans a small board that way, because waking its threads takes longer than the plan.
#include board/job.wgsl
#include board/lattice.wgsl
#include board/marks.wgsl
#include plan/plan.wgsl
#include plan/reach.wgsl
#if PLANE
#include plane/table.wgsl
#include plane/claim.wgsl
#end
#include plan/spread.wgsl
#include plan/gather.wgsl
#include plan/list.wgsl
#include plan/launch.wgsl

const LANES = 64u;

#if FUSED
const NEXT_TURN = LANES;

fn end_stage() {
    storageBarrier();
}
#else
// Each tile has a lane of its own, so this step is large enough to end the loops below after one turn.
const NEXT_TURN = 1u << 30u;

fn end_stage() {}
#end

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
#if CLAIMS
    for (var listed = id.x; listed < plan.tiles; listed += NEXT_TURN) {
        claim_around(plan.lists[listed]);
    }
    end_stage();
#end
#if SPREADS
    for (var listed = id.x; listed < plan.tiles; listed += NEXT_TURN) {
        spread_from(plan.lists[listed]);
    }
    end_stage();
#end
#if GATHERS
    gather_active_tiles(id.x);
    end_stage();
#end
#if LISTS
    for (var listed = id.x; listed < plan.tiles; listed += NEXT_TURN) {
        list_work(plan.lists[listed]);
    }
    end_stage();
#end
#if LAUNCHES
    if id.x == 0u {
        size_dispatches();
    }
#end
}
