//! The one error type: a message for a person, a kind for the exit status, and maybe a hint.

use std::fmt;

use crate::escape::is_command;

/// What fallible functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call or its input is wrong.
    Input,
    /// No graphics adapter could be opened.
    NoAdapter,
    /// The cells outgrew the memory. The grid still holds one complete generation, which can be read.
    OutOfMemory,
    /// The graphics device stopped working, and the cells on it are gone.
    DeviceLost,
    /// The caller stopped the work. A grid still holds one complete generation.
    Cancelled,
    /// The work failed for another reason.
    Failed,
}

/// A way out of an error that depends on how the program is used. A message never names a flag, because the
/// library, the window and the web pages show it too. The command line puts each hint into its own words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    ListRules,
    TableFolder,
    DropBoundaries,
    ReadAsRelative,
    ListPatterns,
    NameTheRule,
    NameARingRule,
    RingLength,
    FindRingPeriod,
    GridApartFromRule,
    OtherEdges,
    BoundedEdges,
    LargerGrid,
    LargerGridOrPlane,
    NoSize,
    NoSizeOrNoEdges,
    NoSoup,
    GpuEngine,
    AnyEngine,
    ReferenceEngine,
    StripsKernel,
    BlocksKernel,
    BlocksOrShuffleKernel,
    ReportWithVerify,
    FilmExtensions,
    WriteACensus,
    MatchingShards,
    ConvertSnapshot,
    SameSeriesOrOtherFile,
    SameSeriesOrNewTable,
}

/// A failure. Its text is for a person, and names the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: Option<Hint>,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            hint: None,
        }
    }

    /// An error of the kind [`ErrorKind::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error of the kind [`ErrorKind::Failed`].
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The next generation would have a cell past the limit of the coordinates. The present one is whole.
    pub fn at_coordinate_limit() -> Self {
        Self::failed("the pattern has reached the limit of the plane's coordinates")
    }

    /// The file that was named as a catalogue is something else.
    pub fn not_a_catalogue() -> Self {
        Self::input("it is not a Dihedra catalogue")
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The way out, for a program that puts it into its own words.
    pub fn hint(&self) -> Option<Hint> {
        self.hint
    }

    /// The same error, with a way out.
    pub fn with_hint(self, hint: Hint) -> Self {
        Self {
            hint: Some(hint),
            ..self
        }
    }

    /// Puts the place (a file, a line, a field) in front of the cause.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self {
            message: format!("{place}: {}", self.message),
            ..self
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Messages quote users' files, whose control characters must not reach a terminal.
        self.message.chars().try_for_each(|c| match c {
            c if is_command(c) && c != '\n' => write!(f, "{}", c.escape_default()),
            c => write!(f, "{c}"),
        })
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error.to_string())
    }
}

// Rust lets only the crate that defines `Error` convert another's errors into it.
#[cfg(feature = "sqlite")]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::NotADatabase) => Self::not_a_catalogue(),
            _ => Self::failed(error.to_string()),
        }
    }
}
