//! Where the reference keeps its cells, and how it finds their neighbours.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules;
use crate::error::{Error, Hint, Result};
use crate::grid::{Point, Rect, Size, Space};
use crate::rule::{NEIGHBOURS, Rule};

/// A larger run would take days, and more memory than most machines have.
const MAX_BOUNDED_CELLS: u128 = 1 << 32;
const MAX_SOUP_ON_PLANE: u128 = 1 << 26;

pub enum World {
    Bounded {
        area: Rect,
        space: Space,
        rows: Vec<Vec<u8>>,
    },
    Plane(FxHashMap<Point, u8>),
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

impl World {
    pub fn empty(space: Space) -> Result<Self> {
        let Some(size) = space.size() else {
            return Ok(Self::Plane(FxHashMap::default()));
        };
        // A row costs as much as 64 cells, however short it is.
        check_cells(
            Size {
                width: size.width.max(64),
                ..size
            },
            MAX_BOUNDED_CELLS,
        )?;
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
            if matches!(self, Self::Plane(_)) {
                MAX_SOUP_ON_PLANE
            } else {
                MAX_BOUNDED_CELLS
            },
        )
    }

    pub fn get(&self, at: Point) -> u8 {
        match self {
            Self::Bounded { area, rows, .. } if area.contains(at) => {
                rows[(at.y - area.top) as usize][(at.x - area.left) as usize]
            }
            Self::Bounded { .. } => 0,
            Self::Plane(live) => live.get(&at).copied().unwrap_or(0),
        }
    }

    pub fn set(&mut self, at: Point, state: u8) {
        match self {
            Self::Bounded { area, rows, .. } if area.contains(at) => {
                rows[(at.y - area.top) as usize][(at.x - area.left) as usize] = state;
            }
            Self::Bounded { .. } => {}
            Self::Plane(live) if state == 0 => drop(live.remove(&at)),
            Self::Plane(live) => drop(live.insert(at, state)),
        }
    }

    pub fn live_cells(&self) -> Box<dyn Iterator<Item = Point> + '_> {
        match self {
            Self::Bounded { area, .. } => Box::new(area.points().filter(|&at| self.get(at) != 0)),
            Self::Plane(live) => Box::new(live.keys().copied()),
        }
    }

    pub fn step(&mut self, rule: Rule) -> Result<()> {
        match (rule, &mut *self) {
            (Rule::Life(rule), _) => self.step_cells(|cell, around| rules::life(&rule, cell, around)),
            (Rule::Group(rule), _) => self.step_cells(|cell, around| rules::group(&rule, cell, around)),
            (Rule::Ring(rule), Self::Bounded { rows, .. }) => {
                rules::ring(rule, &mut rows[0]);
                Ok(())
            }
            (Rule::Ring(_), Self::Plane(_)) => unreachable!("check_fit keeps rings off the plane"),
        }
    }

    fn step_cells(&mut self, next: impl Fn(u8, [u8; 8]) -> u8 + Sync) -> Result<()> {
        match self {
            Self::Bounded { space, rows, .. } => *rows = step_bounded(&with_border(*space, rows), next),
            Self::Plane(live) => *live = step_plane(live, next)?,
        }
        Ok(())
    }
}

/// The rows, with a border of the cells that are seen just beyond each edge.
fn with_border(space: Space, rows: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let area = space.area();
    let seen = |x: i64, y: i64| match space.cell_at(Point::new(x, y)) {
        Some(at) => rows[(at.y - area.top) as usize][(at.x - area.left) as usize],
        None => 0,
    };
    let border_row = |y: i64| (area.left - 1..=area.right).map(|x| seen(x, y)).collect();
    let mut bordered = vec![border_row(area.top - 1)];
    for (y, row) in (area.top..).zip(rows) {
        bordered.push([&[seen(area.left - 1, y)], row.as_slice(), &[seen(area.right, y)]].concat());
    }
    bordered.push(border_row(area.bottom));
    bordered
}

/// The next generation of the cells inside the border.
fn step_bounded(old: &[Vec<u8>], next: impl Fn(u8, [u8; 8]) -> u8 + Sync) -> Vec<Vec<u8>> {
    let width = old[0].len();
    let next_row = |three: &[Vec<u8>]| {
        let (above, level, below) = (three[0].windows(3), three[1].windows(3), three[2].windows(3));
        let cells = above.zip(level).zip(below);
        cells
            .map(|((n, c), s)| next(c[1], [n[0], n[1], n[2], c[0], c[2], s[0], s[1], s[2]]))
            .collect()
    };
    old.par_windows(3)
        .with_min_len(1 + 20_000 / width)
        .map(next_row)
        .collect()
}

fn step_plane(live: &FxHashMap<Point, u8>, next: impl Fn(u8, [u8; 8]) -> u8) -> Result<FxHashMap<Point, u8>> {
    let around = |at: Point| NEIGHBOURS.map(|(dx, dy)| Point::new(at.x + dx, at.y + dy));
    let state = |at: Point| live.get(&at).copied().unwrap_or(0);
    let near: FxHashSet<Point> = live
        .keys()
        .flat_map(|&at| around(at).into_iter().chain([at]))
        .collect();
    let stepped = near
        .into_iter()
        .map(|at| (at, next(state(at), around(at).map(state))));
    let stepped: FxHashMap<Point, u8> = stepped.filter(|&(_, state)| state != 0).collect();
    match stepped.keys().all(|&at| Space::Infinite.cell_at(at).is_some()) {
        true => Ok(stepped),
        false => Err(Error::failed(
            "the pattern has reached the limit of the plane's coordinates",
        )),
    }
}
