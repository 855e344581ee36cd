// Says whether a soup's groups have settled, by the same steps as `ObjectFinder::settled`. Wherever that could
// give another answer, this gives UNSURE, and the host decides.
#include soup_batch/near_groups.wgsl

const APART = 0u;
const MEETING = 1u;
const UNSURE = 2u;

fn placed(group: vec2<u32>, round: u32) -> Placed {
    return Placed(vec2(i32(group.x & 0xffffu), i32(group.x >> 16u)), group.y, round);
}

fn relative_travel(one: Shape, other: Shape) -> vec2<i32> {
    return other.travel * i32(one.period) - one.travel * i32(other.period);
}

// Whether something that starts at 0 with this speed is ever between `least` and `most` along both axes at once.
fn ever_between(least: vec2<f32>, most: vec2<f32>, speed: vec2<f32>) -> bool {
    let is_still = speed == vec2(0.0);
    let a = least / select(speed, vec2(1.0), is_still);
    let b = most / select(speed, vec2(1.0), is_still);
    let begins = select(min(a, b), vec2(0.0), is_still);
    let ends = select(max(a, b), vec2(1e30), is_still);
    let is_beside = is_still & ((least > vec2(0.0)) | (most < vec2(0.0)));
    return !any(is_beside) && max(0.0, max(begins.x, begins.y)) <= min(ends.x, ends.y);
}

// Whether a ship's box ever comes near another's. The offset is from the other's corner to its own.
fn encounter(ship: Shape, shape: Shape, corners_apart: vec2<i32>) -> u32 {
    let offset = vec2<f32>(corners_apart);
    let least = offset + ship.low - shape.high - 2.5;
    let most = offset + ship.high - shape.low + 2.5;
    let travel = relative_travel(ship, shape);
    let speed = vec2<f32>(travel) / f32(ship.period * shape.period);
    // The host rounds differently, so a graze is left to it.
    let doubt = 0.01 + 1e-5 * (abs(offset.x) + abs(offset.y));
    let surely = ever_between(least + doubt, most - doubt, speed) && any(travel != vec2(0));
    return select(APART, select(UNSURE, MEETING, surely), ever_between(least - doubt, most + doubt, speed));
}

// Moves the ships among the groups to the places after the removed ones. Returns how many ships there then are.
fn set_ships_apart(soup: u32, count: u32) -> u32 {
    var ships = states[soup].ship_count;
    let round = states[soup].round;
    for (var number = 0u; number < count; number++) {
        let group = states[soup].groups[number];
        if any(table.shapes[group.y].travel != vec2(0)) {
            if ships < MOST_SHIPS {
                states[soup].ships[ships] = placed(group, round);
            }
            states[soup].groups[number].y = 0u;
            ships++;
        }
    }
    return ships;
}

// The worst encounter of any of the first `ships` ships with another, or with one of the first `count` boxes.
fn worst_encounter(soup: u32, ships: u32, count: u32) -> u32 {
    // The removed ships are known never to meet.
    let removed = states[soup].ship_count;
    var worst = APART;
    for (var number = select(0u, removed, count == 0u); number < ships; number++) {
        let ship = states[soup].ships[number];
        let shape = table.shapes[ship.shape];
        let others = select(number, 0u, number < removed);
        for (var other = 0u; other < others; other++) {
            let second = states[soup].ships[other];
            worst = max(worst, encounter(shape, table.shapes[second.shape], ship.corner - second.corner));
        }
        for (var other = 0u; other < count; other++) {
            let box = load_box(soup, other);
            var still: Shape;
            still.high = vec2<f32>(box.high - box.low);
            still.period = 1u;
            worst = max(worst, select(encounter(shape, still, ship.corner - box.low), APART, box.period == 0u));
        }
    }
    return worst;
}
