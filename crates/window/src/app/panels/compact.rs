//! The controls on a phone: one row above the cells, one below, and the side panel as a sheet.

use egui::containers::menu::MenuButton;
use egui::{Align, Button, Layout, Panel, RichText, Ui, Vec2};

use super::icons::{self, Icon};
use super::widgets::{Controls, grouped, named};
use super::{SIDE_WIDTH, menus, rule, side, transport};
use crate::workbench::{Command, Dialog, Family, Tool};

/// Whether a screen of this size, in points, is too small for the usual controls.
pub fn is_needed(size: Vec2) -> bool {
    size.x < 640.0 || size.y < 440.0
}

#[derive(Default)]
pub struct Compact {
    shows_sheet: bool,
}

fn sheet(ui: &mut Ui, controls: &mut Controls) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        Family::ALL
            .into_iter()
            .for_each(|family| controls.icon(ui, Command::Switch(family)));
        [Command::Random, Command::Clear, Command::Show(Dialog::Library)]
            .into_iter()
            .for_each(|command| controls.icon(ui, command));
    });
    ui.horizontal(|ui| rule::presets(ui, controls, &controls.bench.status().cells.rule));
    ui.horizontal_wrapped(|ui| transport::pace(ui, controls));
    side::show(ui, controls);
}

fn run(ui: &mut Ui, controls: &mut Controls) {
    transport::buttons(ui, controls);
    let cells = &controls.bench.status().cells;
    let figures = format!(
        "gen {}\n{} alive",
        grouped(&cells.generation),
        grouped(cells.population)
    );
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        controls.icon(ui, Command::Faster);
        controls.icon(ui, Command::Slower);
        ui.add(egui::Label::new(RichText::new(figures).small()).extend());
    });
}

impl Compact {
    fn tools(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let size = controls.icon_size();
        let button = |icon| Button::new(icons::text(icon, 17.0)).min_size(size);
        ui.spacing_mut().item_spacing.x = 0.0;
        let menu = MenuButton::from_button(button(Icon::Menu).frame_when_inactive(false));
        named(menu.ui(ui, |ui| menus::nested(ui, controls)).0, "Menu");
        for command in [
            Command::SetTool(Tool::Pan),
            Command::SetTool(Tool::Draw),
            Command::SetTool(Tool::Select),
            Command::Undo,
            Command::Fit,
        ] {
            controls.icon(ui, command);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let toggle = button(Icon::SlidersHorizontal)
                .selected(self.shows_sheet)
                .frame_when_inactive(self.shows_sheet);
            self.shows_sheet ^= named(ui.add(toggle), "Rule and look").clicked();
            controls.icon(ui, Command::CopyLink);
            controls.icon(ui, Command::Show(Dialog::Gallery));
        });
    }

    /// A phone has no key to bring hidden controls back, so these are always shown.
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, frame: egui::Frame) {
        let screen = ui.max_rect().size();
        Panel::top("compact tools").frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| self.tools(ui, controls));
            if controls.bench.status().tabs.len() > 1 {
                ui.horizontal_wrapped(|ui| menus::tabs(ui, controls));
            }
        });
        Panel::bottom("compact transport")
            .frame(frame)
            .show(ui, |ui| ui.horizontal(|ui| run(ui, controls)));
        if self.shows_sheet {
            let panel = match screen.x > screen.y {
                true => Panel::right("compact side").exact_size(SIDE_WIDTH),
                false => Panel::bottom("compact sheet").exact_size(screen.y * 0.45),
            };
            panel
                .frame(frame)
                .resizable(false)
                .show(ui, |ui| sheet(ui, controls));
        }
    }
}
