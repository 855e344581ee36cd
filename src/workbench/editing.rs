//! The selection, the clipboard, and the pattern in hand.

use std::io::Cursor;

use super::{Document, Effect, Turn, Workbench};
use crate::engine::{Engine, PIECE};
use crate::error::{Error, Result};
use crate::grid::{Cells, Patch, Point, Rect, Run, Size, Soup, Space};
use crate::pattern::{self, Format, Header, Opened, Pattern, Target, library};
use crate::rule::Rule;
use crate::simulation::{Request, fresh_seed};

/// The most pieces of the grid that one edit changes; it and its undo then fit the history's budget.
const MOST_PIECES: usize = 4096;

/// The most live cells that go through the clipboard or are turned.
const MOST_CELLS: u64 = 20_000_000;

/// A pattern that follows the pointer until a click puts it down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    /// With the corner of their box at (0, 0).
    pub cells: Cells,
    pub size: Size,
    /// The rule that it came with.
    pub rule: Option<Rule>,
}

impl Held {
    /// Where it lies with its middle on `at`.
    pub fn area_at(&self, at: Point) -> Rect {
        Rect::at(
            Point::new(
                at.x - (self.size.width / 2) as i64,
                at.y - (self.size.height / 2) as i64,
            ),
            self.size,
        )
    }
}

fn too_large(what: &str) -> Error {
    Error::input(format!(
        "{what} is too large for one edit; work on a smaller part, or through a file"
    ))
}

/// The cells of `from`, turned so that they fill a box at `corner`.
fn turned(cells: &Cells, from: Rect, turn: Turn, corner: Point) -> Result<Cells> {
    if cells.population() > MOST_CELLS {
        return Err(too_large("the pattern"));
    }
    let place = |x: i64, y: i64| match turn {
        Turn::Left => (y - from.top, from.right - 1 - x),
        Turn::Right => (from.bottom - 1 - y, x - from.left),
        Turn::FlipX => (from.right - 1 - x, y - from.top),
        Turn::FlipY => (x - from.left, from.bottom - 1 - y),
    };
    let each = cells
        .runs()
        .iter()
        .flat_map(|run| (run.x..run.end()).map(|x| (place(x, run.y), run.state)));
    Ok(each
        .map(|((x, y), state)| (Point::new(corner.x + x, corner.y + y), state))
        .collect())
}

fn turned_size(size: Size, turn: Turn) -> Size {
    if matches!(turn, Turn::Left | Turn::Right) {
        Size::new(size.height, size.width)
    } else {
        size
    }
}

fn live_parts(document: &mut Document, area: Rect) -> Result<Vec<Rect>> {
    document.check_arrived()?;
    let parts: Vec<Rect> = document
        .simulation
        .occupied()?
        .iter()
        .filter_map(|live| live.intersection(area))
        .collect();
    if parts.len() > MOST_PIECES {
        Err(too_large("the selection"))
    } else {
        Ok(parts)
    }
}

pub fn cells_in(document: &mut Document, area: Rect) -> Result<Cells> {
    let parts = live_parts(document, area)?;
    let patches = document.simulation.read(&parts)?;
    if patches.iter().map(Patch::population).sum::<u64>() > MOST_CELLS {
        return Err(too_large("the selection"));
    }
    let mut runs: Vec<Run> = Vec::new();
    patches
        .iter()
        .for_each(|patch| patch.for_each_run(|run| runs.push(run)));
    Ok(Cells::from_unordered(runs))
}

fn erase(document: &mut Document, area: Rect) -> Result<()> {
    let parts = live_parts(document, area)?;
    document.edit(&parts, |patches| {
        patches
            .iter_mut()
            .for_each(|patch| *patch = Patch::new(patch.area(), patch.planes()))
    })
}

/// The cells as patches, or the reason why they cannot go on this grid.
fn fitting_patches(document: &Document, cells: &Cells) -> Result<Vec<Patch>> {
    let (rule, space) = (document.rule(), document.space());
    if let Some(live) = cells.bounds().filter(|&live| !space.area().covers(live)) {
        let (size, grid) = (live.size(), space.area().size());
        let way_out = match size.width <= grid.width && size.height <= grid.height {
            true => "would cross the edge here; move it further in",
            false => "is too large for it; enlarge the grid, or open the pattern on its own",
        };
        return Err(Error::input(format!(
            "on the {space}, the {size} pattern {way_out}"
        )));
    }
    if u16::from(cells.highest_state()) >= rule.states() {
        let (state, last) = (cells.highest_state(), rule.states() - 1);
        return Err(Error::input(format!(
            "the pattern has state {state}, where {rule} has 0 to {last}; use its own rule"
        )));
    }
    let patches = cells
        .patches(space.area(), PIECE, rule.planes())
        .take(MOST_PIECES + 1);
    let patches: Vec<Patch> = patches.filter_map(|patch| patch.cropped()).collect();
    if patches.len() > MOST_PIECES {
        Err(too_large("the pattern"))
    } else {
        Ok(patches)
    }
}

fn overlay(document: &mut Document, cells: &[Patch]) -> Result<()> {
    let areas: Vec<Rect> = cells.iter().map(Patch::area).collect();
    document.edit(&areas, |patches| {
        patches
            .iter_mut()
            .zip(cells)
            .for_each(|(patch, cells)| patch.overlay(cells))
    })
}

pub fn rle_of(header: &Header, cells: &mut Cells) -> Result<String> {
    let mut text = Vec::new();
    pattern::write(
        &Target {
            format: Format::Rle,
            gzip: false,
        },
        header,
        cells,
        &mut text,
    )?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

impl Workbench {
    fn selection(&mut self) -> Result<Rect> {
        let area = self.document()?.space().area();
        let selection = self
            .scene()
            .selection
            .and_then(|selection| selection.intersection(area));
        selection.ok_or_else(|| {
            let key = self.platform.key_label("Ctrl+A");
            Error::input(format!(
                "nothing is selected; drag with Shift held, or press {key}"
            ))
        })
    }

    /// Runs edits that undo takes back together.
    fn edit(&mut self, edits: impl FnOnce(&mut Document) -> Result<()>) -> Result<()> {
        let document = self.document()?;
        document.check_arrived()?;
        document.mark();
        edits(document)?;
        self.keep_drawing()
    }

    pub(super) fn select_all(&mut self) -> Result<()> {
        let document = self.document()?;
        document.check_arrived()?;
        let all = document.simulation.extent()?;
        self.scene_mut().selection = Some(all).filter(|all| all.size().cells() > 0);
        Ok(())
    }

    pub(super) fn copy(&mut self) -> Result<()> {
        let (area, document) = (self.selection()?, self.document()?);
        let mut cells = cells_in(document, area)?;
        let text = rle_of(
            &Header {
                rule: Some(document.rule()),
                ..Header::default()
            },
            &mut cells,
        )?;
        self.effects.push(Effect::SetClipboard(text));
        self.say(format!("Copied {} live cells as RLE.", cells.population()));
        Ok(())
    }

    pub(super) fn cut(&mut self) -> Result<()> {
        self.copy()?;
        self.erase()
    }

    pub(super) fn erase(&mut self) -> Result<()> {
        let area = self.selection()?;
        self.edit(|document| erase(document, area))
    }

    pub(super) fn fill_selection(&mut self) -> Result<()> {
        let (area, rule, density, seed) = (
            self.selection()?,
            self.scene().world.rule(),
            self.scene().density,
            fresh_seed(),
        );
        let pieces: Vec<Rect> = area.pieces(PIECE).take(MOST_PIECES + 1).collect();
        if pieces.len() > MOST_PIECES {
            return Err(too_large("the selection"));
        }
        let own = area.size().centred();
        let mut scratch = self.machine.backend.create(rule, Space::Dead(area.size()))?;
        scratch.reset(Some(&Soup {
            seed,
            density,
            area: own,
        }))?;
        let soup = scratch.read(&own.pieces(PIECE).collect::<Vec<_>>())?;
        self.edit(|document| {
            document.edit(&pieces, |patches| {
                patches
                    .iter_mut()
                    .zip(soup)
                    .for_each(|(patch, soup)| *patch = soup.moved_to(patch.area().corner()));
            })
        })?;
        self.say(format!("Filled from seed {seed}."));
        Ok(())
    }

    /// Turns the pattern in hand, or else the selection about its middle.
    pub(super) fn turn(&mut self, turn: Turn) -> Result<()> {
        if let Some(held) = &mut self.held {
            held.cells = turned(
                &held.cells,
                Rect::at(Point::default(), held.size),
                turn,
                Point::default(),
            )?;
            held.size = turned_size(held.size, turn);
            return Ok(());
        }
        let (from, document) = (self.selection()?, self.document()?);
        let size = turned_size(from.size(), turn);
        // Rounding towards zero makes opposite turns cancel.
        let shift = |before: u64, after: u64| (before as i64 - after as i64) / 2;
        let corner = Point::new(
            from.left + shift(from.size().width, size.width),
            from.top + shift(from.size().height, size.height),
        );
        let cells = turned(&cells_in(document, from)?, from, turn, corner)?;
        let patches = fitting_patches(document, &cells)?;
        self.scene_mut().note_selection();
        self.edit(|document| erase(document, from).and_then(|()| overlay(document, &patches)))?;
        self.scene_mut().selection = Some(Rect::at(corner, size));
        self.scene_mut().note_selection();
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::input("the clipboard holds no text"));
        }
        if self.family.is_rings() && text.chars().all(|c| c.is_whitespace() || c == '0' || c == '1') {
            return self.set_bits(text);
        }
        // The cells land on the grid that is there, whatever edges they came from.
        let options = pattern::ReadOptions {
            ignore_edges: true,
            ..Request::default().read_options()
        };
        match pattern::read(Cursor::new(text.to_owned()), "the clipboard", &options)? {
            Opened::Pattern(pattern) if !matches!(pattern.header.rule, Some(Rule::Ring(_))) => {
                self.hold(pattern.cells, pattern.header.rule)
            }
            _ => self.open_source(crate::simulation::Source::Text(text.to_owned())),
        }
    }

    pub(super) fn stamp(&mut self, name: &str) -> Result<()> {
        let pattern = library::find(name)?;
        self.hold(pattern.cells, pattern.header.rule)
    }

    pub(super) fn hold(&mut self, mut cells: Cells, rule: Option<Rule>) -> Result<()> {
        let live = cells
            .bounds()
            .ok_or_else(|| Error::input("that pattern has no live cells"))?;
        if self.family.is_rings() {
            self.switch(super::Family::of(rule.unwrap_or(Rule::LIFE)))?;
        }
        if live.size().width.max(live.size().height) > Size::MAX_SIDE {
            return Err(too_large("the pattern"));
        }
        cells.translate(Point::new(-live.left, -live.top));
        (self.held, self.dialog) = (
            Some(Held {
                cells,
                size: live.size(),
                rule,
            }),
            None,
        );
        Ok(())
    }

    /// A pattern that does not fit stays in hand.
    pub(super) fn put_down(&mut self) -> Result<()> {
        let Some(held) = &self.held else { return Ok(()) };
        let (area, mut cells) = (held.area_at(self.focus_cell()), held.cells.clone());
        cells.translate(area.corner());
        let patches = fitting_patches(self.document()?, &cells)?;
        self.edit(|document| overlay(document, &patches))?;
        let present = self.scene().world.rule();
        if let Some(own) = self
            .held
            .take()
            .and_then(|held| held.rule)
            .filter(|&own| own != present)
        {
            self.say(format!(
                "That pattern was made for {own}, and now runs under {present}."
            ));
        }
        Ok(())
    }

    pub(super) fn open_held(&mut self) -> Result<()> {
        let Some(Held { cells, rule, .. }) = self.held.clone() else {
            return Ok(());
        };
        let rule = rule.or(Some(self.scene().world.rule()));
        let pattern = Pattern {
            header: Header {
                rule,
                ..Header::default()
            },
            cells,
            ..Pattern::default()
        };
        self.open_start(Request::default().opened(Opened::Pattern(pattern), PIECE)?, None)?;
        self.held = None;
        Ok(())
    }
}
