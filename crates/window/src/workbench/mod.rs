//! What the user can do, with no window: [`Command`]s in, and state to draw out.
//!
//! [`Workbench`] lives on the window's thread, and does only what takes no time: the view, dialogs and notices.
//! All that touches cells is in `worker`, on a thread of its own. Other slow work, such as the catalogue's, runs
//! as background jobs. Both answer with an `Event`.

mod background;
mod bench;
mod bindings;
mod chooser;
mod collections;
mod command;
mod command_values;
#[cfg(not(target_family = "wasm"))]
mod discoveries;
mod event;
mod events;
mod example;
mod factory;
mod findings;
mod identification;
mod lesson;
mod pacing;
mod pictures;
mod platform;
mod plot;
mod request;
mod requirements;
mod screen_state;
mod search;
mod settings;
mod status;
mod task;
#[cfg(test)]
pub(crate) mod tests;
mod view;
mod views;
mod worker;
mod worker_thread;

pub use bench::Workbench;
pub(crate) use bindings::{BINDINGS, GESTURES};
pub(crate) use chooser::suggested_file_name;
pub(crate) use collections::MOST_COLLECTED_FILES;
pub use command::Command;
pub(crate) use command::{Collection, Comparison, Dialog, Family, PasteMode, Tool, Tracking, Turn};
pub(crate) use event::{Effect, Picture};
pub(crate) use example::Example;
pub use factory::EngineFactory;
pub(crate) use findings::{CollectedFile, FolderListing, Identified};
pub(crate) use lesson::Lesson;
pub(crate) use pacing::{FrameClock, Meter};
pub use pacing::{Speed, parse_step};
pub(crate) use platform::Platform;
pub(crate) use screen_state::FrameNeed;
pub use settings::Folders;
pub(crate) use status::{
    Fold, GridStatus, Held, LeftOver, Pending, Prospect, RingStatus, RingsStatus, WallStatus, WorldStatus,
};
pub(crate) use task::Task;
pub use view::Stage;
pub use worker::{Launch, RingEdit, RingFlags, parse_generation};
#[cfg(not(target_family = "wasm"))]
pub(crate) use {chooser::completed_file_name, discoveries::CATALOGUE_PAGE, event::Event, events::Events};
#[cfg(test)]
pub(crate) use {
    pacing::{GenerationClock, TurnClock},
    views::Views,
};
