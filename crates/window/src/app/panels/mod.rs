//! The controls. They read the workbench and hand back commands, and need neither a window nor a GPU.

mod annotations;
mod banners;
#[cfg(not(target_family = "wasm"))]
mod catalogue;
mod compact;
mod edges;
mod files;
mod findings;
mod gallery;
mod group;
mod help;
mod icons;
mod introduction;
mod letters;
mod library;
mod menus;
mod minimap;
mod notes;
mod overlay;
mod plot;
mod population;
mod rasters;
mod ring_labels;
mod rings;
mod rule;
mod search;
mod side;
mod states;
mod style;
mod terms;
mod themes;
mod tools;
mod transport;
mod wall;
mod widgets;

use dihedra_core::view::{PixelRect, Theme, Viewport};
use egui::{Panel, Ui};
use web_time::Instant;
use widgets::Controls;

use crate::workbench::{Command, Dialog, Meter, Stage, Workbench};

const SIDE_WIDTH: f32 = 264.0;

/// The points between two tabs that are side by side.
const GAP: f32 = 4.0;

#[derive(Default)]
pub struct Panels {
    has_fonts: bool,
    theme: Option<Theme>,
    /// Where a second tab is shown in this frame, if one is.
    pub beside: Option<PixelRect>,
    frames: u64,
    frame_rate: Meter,
    /// The dialog of the last frame, so that one that has just opened can start afresh.
    dialog: Option<Dialog>,
    file_dialog: files::FileDialog,
    library: library::Library,
    #[cfg(not(target_family = "wasm"))]
    forms: catalogue::Forms,
    compact: compact::Compact,
    rasters: rasters::Rasters,
    gallery: gallery::Gallery,
    notes: notes::NotesForm,
}

impl Panels {
    /// Lays out one frame. Returns what the user asked for, and the room that is left for the cells if that is new.
    pub fn show(&mut self, ui: &mut Ui, bench: &Workbench, viewport: Viewport) -> Vec<Command> {
        if !std::mem::replace(&mut self.has_fonts, true) {
            style::set_fonts(ui.ctx());
            ui.ctx().request_discard("the fonts are new");
            return Vec::new();
        }
        if self.theme.replace(bench.settings().theme) != Some(bench.settings().theme) {
            style::apply(ui.ctx(), bench.settings().theme);
            ui.reset_style();
        }
        self.frames += 1;
        self.frame_rate.note(Instant::now(), self.frames);

        let mut controls = Controls::new(bench, compact::is_needed(ui.max_rect().size()));
        // The screen paints their background: egui's shader is slow on a software adapter.
        let frame = egui::Frame::side_top_panel(ui.style()).fill(egui::Color32::TRANSPARENT);
        if controls.is_compact {
            self.compact.show(ui, &mut controls, frame);
        } else if bench.settings().controls {
            Panel::top("menus")
                .frame(frame)
                .show_separator_line(false)
                .show(ui, |ui| menus::show(ui, &mut controls));
            Panel::top("tools")
                .frame(frame)
                .show(ui, |ui| tools::show(ui, &mut controls));
            Panel::bottom("transport").frame(frame).show(ui, |ui| {
                transport::show(ui, &mut controls, self.frame_rate.per_second())
            });
            Panel::right("side")
                .frame(frame)
                .resizable(false)
                .exact_size(SIDE_WIDTH)
                .show(ui, |ui| side::show(ui, &mut controls));
        }
        let whole = ui.available_rect_before_wrap();
        let scale = ui.pixels_per_point();
        let in_pixels = |area: egui::Rect| {
            [area.left(), area.top(), area.right(), area.bottom()]
                .map(|points| (points * scale).round() as i32)
        };
        let half = whole.with_max_x(whole.left() + ((whole.width() - GAP) / 2.0).floor().max(1.0));
        let beside = bench
            .is_side_by_side()
            .then(|| half.translate(egui::vec2(half.width() + GAP, 0.0)));
        let free = if beside.is_some() { half } else { whole };
        self.beside = beside.map(in_pixels);
        let stage = Stage {
            viewport,
            free: in_pixels(free),
            is_halved: beside.is_some(),
            scale,
        };
        if stage != bench.views().stage() {
            controls.commands.insert(0, Command::SetStage(stage));
        }
        self.rasters.show(ui, bench, self.beside);
        match &bench.status().wall {
            Some(status) => wall::show(ui, &mut controls, status, free),
            None => {
                annotations::show(ui, bench, free, beside);
                overlay::show(ui, bench, free);
            }
        }
        minimap::show(ui, &mut controls);
        introduction::show(ui, &mut controls, whole);
        banners::show(ui, &mut controls, whole);
        self.dialog(ui.ctx(), &mut controls, whole);
        controls.commands
    }

    fn dialog(&mut self, context: &egui::Context, controls: &mut Controls, free: egui::Rect) {
        let is_new = std::mem::replace(&mut self.dialog, controls.bench.screen().dialog)
            != controls.bench.screen().dialog;
        let Some(dialog) = self.dialog else { return };
        if is_new {
            #[cfg(not(target_family = "wasm"))]
            self.forms.start_afresh(controls.bench);
            self.file_dialog = files::FileDialog::new(dialog, &controls.bench.status().file.notes);
            self.library.start_afresh(controls.bench);
            self.notes = notes::NotesForm::new(&controls.bench.status().file.notes);
        }
        let mut stays = true;
        let whole = context.content_rect();
        // The help needs all the room. The dialog of Hensel's letters stays in a corner, so that their effect can be
        // seen.
        let free = if dialog == Dialog::Help || controls.is_compact && whole.height() < 500.0 {
            whole
        } else {
            free
        };
        let (anchor, offset) = match dialog {
            Dialog::Letters => (
                egui::Align2::RIGHT_TOP,
                free.right_top() - whole.right_top() + egui::vec2(-8.0, 8.0),
            ),
            _ => (egui::Align2::CENTER_CENTER, free.center() - whole.center()),
        };
        let window = egui::Window::new(dialog.title())
            .collapsible(false)
            .resizable(false)
            .anchor(anchor, offset);
        // It lies above the minimap and the wall, even after a click on those.
        window
            .order(egui::Order::Foreground)
            .open(&mut stays)
            .show(context, |ui| {
                let room = (free.size() - egui::vec2(48.0, 110.0)).max(egui::Vec2::splat(160.0));
                match dialog {
                    Dialog::Help => help::show(ui, controls.bench.screen().platform, room),
                    Dialog::Open | Dialog::Save | Dialog::Export => {
                        self.file_dialog.show(ui, controls, dialog, room)
                    }
                    Dialog::Library => self.library.show(ui, controls, room),
                    Dialog::Catalogue => {
                        #[cfg(not(target_family = "wasm"))]
                        self.forms.browse(ui, controls, room);
                    }
                    Dialog::Identity => {
                        findings::show(ui, controls.bench, room);
                        #[cfg(not(target_family = "wasm"))]
                        self.forms.identity(ui, controls);
                    }
                    Dialog::Notes => self.notes.show(ui, controls, room),
                    Dialog::Gallery => self.gallery.show(ui, controls, room),
                    Dialog::Search => search::show(ui, controls, room),
                    Dialog::Letters => letters::show(ui, controls, room),
                }
            });
        if !stays {
            controls.send(Command::Show(dialog));
        }
    }
}
