//! A grid's cells, and the changes to them that its history records.

use std::collections::BTreeMap;
use std::time::Duration;

use dihedra::Grid;
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::{Patch, Rect, Size, Soup, Space};
use dihedra_core::pattern::Header;
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::convert::convert;
use super::copies::{Copies, Limits, Place};
use super::file::PatternFile;
use super::replay::Replay;
use super::timeline::{Basis, Moment, Opening, Timeline};
use crate::workbench::status::{FileStatus, Stretch};
use crate::workbench::worker::area::copy_of_cells;
use crate::workbench::worker::context::WorkerContext;

/// A replay reports its progress this often.
const REPLAY_SLICE: Duration = Duration::from_millis(10);

/// Cells that are on an engine, and not yet in any history.
pub struct LoadedGrid {
    pub grid: Grid,
    pub opening: Opening,
    pub file: PatternFile,
}

pub struct Document {
    pub grid: Grid,
    /// The file of each history, keyed by [`Self::root`], so that undo brings back the file with the cells.
    files: BTreeMap<u64, PatternFile>,
    /// The last soup. On the plane, the next one has its size.
    last_soup: Option<Soup>,
    timeline: Timeline,
    copies: Copies,
    /// A moment of the present chapter. The grid knows the generation.
    chapter: Moment,
    /// A second engine that replays earlier generations for their copies, while the first stands still.
    spare: Option<Box<(Grid, Replay)>>,
    /// The last moment for which [`Self::prepare_step_back`] has run.
    prepared: Option<Moment>,
}

impl Document {
    pub fn new(loaded: LoadedGrid) -> Self {
        let LoadedGrid { grid, opening, file } = loaded;
        let simulation = grid.simulation();
        let last_soup = match opening {
            Opening::Fresh(Basis::Soup(soup), _) => Some(soup),
            _ => None,
        };
        let mut timeline = Timeline::default();
        let chapter = timeline.open(
            simulation.rule(),
            simulation.space(),
            simulation.generation(),
            opening,
        );
        Self {
            last_soup,
            chapter,
            grid,
            files: [(chapter.chapter, file.beginning(chapter.chapter))].into(),
            timeline,
            copies: Copies::new(),
            spare: None,
            prepared: None,
        }
    }

    /// Replaces the cells. The earlier ones stay in the history.
    pub fn open(&mut self, loaded: LoadedGrid) {
        self.grid = loaded.grid;
        if let Opening::Fresh(Basis::Soup(soup), _) = loaded.opening {
            self.last_soup = Some(soup);
        }
        self.begin(loaded.opening);
        *self.file_mut() = loaded.file.beginning(self.chapter.chapter);
    }

    /// Another with the same cells, and with no history or file.
    pub fn duplicate(&mut self, context: &mut WorkerContext) -> Result<Self> {
        let mut grid = context.factory.create(self.rule(), self.space())?;
        self.grid.copy_to(&mut grid, context.reporter())?;
        Ok(Self::new(LoadedGrid {
            grid,
            opening: Opening::Unkept,
            file: PatternFile::opened(self.file().notes_for_copy(), None, true),
        }))
    }

    pub fn file(&self) -> PatternFile {
        self.files.get(&self.root()).cloned().unwrap_or_default()
    }

    pub fn file_mut(&mut self) -> &mut PatternFile {
        self.files.entry(self.root()).or_default()
    }

    pub fn file_status(&self) -> FileStatus {
        self.file()
            .status(self.chapter.chapter, || self.timeline.has_edits(self.chapter))
    }

    /// The header that the cells are saved with.
    pub fn header(&self) -> Header {
        self.grid.simulation().header(&self.file().notes)
    }

    /// The stretches that led to `generation` of the present chapter, the latest first.
    pub fn history(&self, generation: u64) -> impl Iterator<Item = Stretch> {
        self.timeline
            .lineage(self.chapter.at(generation))
            .map(|moment| Stretch {
                number: moment.chapter,
                first: self.timeline.chapter(moment).first,
                last: moment.generation,
            })
    }

    pub fn rule(&self) -> &Rule {
        self.grid.simulation().rule()
    }

    pub fn space(&self) -> Space {
        self.grid.simulation().space()
    }

    pub fn generation(&self) -> u64 {
        self.grid.generation()
    }

    pub fn present(&self) -> Moment {
        self.chapter.at(self.generation())
    }

    pub fn last_soup(&self) -> Option<Soup> {
        self.last_soup
    }

    /// How the present chapter began.
    pub fn present_opening(&self) -> &Opening {
        &self.timeline.chapter(self.chapter).opening
    }

    /// Identifies the soup, file or cleared grid that the present cells came from.
    pub fn root(&self) -> u64 {
        self.timeline.root(self.chapter).chapter
    }

    /// The soup that the present cells grew from, if its seed would give the same soup again here.
    pub fn seed(&self) -> Option<u64> {
        let first = self.timeline.chapter(self.timeline.root(self.chapter));
        let Opening::Fresh(Basis::Soup(soup), _) = first.opening else {
            return None;
        };
        let size = soup.area.size();
        let mut chapters = self
            .timeline
            .lineage(self.chapter)
            .map(|moment| self.timeline.chapter(moment));
        chapters
            .all(|chapter| chapter.rule.has_the_soups_of(&first.rule) && chapter.space.size_or(size) == size)
            .then_some(soup.seed)
    }

    /// Everything that was drawn or pasted since the cells were last replaced, oldest first.
    pub fn edits(&self) -> impl Iterator<Item = &Patch> {
        let after = |moment| match &self.timeline.chapter(moment).opening {
            Opening::Edit { after, .. } => Some(&after[..]),
            _ => None,
        };
        self.timeline
            .lineage(self.chapter)
            .filter_map(after)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .flatten()
    }

    /// Starts a chapter with the cells as they are now.
    fn begin(&mut self, opening: Opening) {
        let rule = self.rule().clone();
        self.chapter = self
            .timeline
            .open(&rule, self.space(), self.generation(), opening);
    }

    /// Starts a new history with the cells as they are now, and keeps their file.
    fn begin_afresh(&mut self, opening: Opening) {
        let file = self.file();
        self.begin(opening);
        *self.file_mut() = file;
    }

    /// Generation 0, with this soup over the whole area, or with no cells.
    pub fn reset(&mut self, soup: Option<Soup>) -> Result<()> {
        let endless = self
            .last_soup
            .map_or(Size::new(256, 256), |soup| soup.area.size());
        let area = self.space().size_or(endless).centred();
        let soup = soup.map(|soup| Soup { area, ..soup });
        self.grid.simulation_mut().reset(soup.as_ref())?;
        self.grid.simulation_mut().set_generation(0);
        self.last_soup = soup.or(self.last_soup);
        self.begin(soup.map_or_else(Opening::empty, |soup| Opening::Fresh(Basis::Soup(soup), None)));
        Ok(())
    }

    /// Reads `areas`, lets `change` alter them, and writes them back.
    pub fn edit(&mut self, areas: &[Rect], change: impl FnOnce(&mut [Patch])) -> Result<()> {
        let before = self.grid.simulation_mut().read(areas)?;
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            let earlier = self.present();
            self.grid.simulation_mut().write(&after)?;
            self.begin(Opening::Edit {
                earlier,
                before: before.into(),
                after: after.into(),
            });
        }
        Ok(())
    }

    /// The same cells under another rule or in another space. Says so if some have no place there.
    pub fn convert(&mut self, rule: &Rule, space: Space, context: &mut WorkerContext) -> Result<()> {
        if rule == self.rule() && space == self.space() {
            return Ok(());
        }
        let earlier = self.present();
        let dropped = convert(&mut self.grid, rule, space, context)?;
        self.begin(Opening::Conversion { earlier });
        if dropped > 0 {
            context.say(format!(
                "{dropped} live cells have no place under {rule} on the {space}. Undo brings them back."
            ));
        }
        Ok(())
    }

    /// Replays to `moment`. If that is cancelled, the cells stay in the moment that it had reached.
    pub fn go_to(&mut self, moment: Moment, context: &mut WorkerContext) -> Result<()> {
        let replay = Replay::plan(&self.timeline, &self.copies, Some(self.present()), moment);
        self.replay(
            replay.ok_or_else(|| Error::failed("that state was too large to keep"))?,
            context,
        )
    }

    fn replay(&mut self, mut replay: Replay, context: &mut WorkerContext) -> Result<()> {
        let end = replay.end;
        let mut run = || {
            let slice = || Instant::now() + REPLAY_SLICE;
            while !replay.advance(
                &mut self.grid,
                (&self.timeline, &mut self.copies),
                end,
                slice(),
                context,
            )? {
                context.report(
                    replay.share_done(self.grid.generation()),
                    self.grid.simulation_mut(),
                )?;
            }
            Ok(())
        };
        let result: Result<()> = run();
        match replay.chapter() {
            _ if result
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::DeviceLost) =>
            {
                self.chapter = end;
                self.grid.simulation_mut().set_generation(end.generation);
            }
            Some(chapter) => self.chapter = chapter,
            // The replay stopped between two known states, so the cells start a new history.
            None => self.begin_afresh(Opening::Unkept),
        }
        result
    }

    pub fn go_back_to(&mut self, generation: u64, context: &mut WorkerContext) -> Result<()> {
        if generation < self.timeline.chapter(self.chapter).first && self.grid.is_reversible() {
            return self.reverse(self.generation() - generation, context);
        }
        let first = self.timeline.root(self.chapter).generation;
        let unknown = || Error::input(format!("nothing is known from before generation {first}"));
        self.go_to(
            self.timeline
                .earlier(self.present(), generation)
                .ok_or_else(unknown)?,
            context,
        )
    }

    /// As [`Self::go_back_to`], for a grid that is not on screen. It undoes no edit, which the user would not see go.
    pub fn go_back_unseen(&mut self, generation: u64, context: &mut WorkerContext) -> Result<()> {
        if generation < self.timeline.chapter(self.chapter).first {
            return Err(Error::input(format!(
                "it was changed or opened after generation {generation}"
            )));
        }
        context.is_off_screen = true;
        let result = self.go_back_to(generation, context);
        context.is_off_screen = false;
        result
    }

    /// Runs a reversible rule backwards, edits and all. No history leads to the result, so it starts its own.
    pub fn reverse(&mut self, generations: u64, context: &WorkerContext) -> Result<()> {
        let reversed = self.grid.step_back_with(generations, &context.task.progress(1.0));
        self.begin_with_a_copy().and(reversed)
    }

    /// Back to the first generation that had cells, but under the present rule and edges.
    pub fn reboot(&mut self, context: &mut WorkerContext) -> Result<()> {
        let present = self.present();
        let first = self.timeline.first_populated(present);
        let mut moment = self.timeline.earlier(present, first).unwrap_or(present);
        let then = self.timeline.chapter(moment);
        if then.rule != *self.rule() || then.space != self.space() {
            moment = self.timeline.open(
                &self.rule().clone(),
                self.space(),
                first,
                Opening::Conversion { earlier: moment },
            );
        }
        self.go_to(moment, context)
    }

    /// Carries on from the last state that the host has kept, on the context's new device.
    pub fn move_to_new_device(&mut self, context: &mut WorkerContext) -> Result<()> {
        self.spare = None;
        self.copies.forget_those_on_gpu();
        let moment = self.copies.last_kept(&self.timeline, self.present());
        self.grid = context.factory.create(self.rule(), self.space())?;
        match Replay::plan(&self.timeline, &self.copies, None, moment) {
            Some(replay) => self.replay(replay, context)?,
            None => self.begin(Opening::empty()),
        }
        Ok(())
    }

    /// Works towards generation `goal` until `deadline`, and says whether there is nothing left to do.
    pub fn advance(&mut self, goal: u64, deadline: Instant) -> Result<bool> {
        if goal > self.generation() {
            self.spare = None;
        }
        let place = Place {
            timeline: &self.timeline,
            chapter: self.chapter,
            focus: None,
        };
        self.copies
            .advance(self.grid.simulation_mut(), place, goal, deadline)
    }

    /// The replay that the next steps back would need, if it is long because its copies have been dropped.
    fn long_replay_behind(&self) -> Option<Replay> {
        let spacing = self.copies.spacing()?;
        let replay_for = |steps_back: u64| {
            let moment = self
                .timeline
                .earlier(self.present(), self.generation().checked_sub(steps_back)?)?;
            Replay::plan(&self.timeline, &self.copies, None, moment)
        };
        [1, spacing]
            .into_iter()
            .filter_map(replay_for)
            .find(|replay| replay.generations() > 2 * spacing)
    }

    /// Whether [`Self::prepare_step_back`] has anything to do.
    pub fn needs_preparing(&self) -> bool {
        self.spare.is_some() || self.prepared != Some(self.present()) && self.long_replay_behind().is_some()
    }

    /// Uses idle time, until `deadline`, to replay the recent past on a second engine. That takes copies, which make
    /// the next steps back quick.
    pub fn prepare_step_back(&mut self, deadline: Instant, context: &mut WorkerContext) {
        let present = self.present();
        let mut prepare = || -> Result<()> {
            let mut spare = match self.spare.take() {
                Some(spare) => spare,
                None => {
                    self.prepared = Some(present);
                    let Some(replay) = self.long_replay_behind() else {
                        return Ok(());
                    };
                    Box::new((context.factory.create(self.rule(), self.space())?, replay))
                }
            };
            let (grid, replay) = &mut *spare;
            if !replay.advance(
                grid,
                (&self.timeline, &mut self.copies),
                present,
                deadline,
                context,
            )? {
                self.spare = Some(spare);
            }
            Ok(())
        };
        // The user did not ask for this work, so a failure is not shown. A step back just takes longer.
        if let Err(error) = prepare() {
            log::info!("no copies are made for stepping back: {error}");
        }
    }

    pub fn limits(&self) -> Limits {
        self.copies.limits
    }

    /// For a grid that is never stepped back.
    pub fn take_no_copies(&mut self) {
        self.copies.limits.copy_bytes = 0;
    }

    /// The bytes that the openings and the edits take.
    pub fn timeline_bytes(&self) -> usize {
        self.timeline.bytes()
    }

    /// Forgets all that neither the present nor any of the `wanted` moments needs.
    pub fn retain(&mut self, wanted: impl Iterator<Item = Moment>) {
        self.spare = None;
        self.timeline.retain(wanted.chain([self.chapter]));
        self.copies.retain(&self.timeline);
        self.files.retain(|&chapter, _| {
            self.timeline.has(Moment {
                chapter,
                generation: 0,
            })
        });
    }

    /// Forgets how the present cells came about, and keeps a copy of them instead.
    pub fn restart_history(&mut self) -> Result<()> {
        self.begin_with_a_copy()?;
        self.retain(std::iter::empty());
        Ok(())
    }

    pub fn begin_with_a_copy(&mut self) -> Result<()> {
        let largest = self.limits().timeline_bytes / 2;
        let cells = copy_of_cells(self.grid.simulation_mut(), largest, &|_| Ok(()))?;
        self.begin_afresh(cells.map_or(Opening::Unkept, |cells| Opening::Fresh(Basis::Cells(cells), None)));
        Ok(())
    }
}

#[cfg(test)]
impl Document {
    pub fn set_limits(&mut self, limits: Limits) {
        self.copies.limits = limits;
    }

    pub fn copy_bytes(&self) -> usize {
        self.copies.bytes()
    }

    /// The generations that a step back would replay now.
    pub fn cost_of_step_back(&self) -> Option<u64> {
        let moment = self
            .timeline
            .earlier(self.present(), self.generation().checked_sub(1)?)?;
        Some(Replay::plan(&self.timeline, &self.copies, None, moment)?.generations())
    }
}
