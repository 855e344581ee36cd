//! Hands a file's cells to the writer of another format, and starts no engine.

use std::path::Path;
use std::sync::Arc;

use dihedra_core::engine::CroppedPatches;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::tree::Quadtree;
use dihedra_core::grid::{Rect, Size};
use dihedra_core::memory::MemoryLimit;
use dihedra_core::pattern::{self, CellSource, Format, Target, tree_of};

use super::start::{Content, Start, check_inside};

/// The formats that can hold a tree get one if the runs are this long on average. Cell by cell would be slow.
const LONG_RUN: u64 = 256;

/// What [`Start::convert`] has written.
pub struct Converted {
    /// The grid, or on the plane the box around the live cells.
    pub size: Size,
    /// How many cells are not 0.
    pub population: u128,
}

impl Start {
    /// Saves the cells in the format of `out`'s extension, with no engine. A soup is refused.
    pub fn convert(self, out: &Path, limit: MemoryLimit) -> Result<Converted> {
        let (header, space) = (self.header(), self.space);
        let target = Target::for_path(out)?;
        target.check(&header).map_err(|error| error.at(out.display()))?;
        let takes_trees = matches!(target.format, Format::Macrocell | Format::Snapshot);
        let of_tree =
            |tree: Arc<Quadtree>| -> (u128, Box<dyn CellSource>) { (tree.population(), Box::new(tree)) };
        let (population, mut cells) = match self.content {
            Content::Soup(_) => return Err(Error::input("only an engine can make a soup's cells")),
            Content::Cells(cells)
                if takes_trees && cells.population() > LONG_RUN * cells.runs().len() as u64 =>
            {
                of_tree(tree_of(&cells, self.rule.planes(), limit.budget())?)
            }
            Content::Cells(cells) => (cells.population().into(), Box::new(cells) as _),
            Content::Array(array) => (array.population().into(), Box::new(array) as _),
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
        Ok(Converted {
            size: extent.size(),
            population,
        })
    }
}
