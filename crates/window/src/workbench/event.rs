//! All that other threads tell the window.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dihedra::render;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;
use dihedra_core::view::Raster;

use super::command::Dialog;
use super::findings::{CollectedFile, FilePreview, Identified, PathFinding, Period};
use super::request::PictureRequest;
use super::search::SearchProgress;
use super::status::Status;
use super::task::Task;

pub enum Event {
    Notice(String),
    Failed(Error),

    Status(Box<Status>),
    /// The answer to a request for a picture. It has no picture if the last one is still right, or if the request was
    /// for an earlier view.
    Picture(Option<Box<DrawnPicture>>),
    /// Text for the clipboard.
    Copied(String),
    /// This file was opened, saved or exported.
    FileUsed(PathBuf),
    /// The zip archive that was to be opened holds these patterns.
    ArchiveListed(PathBuf, Vec<String>),
    FilmBegan(Task),
    /// The cells to identify.
    ObjectRead(Rule, Cells),
    #[cfg(not(target_family = "wasm"))]
    WorkerPanicked,

    SearchProgressed(Box<SearchProgress>),

    /// `number` counts the questions, so that the answer to an earlier one can be told apart.
    Identified {
        number: u64,
        found: Result<Box<Identified>>,
    },
    Period(Period),
    #[cfg(not(target_family = "wasm"))]
    CataloguePage(super::discoveries::CataloguePage),
    /// A server's entries are in the catalogue. The text says how many.
    #[cfg(not(target_family = "wasm"))]
    Pulled(String),

    /// `listing` counts the listings, so that a late event can be ignored.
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
    /// `number` counts the look-ups, so that a late answer can be ignored.
    PathLookedUp {
        number: u64,
        finding: PathFinding,
    },
}

#[derive(Clone)]
pub enum Picture {
    OnGpu(Box<render::Picture>),
    /// Only where there is no GPU.
    OnHost(Arc<Raster>),
}

impl Picture {
    pub fn on_gpu(&self) -> Option<&render::Picture> {
        if let Self::OnGpu(picture) = self {
            Some(picture)
        } else {
            None
        }
    }
}

pub struct DrawnPicture {
    pub request: PictureRequest,
    pub picture: Picture,
    pub minimap: Option<Picture>,
    /// Of the tab that is compared side by side, through the same camera.
    pub beside: Option<Picture>,
    /// How long it took. On a card that is only the host's time.
    pub cost: Duration,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    SetClipboard(String),
    /// Answer with `Command::PasteText`.
    GetClipboard,
    /// Answer with `Command::PasteTextInPlace`.
    GetClipboardInPlace,
    /// Show the system's file dialog, and answer with [`Event::SystemDialogClosed`].
    ShowSystemDialog {
        dialog: Dialog,
        folder: Option<PathBuf>,
    },
    ToggleFullScreen,
    Quit,
}
