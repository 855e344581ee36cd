//! `dihedra verify`

use std::time::{Duration, Instant};

use clap::Args;
use dihedra::Gpu;
use dihedra::checks::{Case, cases};
use dihedra::kernels::AdapterReport;
use dihedra_core::error::{Error, Result};
use serde::Serialize;

use super::console::{Progress, json_text, print};

/// Check every shader against the CPU reference on this machine's adapter
#[derive(Args)]
#[command(after_help = "Example:\n  dihedra verify --adapter nvidia")]
pub struct Verify {
    /// A number, or part of a name, from `dihedra adapters`
    #[arg(long, value_name = "N|NAME")]
    adapter: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    adapter: &'a str,
    adapter_report: AdapterReport,
    ok: bool,
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    name: String,
    ok: bool,
    difference: Option<String>,
    seconds: f64,
}

/// Runs every case, and tells `each` of its result and its time. Returns how many there were, if all passed.
pub fn verify_all(
    gpu: &Gpu,
    mut each: impl FnMut(&Case, &Result<()>, Duration) -> Result<()>,
) -> Result<usize> {
    let cases = cases(gpu)?;
    let mut failures = Vec::new();
    let mut progress = Progress::new(cases.len() as u64, "checks");
    for (done, case) in (0..).zip(&cases) {
        progress.show(done);
        let began = Instant::now();
        let result = case.run(gpu);
        progress.aside(|| each(case, &result, began.elapsed()))?;
        failures.extend(result.err().map(|error| error.at(case)));
    }
    match failures.first() {
        None => Ok(cases.len()),
        Some(first) => Err(Error::failed(format!(
            "{} of {} checks failed; the first is {first}",
            failures.len(),
            cases.len()
        ))),
    }
}

impl Verify {
    pub fn execute(self) -> Result<()> {
        let gpu = Gpu::open_named(self.adapter.as_deref())?;
        let mut checks = Vec::new();
        let verdict = verify_all(&gpu, |case, result, time| {
            let difference = result.as_ref().err().map(Error::to_string);
            checks.push(Check {
                name: case.to_string(),
                ok: result.is_ok(),
                difference: difference.clone(),
                seconds: time.as_secs_f64(),
            });
            match difference {
                _ if self.json => Ok(()),
                Some(difference) => print(format_args!("WRONG  {case}: {difference}")),
                None => print(format_args!("ok     {case}")),
            }
        });
        let adapter = gpu.name();
        match &verdict {
            _ if self.json => print(json_text(&Report {
                adapter,
                adapter_report: gpu.report(),
                ok: verdict.is_ok(),
                checks,
            }))?,
            Ok(count) => print(format_args!(
                "All {count} checks equal the reference on {adapter}."
            ))?,
            Err(_) => {}
        }
        verdict.map(drop)
    }
}
