// Golly's History rules, and its SUPER rules, which add states to those. Odd states are alive.
// docs/rules.md lists the states.
#include step/families/sums.wgsl
#include step/families/whole_cells.wgsl

// The gates are derived from the rule without its marks.
fn lives_next(above: vec3<u32>, level: vec3<u32>, below: vec3<u32>) -> u32 {
#if SUMMED
    let rows = array(add_three(above.x, above.y, above.z), add_three(level.x, level.y, level.z), add_three(below.x, below.y, below.z));
    let sum = vec4(add_three(rows[0].x, rows[1].x, rows[2].x), add_three(rows[0].y, rows[1].y, rows[2].y));
#end
    $LIVES_NEXT
}

fn has_state(word: Word, state: u32) -> u32 {
    var matching = ~0u;
#for plane in PLANES
    matching &= select(~word[$plane], word[$plane], ((state >> $plane) & 1u) == 1u);
#end
    return matching;
}

// All ones for a place that is one of the rule's neighbours.
fn if_neighbour(place: u32) -> u32 {
    return select(0u, ~0u, (($NEIGHBOURS >> place) & 1u) == 1u);
}

fn touches(nine: Nine, state: u32) -> u32 {
    var found = 0u;
#for place in 9
    found |= has_state(nine[$place], state) & if_neighbour($place);
#end
    return found;
}

// Gives a state to the cells under `mask`.
fn set_state(word: ptr<function, Word>, mask: u32, state: u32) {
#for plane in PLANES
    (*word)[$plane] = select((*word)[$plane] & ~mask, (*word)[$plane] | mask, ((state >> $plane) & 1u) == 1u);
#end
}

#if SUPER
fn is_13_or_more(word: Word) -> u32 {
    return word[4] | (word[3] & word[2] & (word[1] | word[0]));
}

// A newborn takes the state from 9 up that its parents agree on, leaving aside those of states 3 and 7.
// Otherwise it is 13 if none of them leaves a trail, and 1 if any does.
fn newborn(nine: Nine) -> Word {
    var in_some: Word;
    var missing_in_some: Word;
    var leaves_trail = 0u;
#for place in 9
    {
        let parent = nine[$place];
        let is_parent = parent[0] & if_neighbour($place);
        let is_counted = is_parent & ~(has_state(parent, 3u) | has_state(parent, 7u));
        leaves_trail |= is_parent & ~(has_state(parent, 7u) | is_13_or_more(parent));
#for plane in PLANES
        in_some[$plane] |= is_counted & parent[$plane];
        missing_in_some[$plane] |= is_counted & ~parent[$plane];
#end
    }
#end
    var disagree = 0u;
#for plane in PLANES
    disagree |= in_some[$plane] & missing_in_some[$plane];
#end
    let is_9_or_11 = has_state(in_some, 9u) | has_state(in_some, 11u);
    let inherits = ~disagree & ((is_13_or_more(in_some) & ~touches(nine, 7u)) | (is_9_or_11 & ~touches(nine, 3u)));
    var born = in_some;
    set_state(&born, ~inherits, 1u);
    set_state(&born, ~inherits & ~leaves_trail, 13u);
    return born;
}
#end

// Each step overrides those before it.
fn next_state(nine: Nine) -> Word {
    let cell = nine[4];
    let lives = lives_next(
        vec3(nine[0][0], nine[1][0], nine[2][0]),
        vec3(nine[3][0], nine[4][0], nine[5][0]),
        vec3(nine[6][0], nine[7][0], nine[8][0]),
    );
    let is_at_boundary = touches(nine, 6u);
    let is_born = lives & ~cell[0] & ~has_state(cell, 6u);
    let dies = cell[0] & (~lives | is_at_boundary);
    var next = cell;
#if SUPER
    var touches_live = 0u;
#for place in 9
    touches_live |= nine[$place][0] & if_neighbour($place);
#end
    let is_touched = touches_live | touches(nine, 14u);
    set_state(&next, has_state(cell, 14u), 0u);
    set_state(&next, has_state(cell, 16u) & is_touched, 14u);
    set_state(&next, has_state(cell, 18u) & touches(nine, 22u), 22u);
    set_state(&next, has_state(cell, 20u) & touches(nine, 18u), 18u);
    set_state(&next, has_state(cell, 22u) & touches(nine, 20u), 20u);
    set_state(&next, has_state(cell, 24u) & (is_touched | touches(nine, 18u)), 18u);
    let born = newborn(nine);
#for plane in PLANES
    next[$plane] = (born[$plane] & is_born) | (next[$plane] & ~is_born & ~dies);
#end
    set_state(&next, is_born & has_state(cell, 8u), 7u);
    set_state(&next, dies & has_state(cell, 7u), 8u);
    set_state(&next, dies & has_state(cell, 9u), 10u);
    set_state(&next, dies & has_state(cell, 11u), 12u);
#else
    set_state(&next, is_born, 1u);
#end
    set_state(&next, is_born & has_state(cell, 4u), 3u);
    set_state(&next, dies & has_state(cell, 1u), 2u);
    set_state(&next, dies & (has_state(cell, 3u) | has_state(cell, 5u)), 4u);
#if SUPER
    set_state(&next, is_at_boundary & (has_state(cell, 7u) | has_state(cell, 8u) | is_13_or_more(cell)), 0u);
#end
    return next;
}
