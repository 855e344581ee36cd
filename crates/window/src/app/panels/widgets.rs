//! The pieces that every panel is made of.

use std::fmt::Display;
use std::str::FromStr;

use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;
pub use dihedra_core::view::grouped;
use dihedra_core::view::{Palette, Theme};
use egui::{Button, Painter, Rect, Response, RichText, Sense, Ui, Vec2, pos2, vec2};

use super::icons::{self, icon_of};
use super::style::{colour, ink_on};
use super::terms::explained;
use crate::workbench::{Command, Stage, Workbench};

/// The workbench to read, and the commands for it so far.
pub struct Controls<'a> {
    pub bench: &'a Workbench,
    pub commands: Vec<Command>,
}

fn label_of(command: &Command) -> &'static str {
    command.binding().map_or("", |binding| binding.label)
}

impl<'a> Controls<'a> {
    pub fn new(bench: &'a Workbench) -> Self {
        Self {
            bench,
            commands: Vec::new(),
        }
    }

    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Sends `command` on a click. Its keys show in the tooltip.
    pub fn on_click(&mut self, response: Response, command: Command) {
        let response = match command.binding() {
            Some(binding) => {
                let keys = binding.key_labels(self.bench.screen().platform).join(" or ");
                response.on_hover_text(format!("{}  ({keys})", binding.label))
            }
            None => response,
        };
        if response.clicked() {
            self.send(command);
        }
    }

    pub fn named_button(&mut self, ui: &mut Ui, name: &str, command: Command) {
        self.on_click(ui.button(name), command);
    }

    fn add_icon(&mut self, ui: &mut Ui, button: Button, size: Vec2, command: Command) {
        let button = button
            .selected(self.is_on(&command))
            .frame_when_inactive(self.is_on(&command));
        let lack = command.lack(self.bench.status());
        let response = ui.add_enabled(lack.is_none(), button.min_size(size));
        self.on_click(
            named(response, label_of(&command)).on_disabled_hover_text(lack.unwrap_or_default()),
            command,
        );
    }

    /// Its name and its keys show when it is pointed at.
    pub fn icon(&mut self, ui: &mut Ui, command: Command) {
        self.add_icon(
            ui,
            Button::new(icons::text(icon_of(&command), 17.0)),
            vec2(30.0, 28.0),
            command,
        );
    }

    pub fn small_icon(&mut self, ui: &mut Ui, command: Command) {
        self.add_icon(
            ui,
            Button::new(icons::text(icon_of(&command), 13.0)),
            Vec2::ZERO,
            command,
        );
    }

    pub fn icon_and_name(&mut self, ui: &mut Ui, command: Command) {
        let button = Button::new((icons::text(icon_of(&command), 16.0), label_of(&command)));
        self.add_icon(ui, button, vec2(0.0, 28.0), command);
    }

    /// Whether the command is for something that is turned on now.
    fn is_on(&self, command: &Command) -> bool {
        let bench = self.bench;
        match *command {
            Command::ToggleLook(part) => bench.screen().look.has(part),
            Command::Track(tracking) => bench.views().tracking() == tracking,
            Command::ToggleMinimap => !bench.settings().hides_minimap,
            Command::SetTool(tool) => bench.screen().tool == tool,
            Command::Switch(family) => bench.status().family == family,
            Command::Compare(how) => bench
                .status()
                .comparison
                .as_ref()
                .is_some_and(|own| own.how == how),
            Command::ToggleHistory => bench.status().cells.rule.underlying().is_some(),
            _ => false,
        }
    }

    /// A button that stays lit while it is on.
    pub fn switch(&mut self, ui: &mut Ui, command: Command) {
        let is_on = self.is_on(&command);
        let name = label_of(&command);
        self.on_click(
            explained(ui.add(Button::new(name).selected(is_on)), name),
            command,
        );
    }

    pub fn checkbox(&mut self, ui: &mut Ui, mut is_on: bool, name: &str, command: Command) {
        self.on_click(explained(ui.checkbox(&mut is_on, name), name), command);
    }

    pub fn menu_entry(&mut self, ui: &mut Ui, command: Command) {
        let key = command.binding().map_or("", |binding| binding.keys[0]);
        let key = self.bench.screen().platform.key_label(key);
        let entry = Button::new(label_of(&command))
            .shortcut_text(key)
            .selected(self.is_on(&command));
        let lack = command.lack(self.bench.status());
        let response = ui.add_enabled(lack.is_none(), entry);
        if response
            .on_disabled_hover_text(lack.unwrap_or_default())
            .clicked()
        {
            self.send(command);
        }
    }
}

/// Gives it a name for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    let role = if response.sense.senses_click() {
        egui::accesskit::Role::Button
    } else {
        egui::accesskit::Role::Label
    };
    response.widget_info(|| egui::WidgetInfo::labeled(role, response.enabled(), name));
    response
}

/// A part of the side panel that a click on its title folds away.
pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(true);
    let shown = header.show_unindented(ui, |ui| {
        contents(ui);
        ui.add_space(3.0);
    });
    explained(shown.header_response, title);
    ui.add(egui::Separator::default().spacing(3.0));
}

pub fn heading(ui: &mut Ui, text: &str) -> Rect {
    ui.add_space(5.0);
    let capitals = RichText::new(text.to_uppercase())
        .small()
        .weak()
        .extra_letter_spacing(1.0);
    explained(ui.label(capitals), text).rect
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap());
}

/// A message with the terminal's backticks as quotation marks.
pub fn prose(message: &str) -> String {
    let mut marks = ['“', '”'].into_iter().cycle();
    message
        .chars()
        .map(|letter| {
            if letter == '`' {
                marks.next().unwrap_or(letter)
            } else {
                letter
            }
        })
        .collect()
}

/// A name in a column of fixed width, and a control beside it.
pub fn row<T>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui, egui::Id) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let left = ui.cursor().left();
        let label = explained(ui.label(name), name);
        ui.add_space((left + 66.0 - ui.cursor().left()).max(0.0));
        control(ui, label.id)
    });
    row.inner
}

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

/// A square in a state's colour, with the state's number if there is room.
pub fn swatch(ui: &mut Ui, palette: &Palette, state: u8, side: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    let fill = palette.states[usize::from(state)];
    // Without an outline, a state in the panel's own colour would not be seen.
    let outline = ui.visuals().widgets.noninteractive.bg_stroke;
    ui.painter()
        .rect(rect, 2.0, colour(fill), outline, egui::StrokeKind::Inside);
    if side >= 12.0 {
        let font = egui::FontId::monospace(side * if state < 10 { 0.62 } else { 0.55 });
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            state,
            font,
            ink_on(fill),
        );
    }
    response
}

/// The cells, as large as they fit in `rect`.
pub fn thumbnail(painter: &Painter, rect: Rect, cells: &Cells, palette: &Palette) {
    painter.rect_filled(rect, 3.0, colour(palette.states[0]));
    let Some(live) = cells.bounds() else { return };
    let size = vec2(live.size().width as f32, live.size().height as f32);
    let scale = ((rect.size() - Vec2::splat(8.0)) / size).min_elem().min(9.0);
    let scale = if scale >= 1.0 { scale.floor() } else { scale };
    let corner = (rect.center() - size * scale / 2.0).round();
    for run in cells.runs().iter().take(5000) {
        let start = corner + vec2((run.x - live.left) as f32, (run.y - live.top) as f32) * scale;
        let run_rect = Rect::from_min_size(start, (vec2(run.len as f32, 1.0) * scale).max(Vec2::splat(1.0)));
        painter.rect_filled(run_rect, 0.0, colour(palette.states[usize::from(run.state)]));
    }
}

/// A thumbnail with two lines under it, as a button.
pub fn card(ui: &mut Ui, cells: &Cells, rule: &Rule, theme: Theme, title: &str, detail: &str) -> Response {
    let picture = |painter: &Painter, rect| thumbnail(painter, rect, cells, &Palette::themed(rule, theme));
    picture_card(ui, vec2(110.0, 66.0), [(title, 12.5), (detail, 10.5)], picture)
}

/// The size of a [`picture_card`] with a picture of this size.
pub fn card_size(picture: Vec2) -> Vec2 {
    picture + vec2(6.0, 38.0)
}

/// A button with a picture, and under it a title and a detail, each with its size of type. The picture is painted only
/// if it is in view.
pub fn picture_card(
    ui: &mut Ui,
    picture: Vec2,
    [title, detail]: [(&str, f32); 2],
    paint: impl FnOnce(&Painter, Rect),
) -> Response {
    let (rect, response) = ui.allocate_exact_size(card_size(picture), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, title.0));
    if ui.is_rect_visible(rect) {
        let painter = ui.painter_at(rect);
        let visuals = ui.style().interact(&response);
        painter.rect_filled(rect, 4.0, visuals.weak_bg_fill);
        let picture = Rect::from_min_size(rect.min + vec2(3.0, 3.0), picture);
        paint(&painter, picture);
        for ((text, size), down, ink) in [
            (title, 2.0, visuals.text_color()),
            (detail, 19.0, ui.visuals().weak_text_color()),
        ] {
            let corner = picture.left_bottom() + vec2(2.0, down);
            let font = egui::FontId::proportional(size);
            painter.text(corner, egui::Align2::LEFT_TOP, text, font, ink);
        }
    }
    response
}

/// A rectangle of pixels, in egui's points. Anything far outside the window is pulled in to near its edge.
pub fn in_points(pixels: [impl Into<i128>; 4], stage: Stage) -> Rect {
    let [left, top, right, bottom] =
        pixels.map(|pixel| pixel.into().clamp(-1000, 100_000) as f32 / stage.scale);
    Rect::from_min_max(pos2(left, top), pos2(right, bottom))
}
