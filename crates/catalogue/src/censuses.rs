//! The counts of the searches that were added, kept so that no soup counts twice.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use dihedra_core::error::{Error, Result};
use dihedra_core::view::grouped;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::entry::Entry;
use super::file::Catalogue;
use super::filter::{Filter, filed_under};

/// A page of the list of censuses ends once it has this many ranges of soups.
const RANGES_IN_A_PAGE: usize = 100_000;

/// Some of the soups of one search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Soups {
    /// A rule's canonical text.
    pub rule: String,
    /// Names the search. Under one rule and source, a number always stands for the same soup.
    pub source: String,
    /// The soups' numbers, in ascending ranges that do not overlap.
    pub numbers: Vec<Range<i64>>,
}

/// A census: how many of each object some soups held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    pub soups: Soups,
    /// By apgcode.
    pub objects: BTreeMap<String, i64>,
}

/// A stored census without its counts, which is enough to tell whether another catalogue needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub id: i64,
    pub soups: Soups,
    /// Whether it was sent to a server that takes no token.
    pub is_anonymous: bool,
}

/// How often the searches of an entry's rule have seen it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Sightings {
    pub count: u64,
    /// Of all those searches, whether they saw it or not.
    pub soups: u64,
    pub searches: u64,
}

impl fmt::Display for Sightings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            0 => write!(f, "never"),
            1 => write!(f, "once"),
            count => write!(f, "{} times", grouped(count)),
        }?;
        let soups = if self.soups == 1 { "soup" } else { "soups" };
        let searches = if self.searches == 1 { "search" } else { "searches" };
        write!(
            f,
            " in {} {soups}, from {} {searches}",
            grouped(self.soups),
            self.searches
        )
    }
}

impl Soups {
    fn check(&self) -> Result<()> {
        let ends = self.numbers.iter().flat_map(|range| [range.start, range.end]);
        match [0].into_iter().chain(ends).is_sorted() && !self.numbers.iter().any(Range::is_empty) {
            true => Ok(()),
            false => Err(Error::input("the ranges of its soups are out of order")),
        }
    }

    fn count(&self) -> i128 {
        let length = |range: &Range<i64>| i128::from(range.end) - i128::from(range.start);
        self.numbers.iter().map(length).sum()
    }

    fn overlaps(&self, other: &Self) -> bool {
        let is_shared = |theirs: &Range<i64>| {
            let next = self.numbers.partition_point(|ours| ours.end <= theirs.start);
            self.numbers.get(next).is_some_and(|ours| ours.start < theirs.end)
        };
        self.rule == other.rule && self.source == other.source && other.numbers.iter().any(is_shared)
    }

    /// The censuses among `stored` that one of these soups would replace, or `None` if it would be left out.
    ///
    /// A census's counts cannot be split by soup. So one that shares soups with stored ones replaces them all if it
    /// has more soups than they have together, and is left out if not.
    pub(super) fn would_replace<'a>(&self, stored: &'a [Listed]) -> Option<Vec<&'a Listed>> {
        let rivals: Vec<_> = stored
            .iter()
            .filter(|other| self.overlaps(&other.soups))
            .collect();
        let theirs: i128 = rivals.iter().map(|rival| rival.soups.count()).sum();
        (self.count() > theirs).then_some(rivals)
    }
}

impl Counts {
    pub(super) fn check(&self) -> Result<()> {
        match self.objects.values().any(|&count| count < 0) {
            true => Err(Error::input("one of its counts is below 0")),
            false => self.soups.check(),
        }
    }
}

impl Catalogue {
    /// `None` if no search of the entry's rule has been added.
    pub fn sightings(&self, entry: &Entry) -> Result<Option<Sightings>> {
        // `total` is a float, which cannot overflow as `sum` does.
        let sql = "SELECT total((SELECT count FROM census_objects WHERE census = id AND apgcode = ?)), \
                          total((SELECT total(stop - start) FROM census_soups WHERE census = id)), \
                          count(DISTINCT source) \
                   FROM censuses WHERE rule = ?";
        let values = params![entry.object.apgcode, entry.rule.to_string()];
        let mut statement = self.database.prepare_cached(sql)?;
        let (count, soups, searches): (f64, f64, u32) = statement.query_row(values, |row| row.try_into())?;
        Ok((searches > 0).then_some(Sightings {
            count: count as u64,
            soups: soups as u64,
            searches: searches.into(),
        }))
    }

    /// The ids of the censuses that pass the filter's `rule` and `after`, oldest first.
    pub(super) fn census_ids(&self, filter: &Filter) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM censuses WHERE coalesce(rule IN (?, ?, ?), true) AND coalesce(id > ?, true) ORDER BY id";
        let [a, b, c] =
            (filter.rule.as_ref()).map_or_else(Default::default, |rule| filed_under(rule).map(Some));
        let mut statement = self.database.prepare_cached(sql)?;
        let ids = statement.query_map(params![a, b, c, filter.after], |row| row.get(0))?;
        Ok(ids.collect::<rusqlite::Result<_>>()?)
    }

    /// How many censuses pass the filter's `rule` and `after`, and up to `most` of the oldest.
    pub fn census_page(&self, filter: &Filter, most: u64) -> Result<(u64, Vec<Listed>)> {
        let _snapshot = self.database.unchecked_transaction()?;
        let ids = self.census_ids(filter)?;
        let mut page = Vec::new();
        let mut ranges = 0;
        for &id in ids.iter().take(most as usize) {
            let Some(census) = listed(&self.database, id)? else {
                continue;
            };
            ranges += census.soups.numbers.len();
            page.push(census);
            if ranges >= RANGES_IN_A_PAGE {
                break;
            }
        }
        Ok((ids.len() as u64, page))
    }

    /// `None` if there is no such census. A longer one may have replaced it since it was listed.
    pub fn census(&self, id: i64) -> Result<Option<Counts>> {
        let read = || {
            // Without this, another process could replace the census between its soups and its counts.
            let _snapshot = self.database.unchecked_transaction()?;
            let Some(Listed { soups, .. }) = listed(&self.database, id)? else {
                return Ok(None);
            };
            let objects = (self.database)
                .prepare_cached("SELECT apgcode, count FROM census_objects WHERE census = ?")?
                .query_map([id], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?;
            let counts = Counts { soups, objects };
            counts.check().map(|()| Some(counts))
        };
        read().map_err(|error| Error::failed(format!("census {id} is damaged: {error}")))
    }

    /// Whether a census of these soups would be kept.
    pub(super) fn needs_census(&self, soups: &Soups) -> Result<bool> {
        Ok(soups.would_replace(&of_search(&self.database, soups)?).is_some())
    }

    /// Keeps a census from another catalogue, and returns false if it was left out because it adds no soups.
    /// An anonymous one may replace only other anonymous ones, so that a stranger cannot erase the owner's counts.
    pub fn record_census(&mut self, counts: &Counts, is_anonymous: bool) -> Result<bool> {
        self.write(|database| insert_census(database, counts, is_anonymous))
    }
}

fn listed(database: &Connection, id: i64) -> Result<Option<Listed>> {
    let found = database
        .prepare_cached("SELECT rule, source, is_anonymous FROM censuses WHERE id = ?")?
        .query_row([id], |row| row.try_into())
        .optional()?;
    let Some((rule, source, is_anonymous)) = found else {
        return Ok(None);
    };
    let numbers = database
        .prepare_cached("SELECT start, stop FROM census_soups WHERE census = ? ORDER BY start")?
        .query_map([id], |row| Ok(row.get(0)?..row.get(1)?))?
        .collect::<rusqlite::Result<_>>()?;
    Ok(Some(Listed {
        id,
        soups: Soups {
            rule,
            source,
            numbers,
        },
        is_anonymous,
    }))
}

/// The stored censuses that have the same rule and source.
fn of_search(database: &Connection, soups: &Soups) -> Result<Vec<Listed>> {
    database
        .prepare_cached("SELECT id FROM censuses WHERE rule = ? AND source = ?")?
        .query_and_then([&soups.rule, &soups.source], |row| listed(database, row.get(0)?))?
        .filter_map(Result::transpose)
        .collect()
}

/// [`Catalogue::record_census`], inside a transaction.
pub(super) fn insert_census(database: &Connection, counts: &Counts, is_anonymous: bool) -> Result<bool> {
    let Counts { soups, objects } = counts;
    let stored = of_search(database, soups)?;
    let Some(rivals) = soups.would_replace(&stored) else {
        return Ok(false);
    };
    if is_anonymous && rivals.iter().any(|rival| !rival.is_anonymous) {
        return Err(Error::input(
            "it shares soups with a census of the operator's, which only the operator can replace",
        ));
    }
    for rival in rivals {
        database.execute("DELETE FROM censuses WHERE id = ?", [rival.id])?;
    }
    database.execute(
        "INSERT INTO censuses (rule, source, is_anonymous) VALUES (?, ?, ?)",
        params![soups.rule, soups.source, is_anonymous],
    )?;
    let id = database.last_insert_rowid();
    let mut add_soups = database.prepare_cached("INSERT INTO census_soups VALUES (?, ?, ?)")?;
    for range in &soups.numbers {
        add_soups.execute([id, range.start, range.end])?;
    }
    let mut add_object = database.prepare_cached("INSERT INTO census_objects VALUES (?, ?, ?)")?;
    for (apgcode, count) in objects {
        add_object.execute(params![id, apgcode, count])?;
    }
    Ok(true)
}
