// The groups of cells of all the soups that are being checked. `analysis/objects/groups.rs` says what a group is.
#declare soups Group

@group(0) @binding(7) var<storage, read_write> groups: array<Group>;

fn group_count() -> u32 {
    return min(atomicLoad(&lists.lengths[GROUPS]), arrayLength(&groups));
}

fn add_group(group: Group) {
    let number = atomicAdd(&lists.lengths[GROUPS], 1u);
    if number < arrayLength(&groups) {
        groups[number] = group;
    } else {
        atomicOr(&soups[group.soup].flags, NEEDS_HOST);
    }
}
