//! All that depends on the kind of adapter, worked out once when it is opened. None of it changes a cell.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::step::GateSet;

pub(super) const AMD: u32 = 0x1002;
pub(super) const APPLE: u32 = 0x106b;
pub(super) const INTEL: u32 = 0x8086;
pub(super) const NVIDIA: u32 = 0x10de;

/// The kind of shader compiler that an adapter has, which limits the size of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiler {
    /// For NVIDIA's cards, on which the defaults have been timed.
    Nvidia,
    /// For another card with 256 registers a lane.
    LargeCard,
    /// For Apple's and Intel's, which have half as many.
    SmallCard,
    Lavapipe,
    /// It may take minutes over a long shader, as SwiftShader and FXC do.
    Unknown,
}

impl Compiler {
    pub fn of(info: &wgpu::AdapterInfo, has_subgroups: bool) -> Self {
        match (info.device_type, info.backend, info.vendor) {
            (wgpu::DeviceType::Cpu, ..) if info.name.starts_with("llvmpipe") => Self::Lavapipe,
            (wgpu::DeviceType::Cpu, ..) => Self::Unknown,
            // DX12 has subgroups unless wgpu had to fall back on FXC.
            (_, wgpu::Backend::Dx12, _) if !has_subgroups => Self::Unknown,
            (_, wgpu::Backend::Metal, _) | (.., APPLE | INTEL) => Self::SmallCard,
            (.., NVIDIA) => Self::Nvidia,
            (.., AMD) => Self::LargeCard,
            _ => Self::Unknown,
        }
    }
}

/// The milliseconds that a submission should take, for each [`Pace`](super::Pace).
#[derive(Clone, Debug)]
pub struct SubmissionTimes {
    pub batch: u64,
    pub attended: u64,
    /// Within this range, it is as long as the caller can do without an answer.
    pub watched: RangeInclusive<u64>,
}

#[derive(Clone, Debug)]
pub struct Profile {
    /// Whether the adapter runs on the host's own cores, so that stepping and drawing take each other's time.
    pub is_software: bool,

    pub compiler: Compiler,
    /// Whose instructions a rule's circuit is made for.
    pub gate_set: GateSet,
    /// The same for the kernels that are meant for cards, which a software adapter runs to check them.
    pub card_gate_set: GateSet,
    /// Whether reading a storage texture is faster than reading a sampled one.
    pub reads_storage_faster: bool,
    /// Whether a lane's loops end silently after 65,535 turns in all.
    pub limits_loop_turns: bool,

    /// The tiles across one layer of a texture: one for each lane of a subgroup. A wider layer would put a strip's
    /// next row further away in memory.
    pub layer_columns: u32,
    /// The lanes that keep it busy with strips.
    pub wanted_lanes: u32,
    /// The base-2 logarithm of the side of a grid that keeps it busy.
    pub large_side_bits: u32,
    /// The side of the grid on which a sweep times kernels.
    pub sweep_side: u64,
    /// The soups of one bit plane that give every lane work.
    pub soups_at_once: u64,

    /// The most that it is expected to step of Life, in cells a second.
    pub hoped_cells_per_second: f64,
    /// The overhead of one dispatch, in the pacer's units.
    pub dispatch_cost: f64,
    /// What it costs to fetch a row for a survey, in generations of that row.
    pub survey_cost: f64,
    /// Once this share of a grid's bands change, skipping the rest no longer pays.
    pub busy_share: f64,
    /// Whether a row costs so much more than a plan that short rounds, which step fewer rows, are faster.
    pub prefers_short_rounds: bool,
    /// Whether a small board is planned faster by one workgroup than by several dispatches.
    pub plans_in_one_dispatch: bool,

    /// A browser lets nothing block. It calls wgpu's callbacks by itself, between tasks, and answers an error scope
    /// only then. Elsewhere the device has to be polled, and a scope is answered at once.
    pub is_in_browser: bool,
    pub submission_times: SubmissionTimes,
    /// Whether the system resets the device if a submission takes too long.
    pub has_watchdog: bool,
    /// How long a run goes on before other kernels are tried.
    pub tuning_delay: Duration,
}

impl Profile {
    /// What an adapter that is not open yet is hoped to step.
    pub const CARD_CELLS_PER_SECOND: f64 = 1e13;

    pub fn of(info: &wgpu::AdapterInfo, has_subgroups: bool) -> Self {
        let compiler = Compiler::of(info, has_subgroups);
        let card_gate_set = match (info.vendor, info.backend) {
            (NVIDIA, _) => GateSet::Nvidia,
            (APPLE, _) | (_, wgpu::Backend::Metal) => GateSet::Cpu,
            _ => GateSet::Amd,
        };
        let profile = match info.device_type {
            wgpu::DeviceType::Cpu => Self::software(compiler, card_gate_set),
            wgpu::DeviceType::DiscreteGpu => Self::card(compiler, card_gate_set),
            _ => Self {
                soups_at_once: 16_384,
                ..Self::card(compiler, card_gate_set)
            },
        };
        Self {
            is_in_browser: info.backend == wgpu::Backend::BrowserWebGpu,
            ..profile
        }
    }

    fn card(compiler: Compiler, gate_set: GateSet) -> Self {
        Self {
            is_software: false,
            compiler,
            gate_set,
            card_gate_set: gate_set,
            reads_storage_faster: false,
            limits_loop_turns: false,
            layer_columns: 32,
            wanted_lanes: 32_768,
            large_side_bits: 13,
            sweep_side: 32_768,
            soups_at_once: 65_536,
            hoped_cells_per_second: Self::CARD_CELLS_PER_SECOND,
            dispatch_cost: 200_000.0,
            survey_cost: 6.0,
            // Its surveys wait for memory, and its wider strips skip less.
            busy_share: 0.15,
            prefers_short_rounds: false,
            plans_in_one_dispatch: false,
            is_in_browser: false,
            submission_times: SubmissionTimes {
                batch: 30,
                attended: 30,
                watched: 6..=6,
            },
            has_watchdog: true,
            tuning_delay: Duration::from_secs(3),
        }
    }

    fn software(compiler: Compiler, card_gate_set: GateSet) -> Self {
        let is_lavapipe = compiler == Compiler::Lavapipe;
        Self {
            is_software: true,
            compiler,
            gate_set: GateSet::Cpu,
            card_gate_set,
            reads_storage_faster: is_lavapipe,
            limits_loop_turns: is_lavapipe,
            layer_columns: 8,
            wanted_lanes: 16,
            large_side_bits: 12,
            sweep_side: 4096,
            soups_at_once: 1024,
            hoped_cells_per_second: 4e10,
            dispatch_cost: 5_000.0,
            survey_cost: 2.0,
            busy_share: 0.4,
            prefers_short_rounds: true,
            plans_in_one_dispatch: true,
            is_in_browser: false,
            // Its threads stand idle for longer between submissions.
            submission_times: SubmissionTimes {
                batch: 12,
                attended: 100,
                watched: 12..=40,
            },
            has_watchdog: false,
            // It compiles the other kernels on the cores that step the cells.
            tuning_delay: Duration::from_secs(60),
        }
    }
}
