// For families whose cells show their neighbours one bit, and are stepped as they are stored.
alias Seen = u32;

fn shifted(low: Seen, high: Seen, bits: u32) -> Seen {
    return (low >> bits) | (high << (32u - bits));
}

fn decode(word: Word) -> Word {
    return word;
}

fn encode(word: Word) -> Word {
    return word;
}
