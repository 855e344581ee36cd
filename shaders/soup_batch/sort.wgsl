// Puts each tile on the list that its soup's stage calls for. It runs before the soups are judged, and again after.
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl

#if IS_JUDGED
// The tiles of a soup that ends are both sent and cleared.
fn sort(tile: u32, soup: u32) {
    if soup == RELEASED {
        append(CLEARS, tile);
        return;
    }
    let stage = soups[soup].stage;
    let sides = vec2(atomicLoad(&tiles[tile].sides[0]), atomicLoad(&tiles[tile].sides[1]));
    let is_sent = (stage == Stage_Asking || stage == Stage_HandedOver) && population_of(sides[side_of(soup)]) != 0u;
    if is_sent || (stage == Stage_Running && (sides.y & DUE) != 0u) {
        append(select(STEPS, SENDS, is_sent), tile);
    }
    if stage >= Stage_HandedOver || sides.x == LIFTED {
        append(CLEARS, tile);
    }
    if stage >= Stage_HandedOver {
        soups[soup].directory[chain_of(tiles[tile].place)] = 0u;
    }
}
#else
// A ship is looked for in a tile whose cells lie within so many columns and rows.
const LARGEST_SPOTTED = 14u;

fn sort(tile: u32, soup: u32) {
    let stage = soups[soup].stage;
    let sides = vec2(atomicLoad(&tiles[tile].sides[0]), atomicLoad(&tiles[tile].sides[1]));
    let is_occupied = population_of(sides[side_of(soup)]) != 0u;
    let ends = ends_of(sides.x);
    var requested = 0u;
    if stage == Stage_Running {
        let is_small = !$WIDE && all(ends.zw - ends.xy < vec2(LARGEST_SPOTTED));
        if is_occupied && is_small && (sides.y & DUE) != 0u {
            append(SPOTS, tile);
        } else if is_occupied {
            extend_reach(soup, reach_of(sides.x, corner_of(tiles[tile].place, 0u)));
        }
        requested = select(0u, RELEASE, all(sides == vec2(0u)));
    } else if is_occupied {
        atomicAdd(&soups[soup].occupied_tiles, 1u);
    }
    if stage == Stage_Checking {
#if WIDE
        atomicOr(&soups[soup].flags, select(0u, NEEDS_HOST, is_occupied));
#else
        append(SURVEYS, tile);
        // An oscillator can spill into a tile that the soup does not have, and the survey must see that.
        let is_near = ends.xy < vec2(16u);
        let is_missing = vec3(is_near, all(is_near)) & (tiles[tile].links[1].xyz == vec3(0u));
        requested = select(0u, dot(vec3<u32>(is_missing), vec3(1u, 2u, 4u)), is_occupied);
#end
    }
    if requested != 0u {
        request(soup, tile, requested);
    }
}
#end

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&tiles) {
        let soup = tiles[id.x].links[0].w;
        if soup != 0u {
            sort(id.x, soup);
        }
    }
}
