// Checks that nothing has come near a soup's removed ships, and lists the tiles whose groups are to be looked up:
// all of them if its population repeats, or else those far out that may hold an escaping ship.
#include soup_batch/state.wgsl
#include soup_batch/listing.wgsl
#include soup_batch/ships.wgsl

@group(0) @binding(4) var<storage, read_write> jobs: array<vec2<u32>>;

// Looking for ships in more rows or columns of tiles than this would cost more than it is likely to save.
const MOST_OUTER_LINES = 6u;

// Whether a tile that had live cells lies near a ship's course since the last check, or in the coming round.
fn is_ship_approached(soup: u32, round: u32) -> bool {
    // Cells spread by up to 8 in a round, and those 2 apart share a neighbour. The half absorbs any rounding.
    const CLEARANCE = 10.5;
    let since = 8.0 * f32(round - states[soup].ships_checked);
    let count = states[soup].ship_count;
    var near = 0u;
    for (var number = 0u; number < count; number++) {
        let ship = states[soup].ships[number];
        let shape = table.shapes[ship.shape];
        let speed = vec2<f32>(shape.travel) / f32(shape.period);
        let low = vec2<f32>(ship.corner) + shape.low + min(-since * speed, 8.0 * speed) - CLEARANCE;
        let high = vec2<f32>(ship.corner) + shape.high + max(-since * speed, 8.0 * speed) + CLEARANCE;
        let first = vec2<u32>(clamp(low / 16.0, vec2(0.0), vec2(31.0)));
        let last = vec2<u32>(clamp(high / 16.0, vec2(0.0), vec2(31.0)));
        for (var y = first.y; y <= last.y; y++) {
            near |= load_row(soup, y).next.w & bits_between(first.x, last.x);
        }
    }
    return near != 0u;
}

// The columns and rows of the live tiles within these.
fn occupied_within(soup: u32, tiles: vec2<u32>) -> vec2<u32> {
    var occupied = vec2(0u);
    for (var rows = tiles.y; rows != 0u; rows &= rows - 1u) {
        let y = countTrailingZeros(rows);
        let columns = load_row(soup, y).next.z & tiles.x;
        occupied |= vec2(columns, u32(columns != 0u) << y);
    }
    return occupied;
}

// The first of some lines, or the last.
fn end_line(lines: u32, is_last: bool) -> u32 {
    return lines & (1u << (select(countTrailingZeros(lines), firstLeadingBit(lines), is_last) & 31u));
}

// An outermost live tile and those that it cannot be parted from by empty ones, or none if they are too many. The
// sides take turns, so that one with other things than ships blocks no other.
fn outer_tiles(soup: u32, occupied: vec2<u32>, round: u32, middle: u32) -> vec2<u32> {
    let sides = vec4(end_line(occupied.x, false), end_line(occupied.x, true), end_line(occupied.y, false), end_line(occupied.y, true));
    let possible = dot(select(vec4(0u), vec4(0x11u, 0x22u, 0x44u, 0x88u), (sides & vec4(~middle)) != vec4(0u)), vec4(1u));
    let turn = (round * 0x9e3779b1u) >> 29u;
    let side = (turn + countTrailingZeros(possible >> (turn % 4u))) % 4u;
    let line = select(vec2(ALL, sides[side]), vec2(sides[side], occupied.y), side < 2u);
    let along = occupied_within(soup, select(vec2(0u), line, possible != 0u));
    var tiles = vec2(end_line(along.x, turn >= 4u), end_line(along.y, turn >= 4u));
    loop {
        let near = vec2(with_neighbours(tiles.x), with_neighbours(tiles.y));
        let grown = occupied_within(soup, vec2(with_neighbours(near.x), with_neighbours(near.y)));
        if all(grown == tiles) {
            break;
        }
        tiles = select(grown, vec2(0u), max(countOneBits(grown.x), countOneBits(grown.y)) > MOST_OUTER_LINES);
    }
    return tiles;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    reset_next_launch(id.x);
    let soup = id.x;
    if soup >= arrayLength(&states) {
        return;
    }
    states[soup].examined = vec2(0u);
    let stage = states[soup].stage;
    if stage == SHIP_APPROACHED {
        states[soup].stage = DISTURBED;
    }
    if stage != STEPPING && stage != REGULAR && stage != AT_LIMIT && stage != NEAR_RIM {
        return;
    }
    let round = states[soup].round;
    advance_ships(soup, round);
    if is_ship_approached(soup, round) {
        states[soup].stage = SHIP_APPROACHED;
        return;
    }
    states[soup].ships_checked = round;
    var occupied = vec2(0u);
    for (var y = 1u; y < 31u; y++) {
        let next = load_row(soup, y).next;
        let tiles = next.z;
        store_next(soup, y, next.xyzz);
        occupied |= vec2(tiles, u32(tiles != 0u) << y);
    }

    var examined = occupied;
    if stage != REGULAR {
        if stage == AT_LIMIT || states[soup].is_mid_round != 0u || round == 0u {
            return;
        }
        let is_far_only = stage == NEAR_RIM || states[soup].keeps_ships != 0u;
        examined = outer_tiles(soup, occupied, round, select(bits_between(14u, 18u), ~with_neighbours(BESIDE_RIM), is_far_only));
    }
    var count = 0u;
    var resting = 0u;
    for (var rows = examined.y; rows != 0u; rows &= rows - 1u) {
        let row = load_row(soup, countTrailingZeros(rows));
        count += countOneBits(row.next.z & examined.x);
        resting |= row.next.z & examined.x & ~row.now.x;
    }
    if stage != REGULAR && (count == 0u || resting != 0u) {
        return;
    }
    states[soup].examined = examined;
    atomicStore(&states[soup].group_count, 0u);
    var job = reserve_jobs(count);
    for (var rows = examined.y; rows != 0u; rows &= rows - 1u) {
        let y = countTrailingZeros(rows);
        for (var tiles = load_row(soup, y).next.z & examined.x; tiles != 0u; tiles &= tiles - 1u) {
            jobs[job].x = job_of(soup, round, y) | countTrailingZeros(tiles);
            job++;
        }
    }
}
