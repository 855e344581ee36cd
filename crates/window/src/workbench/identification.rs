//! Naming objects.

use dihedra_core::analysis::{Limits, Report, as_named};
use dihedra_core::error::Result;
use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;

use super::background::{Events, Jobs};
use super::event::Event;
use super::findings::Identified;

pub struct Identification {
    jobs: Jobs,
    question: Question,
    questions: u64,
    identified: Option<Box<Identified>>,
}

/// The stage of the identification that the user is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    None,
    AwaitsCells,
    AwaitsAnswer,
}

impl Identification {
    pub fn new(events: &Events) -> Self {
        Self {
            jobs: Jobs::new(events),
            question: Question::None,
            questions: 0,
            identified: None,
        }
    }

    pub fn identified(&self) -> Option<&Identified> {
        self.identified.as_deref()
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
}
