//! The window's own file dialog, for a system that has none.

use std::path::PathBuf;

use dihedra_core::pattern::Notes;
use egui::{RichText, TextEdit, Ui, Vec2};

use super::widgets::{Controls, is_entered, note, row, select_all};
use crate::workbench::{Command, Dialog, FolderListing, Platform, suggested_file_name};

#[derive(Default)]
pub struct FileDialog {
    name: String,
    /// The folder that the last frame showed.
    folder: PathBuf,
    /// Whether the name was submitted, and has not been changed since.
    is_name_sent: bool,
    wants_focus: bool,
}

impl FileDialog {
    pub fn new(dialog: Dialog, notes: &Notes) -> Self {
        Self {
            name: suggested_file_name(dialog, notes),
            wants_focus: true,
            ..Self::default()
        }
    }

    /// Says whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, controls: &mut Controls, folder: &FolderListing, height: f32) -> bool {
        let mut is_chosen = false;
        let list = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false);
        list.show_rows(
            ui,
            ui.spacing().interact_size.y,
            folder.entries.len(),
            |ui, rows| {
                for entry in &folder.entries[rows] {
                    let name = &entry.name;
                    let text = if entry.is_file {
                        RichText::new(name)
                    } else {
                        RichText::new(format!("{name}/")).strong()
                    };
                    let response = ui.add(egui::Button::selectable(*name == self.name, text).truncate());
                    if response.clicked() && entry.is_file {
                        self.name.clone_from(name);
                    } else if response.clicked() {
                        self.is_name_sent = false;
                        controls.send(Command::ListFolder(folder.path.join(name)));
                    }
                    is_chosen |= entry.is_file && response.double_clicked();
                }
            },
        );
        is_chosen
    }

    /// As [`Self::list`], under the folder's name.
    fn browse(&mut self, ui: &mut Ui, controls: &mut Controls, folder: &FolderListing, room: Vec2) -> bool {
        ui.horizontal(|ui| {
            if let Some(parent) = folder
                .path
                .parent()
                .filter(|_| !Platform::IS_BROWSER && ui.button("Up").clicked())
            {
                self.is_name_sent = false;
                controls.send(Command::ListFolder(parent.to_owned()));
            }
            ui.add(egui::Label::new(folder.path.display().to_string()).truncate());
        });
        ui.separator();
        if let Some(problem) = &folder.problem {
            ui.colored_label(ui.visuals().error_fg_color, problem);
        }
        let chosen = self.list(ui, controls, folder, (room.y - 130.0).clamp(60.0, 260.0));
        ui.separator();
        chosen
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, dialog: Dialog, room: Vec2) {
        let chooser = controls.bench.chooser();
        let folder = chooser.folder();
        // Clear a name that led into another folder.
        if std::mem::replace(&mut self.folder, folder.path.clone()) != folder.path
            && std::mem::take(&mut self.is_name_sent)
        {
            self.name.clear();
        }
        ui.set_width(room.x.min(480.0));
        // A download needs only a name.
        let has_folder = !Platform::IS_BROWSER || dialog == Dialog::Open;
        let mut chosen = has_folder && self.browse(ui, controls, folder, room);

        let id = ui.make_persistent_id("file name");
        // A window's first pass only measures it, and takes no keys.
        let keys_go_nowhere = ui.memory(|memory| memory.focused().is_none());
        if !ui.is_sizing_pass() && (std::mem::take(&mut self.wants_focus) || keys_go_nowhere) {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui, id, &self.name);
        }
        let field = TextEdit::singleline(&mut self.name)
            .id(id)
            .desired_width(f32::INFINITY);
        let field = row(ui, "File name", |ui, label| ui.add(field).labelled_by(label));
        chosen |= is_entered(&field);
        self.is_name_sent &= !field.changed();

        let replaces = chooser.has_warned_of(&self.name);
        let (verb, hint) = match dialog {
            _ if replaces => ("Replace", "That file exists. Press Enter again to replace it."),
            Dialog::Open => (
                "Open",
                "RLE, plaintext, Life, macrocell, MCell, JSON, CSV, NumPy, PNG, zip or a snapshot. A file can also be dropped on the window.",
            ),
            Dialog::Save => (
                "Save",
                "The ending picks the format: .rle, .cells, .lif, .mc, .json, .npy, .png, or .dihedra for huge grids.",
            ),
            _ => (
                "Export",
                ".png is the view as it is now; .gif is its next five seconds at the present speed.",
            ),
        };
        if replaces {
            drop(ui.colored_label(ui.visuals().error_fg_color, hint))
        } else {
            note(ui, hint)
        }
        ui.horizontal(|ui| {
            chosen |= ui.button(verb).clicked();
            controls.named_button(ui, "Cancel", Command::Cancel);
        });
        if chosen {
            self.is_name_sent = true;
            self.wants_focus = true;
            controls.send(Command::ChooseFile(self.name.clone()));
        }
    }
}
