// Any group. An element is the bits of a few exponents, which `gpu/step/group.rs` chooses. The gates are
// derived from the Cayley table.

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
