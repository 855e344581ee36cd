//! `dihedra bench --sweep`: which kernel is fastest on this adapter.

use std::time::{Duration, Instant};

use serde_json::json;

use super::bench::{checked, ready};
use super::console::{Progress, print, say, table};
use super::verify::verify_all;
use crate::engine::checksum;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Tuning, Variant};
use crate::grid::Size;
use crate::simulation::{Backend, Kernel, KernelChoice, Request, Start};
use crate::view::rate_text;

/// No trial starts after this, which leaves the last one a minute.
const TIME_LIMIT: Duration = Duration::from_secs(240);
const TRIAL_SECONDS: f64 = 0.4;

const DEPTHS: [u32; 7] = [1, 2, 4, 6, 8, 12, 16];
/// Every depth divides this.
const GENERATIONS: u64 = 48;

struct Trial {
    choice: KernelChoice,
    tuning: Tuning,
    cells_per_second: f64,
}

struct Sweep {
    gpu: Gpu,
    start: Start,
    generations: u64,
    /// Of the first trial's result, which the reference has checked.
    expected: u32,
    trials: Vec<Trial>,
    deadline: Instant,
    left_out: usize,
    progress: Progress,
}

impl Sweep {
    fn try_out(&mut self, choice: KernelChoice) -> Result<()> {
        if Instant::now() >= self.deadline {
            self.left_out += 1;
            return Ok(());
        }
        let mut simulation = ready(&mut self.start, &Backend::on(&self.gpu, choice), self.generations)?;
        let tuning = simulation.tuning().expect("the first trial had one");
        if self.trials.iter().any(|trial| trial.tuning == tuning) {
            return Ok(());
        }
        let began = Instant::now();
        simulation.step(self.generations)?;
        let seconds = began.elapsed().as_secs_f64();
        if checksum(&mut *simulation)? != self.expected {
            return Err(Error::failed(format!("wrong result from --kernel {tuning}")));
        }
        let cells_per_second =
            self.start.space.area().size().cells() as f64 * self.generations as f64 / seconds;
        self.trials.push(Trial { choice, tuning, cells_per_second });
        self.trials.sort_by(|a, b| b.cells_per_second.total_cmp(&a.cells_per_second));
        self.progress.show(self.trials.len() as u64);
        Ok(())
    }

    /// One parameter at a time, each from the best so far: depth, then unrolling, then the strips' height.
    fn explore(&mut self, variant: Variant, base: KernelChoice) -> Result<()> {
        let base = KernelChoice { kernel: Kernel::Tuned(variant), ..base };
        let best = |sweep: &Self| {
            sweep
                .trials
                .iter()
                .find(|trial| trial.tuning.variant == variant)
                .map_or(base, |trial| trial.choice)
        };
        DEPTHS.into_iter().try_for_each(|depth| self.try_out(KernelChoice { depth: Some(depth), ..base }))?;
        let deepest = best(self);
        [1, 2, 4]
            .into_iter()
            .try_for_each(|rows| self.try_out(KernelChoice { unroll: Some(rows), ..deepest }))?;
        let unrolled = best(self);
        [32, 64, 128]
            .into_iter()
            .try_for_each(|rows| self.try_out(KernelChoice { strip_rows: Some(rows), ..unrolled }))
    }
}

pub fn sweep(gpu: &Gpu, request: &Request, base: KernelChoice, json: bool) -> Result<()> {
    let deadline = Instant::now() + TIME_LIMIT;
    let side = if gpu.is_software() { 4096 } else { 32_768 };
    let mut start = request.resolve(Size::new(side, side))?;
    let (rule, space) = (start.rule, start.space);
    let mut first = ready(&mut start, &Backend::on(gpu, base), GENERATIONS)?;
    let (Some(default), Some(size), Some(_)) = (first.tuning(), space.size(), start.soup()) else {
        return Err(Error::input("a sweep times a soup of a 2-D rule on a bounded grid"));
    };
    let verified = verify_all(gpu, |_, _| Ok(()))?;
    say(format_args!("All {verified} checks equal the reference."));

    let began = Instant::now();
    first.step(GENERATIONS)?;
    let generations = GENERATIONS * (TRIAL_SECONDS / began.elapsed().as_secs_f64()).clamp(1.0, 1000.0) as u64;
    checked(&mut first, generations - GENERATIONS, false, |simulation, target| {
        simulation.advance(target, None).map(drop)
    })?;
    let expected = checksum(&mut *first)?;
    drop(first);

    let variants: Vec<Variant> = Variant::ALL.into_iter().filter(|variant| variant.runs_on(gpu)).collect();
    let progress = Progress::new(12 * variants.len() as u64, "kernels");
    let mut sweep = Sweep {
        gpu: gpu.clone(),
        start,
        generations,
        expected,
        trials: Vec::new(),
        deadline,
        left_out: 0,
        progress,
    };
    sweep.try_out(base)?;
    variants.into_iter().try_for_each(|variant| sweep.explore(variant, base))?;
    let Sweep { trials, left_out, progress, .. } = sweep;
    drop(progress);

    let adapter = &gpu.info().name;
    if json {
        let trial = |trial: &Trial| json!({ "kernel": trial.tuning.to_string(), "cells_per_second": trial.cells_per_second });
        return print(json!({
            "rule": rule.to_string(), "width": size.width, "height": size.height, "generations": generations,
            "adapter": adapter, "software_adapter": gpu.is_software(), "default": default.to_string(),
            "kernels": trials.iter().map(trial).collect::<Vec<_>>(), "left_out": left_out,
        }));
    }
    let row = |trial: &Trial| {
        let note = if trial.tuning == default { "the default" } else { "" };
        [rate_text(trial.cells_per_second), format!("--kernel {}", trial.tuning), note.to_owned()]
    };
    print(format_args!("{rule}, {space}, {generations} generations, on {adapter}"))?;
    print(table([["CELLS/S", "FLAGS", ""].map(String::from)].into_iter().chain(trials.iter().map(row))))?;
    if left_out > 0 { print(format_args!("{left_out} more were left out for lack of time.")) } else { Ok(()) }
}
