// Counts the groups of the soups that have settled, by shape.
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/groups.wgsl

@group(0) @binding(14) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < group_count() && soups[groups[id.x].soup].stage == Stage_Counted {
        atomicAdd(&counts[groups[id.x].shape], 1u);
    }
}
