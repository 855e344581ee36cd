//! The row of tools, with the rule beside them.

use egui::Ui;

use super::rule;
use super::widgets::Controls;
use crate::workbench::{Command, Dialog, Family, Tool};

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.set_row_height(30.0);
        let tools = [
            Tool::Draw,
            Tool::Line,
            Tool::Fill,
            Tool::Select,
            Tool::Pan,
            Tool::Pick,
        ]
        .map(Command::SetTool);
        let groups: [&[Command]; 3] = [
            &tools,
            &[Command::Undo, Command::Redo],
            &[Command::Random, Command::Clear, Command::Fit],
        ];
        for group in groups {
            group
                .iter()
                .for_each(|command| controls.icon(ui, command.clone()));
            ui.add(egui::Separator::default().spacing(14.0).shrink(5.0));
        }
        rule::presets(ui, controls, &controls.bench.status().cells.rule);
        ui.add_space(6.0);
        for family in Family::ALL {
            controls.icon_and_name(ui, Command::Switch(family));
        }
        ui.add(egui::Separator::default().spacing(14.0).shrink(5.0));
        for command in [
            Command::Show(Dialog::Gallery),
            Command::Show(Dialog::Library),
            Command::Show(Dialog::Search),
            Command::Identify,
        ] {
            controls.icon_and_name(ui, command);
        }
    });
}
