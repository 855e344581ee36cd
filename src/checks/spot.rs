//! Checks part of a run that is too large for the reference to repeat.
//!
//! A square of cells depends only on those within one cell a generation of it. So the reference follows
//! that shrinking cone alone, at any size of grid.

use crate::engine::{Difference, Engine};
use crate::error::{Error, Result};
use crate::grid::{Patch, Point, Rect, Size, Space};
use crate::reference::Reference;
use crate::rule::Rule;

/// Wide enough to cross the seams between tiles in both directions.
const SPOT: Size = Size::new(288, 288);

/// Generations between two trimmings of the cone.
const LEG: u64 = 32;

/// The cells that some spots start from.
pub struct SpotCheck {
    generations: u64,
    spots: Vec<(Rect, Patch)>,
    /// The rule's range, unless the one spot is the whole grid.
    range: Option<u64>,
}

/// Reads `area`, which on a torus may go round any number of times.
fn read_unrolled(engine: &mut dyn Engine, area: Rect) -> Result<Patch> {
    let (Space::Torus(size), whole) = (engine.space(), engine.space().area()) else {
        return Ok(engine.read(&[area])?.remove(0));
    };
    let (width, height) = (size.width as i64, size.height as i64);
    let first = Point::new(
        area.left - (area.left - whole.left).rem_euclid(width),
        area.top - (area.top - whole.top).rem_euclid(height),
    );
    let mut unrolled = Patch::new(area, engine.rule().planes());
    for copy in (Rect {
        left: first.x,
        top: first.y,
        ..area
    })
    .pieces(size)
    {
        let Some(part) = copy.intersection(area) else {
            continue;
        };
        let source = Point::new(
            whole.left + part.left - copy.left,
            whole.top + part.top - copy.top,
        );
        unrolled.copy_from(
            &engine
                .read(&[Rect::at(source, part.size())])?
                .remove(0)
                .moved_to(part.corner()),
        );
    }
    Ok(unrolled)
}

/// Steps `cells` on a grid of their own.
fn stepped(rule: Rule, space: Space, cells: Patch, generations: u64) -> Result<Patch> {
    let (mut reference, corner) = (Reference::new(rule, space)?, cells.area().corner());
    reference.write(&[cells.moved_to(space.area().corner())])?;
    reference.step(generations)?;
    Ok(reference.read(&[space.area()])?.remove(0).moved_to(corner))
}

/// The cells that are within `reach` of `spot`, as far as there are any.
fn cone(space: Space, spot: Rect, reach: u64) -> Rect {
    let cone = spot.grown(reach as i64);
    if matches!(space, Space::Dead(_)) {
        cone.intersection(space.area()).unwrap_or(spot)
    } else {
        cone
    }
}

impl SpotCheck {
    /// The most generations that are worth following from one look, in about a second.
    pub fn affordable(engine: &dyn Engine) -> u64 {
        match engine.space().size().filter(|_| engine.rule().is_ring()) {
            Some(size) => ((1 << 27) / size.width).min(1 << 20),
            None => 256,
        }
    }

    /// Looks at the engine, `generations` before it is to be checked. With `whole`, and on a small grid, the
    /// spot is all of it.
    pub fn before(engine: &mut dyn Engine, generations: u64, whole: bool) -> Result<Self> {
        let space = engine.space();
        let narrow = space
            .size()
            .is_some_and(|size| size.cells() <= 1 << 19 || engine.rule().is_ring());
        let checks_all = narrow || (whole && space != Space::Infinite);
        let Some(range) = engine.rule().range().map(u64::from).filter(|_| !checks_all) else {
            let spots = vec![(space.area(), engine.read(&[space.area()])?.remove(0))];
            return Ok(Self {
                generations,
                spots,
                range: None,
            });
        };
        // The corner, where the grid wraps or ends; and the middle of the live cells.
        let occupied = engine.occupied()?;
        let middle = occupied.get(occupied.len() / 2).map(|area| area.corner());
        let centres = space
            .size()
            .map(|_| space.area().corner())
            .into_iter()
            .chain(middle);
        let around = |centre: Point| Rect::cell(centre).grown(SPOT.width as i64 / 2);
        let spot = |spot: Rect| {
            Ok((
                spot,
                read_unrolled(engine, cone(space, spot, generations * range))?,
            ))
        };
        let spots = centres
            .map(|centre| cone(space, around(centre), 0))
            .map(spot)
            .collect::<Result<_>>()?;
        Ok(Self {
            generations,
            spots,
            range: Some(range),
        })
    }

    /// Fails at the first cell that is wrong, and otherwise says how many were checked.
    pub fn after(self, engine: &mut dyn Engine) -> Result<u64> {
        let (rule, space, mut checked) = (engine.rule(), engine.space(), 0);
        for (spot, mut cells) in self.spots {
            let mut left = self.generations;
            while left > 0 {
                let (leg, grid) = if self.range.is_none() {
                    (left, space)
                } else {
                    (left.min(LEG), Space::Dead(cells.area().size()))
                };
                let wider = stepped(rule, grid, cells, leg)?;
                left -= leg;
                cells = Patch::new(cone(space, spot, left * self.range.unwrap_or(0)), rule.planes());
                cells.copy_from(&wider);
            }
            if let Some(difference) = Difference::between(&read_unrolled(engine, spot)?, &cells) {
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
