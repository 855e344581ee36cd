//! What the window shows besides the cells: the dialog, the notice and the tool, and whether any has changed.

use std::time::Duration;

use dihedra_core::error::Error;
use dihedra_core::view::Look;
use web_time::Instant;

use super::command::{Command, Dialog, Tool};
use super::event::Effect;
use super::findings::Period;
use super::platform::Platform;
use super::status::{Status, WorldStatus};

/// Work that is over sooner than this is not mentioned.
const NOTICEABLE: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct ScreenState {
    pub dialog: Option<Dialog>,
    pub tool: Tool,
    pub look: Look,
    pub platform: Platform,
    /// Until the user has seen the introduction or done anything else.
    pub offers_introduction: bool,
    pub(super) is_introduction_playing: bool,
    notice: Option<Notice>,
    period: Option<Period>,
    effects: Vec<Effect>,
    /// Whether a file has been chosen in the dialog that is open now.
    has_dialog_chosen: bool,
    need: FrameNeed,
    last_command: Instant,
    busy_since: Option<Instant>,
}

/// Why another frame is needed, the most urgent last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FrameNeed {
    None,
    /// Something has changed by itself, such as the generation.
    Change,
    /// The user is waiting to see what a command did.
    Answer,
}

impl ScreenState {
    pub(super) fn new(look: Look) -> Self {
        Self {
            dialog: None,
            tool: Tool::default(),
            look,
            platform: Platform::CURRENT,
            offers_introduction: false,
            is_introduction_playing: false,
            notice: None,
            period: None,
            effects: Vec::new(),
            has_dialog_chosen: false,
            need: FrameNeed::Change,
            last_command: Instant::now(),
            busy_since: None,
        }
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_error: false,
        });
    }

    pub(super) fn show_error(&mut self, error: &Error) {
        let message = error.to_string();
        let mut letters = message.chars();
        let text = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        self.notice = Some(Notice { text, is_error: true });
    }

    /// A dialog that was opened in the meantime stays, and the answer goes in a notice.
    pub(super) fn show_identity(&mut self, headline: &str) {
        self.notice.take_if(|notice| !notice.is_error);
        if *self.dialog.get_or_insert(Dialog::Identity) != Dialog::Identity {
            self.say(format!("Identified: {headline}."));
        }
    }

    pub fn file_dialog(&self) -> Option<Dialog> {
        self.dialog.filter(|dialog| dialog.is_for_files())
    }

    /// The dialog stays until its file has been used, or is taking long. So a wrong name can be corrected.
    pub(super) fn close_file_dialog_of_command(&mut self) {
        if std::mem::take(&mut self.has_dialog_chosen) && self.file_dialog().is_some() {
            self.dialog = None;
            self.note_change();
        }
    }

    /// Shows the window's own dialog for opening, with no file chosen yet.
    pub(super) fn keep_open_dialog(&mut self) {
        self.dialog = Some(Dialog::Open);
        self.has_dialog_chosen = false;
    }

    /// The last period that was found, unless the rings have been changed since.
    pub fn period(&self, status: &Status) -> Option<&str> {
        let WorldStatus::Rings(rings) = &status.world else {
            return None;
        };
        self.period
            .as_ref()
            .filter(|period| period.ring_changes == rings.changes)
            .map(|period| &*period.text)
    }

    /// A slow answer about earlier rings does not replace one about later rings.
    pub(super) fn set_period(&mut self, period: Period) {
        if self
            .period
            .as_ref()
            .is_none_or(|old| old.ring_changes <= period.ring_changes)
        {
            self.period = Some(period);
        }
    }

    pub(super) fn copy_period(&mut self, status: &Status) {
        let text = self.period(status).map(String::from);
        self.effects.extend(text.map(Effect::SetClipboard));
    }

    pub(super) fn add_effect(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(super) fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub(super) fn note_command(&mut self, command: &Command) {
        self.note_answer();
        match command {
            Command::Introduce(lesson) => {
                self.is_introduction_playing = lesson.is_some();
            }
            Command::Press(_) | Command::Zoom(_) | Command::ZoomBy(_) | Command::Fit => {
                self.is_introduction_playing = false
            }
            _ => {}
        }
        if !command.is_motion() {
            self.notice = None;
            // Whoever has begun by themselves needs the room more than the offer.
            self.offers_introduction = false;
            self.last_command = Instant::now();
            self.has_dialog_chosen =
                matches!(command, Command::Open(_) | Command::Save(_) | Command::Export(_));
        }
    }

    /// Whether the last command was long enough ago to say that it is still going on.
    pub fn has_kept_waiting(&self) -> bool {
        self.last_command.elapsed() > NOTICEABLE
    }

    pub(super) fn note_busy(&mut self, is_busy: bool) {
        if !is_busy && self.is_noticeably_busy() {
            self.note_change();
        }
        self.busy_since = is_busy.then(|| self.busy_since.unwrap_or_else(Instant::now));
    }

    pub fn is_noticeably_busy(&self) -> bool {
        self.busy_since.is_some_and(|since| since.elapsed() > NOTICEABLE)
    }

    pub fn frame_need(&self) -> FrameNeed {
        self.need
    }

    pub(super) fn note_change(&mut self) {
        self.need = self.need.max(FrameNeed::Change);
    }

    pub(super) fn note_answer(&mut self) {
        self.need = FrameNeed::Answer;
    }

    pub(super) fn note_frame(&mut self) {
        self.need = FrameNeed::None;
    }
}
