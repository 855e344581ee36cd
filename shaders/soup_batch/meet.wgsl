// Sees whether a group ever comes near an open one of its soup. One lane does one group.
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/shapes.wgsl
#include soup_batch/groups.wgsl
#include soup_batch/courses.wgsl

// As `Sighting::is_fully_seen_beside`: both stay in place, and repeat together within eight generations.
fn is_fully_seen(one: Course, other: Course) -> bool {
    let longer = max(one.period, other.period);
    let repeats = (longer <= 8 && longer % min(one.period, other.period) == 0) || one.period * other.period == 6;
    return repeats && all((one.travel | other.travel) == vec2(0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let group = groups[id.x];
    if id.x >= group_count() || group.shape == 0u {
        return;
    }
    let own = course_of(group.shape, group.corner);
    let count = min(atomicLoad(&soups[group.soup].open_count), MOST_OPEN);
    var flags = 0u;
    for (var number = 0u; number < count; number++) {
        let open = soups[group.soup].open[number];
        let other = course_of(groups[open].shape, groups[open].corner);
        flags |= select(encounter(own, other), 0u, open == id.x || is_fully_seen(own, other));
    }
    if flags != 0u {
        atomicOr(&soups[group.soup].flags, flags);
    }
}
