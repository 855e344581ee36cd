//! Each built-in pattern does what it claims, on the reference engine.

use dihedra_core::engine::Engine;
use dihedra_core::grid::{Run, Space};
use dihedra_core::pattern::library::{self, Claim, Entry, entries};
use dihedra_core::reference::Reference;

use super::*;

struct Trial(Reference);

impl Trial {
    fn of(entry: &Entry) -> Self {
        let pattern = library::find(entry.name).unwrap();
        let rule = pattern.header.rule.unwrap();
        assert_eq!(rule.to_string(), entry.rule);
        let mut engine = Reference::new(&rule, Space::Infinite).unwrap();
        for (at, state) in pattern.cells.live() {
            engine.set_cell(at, state).unwrap();
        }
        Self(engine)
    }

    fn after(&mut self, generations: u64) -> Cells {
        self.0.step(generations).unwrap();
        let areas = self.0.occupied().unwrap();
        let patches = self.0.read(&areas).unwrap();
        let live = patches
            .iter()
            .flat_map(|patch| patch.bounds().unwrap().points().map(|at| (at, patch.get(at))));
        live.collect()
    }
}

fn holds(whole: &Cells, part: &Cells) -> bool {
    let covers = |run: &Run, at: Point| run.y == at.y && (run.x..run.end()).contains(&at.x);
    part.live()
        .all(|(at, _)| whole.runs().iter().any(|run| covers(run, at)))
}

fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    let mut cells = cells.clone();
    cells.translate(Point::new(dx, dy));
    cells
}

/// The first generation up to `limit` that has the starting shape, and how far that has moved.
fn first_return(entry: &Entry, limit: u64) -> Option<(u64, i64, i64)> {
    let mut trial = Trial::of(entry);
    let start = trial.after(0);
    (1..=limit).find_map(|generation| {
        let now = trial.after(1);
        let (from, to) = (start.bounds()?, now.bounds()?);
        let (dx, dy) = (to.left - from.left, to.top - from.top);
        (now == moved(&start, dx, dy)).then_some((generation, dx, dy))
    })
}

/// bgolly makes the long runs, which would take the reference minutes.
fn by_golly(entry: &Entry, generation: u64) -> Cells {
    let start = library::find(entry.name).unwrap();
    let file = written(Format::Rle, &start.header, &start.cells);
    read(bgolly(&file, "QuickLife", generation, "rle")).unwrap().cells
}

/// The populations from the generation before `lifespan` on.
fn populations_around(entry: &Entry, lifespan: u64) -> Vec<u64> {
    let late = by_golly(entry, lifespan - 1);
    let mut engine = Reference::new(&entry.rule.parse().unwrap(), Space::Infinite).unwrap();
    late.live()
        .for_each(|(at, state)| engine.set_cell(at, state).unwrap());
    let step = |_| {
        let population = engine.population().unwrap();
        engine.step(1).unwrap();
        population
    };
    (0..40).map(step).collect()
}

fn keeps_its_claim(entry: &Entry) -> bool {
    match entry.claim {
        Claim::StillLife => first_return(entry, 1) == Some((1, 0, 0)),
        Claim::Oscillator { period } => first_return(entry, period) == Some((period, 0, 0)),
        Claim::Spaceship { period, dx, dy } => first_return(entry, period) == Some((period, dx, dy)),
        Claim::Gun { period, growth } => {
            let mut trial = Trial::of(entry);
            let start = trial.after(0);
            (1..=3 * period).all(|generation| {
                let now = trial.after(1);
                let grown = now.population() == start.population() + generation / period * growth;
                (grown && holds(&now, &start)) == (generation % period == 0)
            })
        }
        Claim::Puffer { period, growth } => {
            // Pulsars in a trail repeat only after three of its periods.
            let [first, second, third] =
                [0, 1, 2].map(|turn| by_golly(entry, 8000 + turn * 3 * period).population());
            [second - first, third - second] == [3 * growth; 2]
        }
        Claim::Breeder => {
            let population = |generation| by_golly(entry, generation).population();
            // The spacefiller outgrows the test long before a true breeder gets going.
            let early = if population(200) > 5000 { 200 } else { 8000 };
            population(2 * early) > 3 * population(early)
        }
        Claim::Reflector { dx, dy } => {
            let mut trial = Trial::of(entry);
            let start = trial.after(0);
            let [soon, later] = [(); 2].map(|()| trial.after(240));
            let [near, far] = [&soon, &later].map(|cells| cells.outside(start.bounds().unwrap()));
            (near.population(), later.population()) == (5, start.population())
                && far == moved(&near, 60 * dx, 60 * dy)
        }
        Claim::Methuselah { lifespan, population } => {
            let counts = populations_around(entry, lifespan);
            let repeats = |counts: &[u64]| counts.iter().zip(&counts[2..]).all(|(a, b)| a == b);
            counts[1] == population && repeats(&counts[1..]) && !repeats(&counts)
        }
        Claim::Replicator { period } => {
            let mut trial = Trial::of(entry);
            let start = trial.after(0);
            let now = trial.after(period);
            let copies = (-9..=9).flat_map(|dx| (-9..=9).map(move |dy| (dx, dy)));
            now.population() == 2 * start.population()
                && copies
                    .filter(|&(dx, dy)| holds(&now, &moved(&start, dx, dy)))
                    .count()
                    == 2
        }
    }
}

#[test]
fn every_entry_keeps_its_claim() {
    let broken: Vec<_> = entries()
        .filter(|entry| !keeps_its_claim(entry))
        .map(|entry| entry.name)
        .collect();
    assert!(broken.is_empty(), "{broken:?}");
}

#[test]
fn every_name_finds_its_own_entry() {
    for entry in entries() {
        assert_eq!(
            library::find(entry.name).unwrap().header.notes.name.unwrap(),
            entry.name
        );
    }
}

#[test]
fn names_are_forgiving_and_a_miss_suggests_others() {
    assert_eq!(
        library::find("R Pentomino").unwrap().header.notes.name.unwrap(),
        "r-pentomino"
    );
    assert_refused(library::find("gun"), "did you mean glider-gun or simkin-gun?");
}
