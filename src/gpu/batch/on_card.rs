//! A piece whose boards are on the GPU: filling, stepping, counting and reading them.

use std::sync::{Arc, OnceLock};

use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::Soup;

use super::kernel::{Kernel, Watch};
use super::piece::Piece;
use super::runner::{Launch, Report, Runner, part_of};
use super::{Filling, packing};
use crate::gpu::Gpu;
use crate::gpu::layouts::batch::{Binding, Job, LANE_WORDS};
use crate::gpu::layouts::common::WORKGROUP_LANES;
use crate::gpu::shader::Shader;
use crate::gpu::soup::soup_buffer;
use crate::gpu::step::RULE_DATA;

/// Asking the system how much memory is free takes longer than stepping a batch of fewer bytes.
const SMALL: u64 = 16 << 20;

/// A pass of this many generations hides its loading and storing. If that does not fit a submission, its boards are
/// divided among several.
const LONG_PASS: f64 = 4096.0;

/// What a lane spends on a word that it counts, and on one that it fills, in gates.
const COUNTING_COST: f64 = 500.0;
const FILLING_COST: f64 = 1500.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counted {
    Populations,
    /// The cells that differ between the two buffers.
    Changes,
}

/// A pass reads the front, and writes the back.
pub struct Pair {
    pub front: wgpu::Buffer,
    pub back: wgpu::Buffer,
}

impl Pair {
    pub async fn new(gpu: &Gpu, bytes: u64) -> Result<Self> {
        Ok(Self {
            front: scratch(gpu, bytes).await?,
            back: scratch(gpu, bytes).await?,
        })
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
    }
}

/// A buffer of zeros, which may use the card's headroom.
pub async fn scratch(gpu: &Gpu, bytes: u64) -> Result<wgpu::Buffer> {
    let buffer = gpu.try_allocating(|| gpu.work_buffer("boards", bytes)).await;
    gpu.check_async().await?;
    buffer.ok_or_else(|| {
        let problem = format!(
            "out of memory: {} has no room for a piece of the batch",
            gpu.name()
        );
        Error::new(ErrorKind::OutOfMemory, problem)
    })
}

/// The places in a piece of the boards that are to be stepped.
pub struct List {
    buffer: wgpu::Buffer,
    pub length: u32,
}

impl List {
    pub fn new(gpu: &Gpu, boards: &[u32]) -> Self {
        Self {
            buffer: gpu.upload("list of boards", boards),
            length: boards.len() as u32,
        }
    }
}

/// Some generations of a piece's boards, from front to back.
pub struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub cells: &'a Pair,
    /// With none, every board is stepped.
    pub list: Option<&'a List>,
    /// Its generations, and its place in a watch.
    pub job: Job,
    /// Of a watch: the copy, and the differences.
    pub watched: Option<(&'a Pair, &'a wgpu::Buffer)>,
}

pub struct OnCard {
    pub piece: Arc<Piece>,
    pub cells: Pair,
    /// Each is made when a kernel first needs it.
    numbers: OnceLock<wgpu::Buffer>,
    rules: OnceLock<wgpu::Buffer>,
}

impl OnCard {
    fn of(piece: &Arc<Piece>, cells: Pair) -> Self {
        Self {
            piece: piece.clone(),
            cells,
            numbers: OnceLock::new(),
            rules: OnceLock::new(),
        }
    }

    /// Room for every piece, unless their `bytes` are too many.
    pub async fn all(gpu: &Gpu, pieces: &[Arc<Piece>], bytes: u64) -> Option<Vec<Self>> {
        let allocate = || {
            let card = |piece: &Arc<Piece>| {
                let [front, back] = [(); 2].map(|()| gpu.work_buffer("boards", piece.bytes()));
                Self::of(piece, Pair { front, back })
            };
            pieces.iter().map(card).collect()
        };
        let largest = pieces.iter().map(|piece| piece.bytes()).max().unwrap_or(0);
        match bytes < SMALL && gpu.capacity.memory.is_none() {
            true => gpu.try_allocating(allocate).await,
            // A watch takes four more buffers of one piece.
            false => gpu.allocate_with_headroom(bytes + 4 * largest, allocate).await,
        }
    }

    /// A piece that lives on the host, with its `words` if it has any.
    pub async fn visiting(gpu: &Gpu, piece: &Arc<Piece>, words: &[u32]) -> Result<Self> {
        let card = Self::of(piece, Pair::new(gpu, piece.bytes()).await?);
        if !words.is_empty() {
            gpu.write_buffer(&card.cells.front, 0, bytemuck::cast_slice(words));
        }
        Ok(card)
    }

    fn numbers(&self, gpu: &Gpu) -> (u32, &wgpu::Buffer) {
        let numbers = self
            .numbers
            .get_or_init(|| gpu.upload("boards' numbers", &self.piece.numbers));
        (Binding::Numbers as u32, numbers)
    }

    /// Runs a kernel that includes `batch/share.wgsl`.
    async fn over_shares(
        &self,
        runner: &mut Runner,
        shader: Shader,
        buffers: Vec<(u32, &wgpu::Buffer)>,
        word_cost: f64,
        report: Report<'_>,
    ) -> Result<()> {
        let planes = self.piece.planes();
        let words = self.piece.board_words() as u32 / u32::from(planes);
        let launch = Launch {
            pipeline: &runner.gpu.pipeline(shader.with("PLANES", planes)),
            job: runner.job(),
            buffers,
            items: self.piece.numbers.len() as u32 * words.div_ceil(LANE_WORDS),
            item_lanes: 1,
            group_lanes: WORKGROUP_LANES,
            lane_cost: f64::from(words.min(LANE_WORDS) * u32::from(planes)) * word_cost,
        };
        runner.launch(launch, report).await
    }

    pub async fn fill(&self, runner: &mut Runner, filling: Filling<'_>, report: Report<'_>) -> Result<()> {
        let (gpu, rule) = (runner.gpu.clone(), &self.piece.rule);
        match filling {
            Filling::Cells(cells) => {
                let words = packing::pack(&self.piece, cells);
                gpu.write_buffer(&self.cells.front, 0, bytemuck::cast_slice(&words));
                // Waiting frees the staging memory, which many pieces would otherwise pile up.
                if self.piece.bytes() >= SMALL {
                    runner.recorder();
                    runner.finish(report).await?;
                }
                Ok(())
            }
            Filling::Soups { seed, density } => {
                let soup = Soup::new(
                    seed,
                    density.unwrap_or(rule.default_density()),
                    runner.space.area(),
                );
                let soup = soup_buffer(&gpu, rule, Some(&soup));
                let buffers = vec![
                    (Binding::Written as u32, &self.cells.front),
                    self.numbers(&gpu),
                    (Binding::Soup as u32, &soup),
                ];
                self.over_shares(
                    runner,
                    Shader::new("batch/fill.wgsl"),
                    buffers,
                    FILLING_COST,
                    report,
                )
                .await?;
                runner.finish_if_long(report).await
            }
        }
    }

    /// Of the present generation.
    pub async fn words(&self, runner: &mut Runner, report: Report<'_>) -> Result<Vec<u32>> {
        runner
            .read(
                &self.cells.front,
                0..self.piece.bytes() as usize / 4,
                report,
                <[u32]>::to_vec,
            )
            .await
    }

    pub async fn count(&self, runner: &mut Runner, counted: Counted, report: Report<'_>) -> Result<Vec<u32>> {
        let boards = self.piece.numbers.len();
        let counts = runner.gpu.work_buffer("boards' counts", 4 * boards as u64);
        let mut buffers = vec![
            (Binding::Cells as u32, &self.cells.front),
            (Binding::Results as u32, &counts),
        ];
        buffers
            .extend((counted == Counted::Changes).then_some((Binding::Cells as u32 + 1, &self.cells.back)));
        let shader = Shader::new("batch/count.wgsl").with("CHANGES", counted == Counted::Changes);
        self.over_shares(runner, shader, buffers, COUNTING_COST, report)
            .await?;
        runner.read(&counts, 0..boards, report, <[u32]>::to_vec).await
    }

    fn windows(&self, kernel: &Kernel, list: Option<&List>) -> u32 {
        let [across, down] = kernel.shape.windows(self.piece.size);
        list.map_or(self.piece.numbers.len() as u32, |list| list.length) * across * down
    }

    /// The generations of the next pass, when `left` are to go.
    pub fn pass_length(&self, runner: &Runner, kernel: &Kernel, list: Option<&List>, left: u64) -> u32 {
        let lanes = f64::from(self.windows(kernel, list)) * f64::from(kernel.shape.stack);
        let [of_all, of_a_few] = [lanes, 0.0].map(|lanes| runner.times_affordable(lanes, kernel.costs[0]));
        let affordable = of_all.max(of_a_few.min(LONG_PASS)) as u32;
        left.min(affordable.clamp(1, kernel.longest_pass).into()) as u32
    }

    pub async fn pass(&self, runner: &mut Runner, pass: Pass<'_>, report: Report<'_>) -> Result<()> {
        let Pass {
            kernel,
            cells,
            list,
            job,
            watched,
        } = pass;
        let (gpu, piece) = (&runner.gpu, &self.piece);
        let mut buffers = vec![
            (
                Binding::List as u32,
                list.map_or(&kernel.no_list, |list| &list.buffer),
            ),
            (Binding::Cells as u32, &cells.front),
            (Binding::Written as u32, &cells.back),
        ];
        buffers.extend(kernel.rule_data.as_ref().map(|data| (RULE_DATA, data)));
        buffers.extend(kernel.shader.is("RANDOM").then(|| self.numbers(gpu)));
        if kernel.shader.is("OWN_RULES") {
            let rules = self
                .rules
                .get_or_init(|| gpu.upload("boards' rules", &piece.rule_words));
            buffers.push((Binding::Rules as u32, rules));
        }
        if let Some((copy, differences)) = watched {
            buffers.extend([
                (Binding::Cells as u32 + 1, &copy.front),
                (Binding::Differences as u32, differences),
            ]);
            let is_stepped = kernel.watch == Some(Watch::SteppedCopy);
            buffers.extend(is_stepped.then_some((Binding::Written as u32 + 1, &copy.back)));
        }
        let own_rules = piece.kind.filter(|_| piece.has_several_rules);
        let launch = Launch {
            pipeline: &kernel.pipeline,
            job: Job {
                windows: kernel.shape.windows(piece.size),
                is_listed: list.is_some().into(),
                rule_stride: own_rules.map_or(0, |kind| kind.words() as u32),
                ..job
            },
            buffers,
            items: self.windows(kernel, list),
            item_lanes: kernel.shape.stack,
            group_lanes: kernel.group_lanes,
            lane_cost: f64::from(job.generations) * kernel.costs[0] + kernel.costs[1],
        };
        runner.launch(launch, report).await
    }

    /// A pass over all its boards, which are at `generation`.
    pub async fn step(
        &self,
        runner: &mut Runner,
        kernel: &Kernel,
        generation: u64,
        generations: u32,
        report: Report<'_>,
    ) -> Result<()> {
        let pass = Pass {
            kernel,
            cells: &self.cells,
            list: None,
            job: Job {
                generation: generation as u32,
                generations,
                ..runner.job()
            },
            watched: None,
        };
        self.pass(runner, pass, report).await
    }
}

/// Steps from `generation`, which it keeps up to date, to `target`. The last pass is one generation, so that the back
/// buffers are left with the one before.
pub async fn step_all(
    cards: &mut [OnCard],
    runner: &mut Runner,
    generation: &mut u64,
    target: u64,
    report: Report<'_>,
) -> Result<()> {
    let generations = target - *generation;
    let mut kernels = Vec::new();
    for card in &*cards {
        kernels.push(Kernel::of(&card.piece, runner, generations, None, report).await?);
    }
    while *generation < target {
        let left = target - *generation;
        let lengths = cards.iter().zip(&kernels);
        let lengths = lengths.map(|(card, kernel)| card.pass_length(runner, kernel, None, (left - 1).max(1)));
        let Some(length) = lengths.min() else { break };
        let report =
            &|share: f64| report(1.0 - (left as f64 - share * f64::from(length)) / generations as f64);
        for (index, (card, kernel)) in cards.iter().zip(&kernels).enumerate() {
            card.step(
                runner,
                kernel,
                *generation,
                length,
                &part_of(report, index, cards.len()),
            )
            .await?;
        }
        cards.iter_mut().for_each(|card| card.cells.swap());
        *generation += u64::from(length);
        runner.generations = runner.generations.saturating_add(length.into());
    }
    *generation = target;
    Ok(())
}
