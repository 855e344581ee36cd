//! The menu bar, and the tabs beside it.

use dihedra_core::escape::is_command;
use dihedra_core::view::Theme;
use egui::{Button, Ui};

use super::widgets::Controls;
use crate::workbench::{BINDINGS, Command, Comparison, Platform};

/// The menus, each with its groups of [`BINDINGS`].
const MENUS: [&[&str]; 8] = [
    &["File"],
    &["Edit", "Selection"],
    &["Run"],
    &["Rules", "History"],
    &["Tools"],
    &["View"],
    &["Tabs"],
    &["Help"],
];

const LONGEST_TITLE: usize = 22;

fn recent_files(ui: &mut Ui, controls: &mut Controls) {
    let recent = &controls.bench.settings().recent;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in recent.iter().map(std::path::Path::new) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let entry = ui.button(name).on_hover_text(path.to_string_lossy());
                controls.on_click(entry, Command::Open(path.to_owned()));
            }
        })
    });
}

/// A menu that is taller than the screen scrolls.
fn menu(ui: &mut Ui, controls: &mut Controls, groups: &[&str]) {
    let height = ui.ctx().content_rect().height() - 70.0;
    egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .show(ui, |ui| entries(ui, controls, groups));
}

/// All the menus, as the entries of one.
pub fn nested(ui: &mut Ui, controls: &mut Controls) {
    for groups in MENUS {
        ui.menu_button(groups[0], |ui| menu(ui, controls, groups));
    }
}

fn entries(ui: &mut Ui, controls: &mut Controls, groups: &[&str]) {
    let name = groups[0];
    if name == "File" && !Platform::IS_BROWSER {
        recent_files(ui, controls);
    }
    for (group, bindings) in BINDINGS.iter().filter(|(group, _)| groups.contains(group)) {
        let mut entries = |ui: &mut Ui| {
            for binding in bindings
                .iter()
                .filter(|binding| binding.command.is_offered() && !matches!(binding.command, Command::Pan(_)))
            {
                controls.menu_entry(ui, binding.command.clone());
            }
        };
        match *group == name {
            true => entries(ui),
            false => drop(ui.menu_button(*group, entries)),
        }
    }
    if name == "View" {
        ui.separator();
        for (name, theme) in Theme::ALL {
            let response = ui.radio(controls.bench.settings().theme == theme, format!("{name} theme"));
            controls.on_click(response, Command::SetTheme(theme));
        }
    }
}

pub fn tabs(ui: &mut Ui, controls: &mut Controls) {
    let status = controls.bench.status();
    for tab in &status.tabs {
        let is_shown = tab.number == status.view.id.scene;
        let mut title = format!("{:.LONGEST_TITLE$}", tab.title.replace(is_command, " "));
        title += if tab.is_unsaved { " •" } else { "" };
        let response = ui.add(Button::new(&title).frame_when_inactive(is_shown));
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::accesskit::Role::Tab, true, is_shown, format!("Tab {title}"))
        });
        if is_shown {
            let line = egui::Stroke::new(2.0, ui.visuals().hyperlink_color);
            ui.painter().hline(
                response.rect.x_range().shrink(4.0),
                response.rect.bottom() - 1.0,
                line,
            );
        }
        controls.on_click(response, Command::ShowTab(tab.number));
        if is_shown && status.tabs.len() > 1 {
            controls.small_icon(ui, Command::CloseTab);
        }
    }
    controls.small_icon(ui, Command::NewTab);
    if status.tabs.len() > 1 {
        for how in [Comparison::SideBySide, Comparison::Overlaid] {
            controls.small_icon(ui, Command::Compare(how));
        }
    }
}

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for groups in MENUS {
            let button = Button::new(groups[0]).frame_when_inactive(false);
            egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| menu(ui, controls, groups));
        }
        ui.add_space(18.0);
        tabs(ui, controls);
        let mut link = |ui: &mut Ui| controls.small_icon_and_name(ui, Command::CopyLink);
        match ui.available_size_before_wrap().x > 100.0 {
            true => _ = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), link),
            false => link(ui),
        }
    });
}
