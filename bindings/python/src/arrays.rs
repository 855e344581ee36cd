//! The arrays that go back to Python.

use dihedra::Result;
use dihedra_core::memory::{self, bytes_text};
use numpy::ndarray::{Dimension, IntoDimension};
use numpy::{Element, PyArray, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::work::{Call, work};

/// Counts, as NumPy likes them.
pub type Counts<'py> = Bound<'py, PyArray1<i64>>;

/// An array that `fill` fills without the GIL. One that is too large is refused before the system would end the process.
pub fn filled<'py, T: Element + Send, D: Dimension>(
    py: Python<'py>,
    shape: impl IntoDimension<Dim = D>,
    fill: impl FnOnce(&mut [T], &Call) -> Result<()> + Send,
) -> PyResult<Bound<'py, PyArray<T, D>>> {
    let shape = shape.into_dimension();
    let bytes = shape.slice().iter().fold(size_of::<T>() as u128, |bytes, &side| {
        bytes.saturating_mul(side as u128)
    });
    // Asking the system takes longer than a small call.
    if bytes > 1 << 26 && bytes > memory::available().into() {
        let problem = format!(
            "an array of {:?} takes {}, which is more than is free",
            shape.slice(),
            bytes_text(bytes)
        );
        return Err(PyMemoryError::new_err(problem));
    }
    // NumPy's own function raises an exception where rust-numpy's would panic.
    let zeros = py
        .import("numpy")?
        .call_method1("zeros", (shape.slice(), T::get_dtype(py)))?;
    let array = zeros.cast_into::<PyArray<T, D>>()?;
    let mut written = array.readwrite();
    let items = written.as_slice_mut()?;
    work(py, |call| fill(items, call))?;
    drop(written);
    Ok(array)
}

/// A missing count is -1.
pub fn counts(py: Python<'_>, counts: impl IntoIterator<Item = Option<u64>>) -> Counts<'_> {
    PyArray1::from_iter(
        py,
        counts
            .into_iter()
            .map(|count| count.map_or(-1, |count| count as i64)),
    )
}
