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
mod discoveries;
mod event;
mod example;
mod factory;
mod findings;
mod pacing;
mod pictures;
mod platform;
mod plot;
mod request;
mod requirements;
mod screen_state;
mod settings;
mod status;
mod task;
mod view;
mod views;
mod worker;
mod worker_thread;

pub use background::Events;
pub use bench::Workbench;
pub use bindings::{BINDINGS, GESTURES};
pub use chooser::{completed_file_name, suggested_file_name};
pub use collections::MOST_COLLECTED_FILES;
pub use command::{Collection, Command, Dialog, Family, PasteMode, Tool, Tracking};
pub use discoveries::CATALOGUE_PAGE;
pub use event::{Effect, Event};
pub use example::Example;
pub use factory::EngineFactory;
pub use findings::{CollectedFile, FolderListing, Identified};
pub use pacing::{FrameClock, Meter, Speed};
pub use platform::Platform;
pub use screen_state::FrameNeed;
pub use settings::Folders;
pub use status::{
    Fold, GridStatus, Held, LeftOver, Pending, RingStatus, RingsStatus, WallStatus, WorldStatus,
};
pub use task::Task;
pub use view::Stage;
pub use worker::{Launch, RingEdit, RingFlags, parse_generation};
#[cfg(feature = "internals")]
pub use {
    background::Jobs, command::Turn, discoveries::Discoveries, pacing::GenerationClock, pacing::TurnClock,
    status::Status, view::ViewState, views::Views, worker::parts,
};
