//! The engine for rings: the four XOR sweeps and the elementary automata.

mod kernels;
mod page;
mod samples;
#[cfg(test)]
mod tests;

use dihedra_core::blocking::BoxFuture;
use dihedra_core::engine::{BlockCounts, Engine, PIECE, PopulationAt, Sample, Stops, check_fit};
use dihedra_core::error::Result;
use dihedra_core::grid::{Patch, Rect, Soup, Space};
use dihedra_core::rule::{RingRule, Rule};
use kernels::Kernels;
use page::Page;
pub use page::page_rows;
use samples::{RequestedSamples, SampleBatch};
use web_time::Instant;

use super::pacer::Pacer;
use super::readback::Readback;
use super::recorder::Recorder;
use super::waiting::is_past;
use super::{Board, Gpu, Pace};

pub struct RingEngine {
    rule: Rule,
    space: Space,
    kernels: Kernels,
    page: Option<Page>,
    /// Whether a full page goes on in its first row, over the oldest generations.
    pub scrolls: bool,
    /// Each submission counts the generation that it ends in.
    pacer: Pacer<(u64, Readback, Option<RequestedSamples>)>,
    generation: u64,
    last_count: PopulationAt,
    /// Whether the present cells were written rather than stepped, and so are not yet counted or on the page.
    edited: bool,
    /// The stops of a series that no submission has been given yet, and the samples that have come back.
    stops: Option<Stops>,
    samples: Vec<Sample>,
}

impl RingEngine {
    pub fn new(gpu: &Gpu, rule: RingRule, space: Space) -> Result<Self> {
        check_fit(&Rule::Ring(rule), space)?;
        Ok(Self {
            rule: Rule::Ring(rule),
            space,
            kernels: Kernels::new(gpu, rule, space),
            page: None,
            scrolls: false,
            pacer: Pacer::new(gpu, "ring steps"),
            generation: 0,
            last_count: PopulationAt::default(),
            edited: true,
            stops: None,
            samples: Vec::new(),
        })
    }

    /// An empty ring of the same rule and length.
    pub fn empty_copy(&self) -> Result<Self> {
        Self::new(self.kernels.gpu(), self.kernels.rule, self.space)
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.pacer.pace = pace;
    }

    /// Has the GPU take a sample at each stop, or at none.
    pub fn set_stops(&mut self, stops: Option<Stops>) {
        self.stops = stops;
    }

    pub fn take_samples(&mut self) -> Vec<Sample> {
        std::mem::take(&mut self.samples)
    }

    /// From now on, each generation is also kept as a row of a page.
    pub async fn keep_page(&mut self) -> Result<()> {
        self.page = Some(Page::new(self.kernels.gpu(), self.rule(), self.space.area().size().width).await?);
        self.edited = true;
        Ok(())
    }

    pub fn page(&self) -> Option<&Board> {
        self.page.as_ref().map(Page::board)
    }

    pub fn texture_bytes(&self) -> u64 {
        self.kernels.texture_bytes()
    }

    fn record(&mut self, target: u64, recorder: &mut Recorder) {
        let affordable = (recorder.allowance / self.kernels.cost_per_generation()) as u64;
        let mut end = self.generation + target.saturating_sub(self.generation).min(affordable.max(1));
        if let Some(stops) = self.stops {
            end = end.min(
                self.generation
                    .saturating_add(stops.every.saturating_mul(self.kernels.most_samples())),
            );
            self.kernels.samples = Some(SampleBatch::new(self.kernels.gpu(), stops, self.generation, end));
            self.kernels.sample_after(0, recorder);
        }
        let edited = std::mem::take(&mut self.edited);
        let Some(page) = &mut self.page else {
            self.kernels.step(end - self.generation, recorder);
            self.generation = end;
            return;
        };
        // When a submission steps more than a page, it ends on a last row, so that frames show full pages.
        if end < target && end - self.generation > page.rows() {
            end -= end % page.rows() + 1;
        }
        let rows = page.rows();
        let first = if self.scrolls {
            end.saturating_sub(rows - 1)
        } else {
            end - end % rows
        };
        let skips = first > self.generation;
        if skips {
            self.kernels.step(first - self.generation, recorder);
            self.generation = first;
        }
        if page.turn_to(if self.scrolls { 0 } else { first }, recorder) || edited || skips {
            self.kernels.keep(page, (self.generation % rows) as u32, recorder);
        }
        while self.generation < end {
            let row = (self.generation + 1) % rows;
            let generations = (end - self.generation).min(rows - row);
            self.kernels
                .step_onto(page, row as u32, generations as u32, recorder);
            self.generation += generations;
        }
        page.survey(recorder);
    }

    async fn whole(&mut self) -> Result<Patch> {
        Ok(Patch::from_words(
            self.space.area(),
            1,
            self.kernels.read().await?,
        ))
    }
}

impl Engine for RingEngine {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn space(&self) -> Space {
        self.space
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
        self.edited = true;
        self.page.iter_mut().for_each(Page::forget);
    }

    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move {
            let mut has_submitted = false;
            loop {
                let is_at_stop = self
                    .stops
                    .is_some_and(|stops| stops.next == Some(self.generation));
                let has_work = self.generation < target || self.edited || is_at_stop;
                if !has_work && self.pacer.is_idle() {
                    return Ok(true);
                }
                if has_submitted && is_past(deadline) {
                    return Ok(false);
                }
                if has_work && self.pacer.has_room() {
                    let mut recorder = self.pacer.recorder();
                    let before = self.generation;
                    self.record(target, &mut recorder);
                    recorder.spent = (self.generation - before) as f64 * self.kernels.cost_per_generation();
                    let count = self.kernels.count(&mut recorder);
                    let samples;
                    (samples, self.stops) = (self.kernels.samples.take())
                        .map(|batch| batch.request(&mut recorder))
                        .unzip();
                    self.pacer.submit(recorder, (self.generation, count, samples));
                    has_submitted = true;
                } else if let Some((generation, count, samples)) = self.pacer.wait(deadline).await? {
                    if let Some(samples) = samples {
                        self.samples.extend(samples.read(self.space.area())?);
                    }
                    self.last_count = PopulationAt {
                        generation,
                        population: count.read(|count: &[u32]| count[0].into())?,
                    };
                } else {
                    return Ok(false);
                }
            }
        })
    }

    fn last_count(&self) -> PopulationAt {
        self.last_count
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let start = self.space.area().left;
            let span = soup.map_or(0..0, |soup| {
                (soup.area.left - start) as i32..(soup.area.right - start) as i32
            });
            self.kernels.fill(soup, span);
            self.set_generation(self.generation);
            self.kernels.gpu().check_async().await
        })
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let mut ring = self.whole().await?;
            patches.iter().for_each(|patch| ring.copy_from(patch));
            self.kernels.write(ring.words());
            self.edited = true;
            self.kernels.gpu().check_async().await
        })
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        Box::pin(async move {
            let ring = self.whole().await?;
            let part = |&area: &Rect| {
                let mut patch = Patch::new(area, 1);
                patch.copy_from(&ring);
                patch
            };
            Ok(areas.iter().map(part).collect())
        })
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        Box::pin(async move { Ok(self.whole().await?.bounds()) })
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        Box::pin(async move {
            let mut counts = BlockCounts::new(self.rule(), self.space(), area, shift);
            counts.add_patch(&self.whole().await?);
            Ok(counts)
        })
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move {
            let ring = self.whole().await?;
            Ok(ring
                .area()
                .pieces(PIECE)
                .zip(ring.words())
                .filter(|&(_, &word)| word != 0)
                .map(|(area, _)| area)
                .collect())
        })
    }
}
