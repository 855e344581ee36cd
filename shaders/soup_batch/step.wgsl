// Steps the tiles that the plan has listed.
#include pattern_batch/window.wgsl
#include soup_batch/jobs.wgsl
#include soup_batch/steps.wgsl

@group(0) @binding(5) var<storage> launch: vec4<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let number = job_number(id);
    if number >= launch.w {
        return;
    }
    let job = textureLoad(steps, step_place(number)).x;
    let slot = slot_of(job);
    let level = vec3(slot - ACROSS, slot, slot + ACROSS);
    let stepped = step_tile(Job(vec4(level - DOWN, slot ^ 1u), vec4(level, 0u), vec4(level + DOWN, 0u)));

    // The top left quarter is in the windows of these four tiles.
    const AROUND_CORNER = 0x1bu;
    let changed = (vec4(stepped.quarters) & vec4(1u, 2u, 4u, 8u)) != vec4(0u);
    let windows = select(vec4(0u), vec4(AROUND_CORNER) << vec4(0u, 1u, 3u, 4u), changed);
    let activated = windows.x | windows.y | windows.z | windows.w;
    let touched = stepped.touched | (activated & 0x10u);
    // A soup's population starts at 0, because nothing has counted its first cells.
    let gain = stepped.population - select(stepped.population_before, 0u, (job & FIRST_ROUND) != 0u);
    let report = activated | (touched << 9u) | (u32(stepped.population != 0u) << 18u) | (gain << 19u);
    textureStore(reports, step_place(number), vec4(report));
}
