//! Cells on the GPU, for users of the library.

use std::fmt;
use std::path::Path;

use dihedra_core::engine::{self, Engine as _, PIECE, check_fit};
use dihedra_core::error::Error;
use dihedra_core::grid::{self, Point, Size, Soup};
use dihedra_core::pattern::{self, Notes};

use super::{Engine, Gpu, Result, Rule, Space};
use crate::simulation::{Request, Simulation, Source};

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
    pub(super) gpu: Gpu,
    engine: Engine,
    notes: Notes,
    notices: Vec<String>,
}

fn size_of_sides(width: u64, height: u64) -> Result<Size> {
    Ok(Size::new(width, height).checked()?)
}

impl Grid {
    /// An empty grid at generation 0. One that cannot fit in memory is refused.
    pub fn new(gpu: &Gpu, rule: Rule, space: Space) -> Result<Self> {
        let space = space.checked()?;
        check_fit(&rule.0, space)?;
        Self::empty(gpu, Engine::Gpu, &rule.0, space)
    }

    /// Opens a pattern file of any supported format, with its rule, edges, position and generation. Where it
    /// names none, they are Life and the infinite plane. `all.zip/gun.rle` names a member of a zip archive.
    pub fn open(gpu: &Gpu, path: impl AsRef<Path>) -> Result<Self> {
        Self::open_on(gpu, Engine::Gpu, path)
    }

    /// As [`Self::open`], straight onto an engine. A macrocell can hold far more cells than any GPU.
    pub fn open_on(gpu: &Gpu, engine: Engine, path: impl AsRef<Path>) -> Result<Self> {
        // The readers take `-` for standard input, but here it names a file.
        let path = path.as_ref();
        Self::load(
            gpu,
            engine,
            Source::File(if path == "-" {
                Path::new(".").join(path)
            } else {
                path.to_owned()
            }),
        )
    }

    /// As [`Self::open`], from a pattern's text.
    pub fn from_text(gpu: &Gpu, text: &str) -> Result<Self> {
        Self::load(gpu, Engine::Gpu, Source::Text(text.to_owned()))
    }

    /// What its file or text held that was not used, such as a second pattern. Each is a message for a person.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    fn empty(gpu: &Gpu, engine: Engine, rule: &dihedra_core::rule::Rule, space: grid::Space) -> Result<Self> {
        let simulation = engine.backend(gpu).create(rule, space)?.drawable(&gpu.0)?;
        Ok(Self {
            simulation,
            gpu: gpu.clone(),
            engine,
            notes: Notes::default(),
            notices: Vec::new(),
        })
    }

    fn load(gpu: &Gpu, engine: Engine, source: Source) -> Result<Self> {
        let mut start = Request {
            source: Some(source),
            ..Request::default()
        }
        .resolve(PIECE)?;
        let mut grid = Self::empty(gpu, engine, &start.rule, start.space)?;
        start.load_onto(&mut grid.simulation, |_| Ok(()))?;
        Ok(Self {
            notes: start.notes,
            notices: start.notices.iter().map(ToString::to_string).collect(),
            ..grid
        })
    }

    /// Replaces the file atomically. The extension picks the format: `.rle`, `.cells`, `.lif`, `.mc`,
    /// `.json`, `.png` or `.dihedra`.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = std::path::absolute(path).map_err(Error::from)?;
        let header = self.simulation.header(&self.notes);
        Ok(pattern::save(&path, &header, &mut self.simulation.contents())?)
    }

    /// Starts again at generation 0, with a soup of this size around the origin and no other cells.
    ///
    /// `density` is from 0 to 1. The cells are those of `dihedra run --soup`, in every release.
    pub fn fill(&mut self, width: u64, height: u64, seed: u64, density: f64) -> Result<()> {
        let area = size_of_sides(width, height)?.centred();
        let space = self.simulation.space();
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::input(format!("a density is from 0 to 1, not {density}")).into());
        }
        if !space.area().covers(area) {
            return Err(Error::input(format!("a {} soup does not fit the {space}", area.size())).into());
        }
        self.simulation.reset(Some(&Soup::new(seed, density, area)))?;
        self.simulation.set_generation(0);
        self.notes = Notes::default();
        Ok(())
    }

    /// Runs this many generations, and waits for them. One large step is far faster than many small ones.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        Ok(self.simulation.step(generations)?)
    }

    /// The rule that it runs.
    pub fn rule(&self) -> Rule {
        Rule(self.simulation.rule().clone())
    }

    /// Goes on from the present cells and generation under another rule.
    ///
    /// A cell keeps its state if the new rule has it. Otherwise a dying cell of a Generations rule dies, and a cell
    /// of a group rule becomes 1. A rule that cannot run in this space is refused. After an error the grid keeps its
    /// rule and its cells.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let space = self.simulation.space();
        check_fit(&rule.0, space)?;
        if rule == self.rule()
            || self
                .engine
                .backend(&self.gpu)
                .change_rule(&mut self.simulation, &rule.0)?
        {
            return Ok(());
        }
        self.move_cells(self.engine, rule)
    }

    fn move_cells(&mut self, engine: Engine, rule: Rule) -> Result<()> {
        let mut changed = Self::empty(&self.gpu, engine, &rule.0, self.simulation.space())?.simulation;
        engine::copy_cells(&mut self.simulation, &mut changed, &mut |_| Ok(()))?;
        self.simulation = changed;
        self.engine = engine;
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
        if engine == self.engine {
            Ok(())
        } else {
            self.move_cells(engine, self.rule())
        }
    }

    /// The engine that has the cells now, which is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        Engine::named(self.simulation.engine_name())
    }

    /// Its size and edges.
    pub fn space(&self) -> Space {
        Space::of(self.simulation.space())
    }

    /// The number of the present generation.
    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// As [`Self::population`], at any size.
    pub fn exact_population(&mut self) -> Result<u128> {
        Ok(self.simulation.exact_population()?)
    }

    /// How many cells are not 0. Fails if that is 2<sup>64</sup> or more, which only HashLife can hold.
    pub fn population(&mut self) -> Result<u64> {
        Ok(self.simulation.population()?)
    }

    /// The smallest rectangle around the cells that are not 0, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.simulation.bounds()?.map(Rect::of))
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
        Err(Error::input(format!("the {size} rectangle at ({x}, {y}) {problem}")).into())
    }

    /// The state of every cell in a rectangle, row by row.
    ///
    /// The rectangle must lie inside the grid, and have at most 2<sup>30</sup> cells.
    pub fn cells(&mut self, rect: Rect) -> Result<Vec<u8>> {
        let area = self.area(rect)?;
        Ok(engine::read_states(&mut self.simulation, area)?)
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
        let area = self.area(rect)?;
        let cells = area.size().cells();
        if states.len() as u128 != cells {
            let problem = format!(
                "a {}x{} rectangle has {cells} cells, not {}",
                rect.width,
                rect.height,
                states.len()
            );
            return Err(Error::input(problem).into());
        }
        let limit = self.rule().states();
        if let Some(index) = states.iter().position(|&state| u16::from(state) >= limit) {
            let (x, y) = (
                rect.x + (index as u64 % rect.width) as i64,
                rect.y + (index as u64 / rect.width) as i64,
            );
            return Err(self
                .no_such_state(states[index])
                .at(format_args!("cell ({x}, {y})"))
                .into());
        }
        Ok(engine::write_states(&mut self.simulation, area, states)?)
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
            false => Err(Error::input(format!("({x}, {y}) is outside the {space}")).into()),
        }
    }

    /// One cell's state. Each call waits for the GPU; for many cells, use [`Self::cells`].
    pub fn cell(&mut self, x: i64, y: i64) -> Result<u8> {
        let at = self.place(x, y)?;
        Ok(self.simulation.cell(at)?)
    }

    /// Changes one cell. For many, use [`Self::set_cells`].
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        let at = self.place(x, y)?;
        if u16::from(state) >= self.rule().states() {
            return Err(self.no_such_state(state).into());
        }
        Ok(self.simulation.set_cell(at, state)?)
    }

    /// A copy of every live cell, row by row.
    pub fn live_cells(&mut self) -> Result<impl Iterator<Item = Cell> + use<>> {
        let runs = engine::cells(&mut self.simulation)?.runs().to_vec();
        Ok(runs.into_iter().flat_map(|run| {
            (run.x..run.end()).map(move |x| Cell {
                x,
                y: run.y,
                state: run.state,
            })
        }))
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
