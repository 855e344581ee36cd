// Matches four cells against a table's transitions. `rule/table/masks.rs` describes the blocks of masks.

fn rule_words(at: vec4<u32>) -> vec4<u32> {
    return vec4(rule_data[at.x], rule_data[at.y], rule_data[at.z], rule_data[at.w]);
}

// Each cell has its states in one byte of every word, and gets that byte of the result.
fn look_up_four(bytes: array<u32, 9>) -> u32 {
    const SHIFTS = vec4(0u, 8u, 16u, 24u);
    const PLACES = array($PLACES);
#for input in INPUTS
    var state$input = (vec4(bytes[PLACES[$input]]) >> SHIFTS) & vec4(0xffu);
#end
    $SORT
    var next = state0;
    var start = rule_words(state0 + $FIRST_BLOCK + $LINKS);
    // A cell that is done waits at block 0, which matches nothing.
    while any(start != vec4(0u)) {
#for block in BLOCKS_A_TURN
        {
            var matching = vec4(0xffffffffu);
#for input in INPUTS
            matching &= rule_words(start + state$input + $input * $STATES);
#end
            let has_match = matching != vec4(0u);
            // One word is read: the first match's next state, or else the link to the next block.
            let word = rule_words(start + select(state0 + $LINKS, firstTrailingBit(matching) + $NEXT_STATES, has_match));
            next = select(next, word, has_match);
            start = select(word, vec4(0u), has_match);
        }
#end
    }
    return dot(next << SHIFTS, vec4(1u));
}
