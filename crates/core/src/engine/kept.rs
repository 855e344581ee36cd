//! A copy of an engine's cells that can be put back.

use std::sync::Arc;

use super::Engine;
use super::contents::{load, patches};
use crate::error::Result;
use crate::grid::Patch;
use crate::grid::tree::{EMPTY, Quadtree};

/// All of an engine's live cells, in the form that it had them.
#[derive(Clone)]
pub enum KeptCells {
    Patches(Arc<[Patch]>),
    Tree(Arc<Quadtree>),
}

impl KeptCells {
    pub fn of(engine: &mut dyn Engine) -> Result<Self> {
        match engine.tree(u64::MAX)? {
            Some(tree) => Ok(Self::Tree(tree)),
            None => Ok(Self::Patches(patches(engine)?.into())),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Patches(patches) => patches.iter().map(Patch::bytes).sum(),
            Self::Tree(tree) => tree.bytes(),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Patches(patches) => patches.is_empty(),
            Self::Tree(tree) => tree.root().id == EMPTY,
        }
    }

    /// Replaces all an engine's cells.
    pub fn put_on(&self, engine: &mut dyn Engine) -> Result<()> {
        match self {
            Self::Patches(patches) => {
                engine.reset(None)?;
                load(engine, patches.iter().cloned().map(Ok))
            }
            Self::Tree(tree) => engine.load_tree(tree),
        }
    }
}
