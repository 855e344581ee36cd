//! Everything that a search's results depend on.

use std::fmt;

use dihedra_core::analysis::{SmallPattern, lifespan};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Point, Rect, Run, Size, Soup, SoupSymmetry};
use dihedra_core::reference::{soup_cell, symmetric_cell};
use dihedra_core::rule::Rule;

use super::{ApgsearchSoups, Source};
use crate::gpu::soup_batch::SoupSource;

/// Everything that a search's results depend on.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// It must have objects that can stand apart.
    pub rule: Rule,
    /// Where the soups come from.
    pub source: Source,
    /// For seeded soups.
    pub seed: u64,
    /// Of a soup's source, which its symmetry repeats.
    pub size: Size,
    /// How the source is repeated.
    pub symmetry: SoupSymmetry,
    /// The share of a seeded source's cells that are drawn.
    pub density: f64,
    /// A soup that reaches this age is given up as unsettled.
    pub max_generations: u64,
    /// A soup that passes this population is given up too.
    pub max_population: u64,
}

impl Recipe {
    /// Soups are numbered, and seeded, below this, so that every reader of JSON keeps the numbers exact.
    pub const MAX_SOUPS: u64 = 1 << 53;
    /// The size of apgsearch's soups.
    pub const DEFAULT_SIZE: Size = Size::new(16, 16);
    const MAX_RANGE: u64 = 16;
    /// The longest side of a soup's source.
    pub const MAX_SIDE: u64 = 1024;
    const MAX_GENERATIONS: u64 = 500_000;
    const MAX_POPULATION: u64 = 1 << 22;

    /// With the usual density and limits.
    pub fn new(rule: &Rule, seed: u64, size: Size, symmetry: SoupSymmetry) -> Self {
        let max_population = symmetry
            .extent(size)
            .cells()
            .clamp(4096, Self::MAX_POPULATION.into()) as u64;
        Self {
            rule: rule.clone(),
            source: Source::Seeded,
            seed,
            size,
            symmetry,
            density: rule.default_density(),
            max_generations: 32_768,
            max_population,
        }
    }

    /// Fails if it cannot be searched.
    pub fn check(&self) -> Result<()> {
        SmallPattern::new(&self.rule, &Cells::default())?;
        if let Some(plain) = self.rule.underlying() {
            let own = &self.rule;
            return Err(Error::input(format!(
                "{own} leaves trails, so its objects never stand apart; search {plain}"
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
        if self.symmetry.needs_square() && self.size.width != self.size.height {
            let Self { symmetry, size, .. } = self;
            return Err(Error::input(format!(
                "{symmetry} swaps rows with columns, so it needs a square, not {size}"
            )));
        }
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

    /// Whether it is an old census's, and the same flags now make other soups.
    pub fn has_outdated_soups(&self) -> bool {
        matches!(&self.source, Source::Apgsearch(soups)
            if *soups != ApgsearchSoups::new(&soups.seed, &self.rule, self.symmetry))
    }

    /// The size of what a soup is made from, and the symmetry that makes the soup of that.
    fn source_layout(&self) -> (Size, SoupSymmetry) {
        match &self.source {
            Source::Apgsearch(soups) => soups.source_layout(self.symmetry),
            Source::Seeded | Source::Given(_) => (self.size, self.symmetry),
        }
    }

    /// Where every soup starts.
    pub fn area(&self) -> Rect {
        let (size, symmetry) = self.source_layout();
        symmetry.extent(size).centred()
    }

    /// Soup number `index`, if the source is seeded. The search's seed is scrambled (SplitMix64), so that seeds 1 and 2 share no soups.
    /// Censuses are kept, so this function never changes.
    pub fn soup(&self, index: u64) -> Soup {
        let mut first = self.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        first = (first ^ first >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        first = (first ^ first >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let seed = (first ^ first >> 31).wrapping_add(index) % Self::MAX_SOUPS;
        Soup {
            seed,
            density: self.density,
            area: self.area(),
            symmetry: self.source_layout().1,
        }
    }

    /// The seed that `--soup` takes for this soup, if it has one.
    pub fn seed_of(&self, index: u64) -> Option<u64> {
        (self.source == Source::Seeded).then(|| self.soup(index).seed)
    }

    /// How the GPU makes the soups.
    pub(super) fn source_on_gpu(&self) -> (SoupSource, Soup) {
        if let Source::Apgsearch(soups) = &self.source
            && let Some(source) = soups.on_gpu(self.symmetry)
        {
            let area = self.symmetry.extent(ApgsearchSoups::SIZE).centred();
            let symmetry = self.symmetry;
            return (
                source,
                Soup {
                    area,
                    symmetry,
                    ..self.soup(0)
                },
            );
        }
        let recipe = self.clone();
        let source = match self.source {
            Source::Seeded => SoupSource::Seeded,
            _ => SoupSource::Listed(Box::new(move |index| {
                recipe.source_cells(index).unwrap_or_default()
            })),
        };
        (source, self.soup(0))
    }

    /// The cells that a soup with no seed is made from, from (0, 0).
    pub fn source_cells(&self, index: u64) -> Option<Cells> {
        match &self.source {
            Source::Seeded => None,
            Source::Apgsearch(soups) => Some(soups.source_cells(index, self.symmetry)),
            Source::Given(given) => {
                let mut cells = given.cells.get(index as usize).cloned().unwrap_or_default();
                let corner = self.size.centred().corner();
                cells.translate(Point::new(-corner.x, -corner.y));
                Some(cells)
            }
        }
    }

    /// The exact lifespan of a soup that is known to have settled by some generation.
    pub(super) fn lifespan_of(&self, index: u64, settled_by: u64) -> Option<u64> {
        lifespan(&self.rule, &self.cells(index), settled_by)
    }

    /// The first generation of soup number `index`.
    pub fn cells(&self, index: u64) -> Cells {
        if let Source::Given(given) = &self.source {
            return given.cells.get(index as usize).cloned().unwrap_or_default();
        }
        let soup = self.soup(index);
        let source = self.source_cells(index);
        let state = |at| match &source {
            None => soup_cell(&self.rule, &soup, at),
            Some(source) => symmetric_cell(soup.symmetry, soup.area, at, |x, y| {
                let holds = |run: &&Run| run.y == i64::from(y) && (run.x..run.end()).contains(&x.into());
                source.runs().iter().find(holds).map_or(0, |run| run.state)
            }),
        };
        let mut cells = Cells::default();
        soup.area
            .points()
            .for_each(|at| cells.push(Run::cell(at, state(at))));
        cells
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, ", self.rule)?;
        match &self.source {
            Source::Seeded => write!(
                f,
                "seed {}, {} soups of density {}",
                self.seed, self.size, self.density
            ),
            Source::Apgsearch(soups) if self.has_outdated_soups() => {
                write!(
                    f,
                    "an earlier release's soups of the seed {:?}, which are not apgsearch's",
                    soups.seed
                )
            }
            Source::Apgsearch(soups) => write!(f, "apgsearch's seed {:?}", soups.seed),
            Source::Given(given) => write!(f, "a file's soups, of digest {}", given.digest.escape_debug()),
        }?;
        if self.symmetry != SoupSymmetry::NONE {
            write!(f, ", symmetry {}", self.symmetry)?;
        }
        write!(
            f,
            ", up to {} generations and {} cells",
            self.max_generations, self.max_population
        )
    }
}
