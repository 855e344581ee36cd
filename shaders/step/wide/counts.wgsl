// Counts the live cells in the neighbourhoods of 128 cells at once.
//
// A neighbourhood is runs of cells in rows. From one cell to the next, each run gains the cell at its right end
// and loses one at its left. So a run costs the same however long it is, and the counts are the running total of
// these changes.

struct Tally {
    // Each cell's count less its left neighbour's, in two's complement.
    changes: array<vec4<u32>, $CHANGE_BITS>,
    // The count of the cell before the first used one.
    before: i32,
}

struct Run {
    dy: i32,
    left: i32,
    right: i32,
    is_taken_away: bool,
}

// The cells that each neighbourhood gains and loses in one run, and the run's part of the count `before`.
struct RunEnds {
    gained: vec4<u32>,
    lost: vec4<u32>,
    before: i32,
}

fn ends_in(row: WideRow, run: Run, first_column: i32) -> RunEnds {
    let before = count_within(row, first_column + vec2(run.left - 1, run.right));
    return RunEnds(cells_beside(row, run.right), cells_beside(row, run.left - 1), before);
}

fn with_run(tally: Tally, run: Run, y: i32, first_column: i32) -> Tally {
    let ends = run_ends(run, y, first_column);
    let falls = select(ends.lost, ends.gained, run.is_taken_away);
    var carry = ends.gained ^ ends.lost;
    var next: Tally;
#for bit in CHANGE_BITS
    next.changes[$bit] = tally.changes[$bit] ^ carry;
    carry &= tally.changes[$bit] ^ falls;
#end
    next.before = tally.before + select(ends.before, -ends.before, run.is_taken_away);
    return next;
}

// Adds `b` to `a`, after moving each of its numbers up by `places`.
fn add_numbers(a: Numbers, b: Numbers, places: u32) -> Numbers {
    var sum: Numbers;
    var carry = 0u;
#for bit in COUNT_BITS
    {
        let both = add_three(a[$bit], b[$bit] << places, carry);
        sum[$bit] = both.x;
        carry = both.y;
    }
#end
    return sum;
}

// The counts for each word of a texel. Only the cells in `used` get right ones.
fn counts_of(tally: Tally, used: vec4<u32>) -> array<Numbers, 4> {
    // First the totals within each group of four cells, which are the same bit of the four words.
    var counts: array<Numbers, 4>;
#for word in 4
#for bit in COUNT_BITS
    counts[$word][$bit] = tally.changes[min($bit, $CHANGE_BITS - 1)][$word] & used[$word];
#end
#end
#for word in 3
    counts[$word + 1] = add_numbers(counts[$word + 1], counts[$word], 0u);
#end
    // Then the total before each group.
    var before: Numbers;
#for bit in COUNT_BITS
    before[$bit] = (counts[3][$bit] << 1u) | ((u32(tally.before) >> $bit) & 1u);
#end
#for doubling in 5
    before = add_numbers(before, before, 1u << $doubling);
#end
#for word in 4
    counts[$word] = add_numbers(counts[$word], before, 0u);
#end
    return counts;
}
