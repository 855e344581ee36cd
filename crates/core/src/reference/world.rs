//! Where the reference keeps its cells, and how it finds their neighbours.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{rules, wide};
use crate::error::{Error, Hint, Result};
use crate::grid::{Point, Rect, Size, Space};
use crate::memory::{MemoryLimit, bytes_text};
use crate::rule::{NEIGHBOURS, Rule};

/// A larger run would take days, and more memory than most machines have.
const MAX_BOUNDED_CELLS: u128 = 1 << 32;
const MAX_SOUP_ON_PLANE: u128 = 1 << 26;

/// What a step takes. A grid is there three times, and a live cell on the plane has its neighbours in a set.
const BYTES_A_BOUNDED_CELL: u128 = 3;
const BYTES_A_LIVE_CELL: u128 = 256;
/// Under a wide rule, each live cell notes both ends of each run of its neighbourhood.
const BYTES_A_NEIGHBOURING_RUN: u128 = 64;

/// The live cells by row and column, so that those of one row lie together.
type Live = BTreeMap<(i64, i64), u8>;

fn listed(live: &Live) -> impl Iterator<Item = (Point, u8)> {
    live.iter().map(|(&(y, x), &state)| (Point::new(x, y), state))
}

pub enum World {
    Bounded {
        area: Rect,
        space: Space,
        rows: Vec<Vec<u8>>,
    },
    Unbounded(Space, Live),
}

fn check_cells(size: Size, most: u128) -> Result<()> {
    if size.cells() <= most {
        return Ok(());
    }
    let side = most.isqrt();
    Err(Error::input(format!(
        "{size} is too much for the reference, which holds {side}x{side}"
    ))
    .with_hint(Hint::GpuEngine))
}

fn check_memory(what: &str, bytes: u128, limit: MemoryLimit) -> Result<()> {
    // Asking the system takes longer than making a small world.
    if bytes < 1 << 20 {
        return Ok(());
    }
    match u128::from(limit.budget()) {
        budget if bytes <= budget => Ok(()),
        budget => Err(Error::input(format!(
            "{what} needs {}, and the reference has {} for it",
            bytes_text(bytes),
            bytes_text(budget)
        ))
        .with_hint(Hint::GpuEngine)),
    }
}

impl World {
    pub fn empty(space: Space, limit: MemoryLimit) -> Result<Self> {
        let Some(size) = space.size() else {
            return Ok(Self::Unbounded(space, Live::new()));
        };
        // A row costs as much as 64 cells, however short it is.
        check_cells(
            Size {
                width: size.width.max(64),
                ..size
            },
            MAX_BOUNDED_CELLS,
        )?;
        check_memory(&format!("a {space}"), size.cells() * BYTES_A_BOUNDED_CELL, limit)?;
        let rows = vec![vec![0; size.width as usize]; size.height as usize];
        Ok(Self::Bounded {
            area: space.area(),
            space,
            rows,
        })
    }

    pub fn check_room(&self, soup: Size) -> Result<()> {
        check_cells(
            soup,
            if matches!(self, Self::Unbounded(..)) {
                MAX_SOUP_ON_PLANE
            } else {
                MAX_BOUNDED_CELLS
            },
        )
    }

    pub fn check_room_for_cells(&self, rule: &Rule, population: u128, limit: MemoryLimit) -> Result<()> {
        let runs = rule
            .as_wide()
            .map_or(0, |rule| rule.definition.runs.len() as u128);
        match self {
            Self::Bounded { .. } => Ok(()),
            Self::Unbounded(..) => check_memory(
                &format!("a pattern of {population} live cells"),
                population.saturating_mul(BYTES_A_LIVE_CELL + runs * BYTES_A_NEIGHBOURING_RUN),
                limit,
            ),
        }
    }

    pub fn get(&self, at: Point) -> u8 {
        match self {
            Self::Bounded { area, rows, .. } if area.contains(at) => {
                rows[(at.y - area.top) as usize][(at.x - area.left) as usize]
            }
            Self::Bounded { .. } => 0,
            Self::Unbounded(_, live) => live.get(&(at.y, at.x)).copied().unwrap_or(0),
        }
    }

    pub fn set(&mut self, at: Point, state: u8) {
        match self {
            Self::Bounded { area, rows, .. } if area.contains(at) => {
                rows[(at.y - area.top) as usize][(at.x - area.left) as usize] = state;
            }
            Self::Bounded { .. } => {}
            Self::Unbounded(space, live) if state == 0 || !space.area().contains(at) => {
                live.remove(&(at.y, at.x));
            }
            Self::Unbounded(_, live) => drop(live.insert((at.y, at.x), state)),
        }
    }

    pub fn live_cells(&self) -> Box<dyn Iterator<Item = Point> + '_> {
        match self {
            Self::Bounded { area, .. } => Box::new(area.points().filter(|&at| self.get(at) != 0)),
            Self::Unbounded(_, live) => Box::new(listed(live).map(|(at, _)| at)),
        }
    }

    /// On the plane, this takes no time for the dead cells of `area`.
    pub fn live_cells_in(&self, area: Rect) -> Vec<Point> {
        match self {
            Self::Bounded { area: whole, .. } => {
                let inside = area.intersection(*whole).unwrap_or_default();
                inside.points().filter(|&at| self.get(at) != 0).collect()
            }
            Self::Unbounded(_, live) => (area.top..area.bottom)
                .flat_map(|y| live.range((y, area.left)..(y, area.right)))
                .map(|(&(y, x), _)| Point::new(x, y))
                .collect(),
        }
    }

    pub fn step(&mut self, rule: &Rule, generation: u64) -> Result<()> {
        let backgrounds = rules::backgrounds(rule, generation);
        match (rule, &mut *self) {
            (Rule::Wide(rule), Self::Bounded { space, rows, .. }) => {
                let bordered = with_border(*space, rows, rule.definition.range.into());
                *rows = wide::step_bounded(rule, backgrounds, &bordered);
            }
            (Rule::Wide(rule), Self::Unbounded(_, live)) => {
                *live = within_limits(wide::step_unbounded(rule, backgrounds, listed(live)))?;
            }
            (Rule::Ring(rule), Self::Bounded { space, rows, .. }) => {
                rules::ring(*rule, &mut rows[0], space.edges().wraps())
            }
            (Rule::Ring(_), Self::Unbounded(..)) => unreachable!("check_fit keeps rings off the plane"),
            (Rule::Margolus(rule), _) => {
                self.step_cells(|at, cell, around| {
                    rules::margolus(rule, backgrounds, generation, at, cell, around)
                })?;
            }
            _ => self.step_cells(|_, cell, around| rules::next_state(rule, backgrounds, cell, around))?,
        }
        Ok(())
    }

    /// `next` is told a place that is odd or even just as it is from the corner of the space.
    fn step_cells(&mut self, next: impl Fn(Point, u8, [u8; 8]) -> u8 + Sync) -> Result<()> {
        match self {
            Self::Bounded { space, rows, .. } => *rows = step_bounded(&with_border(*space, rows, 1), next),
            Self::Unbounded(space, live) => {
                *live = within_limits(step_unbounded(*space, &listed(live).collect(), next).into_iter())?;
            }
        }
        Ok(())
    }
}

/// The rows, with a border of the cells that are seen within `width` of each edge.
fn with_border(space: Space, rows: &[Vec<u8>], width: i64) -> Vec<Vec<u8>> {
    let area = space.area();
    let outer = area.grown(width);
    let seen = |x: i64, y: i64| match space.cell_at(Point::new(x, y)) {
        Some(at) => rows[(at.y - area.top) as usize][(at.x - area.left) as usize],
        None => 0,
    };
    let bordered = |y: i64| {
        let beyond = |left: i64, right: i64| (left..right).map(|x| seen(x, y)).collect::<Vec<u8>>();
        match usize::try_from(y - area.top).ok().and_then(|row| rows.get(row)) {
            Some(row) => [
                &beyond(outer.left, area.left)[..],
                row,
                &beyond(area.right, outer.right),
            ]
            .concat(),
            None => beyond(outer.left, outer.right),
        }
    };
    (outer.top..outer.bottom).map(bordered).collect()
}

/// The next generation of the cells inside the border.
fn step_bounded(old: &[Vec<u8>], next: impl Fn(Point, u8, [u8; 8]) -> u8 + Sync) -> Vec<Vec<u8>> {
    let width = old[0].len();
    let next_row = |(y, three): (usize, &[Vec<u8>])| {
        let (above, level, below) = (three[0].windows(3), three[1].windows(3), three[2].windows(3));
        let cells = above.zip(level).zip(below).zip(0..);
        cells
            .map(|(((n, c), s), x)| {
                next(
                    Point::new(x, y as i64),
                    c[1],
                    [n[0], n[1], n[2], c[0], c[2], s[0], s[1], s[2]],
                )
            })
            .collect()
    };
    old.par_windows(3)
        .enumerate()
        .with_min_len(1 + 20_000 / width)
        .map(next_row)
        .collect()
}

fn step_unbounded(
    space: Space,
    live: &FxHashMap<Point, u8>,
    next: impl Fn(Point, u8, [u8; 8]) -> u8,
) -> Vec<(Point, u8)> {
    // A cell past the limit of the coordinates is stepped too, so that its birth is noticed.
    let plane = Space::Infinite.area();
    let seen = |place: Point| match space == Space::Infinite || !plane.contains(place) {
        true => Some(place),
        false => space.cell_at(place),
    };
    let around = |at: Point| NEIGHBOURS.map(|(dx, dy)| seen(Point::new(at.x + dx, at.y + dy)));
    let state = |at: Option<Point>| at.and_then(|at| live.get(&at)).copied().unwrap_or(0);
    let near: FxHashSet<Point> = live
        .keys()
        .flat_map(|&at| around(at).into_iter().flatten().chain([at]))
        .collect();
    let corner = space.area().corner();
    let from_corner = |at: Point| Point::new(at.x - corner.x % 2, at.y - corner.y % 2);
    let stepped = near
        .into_iter()
        .map(|at| (at, next(from_corner(at), state(Some(at)), around(at).map(state))));
    stepped.filter(|&(_, state)| state != 0).collect()
}

fn within_limits(cells: impl Iterator<Item = (Point, u8)>) -> Result<Live> {
    let plane = Space::Infinite.area();
    let keyed = |(at, state): (Point, u8)| match plane.contains(at) {
        true => Ok(((at.y, at.x), state)),
        false => Err(Error::at_coordinate_limit()),
    };
    cells.map(keyed).collect()
}
