//! From what a user asks for to cells on an engine.

mod backend;
mod mirror;
mod start;

use std::ops::{Deref, DerefMut};

pub use backend::{Backend, EngineChoice};
use mirror::Mirrored;
pub use start::{Content, DEFAULT_RING, Request, Source, Start, fresh_seed, ring_of_bits};

use crate::engine::{Contents, Engine};
use crate::error::Result;
use crate::gpu::{Board, Gpu, GridEngine, NaiveEngine, Pace, PassFigures, RingEngine, Tuning};
pub use crate::gpu::{Kernel, KernelChoice};
use crate::grid::Rect;
use crate::pattern::{CellSource, Header, Notes};
use crate::reference::Reference;

/// Any engine, with the few things that depend on which it is.
pub enum Simulation {
    Grid(Box<GridEngine>),
    Ring(Box<RingEngine>),
    Naive(Box<NaiveEngine>),
    Reference(Box<Reference>),
    Mirrored(Box<Mirrored>),
}

impl Deref for Simulation {
    type Target = dyn Engine;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Grid(engine) => &**engine,
            Self::Ring(engine) => &**engine,
            Self::Naive(engine) => &**engine,
            Self::Reference(engine) => &**engine,
            Self::Mirrored(engine) => &**engine,
        }
    }
}

impl DerefMut for Simulation {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Grid(engine) => &mut **engine,
            Self::Ring(engine) => &mut **engine,
            Self::Naive(engine) => &mut **engine,
            Self::Reference(engine) => &mut **engine,
            Self::Mirrored(engine) => &mut **engine,
        }
    }
}

impl AsMut<Self> for Simulation {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Simulation {
    /// The same simulation, with a [`Self::board`].
    pub fn drawable(self, gpu: &Gpu) -> Result<Self> {
        Ok(match self {
            Self::Grid(_) | Self::Mirrored(_) => self,
            Self::Ring(mut engine) => {
                engine.keep_page()?;
                Self::Ring(engine)
            }
            Self::Naive(engine) => Self::Mirrored(Box::new(Mirrored::new(gpu, engine)?)),
            Self::Reference(engine) => Self::Mirrored(Box::new(Mirrored::new(gpu, engine)?)),
        })
    }

    /// What to draw: the cells, or a ring's page of generations.
    pub fn board(&self) -> Option<&Board> {
        match self {
            Self::Grid(engine) => Some(engine.board()),
            Self::Ring(engine) => engine.page(),
            Self::Mirrored(engine) => Some(engine.board()),
            Self::Naive(_) | Self::Reference(_) => None,
        }
    }

    pub fn set_pace(&mut self, pace: Pace) {
        match self {
            Self::Grid(engine) => engine.set_pace(pace),
            Self::Ring(engine) => engine.set_pace(pace),
            _ => {}
        }
    }

    /// A ring's page wraps round to its first row without being cleared, so that it can be drawn scrolling.
    pub fn set_scrolling(&mut self, scrolls: bool) {
        match self {
            Self::Ring(engine) => engine.scrolls = scrolls,
            Self::Mirrored(engine) => engine.scrolls = scrolls,
            _ => {}
        }
    }

    /// Whether reading a cell would have to wait for more than a moment.
    pub fn is_filling(&self) -> bool {
        matches!(self, Self::Grid(engine) if engine.is_filling())
    }

    /// Generations come cheapest in multiples of this.
    pub fn stride(&self) -> u64 {
        if let Self::Grid(engine) = self {
            engine.depth().into()
        } else {
            1
        }
    }

    pub fn tuning(&self) -> Option<Tuning> {
        if let Self::Grid(engine) = self {
            Some(engine.tuning())
        } else {
            None
        }
    }

    /// For the end of a benchmark: from then on, the engine skips nothing.
    pub fn pass_figures(&mut self) -> Result<Option<PassFigures>> {
        if let Self::Grid(engine) = self {
            engine.pass_figures()
        } else {
            Ok(None)
        }
    }

    /// The bytes of both textures.
    pub fn texture_bytes(&self) -> Option<u64> {
        match self {
            Self::Grid(engine) => Some(engine.board().texture_bytes()),
            Self::Ring(engine) => Some(engine.texture_bytes()),
            Self::Naive(engine) => Some(engine.texture_bytes()),
            Self::Reference(_) | Self::Mirrored(_) => None,
        }
    }

    pub fn header(&self, notes: &Notes) -> Header {
        Header {
            rule: Some(self.rule()),
            space: Some(self.space()),
            generation: self.generation(),
            notes: notes.clone(),
        }
    }

    pub fn contents(&mut self) -> Contents<'_> {
        Contents(&mut **self)
    }

    /// The grid, or on the plane the box around the live cells, which may be empty.
    pub fn extent(&mut self) -> Result<Rect> {
        match self.space().size() {
            Some(_) => Ok(self.space().area()),
            None => Ok(self.contents().bounds()?.unwrap_or_default()),
        }
    }
}
