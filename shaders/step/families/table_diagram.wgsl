// Walks four cells down a table's decision diagram, which `gpu/step/table.rs` has merged into a few lookups.

#if SHARES_TABLE
// A card reads scattered words several times faster from shared memory.
var<workgroup> shared_table: array<u32, $TABLE_TURNS * $LANES>;

fn share_table(lane: u32) {
#for turn in TABLE_TURNS
    shared_table[$turn * $LANES + lane % $LANES] = rule_data[$turn * $LANES + lane];
#end
    workgroupBarrier();
}

fn table_word(at: u32) -> u32 {
    return shared_table[at % ($TABLE_TURNS * $LANES)];
}
#else
fn table_word(at: u32) -> u32 {
    return rule_data[at];
}
#end

// The last lookup has several states in each word.
fn next_state_at(entry: u32) -> u32 {
    const BITS = 32u / $STATES_A_WORD;
    return (table_word(entry / $STATES_A_WORD) >> (entry * BITS % 32u)) % (1u << BITS);
}

// Two of a word's bytes, with half a word each.
fn halves_with(bytes: u32, byte: u32) -> u32 {
    return (bytes >> (8u * (byte % 2u))) & 0x00ff00ffu;
}

fn half_with(pair: u32, byte: u32) -> u32 {
    return (pair >> (16u * (byte / 2u))) & 0xffffu;
}

// Each cell has its states in one byte of every word, and gets that byte of the result.
fn look_up_four(bytes: array<u32, 9>) -> u32 {
    var states = 0u;
#for byte in 4
    {
        const BYTE = $byte;
        states |= $WALK << (8u * BYTE);
    }
#end
    return states;
}
