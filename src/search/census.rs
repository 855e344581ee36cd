//! The counts of a search, and the soups that they cover.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dihedra_core::blocking::uninterrupted;
use dihedra_core::error::{Error, Hint, Result};
use rayon::prelude::*;

use super::fate::Fate;
use super::ranges::Ranges;
use super::recipe::Recipe;
use super::records::Records;

/// Where an object was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    /// The soup's number.
    pub index: u64,
    /// When the soup was examined.
    pub generation: u64,
    /// The top row of the object's box.
    pub y: i64,
    /// Its leftmost column.
    pub x: i64,
}

/// What a census knows of one kind of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// How many were found.
    pub count: u64,
    /// The first one, by the number of its soup.
    pub sample: Sample,
}

/// The objects that a search has counted, and the soups that they came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    /// What was searched.
    pub recipe: Recipe,
    /// The numbers of the soups that are counted.
    pub soups: Ranges,
    /// How many soups the whole search has, over all shards.
    pub planned: u64,
    /// The generations of all the soups, added up.
    pub generations: u64,
    /// How many were given up at a limit.
    pub unsettled: u64,
    /// The lowest number of an unsettled soup.
    pub first_unsettled: Option<u64>,
    /// How many of the objects came from unsettled soups.
    pub thrown_off: u64,
    /// By apgcode.
    pub objects: BTreeMap<String, Tally>,
    /// The soups that stand out.
    pub records: Records,
}

impl Census {
    /// A census of no soups.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            soups: Ranges::default(),
            planned: 0,
            generations: 0,
            unsettled: 0,
            first_unsettled: None,
            thrown_off: 0,
            objects: BTreeMap::new(),
            records: Records::default(),
        }
    }

    /// Adds to the count of an object that has a sample.
    pub(super) fn add_more_of(&mut self, apgcode: &str, count: u64) {
        let tally = self
            .objects
            .get_mut(apgcode)
            .expect("an earlier soup has listed it");
        tally.count = tally.count.saturating_add(count);
    }

    /// The caller adds its number to `soups`.
    pub(super) fn add_fate(&mut self, fate: &Fate) {
        self.records.add(fate);
        let &Fate {
            index, generation, ..
        } = fate;
        self.generations = self.generations.saturating_add(generation);
        if !fate.settled {
            self.add_unsettled(1, Some(index), fate.objects.len() as u64);
        }
        for found in &fate.objects {
            let sample = Sample {
                index,
                generation,
                x: found.at.x,
                y: found.at.y,
            };
            self.add_objects(&found.apgcode, Tally { count: 1, sample });
        }
    }

    fn add_unsettled(&mut self, count: u64, first: Option<u64>, thrown_off: u64) {
        self.unsettled = self.unsettled.saturating_add(count);
        self.first_unsettled = self.first_unsettled.into_iter().chain(first).min();
        self.thrown_off = self.thrown_off.saturating_add(thrown_off);
    }

    fn add_objects(&mut self, apgcode: &str, more: Tally) {
        match self.objects.get_mut(apgcode) {
            Some(Tally { count, sample }) => {
                *count = count.saturating_add(more.count);
                *sample = more.sample.min(*sample);
            }
            None => drop(self.objects.insert(apgcode.to_owned(), more)),
        }
    }

    /// Runs the longest-lived soups again, to find just when they settled.
    pub(super) fn find_lifespans(&mut self) {
        let recipe = &self.recipe;
        let unknown = self
            .records
            .longest
            .par_iter_mut()
            .filter(|record| record.lifespan.is_none());
        uninterrupted(|| {
            unknown.for_each(|record| record.lifespan = recipe.lifespan_of(record.index, record.generation))
        });
    }

    /// How often the object with this apgcode was found.
    pub fn count_of(&self, apgcode: &str) -> u64 {
        self.objects.get(apgcode).map_or(0, |tally| tally.count)
    }

    /// Each object's apgcode and tally, the commonest first.
    pub fn ranked(&self) -> Vec<(&str, Tally)> {
        let mut ranked: Vec<_> = self
            .objects
            .iter()
            .map(|(code, &tally)| (code.as_str(), tally))
            .collect();
        ranked.sort_by_key(|&(_, tally)| Reverse(tally.count));
        ranked
    }

    /// Adds up parts of one search, each with its name for messages. A part whose soups the larger parts
    /// already cover adds nothing, so a repeated shard or an old checkpoint does no harm.
    pub fn merged(mut parts: Vec<(String, Self)>) -> Result<Self> {
        parts.sort_by_key(|(_, part)| Reverse(part.soups.count()));
        let mut parts = parts.into_iter();
        let (first, mut whole) = parts
            .next()
            .ok_or_else(|| Error::input("there is no census to merge"))?;
        for (name, part) in parts {
            if part.recipe != whole.recipe {
                let (its, other) = (&part.recipe, &whole.recipe);
                return Err(
                    Error::input(format!("it is of another search ({its}) than {first} ({other})")).at(name),
                );
            }
            whole.planned = whole.planned.max(part.planned);
            let soups: Ranges = whole.soups.iter().chain(part.soups.iter()).collect();
            match soups.count() - whole.soups.count() {
                0 => continue,
                new if new == part.soups.count() => whole.soups = soups,
                _ => {
                    let problem = "some of its soups are in the other files and some are not, so its counts \
                                   cannot be added";
                    return Err(Error::input(problem).with_hint(Hint::MatchingShards).at(name));
                }
            }
            whole.generations = whole.generations.saturating_add(part.generations);
            whole.add_unsettled(part.unsettled, part.first_unsettled, part.thrown_off);
            whole.records.merge(&part.records);
            part.objects
                .iter()
                .for_each(|(apgcode, &tally)| whole.add_objects(apgcode, tally));
        }
        Ok(whole)
    }
}
