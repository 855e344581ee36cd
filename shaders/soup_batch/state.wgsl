// All that the GPU knows of each soup but its cells. A set of tiles is a word for each row.

// The stages of a soup.
const VACANT = 0u;
// Its pending tiles are still to be listed.
const READY = 1u;
// Its pending tiles are listed, and the next plan reads their reports.
const STEPPING = 2u;
// Its population repeats, so its objects are to be looked up.
const REGULAR = 3u;
// Its cells are to be sent to the host, and then it waits for the answer.
const UNKNOWN = 4u;
const ASKED = 5u;
const AT_LIMIT = 6u;
// It has reached the outermost tiles.
const OUTGROWN = 7u;
// Cells have come near a ship that was removed. Its listed jobs run first, and then it is DISTURBED.
const SHIP_APPROACHED = 8u;
const DISTURBED = 9u;
// It is about to step tiles near the rim, so it waits for a look at them. They are most likely a ship.
const NEAR_RIM = 10u;

const ALL = 0xffffffffu;
// Columns or rows of tiles.
const RIM = 0x80000001u;
const BESIDE_RIM = 0xe0000007u;
const MOST_GROUPS = 256u;
const MOST_SHIPS = 64u;

struct Row {
    // Of the round under way: the tiles that are pending, those that are pending or done, those whose window
    // changed in the round before, and those that then changed or had a live cell beside them.
    now: vec4<u32>,
    // The last two of those for the next round, the tiles with live cells, and those that have had some since
    // the ships were last checked.
    next: vec4<u32>,
}

// A shape from the table, with the corner of its box in some round.
struct Placed {
    corner: vec2<i32>,
    shape: u32,
    round: u32,
}

struct State {
    stage: u32,
    round: u32,
    // Without the removed ships.
    population: u32,
    // The rows that this round can affect.
    live_rows: u32,
    first_job: u32,
    pending_jobs: u32,
    is_mid_round: u32,
    next_check: u32,

    index: vec2<u32>,
    // Where its start is in the queue.
    start: u32,
    keeps_ships: u32,
    questions: u32,
    ship_count: u32,
    ship_population: u32,
    // Whether a removed ship has another shape after a round.
    ships_vary: u32,

    // The columns and rows of the tiles whose groups are being looked up.
    examined: vec2<u32>,
    ships_checked: u32,
    // More than MOST_GROUPS if any is not in the table.
    group_count: atomic<u32>,

    texels: array<vec4<u32>, $STATE_TEXELS>,
    ships: array<Placed, MOST_SHIPS>,
    // Groups of cells: the row and column of the corner, 16 bits each, and then the shape.
    groups: array<vec2<u32>, MOST_GROUPS>,
    // As `near_groups.wgsl` packs them.
    boxes: array<vec2<u32>, MOST_GROUPS>,
}

@group(0) @binding(1) var<storage, read_write> states: array<State>;

// The texels are the rows and one empty one, and then the history of the population.
const HISTORY = 66u;

#if STATE_IN_TEXTURE
// The software driver reads a texture several times faster than a buffer. Cards keep the buffer, because Metal
// does not let an invocation read back what it wrote to a texture.
@group(0) @binding(9) var state_texels: texture_storage_2d<rgba32uint, read_write>;

fn texel_place(soup: u32, texel: u32) -> vec2<u32> {
    return vec2(soup % $STATES_PER_ROW * $STATE_TEXELS + texel, soup / $STATES_PER_ROW);
}

fn load_texel(soup: u32, texel: u32) -> vec4<u32> {
    return textureLoad(state_texels, texel_place(soup, texel));
}

fn store_texel(soup: u32, texel: u32, words: vec4<u32>) {
    textureStore(state_texels, texel_place(soup, texel), words);
}
#else
fn load_texel(soup: u32, texel: u32) -> vec4<u32> {
    return states[soup].texels[texel];
}

fn store_texel(soup: u32, texel: u32, words: vec4<u32>) {
    states[soup].texels[texel] = words;
}
#end

fn load_row(soup: u32, y: u32) -> Row {
    return Row(load_texel(soup, 2u * y), load_texel(soup, 2u * y + 1u));
}

fn store_next(soup: u32, y: u32, next: vec4<u32>) {
    store_texel(soup, 2u * y + 1u, next);
}

fn store_row(soup: u32, y: u32, row: Row) {
    store_texel(soup, 2u * y, row.now);
    store_next(soup, y, row.next);
}

fn with_neighbours(bits: u32) -> u32 {
    return bits | (bits << 1u) | (bits >> 1u);
}

// The bits from `first` to `last`, which must be from 0 to 31.
fn bits_between(first: u32, last: u32) -> u32 {
    return (ALL << first) & (ALL >> (31u - last));
}
