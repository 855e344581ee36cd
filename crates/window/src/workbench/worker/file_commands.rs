//! The commands that open and save, each of which concerns several of the worker's parts.

use std::path::Path;

use dihedra::simulation::{Request, Source};
use dihedra_core::engine::PIECE;
use dihedra_core::error::Result;
use dihedra_core::pattern::{Header, Opened, Pattern, choices_in, file_holding, table_notice};
use dihedra_core::rule::Rule;

use super::context::WorkerContext;
use super::dispatch::Parts;
use super::export::export;
use super::scenes::Scenes;
use super::world::World;
use crate::workbench::event::Event;

impl Parts {
    /// What is opened is paused, with nothing selected.
    pub(super) fn open<T>(&mut self, open: impl FnOnce(&mut Scenes) -> Result<T>) -> Result<T> {
        let opened = self.jump(open)?;
        self.playback.pause(&self.scenes.shown().world);
        self.editor.select(self.scenes.shown(), None);
        Ok(opened)
    }

    /// A rule's file becomes the rule. Of a zip archive with several patterns, the user is offered the list.
    pub(super) fn open_file(&mut self, path: &Path, context: &mut WorkerContext) -> Result<()> {
        let absolute = std::path::absolute(path)?;
        if let Some(rule) = Rule::from_file(&absolute, context.factory.backend.context()).transpose()? {
            self.set_rule(&rule, None, context)?;
            context.say(format!("The rule is now {rule}."));
            context.say_notices(table_notice(&rule).as_slice());
            return note_file_used(path, context);
        }
        if let Some(names) = choices_in(&absolute) {
            context.say(format!(
                "{} holds {} patterns. Choose one.",
                path.display(),
                names.len()
            ));
            context.events.send(Event::ArchiveListed(absolute, names));
            return Ok(());
        }
        let notices = self.open(|scenes| scenes.open(Source::File(absolute), true, context))?;
        context.say(format!("Opened {}.", path.display()));
        context.say_notices(&notices);
        note_file_used(file_holding(path), context)
    }

    pub(super) fn open_held(&mut self, context: &mut WorkerContext) -> Result<()> {
        let Some(held) = self.editor.held() else {
            return Ok(());
        };
        let header = Header {
            rule: held.rule.clone().or(Some(self.scenes.shown().world.rule())),
            ..held.header()
        };
        let pattern = Pattern {
            header,
            cells: held.cells.clone(),
            ..Pattern::default()
        };
        let read = || Request::default().opened(Opened::Pattern(pattern), PIECE);
        self.open(|scenes| scenes.open_start(read, None, context))?;
        self.editor.drop_held();
        Ok(())
    }

    pub(super) fn restore(&mut self, path: &Path, context: &mut WorkerContext) -> Result<()> {
        self.open(|scenes| scenes.open(Source::File(path.to_owned()), false, context))?;
        let scene = self.scenes.shown_mut();
        self.autosave.note_restored(path, scene)?;
        context.say(format!(
            "Restored a drawing under {}. It is still unsaved.",
            scene.world.rule()
        ));
        scene.frame_live_cells()
    }

    pub(super) fn save(&mut self, path: &Path, context: &mut WorkerContext) -> Result<()> {
        let scene = self.scenes.shown_mut();
        let absolute = std::path::absolute(path)?;
        scene.world.save(&absolute, context)?;
        if let World::Grid(document) = &mut scene.world {
            let chapter = document.present().chapter;
            document.file_mut().note_saved(absolute, chapter);
        }
        self.autosave.note_saved(scene);
        context.say(format!("Saved {}.", path.display()));
        note_file_used(path, context)
    }

    pub(super) fn export(&mut self, path: &Path, context: &mut WorkerContext) -> Result<()> {
        export(self.scenes.shown_mut(), path, context)?;
        note_file_used(path, context)
    }
}

fn note_file_used(path: &Path, context: &WorkerContext) -> Result<()> {
    context.events.send(Event::FileUsed(std::path::absolute(path)?));
    Ok(())
}
