// Compares each board with a copy, before every generation of a round.
//
// A lane sees only its own cells, and does not wait to hear of the rest. It notes a bit for each generation in which
// they differ, and ORs those into its board's. `match.wgsl` then finds the first bit that no lane has set.

@group(0) @binding(Binding_Differences) var<storage, read_write> differences: array<atomic<u32>>;

// The generations of the round before this pass.
var<private> watched: u32;
var<private> unreported: u32;

fn report_differences(turn: u32) {
    if unreported != 0u {
        atomicOr(&differences[held.slot * job.difference_words + (watched + turn) / 32u], unreported);
    }
    unreported = 0u;
}

fn differing_bits(first: Row, second: Row) -> u32 {
    var differing = 0u;
#for word in OWN_WORDS
    {
        // A state can have several forms while it is stepped.
        let stored = array(encode(first[$word]), encode(second[$word]));
#for plane in PLANES
        differing |= (stored[0][$plane] ^ stored[1][$plane]) & bits_inside($word);
#end
    }
#end
    return differing;
}

fn watch(first: ptr<function, Rows>, second: ptr<function, Rows>, turn: u32) {
    var differing = 0u;
#for line in ROWS
#if HAS_SPARE_ROWS
    differing |= select(0u, differing_bits((*first)[$line], (*second)[$line]), is_own_row($line));
#else
    differing |= differing_bits((*first)[$line], (*second)[$line]);
#end
#end
    let bit = (watched + turn) % 32u;
    unreported |= u32(differing != 0u) << bit;
    if bit == 31u {
        report_differences(turn);
    }
}
