//! Teaches the GPU the shapes that the host has seen, so that no rule's objects need to be listed.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use dihedra_core::analysis::{Cycle, Sighting, SmallPattern, Trajectory};
use dihedra_core::grid::{Cells, Point};
use dihedra_core::rule::Rule;
use rustc_hash::FxHashMap;

use super::census::Tally;
use super::examiner::Examiner;
use crate::gpu::soup_batch::{ROUND, ROUNDS_PER_CYCLE, ShapeFacts, ShapeKey, ShapeTable};

/// A ship that takes more cycles than this to have the same shape again is never lifted.
const MOST_CYCLES: usize = 32;

/// A longer period has too many phases to teach them all at once.
const LONGEST_WITH_IMAGES: u64 = 256;

struct Entry {
    key: ShapeKey,
    /// Its `later` counts from the lesson's first entry, which is 1.
    facts: ShapeFacts,
    /// It has the entry's objects, and if that is a ship also its cells.
    cycle: Arc<Cycle>,
}

/// A group that the GPU could not count, and then the shapes that are taught with it.
pub struct Lesson(Vec<Entry>);

/// The first soup that may count each shape in the table, or nothing once the table is full.
type Taught = Option<FxHashMap<ShapeKey, u64>>;

/// Works out lessons, on the threads that examine soups.
#[derive(Clone)]
pub struct Syllabus(Arc<RwLock<Taught>>);

fn entry(rule: &Rule, cycle: &Arc<Cycle>, cells: &Cells, trajectory: Trajectory) -> Option<Entry> {
    Some(Entry {
        key: ShapeKey::of(cells, rule.planes())?,
        facts: ShapeFacts {
            low: trajectory.low.map(|side| side as f32),
            high: trajectory.high.map(|side| side as f32),
            travel: [cycle.travel.x as i32, cycle.travel.y as i32],
            period: cycle.period as u32,
            objects: cycle.objects.len() as u32,
            ..bytemuck::Zeroable::zeroed()
        },
        cycle: cycle.clone(),
    })
}

/// A ship's shape in each cycle until it repeats, linked to the next. None unless each is a single group.
fn flight(examiner: &Examiner, first: &Arc<Cycle>) -> Option<Vec<Entry>> {
    let rule = &examiner.recipe.rule;
    let mut entries = Vec::new();
    let mut cycle = first.clone();
    while entries.len() < MOST_CYCLES {
        let mut pattern = SmallPattern::new(rule, &cycle.cells).ok()?;
        let mut populations = [0; ROUNDS_PER_CYCLE as usize];
        for population in &mut populations {
            (0..ROUND).for_each(|_| pattern.step());
            *population = u8::try_from(pattern.population()).ok()?;
        }
        let (_, sightings) = examiner.with_finder(|finder| finder.apart(&pattern.cells()));
        let [later] = <[Sighting; 1]>::try_from(sightings).ok()?;
        if later.cycle.cells.population() != pattern.population() {
            return None;
        }
        let is_last = later.cycle.cells == first.cells;
        let mut entry = entry(rule, &cycle, &cycle.cells, cycle.trajectory)?;
        entry.facts.shift = [later.corner.x as i32, later.corner.y as i32];
        entry.facts.populations = bytemuck::cast(populations);
        entry.facts.later = if is_last { 1 } else { entries.len() as u32 + 2 };
        entries.push(entry);
        if is_last {
            return Some(entries);
        }
        cycle = later.cycle;
    }
    None
}

impl Syllabus {
    /// For those groups of soup number `index` that the GPU could not have counted.
    pub fn lessons(&self, examiner: &Examiner, index: u64, sightings: &[Sighting]) -> Vec<Lesson> {
        let rule = &examiner.recipe.rule;
        let mut new: Vec<Entry> = Vec::new();
        if let Some(taught) = &*self.0.read().unwrap_or_else(PoisonError::into_inner) {
            for Sighting { cycle, .. } in sightings {
                let own = entry(rule, cycle, &cycle.cells, cycle.trajectory);
                new.extend(own.filter(|own| {
                    taught.get(&own.key).is_none_or(|&first| first > index)
                        && new.iter().all(|other| other.key != own.key)
                }));
            }
        }
        let lesson = |own: Entry| {
            let cycle = own.cycle.clone();
            let mut entries = vec![own];
            if cycle.trajectory.is_moving() {
                entries = flight(examiner, &cycle).unwrap_or(entries);
            } else if cycle.period <= LONGEST_WITH_IMAGES {
                let images = cycle.images(rule).into_iter();
                entries
                    .extend(images.filter_map(|(cells, trajectory)| entry(rule, &cycle, &cells, trajectory)));
            }
            Lesson(entries)
        };
        new.into_iter().map(lesson).collect()
    }
}

pub struct Teacher {
    pub syllabus: Syllabus,
    /// For each of the table's shapes, from shape 1 on.
    cycles: Vec<Arc<Cycle>>,
}

impl Teacher {
    pub fn new() -> Self {
        Self {
            syllabus: Syllabus(Arc::new(RwLock::new(Some(FxHashMap::default())))),
            cycles: Vec::new(),
        }
    }

    /// It has the shape's objects, and a ship's cells.
    pub fn cycle_of(&self, shape: u32) -> &Arc<Cycle> {
        &self.cycles[shape as usize - 1]
    }

    /// The GPU keeps no samples, so a shape is counted there only in soups that come after a sample of each of its
    /// `objects`.
    pub fn teach(
        &mut self,
        table: &mut ShapeTable,
        Lesson(entries): Lesson,
        objects: &BTreeMap<String, Tally>,
    ) {
        let mut apgcodes = (entries.iter())
            .flat_map(|entry| &entry.cycle.objects)
            .map(|found| &*found.apgcode);
        let later_sample = |first: u64, apgcode| Some(first.max(objects.get(apgcode)?.sample.index));
        let Some(first_soup) = apgcodes.try_fold(0, later_sample) else {
            return;
        };
        let mut taught = self.syllabus.0.write().unwrap_or_else(PoisonError::into_inner);
        if !table.has_room_for(entries.len()) {
            *taught = None;
        }
        // Another soup may have brought the same lesson.
        let is_new = |taught: &&mut FxHashMap<ShapeKey, u64>| {
            taught
                .get(&entries[0].key)
                .is_none_or(|&first| first > first_soup)
        };
        let Some(taught) = taught.as_mut().filter(is_new) else {
            return;
        };
        let before_first = table.next_number() - 1;
        for Entry {
            key,
            mut facts,
            cycle,
        } in entries
        {
            facts.first_soup = [first_soup as u32, (first_soup >> 32) as u32];
            if facts.later != 0 {
                facts.later += before_first;
            }
            table.add(&key, facts);
            taught.insert(key, first_soup);
            self.cycles.push(cycle);
        }
    }
}

/// The cells of a ship, some generations after its corner was at this one.
pub fn ship_after(rule: &Rule, ship: &Cycle, corner: Point, generations: u64) -> Cells {
    let mut pattern = SmallPattern::new(rule, &ship.cells).expect("it has been run before");
    (0..generations % ship.period).for_each(|_| pattern.step());
    let periods = (generations / ship.period) as i64;
    let mut cells = pattern.cells();
    cells.translate(Point::new(
        corner.x + periods * ship.travel.x,
        corner.y + periods * ship.travel.y,
    ));
    cells
}
