//! The form for a pattern's name, author and comments.

use dihedra_core::pattern::Notes;
use egui::{TextEdit, Ui, Vec2};

use super::widgets::{Controls, is_entered, note, row};
use crate::workbench::Command;

#[derive(Default)]
pub struct NotesForm {
    name: String,
    author: String,
    comments: String,
}

impl NotesForm {
    pub fn new(notes: &Notes) -> Self {
        Self {
            name: notes.name.clone().unwrap_or_default(),
            author: notes.author.clone().unwrap_or_default(),
            comments: notes.comments.join("\n"),
        }
    }

    fn notes(&self) -> Notes {
        let unless_empty = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        Notes {
            name: unless_empty(&self.name),
            author: unless_empty(&self.author),
            comments: self.comments.trim_end().lines().map(String::from).collect(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, room: Vec2) {
        if controls.bench.status().family.is_rings() {
            return note(ui, "Rings have no name or comments. A pattern on a grid does.");
        }
        ui.set_width(room.x.min(620.0));
        let mut is_kept = false;
        for (name, text) in [("Name", &mut self.name), ("Author", &mut self.author)] {
            let field = TextEdit::singleline(text).desired_width(f32::INFINITY);
            let field = row(ui, name, |ui, label| ui.add(field).labelled_by(label));
            is_kept |= is_entered(&field);
            if !ui.is_sizing_pass() && !is_kept && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        }
        let label = ui.label("Comments").id;
        let height = (room.y - 110.0).clamp(60.0, 320.0);
        let area = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        area.show(ui, |ui| {
            // Comments often have diagrams and tables, which need letters of one width.
            let field = TextEdit::multiline(&mut self.comments).font(egui::TextStyle::Monospace);
            ui.add(field.desired_width(f32::INFINITY).desired_rows(8))
                .labelled_by(label)
        });
        ui.horizontal(|ui| {
            is_kept |= ui.button("Keep").clicked();
            controls.named_button(ui, "Cancel", Command::Cancel);
            note(ui, "They are saved with the pattern.");
        });
        if is_kept {
            controls.send(Command::SetNotes(self.notes()));
        }
    }
}
