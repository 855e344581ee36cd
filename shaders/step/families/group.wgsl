// The group automaton. ALGEBRA supplies `product`, `live`, `decode` and `encode`.
//
// A survivor becomes cell * (NW N NE) * W * E * (SW S SE). Each row's triple product serves both the row
// above it and the row below, so a cell costs six products.
#include step/adders.wgsl
#include $ALGEBRA

#if ONE_PLANE
alias Seen = u32;
#else
alias Seen = vec$PLANES<u32>;
#end

struct Memory {
    // The last row's triple product, and its cells' products with all but the row to come.
    triple: Word,
    begun: Word,
    // The sums of live cells in the last two rows, and the last row's own.
    above: vec2<u32>,
    level: vec2<u32>,
    alive: u32,
}

fn seen(word: Word) -> Seen {
#if ONE_PLANE
    return word[0];
#else
    var shown: Seen;
#for plane in PLANES
    shown[$plane] = word[$plane];
#end
    return shown;
#end
}

fn word_of(shown: Seen) -> Word {
#if ONE_PLANE
    return Word(shown);
#else
    var word: Word;
#for plane in PLANES
    word[$plane] = shown[$plane];
#end
    return word;
#end
}

fn shifted(low: Seen, high: Seen, bits: u32) -> Seen {
    return (low >> Seen(bits)) | (high << Seen(32u - bits));
}

// Whether a dead cell is born, or a live one survives. The gates are derived from the rule.
fn thrives(alive: u32, sum: vec4<u32>) -> u32 {
    $THRIVES
}

fn advance(memory: Memory, west_seen: Seen, here: Word, east_seen: Seen, odd: bool) -> Advanced {
    let west = word_of(west_seen);
    let east = word_of(east_seen);
    let triple = product(product(west, here), east);
    let begun = product(product(product(here, memory.triple), west), east);
    let below = add_three(live(west), live(east), live(here));

    let thriving = thrives(memory.alive, add_rows(memory.above, memory.level, below, odd));
    let survivor = product(memory.begun, triple);
    var next: Word;
#for plane in PLANES
    next[$plane] = survivor[$plane] & thriving & memory.alive;
#end
    // State 1 is the lowest plane alone, however the algebra encodes the rest.
    next[0] |= thriving & ~memory.alive;
    return Advanced(Memory(triple, begun, memory.level, below, live(here)), next);
}
