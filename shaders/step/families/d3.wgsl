// D3 as three planes: whether it turns, whether backwards, and whether it flips.
//
// `backwards` means nothing where a cell does not turn, so a reflection reverses a turn with one XOR,
// and a product takes eight gates.

fn product(a: Word, b: Word) -> Word {
    let backwards = b[1] ^ a[2];
    // `swapped` is set where the result turns opposite to `backwards`: if both turn the same way, or if only
    // `a` turns and it differs from `backwards`.
    let swapped = a[0] & (a[1] ^ backwards ^ b[0]);
    return Word((a[0] ^ b[0]) | swapped, backwards ^ swapped, a[2] ^ b[2]);
}

fn live(word: Word) -> u32 {
    return word[0] | word[2];
}

// Stored planes are the bits of turn + 3 * flip.
fn decode(bits: Word) -> Word {
    return Word((bits[0] ^ bits[1]) | bits[2], bits[1] | (bits[2] & bits[0]), bits[2] | (bits[0] & bits[1]));
}

fn encode(word: Word) -> Word {
    let forwards = word[0] & ~word[1];
    let backwards = word[0] & word[1];
    return Word(forwards ^ word[2], (word[2] & ~word[0]) | (backwards & ~word[2]), word[2] & word[0]);
}
