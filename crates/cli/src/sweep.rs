//! `dihedra bench --sweep`: which kernel is fastest on this adapter.

use std::time::{Duration, Instant};

use dihedra::gpu::{GateSet, Gpu, Tuning, Variant};
use dihedra::simulation::{Backend, Kernel, KernelChoice, Request, Simulation, Start};
use dihedra_core::engine::{Engine, checksum};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Size;
use dihedra_core::view::rate_text;
use serde_json::json;

use super::console::{Progress, print, say, table};
use super::timed_run::{load_for_timing, run_checked};
use super::verify::verify_all;

/// No trial starts after this, so that the sweep ends within five minutes.
const TIME_LIMIT: Duration = Duration::from_secs(240);

/// A trial is timed in parts, and the fastest counts. A card takes tens of milliseconds to come up to speed.
const PARTS: u64 = 4;
/// A trial of a rule that is this slow has only one part.
const LONG_PART_TIME: Duration = Duration::from_secs(2);
const LEAST_PART_TIME: Duration = Duration::from_millis(60);
const MOST_PART_GENERATIONS: u64 = 256 * GENERATIONS;

/// Every depth that is tried divides this.
const GENERATIONS: u64 = 96;
const DEPTHS: [u32; 9] = [1, 2, 4, 6, 8, 12, 16, 24, 32];

struct Trial {
    tuning: Tuning,
    cells_per_second: f64,
}

struct Sweep {
    gpu: Gpu,
    start: Start,
    generations: u64,
    parts: u64,
    /// The checksum that every trial must end on. It is from a run that the reference has checked.
    expected: u32,
    trials: Vec<Trial>,
    deadline: Instant,
    left_out: usize,
    progress: Progress,
}

impl Sweep {
    fn time_kernel(&mut self, tuning: Tuning) -> Result<()> {
        let gpu = &self.gpu;
        let rule = self.start.rule.clone();
        if !tuning.is_worth_trying(gpu, &rule) || self.trials.iter().any(|trial| trial.tuning == tuning) {
            return Ok(());
        }
        if Instant::now() >= self.deadline {
            self.left_out += 1;
            return Ok(());
        }
        let mut simulation = load_for_timing(
            &mut self.start,
            &Backend::on(gpu, KernelChoice::exactly(tuning)),
            self.generations,
        )?;
        let part = self.generations / self.parts;
        let mut fastest = Duration::MAX;
        for _ in 0..self.parts {
            fastest = fastest.min(time_to_step(&mut simulation, part)?);
        }
        if checksum(&mut simulation)? != self.expected {
            return Err(Error::failed(format!("wrong result from --kernel {tuning}")));
        }
        let cells_per_second =
            self.start.space.area().size().cells() as f64 * part as f64 / fastest.as_secs_f64();
        self.trials.push(Trial {
            tuning,
            cells_per_second,
        });
        self.trials
            .sort_by(|a, b| b.cells_per_second.total_cmp(&a.cells_per_second));
        self.progress.show(self.trials.len() as u64);
        Ok(())
    }

    /// Varies one parameter at a time, each time from the fastest kernel of this variant so far.
    fn explore(&mut self, start: Tuning) -> Result<()> {
        type Change = fn(Tuning, u32) -> Tuning;
        let depths: (&[u32], Change) = (&DEPTHS, |best, depth| Tuning { depth, ..best });
        let rows: (&[u32], Change) = (&[1, 2, 3, 4, 8], |best, unroll| Tuning { unroll, ..best });
        let changes: &[(&[u32], Change)] = match start.variant {
            Variant::Strips => &[
                depths,
                rows,
                (&[32, 64, 128], |best, rows| Tuning {
                    strip_rows: Some(rows),
                    ..best
                }),
            ],
            _ => &[
                (&[1, 2, 4, 8], |best, span| Tuning { span, ..best }),
                rows,
                (&DEPTHS[4..], depths.1),
                (&[64, 128, 256, 512], |best, lanes| Tuning { lanes, ..best }),
                (&[0, 1, 2], |best, set| Tuning {
                    gates: GateSet::NAMES[set as usize].1,
                    ..best
                }),
            ],
        };
        self.time_kernel(start)?;
        for &(values, change) in changes {
            let best = self
                .trials
                .iter()
                .map(|trial| trial.tuning)
                .find(|tuning| tuning.variant == start.variant);
            values
                .iter()
                .try_for_each(|&value| self.time_kernel(change(best.unwrap_or(start), value)))?;
        }
        Ok(())
    }
}

fn time_to_step(simulation: &mut Simulation, generations: u64) -> Result<Duration> {
    let began = Instant::now();
    simulation.step(generations)?;
    Ok(began.elapsed())
}

pub fn sweep(gpu: &Gpu, request: &Request, base: KernelChoice, json: bool) -> Result<()> {
    let deadline = Instant::now() + TIME_LIMIT;
    let not_a_grid = || Error::input("a sweep times a soup of a 2-D rule on a bounded grid");
    let side = gpu.profile.sweep_side;
    let mut start = request.resolve(Size::new(side, side))?;
    let rule = start.rule.clone();
    let space = start.space;
    if rule.is_ring() {
        return Err(not_a_grid());
    }
    // Naming a variant gives the true default, and not the winner of an earlier sweep.
    let base = KernelChoice {
        kernel: Kernel::Tuned(Tuning::for_adapter(gpu, &rule).variant),
        ..base
    };
    let mut first = load_for_timing(&mut start, &Backend::on(gpu, base), GENERATIONS)?;
    let (Some(default), Some(size), Some(_)) = (first.tuning(), space.size(), start.soup()) else {
        return Err(not_a_grid());
    };
    let verified = verify_all(gpu, |_, _, _| Ok(()))?;
    say(format_args!("All {verified} checks equal the reference."));

    let began_at = first.generation();
    let mut part = GENERATIONS;
    // The first step may be slow for other reasons than its length, so it does not set the length.
    let mut first_time = Duration::ZERO;
    run_checked(&mut first, part, false, |simulation, target| {
        time_to_step(simulation, target - simulation.generation()).map(|time| first_time += time)
    })?;
    let parts = if first_time < LONG_PART_TIME { PARTS } else { 1 };
    while parts > 1 && time_to_step(&mut first, part)? < LEAST_PART_TIME && part < MOST_PART_GENERATIONS {
        part *= 2;
    }
    let generations = parts * part;
    let left = generations - (first.generation() - began_at);
    run_checked(&mut first, left, false, |simulation, target| {
        simulation.advance(target, None).map(drop)
    })?;
    let expected = checksum(&mut first)?;
    drop(first);

    // The likely fastest come first, in case time runs out.
    let mut variants: Vec<Variant> = Variant::ALL
        .into_iter()
        .rev()
        .filter(|variant| variant.runs_on(gpu))
        .collect();
    variants.sort_by_key(|&variant| variant != default.variant);
    let progress = Progress::new(16 * variants.len() as u64, "kernels");
    let mut sweep = Sweep {
        gpu: gpu.clone(),
        start,
        generations,
        parts,
        expected,
        trials: Vec::new(),
        deadline,
        left_out: 0,
        progress,
    };
    sweep.time_kernel(default)?;
    for variant in variants {
        let initial = if variant == default.variant {
            default
        } else {
            Tuning::for_variant(gpu, &rule, variant)
        };
        sweep.explore(Tuning {
            from_table: base.from_table,
            ..initial
        })?;
    }
    let Sweep {
        trials,
        left_out,
        progress,
        ..
    } = sweep;
    drop(progress);

    // With `--table` the winner is not stored, because plain runs should keep the ready-made circuits.
    let fastest = trials.first().map_or(default, |trial| trial.tuning);
    let stored_in = (!base.from_table && !trials.is_empty())
        .then(|| gpu.note_fastest(&rule, space, fastest))
        .flatten();
    let adapter = &gpu.info().name;
    if json {
        let trial = |trial: &Trial| json!({ "kernel": trial.tuning.to_string(), "cells_per_second": trial.cells_per_second });
        return print(json!({
            "rule": rule.to_string(), "width": size.width, "height": size.height, "generations": generations,
            "adapter": adapter, "software_adapter": gpu.is_software(), "default": default.to_string(),
            "kernels": trials.iter().map(trial).collect::<Vec<_>>(), "left_out": left_out,
            "fastest": fastest.to_string(), "stored": stored_in.is_some(), "checks_passed": verified,
            "adapter_report": gpu.report(),
        }));
    }
    let row = |trial: &Trial| {
        let note = if trial.tuning == default {
            "the default"
        } else {
            ""
        };
        [
            rate_text(trial.cells_per_second),
            format!("--kernel {}", trial.tuning),
            note.to_owned(),
        ]
    };
    print(format_args!(
        "{rule}, {space}, {generations} generations, on {adapter}"
    ))?;
    print(table(
        [["CELLS/S", "FLAGS", ""].map(String::from)]
            .into_iter()
            .chain(trials.iter().map(row)),
    ))?;
    if left_out > 0 {
        print(format_args!("{left_out} more were left out for lack of time."))?;
    }
    stored_in.map_or(Ok(()), |file| {
        print(format_args!(
            "Such grids now get the fastest; it is noted in {}.",
            file.display()
        ))
    })
}
