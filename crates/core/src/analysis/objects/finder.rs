//! Says whether cells have settled for good, and which objects they are.
//!
//! Settled means proved: the cells fall into groups that each repeat when run alone, and whose trajectories never
//! come near enough to share a neighbour.

use std::sync::{Arc, OnceLock};

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::clusters::clusters;
use super::cycle::{Cycle, MAX_PERIOD};
use super::explosion::{ISOLATION, MOST_ISOLATED_CELLS};
use super::groups::{GROUPING_GENERATIONS, groups};
use super::split::{Found, Names, range_of};
use crate::analysis::recurrence::Trajectory;
use crate::analysis::small_pattern::box_around;
use crate::grid::{Cells, Point, Rect};
use crate::rule::Rule;

/// Cells this near share a neighbour. This and the distances below are in multiples of the rule's range.
const TOUCHING: i64 = 2;

/// A group that does not repeat may be part of an object, like the moving part of a queen bee shuttle. It is
/// tried again with all that lies within each of these distances.
const WIDENINGS: [i64; 2] = [4, 12];

/// The same for cells that will not be seen in another phase. A shuttle can be far from its blocks.
const LAST_WIDENINGS: [i64; 4] = [4, 12, 18, 36];

/// The most runs of cells that are remembered, over all shapes.
const MOST_REMEMBERED: usize = 1 << 21;

/// From this period on, all the phases and turns of an oscillator are remembered together.
const LONG_PERIOD: u64 = 16;

/// Runs as (x, y, length, state), from the corner of the box around them.
type Shape = Vec<[u32; 4]>;

fn shape_of(cells: &Cells, corner: Point) -> impl Iterator<Item = [u32; 4]> {
    (cells.runs().iter()).map(move |run| {
        [
            (run.x - corner.x) as u32,
            (run.y - corner.y) as u32,
            run.len,
            run.state.into(),
        ]
    })
}

enum Known {
    Repeats(Arc<Cycle>),
    NotWithin(u64),
}

/// A group that repeats when run alone.
pub struct Sighting {
    pub cycle: Arc<Cycle>,
    pub corner: Point,
}

impl Sighting {
    /// Whether the generations that they were grouped by show all that the two ever do beside each other.
    fn is_fully_seen_beside(&self, other: &Self) -> bool {
        let is_moving = self.cycle.trajectory.is_moving() || other.cycle.trajectory.is_moving();
        !is_moving && self.cycle.period.lcm(&other.cycle.period) <= GROUPING_GENERATIONS
    }

    /// Two groups that are not open are always fully seen beside each other.
    fn is_open(&self) -> bool {
        self.cycle.trajectory.is_moving() || !GROUPING_GENERATIONS.is_multiple_of(self.cycle.period)
    }

    pub fn objects(&self) -> impl Iterator<Item = Found> {
        self.cycle.objects_at(self.corner)
    }
}

/// What [`ObjectFinder::apart`] can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Settled,
    /// A ship is heading for something.
    Colliding,
    /// Some group does not repeat alone, or stays too near another to tell.
    Unclear,
}

struct Group {
    cells: Cells,
    bounds: Rect,
    widenings: usize,
}

impl Group {
    fn new(rule: &Rule, cells: Cells) -> Self {
        Self {
            bounds: box_around(rule, &cells),
            cells,
            widenings: 0,
        }
    }

    fn joined(self, rule: &Rule, others: impl IntoIterator<Item = Self>) -> Self {
        let mut runs = self.cells.runs().to_vec();
        others
            .into_iter()
            .for_each(|other| runs.extend(other.cells.runs()));
        Self {
            widenings: self.widenings,
            ..Self::new(rule, Cells::from_unordered(runs))
        }
    }
}

struct Repeating {
    group: Group,
    cycle: Arc<Cycle>,
    trajectory: Trajectory,
}

impl Repeating {
    /// Whether the two stay so near that only running them together can tell if they meet.
    fn stays_near(&self, other: &Self, rule: &Rule) -> bool {
        let is_still = |one: &Self| one.cycle.period == 1 && !one.trajectory.is_moving();
        !(is_still(self) && is_still(other))
            && self.trajectory.has_same_speed(&other.trajectory)
            && self.trajectory.ever_comes_near(&other.trajectory)
            && (self.trajectory.is_moving() || self.footprint_touches(other, rule))
    }

    /// A large oscillator leaves room for other objects in the corners of its box.
    fn footprint_touches(&self, other: &Self, rule: &Rule) -> bool {
        let reach = TOUCHING * range_of(rule);
        let (x, y) = (
            other.group.bounds.left - self.group.bounds.left,
            other.group.bounds.top - self.group.bounds.top,
        );
        let own = self.cycle.footprint(rule).runs();
        other.cycle.footprint(rule).runs().iter().any(|run| {
            let first = own.partition_point(|own| own.y < run.y + y - reach);
            let mut level = own[first..].iter().take_while(|own| own.y <= run.y + y + reach);
            level.any(|own| own.x < run.end() + x + reach && run.x + x < own.end() + reach)
        })
    }
}

/// Finds the objects in a soup. It caches each shape's result, which saves time and changes no answer.
pub struct ObjectFinder {
    rule: Rule,
    known: FxHashMap<Shape, Known>,
    names: Names,
    remembered: usize,
    shape: Shape,
}

impl ObjectFinder {
    pub fn new(rule: &Rule) -> Self {
        Self {
            rule: rule.clone(),
            known: FxHashMap::default(),
            names: Names::default(),
            remembered: 0,
            shape: Shape::new(),
        }
    }

    /// The quick way to see that cells have settled, which the search's shaders take too. It runs each of the [`groups`] alone, and
    /// also returns those that repeat.
    pub fn apart(&mut self, cells: &Cells) -> (Verdict, Vec<Sighting>) {
        let Some(groups) = groups(&self.rule, cells) else {
            return (Verdict::Unclear, Vec::new());
        };
        let count = groups.len();
        let sighting = |cells| {
            let group = &Group::new(&self.rule, cells);
            Some(Sighting {
                cycle: self.cycle(group, MAX_PERIOD)?,
                corner: group.bounds.corner(),
            })
        };
        let sightings: Vec<_> = groups.into_iter().filter_map(sighting).collect();
        if sightings.len() < count {
            return (Verdict::Unclear, sightings);
        }
        let course = |group: &Sighting| group.cycle.trajectory.moved(group.corner);
        let mut verdict = Verdict::Settled;
        for open in sightings.iter().filter(|group| group.is_open()) {
            let others = sightings
                .iter()
                .filter(|&other| !std::ptr::eq(open, other) && !open.is_fully_seen_beside(other));
            for other in others.filter(|other| course(open).ever_comes_near(&course(other))) {
                verdict = verdict.max(match course(open).has_same_speed(&course(other)) {
                    true => Verdict::Unclear,
                    false => Verdict::Colliding,
                });
            }
        }
        (verdict, sightings)
    }

    /// All the objects, if the cells have settled into groups of at most `max_period`.
    pub fn settled(&mut self, cells: &Cells, max_period: u64) -> Option<Vec<Found>> {
        self.settled_within(cells, max_period, &WIDENINGS)
    }

    /// As [`Self::settled`], with more effort, for cells that are given up otherwise.
    pub fn settled_at_last(&mut self, cells: &Cells) -> Option<Vec<Found>> {
        self.settled_within(cells, MAX_PERIOD, &LAST_WIDENINGS)
    }

    fn settled_within(&mut self, cells: &Cells, max_period: u64, widenings: &[i64]) -> Option<Vec<Found>> {
        let mut waiting: Vec<Group> = clusters(cells, TOUCHING * range_of(&self.rule))
            .into_iter()
            .map(|cells| Group::new(&self.rule, cells))
            .collect();
        let mut repeating: Vec<Repeating> = Vec::with_capacity(waiting.len());
        while let Some(mut group) = waiting.pop() {
            let mut near = Vec::new();
            if let Some(cycle) = self.cycle(&group, max_period) {
                let corner = group.bounds.corner();
                let found = Repeating {
                    trajectory: cycle.trajectory.moved(corner),
                    group,
                    cycle,
                };
                let others: Vec<_> = repeating
                    .extract_if(.., |other| other.stays_near(&found, &self.rule))
                    .collect();
                if others.is_empty() {
                    repeating.push(found);
                    continue;
                }
                near.extend(others.into_iter().map(|other| other.group));
                group = found.group;
            }
            while near.is_empty() {
                let around = group
                    .bounds
                    .grown(widenings.get(group.widenings)? * range_of(&self.rule));
                let is_near = |other: &Group| other.bounds.intersection(around).is_some();
                near.extend(waiting.extract_if(.., |other| is_near(other)));
                near.extend(
                    repeating
                        .extract_if(.., |other| is_near(&other.group))
                        .map(|other| other.group),
                );
                group.widenings += 1;
            }
            waiting.push(group.joined(&self.rule, near));
        }
        let trajectories = || repeating.iter().map(|one| &one.trajectory);
        let collides = trajectories().filter(|ship| ship.is_moving()).any(|ship| {
            trajectories().any(|other| !ship.has_same_speed(other) && ship.ever_comes_near(other))
        });
        let objects = (repeating.iter()).flat_map(|one| one.cycle.objects_at(one.group.bounds.corner()));
        (!collides).then(|| objects.collect())
    }

    /// The objects that stand clear of everything else just now, whatever may reach them later.
    pub fn isolated(&mut self, cells: &Cells) -> Vec<Found> {
        let range = range_of(&self.rule);
        let groups = clusters(cells, ISOLATION * range);
        let small = groups
            .iter()
            .filter(|group| group.population() <= MOST_ISOLATED_CELLS * range as u64);
        small
            .filter_map(|group| self.settled(group, MAX_PERIOD))
            .flatten()
            .collect()
    }

    fn cycle(&mut self, group: &Group, max_period: u64) -> Option<Arc<Cycle>> {
        let Point { x, y } = group.bounds.corner();
        self.shape.clear();
        self.shape.extend(shape_of(&group.cells, Point { x, y }));
        match self.known.get(&self.shape) {
            Some(Known::Repeats(cycle)) => return (cycle.period <= max_period).then(|| cycle.clone()),
            Some(&Known::NotWithin(tried)) if tried >= max_period => return None,
            _ => {}
        }
        let mut cells = group.cells.clone();
        cells.translate(Point::new(-x, -y));
        let cycle = Cycle::of(&self.rule, &cells, max_period, &mut self.names).map(Arc::new);
        self.remembered += self.shape.len();
        if self.remembered > MOST_REMEMBERED {
            self.known.clear();
            self.names.clear();
            self.remembered = self.shape.len();
        }
        self.known.insert(
            self.shape.clone(),
            cycle.clone().map_or(Known::NotWithin(max_period), Known::Repeats),
        );
        cycle.inspect(|cycle| self.remember_images(cycle))
    }

    /// A lone oscillator with a long period is slow to find, and turns up in any of its many phases.
    fn remember_images(&mut self, cycle: &Cycle) {
        if cycle.period < LONG_PERIOD || cycle.objects.len() > 1 || cycle.trajectory.is_moving() {
            return;
        }
        for (cells, trajectory) in cycle.images(&self.rule) {
            let shape: Shape = shape_of(&cells, Point::default()).collect();
            self.remembered += shape.len();
            let image = Cycle {
                cells,
                trajectory,
                objects: cycle.objects.clone(),
                footprint: OnceLock::new(),
                ..*cycle
            };
            self.known.insert(shape, Known::Repeats(Arc::new(image)));
        }
    }
}
