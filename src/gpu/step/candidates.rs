//! The kernels that are worth timing beside a given one: a few during a run, and many in a sweep.

use dihedra_core::rule::Rule;

use super::{GateSet, Trials, Tuning, Variant};
use crate::gpu::Gpu;
use crate::gpu::profile::Compiler;

/// An oscillator is skipped only if its period divides the depth, so a run tries no other depths.
const DEPTHS: [u32; 6] = [2, 4, 8, 16, 24, 32];

const SWEPT_DEPTHS: [u32; 9] = [1, 2, 4, 6, 8, 12, 16, 24, 32];

/// The values that a sweep tries for one parameter, and how to give a kernel one of them.
pub type Parameter = (&'static [u32], fn(Tuning, u32) -> Tuning);

impl Variant {
    /// In the order in which a sweep varies them.
    pub(crate) fn swept_parameters(self) -> Vec<Parameter> {
        let depths: Parameter = (&SWEPT_DEPTHS, |best, depth| Tuning { depth, ..best });
        let rows: Parameter = (&[1, 2, 3, 4, 8], |best, unroll| Tuning { unroll, ..best });
        match self {
            Self::Strips => vec![
                depths,
                rows,
                (&[32, 64, 128], |best, rows| Tuning {
                    strip_rows: Some(rows),
                    ..best
                }),
            ],
            Self::Blocks | Self::Shuffle => vec![
                (&[1, 2, 4, 8], |best, span| Tuning { span, ..best }),
                rows,
                (&depths.0[4..], depths.1),
                (&[64, 128, 256, 512], |best, lanes| Tuning { lanes, ..best }),
                (&[0, 1, 2], |best, set| Tuning {
                    gates: GateSet::NAMES[set as usize].1,
                    ..best
                }),
            ],
        }
    }
}

impl Tuning {
    /// This kernel, and those that differ from it in one parameter and are worth trying.
    pub(super) fn neighbours(self, gpu: &Gpu, rule: &Rule) -> Trials {
        let Self {
            depth,
            unroll,
            span,
            lanes,
            ..
        } = self;
        let shallower = DEPTHS.into_iter().rfind(|&other| other < depth);
        let deeper = DEPTHS.into_iter().find(|&other| other > depth);
        let mut tunings: Vec<_> = shallower
            .into_iter()
            .chain(deeper)
            .map(|depth| Self { depth, ..self })
            .collect();
        if rule.as_wide().is_some() && !gpu.is_software() {
            let strips = Self::for_variant(gpu, rule, Variant::Strips);
            let blocks = Self::for_variant(gpu, rule, Variant::Blocks);
            tunings.extend([strips, strips.narrowed_for(rule, 0), blocks]);
        } else if self.is_block() {
            let other = if self.variant == Variant::Shuffle {
                Variant::Blocks
            } else {
                Variant::Shuffle
            };
            tunings.push(Self {
                variant: other,
                lanes: lanes.min(other.most_lanes(gpu, rule)),
                ..self
            });
            tunings.extend([span / 2, span * 2].map(|span| Self { span, ..self }));
            tunings.extend([unroll / 2, unroll * 2].map(|unroll| Self { unroll, ..self }));
            tunings.push(Self {
                lanes: lanes / 2,
                ..self
            });
        } else {
            tunings.push(Self {
                unroll: if unroll == 1 { 2 } else { 1 },
                ..self
            });
        }
        let mut kept = Trials::default();
        kept.add(self);
        for tuning in tunings {
            if kept.would_take(tuning, gpu, rule) {
                kept.add(tuning);
            }
        }
        kept
    }

    /// Whether the kernel is valid and small enough. One far larger than the default spills registers, and an
    /// unknown compiler may never finish it.
    pub(crate) fn is_worth_trying(self, gpu: &Gpu, rule: &Rule) -> bool {
        let default = Self::for_variant(gpu, rule, self.variant).words_per_turn();
        let is_small_enough = self.words_per_turn()
            <= match (gpu.profile.compiler, self.is_block()) {
                (Compiler::Unknown, _) | (Compiler::SmallCard, true) => 2 * default + 4,
                (_, true) => default * 3 / 2,
                (_, false) => 4 * default,
            };
        // A subgroup must fit its workgroup.
        let holds_a_subgroup = self.variant != Variant::Shuffle || self.lanes >= gpu.info().subgroup_max_size;
        is_small_enough && holds_a_subgroup && self.check(gpu, rule).is_ok()
    }
}
