//! An object's name, discoverer, note and soup. These cannot be verified, so they are cleaned and limited.

use dihedra_core::analysis::Kind;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Point, Size, SoupSymmetry};
use dihedra_core::pattern::{Notes, Notice};
use dihedra_core::rule::Rule;

/// Marks a [`Label::position_note`]. Stored notes have it, so it never changes.
const POSITION: &str = " has it at (";

/// An empty text is one that was not given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub name: String,
    pub discoverer: String,
    pub note: String,
    pub recipe: Option<Recipe>,
}

/// A soup on the infinite plane that gives the object. It holds no free text, so its command is safe to paste.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub seed: u64,
    /// The size of the whole soup, after its symmetry has repeated it.
    pub size: Size,
    pub density: f64,
    pub symmetry: SoupSymmetry,
}

impl Label {
    /// In characters. A discoverer's name has the same limit as an object's.
    pub const MAX_NAME: usize = 80;
    pub const MAX_NOTE: usize = 2000;

    /// The label without control characters. Fails if a field is too long or the density is out of range.
    pub fn cleaned(&self) -> Result<Self> {
        let within = |field: &str, text: String, most: usize| match text.chars().count() {
            length if length > most => Err(Error::input(format!(
                "the {field} has {length} characters, and the limit is {most}"
            ))),
            _ => Ok(text),
        };
        if self
            .recipe
            .is_some_and(|recipe| !(0.0..=1.0).contains(&recipe.density))
        {
            return Err(Error::input("a soup's density is from 0 to 1"));
        }
        Ok(Self {
            name: within("name", plain(&self.name).replace('\n', " "), Self::MAX_NAME)?,
            discoverer: within(
                "discoverer",
                plain(&self.discoverer).replace('\n', " "),
                Self::MAX_NAME,
            )?,
            note: within("note", plain(&self.note), Self::MAX_NOTE)?,
            recipe: self.recipe,
        })
    }

    /// The note that says where a search found an object. `soup` names the soup, unless it is the label's recipe.
    pub fn position_note(soup: Option<&str>, at: Point, generation: u64) -> String {
        let soup = soup.unwrap_or("Its soup");
        format!("{soup}{POSITION}{}, {}) in generation {generation}.", at.x, at.y)
    }

    /// Fills empty fields from `other`, except the discoverer: an anonymous find stays anonymous. A note that gives a
    /// position belongs to one soup, so it is never paired with another soup.
    pub(super) fn fill_from(&mut self, other: &Self) {
        if self.name.is_empty() {
            self.name.clone_from(&other.name);
        }
        if !self.note.contains(POSITION) || self.note == other.note {
            self.recipe = self.recipe.or(other.recipe);
        }
        if self.note.is_empty() && (!other.note.contains(POSITION) || self.recipe == other.recipe) {
            self.note.clone_from(&other.note);
        }
    }

    /// Fills empty fields with a pattern file's name, author and comments.
    /// Comments that are too long for a note are cut, and the notice says so.
    pub fn or_from(mut self, notes: &Notes) -> (Self, Option<Notice>) {
        for (own, named) in [
            (&mut self.name, &notes.name),
            (&mut self.discoverer, &notes.author),
        ] {
            if let Some(named) = named.as_ref().filter(|_| own.is_empty()) {
                own.clone_from(named);
            }
        }
        if !self.note.is_empty() {
            return (self, None);
        }
        let comments = notes.comments.iter().filter(|comment| !is_description(comment));
        self.note = plain(&comments.map(String::as_str).collect::<Vec<_>>().join("\n"));
        let Some((end, _)) = self.note.char_indices().nth(Self::MAX_NOTE) else {
            return (self, None);
        };
        self.note.truncate(end);
        let cut = format!(
            "the note has only the first {} characters of the pattern's comments",
            Self::MAX_NOTE
        );
        (self, Some(Notice::new(cut)))
    }

    /// The names of the fields that are set here and differ in `kept`.
    pub fn not_kept_in(&self, kept: &Self) -> Vec<&'static str> {
        let given = self.cleaned().unwrap_or_default();
        let fields = [
            ("name", given.name, &kept.name),
            ("discoverer", given.discoverer, &kept.discoverer),
            ("note", given.note, &kept.note),
        ];
        fields
            .into_iter()
            .filter(|(_, given, kept)| !given.is_empty() && given != *kept)
            .map(|field| field.0)
            .collect()
    }

    pub fn credit(&self) -> &str {
        if self.discoverer.is_empty() {
            "anonymous"
        } else {
            &self.discoverer
        }
    }
}

/// Whether a comment is the line that an entry's own file has above its note, like `still life: xs4_33`.
fn is_description(comment: &str) -> bool {
    comment.split_once(": ").is_some_and(|(object, apgcode)| {
        apgcode.starts_with('x')
            && !apgcode.contains(' ')
            && Kind::ALL.iter().any(|kind| object.starts_with(kind.name()))
    })
}

/// Spaces, the code points that Unicode says to draw as nothing, and the blank of Braille.
fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(u32::from(c),
            0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x2060..=0x2065 | 0x206a..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
            | 0xfff0..=0xfffb | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

/// Keeps line breaks. Other controls, and the marks that reorder the text around them, become U+FFFD.
/// A text with nothing to see is empty.
fn plain(text: &str) -> String {
    if text.chars().all(is_invisible) {
        return String::new();
    }
    let harmless = |c: char| match c {
        '\n' | '\r' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.trim().replace("\r\n", "\n").chars().map(harmless).collect()
}

impl Recipe {
    /// The line that opens this soup.
    pub fn command(self, rule: &Rule) -> String {
        let Self {
            seed, size, density, ..
        } = self;
        let rule = rule.to_string();
        let rule = shlex::try_quote(&rule).unwrap_or_default();
        let symmetry = self.symmetry_name().map(|name| format!(" --symmetry {name}"));
        format!(
            "dihedra --rule {rule} --edges infinite --size {size} --soup {seed} --density {density}{}",
            symmetry.unwrap_or_default()
        )
    }

    pub(super) fn symmetry_name(self) -> Option<String> {
        (self.symmetry != SoupSymmetry::NONE).then(|| self.symmetry.to_string())
    }
}
