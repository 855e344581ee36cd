// Says whether a soup's groups have settled, by the same steps as `ObjectFinder::settled`. Wherever that could
// give another answer, this gives UNSURE, and the host decides.

const APART = 0u;
const MEETING = 1u;
const UNSURE = 2u;

// These mark the start and the end of a joined shape's labels.
const JOINED = 0x80000000u;
const END = ALL;

// Lavapipe ends loops silently after 65,535 turns in all, so the two that can be long are cut off before that.
const MOST_TURNS = 20000u;
var<private> turns: u32;

fn placed(group: vec2<u32>, round: u32) -> Placed {
    return Placed(vec2(i32(group.x & 511u), i32(group.x >> 18u)), group.y, round);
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

// Whether a ship's box ever comes near another group's.
fn encounter(ship: Shape, corner: vec2<i32>, other: Placed) -> u32 {
    let shape = table.shapes[other.shape];
    let offset = vec2<f32>(corner - other.corner);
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

fn sort_groups(soup: u32, count: u32) {
    for (var number = 1u; number < count; number++) {
        let group = states[soup].groups[number];
        var place = number;
        for (; place > 0u && turns < MOST_TURNS; place--) {
            let before = states[soup].groups[place - 1u];
            if before.x < group.x {
                break;
            }
            states[soup].groups[place] = before;
            turns++;
        }
        states[soup].groups[place] = group;
    }
}

// From the last group to the first, joins each with the later ones that stay near it, unless both are still.
// Returns whether the table had every shape, with a period in the limit.
fn join_near_groups(soup: u32, count: u32, max_period: u32) -> bool {
    var number = count;
    while number > 0u && turns < MOST_TURNS {
        let group = states[soup].groups[number - 1u];
        let own = placed(group, 0u);
        let shape = table.shapes[own.shape];
        if shape.period > max_period {
            return false;
        }
        let low = vec2<f32>(own.corner) + shape.low - 2.5;
        let high = vec2<f32>(own.corner) + shape.high + 2.5;
        var node = ROOT;
        var left = own.corner.x;
        for (var later = number; later < count && own.shape != 0u; later++) {
            let other = placed(states[soup].groups[later], 0u);
            let corner = vec2<f32>(other.corner);
            turns++;
            if corner.y - $MOST_OVERHANG > high.y {
                break;
            }
            let is_near = all(corner + table.shapes[other.shape].low <= high) && all(corner + table.shapes[other.shape].high >= low);
            if other.shape != 0u && is_near && max(shape.period, table.shapes[other.shape].period) > 1u {
                let offset = vec2<u32>(other.corner - own.corner);
                if node == ROOT {
                    node = child_of(ROOT, JOINED | own.shape);
                }
                node = child_of(child_of(node, other.shape), (offset.y << 16u) | (offset.x & 0xffffu));
                left = min(left, other.corner.x);
                states[soup].groups[later].y = 0u;
            }
        }
        if node == ROOT {
            number--;
            continue;
        }
        let joined = table.nodes[child_of(node, END)].shape;
        if joined == 0u {
            return false;
        }
        states[soup].groups[number - 1u] = vec2((group.x & ~511u) | u32(left), joined);
    }
    return turns < MOST_TURNS;
}

// The worst encounter of any of the first `ships` ships with another, or with one of the first `count` groups.
fn worst_encounter(soup: u32, ships: u32, count: u32) -> u32 {
    // The removed ships are known never to meet.
    let removed = states[soup].ship_count;
    var worst = APART;
    for (var number = select(0u, removed, count == 0u); number < ships; number++) {
        let ship = states[soup].ships[number];
        let shape = table.shapes[ship.shape];
        let others = select(number, 0u, number < removed);
        for (var other = 0u; other < others; other++) {
            worst = max(worst, encounter(shape, ship.corner, states[soup].ships[other]));
        }
        for (var other = 0u; other < count; other++) {
            let group = placed(states[soup].groups[other], 0u);
            worst = max(worst, select(encounter(shape, ship.corner, group), APART, group.shape == 0u));
        }
    }
    return worst;
}
