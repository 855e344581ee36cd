//! What the search's kernels in `shaders/soup_batch` share with the host.
//!
//! A *reach* says how far something goes to the left, up, to the right and down. The first two are negated, so that the
//! larger number is always the further one.

use super::{array, atomic, vec2, vec4};

shared! {
    /// The tiles to step, in two lists by the side that they read.
    const STEPS: u32 = 0;
    /// The tiles that the kernel of the same name works on.
    const SURVEYS: u32 = 2;
    const SPOTS: u32 = 3;
    const SENDS: u32 = 4;
    const FILLS: u32 = 5;
    const CLEARS: u32 = 6;
    /// This one lists soups.
    const FLOODS: u32 = 7;
    /// The tiles that no soup has.
    const FREE: u32 = 8;
    const LISTS_OF_TILES: u32 = 9;
    /// This list's items are in a buffer of their own.
    const GROUPS: u32 = 9;

    /// Every list has room for all the tiles.
    struct Lists {
        lengths: array<atomic<u32>, 16>,
        .."items: array<u32>,"
    }

    /// The place of a soup's first tile. A cell a generation does not reach the plane's edge from there.
    const FIRST_PLACE: u32 = 0x4000_4000;

    /// A soup keeps the populations of so many cycles.
    const HISTORY_CYCLES: usize = 64;

    /// The most ships that are lifted from a soup, and that are considered in one cycle.
    const MOST_SHIPS: usize = 32;
    const MOST_SPOTTED: usize = 4;
    /// A group is open unless it is the same again, in the same place, after a round.
    const MOST_OPEN: usize = 64;
    const MOST_RUNS: usize = 4096;

    /// `judge.wgsl` moves a soup from one stage to the next.
    enum Stage {
        Vacant = 0,
        Running = 1,
        /// Its population repeats, so its groups are looked up.
        Checking = 2,
        /// It has passed the limit on its population, and is yet to be flooded.
        TooLarge = 3,
        /// It has reached that limit, or the one on generations.
        AtLimit = 4,
        /// It has to start again, because cells have come near a ship that was lifted.
        Approached = 5,
        /// It has to start again, because no tile was free.
        CrowdedOut = 6,
        /// It is too large for the GPU, so the host has to run it.
        Outgrown = 7,
        /// Its cells are on their way to the host.
        Asking = 8,
        /// It waits for the host's answer.
        Asked = 9,
        /// From here on it has ended, and its tiles are freed.
        HandedOver = 10,
        Counted = 11,
        Ended = 12,
    }

    /// A shape from the table, with the corner of its box in some round.
    struct Ship {
        corner: vec2<i32>,
        shape: u32,
        round: u32,
    }

    /// It ends in the first tile of each chain. Tiles whose places are equal modulo the directory's side share a chain.
    struct SoupState {
        /// While the soup's cells stay within this reach, they cannot touch a lifted ship. It moves out in each round.
        fence: vec4<i32>,
        fence_speed: vec4<i32>,

        stage: u32,
        round: u32,
        index: vec2<u32>,
        /// Its place in the queue.
        ticket: u32,
        /// How often it has had to start again for a ship.
        caution: u32,
        flags: atomic<u32>,
        /// The first tile that has a request.
        requests: atomic<u32>,

        /// The live cells in its tiles, on each side.
        populations: array<atomic<u32>, 2>,
        /// With those of the lifted ships.
        population: u32,
        next_check: u32,
        /// A ring of cycles. Each is the lowest bytes of its rounds' populations, the latest first.
        history: array<vec2<u32>, HISTORY_CYCLES>,

        ship_count: u32,
        /// Whether a lifted ship has another shape after a cycle.
        ships_vary: u32,
        /// After each round of this cycle.
        ship_populations: array<u32, 8>,
        ships: array<Ship, MOST_SHIPS>,

        /// Of the cells outside the spotted ships. From here on are the findings of this cycle's look.
        reach: array<atomic<i32>, 4>,
        occupied_tiles: atomic<u32>,
        objects: atomic<u32>,
        spotted_count: atomic<u32>,
        open_count: atomic<u32>,
        /// Each has its tile in place of a round.
        spotted: array<Ship, MOST_SPOTTED>,
        /// The numbers of its open groups.
        open: array<u32, MOST_OPEN>,

        /// Where in the output its next tile goes.
        sent_to: atomic<u32>,
        /// How many records the soups in this place have written.
        records: u32,
        /// 1 if `flood.wgsl` has found its body, and otherwise 0.
        has_exploded: u32,
        padding: array<u32, 3>,
        .."directory: array<u32, $DIRECTORY_SIDE * $DIRECTORY_SIDE>,"
    }

    struct Tile {
        /// The neighbours across, along and diagonally, and then the soup. The first links go right and down, and the
        /// second left and up.
        links: array<vec4<u32>, 2>,
        /// For each side: flags, and what `side_summary` says of its cells.
        sides: array<atomic<u32>, 2>,
        /// The column and the row, 16 bits each.
        place: u32,
        next_in_chain: u32,
        /// Four bits of request, and then the next tile that has one.
        request: u32,
        padding: array<u32, 3>,
    }

    struct Group {
        /// Until the group is looked up, this is its first cell, and it has no shape.
        corner: vec2<i32>,
        shape: u32,
        soup: u32,
    }

    struct ShapeFacts {
        /// A box, from the corner of the shape, that moves with it and holds it in every generation.
        low: vec2<f32>,
        high: vec2<f32>,
        /// How far it moves in a period.
        travel: vec2<i32>,
        /// For a ship that can be lifted: how far its corner moves in a cycle.
        shift: vec2<i32>,
        /// Soups before this one go to the host, which keeps the first sample of each object.
        first_soup: vec2<u32>,
        /// For a ship that can be lifted: a byte for its population after each round of a cycle.
        populations: vec2<u32>,
        period: u32,
        objects: u32,
        /// For a ship that can be lifted: its shape after a cycle.
        later: u32,
        next_in_chain: u32,
    }

    /// Its words are an answer for each soup, then the runs of the queue, and then the soups' source.
    struct Input {
        last_round: u32,
        max_population: u32,
        size: vec2<u32>,
        first_seed: vec2<u32>,
        /// A settled soup gets a record if it reaches either of these.
        notable_round: u32,
        notable_population: u32,
        /// No soup starts in a later place.
        open_slots: u32,
        /// How many soups may be sent to the host, and how many words all the records may take.
        most_sent: u32,
        output_room: u32,
        /// How many soups have ever been queued. It wraps.
        queued: u32,
        runs: u32,
        /// The bytes of a seed that is hashed, or how many listed soups the ring holds.
        source_length: u32,
        first_new_shape: u32,
        shapes: u32,
        .."words: array<u32>,"
    }

    /// Its words are the number of the soup in each place, and then the records. All before `taken` is cleared between
    /// submissions.
    struct Output {
        /// The words that records have asked for, and those that they have got.
        reserved: atomic<u32>,
        written: atomic<u32>,
        sent: atomic<u32>,
        /// The settled soups that have no record, and their cycles.
        counted: atomic<u32>,
        counted_cycles: atomic<u32>,
        /// How many tiles were stepped by a pass.
        steps: u32,
        /// How many soups have ever left the queue. It wraps.
        taken: atomic<u32>,
        free_tiles: u32,
        .."words: array<u32>,"
    }

    /// Its cycles of populations follow it, then its ships, and then its tiles.
    struct Record {
        stage: u32,
        slot: u32,
        number: u32,
        index: array<u32, 2>,
        round: u32,
        population: u32,
        objects: u32,
        caution: u32,
        has_exploded: u32,
        cycles: u32,
        ships: u32,
        tiles: u32,
    }
}
