//! The counts of the searches that were added, kept so that no soup counts twice.

use std::fmt;
use std::ops::Range;

use rusqlite::{Connection, params};
use serde::Serialize;

use super::entry::Entry;
use super::file::Catalogue;
use crate::error::{Error, Result};
use crate::view::grouped;

/// What some of a search's soups held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// A rule's canonical text.
    pub rule: String,
    /// The same for two censuses just if a number stands for the same soup in both. It is only compared.
    pub source: String,
    /// The soups' numbers, in order and apart.
    pub soups: Vec<Range<i64>>,
    /// By apgcode.
    pub objects: Vec<(String, i64)>,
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

    /// One unreadable census does not hide the others.
    pub(super) fn censuses(&self) -> Result<Vec<Result<Counts>>> {
        let mut statement = self.database.prepare("SELECT id FROM censuses ORDER BY id")?;
        let read = |id: i64| {
            stored(&self.database, id)
                .map_err(|error| Error::failed(format!("census {id} is damaged: {error}")))
        };
        let censuses = statement.query_map([], |row| row.get(0).map(read))?;
        Ok(censuses.collect::<rusqlite::Result<_>>()?)
    }
}

fn stored(database: &Connection, id: i64) -> Result<Counts> {
    let sql = "SELECT rule, source FROM censuses WHERE id = ?";
    let (rule, source) = database.query_row(sql, [id], |row| row.try_into())?;
    let soups: Vec<Range<i64>> = database
        .prepare_cached("SELECT start, stop FROM census_soups WHERE census = ? ORDER BY start")?
        .query_map([id], |row| Ok(row.get(0)?..row.get(1)?))?
        .collect::<rusqlite::Result<_>>()?;
    let objects: Vec<(String, i64)> = database
        .prepare_cached("SELECT apgcode, count FROM census_objects WHERE census = ? ORDER BY apgcode")?
        .query_map([id], |row| row.try_into())?
        .collect::<rusqlite::Result<_>>()?;
    let ends = soups.iter().flat_map(|soups| [soups.start, soups.end]);
    if ![0].into_iter().chain(ends).is_sorted()
        || soups.iter().any(Range::is_empty)
        || objects.iter().any(|&(_, count)| count < 0)
        || !objects.is_sorted_by(|one, next| one.0 < next.0)
    {
        return Err(Error::input("its numbers are out of order"));
    }
    Ok(Counts {
        rule,
        source,
        soups,
        objects,
    })
}

/// Counts cannot be parted soup by soup. So a census that shares soups with stored ones takes their place if it
/// has more soups than they have together, and is left out if not.
pub(super) fn insert_census(database: &Connection, counts: &Counts) -> Result<()> {
    let sql = "SELECT id, start, stop FROM censuses JOIN census_soups ON census = id \
               WHERE rule = ? AND source = ? ORDER BY id";
    let kept: Vec<(i64, Range<i64>)> = database
        .prepare_cached(sql)?
        .query_map([&counts.rule, &counts.source], |row| {
            Ok((row.get(0)?, row.get(1)?..row.get(2)?))
        })?
        .collect::<rusqlite::Result<_>>()?;
    let is_shared = |(_, soups): &(i64, Range<i64>)| {
        let next = counts.soups.partition_point(|new| new.end <= soups.start);
        counts.soups.get(next).is_some_and(|new| new.start < soups.end)
    };
    let rivals: Vec<_> = (kept.chunk_by(|one, next| one.0 == next.0))
        .filter(|census| census.iter().any(is_shared))
        .collect();
    let length = |soups: &Range<i64>| i128::from(soups.end) - i128::from(soups.start);
    let theirs: i128 = rivals
        .iter()
        .copied()
        .flatten()
        .map(|(_, soups)| length(soups))
        .sum();
    if counts.soups.iter().map(length).sum::<i128>() <= theirs {
        return Ok(());
    }
    for rival in rivals {
        database.execute("DELETE FROM censuses WHERE id = ?", [rival[0].0])?;
    }
    database.execute(
        "INSERT INTO censuses (rule, source) VALUES (?, ?)",
        [&counts.rule, &counts.source],
    )?;
    let id = database.last_insert_rowid();
    let mut add_soups = database.prepare_cached("INSERT INTO census_soups VALUES (?, ?, ?)")?;
    for soups in &counts.soups {
        add_soups.execute([id, soups.start, soups.end])?;
    }
    let mut add_object = database.prepare_cached("INSERT INTO census_objects VALUES (?, ?, ?)")?;
    for (apgcode, count) in &counts.objects {
        add_object.execute(params![id, apgcode, count])?;
    }
    Ok(())
}
