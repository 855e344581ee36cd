// Grows a group from its first cell, and finds it among the known shapes. One lane does one group.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/groups.wgsl
#include soup_batch/find_shape.wgsl

@group(0) @binding(12) var envelopes: Source;

// The first cell is at this place in a window of 32x18 cells.
const FIRST = vec2(16u, 1u);
alias Rows = array<u32, 18>;

fn envelope_at(quad: vec4<u32>, corner: vec2<u32>) -> Rows {
    let shift = vec4(corner.x % 16u);
    var rows: array<u32, 32>;
#for band in 4
    {
        var texels: array<vec4<u32>, 3>;
#for column in 3
        {
            let texel = in_quad(quad, corner.x / 16u + $column, corner.y / 8u + $band);
            texels[$column] = load_texel(envelopes, texel_of(texel.x, texel.y, 0u, 1u));
        }
#end
        const HIGH = vec4(0xffff0000u);
        let upper = (((texels[0] & ~HIGH) | (texels[1] << vec4(16u))) >> shift) | ((texels[2] << vec4(16u)) << (16u - shift));
        let lower = (((texels[0] >> vec4(16u)) | (texels[1] & HIGH)) >> shift) | ((texels[2] & HIGH) << (16u - shift));
#for word in 4
        rows[8 * $band + 2 * $word] = upper[$word];
        rows[8 * $band + 2 * $word + 1] = lower[$word];
#end
    }
#end
    // The rows move up by halves, because an array with a varying index is not kept in registers.
#for half in 3
#for row in 22
    rows[$row] = select(rows[$row], rows[$row + (4 >> $half)], (corner.y & (4u >> $half)) != 0u);
#end
#end
    var window: Rows;
#for row in 18
    window[$row] = rows[$row];
#end
    return window;
}

// The part of the envelope that has the first cell.
fn grown_in(envelope: Rows) -> Rows {
    // Every row has one on each side.
    var reached: array<u32, 20>;
    reached[1u + FIRST.y] = 1u << FIRST.x;
    var gained = 1u;
    while gained != 0u {
        gained = 0u;
#for row in 18
        {
            let around = reached[$row] | reached[$row + 1] | reached[$row + 2];
            let now = (around | (around << 1u) | (around >> 1u)) & envelope[$row];
            gained |= now ^ reached[$row + 1];
            reached[$row + 1] = now;
        }
#end
    }
    var members: Rows;
#for row in 18
    members[$row] = reached[$row + 1];
#end
    return members;
}

// A group with no soup if the cell is not its first, and one with no shape if the table does not have it.
fn looked_up(first: Group) -> Group {
    let window = vec2<u32>(first.corner - 8) - FIRST;
    let place = window / TILE;
    let quad = tiles_at(first.soup, (place.x | (place.y << 16u)) + TO_LINKS.wxyz);
    let members = grown_in(envelope_at(quad, window % TILE));
    if (members[0] | (members[FIRST.y] << (32u - FIRST.x))) != 0u {
        return Group();
    }
    var columns = 0u;
#for row in 17
    columns |= members[1 + $row];
#end
    let left = countTrailingZeros(columns);
    // A group at the window's edge may go on beyond it.
    if ((columns & 0x80000001u) | ((columns >> left) >> 16u) | members[17]) != 0u {
        return first;
    }
    let corner = vec2(left, FIRST.y);
    var own = patch_at(quad, window % TILE + corner);
#for word in 8
#for plane in PLANES
    own[$plane][$word / 4][$word % 4] &= (members[1 + 2 * $word] >> left) | ((members[2 + 2 * $word] >> left) << 16u);
#end
#end
    let found = find_shape(own);
    return Group(vec2<i32>(window + corner) + 8 + found.corner, found.shape, first.soup);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= group_count() {
        return;
    }
    var group = groups[id.x];
    if group.shape == 0u {
        group = looked_up(group);
        groups[id.x] = group;
    }
    let soup = group.soup;
    if soup == 0u {
        return;
    }
    let facts = &shapes[group.shape].facts;
    let index = soups[soup].index;
    let first = (*facts).first_soup;
    var needs_host = group.shape == 0u || index.y < first.y || (index.y == first.y && index.x < first.x);
    atomicAdd(&soups[soup].objects, (*facts).objects);
    if 8u % max((*facts).period, 1u) != 0u || any((*facts).travel != vec2(0)) {
        let number = atomicAdd(&soups[soup].open_count, 1u);
        needs_host |= number >= MOST_OPEN;
        soups[soup].open[min(number, MOST_OPEN - 1u)] = id.x;
    }
    if needs_host {
        atomicOr(&soups[soup].flags, NEEDS_HOST);
    }
}
