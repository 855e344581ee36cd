//! Buttons and menu entries that send commands.

use dihedra_core::rule::Rule;
use egui::{Button, Response, RichText, Ui, Vec2, vec2};

use super::named;
use crate::app::panels::icons::{self, icon_of};
use crate::app::panels::terms::explained;
use crate::workbench::{Command, Family, Workbench};

/// The workbench to read, and the commands for it so far.
pub struct Controls<'a> {
    pub bench: &'a Workbench,
    pub commands: Vec<Command>,
    /// Whether the screen is as small as a phone's.
    pub is_compact: bool,
}

fn label_of(command: &Command) -> &'static str {
    command.binding().map_or("", |binding| binding.label)
}

impl<'a> Controls<'a> {
    pub fn new(bench: &'a Workbench, is_compact: bool) -> Self {
        Self {
            bench,
            is_compact,
            commands: Vec::new(),
        }
    }

    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Sends `command` on a click. Its keys show in the tooltip.
    pub fn on_click(&mut self, response: Response, command: Command) {
        let response = match command.binding() {
            Some(binding) => {
                let keys = binding.key_labels(self.bench.screen().platform).join(" or ");
                response.on_hover_text(format!("{}  ({keys})", binding.label).trim_end_matches("  ()"))
            }
            None => response,
        };
        if response.clicked() {
            self.send(command);
        }
    }

    pub fn named_button(&mut self, ui: &mut Ui, name: &str, command: Command) {
        self.on_click(ui.button(name), command);
    }

    fn add_icon(&mut self, ui: &mut Ui, button: Button, size: Vec2, command: Command) {
        let button = button
            .selected(self.is_on(&command))
            .frame_when_inactive(self.is_on(&command));
        let lack = command.lack(self.bench.status());
        let response = ui.add_enabled(lack.is_none(), button.min_size(size));
        self.on_click(
            named(response, label_of(&command)).on_disabled_hover_text(lack.unwrap_or_default()),
            command,
        );
    }

    /// A finger needs more room than a pointer.
    pub fn icon_size(&self) -> Vec2 {
        if self.is_compact {
            vec2(36.0, 38.0)
        } else {
            vec2(30.0, 28.0)
        }
    }

    /// Its name and its keys show when it is pointed at.
    pub fn icon(&mut self, ui: &mut Ui, command: Command) {
        self.add_icon(
            ui,
            Button::new(icons::text(icon_of(&command), 17.0)),
            self.icon_size(),
            command,
        );
    }

    pub fn small_icon(&mut self, ui: &mut Ui, command: Command) {
        self.add_icon(
            ui,
            Button::new(icons::text(icon_of(&command), 13.0)),
            Vec2::ZERO,
            command,
        );
    }

    pub fn small_icon_and_name(&mut self, ui: &mut Ui, command: Command) {
        let button = Button::new((icons::text(icon_of(&command), 13.0), label_of(&command)));
        self.add_icon(ui, button, Vec2::ZERO, command);
    }

    pub fn icon_and_name(&mut self, ui: &mut Ui, command: Command) {
        let button = Button::new((icons::text(icon_of(&command), 16.0), label_of(&command)));
        self.add_icon(ui, button, vec2(0.0, 28.0), command);
    }

    /// Whether the command is for something that is turned on now.
    fn is_on(&self, command: &Command) -> bool {
        let bench = self.bench;
        match *command {
            Command::ToggleLook(part) => bench.screen().look.has(part),
            Command::Track(tracking) => bench.views().tracking() == tracking,
            Command::ToggleMinimap => !bench.settings().hides_minimap,
            Command::SetTool(tool) => bench.screen().tool == tool,
            Command::Switch(Family::Life) => bench.status().cells.rule == Rule::LIFE,
            Command::Switch(Family::Group) => bench.status().cells.rule == Rule::D3,
            Command::Switch(family) => bench.status().family == family,
            Command::Compare(how) => bench
                .status()
                .comparison
                .as_ref()
                .is_some_and(|own| own.how == how),
            Command::ToggleHistory => bench.status().cells.rule.underlying().is_some(),
            _ => false,
        }
    }

    /// A button that stays lit while it is on.
    pub fn switch(&mut self, ui: &mut Ui, command: Command) {
        let is_on = self.is_on(&command);
        let name = label_of(&command);
        self.on_click(
            explained(ui.add(Button::new(name).selected(is_on)), name),
            command,
        );
    }

    pub fn checkbox(&mut self, ui: &mut Ui, mut is_on: bool, name: &str, command: Command) {
        self.on_click(explained(ui.checkbox(&mut is_on, name), name), command);
    }

    pub fn menu_entry(&mut self, ui: &mut Ui, command: Command) {
        let keys = command
            .binding()
            .map(|binding| binding.key_labels(self.bench.screen().platform));
        let key = keys
            .into_iter()
            .flatten()
            .next()
            .filter(|_| !self.is_compact)
            .unwrap_or_default();
        let ink = match self.is_on(&command) {
            true => ui.visuals().selection.stroke.color,
            false => ui.visuals().weak_text_color(),
        };
        let entry = Button::new(label_of(&command))
            .shortcut_text(RichText::new(key).color(ink))
            .selected(self.is_on(&command));
        let lack = command.lack(self.bench.status());
        let response = ui.add_enabled(lack.is_none(), entry);
        if response
            .on_disabled_hover_text(lack.unwrap_or_default())
            .clicked()
        {
            self.send(command);
        }
    }
}
