//! The host's estimate of how much of the grid is changing. It comes from counters that are a round or two
//! old.
//!
//! The estimate only decides how a round is run and what it is expected to cost. The GPU decides which cells
//! to step.

use super::kernels::Extent;
use crate::gpu::Board;
use crate::gpu::board::Counters;
use crate::gpu::tile::BANDS;

/// The most rounds in one submission. The host cannot see a pattern grow while they run.
const MOST_ROUNDS: u32 = 32;

pub struct Activity {
    /// The two textures are this many generations apart, and where they agree the cells have this period.
    /// There is none after a change of rule.
    period: Option<u32>,
    /// A period of the whole grid that has been found in another way.
    pub whole_period: Option<u64>,
    /// Goes up at each edit, fill or change of rule, after which older counters no longer apply.
    epoch: u64,
    /// Whether the last survey compared the textures, as opposed to assuming that everything changed.
    is_compared: bool,
    /// So much changes that it is cheaper to step the whole grid and seldom survey it.
    pub is_busy: bool,
    /// Nothing changes at all.
    is_settled: bool,
    /// What the next round is expected to step.
    pub tiles: u64,
    pub bands: u64,
    pub rounds_per_submission: u32,
}

/// The state of an [`Activity`] when a round was planned, which is needed to interpret that round's counters.
#[derive(Clone, Copy, Default)]
pub struct RoundTag {
    epoch: u64,
    is_compared: bool,
    pub period: Option<u32>,
    pub bands: u64,
}

impl Activity {
    pub fn new() -> Self {
        Self {
            period: Some(1),
            whole_period: None,
            epoch: 1,
            is_compared: false,
            is_busy: false,
            is_settled: true,
            tiles: 0,
            bands: 0,
            rounds_per_submission: 1,
        }
    }

    /// Whether skipping no longer pays. It costs a survey every hundred generations or so.
    fn counts_as_busy(board: &Board, changed_bands: u64, of: u64) -> bool {
        changed_bands as f64 >= of as f64 * board.gpu.profile.busy_share
    }

    fn expect(&mut self, board: &Board, tiles: u64, bands: u64) {
        self.tiles = tiles;
        self.bands = bands.min(board.all_bands().unwrap_or(u64::MAX));
        self.epoch += 1;
        self.is_compared = false;
        self.is_settled = false;
        self.rounds_per_submission = 1;
    }

    /// All cells have been replaced, and `soup_bands` of them are random.
    pub fn note_fill(&mut self, board: &Board, soup_bands: u64) {
        let bands = board.all_bands().unwrap_or(soup_bands);
        (self.period, self.whole_period) = (Some(1), None);
        self.expect(board, bands.div_ceil(BANDS.into()), bands);
        self.is_busy = Self::counts_as_busy(board, soup_bands, bands);
    }

    pub fn note_edits(&mut self, board: &Board, [tiles, bands]: [u64; 2]) {
        self.whole_period = None;
        // A round also steps the rows around a change.
        self.expect(
            board,
            self.tiles + tiles,
            self.bands + bands + tiles * u64::from(BANDS) / 2,
        );
    }

    pub fn note_new_rule(&mut self) {
        (self.period, self.whole_period) = (None, None);
        self.is_settled = false;
        self.epoch += 1;
    }

    /// Whether passes of `depth` generations can skip what was found unchanged. If not, all live cells must
    /// be marked as changed first.
    pub fn can_skip_at(&self, depth: u32) -> bool {
        self.period.is_some_and(|period| depth.is_multiple_of(period))
    }

    pub fn note_all_marked(&mut self, board: &Board) {
        let tiles = self.tiles.max(board.live_tiles() as u64);
        self.expect(board, tiles, self.bands.max(tiles * u64::from(BANDS)));
    }

    /// Notes that a round has been planned over `bands`. Cells that its passes leave unchanged have `period`.
    pub fn note_round(&mut self, period: Option<u32>, bands: u64) -> RoundTag {
        let tag = RoundTag {
            epoch: self.epoch,
            is_compared: self.is_compared,
            period: self.period,
            bands,
        };
        self.period = period;
        tag
    }

    pub fn note_survey(&mut self, compares: bool) {
        self.is_compared = compares;
    }

    /// The round with this tag did not run, nor did any after it.
    pub fn roll_back(&mut self, board: &Board, tag: RoundTag) {
        self.period = tag.period;
        self.expect(board, self.tiles, self.bands);
    }

    /// Updates the estimate from the counters of the round with this tag.
    pub fn update(&mut self, board: &Board, tag: RoundTag, counters: &Counters) {
        if tag.epoch != self.epoch {
            return;
        }
        let [tiles, bands, changed] = [
            counters.listed_tiles,
            counters.listed_bands,
            counters.changed_bands,
        ]
        .map(u64::from);
        let is_growing = bands > tag.bands + tag.bands / 2 + 2 * u64::from(BANDS);
        self.rounds_per_submission = if is_growing {
            1
        } else {
            (2 * self.rounds_per_submission).min(MOST_ROUNDS)
        };
        self.tiles = tiles;
        self.bands = bands;
        self.is_settled = tiles == 0;
        if tag.is_compared || tiles == 0 {
            self.is_busy = Self::counts_as_busy(board, changed, board.all_bands().unwrap_or(bands).max(1));
        }
    }

    /// How many of `generations` need no work, because the whole grid repeats.
    pub fn skippable_generations(&self, generations: u64) -> u64 {
        let settled = self.period.filter(|_| self.is_settled).map(u64::from);
        (settled.or(self.whole_period)).map_or(0, |period| generations - generations % period)
    }

    pub fn extent(&self) -> Extent {
        Extent {
            bands: self.bands,
            is_scattered: self.bands < self.tiles * u64::from(BANDS) * 3 / 4,
        }
    }
}
