//! Runs a reversible rule backwards.

use dihedra_core::engine::Engine as _;
use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;

use crate::{Error, Grid, Progress, Result};

/// The rule that undoes `rule`'s generations in this space.
fn reversed(rule: &Rule, space: Space) -> Result<Rule> {
    let Rule::Margolus(own) = rule.within(space.edges()) else {
        return Err(Error::input(format!(
            "{rule} cannot step back; only a reversible Margolus rule can"
        )));
    };
    if space.sides() != [None; 2] && !space.edges().wraps() {
        return Err(Error::input(format!(
            "cells are lost past the edges of a {space}, so it cannot step back"
        )));
    }
    own.reversed().map(Rule::Margolus)
}

impl Grid {
    /// Whether [`Self::step_back`] takes its rule and its edges.
    pub fn is_reversible(&self) -> bool {
        reversed(self.simulation.rule(), self.simulation.space()).is_ok()
    }

    /// Undoes this many generations of a reversible Margolus rule, exactly. Dead edges and all other rules are refused.
    ///
    /// It can go back past generation 0. The generation is then 0 or 1, whichever keeps the blocks in their places.
    ///
    /// ```
    /// use dihedra::{Gpu, Grid, Space};
    ///
    /// let mut grid = Grid::new(&Gpu::open()?, "Critters".parse()?, Space::Torus(64, 64))?;
    /// grid.set_cell(3, 5, 1)?;
    /// grid.step(101)?;
    /// grid.step_back(101)?;
    /// assert_eq!((grid.population()?, grid.cell(3, 5)?), (1, 1));
    /// # Ok::<(), dihedra::Error>(())
    /// ```
    pub fn step_back(&mut self, generations: u64) -> Result<()> {
        self.step_back_with(generations, &Progress::default())
    }

    /// As [`Self::step_back`], and reports as [`Self::step_with`] does.
    pub fn step_back_with(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let (own, first) = (self.rule(), self.generation());
        self.set_rule(reversed(&own.0, self.simulation.space())?.into())?;
        // The last generation is undone first, with the blocks that made it.
        let start = 1 - first % 2;
        self.simulation.set_generation(start);
        let stepped = self.step_with(generations, progress);
        let undone = self.generation() - start;
        self.simulation
            .set_generation(first.checked_sub(undone).unwrap_or((first ^ undone) % 2));
        self.set_rule(own).and(stepped)
    }
}
