//! A two-dimensional rule: its text, the presets, and its birth and survival counts.

use dihedra_core::pattern::{parse_suffix, spelling_notice, split_suffix};
use dihedra_core::rule::{Counts, Neighbourhoods, PRESETS, Rule, arrangements_of};
use egui::{Button, Ui, vec2};

use super::widgets::{Controls, field_with, note, row};
use crate::workbench::{Command, Dialog};

/// A group's counts among any neighbours are edited as if they were among eight.
fn sets_of(rule: &Rule) -> Option<[Neighbourhoods; 2]> {
    let of_group = rule
        .as_group()
        .map(|rule| [rule.birth, rule.survival].map(Neighbourhoods::with));
    of_group.or_else(|| rule.birth_and_survival())
}

/// A box for each count, marked if all its arrangements are in the set, and underlined if only some are.
fn counts(ui: &mut Ui, controls: &mut Controls, rule: &Rule, which: usize) {
    let name = ["Birth", "Survival"][which];
    let Some(mut sets) = sets_of(rule) else {
        return;
    };
    let most = rule.as_group().map_or(8, |rule| rule.fold.places().len() as u32);
    row(ui, name, |ui, _| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 0.0;
        for count in 0..=most {
            let [all, none] = [true, false]
                .map(|on| arrangements_of(count).all(|around| sets[which].contains(around) == on));
            let text = egui::RichText::new(count.to_string()).monospace();
            let button = Button::new(if all || none { text } else { text.underline() })
                .selected(!none)
                .frame_when_inactive(true);
            let response = ui.add_sized(vec2(18.0, 21.0), button);
            response.widget_info(|| {
                egui::WidgetInfo::selected(
                    egui::accesskit::Role::CheckBox,
                    true,
                    all,
                    format!("{name} {count}"),
                )
            });
            let fate = [["stays empty", "is born"], ["dies", "survives"]][which][usize::from(all)];
            let meaning = format!(
                "With {count} live neighbours, {} {fate}. Click to change that.",
                ["an empty cell", "a live cell"][which]
            );
            if response.on_hover_text(meaning).clicked() {
                sets[which] = sets[which].with_count_toggled(count);
                controls.send(Command::SetRule(rule.with_birth_and_survival(sets)));
            }
        }
    });
}

pub fn presets(ui: &mut Ui, controls: &mut Controls, rule: &Rule) {
    let text = rule.to_string();
    let name = rule
        .preset_name()
        .filter(|name| *name != text)
        .map_or(format!("{text:.20}"), |name| format!("{name}  {text:.12}"));
    let list = egui::ComboBox::from_id_salt("presets")
        .width(140.0)
        .height(460.0)
        .selected_text(name);
    let list = list.show_ui(ui, |ui| {
        for preset in PRESETS {
            let response = ui.selectable_label(preset.rule == text, preset.name);
            let response = response.on_hover_text(format!("{}: {}", preset.rule, preset.about));
            if let Some(Ok(rule)) = response.clicked().then(|| Rule::built_in(preset.rule)) {
                controls.send(Command::SetRule(rule));
            }
        }
    });
    list.response
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::ComboBox, true, "Preset"));
}

/// Such as `2, 3 or 4`.
fn in_words(counts: Counts) -> String {
    let mut words: Vec<_> = (0..=8)
        .filter(|&count| counts.contains(count))
        .map(|count| count.to_string())
        .collect();
    match words.pop() {
        None => "no number of".to_owned(),
        Some(only) if words.is_empty() => only,
        Some(last) => format!("{} or {last}", words.join(", ")),
    }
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
    if let Some(command) = field_with(ui, "Text", rule, command_for) {
        controls.send(command);
    }
    counts(ui, controls, rule, 0);
    counts(ui, controls, rule, 1);
    if let Some([Some(birth), Some(survival)]) = sets_of(rule).map(|sets| sets.map(|set| set.as_counts())) {
        let (birth, survival) = (in_words(birth), in_words(survival));
        note(
            ui,
            format!(
                "An empty cell is born with {birth} live neighbours. A live one survives with {survival}."
            ),
        );
    }
    ui.horizontal(|ui| {
        for command in [
            Command::RandomRule,
            Command::MutateRule,
            Command::PreviousRule,
            Command::Show(Dialog::Letters),
            Command::ToggleWall,
            Command::ToggleHistory,
        ] {
            controls.icon(ui, command);
        }
    });
}
