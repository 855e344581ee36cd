//! Patterns to choose by their pictures: the built-in ones, Golly's, or those in a folder.

use std::path::PathBuf;

use dihedra_core::grid::Cells;
use dihedra_core::pattern::Pattern;
use dihedra_core::pattern::library::{Entry, entries, find};
use dihedra_core::rule::Rule;
use egui::{RichText, TextEdit, Ui, Vec2, vec2};

use super::widgets::{Controls, card, is_entered, note, prose};
use crate::workbench::{
    CollectedFile, Collection, Command, Family, MOST_COLLECTED_FILES, Platform, Workbench,
};

#[derive(Default)]
pub struct Library {
    built_in: Vec<(&'static Entry, Pattern)>,
    search: String,
    /// The user's folder, as it is being typed.
    folder: String,
}

struct Card<'a> {
    /// Nothing for a file that has not been read yet, or is too large to be.
    cells: Option<&'a Cells>,
    rule: Rule,
    title: &'a str,
    detail: String,
    about: String,
    command: Command,
}

/// Cards in rows, in a list that scrolls. It keeps its height, so a search field stays where it is.
pub fn card_list(ui: &mut Ui, room: Vec2, cards: impl FnOnce(&mut Ui)) {
    ui.set_width(list_width(room));
    let height = room.y.min(440.0);
    egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink(false)
        .show(ui, |ui| ui.horizontal_wrapped(cards));
}

fn list_width(room: Vec2) -> f32 {
    (room.x / 122.0).floor().clamp(1.0, 6.0) * 122.0 + 8.0
}

/// The patterns that work under the present rule come first.
fn built_in_cards<'a>(patterns: &'a [(&'static Entry, Pattern)], bench: &Workbench) -> Vec<Card<'a>> {
    let status = bench.status();
    let card = |(entry, pattern): &'a (&'static Entry, Pattern)| {
        let rule = pattern.header.rule.clone().unwrap_or(Rule::LIFE);
        let claim = entry.claim.to_string();
        let kind = claim.split(',').next().unwrap_or_default();
        let has_familiar_rule = rule == Rule::LIFE || rule == status.cells.rule;
        Card {
            cells: Some(&pattern.cells),
            rule,
            title: entry.name,
            detail: if has_familiar_rule { kind } else { entry.rule }.to_owned(),
            about: format!("{}\n{claim}; {}", entry.about, entry.rule),
            command: Command::Stamp(entry.name),
        }
    };
    let mut cards: Vec<_> = patterns.iter().map(card).collect();
    cards.sort_by_key(|card| {
        (
            card.rule != status.cells.rule,
            Family::of(&card.rule) != status.family,
        )
    });
    cards
}

fn file_card(file: &CollectedFile) -> Card<'_> {
    let preview = file.preview.as_ref();
    let rule = preview.map(|preview| format!("\n{}", preview.rule));
    Card {
        cells: preview.map(|preview| &preview.cells),
        rule: preview.map_or(Rule::LIFE, |preview| preview.rule.clone()),
        title: &file.name,
        detail: file.folder.clone(),
        about: format!("{}\n{}{}", file.name, file.folder, rule.unwrap_or_default()),
        command: Command::Open(file.path.clone()),
    }
}

/// The patterns that contain every word of `search`. An exact title comes first, then the titles that contain it.
fn matching<'a>(mut cards: Vec<Card<'a>>, search: &str) -> Vec<Card<'a>> {
    let plain = |text: &str| text.trim().to_lowercase().replace(['-', '_'], " ");
    let search = plain(search);
    if search.is_empty() {
        return cards;
    }
    cards.retain(|card| {
        let text = plain(&format!("{} {}", card.title, card.about));
        search.split_whitespace().all(|word| text.contains(word))
    });
    cards.sort_by_cached_key(|card| {
        let title = plain(card.title);
        (title != search, !title.contains(&search))
    });
    cards
}

impl Library {
    /// For when the dialog opens.
    pub fn start_afresh(&mut self, bench: &Workbench) {
        self.search.clear();
        self.folder = bench.settings().library_folder.clone();
    }

    /// Says whether Enter was pressed in it.
    fn search_field(&mut self, ui: &mut Ui) -> bool {
        let id = ui.make_persistent_id("search");
        // What is typed before the field has the focus, as in the dialog's first frame, belongs to it too.
        let keys_go_nowhere = ui.memory(|memory| memory.focused().is_none()) || ui.is_sizing_pass();
        if keys_go_nowhere {
            let is_text = |event: &mut egui::Event| matches!(event, egui::Event::Text(_));
            let typed: Vec<_> = ui.input_mut(|input| input.events.extract_if(.., is_text).collect());
            for event in typed {
                if let egui::Event::Text(text) = event {
                    self.search += &text;
                }
            }
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let end = egui::text::CCursor::new(self.search.chars().count());
            state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::one(end)));
            state.store(ui.ctx(), id);
        }
        if keys_go_nowhere && !ui.is_sizing_pass() {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let label = ui.label("Find").id;
        let field = TextEdit::singleline(&mut self.search)
            .id(id)
            .hint_text("a name, a kind or a rule");
        is_entered(&ui.add(field.desired_width(220.0)).labelled_by(label))
    }

    fn tabs(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let shown = std::mem::discriminant(controls.bench.collections().shown());
        for (name, collection) in [
            ("Built in", Collection::BuiltIn),
            ("Golly's", Collection::Golly),
            ("My folder", Collection::Folder(PathBuf::from(self.folder.trim()))),
        ] {
            let response = ui.selectable_label(shown == std::mem::discriminant(&collection), name);
            controls.on_click(response, Command::ShowCollection(collection));
        }
    }

    fn folder_field(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let label = ui.label("Folder").id;
        let field = TextEdit::singleline(&mut self.folder).hint_text("its path, then Enter");
        if is_entered(&ui.add(field.desired_width(f32::INFINITY)).labelled_by(label)) {
            controls.send(Command::ShowCollection(Collection::Folder(
                self.folder.trim().into(),
            )));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, room: Vec2) {
        if self.built_in.is_empty() {
            let patterns = entries().filter_map(|entry| Some((entry, find(entry.name).ok()?)));
            self.built_in.extend(patterns);
        }
        let bench = controls.bench;
        let collections = bench.collections();
        ui.set_width(list_width(room));
        let is_entered = ui.horizontal_wrapped(|ui| {
            let is_entered = self.search_field(ui);
            if !Platform::IS_BROWSER {
                ui.separator();
                self.tabs(ui, controls);
            }
            is_entered
        });
        if matches!(collections.shown(), Collection::Folder(_)) {
            ui.horizontal(|ui| self.folder_field(ui, controls));
        }
        let (cards, if_none) = match (collections.shown(), collections.files()) {
            (Collection::BuiltIn, _) => (built_in_cards(&self.built_in, bench), String::new()),
            (_, None) => (Vec::new(), "Looking…".to_owned()),
            (_, Some(Err(error))) => (Vec::new(), prose(&error.to_string())),
            (_, Some(Ok(files))) => (
                files.iter().map(file_card).collect(),
                "No pattern files here.".to_owned(),
            ),
        };
        let all = cards.len();
        let cards = matching(cards, &self.search);
        if let Some(first) = cards.first().filter(|_| is_entered.inner) {
            controls.send(first.command.clone());
        }
        let room = room - vec2(0.0, 70.0);
        card_list(ui, room, |ui| {
            if cards.is_empty() {
                ui.label(RichText::new(if all == 0 { &if_none } else { "Nothing matches." }).weak());
            }
            for each in &cards {
                let response = card(
                    ui,
                    each.cells.unwrap_or(&Cells::default()),
                    &each.rule,
                    bench.settings().theme,
                    each.title,
                    &each.detail,
                );
                controls.on_click(response.on_hover_text(&each.about), each.command.clone());
            }
        });
        let does = match collections.shown() {
            Collection::BuiltIn => "takes one in hand",
            Collection::Golly | Collection::Folder(_) => "opens one",
        };
        let limit = if all == MOST_COLLECTED_FILES {
            ", the most that are listed"
        } else {
            ""
        };
        note(
            ui,
            format!(
                "{} of {all}{limit}. A click {does}, and Enter the first.",
                cards.len()
            ),
        );
    }
}
