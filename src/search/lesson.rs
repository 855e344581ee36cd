//! Picks out what the GPU does not know yet among a soup's groups. Most of them it does know, so the threads that
//! examine soups do this, and the one that teaches gets only the rest.

use super::examiner::Examined;
use crate::analysis::{Sighting, are_independent};
use crate::gpu::{ShapeTable, SharedShapes};
use crate::grid::Point;
use crate::rule::Rule;

#[derive(Default)]
pub struct Lesson {
    /// Each new group, with its labels.
    pub groups: Vec<(Vec<u32>, Sighting)>,
    /// The labels of each new pair of known shapes that do not affect each other.
    pub pairs: Vec<[u32; 2]>,
}

impl Lesson {
    /// Takes the sightings out of `examined`.
    pub fn of(examined: &mut Examined, rule: Rule, shapes: &SharedShapes) -> Self {
        let mut lesson = Self::default();
        let mut simple = Vec::new();
        let table = shapes.read();
        for sighting in std::mem::take(&mut examined.sightings) {
            let Some(labels) = table.spell_group(&sighting.cycle.cells) else {
                continue;
            };
            match table.find(&labels) {
                Some(shape) if table.is_simple(shape) => simple.push((shape, sighting)),
                None if table.has_room_for(1, labels.len()) => lesson.groups.push((labels, sighting)),
                _ => {}
            }
        }
        // The GPU takes no soup with more groups, and their pairs would be slow to go through.
        if simple.len() > ShapeTable::MOST_GROUPS || !table.has_room_for(0, 2) {
            return lesson;
        }
        let unknown: Vec<_> = near_pairs(&simple)
            .filter(|pair| table.find(&pair.labels).is_none())
            .collect();
        // Running the pairs takes a while, and the teacher may be waiting for the table.
        drop(table);
        let is_independent =
            |pair: &Pair| are_independent(rule, &pair.first.cycle, &pair.second.cycle, pair.offset);
        lesson.pairs = unknown
            .into_iter()
            .filter(is_independent)
            .map(|pair| pair.labels)
            .collect();
        lesson
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.pairs.is_empty()
    }
}

struct Pair<'a> {
    first: &'a Sighting,
    second: &'a Sighting,
    offset: Point,
    labels: [u32; 2],
}

/// Each oscillator with each group that comes near it. A group comes with its shape's number.
fn near_pairs(groups: &[(u32, Sighting)]) -> impl Iterator<Item = Pair<'_>> {
    let course = |group: &Sighting| group.cycle.trajectory.moved(group.corner);
    let oscillators = groups.iter().filter(|(_, group)| group.cycle.period > 1);
    oscillators.flat_map(move |(first_shape, first)| {
        groups.iter().filter_map(move |(second_shape, second)| {
            let is_near = !std::ptr::eq(first, second) && course(first).ever_comes_near(&course(second));
            let offset = Point::new(second.corner.x - first.corner.x, second.corner.y - first.corner.y);
            is_near.then(|| Pair {
                first,
                second,
                offset,
                labels: ShapeTable::spell_pair(*first_shape, *second_shape, offset),
            })
        })
    })
}
