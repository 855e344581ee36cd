//! Reads a PNG that does not say what its pixels mean: finds its scale, and takes the colour in the middle of each cell.

mod colours;
mod scale;

pub use colours::OwnStates;
use colours::{Colours, Meaning};
use scale::{Changes, Edges, Scale};

use super::model::Pattern;
use super::notice::Notice;
use super::pixels::{self, Colour};
use super::run_list::RunList;
use crate::error::Result;
use crate::grid::{Cells, Point, Run, Size};

/// A picture is decoded again for each pass, because its pixels may not fit in memory.
struct Picture<'a> {
    file: &'a [u8],
    own_states: &'a OwnStates,
    memory: u64,
}

pub fn read(file: &[u8], own_states: &OwnStates, memory: u64) -> Result<Pattern> {
    let picture = Picture {
        file,
        own_states,
        memory,
    };
    let (colours, size) = picture.colours(Scale::ONE)?;
    // Faint grid lines show only in the exact colours, and blurred or noisy cells only in the states.
    let (mut by_colour, mut by_state) = (Changes::new(size), Changes::new(size));
    let meaning = colours.meaning(own_states);
    picture.for_each_run(Scale::ONE, |at, len, colour| {
        by_colour.add(at, len, colour);
        by_state.add(at, len, meaning.state(colour));
        Ok(())
    })?;
    let (by_colour, by_state) = (by_colour.into_edges(), by_state.into_edges());
    for edges in [&by_colour, &by_state] {
        for scale in edges.scales() {
            if let Some(pattern) = picture.magnified(edges, scale)? {
                return Ok(pattern);
            }
        }
    }
    let mut pattern = picture.pattern(Scale::ONE, &colours)?;
    if by_state.look_magnified(pattern.cells.population()) {
        pattern.notices.push(Notice::new(
            "the picture was read a pixel a cell, though it may be magnified",
        ));
    }
    Ok(pattern)
}

/// Whether each live cell is alone, or touches just one other at a corner, as a beacon's two blocks would at twice the
/// scale.
fn are_all_alone(cells: &Cells) -> bool {
    let runs = cells.runs();
    let starts_at = |x: i64, y: i64| runs.binary_search_by_key(&(y, x), |run| (run.y, run.x)).is_ok();
    let is_alone = |run: &Run| {
        let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)].into_iter();
        let touching = corners.filter(|(dx, dy)| starts_at(run.x + dx, run.y + dy));
        run.len == 1 && !starts_at(run.x, run.y + 1) && touching.count() <= 1
    };
    runs.iter().all(is_alone)
}

impl Picture<'_> {
    /// The pattern at this scale, unless that proves to be the wrong one.
    fn magnified(&self, edges: &Edges, mut scale: Scale) -> Result<Option<Pattern>> {
        let read_at = |scale| self.pattern(scale, &self.colours(scale)?.0);
        let mut pattern = read_at(scale)?;
        // If no cell is left, what looked like grid lines were the cells themselves, so the scale is wrong.
        if pattern.cells.runs().is_empty() && !edges.is_ruled {
            return Ok(None);
        }
        let mut remark = "";
        if scale.has_lines {
            remark = ", without its grid lines";
        } else if are_all_alone(&pattern.cells) {
            // A lone square could be any number of cells. The picture's margins decide, and failing that a block is
            // likelier than a cell that would die at once.
            let side = match edges.side_from_the_corner() {
                side if f64::from(side) == scale.side && side % 2 == 0 => side / 2,
                side => side,
            };
            if side == 1 {
                return Ok(None);
            }
            scale = Scale::from_the_corner(side);
            pattern = read_at(scale)?;
            remark = ", though it shows only lone squares, which fit other scales too";
        }
        let side = (scale.side * 10.0).round() / 10.0;
        let notice = Notice::new(format!("the picture was read at {side} pixels a cell{remark}"));
        pattern.notices.insert(0, notice);
        Ok(Some(pattern))
    }

    /// Hands over each run of cells of one colour. Returns the size in cells.
    fn for_each_run(
        &self,
        scale: Scale,
        mut take: impl FnMut(Point, u32, Colour) -> Result<()>,
    ) -> Result<Size> {
        let size = pixels::for_each_run(self.file, self.memory, |at, len, colour| {
            let start = scale.cells_before(at);
            let end = scale.cells_before(Point::new(at.x + i64::from(len), at.y + 1));
            match end.x > start.x && end.y > start.y {
                true => take(start, (end.x - start.x) as u32, colour),
                false => Ok(()),
            }
        })?;
        let end = scale.cells_before(Point::new(size.width as i64, size.height as i64));
        Ok(Size::new(end.x as u64, end.y as u64))
    }

    fn colours(&self, scale: Scale) -> Result<(Colours, Size)> {
        let mut colours = Colours::default();
        let size = self.for_each_run(scale, |_, len, colour| {
            colours.add(colour, len);
            Ok(())
        })?;
        Ok((colours, size))
    }

    fn pattern(&self, scale: Scale, colours: &Colours) -> Result<Pattern> {
        let meaning = colours.meaning(self.own_states);
        let mut runs = RunList::new(self.memory);
        let size = self.for_each_run(scale, |at, len, colour| {
            runs.push(Run {
                len,
                ..Run::cell(at, meaning.state(colour))
            })
        })?;
        let notice = match (meaning, colours.count()) {
            (Meaning::Own(_), _) | (_, 2) => None,
            (_, 1) => Some("the picture's cells all have one colour, so none is alive"),
            _ => Some("the picture's cells have more than two colours, and each was read as dead or alive"),
        };
        Ok(Pattern {
            cells: runs.into_cells(),
            extent: Some(size),
            notices: notice.map(Notice::new).into_iter().collect(),
            ..Pattern::default()
        })
    }
}
