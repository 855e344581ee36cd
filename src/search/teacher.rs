//! Teaches the GPU the shapes that the host has seen, so that no rule's objects need to be listed.

use std::sync::Arc;

use dihedra_core::analysis::{Cycle, MAX_PERIOD, ObjectFinder, Sighting, SmallPattern, is_simple};
use dihedra_core::rule::Rule;
use rustc_hash::FxHashMap;

use super::lesson::{Lesson, independent, unknown_pairs};
use super::outcome::Outcome;
use crate::gpu::{PatternBatch, ShapeFacts, ShapeTable, SharedShapes};

/// A ship that takes more rounds than this to have the same shape again stays among the cells.
const MOST_ROUNDS: usize = 32;

pub struct Teacher {
    rule: Rule,
    finder: ObjectFinder,
    /// What each of the table's shapes is, from shape 1 on.
    cycles: Vec<Arc<Cycle>>,
    /// For each kind of object, the lowest number of a soup whose outcome listed it.
    first_soups: FxHashMap<Arc<str>, u64>,
}

impl Teacher {
    pub fn new(rule: &Rule) -> Self {
        Self {
            rule: rule.clone(),
            finder: ObjectFinder::new(rule),
            cycles: Vec::new(),
            first_soups: FxHashMap::default(),
        }
    }

    pub fn cycle_of(&self, shape: u32) -> &Arc<Cycle> {
        &self.cycles[shape as usize - 1]
    }

    pub fn note(&mut self, outcome: &Outcome) {
        for found in &outcome.objects {
            let first = self
                .first_soups
                .entry(found.apgcode.clone())
                .or_insert(outcome.index);
            *first = outcome.index.min(*first);
        }
    }

    pub fn teach(&mut self, shapes: &SharedShapes, lessons: Vec<Lesson>) {
        let mut table = shapes.write();
        for Lesson {
            groups,
            mut partners,
            mut pairs,
        } in lessons
        {
            let known = partners.len();
            for (labels, sighting) in groups {
                // Another lesson may have brought the same.
                if table.find(&labels).is_none() {
                    self.add(&mut table, labels.clone(), &sighting);
                }
                let shape = table.find(&labels).filter(|&shape| table.is_simple(shape));
                partners.extend(shape.map(|shape| (shape, sighting)));
            }
            if partners.len() > known {
                pairs.extend(independent(&self.rule, unknown_pairs(&table, &partners)));
            }
            pairs.into_iter().for_each(|labels| table.add_pair(labels));
        }
    }

    fn add(&mut self, table: &mut ShapeTable, labels: Vec<u32>, sighting: &Sighting) {
        let Some(facts) = self.facts(&sighting.cycle) else {
            return;
        };
        let is_ship = sighting.cycle.trajectory.is_moving();
        let course = is_ship.then(|| self.course(table, &sighting.cycle)).flatten();
        let (cycles, shapes): (Vec<_>, Vec<_>) = course
            .unwrap_or_else(|| vec![(sighting.cycle.clone(), (labels, facts))])
            .into_iter()
            .unzip();
        if table.add_all(&shapes) {
            self.cycles.extend(cycles);
        }
    }

    /// None until each of its objects has a sample.
    fn facts(&self, cycle: &Cycle) -> Option<ShapeFacts> {
        let later_first = |first: u64, apgcode| Some(first.max(*self.first_soups.get(apgcode)?));
        Some(ShapeFacts {
            low: cycle.trajectory.low.map(|side| side as f32),
            high: cycle.trajectory.high.map(|side| side as f32),
            travel: [cycle.travel.x as i32, cycle.travel.y as i32],
            shift: [0; 2],
            first_soup: cycle
                .objects
                .iter()
                .map(|found| &found.apgcode)
                .try_fold(0, later_first)?,
            period: cycle.period as u32,
            objects: cycle.objects.len() as u32,
            population: cycle.cells.population() as u32,
            later: 0,
            is_simple: is_simple(&self.rule, cycle).into(),
            padding: 0,
        })
    }

    /// A ship's shape in each round until it repeats, linked to the next. None unless all are single new groups.
    fn course(&mut self, table: &ShapeTable, first: &Arc<Cycle>) -> Option<Vec<(Arc<Cycle>, Spelled)>> {
        let mut course = Vec::new();
        let mut cycle = first.clone();
        while course.len() < MOST_ROUNDS {
            let mut pattern = SmallPattern::new(&self.rule, &cycle.cells).ok()?;
            (0..PatternBatch::ROUND).for_each(|_| pattern.step());
            self.finder.settled(&pattern.cells(), MAX_PERIOD)?;
            let [later] = <[Sighting; 1]>::try_from(self.finder.take_sightings()).ok()?;
            if later.cycle.cells.population() != pattern.population() {
                return None;
            }
            let is_last = later.cycle.cells == first.cells;
            let facts = ShapeFacts {
                shift: [later.corner.x as i32, later.corner.y as i32],
                later: table.next_number() + if is_last { 0 } else { course.len() as u32 + 1 },
                ..self.facts(&cycle)?
            };
            let labels = table
                .spell_group(&cycle.cells)
                .filter(|labels| table.find(labels).is_none())?;
            course.push((cycle, (labels, facts)));
            if is_last {
                return Some(course);
            }
            cycle = later.cycle;
        }
        None
    }
}

/// A shape's labels and facts.
type Spelled = (Vec<u32>, ShapeFacts);
