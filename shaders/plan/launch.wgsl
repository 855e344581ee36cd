// The last stage of a plan: assigns lanes to the strips, and sizes the indirect dispatches of a pass and of a
// survey.

fn divided_up(dividend: u32, divisor: u32) -> u32 {
    return (dividend + divisor - 1u) / divisor;
}

// The rows for each lane of the strip kernel: as many as still give the wanted lanes, but enough that most
// are not halo.
fn rows_to_walk() -> u32 {
    let shared_out = clamp(atomicLoad(&plan.bands) * u32(BAND_ROWS) / job.work.wanted_lanes, max(16u, 2u * job.work.depth), 256u);
    return 2u << firstLeadingBit(shared_out - 1u);
}

fn size_dispatches() {
    let lane_rows = select(job.work.lane_rows, rows_to_walk(), job.work.lane_rows == 0u);
    var lanes = 0u;
    for (var rank = 0u; rank < CLASSES; rank++) {
        plan.first_lanes[rank] = lanes;
        lanes += atomicLoad(&plan.strips[CLASSES - 1u - rank]) * lanes_per_strip(CLASSES - 1u - rank, lane_rows);
    }
    plan.first_lanes[CLASSES] = lanes;
    plan.lane_rows = lane_rows;

    // Consecutive workgroups overlap by their halos. The two outermost halos are already counted in the
    // strips' lanes.
    let overlap = 2u * job.work.halo_lanes;
    let groups = divided_up(divided_up(max(lanes, overlap) - overlap, job.work.group_lanes - overlap), job.work.parts);
    let rows = rows_of_groups(groups);
    plan.step_groups = groups;
    launches[Launch_Strips] = vec3(divided_up(groups, max(rows, 1u)), rows, 1u);

    var blocks = 0u;
#for block in 8
    blocks = max(blocks, atomicLoad(&plan.blocks[$block]));
#end
    plan.survey_groups = divided_up(divided_up(blocks, WORKGROUP_LANES), job.work.parts);
    launches[Launch_Blocks] = vec3(BLOCKS, plan.survey_groups, 1u);
}
