//! Everything that a search's results depend on.

use std::fmt;

use crate::analysis::SmallPattern;
use crate::error::{Error, Result};
use crate::grid::{Cells, Run, Size, Soup};
use crate::reference::soup_cell;
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub rule: Rule,
    pub seed: u64,
    pub size: Size,
    pub density: f64,
    /// A soup that reaches this age, or passes this population, is given up as unsettled.
    pub max_generations: u64,
    pub max_population: u64,
}

impl Recipe {
    /// Soups are numbered, and seeded, below this, so that every reader of JSON keeps the numbers exact.
    pub const MAX_SOUPS: u64 = 1 << 53;
    pub const DEFAULT_SIZE: Size = Size::new(16, 16);
    const MAX_RANGE: u64 = 16;
    const MAX_SIDE: u64 = 1024;
    const MAX_GENERATIONS: u64 = 500_000;
    const MAX_POPULATION: u64 = 1 << 22;

    /// With the usual density and limits.
    pub fn new(rule: Rule, seed: u64, size: Size) -> Self {
        let max_population = size.cells().clamp(4096, Self::MAX_POPULATION.into()) as u64;
        Self {
            rule,
            seed,
            size,
            density: rule.default_density(),
            max_generations: 32_768,
            max_population,
        }
    }

    pub fn check(&self) -> Result<()> {
        SmallPattern::new(self.rule, &Cells::default())?;
        if let Some(marked) = self.rule.as_marked() {
            let plain = Rule::Life(marked.life);
            return Err(Error::input(format!(
                "{} leaves trails, so its objects never stand apart; search {plain}",
                self.rule
            )));
        }
        let within = |what: &str, value: u64, most: u64| match (1..=most).contains(&value) {
            true => Ok(()),
            false => Err(Error::input(format!("{what} is 1 to {most}, not {value}"))),
        };
        within(
            "the range of a rule to search",
            self.rule.range().map_or(1, u64::from),
            Self::MAX_RANGE,
        )?;
        within(
            "a soup's side",
            self.size.width.max(self.size.height),
            Self::MAX_SIDE,
        )?;
        within(
            "the limit on generations",
            self.max_generations,
            Self::MAX_GENERATIONS,
        )?;
        within(
            "the limit on the population",
            self.max_population,
            Self::MAX_POPULATION,
        )?;
        match (0.0..=1.0).contains(&self.density) {
            true => Ok(()),
            false => Err(Error::input(format!(
                "a density is from 0 to 1, not {}",
                self.density
            ))),
        }
    }

    /// Soup number `index`. The search's seed is scrambled (SplitMix64), so that seeds 1 and 2 share no soups.
    /// Censuses are kept, so this function never changes.
    pub fn soup(&self, index: u64) -> Soup {
        let mut first = self.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        first = (first ^ first >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        first = (first ^ first >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let seed = (first ^ first >> 31).wrapping_add(index) % Self::MAX_SOUPS;
        Soup {
            seed,
            density: self.density,
            area: self.size.centred(),
        }
    }

    pub fn cells(&self, index: u64) -> Cells {
        let soup = self.soup(index);
        let mut cells = Cells::default();
        soup.area
            .points()
            .for_each(|at| cells.push(Run::cell(at, soup_cell(self.rule, &soup, at))));
        cells
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, seed {}, {} soups of density {}, up to {} generations and {} cells",
            self.rule, self.seed, self.size, self.density, self.max_generations, self.max_population
        )
    }
}
