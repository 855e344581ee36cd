// Steps a block of cells by `job.work.depth` generations, entirely in registers. This is the kernel for cards.
//
// Each lane holds ROWS whole rows of a strip, and the next lane holds the rows below. One turn of the loop is
// one generation. For that, a lane needs only the `Line`s of the row above and the row below its own. The
// rows at each end of a strip and of a workgroup are halo: one more of them goes wrong in each generation,
// and none is stored.
//
// The more a lane holds, the less of it is halo, until the registers run out. This is Life on a large card:
//
//                 ◀──────── 4 tiles: 16 words ────────▶ halo: 2 words
//               ┌──────────────────────────────────────┬────┐
//  lanes 0-5    │ halo: 24 rows, for a depth of 24     │    │
//               ├──────────────────────────────────────┼────┤
//  lane 6       │ 4 rows                               │    │     In each generation a lane
//               ├───────────────── ▲▼ ─────────────────┼────┤     1. adds up each cell and its two sides,
//  lane 7       │ 4 rows                               │    │     2. sends its top row's sums up and its
//               ├───────────────── ▲▼ ─────────────────┼────┤        bottom row's down (▲▼), and
//  ..           │                                      │    │     3. finds each next state from the sums
//               ├──────────────────────────────────────┼────┤        of three rows.
//  lanes 250-255│ halo: 24 rows                        │    │
//               └──────────────────────────────────────┴────┘
#include board/job.wgsl
#include board/lattice.wgsl
#include plan/plan.wgsl
#include step/family.wgsl
#include step/row.wgsl
#include step/exchange.wgsl
#include step/tally.wgsl
#include step/held.wgsl

@compute @workgroup_size($LANES)
#if SHUFFLE
fn main(@builtin(workgroup_id) id: vec3<u32>, subgroups: Subgroups, @builtin(subgroup_id) subgroup: u32, @builtin(subgroup_invocation_id) index: u32) {
    let lane = Lane(subgroup, index, subgroups.size);
#else
fn main(@builtin(workgroup_id) id: vec3<u32>, lane: Lane) {
#end
    let group = step_group(id);
    if is_idle(group) {
        return;
    }
#if SHUFFLE
    if !can_exchange(subgroups) {
        return;
    }
#end
#if SHARES_TABLE
    share_table(position_of(lane));
#end
    let held = held_by(group, position_of(lane));
#if ROWS_IN_ONE_TILE
    let used = used_rows(held.place);
    rows_lie = i32(held.first >= used.y) - i32(held.first < used.x);
#end
    set_up_strip(held.place, held.span);
#for line in ROWS
    var row$line: Row;
#end
#if MANY_SLABS
    // Choosing a slab for each texel keeps the loads from overlapping, so only lanes beside another slab do it.
    if reads_other_slabs() {
#for line in ROWS
        row$line = load_row(held.first + $line, true);
#end
    } else
#end
    {
#for line in ROWS
        row$line = load_row(held.first + $line, false);
#end
    }
#if DEAD
    let inside = inside_columns();
    var is_all_inside = ~0u;
#for line in ROWS
    let inside_row$line = inside_row(held.first + $line);
    is_all_inside &= inside_row$line;
#end
#for word in WORDS
    is_all_inside &= inside[$word];
#end
#end

    var generations = job.work.depth;
    loop {
#if COUNTS_GENERATIONS
        set_generation(job.work.parity + job.work.depth - generations);
#end
#for line in ROWS
        var next$line: Row;
#end
        // Each phase steps one texel's four words, and the last steps the halo. Going by phases keeps few
        // lines in registers at once.
#for phase in PHASES
        {
            // The halo has fewer than four words, so its last word is repeated. The compiler drops the unused
            // results.
            const AT = min(4 * $phase + vec4(0, 1, 2, 3), vec4($WORDS - 1));
            const BEFORE = (AT.x + $WORDS - 1) % $WORDS;
            const AFTER = (AT.w + 1) % $WORDS;
            const COUNT = u32(AT.w + 1 - AT.x);
            var lines: array<Lines, $ROWS + 2>;
#for line in ROWS
            let sides$line = sides_of(row$line[BEFORE], row$line[AT.x], row$line[AT.y], row$line[AT.z], row$line[AT.w], row$line[AFTER], COUNT);
#for word in 4
#if BLOCKS_OF_FOUR
            set_columns(odd_columns_of(u32(AT[$word])));
#end
            lines[$line + 1][$word] = line_of(sides$line.west[$word], row$line[AT[$word]], sides$line.east[$word], $word % 2 == 1);
#end
#end
            let outer = exchange(lane, $phase, lines[1], lines[$ROWS]);
            lines[0] = outer.above;
            lines[$ROWS + 1] = outer.below;
#for line in ROWS
#for word in 4
            if $word < COUNT {
#if BLOCKS_OF_FOUR
                set_columns(odd_columns_of(u32(AT[$word])));
                set_row(held.first + $line);
#end
                let started = begin(lines[$line][$word], sides$line.west[$word], row$line[AT[$word]], sides$line.east[$word]);
                next$line[AT[$word]] = finish(started, lines[$line + 1][$word], lines[$line + 2][$word], $line % 2 == 1);
            }
#end
#end
        }
#end
#for line in ROWS
        row$line = next$line;
#end
#if DEAD
        if is_all_inside != ~0u {
#for line in ROWS
#for word in WORDS
#for plane in PLANES
            row$line[$word][$plane] &= inside[$word] & inside_row$line;
#end
#end
#end
        }
#end
        tally_turn();
        generations--;
        if generations == 0u {
            break;
        }
    }

#if SEAMS
    // Only now, so that it takes no registers in the loop.
    set_up_seams();
#end
#for line in ROWS
    if held.first + $line >= held.stored.x && held.first + $line < held.stored.y {
#for tile in SPAN
        if $tile < strip.span {
            let texels = texels_of(row$line[4 * $tile], row$line[4 * $tile + 1], row$line[4 * $tile + 2], row$line[4 * $tile + 3], $tile);
            let y = held.first + $line;
            store_texels(slot_at_row(strip.slots[$tile + 1], y), line_at_row(y), $tile, y, texels);
            tally_stored_texel();
        }
#end
    }
#end
}
