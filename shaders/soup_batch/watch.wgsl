// Begins a cycle's look. It decides from a soup's populations whether to check it, exactly as `search/history.rs` does.
// One lane does one soup.
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/shapes.wgsl
#include soup_batch/groups.wgsl
#include soup_batch/courses.wgsl

fn is_regular(soup: u32, round: u32) -> bool {
    var words: array<u32, 11>;
#for pair in 5
    {
        let both = soups[soup].history[(round / 8u - 1u - $pair) % HISTORY_CYCLES];
        words[2 * $pair] = both.x;
        words[2 * $pair + 1] = both.y;
    }
#end
    var repeats = words[0] == ((words[0] >> 8u) | (words[1] << 24u)) && ((words[1] ^ (words[1] >> 8u)) & 0xffffu) == 0u;
#for shorter in 31
    {
        const DISTANCE = $shorter + 2u;
        const WORD = DISTANCE / 4u;
        const BITS = 8u * (DISTANCE % 4u);
        let earlier = (vec2(words[WORD], words[WORD + 1u]) >> vec2(BITS)) | ((vec2(words[WORD + 1u], words[WORD + 2u]) << vec2(31u - BITS)) << vec2(1u));
        repeats |= all(earlier == vec2(words[0], words[1]));
    }
#end
#if WIDE
    repeats |= round >= $FIRST_BLIND_CHECK && countOneBits(round) == 1u;
#end
    return repeats || soups[soup].population == 0u;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let soup = id.x;
    if soup == 0u {
        // `sort.wgsl` lists the next cycle's first steps again, without those of the soups that stop.
        empty_list(STEPS);
        empty_list(SURVEYS);
        empty_list(SPOTS);
        empty_list(SENDS);
        empty_list(FILLS);
        empty_list(CLEARS);
    }
    if soup >= arrayLength(&soups) {
        return;
    }
    var stage = soups[soup].stage;
    let round = soups[soup].round;
    let varies = stage == Stage_Running && soups[soup].ships_vary != 0u;
    if stage == Stage_Running && is_regular(soup, round) && round >= soups[soup].next_check {
        soups[soup].next_check = round + round / 16u;
        soups[soup].stage = Stage_Checking;
        stage = Stage_Checking;
    }
    if stage == Stage_TooLarge {
        soups[soup].stage = Stage_AtLimit;
        let number = atomicAdd(&lists.lengths[FLOODS], 1u);
        lists.items[item_place(FLOODS, number)] = soup;
        launch_at_least(FLOODS, 64u * min(number + 1u, 65535u));
    }
#for side in 4
    atomicStore(&soups[soup].reach[$side], -FAR);
#end
    atomicStore(&soups[soup].flags, 0u);
    atomicStore(&soups[soup].occupied_tiles, 0u);
    atomicStore(&soups[soup].objects, 0u);
    atomicStore(&soups[soup].spotted_count, 0u);
    atomicStore(&soups[soup].open_count, 0u);

    if varies {
        soups[soup].ship_populations = array<u32, 8>();
    }
    let count = select(0u, soups[soup].ship_count, varies || stage == Stage_Checking);
    for (var number = 0u; number < count; number++) {
        let ship = ship_in(soups[soup].ships[number], round);
        if varies {
            soups[soup].ships[number] = ship;
            add_ship_populations(soup, ship.shape);
        }
        if stage == Stage_Checking {
            add_group(Group(ship.corner, ship.shape, soup));
        }
    }
}
