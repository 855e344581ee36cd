//! Many boards.

use dihedra::{Backend, Engine, Randomness, Result, Rule};
use numpy::{PyArray3, PyArray4, PyReadonlyArray3};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::arrays::{Counts, counts, filled};
use crate::rules::{rules_of, space_of};
use crate::session::{backend, warn_if_on_the_cpu};
use crate::work::{Call, Shared, work};

/// The reference steps this many cells in the time of one round trip to the GPU, and a board costs it some more.
const ROUND_TRIP_CELLS: f64 = 10_000.0;
const BOARD_CELLS: f64 = 200.0;

#[pyclass(frozen, module = "dihedra._native")]
pub struct Batch {
    batch: Shared<dihedra::Batch>,
    /// Boards, rows and columns.
    #[pyo3(get)]
    shape: [usize; 3],
}

/// The reference, if the boards are to be read after so few `generations` that it is quicker than any GPU.
fn backend_for(rules: &[Rule], [count, height, width]: [usize; 3], generations: Option<u64>) -> Backend {
    let backend = backend();
    let cells = count as f64 * (height as f64 * width as f64 + BOARD_CELLS);
    let is_tiny =
        generations.is_some_and(|generations| cells * generations.max(1) as f64 <= ROUND_TRIP_CELLS);
    // The reference goes through a table's transitions one by one.
    match backend.engine() == Engine::Auto && is_tiny && !rules.iter().any(Rule::is_table) {
        true => backend.with_engine(Engine::Reference),
        false => backend,
    }
}

impl Batch {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        action: impl FnOnce(&mut dihedra::Batch, &Call) -> Result<T> + Send,
    ) -> PyResult<T> {
        work(py, |call| action(&mut *self.batch.turn(call)?, call))
    }
}

#[pymethods]
impl Batch {
    /// `read_every` is the generations from one reading of the cells to the next, if that is known.
    #[new]
    fn new(
        py: Python<'_>,
        cells: PyReadonlyArray3<'_, u8>,
        rules: Vec<PyBackedStr>,
        edges: &str,
        read_every: Option<u64>,
    ) -> PyResult<Self> {
        let shape @ [_, height, width] = cells.as_array().dim().into();
        let cells = cells.as_slice()?;
        let batch = work(py, |call| {
            let rules = rules_of(&rules, backend().context(), call)?;
            backend_for(&rules, shape, read_every).batch(
                &rules,
                space_of(edges, height, width)?.into(),
                cells,
            )
        })?;
        warn_if_on_the_cpu(py, 3)?;
        Ok(Self {
            batch: Shared::new(batch),
            shape,
        })
    }

    #[staticmethod]
    fn soups(
        py: Python<'_>,
        shape: [usize; 3],
        rules: Vec<PyBackedStr>,
        edges: &str,
        seed: u64,
        density: Option<f64>,
    ) -> PyResult<Self> {
        let [count, height, width] = shape;
        let batch = work(py, |call| {
            let (backend, space) = (backend(), space_of(edges, height, width)?.into());
            backend.soups_with(
                &rules_of(&rules, backend.context(), call)?,
                space,
                count,
                seed,
                density,
                &call.progress,
            )
        })?;
        warn_if_on_the_cpu(py, 2)?;
        Ok(Self {
            batch: Shared::new(batch),
            shape,
        })
    }

    fn set_randomness(&self, py: Python<'_>, noise: f64, update_share: f64, seed: u64) -> PyResult<()> {
        self.with(py, |batch, _| {
            batch.set_randomness(Randomness {
                noise,
                update_share,
                seed,
            })
        })
    }

    fn generation(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |batch, _| Ok(batch.generation()))
    }

    fn set_generation(&self, py: Python<'_>, generation: u64) -> PyResult<()> {
        self.with(py, |batch, _| {
            batch.set_generation(generation);
            Ok(())
        })
    }

    fn step(&self, py: Python<'_>, generations: u64) -> PyResult<()> {
        self.with(py, |batch, call| batch.step_with(generations, &call.progress))
    }

    /// Of so many boards from number `first` on.
    fn cells<'py>(&self, py: Python<'py>, first: usize, boards: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let [_, height, width] = self.shape;
        filled(py, [boards, height, width], |cells, call| {
            self.batch.turn(call)?.cells_into(first, cells, &call.progress)
        })
    }

    fn history<'py>(&self, py: Python<'py>, steps: usize, every: u64) -> PyResult<Bound<'py, PyArray4<u8>>> {
        let [boards, height, width] = self.shape;
        filled(
            py,
            [steps.saturating_add(1), boards, height, width],
            |frames, call| {
                self.batch
                    .turn(call)?
                    .history_into(frames, steps, every, &call.progress)
            },
        )
    }

    fn populations<'py>(&self, py: Python<'py>) -> PyResult<Counts<'py>> {
        Ok(counts(
            py,
            self.with(py, |batch, _| batch.populations())?
                .into_iter()
                .map(Some),
        ))
    }

    fn changes<'py>(&self, py: Python<'py>) -> PyResult<Counts<'py>> {
        Ok(counts(
            py,
            self.with(py, |batch, _| batch.changes())?.into_iter().map(Some),
        ))
    }

    fn run_until_periodic<'py>(&self, py: Python<'py>, limit: u64) -> PyResult<(Counts<'py>, Counts<'py>)> {
        let cycles = self.with(py, |batch, call| {
            batch.run_until_periodic_with(limit, &call.progress)
        })?;
        Ok((
            counts(py, cycles.iter().map(|cycle| cycle.map(|cycle| cycle.transient))),
            counts(py, cycles.iter().map(|cycle| cycle.map(|cycle| cycle.period))),
        ))
    }
}
