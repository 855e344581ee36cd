// For a kernel that lists jobs for an indirect dispatch.
#include soup_batch/jobs.wgsl

@group(0) @binding(5) var<storage, read_write> launch: array<atomic<u32>, 4>;
// The launch that the next listing kernel fills.
@group(0) @binding(6) var<storage, read_write> next_launch: vec4<u32>;

fn reset_next_launch(lane: u32) {
    if lane == 0u {
        next_launch = vec4(0u, 1u, 1u, 0u);
    }
}

// Returns the first of `count` places in the list.
fn reserve_jobs(count: u32) -> u32 {
    let first = atomicAdd(&launch[3], count);
    let groups = (first + count + 63u) / 64u;
    if groups != (first + 63u) / 64u {
        atomicMax(&launch[0], min(groups, MOST_ACROSS));
        if groups > MOST_ACROSS {
            atomicMax(&launch[1], (groups + MOST_ACROSS - 1u) / MOST_ACROSS);
        }
    }
    return first;
}
