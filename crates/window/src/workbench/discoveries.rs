//! Keeping identified objects in the user's catalogue or on a server.

use std::path::PathBuf;

use dihedra_catalogue::{Added, Catalogue, Client, Entry, Filter, Label, Submission};
use dihedra_core::analysis::Identity;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Cells;

use super::background::{Events, Jobs};
use super::event::Event;
use super::findings::Identified;

pub const CATALOGUE_PAGE: u64 = 24;

/// One page of the catalogue.
#[derive(Default)]
pub struct CataloguePage {
    pub filter: Filter,
    pub number: u64,
    pub entries: Vec<(Entry, Cells)>,
    /// The entries that pass the filter, on all pages.
    pub matching: u64,
}

pub struct Discoveries {
    jobs: Jobs,
    catalogue: PathBuf,
    page: CataloguePage,
}

fn submission(found: Option<&Identified>, label: Label) -> Result<Submission> {
    let found = found.ok_or_else(|| Error::input("identify an object first"))?;
    Ok(Submission {
        rule: found.rule.clone(),
        cells: found.cells.clone(),
        label,
    })
}

fn added_notice(Added { entry, is_new }: &Added, place: &str) -> Event {
    Event::Notice(match is_new {
        true => format!("Added “{}” to {place}.", entry.title()),
        false => format!(
            "That object was known to {place}. It is there as “{}”, found by {} on {}.",
            entry.title(),
            entry.label.credit(),
            entry.day()
        ),
    })
}

impl Discoveries {
    pub fn new(catalogue: PathBuf, events: &Events) -> Self {
        Self {
            jobs: Jobs::new(events),
            catalogue,
            page: CataloguePage::default(),
        }
    }

    pub fn page(&self) -> &CataloguePage {
        &self.page
    }

    /// Adds the identified object to the user's catalogue.
    pub fn record(&mut self, found: Option<&Identified>, label: Label) -> Result<()> {
        let submission = submission(found, label)?;
        let path = self.catalogue.clone();
        self.jobs.start(move || {
            Ok(added_notice(
                &Catalogue::to_change(&path)?.add(&submission)?,
                "your catalogue",
            ))
        });
        Ok(())
    }

    /// Sends the identified object to a server.
    pub fn submit(
        &mut self,
        found: Option<&Identified>,
        label: Label,
        server: String,
        token: &str,
    ) -> Result<()> {
        let client = Client::new(&server, Some(token).filter(|token| !token.is_empty()))?;
        let mut submission = submission(found, label)?;
        let apgcode = found
            .and_then(|found| apgcode_of(&found.identity))
            .map(String::from);
        let path = self.catalogue.clone();
        self.jobs.start(move || {
            // The user's own catalogue may record a soup that produces the object.
            let own = |apgcode: String| {
                Catalogue::to_read(&path)
                    .ok()?
                    .find(&submission.rule, &apgcode)
                    .ok()?
            };
            let own = apgcode.and_then(own);
            submission.label.recipe = own.and_then(|entry| entry.label.recipe);
            Ok(added_notice(&client.submit(&submission)?, &server))
        });
        Ok(())
    }

    /// Fetches a server's catalogue into the user's.
    pub fn pull(&mut self, server: String) -> Result<()> {
        let client = Client::new(&server, None)?;
        let path = self.catalogue.clone();
        self.jobs.start(move || {
            let tally = client.pull(&mut Catalogue::to_change(&path)?, &Filter::default(), |_, _| {})?;
            let notice: String = tally.notices.iter().map(|notice| format!("; {notice}")).collect();
            Ok(Event::Pulled(format!("From {server}: {tally}{notice}.")))
        });
        Ok(())
    }

    /// The previous page stays on screen until the new one arrives.
    pub fn browse(&mut self, filter: Filter, number: u64) {
        self.page.filter = filter.clone();
        self.page.number = number;
        let path = self.catalogue.clone();
        self.jobs.start(move || {
            let catalogue = Catalogue::to_read(&path)?;
            let listed = catalogue.list(&filter, number * CATALOGUE_PAGE..(number + 1) * CATALOGUE_PAGE)?;
            let entries = listed
                .into_iter()
                .map(|entry| entry.cells().map(|cells| (entry, cells)));
            Ok(Event::CataloguePage(CataloguePage {
                entries: entries.collect::<Result<_>>()?,
                matching: catalogue.count(&filter)?,
                filter,
                number,
            }))
        });
    }

    /// Lists page `number` under the filter that is in use.
    pub fn browse_again(&mut self, number: u64) {
        self.browse(self.page.filter.clone(), number);
    }

    /// A page that is no longer the one asked for is dropped.
    pub fn receive_page(&mut self, page: CataloguePage) {
        if page.filter == self.page.filter && page.number == self.page.number {
            self.page = page;
        }
    }
}

fn apgcode_of(identity: &Identity) -> Option<&str> {
    match identity {
        Identity::Periodic { object, .. } => Some(&object.apgcode),
        _ => None,
    }
}
