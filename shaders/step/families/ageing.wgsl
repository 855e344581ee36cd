// The states of a cell that is born, survives or dies, with two states or as GENERATIONS.

// Only state 1 is alive.
fn alive_in(word: Word) -> u32 {
    var older = 0u;
#for plane in PLANES
    older |= select(word[$plane], 0u, $plane == 0);
#end
    return word[0] & ~older;
}

#if GENERATIONS
// Every cell that is born, fails or is already dying counts up by one, and the last state wraps to 0.
fn next_state(cell: Word, will_live: u32) -> Word {
#if OWN_RULES
    let LAST = own_states - 1u;
#else
    const LAST = $STATES - 1;
#end
    var older = 0u;
    // No state is above LAST, so a state that has all of LAST's one bits is LAST.
    var is_last = ~0u;
#for plane in PLANES
    older |= select(cell[$plane], 0u, $plane == 0);
    is_last &= select(~0u, cell[$plane], ((LAST >> $plane) & 1) == 1);
#end
#if OWN_RULES
    let kept = ~is_last;
#else
    // With a power of two of states, the count wraps by itself.
    let kept = select(~is_last, ~0u, (LAST & $STATES) == 0);
#end
    var carry = older | (will_live ^ cell[0]);
    var next: Word;
#for plane in PLANES
    next[$plane] = (cell[$plane] ^ carry) & kept;
    carry &= cell[$plane];
#end
    return next;
}
#else
fn next_state(cell: Word, will_live: u32) -> Word {
    return Word(will_live);
}
#end
