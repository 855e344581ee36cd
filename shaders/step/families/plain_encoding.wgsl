// For a family that steps its states just as they are stored.

fn decode(word: Word) -> Word {
    return word;
}

fn encode(word: Word) -> Word {
    return word;
}
