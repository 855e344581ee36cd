//! The commands that open and save, each of which concerns several of the worker's parts.

use std::path::Path;

use dihedra::simulation::{Request, Source};
use dihedra_core::engine::PIECE;
use dihedra_core::error::{Error, Result};
use dihedra_core::files;
use dihedra_core::pattern::{Header, Opened, Pattern, choices_in, file_holding, table_notice};
use dihedra_core::rule::Rule;

use super::autosave::link_in;
use super::clipboard::{Pasted, read_pasted};
use super::context::WorkerContext;
use super::dispatch::Parts;
use super::editor::Edited;
use super::export::export;
use super::scenes::{Place, Scenes};
use super::script::Script;
use super::world::World;
use crate::workbench::event::Event;
use crate::workbench::status::FileStatus;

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
        let absolute = files::absolute(path)?;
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
        let notices = self.open(|scenes| scenes.open(Source::File(absolute), true, Place::Over, context))?;
        self.follow_own_script(context)?;
        context.say(format!("Opened {}.", path.display()));
        context.say_notices(&notices);
        note_file_used(file_holding(path), context)
    }

    /// Follows a LifeViewer script in the comments of the pattern on screen.
    pub(super) fn follow_own_script(&mut self, context: &mut WorkerContext) -> Result<()> {
        let comments = self.scenes.shown().world.file_status().notes.comments.join("\n");
        Script::read(&comments).map_or(Ok(()), |script| self.follow_script(script, context))
    }

    /// A pattern with a script is to be watched, so it gets a tab of its own. Any other is taken in hand.
    pub(super) fn paste(&mut self, text: String, context: &mut WorkerContext) -> Result<()> {
        let notices = match (
            read_pasted(&text, &self.scenes.shown().world.rule(), &context.factory)?,
            Script::read(&text),
        ) {
            (Pasted::Bits, _) => return self.set_bits(&text, context),
            (Pasted::Pattern(pattern), None) => {
                self.hold(pattern.cells, pattern.header, context)?;
                pattern.notices
            }
            (_, script) => {
                let place = if script.is_some() {
                    Place::NewTab
                } else {
                    Place::Over
                };
                let notices = self.open(|scenes| scenes.open(Source::Text(text), true, place, context))?;
                script.map_or(Ok(()), |script| self.follow_script(script, context))?;
                notices
            }
        };
        context.say_notices(&notices);
        Ok(())
    }

    pub(super) fn paste_in_place(&mut self, text: &str, context: &WorkerContext) -> Result<()> {
        let scene = self.scenes.shown_mut();
        let Pasted::Pattern(pattern) = read_pasted(text, &scene.world.rule(), &context.factory)? else {
            return Err(Error::input("only a grid's cells can be pasted in place"));
        };
        self.editor
            .put_down_in_place(pattern.cells, pattern.header, scene, context)?;
        self.autosave.note_edit(Edited::Grid, scene)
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
        self.open(|scenes| scenes.open_start(read, None, Place::Over, context))?;
        self.editor.drop_held();
        Ok(())
    }

    pub(super) fn restore(&mut self, path: &Path, context: &mut WorkerContext) -> Result<()> {
        let is_in_use = |file: FileStatus| file.is_unsaved || file.path.is_some();
        let place = match self
            .scenes
            .all()
            .any(|scene| is_in_use(scene.world.file_status()))
        {
            true => Place::NewTab,
            false => Place::Over,
        };
        match link_in(path, context.factory.backend.context()) {
            Some(mut link) => {
                link.add("paused", "");
                self.open_link(&link, context)?;
            }
            None => {
                _ = self.open(|scenes| scenes.open(Source::File(path.to_owned()), false, place, context))?
            }
        }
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
        let absolute = files::absolute(path)?;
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
    context.events.send(Event::FileUsed(files::absolute(path)?));
    Ok(())
}
