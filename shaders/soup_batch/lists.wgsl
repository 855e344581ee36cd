// The lists of tiles that one kernel makes for a later one.
#declare soups STEPS SURVEYS SPOTS SENDS FILLS CLEARS FLOODS FREE LISTS_OF_TILES GROUPS Lists

@group(0) @binding(2) var<storage, read_write> lists: Lists;

fn item_place(list: u32, number: u32) -> u32 {
    return list * (arrayLength(&lists.items) / LISTS_OF_TILES) + number;
}

// Tile 0 if the list is not so long.
fn item_of(list: u32, number: u32) -> u32 {
    return select(0u, lists.items[item_place(list, number)], number < atomicLoad(&lists.lengths[list]));
}

#if LAUNCHES
// The workgroups of each list's dispatch. A kernel that is itself launched from here cannot write them.
@group(0) @binding(3) var<storage, read_write> launches: array<array<atomic<u32>, 4>>;

fn launch_at_least(list: u32, lanes: u32) {
    atomicMax(&launches[list][0], (lanes + 63u) / 64u);
}

fn empty_list(list: u32) {
    atomicStore(&lists.lengths[list], 0u);
    atomicStore(&launches[list][0], 0u);
}
#end

fn append(list: u32, tile: u32) {
    let number = atomicAdd(&lists.lengths[list], 1u);
    lists.items[item_place(list, number)] = tile;
#if LAUNCHES
    if number % 64u == 0u {
        launch_at_least(list, number + 1u);
    }
#end
}
