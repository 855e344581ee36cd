//! The changes to a scene that playback, the editor and the autosave all have to follow.

use dihedra_core::engine::check_fit;
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Space};
use dihedra_core::pattern::Header;
use dihedra_core::rule::Rule;
use num_bigint::BigUint;

use super::context::WorkerContext;
use super::dispatch::Parts;
use super::editor::{Edited, Editor};
use super::ring_commands;
use super::rings::Rings;
use super::scene::Scene;
use super::scenes::Scenes;
use super::undo::Direction;
use crate::workbench::command::Family;
use crate::workbench::view::Framing;

impl Parts {
    pub(super) fn edit(
        &mut self,
        edit: fn(&Editor, &mut Scene, &WorkerContext) -> Result<()>,
        context: &WorkerContext,
    ) -> Result<()> {
        edit(&self.editor, self.scenes.shown_mut(), context)?;
        self.keep(Some(Edited::Grid))
    }

    pub(super) fn keep(&mut self, edited: Option<Edited>) -> Result<()> {
        edited.map_or(Ok(()), |edited| {
            self.autosave.note_edit(edited, self.scenes.shown_mut())
        })
    }

    pub(super) fn release(&mut self, context: &WorkerContext) -> Result<()> {
        let edited = self.editor.release(self.scenes.shown_mut(), context)?;
        if edited.is_some() {
            self.playback.note_edit();
        }
        self.keep(edited)
    }

    /// Makes a change that puts other cells on screen. It ends any drag, and any run towards a generation.
    pub(super) fn jump<T>(&mut self, change: impl FnOnce(&mut Scenes) -> Result<T>) -> Result<T> {
        let edited = self.editor.end_drag();
        self.keep(edited)?;
        let shown = |scenes: &Scenes| {
            (
                scenes.family(),
                scenes.shown().index(),
                scenes.shown().world.state(),
            )
        };
        let before = shown(&self.scenes);
        self.scenes.shown_mut().was_playing = Some(self.playback.is_playing());
        let result = change(&mut self.scenes);
        self.tie.take_if(|tie| !tie.holds(&mut self.scenes));
        let world = &self.scenes.shown().world;
        if result.is_ok() || before != shown(&self.scenes) {
            self.playback.restart(world);
        }
        if world.is_rings() {
            self.editor.drop_held();
        }
        // A tab is found playing or paused as it was left, unless it has run along with this one.
        match self.scenes.shown().was_playing.filter(|_| self.tie.is_none()) {
            Some(true) if !self.playback.is_playing() => self.playback.play(world),
            Some(false) if self.playback.is_playing() => self.playback.pause(world),
            _ => {}
        }
        self.lesson
            .take_if(|_| self.lesson_tab != Some(self.scenes.shown().index()));
        result
    }

    pub fn go_to(&mut self, generation: BigUint, context: &mut WorkerContext) -> Result<()> {
        self.playback.pause(&self.scenes.shown().world);
        let later = self.jump(|scenes| {
            scenes
                .shown_mut()
                .change(|world| world.jump_to(generation, context))
        })?;
        if let Some(generation) = later {
            self.scenes.shown_mut().mark();
            self.playback.run_to(&self.scenes.shown().world, generation);
        }
        Ok(())
    }

    /// A grid keeps its space unless one is given.
    pub(super) fn set_rule(
        &mut self,
        rule: &Rule,
        space: Option<Space>,
        context: &mut WorkerContext,
    ) -> Result<()> {
        space.map_or(Ok(()), |space| check_fit(rule, space))?;
        self.jump(|scenes| scenes.set_rule(rule, space, context))?;
        if rule.is_ring() {
            let size = space.and_then(Space::size);
            return size.map_or(Ok(()), |size| self.resize_rings(|_| size.width, context));
        }
        if space.is_some() {
            self.editor.select(self.scenes.shown(), None);
            self.scenes.shown_mut().frame(Framing::Fit)?;
        }
        self.autosave.refresh(self.scenes.shown_mut())
    }

    pub(super) fn refill(&mut self, seed: Option<u64>, context: &WorkerContext) -> Result<()> {
        let soup = seed.map(|seed| self.scenes.shown().soup(seed));
        self.jump(|scenes| scenes.shown_mut().change(|world| world.refill(soup, context)))
    }

    pub(super) fn undo(&mut self, direction: Direction, context: &mut WorkerContext) -> Result<()> {
        self.playback.pause(&self.scenes.shown().world);
        let space = |scenes: &mut Scenes| scenes.shown_mut().world.grid().ok().map(|grid| grid.space());
        let before = space(&mut self.scenes);
        self.jump(|scenes| scenes.shown_mut().undo(direction, context))?;
        // The grid's size has changed, so the old zoom could show it as a speck.
        if space(&mut self.scenes) != before {
            self.scenes.shown_mut().frame(Framing::Fit)?;
        }
        self.editor.recall_selection(self.scenes.shown());
        self.autosave.refresh(self.scenes.shown_mut())
    }

    /// A pattern cannot go on a ring, so its rule's grid is shown first.
    pub(super) fn hold(&mut self, cells: Cells, header: Header, context: &mut WorkerContext) -> Result<()> {
        let rule = header.rule.clone();
        self.editor.hold(cells, header)?;
        if self.scenes.family().is_rings() {
            self.jump(|scenes| scenes.switch(Family::of(&rule.unwrap_or(Rule::LIFE)), context))?;
        }
        Ok(())
    }

    pub(super) fn change_rings<T>(&mut self, change: impl FnOnce(&mut Rings) -> Result<T>) -> Result<T> {
        self.jump(|scenes| scenes.shown_mut().change(|world| change(world.rings()?)))
    }

    pub(super) fn resize_rings(
        &mut self,
        size: impl FnOnce(u64) -> u64,
        context: &WorkerContext,
    ) -> Result<()> {
        self.change_rings(|rings| ring_commands::set_size(rings, size(rings.size()), context))?;
        self.scenes.shown_mut().frame(Framing::Fit)
    }

    pub(super) fn set_bits(&mut self, text: &str, context: &WorkerContext) -> Result<()> {
        if self.change_rings(|rings| ring_commands::set_bits(rings, text, context))? {
            self.scenes.shown_mut().frame(Framing::Fit)?;
        }
        let ring = self.scenes.shown_mut().world.rings()?.focused_index();
        self.keep(Some(Edited::Ring(ring)))
    }
}
