//! The stable ways to search.

use dihedra_core::analysis::{Limits, as_named};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Point, Rect, Size, SoupSymmetry};
use dihedra_core::rule::Rule;

use super::{Census, Event, Fate, GivenSoups, Options, Recipe, Search, Source, Wanted};
use crate::{Backend, Progress};

/// Their cells are those of the rule's [`Rule::naming_rule`].
fn starts_in(rule: &Rule, size: Size, states: &[u8]) -> Result<Vec<Cells>> {
    let each = size.cells() as usize;
    if !states.len().is_multiple_of(each) {
        let count = states.len();
        return Err(Error::input(format!(
            "{count} cells are not a whole number of starts of {size}"
        )));
    }
    let start = |states: &[u8]| {
        let places = Rect::at(Point::new(0, 0), size).points();
        let cells: Cells = places
            .zip(states.iter().copied())
            .filter(|&(_, state)| state != 0)
            .collect();
        let highest = cells.highest_state();
        if u16::from(highest) >= rule.states() {
            return Err(Error::input(format!("{rule} has no state {highest}")));
        }
        match as_named(rule, cells, Limits::DEFAULT) {
            (named, cells) if named == rule.naming_rule() => Ok(cells),
            _ => Err(Error::input(
                "its boundary cells may change how it runs, and a search has none",
            )),
        }
    };
    let numbered = |(number, states)| start(states).map_err(|error| error.at(format!("start {number}")));
    states.chunks(each).enumerate().map(numbered).collect()
}

impl Backend {
    /// Runs so many random soups of 16x16 cells until they settle, and counts the objects that they leave. The census is
    /// that of `dihedra search`, on any engine.
    ///
    /// ```
    /// use dihedra::{Backend, Context, Engine, Rule};
    ///
    /// let census = Backend::new(Engine::Auto, &Context::default()).search(&Rule::LIFE, 100, 1)?;
    /// let (commonest, tally) = census.ranked()[0];
    /// assert_eq!((commonest, tally.count), ("xp2_7", 868));
    /// assert_eq!(census.count_of("xs4_33"), 857);
    /// # Ok::<(), dihedra::Error>(())
    /// ```
    pub fn search(&self, rule: &crate::Rule, soups: u64, seed: u64) -> Result<Census> {
        self.search_with(rule, soups, seed, &Progress::default())
    }

    /// As [`Self::search`], and reports to `progress`.
    pub fn search_with(
        &self,
        rule: &crate::Rule,
        soups: u64,
        seed: u64,
        progress: &Progress,
    ) -> Result<Census> {
        if soups > Recipe::MAX_SOUPS {
            return Err(Error::input(format!(
                "a search has at most 2^53 soups, not {soups}"
            )));
        }
        let recipe = Recipe::new(
            &rule.0.naming_rule(),
            seed,
            Recipe::DEFAULT_SIZE,
            SoupSymmetry::NONE,
        );
        let census = Census {
            planned: soups,
            ..Census::new(recipe)
        };
        let mut search = Search::new(self, census, 0..soups, Options::default())?;
        search.run(None, |event| match event {
            Event::Counted { done, .. } => progress.report(done as f64 / soups as f64),
            Event::Notice(_) => Ok(()),
        })?;
        Ok(search.census().now())
    }

    /// Runs starts on the infinite plane until they settle, and gives their fates in the same order. `states` has one
    /// start after another, each as `height` rows of `width` cells. A start is given up after
    /// 32,768 generations, or when it has more than 4,096 live cells and more than `width` times `height`.
    ///
    /// ```
    /// use dihedra::{Backend, Context, Engine, Rule};
    ///
    /// let (r_pentomino, lone_cell) = ([0, 1, 1, 1, 1, 0, 0, 1, 0], [0, 0, 0, 0, 1, 0, 0, 0, 0]);
    /// let backend = Backend::new(Engine::Auto, &Context::default());
    /// let fates = backend.fates(&Rule::LIFE, 3, 3, &[r_pentomino, lone_cell].concat())?;
    /// assert_eq!((fates[0].lifespan, fates[1].lifespan), (Some(1103), Some(1)));
    /// # Ok::<(), dihedra::Error>(())
    /// ```
    pub fn fates(&self, rule: &crate::Rule, width: u64, height: u64, states: &[u8]) -> Result<Vec<Fate>> {
        self.fates_with(rule, width, height, states, &Progress::default())
    }

    /// As [`Self::fates`], and reports to `progress`.
    pub fn fates_with(
        &self,
        rule: &crate::Rule,
        width: u64,
        height: u64,
        states: &[u8],
        progress: &Progress,
    ) -> Result<Vec<Fate>> {
        let size = Size::new(width, height);
        let usual = Recipe::new(&rule.0.naming_rule(), 0, size, SoupSymmetry::NONE);
        usual.check()?;
        let (given, size) = GivenSoups::new(&rule.0, starts_in(&rule.0, size, states)?);
        let count = given.cells.len();
        let recipe = Recipe {
            source: Source::Given(given),
            size,
            ..usual
        };
        let options = Options {
            fates: Wanted::WithLifespans,
            ..Options::default()
        };
        let mut search = Search::new(self, Census::new(recipe), 0..count as u64, options)?;
        let mut fates = Vec::with_capacity(count);
        while let Some(new) = search.advance()? {
            fates.extend(new);
            progress.report(fates.len() as f64 / count as f64)?;
        }
        fates.sort_unstable_by_key(|fate| fate.index);
        Ok(fates)
    }
}
