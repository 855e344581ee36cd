// Adds up the neighbourhoods of 128 cells, a place at a time. Each place has a weight for each of the LAYERS.

alias Layers = array<u32, $LAYERS>;

// 128 numbers, lowest bit first.
alias Sums = array<vec4<u32>, $COUNT_BITS>;

// The gates are derived from the states' weights.
fn layers_of(word: Word) -> Layers {
    $LAYERS_OF
}

#if WRITES_OUT_WEIGHTS
const WEIGHTS = array($WEIGHTS);
#else
#include step/rule_data.wgsl
#end

// Adds the weight for each of the cells. A negative one is added, with no sign, for each of the others.
fn add_cells(sums: ptr<function, Sums>, cells: vec4<u32>, weight: i32) {
    let counted = select(cells, ~cells, weight < 0);
    var carry = vec4(0u);
#for bit in COUNT_BITS
    {
        let added = counted & vec4(0u - ((u32(abs(weight)) >> $bit) & 1u));
        let odd = (*sums)[$bit] ^ added;
        let next_carry = ((*sums)[$bit] & added) | (odd & carry);
        (*sums)[$bit] = odd ^ carry;
        carry = next_carry;
    }
#end
}

// Among TRIANGLES, the odd columns have their neighbourhood the other way up, and read the `other` row.
fn seen(row: WideRow, other: WideRow, dx: i32) -> vec4<u32> {
    return select(cells_beside(row, dx), cells_beside(other, dx), vec4(false, $TRIANGLES, false, $TRIANGLES));
}

fn weighted_counts(y: i32) -> array<Numbers, 4> {
    const AROUND = vec2($COLUMNS / 2, $ROW_PAIRS - 1);
    let down = select(1, 1 - 2 * (y & 1), $TRIANGLES);
    var sums: Sums;
#if WRITES_OUT_WEIGHTS
#for layer in LAYERS
#for dy in ROW_PAIRS
    {
        const MIDDLE = ($layer * (2 * AROUND.y + 1) + AROUND.y) * $COLUMNS;
        let below = read_wide_row(y + down * $dy, $layer);
        var above = below;
        if $dy > 0 {
            above = read_wide_row(y - down * $dy, $layer);
        }
#for column in COLUMNS
        add_cells(&sums, seen(below, above, $column - AROUND.x), WEIGHTS[MIDDLE + $dy * $COLUMNS + $column]);
        add_cells(&sums, seen(above, below, $column - AROUND.x), WEIGHTS[MIDDLE - $dy * $COLUMNS + $column] * min($dy, 1));
#end
    }
#end
#end
#else
#for layer in LAYERS
    for (var dy = -AROUND.y; dy <= AROUND.y; dy++) {
        let row = read_wide_row(y + down * dy, $layer);
#if TRIANGLES
        let other = read_wide_row(y - down * dy, $layer);
#else
        let other = row;
#end
        let middle = ($layer * (2 * AROUND.y + 1) + AROUND.y + dy) * $COLUMNS + AROUND.x;
        for (var dx = -AROUND.x; dx <= AROUND.x; dx++) {
            add_cells(&sums, seen(row, other, dx), i32(rule_data[middle + dx]));
        }
    }
#end
#end
    var counts: array<Numbers, 4>;
#for word in 4
#for bit in COUNT_BITS
    counts[$word][$bit] = sums[$bit][$word];
#end
#end
    return counts;
}

fn walk_down(passed_on: u32, rows: vec2<i32>, first_column: i32, used: vec4<u32>) {
    for (var y = rows.x; y < rows.y; y++) {
        step_row(passed_on, y, weighted_counts(y), used);
    }
}
