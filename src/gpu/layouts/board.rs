//! What the kernels that keep, plan and count a board share with the host. `docs/kernels.md` explains the terms.

use super::{array, atomic, vec2, vec3, vec4};
use crate::gpu::tile;

/// A shader makes these two atomic only if it changes them.
type Link = u32;
type Length = u32;

shared! {
    /// What a kernel can bind, and at which number.
    enum Resource {
        Job = 0,
        Records = 1,
        Marks = 2,
        ActiveTiles = 3,
        Counters = 4,
        Plan = 5,
        Launches = 6,
        Table = 7,
        Front = 9,
        /// The back texture, for reading.
        Earlier = 10,
        /// The back texture, for writing.
        Written = 11,
        Densities = 12,
        DrawnDensities = 13,
        StateCounts = 14,
        SeamPlan = 16,
        SeamCells = 17,
        Summaries = 18,
        Samples = 19,
    }
    /// The first of the bindings that hold every slab's front texture.
    const ALL_FRONTS: u32 = 20;
    const EDITS_BINDING: u32 = 8;

    /// Strips are sorted into classes by length: 1 to 32 bands (the short classes), and then 2 to 16 whole tiles.
    const CLASSES: usize = 47;
    const SHORT_CLASSES: usize = 32;

    /// Why a kernel runs.
    enum Purpose {
        Stepping = 0,
        /// Counting cells that the host wrote. Their changes are marked already.
        Counting = 1,
        /// Counting after a complete pass, and marking where the two textures differ.
        Comparing = 2,
        /// Counting when the back texture cannot be compared, and marking all that was stepped as changed.
        AssumingChange = 3,
    }

    /// The part of a job that is the same on every slab.
    #[derive(PartialEq, Eq, Hash)]
    struct Work {
        purpose: u32,
        /// How many cells a change can travel in the round, and the generations of one pass.
        reach: u32,
        depth: u32,
        /// The most tiles across and down one strip.
        span: u32,
        stack: u32,
        /// The rows for each lane. With 0, the plan chooses as many as still give `wanted_lanes` lanes.
        lane_rows: u32,
        wanted_lanes: u32,
        /// Lanes at each end of a strip, and of a workgroup, that only supply neighbours.
        halo_lanes: u32,
        group_lanes: u32,
        /// Work that is too long for one submission is dispatched in equal parts.
        part: u32,
        parts: u32,
        /// 1 if the pass starts from an odd generation, for a rule that steps those differently.
        parity: u32,
    }

    /// A kernel's parameters: the board's layout, and the work to do on one slab.
    struct Job {
        /// See `slot_in` in `common/tile.wgsl`.
        shape: vec3<u32>,
        /// The tiles in all slabs, and those of this slab.
        tiles: u32,
        first_tile: u32,
        slab_tiles: u32,
        /// The grid in tiles, with 0 for an endless side, and whether its edges are joined.
        columns: u32,
        rows: u32,
        wraps: u32,
        /// Where the grid starts in its first tile and ends in its last, packed for `halves`.
        used_columns: u32,
        used_rows: u32,
        /// The entries of the plane's hash table, a power of two.
        table_entries: u32,
        work: Work,
        /// Where each class of strips starts in the plan's lists, and then where the last ends.
        class_starts: array<u32, { CLASSES + 1 }>,
    }

    /// [`tile::BLOCKS`], for the length of an array.
    const PLAN_BLOCKS: usize = tile::BLOCKS;

    /// One slab's work for a round: its active tiles, the strips to step and the blocks to count.
    struct Plan {
        tiles: u32,
        /// The rows that a lane holds or walks down.
        lane_rows: u32,
        /// The workgroups in one part of a pass, and in one part of a survey.
        step_groups: u32,
        survey_groups: u32,
        bands: Length,
        blocks: array<Length, PLAN_BLOCKS>,
        strips: array<Length, CLASSES>,
        /// Lanes are assigned class by class, longest strips first. This is each class's first lane, and then the
        /// total.
        first_lanes: array<u32, { CLASSES + 1 }>,
        // The active tiles; then for each block, the tiles in which to count it; then the strips of each class.
        .."lists: array<u32>,"
    }

    /// The indirect dispatches that a plan sizes. Each is a `vec3` of workgroups.
    enum Launch {
        Tiles = 0,
        Strips = 1,
        Blocks = 2,
    }
    const LAUNCH_COUNT: usize = 3;

    /// Where one of the plane's tiles lies.
    struct Record {
        /// The column's low and high word, then the row's.
        key: vec4<u32>,
        /// Each neighbour's tile number plus one, or 0 if it has none. In a free tile, entry 4 is 0.
        links: array<Link, 9>,
        /// A bit for each neighbour that this tile has just claimed.
        claimed: u32,
        padding: vec2<u32>,
    }

    /// The flags that are kept for each tile.
    struct Marks {
        /// A bit for each band in which the two textures may differ. Then a byte for each block, with a bit for
        /// each group of 16 columns that may differ.
        changed: atomic<u32>,
        changed_columns: array<atomic<u32>, 2>,
        /// The bands that are to be stepped, or that were written and are not yet counted.
        wanted: atomic<u32>,
        /// A bit for each block that had live cells when it was last counted.
        live_blocks: atomic<u32>,
        /// A bit for each block that has not been surveyed since `board/sample.wgsl` summarised it.
        summarised_blocks: atomic<u32>,
    }

    /// Why the GPU has stopped stepping, as bits of `stalled`. Kernels then do nothing until the host clears it.
    enum Stall {
        NoFreeTile = 1,
        AtLimit = 2,
        /// The driver's subgroups do not suit the shuffle kernel, so a pass did not run.
        UnfitSubgroups = 4,
    }

    /// Counts are spread over bins by the tile's number, so that each fits a word.
    const BINS: usize = 256;

    #[derive(Default)]
    struct Counters {
        stalled: atomic<u32>,
        rounds: u32,
        /// The length of the plane's list of free tiles, and how many of those have been taken.
        free_tiles: atomic<u32>,
        taken_tiles: atomic<u32>,
        /// Of the latest plan: the tiles and the bands that it steps, and those that had changed.
        listed_tiles: atomic<u32>,
        listed_bands: atomic<u32>,
        changed_tiles: atomic<u32>,
        changed_bands: atomic<u32>,
        live_tiles: atomic<u32>,
        // The bins of the population, and then those of each state that is counted.
        .."cells: array<atomic<u32>>,"
    }

    /// The bands, and the groups of 16 columns, that the host has written in a tile.
    struct Edit {
        key: vec4<u32>,
        tile: u32,
        bands: u32,
        columns: u32,
        padding: u32,
    }

    struct TileFill {
        /// The tile's corner, counted from the soup's.
        offset: vec2<u32>,
        slot: u32,
        /// The range of columns and of rows that the soup covers, packed for `halves`. The rest is cleared.
        columns: u32,
        rows: u32,
        padding: u32,
    }

    /// What a series keeps of a block, so that a settled one is not read again.
    struct Summary {
        population: u32,
        /// A byte each for the first live column and row in the tile, and the last. The top bit of the first says
        /// that the summary has been made.
        extent: u32,
        // Two live states to a word. A half word that is left over is ignored.
        .."#if FEW_STATES\nstates: array<u32, $STATE_PAIRS>,\n#end"
    }

    struct Sample {
        /// It stays 0 if the plane has stalled, and the cells are those of another generation.
        is_taken: u32,
        /// The box around the live cells, as in the `Edges` of `board/sample.wgsl`.
        high: array<atomic<u32>, 4>,
        low: array<atomic<u32>, 4>,
        // A low and a high word for the population, and then for each live state that is counted.
        .."counts: array<atomic<u32>, 2 * $COUNTS>,"
    }
}
