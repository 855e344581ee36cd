// Sizes the dispatches that have a lane for each group.
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/groups.wgsl

@compute @workgroup_size(1)
fn main() {
    launch_at_least(GROUPS, group_count());
}
