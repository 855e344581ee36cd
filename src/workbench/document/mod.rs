//! One grid with its history.

mod convert;
mod timeline;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use timeline::{Action, BUDGET, Timeline};
pub use timeline::{Basis, Moment, Opening, Patches};

use super::Machine;
use crate::engine::{Engine, PIECE, load, patches};
use crate::error::{Error, Result};
use crate::gpu::Board;
use crate::grid::{Patch, Rect, Size, Soup, Space};
use crate::pattern::Notes;
use crate::rule::Rule;
use crate::simulation::{Content, Request, Simulation, Source, Start};

/// Copying more than this off the GPU would be felt as a stutter.
const LARGEST_COPY: usize = 16 << 20;
const BETWEEN_COPIES: Duration = Duration::from_secs(1);

pub struct Document {
    machine: Machine,
    pub simulation: Simulation,
    pub notes: Notes,
    /// The last soup, whose size the next one on the plane takes.
    pub soup: Option<Soup>,
    pub timeline: Timeline,
    /// The present chapter; during a replay, also the generation that it leads to.
    moment: Moment,
    replay: VecDeque<Action>,
    next_copy: Instant,
    /// Cells that the last change of rule or space had no place for.
    pub dropped_cells: u64,
}

pub fn modified(path: &std::path::Path) -> Option<std::time::SystemTime> {
    path.metadata()
        .ok()
        .filter(std::fs::Metadata::is_file)?
        .modified()
        .ok()
}

impl Document {
    pub fn new(machine: &Machine, mut start: Start, source: Option<Source>) -> Result<Self> {
        let (mut simulation, mut timeline) = (machine.load(&mut start)?, Timeline::new());
        let opening = Self::opening(&mut simulation, &start, source)?;
        Ok(Self {
            machine: machine.clone(),
            simulation,
            soup: start.soup(),
            moment: timeline.open(start.rule, start.space, start.generation, opening),
            notes: start.notes,
            timeline,
            replay: VecDeque::new(),
            next_copy: Instant::now(),
            dropped_cells: 0,
        })
    }

    /// Replaces the cells with those of `start`, in a way that can be undone.
    pub fn open(&mut self, mut start: Start, source: Option<Source>) -> Result<()> {
        let mut simulation = self.machine.load(&mut start)?;
        let opening = Self::opening(&mut simulation, &start, source)?;
        self.mark();
        (self.simulation, self.notes) = (simulation, start.notes);
        self.begin(opening)
    }

    fn opening(simulation: &mut Simulation, start: &Start, source: Option<Source>) -> Result<Opening> {
        if let Content::Soup(soup) = start.content {
            return Ok(Opening::Fresh(Basis::Soup(soup), None));
        }
        let basis = match (Self::copy_of(simulation, BUDGET / 2)?, &source) {
            (Some(cells), _) => Some(Basis::Cells(cells)),
            (None, Some(Source::File(path))) => {
                modified(path).map(|time| Basis::Snapshot(path.clone(), time))
            }
            (None, _) => None,
        };
        Ok(basis.map_or(Opening::Unkept, |basis| Opening::Fresh(basis, source)))
    }

    fn copy_of(simulation: &mut Simulation, most_bytes: usize) -> Result<Option<Patches>> {
        let piece_bytes = PIECE.cells() as usize / 8 * usize::from(simulation.rule().planes());
        if simulation.occupied()?.len() * piece_bytes > most_bytes {
            return Ok(None);
        }
        let shrunk = |patch: Patch| {
            if patch.population() < 256 {
                patch.cropped()
            } else {
                Some(patch)
            }
        };
        Ok(Some(
            patches(simulation)?.into_iter().filter_map(shrunk).collect(),
        ))
    }

    /// All the live cells, if they are few enough to copy without a stutter.
    pub fn quick_copy(&mut self) -> Result<Option<Patches>> {
        // On a huge grid even counting them would be one.
        let piece_bytes = PIECE.cells() as usize / 8 * usize::from(self.rule().planes());
        if self.board().live_tiles() > LARGEST_COPY / piece_bytes {
            return Ok(None);
        }
        Self::copy_of(&mut self.simulation, LARGEST_COPY)
    }

    pub fn rule(&self) -> Rule {
        self.simulation.rule()
    }

    pub fn space(&self) -> Space {
        self.simulation.space()
    }

    pub fn board(&self) -> &Board {
        self.simulation
            .board()
            .expect("the machine makes drawable simulations")
    }

    pub fn is_replaying(&self) -> bool {
        !self.replay.is_empty()
    }

    pub fn present(&self) -> Moment {
        if self.is_replaying() {
            self.moment
        } else {
            self.moment.at(self.simulation.generation())
        }
    }

    pub fn generation(&self) -> u64 {
        self.present().generation
    }

    /// How the present chapter began.
    pub fn present_opening(&self) -> &Opening {
        &self.timeline.chapter(self.moment).opening
    }

    /// The soup that the present cells grew from.
    pub fn seed(&self) -> Option<u64> {
        match self
            .timeline
            .chapter(self.timeline.lineage(self.moment).last()?)
            .opening
        {
            Opening::Fresh(Basis::Soup(soup), _) => Some(soup.seed),
            _ => None,
        }
    }

    /// Everything that was drawn or pasted since the cells were last replaced, oldest first.
    pub fn edits(&self) -> impl Iterator<Item = &Patch> {
        let after = |moment| match &self.timeline.chapter(moment).opening {
            Opening::Edit { after, .. } => Some(&after[..]),
            _ => None,
        };
        self.timeline
            .lineage(self.moment)
            .filter_map(after)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .flatten()
    }

    /// The same number for all that grew from one soup, file or cleared grid.
    pub fn root(&self) -> u64 {
        self.timeline.root(self.moment)
    }

    /// Makes the present the next state to undo to.
    pub fn mark(&mut self) {
        self.timeline.mark(self.present());
    }

    /// Starts a chapter with the cells as they are now.
    fn begin(&mut self, opening: Opening) -> Result<()> {
        self.replay.clear();
        self.moment = self
            .timeline
            .open(self.rule(), self.space(), self.simulation.generation(), opening);
        if self.timeline.trim(self.moment) {
            return Ok(());
        }
        // The edits alone have outgrown the budget, so history starts again from here.
        let cells = Self::copy_of(&mut self.simulation, self.timeline.budget / 2)?;
        let opening = cells.map_or(Opening::Unkept, |cells| Opening::Fresh(Basis::Cells(cells), None));
        self.moment = self
            .timeline
            .open(self.rule(), self.space(), self.simulation.generation(), opening);
        self.timeline.trim(self.moment);
        Ok(())
    }

    /// The cells are not yet the present's while it is being replayed.
    pub fn check_arrived(&mut self) -> Result<()> {
        match self.catch_up(Instant::now() + Duration::from_millis(80))? {
            true => Ok(()),
            false => Err(Error::failed(format!(
                "still replaying to generation {}; wait a moment",
                self.generation()
            ))),
        }
    }

    /// A soup at generation 0, or nothing.
    pub fn reset(&mut self, soup: Option<(u64, f64)>) -> Result<()> {
        let size = self
            .space()
            .size()
            .or(self.soup.map(|soup| soup.area.size()))
            .unwrap_or(Size::new(256, 256));
        let soup = soup.map(|(seed, density)| Soup {
            seed,
            density,
            area: size.centred(),
        });
        let present = self.present();
        self.simulation.reset(soup.as_ref())?;
        self.timeline.mark(present);
        self.simulation.set_generation(0);
        (self.soup, self.notes) = (soup.or(self.soup), Notes::default());
        self.begin(Opening::Fresh(
            soup.map_or(Basis::Cells([].into()), Basis::Soup),
            None,
        ))
    }

    /// Reads `areas`, lets `change` alter them, and writes them back. The caller marks where undo stops.
    pub fn edit(&mut self, areas: &[Rect], change: impl FnOnce(&mut [Patch])) -> Result<()> {
        self.check_arrived()?;
        let before = self.simulation.read(areas)?;
        let mut after = before.clone();
        change(&mut after);
        if after == before {
            return Ok(());
        }
        let earlier = self.present();
        self.simulation.write(&after)?;
        self.begin(Opening::Edit {
            earlier,
            before: before.into(),
            after: after.into(),
        })
    }

    /// The same cells under another rule or in another space.
    pub fn convert(&mut self, rule: Rule, space: Space) -> Result<()> {
        self.check_arrived()?;
        let earlier = self.present();
        if (rule, space) == (self.rule(), self.space()) {
            return Ok(());
        }
        self.dropped_cells = convert::convert(&self.machine, &mut self.simulation, rule, space)?;
        self.timeline.mark(earlier);
        self.begin(Opening::Conversion { earlier })
    }

    fn route(&self, from: Option<Moment>, to: Moment) -> Result<Vec<Action>> {
        self.timeline
            .route(from, to)
            .ok_or_else(|| Error::failed("that state was too large to keep"))
    }

    fn travel(&mut self, to: Moment) -> Result<()> {
        let route = self.route((!self.is_replaying()).then(|| self.present()), to)?;
        (self.moment, self.replay) = (to, route.into());
        Ok(())
    }

    /// Undoes, or with `forward` redoes, and says whether there was anything to.
    pub fn undo(&mut self, forward: bool) -> Result<bool> {
        let present = self.present();
        let Some(to) = self.timeline.peek(present, forward) else {
            return Ok(false);
        };
        self.travel(to)?;
        self.timeline.take(present, forward);
        Ok(true)
    }

    pub fn go_back_to(&mut self, generation: u64) -> Result<()> {
        let present = self.present();
        let first = self.timeline.first_generation(present);
        let to = self.timeline.earlier(present, generation);
        self.travel(
            to.ok_or_else(|| Error::input(format!("nothing is known from before generation {first}")))?,
        )?;
        self.timeline.mark(present);
        Ok(())
    }

    /// Back to the first generation that had cells, but under the present rule and edges.
    pub fn reboot(&mut self) -> Result<()> {
        let present = self.present();
        let first = self.timeline.first_populated(present);
        let (now, mut to) = (
            self.timeline.chapter(present),
            self.timeline.earlier(present, first).unwrap_or(present),
        );
        let (rule, space, then) = (now.rule, now.space, self.timeline.chapter(to));
        if (then.rule, then.space) != (rule, space) {
            to = self
                .timeline
                .open(rule, space, first, Opening::Conversion { earlier: to });
        }
        self.travel(to)?;
        self.timeline.mark(present);
        Ok(())
    }

    /// Carries on from the last kept state on another device.
    pub fn move_to(&mut self, machine: &Machine) -> Result<()> {
        let to = self.timeline.last_kept(self.present());
        let chapter = self.timeline.chapter(to);
        (self.simulation, self.machine) = (machine.create(chapter.rule, chapter.space)?, machine.clone());
        match self.timeline.route(None, to) {
            Some(route) => (self.moment, self.replay) = (to, route.into()),
            None => self.begin(Opening::Fresh(Basis::Cells([].into()), None))?,
        }
        Ok(())
    }

    fn load(&mut self, rule: Rule, space: Space, generation: u64, basis: &Basis) -> Result<()> {
        if (rule, space) != (self.rule(), self.space()) {
            self.simulation = self.machine.create(rule, space)?;
        }
        self.simulation.reset(if let Basis::Soup(soup) = basis {
            Some(soup)
        } else {
            None
        })?;
        match basis {
            Basis::Soup(_) => {}
            Basis::Cells(cells) => load(&mut self.simulation, cells.iter().cloned().map(Ok))?,
            Basis::Snapshot(path, time) if modified(path) == Some(*time) => {
                let (source, size, edges) = (
                    Some(Source::File(path.clone())),
                    space.size(),
                    Some(space.edges()),
                );
                let request = Request {
                    source,
                    rule: Some(rule),
                    size,
                    edges,
                    ..Request::default()
                };
                request.resolve(PIECE)?.load_onto(&mut self.simulation)?;
            }
            Basis::Snapshot(path, _) => {
                return Err(Error::failed("it has changed since it was opened").at(path.display()));
            }
        }
        self.simulation.set_generation(generation);
        Ok(())
    }

    /// Says whether the action is done.
    fn perform(&mut self, action: &Action, deadline: Instant) -> Result<bool> {
        match action {
            Action::Load {
                rule,
                space,
                generation,
                basis,
            } => self.load(*rule, *space, *generation, basis)?,
            Action::RunTo(generation) => return self.simulation.advance(*generation, Some(deadline)),
            Action::Write(cells) => self.simulation.write(cells)?,
            Action::Convert(rule, space) => {
                convert::convert(&self.machine, &mut self.simulation, *rule, *space)?;
            }
            Action::Keep(moment) => self.keep(*moment)?,
        }
        Ok(true)
    }

    /// Goes on with any replay, and says whether it is over.
    fn catch_up(&mut self, deadline: Instant) -> Result<bool> {
        while let Some(action) = self.replay.pop_front() {
            match self.perform(&action, deadline) {
                Ok(true) => {}
                Ok(false) => {
                    self.replay.push_front(action);
                    return Ok(false);
                }
                Err(error) if error.kind() == crate::error::ErrorKind::DeviceLost => {
                    self.replay.push_front(action);
                    return Err(error);
                }
                // The cells are no moment's now, so they start a history of their own.
                Err(error) => return self.begin(Opening::Unkept).and(Err(error)),
            }
        }
        Ok(true)
    }

    fn keep(&mut self, moment: Moment) -> Result<()> {
        let began = Instant::now();
        if let Some(cells) = self.quick_copy()? {
            self.timeline.keep(moment, cells);
            self.timeline.trim(self.present());
        }
        self.next_copy = Instant::now() + BETWEEN_COPIES.max(50 * began.elapsed());
        Ok(())
    }

    /// Works towards generation `goal` until `deadline`, and says whether there is nothing left to do.
    pub fn work(&mut self, goal: u64, deadline: Instant) -> Result<bool> {
        if !self.catch_up(deadline)? {
            return Ok(false);
        }
        let done = self.simulation.advance(goal, Some(deadline))?;
        let present = self.present();
        let unkept = present.generation - self.timeline.last_kept(present).generation;
        if unkept >= 32 && Instant::now() >= self.next_copy {
            self.keep(present)?;
        }
        Ok(done)
    }
}
