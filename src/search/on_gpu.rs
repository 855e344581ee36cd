//! Keeps a [`SoupBatch`] supplied with soups, shapes and answers. The soups that it sends are examined on all
//! the host's cores, while the GPU goes on.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use dihedra_core::error::Result;
use serde::Serialize;

use super::examiner::{Examined, Examiner};
use super::fate::Fate;
use super::job::{Job, Sent};
use super::ledger::{Ledger, LiveCensus};
use super::ranges::Ranges;
use super::teacher::{Lesson, Teacher};
use super::workers::Workers;
use crate::gpu::soup_batch::{Ending, Question, Report, SoupBatch, SoupRecord};

/// At first the GPU knows no shape, and a few soups are enough to teach it the common ones.
const FIRST_WINDOW: u64 = 32;

/// How a search's soups were dealt with. The numbers depend on timing, and the census does not.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Workload {
    /// The most soups that the GPU holds at once.
    pub soups_at_once: u64,
    /// The soups whose cells the host never saw.
    pub counted_on_gpu: u64,
    /// How often the host examined a soup for the GPU.
    pub host_checks: u64,
    /// How often a soup had to start again on the GPU.
    pub restarted: u64,
    /// The soups that the host had to run, because the GPU had no room for them.
    pub outgrown: u64,
    /// How often a tile of 48x32 cells was stepped by eight generations, or under Larger than Life by one.
    pub tile_steps: u64,
}

type Answer = (Option<Question>, Result<(Option<Fate>, Vec<Lesson>)>);

pub struct OnGpu {
    batch: SoupBatch,
    examiner: Arc<Examiner>,
    teacher: Teacher,
    workers: Workers<Answer>,
    /// The soups that start again, each with its caution.
    again: VecDeque<(u64, u32)>,
    /// The most soups that the host may have at once. It grows while the host keeps up.
    window: u64,
    /// Whether the last submission had nothing to step.
    is_waiting: bool,
    reports_every_soup: bool,
    pub workload: Workload,
}

impl OnGpu {
    pub fn new(batch: SoupBatch, examiner: Arc<Examiner>, reports_every_soup: bool) -> Self {
        Self {
            workload: Workload {
                soups_at_once: batch.soups(),
                ..Workload::default()
            },
            batch,
            teacher: Teacher::new(),
            examiner,
            workers: Workers::new(),
            again: VecDeque::new(),
            window: FIRST_WINDOW,
            is_waiting: false,
            reports_every_soup,
        }
    }

    /// Takes soups from `waiting`, and waits for one submission. Returns the fates that the host has seen.
    pub fn advance(
        &mut self,
        waiting: &mut Ranges,
        census: &LiveCensus,
        patience: Duration,
    ) -> Result<Vec<Fate>> {
        let mut fates = Vec::new();
        for (question, answer) in self
            .workers
            .take(if self.is_waiting { patience } else { Duration::ZERO })
        {
            let (fate, lessons) = answer?;
            let ledger = &mut *census.lock();
            question.inspect(|&question| self.batch.answer(question, fate.is_none()));
            fate.iter()
                .for_each(|fate| ledger.add(fate, question.map(|question| question.slot)));
            for lesson in lessons {
                (self.teacher).teach(&mut self.batch.shapes, lesson, &ledger.census.objects);
            }
            fates.extend(fate);
        }
        self.queue_soups(waiting);
        if !self.reports_every_soup {
            let (generation, population) = census.lock().census.records.least_notable();
            self.batch.record_from(generation, population);
        }
        while self.batch.can_submit() {
            self.batch
                .submit(self.window.saturating_sub(self.workers.pending));
        }
        if let Some(report) = self.batch.next_report()? {
            self.take_report(report, &mut census.lock(), &mut fates);
        }
        Ok(fates)
    }

    fn queue_soups(&mut self, waiting: &mut Ranges) {
        while self.batch.queue_room() > 0 {
            let again = self
                .again
                .pop_front()
                .map(|(index, caution)| (index..index + 1, caution));
            let Some((soups, caution)) =
                again.or_else(|| Some((waiting.take_first(self.batch.queue_room())?, 0)))
            else {
                break;
            };
            self.batch.queue(soups, caution);
        }
    }

    fn take_report(&mut self, report: Report, ledger: &mut Ledger, fates: &mut Vec<Fate>) {
        self.is_waiting = report.steps == 0 && report.begun.is_empty();
        self.workload.tile_steps += report.steps;
        self.workload.counted_on_gpu += report.counted;
        ledger.occupants = report.occupants;
        report.begun.into_iter().for_each(|soups| ledger.begin(soups));
        ledger.add_ordinary(report.counted, report.counted_generations);
        for (shape, count) in report.counts {
            for found in &self.teacher.cycle_of(shape).objects {
                ledger.census.add_more_of(&found.apgcode, count.into());
            }
        }
        let jobs: Vec<_> = (report.records.into_iter())
            .filter_map(|record| self.take_record(record, ledger, fates))
            .collect();
        if report.attempts_to_send > jobs.len() as u64 && self.workers.pending <= self.window / 4 {
            self.window = (2 * self.window).min(self.batch.soups().max(FIRST_WINDOW));
        }
        let (examiner, syllabus) = (self.examiner.clone(), self.teacher.syllabus.clone());
        let answer = move |(index, job, question): (u64, Job, _)| {
            let with_lessons =
                |Examined { fate, sightings }| (fate, syllabus.lessons(&examiner, index, &sightings));
            (question, job.carry_out(index, &examiner).map(with_lessons))
        };
        self.workers.start(jobs, answer);
    }

    fn take_record(
        &mut self,
        record: SoupRecord,
        ledger: &mut Ledger,
        fates: &mut Vec<Fate>,
    ) -> Option<(u64, Job, Option<Question>)> {
        let SoupRecord {
            index,
            generation,
            population,
            ending,
        } = record;
        if !matches!(ending, Ending::Counted { .. } | Ending::Sent(_, Some(_))) {
            ledger.away.insert(index);
        }
        let mut count = |fate: Fate| {
            self.workload.counted_on_gpu += 1;
            ledger.add(&fate, None);
            fates.push(fate);
            None
        };
        let bare = || Fate::unsettled(index, generation, population, Vec::new());
        let caution = match ending {
            Ending::Counted { objects } => {
                return count(Fate {
                    settled: true,
                    object_count: objects,
                    ..bare()
                });
            }
            Ending::Exploded(rest) if rest.is_empty() => return count(bare()),
            Ending::Exploded(rest) => {
                self.workload.host_checks += 1;
                let rest = Sent::new(generation, rest, &self.teacher);
                return Some((index, Job::FindThrownOff(rest, population), None));
            }
            Ending::Sent(cells, question) => {
                self.workload.host_checks += 1;
                let sent = Sent::new(generation, cells, &self.teacher);
                return Some((index, Job::Examine(sent), question));
            }
            Ending::Approached { caution } => caution + 1,
            Ending::CrowdedOut { caution } if !self.batch.runs_one_at_a_time() => caution,
            Ending::CrowdedOut { .. } | Ending::Outgrown => {
                self.workload.outgrown += 1;
                return Some((index, Job::Run, None));
            }
        };
        self.workload.restarted += 1;
        self.again.push_back((index, caution));
        None
    }
}
