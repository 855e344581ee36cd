//! A soup search that runs in the background, and what it has found so far.

use std::time::Duration;

use dihedra::search::{self, Census, Options, Recipe, Search};
use dihedra::simulation::fresh_seed;
use dihedra::{Backend, Engine, Gpu};
use dihedra_core::analysis::common_name;
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, SoupSymmetry};
use dihedra_core::pattern::apgcode::decode;
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::background::{Events, Jobs};
use super::event::Event;
use super::platform::Platform;
use super::task::Task;

const SHOWN_FINDS: usize = 48;
const BETWEEN_REPORTS: Duration = Duration::from_millis(400);

pub struct Find {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub count: u64,
    pub cells: Cells,
}

pub struct SearchProgress {
    pub rule: Rule,
    pub seed: u64,
    pub soups: u64,
    pub soups_a_second: f64,
    pub objects: u64,
    pub kinds: usize,
    /// The rarest first.
    pub finds: Vec<Find>,
}

impl SearchProgress {
    fn of(census: &Census, soups: u64, spent: Duration) -> Self {
        let (rule, mut ranked) = (&census.recipe.rule, census.ranked());
        // Among equally rare ones, those that move come first.
        ranked.sort_by_key(|(apgcode, tally)| (tally.count, apgcode.starts_with("xs")));
        let find = |&(apgcode, tally): &(&str, search::Tally)| {
            Some(Find {
                apgcode: apgcode.to_owned(),
                name: common_name(rule, apgcode),
                count: tally.count,
                cells: decode(rule, apgcode).ok()?,
            })
        };
        Self {
            rule: rule.clone(),
            seed: census.recipe.seed,
            soups,
            soups_a_second: soups as f64 / spent.as_secs_f64(),
            objects: ranked.iter().map(|(_, tally)| tally.count).sum(),
            kinds: ranked.len(),
            finds: ranked.iter().filter_map(find).take(SHOWN_FINDS).collect(),
        }
    }
}

fn run(backend: &Backend, rule: &Rule, task: &Task, events: &Events) -> Result<Event> {
    let recipe = Recipe::new(rule, fresh_seed(), Recipe::DEFAULT_SIZE, SoupSymmetry::NONE);
    // On a software adapter, frames would wait behind the soups unless those had a device of their own.
    let own = Backend::new(Engine::Auto, backend.context());
    let backend = if backend.gpu().is_some_and(Gpu::is_software) && !Platform::IS_BROWSER {
        &own
    } else {
        backend
    };
    let mut search = Search::new(
        backend,
        Census::new(recipe),
        0..Recipe::MAX_SOUPS,
        Options::default(),
    )?;
    let (census, began) = (search.census().clone(), Instant::now());
    let progress = |soups| {
        Event::SearchProgressed(Box::new(SearchProgress::of(
            &census.now(),
            soups,
            began.elapsed(),
        )))
    };
    let mut reported = began;
    let ended = search.run(None, |event| {
        if let (search::Event::Counted { done, .. }, true) = (event, reported.elapsed() >= BETWEEN_REPORTS) {
            events.send(progress(done));
            reported = Instant::now();
        }
        task.report(0.0)
    });
    match ended {
        Err(error) if !task.is_cancelled() => Err(error),
        _ => Ok(progress(search.done())),
    }
}

pub struct SoupSearch {
    task: Option<Task>,
    progress: Option<Box<SearchProgress>>,
    events: Events,
    jobs: Jobs,
}

impl SoupSearch {
    pub fn new(events: &Events) -> Self {
        // It never ends by itself, so it does not count as work that the user waits for.
        let events = events.uncounted();
        Self {
            task: None,
            progress: None,
            jobs: Jobs::new(&events),
            events,
        }
    }

    pub fn is_running(&self) -> bool {
        self.task.as_ref().is_some_and(|task| !task.is_finished())
    }

    pub fn progress(&self) -> Option<&SearchProgress> {
        self.progress.as_deref()
    }

    pub(super) fn receive(&mut self, progress: Box<SearchProgress>) {
        self.progress = Some(progress);
    }

    pub(super) fn start(&mut self, backend: Backend, rule: Rule) {
        let (task, events) = (Task::new("Searching"), self.events.clone());
        (self.task, self.progress) = (Some(task.clone()), None);
        self.jobs.start(move || {
            let ended = run(&backend, &rule, &task, &events);
            task.finish();
            ended
        });
    }

    pub(super) fn stop(&mut self) {
        self.task.as_ref().inspect(|task| task.cancel());
    }
}

impl Drop for SoupSearch {
    fn drop(&mut self) {
        self.stop();
    }
}
