//! Keeps a snapshot of every drawing until it is saved, so that neither quitting nor a crash loses it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use super::document::{Patches, modified};
use super::files::ring_header;
use super::{Workbench, World, slot};
use crate::engine::PIECE;
use crate::error::{Error, Result};
use crate::grid::{Patch, Rect, Run};
use crate::pattern::{self, CellSource, Header};
use crate::rule::{RingRule, Rule};
use crate::simulation::Source;

/// The cells to keep in a file, or none to remove it.
type Order = (PathBuf, Option<(Header, Patches)>);

/// What has a file of its own, so that no work ever replaces other work.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Drawing {
    /// All that grew from one soup, file or cleared grid, in one family.
    Grid {
        slot: usize,
        root: u64,
    },
    Ring {
        rule: RingRule,
        size: u64,
    },
}

pub struct Recovery {
    folder: PathBuf,
    /// Tells this window's files from those of others.
    name: String,
    /// What earlier windows left unsaved, the newest last.
    pub left_over: Vec<PathBuf>,
    /// When each of those was last written.
    written: HashMap<PathBuf, SystemTime>,
    /// This window's drawings, each with whether it was restored, and so is unsaved even with no edit.
    unsaved: HashMap<Drawing, bool>,
    writer: Option<(Sender<Order>, JoinHandle<()>)>,
    failures: Receiver<Error>,
}

/// Patches for a snapshot, which takes them as they come: a later one replaces what it overlaps.
struct Overlapping<'a>(&'a [Patch]);

impl CellSource for Overlapping<'_> {
    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.0.iter().filter_map(Patch::bounds).reduce(Rect::union))
    }

    fn for_each_run(&mut self, _: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        Err(Error::failed("unsaved drawings are kept only as snapshots"))
    }

    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(take)
    }
}

/// The result of writing `edits` one after another, as disjoint patches.
fn flattened<'a>(edits: impl Iterator<Item = &'a Patch>, planes: u8) -> Patches {
    let mut pieces = std::collections::BTreeMap::new();
    for edit in edits {
        let (area, [width, height]) = (edit.area(), [PIECE.width, PIECE.height].map(|side| side as i64));
        let snapped = Rect {
            left: area.left - area.left.rem_euclid(width),
            top: area.top - area.top.rem_euclid(height),
            ..area
        };
        for piece in snapped.pieces(PIECE) {
            let blank = || Patch::new(Rect::at(piece.corner(), PIECE), planes);
            pieces
                .entry((piece.top, piece.left))
                .or_insert_with(blank)
                .copy_from(edit);
        }
    }
    pieces.values().filter_map(Patch::cropped).collect()
}

fn carry_out((path, cells): Order) -> Result<()> {
    match cells {
        Some((header, cells)) => {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            pattern::save(&path, &header, &mut Overlapping(&cells))
        }
        None if path.exists() => Ok(std::fs::remove_file(path)?),
        None => Ok(()),
    }
}

impl Recovery {
    pub fn new(folder: PathBuf) -> Self {
        let files = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path());
        let mut left_over: Vec<PathBuf> = files
            .filter(|path| path.extension().is_some_and(|end| end == "dihedra"))
            .collect();
        let written: HashMap<PathBuf, SystemTime> = left_over
            .iter()
            .filter_map(|path| Some((path.clone(), modified(path)?)))
            .collect();
        left_over.sort_by_cached_key(|path| (written.get(path).copied(), path.clone()));
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let ((orders, inbox), (failed, failures)) = (channel::<Order>(), channel());
        let writer = std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                // Of several versions of one file that are waiting, only the last is worth writing.
                let mut waiting: Vec<Order> = [first].into_iter().chain(inbox.try_iter()).collect();
                waiting.dedup_by(|later, earlier| {
                    let same = later.0 == earlier.0;
                    if same {
                        std::mem::swap(later, earlier);
                    }
                    same
                });
                if let Err(error) = waiting.into_iter().try_for_each(carry_out) {
                    drop(failed.send(error.at("the drawing could not be kept safe")));
                }
            }
        });
        let name = format!("{seconds}-{:08x}", rand::random::<u32>());
        Self {
            folder,
            name,
            left_over,
            written,
            unsaved: HashMap::new(),
            writer: Some((orders, writer)),
            failures,
        }
    }

    fn order(&self, path: PathBuf, cells: Option<(Header, Patches)>) {
        self.writer
            .iter()
            .for_each(|(orders, _)| drop(orders.send((path.clone(), cells.clone()))));
    }

    fn path(&self, drawing: Drawing) -> PathBuf {
        let which = match drawing {
            Drawing::Grid { slot, root } => format!("{slot}-{root}"),
            Drawing::Ring { rule, size } => format!("{}-{size}", Rule::Ring(rule)),
        };
        self.folder.join(format!("{}-{which}.dihedra", self.name))
    }

    pub fn age_of(&self, left_over: &Path) -> Option<Duration> {
        self.written.get(left_over)?.elapsed().ok()
    }

    pub fn discard(&mut self, path: &Path) -> Result<()> {
        if self.left_over.extract_if(.., |left| left == path).count() > 0 {
            self.order(path.to_owned(), None);
        }
        Ok(())
    }

    pub fn failure(&self) -> Result<()> {
        self.failures.try_recv().map_or(Ok(()), Err)
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        if let Some((orders, writer)) = self.writer.take() {
            drop(orders);
            drop(writer.join());
        }
    }
}

impl Workbench {
    /// The grid, or the focused ring.
    fn drawing(&self) -> Drawing {
        match &self.scene().world {
            World::Grid(document) => Drawing::Grid {
                slot: slot(self.family),
                root: document.root(),
            },
            World::Rings(multiverse) => Drawing::Ring {
                rule: multiverse.focused().rule,
                size: multiverse.focused().size,
            },
        }
    }

    /// Nothing if every edit was undone. Of a grid too large to copy in a moment, only what was drawn on it.
    fn drawn_cells(&mut self, drawing: Drawing) -> Result<Option<(Header, Patches)>> {
        if let Drawing::Ring { rule, size } = drawing {
            let story = self.multiverse()?.story();
            let edit = story.edits.iter().rfind(|edit| edit.is_of(rule, size));
            let pieces = |bits| flattened(std::iter::once(bits), 1);
            return Ok(edit.map(|edit| (ring_header(rule, size, &edit.generation), pieces(&edit.bits))));
        }
        let is_restored = self.recovery.unsaved.get(&drawing) == Some(&true);
        let (header, document) = (self.subject()?.1, self.document()?);
        if !is_restored && document.edits().next().is_none() {
            return Ok(None);
        }
        let edits = |document: &super::Document| flattened(document.edits(), document.rule().planes());
        Ok(Some((
            header,
            document.quick_copy()?.unwrap_or_else(|| edits(document)),
        )))
    }

    fn keep(&mut self, drawing: Drawing) -> Result<()> {
        let cells = self.drawn_cells(drawing)?;
        self.recovery.unsaved.entry(drawing).or_default();
        self.recovery.order(self.recovery.path(drawing), cells);
        Ok(())
    }

    /// After an edit.
    pub(super) fn keep_drawing(&mut self) -> Result<()> {
        self.keep(self.drawing())
    }

    pub(super) fn keep_ring(&mut self, universe: usize) -> Result<()> {
        let universe = &self.multiverse()?.universes[universe];
        let drawing = Drawing::Ring {
            rule: universe.rule,
            size: universe.size,
        };
        self.keep(drawing)
    }

    /// After undo, redo or a change of rule, once the cells have arrived.
    pub(super) fn keep_unsaved_again(&mut self) -> Result<()> {
        let (present, are_rings) = (self.drawing(), self.family.is_rings());
        let is_changed =
            |drawing: &Drawing| *drawing == present || are_rings && matches!(drawing, Drawing::Ring { .. });
        let changed: Vec<Drawing> = self.recovery.unsaved.keys().copied().filter(is_changed).collect();
        changed.into_iter().try_for_each(|drawing| self.keep(drawing))
    }

    /// The drawing has been saved.
    pub(super) fn forget_drawing(&mut self) {
        let drawing = self.drawing();
        self.recovery.unsaved.remove(&drawing);
        self.recovery.order(self.recovery.path(drawing), None);
    }

    /// The drawing is still unsaved, so this window takes over keeping it.
    pub(super) fn restore(&mut self, path: &Path) -> Result<()> {
        let request = crate::simulation::Request {
            source: Some(Source::File(path.to_owned())),
            ..Default::default()
        };
        self.open_start(request.resolve(PIECE)?, None)?;
        let drawing = self.drawing();
        self.recovery.unsaved.insert(drawing, true);
        // The file itself is taken over, because a large grid could not be copied again.
        std::fs::rename(path, self.recovery.path(drawing))?;
        self.recovery.left_over.retain(|left| left != path);
        self.say(format!(
            "Restored a drawing under {}. It is still unsaved.",
            self.scene().world.rule()
        ));
        let stage = self.stage;
        self.scene_mut().look_at_live_cells(stage.free, stage.scale)
    }
}
