// Steps a strip by DEPTH generations, touching memory once. One lane walks down it, a row at a time.
//
// The generations form a pipeline in registers. Each stage takes in a row, remembers what it needs of the
// last two, and passes on the row above, one generation later. Lanes never communicate, which suits a CPU.
//
// A lane starts DEPTH rows above its own, and ends DEPTH rows below them. This is one turn of the loop at depth 3, when
// row 9 is loaded:
//
//                     stage 1                stage 2                stage 3
//                  ┌───────────┐          ┌───────────┐          ┌───────────┐
//  load   row 9    │ remembers │  row 8   │ remembers │  row 7   │ remembers │  row 6    store
//  ───────────────▶│ rows 7, 8 │─────────▶│ rows 6, 7 │─────────▶│ rows 5, 6 │───────────────▶
//  generation t    └───────────┘  t + 1   └───────────┘  t + 2   └───────────┘  t + 3
#include board/job.wgsl
#include board/lattice.wgsl
#include plan/plan.wgsl
#include step/family.wgsl
#include step/row.wgsl
#include step/tally.wgsl

// Runs one stage on one row. This is a single call, because Mesa's inlining time grows with the square of a
// function's calls.
fn advance_row(history: ptr<function, array<History, $WORDS>>, row: Row, odd_row: bool) -> Row {
    let own = sides_of(row[4], row[0], row[1], row[2], row[3], row[4], 4u);
    let halo = sides_of(row[3], row[4], row[4], row[4], row[4], row[0], 1u);
    let west = array(own.west[0], own.west[1], own.west[2], own.west[3], halo.west[0]);
    let east = array(own.east[0], own.east[1], own.east[2], own.east[3], halo.east[0]);
    var next: Row;
#for word in WORDS
    {
#if BLOCKS_OF_FOUR
        set_columns(odd_columns_of($word));
#end
        let advanced = advance((*history)[$word], west[$word], row[$word], east[$word], $word % 2 == 1, odd_row);
        (*history)[$word] = advanced.history;
        next[$word] = advanced.word;
    }
#end
    return next;
}

#if DEAD
// Row `y` without what lies beyond the edges.
fn within(row: Row, inside: RowWords, y: i32) -> Row {
    let is_inside = inside_row(y);
    var kept = row;
#for word in WORDS
#for plane in PLANES
    kept[$word][$plane] &= inside[$word] & is_inside;
#end
#end
    return kept;
}
#end

fn step_rows(rows: vec2<i32>, any_slab: bool) {
#if DEAD
    let inside = inside_columns();
#end
#for stage in DEPTH
    var history$stage: array<History, $WORDS>;
#end
    var first = rows.x - $DEPTH;
    loop {
#for line in UNROLL
        var row$line = load_row(first + $line, any_slab);
#end
#for stage in DEPTH
#if COUNTS_GENERATIONS
        set_generation(job.work.parity + $stage);
#end
#for line in UNROLL
#if BLOCKS_OF_FOUR
        set_row(first + $line - $stage - 1);
#end
#if DEAD
        row$line = within(advance_row(&history$stage, row$line, $line % 2 == 1), inside, first + $line - $stage - 1);
#else
        row$line = advance_row(&history$stage, row$line, $line % 2 == 1);
#end
#end
#end
#for line in UNROLL
        {
            let y = first + $line - $DEPTH;
            var texels = texels_of(row$line[0], row$line[1], row$line[2], row$line[3], 0);
#for plane in PLANES
            // The condition is always true. Without it, LLVM moves the last gates into lavapipe's scalar
            // store loop, which is slower.
            texels[$plane] = select(vec4(0u), texels[$plane], strip.slots[1].y != NO_TILE);
#end
            if y >= rows.x && y < rows.y {
                store_texels(strip.slots[1].y, y, 0u, y, texels);
                tally_stored_texel();
            }
        }
#end
        tally_turn();
        first += $UNROLL;
        if first >= rows.y + $DEPTH {
            break;
        }
    }
}

@compute @workgroup_size($LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let group = step_group(id);
    let lane = group * $LANES + index;
    if group == NO_GROUP || lane >= plan.first_lanes[CLASSES] {
        return;
    }
    let assignment = assignment_of(lane, false);
    set_up_strip(place_of(assignment.tile), 1u);
#if SEAMS
    set_up_seams();
#end
    let rows = min(share_of_rows(assignment), vec2(strip.rows.y));
#if MANY_SLABS
    // A software driver runs every case of a switch, so only strips that border another slab take the path
    // that has one.
    if reads_other_slabs() {
        step_rows(rows, true);
        return;
    }
#end
    step_rows(rows, false);
}
