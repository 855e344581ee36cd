// Steps the small tiles that the host has listed. Slot 0 is always empty.
#include pattern_batch/window.wgsl

@group(0) @binding(1) var jobs: texture_2d<u32>;
// The population, and from bit 16 on a flag for each quarter that changed, in reading order.
@group(0) @binding(2) var<storage, read_write> reports: array<u32>;

fn load_job(index: u32) -> Job {
    let first = vec2(index % $SLOTS_PER_ROW * 3u, index / $SLOTS_PER_ROW);
    return Job(
        textureLoad(jobs, first, 0),
        textureLoad(jobs, first + vec2(1u, 0u), 0),
        textureLoad(jobs, first + vec2(2u, 0u), 0),
    );
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let stepped = step_tile(load_job(id.x));
    reports[id.x] = stepped.population | (stepped.quarters << 16u);
}
