//! Changing the family, the rule, the grid and the rings.

use super::launch::ring_patch;
use super::multiverse::{Look, Story, kind_of};
use super::{Document, Effect, Family, Multiverse, RingEdit, Scene, Workbench, World, slot};
use crate::error::Result;
use crate::gpu::page_rows;
use crate::grid::{Size, Space};
use crate::rule::{RingRule, Rule};
use crate::simulation::{DEFAULT_RING, Request};

/// The grid that a family starts with.
pub const DEFAULT_SIZE: Size = Size::new(4096, 4096);
const DEFAULT_GROUP_SIZE: Size = Size::new(2048, 2048);

impl Workbench {
    pub(super) fn switch(&mut self, family: Family) -> Result<()> {
        match &mut self.scenes[slot(family)] {
            Some(Scene {
                world: World::Rings(multiverse),
                ..
            }) => multiverse.change_look(family, |_, _| {})?,
            Some(_) => {}
            None => {
                let scene = self.first_scene(family)?;
                self.scenes[slot(family)] = Some(scene);
            }
        }
        self.enter(family)
    }

    /// Turns to a family that has a scene.
    pub(super) fn enter(&mut self, family: Family) -> Result<()> {
        (self.family, self.drag, self.fold, self.findings.awaited) = (family, None, None, None);
        if family.is_rings() {
            (self.held, self.findings.period) = (None, None);
        }
        self.retarget();
        self.relay_rings();
        self.scene_mut().camera.viewport = self.stage.viewport;
        // On the plane, fitting again would follow the pattern and lose the view that was left.
        let is_plane = self
            .document()
            .is_ok_and(|document| document.space() == Space::Infinite);
        if is_plane { Ok(()) } else { self.reshape() }
    }

    fn first_scene(&self, family: Family) -> Result<Scene> {
        let (rule, size) = match family {
            Family::Life => (Rule::LIFE, DEFAULT_SIZE),
            Family::Group => (Rule::D3, DEFAULT_GROUP_SIZE),
            Family::Xor | Family::Elementary => {
                let multiverse =
                    Multiverse::new(&self.machine, Story::new(DEFAULT_RING), Look::default(), family)?;
                return Ok(Scene::new(
                    World::Rings(Box::new(multiverse)),
                    self.stage.viewport,
                ));
            }
        };
        let start = Request {
            rule: Some(rule),
            ..Request::default()
        }
        .resolve(size)?;
        let mut scene = Scene::new(
            World::Grid(Box::new(Document::new(&self.machine, start, None)?)),
            self.stage.viewport,
        );
        scene.look_closely(self.stage.scale);
        Ok(scene)
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if Family::of(rule) != self.family {
            self.switch(Family::of(rule))?;
        }
        let Rule::Ring(rule) = rule else {
            let space = self.document()?.space();
            return self.convert(rule, space);
        };
        if let RingRule::Elementary(number) = rule
            && number != self.multiverse()?.story().elementary
        {
            self.change_rings(|multiverse| {
                multiverse.change(|story| {
                    story.elementary = number;
                    story.reboot();
                })
            })?;
        }
        self.change_look(|look, key| {
            (look.shown[key][kind_of(rule)], look.focus[key]) = (true, kind_of(rule))
        })
    }

    pub(super) fn set_space(&mut self, space: Space) -> Result<()> {
        let rule = self.document()?.rule();
        self.convert(rule, space)?;
        self.scene_mut().selection = None;
        self.fit()
    }

    fn convert(&mut self, rule: Rule, space: Space) -> Result<()> {
        let document = self.document()?;
        document.convert(rule, space)?;
        match std::mem::take(&mut document.dropped_cells) {
            0 => {}
            cells => self.say(format!(
                "{cells} live cells have no place under {rule} on the {space}. Undo brings them back."
            )),
        }
        self.is_kept_drawing_old = true;
        self.retarget();
        Ok(())
    }

    /// Puts rings that were just made again back in their places. The camera follows only if it is fitted.
    pub(super) fn relay_rings(&mut self) {
        let (stage, scene) = (self.stage, self.scene_mut());
        let (camera, fitted) = (scene.camera, scene.fitted);
        if matches!(scene.world, World::Rings(_)) && scene.fit(stage.free, stage.scale).is_ok() && !fitted {
            (scene.camera, scene.fitted) = (camera, false);
        }
    }

    pub(super) fn change_rings(&mut self, change: impl FnOnce(&mut Multiverse) -> Result<()>) -> Result<()> {
        change(self.multiverse()?)?;
        (self.findings.period, self.drag) = (None, None);
        self.retarget();
        self.relay_rings();
        Ok(())
    }

    pub(super) fn change_look(&mut self, change: impl FnOnce(&mut Look, usize)) -> Result<()> {
        let family = self.family;
        self.change_rings(|multiverse| multiverse.change_look(family, change))
    }

    pub(super) fn show_universe(&mut self, rule: RingRule, shown: bool) -> Result<()> {
        self.change_look(|look, key| look.shown[key][kind_of(rule)] = shown)?;
        self.fit()
    }

    pub(super) fn resize_ring(&mut self, size: impl FnOnce(u64) -> u64) -> Result<()> {
        self.change_rings(|multiverse| multiverse.set_size(size(multiverse.size())))?;
        self.fit()
    }

    /// The rows of the rings' pages, as they are or will be at first.
    pub(super) fn page_rows(&self) -> u64 {
        match self.scenes[slot(Family::Xor)].as_ref().map(|scene| &scene.world) {
            Some(World::Rings(multiverse)) => multiverse.focused().rows(),
            _ => page_rows(DEFAULT_RING),
        }
    }

    /// Keeps pages coming at the rate that they had with `earlier_rows`.
    pub(super) fn keep_page_rate(&mut self, earlier_rows: u64) {
        let (longer, speed) = (self.page_rows() as f64 / earlier_rows as f64, self.scene().speed);
        if longer != 1.0 && (earlier_rows as f64..f64::INFINITY).contains(&speed.per_second()) {
            self.scene_mut().speed = speed.times(longer);
        }
    }

    pub(super) fn toggle_god_mode(&mut self) -> Result<()> {
        self.change_rings(|multiverse| {
            multiverse.look.keeps_earlier ^= true;
            match multiverse.look.keeps_earlier || multiverse.story().sizes.len() == 1 {
                true => Ok(()),
                false => multiverse.change(|story| story.sizes = vec![story.size()]),
            }
        })?;
        let keeps = self.multiverse()?.look.keeps_earlier;
        self.say(if keeps {
            "God mode: earlier rings stay on screen. J and K add more."
        } else {
            "God mode is off."
        });
        Ok(())
    }

    /// Bits of another length also change the size.
    pub(super) fn set_bits(&mut self, text: &str) -> Result<()> {
        let bits = ring_patch(text)?;
        let size = bits.area().size();
        if size.width == self.multiverse()?.size() {
            self.multiverse()?.mark();
        } else {
            self.resize_ring(|_| size.width)?;
            self.say(format!(
                "That is {} bits, so the rings start again at that size. Undo goes back.",
                size.width
            ));
        }
        self.multiverse()?.edit_focused(|ring| *ring = bits)?;
        self.findings.period = None;
        self.keep_drawing()
    }

    /// Opens a ring that came from a file.
    pub(super) fn open_ring(&mut self, edit: RingEdit) -> Result<()> {
        self.set_rule(Rule::Ring(edit.rule))?;
        self.change_rings(|multiverse| {
            multiverse.change(|story| {
                (story.sizes, story.generation) =
                    (vec![edit.bits.area().size().width], edit.generation.clone());
                story.edit(edit);
            })
        })?;
        self.fit()
    }

    pub(super) fn copy_bits(&mut self) -> Result<()> {
        let universe = self.multiverse()?.focused_mut();
        let (rule, bits) = (Rule::Ring(universe.rule), universe.bits()?.digits());
        self.say(format!("Copied the {} bits of {rule}.", bits.len()));
        self.effects.push(Effect::SetClipboard(bits));
        Ok(())
    }
}
