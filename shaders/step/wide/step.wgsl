// One generation of Larger than Life. A lane walks down some rows of a tile.
#include board/job.wgsl
#include board/lattice.wgsl
#include plan/plan.wgsl
#if FAR_ON_PLANE
#include plane/find.wgsl
#end
#include step/wide/rows.wgsl
#include step/wide/rule.wgsl

@group(0) @binding(Resource_Written) var written: Destination;
#include common/write.wgsl

#if WEIGHTED
#else
fn run_ends(run: Run, y: i32, first_column: i32) -> RunEnds {
    return ends_in(read_wide_row(y + run.dy, 0u), run, first_column);
}
#end

fn step_row(slot: u32, y: i32, counts: array<Numbers, 4>, used: vec4<u32>) {
    let texels = read_texels(slot, y);
    var next: Texels;
#for word in 4
    {
        let cell = word_in(texels, $word);
        let stepped = next_state(cell, lives_next(alive_in(cell), counts[$word], 0u - job.work.parity));
#for plane in PLANES
        next[$plane][$word] = stepped[$plane] & used[$word];
#end
    }
#end
    write_texels(slot, y, next);
}

@compute @workgroup_size($LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let group = step_group(id);
    let lane = group * $LANES + index;
    if group == NO_GROUP || lane >= plan.first_lanes[CLASSES] {
        return;
    }
    let assignment = assignment_of(lane, false);
    let own = place_of(assignment.tile);
    set_up_surroundings(own);
    let slot = slot_of(own.tile);
    let rows = min(share_of_rows(assignment), vec2(used_rows(own).y));
    let columns = select(vec2(0, TILE_COLUMNS), used_columns(own), $RAGGED);
    let used = columns_within(columns);
    walk_down(slot, rows, columns.x, used);
}
