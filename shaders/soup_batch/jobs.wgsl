// A job is one tile of one soup, in a word: the soup, a flag for its first round, the side to read, the row and
// the column. A soup has 32x32 tiles, each with two sides that take turns to be read and written.

const FIRST_ROUND = 1u << 11u;

fn job_of(soup: u32, round: u32, row: u32) -> u32 {
    return (soup << 12u) | select(0u, FIRST_ROUND, round == 0u) | ((round & 1u) << 10u) | (row << 5u);
}

fn soup_of(job: u32) -> u32 {
    return job >> 12u;
}

fn place_of(job: u32) -> vec2<u32> {
    return vec2(job, job >> 5u) & vec2(31u);
}

// The distances between slots. The other side of a tile is its slot with the lowest bit flipped.
const ACROSS = 2u;
const DOWN = 64u;

fn slot_of(job: u32) -> u32 {
    return soup_of(job) * $SLOTS_PER_SOUP + (job & 1023u) * ACROSS + ((job >> 10u) & 1u);
}

// A list's launch is its workgroups across, down and deep, and then its length.
const MOST_ACROSS = 32768u;

fn job_number(id: vec3<u32>) -> u32 {
    return id.y * MOST_ACROSS * 64u + id.x;
}
