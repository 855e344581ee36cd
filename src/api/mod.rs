//! The stable types. Where one wraps a type of the core, that one is free to change.

mod draw;
mod grid;
mod identify;
mod open;
mod reverse;
mod ring;
mod series;
mod space;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use dihedra_core::rule;
pub use draw::View;
pub use grid::{Cell, Grid, Rect};
pub use identify::{Growth, Identification, identify};
pub use ring::Ring;
pub use series::Sample;
pub use space::{OtherSpace, Space};

use crate::{Context, Error, Result};

/// A rule. It is parsed from any spelling that the `dihedra` command takes, and displays as the canonical one.
///
/// ```
/// let rule: dihedra::Rule = "HighLife".parse()?;
/// assert_eq!((rule.to_string().as_str(), rule.states()), ("B36/S23", 2));
/// # Ok::<(), dihedra::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule(pub(crate) rule::Rule);

impl Rule {
    /// Conway's Life, `B3/S23`.
    pub const LIFE: Self = Self(rule::Rule::LIFE);
    /// The automaton over the triangle's symmetry group.
    pub const D3: Self = Self(rule::Rule::D3);

    /// Parses a rule as [`str::parse`] does, and looks for its table in the folders of `context` too.
    pub fn named(text: &str, context: &Context) -> Result<Self> {
        rule::Rule::named(text, context).map(Self)
    }

    /// The automaton over a group, with the counts B3/S234. Row a, column b of `table` holds a * b, as in a file for
    /// `--group`. For other counts or another fold, add them to its text.
    ///
    /// ```
    /// let rule = dihedra::Rule::of_group("0 1 2\n1 2 0\n2 0 1")?;
    /// assert_eq!(format!("{rule}/B2/S1V").parse::<dihedra::Rule>()?.to_string(), "Z3/B2/S1V");
    /// # Ok::<(), dihedra::Error>(())
    /// ```
    pub fn of_group(table: &str) -> Result<Self> {
        let group = rule::Group::from_printed(table)?;
        Ok(Self(rule::Rule::Group(rule::GroupRule::standard(group))))
    }

    /// How many states a cell has, from 2 to 256. State 0 is dead.
    pub fn states(&self) -> u16 {
        self.0.states()
    }

    /// Whether it is a table or a tree, as Golly's `.rule` files hold.
    pub fn is_table(&self) -> bool {
        self.0.as_table().is_some()
    }
}

impl From<rule::Rule> for Rule {
    fn from(rule: rule::Rule) -> Self {
        Self(rule)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(text.parse()?))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
