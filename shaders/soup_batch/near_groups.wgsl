// Joins the groups that stay near each other, as `ObjectFinder::settled` does. That runs them together, and here the
// table must know that they do not affect each other. `analysis/objects/independence.rs` says why that is enough.

// Lavapipe ends loops silently after 65,535 turns in all, so the ones that can be long are cut off before that.
const MOST_TURNS = 30000u;
var<private> turns: u32;

// The box that holds a group in all its phases, or several that were joined. It has period 0 if it is gone.
struct Box {
    low: vec2<i32>,
    high: vec2<i32>,
    period: u32,
    is_simple: bool,
    group: u32,
}

fn load_box(soup: u32, number: u32) -> Box {
    let words = states[soup].boxes[number];
    let sides = vec4<i32>((words.xxyy >> vec4(0u, 10u, 0u, 10u)) & vec4(1023u)) - $MOST_OVERHANG;
    return Box(sides.xy, sides.zw, words.x >> 20u, (words.y >> 31u) != 0u, (words.y >> 20u) & 255u);
}

fn store_box(soup: u32, number: u32, box: Box) {
    let sides = vec4<u32>(vec4(box.low, box.high) + $MOST_OVERHANG);
    let rest = vec2(box.period, box.group | (u32(box.is_simple) << 11u));
    states[soup].boxes[number] = sides.xz | (sides.yw << vec2(10u)) | (rest << vec2(20u));
}

fn are_near(one: Box, other: Box) -> bool {
    return all(one.low <= other.high + 2) && all(other.low <= one.high + 2);
}

// Lists the boxes of the `count` groups that are not ships, with the oscillators first. Returns how many those
// are, or ALL if a period is past the limit.
fn list_boxes(soup: u32, groups: u32, count: u32, max_period: u32) -> u32 {
    var oscillators = 0u;
    var last = count;
    var longest = 0u;
    for (var number = 0u; number < groups; number++) {
        let group = placed(states[soup].groups[number], 0u);
        let shape = table.shapes[group.shape];
        if group.shape != 0u {
            let box = Box(group.corner + vec2<i32>(shape.low), group.corner + vec2<i32>(shape.high), shape.period, shape.is_simple != 0u, number);
            last -= u32(shape.period == 1u);
            store_box(soup, select(oscillators, last, shape.period == 1u), box);
            oscillators += u32(shape.period != 1u);
            longest = max(longest, shape.period);
        }
    }
    return select(oscillators, ALL, longest > max_period);
}

fn is_known_pair(soup: u32, one: Box, other: Box) -> bool {
    let first = placed(states[soup].groups[one.group], 0u);
    let second = placed(states[soup].groups[other.group], 0u);
    let offset = vec2<u32>(second.corner - first.corner) & vec2(255u);
    return child_of(child_of(ROOT, PAIR | first.shape), (second.shape << 16u) | (offset.y << 8u) | offset.x) != 0u;
}

// Whether the table has each pair of an oscillator and a group near it, and no cell can see three groups.
fn are_independent(soup: u32, oscillators: u32, count: u32) -> bool {
    var is_known = true;
    for (var number = 0u; number < oscillators && is_known && turns < MOST_TURNS; number++) {
        let own = load_box(soup, number);
        // Up to four groups that are near it, a byte each.
        var neighbours = 0u;
        var found = 0u;
        for (var other = 0u; other < count; other++) {
            if other != number && are_near(own, load_box(soup, other)) {
                neighbours = (neighbours << 8u) | other;
                found++;
            }
        }
        turns += count;
        is_known = found <= 4u;
        for (; found > 0u && is_known; found--) {
            let other = load_box(soup, neighbours & 255u);
            neighbours >>= 8u;
            is_known = is_known_pair(soup, own, other);
            for (var later = 1u; later < found; later++) {
                let third = load_box(soup, (neighbours >> (8u * later - 8u)) & 255u);
                is_known &= max(other.period, third.period) == 1u || !are_near(other, third);
            }
        }
    }
    return is_known && turns < MOST_TURNS;
}

// Grows each oscillator's box over the boxes near it. Returns whether all that were joined are simple, with one period
// beside 1.
fn join_boxes(soup: u32, oscillators: u32, count: u32) -> bool {
    var is_plain = true;
    for (var number = 0u; number < oscillators; number++) {
        var own = load_box(soup, number);
        // The turns since it last grew.
        var unchanged = select(0u, count, own.period == 0u);
        for (var next = 0u; unchanged < count && turns < MOST_TURNS; next = select(next + 1u, 0u, next + 1u == count)) {
            let other = load_box(soup, next);
            unchanged++;
            turns++;
            if next != number && other.period != 0u && are_near(own, other) {
                is_plain &= own.is_simple && other.is_simple && (other.period == 1u || other.period == own.period);
                own.low = min(own.low, other.low);
                own.high = max(own.high, other.high);
                states[soup].boxes[next].x = 0u;
                unchanged = 0u;
            }
        }
        store_box(soup, number, own);
    }
    return is_plain && turns < MOST_TURNS;
}

// Leaves `count` boxes. Returns whether their cells are sure to repeat within the limit.
fn join_near_groups(soup: u32, groups: u32, count: u32, max_period: u32) -> bool {
    let oscillators = list_boxes(soup, groups, count, max_period);
    return oscillators != ALL && are_independent(soup, oscillators, count) && join_boxes(soup, oscillators, count);
}
