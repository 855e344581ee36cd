//! `dihedra bench --sweep`: which kernel is fastest on this adapter.

use dihedra::kernels::{AdapterReport, Sweep, Swept, Trial};
use dihedra::simulation::Request;
use dihedra::{Gpu, Result};
use dihedra_core::view::rate_text;
use serde::Serialize;

use super::console::{json_text, late_progress, print, say, table};
use super::verify::verify_all;

#[derive(Serialize)]
struct Report<'a> {
    rule: String,
    width: u64,
    height: u64,
    generations: u64,
    adapter: &'a str,
    software_adapter: bool,
    default: String,
    kernels: Vec<TimedKernel>,
    left_out: usize,
    fastest: String,
    stored: bool,
    checks_passed: usize,
    adapter_report: AdapterReport,
}

#[derive(Serialize)]
struct TimedKernel {
    kernel: String,
    cells_per_second: f64,
}

pub fn sweep(gpu: &Gpu, request: &Request, from_table: bool, json: bool) -> Result<()> {
    let sweep = Sweep::new(gpu, request, from_table)?;
    let checks_passed = verify_all(gpu, |_, _, _| Ok(()))?;
    say(format_args!("All {checks_passed} checks equal the reference."));
    let swept = sweep.run(late_progress("kernels"))?;
    if !json {
        return print(text(&swept, gpu.name()));
    }
    let size = swept.space.area().size();
    let timed = |trial: &Trial| TimedKernel {
        kernel: trial.tuning.to_string(),
        cells_per_second: trial.rate,
    };
    print(json_text(&Report {
        rule: swept.rule.to_string(),
        width: size.width,
        height: size.height,
        generations: swept.generations,
        adapter: gpu.name(),
        software_adapter: gpu.is_software(),
        default: swept.default.to_string(),
        kernels: swept.trials.iter().map(timed).collect(),
        left_out: swept.left_out,
        fastest: swept.fastest.to_string(),
        stored: swept.stored_in.is_some(),
        checks_passed,
        adapter_report: gpu.report(),
    }))
}

fn text(swept: &Swept, adapter: &str) -> String {
    let row = |trial: &Trial| {
        let note = if trial.tuning == swept.default {
            "the default"
        } else {
            ""
        };
        [rate_text(trial.rate), trial.tuning.as_flags(), note.to_owned()]
    };
    let headings = ["CELLS/S", "FLAGS", ""].map(String::from);
    let mut lines = vec![
        format!(
            "{}, {}, {} generations, on {adapter}",
            swept.rule, swept.space, swept.generations
        ),
        table([headings].into_iter().chain(swept.trials.iter().map(row))),
    ];
    if swept.left_out > 0 {
        lines.push(format!("{} more were left out for lack of time.", swept.left_out));
    }
    if let Some(file) = &swept.stored_in {
        lines.push(format!(
            "Such grids now get the fastest; it is noted in {}.",
            file.display()
        ));
    }
    lines.join("\n")
}
