//! Text fields that show a value, and parse what is typed over it.

use std::fmt::Display;
use std::str::FromStr;

use egui::{Response, RichText, Ui, vec2};

use super::{prose, row};
use crate::app::panels::terms::explained;

/// A named text field that shows `value` until it is typed in. What is wrong with the text shows below it,
/// and Enter, or leaving it after typing, gives the parsed text.
pub fn field<T: FromStr<Err: Display>>(ui: &mut Ui, name: &str, value: impl Display) -> Option<T> {
    field_with(ui, name, value, |text| {
        text.trim().parse().map_err(|why: T::Err| why.to_string())
    })
}

pub fn field_with<T>(
    ui: &mut Ui,
    name: &str,
    value: impl Display,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Option<T> {
    let id = ui.make_persistent_id(name);
    let draft: Option<(String, bool)> = ui.data(|data| data.get_temp(id));
    let (mut text, was_typed) = draft.clone().unwrap_or_else(|| (value.to_string(), false));
    // In a bar it takes only the room that its text needs, and what is wrong floats above it.
    let is_in_a_bar = ui.layout().is_horizontal();
    let width = if is_in_a_bar {
        7.5 * ((text.len() + 1).next_multiple_of(2) as f32).clamp(6.0, 24.0)
    } else {
        f32::INFINITY
    };
    let mut edit = |ui: &mut Ui, label| {
        ui.add(
            egui::TextEdit::singleline(&mut text)
                .id(id.with("text"))
                .margin(vec2(6.0, 3.0))
                .desired_width(width),
        )
        .labelled_by(label)
    };
    let response = match is_in_a_bar {
        true => {
            let label = explained(ui.weak(name), name).id;
            edit(ui, label)
        }
        false => row(ui, name, edit),
    };
    let is_entered = is_entered(&response);
    let is_typed = was_typed || response.changed();
    let is_left =
        is_typed && !response.has_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    let parsed = (is_typed || is_entered).then(|| parse(&text));
    if let Some(Err(why)) = &parsed {
        let why = RichText::new(prose(why))
            .small()
            .color(ui.visuals().error_fg_color);
        match is_in_a_bar {
            true => response.show_tooltip_text(why),
            false => _ = ui.add(egui::Label::new(why).wrap()),
        }
        if is_entered {
            response.request_focus();
        }
    }
    if response.gained_focus() && draft.is_none() {
        select_all(ui, id.with("text"), &text);
    }
    // While the field has the focus its text is kept, even if the value changes.
    match response.has_focus() {
        true => ui.data_mut(|data| _ = data.insert_temp(id, (text, is_typed))),
        false => ui.data_mut(|data| data.remove::<(String, bool)>(id)),
    }
    parsed.filter(|_| is_entered || is_left)?.ok()
}

pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Selects a text field's text, so that typing replaces it.
pub fn select_all(ui: &Ui, id: egui::Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(text.chars().count()),
    )));
    state.store(ui.ctx(), id);
}

pub fn whole_number<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim()
        .replace([',', '_', ' '], "")
        .parse()
        .map_err(|_| "That needs a whole number.".to_owned())
}
