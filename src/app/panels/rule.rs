//! A two-dimensional rule: its text, the presets, and its birth and survival counts.

use egui::{Button, Ui, vec2};

use super::widgets::{Controls, field, heading, note, row};
use crate::rule::{Neighbourhoods, PRESETS, Rule};
use crate::workbench::Command;

/// The arrangements with one count, all put in or all taken out.
fn toggled(set: Neighbourhoods, count: u32, on: bool) -> Neighbourhoods {
    (0..=255_u8)
        .filter(|&around| {
            if around.count_ones() == count {
                on
            } else {
                set.contains(around)
            }
        })
        .collect()
}

/// Nine boxes, each marked if all its arrangements are in the set, and underlined if only some are.
fn counts(ui: &mut Ui, controls: &mut Controls, rule: Rule, which: usize) {
    let name = ["Birth", "Survival"][which];
    let Some(mut sets) = rule.birth_and_survival() else {
        return;
    };
    row(ui, name, |ui, _| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 0.0;
        for count in 0..=8 {
            let [all, none] = [true, false].map(|on| toggled(sets[which], count, on) == sets[which]);
            let text = egui::RichText::new(count.to_string()).monospace();
            let button = Button::new(if all || none { text } else { text.underline() })
                .selected(!none)
                .frame_when_inactive(true);
            let response = ui.add_sized(vec2(17.0, 21.0), button);
            response.widget_info(|| {
                egui::WidgetInfo::selected(
                    egui::accesskit::Role::CheckBox,
                    true,
                    all,
                    format!("{name} {count}"),
                )
            });
            if response.clicked() {
                sets[which] = toggled(sets[which], count, !all);
                controls.send(Command::SetRule(rule.with_birth_and_survival(sets)));
            }
        }
    });
}

pub fn presets(ui: &mut Ui, controls: &mut Controls, rule: Rule) {
    let text = rule.to_string();
    let name = PRESETS
        .iter()
        .find(|preset| preset.rule == text)
        .map_or("your own", |preset| preset.name);
    row(ui, "Preset", |ui, label| {
        let list = egui::ComboBox::from_id_salt("presets")
            .width(ui.available_width())
            .height(460.0)
            .selected_text(name);
        let list = list.show_ui(ui, |ui| {
            for preset in PRESETS {
                let response = ui.selectable_label(preset.rule == text, preset.name);
                if let (true, Ok(rule)) = (
                    response
                        .on_hover_text(format!("{}: {}", preset.rule, preset.about))
                        .clicked(),
                    preset.rule.parse(),
                ) {
                    controls.send(Command::SetRule(rule));
                }
            }
        });
        list.response.labelled_by(label);
    });
}

pub fn show(ui: &mut Ui, controls: &mut Controls, rule: Rule) {
    heading(ui, "Rule");
    presets(ui, controls, rule);
    if let Some(rule) = field(ui, "Text", rule) {
        controls.send(Command::SetRule(rule));
    }
    counts(ui, controls, rule, 0);
    counts(ui, controls, rule, 1);
    if rule.as_life().is_some() {
        note(
            ui,
            "With these numbers of live neighbours, a dead cell is born and a live one survives.",
        );
    }
}
