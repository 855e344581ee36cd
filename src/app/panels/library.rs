//! The built-in patterns, as thumbnails to stamp.

use egui::{Ui, Vec2};

use super::widgets::{Controls, card};
use crate::pattern::Pattern;
use crate::pattern::library::{Entry, entries, find};
use crate::rule::Rule;
use crate::view::Palette;
use crate::workbench::{Command, Family};

#[derive(Default)]
pub struct Library(Vec<(&'static Entry, Pattern)>);

/// Cards in rows, in a list that scrolls.
pub fn card_list(ui: &mut Ui, room: Vec2, cards: impl FnOnce(&mut Ui)) {
    ui.set_width(((room.x / 122.0).floor().clamp(1.0, 6.0) * 122.0) + 8.0);
    let height = room.y.min(440.0);
    egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true])
        .show(ui, |ui| ui.horizontal_wrapped(cards));
}

impl Library {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, room: Vec2) {
        if self.0.is_empty() {
            self.0
                .extend(entries().filter_map(|entry| Some((entry, find(entry.name).ok()?))));
        }
        let bench = controls.bench;
        let rule_of = |pattern: &Pattern| pattern.header.rule.unwrap_or(Rule::LIFE);
        // The patterns that work under the present rule come first.
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|(_, pattern)| {
            (
                rule_of(pattern) != bench.status().cells.rule,
                Family::of(rule_of(pattern)) != bench.status().family,
            )
        });
        card_list(ui, room, |ui| {
            for (entry, pattern) in entries {
                let palette = Palette::themed(rule_of(pattern), bench.settings().theme);
                let claim = entry.claim.to_string();
                let kind = claim.split(',').next().unwrap_or_default();
                let has_familiar_rule = [Rule::LIFE, bench.status().cells.rule].contains(&rule_of(pattern));
                let detail = if has_familiar_rule { kind } else { entry.rule };
                let response = card(ui, &pattern.cells, &palette, entry.name, detail);
                controls.on_click(
                    response.on_hover_text(format!("{}\n{claim}; {}", entry.about, entry.rule)),
                    Command::Stamp(entry.name),
                );
            }
        });
    }
}
