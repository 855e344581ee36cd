// Counts a neighbourhood by its runs. With `down` at -1, it is taken upside down.
#include step/wide/counts.wgsl

#if WRITES_OUT_RUNS
// Adds two bits to `sum` in each of 128 places, and gives the carries.
fn add_pair(sum: ptr<function, vec4<u32>>, first: vec4<u32>, second: vec4<u32>) -> vec4<u32> {
    var carries: vec4<u32>;
#for word in 4
    {
        let added = add_three((*sum)[$word], first[$word], second[$word]);
        (*sum)[$word] = added.x;
        carries[$word] = added.y;
    }
#end
    return carries;
}

// With the runs as constants, their shifts and masks are too. A run adds the cell gained and the opposite of the cell
// lost, which is one too many, so the changes start below zero. A carry waits until there is a second of its weight, so a
// run takes about two adders however many bits there are.
fn full_tally(y: i32, down: i32, first_column: i32) -> Tally {
    const ALL = array($ALL_RUNS);
    var before = 0;
#for bit in CHANGE_BITS
    var sum$bit = vec4(0u - (((0u - $RUNS) >> $bit) & 1u));
    var waiting$bit = vec4(0u);
#end
#for run in RUNS
    {
        let ends = run_ends(Run(down * ALL[$run].dy, ALL[$run].left, ALL[$run].right, false), y, first_column);
        before += ends.before;
        waiting0 = ends.gained;
        var carry = ~ends.lost;
#for bit in CHANGE_BITS
        if (2u * $run + 2u) % (2u << $bit) == 0u {
            carry = add_pair(&sum$bit, waiting$bit, carry);
            waiting$bit = vec4(0u);
        } else if (2u * $run + 2u) % (1u << $bit) == 0u {
            waiting$bit = carry;
        }
#end
    }
#end
    var carry = vec4(0u);
    var tally = Tally();
#for bit in CHANGE_BITS
    carry = add_pair(&sum$bit, waiting$bit, carry);
    tally.changes[$bit] = sum$bit;
#end
    tally.before = before;
    return tally;
}
#else
#include step/rule_data.wgsl

// `rule_data` lists the runs, as three numbers each.
fn full_tally(y: i32, down: i32, first_column: i32) -> Tally {
    var tally: Tally;
    for (var at = 0u; at < 3u * $RUNS; at += 3u) {
        let run = Run(down * i32(rule_data[at]), i32(rule_data[at + 1u]), i32(rule_data[at + 2u]), false);
        tally = with_run(tally, run, y, first_column);
    }
    return tally;
}
#end

// If the neighbourhood SLIDES, it differs in only a few runs from that of the cell above, as a square does. Then
// only the first row is counted in full, and the cost hardly depends on the range.
// `passed_on` is for `step_row`.
fn walk_down(passed_on: u32, rows: vec2<i32>, first_column: i32, used: vec4<u32>) {
#if SLIDES
    const SLIDING = array($SLIDING);
    var tally = full_tally(rows.x, 1, first_column);
    for (var y = rows.x; y < rows.y; y++) {
        step_row(passed_on, y, counts_of(tally, used), used);
#for run in SLIDING_RUNS
        tally = with_run(tally, SLIDING[$run], y + 1, first_column);
#end
    }
#else
    for (var y = rows.x; y < rows.y; y++) {
#if TRIANGLES
        // The odd columns have their neighbourhood the other way up.
        let down = 1 - 2 * (y & 1);
        let even = counts_of(full_tally(y, down, first_column), used);
        let odd = counts_of(full_tally(y, -down, first_column), used);
        step_row(passed_on, y, array(even[0], odd[1], even[2], odd[3]), used);
#else
        step_row(passed_on, y, counts_of(full_tally(y, 1, first_column), used), used);
#end
    }
#end
}
