// Any birth and survival sets, totalistic or ISOTROPIC, with two states or as GENERATIONS.
#include step/adders.wgsl
#include step/families/one_plane_seen.wgsl

#if ISOTROPIC
// A row is remembered as its cells: west, centre and east.
alias Line = vec3<u32>;

fn line_of(west: u32, centre: u32, east: u32) -> Line {
    return vec3(west, centre, east);
}

fn sum_of(line: Line) -> vec2<u32> {
    return add_three(line.x, line.z, line.y);
}
#else
// A row is remembered as its sum.
alias Line = vec2<u32>;

fn line_of(west: u32, centre: u32, east: u32) -> Line {
    return add_three(west, east, centre);
}

fn sum_of(line: Line) -> vec2<u32> {
    return line;
}
#end

struct Memory {
    above: Line,
    level: Line,
    cell: Word,
}

// Only state 1 is alive.
fn seen(word: Word) -> Seen {
    var older = 0u;
#for plane in PLANES
    older |= select(word[$plane], 0u, $plane == 0);
#end
    return word[0] & ~older;
}

// Whether a dead cell is born, or a live one survives. The gates are derived from the rule.
fn thrives(alive: u32, above: Line, level: Line, below: Line, odd: bool) -> u32 {
    let sum = add_rows(sum_of(above), sum_of(level), sum_of(below), odd);
    $THRIVES
}

#if GENERATIONS
// Every cell that is born, fails or is already dying counts up by one, and the last state wraps to 0.
fn next_state(cell: Word, thriving: u32) -> Word {
    var occupied = 0u;
    var last = ~0u;
#for plane in PLANES
    occupied |= cell[$plane];
    last &= select(~cell[$plane], cell[$plane], ((($STATES - 1) >> $plane) & 1) == 1);
#end
    var carry = (thriving & ~occupied) | (occupied & ~(thriving & seen(cell)));
    var next: Word;
#for plane in PLANES
    next[$plane] = (cell[$plane] ^ carry) & ~last;
    carry &= cell[$plane];
#end
    return next;
}
#else
fn next_state(cell: Word, thriving: u32) -> Word {
    return Word(thriving);
}
#end

fn advance(memory: Memory, west: Seen, here: Word, east: Seen, odd: bool) -> Advanced {
    let below = line_of(west, seen(here), east);
    let thriving = thrives(seen(memory.cell), memory.above, memory.level, below, odd);
    return Advanced(Memory(memory.level, below, here), next_state(memory.cell, thriving));
}
