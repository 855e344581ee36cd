// Moves a soup that has stopped on to its next stage, and writes any record of it. One lane does one soup.
#include soup_batch/state.wgsl
#include soup_batch/exchange.wgsl

const TILE_WORDS = 1u + 48u * $PLANES;

// Returns whether there was room for it. A record that has cells leaves room for `send.wgsl` to add the tiles.
fn write_record(soup: u32, kind: u32, has_cells: bool) -> bool {
    let ships = select(0u, soups[soup].ship_count, has_cells);
    let tiles = select(0u, atomicLoad(&soups[soup].occupied_tiles), has_cells);
    let cycle = soups[soup].round / 8u;
    let cycles = select(0u, HISTORY_CYCLES - 1u, kind == Stage_HandedOver && cycle >= HISTORY_CYCLES);
    let length = $RECORD_WORDS + 2u * cycles + 4u * ships + TILE_WORDS * tiles;
    if ships + tiles != 0u && atomicAdd(&output.sent, 1u) >= input.most_sent {
        return false;
    }
    let first = atomicAdd(&output.reserved, length);
    if first + length > input.output_room {
        return false;
    }
    atomicMax(&output.written, first + length);
    soups[soup].records++;
    let index = soups[soup].index;
    // The fields of `Record`, in `gpu/layouts/soups.rs`.
    let record = array(kind, soup, soups[soup].records, index.x, index.y, soups[soup].round, soups[soup].population, atomicLoad(&soups[soup].objects), soups[soup].caution, soups[soup].has_exploded, cycles, ships, tiles);
    var place = 2u * arrayLength(&soups) + first;
#for word in RECORD_WORDS
    output.words[place + $word] = record[$word];
#end
    place += $RECORD_WORDS;
    for (var ago = 1u; ago <= cycles; ago++) {
        let both = soups[soup].history[(cycle - ago) % HISTORY_CYCLES];
        output.words[place] = both.x;
        output.words[place + 1u] = both.y;
        place += 2u;
    }
    for (var number = 0u; number < ships; number++) {
        let ship = soups[soup].ships[number];
        let words = vec4(vec2<u32>(ship.corner), ship.shape, ship.round);
#for word in 4
        output.words[place + $word] = words[$word];
#end
        place += 4u;
    }
    atomicStore(&soups[soup].sent_to, place);
    return true;
}

// The stage that follows, once any record is written.
fn next_stage(soup: u32, stage: u32) -> u32 {
    let flags = atomicLoad(&soups[soup].flags);
    let checked = select(select(Stage_Counted, Stage_Running, (flags & HAS_COLLISION) != 0u), Stage_Asking, (flags & NEEDS_HOST) != 0u);
    // An answer is twice the number of the record that asked, and 1 more if the soup runs on.
    let answer = input.words[soup] - 2u * soups[soup].records;
    let answered = select(select(Stage_Asked, Stage_Running, answer == 1u), Stage_Ended, answer == 0u);
    return select(select(select(Stage_Ended, Stage_HandedOver, stage == Stage_AtLimit), answered, stage == Stage_Asked), checked, stage == Stage_Checking);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let soup = id.x;
    let stage = soups[soup].stage;
    if soup >= arrayLength(&soups) || stage <= Stage_Running {
        return;
    }
    var next = next_stage(soup, stage);
    var kind = select(next, stage, next == Stage_Ended);
    var has_cells = next == Stage_Asking || next == Stage_HandedOver;
    if has_cells && TILE_WORDS * atomicLoad(&soups[soup].occupied_tiles) > arrayLength(&output.words) / 2u {
        // It could never be sent, so the host has to run it.
        next = Stage_Ended;
        kind = Stage_Outgrown;
        has_cells = false;
    }
    let round = soups[soup].round;
    let is_notable = round >= input.notable_round || soups[soup].population >= input.notable_population;
    let has_record = has_cells || (kind >= Stage_Approached && kind <= Stage_Outgrown) || (kind == Stage_Counted && is_notable);
    // Without room for its record, it tries again in the next cycle.
    if has_record && !write_record(soup, kind, has_cells) {
        return;
    }
    soups[soup].stage = next;
    if next == Stage_Counted && !has_record {
        atomicAdd(&output.counted, 1u);
        atomicAdd(&output.counted_cycles, round / 8u);
    }
}
