// Finds the groups of cells whose first cell is in one tile, and looks their shapes up in the table. Cells are in
// one group if they are at most 2 apart.
#include pattern_batch/tiles.wgsl
#include soup_batch/jobs.wgsl
#include soup_batch/state.wgsl
#include soup_batch/shapes.wgsl

@group(0) @binding(4) var<storage> jobs: array<vec2<u32>>;
@group(0) @binding(5) var<storage> launch: vec4<u32>;

// The rows from 8 above the tile to 16 below it. Each is the tile on the left and this one, and the one on the right.
alias Rows = array<vec2<u32>, 40>;
const TOP = 8;

fn within_two(cells: u32) -> u32 {
    return with_neighbours(with_neighbours(cells));
}

// The 32 cells of a row that have the tile's `column` at bit 16.
fn around_column(row: vec2<u32>, column: u32) -> u32 {
    return (row.x >> column) | ((row.y << 16u) << (16u - column));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let number = job_number(id);
    if number >= launch.w {
        return;
    }
    let job = jobs[number].x;
    let soup = soup_of(job);
    var cells: array<Rows, $PLANES>;
    var live: Rows;
#for band in 5
#for plane in PLANES
    {
        const HALF = ($band + 1u) % 2u;
        let slot = slot_of(job) + ($band + 1u) / 2u * DOWN - DOWN;
        let left = load_half(slot - ACROSS, $plane, HALF);
        let own = load_half(slot, $plane, HALF);
        let right = load_half(slot + ACROSS, $plane, HALF);
#for pair in 4
        {
            let even = vec2((left[$pair] & 0xffffu) | (own[$pair] << 16u), right[$pair] & 0xffffu);
            let odd = vec2((left[$pair] >> 16u) | (own[$pair] & 0xffff0000u), right[$pair] >> 16u);
            cells[$plane][8 * $band + 2 * $pair] = even;
            cells[$plane][8 * $band + 2 * $pair + 1] = odd;
            live[8 * $band + 2 * $pair] |= even;
            live[8 * $band + 2 * $pair + 1] |= odd;
        }
#end
    }
#end
#end

    // A group's first cell has none within 2 that comes before it. These are two rows to a word.
    var firsts: array<u32, 8>;
#for row in 16
    {
        let own = around_column(live[TOP + $row], 8u);
        let above = around_column(live[TOP + $row - 1] | live[TOP + $row - 2], 8u);
        let alone = own & ~(within_two(above) | (own << 1u) | (own << 2u));
        firsts[$row / 2] |= ((alone >> 8u) & 0xffffu) << (16u * ($row % 2u));
    }
#end

    loop {
        var first = ALL;
#for word in 8
        if first == ALL && firsts[$word] != 0u {
            first = 32u * $word + countTrailingZeros(firsts[$word]);
            firsts[$word] &= firsts[$word] - 1u;
        }
#end
        if first == ALL {
            break;
        }
        let column = first % 16u;
        let top = first / 16u;

        // The group grows from that cell. Row r of the tile is at r + 4, so that every row has two on each side.
        var near: array<u32, 38>;
        var group: array<u32, 38>;
#for row in 34
        near[2 + $row] = around_column(live[TOP - 2 + $row], column);
        group[2 + $row] = u32(top + 2u == $row) << 16u;
#end
        var grown = 1u;
        while grown != 0u {
            grown = 0u;
#for row in 34
            {
                let around = group[$row] | group[$row + 1] | group[$row + 2] | group[$row + 3] | group[$row + 4];
                let reached = within_two(around) & near[2 + $row];
                grown |= reached ^ group[2 + $row];
                group[2 + $row] = reached;
            }
#end
        }
        var columns = 0u;
        var rows = 0u;
        var members: array<u32, 32>;
#for row in 32
        members[$row] = group[4 + $row];
        columns |= group[4 + $row];
        rows |= u32(group[4 + $row] != 0u) << $row;
#end
        // Such a group is found from its own first cell.
        if (group[2] | group[3] | (members[top] & 0xffffu)) != 0u || countTrailingZeros(rows) < top {
            continue;
        }

        let left = countTrailingZeros(columns);
        let height = firstLeadingBit(rows) - top + 1u;
        // A group at the window's edge may go on beyond it.
        let is_whole = (columns & 0xc0000003u) == 0u && (rows >> 30u) == 0u;
        var node = select(0u, child_of(ROOT, height), is_whole);
        for (var word = 0u; word < height * $PLANES && node != 0u; word++) {
            let row = top + word / $PLANES;
            let plane = around_column(cells[word % $PLANES][TOP + row], column);
            node = child_of(node, (plane & members[row]) >> left);
        }
        let shape = table.nodes[node].shape;
        let place = atomicAdd(&states[soup].group_count, select(1u, MOST_GROUPS + 1u, shape == 0u));
        if place < MOST_GROUPS {
            let at = 16u * place_of(job) + vec2(column, top);
            states[soup].groups[place] = vec2((at.y << 16u) | (at.x + left - 16u), shape);
        }
    }
}
