//! The file dialog. It is drawn in the window, so it works on any desktop and on none.

use std::path::{Path, PathBuf};

use egui::{RichText, TextEdit, Ui, Vec2};

use super::widgets::{Controls, is_entered, note, row, select_all};
use crate::pattern::canonical_path;
use crate::workbench::{Command, Dialog, Workbench};

#[derive(Default)]
pub struct Chooser {
    folder: PathBuf,
    /// Folders first, each marked.
    listing: Vec<(bool, String)>,
    problem: Option<String>,
    name: String,
    wants_keys: bool,
    /// The file that the user has been warned would be replaced.
    warned: Option<PathBuf>,
}

impl Chooser {
    pub fn start(&mut self, dialog: Dialog, bench: &Workbench) {
        let name = match dialog {
            Dialog::Open => "",
            Dialog::Save => "pattern.rle",
            Dialog::Export => "view.png",
            _ => return,
        };
        let last = bench
            .settings
            .folder
            .as_ref()
            .map(PathBuf::from)
            .filter(|folder| folder.is_dir());
        *self = Self {
            name: name.to_owned(),
            ..Self::default()
        };
        self.go_to(last.or(std::env::current_dir().ok()).unwrap_or_default());
    }

    fn go_to(&mut self, folder: PathBuf) {
        let entry =
            |entry: std::fs::DirEntry| Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?));
        let read = folder.read_dir();
        self.problem = read.as_ref().err().map(ToString::to_string);
        self.listing = read
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(entry)
            .filter(|(_, name)| !name.starts_with('.'))
            .collect();
        self.listing
            .sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        (self.folder, self.wants_keys) = (canonical_path(&folder).unwrap_or(folder), true);
    }

    fn path(&self, dialog: Dialog) -> PathBuf {
        let home = self
            .name
            .strip_prefix("~/")
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = home.unwrap_or_else(|| self.folder.join(&self.name));
        match dialog {
            Dialog::Save if path.extension().is_none() && !path.is_dir() => path.with_extension("rle"),
            Dialog::Export if path.extension().is_none() && !path.is_dir() => path.with_extension("png"),
            _ => path,
        }
    }

    fn choose(&mut self, controls: &mut Controls, dialog: Dialog) {
        let path = self.path(dialog);
        self.wants_keys = true;
        match dialog {
            _ if path.is_dir() => {
                self.name.clear();
                self.go_to(path);
            }
            Dialog::Open => controls.send(Command::Open(path)),
            _ if path.exists() && self.warned.as_ref() != Some(&path) => self.warned = Some(path),
            Dialog::Save => controls.send(Command::Save(path)),
            _ => controls.send(Command::Export(path)),
        }
    }

    /// Says whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, height: f32) -> bool {
        let (mut entered, mut chosen) = (None, false);
        let list = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false);
        list.show_rows(
            ui,
            ui.spacing().interact_size.y,
            self.listing.len(),
            |ui, rows| {
                for (is_file, name) in &self.listing[rows] {
                    let text = if *is_file {
                        RichText::new(name)
                    } else {
                        RichText::new(format!("{name}/")).strong()
                    };
                    let response = ui.add(egui::Button::selectable(*name == self.name, text).truncate());
                    match (response.clicked(), is_file) {
                        (true, true) => self.name.clone_from(name),
                        (true, false) => entered = Some(self.folder.join(name)),
                        _ => {}
                    }
                    chosen |= *is_file && response.double_clicked();
                }
            },
        );
        entered.into_iter().for_each(|folder| self.go_to(folder));
        chosen
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, dialog: Dialog, room: Vec2) {
        ui.set_width(room.x.min(480.0));
        ui.horizontal(|ui| {
            if let Some(parent) = self
                .folder
                .parent()
                .filter(|_| ui.button("Up").clicked())
                .map(Path::to_owned)
            {
                self.go_to(parent);
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        ui.separator();
        self.problem
            .iter()
            .for_each(|problem| drop(ui.colored_label(ui.visuals().error_fg_color, problem)));
        let mut chosen = self.list(ui, (room.y - 130.0).clamp(60.0, 260.0));
        ui.separator();
        let id = ui.make_persistent_id("file name");
        // A window's first pass only measures it, and takes no keys.
        let keys_go_nowhere = ui.memory(|memory| memory.focused().is_none());
        if !ui.is_sizing_pass() && (std::mem::take(&mut self.wants_keys) || keys_go_nowhere) {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui, id, &self.name);
        }
        let field = TextEdit::singleline(&mut self.name)
            .id(id)
            .desired_width(f32::INFINITY);
        let field = row(ui, "File name", |ui, label| ui.add(field).labelled_by(label));
        chosen |= is_entered(&field);

        let replaces = self.warned.as_ref() == Some(&self.path(dialog));
        let (verb, hint) = match dialog {
            _ if replaces => ("Replace", "That file exists. Press Enter again to replace it."),
            Dialog::Open => (
                "Open",
                "RLE, plaintext, Life, macrocell, MCell, JSON, PNG or a snapshot. A file can also be dropped on the window.",
            ),
            Dialog::Save => (
                "Save",
                "The ending picks the format: .rle, .cells, .lif, .mc, .json, .png, or .dihedra for huge grids.",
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
            self.choose(controls, dialog);
        }
    }
}
