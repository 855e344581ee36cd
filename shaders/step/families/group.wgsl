// The group automaton on all eight neighbours, in reading order.
//
// A survivor becomes cell * (NW N NE) * W * E * (SW S SE). A `Line` holds the product of three adjacent
// cells, which both the row above and the row below use, and then how many of them are alive. If the group
// COMMUTES, the product of three such triples is the result.
#include step/families/group_cell.wgsl

#if ONE_PLANE
alias Visible = u32;

fn visible_part(word: Word) -> Visible {
    return word[0];
}

fn word_of(shown: Visible) -> Word {
    return Word(shown);
}
#else
alias Visible = vec$PLANES<u32>;

fn visible_part(word: Word) -> Visible {
    var shown: Visible;
#for plane in PLANES
    shown[$plane] = word[$plane];
#end
    return shown;
}

fn word_of(shown: Visible) -> Word {
    var word: Word;
#for plane in PLANES
    word[$plane] = shown[$plane];
#end
    return word;
}
#end

fn shifted(low: Visible, high: Visible, bits: u32) -> Visible {
    return (low >> Visible(bits)) | (high << Visible(32u - bits));
}

fn triple_of(line: Line) -> Word {
    var triple: Word;
#for plane in PLANES
    triple[$plane] = line[$plane];
#end
    return triple;
}

fn sum_of(line: Line) -> vec2<u32> {
    return vec2(line[$PLANES], line[$PLANES + 1]);
}

// a * b * c, where the shared pair is the first two if `odd`, and otherwise the last two.
fn triple_product(a: Word, b: Word, c: Word, odd: bool) -> Word {
    let pair = product(word_of(select(visible_part(b), visible_part(a), odd)), word_of(select(visible_part(c), visible_part(b), odd)));
    return product(word_of(select(visible_part(a), visible_part(pair), odd)), word_of(select(visible_part(pair), visible_part(c), odd)));
}

fn line_of(west: Visible, here: Word, east: Visible, odd_column: bool) -> Line {
    let triple = triple_product(word_of(west), here, word_of(east), odd_column);
    let sum = add_columns(live(word_of(west)), live(here), live(word_of(east)), odd_column);
    var line: Line;
#for plane in PLANES
    line[$plane] = triple[$plane];
#end
    line[$PLANES] = sum.x;
    line[$PLANES + 1] = sum.y;
    return line;
}

struct PartialStep {
    // The product so far.
    factors: Word,
    above: vec2<u32>,
    alive: u32,
}

fn begin(above: Line, west: Visible, here: Word, east: Visible) -> PartialStep {
#if COMMUTES
    let factors = triple_of(above);
#else
    let factors = product(product(product(here, triple_of(above)), word_of(west)), word_of(east));
#end
    return PartialStep(factors, sum_of(above), live(here));
}

fn finish(started: PartialStep, level: Line, below: Line, odd_row: bool) -> Word {
#if COMMUTES
    let survivor = triple_product(started.factors, triple_of(level), triple_of(below), odd_row);
#else
    let survivor = product(started.factors, triple_of(below));
#end
    return next_element(started.alive, survivor, row_sums(started.above, sum_of(level), sum_of(below), odd_row));
}
