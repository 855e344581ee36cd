//! The commands that open, close and compare tabs.

use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;

use super::comparison::Tie;
use super::context::WorkerContext;
use super::dispatch::Parts;
use super::editor::Edited;
use super::examples::on_the_plane;
use super::scene::Scene;
use super::scenes::{Place, Scenes};
use super::world::World;
use crate::workbench::command::Comparison;
use crate::workbench::status::Tab;
use crate::workbench::view::Framing;

impl Parts {
    pub(super) fn tabs(&self) -> Vec<Tab> {
        let tab = |scene: &Scene| {
            let (file, rule) = (scene.world.file_status(), scene.world.rule());
            let name = file.path.as_ref().and_then(|path| path.file_stem());
            let title = (name.map(|name| name.to_string_lossy().into_owned())).or(file.notes.name.clone());
            Tab {
                number: scene.index(),
                title: match scene.world.is_rings() {
                    true => "Rings".to_owned(),
                    false if self.lesson_tab == Some(scene.index()) && file.path.is_none() => {
                        "Introduction".to_owned()
                    }
                    false => title.unwrap_or_else(|| {
                        rule.preset_name()
                            .filter(|_| rule.as_group().is_none())
                            .map_or_else(|| rule.to_string(), String::from)
                    }),
                },
                is_unsaved: file.is_unsaved,
            }
        };
        let mut tabs: Vec<Tab> = self.scenes.all().map(tab).collect();
        for index in (1..tabs.len()).rev() {
            let namesakes = tabs[..index]
                .iter()
                .filter(|earlier| earlier.title == tabs[index].title)
                .count();
            if namesakes > 0 {
                tabs[index].title += &format!(" {}", namesakes + 1);
            }
        }
        tabs
    }

    pub(super) fn open_cells(
        &mut self,
        rule: Rule,
        cells: Cells,
        name: Option<String>,
        context: &mut WorkerContext,
    ) -> Result<()> {
        let start = || on_the_plane(rule, cells, name);
        self.open(|scenes| scenes.open_start(start, None, Place::NewTab, context))
            .map(drop)
    }

    pub(super) fn new_tab(&mut self, context: &mut WorkerContext) -> Result<()> {
        let rule = Some(self.scenes.shown().world.rule());
        let rule = rule.filter(|rule| !rule.is_ring() && !rule.is_born_from_nothing());
        self.open_cells(rule.unwrap_or(Rule::LIFE), Cells::default(), None, context)?;
        self.scenes.shown_mut().frame(Framing::Around(Default::default()))
    }

    pub(super) fn duplicate_tab(&mut self, context: &mut WorkerContext) -> Result<()> {
        let original = self.scenes.shown_mut();
        let mut document = original.world.grid()?.duplicate(context)?;
        document.begin_with_a_copy()?;
        let is_unsaved = original.world.file_status().is_unsaved;
        document.file_mut().is_unsaved_copy = is_unsaved;
        let mut scene = Scene::new(World::Grid(Box::new(document)))?;
        (scene.speed, scene.step) = (original.speed, original.step);
        scene.frame(Framing::At(context.view.camera.position()))?;
        self.open(|scenes| {
            scenes.add(scene);
            Ok(())
        })?;
        self.keep(is_unsaved.then_some(Edited::Grid))
    }

    pub(super) fn show_tab(&mut self, number: usize) -> Result<()> {
        self.jump(|scenes| {
            scenes.show(number);
            Ok(())
        })
    }

    pub(super) fn show_next_tab(&mut self, by: i32) -> Result<()> {
        let numbers: Vec<usize> = self.scenes.all().map(Scene::index).collect();
        if numbers.len() == 1 {
            return Err(Error::input("this is the only tab"));
        }
        let place = numbers.partition_point(|&number| number < self.scenes.shown().index());
        self.show_tab(numbers[(place as i32 + by).rem_euclid(numbers.len() as i32) as usize])
    }

    pub(super) fn close_tab(&mut self) -> Result<()> {
        let closed = self.scenes.shown().index();
        self.jump(Scenes::close_shown)?;
        self.autosave.note_closed(closed);
        Ok(())
    }

    pub(super) fn compare(&mut self, how: Comparison) -> Result<()> {
        match &mut self.tie {
            Some(tie) if tie.how == how => self.tie = None,
            Some(tie) => tie.how = how,
            None => {
                let shown = self.scenes.shown_mut();
                let (number, generation) = (shown.index(), shown.world.grid()?.generation());
                let other = self
                    .scenes
                    .latest(|scene| scene.index() != number && !scene.world.is_rings());
                let other = other.and_then(|other| self.scenes.get_mut(other));
                let other =
                    other.ok_or_else(|| Error::input("open another grid in a tab to compare this with"))?;
                other.mark();
                self.tie = Some(Tie::new(
                    how,
                    [(number, generation), (other.index(), other.world.position())],
                ));
            }
        }
        Ok(())
    }
}
