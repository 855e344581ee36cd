//! Pushes a catalogue to a server, and pulls a server's into it: first the entries, then their rules' censuses.

use dihedra_core::error::{ErrorKind, Result};
use rustc_hash::FxHashSet;

use super::client::Client;
use super::entry::Entry;
use super::file::Catalogue;
use super::filter::{Filter, Order};
use super::merge::Tally;

const SERVER_IS_TOO_OLD: &str = "no sightings were carried, because the server runs an older Dihedra";

impl Client {
    /// Submits what the server lacks, at the rate that it allows. `progress` gets the entries (done, total).
    pub fn push(
        &self,
        catalogue: &Catalogue,
        filter: &Filter,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Tally> {
        let mut theirs = FxHashSet::default();
        // The server's label of an object can differ from ours, so the text must not narrow its list.
        let unlabelled = Filter {
            text: String::new(),
            after: None,
            ..filter.clone()
        };
        self.for_each_page_of_entries(&unlabelled, |page, _| {
            let entries = page.into_iter().flatten();
            theirs.extend(entries.map(|entry| (entry.rule.to_string(), entry.object.apgcode)));
            Ok(())
        })?;
        let oldest_first = Filter {
            order: Order::Oldest,
            ..filter.clone()
        };
        let ours = catalogue.list(&oldest_first, 0..u64::MAX)?;
        let mut tally = Tally::default();
        for entry in &ours {
            if theirs.contains(&(entry.rule.to_string(), entry.object.apgcode.clone())) {
                tally.known += 1;
                continue;
            }
            if has_no_live_cell(entry) {
                tally.notices.push(format!(
                    "entry {} has marks and no live cells, so it was not sent",
                    entry.id
                ));
                continue;
            }
            match entry
                .submission()
                .and_then(|submission| self.submit_with_retries(&submission))
            {
                Ok(added) if added.entry.rule == entry.rule => tally.count(&added),
                // A stored entry may be under another rule than its rule's `naming_rule`, which the server uses.
                Ok(added) => {
                    tally.count(&added);
                    let Entry { rule, object, .. } = &added.entry;
                    let texts = if added.is_new {
                        ""
                    } else {
                        ", and keeps its own texts there"
                    };
                    let id = entry.id;
                    tally.notices.push(format!(
                        "entry {id} is {} of {rule} on the server{texts}",
                        object.apgcode
                    ));
                }
                Err(why) if why.kind() == ErrorKind::Input => {
                    tally.refused.push(why.at(format_args!("entry {}", entry.id)));
                }
                Err(error) => return Err(tally.cut_short_by(error)),
            }
            progress(tally.total(), ours.len() as u64);
        }
        let rules = ours.iter().map(|entry| entry.rule.to_string()).collect();
        match self.push_censuses(catalogue, filter, &rules, &mut tally) {
            Ok(()) => Ok(tally),
            Err(error) => Err(tally.cut_short_by(error)),
        }
    }

    fn push_censuses(
        &self,
        catalogue: &Catalogue,
        filter: &Filter,
        rules: &FxHashSet<String>,
        tally: &mut Tally,
    ) -> Result<()> {
        let ids = catalogue.census_ids(&only_the_rule(filter))?;
        if ids.is_empty() {
            return Ok(());
        }
        let Some(theirs) = self.list_censuses(&only_the_rule(filter))? else {
            tally.notices.push(SERVER_IS_TOO_OLD.to_owned());
            return Ok(());
        };
        for id in ids {
            let counts = catalogue.census(id).unwrap_or_else(|why| {
                tally.refused.push(why);
                None
            });
            if let Some(counts) = counts
                && rules.contains(&counts.soups.rule)
                && counts.soups.would_replace(&theirs).is_some()
            {
                tally.count_census(id, self.submit_census(&counts))?;
            }
        }
        Ok(())
    }

    /// Merges what the server has into `catalogue`, running each new object here.
    pub fn pull(
        &self,
        catalogue: &mut Catalogue,
        filter: &Filter,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        let mut rules = FxHashSet::default();
        self.for_each_page_of_entries(filter, |page, total| {
            rules.extend(page.iter().flatten().map(|entry| entry.rule.to_string()));
            catalogue.absorb(page, &mut tally)?;
            progress(tally.total(), total);
            Ok(())
        })?;
        if tally.new + tally.known > 0 {
            self.pull_censuses(catalogue, filter, &rules, &mut tally)
                .map_err(|error| tally.cut_short_by(error))?;
        }
        catalogue.conclude(tally)
    }

    fn pull_censuses(
        &self,
        catalogue: &mut Catalogue,
        filter: &Filter,
        rules: &FxHashSet<String>,
        tally: &mut Tally,
    ) -> Result<()> {
        let theirs = self.list_censuses(&only_the_rule(filter))?;
        tally
            .notices
            .extend(theirs.is_none().then(|| SERVER_IS_TOO_OLD.to_owned()));
        for listed in theirs.into_iter().flatten() {
            if rules.contains(&listed.soups.rule) && catalogue.needs_census(&listed.soups)? {
                let is_kept = self.census(listed.id).and_then(|counts| match counts {
                    Some(counts) => catalogue.record_census(&counts, false),
                    None => Ok(false),
                });
                tally.count_census(listed.id, is_kept)?;
            }
        }
        Ok(())
    }
}

/// Whether nothing would be left of it under the rule that a server names it by.
fn has_no_live_cell(entry: &Entry) -> bool {
    entry
        .rule
        .conversion_to(&entry.rule.naming_rule())
        .is_some_and(|conversion| {
            entry
                .cells()
                .is_ok_and(|cells| cells.with_states(conversion.state).population() == 0)
        })
}

/// A census has every kind of object, so the rest of a filter does not apply to it.
fn only_the_rule(filter: &Filter) -> Filter {
    Filter {
        rule: filter.rule.clone(),
        ..Filter::default()
    }
}
