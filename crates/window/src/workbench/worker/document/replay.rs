//! Makes a moment's cells again, from the nearest copy or from where its history began.

use std::collections::VecDeque;

use dihedra::Grid;
use dihedra::simulation::{Request, Simulation, Source};
use dihedra_core::engine::{Engine, PIECE};
use dihedra_core::error::{Error, Result};
use web_time::Instant;

use super::convert::convert;
use super::copies::{Copies, Place};
use super::timeline::{Basis, Chapter, Moment, Opening, Patches, Timeline};
use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::open::{LOADED, modified};

/// A replay of more generations than this takes a copy [`COPY_BEFORE_END`] before its end. The next steps back
/// then have little to replay.
const LONG_REPLAY: u64 = 256;
const COPY_BEFORE_END: u64 = 64;

enum Action {
    Load(Basis),
    Run,
    Write(Patches),
    Convert,
    TakeCopy,
}

/// An action, and the moment that the cells are in after it.
struct Step(Action, Moment);

pub struct Replay {
    steps: VecDeque<Step>,
    /// The chapter that the cells are in. `None` before the first step, or if a step failed half way.
    chapter: Option<Moment>,
    first_generation: u64,
    pub end: Moment,
}

/// The steps that undo the edits between `to` and `from`. `None` if anything else lies between.
fn undoing_edits(timeline: &Timeline, mut from: Moment, to: Moment) -> Option<VecDeque<Step>> {
    let mut steps = VecDeque::new();
    while from != to {
        let chapter = timeline.chapter(from);
        match &chapter.opening {
            Opening::Edit { earlier, before, .. } if chapter.first == from.generation => {
                steps.push_back(Step(Action::Write(before.clone()), *earlier));
                from = *earlier;
            }
            _ => return None,
        }
    }
    Some(steps)
}

impl Replay {
    /// Plans the steps that lead to `to`, starting from the cells of `from` if that is shorter. Gives `None` if
    /// that needs cells that were not kept.
    pub fn plan(timeline: &Timeline, copies: &Copies, from: Option<Moment>, to: Moment) -> Option<Self> {
        let mut replay = Self {
            steps: VecDeque::new(),
            chapter: from,
            first_generation: to.generation,
            end: to,
        };
        if let Some(steps) = from.and_then(|from| undoing_edits(timeline, from, to)) {
            return Some(Self { steps, ..replay });
        }
        // The steps are found from the last to the first.
        let mut prepend = |action, moment| replay.steps.push_front(Step(action, moment));
        for moment in timeline.lineage(to) {
            let start = copies.last_kept(timeline, moment);
            prepend(Action::Run, moment);
            let is_on_the_way = |from: &Moment| {
                from.chapter == moment.chapter
                    && (start.generation..=moment.generation).contains(&from.generation)
            };
            if let Some(from) = from.filter(is_on_the_way) {
                replay.first_generation = from.generation;
                break;
            }
            replay.first_generation = start.generation;
            if moment == to && moment.generation - start.generation > LONG_REPLAY {
                let near_end = to.at(to.generation - COPY_BEFORE_END);
                prepend(Action::TakeCopy, near_end);
                prepend(Action::Run, near_end);
            }
            if let Some((_, cells)) = copies.latest(moment) {
                prepend(Action::Load(cells.clone()), start);
                break;
            }
            let opening = match &timeline.chapter(moment).opening {
                Opening::Fresh(basis, _) => Action::Load(basis.clone()),
                Opening::Edit { after, .. } => Action::Write(after.clone()),
                Opening::Conversion { .. } => Action::Convert,
                Opening::Unkept => return None,
            };
            prepend(opening, start);
        }
        Some(replay)
    }

    /// How many generations it steps in all.
    pub fn generations(&self) -> u64 {
        self.end.generation - self.first_generation
    }

    pub fn share_done(&self, generation: u64) -> f64 {
        generation.saturating_sub(self.first_generation) as f64 / self.generations().max(1) as f64
    }

    pub fn chapter(&self) -> Option<Moment> {
        self.chapter
    }

    /// Goes on until `deadline`, and says whether it is over. New copies are kept close behind `focus`.
    pub fn advance(
        &mut self,
        grid: &mut Grid,
        history: (&Timeline, &mut Copies),
        focus: Moment,
        deadline: Instant,
        context: &mut WorkerContext,
    ) -> Result<bool> {
        let (timeline, copies) = history;
        while let Some(&Step(ref action, moment)) = self.steps.front() {
            let chapter = timeline.chapter(moment);
            let place = Place {
                timeline,
                chapter: moment,
                focus: Some(focus),
            };
            let simulation = grid.simulation_mut();
            match action {
                Action::Run if !copies.advance(simulation, place, moment.generation, deadline)? => {
                    return Ok(false);
                }
                Action::Run => {}
                Action::TakeCopy => drop(copies.take(simulation, place)?),
                Action::Convert => drop(convert(grid, &chapter.rule, chapter.space, context)?),
                Action::Write(cells) => simulation.write(cells).inspect_err(|_| self.chapter = None)?,
                Action::Load(basis) => {
                    if let Some(new) = new_grid_for(basis, chapter, simulation, context)? {
                        *grid = new;
                    }
                    fill(grid.simulation_mut(), basis).inspect_err(|_| self.chapter = None)?;
                    grid.simulation_mut().set_generation(moment.generation);
                }
            }
            self.chapter = Some(moment);
            self.steps.pop_front();
        }
        Ok(true)
    }
}

/// A new grid, if the `old` one has another rule or space. A file is always read into a new one, so that the old
/// cells are still there if that fails or is cancelled.
fn new_grid_for(
    basis: &Basis,
    chapter: &Chapter,
    old: &Simulation,
    context: &WorkerContext,
) -> Result<Option<Grid>> {
    let (rule, space) = (&chapter.rule, chapter.space);
    let Basis::File(path, time) = basis else {
        let fits = old.rule() == rule && old.space() == space;
        return (!fits).then(|| context.factory.create(rule, space)).transpose();
    };
    if modified(path) != Some(*time) {
        return Err(Error::failed("it has changed since it was opened").at(path.display()));
    }
    let request = Request {
        source: Some(Source::File(path.clone())),
        rule: Some(rule.clone()),
        size: space.size(),
        edges: Some(space.edges()),
        progress: context.task.progress(LOADED),
        ..context.factory.backend.request()
    };
    context.factory.load(&mut request.resolve(PIECE)?).map(Some)
}

fn fill(simulation: &mut Simulation, basis: &Basis) -> Result<()> {
    match basis {
        Basis::Soup(soup) => simulation.reset(Some(soup)),
        Basis::Cells(cells) => cells.put_on(simulation),
        Basis::OnGpu(cells) => simulation.restore_from_gpu(cells),
        Basis::File(..) => Ok(()),
    }
}
