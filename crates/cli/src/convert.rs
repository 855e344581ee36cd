//! `dihedra run FILE --gens 0 --out OTHER`, which hands a file's cells to a writer and starts no engine.

use std::path::Path;
use std::sync::Arc;

use dihedra::simulation::{Content, Start, check_inside};
use dihedra_core::engine::CroppedPatches;
use dihedra_core::error::Result;
use dihedra_core::grid::Rect;
use dihedra_core::grid::tree::Quadtree;
use dihedra_core::memory::MemoryLimit;
use dihedra_core::pattern::{self, CellSource, Format, Header, Target, tree_of};

use super::output::has_extension;
use super::summary::{Reached, Summary};

/// The formats that can hold a tree get one if the runs are this long on average. Cell by cell would be slow.
const LONG_RUN: u64 = 256;

/// Whether the file can be written with nothing made or drawn.
pub fn is_conversion(start: &Start, out: &Path) -> bool {
    start.soup().is_none()
        && !["png", "gif", "mp4"]
            .iter()
            .any(|drawn| has_extension(out, drawn))
}

pub fn convert(start: Start, out: &Path, limit: MemoryLimit) -> Result<Summary> {
    let Start {
        rule,
        space,
        generation,
        notes,
        content,
        ..
    } = start;
    let header = Header {
        rule: Some(rule.clone()),
        space: Some(space),
        generation,
        notes,
    };
    let target = Target::for_path(out)?;
    target.check(&header).map_err(|error| error.at(out.display()))?;
    let takes_trees = matches!(target.format, Format::Macrocell | Format::Snapshot);
    let of_tree =
        |tree: Arc<Quadtree>| -> (u128, Box<dyn CellSource>) { (tree.population(), Box::new(tree)) };
    let (population, mut cells) = match content {
        Content::Soup(_) => unreachable!("a soup is made by an engine"),
        Content::Cells(cells) if takes_trees && cells.population() > LONG_RUN * cells.runs().len() as u64 => {
            of_tree(tree_of(&cells, rule.planes(), limit.budget())?)
        }
        Content::Cells(cells) => (cells.population().into(), Box::new(cells) as _),
        Content::Tree(tree) => of_tree(tree),
        Content::Snapshot(ref reader) if let Some(tree) = reader.tree() => of_tree(tree.clone()),
        Content::Snapshot(mut reader) => {
            let mut patches = CroppedPatches::new(space, limit.budget());
            while let Some(patch) = reader.next_patch()? {
                patches.write(&patch)?;
            }
            (patches.population(), Box::new(patches) as _)
        }
    };
    let live = cells.bounds()?;
    check_inside(space, live)?;
    (target.check_size(&header, &mut *cells)).map_err(|error| error.at(out.display()))?;
    pattern::save(out, &header, &mut *cells)?;
    let extent = match space.size() {
        Some(_) => space.area(),
        None => live.map_or_else(Rect::default, |live| space.between_edges(live)),
    };
    Ok(Summary::of_no_run(Reached {
        rule,
        space,
        size: extent.size(),
        generation,
        population,
    }))
}
