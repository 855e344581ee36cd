// Puts the next soup of the queue in the place of one that has ended. One lane does one place.
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/exchange.wgsl
#include soup_batch/pool.wgsl
#declare soups FIRST_PLACE

fn run_word(run: u32, word: u32) -> u32 {
    return input.words[arrayLength(&soups) + 4u * run + word];
}

// The queue is runs of consecutive soups. Each is its first ticket, its caution, and its first soup's number.
fn run_with(ticket: u32) -> u32 {
    var low = 0u;
    var high = input.runs;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if i32(ticket - run_word(middle, 0u)) >= 0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

fn begin_soup(soup: u32, ticket: u32) -> vec2<u32> {
    let run = run_with(ticket);
    let low = run_word(run, 2u) + (ticket - run_word(run, 0u));
    let index = vec2(low, run_word(run, 3u) + u32(low < run_word(run, 2u)));
    soups[soup].fence = vec4(FAR);
    soups[soup].fence_speed = vec4(0);
    soups[soup].stage = Stage_Running;
    soups[soup].round = 0u;
    soups[soup].index = index;
    soups[soup].ticket = ticket;
    soups[soup].caution = run_word(run, 1u);
    soups[soup].next_check = 0u;
    soups[soup].has_exploded = 0u;
#for earlier in 4
    soups[soup].history[HISTORY_CYCLES - 1u - $earlier] = vec2(0u);
#end
    soups[soup].ship_count = 0u;
    soups[soup].ships_vary = 0u;
    soups[soup].ship_populations = array<u32, 8>();
    atomicStore(&soups[soup].flags, 0u);
    atomicStore(&soups[soup].requests, 0u);
    atomicStore(&soups[soup].populations[0], 0u);
    atomicStore(&soups[soup].populations[1], 0u);

    let block = (input.size + $MARGIN + vec2(47u, 31u)) / vec2(48u, 32u);
    for (var number = 0u; number < block.x * block.y; number++) {
        let tile = add_tile(soup, FIRST_PLACE + number % block.x + ((number / block.x) << 16u), 1u, DUE | FRESH);
        if tile == 0u {
            stop(soup, Stage_CrowdedOut);
            break;
        }
        append(FILLS, tile);
        append(STEPS, tile);
    }
    return index;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let soup = id.x;
    let free_tiles = atomicLoad(&lists.lengths[FREE]);
    if soup == 0u {
        empty_list(GROUPS);
        empty_list(FLOODS);
        output.free_tiles = u32(max(i32(free_tiles), 0));
    }
    if soup == 0u || soup >= arrayLength(&soups) {
        return;
    }
    let stage = soups[soup].stage;
    if stage == Stage_Asking {
        soups[soup].stage = Stage_Asked;
    }
    if stage != Stage_Vacant && stage < Stage_HandedOver {
        return;
    }
    soups[soup].stage = Stage_Vacant;
    // One more than the number of the soup that is here, so that 0 is none.
    var shown = vec2(0u);
    // The soups that are running need room to grow.
    let has_room = soup <= input.open_slots && i32(free_tiles) > i32(arrayLength(&tiles) / 8u);
    if has_room && i32(input.queued - atomicLoad(&output.taken)) > 0 {
        let ticket = atomicAdd(&output.taken, 1u);
        if i32(input.queued - ticket) > 0 {
            let index = begin_soup(soup, ticket);
            shown = index + vec2(1u, u32(index.x == 0xffffffffu));
        } else {
            atomicSub(&output.taken, 1u);
        }
    }
    output.words[2u * soup] = shown.x;
    output.words[2u * soup + 1u] = shown.y;
}
