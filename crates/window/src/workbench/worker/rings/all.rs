//! The rings on screen, which run together.

use std::time::Duration;

use dihedra::render::{Layer, page_rows};
use dihedra_core::engine::check_fit;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Point, Rect};
use dihedra_core::rule::Rule;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use super::edit::{Cause, ring_space};
use super::layout::{extent, frame, lay_out};
use super::look::RingLook;
use super::ring::Ring;
use super::setup::RingSetup;
use crate::workbench::status::{RingStatus, RingsStatus};
use crate::workbench::view::{Extent, Stage};
use crate::workbench::worker::context::WorkerContext;

/// Generations are begun in batches that take about this long, and all rings finish one before the next begins.
const BATCH_TIME: Duration = Duration::from_millis(12);

/// A picture waits this long for a batch to end, so that it shows all rings at one generation.
const LONGEST_WAIT_FOR_BATCH: Duration = Duration::from_millis(60);

/// A larger first page would take too long to preview.
const MOST_PREVIEWED_CELLS: u64 = 1 << 26;

pub struct Rings {
    /// Its generation is the one at which it was loaded, not the present one.
    setup: RingSetup,
    look: RingLook,
    rings: Vec<Ring>,
    /// At generation 0 a page has only one row. So each ring has a copy that has run to the page's end, to be shown.
    previews: Vec<Ring>,
    /// The generations since the setup's, up to the end of the present batch.
    steps: u64,
    /// When the batch began, until all rings have finished it.
    batch: Option<Instant>,
    longest_batch: u64,
    changes: u64,
}

fn run_first_page(preview: &mut Ring, setup: &mut RingSetup) -> Result<()> {
    preview.start_at(setup.first_row(preview.rule, preview.size, false)?, false)?;
    preview
        .advance(setup, &(page_rows(setup.size()) - 1).into(), None)
        .map(drop)
}

impl Rings {
    pub fn new(setup: RingSetup, look: RingLook, context: &WorkerContext) -> Result<Self> {
        let mut rings = Self {
            setup: setup.clone(),
            look,
            rings: Vec::new(),
            previews: Vec::new(),
            steps: 0,
            batch: None,
            longest_batch: 256,
            changes: 0,
        };
        rings.load(setup, context)?;
        Ok(rings)
    }

    /// The setup at the present generation.
    pub fn setup(&self) -> RingSetup {
        RingSetup {
            generation: self.generation(),
            ..self.setup.clone()
        }
    }

    pub fn look(&self) -> &RingLook {
        &self.look
    }

    pub fn all(&self) -> &[Ring] {
        &self.rings
    }

    pub fn generation(&self) -> BigUint {
        &self.setup.generation + self.steps
    }

    /// A count of generations that is small enough for pacing.
    pub fn position(&self) -> u64 {
        self.steps
    }

    pub fn size(&self) -> u64 {
        self.setup.size()
    }

    pub fn soup(&self) -> Option<(u64, f64)> {
        self.setup.soup
    }

    pub fn changes(&self) -> u64 {
        self.changes
    }

    pub fn focused_index(&self) -> usize {
        let is_newest = |ring: &Ring| ring.size == self.size();
        let focused = self
            .rings
            .iter()
            .position(|ring| is_newest(ring) && self.look.is_focused(ring.rule));
        focused
            .or(self.rings.iter().position(is_newest))
            .expect("one ring is shown")
    }

    pub fn focused(&self) -> &Ring {
        &self.rings[self.focused_index()]
    }

    /// One ring, once it has reached the present generation.
    pub fn caught_up(&mut self, index: usize) -> Result<&mut Ring> {
        let generation = self.generation();
        self.rings[index].advance(&self.setup, &generation, None)?;
        Ok(&mut self.rings[index])
    }

    pub fn focused_caught_up(&mut self) -> Result<&mut Ring> {
        self.caught_up(self.focused_index())
    }

    /// Makes the rings what `setup` says. If that is refused or cancelled, they are as they were.
    pub fn load(&mut self, mut setup: RingSetup, context: &WorkerContext) -> Result<()> {
        let rules: Vec<_> = setup
            .rules()
            .into_iter()
            .filter(|&rule| self.look.is_shown(rule))
            .collect();
        let count = setup.sizes.len() * rules.len();
        let mut starts = Vec::new();
        let mut made = Vec::new();
        for size in setup.sizes.clone() {
            for &rule in &rules {
                context.task.report(starts.len() as f64 / count as f64)?;
                check_fit(&Rule::Ring(rule), ring_space(size))?;
                starts.push((rule, size, setup.first_row(rule, size, self.look.scrolls)?));
                let space = setup.space(rule, size);
                if !self.rings.iter().any(|ring| ring.is(rule, space)) {
                    made.push(Ring::new(
                        rule,
                        size,
                        context.factory.create(&Rule::Ring(rule), space)?,
                    ));
                }
            }
        }
        made.append(&mut self.rings);
        let mut loaded = Ok(());
        for (rule, size, first) in starts {
            if let Some(why) = &first.failure {
                context.say(format!("{why}. It starts over on this page."));
            }
            let index = made
                .iter()
                .position(|ring| ring.is(rule, setup.space(rule, size)));
            let mut ring = made.swap_remove(index.expect("it was made if it was not there"));
            loaded = loaded.and(ring.start_at(first, self.look.scrolls));
            self.rings.push(ring);
        }
        self.setup = setup;
        self.steps = 0;
        self.note_change();
        self.lay_out(context.view.stage);
        loaded.and_then(|()| self.preview_first_page(context))
    }

    fn preview_first_page(&mut self, context: &WorkerContext) -> Result<()> {
        let mut spare = std::mem::take(&mut self.previews);
        let cells: u64 = self.rings.iter().map(|ring| ring.size * ring.rows()).sum();
        if self.generation() != BigUint::ZERO || cells > MOST_PREVIEWED_CELLS {
            return Ok(());
        }
        let mut previews = Vec::new();
        for &Ring { rule, size, .. } in &self.rings {
            let space = self.setup.space(rule, size);
            let mut preview = match spare.iter().position(|ring| ring.is(rule, space)) {
                Some(index) => spare.swap_remove(index),
                None => Ring::new(rule, size, context.factory.create(&Rule::Ring(rule), space)?),
            };
            run_first_page(&mut preview, &mut self.setup)?;
            previews.push(preview);
        }
        self.previews = previews;
        Ok(())
    }

    fn note_change(&mut self) {
        self.batch = Some(Instant::now());
        self.changes += 1;
    }

    /// Changes the setup, the look or both. If that is refused, nothing changes.
    pub fn change(
        &mut self,
        context: &WorkerContext,
        change: impl FnOnce(&mut RingSetup, &mut RingLook),
    ) -> Result<()> {
        let mut setup = self.setup();
        let before = self.look.clone();
        change(&mut setup, &mut self.look);
        let changed = match self.look.shows_any() {
            true => self.load(setup, context),
            false => Err(Error::input("one universe has to stay on screen")),
        };
        changed.inspect_err(|_| self.look = before)
    }

    /// Changes the present bits of one ring, which gets the focus.
    pub fn edit(&mut self, index: usize, change: impl FnOnce(&mut Patch)) -> Result<()> {
        let edit = self.caught_up(index)?.edit(change)?;
        self.look.focus_on(edit.rule);
        self.setup.edit(edit);
        self.note_change();
        self.previews
            .get_mut(index)
            .map_or(Ok(()), |preview| run_first_page(preview, &mut self.setup))
    }

    pub fn move_to_new_device(&mut self, context: &WorkerContext) -> Result<()> {
        let moved = Self::new(self.setup(), self.look.clone(), context)?;
        *self = Self {
            changes: self.changes,
            ..moved
        };
        Ok(())
    }

    /// At a page a second or more, the run goes from one full page to the next.
    pub fn stride(&self, generations_a_second: f64) -> u64 {
        let rows = page_rows(self.size());
        if self.look.scrolls || generations_a_second < rows as f64 {
            1
        } else {
            rows
        }
    }

    /// The last position up to `goal` that ends a stride.
    pub fn snapped(&self, goal: u64, stride: u64) -> u64 {
        let beyond = ((&self.setup.generation + goal + 1_u8) % stride)
            .to_u64()
            .expect("less than a stride");
        goal.saturating_sub(beyond)
    }

    /// Works towards position `goal` until `deadline`, and says whether there is nothing left to do.
    pub fn advance(&mut self, goal: u64, deadline: Instant) -> Result<bool> {
        if self.batch.is_none() && goal > self.steps {
            // What remains after this batch is a whole number of pages. So if the goal ends a page, every batch ends
            // one.
            let rows = page_rows(self.size());
            let left = (goal - self.steps)
                .saturating_sub(self.longest_batch.max(rows))
                .next_multiple_of(rows);
            self.steps = goal - left;
            self.previews.clear();
            self.batch = Some(Instant::now());
        }
        if let Some(began) = self.batch {
            let generation = self.generation();
            let mut is_over = true;
            for ring in &mut self.rings {
                is_over &= ring.advance(&self.setup, &generation, Some(deadline))?;
            }
            if is_over && goal > self.steps {
                self.longest_batch = match began.elapsed() < BATCH_TIME {
                    true => self.longest_batch.saturating_mul(2),
                    false => self.longest_batch / 2 + 1,
                };
            }
            self.batch = self.batch.filter(|_| !is_over);
        }
        Ok(self.batch.is_none() && self.steps >= goal)
    }

    pub fn is_ready_for_picture(&self) -> bool {
        self.batch
            .is_none_or(|began| began.elapsed() > LONGEST_WAIT_FOR_BATCH)
    }

    pub fn lay_out(&mut self, stage: Stage) {
        lay_out(&mut self.rings, self.setup.sizes.len(), self.look.is_tiled, stage);
    }

    /// Puts the pages where those of `other` are, which has the same rings.
    pub fn lay_out_like(&mut self, other: &Self) {
        self.rings
            .iter_mut()
            .zip(&other.rings)
            .for_each(|(ring, other)| ring.page = other.page);
    }

    pub fn extent(&self) -> Extent {
        extent(&self.rings, self.look.is_tiled)
    }

    /// A ring's page with its copies.
    pub fn frame(&self, ring: &Ring) -> Rect {
        frame(ring.page, self.look.is_tiled)
    }

    pub fn layers(&self) -> Vec<Layer<'_>> {
        let mut layers = Vec::new();
        for (index, ring) in self.rings.iter().enumerate() {
            let shown = self.previews.get(index).unwrap_or(ring);
            for copy in self.frame(ring).pieces(ring.page.size()) {
                layers.extend(shown.layers(copy.corner(), self.look.scrolls));
            }
        }
        layers
    }

    /// The ring under a cell of the view, and the ring's cell in that column.
    pub fn cell_under(&self, at: Point) -> Option<(usize, Point)> {
        let index = self.rings.iter().position(|ring| self.frame(ring).contains(at))?;
        let Ring { page, size, .. } = self.rings[index];
        let column = (at.x - page.left).rem_euclid(size as i64);
        Some((index, Point::new(ring_space(size).area().left + column, 0)))
    }

    pub fn status(&self) -> RingsStatus {
        let focused = self.focused_index();
        let status = |(index, ring): (usize, &Ring)| RingStatus {
            rule: ring.rule,
            size: ring.size,
            page: ring.page,
            frame: self.frame(ring),
            is_focused: index == focused,
            has_started_over: (self.setup.edits_of(ring.rule, ring.size))
                .any(|edit| edit.cause == Cause::StartedOver && edit.generation <= ring.generation()),
        };
        RingsStatus {
            rings: self.rings.iter().enumerate().map(status).collect(),
            rules: self.setup.rules().map(|rule| (rule, self.look.is_shown(rule))),
            elementary: self.setup.elementary,
            has_dead_ends: self.setup.has_dead_ends,
            size: self.size(),
            scrolls: self.look.scrolls,
            is_tiled: self.look.is_tiled,
            keeps_earlier: self.look.keeps_earlier,
            changes: self.changes,
        }
    }
}
