//! All that other threads tell the window.

use std::path::PathBuf;
use std::time::Duration;

use dihedra::gpu::Picture;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;

use super::command::Dialog;
use super::findings::{CataloguePage, CollectedFile, FilePreview, Identified, PathFinding, Period};
use super::request::PictureRequest;
use super::status::Status;
use super::task::Task;

pub enum Event {
    Notice(String),
    Failed(Error),

    Status(Box<Status>),
    /// The answer to a request for a picture. There is none if the last one is still right, or the camera is not.
    Picture(Option<Box<DrawnPicture>>),
    /// Text for the clipboard.
    Copied(String),
    /// This file was opened, saved or exported.
    FileUsed(PathBuf),
    /// The zip archive that was to be opened holds these patterns.
    ArchiveListed(PathBuf, Vec<String>),
    FilmBegan(Task),
    /// The cells that Identify is about.
    ObjectRead(Rule, Cells),
    WorkerPanicked,

    /// `number` counts the questions, so that the answer to an earlier one can be told apart.
    Identified {
        number: u64,
        found: Result<Box<Identified>>,
    },
    Period(Period),
    CataloguePage(CataloguePage),
    /// A server's entries are in the catalogue. The text says how many.
    Pulled(String),

    /// `listing` is as the number of [`Self::Identified`].
    CollectionListed {
        listing: u64,
        files: Result<Vec<CollectedFile>>,
    },
    FilePreviewed {
        listing: u64,
        index: usize,
        preview: Option<FilePreview>,
    },

    /// Whether the system has a file dialog of its own.
    SystemDialogProbed(bool),
    /// The system's file dialog has closed, with a path unless it was cancelled.
    SystemDialogClosed(Dialog, Option<PathBuf>),
    /// `number` is as for [`Self::Identified`].
    PathLookedUp {
        number: u64,
        finding: PathFinding,
    },
}

pub struct DrawnPicture {
    pub request: PictureRequest,
    pub picture: Picture,
    pub minimap: Option<Picture>,
    /// How long it took. On a card that is only the host's time.
    pub cost: Duration,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    SetClipboard(String),
    /// Answer with `Command::PasteText`.
    GetClipboard,
    /// Show the system's file dialog, and answer with [`Event::SystemDialogClosed`].
    ShowSystemDialog {
        dialog: Dialog,
        folder: Option<PathBuf>,
    },
    ToggleFullScreen,
    Quit,
}
