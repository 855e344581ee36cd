//! The rings' controls.

use dihedra_core::rule::{RingRule, Rule};
use egui::{RichText, Ui};

use super::widgets::{Controls, field_with, heading, note, row, whole_number};
use crate::workbench::{Command, RingsStatus};

/// `1L` for `XOR-1L`.
pub fn short_name(rule: RingRule) -> String {
    Rule::Ring(rule).to_string().trim_start_matches("XOR-").to_owned()
}

pub fn show(ui: &mut Ui, controls: &mut Controls, rings: &RingsStatus) {
    let status = controls.bench.status();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (rule, is_shown) in rings.rules {
            controls.checkbox(
                ui,
                is_shown,
                &short_name(rule),
                Command::ShowUniverse(rule, !is_shown),
            );
        }
    });
    let number = |text: &str| {
        whole_number(text.trim_start_matches(['W', 'w']))
            .map_err(|_| "An elementary rule is 0 to 255.".to_owned())
    };
    if let Some(number) = field_with(ui, "W rule", rings.elementary, number) {
        controls.send(Command::SetRule(Rule::Ring(RingRule::Elementary(number))));
    }
    if let Some(size) = field_with(ui, "Size", rings.size, whole_number) {
        controls.send(Command::SetRingSize(size));
    }
    row(ui, "", |ui, _| {
        controls.named_button(ui, "Previous", Command::SmallerRing);
        controls.named_button(ui, "Next", Command::LargerRing);
    });
    ui.horizontal_wrapped(|ui| {
        controls.checkbox(ui, rings.keeps_earlier, "God mode", Command::KeepEarlierRings);
        controls.checkbox(ui, rings.scrolls, "Scroll", Command::ToggleScrolling);
        controls.checkbox(ui, rings.is_tiled, "Tiled", Command::ToggleTiling);
        let ends = if rings.has_dead_ends { 'T' } else { 'P' };
        let other_ends = Command::SetRuleText(format!("W{}:{ends}{},1", rings.elementary, rings.size));
        controls.checkbox(ui, rings.has_dead_ends, "Dead ends", other_ends);
    });

    heading(ui, "One ring");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (rule, _) in rings.rules.into_iter().filter(|&(_, is_shown)| is_shown) {
            let response = ui.selectable_label(status.cells.rule == Rule::Ring(rule), short_name(rule));
            controls.on_click(response, Command::SetRule(Rule::Ring(rule)));
        }
    });
    let only_bits = |text: &str| {
        dihedra::simulation::ring_bits(text)
            .map(|_| text.to_owned())
            .map_err(|why| why.to_string())
    };
    if let Some(bits) = field_with(
        ui,
        "Bits",
        status.inspected.bits.as_deref().unwrap_or_default(),
        only_bits,
    ) {
        controls.send(Command::SetBits(bits));
    }
    row(ui, "", |ui, _| {
        controls.named_button(ui, "Copy bits", Command::CopyBits);
        controls.named_button(ui, "Period", Command::FindPeriod);
    });
    match controls.bench.screen().period(status) {
        Some(period) => {
            ui.add(egui::Label::new(RichText::new(period).small()).wrap());
            controls.named_button(ui, "Copy the answer", Command::CopyPeriod);
        }
        None => note(
            ui,
            "Each row is one generation. Pause to read the bits; click a column to flip its bit.",
        ),
    }
}
