//! A two-dimensional rule: its text, the presets, and its birth and survival counts.

use dihedra_core::pattern::{parse_suffix, spelling_notice, split_suffix};
use dihedra_core::rule::{PRESETS, Rule, arrangements_of};
use egui::{Button, Ui, vec2};

use super::widgets::{Controls, field_with, heading, row};
use crate::workbench::{Command, Dialog};

/// Nine boxes, each marked if all its arrangements are in the set, and underlined if only some are.
fn counts(ui: &mut Ui, controls: &mut Controls, rule: &Rule, which: usize) {
    let name = ["Birth", "Survival"][which];
    let Some(mut sets) = rule.birth_and_survival() else {
        return;
    };
    row(ui, name, |ui, _| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 0.0;
        for count in 0..=8 {
            let [all, none] = [true, false]
                .map(|on| arrangements_of(count).all(|around| sets[which].contains(around) == on));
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
                sets[which] = sets[which].with_count_toggled(count);
                controls.send(Command::SetRule(rule.with_birth_and_survival(sets)));
            }
        }
    });
}

pub fn presets(ui: &mut Ui, controls: &mut Controls, rule: &Rule) {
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
                    Rule::built_in(preset.rule),
                ) {
                    controls.send(Command::SetRule(rule));
                }
            }
        });
        list.response.labelled_by(label);
    });
}

/// Tables are in files, so a name that may be a table's is left for the worker to look up.
fn command_for(text: &str) -> Result<Command, String> {
    let (name, suffix) = split_suffix(text);
    let rule = (!Rule::may_name_a_table(name))
        .then(|| Rule::built_in(name))
        .transpose();
    match rule.and_then(|rule| Ok((rule, suffix.map(parse_suffix).transpose()?))) {
        Ok((Some(rule), None)) if spelling_notice(text).is_none() => Ok(Command::SetRule(rule)),
        Ok(_) => Ok(Command::SetRuleText(text.to_owned())),
        Err(why) => Err(why.to_string()),
    }
}

pub fn show(ui: &mut Ui, controls: &mut Controls, rule: &Rule) {
    heading(ui, "Rule");
    presets(ui, controls, rule);
    if let Some(command) = field_with(ui, "Text", rule, command_for) {
        controls.send(command);
    }
    counts(ui, controls, rule, 0);
    counts(ui, controls, rule, 1);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for (name, command) in [
            ("Any", Command::RandomRule),
            ("Mutate", Command::MutateRule),
            ("Last", Command::PreviousRule),
            ("Letters", Command::Show(Dialog::Letters)),
            ("Wall", Command::ToggleWall),
        ] {
            controls.named_button(ui, name, command);
        }
    });
}
