//! Boards that the host keeps, a byte a cell. The reference steps them, or a grid does so one at a time.

use dihedra_core::batch::{Cycle, Randomness, generations_to_repeat};
use dihedra_core::engine::{Engine, generation_after, read_states, write_states};
use dihedra_core::grid::{Point, Rect, Size, Soup, Space};
use dihedra_core::memory::{self, bytes_text};
use dihedra_core::reference::{BoardRules, soup_cell};
use dihedra_core::rule::Rule;
use rayon::prelude::*;
use web_time::Instant;

use crate::gpu::Pace;
use crate::gpu::batch::{Counted, Filling, GpuBoards, Report, part_of};
use crate::simulation::Simulation;
use crate::{Backend, Error, Grid, Result};

/// What the reference spends on a board and a generation besides its cells, in cells.
const BOARD_OVERHEAD: u64 = 256;

pub struct HostBoards {
    /// One for all the boards, or one for each.
    rules: Vec<Rule>,
    space: Space,
    randomness: Randomness,
    /// What makes the grids, unless the reference steps the boards.
    grids: Option<Backend>,
    pub cells: Vec<u8>,
    changes: Vec<u64>,
    pub generation: u64,
}

/// Zeros for so many cells, if there is memory for that many `copies` of them.
pub fn room_for_cells(cells: u128, copies: u128) -> Result<Vec<u8>> {
    // Asking the system takes longer than stepping a few boards.
    if cells > 1 << 24 && cells * copies > memory::available().into() {
        let needed = bytes_text(cells * copies);
        return Err(Error::input(format!(
            "the batch's cells need {needed} on the host, which is more than is free"
        )));
    }
    Ok(vec![0; cells as usize])
}

fn differing(old: &[u8], new: &[u8]) -> u64 {
    old.iter().zip(new).filter(|(old, new)| old != new).count() as u64
}

impl HostBoards {
    pub fn new(
        rules: &[&Rule],
        space: Space,
        count: usize,
        filling: Filling,
        grids: Option<Backend>,
        report: Report,
    ) -> Result<Self> {
        let size = space.area().size();
        let mut cells = room_for_cells(count as u128 * size.cells(), 2)?;
        match filling {
            Filling::Cells(given) => cells.copy_from_slice(given),
            Filling::Soups { seed, density } => {
                let area = Rect::at(
                    Point::default(),
                    Size::new(size.width, size.height * count as u64),
                );
                for (y, row) in (0..).zip(cells.chunks_mut(size.width as usize)) {
                    report(y as f64 / area.bottom as f64)?;
                    let rule = rules[(y as u64 / size.height) as usize % rules.len()];
                    let soup = Soup::new(seed, density.unwrap_or(rule.default_density()), area);
                    (0..)
                        .zip(row)
                        .for_each(|(x, cell)| *cell = soup_cell(rule, &soup, Point::new(x, y)));
                }
            }
        }
        Ok(Self {
            rules: rules.iter().copied().cloned().collect(),
            space,
            randomness: Randomness::default(),
            grids,
            cells,
            changes: vec![0; count],
            generation: 0,
        })
    }

    pub fn uses_grids(&self) -> bool {
        self.grids.is_some()
    }

    /// Refuses `what` unless a batch's own kernels could do it, so that it does not depend on the engine.
    fn check_kernels_run(&self, what: &str) -> Result<()> {
        match GpuBoards::has_kernels(self.rules.iter(), self.space) && !self.uses_grids() {
            true => Ok(()),
            false => Err(Error::input(format!(
                "{what} needs rules of range 1, a torus or dead edges, and boards of at most 64 MB"
            ))),
        }
    }

    pub fn set_randomness(&mut self, randomness: Randomness) -> Result<()> {
        if !randomness.is_none() {
            self.check_kernels_run("chance")?;
        }
        self.randomness = randomness;
        Ok(())
    }

    fn board_length(&self) -> usize {
        self.space.area().size().cells() as usize
    }

    fn board(&self, number: usize) -> BoardRules<'_> {
        BoardRules {
            rule: &self.rules[number % self.rules.len()],
            space: self.space,
            randomness: self.randomness,
            number: number as u32,
        }
    }

    /// How many times the reference steps a board in a small part of a second.
    fn steps_in_a_turn(&self) -> u64 {
        let slowest = self
            .rules
            .iter()
            .map(Rule::checkable_generations)
            .min()
            .unwrap_or(1);
        let cells = if self.randomness.is_none() {
            slowest << 15
        } else {
            slowest << 12
        };
        (cells / (self.board_length() as u64 + BOARD_OVERHEAD)).max(1)
    }

    pub async fn step(&mut self, generations: u64, report: Report<'_>) -> Result<()> {
        let target = generation_after(self.generation, generations)?;
        if self.changes.is_empty() || generations == 0 {
            self.generation = target;
            return Ok(());
        }
        if let Some(backend) = self.grids.clone() {
            return self.step_as_grids(&backend, target, report).await;
        }
        let (length, count, turn) = (self.board_length(), self.changes.len(), self.steps_in_a_turn());
        while self.generation < target {
            let left = target - self.generation;
            let stride = (turn / count as u64).clamp(1, left);
            let (mut cells, mut changes) = (self.cells.clone(), vec![0; count]);
            let step = |(number, (cells, changes)): (usize, (&mut [u8], &mut u64))| {
                (self.generation..self.generation + stride).try_for_each(|generation| {
                    let next = self.board(number).next(cells, generation)?;
                    *changes = differing(cells, &next);
                    cells.copy_from_slice(&next);
                    Ok::<_, Error>(())
                })
            };
            for first in (0..count).step_by(turn as usize) {
                report(1.0 - (left as f64 - first as f64 / count as f64) / generations as f64)?;
                let boards = cells[first * length..]
                    .par_chunks_mut(length)
                    .zip(&mut changes[first..]);
                (first..count)
                    .into_par_iter()
                    .zip(boards)
                    .take(turn as usize)
                    .try_for_each(step)?;
            }
            (self.cells, self.changes) = (cells, changes);
            self.generation += stride;
        }
        Ok(())
    }

    async fn step_as_grids(&mut self, backend: &Backend, target: u64, report: Report<'_>) -> Result<()> {
        let (area, count) = (self.space.area(), self.changes.len());
        let (mut cells, mut changes) = (Vec::with_capacity(self.cells.len()), Vec::new());
        let mut kept: Option<Simulation> = None;
        for (number, start) in self.cells.chunks(self.board_length()).enumerate() {
            let rule = self.board(number).rule;
            let grid = match kept.take().filter(|grid| grid.rule() == rule) {
                Some(grid) => kept.insert(grid),
                None => kept.insert(backend.create_async(rule, self.space).await?),
            };
            grid.set_pace(Pace::Attended);
            grid.set_generation(self.generation);
            write_states(grid, area, start).await?;
            let report = part_of(report, number, count);
            report(0.0)?;
            while !grid
                .advance_async(target - 1, Some(Instant::now() + Grid::TURN))
                .await?
            {
                report((grid.generation() - self.generation) as f64 / (target - self.generation) as f64)?;
            }
            let before = read_states(grid, area).await?;
            grid.step_async(1).await?;
            let after = read_states(grid, area).await?;
            changes.push(differing(&before, &after));
            cells.extend(after);
        }
        (self.cells, self.changes, self.generation) = (cells, changes, target);
        Ok(())
    }

    pub fn count(&self, counted: Counted) -> Vec<u64> {
        let population = |cells: &[u8]| cells.iter().filter(|&&state| state != 0).count() as u64;
        match counted {
            Counted::Populations => self.cells.chunks(self.board_length()).map(population).collect(),
            Counted::Changes => self.changes.clone(),
        }
    }

    pub async fn run_until_periodic(&mut self, limit: u64, report: Report<'_>) -> Result<Vec<Option<Cycle>>> {
        self.check_kernels_run("finding periods")?;
        let count = self.changes.len();
        let find = |(number, start): (usize, &[u8])| {
            self.board(number)
                .cycle(start, limit, || report(0.75 * number as f64 / count as f64))
        };
        let found: Vec<_> = self
            .cells
            .chunks(self.board_length())
            .enumerate()
            .map(find)
            .collect::<Result<_>>()?;
        let generations = generations_to_repeat(&found, limit);
        self.step(generations, &|share| report(0.75 + 0.25 * share))
            .await
            .map(|()| found)
    }
}
