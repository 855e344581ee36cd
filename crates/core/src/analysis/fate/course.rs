//! Takes a pattern on the plane to later generations, by HashLife where that runs the rule.

use std::time::Duration;

use crate::analysis::small_pattern::SmallPattern;
use crate::engine::{self, Engine, PIECE};
use crate::grid::{Cells, Point, Space};
use crate::hashlife::HashLife;
use crate::rule::Rule;

const MEMORY: u64 = 256 << 20;

/// The largest population that is followed.
const MOST_CELLS: u64 = 1 << 21;

enum Stepper {
    Tree(Box<HashLife>),
    List(SmallPattern),
}

/// A saved generation, which [`Course::go_back`] restores.
#[derive(Clone)]
pub struct Moment {
    pub generation: u64,
    pub cells: Cells,
}

/// A pattern that is being stepped. Its methods give `None` once the cells are too many, or the allowance is spent.
pub struct Course {
    rule: Rule,
    stepper: Stepper,
    generation: u64,
    population: u64,
    /// The work that it may still do. One unit is what a [`SmallPattern`] takes to step a cell. Work is counted and not
    /// timed, so that no answer depends on the machine.
    pub allowance: u64,
    /// Whether HashLife steps this rule a row at a time, which is much faster than a [`SmallPattern`] even on chaos.
    pub takes_whole_rows: bool,
}

/// The work for a [`SmallPattern`] to step one cell. It is 1 under a rule on the eight neighbours.
pub fn cost_of_a_cell(rule: &Rule) -> u64 {
    rule.as_wide()
        .map_or(1, |rule| rule.definition.runs.len().max(1) as u64)
}

/// `cells` as they are stepped in an even or an odd generation.
pub fn pattern_in(rule: &Rule, cells: &Cells, is_odd: bool) -> Option<SmallPattern> {
    let pattern = SmallPattern::new(rule, cells).ok()?;
    Some(if is_odd {
        pattern.in_odd_generation()
    } else {
        pattern
    })
}

impl Course {
    /// Generation 0 is `cells`, moved to the origin so that they are far from the end of the plane.
    pub fn new(rule: &Rule, cells: &Cells, allowance: u64) -> Option<Self> {
        let list = SmallPattern::new(rule, cells).ok()?;
        let corner = list.bounds().corner();
        let stepper = match rule.is_on_eight_neighbours() {
            false => Stepper::List(list),
            true => {
                let mut tree = HashLife::new(&rule.relative(), Space::Infinite, MEMORY).ok()?;
                // These jumps are too short to pay for starting threads.
                tree.set_threads(1);
                // With endless patience, no jump is shortened by the clock, so the work is the same in every run.
                tree.set_patience(Duration::from_secs(1 << 24));
                Stepper::Tree(Box::new(tree))
            }
        };
        let mut course = Self {
            rule: rule.clone(),
            stepper,
            generation: 0,
            population: 0,
            allowance,
            takes_whole_rows: HashLife::cost_of_a_cell(&rule.relative()) == 1,
        };
        let mut cells = cells.clone();
        cells.translate(Point::new(-corner.x, -corner.y));
        course.go_back(&Moment { generation: 0, cells })?;
        Some(course)
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    /// Whether HashLife steps it. A regular pattern is then cheap, however large it is.
    pub fn remembers(&self) -> bool {
        matches!(self.stepper, Stepper::Tree(_))
    }

    /// The most generations that are stepped without a look at the population, in case it explodes.
    pub fn stride(&self) -> u64 {
        match self.stepper {
            Stepper::Tree(_) if self.takes_whole_rows => 1024,
            Stepper::Tree(_) => 256,
            Stepper::List(_) => 1,
        }
    }

    /// The longer side of the box around the cells.
    pub fn side(&mut self) -> Option<u64> {
        let size = match &mut self.stepper {
            Stepper::Tree(tree) => tree.bounds().ok()?.unwrap_or_default().size(),
            Stepper::List(list) => list.bounds().size(),
        };
        Some(size.width.max(size.height))
    }

    pub fn moment(&mut self) -> Option<Moment> {
        let cells = match &mut self.stepper {
            _ if self.population > MOST_CELLS => return None,
            Stepper::Tree(tree) => engine::cells(&mut **tree).ok()?,
            Stepper::List(list) => list.cells(),
        };
        Some(Moment {
            generation: self.generation,
            cells,
        })
    }

    pub fn go_back(&mut self, Moment { generation, cells }: &Moment) -> Option<()> {
        match &mut self.stepper {
            Stepper::Tree(tree) => {
                let bounds = cells.bounds().unwrap_or_default();
                tree.reset(None).ok()?;
                let patches = cells.patches(bounds, PIECE, self.rule.planes());
                engine::load(&mut **tree, patches.map(Ok)).ok()?;
                tree.set_generation(*generation);
            }
            Stepper::List(list) => *list = pattern_in(&self.rule, cells, generation % 2 == 1)?,
        }
        (self.generation, self.population) = (*generation, cells.population());
        Some(())
    }

    /// Steps to the generation `target`, and returns the population there.
    pub fn advance(&mut self, target: u64) -> Option<u64> {
        while self.generation < target {
            // A young pattern can grow many times over in a whole stride.
            let stride = self.stride().min((self.generation / 8).max(16));
            let jump = 1 << stride.min(target - self.generation).ilog2();
            let (cells, branches) = (self.population, self.branches());
            // A list's cost is known beforehand, and one generation can be far past the allowance.
            if !self.remembers() && cells * cost_of_a_cell(&self.rule) > self.allowance {
                return None;
            }
            self.jump(jump)?;
            let cost = match self.stepper {
                Stepper::Tree(_) if self.takes_whole_rows => 4 * (self.branches() - branches),
                Stepper::Tree(_) => 32 * (self.branches() - branches),
                Stepper::List(_) => cells * cost_of_a_cell(&self.rule),
            };
            self.allowance = self.allowance.checked_sub(cost)?;
            if self.population > MOST_CELLS.min(SmallPattern::most_to_step(&self.rule)) {
                return None;
            }
        }
        Some(self.population)
    }

    fn branches(&self) -> u64 {
        match &self.stepper {
            Stepper::Tree(tree) => tree.work(),
            Stepper::List(_) => 0,
        }
    }

    /// Steps at most a [`Self::stride`], and takes nothing from the allowance. The caller must limit the work.
    pub fn jump(&mut self, generations: u64) -> Option<u64> {
        self.population = match &mut self.stepper {
            Stepper::Tree(tree) => {
                tree.step(generations).ok()?;
                tree.last_count().population.try_into().ok()?
            }
            Stepper::List(list) => {
                for _ in 0..generations {
                    list.can_step().then(|| list.step())?;
                }
                let size = list.bounds().size();
                (size.width.max(size.height) <= SmallPattern::MAX_SIDE).then(|| list.population())?
            }
        };
        self.generation += generations;
        Some(self.population)
    }

    /// The populations of the generations after this one, up to `target`.
    pub fn populations(&mut self, target: u64) -> Option<Vec<u64>> {
        (self.generation + 1..=target)
            .map(|next| self.advance(next))
            .collect()
    }
}
