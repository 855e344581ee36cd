//! The values that a step kernel's parameters can take on an adapter.

use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::rule::Rule;

use super::family::most_line_words;
use super::table_masks::{check_table, most_words_stepped};
use super::tuning::{DEPTH_PER_HALO_WORD, Tuning, Variant};
use super::{is_looked_up, table, wide};
use crate::gpu::Gpu;

/// Copying a larger table into shared memory would take a workgroup too long.
const MOST_SHARED_WORDS: u32 = 8192;

/// Where lines take more shared memory than this, fewer workgroups would run at once.
const MOST_BYTES_OF_SLOTS: u32 = 20 << 10;

impl Tuning {
    /// Whether each word of a row has its own place in shared memory, which halves the barriers. A table's words need the room.
    pub(super) fn has_own_slots(self, gpu: &Gpu, rule: &Rule) -> bool {
        let bytes = self.variant.shared_bytes(self.lanes, rule) / 4 * self.words();
        let most = MOST_BYTES_OF_SLOTS.min(gpu.device.limits().max_compute_workgroup_storage_size);
        self.variant == Variant::Blocks && bytes <= most && rule.as_table().is_none() && !is_looked_up(rule)
    }

    /// How many of a table's `words` each lane copies into shared memory, if they fit there beside the lanes' lines.
    pub(super) fn turns_to_share(self, words: u32, gpu: &Gpu, rule: &Rule) -> Option<u32> {
        let words = words.next_power_of_two().max(self.lanes);
        let bytes = 4 * words + self.variant.shared_bytes(self.lanes, rule);
        let fits = bytes <= gpu.device.limits().max_compute_workgroup_storage_size;
        (self.is_block() && fits && words <= MOST_SHARED_WORDS).then_some(words / self.lanes)
    }

    /// Fails, naming the cause, if this adapter cannot run the kernel.
    pub(crate) fn check(self, gpu: &Gpu, rule: &Rule) -> Result<()> {
        let within = |name: &str, value: u32, most: u32| match (1..=most).contains(&value) {
            true => Ok(()),
            false => Err(Error::input(format!(
                "the {} kernel's {name} is 1 to {most}, not {value}",
                self.variant
            ))),
        };
        if !self.variant.runs_on(gpu) {
            return Err(
                Error::input(format!("{} has no subgroup shuffles", gpu.info().name))
                    .with_hint(Hint::BlocksKernel),
            );
        }
        check_table(gpu, rule)?;
        // Kernels with inner loops get less, because lavapipe allows a lane only so many turns in all.
        let [depth, unroll, strip_rows] = match rule {
            Rule::Wide(rule) if self.is_block() => {
                let depth = wide::deepest_block(rule).filter(|_| self.variant == Variant::Blocks);
                let problem = format!("this rule of Larger than Life has no {} kernel", self.variant);
                within("span", self.span, 1)?;
                [
                    depth.ok_or_else(|| Error::input(problem).with_hint(Hint::StripsKernel))?,
                    1,
                    256,
                ]
            }
            Rule::Wide(rule) => [1, 1, wide::most_strip_rows(rule)],
            _ if self.is_block() => [Self::MAX_DEPTH, Self::MAX_UNROLL, 256],
            Rule::Table(table) if table::circuit(&table.lookup).is_none() => [4, 4, 256],
            _ if is_looked_up(rule) => [4, 4, 256],
            _ => [DEPTH_PER_HALO_WORD, 4, 256],
        };
        within("depth", self.depth, depth)?;
        within("strip height", self.strip_rows.unwrap_or(1), strip_rows)?;
        within("unrolling", self.unroll, unroll)?;
        within("span", self.span, Self::MAX_SPAN)?;
        if let Some(most) = most_words_stepped(gpu, rule) {
            let turns = match self.is_block() {
                true => self.depth,
                false => (self.strip_rows.unwrap_or(256) + 2 * self.depth).div_ceil(self.unroll),
            };
            within("number of words to a lane", turns * self.words_per_turn(), most)?;
        }
        within("number of lanes", self.lanes, self.variant.most_lanes(gpu, rule))?;
        let Self {
            depth,
            unroll,
            span,
            lanes,
            ..
        } = self;
        let halo = 2 * self.halo_lanes(depth * rule.range().unwrap_or(1));
        let subgroup = gpu.info().subgroup_min_size;
        if self.strip_rows.is_some() && self.is_block() {
            return Err(Error::input(format!("the {} kernel has no strips", self.variant))
                .with_hint(Hint::StripsKernel));
        }
        if span > 1 && !self.is_block() {
            return Err(Error::input("the strips kernel has no span").with_hint(Hint::BlocksOrShuffleKernel));
        }
        let problem = if !span.is_power_of_two() {
            format!("a kernel's span is a power of two, not {span}")
        } else if !lanes.is_power_of_two() {
            format!("a kernel's number of lanes is a power of two, not {lanes}")
        } else if self.variant == Variant::Shuffle && lanes < subgroup {
            format!("the shuffle kernel needs a whole subgroup of {subgroup} lanes, not {lanes}")
        } else if lanes <= halo {
            format!(
                "with depth {depth} and unrolling {unroll}, a workgroup is all halo unless it has more than {halo} lanes"
            )
        } else {
            return Ok(());
        };
        Err(Error::input(problem))
    }
}

impl Variant {
    /// Only `Shuffle` needs a feature. The adapter's smallest subgroup size is not checked, because Metal
    /// reports 4 but uses 32. The kernel checks the size that it really gets.
    pub(crate) fn runs_on(self, gpu: &Gpu) -> bool {
        self != Self::Shuffle || Self::can_shuffle(gpu.has_subgroups(), gpu.info())
    }

    pub(super) fn can_shuffle(has_subgroups: bool, info: &wgpu::AdapterInfo) -> bool {
        has_subgroups && info.subgroup_max_size >= Self::SMALLEST_SUBGROUP
    }

    pub(super) const SMALLEST_SUBGROUP: u32 = 8;

    /// The shared memory through which so many lanes exchange their lines.
    fn shared_bytes(self, lanes: u32, rule: &Rule) -> u32 {
        // A lane shares its top and bottom line for four words of four bytes. The shuffle kernel keeps three
        // copies, but only for each subgroup and for one more.
        let lines = 32 * most_line_words(rule);
        match self {
            Self::Strips => 0,
            // Each half of a row has a texel, and the ends of a run.
            _ if rule.as_wide().is_some() => 2 * (16 + 48) * lanes,
            Self::Blocks => lines * lanes,
            Self::Shuffle => 3 * lines * (lanes.div_ceil(Self::SMALLEST_SUBGROUP) + 1),
        }
    }

    /// The largest workgroup that the adapter and its shared memory allow.
    pub(super) fn most_lanes(self, gpu: &Gpu, rule: &Rule) -> u32 {
        let limits = gpu.device.limits();
        let fits = |&lanes: &u32| {
            lanes << u32::from(self != Self::Strips && rule.as_wide().is_some())
                <= (limits.max_compute_invocations_per_workgroup).min(limits.max_compute_workgroup_size_x)
                && self.shared_bytes(lanes, rule) <= limits.max_compute_workgroup_storage_size
        };
        let powers_of_two = (0..=Tuning::MAX_LANES.ilog2()).map(|bits| 1 << bits);
        powers_of_two.rev().find(fits).unwrap_or(1)
    }
}
