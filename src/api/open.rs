//! The ways to get a grid.

use std::path::Path;

use dihedra_core::blocking::block_on;
use dihedra_core::engine::{PIECE, check_fit};
use dihedra_core::pattern::Notes;

use crate::simulation::{Request, Source, Start};
use crate::{Backend, Context, Engine, Gpu, Grid, Progress, Result, Rule, Space};

impl Backend {
    /// An empty grid at generation 0. One that cannot fit in memory is refused.
    pub fn grid(&self, rule: Rule, space: Space) -> Result<Grid> {
        block_on(self.grid_async(rule, space))
    }

    /// As [`Self::grid`], without blocking.
    pub async fn grid_async(&self, rule: Rule, space: Space) -> Result<Grid> {
        let space = space.checked()?;
        check_fit(&rule.0, space)?;
        Ok(Grid {
            simulation: self.create_async(&rule.0, space).await?,
            backend: self.clone(),
            notes: Notes::default(),
            notices: Vec::new(),
        })
    }

    /// Opens a pattern file of any supported format, with its rule, edges, position and generation. Where it
    /// names none, they are Life and the infinite plane. `all.zip/gun.rle` names a member of a zip archive.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Grid> {
        self.open_with(path, &Progress::default())
    }

    /// As [`Self::open`], with progress.
    pub fn open_with(&self, path: impl AsRef<Path>, progress: &Progress) -> Result<Grid> {
        // The readers take `-` for standard input, but here it names a file.
        let path = match path.as_ref() {
            path if path == "-" => Path::new(".").join(path),
            path => path.to_owned(),
        };
        let request = Request {
            source: Some(Source::File(path)),
            progress: progress.clone(),
            ..self.request()
        };
        progress.while_reading(|| self.load(&mut request.resolve(PIECE)?))
    }

    /// As [`Self::open`], from a pattern's text.
    pub fn open_text(&self, text: &str) -> Result<Grid> {
        block_on(self.open_text_async(text))
    }

    /// As [`Self::open_text`], without blocking.
    pub async fn open_text_async(&self, text: &str) -> Result<Grid> {
        let request = Request {
            source: Some(Source::Text(text.to_owned())),
            ..self.request()
        };
        let mut start = request.resolve(PIECE)?;
        self.load_async(&mut start).await
    }
}

/// For viewers and tools. These may change between releases.
impl Backend {
    /// A request that has this backend's context, and asks for nothing yet.
    pub fn request(&self) -> Request {
        Request {
            context: self.context().clone(),
            ..Request::default()
        }
    }

    /// A grid with the cells of `start`. If that [is streamed](Start::is_streamed), it can be loaded only once.
    pub fn load(&self, start: &mut Start) -> Result<Grid> {
        block_on(self.load_async(start))
    }

    /// As [`Self::load`], without blocking.
    pub async fn load_async(&self, start: &mut Start) -> Result<Grid> {
        Ok(Grid {
            simulation: start.load(self).await?,
            backend: self.clone(),
            notes: start.notes.clone(),
            notices: start.notices.iter().map(ToString::to_string).collect(),
        })
    }
}

fn backend(gpu: &Gpu, engine: Engine) -> Backend {
    Backend::new(engine, &Context::default()).with_gpu(gpu)
}

impl Grid {
    /// As [`Backend::grid`], on this GPU.
    pub fn new(gpu: &Gpu, rule: Rule, space: Space) -> Result<Self> {
        block_on(Self::new_async(gpu, rule, space))
    }

    /// As [`Self::new`], without blocking.
    pub async fn new_async(gpu: &Gpu, rule: Rule, space: Space) -> Result<Self> {
        backend(gpu, Engine::Gpu).grid_async(rule, space).await
    }

    /// As [`Backend::open`], on this GPU.
    pub fn open(gpu: &Gpu, path: impl AsRef<Path>) -> Result<Self> {
        Self::open_on(gpu, Engine::Gpu, path)
    }

    /// As [`Self::open`], straight onto an engine. A macrocell can hold far more cells than any GPU.
    pub fn open_on(gpu: &Gpu, engine: Engine, path: impl AsRef<Path>) -> Result<Self> {
        backend(gpu, engine).open(path)
    }

    /// As [`Self::open`], from a pattern's text.
    pub fn from_text(gpu: &Gpu, text: &str) -> Result<Self> {
        block_on(Self::from_text_async(gpu, text))
    }

    /// As [`Self::from_text`], without blocking.
    pub async fn from_text_async(gpu: &Gpu, text: &str) -> Result<Self> {
        backend(gpu, Engine::Gpu).open_text_async(text).await
    }
}
