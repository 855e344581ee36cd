//! Keeps a snapshot of every drawing until it is saved, so that neither quitting nor a crash loses it.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use dihedra::Context;
use dihedra::link::Link;
use dihedra_core::engine::KeptCells;
use dihedra_core::engine::PIECE;
use dihedra_core::error::{Error, Result};
use dihedra_core::files;
use dihedra_core::grid::{Patch, Rect, Run};
use dihedra_core::pattern::{self, CellSource, Header, Opened, ReadOptions};
use dihedra_core::rule::{RingRule, Rule};
use web_time::SystemTime;

use super::area::quick_copy_of_cells;
use super::document::Patches;
use super::editor::Edited;
use super::open::modified;
use super::rings::ring_header;
use super::scene::Scene;
use super::share::link_to_rings;
use super::world::World;
use crate::workbench::background::{Events, Queue};
use crate::workbench::status::LeftOver;

/// The cells to keep in a file, or none to remove it.
type Contents = Option<(Header, KeptCells)>;

/// Each of these is saved in a file of its own, so that saving one never replaces another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Drawing {
    /// All that grew from one soup, file or cleared grid, in one scene.
    Grid {
        scene: usize,
        root: u64,
    },
    Ring {
        scene: usize,
        rule: RingRule,
        size: u64,
    },
}

pub struct Autosave {
    folder: PathBuf,
    /// Tells this window's files from those of others.
    prefix: String,
    /// The newest last.
    left_over: Vec<LeftOver>,
    /// This window's drawings.
    unsaved: HashSet<Drawing>,
    /// The files of those that have any edit left.
    with_contents: HashSet<PathBuf>,
    writer: Queue<(PathBuf, Contents)>,
}

/// Disjoint patches, as a snapshot takes them.
struct PatchSource<'a>(&'a [Patch]);

impl CellSource for PatchSource<'_> {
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
    let mut pieces = BTreeMap::new();
    for edit in edits {
        let area = edit.area();
        let snapped = Rect {
            left: area.left - area.left.rem_euclid(PIECE.width as i64),
            top: area.top - area.top.rem_euclid(PIECE.height as i64),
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

fn write(path: &Path, contents: &Contents) -> Result<()> {
    match contents {
        Some((header, cells)) => {
            path.parent().map_or(Ok(()), files::create_dir_all)?;
            match cells {
                KeptCells::Patches(patches) => pattern::save(path, header, &mut PatchSource(patches)),
                KeptCells::Tree(tree) => pattern::save(path, header, &mut tree.clone()),
            }
        }
        None if files::exists(path) => Ok(files::remove_file(path)?),
        None => Ok(()),
    }
}

/// Of several versions of one file that follow each other, only the last is written.
fn write_all(files: Vec<(PathBuf, Contents)>) -> Result<()> {
    let latest = files.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
    let results: Vec<_> = latest.map(|(path, contents)| write(path, contents)).collect();
    results
        .into_iter()
        .collect::<Result<()>>()
        .map_err(|error| error.at("the drawing could not be kept safe"))
}

/// The link to all the rings, if this is the file of one.
pub fn link_in(path: &Path, context: &Context) -> Option<Link> {
    let Opened::Snapshot(snapshot) = pattern::open(path, &ReadOptions::new(context)).ok()? else {
        return None;
    };
    let header = snapshot.header();
    let lines = header
        .notes
        .comments
        .iter()
        .skip_while(|line| !Link::is_meant(line));
    let text: String = lines.map(String::as_str).collect();
    text.parse()
        .ok()
        .filter(|_| header.rule.as_ref().is_some_and(Rule::is_ring))
}

impl Drawing {
    /// The grid, or the focused ring.
    fn shown_in(scene: &Scene) -> Self {
        match &scene.world {
            World::Grid(document) => Self::Grid {
                scene: scene.index(),
                root: document.root(),
            },
            World::Rings(rings) => Self::Ring {
                scene: scene.index(),
                rule: rings.focused().rule,
                size: rings.focused().size,
            },
        }
    }
}

impl Autosave {
    pub fn new(folder: PathBuf, events: &Events) -> Self {
        let paths = files::paths_in(&folder).into_iter();
        let snapshots = paths.filter(|path| path.extension().is_some_and(|extension| extension == "dihedra"));
        let mut left_over: Vec<_> = snapshots
            .map(|path| LeftOver {
                written: modified(&path),
                path,
            })
            .collect();
        left_over.sort();
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self {
            folder,
            prefix: format!("{seconds}-{:08x}", rand::random::<u32>()),
            left_over,
            unsaved: HashSet::new(),
            with_contents: HashSet::new(),
            writer: Queue::new(events, write_all),
        }
    }

    pub fn left_over(&self) -> &[LeftOver] {
        &self.left_over
    }

    /// The file that has the scene's drawing, while that is unsaved.
    pub fn file_of(&self, scene: &Scene) -> Option<PathBuf> {
        self.with_contents
            .get(&self.path(Drawing::shown_in(scene)))
            .cloned()
    }

    fn path(&self, drawing: Drawing) -> PathBuf {
        let which = match drawing {
            Drawing::Grid { scene, root } => format!("{scene}-{root}"),
            Drawing::Ring { scene, rule, size } => format!("{scene}-{}-{size}", Rule::Ring(rule)),
        };
        self.folder.join(format!("{}-{which}.dihedra", self.prefix))
    }

    /// The cells to save, or `None` if every edit was undone. If the grid is too large to copy quickly, only the
    /// edits are saved.
    fn contents(&self, drawing: Drawing, world: &mut World) -> Result<Contents> {
        if let Drawing::Ring { rule, size, .. } = drawing {
            let rings = world.rings()?;
            let setup = rings.setup();
            let Some(edit) = setup.edits_of(rule, size).next_back() else {
                return Ok(None);
            };
            // A snapshot holds one ring. A link in its comments has the others, and a generation of any size.
            let mut header = ring_header(rule, setup.space(rule, size), &edit.generation);
            header.notes.comments.extend(link_to_rings(rings).at("").ok());
            return Ok(Some((
                header,
                KeptCells::Patches(flattened([&edit.bits].into_iter(), 1)),
            )));
        }
        let document = world.grid()?;
        let file = document.file();
        if !file.is_unsaved_copy && document.edits().next().is_none() && !file.has_unsaved_notes() {
            return Ok(None);
        }
        let cells = quick_copy_of_cells(document.grid.simulation_mut())?;
        let cells = cells
            .unwrap_or_else(|| KeptCells::Patches(flattened(document.edits(), document.rule().planes())));
        Ok(Some((
            document.grid.simulation().header(&file.notes_for_copy()),
            cells,
        )))
    }

    fn keep(&mut self, drawing: Drawing, world: &mut World) -> Result<()> {
        let contents = self.contents(drawing, world)?;
        self.unsaved.insert(drawing);
        match contents {
            Some(_) => self.with_contents.insert(self.path(drawing)),
            None => self.with_contents.remove(&self.path(drawing)),
        };
        self.writer.push((self.path(drawing), contents));
        Ok(())
    }

    pub fn note_edit(&mut self, edited: Edited, scene: &mut Scene) -> Result<()> {
        let drawing = match edited {
            Edited::Grid => Drawing::shown_in(scene),
            Edited::Ring(index) => {
                let number = scene.index();
                let ring = &scene.world.rings()?.all()[index];
                Drawing::Ring {
                    scene: number,
                    rule: ring.rule,
                    size: ring.size,
                }
            }
        };
        self.keep(drawing, &mut scene.world)
    }

    /// Writes the scene's unsaved drawings again. Call it after undo, redo or a change of rule or space.
    pub fn refresh(&mut self, scene: &mut Scene) -> Result<()> {
        let shown = Drawing::shown_in(scene);
        let is_of_scene = |drawing: &Drawing| {
            *drawing == shown || scene.world.is_rings() && matches!(drawing, Drawing::Ring { .. })
        };
        let drawings: Vec<Drawing> = self.unsaved.iter().copied().filter(is_of_scene).collect();
        drawings
            .into_iter()
            .try_for_each(|drawing| self.keep(drawing, &mut scene.world))
    }

    pub fn note_saved(&mut self, scene: &Scene) {
        let drawing = Drawing::shown_in(scene);
        self.unsaved.remove(&drawing);
        self.with_contents.remove(&self.path(drawing));
        self.writer.push((self.path(drawing), None));
    }

    /// The tab with this number is closed, so its unsaved drawings are offered as an earlier window's are.
    pub fn note_closed(&mut self, number: usize) {
        let is_closed = |drawing: &Drawing| matches!(*drawing, Drawing::Grid { scene, .. } | Drawing::Ring { scene, .. } if scene == number);
        let closed: Vec<_> = self.unsaved.extract_if(is_closed).collect();
        for drawing in closed {
            let (path, written) = (self.path(drawing), Some(SystemTime::now()));
            self.left_over.extend(
                self.with_contents
                    .take(&path)
                    .map(|path| LeftOver { written, path }),
            );
        }
    }

    /// The left-over at `path` has been opened in `scene`. It is still unsaved, so this window now keeps it.
    pub fn note_restored(&mut self, path: &Path, scene: &mut Scene) -> Result<()> {
        if let World::Grid(document) = &mut scene.world {
            document.file_mut().is_unsaved_copy = true;
        }
        let drawing = Drawing::shown_in(scene);
        self.unsaved.insert(drawing);
        self.with_contents.insert(self.path(drawing));
        // The file is renamed, because a large grid could not be copied again.
        files::rename(path, self.path(drawing))?;
        self.left_over.retain(|left| left.path != path);
        Ok(())
    }

    /// Deletes a left-over. Any other path is ignored.
    pub fn discard(&mut self, path: &Path) {
        if self.left_over.extract_if(.., |left| left.path == path).count() > 0 {
            self.writer.push((path.to_owned(), None));
        }
    }
}
