//! Times many kernels on one soup, and remembers the fastest.
//!
//! Unlike the tuner of a long run, it starts each kernel from the same cells, and checks where each one ends.

use std::path::PathBuf;
use std::time::Duration;

use dihedra_core::blocking::block_on;
use dihedra_core::engine::{Engine, checksum};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Size, Space};
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::run_checked;
use crate::Backend;
use crate::gpu::{Gpu, Kernel, KernelChoice, Trial, Trials, Tuning, Variant};
use crate::simulation::{Request, Simulation, Start};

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

/// About how many kernels of one variant are tried.
const TRIALS_A_VARIANT: u64 = 16;

/// A search for the fastest kernel, which ends within five minutes of being made.
pub struct Sweep {
    gpu: Gpu,
    start: Start,
    default: Tuning,
    deadline: Instant,
    trials: Trials,
    left_out: usize,
}

/// What a sweep has found.
pub struct Swept {
    /// The soup's rule.
    pub rule: Rule,
    /// The soup's grid.
    pub space: Space,
    /// How many generations each kernel ran.
    pub generations: u64,
    /// The kernel that the adapter starts with.
    pub default: Tuning,
    /// The kernel that won, or the default if none was timed.
    pub fastest: Tuning,
    /// The fastest first. Their rates are cells a second.
    pub trials: Vec<Trial>,
    /// How many more kernels there was no time for.
    pub left_out: usize,
    /// The file in which the winner is noted, if it is.
    pub stored_in: Option<PathBuf>,
}

/// The run that every kernel makes.
#[derive(Clone, Copy)]
struct Course {
    parts: u64,
    generations_a_part: u64,
    /// That of its last cells, from a run that the reference has checked.
    checksum: u32,
}

fn load(start: &mut Start, gpu: &Gpu, kernel: KernelChoice, generations: u64) -> Result<Simulation> {
    let mut simulation = block_on(start.load(&Backend::on(gpu, kernel)))?;
    simulation.prepare_for_timing(generations).map(|()| simulation)
}

fn time_to_step(simulation: &mut Simulation, generations: u64) -> Result<Duration> {
    let began = Instant::now();
    simulation.step(generations)?;
    Ok(began.elapsed())
}

impl Course {
    /// Makes the parts long enough to time, by stepping `simulation` through them.
    fn measured_on(mut simulation: Simulation) -> Result<Self> {
        let first = simulation.generation();
        let mut part = GENERATIONS;
        // The first step may be slow for other reasons than its length, so it does not set the length.
        let mut first_time = Duration::ZERO;
        run_checked(&mut simulation, part, false, |simulation, target| {
            time_to_step(simulation, target - simulation.generation()).map(|time| first_time += time)
        })?;
        let parts = if first_time < LONG_PART_TIME { PARTS } else { 1 };
        while parts > 1
            && time_to_step(&mut simulation, part)? < LEAST_PART_TIME
            && part < MOST_PART_GENERATIONS
        {
            part *= 2;
        }
        let left = parts * part - (simulation.generation() - first);
        run_checked(&mut simulation, left, false, |simulation, target| {
            simulation.advance(target, None).map(drop)
        })?;
        Ok(Self {
            parts,
            generations_a_part: part,
            checksum: checksum(&mut simulation)?,
        })
    }

    fn generations(self) -> u64 {
        self.parts * self.generations_a_part
    }
}

impl Sweep {
    /// `request` is for a soup on a bounded grid, which by default fills the adapter. With `from_table`, the kernels'
    /// gates are derived from the rule's table, and the winner is not stored.
    pub fn new(gpu: &Gpu, request: &Request, from_table: bool) -> Result<Self> {
        let deadline = Instant::now() + TIME_LIMIT;
        let side = gpu.profile.sweep_side;
        let start = request.resolve(Size::new(side, side))?;
        let not_a_grid = || Error::input("a sweep times a soup of a 2-D rule on a bounded grid");
        if start.rule.is_ring() || start.space.size().is_none() || start.soup().is_none() {
            return Err(not_a_grid());
        }
        // Naming a variant gives the true default, and not the winner of an earlier sweep.
        let kernel = KernelChoice {
            kernel: Kernel::Tuned(Tuning::for_adapter(gpu, &start.rule).variant),
            from_table,
            ..KernelChoice::default()
        };
        let default = Backend::on(gpu, kernel)
            .create(&start.rule, start.space)?
            .tuning();
        Ok(Self {
            gpu: gpu.clone(),
            start,
            default: default.ok_or_else(not_a_grid)?,
            deadline,
            trials: Trials::default(),
            left_out: 0,
        })
    }

    /// `progress` is told how many kernels have been timed, and about how many there are.
    pub fn run(mut self, mut progress: impl FnMut(u64, u64)) -> Result<Swept> {
        let (gpu, default) = (self.gpu.clone(), self.default);
        let first = load(&mut self.start, &gpu, KernelChoice::exactly(default), GENERATIONS)?;
        let course = Course::measured_on(first)?;

        // The likely fastest come first, in case time runs out.
        let mut variants: Vec<_> = (Variant::ALL.into_iter().rev())
            .filter(|variant| variant.runs_on(&gpu))
            .collect();
        variants.sort_by_key(|&variant| variant != default.variant);
        let total = TRIALS_A_VARIANT * variants.len() as u64;
        let mut time = |sweep: &mut Self, tuning| {
            sweep.time_kernel(tuning, course)?;
            progress(sweep.trials.ranked().len() as u64, total);
            Ok::<_, Error>(())
        };
        time(&mut self, default)?;
        for variant in variants {
            let initial = self.first_of(variant);
            time(&mut self, initial)?;
            // One parameter is varied at a time, each time from the fastest kernel of this variant so far.
            for (values, with_value) in variant.swept_parameters() {
                let mut ranked = self.trials.ranked().into_iter().map(|trial| trial.tuning);
                let best = ranked.find(|tuning| tuning.variant == variant).unwrap_or(initial);
                (values.iter()).try_for_each(|&value| time(&mut self, with_value(best, value)))?;
            }
        }
        Ok(self.finish(course))
    }

    fn first_of(&self, variant: Variant) -> Tuning {
        match variant == self.default.variant {
            true => self.default,
            false => Tuning {
                from_table: self.default.from_table,
                ..Tuning::for_variant(&self.gpu, &self.start.rule, variant)
            },
        }
    }

    fn time_kernel(&mut self, tuning: Tuning, course: Course) -> Result<()> {
        if !self.trials.would_take(tuning, &self.gpu, &self.start.rule) {
            return Ok(());
        }
        if Instant::now() >= self.deadline {
            self.left_out += 1;
            return Ok(());
        }
        let kernel = KernelChoice::exactly(tuning);
        let mut simulation = load(&mut self.start, &self.gpu, kernel, course.generations())?;
        let cells = self.start.space.area().size().cells() as f64 * course.generations_a_part as f64;
        self.trials.add(tuning);
        for _ in 0..course.parts {
            let time = time_to_step(&mut simulation, course.generations_a_part)?;
            self.trials.note_timing(tuning, cells, time);
        }
        match checksum(&mut simulation)? == course.checksum {
            true => Ok(()),
            false => Err(Error::failed(format!("wrong result from {}", tuning.as_flags()))),
        }
    }

    fn finish(self, course: Course) -> Swept {
        let (rule, space) = (self.start.rule, self.start.space);
        let winner = self.trials.winner(1.0);
        // Plain runs should keep the ready-made circuits.
        let stored = winner.filter(|tuning| !tuning.from_table);
        Swept {
            stored_in: stored.and_then(|tuning| self.gpu.note_fastest(&rule, space, tuning)),
            rule,
            space,
            generations: course.generations(),
            default: self.default,
            fastest: winner.unwrap_or(self.default),
            trials: self.trials.ranked(),
            left_out: self.left_out,
        }
    }
}
