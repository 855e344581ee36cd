// Any group, as the bits of its turn and then whether it flips. The gates are derived from its Cayley table.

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

fn decode(a: Word) -> Word {
    $DECODE
}

fn encode(a: Word) -> Word {
    $ENCODE
}
