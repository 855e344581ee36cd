// D3 as three planes: whether it turns; whether backwards, if the turn comes before any flip; and the same if it comes after.
//
// A flip reverses a turn, so a cell flips just where the last two differ. Beyond that they mean nothing where it does not
// turn. A product adds the two turns that lie between its flips, and takes four gates of three inputs.

fn product(a: Word, b: Word) -> Word {
    let differ = a[2] ^ b[1];
    // `swapped` is set where the sum turns opposite to `b`: if both turn the same way, or if only `a` turns and it differs.
    let swapped = a[0] & (differ ^ b[0]);
    return Word((a[0] ^ b[0]) | swapped, a[1] ^ differ ^ swapped, swapped ^ b[2]);
}

fn flips(word: Word) -> u32 {
    return word[1] ^ word[2];
}

fn live(word: Word) -> u32 {
    return word[0] | flips(word);
}

// Stored planes are the bits of turn + 3 * flip, where the turn comes first.
fn decode(bits: Word) -> Word {
    return Word((bits[0] ^ bits[1]) | bits[2], bits[1] | (bits[2] & bits[0]), (bits[1] | bits[2]) & ~bits[0]);
}

fn encode(word: Word) -> Word {
    let forwards = word[0] & ~word[1];
    let backwards = word[0] & word[1];
    return Word(forwards ^ flips(word), (flips(word) & ~word[0]) | (backwards & ~flips(word)), flips(word) & word[0]);
}
