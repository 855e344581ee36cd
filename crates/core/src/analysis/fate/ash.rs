//! Cells that have settled: groups that each repeat alone, and that never meet.
//!
//! The search's finder may answer "not yet" and look again. Here the generation matters, so groups that come near
//! each other are stepped together to see whether they really meet.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::course::pattern_in;
use super::orbit::{Orbit, Orbits};
use crate::analysis::objects::{MAX_PERIOD, Sets, clusters, objects_within_limit, range_of};
use crate::analysis::recurrence::Trajectory;
use crate::grid::{Cells, Rect};
use crate::rule::Rule;

/// The generations in which two groups could still meet.
const FUTURE: RangeInclusive<i64> = 0..=1 << 52;

/// The most cells that are stepped to see whether groups meet.
const MEETING_ALLOWANCE: u64 = 1 << 25;

/// Limits on the work of deciding whether cells have settled.
#[derive(Clone, Copy)]
pub struct Effort {
    max_period: u64,
    /// The cells that may be stepped.
    allowance: u64,
    /// Whether to look for objects whose parts lie far apart, such as a glider in a loop.
    is_thorough: bool,
}

impl Effort {
    /// A quick check. It finds common objects, and gives up soon if the cells are still chaotic.
    pub const GLANCE: Self = Self {
        max_period: MAX_PERIOD,
        allowance: 1 << 16,
        is_thorough: false,
    };

    pub fn thorough(max_period: u64, population: u64) -> Self {
        Self {
            max_period,
            allowance: (16 * population)
                .saturating_mul(max_period)
                .clamp(1 << 20, 1 << 25),
            is_thorough: true,
        }
    }
}

struct Group {
    cells: Cells,
    bounds: Rect,
    /// A group that does not repeat is joined with all the groups within this distance, and tried again.
    margin: i64,
}

impl Group {
    fn of(rule: &Rule, cells: Cells) -> Self {
        Self {
            bounds: cells.bounds().unwrap_or_default(),
            cells,
            margin: 4 * range_of(rule),
        }
    }

    fn joined(rule: &Rule, parts: &[Self]) -> Self {
        let runs = parts.iter().flat_map(|part| part.cells.runs()).copied();
        Self::of(rule, Cells::from_unordered(runs.collect()))
    }
}

/// Settled cells. Generation 0 is the one in which they were found, which is an even one of the pattern's.
pub struct Ash {
    rule: Rule,
    /// In order of speed, and then from left to right.
    orbits: Vec<Orbit>,
}

impl Ash {
    pub fn of(rule: &Rule, cells: &Cells, effort: Effort) -> Option<Self> {
        let mut finder = Orbits::new(rule, effort.max_period, effort.allowance);
        let touching = clusters(cells, 2 * range_of(rule));
        let mut waiting: Vec<Group> = touching.into_iter().map(|cells| Group::of(rule, cells)).collect();
        let mut repeating = Vec::new();
        let mut allowance = MEETING_ALLOWANCE;
        loop {
            find_orbits(rule, waiting, &mut repeating, &mut finder, effort)?;
            let key = |Orbit { trajectory, .. }: &Orbit| {
                [trajectory.speed[0], trajectory.speed[1], trajectory.low[0]]
            };
            repeating.sort_by(|a, b| {
                key(&a.1)
                    .partial_cmp(&key(&b.1))
                    .unwrap_or(std::cmp::Ordering::Equal)
            });
            let orbits = repeating.iter().map(|(_, orbit)| orbit.clone()).collect();
            let ash = Self {
                rule: rule.clone(),
                orbits,
            };
            let mut pairs = ash.neighbours();
            if pairs.is_empty() {
                match ash.a_meeting(&mut allowance)? {
                    None => return Some(ash),
                    // They may be parts of one object.
                    Some((generation, pair)) if effort.is_thorough && generation < effort.max_period => {
                        pairs.push(pair)
                    }
                    Some(_) => return None,
                }
            }
            waiting = take_joined(rule, &mut repeating, &pairs);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.orbits.is_empty()
    }

    /// Whether anything in it moves.
    pub fn has_ships(&self) -> bool {
        self.orbits.iter().any(|orbit| orbit.trajectory.is_moving())
    }

    /// The cells in a past or future generation, if no group ever met another.
    pub fn cells_in(&self, generation: i64) -> Cells {
        self.orbits
            .iter()
            .flat_map(|orbit| orbit.cells_in(generation))
            .collect()
    }

    pub fn population_in(&self, generation: i64) -> u64 {
        self.orbits
            .iter()
            .map(|orbit| orbit.population_in(generation))
            .sum()
    }

    /// Apgcodes and counts, the commonest first. None if a group is too large to split into its objects.
    pub fn census(&self) -> Option<Vec<(String, u64)>> {
        let mut cycles = FxHashMap::default();
        for orbit in &self.orbits {
            cycles
                .entry(Rc::as_ptr(&orbit.cycle))
                .or_insert((&orbit.cycle, 0))
                .1 += 1;
        }
        let mut counts = FxHashMap::<String, u64>::default();
        for (cycle, copies) in cycles.into_values() {
            for object in objects_within_limit(&self.rule, &cycle.phases)? {
                *counts.entry(object.apgcode.to_string()).or_default() += copies;
            }
        }
        let mut census: Vec<_> = counts.into_iter().collect();
        census.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        Some(census)
    }

    /// The generation, no earlier than `earliest`, after the last in which two groups would have met if run backwards.
    pub fn undisturbed_since(&self, mut earliest: i64) -> Option<i64> {
        let mut allowance = MEETING_ALLOWANCE;
        for [a, b] in self.passing() {
            if let Some(near) = self.orbits[a].nearness(&self.orbits[b], &(earliest..=-1)) {
                let met = self.meeting([a, b], &near, near.clone().rev(), &mut allowance)?;
                earliest = met.map_or(earliest, |generation| generation + 1);
            }
        }
        Some(earliest)
    }

    /// The pairs that have the same speed and stay close. Only running them together shows whether they interact.
    fn neighbours(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for (a, one) in self.orbits.iter().enumerate() {
            let later = self.orbits.iter().enumerate().skip(a + 1);
            let in_reach = later.take_while(|(_, Orbit { trajectory, .. })| {
                trajectory.has_same_speed(&one.trajectory)
                    && trajectory.low[0] <= one.trajectory.high[0] + Trajectory::CLEARANCE
            });
            let near = in_reach.filter(|(_, other)| {
                one.nearness(other, &FUTURE).is_some() && !(one.is_still() && other.is_still())
            });
            pairs.extend(near.map(|(b, _)| [a, b]));
        }
        pairs
    }

    /// The pairs whose speeds differ.
    fn passing(&self) -> impl Iterator<Item = [usize; 2]> {
        self.orbits.iter().enumerate().flat_map(|(a, one)| {
            let faster = self
                .orbits
                .partition_point(|other| other.trajectory.speed <= one.trajectory.speed);
            (faster..self.orbits.len()).map(move |b| [a, b])
        })
    }

    /// A generation in which two groups will meet, and the pair. The outer `None` means that the allowance ran out.
    fn a_meeting(&self, allowance: &mut u64) -> Option<Option<(u64, [usize; 2])>> {
        for [a, b] in self.passing() {
            if let Some(near) = self.orbits[a].nearness(&self.orbits[b], &FUTURE)
                && let Some(generation) = self.meeting([a, b], &near, near.clone(), allowance)?
            {
                return Some(Some((generation as u64, [a, b])));
            }
        }
        Some(None)
    }

    /// The first of `generations` in which the pair and the groups near it interact. The outer `None` means that the
    /// allowance ran out.
    fn meeting(
        &self,
        pair: [usize; 2],
        near: &RangeInclusive<i64>,
        generations: impl Iterator<Item = i64>,
        allowance: &mut u64,
    ) -> Option<Option<i64>> {
        *allowance = allowance.checked_sub(self.orbits.len() as u64)?;
        let is_beside = |orbit: &&Orbit| {
            pair.iter()
                .any(|&one| self.orbits[one].nearness(orbit, near).is_some())
        };
        let present: Vec<&Orbit> = self.orbits.iter().filter(is_beside).collect();
        let cells_in = |generation| -> Cells {
            present
                .iter()
                .flat_map(|orbit| orbit.cells_in(generation))
                .collect()
        };
        for generation in generations {
            let mut together = pattern_in(&self.rule, &cells_in(generation), generation % 2 != 0)?;
            *allowance = allowance.checked_sub(together.population())?;
            together.can_step().then(|| together.step())?;
            if together.cells() != cells_in(generation + 1) {
                return Some(Some(generation));
            }
        }
        Some(None)
    }
}

/// Moves every group to `repeating`. One that does not repeat may be a part of an object, so it is joined with its
/// neighbours and tried again. `None` if that fails too.
fn find_orbits(
    rule: &Rule,
    mut waiting: Vec<Group>,
    repeating: &mut Vec<(Group, Orbit)>,
    finder: &mut Orbits,
    effort: Effort,
) -> Option<()> {
    let widest = if effort.is_thorough {
        i64::MAX
    } else {
        12 * range_of(rule)
    };
    while let Some(group) = waiting.pop() {
        if let Some(orbit) = finder.of(&group.cells) {
            repeating.push((group, orbit));
            continue;
        }
        let mut margin = group.margin;
        let mut parts = Vec::new();
        while parts.is_empty() {
            if margin > widest || finder.allowance == 0 || (waiting.is_empty() && repeating.is_empty()) {
                return None;
            }
            let around = group.bounds.grown(margin);
            let is_near = |other: &Group| other.bounds.intersection(around).is_some();
            parts.extend(waiting.extract_if(.., |other| is_near(other)));
            parts.extend(
                repeating
                    .extract_if(.., |other| is_near(&other.0))
                    .map(|other| other.0),
            );
            margin *= 3;
        }
        parts.push(group);
        waiting.push(Group {
            margin,
            ..Group::joined(rule, &parts)
        });
    }
    Some(())
}

/// Takes the groups that `pairs` names out of `repeating`, and joins those that a chain of pairs links.
fn take_joined(rule: &Rule, repeating: &mut Vec<(Group, Orbit)>, pairs: &[[usize; 2]]) -> Vec<Group> {
    let mut sets = Sets::new(repeating.len());
    pairs.iter().for_each(|&[a, b]| sets.join(a, b));
    let (numbers, count) = sets.numbered();
    let mut linked: Vec<Vec<_>> = (0..count).map(|_| Vec::new()).collect();
    for (one, number) in repeating.drain(..).zip(numbers) {
        linked[number].push(one);
    }
    let (alone, linked): (Vec<_>, Vec<_>) = linked.into_iter().partition(|set| set.len() == 1);
    repeating.extend(alone.into_iter().flatten());
    let joined = |set: Vec<(Group, Orbit)>| {
        let parts: Vec<Group> = set.into_iter().map(|(group, _)| group).collect();
        Group::joined(rule, &parts)
    };
    linked.into_iter().map(joined).collect()
}
