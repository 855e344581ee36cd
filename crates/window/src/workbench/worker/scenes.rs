//! The tabs, each with its scene as it was left, and which of them is on screen.

use std::collections::BTreeMap;

use dihedra::simulation::{DEFAULT_RING, Request, Source, Start};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Size, Space};
use dihedra_core::pattern::Notice;
use dihedra_core::rule::Rule;

use super::context::WorkerContext;
use super::document::{Document, Limits};
use super::open::{LOADED, Loaded, load, load_grid};
use super::ring_commands;
use super::rings::{RingLook, RingSetup, Rings};
use super::scene::Scene;
use super::world::World;
use crate::workbench::command::Family;
use crate::workbench::factory::EngineFactory;
use crate::workbench::view::Framing;

/// The grid that Life starts with, and that a pattern gets if it needs one and names none.
pub const DEFAULT_SIZE: Size = Size::new(4096, 4096);
const DEFAULT_GROUP_SIZE: Size = Size::new(2048, 2048);

/// Where a grid is opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// In its family's latest tab, where undo brings back the cells that were there.
    Over,
    /// The same, unless that tab has an unsaved drawing.
    OverUnlessUnsaved,
    NewTab,
}

pub struct Scenes {
    family: Family,
    /// By their numbers.
    scenes: BTreeMap<usize, Scene>,
    /// The tabs' numbers, from the one that was shown longest ago to the one on screen.
    recent: Vec<usize>,
    /// No number is used twice, because views and unsaved drawings are kept by it.
    next_number: usize,
}

impl Scenes {
    pub fn new(family: Family, scene: Scene) -> Self {
        Self {
            family,
            recent: vec![scene.index()],
            scenes: [(scene.index(), scene)].into(),
            next_number: Family::SCENES,
        }
    }

    pub fn family(&self) -> Family {
        self.family
    }

    fn shown_number(&self) -> usize {
        *self.recent.last().expect("there is always a tab")
    }

    pub fn shown(&self) -> &Scene {
        &self.scenes[&self.shown_number()]
    }

    pub fn shown_mut(&mut self) -> &mut Scene {
        let number = self.shown_number();
        self.scenes.get_mut(&number).expect("every tab has a scene")
    }

    pub fn all(&self) -> impl Iterator<Item = &Scene> {
        self.scenes.values()
    }

    pub fn get_mut(&mut self, number: usize) -> Option<&mut Scene> {
        self.scenes.get_mut(&number)
    }

    /// The tab that was shown last among those that pass a test.
    pub fn latest(&self, passes: impl Fn(&Scene) -> bool) -> Option<usize> {
        self.recent
            .iter()
            .copied()
            .rfind(|number| passes(&self.scenes[number]))
    }

    fn latest_of(&self, family: Family) -> Option<usize> {
        self.latest(|scene| Family::of(&scene.world.rule()).scene() == family.scene())
    }

    pub fn show(&mut self, number: usize) {
        let Some(scene) = self.scenes.get(&number) else {
            return;
        };
        self.family = match &scene.world {
            World::Rings(rings) => rings.look().family,
            World::Grid(document) => Family::of(document.rule()),
        };
        self.recent.retain(|&other| other != number);
        self.recent.push(number);
    }

    /// Shows it in a new tab.
    pub fn add(&mut self, scene: Scene) {
        let number = self.next_number;
        self.next_number += 1;
        self.scenes.insert(number, scene.numbered(number));
        self.show(number);
    }

    /// The last tab stays.
    pub fn close_shown(&mut self) -> Result<()> {
        let [.., before, shown] = self.recent[..] else {
            return Err(Error::input("this is the only tab"));
        };
        self.recent.pop();
        self.scenes.remove(&shown);
        self.show(before);
        Ok(())
    }

    pub fn switch(&mut self, family: Family, context: &mut WorkerContext) -> Result<()> {
        let Some(number) = self.latest_of(family) else {
            let scene = self.first_scene(family, context)?;
            self.add(scene);
            return Ok(());
        };
        if let Some(World::Rings(rings)) = self.get_mut(number).map(|scene| &mut scene.world) {
            rings.change(context, |_, look| look.family = family)?;
        }
        self.show(number);
        Ok(())
    }

    fn first_scene(&mut self, family: Family, context: &mut WorkerContext) -> Result<Scene> {
        let (rule, size) = match family {
            Family::Life => (Rule::LIFE, DEFAULT_SIZE),
            Family::Group => (Rule::D3, DEFAULT_GROUP_SIZE),
            Family::Xor | Family::Elementary => {
                let rings = Rings::new(RingSetup::new(DEFAULT_RING), RingLook::new(family), context)?;
                return Scene::new(World::Rings(Box::new(rings)));
            }
        };
        let request = Request {
            rule: Some(rule),
            size: Some(context.factory.default_size(size)),
            ..Request::default()
        };
        let mut scene = self.soup_scene(&request, context)?;
        scene.frame(Framing::Close)?;
        Ok(scene)
    }

    fn soup_scene(&mut self, request: &Request, context: &mut WorkerContext) -> Result<Scene> {
        let grid = context.while_drawing(self.shown_mut().world.drawing(), |factory, task| {
            load_grid(
                request.resolve(factory.default_size(DEFAULT_SIZE))?,
                None,
                Limits::default(),
                factory,
                task,
            )
        })?;
        Scene::new(World::Grid(Box::new(Document::new(grid))))
    }

    /// The first soup of a rule's family. If the grid on screen grew from a soup, it has that one's seed and size.
    fn soup_for(&self, rule: &Rule, space: Option<Space>, factory: &EngineFactory) -> Request {
        let (seed, size, shown_space) = match &self.shown().world {
            World::Grid(grid) if grid.seed().is_some() => (
                grid.seed(),
                grid.last_soup().map(|soup| soup.area.size()),
                Some(grid.space()),
            ),
            _ => (
                None,
                (Family::of(rule) == Family::Group).then_some(factory.default_size(DEFAULT_GROUP_SIZE)),
                None,
            ),
        };
        Request {
            rule: Some(rule.clone()),
            seed,
            size: space.map_or(size, |space| {
                Some(space.size_or(size.unwrap_or(factory.default_size(DEFAULT_SIZE))))
            }),
            space: space.or(shown_space),
            ..Request::default()
        }
    }

    /// Switches to the rule's family first. If that family has a grid already, the grid keeps its cells.
    pub fn set_rule(&mut self, rule: &Rule, space: Option<Space>, context: &mut WorkerContext) -> Result<()> {
        let family = Family::of(rule);
        if self.latest_of(family).is_none() && !family.is_rings() {
            let scene = self.soup_scene(&self.soup_for(rule, space, &context.factory), context)?;
            self.add(scene);
        }
        if family != self.family {
            self.switch(family, context)?;
        }
        self.change_rule(rule, space, false, context)
    }

    pub fn return_to_previous_rule(&mut self, context: &mut WorkerContext) -> Result<()> {
        self.shown_mut().world.grid()?;
        self.change_rule(&self.shown().previous_rule()?, None, true, context)
    }

    fn change_rule(
        &mut self,
        rule: &Rule,
        space: Option<Space>,
        goes_back: bool,
        context: &mut WorkerContext,
    ) -> Result<()> {
        let scene = self.shown_mut();
        let left = scene.world.rule();
        scene.change(|world| match rule.as_ring() {
            Some(rule) => ring_commands::set_rule(world.rings()?, rule, space, context),
            None => {
                let document = world.grid()?;
                document.convert(rule, space.unwrap_or(document.space()), context)
            }
        })?;
        scene.note_rule_left(&left, goes_back);
        Ok(())
    }

    /// Opens a file or a text under its rule's family. The history may read it again if `is_lasting`.
    pub fn open(
        &mut self,
        source: Source,
        is_lasting: bool,
        place: Place,
        context: &mut WorkerContext,
    ) -> Result<Vec<Notice>> {
        let request = Request {
            source: Some(source),
            progress: context.task.progress(LOADED),
            ..context.factory.backend.request()
        };
        let lasting = request.source.clone().filter(|_| is_lasting);
        self.open_start(|| request.resolve(DEFAULT_SIZE), lasting, place, context)
    }

    /// Opens what `read` gives. The scene on screen stays as it is until all is loaded. Returns what
    /// the reader had to say.
    pub fn open_start(
        &mut self,
        read: impl FnOnce() -> Result<Start> + Send,
        source: Option<Source>,
        place: Place,
        context: &mut WorkerContext,
    ) -> Result<Vec<Notice>> {
        let limits = match &self.shown().world {
            World::Grid(document) => document.limits(),
            World::Rings(_) => Limits::default(),
        };
        let shown = self.shown_mut().world.drawing();
        let (notices, loaded) = context.while_drawing(shown, |factory, task| {
            let start = read()?;
            Ok((start.notices.clone(), load(start, source, limits, factory, task)?))
        })?;
        let family = Family::of(&loaded.rule());
        let is_replaced = |number: &usize| match place {
            Place::Over => true,
            Place::OverUnlessUnsaved => !self.scenes[number].world.file_status().is_unsaved,
            Place::NewTab => false,
        };
        match (loaded, self.latest_of(family).filter(is_replaced)) {
            (Loaded::Ring(ring, space), _) => {
                self.switch(family, context)?;
                self.shown_mut()
                    .change(|world| ring_commands::open(world.rings()?, ring, space, context))?;
            }
            (Loaded::Grid(grid), Some(number)) => {
                self.show(number);
                self.shown_mut()
                    .change(|world| world.grid().map(|document| document.open(*grid)))?;
                self.shown_mut().take_density_of_soup();
            }
            (Loaded::Grid(grid), None) => self.add(Scene::new(World::Grid(Box::new(Document::new(*grid))))?),
        }
        self.shown_mut().frame(Framing::Fit)?;
        Ok(notices)
    }

    /// Moves every scene, even if one fails, and the one on screen last.
    pub fn move_to_new_device(&mut self, context: &mut WorkerContext) -> Result<()> {
        let shown = self.shown_number();
        let mut scenes: Vec<&mut Scene> = self.scenes.values_mut().collect();
        scenes.sort_by_key(|scene| scene.index() == shown);
        let results: Vec<_> = scenes
            .into_iter()
            .map(|scene| scene.world.move_to_new_device(context))
            .collect();
        results.into_iter().collect()
    }
}
