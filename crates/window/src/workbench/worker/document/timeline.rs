//! How every state of a grid came about, so that any of them can be made again.
//!
//! A chapter opens with a soup, some cells, an edit or a change of rule, and then only runs. A moment is a
//! chapter and a generation. Undo, step back, reboot and recovery from a lost device all just name a moment.
//! So clearing or filling a huge grid costs no memory, and an edit costs what it touches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use dihedra::simulation::{CellsOnGpu, Source};
use dihedra_core::engine::KeptCells;
use dihedra_core::grid::{Patch, Soup, Space};
use dihedra_core::rule::Rule;
use web_time::SystemTime;

pub type Patches = Arc<[Patch]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub chapter: u64,
    pub generation: u64,
}

/// Cells that a replay can start from, because they do not depend on earlier ones.
#[derive(Clone)]
pub enum Basis {
    Soup(Soup),
    Cells(KeptCells),
    OnGpu(CellsOnGpu),
    /// Too large to keep, so it is read again. The time shows whether the file has changed.
    File(PathBuf, SystemTime),
}

pub enum Opening {
    Fresh(Basis, Option<Source>),
    Edit {
        earlier: Moment,
        before: Patches,
        after: Patches,
    },
    /// The same cells under another rule, or in another space.
    Conversion {
        earlier: Moment,
    },
    /// Cells that there was no room to keep.
    Unkept,
}

pub struct Chapter {
    pub rule: Rule,
    pub space: Space,
    pub first: u64,
    pub opening: Opening,
}

#[derive(Default)]
pub struct Timeline {
    chapters: BTreeMap<u64, Chapter>,
    last_chapter: u64,
    bytes: usize,
}

fn bytes_of(patches: &[Patch]) -> usize {
    patches.iter().map(Patch::bytes).sum()
}

impl Moment {
    pub fn at(self, generation: u64) -> Self {
        Self { generation, ..self }
    }
}

impl Basis {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.bytes(),
            Self::OnGpu(cells) => cells.bytes() as usize,
            Self::Soup(_) | Self::File(..) => 0,
        }
    }
}

impl Opening {
    pub fn empty() -> Self {
        Self::Fresh(Basis::Cells(KeptCells::Patches([].into())), None)
    }
}

impl Chapter {
    fn earlier(&self) -> Option<Moment> {
        match self.opening {
            Opening::Edit { earlier, .. } | Opening::Conversion { earlier } => Some(earlier),
            Opening::Fresh(..) | Opening::Unkept => None,
        }
    }

    fn bytes(&self) -> usize {
        let opening = match &self.opening {
            Opening::Fresh(basis, _) => basis.bytes(),
            Opening::Edit { before, after, .. } => bytes_of(before) + bytes_of(after),
            Opening::Conversion { .. } | Opening::Unkept => 0,
        };
        size_of::<Self>() + opening
    }
}

impl Timeline {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn has(&self, moment: Moment) -> bool {
        self.chapters.contains_key(&moment.chapter)
    }

    pub fn chapter(&self, moment: Moment) -> &Chapter {
        &self.chapters[&moment.chapter]
    }

    /// Adds a chapter, and returns its first moment.
    pub fn open(&mut self, rule: &Rule, space: Space, first: u64, opening: Opening) -> Moment {
        let chapter = Chapter {
            rule: rule.clone(),
            space,
            first,
            opening,
        };
        self.bytes += chapter.bytes();
        self.last_chapter += 1;
        self.chapters.insert(self.last_chapter, chapter);
        Moment {
            chapter: self.last_chapter,
            generation: first,
        }
    }

    /// `moment`, then the moments that its chapter and each one before grew out of.
    pub fn lineage(&self, moment: Moment) -> impl Iterator<Item = Moment> + '_ {
        std::iter::successors(Some(moment), |&moment| self.chapter(moment).earlier())
    }

    /// The first moment of `moment`'s history.
    pub fn root(&self, moment: Moment) -> Moment {
        let root = self.lineage(moment).last().unwrap_or(moment);
        root.at(self.chapter(root).first)
    }

    pub fn has_edits(&self, moment: Moment) -> bool {
        self.lineage(moment)
            .any(|moment| matches!(self.chapter(moment).opening, Opening::Edit { .. }))
    }

    /// The first generation of `moment`'s history, or of its first edit if it began with no cells.
    pub fn first_populated(&self, moment: Moment) -> u64 {
        let has_cells = |chapter: &&Chapter| match &chapter.opening {
            Opening::Fresh(Basis::Cells(cells), _) => !cells.is_empty(),
            Opening::Fresh(Basis::Soup(soup), _) => soup.density > 0.0,
            Opening::Conversion { .. } => false,
            Opening::Fresh(..) | Opening::Edit { .. } | Opening::Unkept => true,
        };
        let first = self
            .lineage(moment)
            .map(|moment| self.chapter(moment))
            .filter(has_cells)
            .last();
        first.map_or(self.root(moment).generation, |chapter| chapter.first)
    }

    /// The last state that `moment`'s history had in an earlier generation.
    pub fn earlier(&self, moment: Moment, generation: u64) -> Option<Moment> {
        let holder = self
            .lineage(moment)
            .find(|&moment| self.chapter(moment).first <= generation);
        holder.map(|moment| moment.at(generation))
    }

    /// Drops the chapters that none of the `wanted` moments needs.
    pub fn retain(&mut self, wanted: impl Iterator<Item = Moment>) {
        let mut needed = BTreeSet::new();
        for moment in wanted {
            self.lineage(moment)
                .take_while(|moment| needed.insert(moment.chapter))
                .for_each(drop);
        }
        self.chapters.retain(|id, _| needed.contains(id));
        self.bytes = self.chapters.values().map(Chapter::bytes).sum();
    }
}
