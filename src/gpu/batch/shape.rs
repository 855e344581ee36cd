//! Chooses how boards are divided among lanes, which `batch/window.wgsl` describes. It changes no cell.
//!
//! A lane to a board wastes nothing, but a card wants a lane for each of its cores, and a lane has only so many
//! registers. So every shape that fits is given a cost, in gates, and the cheapest is taken.

use dihedra_core::grid::Size;

use crate::gpu::Gpu;
use crate::gpu::profile::Compiler;

/// The most words in a row of a window that is cut across.
const WIDEST_CUT: u32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The words and the rows that a lane holds, and the lanes of a window.
    pub words: u32,
    pub rows: u32,
    pub stack: u32,
    pub is_cut_across: bool,
    pub is_cut_down: bool,
    /// The most generations of a pass, if the board is cut.
    pub depth: u32,
}

/// What a generation asks of a lane for each word.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub gates: u32,
    pub planes: u32,
    pub line_words: u32,
    /// A watch holds two copies of the cells.
    pub copies: u32,
    /// A halo cannot follow chance.
    pub is_random: bool,
}

/// What an adapter's lanes can do. Costs are in gates.
#[derive(Clone, Copy, Debug)]
pub struct Lanes {
    /// Fewer take as long as this many.
    busy: u32,
    least_in_group: u32,
    most_in_group: u32,
    /// The tallest stack that exchanges its rows by shuffles.
    most_shuffled: u32,
    shared_words: u32,
    /// The words that one can hold, without its temporaries.
    registers: u32,
    /// The gates in a kernel that takes too long to compile, and in one that is half as fast for its length.
    most_gates: u32,
    slow_gates: f64,
    /// To pass a word up and down through shared memory, to load and store one, and to start a pass.
    sharing_cost: f64,
    memory_cost: f64,
    pass_cost: f64,
}

impl Lanes {
    /// A batch that `is_large` is worth a kernel that takes seconds to compile. With `for_cards`, a software adapter
    /// is taken for a card.
    pub fn of(gpu: &Gpu, is_large: bool, for_cards: bool) -> Self {
        let limits = gpu.device.limits();
        let compiler = gpu.profile.compiler;
        let card = Self {
            busy: 32_768,
            least_in_group: 64,
            most_in_group: limits
                .max_compute_workgroup_size_x
                .min(limits.max_compute_invocations_per_workgroup)
                .min(256),
            most_shuffled: 1,
            shared_words: limits.max_compute_workgroup_storage_size.min(32 << 10) / 4,
            registers: if compiler == Compiler::SmallCard { 64 } else { 96 },
            most_gates: if compiler == Compiler::Unknown { 600 } else { 3000 },
            slow_gates: 30_000.0,
            sharing_cost: 8.0,
            memory_cost: 100.0,
            pass_cost: 1.5e8,
        };
        if !gpu.is_software() || for_cards {
            return card;
        }
        // Its subgroup is one vector of the CPU, so a shuffle is one instruction, where memory is a loop over the lanes.
        let vector = gpu.info().subgroup_max_size.clamp(1, 64).next_power_of_two();
        let is_lavapipe = compiler == Compiler::Lavapipe;
        Self {
            busy: gpu.profile.wanted_lanes,
            least_in_group: vector.max(8),
            most_shuffled: if is_lavapipe && gpu.has_subgroups() {
                vector
            } else {
                1
            },
            registers: u32::MAX,
            most_gates: match (is_lavapipe, is_large) {
                (true, true) => 4800,
                (true, false) => 1200,
                (false, _) => card.most_gates,
            },
            slow_gates: 6000.0,
            sharing_cost: 500.0,
            memory_cost: 1100.0,
            pass_cost: 3.6e6,
            ..card
        }
    }
}

impl Shape {
    pub fn is_cut(self) -> bool {
        self.is_cut_across || self.is_cut_down
    }

    pub fn own_words(self) -> u32 {
        self.words - u32::from(self.is_cut_across)
    }

    /// Across a board, and down it.
    pub fn windows(self, size: Size) -> [u32; 2] {
        let own_rows = self.stack * self.rows - if self.is_cut_down { 2 * self.depth } else { 0 };
        [
            (size.width.div_ceil(32) as u32).div_ceil(self.own_words()),
            (size.height as u32).div_ceil(own_rows),
        ]
    }

    pub fn group_lanes(self, lanes: &Lanes) -> u32 {
        self.stack.max(lanes.least_in_group)
    }

    pub fn shares_memory(self, lanes: &Lanes) -> bool {
        self.stack > lanes.most_shuffled
    }

    fn gates(self, load: Load) -> u32 {
        self.words
            .saturating_mul(self.rows)
            .saturating_mul(load.gates * load.copies)
    }

    /// What a lane spends on a generation, and on loading and storing its cells.
    pub fn costs(self, load: Load, lanes: &Lanes) -> [f64; 2] {
        let gates = f64::from(self.gates(load));
        // The rows of other lanes are fetched, and their lines are worked out again.
        let outer = match (self.stack, self.shares_memory(lanes)) {
            (1, _) => 0.0,
            (_, false) => 1.5 * f64::from(load.gates),
            (_, true) => 0.6 * f64::from(load.gates) + lanes.sharing_cost * f64::from(load.planes),
        };
        [
            (gates + outer * f64::from(self.words * load.copies)) * (1.0 + gates / lanes.slow_gates),
            lanes.memory_cost * f64::from(self.words * self.rows * load.planes * load.copies),
        ]
    }

    fn fits(self, load: Load, lanes: &Lanes) -> bool {
        let shared = 2 * u64::from(self.words) * u64::from(load.planes * self.group_lanes(lanes));
        // Beside its cells, a lane holds two outer rows, and what it remembers of the last two.
        let beside = 3 * load.planes + 2 * load.line_words;
        let registers = u64::from(self.words) * u64::from(self.rows * load.planes * load.copies + beside);
        let is_small = registers <= lanes.registers.into() && self.gates(load) <= lanes.most_gates;
        // The smallest shapes have to do for any rule.
        (is_small || self.words <= 2 && self.rows <= 2)
            && (shared <= lanes.shared_words.into() || !self.shares_memory(lanes))
    }

    /// The shapes for windows of these words and this stack.
    fn each_height(whole: Self, height: u32, depths: &[u32]) -> impl Iterator<Item = Self> {
        depths.iter().flat_map(move |&depth| {
            let cut = (0..6).map(move |bits| Self {
                rows: 1 << bits,
                is_cut_down: true,
                depth,
                ..whole
            });
            cut.filter(move |cut| (2 * depth + 1..height).contains(&(cut.stack * cut.rows)))
                .chain((whole.stack <= height).then_some(Self { depth, ..whole }))
        })
    }

    /// The fastest for so many boards.
    pub fn choose(size: Size, boards: u32, load: Load, lanes: &Lanes) -> Self {
        let (row_words, height) = (size.width.div_ceil(32) as u32, size.height as u32);
        let depths: &[u32] = if load.is_random { &[1] } else { &[16, 4, 1] };
        let widths = (2..=WIDEST_CUT.min(row_words - 1)).chain([row_words]);
        let shapes = widths.flat_map(|words| {
            (0..=lanes.most_in_group.ilog2()).flat_map(move |bits| {
                let whole = Self {
                    words,
                    rows: height.div_ceil(1 << bits),
                    stack: 1 << bits,
                    is_cut_across: words < row_words,
                    is_cut_down: false,
                    depth: 1,
                };
                Self::each_height(whole, height, depths)
            })
        });
        let cost = |shape: &Self| {
            let [stepping, moving] = shape.costs(load, lanes);
            let [across, down] = shape.windows(size).map(f64::from);
            let used = (f64::from(boards) * across * down * f64::from(shape.stack)).max(lanes.busy.into());
            let pass = if shape.is_cut() {
                shape.depth.into()
            } else {
                1000.0
            };
            used * stepping + (used * moving + lanes.pass_cost) / pass
        };
        (shapes.filter(|shape| shape.fits(load, lanes)))
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .expect("a window of two words and two rows always fits")
    }
}
