//! What the kernels of a batch share with the host.

use super::vec2;

shared! {
    /// A watch has a second copy of `Cells` and of `Written`, each at the next number.
    enum Binding {
        Job = 0,
        List = 1,
        Cells = 2,
        Written = 4,
        Numbers = 6,
        Rules = 7,
        Differences = 8,
        Results = 9,
        Soup = 10,
    }

    /// A share, as 32 bits after the point. `is_certain` has every bit set if the share is 1.
    struct Chance {
        bound: u32,
        is_certain: u32,
    }

    struct Job {
        /// A board's cells across and down, and its windows.
        size: vec2<u32>,
        windows: vec2<u32>,
        seed: vec2<u32>,
        noise: Chance,
        update: Chance,
        /// The items of this dispatch. Each kernel says what its items are.
        first: u32,
        count: u32,
        /// Whether only the boards in a list are stepped.
        is_listed: u32,
        /// The low half of the generation that the boards are at.
        generation: u32,
        generations: u32,
        /// The words from one board's rule to the next one's, which are 0 if they share it.
        rule_stride: u32,
        /// Of a watch: the generations of its round that earlier passes have made, and a board's words of differences.
        watched: u32,
        difference_words: u32,
    }

    /// The words of a board that one lane counts or fills.
    const LANE_WORDS: u32 = 32;
    /// The result of a round in which a board never equalled its copy.
    const NO_MATCH: u32 = u32::MAX;
}
