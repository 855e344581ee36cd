//! What the tests of several crates share. None of it needs a GPU.

pub mod defaults;
pub mod fuzz;
pub mod patterns;
pub mod repository;

use std::process::Command;

use dihedra_core::grid::{Cells, Point, Size, Soup};
use dihedra_core::pattern::library;
use dihedra_core::rule::Rule;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// A Python with the tests' packages. Debian's serve only Debian's own, which need not be the first on the PATH.
pub fn python() -> Command {
    const FIND: &str = "import importlib.util as u, sys; \
                        sys.exit(not all(map(u.find_spec, ['numpy', 'matplotlib', 'pytest', 'tqdm'])))";
    let has_packages = |name: &&str| {
        let found = Command::new(name).args(["-c", FIND]).output();
        found.is_ok_and(|output| output.status.success())
    };
    let found = ["/usr/bin/python3", "python3"].into_iter().find(has_packages);
    Command::new(found.expect(
        "these tests need Python with NumPy, Matplotlib, pytest and tqdm; scripts/test installs them",
    ))
}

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

pub const BLOCK: &str = "xs4_33";
pub const BLINKER: &str = "xp2_7";
pub const GLIDER: &str = "xq4_153";

/// Library patterns, apgcodes or RLE, each with its corner.
pub fn scene(parts: &[(&str, i64, i64)]) -> Cells {
    let runs = |&(name, x, y): &(&str, i64, i64)| {
        let pattern = library::find(name).or_else(|_| patterns::read(name));
        let mut cells = pattern.unwrap().cells;
        cells.translate(Point::new(x, y));
        cells.runs().to_vec()
    };
    Cells::from_unordered(parts.iter().flat_map(runs).collect())
}
