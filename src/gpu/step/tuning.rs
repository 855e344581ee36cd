//! The parameters of a step kernel.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::GateSet;

/// One word of halo holds 16 cells from each side, which is enough for 16 generations.
pub(super) const DEPTH_PER_HALO_WORD: u32 = 16;

/// How a kernel shares the cells out among its lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Variant {
    /// `step/strip.wgsl`: each lane walks down a strip alone. It suits a CPU.
    Strips,
    /// `step/block.wgsl`: each lane holds a few rows, and exchanges its edges with its neighbours through
    /// shared memory.
    Blocks,
    /// The same, with the edges exchanged by subgroup shuffles.
    Shuffle,
}

/// The parameters of a step kernel. None of them changes a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tuning {
    /// How the cells are shared out.
    pub variant: Variant,
    /// The generations in one pass.
    pub depth: u32,
    /// The rows in one turn of the kernel's loop. In a block, they are all that a lane holds.
    pub unroll: u32,
    /// For strips: the most rows that one lane walks down; by default, as many as still keep the adapter busy.
    pub strip_rows: Option<u32>,
    /// For blocks: the tiles across a lane's rows.
    pub span: u32,
    /// The lanes of a workgroup.
    pub lanes: u32,
    /// Whose instructions the rule's circuit is made for.
    pub gates: GateSet,
    /// Derive the gates from the rule's table, even where there is a ready-made circuit.
    pub from_table: bool,
}

impl Tuning {
    /// The flags that ask for this kernel.
    pub fn as_flags(self) -> String {
        format!("--kernel {self}")
    }

    /// The most generations in a pass.
    pub const MAX_DEPTH: u32 = 2 * DEPTH_PER_HALO_WORD;
    /// The most rows in a turn.
    pub const MAX_UNROLL: u32 = 8;
    /// The most tiles across a lane's rows.
    pub const MAX_SPAN: u32 = 8;
    /// The most lanes in a workgroup.
    pub const MAX_LANES: u32 = 1024;

    pub(super) fn is_block(self) -> bool {
        self.variant != Variant::Strips
    }

    pub(super) fn halo_words(self) -> u32 {
        self.depth.div_ceil(DEPTH_PER_HALO_WORD)
    }

    /// The words in a lane's row.
    pub(super) fn words(self) -> u32 {
        4 * self.span + self.halo_words()
    }

    /// The lanes at each end of a workgroup that only supply neighbours, in a pass that spoils so many `rows`.
    pub(super) fn halo_lanes(self, rows: u32) -> u32 {
        if self.is_block() {
            rows.div_ceil(self.unroll)
        } else {
            0
        }
    }

    /// Words of 32 cells, times generations, that one lane computes in one turn of the kernel's loop.
    pub fn words_per_turn(self) -> u32 {
        self.words() * self.unroll * if self.is_block() { 1 } else { self.depth }
    }
}

impl Variant {
    /// The plainest first.
    pub(crate) const ALL: [Self; 3] = [Self::Strips, Self::Blocks, Self::Shuffle];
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

/// The flags that select this kernel, from after `--kernel`. Strips leave out lanes and gates, which follow
/// from the adapter.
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
