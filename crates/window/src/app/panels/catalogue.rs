//! The form that records an object, and the catalogue to browse.

use dihedra_catalogue::{Filter, Label};
use dihedra_core::analysis::{Identity, Kind};
use egui::{Response, RichText, TextEdit, Ui, Vec2, vec2};

use super::library::card_list;
use super::widgets::{Controls, card, grouped, heading, is_entered, note, row};
use crate::workbench::{CATALOGUE_PAGE, Command, Workbench};

#[derive(Default)]
pub struct Forms {
    label: Label,
    server: String,
    /// The token is never saved in the settings.
    token: String,
}

fn line(ui: &mut Ui, name: &str, field: TextEdit) -> Response {
    row(ui, name, |ui, label| {
        ui.add(field.desired_width(300.0)).labelled_by(label)
    })
}

impl Forms {
    /// For when a dialog opens.
    pub fn start_afresh(&mut self, bench: &Workbench) {
        self.label = Label {
            discoverer: bench.settings().discoverer.clone(),
            ..Label::default()
        };
        self.server.clone_from(&bench.settings().server);
    }

    fn server_field(&mut self) -> TextEdit<'_> {
        TextEdit::singleline(&mut self.server).hint_text("a server's address")
    }

    pub fn identity(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let Some(found) = controls.bench.identified() else {
            return;
        };
        if !matches!(found.identity, Identity::Periodic { .. }) {
            return note(
                ui,
                "Only a still life, an oscillator or a spaceship has a name. Select one that stands alone.",
            );
        }
        heading(ui, "Keep it");
        let mut label = self.label.clone();
        line(
            ui,
            "Name",
            TextEdit::singleline(&mut label.name).char_limit(Label::MAX_NAME),
        );
        line(
            ui,
            "Found by",
            TextEdit::singleline(&mut label.discoverer).char_limit(Label::MAX_NAME),
        );
        line(
            ui,
            "Note",
            TextEdit::multiline(&mut label.note)
                .desired_rows(2)
                .char_limit(Label::MAX_NOTE),
        );
        row(ui, "", |ui, _| {
            controls.named_button(ui, "Add to my catalogue", Command::Record(label.clone()))
        });
        heading(ui, "Share it");
        let server = line(ui, "Server", self.server_field());
        let token = line(
            ui,
            "Token",
            TextEdit::singleline(&mut self.token)
                .password(true)
                .hint_text("if the server asks for one"),
        );
        let submit = Command::Submit(label.clone(), self.server.clone(), self.token.clone());
        self.label = label;
        if row(ui, "", |ui, _| ui.button("Submit").clicked()) || is_entered(&server) || is_entered(&token) {
            controls.send(submit);
        }
    }

    fn filter(ui: &mut Ui, controls: &mut Controls) {
        let listed = controls.bench.discoveries().page();
        let rule = controls.bench.status().cells.rule.clone();
        let mut filter: Filter = listed.filter.clone();
        ui.horizontal_wrapped(|ui| {
            let label = ui.label("Find").id;
            ui.add(
                TextEdit::singleline(&mut filter.text)
                    .desired_width(150.0)
                    .hint_text("name, code or note"),
            )
            .labelled_by(label);
            ui.selectable_value(&mut filter.kind, None, "all");
            Kind::ALL
                .into_iter()
                .for_each(|kind| drop(ui.selectable_value(&mut filter.kind, Some(kind), kind.name())));
            let mut only = filter.rule.is_some();
            if ui
                .checkbox(
                    &mut only,
                    format!("only {}", filter.rule.as_ref().unwrap_or(&rule)),
                )
                .changed()
            {
                filter.rule = only.then_some(rule);
            }
        });
        if filter != listed.filter {
            controls.send(Command::Browse(filter, 0));
        }
    }

    pub fn browse(&mut self, ui: &mut Ui, controls: &mut Controls, room: Vec2) {
        let bench = controls.bench;
        let listed = bench.discoveries().page();
        Self::filter(ui, controls);
        card_list(ui, room - vec2(0.0, 60.0), |ui| {
            for (entry, cells) in &listed.entries {
                let detail = format!("{} {}", entry.rule, entry.object.kind);
                let response = card(
                    ui,
                    cells,
                    &entry.rule,
                    bench.settings().theme,
                    entry.title(),
                    &detail,
                );
                let about = format!(
                    "{}: {}\nfound by {} on {}\n{}",
                    entry.object,
                    entry.object.apgcode,
                    entry.label.credit(),
                    entry.day(),
                    entry.label.note
                );
                if response.on_hover_text(about.trim_end()).clicked() {
                    controls.send(Command::StampCells(entry.rule.clone(), cells.clone()));
                }
            }
            if listed.entries.is_empty() && !bench.is_busy() {
                ui.label(
                    RichText::new(
                        "Nothing here yet. Select an object and press I to identify it and add it.",
                    )
                    .weak(),
                );
            }
        });
        ui.horizontal_wrapped(|ui| {
            let pages = listed.matching.div_ceil(CATALOGUE_PAGE).max(1);
            for (name, page) in [
                ("Earlier page", listed.number.wrapping_sub(1)),
                ("Later page", listed.number + 1),
            ] {
                controls.on_click(
                    ui.add_enabled(page < pages, egui::Button::new(name)),
                    Command::Browse(listed.filter.clone(), page),
                );
            }
            ui.label(format!(
                "page {} of {pages}; {} in all",
                listed.number + 1,
                grouped(listed.matching)
            ));
            ui.separator();
            let label = ui.label("Server").id;
            let server = ui
                .add(self.server_field().desired_width(190.0))
                .labelled_by(label);
            if ui.button("Pull").clicked() || is_entered(&server) {
                controls.send(Command::Pull(self.server.clone()));
            }
        });
    }
}
