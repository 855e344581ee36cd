// Noise, and updating only some cells. Users keep seeds, so these numbers never change.
//
// Each cell has a random number, and each roll gives one more bit of the numbers of all 32 cells of a word. Half of the
// cells are decided by each bit, so about seven rolls do for a word.
#include common/soup.wgsl

// Each board's place in the whole batch.
@group(0) @binding(Binding_Numbers) var<storage> numbers: array<u32>;

var<private> board_keys: vec2<u32>;
var<private> noise: Chance;
var<private> update: Chance;

fn set_up_chance() {
    board_keys = row_keys(Seeded(job.seed, 0u, 0u), numbers[held.board]);
    noise = job.noise;
    update = job.update;
}

fn roll(key: u32, index: u32) -> u32 {
    return mix_bits(key + index * 0x9e3779b9u);
}

// The cells whose number is below the chance's bound.
fn cells_below(key: u32, chance: Chance) -> u32 {
    var below = chance.is_certain;
    var undecided = ~0u;
    var index = 0u;
    for (var rest = chance.bound; rest != 0u && undecided != 0u; rest <<= 1u) {
        let bound_bit = u32(i32(rest) >> 31u);
        let bits = roll(key, index);
        below |= undecided & bound_bit & ~bits;
        undecided &= ~(bits ^ bound_bit);
        index++;
    }
    return below;
}

fn redrawn(word: Word, hit: u32, key: u32) -> Word {
#if OWN_RULES
    let states = own_states;
#else
    let states = u32($STATES);
#end
    var stored = encode(word);
    for (var left = hit; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let state = ((roll(key, bit) >> 8u) * states) >> 24u;
#for plane in PLANES
        stored[$plane] = (stored[$plane] & ~(1u << bit)) | (((state >> $plane) & 1u) << bit);
#end
    }
    return decode(stored);
}

// `first` and the two numbers after it each make a key.
fn word_by_chance(old: Word, stepped: Word, first: u32) -> Word {
    var word = stepped;
#if SKIPS_CELLS
    let updated = cells_below(mix_bits(first) ^ board_keys.x, update);
#for plane in PLANES
    word[$plane] = (stepped[$plane] & updated) | (old[$plane] & ~updated);
#end
#end
#if NOISE
    let hit = cells_below(mix_bits(first + 1u) ^ board_keys.x, noise);
#if REDRAWS
    word = redrawn(word, hit, mix_bits(first + 2u) ^ board_keys.x);
#else
    word[0] ^= hit;
#end
#end
    return word;
}

// A halo gets no chance of its own, so a board that is cut is stepped one generation at a time.
fn by_chance(old: Row, stepped: Row, line: i32, generation: u32) -> Row {
    let stream = mix_bits(mix_bits(generation + board_keys.x) ^ board_keys.y);
    let first_word = u32(held.top + line) * held.row_words + held.left;
    var row = stepped;
#for word in OWN_WORDS
    row[$word] = word_by_chance(old[$word], stepped[$word], stream + 3u * (first_word + $word));
#end
    return row;
}
