//! One ring on its engine, with the page of its latest generations.

use dihedra::Grid;
use dihedra::render::{Layer, page_rows};
use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use dihedra_core::grid::{Patch, Point, Rect};
use dihedra_core::rule::RingRule;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use super::edit::{Cause, RingEdit};
use super::setup::{FirstRow, RingSetup};

/// A generation can be far past 2^64. So the engine counts from the first row of a recent page, which is enough for it
/// to place each row.
pub struct Ring {
    pub rule: RingRule,
    pub size: u64,
    pub grid: Grid,
    /// Where its page lies in the view.
    pub page: Rect,
    /// The generation at which the engine's count was 0.
    count_origin: BigUint,
    /// The engine's count at the first row that it drew.
    first_drawn: u64,
    /// The setup's edits are in the engine up to this generation.
    edited_to: BigUint,
}

impl Ring {
    /// It has no bits until [`Self::start_at`].
    pub fn new(rule: RingRule, size: u64, grid: Grid) -> Self {
        Self {
            rule,
            size,
            grid,
            page: Rect::default(),
            count_origin: BigUint::default(),
            first_drawn: 0,
            edited_to: BigUint::default(),
        }
    }

    pub fn start_at(&mut self, first: FirstRow, scrolls: bool) -> Result<()> {
        let row = (&first.generation % self.rows())
            .to_u64()
            .expect("less than a page");
        self.grid.simulation_mut().set_scrolling(scrolls);
        self.grid.simulation_mut().set_generation(row);
        self.count_origin = &first.generation - row;
        self.first_drawn = row;
        self.edited_to = first.generation;
        self.grid.simulation_mut().write(&[first.bits])
    }

    pub fn is(&self, rule: RingRule, space: Space) -> bool {
        self.rule == rule && self.grid.simulation().space() == space
    }

    pub fn rows(&self) -> u64 {
        page_rows(self.size)
    }

    pub fn generation(&self) -> BigUint {
        &self.count_origin + self.grid.generation()
    }

    /// Runs to the ring's own generation that goes with the setup's `generation`, through the edits on the way, and
    /// says whether it got
    /// there by `deadline`.
    pub fn advance(
        &mut self,
        setup: &RingSetup,
        generation: &BigUint,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        let count_at = |generation: &BigUint| (generation - &self.count_origin).to_u64().unwrap_or(u64::MAX);
        let target = count_at(&setup.own_generation(self.size, generation));
        for edit in setup.edits_of(self.rule, self.size) {
            if edit.generation <= self.edited_to || count_at(&edit.generation) > target {
                continue;
            }
            let count = count_at(&edit.generation);
            if !self.grid.simulation_mut().advance(count, deadline)? {
                return Ok(false);
            }
            self.grid
                .simulation_mut()
                .write(std::slice::from_ref(&edit.bits))?;
            // This copies the edited bits to their row of the page.
            self.grid.simulation_mut().advance(count, None)?;
            self.edited_to = edit.generation.clone();
        }
        self.grid.simulation_mut().advance(target, deadline)
    }

    pub fn bits(&mut self) -> Result<Patch> {
        self.grid.ring().map(dihedra::Ring::into_patch)
    }

    /// Changes the present bits, and keeps the page.
    pub fn edit(&mut self, change: impl FnOnce(&mut Patch)) -> Result<RingEdit> {
        let mut bits = self.bits()?;
        change(&mut bits);
        self.grid.simulation_mut().write(std::slice::from_ref(&bits))?;
        self.edited_to = self.generation();
        Ok(RingEdit {
            rule: self.rule,
            generation: self.generation(),
            bits,
            cause: Cause::Drawn,
        })
    }

    /// The rows that the page has so far, drawn from `corner`. A scrolling page has two parts, because the engine
    /// writes its rows round and round, and the newest has to be at the bottom.
    pub fn layers(&self, corner: Point, scrolls: bool) -> impl Iterator<Item = Layer<'_>> {
        let page = (self.grid.simulation().layer()).expect("the factory's grids can be drawn");
        let area = page.shown;
        let rows = self.rows();
        let rows_between = |top: u64, bottom: u64| Rect {
            top: area.top + top as i64,
            bottom: area.top + bottom as i64,
            ..area
        };
        let written = self.grid.generation() % rows + 1;
        let count_at_top = self.grid.generation() + 1 - written;
        let newest = rows_between(self.first_drawn.saturating_sub(count_at_top), written);
        let is_full = scrolls && self.generation() >= rows.into();
        let oldest = match count_at_top.checked_sub(rows).filter(|_| is_full) {
            Some(earlier_page) => written.max(self.first_drawn.saturating_sub(earlier_page)),
            None => rows,
        };
        let older = (rows_between(oldest, rows), -(written as i64));
        let newer = (newest, if is_full { (rows - written) as i64 } else { 0 });
        [older, newer]
            .into_iter()
            .filter(|(shown, _)| shown.top < shown.bottom)
            .map(move |(shown, down)| {
                page.part(
                    shown,
                    Point::new(corner.x - area.left, corner.y - area.top + down),
                )
            })
    }
}
