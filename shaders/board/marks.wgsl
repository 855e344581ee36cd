// The flags that are kept for each tile, and the counters that the host reads.

struct Marks {
    // A bit for each band in which the two textures may differ. Then a byte for each block, with a bit for
    // each group of 16 columns that may differ.
    changed: atomic<u32>,
    changed_columns: array<atomic<u32>, 2>,
    // The bands that are to be stepped, or that were written and are not yet counted.
    wanted: atomic<u32>,
    // A bit for each block that had live cells when it was last counted.
    live_blocks: atomic<u32>,
    // A bit for each block that has not been surveyed since `board/sample.wgsl` summarised it.
    summarised_blocks: atomic<u32>,
}

// Bits of `stalled`, which say why the plane could not get a tile. Kernels then do nothing until the host
// clears it.
const NO_FREE_TILE = 1u;
const AT_LIMIT = 2u;

// Counts are spread over bins by the tile's number, so that each fits a word.
const BINS = 256u;

struct Counters {
    stalled: atomic<u32>,
    rounds: u32,
    // The length of the plane's list of free tiles, and how many of those have been taken.
    free_tiles: atomic<u32>,
    taken_tiles: atomic<u32>,
    // Of the latest plan: the tiles and the bands that it steps, and those that had changed.
    listed_tiles: atomic<u32>,
    listed_bands: atomic<u32>,
    changed_tiles: atomic<u32>,
    changed_bands: atomic<u32>,
    live_tiles: atomic<u32>,
    // The bins of the population, and then those of each state that is counted.
    cells: array<atomic<u32>>,
}

@group(0) @binding(2) var<storage, read_write> marks: array<Marks>;
// A bit for each tile that may have `changed` or `wanted` bands. Planning skips all other tiles.
@group(0) @binding(3) var<storage, read_write> active_tiles: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> counters: Counters;

fn activate(tile: u32) {
    atomicOr(&active_tiles[tile / 32u], 1u << (tile % 32u));
}

fn bands_of_block(block: u32) -> u32 {
    return 15u << (4u * block);
}

// Marks the same groups of 16 columns in every block.
fn mark_columns(tile: u32, groups: u32) {
    atomicOr(&marks[tile].changed_columns[0], groups * 0x01010101u);
    atomicOr(&marks[tile].changed_columns[1], groups * 0x01010101u);
}
