//! Picks out what the GPU does not know yet among a soup's groups. Most of them it does know, so the threads that
//! examine soups do this, and the one that teaches gets only the rest.

use dihedra_core::analysis::{Sighting, are_independent};
use dihedra_core::grid::Point;
use dihedra_core::rule::Rule;

use super::examiner::Examined;
use crate::gpu::{ShapeTable, SharedShapes};

#[derive(Default)]
pub struct Lesson {
    /// Each new group, with its labels.
    pub groups: Vec<(Vec<u32>, Sighting)>,
    /// If there are any, the known groups that could pair with them, each with its shape.
    pub partners: Vec<(u32, Sighting)>,
    /// The labels of each new pair of known shapes that do not affect each other.
    pub pairs: Vec<[u32; 2]>,
}

impl Lesson {
    /// Takes the sightings out of `examined`.
    pub fn of(examined: &mut Examined, rule: &Rule, shapes: &SharedShapes) -> Self {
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
        let unknown = unknown_pairs(&table, &simple);
        // Running the pairs takes a while, and the teacher may be waiting for the table.
        drop(table);
        lesson.pairs = independent(rule, unknown).collect();
        if !lesson.groups.is_empty() {
            lesson.partners = simple;
        }
        lesson
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.pairs.is_empty()
    }
}

pub struct Pair<'a> {
    first: &'a Sighting,
    second: &'a Sighting,
    offset: Point,
    labels: [u32; 2],
}

/// Each oscillator with each group that comes near it, unless the table has that pair. A group comes with its shape.
pub fn unknown_pairs<'a>(table: &ShapeTable, groups: &'a [(u32, Sighting)]) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    // The GPU takes no soup with more groups, and their pairs would be slow to go through.
    if groups.len() > ShapeTable::MOST_GROUPS || !table.has_room_for(0, 2) {
        return pairs;
    }
    let course = |group: &Sighting| group.cycle.trajectory.moved(group.corner);
    for (first_shape, first) in groups.iter().filter(|(_, group)| group.cycle.period > 1) {
        for (second_shape, second) in groups {
            if std::ptr::eq(first, second) || !course(first).ever_comes_near(&course(second)) {
                continue;
            }
            let offset = Point::new(second.corner.x - first.corner.x, second.corner.y - first.corner.y);
            let labels = ShapeTable::spell_pair(*first_shape, *second_shape, offset);
            if table.find(&labels).is_none() {
                pairs.push(Pair {
                    first,
                    second,
                    offset,
                    labels,
                });
            }
        }
    }
    pairs
}

/// The labels of the pairs whose groups do not affect each other.
pub fn independent(rule: &Rule, pairs: Vec<Pair<'_>>) -> impl Iterator<Item = [u32; 2]> {
    let is_independent =
        move |pair: &Pair| are_independent(rule, &pair.first.cycle, &pair.second.cycle, pair.offset);
    pairs.into_iter().filter(is_independent).map(|pair| pair.labels)
}
