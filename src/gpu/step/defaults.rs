//! The kernel that an adapter starts with, before anything has been timed on it.

use dihedra_core::rule::{FoldOrder, Rule};

use super::table_masks::most_words_stepped;
use super::{GateSet, Tuning, Variant, family, is_looked_up, wide};
use crate::gpu::Gpu;
use crate::gpu::profile::{AMD, APPLE, Compiler, NVIDIA};

/// With fewer lanes than this, parts of a card have nothing to do.
const LANES_TO_FILL_A_CARD: u64 = 16_384;
/// An H100 needs this many. That is worth the little that blocks of two tiles waste over those of four.
const LANES_TO_FILL_A_LARGE_NVIDIA: u64 = 65_536;

/// Blocks of Larger than Life do nearly four times the work, which only a grid of so few rows has to spare.
const MOST_ROWS_OF_WIDE_BLOCKS: u64 = 8192;

impl Tuning {
    /// The kernel that the adapter starts with, before anything has been timed.
    pub fn for_adapter(gpu: &Gpu, rule: &Rule) -> Self {
        Self::for_variant(
            gpu,
            rule,
            if gpu.is_software() || rule.as_wide().is_some() {
                Variant::Strips
            } else {
                card_variant(gpu, rule)
            },
        )
    }

    /// What a discrete card with this adapter's features starts with.
    pub(crate) fn for_card(gpu: &Gpu, rule: &Rule) -> Self {
        if rule.as_wide().is_some() {
            return Self::strips(gpu, rule);
        }
        let is_discrete = gpu.info().device_type == wgpu::DeviceType::DiscreteGpu;
        Self::block(
            gpu,
            rule,
            card_variant(gpu, rule),
            if is_discrete {
                gpu.profile.compiler
            } else {
                Compiler::LargeCard
            },
        )
    }

    pub(crate) fn for_variant(gpu: &Gpu, rule: &Rule, variant: Variant) -> Self {
        match variant {
            Variant::Strips => Self::strips(gpu, rule),
            _ => Self::block(gpu, rule, variant, gpu.profile.compiler),
        }
    }

    /// The default strip kernel. Even depths let blinkers count as settled. Costlier rules get less depth: a turn of
    /// the loop that outgrows the CPU's cache of decoded instructions loses a third of its speed.
    fn strips(gpu: &Gpu, rule: &Rule) -> Self {
        let [deep, shallow] = match rule {
            Rule::Life(life) if !life.is_totalistic() => [8, 2],
            Rule::Life(_) if rule.planes() == 1 => [12, 4],
            Rule::Life(_) if rule.planes() <= 3 => [8, 2],
            Rule::Life(_) => [2, 2],
            Rule::Margolus(_) => [12, 4],
            Rule::Group(rule) if rule.group.order() <= 8 => [8, 2],
            Rule::Group(_) if !is_looked_up(rule) => [2, 1],
            _ if family::has_few_gates(rule) => [4, 2],
            _ => [1, 1],
        };
        let is_lavapipe = gpu.profile.compiler == Compiler::Lavapipe;
        // A strip has five words a row, and a row of halo at each end.
        let rows_within = |words: u32| 1 << (words / 5).saturating_sub(2).clamp(1, 32).ilog2();
        Self {
            variant: Variant::Strips,
            depth: if is_lavapipe { deep } else { shallow },
            unroll: if is_lavapipe && deep > 2 { 2 } else { 1 },
            strip_rows: rule
                .as_wide()
                .filter(|rule| !wide::slides(rule))
                .map(|rule| wide::most_strip_rows(rule).min(if gpu.is_software() { 4 } else { 1 }))
                .or(most_words_stepped(gpu, rule).map(rows_within)),
            span: 1,
            // A software adapter gives each thread whole workgroups, so small ones share the work out best.
            lanes: if gpu.is_software() {
                gpu.info().subgroup_max_size.clamp(8, 128).next_power_of_two()
            } else {
                64
            },
            gates: gpu.profile.gate_set,
            from_table: false,
        }
    }

    /// The default block kernel. A larger block wastes less on its halo, and these are the largest that spill
    /// no register.
    fn block(gpu: &Gpu, rule: &Rule, variant: Variant, compiler: Compiler) -> Self {
        let is_nvidia = compiler == Compiler::Nvidia;
        let [span, unroll, depth] = match (rule, rule.planes()) {
            // Half of the rows are halo.
            (Rule::Wide(rule), _) => [1, 1, (16 / rule.definition.range * 2).max(2)],
            _ if is_looked_up(rule) => [1, 1, 4],
            (Rule::Group(own), _) if own.fold != FoldOrder::STANDARD => [1, 2, 8],
            (Rule::Group(_), 1..=3) if is_nvidia => [2, 4, 12],
            (_, planes) if planes <= 3 && is_nvidia && family::has_few_gates(rule) => [2, 4, 12],
            (Rule::Life(life), 1) if life.is_totalistic() => [4, 4, 24],
            (Rule::Life(_) | Rule::Margolus(_), 1) => [4, 4, 16],
            (Rule::Life(_) | Rule::Group(_) | Rule::Ring(_), 1 | 2) => [4, 2, 16],
            (Rule::Life(_), 3..=5) => [2, 2, 16],
            (Rule::Life(_), _) => [1, 2, 16],
            (Rule::Group(_) | Rule::Ring(_), _) => [2, 2, 12],
            (_, planes) if planes <= 3 && family::has_few_gates(rule) => [1, 2, 8],
            // Their lookups or signs take so many registers that a lane holds one row.
            _ => [1, 1, 4],
        };
        // An NVIDIA multiprocessor holds only one workgroup of 256 such lanes, and would idle while that loads.
        let lanes = variant
            .most_lanes(gpu, rule)
            .min(if is_nvidia { 128 } else { 256 });
        // Little shared memory means few lanes, and most of those must not be halo.
        let depth = depth.min(lanes * unroll / 4);
        let large = Self {
            variant,
            depth,
            unroll,
            strip_rows: None,
            span,
            lanes,
            gates: gpu.profile.card_gate_set,
            from_table: false,
        };
        match compiler {
            Compiler::Nvidia | Compiler::LargeCard | Compiler::Lavapipe => large,
            Compiler::SmallCard if span > 1 => Self {
                span: span / 2,
                ..large
            },
            Compiler::SmallCard => Self { unroll: 1, ..large },
            Compiler::Unknown => Self {
                span: 1,
                unroll: unroll.min(if rule.planes() == 1 { 2 } else { 1 }),
                depth: depth.min(12),
                ..large
            },
        }
    }

    /// Blocks in place of these strips, if a grid of Larger than Life is bound by starting passes.
    pub(super) fn for_small_wide_grid(self, gpu: &Gpu, rule: &Rule, rows: u64) -> Self {
        let blocks = Self::for_variant(gpu, rule, Variant::Blocks);
        let gains = gpu.profile.compiler == Compiler::Nvidia
            && rule.as_wide().is_some()
            && rows <= MOST_ROWS_OF_WIDE_BLOCKS
            && blocks.depth >= 4;
        match gains && blocks.check(gpu, rule).is_ok() {
            true => blocks,
            false => self,
        }
    }

    /// Shrinks the blocks until `rows` rows of 128 cells give a card enough lanes. The depth stays.
    pub(super) fn narrowed_for(mut self, rule: &Rule, rows: u64) -> Self {
        // A small grid waits for its slowest lane, so there a lane for each row is quicker than sliding down several.
        let can_count_afresh = |rule| !self.is_block() && wide::can_write_out_runs(rule, self.gates);
        if rule.as_wide().is_some_and(can_count_afresh) && rows <= LANES_TO_FILL_A_LARGE_NVIDIA {
            self.strip_rows = self.strip_rows.or(Some(1));
        }
        let is_for_nvidia = self.gates == GateSet::Nvidia;
        while self.is_block() {
            let wanted = if is_for_nvidia && self.span > 2 {
                LANES_TO_FILL_A_LARGE_NVIDIA
            } else {
                LANES_TO_FILL_A_CARD
            };
            // Going down to two rows wastes less on the halo than halving the width. But each row then exchanges more,
            // which costs NVIDIA's cards more than that saves.
            let narrower = match self.span > 1 && (is_for_nvidia || self.unroll <= 2) {
                true => Self {
                    span: self.span / 2,
                    ..self
                },
                false => Self {
                    unroll: self.unroll.div_ceil(2),
                    ..self
                },
            };
            let has_enough = rows >= wanted * u64::from(self.span * self.unroll);
            let is_much_halo =
                narrower.unroll < self.unroll && 8 * narrower.halo_lanes(self.depth) > self.lanes;
            if has_enough || is_much_halo || narrower == self {
                break;
            }
            self = narrower;
        }
        self
    }

    /// The kernel to try if this one fails its self-check. It uses fewer of the driver's features.
    pub(super) fn plainer(self, gpu: &Gpu, rule: &Rule) -> Option<Self> {
        let strips = Self::strips(gpu, rule);
        let plainer = match self.variant {
            Variant::Shuffle => Self::for_variant(gpu, rule, Variant::Blocks),
            Variant::Blocks => strips,
            Variant::Strips => Self {
                depth: 1,
                unroll: 1,
                gates: GateSet::Cpu,
                ..strips
            },
        };
        Some(Self {
            from_table: self.from_table,
            ..plainer
        })
        .filter(|&plainer| plainer != self)
    }
}

impl Variant {
    /// A card's default variant. Apple shuffles in one instruction. So does NVIDIA, but there that wins only for
    /// rules whose lanes exchange whole cells. On AMD's subgroups of 64 a shuffle takes seven, so shared memory is
    /// faster. Shared memory is also the safer choice for any other card.
    pub(crate) fn for_card(info: &wgpu::AdapterInfo, has_subgroups: bool, rule: &Rule) -> Self {
        let exchanges_sums = match rule {
            Rule::Life(life) => life.is_totalistic(),
            Rule::Group(own) => own.fold == FoldOrder::STANDARD && !is_looked_up(rule),
            Rule::Ring(_) | Rule::Wide(_) | Rule::Margolus(_) => true,
            _ => false,
        };
        let shuffles_fast = match info.vendor {
            NVIDIA => !exchanges_sums,
            AMD => false,
            vendor => vendor == APPLE || info.backend == wgpu::Backend::Metal,
        };
        if shuffles_fast && Self::can_shuffle(has_subgroups, info) {
            Self::Shuffle
        } else {
            Self::Blocks
        }
    }
}

fn card_variant(gpu: &Gpu, rule: &Rule) -> Variant {
    Variant::for_card(gpu.info(), gpu.has_subgroups(), rule)
}
