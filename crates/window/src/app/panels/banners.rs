//! The messages in the corner of the view: notices, progress and offers.

use egui::{Align2, ProgressBar, Rect, RichText, Ui, vec2};

use super::widgets::{Controls, grouped, prose};
use crate::workbench::{Command, Held, LeftOver, PasteMode, Task, Turn};

fn banner(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::popup(ui.style())
        .inner_margin(egui::Margin::symmetric(10, 5))
        .show(ui, |ui| ui.horizontal_wrapped(contents));
}

fn held_banner(ui: &mut Ui, controls: &mut Controls, held: &Held) {
    if controls.is_compact {
        ui.label(format!("Tap to put down the {} pattern.", held.size));
        controls.named_button(ui, "Rotate", Command::Turn(Turn::Right));
        controls.named_button(ui, "Flip", Command::Turn(Turn::FlipX));
    } else {
        ui.label(format!(
            "Click to put down the {} pattern.  < > rotate, X Y flip, A advances.",
            held.size
        ));
    }
    for mode in PasteMode::ALL {
        let (name, meaning) = mode.name_and_meaning();
        let choice = ui.selectable_label(controls.bench.status().paste_mode == mode, name);
        controls.on_click(choice.on_hover_text(meaning), Command::SetPasteMode(mode));
    }
    if let Some(rule) = held
        .rule
        .clone()
        .filter(|rule| *rule != controls.bench.status().cells.rule)
    {
        controls.named_button(ui, &format!("Use its rule, {rule}"), Command::SetRule(rule));
    }
    controls.named_button(ui, "Open on its own", Command::OpenHeld);
    controls.named_button(ui, "Cancel", Command::Cancel);
}

fn unsaved_banner(ui: &mut Ui, controls: &mut Controls, newest: &LeftOver, all: &[LeftOver]) {
    let age = newest
        .written
        .and_then(|time| time.elapsed().ok())
        .filter(|age| age.as_secs() >= 60)
        .map(indicatif::HumanDuration);
    let when = age.map(|age| format!(" {age} ago")).unwrap_or_default();
    ui.label(match all.len() {
        1 => format!("A drawing was left unsaved{when}."),
        count => format!("{count} drawings were left unsaved, the latest{when}."),
    });
    controls.named_button(
        ui,
        if all.len() == 1 {
            "Restore"
        } else {
            "Restore the latest"
        },
        Command::Restore(newest.path.clone()),
    );
    let mut discard = |ui: &mut Ui, name: &str| {
        if ui.button(name).clicked() {
            controls
                .commands
                .extend(all.iter().map(|left| Command::Discard(left.path.clone())));
        }
    };
    // Several drawings are not lost to one stray click.
    match all.len() {
        1 => discard(ui, "Discard"),
        count => drop(ui.menu_button("Discard…", |ui| discard(ui, &format!("Discard all {count}")))),
    }
}

/// `waiting` is how many commands wait for the task to end.
fn progress_banner(ui: &mut Ui, task: &Task, waiting: usize) {
    if task.is_cancelled() {
        ui.label(format!("{}: cancelling…", task.title()));
        return;
    }
    ui.label(format!("{}…", task.title()));
    if let Some(percent) = task.percent() {
        ui.add(
            ProgressBar::new(percent as f32 / 100.0)
                .desired_width(140.0)
                .show_percentage(),
        );
    }
    ui.label(match waiting {
        0 => "Esc cancels.".to_owned(),
        1 => "1 command is waiting. Esc cancels both.".to_owned(),
        count => format!("{count} commands are waiting. Esc cancels all."),
    });
}

pub fn show(ui: &mut Ui, controls: &mut Controls, free: Rect) {
    let bench = controls.bench;
    let status = bench.status();
    let notice = bench.screen().notice();
    let destination = status
        .playback
        .destination
        .filter(|_| bench.screen().has_kept_waiting());
    let slow = bench
        .work()
        .slow_task()
        .map(|task| (task, bench.work().unfinished_commands() - 1));
    let tasks: Vec<_> = bench
        .work()
        .films()
        .iter()
        .map(|film| (film, 0))
        .chain(slow)
        .collect();
    if notice.is_none()
        && destination.is_none()
        && tasks.is_empty()
        && status.held.is_none()
        && status.left_over.is_empty()
    {
        return;
    }
    let area = egui::Area::new(ui.make_persistent_id("messages"))
        .order(egui::Order::Foreground)
        .pivot(Align2::LEFT_BOTTOM);
    area.fixed_pos(free.left_bottom() + vec2(10.0, -10.0))
        .show(ui.ctx(), |ui| {
            ui.set_max_width((free.width() - 40.0).max(100.0));
            if let Some(notice) = notice {
                let ink = if notice.is_error {
                    ui.visuals().error_fg_color
                } else {
                    ui.visuals().text_color()
                };
                banner(ui, |ui| {
                    drop(ui.label(RichText::new(prose(&notice.text)).color(ink)))
                });
            }
            for (task, waiting) in tasks {
                banner(ui, |ui| progress_banner(ui, task, waiting));
            }
            if let Some(generation) = destination {
                banner(ui, |ui| {
                    drop(ui.label(format!("Going to generation {}… Esc stops.", grouped(generation))))
                });
            }
            if let Some(held) = &status.held {
                banner(ui, |ui| held_banner(ui, controls, held));
            }
            if let Some(newest) = status.left_over.last() {
                banner(ui, |ui| unsaved_banner(ui, controls, newest, &status.left_over));
            }
        });
}
