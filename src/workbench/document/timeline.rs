//! How every state of a grid came about, so that any of them can be made again.
//!
//! A chapter opens with a soup, some cells, an edit or a change of rule, and then only runs. A moment is a
//! chapter and a generation. Undo, step back, reboot and recovery from a lost device all just name a moment.
//! Copies of the cells, kept now and then, only shorten the replay. So clearing or filling a huge grid
//! costs no memory, and an edit costs what it touches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use crate::grid::{Patch, Soup, Space};
use crate::rule::Rule;
use crate::simulation::Source;

pub type Patches = Arc<[Patch]>;

/// What one family's history may take.
pub const BUDGET: usize = 256 << 20;
const MOST_UNDOS: usize = 10_000;

pub fn bytes_of(patches: &[Patch]) -> usize {
    patches.iter().map(Patch::bytes).sum()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    chapter: u64,
    pub generation: u64,
}

/// Cells that need no earlier ones.
#[derive(Clone)]
pub enum Basis {
    Soup(Soup),
    Cells(Patches),
    /// Too large to keep, so read again if the file has not changed.
    Snapshot(PathBuf, SystemTime),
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
    kept: BTreeMap<u64, Patches>,
}

/// One step of a replay.
pub enum Action {
    Load {
        rule: Rule,
        space: Space,
        generation: u64,
        basis: Basis,
    },
    RunTo(u64),
    Write(Patches),
    Convert(Rule, Space),
    /// Keep a copy here, so that stepping further back has less to replay.
    Keep(Moment),
}

pub struct Timeline {
    chapters: BTreeMap<u64, Chapter>,
    next_chapter: u64,
    past: Vec<Moment>,
    future: Vec<Moment>,
    bytes: usize,
    pub budget: usize,
}

impl Moment {
    pub fn at(self, generation: u64) -> Self {
        Self { generation, ..self }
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
            Opening::Fresh(Basis::Cells(cells), _) => bytes_of(cells),
            Opening::Edit { before, after, .. } => bytes_of(before) + bytes_of(after),
            _ => 0,
        };
        size_of::<Self>() + opening + self.kept.values().map(|cells| bytes_of(cells)).sum::<usize>()
    }
}

impl Timeline {
    pub fn new() -> Self {
        Self {
            chapters: BTreeMap::new(),
            next_chapter: 0,
            past: Vec::new(),
            future: Vec::new(),
            bytes: 0,
            budget: BUDGET,
        }
    }

    #[cfg(feature = "internals")]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn chapter(&self, moment: Moment) -> &Chapter {
        &self.chapters[&moment.chapter]
    }

    pub fn open(&mut self, rule: Rule, space: Space, first: u64, opening: Opening) -> Moment {
        let chapter = Chapter {
            rule,
            space,
            first,
            opening,
            kept: BTreeMap::new(),
        };
        self.bytes += chapter.bytes();
        self.next_chapter += 1;
        self.chapters.insert(self.next_chapter, chapter);
        Moment {
            chapter: self.next_chapter,
            generation: first,
        }
    }

    pub fn keep(&mut self, moment: Moment, cells: Patches) {
        self.bytes += bytes_of(&cells);
        let chapter = self
            .chapters
            .get_mut(&moment.chapter)
            .expect("a moment's chapter stays");
        self.bytes -= chapter
            .kept
            .insert(moment.generation, cells)
            .map_or(0, |old| bytes_of(&old));
    }

    /// `moment`, then the moments that its chapter and each one before grew out of.
    pub fn lineage(&self, moment: Moment) -> impl Iterator<Item = Moment> + '_ {
        std::iter::successors(Some(moment), |&moment| self.chapter(moment).earlier())
    }

    /// The first generation that `moment` has a history for.
    pub fn first_generation(&self, moment: Moment) -> u64 {
        self.lineage(moment)
            .last()
            .map_or(0, |root| self.chapter(root).first)
    }

    /// The first generation of `moment`'s history, or of its first edit if it began with no cells.
    pub fn first_populated(&self, moment: Moment) -> u64 {
        let has_cells = |chapter: &&Chapter| match &chapter.opening {
            Opening::Fresh(Basis::Cells(cells), _) => !cells.is_empty(),
            Opening::Fresh(Basis::Soup(soup), _) => soup.density > 0.0,
            Opening::Conversion { .. } => false,
            _ => true,
        };
        let first = self
            .lineage(moment)
            .map(|moment| self.chapter(moment))
            .filter(has_cells)
            .last();
        first.map_or(self.first_generation(moment), |chapter| chapter.first)
    }

    /// The chapter that `moment`'s history began with.
    pub fn root(&self, moment: Moment) -> u64 {
        self.lineage(moment).last().unwrap_or(moment).chapter
    }

    /// The last state that `moment`'s history had in an earlier generation.
    pub fn earlier(&self, moment: Moment, generation: u64) -> Option<Moment> {
        self.lineage(moment)
            .find(|&moment| self.chapter(moment).first <= generation)
            .map(|moment| moment.at(generation))
    }

    /// The latest state of the chapter up to `moment` that takes no running of its own to make.
    pub fn last_kept(&self, moment: Moment) -> Moment {
        let chapter = self.chapter(moment);
        moment.at(chapter
            .kept
            .range(..=moment.generation)
            .next_back()
            .map_or(chapter.first, |(&kept, _)| kept))
    }

    /// Makes `present` the next state to undo to.
    pub fn mark(&mut self, present: Moment) {
        self.future.clear();
        if self.past.last() != Some(&present) {
            self.past.push(present);
        }
    }

    /// Where undo goes, or with `forward` redo.
    pub fn peek(&self, present: Moment, forward: bool) -> Option<Moment> {
        if forward { &self.future } else { &self.past }
            .iter()
            .rev()
            .copied()
            .find(|&moment| moment != present)
    }

    pub fn take(&mut self, present: Moment, forward: bool) {
        let (from, to) = if forward {
            (&mut self.future, &mut self.past)
        } else {
            (&mut self.past, &mut self.future)
        };
        while from.pop().is_some_and(|moment| moment == present) {}
        to.push(present);
    }

    /// What makes `to`, out of `from` if that helps. Nothing, if it rests on cells that were not kept.
    pub fn route(&self, from: Option<Moment>, to: Moment) -> Option<Vec<Action>> {
        if let Some(undoing) = from.and_then(|from| self.undoing_edits(from, to)) {
            return Some(undoing);
        }
        let mut backwards = Vec::new();
        for moment in self.lineage(to) {
            let chapter @ &Chapter {
                rule, space, first, ..
            } = self.chapter(moment);
            let kept = chapter.kept.range(..=moment.generation).next_back();
            let start = kept.map_or(first, |(&generation, _)| generation);
            backwards.push(Action::RunTo(moment.generation));
            if from.is_some_and(|from| {
                from.chapter == moment.chapter && (start..=moment.generation).contains(&from.generation)
            }) {
                break;
            }
            if moment == to && moment.generation - start > 256 {
                backwards.extend([
                    Action::Keep(to.at(to.generation - 64)),
                    Action::RunTo(to.generation - 64),
                ]);
            }
            backwards.push(match (kept, &chapter.opening) {
                (Some((_, cells)), _) => Action::Load {
                    rule,
                    space,
                    generation: start,
                    basis: Basis::Cells(cells.clone()),
                },
                (None, Opening::Fresh(basis, _)) => Action::Load {
                    rule,
                    space,
                    generation: start,
                    basis: basis.clone(),
                },
                (None, Opening::Edit { after, .. }) => Action::Write(after.clone()),
                (None, Opening::Conversion { .. }) => Action::Convert(rule, space),
                (None, Opening::Unkept) => return None,
            });
            if kept.is_some() {
                break;
            }
        }
        backwards.reverse();
        Some(backwards)
    }

    /// If only edits lie between, putting back what they covered.
    fn undoing_edits(&self, mut from: Moment, to: Moment) -> Option<Vec<Action>> {
        let mut actions = Vec::new();
        while from != to {
            let Chapter {
                opening: Opening::Edit { earlier, before, .. },
                first,
                ..
            } = self.chapter(from)
            else {
                return None;
            };
            if *first != from.generation {
                return None;
            }
            actions.push(Action::Write(before.clone()));
            from = *earlier;
        }
        Some(actions)
    }

    /// Gets back within the budget: first by thinning the kept copies, then by forgetting the oldest undos.
    /// Says whether that was enough.
    pub fn trim(&mut self, present: Moment) -> bool {
        if self.bytes <= self.budget && self.past.len() <= MOST_UNDOS {
            return true;
        }
        self.past
            .drain(..self.past.len().saturating_sub(MOST_UNDOS * 9 / 10));
        self.drop_unreachable(present);
        // Some room is left free, so that this stays rare.
        while self.bytes > self.budget * 3 / 4 {
            let mut odd = false;
            let copies: usize = self.chapters.values().map(|chapter| chapter.kept.len()).sum();
            if copies > 2 {
                for chapter in self.chapters.values_mut().rev() {
                    let newest_first = std::mem::take(&mut chapter.kept).into_iter().rev();
                    chapter.kept.extend(newest_first.filter(|_| {
                        odd = !odd;
                        odd
                    }));
                }
            } else if !self.past.is_empty() {
                self.past.drain(..self.past.len().div_ceil(4));
            } else if !self.future.is_empty() {
                self.future.clear();
            } else {
                break;
            }
            self.drop_unreachable(present);
        }
        self.bytes <= self.budget
    }

    fn drop_unreachable(&mut self, present: Moment) {
        let mut reached = BTreeSet::new();
        for &moment in self.past.iter().chain(&self.future).chain([&present]) {
            self.lineage(moment)
                .take_while(|moment| reached.insert(moment.chapter))
                .for_each(drop);
        }
        self.chapters.retain(|id, _| reached.contains(id));
        self.bytes = self.chapters.values().map(Chapter::bytes).sum();
    }
}

impl Default for Timeline {
    fn default() -> Self {
        Self::new()
    }
}
