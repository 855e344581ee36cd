//! Reads a form's fields as a submission, and decides what the visitor must see before it is stored.
//!
//! No visitor can change an entry. So whatever they did not type themselves is first shown on a review page.
//! These fields keep track of that:
//! - `object` is the apgcode on an offer's button. It takes the pattern's place.
//! - `reviewed` is a checksum of the pattern and the rule that the review page showed.
//! - `filled-name` and the like repeat what the review page put in a field. While a field still has that text, it
//!   belongs to the reviewed pattern, and is cleared when another is pasted.

use dihedra_core::Context;
use dihedra_core::error::Error;
use dihedra_core::rule::Rule;

use super::fields::Fields;
use super::site::LIMITS;
use crate::{Entry, Label, Offer, Pasted, Verified};

/// The fields that a review page can fill.
pub const FILLED: [&str; 4] = ["rule", "name", "discoverer", "note"];
const MOST_OFFERS: usize = 12;

/// An object that passed its run.
pub struct Draft {
    pub verified: Verified,
    /// Whether it may be stored only after the visitor has seen the review page.
    pub needs_review: bool,
    /// What the label's fields hold.
    typed: Label,
    /// `typed`, with its blanks filled from the pattern's text.
    label: Label,
    /// What the review page says about the pattern.
    remarks: Vec<String>,
    /// Whether the text has more than the object, such as a second pattern.
    has_unused_parts: bool,
}

impl Draft {
    /// On an error, `fields` has the messages, and the objects that the pattern settles into are returned.
    pub fn read(fields: &mut Fields) -> Result<Self, Vec<Offer>> {
        let is_reviewed = fields.value("reviewed") == checksum(fields);
        let mut remarks = Vec::new();
        if !is_reviewed && !fields.value("reviewed").is_empty() {
            clear_filled(fields);
            // The filled fields have been cleared, so a new review is needed even if the visitor goes back to the first
            // pattern.
            fields.set("reviewed", "changed");
            remarks.push("the pattern or its rule has changed, so look it over again".into());
        }
        if !fields.value("object").is_empty() {
            take_offer(fields).ok_or_else(Vec::new)?;
            remarks =
                vec!["this is one object that your pattern leaves. Back shows the whole pattern".into()];
        }
        let (Some(pasted), Some(typed)) = (pasted(fields), typed_label(fields)) else {
            return Err(Vec::new());
        };
        // A field that the visitor cleared on the review page stays clear.
        let mut label = typed.clone();
        let mut has_unused_parts = false;
        if !is_reviewed {
            let cut;
            (label, cut) = label.or_from(&pasted.notes);
            has_unused_parts = !pasted.notices.is_empty();
            let notices = pasted.notices.iter().chain(&cut);
            remarks.extend(notices.map(|notice| notice.to_string().replace("the pattern: ", "")));
            let comments = Label::default().or_from(&pasted.notes).0.note;
            if !comments.is_empty() && !typed.note.is_empty() {
                remarks.push("your note takes the place of the pattern's comments".into());
            }
        }
        let needs_review = !remarks.is_empty()
            || (&label.discoverer, &label.note) != (&typed.discoverer, &typed.note)
            || label.cleaned().is_err();
        // A name from the text can be too long. The review page lets the visitor shorten it.
        let checked = if needs_review { &typed } else { &label };
        match pasted.submission(checked.clone()).verify(LIMITS) {
            Ok(verified) => Ok(Self {
                verified,
                needs_review,
                typed,
                label,
                remarks,
                has_unused_parts,
            }),
            Err(rejection) => {
                let mut rejection = rejection.with_notices(&pasted.notices);
                fields.say("pattern", rejection.error);
                // Objects with no common name come first, because they are likelier to be discoveries.
                rejection.offers.sort_by_key(|offer| offer.name.is_some());
                rejection.offers.truncate(MOST_OFFERS);
                Err(rejection.offers)
            }
        }
    }

    /// Turns `fields` into the review page's.
    pub fn show_for_review(mut self, fields: &mut Fields) {
        if !self.remarks.is_empty() {
            fields.say("pattern", self.remarks.join("; "));
        }
        for ((key, typed), (_, filled)) in texts(&mut self.typed).into_iter().zip(texts(&mut self.label)) {
            if filled != typed {
                fill(fields, key, filled);
                fields.say(
                    key,
                    "taken from the pattern's text; keep it, change it or clear it",
                );
            }
        }
        fields.set("reviewed", checksum(fields));
    }

    /// Says in `fields` what the visitor gave that a known entry does not have. Returns whether there was any such
    /// thing, apart from the discoverer.
    pub fn show_unsaved(self, entry: &Entry, fields: &mut Fields) -> bool {
        if self.has_unused_parts {
            fields.say("pattern", self.remarks.join("; "));
        }
        let mut unsaved = self.label.not_kept_in(&entry.label);
        unsaved.retain(|&key| key != "discoverer");
        for &key in &unsaved {
            match fields.value(key).trim().is_empty() {
                true => fields.say(key, format_args!("the {key} in the pattern's text was not saved")),
                false => fields.say(key, format_args!("this {key} was not saved")),
            }
        }
        self.has_unused_parts || !unsaved.is_empty()
    }
}

fn checksum(fields: &Fields) -> String {
    let text = [fields.value("rule"), fields.value("pattern")].join("\n");
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

fn texts(label: &mut Label) -> [(&'static str, &mut String); 3] {
    [
        ("name", &mut label.name),
        ("discoverer", &mut label.discoverer),
        ("note", &mut label.note),
    ]
}

fn fill(fields: &mut Fields, key: &str, text: &str) {
    fields.set(key, text);
    fields.set(&format!("filled-{key}"), text);
}

/// Empties the fields that still have what a review page put there.
fn clear_filled(fields: &mut Fields) {
    for key in FILLED {
        let filled_key = format!("filled-{key}");
        // A browser changes the line breaks in a field.
        let [now, filled] = [key, &filled_key].map(|key| fields.value(key).replace(['\r', '\n'], ""));
        if now == filled {
            fields.set(key, "");
        }
        fields.set(&filled_key, "");
    }
}

/// Puts the offered object in the pattern's place, under the pattern's rule.
fn take_offer(fields: &mut Fields) -> Option<()> {
    let rule = pasted(fields)?.rule;
    if fields.value("rule").trim().is_empty() && rule != Rule::LIFE {
        fill(fields, "rule", &rule.to_string());
    }
    fields.set("pattern", fields.value("object").to_owned());
    let name = fields.value("name").trim().to_owned();
    if !name.is_empty() {
        fields.set("name", "");
        fields.say(
            "name",
            format_args!("cleared, because “{name}” named the whole pattern"),
        );
    }
    if !fields.value("note").trim().is_empty() {
        fields.say(
            "note",
            "written for the whole pattern; keep it, change it or clear it",
        );
    }
    Some(())
}

/// Says an error beside its field.
fn beside<T>(fields: &mut Fields, key: &'static str, result: Result<T, Error>) -> Option<T> {
    result.map_err(|error| fields.say(key, error)).ok()
}

fn pasted(fields: &mut Fields) -> Option<Pasted> {
    let rule = Some(fields.value("rule").trim()).filter(|rule| !rule.is_empty());
    let rule = rule.map(Rule::built_in).transpose();
    let rule = beside(fields, "rule", rule)?;
    let pasted = Pasted::read(
        fields.value("pattern"),
        rule,
        &Context::default().without_tables(),
    );
    beside(fields, "pattern", pasted)
}

/// Each field is checked alone, so that each error stands beside its own.
fn typed_label(fields: &mut Fields) -> Option<Label> {
    let mut label = Label::default();
    let mut is_sound = true;
    for index in 0..3 {
        let mut tried = label.clone();
        let (key, text) = &mut texts(&mut tried)[index];
        **text = fields.value(key).into();
        let key = *key;
        match beside(fields, key, tried.cleaned()) {
            Some(cleaned) => label = cleaned,
            None => is_sound = false,
        }
    }
    is_sound.then_some(label)
}
