// Steps boards by `job.generations`, entirely in registers. One turn of the loop is one generation.
//
// The items are windows. A lane holds whole rows, so a board that has one lane needs nothing from any other. Where the boards are larger or
// fewer, each has a stack of lanes, which exchange their outer rows.
#include batch/job.wgsl
#include step/family.wgsl
#include batch/window.wgsl
#include batch/exchange.wgsl
#if OWN_RULES
#include batch/own_rule.wgsl
#end
#if RANDOM
#include batch/chance.wgsl
#end
#if WATCHES
#include batch/watch.wgsl
#end

// Takes in a row, and gives the next generation of the row before.
fn advance_row(history: ptr<function, array<History, $WORDS>>, row: Row, odd_row: bool) -> Row {
    var nothing: Visible;
    // The row, between the cells that lie beyond its two ends.
    var seen: array<Visible, $WORDS + 2>;
#for word in WORDS
    seen[$word + 1] = visible_part(row[$word]);
#end
#if ENDS_IN_A_WORD
    // The last cells, moved to the top of their word.
    let last = shifted(nothing, seen[$WORDS], held.size.x % 32u);
#else
    let last = seen[$WORDS];
#end
#if DEAD_SIDES
    var dead: Word;
    seen[0] = visible_part(dead);
    seen[$WORDS + 1] = visible_part(dead);
#else
    seen[0] = last;
    seen[$WORDS + 1] = seen[1];
#end
    var east: array<Visible, $WORDS>;
#for word in WORDS
    east[$word] = shifted(seen[$word + 1], seen[$word + 2], 1u);
#end
#if ENDS_IN_A_WORD
    east[$WORDS - 1] = shifted(shifted(last, seen[$WORDS + 1], 1u), nothing, 32u - held.size.x % 32u);
#end
    var next: Row;
#for word in WORDS
    {
        let west = shifted(seen[$word], seen[$word + 1], 31u);
        let advanced = advance((*history)[$word], west, row[$word], east[$word], false, odd_row);
        (*history)[$word] = advanced.history;
        next[$word] = advanced.word;
    }
#end
    return next;
}

fn select_row(otherwise: Row, chosen: Row, condition: bool) -> Row {
    var row: Row;
#for word in WORDS
#for plane in PLANES
    row[$word][$plane] = select(otherwise[$word][$plane], chosen[$word][$plane], condition);
#end
#end
    return row;
}

#if REPEATS
// A narrow torus has room in its word for a margin after its last cell, and another at the top, which comes round before
// its first. With copies of the far cells there, it is stepped as if it were 32 wide, until the margins have gone wrong.
fn repeat_rows(rows: ptr<function, Rows>) {
    let before = ~(~0u >> $MARGIN);
#for line in ROWS
#for plane in PLANES
    {
        let cells = (*rows)[$line][0][$plane] & held.last_bits;
        let after = cells | (cells << held.size.x);
        (*rows)[$line][0][$plane] = (after & ~before) | ((cells << (32u - held.size.x)) & before);
    }
#end
#end
}
#end

fn step_rows(rows: ptr<function, Rows>, lane: u32, generation: u32) {
#if COUNTS_GENERATIONS
    set_generation(generation);
#end
#if BLOCKS_OF_FOUR
    set_columns(ODD_BITS);
#end
#if UNEVEN
    // A short lane keeps the row below its own in the place that it has left.
    let is_short = held.own_rows.y < $ROWS;
    let outer = exchange(lane, (*rows)[0], select_row((*rows)[$ROWS - 1], (*rows)[$ROWS - 2], is_short));
    (*rows)[$ROWS - 1] = select_row((*rows)[$ROWS - 1], outer.below, is_short);
#else
    let outer = exchange(lane, (*rows)[0], (*rows)[$ROWS - 1]);
#end
    var history: array<History, $WORDS>;
    advance_row(&history, outer.above, false);
    advance_row(&history, (*rows)[0], false);
#for line in ROWS
    {
        var below = (*rows)[($line + 1) % $ROWS];
        if $line + 1 == $ROWS {
            below = outer.below;
        }
#if BLOCKS_OF_FOUR
        set_row(held.top + $line);
#end
        var next = advance_row(&history, below, $line % 2 == 1);
#if RANDOM
        next = by_chance((*rows)[$line], next, $line, generation);
#end
#if PASSES_DEAD_EDGES
        next = without_outside(next, $line);
#end
        (*rows)[$line] = next;
    }
#end
}

@compute @workgroup_size($LANES)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
#if SHUFFLE
    @builtin(subgroup_invocation_id) lane: u32,
#else
    @builtin(local_invocation_index) lane: u32,
#end
) {
    set_up_lane(id.x);
#if OWN_RULES
    set_up_own_rule();
#end
#if RANDOM
    set_up_chance();
#end
#if WATCHES
    watched = job.watched;
#end
#for copy in COPIES
    var rows$copy: Rows;
#for line in ROWS
    rows$copy[$line] = load_row$copy($line);
#end
#end
    let first = job.generation;
    let generations = job.generations;
    var turn = 0u;
    var end = generations;
#if REPEATS
    while turn < generations {
        end = min(turn + $MARGIN_LASTS, generations);
#for copy in STEPPED_COPIES
        repeat_rows(&rows$copy);
#end
#end
        for (; turn < end; turn++) {
#if WATCHES
            watch(&rows0, &rows1, turn);
#end
#for copy in STEPPED_COPIES
            step_rows(&rows$copy, lane, first + turn);
#end
        }
#if REPEATS
    }
#end
#if WATCHES
    report_differences(generations - 1u);
#end
#for copy in STEPPED_COPIES
#for line in ROWS
    store_row$copy($line, rows$copy[$line]);
#end
#end
}
