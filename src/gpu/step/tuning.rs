//! The parameters of a step kernel, and the values that they can take.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::GateSet;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::rule::Rule;

/// The generations that one word of halo serves.
const DEPTH_A_HALO_WORD: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Variant {
    /// `step/strip.wgsl`: each lane walks down a strip alone. It suits a CPU.
    Strips,
    /// `step/block.wgsl`: each lane holds a few rows, and meets its neighbours in shared memory.
    Blocks,
    /// The same, where they meet by subgroup shuffles.
    Shuffle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tuning {
    pub variant: Variant,
    /// Generations a dispatch.
    pub depth: u32,
    /// The rows in one turn of the kernel's loop. In a block, they are all that a lane holds.
    pub unroll: u32,
    /// For strips: the most rows that one lane walks down; by default, as many as still keep the adapter busy.
    pub strip_rows: Option<u32>,
    /// For blocks: the tiles across a lane's rows.
    pub span: u32,
    /// The lanes of a workgroup.
    pub lanes: u32,
    pub gates: GateSet,
    /// Derive the gates from the rule's table, even where there is a ready-made circuit.
    pub from_table: bool,
}

impl Tuning {
    pub const MAX_DEPTH: u32 = 2 * DEPTH_A_HALO_WORD;
    pub const MAX_UNROLL: u32 = 8;
    pub const MAX_SPAN: u32 = 8;
    pub const MAX_LANES: u32 = 1024;

    pub(super) fn is_block(self) -> bool {
        self.variant != Variant::Strips
    }

    pub(super) fn halo_words(self) -> u32 {
        self.depth.div_ceil(DEPTH_A_HALO_WORD)
    }

    /// The words in a lane's row.
    pub(super) fn words(self) -> u32 {
        4 * self.span + self.halo_words()
    }

    /// The lanes at each end of a workgroup that only supply neighbours, in a pass of `depth` generations.
    pub(super) fn halo_lanes(self, depth: u32) -> u32 {
        if self.is_block() {
            depth.div_ceil(self.unroll)
        } else {
            0
        }
    }

    /// Words of 32 cells, times generations, that one lane computes in one turn of the kernel's loop.
    pub fn words_per_turn(self) -> u32 {
        self.words() * self.unroll * if self.is_block() { 1 } else { self.depth }
    }

    pub fn check(self, gpu: &Gpu, rule: Rule) -> Result<()> {
        let within = |name: &str, value: u32, most: u32| match (1..=most).contains(&value) {
            true => Ok(()),
            false => Err(Error::input(format!(
                "the {} kernel's {name} is 1 to {most}, not {value}",
                self.variant
            ))),
        };
        if !self.variant.runs_on(gpu) {
            return Err(Error::input(format!(
                "{} has no subgroup shuffles; use --kernel blocks",
                gpu.info().name
            )));
        }
        let [depth, unroll] = if self.is_block() {
            [Self::MAX_DEPTH, Self::MAX_UNROLL]
        } else {
            [DEPTH_A_HALO_WORD, 4]
        };
        within("depth", self.depth, depth)?;
        within("strip height", self.strip_rows.unwrap_or(1), 256)?;
        within("unrolling", self.unroll, unroll)?;
        within("span", self.span, Self::MAX_SPAN)?;
        within("number of lanes", self.lanes, self.variant.most_lanes(gpu, rule))?;
        let (
            Self {
                depth,
                unroll,
                span,
                lanes,
                ..
            },
            subgroup,
        ) = (self, gpu.info().subgroup_min_size);
        let problem = if span > 1 && !self.is_block() {
            "the strips kernel has no span; use --kernel blocks or shuffle".to_owned()
        } else if !span.is_power_of_two() {
            format!("a kernel's span is a power of two, not {span}")
        } else if !lanes.is_power_of_two() {
            format!("a kernel's number of lanes is a power of two, not {lanes}")
        } else if self.variant == Variant::Shuffle && lanes < subgroup {
            format!("the shuffle kernel needs a whole subgroup of {subgroup} lanes, not {lanes}")
        } else if lanes <= 2 * self.halo_lanes(depth) {
            format!(
                "with --depth {depth} and --unroll {unroll}, a workgroup is all halo unless it has more than {} lanes",
                2 * self.halo_lanes(depth)
            )
        } else {
            return Ok(());
        };
        Err(Error::input(problem))
    }
}

impl Variant {
    /// The plainest first.
    pub const ALL: [Self; 3] = [Self::Strips, Self::Blocks, Self::Shuffle];

    /// The least size that an adapter reports says little: Metal gives 4, and computes with 32. The kernel itself
    /// refuses subgroups that it cannot work with.
    pub fn runs_on(self, gpu: &Gpu) -> bool {
        self != Self::Shuffle || Self::can_shuffle(gpu.has_subgroups(), gpu.info())
    }

    pub(super) fn can_shuffle(has_subgroups: bool, info: &wgpu::AdapterInfo) -> bool {
        has_subgroups && info.subgroup_max_size >= Self::SMALLEST_SUBGROUP
    }

    pub(super) const SMALLEST_SUBGROUP: u32 = 8;

    /// The largest workgroup that the adapter and its shared memory allow.
    pub(super) fn most_lanes(self, gpu: &Gpu, rule: Rule) -> u32 {
        let limits = gpu.device.limits();
        // Two lines of four words each. The shuffle kernel keeps three sets, but only one for each subgroup.
        let lines = 32 * super::family::most_line_words(rule);
        let bytes_a_lane = match self {
            Self::Strips => 1,
            Self::Blocks => lines,
            Self::Shuffle => 3 * lines / Self::SMALLEST_SUBGROUP,
        };
        let by_adapter = limits
            .max_compute_invocations_per_workgroup
            .min(limits.max_compute_workgroup_size_x);
        1 << (limits.max_compute_workgroup_storage_size / bytes_a_lane)
            .min(by_adapter)
            .clamp(1, Tuning::MAX_LANES)
            .ilog2()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Strips => "strips",
            Self::Blocks => "blocks",
            Self::Shuffle => "shuffle",
        })
    }
}

/// As the flags of `dihedra bench`, after `--kernel`. The strips' lanes and gates follow from the adapter.
impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} --depth {} --unroll {}",
            self.variant, self.depth, self.unroll
        )?;
        if self.is_block() {
            write!(
                f,
                " --span {} --lanes {} --gates {}",
                self.span,
                self.lanes,
                self.gates.name()
            )?;
        } else if let Some(rows) = self.strip_rows {
            write!(f, " --strip {rows}")?;
        }
        f.write_str(if self.from_table { " --table" } else { "" })
    }
}
