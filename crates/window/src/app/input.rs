//! Turns winit's keys and pointer into commands.
//!
//! These bypass egui, which would swallow Tab and round the pointer to points.

use dihedra_core::view::Pixel;
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::keyboard::ModifiersState;

use super::gestures::Gestures;
use super::keys::KeyPress;
use crate::workbench::{Command, Dialog, Tool, Workbench};

#[derive(Default)]
pub struct Input {
    modifiers: ModifiersState,
    pointer: Option<Pixel>,
    gestures: Gestures,
    /// A click on the panels that no frame has handled yet. It may focus a text field, so keys count as typing.
    pub has_unseen_click: bool,
}

impl Input {
    fn is_over_cells(&self, bench: &Workbench, context: &egui::Context) -> bool {
        let Some([x, y]) = self.pointer else { return false };
        let stage = bench.views().stage();
        let [left, top, right, bottom] = stage.free;
        let point = egui::pos2(x as f32, y as f32) / stage.scale;
        let is_covered = context
            .layer_id_at(point)
            .is_some_and(|layer| layer.order != egui::Order::Background);
        (left..right).contains(&x) && (top..bottom).contains(&y) && !is_covered
    }

    fn follow_pointer(&self, bench: &mut Workbench, context: &egui::Context) {
        let pointer = self
            .pointer
            .filter(|_| bench.views().is_dragging() || self.is_over_cells(bench, context));
        if pointer != bench.views().pointer() {
            bench.apply(Command::MovePointer(pointer));
        }
    }

    /// Applies the event's commands, and says whether the panels should see the event too.
    pub fn handle(&mut self, event: &WindowEvent, bench: &mut Workbench, context: &egui::Context) -> bool {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if event.state.is_pressed() => {
                let name = KeyPress::new(event, self.modifiers).name(bench.screen().platform);
                let Some(command) = name.as_deref().and_then(Command::for_key) else {
                    return true;
                };
                let is_shortcut = name.is_some_and(|name| name.starts_with("Ctrl+"));
                let wants_text = bench.screen().file_dialog().is_some()
                    || !is_shortcut && bench.screen().dialog.is_some_and(Dialog::takes_text);
                let is_typing = wants_text || context.text_edit_focused() || self.has_unseen_click;
                let is_escape = command == Command::Cancel;
                // A key that is held down must not pile up commands behind a slow one.
                let may_repeat =
                    command.repeats() && (command.is_motion() || bench.work().unfinished_commands() == 0);
                if (!is_typing || is_escape) && (!event.repeat || may_repeat) {
                    bench.apply(command);
                }
                return is_typing || is_escape;
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some([position.x, position.y].map(|pixels| pixels.floor() as i32));
                self.follow_pointer(bench, context);
            }
            WindowEvent::CursorLeft { .. } if !bench.views().is_dragging() => {
                self.pointer = None;
                self.follow_pointer(bench, context);
            }
            WindowEvent::MouseInput {
                state: ElementState::Pressed,
                button,
                ..
            } => {
                // A click beside an open menu only closes it.
                if !self.is_over_cells(bench, context) || egui::Popup::is_any_open(context) {
                    self.has_unseen_click = true;
                    return true;
                }
                self.follow_pointer(bench, context);
                match button {
                    // Ignore edits while a dialog has the keys, because the user could not undo them.
                    MouseButton::Left if bench.screen().dialog.is_some_and(Dialog::takes_text) => {}
                    MouseButton::Left => {
                        bench.apply(Command::Press(self.modifiers.shift_key().then_some(Tool::Select)))
                    }
                    MouseButton::Right | MouseButton::Middle => bench.apply(Command::Press(Some(Tool::Pan))),
                    _ => {}
                }
            }
            WindowEvent::MouseInput { .. } | WindowEvent::Focused(false) if bench.views().is_dragging() => {
                bench.apply(Command::Release);
            }
            WindowEvent::MouseWheel { delta, .. } if self.is_over_cells(bench, context) => {
                let command = self
                    .gestures
                    .scroll(*delta, self.modifiers.control_key() || self.modifiers.super_key());
                command.into_iter().for_each(|command| bench.apply(command));
            }
            WindowEvent::PinchGesture { delta, .. } => Gestures::pinch(*delta)
                .into_iter()
                .for_each(|command| bench.apply(command)),
            WindowEvent::Touch(touch) => {
                let place = [touch.location.x, touch.location.y];
                self.pointer = Some(place.map(|pixels| pixels as i32));
                // A pattern in hand is put down whatever the tool.
                let tool = if bench.status().held.is_some() {
                    Tool::Draw
                } else {
                    bench.screen().tool
                };
                let is_over_cells = self.is_over_cells(bench, context) && !egui::Popup::is_any_open(context);
                let commands =
                    self.gestures
                        .touch(touch.id, touch.phase, place, is_over_cells.then_some(tool));
                commands.into_iter().for_each(|command| bench.apply(command));
            }
            WindowEvent::DroppedFile(path) => bench.apply(Command::Open(path.clone())),
            _ => {}
        }
        true
    }
}
