//! The owner of the worker's parts. It hands each command to the parts that it concerns.

use std::path::PathBuf;

use dihedra::simulation::fresh_seed;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Point;
use dihedra_core::pattern::{Header, ReadOptions, library, rule_and_space};
use dihedra_core::rule::Rule;

use super::autosave::Autosave;
use super::comparison::Tie;
use super::context::WorkerContext;
use super::editor::{Edited, Editor};
use super::other_rules::{mutated, random_like};
use super::playback::Playback;
use super::ring_commands;
use super::scenes::Scenes;
use super::share::{copy_command_line, copy_link};
use super::undo::Direction;
use super::wall::Wall;
use crate::workbench::command::{Command, Family, Tool};
use crate::workbench::event::Event;
use crate::workbench::lesson::Lesson;
use crate::workbench::view::Framing;

pub struct Parts {
    pub scenes: Scenes,
    pub playback: Playback,
    pub editor: Editor,
    pub autosave: Autosave,
    pub tie: Option<Tie>,
    /// The part of the introduction that is playing, and the tab that it has or had.
    pub lesson: Option<Lesson>,
    pub lesson_tab: Option<usize>,
    pub wall: Option<Wall>,
    /// Whether the scene was playing when the wall was opened.
    pub plays_after_wall: bool,
    /// Where "Copy as command" saves the cells that do not fit in the line.
    pub views_folder: PathBuf,
    /// The address of the page that links lead to.
    pub site: String,
}

impl Parts {
    pub fn carry_out(&mut self, command: Command, context: &mut WorkerContext) -> Result<()> {
        if self.offer_to_wall(&command, context)? {
            return Ok(());
        }
        let Self {
            scenes,
            playback,
            editor,
            autosave,
            ..
        } = self;
        let scene = scenes.shown_mut();
        match command {
            Command::PlayOrPause if playback.status(&scene.world).is_moving() => {
                playback.pause_in_phase(&scene.world)
            }
            Command::PlayOrPause => {
                scene.mark();
                playback.play(&scene.world);
            }
            Command::Step => {
                scene.mark();
                playback.step(&scene.world, 1);
            }
            Command::BigStep => {
                scene.mark();
                playback.big_step(&scene.world, scene.step);
            }
            Command::StepBack => {
                playback.pause(&scene.world);
                self.jump(|scenes| scenes.shown_mut().change(|world| world.step_back(context)))?;
            }
            Command::GoTo(generation) => self.go_to(generation, context)?,
            Command::Faster => scene.speed = scene.speed.faster(scene.world.can_jump()),
            Command::Slower => scene.slow_down(),
            Command::SetSpeed(speed) => scene.set_speed(speed),
            Command::SetStep(step) => scene.set_step(step),
            Command::Random => self.refill(Some(fresh_seed()), context)?,
            Command::RandomFrom(seed) => self.refill(Some(seed), context)?,
            Command::SetDensity(density) => scene.density = density.clamp(0.0, 1.0),
            Command::SetSoupSymmetry(symmetry) => scene.soup_symmetry = symmetry,
            Command::Clear => {
                // The user will want to draw on the empty grid, so it is paused.
                playback.pause(&scene.world);
                self.refill(None, context)?;
            }
            Command::Reboot => {
                self.jump(|scenes| scenes.shown_mut().change(|world| world.reboot(context)))?
            }
            Command::Undo => self.undo(Direction::Undo, context)?,
            Command::Redo => self.undo(Direction::Redo, context)?,

            Command::Switch(Family::Life) if Family::of(&scene.world.rule()) == Family::Life => {
                self.set_rule(&Rule::LIFE, None, context)?
            }
            Command::Switch(Family::Group) if scene.world.rule().as_group().is_some() => {
                self.set_rule(&Rule::D3, None, context)?
            }
            Command::Switch(family) => self.jump(|scenes| scenes.switch(family, context))?,
            Command::NewTab => self.new_tab(context)?,
            Command::DuplicateTab => self.duplicate_tab(context)?,
            Command::ShowTab(number) => self.show_tab(number)?,
            Command::NextTab(by) => self.show_next_tab(by)?,
            Command::CloseTab => self.close_tab()?,
            Command::Compare(how) => self.compare(how)?,
            Command::OpenCells(rule, cells, name) => {
                self.open_cells(rule, cells, Some(name), context)?;
                self.carry_out(Command::PlayOrPause, context)?;
            }
            Command::Introduce(Some(lesson)) => self.show_lesson(lesson, context)?,
            Command::Introduce(None) => self.lesson = None,
            Command::ToggleHistory => {
                let rule = Editor::other_history_rule(scene.world.grid()?.rule())?;
                self.set_rule(&rule, None, context)?;
            }

            Command::SetRule(rule) => self.set_rule(&rule, None, context)?,
            Command::SetRuleText(text) => {
                context.say_notices(dihedra_core::pattern::spelling_notice(&text).as_slice());
                let (rule, space) =
                    rule_and_space(&text, &ReadOptions::new(context.factory.backend.context()))?;
                self.set_rule(&rule, space, context)?;
            }
            Command::RandomRule => {
                let rule = random_like(scene.world.grid()?.rule(), &mut rand::rng());
                self.set_rule(&rule, None, context)?;
            }
            Command::MutateRule => {
                let rule = mutated(scene.world.grid()?.rule(), &mut rand::rng())?;
                self.set_rule(&rule, None, context)?;
            }
            Command::PreviousRule => {
                self.jump(|scenes| scenes.return_to_previous_rule(context))?;
                self.autosave.refresh(self.scenes.shown_mut())?;
            }
            Command::ToggleWall => self.show_wall(None, context)?,
            Command::ShowWall(columns) => self.show_wall(Some(columns), context)?,
            Command::ShowExample(example) => self.show_example(example, context)?,
            Command::SetSpace(space) => {
                let rule = &scene.world.grid()?.rule().clone();
                self.set_rule(rule, Some(space), context)?;
            }
            Command::PickState(state) => scene.pick_state(state),
            Command::PickNextState(by) => scene.pick_next_state(by),

            Command::Fit => scene.measure(context.view.stage)?,
            Command::SetStage(stage) if context.view.is_fitted => scene.measure(stage)?,
            // After a zoom, the stroke's last cell can be far from the pointer.
            Command::Zoom(_) | Command::ZoomBy(_) if editor.is_drawing_on_grid() => self.release(context)?,
            Command::MovePointer(Some(_)) => {
                if editor.move_to(context.view.focus_cell(), scene)? {
                    playback.note_edit();
                }
            }
            Command::Press(tool) => {
                self.release(context)?;
                let edited =
                    self.editor
                        .press(tool.unwrap_or(Tool::Draw), self.scenes.shown_mut(), context)?;
                self.keep(edited)?;
            }
            Command::Release => self.release(context)?,

            Command::SelectAll => editor.select_all(scene)?,
            Command::Copy if !scene.world.is_rings() => editor.copy(scene, context)?,
            Command::Cut => {
                editor.copy(scene, context)?;
                editor.erase(scene, context)?;
                autosave.note_edit(Edited::Grid, scene)?;
            }
            Command::Erase => self.edit(Editor::erase, context)?,
            Command::EraseOutside => self.edit(Editor::erase_outside, context)?,
            Command::Invert => self.edit(Editor::invert, context)?,
            Command::Tile => self.edit(Editor::tile, context)?,
            Command::MarkCells => self.edit(Editor::mark_cells, context)?,
            Command::ClearTrails => self.edit(Editor::clear_trails, context)?,
            Command::FindCopies => {
                playback.pause(&scene.world);
                editor.find_copies(scene, context)?;
            }
            Command::ShrinkSelection => editor.shrink_selection(scene, context)?,
            Command::Nudge([right, down]) => {
                editor.move_selected(Point::new(right, down), scene, context)?;
                autosave.note_edit(Edited::Grid, scene)?;
            }
            Command::Advance => {
                let edited = editor.advance(scene, context)?;
                self.keep(edited)?;
            }
            Command::AdvanceOutside => self.edit(Editor::advance_outside, context)?,
            Command::SetNotes(notes) => {
                scene.world.grid()?.file_mut().notes = notes.into();
                autosave.note_edit(Edited::Grid, scene)?;
            }
            Command::SetPasteMode(mode) => editor.paste_mode = mode,
            Command::NextPasteMode => editor.next_paste_mode(context),
            Command::FillSelection => self.edit(Editor::fill, context)?,
            Command::Turn(turn) => {
                let edited = editor.turn(turn, scene, context)?;
                self.keep(edited)?;
            }
            Command::PasteText(text) => self.paste(text, context)?,
            Command::PasteTextInPlace(text) => self.paste_in_place(&text, context)?,
            Command::Stamp(name) => {
                let pattern = library::find(name)?;
                self.hold(pattern.cells, pattern.header, context)?;
            }
            Command::StampCells(rule, cells) => {
                let header = Header {
                    rule: Some(rule),
                    ..Header::default()
                };
                self.hold(cells, header, context)?;
            }
            Command::OpenHeld => self.open_held(context)?,
            Command::Cancel if editor.drop_held() => {}
            Command::Cancel if editor.pending().is_some() => _ = editor.end_drag(),
            Command::Cancel if playback.destination(&scene.world).is_some() => playback.pause(&scene.world),
            Command::Cancel if self.lesson.take().is_some() => {}
            Command::Cancel => {
                editor.forget_copies();
                editor.select(scene, None);
            }
            Command::Identify if !scene.world.is_rings() => {
                context
                    .events
                    .send(Event::ObjectRead(scene.world.rule(), editor.object(scene)?));
            }

            Command::SmallerRing => self.resize_rings(|size| size - 1, context)?,
            Command::LargerRing => self.resize_rings(|size| size + 1, context)?,
            Command::SetRingSize(size) => self.resize_rings(|_| size, context)?,
            Command::KeepEarlierRings => {
                self.change_rings(|rings| ring_commands::toggle_god_mode(rings, context))?
            }
            Command::ShowUniverse(rule, is_shown) => {
                self.change_rings(|rings| rings.change(context, |_, look| look.set_shown(rule, is_shown)))?;
                self.scenes.shown_mut().frame(Framing::Fit)?;
            }
            Command::ToggleScrolling => {
                self.change_rings(|rings| rings.change(context, |_, look| look.scrolls ^= true))?
            }
            Command::ToggleTiling => {
                self.change_rings(|rings| rings.change(context, |_, look| look.is_tiled ^= true))?
            }
            Command::SetBits(bits) => self.set_bits(&bits, context)?,
            Command::Copy | Command::CopyBits => ring_commands::copy_bits(scene.world.rings()?, context)?,
            Command::Identify | Command::FindPeriod => {
                ring_commands::find_period(scene.world.rings()?, context)?
            }

            Command::Open(path) => self.open_file(&path, context)?,
            Command::Save(path) => self.save(&path, context)?,
            Command::SaveAgain => {
                let file = scene.world.file_status();
                let path = file.path.filter(|_| file.may_replace);
                self.save(
                    &path.ok_or_else(|| Error::input("this pattern has no file yet; use Save as"))?,
                    context,
                )?;
            }
            Command::Export(path) => self.export(&path, context)?,
            Command::CopyCommandLine => copy_command_line(scene, &self.views_folder, context)?,
            Command::CopyLink => copy_link(scene, playback.is_playing(), &self.site, context)?,
            Command::OpenLink(link) => self.open_link(&link, context)?,
            Command::Restore(path) => self.restore(&path, context)?,
            Command::Discard(path) => autosave.discard(&path),

            // These come only to bring the context's view up to date.
            Command::SetStage(_)
            | Command::Zoom(_)
            | Command::ZoomBy(_)
            | Command::Pan(_)
            | Command::PanPixels(_)
            | Command::LookAt(_)
            | Command::Track(_)
            | Command::MovePointer(None)
            | Command::ToggleMinimap
            | Command::ToggleControls => {}
            // The window's thread carries these out.
            Command::SetTool(_)
            | Command::Paste
            | Command::PasteInPlace
            | Command::ToggleSearch
            | Command::CopyPeriod
            | Command::Show(_)
            | Command::ListFolder(_)
            | Command::ChooseFile(_)
            | Command::ShowCollection(_)
            | Command::SetTheme(_)
            | Command::ToggleLook(_)
            | Command::ToggleFullScreen
            | Command::Quit => {}
            #[cfg(not(target_family = "wasm"))]
            Command::Record(_) | Command::Submit(..) | Command::Pull(_) | Command::Browse(..) => {}
        }
        Ok(())
    }
}
