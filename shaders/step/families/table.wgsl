// A rule table: as a circuit if that is small, and otherwise as a LOOKUP for each cell, in its diagram or its MASKS.
#include step/families/whole_cells.wgsl

#if LOOKUP
#include step/rule_data.wgsl

#if MASKS
#include step/families/table_masks.wgsl
#else
// Walks down the rule's decision diagram, for the cell whose states are in one byte of each word.
fn look_up(bytes: array<u32, 9>, shift: u32) -> u32 {
    var states: array<u32, 9>;
#for place in 9
    states[$place] = (bytes[$place] >> shift) & 0xffu;
#end
    var node = 0u;
    $WALK
    return node;
}

fn look_up_four(bytes: array<u32, 9>) -> u32 {
    var states = 0u;
#for byte in 4
    states |= look_up(bytes, 8 * $byte) << (8 * $byte);
#end
    return states;
}
#end

// Each turn gathers the states of four cells, eight bits apart, into the bytes of a word.
fn next_state(nine: Nine) -> Word {
    const LOW_BITS = 0x01010101u;
    var next: Word;
    for (var bit = 0u; bit < 8u; bit++) {
        var bytes: array<u32, 9>;
#for place in 9
#for plane in PLANES
        bytes[$place] |= ((nine[$place][$plane] >> bit) & LOW_BITS) << $plane;
#end
#end
        let states = look_up_four(bytes);
#for plane in PLANES
        next[$plane] |= ((states >> $plane) & LOW_BITS) << bit;
#end
    }
    return next;
}
#else
fn next_state(nine: Nine) -> Word {
    $NEXT_STATE
}
#end
