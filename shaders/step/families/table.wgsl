// A rule table: as a circuit if that is small, and otherwise as a LOOKUP for each cell, in its diagram or its MASKS.
#include step/families/whole_cells.wgsl
#include step/families/plain_encoding.wgsl

#if LOOKUP
#include step/rule_data.wgsl

#if MASKS
#include step/families/table_masks.wgsl
#else
#include step/families/table_diagram.wgsl
#end

#if WRITES_OUT_LOOKUPS
// In each byte, bit i of word j becomes bit j of word i. So bit planes become a byte for each cell, and back.
fn transposed_bits(given: array<u32, 8>) -> array<u32, 8> {
    var words = given;
#for stage in 3
#for pair in 4
    {
        const APART = 1u << $stage;
        const LOW = $pair / APART * 2u * APART + $pair % APART;
        const MASK = array(0x55555555u, 0x33333333u, 0x0f0f0f0fu)[$stage];
        let low = words[LOW];
        let high = words[LOW + APART];
        words[LOW] = (low & MASK) | ((high << APART) & ~MASK);
        words[LOW + APART] = ((low >> APART) & MASK) | (high & ~MASK);
    }
#end
#end
    return words;
}

fn bytes_of(word: Word) -> array<u32, 8> {
    var planes: array<u32, 8>;
#for plane in PLANES
    planes[$plane] = word[$plane];
#end
    return transposed_bits(planes);
}

// With no loop, the compiler turns each word into bytes only once, for all the neighbours that read it.
fn next_state(nine: Nine) -> Word {
#for place in 9
    let bytes$place = bytes_of(nine[$place]);
#end
    var states: array<u32, 8>;
#for bit in 8
    states[$bit] = look_up_four(array(bytes0[$bit], bytes1[$bit], bytes2[$bit], bytes3[$bit], bytes4[$bit], bytes5[$bit], bytes6[$bit], bytes7[$bit], bytes8[$bit]));
#end
    let planes = transposed_bits(states);
    var next: Word;
#for plane in PLANES
    next[$plane] = planes[$plane];
#end
    return next;
}
#else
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
#end
#else
fn next_state(nine: Nine) -> Word {
    $NEXT_STATE
}
#end
