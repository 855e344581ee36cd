//! What patterns and soups become. Reports go to Python as the JSON that the command line prints.

use std::time::Instant;

use dihedra::simulation::{Source, Subject};
use dihedra::{Error, Gpu, Identification, Progress, Result};
use dihedra_core::pattern::library;
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;
use serde_json::json;

use crate::arrays::{Counts, counts};
use crate::rules::rule_of;
use crate::session::{backend, warn_if_on_the_cpu};
use crate::work::work;

pub fn json_of(found: &Identification) -> Result<String> {
    serde_json::to_string(found).map_err(|cause| Error::failed(cause.to_string()))
}

/// A built-in pattern's name, or a pattern's own text.
pub fn source_of(text: String) -> Source {
    match !text.contains('\n') && library::find(&text).is_ok() {
        true => Source::Library(text),
        false => Source::Text(text),
    }
}

/// Also returns the notices of the text's reader.
#[pyfunction]
pub fn identify(py: Python<'_>, text: String, rule: Option<String>) -> PyResult<(String, Vec<String>)> {
    let identify = move |_: &Progress| {
        let context = backend().context().clone();
        let rule = rule.map(|rule| rule_of(&rule, &context)).transpose()?;
        let found = Identification::of(&Subject::read(&source_of(text), rule.as_ref(), &context)?, None)?;
        Ok((json_of(&found)?, found.notices))
    };
    work(py, |call| call.aside(identify))
}

#[pyfunction]
pub fn search(py: Python<'_>, rule: String, soups: u64, seed: u64) -> PyResult<(String, String)> {
    warn_if_on_the_cpu(py, 2)?;
    let search = move |progress: &Progress| {
        let (backend, began) = (backend(), Instant::now());
        let census =
            backend.search_with(&rule_of(&rule, backend.context())?.into(), soups, seed, progress)?;
        let (gpu, seconds) = (backend.gpu(), began.elapsed().as_secs_f64());
        let run = json!({
            "engine": if gpu.is_some() { "gpu" } else { "reference" },
            "adapter": gpu.map(Gpu::name),
            "software_adapter": gpu.map(Gpu::is_software),
            "seconds": seconds,
            "soups_per_second": soups as f64 / seconds.max(1e-9),
            "workload": null,
        });
        Ok((census.to_json().to_string(), run.to_string()))
    };
    work(py, |call| call.aside(search))
}

#[pyfunction]
pub fn lifespans<'py>(
    py: Python<'py>,
    starts: PyReadonlyArray3<'_, u8>,
    rule: String,
) -> PyResult<Counts<'py>> {
    let ((_, height, width), states) = (starts.as_array().dim(), starts.as_slice()?.to_vec());
    warn_if_on_the_cpu(py, 2)?;
    let fates = move |progress: &Progress| {
        let backend = backend();
        let rule = rule_of(&rule, backend.context())?.into();
        backend.fates_with(&rule, width as u64, height as u64, &states, progress)
    };
    let fates = work(py, |call| call.aside(fates))?;
    Ok(counts(py, fates.iter().map(|fate| fate.lifespan)))
}
