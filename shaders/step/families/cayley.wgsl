// Any group, on the bits of its states. The gates look up 32 products in its Cayley table at once.

fn product(a: Word, b: Word) -> Word {
    $PRODUCT
}

fn live(word: Word) -> u32 {
    var any_bit = 0u;
#for plane in PLANES
    any_bit |= word[$plane];
#end
    return any_bit;
}

fn decode(bits: Word) -> Word {
    return bits;
}

fn encode(word: Word) -> Word {
    return word;
}
