//! Takes a series from any engine. One that cannot sample as it runs is stopped at each sample.

use dihedra_core::engine::{Sample, Series, Stops};
use dihedra_core::error::Result;
use web_time::Instant;

use super::board_copy::BoardCopy;
use super::engines::SimulationEngine;

#[derive(Default)]
pub(super) struct Sampler {
    /// Present if a series is wanted, and the engine does not take it.
    series: Option<Series>,
}

async fn advance(
    engine: &mut dyn SimulationEngine,
    copy: Option<&mut BoardCopy>,
    target: u64,
    deadline: Option<Instant>,
) -> Result<bool> {
    match copy {
        Some(copy) => copy.advance(engine, target, deadline).await,
        None => engine.advance_async(target, deadline).await,
    }
}

impl Sampler {
    pub fn new(engine: &mut dyn SimulationEngine, stops: Option<Stops>) -> Self {
        let samples_as_it_runs = engine.set_stops(stops);
        Self {
            series: stops.filter(|_| !samples_as_it_runs).map(Series::new),
        }
    }

    /// As `Engine::advance`. It keeps `copy` up to date, if there is one.
    pub async fn advance(
        &mut self,
        engine: &mut dyn SimulationEngine,
        target: u64,
        deadline: Option<Instant>,
        mut copy: Option<&mut BoardCopy>,
    ) -> Result<bool> {
        if let Some(series) = &mut self.series {
            while let Some(stop) = series.stops().next.filter(|&stop| stop <= target) {
                if !advance(engine, copy.as_deref_mut(), stop, deadline).await? {
                    return Ok(false);
                }
                series.add(engine.sample().await?);
                if stop == target || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return Ok(stop == target);
                }
            }
        }
        advance(engine, copy, target, deadline).await
    }

    pub fn take(&mut self, engine: &mut dyn SimulationEngine) -> Vec<Sample> {
        self.series
            .as_mut()
            .map_or_else(|| engine.take_samples(), Series::take)
    }
}
