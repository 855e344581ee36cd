//! Builds the kernel that steps a piece. A device keeps those that have passed their check.

use std::sync::Arc;

use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use dihedra_core::rule::{GroupRule, LifeRule, Rule};
use rustc_hash::FxHashMap;

use super::piece::Piece;
use super::runner::{Report, Runner};
use super::self_check;
use super::shape::{Lanes, Load, Shape};
use crate::gpu::Gpu;
use crate::gpu::device::locked;
use crate::gpu::shader::Shader;
use crate::gpu::step::{Family, LIFE_GATES, RuleKind, check_table, most_words_stepped};

const KEPT_KERNELS: usize = 64;

/// Deciding 32 cells by chance takes about this many gates, and at most this many turns of a loop.
const CHANCE_GATES: u32 = 150;
const CHANCE_TURNS: u32 = 34;

/// Renewing a narrower margin of `batch/step.wgsl` takes more than it saves.
const LEAST_MARGIN: u64 = 3;

/// Lavapipe silently ends a lane's loops after 65,535 turns in all.
const LANE_TURNS: u32 = 60_000;

/// Compiling a rule's own gates takes about this many seconds.
const COMPILING: f64 = 0.5;

/// A batch of so many cells, or a run of so many cells times generations, is worth a long kernel.
const LARGE_BATCH: f64 = (1 << 21) as f64;
const LARGE_RUN: f64 = (1_u64 << 32) as f64;

/// A kernel that watches compares each board with a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    StillCopy,
    SteppedCopy,
}

/// All that a kernel depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    /// With `own_rules`, only its planes and its group matter.
    rule: Rule,
    own_rules: Option<RuleKind>,
    space: Space,
    /// Rounded up to a power of two.
    boards: u32,
    is_large: bool,
    for_cards: bool,
    has_noise: bool,
    skips_cells: bool,
    watch: Option<Watch>,
}

pub type BatchKernels = FxHashMap<Request, Arc<Kernel>>;

pub struct Kernel {
    pub shader: Shader,
    pub pipeline: wgpu::ComputePipeline,
    pub shape: Shape,
    pub watch: Option<Watch>,
    pub group_lanes: u32,
    /// What a lane spends on a generation, and on loading and storing its cells, in gates.
    pub costs: [f64; 2],
    /// The most generations of a pass.
    pub longest_pass: u32,
    pub rule_data: Option<wgpu::Buffer>,
    /// What is bound as the list when every board is stepped.
    pub no_list: wgpu::Buffer,
}

/// Whether reading the piece's rules as data is quicker than compiling them, for `work` cells times generations.
fn reads_rules(gpu: &Gpu, piece: &Piece, kind: RuleKind, work: f64) -> bool {
    let slowness = (LIFE_GATES + kind.bits()) as f64 / LIFE_GATES as f64;
    let is_short = work * slowness < COMPILING * gpu.profile.hoped_cells_per_second;
    // Life and D3 are what most batches run, and any rule's own gates are far fewer than those for any rule.
    let is_compiled = [Rule::LIFE, Rule::D3].contains(&piece.rule) || kind == RuleKind::Any;
    piece.has_several_rules || is_short && !is_compiled
}

/// One rule that stands for all with the piece's planes and group.
fn example_for(piece: &Piece) -> Rule {
    match (piece.rule.as_group(), Rule::LIFE.as_life()) {
        (Some(rule), _) => Rule::Group(GroupRule {
            fold: rule.fold,
            ..GroupRule::standard(rule.group.clone())
        }),
        (None, life) => Rule::Life(LifeRule {
            states: 1 << piece.planes(),
            ..life.expect("Life is Life-like")
        }),
    }
}

impl Kernel {
    /// The checked kernel for a run of about so many `generations`.
    pub async fn of(
        piece: &Piece,
        runner: &Runner,
        generations: u64,
        watch: Option<Watch>,
        report: Report<'_>,
    ) -> Result<Arc<Self>> {
        let gpu = &runner.gpu;
        let cells = piece.numbers.len() as f64 * piece.size.cells() as f64;
        // Many short steps come to deserve the kernel of a long one.
        let work = cells * (runner.generations as f64 + generations as f64);
        let own_rules = piece.kind.filter(|&kind| reads_rules(gpu, piece, kind, work));
        let request = Request {
            rule: own_rules.map_or_else(|| piece.rule.clone(), |_| example_for(piece)),
            own_rules,
            space: runner.space,
            boards: piece.numbers.len().next_power_of_two() as u32,
            is_large: watch.is_none() && (cells >= LARGE_BATCH || work >= LARGE_RUN),
            for_cards: runner.for_cards,
            has_noise: runner.randomness.has_noise(),
            skips_cells: runner.randomness.skips_cells(),
            watch,
        };
        if let Some(kernel) = locked(&gpu.shared.batch_kernels).get(&request) {
            return Ok(kernel.clone());
        }
        check_table(gpu, &request.rule)?;
        let kernel = Arc::new(Self::new(gpu, &request));
        self_check::check(&kernel, piece, runner, &|_| report(0.0)).await?;
        let mut kept = locked(&gpu.shared.batch_kernels);
        if kept.len() >= KEPT_KERNELS {
            kept.clear();
        }
        kept.insert(request, kernel.clone());
        Ok(kernel)
    }

    fn new(gpu: &Gpu, request: &Request) -> Self {
        let Request { rule, watch, .. } = request;
        let (size, is_dead) = (
            request.space.area().size(),
            matches!(request.space, Space::Dead(_)),
        );
        let gate_set = if request.for_cards {
            gpu.profile.card_gate_set
        } else {
            gpu.profile.gate_set
        };
        let shader = Shader::new("batch/step.wgsl").with("PLANES", rule.planes());
        let family = match request.own_rules {
            Some(kind) => Family::of_kind(
                gpu,
                shader.with("RULE_WORDS", kind.words() - 1),
                rule,
                gate_set,
                kind,
            ),
            None => Family::new(gpu, shader, rule, gate_set, false),
        };
        let redraws = request.has_noise && rule.states() > 2;
        let chances = u32::from(request.has_noise) + u32::from(redraws) + u32::from(request.skips_cells);
        let load = Load {
            gates: family.gates as u32 + chances * CHANCE_GATES,
            planes: rule.planes().into(),
            line_words: family.line_words,
            copies: if watch.is_some() { 2 } else { 1 },
            is_random: chances > 0,
        };
        let lanes = Lanes::of(gpu, request.is_large, request.for_cards);
        let shape = Shape::choose(size, request.boards, load, &lanes);
        log::debug!(
            "{} boards of {rule} on a {} get {shape:?}",
            request.boards,
            request.space
        );
        let is_ragged = !size.width.is_multiple_of(32);
        let is_uneven = !shape.is_cut_down && !size.height.is_multiple_of(shape.stack.into());
        // Chance would tell a margin from the cells that it repeats.
        let margin = (32_u64.saturating_sub(size.width) / 2).min(size.width);
        let repeats = margin >= LEAST_MARGIN && !is_dead && !load.is_random;
        let shader = (family.shader)
            .with("REPEATS", repeats)
            .with("MARGIN", margin)
            // Two copies of 16 cells fill the word, and never go wrong.
            .with("MARGIN_LASTS", if size.width == 16 { 1 << 30 } else { margin })
            .with("WORDS", shape.words)
            .with("OWN_WORDS", shape.own_words())
            .with("ROWS", shape.rows)
            .with("STACK", shape.stack)
            .with("LANES", shape.group_lanes(&lanes))
            .with("SHARED", shape.shares_memory(&lanes))
            .with("SHUFFLE", shape.stack > 1 && !shape.shares_memory(&lanes))
            .with("CUT_ACROSS", shape.is_cut_across)
            .with("CUT_DOWN", shape.is_cut_down)
            .with("HALO", if shape.is_cut_down { shape.depth } else { 0 })
            .with("UNEVEN", is_uneven)
            .with("HAS_SPARE_ROWS", is_uneven || shape.is_cut_down)
            .with("RAGGED", is_ragged)
            .with("ENDS_IN_A_WORD", is_ragged && !shape.is_cut_across && !repeats)
            .with("DEAD", is_dead)
            .with("DEAD_SIDES", is_dead && !shape.is_cut_across)
            .with("PASSES_DEAD_EDGES", is_dead && shape.is_cut())
            .with("RANDOM", load.is_random)
            .with("NOISE", request.has_noise)
            .with("REDRAWS", redraws)
            .with("SKIPS_CELLS", request.skips_cells)
            .with("WATCHES", watch.is_some())
            .with("COPIES", load.copies)
            .with(
                "STEPPED_COPIES",
                if *watch == Some(Watch::SteppedCopy) { 2 } else { 1 },
            );
        let lookup_turns = match most_words_stepped(gpu, rule) {
            Some(words) => LANE_TURNS.div_ceil(words),
            None => 10 * u32::from(family.data.is_some()),
        };
        let turns = 1
            + u32::from(repeats)
            + shape.words * shape.rows * load.copies * (lookup_turns + chances * CHANCE_TURNS);
        let longest = if gpu.profile.limits_loop_turns {
            LANE_TURNS / turns
        } else {
            1 << 30
        };
        Self {
            pipeline: gpu.pipeline(shader.clone()),
            shader,
            shape,
            watch: *watch,
            group_lanes: shape.group_lanes(&lanes),
            costs: shape.costs(load, &lanes),
            longest_pass: if shape.is_cut() {
                shape.depth.min(longest)
            } else {
                longest
            }
            .max(1),
            rule_data: family.data.map(|data| gpu.upload("rule data", &data)),
            no_list: gpu.upload("no list", &[0_u32]),
        }
    }
}
