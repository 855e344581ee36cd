//! What the window asks of the worker.

use dihedra_core::error::Error;
use dihedra_core::view::{Camera, Look, Theme};

use super::command::Command;
use super::factory::EngineFactory;
use super::status::CellsVersion;
use super::task::Task;
use super::view::{ViewId, ViewState};

pub enum Request {
    /// These are carried out one at a time, in order.
    Work(Box<Work>),
    /// It is answered at the next chance, even in the middle of some work.
    Picture(Box<PictureRequest>),
    /// The window has drawn a frame with the last picture.
    PictureShown,
    /// The thread ends once the work before this is done.
    Stop,
}

pub struct Work {
    pub kind: WorkKind,
    pub view: ViewState,
    pub task: Task,
}

pub enum WorkKind {
    Command(Command),
    /// Carry on from the last kept states on a new device. The error says how the old one was lost.
    ReplaceDevice(EngineFactory, Error),
}

/// All that decides what a picture of the cells looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureRequest {
    pub view: ViewId,
    pub camera: Camera,
    pub theme: Theme,
    pub look: Look,
    pub cells: CellsVersion,
    pub is_moving: bool,
    pub minimap: Option<Camera>,
    /// The cells of the tab that is compared side by side.
    pub beside: Option<CellsVersion>,
    /// The number and the generation of the wall of rules, if that is shown.
    pub wall: Option<(u64, u64)>,
}
