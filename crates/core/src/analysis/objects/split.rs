//! Splits a periodic group into its objects: the smallest parts that would do just the same alone.
//!
//! So two blocks side by side are two objects, and the two halves of an aircraft carrier, neither of which
//! lasts alone, are one.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clusters::Sets;
use crate::analysis::identify::{Identity, Limits, identify};
use crate::analysis::small_pattern::SmallPattern;
use crate::grid::{Cells, Point};
use crate::rule::Rule;

/// An object, and the corner of the box around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub apgcode: Arc<str>,
    pub at: Point,
}

/// One generation's live cells, in reading order.
pub type Phase = Vec<(Point, u8)>;

/// The apgcodes of the objects met so far, by their cells from the corner of their box.
pub type Names = FxHashMap<Vec<(i64, i64, u8)>, Arc<str>>;

/// With more pieces than this, there are too many ways to halve them, so single ones are split off, and then
/// those that need each other are gathered.
const FEW_PIECES: usize = 10;

/// The most work for one split: the cells of all phases, times the number of pieces or the cells of a neighbourhood.
const MOST_WORK: u64 = 1 << 27;

/// A cycle whose cells are sorted into pieces: cells that touch, or that give rise to each other.
struct Pieces<'a> {
    rule: Rule,
    phases: &'a [Phase],
    /// Where each phase starts in `piece_of`. The last phase is the first again.
    starts: Vec<usize>,
    piece_of: Vec<usize>,
    count: usize,
}

/// The rule's range. The distances at which cells are grouped are multiples of it.
pub fn range_of(rule: &Rule) -> i64 {
    rule.range().map_or(1, i64::from)
}

/// `phases` is one whole period and then the first phase again, which may have moved.
pub fn objects_in(rule: &Rule, phases: &[Phase], names: &mut Names) -> Option<Vec<Found>> {
    objects_of(&Pieces::new(rule, phases), names)
}

/// Whether phases that were split into so many `objects` could be split in no other way, however they were turned.
pub fn has_one_split(rule: &Rule, phases: &[Phase], objects: usize) -> bool {
    let pieces = Pieces::new(rule, phases).count;
    objects == pieces || objects == 1 && pieces <= FEW_PIECES
}

/// As [`objects_in`], or None if that would take more than seconds.
pub fn objects_within_limit(rule: &Rule, phases: &[Phase]) -> Option<Vec<Found>> {
    let cells: u64 = phases.iter().map(|phase| phase.len() as u64).sum();
    let is_within = |work_a_cell: u64| cells.saturating_mul(work_a_cell) <= MOST_WORK;
    let neighbourhood = (2 * range_of(rule) as u64 + 1).pow(2);
    let pieces = is_within(neighbourhood).then(|| Pieces::new(rule, phases))?;
    is_within(pieces.count as u64).then(|| objects_of(&pieces, &mut Names::default()))?
}

fn objects_of(pieces: &Pieces, names: &mut Names) -> Option<Vec<Found>> {
    let limits = Limits {
        generations: Limits::DEFAULT.generations.max(pieces.phases.len() as u64),
        ..Limits::DEFAULT
    };
    let all: Vec<usize> = (0..pieces.count).collect();
    let mut whole = Vec::new();
    let mut waiting = Vec::new();
    if all.iter().all(|&piece| pieces.stand_alone(&[piece])) {
        whole.extend(all.into_iter().map(|piece| vec![piece]));
    } else {
        waiting.push(all);
    }
    while let Some(part) = waiting.pop() {
        match pieces.halved(&part) {
            Some(halves) => waiting.extend(halves),
            None if part.len() <= FEW_PIECES => whole.push(part),
            None => match pieces.gathered(&part) {
                parts if parts.len() > 1 => waiting.extend(parts),
                _ => whole.push(part),
            },
        }
    }
    let named = |part: &Vec<usize>| {
        let cells: Cells = pieces.cells(part, 0).collect();
        let corner = pieces.rule.lattice().aligned(cells.bounds()?.corner());
        let shape = pieces
            .cells(part, 0)
            .map(|(at, state)| (at.x - corner.x, at.y - corner.y, state));
        let apgcode = match names.entry(shape.collect()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => match identify(&pieces.rule, &cells, limits).ok()? {
                Identity::Periodic { object, .. } => new.insert(object.apgcode.into()).clone(),
                _ => return None,
            },
        };
        Some(Found { apgcode, at: corner })
    };
    whole.iter().map(named).collect()
}

impl<'a> Pieces<'a> {
    fn new(rule: &Rule, phases: &'a [Phase]) -> Self {
        let mut starts = Vec::new();
        let mut total = 0;
        for phase in &phases[..phases.len() - 1] {
            starts.push(total);
            total += phase.len();
        }
        starts.push(0);
        let mut sets = Sets::new(total);
        let range = range_of(rule);
        for now in 1..phases.len() {
            for (then, down) in [now - 1, now]
                .into_iter()
                .flat_map(|then| (-range..=range).map(move |down| (then, down)))
            {
                // Both lists are in reading order, so the first cell that can be near only moves on.
                let others = &phases[then];
                let mut first = 0;
                for (index, &(at, _)) in phases[now].iter().enumerate() {
                    let is_before = |other: usize, x| {
                        others
                            .get(other)
                            .is_some_and(|(near, _)| (near.y, near.x) < (at.y + down, x))
                    };
                    while is_before(first, at.x - range) {
                        first += 1;
                    }
                    for other in (first..).take_while(|&other| is_before(other, at.x + range + 1)) {
                        sets.join(starts[now] + index, starts[then] + other);
                    }
                }
            }
        }
        let (piece_of, count) = sets.numbered();
        Self {
            rule: rule.clone(),
            phases,
            starts,
            piece_of,
            count,
        }
    }

    /// The cells of some pieces in one phase. `part` is sorted.
    fn cells(&self, part: &[usize], phase: usize) -> impl Iterator<Item = (Point, u8)> {
        let cells = self.phases[phase]
            .iter()
            .zip(&self.piece_of[self.starts[phase]..]);
        cells
            .filter(|(_, piece)| part.binary_search(piece).is_ok())
            .map(|(&cell, _)| cell)
    }

    /// The first phase in which some pieces differ when run alone, and the cells that they then have.
    fn first_difference(&self, part: &[usize]) -> Option<(usize, Phase)> {
        let Ok(mut alone) = SmallPattern::new(&self.rule, &self.cells(part, 0).collect()) else {
            return Some((1, Phase::new()));
        };
        (1..self.phases.len()).find_map(|phase| {
            alone.step();
            (!alone.live().eq(self.cells(part, phase))).then(|| (phase, alone.live().collect()))
        })
    }

    fn stand_alone(&self, part: &[usize]) -> bool {
        self.first_difference(part).is_none()
    }

    /// The other pieces that `part` depends on: those next to the first cells that differ when it runs alone. `None` if
    /// none differ.
    fn needed_by(&self, part: &[usize]) -> Option<impl Iterator<Item = usize>> {
        let (phase, alone) = self.first_difference(part)?;
        let key = |(at, state): (Point, u8)| (at.x, at.y, state);
        let alone: FxHashSet<_> = alone.into_iter().map(key).collect();
        let together: FxHashSet<_> = self.cells(part, phase).map(key).collect();
        let range = range_of(&self.rule);
        let around = |&(x, y, _): &(i64, i64, u8)| {
            (x - range..=x + range).flat_map(move |x| (y - range..=y + range).map(move |y| (x, y)))
        };
        let beside: FxHashSet<_> = alone.symmetric_difference(&together).flat_map(around).collect();
        let before = self.phases[phase - 1]
            .iter()
            .zip(&self.piece_of[self.starts[phase - 1]..]);
        Some(before.filter_map(move |((at, _), &piece)| beside.contains(&(at.x, at.y)).then_some(piece)))
    }

    /// Parts that each stand alone, made by joining each piece to those that it needs. `part` stands alone.
    fn gathered(&self, part: &[usize]) -> Vec<Vec<usize>> {
        let mut parts: Vec<Vec<usize>> = part.iter().map(|&piece| vec![piece]).collect();
        let mut sets = Sets::new(part.len());
        loop {
            let mut all_stand_alone = true;
            for (own, needed) in parts
                .iter()
                .filter_map(|own| Some((own[0], self.needed_by(own)?)))
            {
                all_stand_alone = false;
                let place = |piece| part.binary_search(&piece).ok();
                for (own, other) in needed.filter_map(|other| place(own).zip(place(other))) {
                    sets.join(own, other);
                }
            }
            let (numbers, count) = sets.clone().numbered();
            if all_stand_alone {
                return parts;
            } else if count == parts.len() {
                return vec![part.to_vec()];
            }
            parts = vec![Vec::new(); count];
            part.iter()
                .zip(numbers)
                .for_each(|(&piece, number)| parts[number].push(piece));
        }
    }

    /// Two halves that each stand alone, the first as small as it can be.
    fn halved(&self, part: &[usize]) -> Option<[Vec<usize>; 2]> {
        let split_by = |chosen: &dyn Fn(usize) -> bool| {
            let half = |side| {
                (0..part.len())
                    .filter(|&i| chosen(i) == side)
                    .map(|i| part[i])
                    .collect()
            };
            let halves: [Vec<usize>; 2] = [true, false].map(half);
            halves.iter().all(|half| self.stand_alone(half)).then_some(halves)
        };
        if part.len() > FEW_PIECES {
            return (0..part.len()).find_map(|single| split_by(&|index| index == single));
        }
        let choices = |size| (1..1_u32 << part.len()).filter(move |choice| choice.count_ones() == size);
        (1..=part.len() as u32 / 2)
            .flat_map(choices)
            .find_map(|choice| split_by(&|index| choice >> index & 1 == 1))
    }
}
