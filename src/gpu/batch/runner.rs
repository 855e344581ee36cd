//! Records a batch's kernels, and cuts them into submissions that are sized by the clock.

use std::time::Duration;

use bytemuck::Zeroable;
use dihedra_core::batch::Randomness;
use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use web_time::Instant;

use crate::gpu::Gpu;
use crate::gpu::layouts::batch::{Binding, Chance, Job};
use crate::gpu::pacer::{Pace, Pacer};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::step::LIFE_GATES;

/// Is told the share of some work that is done, and stops it by failing.
pub type Report<'a> = &'a (dyn Fn(f64) -> Result<()> + Sync);

/// The [`Report`] of work that nobody follows.
pub fn unreported(_: f64) -> Result<()> {
    Ok(())
}

/// The report of one of `count` equal parts.
pub fn part_of(report: Report<'_>, index: usize, count: usize) -> impl Fn(f64) -> Result<()> + Sync {
    move |share| report((index as f64 + share) / count as f64)
}

/// The longest wait between two reports. A software adapter can compile a kernel for seconds.
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

const MOST_GROUPS: u32 = 65_535;

/// The pacer's unit is a row of a tile, which is four words, through a generation of Life.
const GATES_A_UNIT: f64 = 4.0 * LIFE_GATES as f64;

/// One kernel over all its items.
pub struct Launch<'a> {
    pub pipeline: &'a wgpu::ComputePipeline,
    pub job: Job,
    /// With their bindings, apart from the job's.
    pub buffers: Vec<(u32, &'a wgpu::Buffer)>,
    pub items: u32,
    pub item_lanes: u32,
    pub group_lanes: u32,
    /// What one lane spends, in gates.
    pub lane_cost: f64,
}

pub struct Runner {
    pub gpu: Gpu,
    pub space: Space,
    pub randomness: Randomness,
    pub for_cards: bool,
    /// How many the boards have been stepped by.
    pub generations: u64,
    pacer: Pacer<()>,
    /// What has been recorded and not submitted. It outlives a call, so a future that is dropped loses nothing.
    recorder: Option<Recorder>,
}

fn chance(share: f64) -> Chance {
    let bound = (share * 2_f64.powi(32)).round() as u64;
    Chance {
        bound: bound as u32,
        is_certain: ((bound >> 32) as u32).wrapping_neg(),
    }
}

impl Runner {
    pub fn new(gpu: &Gpu, space: Space, for_cards: bool) -> Self {
        let mut pacer = Pacer::new(gpu, "batch");
        // Each submission loads and stores its boards again, so the longest that a user can bear are best.
        pacer.pace = Pace::Attended;
        Self {
            gpu: gpu.clone(),
            space,
            randomness: Randomness::default(),
            for_cards,
            generations: 0,
            pacer,
            recorder: None,
        }
    }

    /// With the fields that are the same for every kernel.
    pub fn job(&self) -> Job {
        let size = self.space.area().size();
        Job {
            size: [size.width as u32, size.height as u32],
            seed: [self.randomness.seed as u32, (self.randomness.seed >> 32) as u32],
            noise: chance(self.randomness.noise),
            update: chance(self.randomness.update_share),
            ..Job::zeroed()
        }
    }

    pub fn recorder(&mut self) -> &mut Recorder {
        self.recorder.get_or_insert_with(|| self.pacer.recorder())
    }

    /// How many times one submission holds the work of so many lanes, each of which spends `gates`.
    pub fn times_affordable(&self, lanes: f64, gates: f64) -> f64 {
        self.pacer.allowance() * GATES_A_UNIT / (lanes.max(self.gpu.profile.wanted_lanes.into()) * gates)
    }

    pub async fn launch(&mut self, launch: Launch<'_>, report: Report<'_>) -> Result<()> {
        let gpu = self.gpu.clone();
        let busy_items = gpu.profile.wanted_lanes.div_ceil(launch.item_lanes);
        let item_cost = f64::from(launch.item_lanes) * launch.lane_cost / GATES_A_UNIT;
        let group_items = launch.group_lanes / launch.item_lanes;
        let mut first = 0;
        while first < launch.items {
            if self.recorder().is_full() {
                self.submit(&|_| report(f64::from(first) / f64::from(launch.items)))
                    .await?;
            }
            let recorder = self.recorder();
            let affordable = ((recorder.allowance - recorder.spent) / item_cost) as u32;
            let count = affordable
                .max(busy_items)
                .min(MOST_GROUPS * group_items)
                .next_multiple_of(group_items);
            let count = count.min(launch.items - first);
            let job = gpu.upload(
                "batch's job",
                &[Job {
                    first,
                    count,
                    ..launch.job
                }],
            );
            let buffers = launch
                .buffers
                .iter()
                .copied()
                .chain([(Binding::Job as u32, &job)]);
            let resources = buffers.map(|(binding, buffer)| (binding, buffer.as_entire_binding()));
            let bindings = gpu.bind_numbered("batch", launch.pipeline, resources);
            recorder.dispatch(launch.pipeline, &bindings, [count.div_ceil(group_items), 1]);
            recorder.spent += gpu.profile.dispatch_cost + f64::from(count.max(busy_items)) * item_cost;
            first += count;
        }
        Ok(())
    }

    async fn wait_for_one(&mut self, report: Report<'_>) -> Result<()> {
        while self
            .pacer
            .wait(Some(Instant::now() + BETWEEN_REPORTS))
            .await?
            .is_none()
        {
            report(1.0)?;
        }
        Ok(())
    }

    async fn submit(&mut self, report: Report<'_>) -> Result<()> {
        report(1.0)?;
        if !self.pacer.has_room() {
            self.wait_for_one(report).await?;
        }
        if let Some(recorder) = self.recorder.take() {
            self.pacer.submit(recorder, ());
        }
        Ok(())
    }

    /// Submits what is recorded, and waits for everything.
    pub async fn finish(&mut self, report: Report<'_>) -> Result<()> {
        if self.recorder.is_some() {
            self.submit(report).await?;
        }
        while !self.pacer.is_idle() {
            self.wait_for_one(report).await?;
        }
        Ok(())
    }

    /// As [`Self::finish`], unless the work is less than a wait would be.
    pub async fn finish_if_long(&mut self, report: Report<'_>) -> Result<()> {
        let short = 20.0 * self.gpu.profile.dispatch_cost;
        match self.pacer.is_idle()
            && self
                .recorder
                .as_ref()
                .is_none_or(|recorder| recorder.spent < short)
        {
            true => self.gpu.check_async().await,
            false => self.finish(report).await,
        }
    }

    /// Gives `with` the first `words` of a buffer, once all that is recorded has run.
    pub async fn read<T>(
        &mut self,
        buffer: &wgpu::Buffer,
        words: std::ops::Range<usize>,
        report: Report<'_>,
        with: impl FnOnce(&[u32]) -> T,
    ) -> Result<T> {
        let readback = Readback::of_part(
            buffer,
            4 * words.start as u64,
            4 * words.len() as u64,
            self.recorder(),
        );
        self.finish(report).await?;
        readback.read(with)
    }
}
