//! What the tests of several crates share. None of it needs a GPU.

pub mod defaults;
pub mod fuzz;
pub mod patterns;
pub mod repository;

use dihedra_core::grid::{Cells, Point, Size, Soup};
use dihedra_core::pattern::library;
use dihedra_core::rule::Rule;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

pub fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

pub fn random(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

pub fn one_of<T: Clone>(random: &mut StdRng, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())].clone()
}

pub fn soup(rule: &Rule, size: Size, seed: u64) -> Soup {
    Soup::new(seed, rule.default_density(), size.centred())
}

/// A built-in pattern with its corner at `corner`.
pub fn pattern_at(name: &str, corner: Point) -> Cells {
    let mut cells = library::find(name).unwrap().cells;
    cells.translate(corner);
    cells
}
