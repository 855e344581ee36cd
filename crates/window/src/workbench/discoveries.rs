//! Naming objects, and keeping them in the user's catalogue or on a server.

use std::path::PathBuf;

use dihedra_catalogue::{Added, Catalogue, Client, Filter, Label, Submission};
use dihedra_core::analysis::{Identity, Limits, Report, as_named};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;

use super::background::{Events, Jobs};
use super::event::Event;
use super::findings::{CataloguePage, Identified};

pub const CATALOGUE_PAGE: u64 = 24;

pub struct Discoveries {
    jobs: Jobs,
    catalogue: PathBuf,
    question: Question,
    questions: u64,
    identified: Option<Box<Identified>>,
    page: CataloguePage,
}

/// The stage of the identification that the user is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    None,
    AwaitsCells,
    AwaitsAnswer,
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
            question: Question::None,
            questions: 0,
            identified: None,
            page: CataloguePage::default(),
        }
    }

    pub fn identified(&self) -> Option<&Identified> {
        self.identified.as_deref()
    }

    pub fn page(&self) -> &CataloguePage {
        &self.page
    }

    /// The worker has been asked for the cells to identify.
    pub fn expect_cells(&mut self) {
        self.question = Question::AwaitsCells;
    }

    /// Call this when the worker is idle. If it has not sent the cells by then, it has failed to read them.
    pub fn stop_expecting_cells(&mut self) {
        if self.question == Question::AwaitsCells {
            self.question = Question::None;
        }
    }

    /// Says whether there was an identification to cancel.
    pub fn cancel(&mut self) -> bool {
        std::mem::replace(&mut self.question, Question::None) != Question::None
    }

    /// Returns whether it starts to identify them, which it does unless the user has cancelled.
    pub fn identify(&mut self, rule: &Rule, cells: Cells) -> bool {
        if self.question == Question::None {
            return false;
        }
        self.question = Question::AwaitsAnswer;
        self.questions += 1;
        let number = self.questions;
        let rule = rule.clone();
        self.jobs.start(move || {
            let (rule, cells) = as_named(&rule, cells, Limits::DEFAULT);
            let found = Report::of(&rule, &cells, None).map(|report| {
                Box::new(Identified {
                    rule,
                    cells,
                    common_name: report.name,
                    headline: report.headline(),
                    activity: report.activity_line(),
                    census: report.census_rows(),
                    identity: report.identity,
                })
            });
            Ok(Event::Identified { number, found })
        });
        true
    }

    /// Returns the answer if it is to the latest question, and that was not cancelled.
    pub fn receive_identity(
        &mut self,
        number: u64,
        found: Result<Box<Identified>>,
    ) -> Result<Option<&Identified>> {
        if number != self.questions || self.question != Question::AwaitsAnswer {
            return Ok(None);
        }
        self.question = Question::None;
        Ok(Some(self.identified.insert(found?)))
    }

    fn submission(&self, label: Label) -> Result<Submission> {
        let found = self
            .identified()
            .ok_or_else(|| Error::input("identify an object first"))?;
        Ok(Submission {
            rule: found.rule.clone(),
            cells: found.cells.clone(),
            label,
        })
    }

    /// Adds the identified object to the user's catalogue.
    pub fn record(&mut self, label: Label) -> Result<()> {
        let submission = self.submission(label)?;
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
    pub fn submit(&mut self, label: Label, server: String, token: &str) -> Result<()> {
        let client = Client::new(&server, Some(token).filter(|token| !token.is_empty()))?;
        let mut submission = self.submission(label)?;
        let apgcode = self
            .identified()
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
