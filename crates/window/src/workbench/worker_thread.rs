//! The window's end of the worker: it sends requests, and knows which commands are still unfinished.

use std::collections::VecDeque;
use std::time::Duration;

use super::background::Runner;
use super::request::{Request, Work, WorkKind};
use super::task::Task;
use super::view::ViewState;

/// Work that takes longer than this is shown with its progress, and Esc cancels it.
const SLOW: Duration = Duration::from_millis(250);

/// The same, once another command is waiting behind it. The user then needs to know sooner why nothing happens.
const SLOW_WITH_OTHERS_WAITING: Duration = Duration::from_millis(50);

pub struct WorkerThread {
    pub(super) runner: Runner,
    /// In the order that the worker takes them.
    unfinished: VecDeque<Sent>,
    films: Vec<Task>,
}

struct Sent {
    task: Task,
    is_motion: bool,
    moves_all_cells: bool,
    writes_a_file: bool,
    changes_family: bool,
}

impl WorkerThread {
    pub fn new(runner: Runner) -> Self {
        Self {
            runner,
            unfinished: VecDeque::new(),
            films: Vec::new(),
        }
    }

    pub fn send_work(&mut self, kind: WorkKind, view: ViewState, changes_family: bool) {
        let command = match &kind {
            WorkKind::Command(command) => Some(command),
            WorkKind::ReplaceDevice(..) => None,
        };
        let task = Task::new(command.map_or_else(
            || "Replaying on the new device".to_owned(),
            |command| command.progress_title(),
        ));
        self.unfinished.push_back(Sent {
            task: task.clone(),
            is_motion: command.is_some_and(|command| command.is_motion()),
            moves_all_cells: command.is_some_and(|command| command.moves_all_cells()),
            writes_a_file: command.is_some_and(|command| command.writes_a_file()),
            changes_family,
        });
        self.runner
            .send(Request::Work(Box::new(Work { kind, view, task })));
    }

    /// Forgets the finished commands, whose events are in the channel by now. Returns whether the screen mentioned any.
    pub fn forget_finished(&mut self) -> bool {
        let films = self.films.len();
        self.films.retain(|film| !film.is_finished());
        let mut has_changed = self.films.len() < films;
        while let Some(sent) = self.unfinished.pop_front_if(|sent| sent.task.is_finished()) {
            has_changed |= !sent.is_motion;
        }
        has_changed
    }

    pub fn has_unfinished_work(&self) -> bool {
        !self.unfinished.is_empty()
    }

    pub fn is_changing_family(&self) -> bool {
        self.unfinished.iter().any(|sent| sent.changes_family)
    }

    /// The unfinished commands. Motions of the pointer and the view are left out, because they are small and many.
    fn commands(&self) -> impl Iterator<Item = &Sent> {
        self.unfinished.iter().filter(|sent| !sent.is_motion)
    }

    pub fn unfinished_commands(&self) -> usize {
        self.commands().count()
    }

    /// The command that is being carried out, if it has taken long enough to show.
    pub fn slow_task(&self) -> Option<&Task> {
        let slow = if self.unfinished_commands() > 1 {
            SLOW_WITH_OTHERS_WAITING
        } else {
            SLOW
        };
        self.commands()
            .next()
            .map(|sent| &sent.task)
            .filter(|task| task.age() >= slow)
    }

    /// Whether a file is being read or written, and has not been refused at once.
    pub fn is_slow_with_a_file(&self) -> bool {
        self.commands()
            .any(|sent| sent.moves_all_cells && sent.task.age() >= SLOW_WITH_OTHERS_WAITING)
    }

    /// Cancels a slow command, and those behind it, which were meant for its result. Says whether there was one.
    pub fn cancel_slow_work(&mut self) -> bool {
        let is_open = |sent: &&Sent| !sent.task.is_cancelled();
        let is_slow = |sent: &Sent| sent.moves_all_cells || sent.task.age() >= SLOW;
        let open = self.commands().filter(is_open);
        open.skip_while(|sent| !is_slow(sent))
            .inspect(|sent| sent.task.cancel())
            .count()
            > 0
    }

    /// The films that are being made. They run beside the commands.
    pub fn films(&self) -> &[Task] {
        &self.films
    }

    pub fn add_film(&mut self, film: Task) {
        self.films.push(film);
    }
}

/// Quitting finishes a save, and all that came before it. It does not wait for other slow work.
impl Drop for WorkerThread {
    fn drop(&mut self) {
        if let Some(last_save) = self.unfinished.iter().rposition(|sent| sent.writes_a_file) {
            self.unfinished.drain(..=last_save);
        }
        self.cancel_slow_work();
    }
}
