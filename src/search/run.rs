//! Runs a search: on the GPU alone as far as it can, and otherwise on planes that the host plans.

use std::ops::Range;
use std::sync::Arc;

use dihedra_core::error::Result;

use super::examiner::Examiner;
use super::on_gpu::{OnGpu, Workload};
use super::on_planes::OnPlanes;
use super::outcome::Finished;
use super::outgrown::Outgrown;
use super::ranges::Ranges;
use super::recipe::Recipe;
use crate::Backend;
use crate::gpu::SoupBatch;

pub struct Search {
    waiting: std::iter::Peekable<std::iter::Flatten<std::vec::IntoIter<Range<u64>>>>,
    /// With the soups that it gave up, which start again on planes.
    on_gpu: Option<(OnGpu, Outgrown)>,
    /// For a search that the GPU's batch cannot take.
    on_planes: OnPlanes,
}

impl Search {
    /// A search of these soups, with up to `batch` of them in a dispatch.
    pub fn new(backend: &Backend, recipe: &Recipe, soups: &Ranges, batch: Option<u64>) -> Result<Self> {
        recipe.check()?;
        let examiner = Arc::new(Examiner::new(recipe.clone()));
        let size = recipe.area().size();
        let fits = recipe.rule.as_wide().is_none() && size.width.max(size.height) <= SoupBatch::MAX_SIDE;
        let on_gpu = match backend.stepping_gpu()? {
            Some(gpu) if fits && soups.count() > 0 => {
                let count = batch.unwrap_or(SoupBatch::usual_count(gpu, &recipe.rule));
                let gate_set = backend.kernel().gates.unwrap_or(gpu.profile.gate_set);
                Some(OnGpu::new(
                    gpu,
                    examiner.clone(),
                    count.clamp(1, soups.count()),
                    gate_set,
                )?)
            }
            _ => None,
        };
        // Enough to fill a dispatch, and few enough to fit in memory if all grow to the limit.
        let most = if backend.gpu().is_some() { 2048 } else { 8 };
        let usual = ((1 << 23) / recipe.max_population.max(size.cells() as u64)).min(most);
        let count = batch.unwrap_or(usual).min(soups.count().div_ceil(2)).max(1);
        Ok(Self {
            waiting: soups.iter().collect::<Vec<_>>().into_iter().flatten().peekable(),
            on_gpu: on_gpu.map(|on_gpu| (on_gpu, Outgrown::new(backend, &examiner, count as usize))),
            on_planes: OnPlanes::new(backend, examiner, count as usize),
        })
    }

    /// Leaves every soup to the planes, which the tests compare the rest with.
    #[cfg(feature = "internals")]
    pub fn on_planes_only(self) -> Self {
        Self { on_gpu: None, ..self }
    }

    pub fn workload(&self) -> Option<Workload> {
        self.on_gpu.as_ref().map(|(on_gpu, _)| on_gpu.workload)
    }

    /// Waits for one submission. None when all the soups are done.
    pub fn advance(&mut self) -> Result<Option<Finished>> {
        let is_idle = |(on_gpu, outgrown): &(OnGpu, Outgrown)| on_gpu.is_idle() && outgrown.is_idle();
        let has_all_begun = self.waiting.peek().is_none();
        if has_all_begun && self.on_planes.is_idle() && self.on_gpu.as_ref().is_none_or(is_idle) {
            return Ok(None);
        }
        let mut finished = Finished::default();
        let Some((on_gpu, outgrown)) = &mut self.on_gpu else {
            let done = self.on_planes.advance(&mut self.waiting)?;
            finished
                .outcomes
                .extend(done.into_iter().filter_map(|soup| soup.outcome));
            return Ok(Some(finished));
        };
        // The GPU rests while the planes have more than they can take.
        let rests = outgrown.is_full() || has_all_begun && on_gpu.is_idle();
        if !rests {
            on_gpu.advance(&mut self.waiting, &mut finished, outgrown)?;
        }
        // A soup often outgrows its plane by a ship that the GPU does not know yet.
        for mut examined in outgrown.take_done(rests)? {
            on_gpu.learn_from(&mut examined);
            finished.outcomes.extend(examined.outcome);
        }
        Ok(Some(finished))
    }
}
