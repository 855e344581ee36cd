//! Checks part of a run that is too large for the reference to repeat.
//!
//! After n generations, a small square (a spot) depends only on the cells that were within n times the rule's
//! range of it. So the reference steps only that area (the cone), which shrinks as the generations pass.

use std::collections::BTreeMap;

use dihedra_core::engine::{Difference, Engine};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Point, Rect, Size, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

/// Wide enough to cross the seams between tiles in both directions.
const SPOT: Size = Size::new(288, 288);

/// Generations between two trimmings of the cone.
const TRIM_EVERY: u64 = 32;

/// The cells that some spots start from.
pub struct SpotCheck {
    first_generation: u64,
    generations: u64,
    spots: Vec<(Rect, Patch)>,
    /// The rule's range, unless the one spot is the whole grid.
    range: Option<u64>,
}

/// The cells that are seen in `area`, which may reach beyond the edges.
fn read_across_edges(engine: &mut dyn Engine, area: Rect) -> Result<Patch> {
    let space = engine.space();
    let mut seen = engine.read(&[area])?.remove(0);
    if space.area().covers(area) {
        return Ok(seen);
    }
    // Each place outside, and the cell that is seen there, by the square of the grid that holds the cell.
    let mut by_square = BTreeMap::<(i64, i64), Vec<(Point, Point)>>::new();
    for place in area.points() {
        if let Some(cell) = space.cell_at(place).filter(|&cell| cell != place) {
            by_square
                .entry((cell.x >> 8, cell.y >> 8))
                .or_default()
                .push((place, cell));
        }
    }
    for ((x, y), places) in by_square {
        let square = engine
            .read(&[Rect::at(Point::new(x << 8, y << 8), Size::new(256, 256))])?
            .remove(0);
        for (place, cell) in places {
            seen.set(place, square.get(cell));
        }
    }
    Ok(seen)
}

/// Steps `cells`, which are of generation `from`, on a grid of their own.
fn stepped(rule: &Rule, space: Space, cells: Patch, from: u64, generations: u64) -> Result<Patch> {
    let mut reference = Reference::new(rule, space)?;
    reference.set_generation(from);
    let corner = cells.area().corner();
    reference.write(&[cells.moved_to(space.area().corner())])?;
    reference.step(generations)?;
    Ok(reference.read(&[space.area()])?.remove(0).moved_to(corner))
}

/// The cells that are within `reach` of `spot`, as far as there are any.
fn cone(space: Space, spot: Rect, reach: u64) -> Rect {
    let (mut cone, grid) = (spot.grown(reach as i64), space.area());
    // It is stepped as a grid of its own, in which triangles and blocks have to lie as they do here.
    cone.left -= (cone.left ^ grid.left) & 1;
    cone.top -= (cone.top ^ grid.top) & 1;
    let side = |wanted: i64, place: Point, edge: i64| {
        if space.cell_at(place).is_some() {
            wanted
        } else {
            edge
        }
    };
    Rect {
        left: side(cone.left, Point::new(cone.left, grid.top), grid.left),
        top: side(cone.top, Point::new(grid.left, cone.top), grid.top),
        right: side(cone.right, Point::new(cone.right - 1, grid.top), grid.right),
        bottom: side(cone.bottom, Point::new(grid.left, cone.bottom - 1), grid.bottom),
    }
}

/// Cells that are seen across a twisted edge run mirrored, so no spot may cross one. Unless the grid is too large
/// for that, all of it is checked instead.
fn is_checked_whole(size: Size) -> bool {
    size.cells() <= 1 << 26 || size.width.min(size.height) < 1024
}

impl SpotCheck {
    /// The most generations that the reference can check in about a second.
    pub fn affordable(engine: &dyn Engine) -> u64 {
        let rule = engine.rule();
        let by_rule = rule.checkable_generations();
        match engine.space() {
            Space::Torus(size) | Space::Dead(size) if rule.is_ring() => ((1 << 27) / size.width).min(1 << 20),
            Space::Joined(size, _) if is_checked_whole(size) => {
                ((1 << 28) / size.cells() as u64).max(16).min(by_rule)
            }
            _ => by_rule,
        }
    }

    /// Reads the cones, `generations` before the check. With `whole`, or on a small grid, the one spot is the
    /// whole grid.
    pub fn before(engine: &mut dyn Engine, generations: u64, whole: bool) -> Result<Self> {
        let space = engine.space();
        let is_small = space
            .size()
            .is_some_and(|size| size.cells() <= 1 << 19 || engine.rule().is_ring());
        let first_generation = engine.generation();
        let checks_all = match space {
            Space::Joined(size, _) => whole || is_checked_whole(size),
            _ => is_small || whole && space.size().is_some(),
        };
        let Some(range) = engine.rule().range().map(u64::from).filter(|_| !checks_all) else {
            let spots = vec![(space.area(), engine.read(&[space.area()])?.remove(0))];
            return Ok(Self {
                first_generation,
                generations,
                spots,
                range: None,
            });
        };
        // The corner, where the grid wraps or ends; and the middle of the live cells.
        let occupied = engine.occupied()?;
        let middle = occupied.get(occupied.len() / 2).map(|area| area.corner());
        let centres = match space {
            Space::Joined(..) => [Some(Point::default()), None],
            _ => [space.size().map(|_| space.area().corner()), middle],
        };
        let around = |centre: Point| Rect::cell(centre).grown(SPOT.width as i64 / 2);
        let spot = |spot: Rect| {
            Ok((
                spot,
                read_across_edges(engine, cone(space, spot, generations * range))?,
            ))
        };
        let spots = centres
            .into_iter()
            .flatten()
            .map(|centre| cone(space, around(centre), 0))
            .map(spot)
            .collect::<Result<_>>()?;
        Ok(Self {
            first_generation,
            generations,
            spots,
            range: Some(range),
        })
    }

    /// Fails at the first cell that is wrong, and otherwise says how many were checked.
    pub fn after(self, engine: &mut dyn Engine) -> Result<u64> {
        let space = engine.space();
        let rule = engine.rule().within(space.edges());
        let mut checked = 0;
        for (spot, mut cells) in self.spots {
            let mut left = self.generations;
            while left > 0 {
                let (generations, grid) = if self.range.is_none() {
                    (left, space)
                } else {
                    (left.min(TRIM_EVERY), Space::Dead(cells.area().size()))
                };
                let wider = stepped(
                    &rule,
                    grid,
                    cells,
                    self.first_generation + self.generations - left,
                    generations,
                )?;
                left -= generations;
                cells = Patch::new(cone(space, spot, left * self.range.unwrap_or(0)), rule.planes());
                cells.copy_from(&wider);
            }
            if let Some(difference) = Difference::between(&read_across_edges(engine, spot)?, &cells) {
                return Err(Error::failed(format!(
                    "wrong result: at generation {}, {difference}",
                    engine.generation()
                )));
            }
            checked += spot.size().cells() as u64;
        }
        Ok(checked)
    }
}
