// Follows shapes by the table alone: where a lifted ship is, and whether two shapes will ever meet.

// `round` ends a cycle. A ship whose shape varies has to be brought on in every cycle.
fn ship_in(ship: Ship, round: u32) -> Ship {
    let cycles = i32(round - ship.round) / 8;
    let later = select(shapes[ship.shape].facts.later, ship.shape, cycles == 0);
    return Ship(ship.corner + shapes[ship.shape].facts.shift * cycles, later, round);
}

// Adds a lifted ship's cells to the soup's in each round of the next cycle.
fn add_ship_populations(soup: u32, shape: u32) {
    let bytes = shapes[shape].facts.populations;
#for round in 8
    soups[soup].ship_populations[$round] += (bytes[$round / 4] >> (8u * ($round % 4u))) & 0xffu;
#end
}

// A box that holds a shape in every generation, and moves with it.
struct Course {
    corner: vec2<i32>,
    low: vec2<f32>,
    high: vec2<f32>,
    travel: vec2<i32>,
    period: i32,
}

fn course_of(shape: u32, corner: vec2<i32>) -> Course {
    let facts = &shapes[shape].facts;
    return Course(corner, (*facts).low, (*facts).high, (*facts).travel, i32((*facts).period));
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

// 0 if the two never come near each other, as `Trajectory::ever_comes_near` has it. Otherwise HAS_COLLISION, or
// NEEDS_HOST if they keep the same speed or only graze.
fn encounter(one: Course, other: Course) -> u32 {
    let offset = vec2<f32>(one.corner - other.corner);
    let least = offset + one.low - other.high - 2.5;
    let most = offset + one.high - other.low + 2.5;
    let travel = other.travel * one.period - one.travel * other.period;
    let speed = vec2<f32>(travel) / f32(one.period * other.period);
    // The host rounds differently.
    let doubt = 0.01 + 1e-5 * (abs(offset.x) + abs(offset.y));
    let surely = ever_between(least + doubt, most - doubt, speed) && any(travel != vec2(0));
    return select(0u, select(NEEDS_HOST, HAS_COLLISION, surely), ever_between(least - doubt, most + doubt, speed));
}
