// Steps the listed tiles by one pass. Each tile that changes lists those of the next pass that will read it.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/side.wgsl
#if WIDE
#include soup_batch/walk_wide.wgsl
#else
#include soup_batch/walk.wgsl
#end

var<private> population: u32;
// All the words of each column of texels, ORed together, and a bit for each pair of rows with live cells.
var<private> live_columns: vec3<u32>;
var<private> live_rows: u32;
// Not 0 if cells have changed that each linked tile will read, and last if any have.
var<private> changes: vec4<u32>;

fn take_band(tile: u32, band: u32, before: Band, after: Band) {
    write_band(tile, band, after);
    var live = vec4(0u);
    var changed = vec3(0u);
#for column in 3
    {
        let cells = any_plane_of(after[$column]);
        population += dot(countOneBits(cells), vec4(1u));
        live |= cells;
        live_columns[$column] |= or_of(cells);
#for plane in PLANES
        changed[$column] |= or_of(before[$column][$plane] ^ after[$column][$plane]);
#end
    }
#end
    live_rows |= nonzero_bits(live) << (4u * band);
    let goes_back = read_side == 1u;
#if WIDE
#if ALTERNATES
    // The next generation has another rule, so cells that have stayed may change then.
    changed |= live_columns;
#end
    let edge = select(changed.z, changed.x, goes_back) | changed.y;
    let is_read = select(band, 3u - band, !goes_back) < ($RANGE + 23u) / 8u;
#else
    let edge = select(changed.z, changed.x, goes_back);
    let is_read = (band < 2u) == goes_back;
#end
    let whole = changed.x | changed.y | changed.z;
    changes |= vec4(edge, select(vec2(0u), vec2(whole, edge), is_read), whole);
}

fn summary() -> u32 {
    let halves = live_columns | (live_columns >> vec3(16u));
    let bytes = (halves | (halves >> vec3(8u))) & vec3(0xffu);
    return side_summary(population, dot(bytes, vec3(1u, 0x100u, 0x10000u)), live_rows);
}

// Lists those of four tiles that are not 0 and not listed yet.
fn wake(woken: vec4<u32>, side: u32) {
    var is_new = vec4(0u);
#for number in 4
    if woken[$number] != 0u {
        is_new[$number] = ~atomicOr(&tiles[woken[$number]].sides[side], DUE) & DUE;
    }
#end
    let list = STEPS + 1u - side;
    var place = item_place(list, atomicAdd(&lists.lengths[list], dot(is_new, vec4(1u))));
#for number in 4
    if is_new[$number] != 0u {
        lists.items[place] = woken[$number];
        place++;
    }
#end
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let side = read_side;
    let tile = item_of(STEPS + side, id.x);
    if tile == 0u {
        return;
    }
    let links = tiles[tile].links[side];
    walk(tile, links.xyz, side);

    let soup = links.w;
    let now = summary();
    let earlier = atomicExchange(&tiles[tile].sides[1u - side], now);
    atomicAdd(&soups[soup].populations[1u - side], population - population_of(earlier));
    let fence = soups[soup].fence;
    if fence.x == STOPPED.x {
        return;
    }
    if population != 0u && any(reach_of(now, corner_of(tiles[tile].place, 1u - side)) * FENCE_PARTS > fence) {
        atomicOr(&soups[soup].flags, HAS_CROSSED_FENCE);
    }
    // A new soup's cells are not counted on their first side until that is written again.
    changes.w |= earlier & FRESH;
    let missing = nonzero_bits(select(vec4(0u), changes, vec4(links.xyz, tile) == vec4(0u)));
    if missing != 0u {
        request(soup, tile, missing);
    }
    wake(select(vec4(0u), vec4(links.xyz, tile), changes != vec4(0u)), side);
}
