// Ends a soup's pass, and gives it the tiles that its own have asked for. One lane does one soup.
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/side.wgsl
#include soup_batch/exchange.wgsl
#include soup_batch/pool.wgsl

// Lavapipe ends loops silently after 65,535 turns in all, and adding a tile takes several.
const MOST_REQUESTS = 2048u;

// Only a ship of Larger than Life is fast enough to reach a place with one of these bits.
const BEYOND_PLANE = 0x80008000u;

// Returns whether the soup runs on.
fn end_round(soup: u32) -> bool {
    let round = soups[soup].round;
    let population = atomicLoad(&soups[soup].populations[1u - read_side]) + soups[soup].ship_populations[round % 8u];
    soups[soup].round = round + 1u;
    soups[soup].population = population;
    let cycle = round / 8u % HISTORY_CYCLES;
    let recent = soups[soup].history[cycle];
    soups[soup].history[cycle] = (recent << vec2(8u)) | vec2(population & 0xffu, recent.x >> 24u);
    let is_approached = (atomicLoad(&soups[soup].flags) & HAS_CROSSED_FENCE) != 0u;
    let is_too_large = population > input.max_population;
    if is_approached || is_too_large || round + 1u >= input.last_round {
        stop(soup, select(select(Stage_AtLimit, Stage_TooLarge, is_too_large), Stage_Approached, is_approached));
        return false;
    }
    return true;
}

fn serve_requests(soup: u32, list: u32) {
    let side = read_side;
    var next = atomicExchange(&soups[soup].requests, 0u);
    var tile = 0u;
    var bits = 0u;
    for (var served = 0u; (next | bits) != 0u; served++) {
        if bits == 0u {
            tile = next;
            let request = tiles[tile].request;
            next = request >> 4u;
            bits = request & 15u;
        }
        let link = countTrailingZeros(bits);
        bits &= bits - 1u;
#if IN_LOOK
        if (1u << link) == RELEASE {
            release_tile(soup, tile);
            continue;
        }
#end
        // An earlier request may have asked for the same one.
        if tiles[tile].links[side][link] == 0u {
            let apart = select(select(TO_LINKS.x, TO_LINKS.y, link == 1u), TO_LINKS.z, link == 2u);
            let place = tiles[tile].place + select(apart, 0u - apart, side == 1u);
            let added = add_tile(soup, place, side, DUE);
            if added == 0u || served > MOST_REQUESTS || (place & BEYOND_PLANE) != 0u {
                stop(soup, select(Stage_Outgrown, Stage_CrowdedOut, added == 0u));
                return;
            }
            append(list, added);
        }
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let soup = id.x;
#if IN_LOOK
    if soup < arrayLength(&soups) && (soups[soup].stage == Stage_Running || soups[soup].stage == Stage_Checking) {
        serve_requests(soup, SURVEYS);
    }
#else
    let next_steps = STEPS + 1u - read_side;
    if soup == 0u {
        output.steps += atomicLoad(&lists.lengths[STEPS + read_side]);
        empty_list(STEPS + read_side);
        launch_at_least(next_steps, atomicLoad(&lists.lengths[next_steps]));
    }
    if soup < arrayLength(&soups) && soups[soup].stage == Stage_Running && (!$ENDS_ROUND || end_round(soup)) {
        soups[soup].fence += soups[soup].fence_speed;
        serve_requests(soup, next_steps);
    }
#end
}
