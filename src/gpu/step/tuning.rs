//! The strip kernel's parameters, and the choice of them for an adapter.

use std::fmt;

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::rule::{Group, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// One lane holds a whole row of a strip.
    Strips,
    /// Five lanes hold one word each and pass their edges by subgroup shuffles. That takes a fifth of the
    /// registers, so a GPU can go deeper, and gives it five times the lanes on a small grid.
    Shuffle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    pub variant: Variant,
    /// Generations a dispatch.
    pub depth: u32,
    /// The most rows that one lane walks down; by default, as many as still keep the adapter busy.
    pub strip_rows: Option<u32>,
    /// Rows that go through the pipeline in one turn of the kernel's loop.
    pub unroll: u32,
    /// Derive the gates from the rule's table, even where there is a hand-made circuit.
    pub from_table: bool,
}

impl Tuning {
    pub const MAX_DEPTH: u32 = 16;
    pub const MAX_UNROLL: u32 = 4;

    pub fn for_adapter(gpu: &Gpu, rule: Rule) -> Self {
        let shuffles = !gpu.is_software() && Variant::Shuffle.runs_on(gpu);
        Self::for_variant(gpu, rule, if shuffles { Variant::Shuffle } else { Variant::Strips })
    }

    /// Depths are even where they can be, so that blinkers count as settled. The more a stage costs and
    /// remembers, the less there is to gain from depth, and the sooner the registers run out.
    pub fn for_variant(gpu: &Gpu, rule: Rule, variant: Variant) -> Self {
        let [software, strips, shuffle] = match rule {
            Rule::Life(life) if !life.is_totalistic() => [8, 2, 8],
            Rule::Life(_) if rule.planes() == 1 => [16, 4, 16],
            Rule::Life(_) if rule.planes() <= 3 => [8, 2, 8],
            Rule::Life(_) => [2, 2, 4],
            Rule::Group(rule) if rule.group.order() <= 4 || rule.group == Group::Dihedral(3) => [8, 2, 4],
            _ => [1, 1, 2],
        };
        let depth = match variant {
            Variant::Shuffle => shuffle,
            Variant::Strips if gpu.is_software() => software,
            Variant::Strips => strips,
        };
        Self { variant, depth, strip_rows: None, unroll: if software > 2 { 2 } else { 1 }, from_table: false }
    }

    pub fn check(self, gpu: &Gpu) -> Result<()> {
        let within = |name: &str, value: u32, most: u32| match (1..=most).contains(&value) {
            true => Ok(()),
            false => Err(Error::input(format!("the kernel's {name} is 1 to {most}, not {value}"))),
        };
        within("depth", self.depth, Self::MAX_DEPTH)?;
        within("strip height", self.strip_rows.unwrap_or(1), 256)?;
        within("unrolling", self.unroll, Self::MAX_UNROLL)?;
        match self.variant.runs_on(gpu) {
            true => Ok(()),
            false => Err(Error::input(format!(
                "{} has no subgroup shuffles; use --kernel strips",
                gpu.info().name
            ))),
        }
    }
}

impl Variant {
    pub const ALL: [Self; 2] = [Self::Strips, Self::Shuffle];

    pub fn runs_on(self, gpu: &Gpu) -> bool {
        let has_subgroups = gpu.device.features().contains(wgpu::Features::SUBGROUP);
        self == Self::Strips || (has_subgroups && gpu.info().subgroup_min_size >= 8)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Strips { "strips" } else { "shuffle" })
    }
}

/// As the flags of `dihedra bench`, after `--kernel`.
impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} --depth {} --unroll {}", self.variant, self.depth, self.unroll)?;
        if let Some(rows) = self.strip_rows {
            write!(f, " --strip {rows}")?;
        }
        f.write_str(if self.from_table { " --table" } else { "" })
    }
}
