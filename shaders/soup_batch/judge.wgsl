// Acts on what was looked up: removes escaping ships, counts a settled soup's objects, or sends its cells to the
// host. A soup that has ended is replaced by the next in the queue. One invocation does one soup.
#include soup_batch/state.wgsl
#include soup_batch/input.wgsl
#include soup_batch/output.wgsl
#include soup_batch/listing.wgsl
#include soup_batch/shapes.wgsl
#include soup_batch/settled.wgsl

// The jobs of `tidy.wgsl`.
@group(0) @binding(4) var<storage, read_write> jobs: array<vec2<u32>>;

// The kinds of record. `soup_batch/report.rs` has their layout.
const COUNTED_RECORD = 1u;
const QUESTION_RECORD = 2u;
const AT_LIMIT_RECORD = 3u;
const OUTGROWN_RECORD = 4u;
const DISTURBED_RECORD = 5u;
const HEADER_WORDS = 11u;
const TILE_WORDS = 1u + 8u * $PLANES;

// The shapes of the groups and then of the ships. A group that is among the ships has none.
fn shape_at(soup: u32, groups: u32, number: u32) -> u32 {
    if number < groups {
        return states[soup].groups[number].y;
    }
    return states[soup].ships[number - groups].shape;
}

// How many objects a settled soup has, or ALL if the host must count them.
fn countable_objects(soup: u32, groups: u32, ships: u32) -> u32 {
    let index = states[soup].index;
    var objects = 0u;
    for (var number = 0u; number < groups + ships; number++) {
        let shape = shape_at(soup, groups, number);
        let first = table.shapes[shape].first_soup;
        if index.y < first.y || (index.y == first.y && index.x < first.x) {
            return ALL;
        }
        objects += table.shapes[shape].objects;
    }
    return objects;
}

// Removes the ships that were set apart, if the table can follow them all.
fn remove_ships(soup: u32, ships: u32) -> bool {
    var population = 0u;
    var vary = 0u;
    for (var number = states[soup].ship_count; number < ships; number++) {
        let shape = states[soup].ships[number].shape;
        let later = table.shapes[shape].later;
        if later == 0u {
            return false;
        }
        population += table.shapes[shape].population;
        vary |= later ^ shape;
    }
    states[soup].ship_count = ships;
    states[soup].population -= population;
    states[soup].ship_population += population;
    states[soup].ships_vary |= vary;
    return true;
}

struct Verdict {
    record: u32,
    // For a soup that has settled.
    groups: u32,
    ships: u32,
    objects: u32,
    removes_ships: bool,
}

// For a soup some or all of whose groups were looked up.
fn verdict_on_groups(soup: u32, is_whole: bool) -> Verdict {
    let unknown = Verdict(select(0u, QUESTION_RECORD, is_whole), 0u, 0u, 0u, false);
    let groups = atomicLoad(&states[soup].group_count);
    if groups > MOST_GROUPS {
        return unknown;
    }
    let ships = set_ships_apart(soup, groups);
    let staying = groups + states[soup].ship_count - ships;
    if ships > MOST_SHIPS || (!is_whole && staying != 0u) {
        return unknown;
    }
    let max_period = clamp(states[soup].round, 32u, $MAX_PERIOD);
    var is_known = join_near_groups(soup, groups, staying, max_period);
    for (var number = 0u; number < ships && is_whole; number++) {
        is_known &= table.shapes[states[soup].ships[number].shape].period <= max_period;
    }
    if !is_known {
        return unknown;
    }
    let worst = worst_encounter(soup, ships, staying);
    if !is_whole || worst == MEETING {
        return Verdict(0u, 0u, 0u, 0u, worst == APART && remove_ships(soup, ships));
    }
    let objects = countable_objects(soup, groups, ships);
    if worst == UNSURE || objects == ALL {
        return unknown;
    }
    return Verdict(COUNTED_RECORD, groups, ships, objects, false);
}

// Returns where the record's tiles go, or 0 if the output is full.
fn write_record(soup: u32, verdict: Verdict, has_cells: bool) -> u32 {
    var tiles = 0u;
    for (var y = 1u; y < 31u && has_cells; y++) {
        tiles += countOneBits(load_row(soup, y).next.z);
    }
    let ships = select(0u, states[soup].ship_count, has_cells);
    let length = HEADER_WORDS + 3u * ships + TILE_WORDS * tiles;
    let first = atomicAdd(&output.reserved, length);
    if first + length > arrayLength(&output.words) {
        return 0u;
    }
    atomicMax(&output.written, first + length);
    let question = states[soup].questions + 1u;
    states[soup].questions = question;
    let index = states[soup].index;
    let population = states[soup].population + states[soup].ship_population;
    let header = array(verdict.record, soup, question, index.x, index.y, states[soup].round, population, verdict.objects, ships, tiles, states[soup].keeps_ships);
#for word in 11
    output.words[first + $word] = header[$word];
#end
    var place = first + HEADER_WORDS;
    for (var number = 0u; number < ships; number++) {
        let ship = states[soup].ships[number];
        output.words[place] = ship.shape;
        output.words[place + 1u] = u32(ship.corner.x);
        output.words[place + 2u] = u32(ship.corner.y);
        place += 3u;
    }
    return place;
}

// Returns the columns and rows of the new soup's tiles, or none if the queue is empty.
fn start_next(soup: u32) -> vec2<u32> {
    let start = atomicAdd(&output.taken, 1u);
    if i32(input.queued - start) <= 0 {
        atomicSub(&output.taken, 1u);
        states[soup].stage = VACANT;
        return vec2(0u);
    }
    let first = input.corner / 16u;
    let last = (input.corner + input.size - 1u) / 16u;
    let tiles = vec2(bits_between(first.x, last.x), bits_between(first.y, last.y));
    states[soup].stage = READY;
    states[soup].round = 0u;
    states[soup].population = 0u;
    states[soup].live_rows = with_neighbours(with_neighbours(tiles.y));
    states[soup].pending_jobs = countOneBits(with_neighbours(tiles.x)) * countOneBits(with_neighbours(tiles.y));
    states[soup].next_check = 0u;
    states[soup].index = vec2(start_word(start, 0u), start_word(start, 1u));
    states[soup].start = start;
    states[soup].keeps_ships = start_word(start, 2u);
    states[soup].ship_count = 0u;
    states[soup].ship_population = 0u;
    states[soup].ships_vary = 0u;
    states[soup].ships_checked = 0u;
    return tiles;
}

// What happens to a soup's tiles. The sets are columns and rows.
struct Tidying {
    // Where the live tiles are copied to, if anywhere.
    sent_to: u32,
    cleared: vec2<u32>,
    filled: vec2<u32>,
}

fn in_row(tiles: vec2<u32>, y: u32) -> u32 {
    return select(0u, tiles.x, ((tiles.y >> y) & 1u) != 0u);
}

// The tiles of a row that are sent, cleared and filled. A tile's other side can have cells if it has just changed.
fn tidied_in(row: Row, y: u32, tidying: Tidying) -> vec3<u32> {
    let sent = select(0u, row.next.z, tidying.sent_to != 0u);
    return vec3(sent, (row.next.z | row.now.z) & in_row(tidying.cleared, y), in_row(tidying.filled, y));
}

fn list_tidying(soup: u32, round: u32, tidying: Tidying) {
    var count = 0u;
    for (var y = 0u; y < 32u; y++) {
        let tiles = tidied_in(load_row(soup, y), y, tidying);
        count += countOneBits(tiles.x | tiles.y | tiles.z);
    }
    var job = reserve_jobs(count);
    var sent_to = tidying.sent_to;
    let has_ended = all(tidying.cleared == vec2(ALL));
    let stepped = vec2(with_neighbours(tidying.filled.x), with_neighbours(tidying.filled.y));
    for (var y = 0u; y < 32u; y++) {
        var row = load_row(soup, y);
        let tiles = tidied_in(row, y, tidying);
        for (var rest = tiles.x | tiles.y | tiles.z; rest != 0u; rest &= rest - 1u) {
            let x = countTrailingZeros(rest);
            let flags = (tiles >> vec3(x)) & vec3(1u);
            jobs[job] = vec2(job_of(soup, round, y) | x, ((flags.x * sent_to) << 2u) | (flags.y << 1u) | flags.z);
            sent_to += flags.x * TILE_WORDS;
            job++;
        }
        row.next &= ~vec4(0u, 0u, tiles.yy);
        if has_ended {
            row = Row(vec4(in_row(stepped, y)), vec4(0u, 0u, tiles.zz));
        }
        store_row(soup, y, row);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    reset_next_launch(id.x);
    let soup = id.x;
    if soup >= arrayLength(&states) {
        return;
    }
    let stage = states[soup].stage;
    let round = states[soup].round;
    let examined = states[soup].examined;
    var verdict: Verdict;
    if stage == REGULAR || examined.x != 0u {
        verdict = verdict_on_groups(soup, stage == REGULAR);
    }
    verdict.record = select(verdict.record, QUESTION_RECORD, stage == UNKNOWN);
    verdict.record = select(verdict.record, AT_LIMIT_RECORD, stage == AT_LIMIT);
    verdict.record = select(verdict.record, OUTGROWN_RECORD, stage == OUTGROWN);
    verdict.record = select(verdict.record, DISTURBED_RECORD, stage == DISTURBED);

    // An answer is twice the question's number, and 1 more if the soup runs on.
    let answer = input.words[soup] - 2u * states[soup].questions;
    if (stage == ASKED && answer == 1u) || (stage == REGULAR && verdict.record == 0u) || stage == NEAR_RIM {
        states[soup].stage = READY;
    }
    var has_ended = stage == ASKED && answer == 0u;
    var tidying = Tidying(0u, select(vec2(0u), examined, verdict.removes_ships), vec2(0u));
    if verdict.record != 0u {
        let asks = verdict.record == QUESTION_RECORD;
        let has_cells = asks || verdict.record == AT_LIMIT_RECORD;
        let tiles_at = write_record(soup, verdict, has_cells);
        if asks {
            states[soup].stage = select(ASKED, UNKNOWN, tiles_at == 0u);
        }
        // It tries again until a submission has room.
        if tiles_at == 0u {
            return;
        }
        for (var number = 0u; number < verdict.groups + verdict.ships; number++) {
            atomicAdd(&output.counts[shape_at(soup, verdict.groups, number)], 1u);
        }
        tidying.sent_to = select(0u, tiles_at, has_cells);
        has_ended = !asks;
    }
    if has_ended || stage == VACANT {
        tidying.filled = start_next(soup);
        tidying.cleared = select(vec2(0u), vec2(ALL), has_ended || tidying.filled.x != 0u);
    }
    if (tidying.sent_to | tidying.cleared.x) != 0u {
        list_tidying(soup, round, tidying);
    }
}
