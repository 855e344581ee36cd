//! What each command does.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Command, Dialog, Effect, Metronome, Workbench, World};
use crate::error::{Error, Result};
use crate::simulation::fresh_seed;

/// On a grid; for rings a big step fills a page.
const BIG_STEP: u64 = 64;

impl Workbench {
    /// A command that fails changes nothing, and leaves a notice that says why.
    pub fn apply(&mut self, command: Command) {
        if !matches!(
            command,
            Command::MovePointer(_) | Command::Release | Command::Zoom(_) | Command::Pan(_)
        ) {
            (self.notice, self.last_command, self.idle) = (None, Instant::now(), false);
        }
        (self.changed, self.owes_answer) = (true, true);
        let (rows, applied) = (self.page_rows(), self.dispatch(command));
        self.keep_page_rate(rows);
        self.report(applied);
        if let Some(remark) = self
            .multiverse()
            .ok()
            .and_then(|multiverse| multiverse.remark.take())
        {
            self.say(remark);
        }
    }

    fn dispatch(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Switch(family) => self.switch(family)?,
            Command::PlayOrPause if self.is_playing() || self.destination().is_some() => self.pause(),
            Command::PlayOrPause => self.play(),
            Command::Step => self.step(1),
            Command::BigStep => self.big_step(),
            Command::StepBack => self.step_back()?,
            Command::GoTo(generation) => self.go_to(generation)?,
            Command::Faster => self.scene_mut().speed = self.scene().speed.times(2.0),
            Command::Slower => self.scene_mut().speed = self.scene().speed.times(0.5),
            Command::SetSpeed(speed) => self.scene_mut().speed = speed,
            Command::Random => self.refill(Some(fresh_seed()))?,
            Command::RandomFrom(seed) => self.refill(Some(seed))?,
            Command::SetDensity(density) => self.scene_mut().density = density.clamp(0.0, 1.0),
            Command::Clear => self.refill(None)?,
            Command::Reboot => self.reboot()?,
            Command::SetRule(rule) => self.set_rule(rule)?,
            Command::SetSpace(space) => self.set_space(space)?,

            Command::Fit => self.fit()?,
            Command::Zoom(steps) => self.zoom(steps),
            Command::Pan(eighths) => {
                let step = self.stage.viewport[0].min(self.stage.viewport[1]) as i32 / 8;
                self.pan(eighths.map(|eighths| eighths * step));
            }
            Command::MovePointer(pixel) => self.move_pointer(pixel)?,
            Command::Press(tool) => self.press(tool.unwrap_or(self.tool))?,
            Command::Release => self.release()?,
            Command::SetTool(tool) => self.tool = tool,

            Command::Undo => self.undo(false)?,
            Command::Redo => self.undo(true)?,
            Command::SelectAll => self.select_all()?,
            Command::Copy if self.family.is_rings() => self.copy_bits()?,
            Command::Copy => self.copy()?,
            Command::Cut => self.cut()?,
            Command::Paste => self.effects.push(Effect::GetClipboard),
            Command::PasteText(text) => self.paste(&text)?,
            Command::Stamp(name) => self.stamp(name)?,
            Command::StampCells(rule, cells) => self.hold(cells, Some(rule))?,
            Command::OpenHeld => self.open_held()?,
            Command::Erase => self.erase()?,
            Command::FillSelection => self.fill_selection()?,
            Command::Turn(turn) => self.turn(turn)?,
            Command::Cancel if self.dialog.is_some() => self.dialog = None,
            Command::Cancel if self.held.is_some() => self.held = None,
            Command::Cancel if self.findings.awaited.is_some() => self.findings.awaited = None,
            Command::Cancel
                if self
                    .destination()
                    .is_some_and(|goal| goal > self.scene().world.position()) =>
            {
                self.pause()
            }
            Command::Cancel => self.scene_mut().selection = None,

            Command::SmallerRing => self.resize_ring(|size| size - 1)?,
            Command::LargerRing => self.resize_ring(|size| size + 1)?,
            Command::SetRingSize(size) => self.resize_ring(|_| size)?,
            Command::KeepEarlierRings => self.toggle_god_mode()?,
            Command::ShowUniverse(rule, shown) => self.show_universe(rule, shown)?,
            Command::ToggleScrolling => self.change_look(|look, _| look.scrolls ^= true)?,
            Command::ToggleTiling => self.change_look(|look, _| look.tiled ^= true)?,
            Command::SetBits(bits) => self.set_bits(&bits)?,
            Command::CopyBits => self.copy_bits()?,
            Command::CopyPeriod => self
                .effects
                .extend(self.findings.period.clone().map(Effect::SetClipboard)),
            Command::FindPeriod => self.find_period()?,

            Command::Show(dialog) if self.dialog == Some(dialog) => self.dialog = None,
            Command::Show(Dialog::Catalogue) => self.show_catalogue(),
            Command::Show(dialog) => self.dialog = Some(dialog),
            Command::Open(path) => self.open(&path)?,
            Command::Save(path) => self.save(&path)?,
            Command::Export(path) => self.export(&path)?,
            Command::CopyCommandLine => self.copy_command_line()?,
            Command::Restore(path) => self.restore(&path)?,
            Command::Discard(path) => self.recovery.discard(&path)?,

            Command::Identify if self.family.is_rings() => self.find_period()?,
            Command::Identify => self.identify()?,
            Command::Record(label) => self.record(label)?,
            Command::Submit(label, server, token) => self.submit(label, server, &token)?,
            Command::Pull(server) => self.pull(server)?,
            Command::Browse(filter, page) => self.browse(filter, page),

            Command::SetTheme(theme) => self.change_settings(|settings| settings.theme = theme)?,
            Command::ToggleControls => {
                let shown = !self.settings.controls;
                self.change_settings(|settings| settings.controls = shown)?;
                if !shown {
                    self.say(super::HIDDEN_CONTROLS);
                }
            }
            Command::ToggleFullScreen => self.effects.push(Effect::ToggleFullScreen),
            Command::Quit => self.effects.push(Effect::Quit),
        }
        Ok(())
    }

    pub(super) fn play(&mut self) {
        self.scene_mut().world.mark();
        self.metronome = Some(Metronome::starting(0, Instant::now()));
        self.retarget();
    }

    fn step(&mut self, generations: u64) {
        // Presses that come faster than generations all count.
        let from = if self.is_playing() { 0 } else { self.goal };
        self.pause();
        self.scene_mut().world.mark();
        self.goal = from.max(self.goal).saturating_add(generations);
    }

    fn big_step(&mut self) {
        let page = self
            .multiverse()
            .map(|multiverse| (multiverse.focused().rows(), multiverse.look.scrolls));
        self.step(page.as_ref().map_or(BIG_STEP, |&(rows, _)| rows));
        if let Ok((rows, false)) = page {
            self.goal = self.scene().world.snapped(self.goal, rows);
        }
    }

    /// Runs a command that moves the world to another moment.
    pub(super) fn jump(&mut self, go: impl FnOnce(&mut World) -> Result<()>) -> Result<()> {
        self.drag = None;
        go(&mut self.scene_mut().world)?;
        self.retarget();
        self.relay_rings();
        Ok(())
    }

    fn step_back(&mut self) -> Result<()> {
        self.pause();
        self.jump(|world| match world {
            World::Grid(document) if document.generation() == 0 => Err(Error::input("this is generation 0")),
            World::Grid(document) => document.go_back_to(document.generation() - 1),
            World::Rings(multiverse) => multiverse.step_back(),
        })
    }

    pub(super) fn go_to(&mut self, generation: BigUint) -> Result<()> {
        self.pause();
        if self.family.is_rings() {
            return self.change_rings(|multiverse| multiverse.go_to(generation));
        }
        let generation = generation
            .to_u64()
            .ok_or_else(|| Error::input("only the XOR rings can jump that far"))?;
        let document = self.document()?;
        if generation < document.generation() {
            document.go_back_to(generation)?
        } else {
            document.mark()
        }
        self.goal = generation;
        Ok(())
    }

    fn reboot(&mut self) -> Result<()> {
        self.jump(|world| match world {
            World::Grid(document) => document.reboot(),
            World::Rings(multiverse) => multiverse.change(|story| story.reboot()),
        })
    }

    fn undo(&mut self, forward: bool) -> Result<()> {
        self.pause();
        self.jump(|world| match world.undo(forward)? {
            true => Ok(()),
            false => Err(Error::input(if forward {
                "nothing to redo"
            } else {
                "nothing to undo"
            })),
        })?;
        self.is_kept_drawing_old = true;
        self.scene_mut().recall_selection();
        Ok(())
    }

    /// A soup from `seed`, or no cells at all; either way generation 0.
    fn refill(&mut self, seed: Option<u64>) -> Result<()> {
        let soup = seed.map(|seed| (seed, self.scene().density));
        if soup.is_none() {
            // An empty grid is there to be drawn on.
            self.pause();
        }
        self.jump(|world| match world {
            World::Grid(document) => document.reset(soup),
            World::Rings(multiverse) => multiverse.change(|story| {
                story.reboot();
                story.edits.clear();
                // A soup of density 0 is a ring of zeros.
                story.soup = soup.or(Some((0, 0.0)));
            }),
        })?;
        self.scene_mut().samples.clear();
        Ok(())
    }
}
