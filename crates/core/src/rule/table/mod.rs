//! Golly's `.rule` files: a table of transitions or a decision tree, with the states' names and colours.
//!
//! A table is run as a decision diagram. Where that would be huge, as when cells copy one of many states from a
//! neighbour, each cell is matched against the transitions instead, 32 at a time. Matching is slower, so the more
//! transitions there are, the longer a diagram is tried for.

mod build;
mod diagram;
mod images;
mod lookup;
mod masks;
mod places;
mod sections;
mod store;
mod transitions;
mod tree;
mod von_neumann;

use std::cell::OnceCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

pub use diagram::Diagram;
pub use lookup::Lookup;
pub use masks::Masks;
use sections::line;
pub(super) use sections::section_text;
pub use store::TableStore;
pub use transitions::Transitions;
pub use tree::Tree;
pub use von_neumann::VonNeumann;

use super::{Lattice, Orientation, Symmetries};
use crate::error::{Error, Result};
use crate::memory::MemoryLimit;

/// The rule as its file gives it.
pub enum Definition {
    Transitions(Transitions),
    Tree(Tree),
    /// These have no file, here or in Golly.
    VonNeumann(VonNeumann),
}

/// Tables are equal if their texts are.
pub struct RuleTable {
    name: String,
    text: String,
    pub definition: Definition,
    /// The same rule, in the form that is fast to run.
    pub lookup: Lookup,
    /// By state, where the file gives them.
    pub(super) colours: Vec<Option<[u8; 3]>>,
    pub(super) state_names: Vec<Option<String>>,
    /// They are slow to work out, and most runs never need them.
    symmetries: OnceLock<Symmetries>,
}

impl RuleTable {
    /// The longest file, in bytes.
    pub const LONGEST: usize = 12 << 20;

    pub fn too_long() -> Error {
        Error::input(format!(
            "a rule's file can be at most {} MiB",
            Self::LONGEST >> 20
        ))
    }

    fn parse(text: String, first_line: i64, limit: MemoryLimit) -> Result<Self> {
        let name = Self::name_in(&text).ok_or_else(|| {
            Error::input("a rule's file starts with @RULE and its name").at(line(first_line))
        })?;
        if !Self::is_name(name) {
            let cause = "a rule's name is up to 200 letters, digits and the signs - _ + . ' ( )";
            return Err(Error::input(cause).at(line(first_line)));
        }
        let section = |names: &[&str]| sections::find(&text, names, first_line);
        let (definition, lookup) = match section(&["@TABLE", "@TREE"]) {
            Some(section) if section.name.eq_ignore_ascii_case("@TABLE") => {
                let transitions = Transitions::parse(&section)?;
                let lookup = Lookup::of(&transitions, limit).map_err(|error| error.at(line(section.line)))?;
                (Definition::Transitions(transitions), lookup)
            }
            Some(section) => {
                let tree = Tree::parse(&section)?;
                let lookup = Lookup::Diagram(tree.diagram());
                (Definition::Tree(tree), lookup)
            }
            None => return Err(Error::input("it has neither a @TABLE nor a @TREE")),
        };
        Ok(Self {
            name: name.into(),
            colours: sections::colours(section(&["@COLORS", "@COLOURS"]), lookup.states()),
            state_names: sections::state_names(section(&["@NAMES"]), lookup.states()),
            text,
            definition,
            lookup,
            symmetries: OnceLock::new(),
        })
    }

    fn of_von_neumann(rule: VonNeumann) -> Arc<Self> {
        let states = 0..rule.states() as u8;
        Arc::new(Self {
            name: format!("{rule:?}"),
            text: format!("@RULE {rule:?}"),
            definition: Definition::VonNeumann(rule),
            lookup: Lookup::Diagram(rule.diagram()),
            colours: states.clone().map(VonNeumann::colour_of).map(Some).collect(),
            state_names: states.map(VonNeumann::name_of).map(Some).collect(),
            symmetries: OnceLock::new(),
        })
    }

    /// The name that follows `@RULE`, if the text starts so.
    pub fn name_in(text: &str) -> Option<&str> {
        let mut words = text.lines().next()?.split_whitespace();
        words
            .next()
            .filter(|word| word.eq_ignore_ascii_case("@RULE"))
            .and(words.next())
    }

    /// Whether the text of a `.rule` file has a `@TABLE` or a `@TREE`.
    pub fn has_transitions(text: &str) -> bool {
        ["@TABLE", "@TREE"]
            .into_iter()
            .any(|section| section_text(text, section).is_some())
    }

    /// Whether a table can have this name. None has a folder's separator in it.
    pub fn is_name(text: &str) -> bool {
        (1..=200).contains(&text.len())
            && !text.starts_with('.')
            && text.chars().all(|c| c.is_alphanumeric() || "-_+.'()".contains(c))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole file, which reads back as this table unless that is built in.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether every copy of Dihedra has it.
    pub fn is_built_in(&self) -> bool {
        built_in(&self.name).is_some_and(|table| *table == *self)
    }

    /// A tree cannot say that it is meant for hexagons, but it then reads exactly their six neighbours.
    pub(super) fn lattice(&self) -> Lattice {
        let inputs = match &self.definition {
            Definition::Transitions(transitions) => transitions.inputs,
            Definition::Tree(_) | Definition::VonNeumann(_) => self.lookup.inputs(),
        };
        match inputs.len() == 7 && !inputs.contains(&2) && !inputs.contains(&6) {
            true => Lattice::Hexagons,
            false => Lattice::Squares,
        }
    }

    pub(super) fn symmetries(&self) -> Symmetries {
        let full_diagram = OnceCell::new();
        let has = |turn: Orientation| match (&self.definition, &self.lookup) {
            (Definition::Transitions(transitions), _) if transitions.declares(turn) => true,
            (_, Lookup::Diagram(diagram)) => diagram.is_unchanged_by(turn),
            // Only a diagram can prove a symmetry. Objects' names depend on that, so the memory budget has no say.
            (Definition::Transitions(transitions), lookup) if !lookup.is_seen_to_break(turn, transitions) => {
                let diagram = full_diagram.get_or_init(|| build::diagram_of(transitions, 1.0, usize::MAX));
                diagram
                    .as_ref()
                    .is_some_and(|diagram| diagram.is_unchanged_by(turn))
            }
            _ => false,
        };
        *(self.symmetries).get_or_init(|| Symmetries::passing(self.lattice(), has))
    }
}

pub(super) fn built_in(name: &str) -> Option<Arc<RuleTable>> {
    fn table(text: &str) -> Arc<RuleTable> {
        (TableStore::default().table(text, 1, MemoryLimit::NONE)).expect("a built-in table is valid")
    }
    static WIREWORLD: LazyLock<Arc<RuleTable>> = LazyLock::new(|| table(include_str!("WireWorld.rule")));
    static ANT: LazyLock<Arc<RuleTable>> = LazyLock::new(|| table(include_str!("Langtons-Ant.rule")));
    static VON_NEUMANN: [OnceLock<Arc<RuleTable>>; 3] = [const { OnceLock::new() }; 3];
    let von_neumann =
        |rule: VonNeumann| VON_NEUMANN[rule as usize].get_or_init(|| RuleTable::of_von_neumann(rule));
    match name {
        "JvN29" => Some(von_neumann(VonNeumann::JvN29).clone()),
        "Nobili32" => Some(von_neumann(VonNeumann::Nobili32).clone()),
        "Hutton32" => Some(von_neumann(VonNeumann::Hutton32).clone()),
        "WireWorld" => Some(WIREWORLD.clone()),
        "Langtons-Ant" => Some(ANT.clone()),
        _ => None,
    }
}

impl PartialEq for RuleTable {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}

impl Eq for RuleTable {}

impl Hash for RuleTable {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl fmt::Debug for RuleTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RuleTable({})", self.name)
    }
}
