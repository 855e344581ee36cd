//! What the window's colours and the wall of rules must show, by the reference.

use dihedra_core::engine::{Engine, cells};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Point, Rect, Size, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;
use dihedra_core::view::{Camera, Look, LookPart, Palette, WallLayout};
use rustc_hash::FxHashSet;

use super::twins::{Twins, random_states};
use crate::export::PictureMaker;
use crate::gpu::{Gpu, LookPass, RuleWall};

/// Draws the envelope of two generations. It must have every cell that lived, and nothing that is far from them all.
pub fn compare_envelope(gpu: &Gpu, twins: &mut Twins) -> Result<()> {
    let (palette, space) = (Palette::for_rule(twins.subject.rule()), twins.subject.space());
    for steps in [0, -2] {
        let mut camera = Camera::new([96, 64], dihedra_core::engine::anchor(space));
        camera.zoom_at([48, 32], steps);
        let look = Look::PLAIN.toggled(LookPart::Envelope);
        let mut maker = PictureMaker::new(gpu, camera, palette.clone())?.with_look(LookPass::new(gpu), look);
        let mut lived = FxHashSet::default();
        let mut drawn = Vec::new();
        for _ in 0..2 {
            twins.both(|engine| engine.step(1))?;
            drawn = maker.render_drawing(twins.subject.drawing())?;
            for run in cells(&mut twins.reference)?.runs() {
                let is_seen = palette.states[usize::from(run.state)] != palette.states[0];
                lived.extend((run.x..run.end()).map(|x| (camera.pixel_of(Point::new(x, run.y)), is_seen)));
            }
        }
        let any_lived = |pixel: [i128; 2]| lived.contains(&(pixel, true)) || lived.contains(&(pixel, false));
        for (index, found) in (0..).zip(drawn.chunks(4)) {
            let [x, y] = [index % 96, index / 96];
            let is_near = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]]
                .iter()
                .any(|[dx, dy]| any_lived([x + dx, y + dy]));
            let is_marked = found[..3] != palette.states[0] && found[..3] != palette.outside;
            let must_be_marked = lived.contains(&([x, y], true)) && !lived.contains(&([x, y], false));
            if is_marked && !is_near || !is_marked && must_be_marked {
                return Err(Error::failed(format!(
                    "pixel ({x}, {y}) of an envelope is {:?}, at zoom {}",
                    &found[..3],
                    camera.zoom()
                )));
            }
        }
    }
    Ok(())
}

/// Steps a wall of `rule` and three rules near it.
pub fn compare_wall(gpu: &Gpu, rule: &Rule, seed: u64) -> Result<()> {
    let Some([birth, survival]) = rule
        .birth_and_survival()
        .filter(|_| RuleWall::check_rule(rule).is_ok())
    else {
        return Ok(());
    };
    let rules = [
        [birth, survival],
        [birth.with_count_toggled(4), survival],
        [birth, survival.with_count_toggled(4)],
        [birth.with_count_toggled(2), survival.with_count_toggled(8)],
    ]
    .map(|sets| rule.with_birth_and_survival(sets));
    let layout = WallLayout {
        columns: 2,
        tile: Size::new(21, 18),
    };
    let start = random_states(rule, Rect::at(Point::default(), layout.tile), seed);
    let mut wall = RuleWall::new(gpu, &rules, layout, &start)?;
    (0..3).try_for_each(|_| wall.step())?;
    let found = wall.texels(&Palette::for_rule(rule));
    for (rule, tile) in rules.into_iter().zip(layout.tiles()) {
        let mut reference = Reference::new(&rule, Space::Torus(layout.tile))?;
        let area = reference.space().area();
        reference.write(&[start.clone().moved_to(area.corner())])?;
        reference.step(3)?;
        let expected = reference.read(&[area])?.remove(0).moved_to(tile.corner());
        let is_wrong = |at: &Point| {
            found[(at.y * layout.area().right + at.x) as usize][0] != u32::from(expected.get(*at))
        };
        if let Some(Point { x, y }) = tile.points().find(is_wrong) {
            return Err(Error::failed(format!(
                "cell ({x}, {y}) of a wall differs from the reference under {rule}"
            )));
        }
    }
    Ok(())
}
