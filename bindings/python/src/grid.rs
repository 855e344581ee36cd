//! One grid.

use std::path::PathBuf;

use dihedra::export::{Framing, PictureMaker};
use dihedra::simulation::{Request, Source};
use dihedra::{Engine, ErrorKind, Rect, Result};
use dihedra_core::engine::{Engine as _, PIECE};
use dihedra_core::grid::{self, Point, Size};
use numpy::{PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::filled;
use crate::objects::{json_of, source_of};
use crate::pictures::{colours_of, png_of};
use crate::rules::{rule_of, space_of};
use crate::session::{backend, warn_if_on_the_cpu};
use crate::work::{Call, Shared, work};

/// About this many cells are read or written between two looks for Ctrl+C.
const BAND_CELLS: u64 = 1 << 22;

const PICTURE: [u32; 2] = [640; 2];

/// Left, top, width and height.
type Area = (i64, i64, u64, u64);

/// Rows and columns, if there are edges all round.
type Shape = Option<(u64, u64)>;

#[pyclass(frozen, module = "dihedra._native")]
pub struct Grid(Shared<dihedra::Grid>);

fn area_of(rect: grid::Rect) -> Area {
    (rect.left, rect.top, rect.size().width, rect.size().height)
}

/// Calls `each` with some rows of `area` at a time, and the place of their cells among all of its cells.
fn in_bands(
    area: Area,
    call: &Call,
    mut each: impl FnMut(Rect, std::ops::Range<usize>) -> Result<()>,
) -> Result<()> {
    let (left, top, width, height) = area;
    let rows = (BAND_CELLS / width.max(1)).max(1).next_power_of_two();
    for first in (0..height).step_by(rows as usize) {
        call.go_on(Some(first as f64 / height as f64))?;
        let end = height.min(first + rows);
        let band = Rect::new(left, top.saturating_add_unsigned(first), width, end - first);
        each(band, (first * width) as usize..(end * width) as usize)?;
    }
    Ok(())
}

impl Grid {
    fn made(py: Python<'_>, make: impl FnOnce(&Call) -> Result<dihedra::Grid> + Send) -> PyResult<Self> {
        let grid = work(py, make)?;
        if grid.engine() == Engine::Reference {
            warn_if_on_the_cpu(py, 2)?;
        }
        Ok(Self(Shared::new(grid)))
    }

    fn loaded(
        py: Python<'_>,
        source: Source,
        rule: Option<&str>,
        edges: Option<&str>,
        size: Shape,
    ) -> PyResult<Self> {
        Self::made(py, |call| {
            let backend = backend();
            let request = Request {
                source: Some(source),
                rule: rule.map(|rule| rule_of(rule, backend.context())).transpose()?,
                edges: edges.map(str::parse).transpose()?,
                size: size
                    .map(|(height, width)| Size::new(width, height).checked())
                    .transpose()?,
                progress: call.progress.clone(),
                ..backend.request()
            };
            backend.load(&mut request.resolve(PIECE)?)
        })
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        action: impl FnOnce(&mut dihedra::Grid, &Call) -> Result<T> + Send,
    ) -> PyResult<T> {
        work(py, |call| action(&mut *self.0.turn(call)?, call))
    }
}

#[pymethods]
impl Grid {
    #[new]
    fn new(py: Python<'_>, cells: PyReadonlyArray2<'_, u8>, rule: &str, edges: &str) -> PyResult<Self> {
        let (height, width) = cells.as_array().dim();
        let cells = cells.as_slice()?;
        Self::made(py, |call| {
            let (backend, space) = (backend(), space_of(edges, height, width)?);
            let mut grid = backend.grid(rule_of(rule, backend.context())?.into(), space.into())?;
            let area = space.between_edges(grid::Rect::at(
                Point::default(),
                Size::new(width as u64, height as u64),
            ));
            in_bands(area_of(area), call, |band, place| {
                grid.set_cells(band, &cells[place])
            })?;
            Ok(grid)
        })
    }

    #[staticmethod]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        rule: Option<&str>,
        edges: Option<&str>,
        size: Shape,
    ) -> PyResult<Self> {
        Self::loaded(py, Source::File(path), rule, edges, size)
    }

    #[staticmethod]
    fn from_text(
        py: Python<'_>,
        text: String,
        rule: Option<&str>,
        edges: Option<&str>,
        size: Shape,
    ) -> PyResult<Self> {
        Self::loaded(py, source_of(text), rule, edges, size)
    }

    fn notices(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |grid, _| Ok(grid.notices().to_vec()))
    }

    fn rule(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |grid, _| Ok(grid.rule().to_string()))
    }

    fn edges(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |grid, _| Ok(grid.simulation().space().edges().to_string()))
    }

    fn shape(&self, py: Python<'_>) -> PyResult<Shape> {
        self.with(py, |grid, _| {
            Ok(grid
                .simulation()
                .space()
                .size()
                .map(|size| (size.height, size.width)))
        })
    }

    fn colours(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |grid, _| Ok(colours_of(grid.simulation().rule())))
    }

    fn generation(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |grid, _| Ok(grid.generation()))
    }

    fn population(&self, py: Python<'_>) -> PyResult<u128> {
        self.with(py, |grid, _| grid.exact_population())
    }

    fn bounds(&self, py: Python<'_>) -> PyResult<Option<Area>> {
        self.with(py, |grid, _| Ok(grid.simulation_mut().bounds()?.map(area_of)))
    }

    /// The whole grid, or on the plane the box around the live cells.
    fn extent(&self, py: Python<'_>) -> PyResult<Area> {
        self.with(py, |grid, _| grid.simulation_mut().extent().map(area_of))
    }

    fn step(&self, py: Python<'_>, generations: u64) -> PyResult<()> {
        // A grid makes no report while its kernels are compiled.
        let grid = self.0.for_thread();
        work(py, |call| {
            call.aside(move |progress| grid.lock().step_with(generations, progress))
        })
    }

    fn step_back(&self, py: Python<'_>, generations: u64) -> PyResult<()> {
        let grid = self.0.for_thread();
        work(py, |call| {
            call.aside(move |progress| grid.lock().step_back_with(generations, progress))
        })
    }

    fn cells<'py>(&self, py: Python<'py>, area: Area) -> PyResult<Bound<'py, PyArray2<u8>>> {
        filled(py, [area.3 as usize, area.2 as usize], |cells, call| {
            let mut grid = self.0.turn(call)?;
            in_bands(area, call, |band, place| {
                grid.cells(band).map(|read| cells[place].copy_from_slice(&read))
            })
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |grid, call| grid.save_with(path, &call.progress))
    }

    /// As JSON.
    fn identify(&self, py: Python<'_>) -> PyResult<String> {
        let grid = self.0.for_thread();
        work(py, |call| call.aside(move |_| json_of(&grid.lock().identify()?)))
    }

    /// A PNG, unless there is no adapter to draw it.
    fn picture(&self, py: Python<'_>) -> PyResult<Option<Vec<u8>>> {
        self.with(py, |grid, _| {
            let gpu = match grid.backend().open_gpu() {
                Err(error) if error.kind() == ErrorKind::NoAdapter => return Ok(None),
                gpu => gpu?.clone(),
            };
            grid.step(0)?;
            let simulation = grid.simulation_mut();
            let framing = Framing::Around(simulation.extent()?);
            let mut maker =
                PictureMaker::framing_simulation(&gpu, simulation, framing, PICTURE, Default::default())?;
            png_of(maker.size(), &maker.render_drawing(simulation.drawing())?).map(Some)
        })
    }
}
