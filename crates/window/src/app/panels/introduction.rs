//! The caption of the introduction, and the offer to play it.

use egui::{Align2, Rect, RichText, Ui, vec2};

use super::widgets::Controls;
use crate::workbench::{Command, Dialog, Lesson};

fn caption(ui: &mut Ui, controls: &mut Controls, lesson: Option<Lesson>) {
    let offer = ("New to the Game of Life?", "See how it works, in under a minute.");
    let (title, text) = lesson.map_or(offer, Lesson::title_and_text);
    ui.label(RichText::new(title).size(20.0).strong());
    // Every lesson's text gets the same room, so that Next stays under the pointer.
    ui.scope(|ui| {
        ui.set_min_height(if lesson.is_some() { 36.0 } else { 0.0 });
        ui.label(RichText::new(text).size(14.5));
    });
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let (name, commands) = match lesson.map(Lesson::next) {
            None => ("Show me", vec![Command::Introduce(Some(Lesson::Rule))]),
            Some(Some(next)) => ("Next", vec![Command::Introduce(Some(next))]),
            Some(None) => (
                "See the gallery",
                vec![Command::Introduce(None), Command::Show(Dialog::Gallery)],
            ),
        };
        if ui.add(egui::Button::new(name).selected(true)).clicked() {
            controls.commands.extend(commands);
        }
        controls.named_button(
            ui,
            if lesson.is_some() { "Close" } else { "No, thanks" },
            Command::Introduce(None),
        );
        if let Some(lesson) = lesson {
            ui.weak(format!("{} of {}", lesson as usize + 1, Lesson::ALL.len()));
        }
    });
}

pub fn show(ui: &Ui, controls: &mut Controls, free: Rect) {
    let (lesson, screen) = (controls.bench.status().lesson, controls.bench.screen());
    if lesson.is_none() && !screen.offers_introduction || screen.dialog.is_some() {
        return;
    }
    let area = egui::Area::new(ui.make_persistent_id("introduction")).pivot(Align2::LEFT_TOP);
    area.fixed_pos(free.left_top() + vec2(18.0, 18.0))
        .show(ui.ctx(), |ui| {
            ui.set_max_width((free.width() - 66.0).clamp(120.0, 420.0));
            egui::Frame::window(ui.style())
                .inner_margin(14)
                .show(ui, |ui| caption(ui, controls, lesson));
        });
}
