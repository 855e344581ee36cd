//! The scenes under keys 1 to 4, each as it was left, and which of them is on screen.

use dihedra::simulation::{DEFAULT_RING, Request, Source, Start};
use dihedra_core::error::Result;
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
use crate::workbench::view::Framing;

/// The grid that Life starts with, and that a pattern gets if it needs one and names none.
pub const DEFAULT_SIZE: Size = Size::new(4096, 4096);
const DEFAULT_GROUP_SIZE: Size = Size::new(2048, 2048);

pub struct Scenes {
    family: Family,
    scenes: [Option<Scene>; Family::SCENES],
}

impl Scenes {
    pub fn new(family: Family, scene: Scene) -> Self {
        let mut scenes = Self {
            family,
            scenes: Default::default(),
        };
        scenes.scenes[family.scene()] = Some(scene);
        scenes
    }

    pub fn family(&self) -> Family {
        self.family
    }

    pub fn shown(&self) -> &Scene {
        self.scenes[self.family.scene()]
            .as_ref()
            .expect("the family on screen has a scene")
    }

    pub fn shown_mut(&mut self) -> &mut Scene {
        self.scenes[self.family.scene()]
            .as_mut()
            .expect("the family on screen has a scene")
    }

    pub fn switch(&mut self, family: Family, context: &mut WorkerContext) -> Result<()> {
        match &mut self.scenes[family.scene()] {
            Some(Scene {
                world: World::Rings(rings),
                ..
            }) => rings.change(context, |_, look| look.family = family)?,
            Some(_) => {}
            None => self.scenes[family.scene()] = Some(self.first_scene(family, context)?),
        }
        self.family = family;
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
            size: Some(size),
            ..Request::default()
        };
        let mut scene = self.soup_scene(&request, context)?;
        scene.frame(Framing::Close)?;
        Ok(scene)
    }

    fn soup_scene(&mut self, request: &Request, context: &mut WorkerContext) -> Result<Scene> {
        let grid = context.while_drawing(self.shown_mut().world.drawing(), |factory, task| {
            load_grid(
                request.resolve(DEFAULT_SIZE)?,
                None,
                Limits::default(),
                factory,
                task,
            )
        })?;
        Scene::new(World::Grid(Box::new(Document::new(grid))))
    }

    /// The first soup of a rule's family. If the grid on screen grew from a soup, it has that one's seed and size.
    fn soup_for(&self, rule: &Rule, space: Option<Space>) -> Request {
        let (seed, size, shown_space) = match &self.shown().world {
            World::Grid(grid) if grid.seed().is_some() => (
                grid.seed(),
                grid.last_soup().map(|soup| soup.area.size()),
                Some(grid.space()),
            ),
            _ => (
                None,
                (Family::of(rule) == Family::Group).then_some(DEFAULT_GROUP_SIZE),
                None,
            ),
        };
        Request {
            rule: Some(rule.clone()),
            seed,
            size: space.map_or(size, |space| Some(space.size_or(size.unwrap_or(DEFAULT_SIZE)))),
            space: space.or(shown_space),
            ..Request::default()
        }
    }

    /// Switches to the rule's family first. If that family has a grid already, the grid keeps its cells.
    pub fn set_rule(&mut self, rule: &Rule, space: Option<Space>, context: &mut WorkerContext) -> Result<()> {
        let family = Family::of(rule);
        if self.scenes[family.scene()].is_none() && !family.is_rings() {
            self.scenes[family.scene()] = Some(self.soup_scene(&self.soup_for(rule, space), context)?);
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
        context: &mut WorkerContext,
    ) -> Result<Vec<Notice>> {
        let request = Request {
            source: Some(source),
            progress: context.task.progress(LOADED),
            ..context.factory.backend.request()
        };
        let lasting = request.source.clone().filter(|_| is_lasting);
        self.open_start(|| request.resolve(DEFAULT_SIZE), lasting, context)
    }

    /// Opens what `read` gives. The scene on screen stays as it is until all is loaded. Returns what
    /// the reader had to say.
    pub fn open_start(
        &mut self,
        read: impl FnOnce() -> Result<Start> + Send,
        source: Option<Source>,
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
        match (loaded, &mut self.scenes[family.scene()]) {
            (Loaded::Ring(ring, space), _) => {
                self.switch(family, context)?;
                self.shown_mut()
                    .change(|world| ring_commands::open(world.rings()?, ring, space, context))?;
            }
            (Loaded::Grid(grid), Some(scene)) => {
                scene.change(|world| world.grid().map(|document| document.open(*grid)))?
            }
            (Loaded::Grid(grid), scene) => {
                *scene = Some(Scene::new(World::Grid(Box::new(Document::new(*grid))))?)
            }
        }
        self.family = family;
        self.shown_mut().frame(Framing::Fit)?;
        Ok(notices)
    }

    /// Moves every scene, even if one fails, and the one on screen last.
    pub fn move_to_new_device(&mut self, context: &mut WorkerContext) -> Result<()> {
        let mut scenes: Vec<&mut Scene> = self.scenes.iter_mut().flatten().collect();
        scenes.sort_by_key(|scene| scene.index() == self.family.scene());
        let results: Vec<_> = scenes
            .into_iter()
            .map(|scene| scene.world.move_to_new_device(context))
            .collect();
        results.into_iter().collect()
    }
}
