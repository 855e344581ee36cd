//! Cells under one rule: stepping, reading, writing and saving them.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use dihedra_core::batch::check_share;
use dihedra_core::blocking::block_on;
use dihedra_core::engine::{self, Engine as _, check_fit, generation_after};
use dihedra_core::grid::{self, Point, Size, Soup};
use dihedra_core::pattern::{Header, Notes};
use web_time::Instant;

use crate::simulation::{EngineName, Pace, Reporting, Simulation};
use crate::{Backend, Engine, Error, Progress, Result, Rule, Space};

/// One live cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// Its column.
    pub x: i64,
    /// Its row.
    pub y: i64,
    /// From 1 up.
    pub state: u8,
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its leftmost column.
    pub x: i64,
    /// Its top row.
    pub y: i64,
    /// How many columns it has.
    pub width: u64,
    /// How many rows it has.
    pub height: u64,
}

impl Rect {
    /// The rectangle whose top-left cell is (`x`, `y`).
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Self { x, y, width, height }
    }

    pub(super) fn of(area: grid::Rect) -> Self {
        Self::new(area.left, area.top, area.size().width, area.size().height)
    }
}

/// The most cells that are read or written in one call: a gigabyte of states.
const MOST_CELLS: u128 = 1 << 30;

/// Cells under one rule, kept and stepped on the GPU unless another [`Engine`] is chosen.
///
/// After any error but [`ErrorKind::DeviceLost`](crate::ErrorKind::DeviceLost), the grid still holds one
/// complete generation.
pub struct Grid {
    pub(super) simulation: Simulation,
    pub(super) backend: Backend,
    pub(super) notes: Notes,
    pub(super) notices: Vec<String>,
}

impl Grid {
    /// How long a run steps before it reports its progress.
    pub(crate) const TURN: Duration = Duration::from_millis(200);

    /// What its file or text held that was not used, such as a second pattern. Each is a message for a person.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Replaces the file atomically. The extension picks the format: `.rle`, `.cells`, `.lif`, `.mc`,
    /// `.json`, `.npy`, `.png` or `.dihedra`.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &Progress::default())
    }

    /// As [`Self::save`]. If it is cancelled, a file that was there is as it was.
    pub fn save_with(&mut self, path: impl AsRef<Path>, progress: &Progress) -> Result<()> {
        // The writers take `-` for standard output, but here it names a file.
        let path = std::path::absolute(path)?;
        let header = self.header();
        (self.simulation).save(&path, &header, |share, _| progress.report(share))
    }

    /// Starts again at generation 0, with a soup of this size around the origin and no other cells.
    ///
    /// `density` is from 0 to 1. The cells are those of `dihedra run --soup`, in every release.
    pub fn fill(&mut self, width: u64, height: u64, seed: u64, density: f64) -> Result<()> {
        block_on(self.fill_async(width, height, seed, density))
    }

    /// As [`Self::fill`], without blocking.
    pub async fn fill_async(&mut self, width: u64, height: u64, seed: u64, density: f64) -> Result<()> {
        let area = Size::new(width, height).checked()?.centred();
        let space = self.simulation.space();
        check_share("a density", density)?;
        if !space.area().covers(area) {
            return Err(Error::input(format!(
                "a {} soup does not fit the {space}",
                area.size()
            )));
        }
        self.simulation
            .reset_async(Some(&Soup::new(seed, density, area)))
            .await?;
        self.simulation.set_generation(0);
        self.notes = Notes::default();
        Ok(())
    }

    /// Runs this many generations, and waits for them. One large step is far faster than many small ones.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        block_on(self.step_async(generations))
    }

    /// As [`Self::step`], without blocking.
    pub async fn step_async(&mut self, generations: u64) -> Result<()> {
        self.simulation.step_async(generations).await
    }

    /// As [`Self::step`], and reports about five times a second. If it is cancelled, the grid stays at the generation
    /// that it has reached.
    pub fn step_with(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let first = self.generation();
        let target = generation_after(first, generations)?;
        let simulation = &mut self.simulation;
        simulation.set_pace(Pace::Attended);
        let mut step = || {
            while !simulation.advance(target, Some(Instant::now() + Self::TURN))? {
                let share = (simulation.generation() - first) as f64 / generations.max(1) as f64;
                if let Err(cancelled) = progress.report(share) {
                    return simulation.step(0).and(Err(cancelled));
                }
            }
            Ok(())
        };
        let stepped = step();
        self.simulation.set_pace(self.backend.pace());
        stepped
    }

    /// The rule that it runs.
    pub fn rule(&self) -> Rule {
        self.simulation.rule().clone().into()
    }

    /// Goes on from the present cells and generation under another rule.
    ///
    /// A cell keeps its state if the new rule has it. Otherwise a dying cell of a Generations rule dies, and a cell
    /// of a group rule becomes 1. A rule that cannot run in this space is refused. After an error the grid keeps its
    /// rule and its cells.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        block_on(self.set_rule_async(rule))
    }

    /// As [`Self::set_rule`], without blocking.
    pub async fn set_rule_async(&mut self, rule: Rule) -> Result<()> {
        match self.set_rule_in_place_async(&rule.0).await? {
            true => Ok(()),
            false => self.move_cells(&self.backend.clone(), rule).await,
        }
    }

    async fn move_cells(&mut self, backend: &Backend, rule: Rule) -> Result<()> {
        let mut moved = backend.grid_async(rule, self.space()).await?;
        self.copy_to_async(&mut moved, |_, _| Ok(())).await?;
        *self = moved;
        Ok(())
    }

    /// Goes on from the present cells and generation on another engine. After an error, nothing has changed.
    ///
    /// ```
    /// use dihedra::{Engine, Gpu, Grid};
    ///
    /// let mut grid = Grid::from_text(&Gpu::open()?, "b2o$2o$bo!")?;
    /// grid.set_engine(Engine::Auto)?;
    /// grid.step(1_000_000_000_000)?;
    /// assert_eq!(grid.population()?, 116);
    /// # Ok::<(), dihedra::Error>(())
    /// ```
    pub fn set_engine(&mut self, engine: Engine) -> Result<()> {
        block_on(self.set_engine_async(engine))
    }

    /// As [`Self::set_engine`], without blocking.
    pub async fn set_engine_async(&mut self, engine: Engine) -> Result<()> {
        if engine == self.backend.engine() {
            Ok(())
        } else {
            self.move_cells(&self.backend.clone().with_engine(engine), self.rule())
                .await
        }
    }

    /// The engine that has the cells now, which is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        match self.simulation.engine_name() {
            EngineName::Gpu => Engine::Gpu,
            EngineName::HashLife => Engine::HashLife,
            EngineName::Reference => Engine::Reference,
        }
    }

    /// Its size and edges.
    pub fn space(&self) -> Space {
        Space::from(self.simulation.space())
    }

    /// The number of the present generation.
    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// As [`Self::population`], at any size.
    pub fn exact_population(&mut self) -> Result<u128> {
        block_on(self.exact_population_async())
    }

    /// As [`Self::exact_population`], without blocking.
    pub async fn exact_population_async(&mut self) -> Result<u128> {
        self.simulation.exact_population_async().await
    }

    /// How many cells are not 0. Fails if that is 2<sup>64</sup> or more, which only HashLife can hold.
    pub fn population(&mut self) -> Result<u64> {
        block_on(self.population_async())
    }

    /// As [`Self::population`], without blocking.
    pub async fn population_async(&mut self) -> Result<u64> {
        self.simulation.population_async().await
    }

    /// The smallest rectangle around the cells that are not 0, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        block_on(self.bounds_async())
    }

    /// As [`Self::bounds`], without blocking.
    pub async fn bounds_async(&mut self) -> Result<Option<Rect>> {
        Ok(self.simulation.bounds_async().await?.map(Rect::of))
    }

    fn area(&self, Rect { x, y, width, height }: Rect) -> Result<grid::Rect> {
        let size = Size::new(width, height);
        let area = grid::Rect::at(Point::new(x, y), size);
        let space = self.simulation.space();
        let problem = if size.cells() == 0 {
            return Ok(grid::Rect::default());
        } else if size.cells() > MOST_CELLS {
            format!("has more than the {MOST_CELLS} cells that one call takes")
        } else if !space.area().covers(area) {
            format!("is not all inside the {space}")
        } else {
            return Ok(area);
        };
        Err(Error::input(format!(
            "the {size} rectangle at ({x}, {y}) {problem}"
        )))
    }

    /// The state of every cell in a rectangle, row by row.
    ///
    /// The rectangle must lie inside the grid, and have at most 2<sup>30</sup> cells.
    pub fn cells(&mut self, rect: Rect) -> Result<Vec<u8>> {
        block_on(self.cells_async(rect))
    }

    /// As [`Self::cells`], without blocking.
    pub async fn cells_async(&mut self, rect: Rect) -> Result<Vec<u8>> {
        let area = self.area(rect)?;
        engine::read_states(&mut self.simulation, area).await
    }

    /// Replaces every cell in a rectangle. `states` is as [`Self::cells`] returns it, and the same limits hold.
    ///
    /// Wrong input changes nothing. If the plane runs out of memory, a part of the rectangle may have been written.
    ///
    /// ```
    /// use dihedra::{Gpu, Grid, Rect, Rule, Space};
    ///
    /// let mut grid = Grid::new(&Gpu::open()?, Rule::LIFE, Space::Infinite)?;
    /// grid.set_cells(Rect::new(0, 1, 3, 1), &[1, 1, 1])?;
    /// grid.step(1)?;
    /// assert_eq!(grid.bounds()?, Some(Rect::new(1, 0, 1, 3)));
    /// assert_eq!(grid.cells(Rect::new(0, 0, 3, 2))?, [0, 1, 0, 0, 1, 0]);
    /// # Ok::<(), dihedra::Error>(())
    /// ```
    pub fn set_cells(&mut self, rect: Rect, states: &[u8]) -> Result<()> {
        block_on(self.set_cells_async(rect, states))
    }

    /// As [`Self::set_cells`], without blocking.
    pub async fn set_cells_async(&mut self, rect: Rect, states: &[u8]) -> Result<()> {
        let area = self.area(rect)?;
        let cells = area.size().cells();
        if states.len() as u128 != cells {
            let problem = format!(
                "a {}x{} rectangle has {cells} cells, not {}",
                rect.width,
                rect.height,
                states.len()
            );
            return Err(Error::input(problem));
        }
        let limit = self.rule().states();
        if let Some(index) = states.iter().position(|&state| u16::from(state) >= limit) {
            let (x, y) = (
                rect.x + (index as u64 % rect.width) as i64,
                rect.y + (index as u64 / rect.width) as i64,
            );
            return Err(self
                .no_such_state(states[index])
                .at(format_args!("cell ({x}, {y})")));
        }
        engine::write_states(&mut self.simulation, area, states).await
    }

    fn no_such_state(&self, state: u8) -> Error {
        let rule = self.rule();
        Error::input(format!(
            "{rule} has states 0 to {}, not {state}",
            rule.states() - 1
        ))
    }

    fn place(&self, x: i64, y: i64) -> Result<Point> {
        let at = Point::new(x, y);
        let space = self.simulation.space();
        match space.area().contains(at) {
            true => Ok(at),
            false => Err(Error::input(format!("({x}, {y}) is outside the {space}"))),
        }
    }

    /// One cell's state. Each call waits for the GPU; for many cells, use [`Self::cells`].
    pub fn cell(&mut self, x: i64, y: i64) -> Result<u8> {
        block_on(self.cell_async(x, y))
    }

    /// As [`Self::cell`], without blocking.
    pub async fn cell_async(&mut self, x: i64, y: i64) -> Result<u8> {
        let at = self.place(x, y)?;
        self.simulation.cell_async(at).await
    }

    /// Changes one cell. For many, use [`Self::set_cells`].
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        block_on(self.set_cell_async(x, y, state))
    }

    /// As [`Self::set_cell`], without blocking.
    pub async fn set_cell_async(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        let at = self.place(x, y)?;
        if u16::from(state) >= self.rule().states() {
            return Err(self.no_such_state(state));
        }
        self.simulation.set_cell_async(at, state).await
    }

    /// A copy of every live cell, row by row.
    pub fn live_cells(&mut self) -> Result<impl Iterator<Item = Cell> + use<>> {
        block_on(self.live_cells_async())
    }

    /// As [`Self::live_cells`], without blocking.
    pub async fn live_cells_async(&mut self) -> Result<impl Iterator<Item = Cell> + use<>> {
        let runs = engine::cells_async(&mut self.simulation).await?.runs().to_vec();
        Ok(runs.into_iter().flat_map(|run| {
            (run.x..run.end()).map(move |x| Cell {
                x,
                y: run.y,
                state: run.state,
            })
        }))
    }
}

/// For viewers and tools. These may change between releases.
impl Grid {
    /// The engine that has the cells.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The engine that has the cells, to step it to a deadline, draw it, or read and write it in patches.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// What it was made by.
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// What a file says besides the cells.
    pub fn header(&self) -> Header {
        self.simulation.header(&self.notes)
    }

    /// The first half of [`Self::set_rule`]. Changes the rule if that needs no new engine, and returns whether it did.
    pub fn set_rule_in_place(&mut self, rule: &dihedra_core::rule::Rule) -> Result<bool> {
        block_on(self.set_rule_in_place_async(rule))
    }

    /// As [`Self::set_rule_in_place`], without blocking.
    pub async fn set_rule_in_place_async(&mut self, rule: &dihedra_core::rule::Rule) -> Result<bool> {
        check_fit(rule, self.simulation.space())?;
        Ok(rule == self.simulation.rule() || self.backend.change_rule(&mut self.simulation, rule).await?)
    }

    /// The second half. Copies the cells, the generation and the notes to an empty grid, which may have another rule,
    /// space or engine. Returns how many live cells have no place or no state there. `report` is as for [`Reporting`].
    pub fn copy_to(
        &mut self,
        empty: &mut Self,
        report: impl FnMut(f64, &mut Simulation) -> Result<()> + Send,
    ) -> Result<u128> {
        block_on(self.copy_to_async(empty, report))
    }

    /// As [`Self::copy_to`], without blocking.
    pub async fn copy_to_async(
        &mut self,
        empty: &mut Self,
        report: impl FnMut(f64, &mut Simulation) -> Result<()> + Send,
    ) -> Result<u128> {
        empty.notes = self.notes.clone();
        empty.notices = self.notices.clone();
        let from = &mut Reporting::new(&mut self.simulation, report);
        engine::copy_cells_async(from, &mut empty.simulation, |_| Ok(())).await
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Grid({}, {}, generation {})",
            self.rule(),
            self.simulation.space(),
            self.generation()
        )
    }
}
