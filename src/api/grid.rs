//! Cells on the GPU, for users of the library.

use std::fmt;
use std::path::Path;

use super::{Gpu, Result, Rule};
use crate::engine::{self, Engine, PIECE, check_fit};
use crate::error::Error;
use crate::grid::{self, Point, Size, Soup};
use crate::pattern::{self, Notes};
use crate::simulation::{Backend, KernelChoice, Request, Simulation, Source};

/// Where cells can be. x grows to the right and y downward, and a bounded grid's top-left cell is at
/// (-⌊width / 2⌋, -⌊height / 2⌋), as in Golly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// A width and a height that wrap. The XOR and elementary rules run on a torus of height 1.
    Torus(u64, u64),
    /// A width and a height, outside which cells are always 0.
    Dead(u64, u64),
    /// The unbounded plane.
    Infinite,
}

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

/// Cells under one rule, kept and stepped on the GPU.
///
/// After any error but [`ErrorKind::DeviceLost`](crate::ErrorKind::DeviceLost), the grid still stands on a
/// whole generation.
pub struct Grid {
    pub(super) simulation: Simulation,
    pub(super) gpu: Gpu,
    notes: Notes,
}

fn size_of_sides(width: u64, height: u64) -> Result<Size> {
    Ok(Size::new(width, height).checked()?)
}

impl Grid {
    /// An empty grid at generation 0. One that cannot fit in memory is refused.
    pub fn new(gpu: &Gpu, rule: Rule, space: Space) -> Result<Self> {
        let space = match space {
            Space::Torus(width, height) => grid::Space::Torus(size_of_sides(width, height)?),
            Space::Dead(width, height) => grid::Space::Dead(size_of_sides(width, height)?),
            Space::Infinite => grid::Space::Infinite,
        };
        check_fit(rule.0, space)?;
        Self::empty(gpu, rule.0, space)
    }

    /// Opens a pattern file of any supported format, with its rule, edges, position and generation. Where it
    /// names none, they are Life and the infinite plane.
    pub fn open(gpu: &Gpu, path: impl AsRef<Path>) -> Result<Self> {
        // Joined, so that `-` is a file like any other and not standard input.
        let path = path.as_ref();
        Self::load(
            gpu,
            Source::File(if path == "-" {
                Path::new(".").join(path)
            } else {
                path.to_owned()
            }),
        )
    }

    /// As [`Self::open`], from a pattern's text.
    pub fn from_text(gpu: &Gpu, text: &str) -> Result<Self> {
        Self::load(gpu, Source::Text(text.to_owned()))
    }

    fn empty(gpu: &Gpu, rule: crate::rule::Rule, space: grid::Space) -> Result<Self> {
        let simulation = Backend::on(&gpu.0, KernelChoice::default())
            .create(rule, space)?
            .drawable(&gpu.0)?;
        Ok(Self {
            simulation,
            gpu: gpu.clone(),
            notes: Notes::default(),
        })
    }

    fn load(gpu: &Gpu, source: Source) -> Result<Self> {
        let mut start = Request {
            source: Some(source),
            ..Request::default()
        }
        .resolve(PIECE)?;
        let mut grid = Self::empty(gpu, start.rule, start.space)?;
        start.load_onto(&mut grid.simulation)?;
        Ok(Self {
            notes: start.notes,
            ..grid
        })
    }

    /// Replaces the file atomically. The extension picks the format: `.rle`, `.cells`, `.lif`, `.mc`,
    /// `.json`, `.png` or `.dihedra`.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (path, header) = (
            std::path::absolute(path).map_err(Error::from)?,
            self.simulation.header(&self.notes),
        );
        Ok(pattern::save(&path, &header, &mut self.simulation.contents())?)
    }

    /// Starts again at generation 0, with a soup of this size around the origin and no other cells.
    ///
    /// `density` is from 0 to 1. The cells are those of `dihedra run --soup`, in every release.
    pub fn fill(&mut self, width: u64, height: u64, seed: u64, density: f64) -> Result<()> {
        let (area, space) = (size_of_sides(width, height)?.centred(), self.simulation.space());
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::input(format!("a density is from 0 to 1, not {density}")).into());
        }
        if !space.area().covers(area) {
            return Err(Error::input(format!("a {} soup does not fit the {space}", area.size())).into());
        }
        self.simulation.reset(Some(&Soup { seed, density, area }))?;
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
        Rule(self.simulation.rule())
    }

    /// Its size and edges.
    pub fn space(&self) -> Space {
        match self.simulation.space() {
            grid::Space::Torus(size) => Space::Torus(size.width, size.height),
            grid::Space::Dead(size) => Space::Dead(size.width, size.height),
            grid::Space::Infinite => Space::Infinite,
        }
    }

    /// The number of the present generation.
    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// How many cells are not 0.
    pub fn population(&mut self) -> Result<u64> {
        Ok(self.simulation.population()?)
    }

    fn place(&self, x: i64, y: i64) -> Result<Point> {
        let (at, space) = (Point::new(x, y), self.simulation.space());
        match space.area().contains(at) {
            true => Ok(at),
            false => Err(Error::input(format!("({x}, {y}) is outside the {space}")).into()),
        }
    }

    /// One cell's state. Each call waits for the GPU; for many cells, use [`Self::live_cells`].
    pub fn cell(&mut self, x: i64, y: i64) -> Result<u8> {
        let at = self.place(x, y)?;
        Ok(self.simulation.cell(at)?)
    }

    /// Changes one cell.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        let (at, rule) = (self.place(x, y)?, self.rule());
        if u16::from(state) >= rule.states() {
            return Err(Error::input(format!(
                "{rule} has states 0 to {}, not {state}",
                rule.states() - 1
            ))
            .into());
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
