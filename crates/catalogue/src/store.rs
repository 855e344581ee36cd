//! A catalogue's entries, read and written.

use std::ops::Range;

use dihedra_core::analysis::{Object, common_names};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::SoupSymmetry;
use dihedra_core::rule::Rule;
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Params, Row, params, params_from_iter};

use super::censuses::{Counts, insert_census};
use super::entry::{Added, Entry, check_claims};
use super::file::Catalogue;
use super::filter::{Filter, filed_under};
use super::label::{Label, Recipe};
use super::submission::{LOCAL_LIMITS, Submission, Verified};

impl Catalogue {
    /// Adds an object of the user's own. A known one keeps its credit, and gains any name, note or soup it lacks.
    pub fn add(&mut self, submission: &Submission) -> Result<Added> {
        let verified = submission.verify(LOCAL_LIMITS)?;
        self.write(|database| insert_or_fill(database, &verified))
    }

    /// [Adds](Self::add) a search's objects and keeps its counts, all or none.
    pub fn add_census(&mut self, objects: &[Verified], counts: &Counts) -> Result<Vec<Added>> {
        self.write(|database| {
            insert_census(database, counts, false)?;
            objects
                .iter()
                .map(|object| insert_or_fill(database, object))
                .collect()
        })
    }

    /// Changes an entry's label, and returns the changed entry.
    pub fn relabel(&mut self, id: i64, change: impl FnOnce(&mut Label)) -> Result<Entry> {
        self.write(|database| {
            let entry = one(database, "SELECT * FROM entries WHERE id = ?", [id])?;
            let mut entry = entry.ok_or_else(|| Error::input(format!("there is no entry {id}")))?;
            change(&mut entry.label);
            entry.label = entry.label.cleaned()?;
            update(database, &entry).map(|()| entry)
        })
    }

    /// Adds the objects that are new, all or none, and leaves known entries exactly as they are.
    pub fn record(&mut self, objects: &[Verified]) -> Result<Vec<Added>> {
        self.write(|database| {
            objects
                .iter()
                .map(|object| insert(database, object, None))
                .collect()
        })
    }

    /// Returns the entry that was removed, if there was one.
    pub fn remove(&mut self, id: i64) -> Result<Option<Entry>> {
        self.write(|database| one(database, "DELETE FROM entries WHERE id = ? RETURNING *", [id]))
    }

    pub fn get(&self, id: i64) -> Result<Option<Entry>> {
        one(&self.database, "SELECT * FROM entries WHERE id = ?", [id])
    }

    pub fn find(&self, rule: &Rule, apgcode: &str) -> Result<Option<Entry>> {
        find(&self.database, rule, apgcode)
    }

    /// The entries that a user means by an id, an apgcode or a name. `rule` narrows them as a [`Filter`]'s does, and
    /// those of exactly that rule win.
    pub fn meant_by(&self, text: &str, rule: Option<&Rule>) -> Result<Vec<Entry>> {
        let mut found = match text.parse() {
            Ok(id) => self.get(id)?.into_iter().collect(),
            Err(_) => self.named(text)?,
        };
        match rule {
            Some(rule) if found.iter().any(|entry| entry.rule == *rule) => {
                found.retain(|entry| entry.rule == *rule)
            }
            Some(rule) => found.retain(|entry| filed_under(rule).contains(&entry.rule.to_string())),
            None => {}
        }
        Ok(found)
    }

    /// The entries of any rule whose apgcode or name is `name`. If there are none, it tries the library's names.
    fn named(&self, name: &str) -> Result<Vec<Entry>> {
        let sql = "SELECT * FROM entries WHERE apgcode = ?1 OR name = ?1 COLLATE NOCASE ORDER BY id";
        let found = self
            .database
            .prepare(sql)?
            .query_and_then([name], entry)?
            .collect::<Result<Vec<_>>>()?;
        if !found.is_empty() {
            return Ok(found);
        }
        let known = common_names()
            .iter()
            .filter(|(.., known)| known.eq_ignore_ascii_case(name));
        known
            .filter_map(|(rule, apgcode, _)| self.find(rule, apgcode).transpose())
            .collect()
    }

    /// The canonical texts of the rules that have entries, in order, up to `most` of them.
    pub fn rules(&self, most: u32) -> Result<Vec<String>> {
        // This hops from rule to rule in the index, where DISTINCT would read all of it.
        let sql = "WITH RECURSIVE held (rule) AS (SELECT min(rule) FROM entries UNION ALL \
                       SELECT (SELECT min(rule) FROM entries WHERE rule > held.rule) FROM held \
                       WHERE held.rule IS NOT NULL LIMIT ?) \
                   SELECT rule FROM held WHERE rule IS NOT NULL";
        let mut statement = self.database.prepare_cached(sql)?;
        let rules = statement.query_map([most], |row| row.get(0))?;
        Ok(rules.collect::<rusqlite::Result<_>>()?)
    }

    /// The entries that pass the filter, at these positions in its order. `0..u64::MAX` gives them all.
    pub fn list(&self, filter: &Filter, places: Range<u64>) -> Result<Vec<Entry>> {
        self.rows(filter, places)?.into_iter().collect()
    }

    /// As [`Self::list`], but one unreadable row does not hide the others.
    pub(super) fn rows(&self, filter: &Filter, places: Range<u64>) -> Result<Vec<Result<Entry>>> {
        let (condition, mut values) = filter.sql()?;
        let order = filter.order.sql();
        let [start, end] = [places.start, places.end].map(|place| i64::try_from(place).unwrap_or(i64::MAX));
        values.extend([(end - start).max(0).into(), start.into()]);
        // Only ids are sorted and skipped, which an index can often do without the rows.
        let ids = format!("SELECT id FROM entries {condition} ORDER BY {order} LIMIT ? OFFSET ?");
        let sql = format!("SELECT * FROM entries WHERE id IN ({ids}) ORDER BY {order}");
        let mut statement = self.database.prepare_cached(&sql)?;
        let rows = statement.query_map(params_from_iter(values), |row| Ok(entry(row)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn count(&self, filter: &Filter) -> Result<u64> {
        let (condition, values) = filter.sql()?;
        let mut statement = self
            .database
            .prepare_cached(&format!("SELECT count(*) FROM entries {condition}"))?;
        Ok(statement.query_row(params_from_iter(values), |row| row.get::<_, i64>(0))? as u64)
    }
}

fn one(database: &Connection, sql: &str, values: impl Params) -> Result<Option<Entry>> {
    database
        .prepare_cached(sql)?
        .query_row(values, |row| Ok(entry(row)))
        .optional()?
        .transpose()
}

pub(super) fn find(database: &Connection, rule: &Rule, apgcode: &str) -> Result<Option<Entry>> {
    one(
        database,
        "SELECT * FROM entries WHERE rule = ? AND apgcode = ?",
        params![rule.to_string(), apgcode],
    )
}

/// A label's columns: the name, the discoverer, the note, and the soup's seed, size, density and symmetry.
fn label_columns(label: &Label) -> [Value; 7] {
    let recipe = label.recipe;
    [
        label.name.clone().into(),
        label.discoverer.clone().into(),
        label.note.clone().into(),
        // A seed is stored as text, because SQLite's integers stop at 2^63.
        recipe.map(|r| r.seed.to_string()).into(),
        recipe.map(|r| r.size.to_string()).into(),
        recipe.map(|r| r.density).into(),
        recipe.and_then(Recipe::symmetry_name).into(),
    ]
}

fn insert_or_fill(database: &Connection, verified: &Verified) -> Result<Added> {
    let mut added = insert(database, verified, None)?;
    let before = added.entry.label.clone();
    added.entry.label.fill_from(&verified.label);
    if added.entry.label != before {
        update(database, &added.entry)?;
    }
    Ok(added)
}

/// Call this inside [`Catalogue::write`], so that no one else adds the object between the lookup and the
/// insert. `date` defaults to now.
pub(super) fn insert(database: &Connection, verified: &Verified, date: Option<&str>) -> Result<Added> {
    let Verified { rule, object, label } = verified;
    if let Some(entry) = find(database, rule, &object.apgcode)? {
        return Ok(Added { entry, is_new: false });
    }
    let sql = "INSERT INTO entries (rule, apgcode, kind, period, dx, dy, population, name, discoverer, note, \
                                    soup_seed, soup_size, soup_density, soup_symmetry, date) \
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, coalesce(?, strftime('%Y-%m-%dT%H:%M:%fZ'))) \
               RETURNING *";
    let object: [Value; 7] = [
        rule.to_string().into(),
        object.apgcode.clone().into(),
        object.kind.name().to_owned().into(),
        (object.period as i64).into(),
        object.dx.into(),
        object.dy.into(),
        (object.population as i64).into(),
    ];
    let values = object
        .into_iter()
        .chain(label_columns(label))
        .chain([date.map(String::from).into()]);
    let entry = database
        .prepare_cached(sql)?
        .query_row(params_from_iter(values), |row| Ok(entry(row)))??;
    Ok(Added { entry, is_new: true })
}

/// Writes the label and the date.
pub(super) fn update(database: &Connection, Entry { id, label, date, .. }: &Entry) -> Result<()> {
    let sql = "UPDATE entries SET name = ?, discoverer = ?, note = ?, soup_seed = ?, soup_size = ?, \
               soup_density = ?, soup_symmetry = ?, date = ? WHERE id = ?";
    let values = label_columns(label)
        .into_iter()
        .chain([date.clone().into(), (*id).into()]);
    database.prepare_cached(sql)?.execute(params_from_iter(values))?;
    Ok(())
}

/// The file may come from anyone, so its text is cleaned when it is read too.
fn entry(row: &Row) -> Result<Entry> {
    let id = row.get("id")?;
    let read = || {
        let text = |column: &str| row.get::<_, String>(column);
        let count = |column: &str| row.get::<_, u32>(column).map(u64::from);
        let recipe = match row.get::<_, Option<String>>("soup_seed")? {
            None => None,
            Some(seed) => Some(Recipe {
                seed: seed
                    .parse()
                    .map_err(|_| Error::input("its soup's seed is not a number"))?,
                size: text("soup_size")?.parse()?,
                density: row.get("soup_density")?,
                symmetry: (row.get::<_, Option<String>>("soup_symmetry")?)
                    .map_or(Ok(SoupSymmetry::NONE), |name| name.parse())?,
            }),
        };
        let label = Label {
            name: text("name")?,
            discoverer: text("discoverer")?,
            note: text("note")?,
            recipe,
        };
        let object = Object {
            kind: text("kind")?.parse()?,
            period: count("period")?,
            dx: row.get("dx")?,
            dy: row.get("dy")?,
            apgcode: text("apgcode")?,
            population: count("population")?,
        };
        let date = text("date")?;
        check_claims(&object.apgcode, &date)?;
        Ok(Entry {
            id,
            rule: Rule::built_in(&text("rule")?)?,
            object,
            label: label.cleaned()?,
            date,
        })
    };
    read().map_err(|error: Error| Error::failed(format!("entry {id} is damaged: {error}")))
}
