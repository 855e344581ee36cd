//! The user's kernel flags. A parameter that a flag sets is never tuned or reduced.

use dihedra_core::rule::Rule;

use super::{GateSet, Tuning, Variant};
use crate::gpu::Gpu;

/// The kind of kernel that is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernel {
    /// The fastest on record, or else the default for the adapter.
    #[default]
    Auto,
    /// The baseline, with one cell in a texel.
    Naive,
    /// What a discrete card with this adapter's features starts with.
    Gpu,
    /// This variant, with its default parameters.
    Tuned(Variant),
}

/// Overrides for the adapter's default [`Tuning`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelChoice {
    /// The kind of kernel.
    pub kernel: Kernel,
    /// See [`Tuning::depth`].
    pub depth: Option<u32>,
    /// See [`Tuning::strip_rows`].
    pub strip_rows: Option<u32>,
    /// See [`Tuning::unroll`].
    pub unroll: Option<u32>,
    /// See [`Tuning::span`].
    pub span: Option<u32>,
    /// See [`Tuning::lanes`].
    pub lanes: Option<u32>,
    /// See [`Tuning::gates`].
    pub gates: Option<GateSet>,
    /// See [`Tuning::from_table`].
    pub from_table: bool,
}

impl KernelChoice {
    pub(crate) fn exactly(tuning: Tuning) -> Self {
        let Tuning {
            variant,
            depth,
            unroll,
            strip_rows,
            span,
            lanes,
            gates,
            from_table,
        } = tuning;
        let [depth, unroll, span, lanes] = [depth, unroll, span, lanes].map(Some);
        Self {
            kernel: Kernel::Tuned(variant),
            depth,
            strip_rows,
            unroll,
            span,
            lanes,
            gates: Some(gates),
            from_table,
        }
    }

    /// Whether no flag was given.
    pub(super) fn is_default(self) -> bool {
        self == Self::default()
    }

    /// The kernel before it is narrowed for a small grid.
    pub(super) fn first_tuning(self, gpu: &Gpu, rule: &Rule) -> Tuning {
        self.applied_to(match self.kernel {
            Kernel::Tuned(variant) => Tuning::for_variant(gpu, rule, variant),
            Kernel::Gpu => Tuning::for_card(gpu, rule),
            Kernel::Auto | Kernel::Naive => Tuning::for_adapter(gpu, rule),
        })
    }

    pub(super) fn applied_to(self, own: Tuning) -> Tuning {
        Tuning {
            variant: own.variant,
            depth: self.depth.unwrap_or(own.depth),
            unroll: self.unroll.unwrap_or(own.unroll),
            strip_rows: self.strip_rows.or(own.strip_rows),
            span: self.span.unwrap_or(own.span),
            lanes: self.lanes.unwrap_or(own.lanes),
            gates: self.gates.unwrap_or(own.gates),
            from_table: self.from_table,
        }
    }
}
