// One generation of Larger than Life. A lane walks down some rows of a tile.
//
// If the neighbourhood SLIDES, it differs in only a few runs from that of the cell above, as a square does. Then
// only the lane's first row is counted in full, and the cost hardly depends on the range.
#include board/job.wgsl
#include board/lattice.wgsl
#include plan/plan.wgsl
#if FAR_ON_PLANE
#include plane/find.wgsl
#end
#include step/rule_data.wgsl
#include step/families/sums.wgsl
#include step/families/ageing.wgsl
#include step/wide/rows.wgsl
#include step/wide/counts.wgsl

@group(0) @binding(Resource_Written) var written: Destination;
#include common/write.wgsl

// 32 cells in every plane.
alias Word = array<u32, $PLANES>;

// The gates are derived from the rule. `count` includes the cell itself, and `odd` is all ones in an odd generation.
fn lives_next(alive: u32, count: Numbers, odd: u32) -> u32 {
    $LIVES_NEXT
}

// `rule_data` lists the runs, as three numbers each.
fn full_tally(y: i32, first_column: i32) -> Tally {
    var tally: Tally;
    for (var at = 0u; at < 3u * $RUNS; at += 3u) {
        let run = Run(i32(rule_data[at]), i32(rule_data[at + 1u]), i32(rule_data[at + 2u]), false);
        tally = with_run(tally, run, y, first_column);
    }
    return tally;
}

fn step_row(slot: u32, y: i32, tally: Tally, used: vec4<u32>) {
    let counts = counts_of(tally, used);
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
#if SLIDES
    const SLIDING = array($SLIDING);
    var tally = full_tally(rows.x, columns.x);
    for (var y = rows.x; y < rows.y; y++) {
        step_row(slot, y, tally, used);
#for run in SLIDING_RUNS
        tally = with_run(tally, SLIDING[$run], y + 1, columns.x);
#end
    }
#else
    for (var y = rows.x; y < rows.y; y++) {
        step_row(slot, y, full_tally(y, columns.x), used);
    }
#end
}
