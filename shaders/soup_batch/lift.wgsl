// Lifts a soup's escaping ships out of its tiles, so that they cost nothing more. One lane does one soup.
//
// A lifted ship is outside the soup's fence, and moves away at least as fast as that side of the fence does. If a cell
// ever crosses the fence, the soup starts again with more caution.
#include soup_batch/state.wgsl
#include soup_batch/shapes.wgsl
#include soup_batch/courses.wgsl

// Cells spread by up to 8 within a round, and those 2 apart share a neighbour.
const FENCE_TO_SHIP = 11.0;
// The room that is left inside the fence at first, and for a soup that has started again.
const SLACK = vec2(8.0, 96.0);

// How far a ship's box reaches, and how far it moves that way in a round.
struct Flight {
    reach: vec4<f32>,
    speed: vec4<f32>,
}

fn flight_of(ship: Ship) -> Flight {
    let course = course_of(ship.shape, ship.corner);
    let corner = vec2<f32>(ship.corner);
    let speed = vec2<f32>(8 * course.travel) / f32(course.period);
    // Far from the origin, a float has only eighths.
    return Flight(vec4(-floor(course.low) - corner, corner + ceil(course.high)), vec4(-speed, speed));
}

// For each way that the ship moves, how far it is beyond this reach.
fn leads(flight: Flight, reach: vec4<f32>) -> vec4<f32> {
    return select(vec4(-1.0), -flight.reach.zwxy - reach, flight.speed > vec4(0.0));
}

fn largest_of(numbers: vec4<f32>) -> f32 {
    return max(max(numbers.x, numbers.y), max(numbers.z, numbers.w));
}

fn meets_lifted_ship(soup: u32, ship: Ship, round: u32) -> bool {
    let own = course_of(ship.shape, ship.corner);
    let count = soups[soup].ship_count;
    var flags = 0u;
    for (var number = 0u; number < count; number++) {
        let other = ship_in(soups[soup].ships[number], round);
        flags |= encounter(own, course_of(other.shape, other.corner));
    }
    return flags != 0u;
}

fn move_fence_in(soup: u32, flight: Flight, lead: vec4<f32>) {
    let way = countTrailingZeros(dot(vec4<u32>(lead == vec4(largest_of(lead))), vec4(1u, 2u, 4u, 8u)));
    let is_moved = vec4(0u, 1u, 2u, 3u) == vec4(way);
    let fence = soups[soup].fence;
    let place = vec4<i32>(-flight.reach.zwxy - FENCE_TO_SHIP) * FENCE_PARTS;
    // It is rounded down with some room, so that the fence never gains on the ship.
    let speed = vec4<i32>(flight.speed * f32(FENCE_PARTS) - 0.01);
    let speeds = soups[soup].fence_speed;
    soups[soup].fence = select(fence, min(fence, place), is_moved);
    soups[soup].fence_speed = select(speeds, select(min(speeds, speed), speed, fence == vec4(FAR)), is_moved);
}

// `ship` has its tile in place of a round.
fn take_out(soup: u32, ship: Ship, round: u32) {
    let tile = ship.round;
    atomicSub(&soups[soup].populations[0], population_of(atomicExchange(&tiles[tile].sides[0], LIFTED)));
    let readers = vec4(tiles[tile].links[1].xyz, tile);
#for number in 4
    atomicOr(&tiles[readers[$number]].sides[1], DUE);
#end
    soups[soup].ships[soups[soup].ship_count] = Ship(ship.corner, ship.shape, round);
    soups[soup].ship_count++;
    soups[soup].ships_vary |= shapes[ship.shape].facts.later ^ ship.shape;
    add_ship_populations(soup, ship.shape);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let soup = id.x;
    if soup >= arrayLength(&soups) {
        return;
    }
    let count = min(atomicLoad(&soups[soup].spotted_count), MOST_SPOTTED);
    let caution = soups[soup].caution;
    if count == 0u || caution >= 2u || soups[soup].ship_count == MOST_SHIPS {
        return;
    }
    var reach: vec4<f32>;
#for way in 4
    reach[$way] = f32(atomicLoad(&soups[soup].reach[$way]));
#end
    var spotted: array<Flight, MOST_SPOTTED>;
#for number in 4
    spotted[$number] = Flight(vec4(-f32(FAR)), vec4(0.0));
    if $number < count {
        spotted[$number] = flight_of(soups[soup].spotted[$number]);
    }
#end
    // One ship is lifted in a cycle: the one that is furthest ahead of all else.
    var best = 0u;
    var flight = spotted[0];
    var lead = vec4(-1.0);
#for number in 4
    {
        let others = max(max(spotted[($number + 1) % 4].reach, spotted[($number + 2) % 4].reach), spotted[($number + 3) % 4].reach);
        let own = leads(spotted[$number], max(reach, others));
        if largest_of(own) > largest_of(lead) {
            best = $number;
            flight = spotted[$number];
            lead = own;
        }
    }
#end
    let ship = soups[soup].spotted[best];
    let round = soups[soup].round;
    if largest_of(lead) >= FENCE_TO_SHIP + SLACK[caution] && !meets_lifted_ship(soup, ship, round) {
        move_fence_in(soup, flight, lead);
        take_out(soup, ship, round);
    }
}
