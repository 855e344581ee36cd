//! Keeps a [`SoupBatch`] supplied with soups, shapes and answers. The soups that it sends are examined on all
//! the host's cores, while the GPU goes on.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use dihedra_core::analysis::{Cycle, MAX_PERIOD};
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point};

use super::examiner::{Examined, Examiner};
use super::lesson::Lesson;
use super::outcome::{Finished, Outcome};
use super::outgrown::Outgrown;
use super::source::Source;
use super::spawn::spawn_each;
use super::teacher::Teacher;
use crate::gpu::{Ending, GateSet, Gpu, Question, SentCells, SoupBatch, SoupLimits, SoupRecord, SoupStart};

/// One runs while the host reads the other.
const IN_FLIGHT: usize = 2;

type Answer = (Option<Question>, std::thread::Result<(Option<Outcome>, Lesson)>);

/// A soup that the GPU has sent to be examined.
struct SentSoup {
    index: u64,
    generation: u64,
    cells: SentCells,
    /// The ships that the GPU had removed, and their corners.
    ships: Vec<(Arc<Cycle>, Point)>,
    question: Option<Question>,
}

impl SentSoup {
    fn all_cells(&self) -> Cells {
        let cells = self.cells.unpack();
        if self.ships.is_empty() {
            return cells;
        }
        let mut runs = cells.runs().to_vec();
        for (ship, corner) in &self.ships {
            let mut ship = ship.cells.clone();
            ship.translate(*corner);
            runs.extend(ship.runs());
        }
        Cells::from_unordered(runs)
    }
}

/// How a search's soups were dealt with. The numbers depend on timing, and the census does not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    /// The soups that the GPU holds at once.
    pub at_once: u64,
    pub counted_on_gpu: u64,
    /// Checks that the host made for the GPU.
    pub examined: u64,
    pub restarted: u64,
    pub outgrown: u64,
}

pub struct OnGpu {
    batch: SoupBatch,
    examiner: Arc<Examiner>,
    teacher: Teacher,
    /// The soups that start again, and keep their ships for as long as they can.
    disturbed: VecDeque<u64>,
    /// How many soups the GPU has, without those that wait for an answer, and how many are being examined.
    running: u64,
    examining: u64,
    answers: (Sender<Answer>, Receiver<Answer>),
    pub workload: Workload,
}

impl OnGpu {
    pub fn new(gpu: &Gpu, examiner: Arc<Examiner>, count: u64, gate_set: GateSet) -> Result<Self> {
        let recipe = &examiner.recipe;
        let limits = SoupLimits {
            generations: recipe.max_generations,
            population: recipe.max_population,
            period: MAX_PERIOD,
        };
        let is_given = recipe.source != Source::Seeded;
        let batch = SoupBatch::new(
            gpu,
            &recipe.rule,
            &recipe.soup(0),
            is_given,
            limits,
            count,
            gate_set,
        )?;
        Ok(Self {
            workload: Workload {
                at_once: batch.soups(),
                ..Workload::default()
            },
            batch,
            teacher: Teacher::new(&recipe.rule),
            examiner,
            disturbed: VecDeque::new(),
            running: 0,
            examining: 0,
            answers: channel(),
        })
    }

    pub fn is_idle(&self) -> bool {
        self.running == 0 && self.examining == 0 && self.disturbed.is_empty()
    }

    /// Takes soups from `waiting`, and adds those that need more room to `outgrown`.
    pub fn advance(
        &mut self,
        waiting: &mut dyn Iterator<Item = u64>,
        finished: &mut Finished,
        outgrown: &mut Outgrown,
    ) -> Result<()> {
        self.take_answers(finished);
        self.queue_soups(waiting);
        while self.running > 0 && self.batch.submissions_in_flight() < IN_FLIGHT {
            self.batch.submit();
        }
        let report = self.batch.next_report()?;
        for (shape, count) in report.counts {
            let objects = self.teacher.cycle_of(shape).objects.iter();
            finished
                .counted
                .extend(objects.map(|found| (found.apgcode.clone(), count)));
        }
        let mut sent = Vec::new();
        for SoupRecord {
            index,
            generation,
            population,
            ending,
        } in report.soups
        {
            self.running -= 1;
            match ending {
                Ending::Counted { objects } => {
                    self.workload.counted_on_gpu += 1;
                    finished.outcomes.push(Outcome {
                        index,
                        settled: true,
                        generation,
                        population,
                        object_count: objects,
                        objects: Vec::new(),
                        growth: None,
                    });
                }
                Ending::Sent(cells, question) => sent.push(SentSoup {
                    index,
                    generation,
                    ships: (cells.ships.iter())
                        .map(|&(shape, at)| (self.teacher.cycle_of(shape).clone(), at))
                        .collect(),
                    cells,
                    question,
                }),
                Ending::Disturbed { kept_ships: false } => {
                    self.workload.restarted += 1;
                    self.disturbed.push_back(index);
                }
                Ending::Outgrown | Ending::Disturbed { kept_ships: true } => {
                    self.workload.outgrown += 1;
                    outgrown.add(index);
                }
            }
        }
        self.examine(sent);
        Ok(())
    }

    /// Takes the sightings out of a soup that was run elsewhere.
    pub fn learn_from(&mut self, examined: &mut Examined) {
        examined
            .outcome
            .iter()
            .for_each(|outcome| self.teacher.note(outcome));
        let lesson = Lesson::of(examined, &self.examiner.recipe.rule, &self.batch.shapes);
        self.teacher.teach(&self.batch.shapes, vec![lesson]);
    }

    fn queue_soups(&mut self, waiting: &mut dyn Iterator<Item = u64>) {
        let recipe = &self.examiner.recipe;
        while self.batch.queue_has_room() {
            let again = self.disturbed.pop_front();
            let Some(index) = again.or_else(|| waiting.next()) else {
                break;
            };
            let cells = recipe.source_cells(index);
            let start = cells
                .as_ref()
                .map_or(SoupStart::Seed(recipe.soup(index).seed), SoupStart::Cells);
            self.batch.queue(index, start, again.is_some());
            self.running += 1;
        }
    }

    fn examine(&mut self, soups: Vec<SentSoup>) {
        self.examining += soups.len() as u64;
        self.workload.examined += soups.len() as u64;
        let (examiner, shapes, answers) = (
            self.examiner.clone(),
            self.batch.shapes.clone(),
            self.answers.0.clone(),
        );
        let answer = move |soup: SentSoup| {
            let examine = || {
                let mut examined = examiner.examine(soup.index, soup.generation, &soup.all_cells());
                let lesson = Lesson::of(&mut examined, &examiner.recipe.rule, &shapes);
                (examined.outcome, lesson)
            };
            // The search may have been dropped meanwhile, and then nobody wants the answer.
            drop(answers.send((soup.question, catch_unwind(AssertUnwindSafe(examine)))));
        };
        spawn_each(soups, answer);
    }

    /// Waits for answers only while the GPU has nothing else to do, or the host has fallen behind.
    fn take_answers(&mut self, finished: &mut Finished) {
        let mut must_wait = self.running == 0;
        let mut lessons = Vec::new();
        while self.examining > 0 {
            let answer = match must_wait || self.examining > self.batch.soups() {
                true => self.answers.1.recv().ok(),
                false => self.answers.1.try_recv().ok(),
            };
            let Some((question, examined)) = answer else { break };
            let (outcome, lesson) = examined.unwrap_or_else(|panic| resume_unwind(panic));
            must_wait = false;
            self.examining -= 1;
            if let Some(question) = question {
                self.batch.answer(question, outcome.is_none());
                self.running += u64::from(outcome.is_none());
            }
            outcome.iter().for_each(|outcome| self.teacher.note(outcome));
            finished.outcomes.extend(outcome);
            lessons.extend((!lesson.is_empty()).then_some(lesson));
        }
        if !lessons.is_empty() {
            self.teacher.teach(&self.batch.shapes, lessons);
        }
    }
}
