//! Naming what is on screen, and keeping it in the catalogue.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::editing::cells_in;
use super::{Dialog, Workbench};
use crate::analysis::ring::period;
use crate::analysis::{Identity, Limits, common_name, identify};
use crate::catalogue::{Added, Catalogue, Client, Entry, Filter, Label, Submission};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::grid::Cells;
use crate::rule::Rule;

pub const CATALOGUE_PAGE: u64 = 24;
const PERIOD_BUDGET: Duration = Duration::from_secs(3);

pub struct Identified {
    pub rule: Rule,
    pub cells: Cells,
    pub identity: Identity,
    pub common_name: Option<&'static str>,
}

/// The latest answers.
#[derive(Default)]
pub struct Findings {
    pub identified: Option<Identified>,
    /// When the identification that is still wanted was asked for.
    pub(super) awaited: Option<Instant>,
    pub period: Option<String>,
    /// A page of the catalogue, and how many entries match in all.
    pub entries: Vec<(Entry, Cells)>,
    pub matching: u64,
    pub filter: Filter,
    pub page: u64,
}

fn added_text(Added { entry, is_new }: &Added, place: &str) -> String {
    match is_new {
        true => format!("Added “{}” to {place}.", entry.title()),
        false => format!(
            "That object was known to {place}. It is there as “{}”, found by {} on {}.",
            entry.title(),
            entry.label.credit(),
            entry.day()
        ),
    }
}

impl Workbench {
    fn catalogue_path(&self) -> PathBuf {
        self.folders.data.join(Catalogue::FILE_NAME)
    }

    /// The selection, or with none the whole grid.
    pub(super) fn identify(&mut self) -> Result<()> {
        let (selection, document) = (self.scene().selection, self.document()?);
        let (rule, limits) = (document.rule(), Limits::default());
        if selection.is_none() && document.simulation.census().population > limits.population {
            return Err(Error::input(
                "select the object to identify: drag around it with Shift held",
            ));
        }
        let cells = cells_in(document, selection.unwrap_or(document.space().area()))?;
        if cells.population() == 0 {
            return Err(Error::input("there are no live cells to identify"));
        }
        self.say("Identifying… Esc cancels.");
        let asked = *self.findings.awaited.insert(Instant::now());
        self.jobs.start(move || {
            let found = identify(rule, &cells, limits).map(|identity| {
                let common_name = match &identity {
                    Identity::Periodic { object, .. } => common_name(rule, &object.apgcode),
                    _ => None,
                };
                Identified {
                    rule,
                    cells,
                    identity,
                    common_name,
                }
            });
            Ok(move |bench: &mut Self| {
                if bench
                    .findings
                    .awaited
                    .take_if(|awaited| *awaited == asked)
                    .is_some()
                {
                    let shown = found.map(|found| bench.show_identity(found));
                    bench.report(shown);
                }
            })
        });
        Ok(())
    }

    /// A dialog that was opened in the meantime stays.
    fn show_identity(&mut self, found: Identified) {
        self.notice.take_if(|notice| !notice.is_error);
        if *self.dialog.get_or_insert(Dialog::Identity) != Dialog::Identity {
            self.say(format!("Identified: {}.", found.identity));
        }
        self.findings.identified = Some(found);
    }

    pub(super) fn find_period(&mut self) -> Result<()> {
        let universe = self.multiverse()?.focused_mut();
        let (rule, bits) = (universe.rule, universe.bits()?);
        self.jobs.start(move || {
            let (size, found) = (bits.area().size().width, period(rule, &bits, PERIOD_BUDGET));
            let text = format!("{} of size {size}, from these bits: {found}", Rule::Ring(rule));
            Ok(move |bench: &mut Self| bench.findings.period = Some(text))
        });
        Ok(())
    }

    fn submission(&mut self, label: Label) -> Result<Submission> {
        self.change_settings(|settings| settings.discoverer.clone_from(&label.discoverer))?;
        let found = self
            .findings
            .identified
            .as_ref()
            .ok_or_else(|| Error::input("identify an object first"))?;
        Ok(Submission {
            rule: found.rule,
            cells: found.cells.clone(),
            label,
        })
    }

    fn announce(text: String) -> impl FnOnce(&mut Self) + Send {
        move |bench| bench.say(text)
    }

    pub(super) fn record(&mut self, label: Label) -> Result<()> {
        let (submission, path) = (self.submission(label)?, self.catalogue_path());
        self.jobs.start(move || {
            Ok(Self::announce(added_text(
                &Catalogue::open(&path)?.add(&submission)?,
                "your catalogue",
            )))
        });
        Ok(())
    }

    pub(super) fn submit(&mut self, label: Label, server: String, token: &str) -> Result<()> {
        let client = Client::new(&server, Some(token).filter(|token| !token.is_empty()))?;
        self.change_settings(|settings| settings.server.clone_from(&server))?;
        let (mut submission, path) = (self.submission(label)?, self.catalogue_path());
        let apgcode = match self.findings.identified.as_ref().map(|found| &found.identity) {
            Some(Identity::Periodic { object, .. }) if path.exists() => Some(object.apgcode.clone()),
            _ => None,
        };
        self.jobs.start(move || {
            // The user's own catalogue may know a soup that gives it.
            let own = |apgcode: String| {
                Catalogue::open(&path)
                    .ok()?
                    .find(submission.rule, &apgcode)
                    .ok()?
            };
            submission.label.recipe = apgcode.and_then(own).and_then(|entry| entry.label.recipe);
            Ok(Self::announce(added_text(&client.submit(&submission)?, &server)))
        });
        Ok(())
    }

    pub(super) fn pull(&mut self, server: String) -> Result<()> {
        let (client, path) = (Client::new(&server, None)?, self.catalogue_path());
        self.change_settings(|settings| settings.server.clone_from(&server))?;
        self.jobs.start(move || {
            let tally = client.pull(&mut Catalogue::open(&path)?, &Filter::default(), |_, _| {})?;
            let (new, known, refused) = (tally.new, tally.known, tally.refused.len());
            Ok(move |bench: &mut Self| {
                bench.say(format!(
                    "From {server}: {new} new, {known} already known, {refused} refused."
                ));
                bench.browse(bench.findings.filter.clone(), 0);
            })
        });
        Ok(())
    }

    pub(super) fn show_catalogue(&mut self) {
        self.dialog = Some(Dialog::Catalogue);
        self.browse(self.findings.filter.clone(), self.findings.page);
    }

    pub(super) fn browse(&mut self, filter: Filter, page: u64) {
        let path = self.catalogue_path();
        (self.findings.filter, self.findings.page) = (filter.clone(), page);
        self.jobs.start(move || {
            let catalogue = Catalogue::open(&path)?;
            let listed = catalogue.list(&filter, page * CATALOGUE_PAGE..(page + 1) * CATALOGUE_PAGE)?;
            let entries = listed
                .into_iter()
                .map(|entry| entry.cells().map(|cells| (entry, cells)))
                .collect::<Result<_>>()?;
            let matching = catalogue.count(&filter)?;
            Ok(move |bench: &mut Self| {
                if (&bench.findings.filter, bench.findings.page) == (&filter, page) {
                    (bench.findings.entries, bench.findings.matching) = (entries, matching);
                }
            })
        });
    }
}
