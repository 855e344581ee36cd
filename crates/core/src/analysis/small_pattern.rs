//! A small pattern on the plane, stepped at a cost that follows its population and not its extent.

use crate::engine::check_fit;
use crate::error::{Error, Hint, Result};
use crate::grid::{Cells, Point, Rect, Run, Size, Space};
use crate::reference::{ROWS_A_THREAD, backgrounds, margolus, step_bounded, step_unbounded};
use crate::rule::{Rule, WideRule};
use crate::scalar_step::{Walk, walk_with};

/// A live cell. The order of the fields is reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Cell {
    pub y: i32,
    pub x: i32,
    pub state: u8,
}

/// Cells are kept relative to the corner of their [`box_around`], so equal shapes are equal lists.
#[derive(Clone, Debug)]
pub struct SmallPattern {
    rule: Rule,
    generation: u64,
    corner: Point,
    size: Size,
    shape: Vec<Cell>,
    spare: Vec<Cell>,
}

impl SmallPattern {
    /// The longest side and the most cells that a pattern can start with.
    pub const MAX_SIDE: u64 = 1 << 20;
    pub const MAX_POPULATION: u64 = 1 << 24;

    /// Under a wide rule a generation can be vastly larger than the last, so it is cut off at this many cells.
    /// Callers give up on far smaller ones.
    const MOST_WIDE_CELLS: usize = 1 << 22;

    /// The cells are those of an even generation, which matters only to a rule that alternates.
    pub fn new(rule: &Rule, cells: &Cells) -> Result<Self> {
        if rule.is_ring() {
            return Err(
                Error::input(format!("{rule} runs on a ring, which has no objects"))
                    .with_hint(Hint::FindRingPeriod),
            );
        }
        check_fit(rule, Space::Infinite).map_err(|_| {
            Error::input(format!(
                "{rule} has B0, so empty space is not still and no object stands alone in it"
            ))
        })?;
        if u16::from(cells.highest_state()) >= rule.states() {
            return Err(Error::input(format!(
                "{rule} has no state {}",
                cells.highest_state()
            )));
        }
        check_size(cells, Self::MAX_SIDE, Self::MAX_POPULATION)?;
        let bounds = box_around(rule, cells);
        let of_run = |run: &Run| {
            let (x, y) = ((run.x - bounds.left) as i32, (run.y - bounds.top) as i32);
            let state = run.state;
            (x..x + run.len as i32).map(move |x| Cell { y, x, state })
        };
        let shape = cells.runs().iter().flat_map(of_run).collect();
        Ok(Self {
            rule: rule.relative(),
            generation: 0,
            corner: bounds.corner(),
            size: bounds.size(),
            shape,
            spare: Vec::new(),
        })
    }

    /// The most live cells that may be stepped. Under a wide rule, each takes memory for every run of its
    /// neighbourhood.
    pub(super) fn most_to_step(rule: &Rule) -> u64 {
        rule.as_wide().map_or(Self::MAX_POPULATION, |rule| {
            (1 << 23) / rule.definition.runs.len().max(4) as u64
        })
    }

    pub(super) fn can_step(&self) -> bool {
        self.population() <= Self::most_to_step(&self.rule)
    }

    pub(super) fn in_odd_generation(self) -> Self {
        Self {
            generation: 1,
            ..self
        }
    }

    pub(super) fn at_origin(self) -> Self {
        Self {
            corner: Point::new(0, 0),
            ..self
        }
    }

    pub(super) fn shape(&self) -> &[Cell] {
        &self.shape
    }

    pub fn population(&self) -> u64 {
        self.shape.len() as u64
    }

    /// Its [`box_around`].
    pub fn bounds(&self) -> Rect {
        Rect::at(self.corner, self.size)
    }

    /// The live cells, in reading order.
    pub fn live(&self) -> impl Iterator<Item = (Point, u8)> + '_ {
        let place = |cell: &Cell| {
            Point::new(
                self.corner.x + i64::from(cell.x),
                self.corner.y + i64::from(cell.y),
            )
        };
        self.shape.iter().map(move |cell| (place(cell), cell.state))
    }

    /// Whether this generation has the same background as the first. Under a rule that alternates, only such phases can
    /// be compared.
    pub fn is_in_step(&self) -> bool {
        self.generation.is_multiple_of(2) || !self.rule.alternates()
    }

    pub fn cells(&self) -> Cells {
        self.live().collect()
    }

    /// One generation. The caller stops before a side reaches 2^31.
    pub fn step(&mut self) {
        crate::blocking::give_way();
        self.spare.clear();
        let backgrounds = backgrounds(&self.rule, self.generation);
        if let Some(rule) = self.rule.as_wide() {
            step_wide(rule, backgrounds, &self.shape, self.size, &mut self.spare);
        } else if let Some(rule) = self.rule.as_margolus() {
            step_rows(&self.shape, &mut self.spare, |x, y, cell, around| {
                margolus(
                    rule,
                    backgrounds,
                    self.generation,
                    Point::new(x.into(), y.into()),
                    cell,
                    around,
                )
            });
        } else {
            let (old, new) = (&self.shape, &mut self.spare);
            walk_with(&self.rule, backgrounds, Generation { old, new }).expect("`new` refuses rings");
        }
        self.generation += 1;
        std::mem::swap(&mut self.shape, &mut self.spare);
        self.move_corner();
    }

    fn move_corner(&mut self) {
        let (Some(&first), Some(&last)) = (self.shape.first(), self.shape.last()) else {
            self.size = Size::new(0, 0);
            return;
        };
        let widen = |(left, right): (i32, i32), cell: &Cell| (left.min(cell.x), right.max(cell.x));
        let (left, right) = self.shape.iter().fold((first.x, first.x), widen);
        let by = self
            .rule
            .lattice()
            .aligned(Point::new(left.into(), first.y.into()));
        let (left, top) = (by.x as i32, by.y as i32);
        self.shape
            .iter_mut()
            .for_each(|cell| (cell.x, cell.y) = (cell.x - left, cell.y - top));
        self.corner = Point::new(self.corner.x + by.x, self.corner.y + by.y);
        self.size = Size::new((right - left + 1) as u64, (last.y - top + 1) as u64);
    }
}

/// The smallest rectangle around the live cells whose corner could be moved to the origin, and change nothing in how they
/// run. It has no area if there are none.
pub fn box_around(rule: &Rule, cells: &Cells) -> Rect {
    let bounds = cells.bounds().unwrap_or_default();
    let Point { x, y } = rule.lattice().aligned(bounds.corner());
    Rect {
        left: x,
        top: y,
        ..bounds
    }
}

pub(super) fn check_size(cells: &Cells, side: u64, population: u64) -> Result<()> {
    let size = cells.bounds().unwrap_or_default().size();
    if size.width.max(size.height) > side {
        return Err(Error::input(format!(
            "the pattern spans {size}, and the limit is {side} a side"
        )));
    }
    match cells.population() {
        count if count > population => Err(Error::input(format!(
            "the pattern has {count} live cells, and the limit is {population}"
        ))),
        _ => Ok(()),
    }
}

/// Adds to `new` the live cells that follow from `old`, which lie in a box of this `size` at the origin.
fn step_wide(rule: &WideRule, backgrounds: [u8; 2], old: &[Cell], size: Size, new: &mut Vec<Cell>) {
    let range = rule.definition.range as usize;
    let [width, height] = [size.width, size.height].map(|side| side as usize + 2 * range);
    // A live cell costs about as much in a list as this many cells of a box. A search's job must start no other.
    if width * height > 100 * old.len() || height >= 2 * ROWS_A_THREAD {
        let live = (old.iter()).map(|cell| (Point::new(cell.x.into(), cell.y.into()), cell.state));
        let stepped = step_unbounded(rule, backgrounds, live).take(SmallPattern::MOST_WIDE_CELLS);
        new.extend(stepped.map(|(at, state)| Cell {
            y: at.y as i32,
            x: at.x as i32,
            state,
        }));
        return;
    }
    let mut rows = vec![vec![0; width + 2 * range]; height + 2 * range];
    for cell in old {
        rows[cell.y as usize + 2 * range][cell.x as usize + 2 * range] = cell.state;
    }
    let first = -(range as i32);
    for (y, row) in (first..).zip(step_bounded(rule, backgrounds, &rows)) {
        let cells = (first..).zip(row).map(|(x, state)| Cell { y, x, state });
        new.extend(cells.filter(|cell| cell.state != 0));
    }
}

/// Adds to `new` the live cells that follow from `old`.
struct Generation<'a> {
    old: &'a [Cell],
    new: &'a mut Vec<Cell>,
}

impl Walk for Generation<'_> {
    type Output = ();

    fn by(
        self,
        is_live: impl Fn(u8) -> bool,
        lives: impl Fn(bool, u8) -> bool,
        next: impl Fn([u8; 9], bool) -> u8,
    ) {
        step_rows(self.old, self.new, |_, _, cell, [nw, n, ne, w, e, sw, s, se]| {
            let bit = |state: u8, place: u8| u8::from(is_live(state)) << place;
            let around = bit(nw, 0)
                | bit(n, 1)
                | bit(ne, 2)
                | bit(w, 3)
                | bit(e, 4)
                | bit(sw, 5)
                | bit(s, 6)
                | bit(se, 7);
            next([nw, n, ne, w, cell, e, sw, s, se], lives(is_live(cell), around))
        });
    }
}

/// Slides three rows down `old`, skipping the stretches where all three are empty.
fn step_rows(old: &[Cell], new: &mut Vec<Cell>, next: impl Fn(i32, i32, u8, [u8; 8]) -> u8) {
    let mut waiting = old.chunk_by(|a, b| a.y == b.y).peekable();
    while let Some(row) = waiting.peek() {
        let mut y = row[0].y - 1;
        let mut rows = [&old[..0]; 3];
        loop {
            rows = [
                rows[1],
                rows[2],
                waiting.next_if(|row| row[0].y == y + 1).unwrap_or_default(),
            ];
            if rows.iter().all(|row| row.is_empty()) {
                break;
            }
            step_row(rows, y, new, &next);
            y += 1;
        }
    }
}

/// Slides a 3x3 window along three rows in the same way. Each row of the window is three bytes of a word.
fn step_row(mut rows: [&[Cell]; 3], y: i32, new: &mut Vec<Cell>, next: impl Fn(i32, i32, u8, [u8; 8]) -> u8) {
    while let Some(first) = rows.iter().filter_map(|row| row.first()).map(|cell| cell.x).min() {
        let mut window = [0_u32; 3];
        for x in first - 1.. {
            for (row, seen) in rows.iter_mut().zip(&mut window) {
                *seen >>= 8;
                if let Some((cell, rest)) = row.split_first().filter(|(cell, _)| cell.x == x + 1) {
                    *seen |= u32::from(cell.state) << 16;
                    *row = rest;
                }
            }
            if window[0] | window[1] | window[2] == 0 {
                break;
            }
            let [[nw, n, ne, _], [w, cell, e, _], [sw, s, se, _]] = window.map(u32::to_le_bytes);
            let state = next(x, y, cell, [nw, n, ne, w, e, sw, s, se]);
            if state != 0 {
                new.push(Cell { y, x, state });
            }
        }
    }
}
