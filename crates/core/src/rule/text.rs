//! Rule text: every spelling in, one canonical spelling out. Nothing here reads a file.

use std::fmt;

use super::life_text::MapOrder;
use super::wide::{self, WideRule};
use super::{
    Conversion, Group, LifeRule, MargolusRule, MarkedRule, Marks, RingRule, Rule, XorRule, group, names,
    other_families, table,
};
use crate::error::{Error, Hint, Result};

/// A rule as it was read. A History or Super rule is recognised as one even if it cannot be run.
enum Parsed {
    Marked(LifeRule, Marks),
    Unmarked(Rule),
}

impl Rule {
    /// The rule with this spelling or built-in name. A name that may be a table's fails with
    /// [`Hint::TableFolder`].
    pub fn built_in(text: &str) -> Result<Self> {
        let text = text.trim();
        parse(text).and_then(Parsed::into_rule).map_err(|cause| {
            let shown: String = text.chars().take(60).collect();
            let cut = if shown.len() < text.len() { "..." } else { "" };
            Error::input(format!("the rule `{shown}{cut}` is not supported: {cause}"))
                .with_hint(cause.hint().unwrap_or(Hint::ListRules))
        })
    }

    /// As [`Self::conversion_to`] this rule, from the one with this text, even if that cannot be run.
    pub fn conversion_from(&self, text: &str) -> Option<Conversion> {
        match parse(text.trim()).ok()? {
            Parsed::Marked(life, marks) => Self::Marked(MarkedRule { life, marks }).conversion_to(self),
            Parsed::Unmarked(rule) => rule.conversion_to(self),
        }
    }

    /// The spelling that Golly reads. Whether the cells are relative is left out.
    pub fn golly_text(&self) -> String {
        match self {
            Self::Life(rule) => rule.golly_text(),
            Self::Marked(rule) => marked_text(rule.life, rule.marks, LifeRule::golly_text),
            Self::Wide(rule) => rule.definition.golly_text(),
            Self::Margolus(rule) => rule.to_string(),
            Self::Group(_) | Self::Table(_) | Self::Ring(_) => self.to_string(),
        }
    }

    /// The elementary rule that this one draws down the plane, if it is such a rule.
    pub fn as_wolfram_on_plane(&self) -> Option<u8> {
        self.as_life()?.as_wolfram()
    }

    /// An elementary rule becomes Golly's, which draws each generation below the last. Any other is unchanged.
    pub fn off_the_ring(&self) -> Result<Self> {
        match self.as_ring() {
            Some(RingRule::Elementary(number)) => Self::built_in(&format!("W{number}/plane")),
            Some(RingRule::Xor(_)) | None => Ok(self.clone()),
        }
    }
}

impl Parsed {
    fn into_rule(self) -> Result<Rule> {
        Ok(match self {
            Self::Marked(life, marks) => Rule::Marked(MarkedRule::new(life, marks)?),
            Self::Unmarked(Rule::Life(life)) => Rule::Life(life.plain()),
            Self::Unmarked(rule) => rule,
        })
    }
}

/// Whether `text` says what the rule is, as `B3/S23` and `LifeHistory` do, so that no table can take it as a name.
pub(super) fn defines_a_rule(text: &str) -> bool {
    let is_bare = |marks: Marks| marks.name().eq_ignore_ascii_case(text.trim());
    is_spelling(text)
        || !Marks::ALL.into_iter().any(is_bare) && matches!(parse(text.trim()), Ok(Parsed::Marked(..)))
}

/// `text` without `ending`, in any case.
pub(super) fn without_ending<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    let (start, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(start)
}

/// Reads a rule, which may be followed by another text for it in brackets, as in `B3/S23 (Life)`.
fn parse(text: &str) -> Result<Parsed> {
    let whole = parse_with_endings(text);
    let halves = text.strip_suffix(')').and_then(|text| text.split_once(" ("));
    let Some((first, second)) = halves.filter(|_| whole.is_err()) else {
        return whole;
    };
    let Ok(other) = parse_with_endings(second) else {
        return whole;
    };
    let rule = parse_with_endings(first.trim_end())?;
    match [rule.into_rule()?, other.into_rule()?] {
        [first, second] if first != second => Err(Error::input(format!(
            "it gives two different rules, {first} and {second}"
        ))),
        _ => parse_with_endings(first.trim_end()),
    }
}

/// Reads a name or a spelling, with any `/relative`, `History` or `Super` after it.
fn parse_with_endings(text: &str) -> Result<Parsed> {
    if let Some(base) = without_ending(text, "/relative") {
        return relative(&parse_unmarked(base, MapOrder::OfLife)?).map(Parsed::Unmarked);
    }
    let unmarked = parse_unmarked(text, MapOrder::OfLife);
    let base = |marks: Marks| {
        let base = without_ending(text, marks.name())?;
        // LifeViewer leaves out the name of Life.
        Some((if base.is_empty() { "Life" } else { base }, marks))
    };
    match Marks::ALL
        .into_iter()
        .find_map(base)
        .filter(|_| unmarked.is_err())
    {
        Some((base, marks)) => match parse_unmarked(base, MapOrder::Reading)?.as_life() {
            Some(life) if life.states == 2 => Ok(Parsed::Marked(life.against_a_full_background(), marks)),
            _ => Err(Error::input(format!(
                "{} goes after a rule of two states on the eight neighbours",
                marks.name()
            ))),
        },
        None if without_ending(text, "Investigator").is_some() => {
            Err(Error::input("it is one of Golly's Investigator rules"))
        }
        None => unmarked.map(Parsed::Unmarked),
    }
}

fn relative(rule: &Rule) -> Result<Rule> {
    Some(rule.relative())
        .filter(Rule::is_relative)
        .ok_or_else(|| Error::input("`/relative` goes after a rule with B0 and two states"))
}

fn parse_unmarked(text: &str, order: MapOrder) -> Result<Rule> {
    let text = names::rule_named(text)?.unwrap_or(text);
    table::built_in(text).map_or_else(|| parse_spelling(text, order), |table| Ok(Rule::Table(table)))
}

/// Whether `text` writes a rule out, and is no name. `Q8` and `Z2xZ4` are names, which a user's table can take.
fn is_spelling(text: &str) -> bool {
    let is_name = |group: &Group| matches!(group, Group::Other(_)) || !text.starts_with(['D', 'd', 'Z', 'z']);
    parse_spelling(text, MapOrder::OfLife)
        .is_ok_and(|rule| text.contains('/') || !rule.as_group().is_some_and(|rule| is_name(&rule.group)))
}

fn parse_spelling(written: &str, order: MapOrder) -> Result<Rule> {
    let joined: String = written.split_whitespace().collect();
    let text = joined.to_ascii_lowercase();
    if text.is_empty() {
        return Err(Error::input("it is empty"));
    }
    if text.contains(':') {
        return Err(Error::input("a suffix after `:` names a grid").with_hint(Hint::GridApartFromRule));
    }
    other_families::check(&text)?;
    if joined.starts_with("MAP") || text.starts_with("map") && text.len() >= 25 {
        return LifeRule::from_map(&joined[3..], order).map(Rule::Life);
    }
    if let Some(rule) = MargolusRule::parse(&text) {
        return rule.map(Rule::Margolus);
    }
    if let Some(definition) = wide::parse(&text) {
        let definition = definition?;
        return Ok(match definition.as_range_one() {
            Some(life) => Rule::Life(life),
            None => Rule::Wide(WideRule::new(definition)),
        });
    }
    if let Some(xor) = text.strip_prefix("xor") {
        return xor_ring(xor.trim_start_matches(['-', '_']));
    }
    if let Some(parsed) = elementary(&text) {
        return parsed;
    }
    if let Some(rule) = group::parse(&text) {
        return rule.map(Rule::Group);
    }
    check_is_counts(&text)?;
    // In `B2/S23C4` the C could be Hensel's letter or the number of states.
    if let Some((before, after)) = written.rsplit_once('C')
        && is_number(after)
        && before.ends_with(|c: char| c.is_ascii_digit())
    {
        return Err(Error::input(format!(
            "write `/C{after}` for a number of states, or a small `c` for Hensel's letter"
        )));
    }
    LifeRule::from_counts(&text).map(Rule::Life)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn elementary(text: &str) -> Option<Result<Rule>> {
    let on_plane = text.strip_suffix("/plane");
    let text = on_plane.unwrap_or(text);
    let number = text
        .strip_prefix('w')
        .or(text.strip_prefix("rule"))
        .filter(|n| is_number(n))?;
    Some(match number.parse() {
        Ok(number) if on_plane.is_some() => LifeRule::wolfram(number).map(Rule::Life),
        Ok(number) => Ok(Rule::Ring(RingRule::Elementary(number))),
        Err(_) => Err(Error::input("elementary rules go from W0 to W255")),
    })
}

/// Refuses what is no list of counts. It may be a table's name, or a notation of some other program's.
fn check_is_counts(text: &str) -> Result<()> {
    let after_letter = text.strip_prefix(['b', 's', 'g']).unwrap_or(text);
    // This tells names such as `BBM-Margolus` from counts such as `BS`.
    let is_word = text.chars().take_while(char::is_ascii_alphabetic).count() > 2;
    let starts_as_counts = after_letter.starts_with(|c: char| c.is_ascii_digit() || "/_sb".contains(c));
    // The separators, the letters of a rule's parts and neighbourhoods, and Hensel's and Callahan's letters.
    let is_known = |c: char| c.is_ascii_digit() || "/_-bsghvaceijknqrtwyzomp".contains(c);
    if starts_as_counts && !is_word && text.chars().all(is_known) {
        return Ok(());
    }
    let cause = "it is no known name or spelling, and no table of that name was found";
    Err(Error::input(cause).with_hint(Hint::TableFolder))
}

fn xor_ring(name: &str) -> Result<Rule> {
    let xor = XorRule::ALL
        .into_iter()
        .find(|xor| xor.name().eq_ignore_ascii_case(name));
    let xor = xor.ok_or_else(|| Error::input("the XOR rings are XOR-1L, XOR-1R, XOR-2L and XOR-2R"))?;
    Ok(Rule::Ring(RingRule::Xor(xor)))
}

impl XorRule {
    fn name(self) -> &'static str {
        match self {
            Self::OneLeft => "1L",
            Self::OneRight => "1R",
            Self::TwoLeft => "2L",
            Self::TwoRight => "2R",
        }
    }
}

fn marked_text(life: LifeRule, marks: Marks, spelling: fn(LifeRule) -> String) -> String {
    let base = spelling(life.mirrored_for_map());
    format!(
        "{}{}",
        if base == "B3/S23" { "Life" } else { &base },
        marks.name()
    )
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relative = if self.is_relative() { "/relative" } else { "" };
        let text = match self {
            Self::Life(rule) => rule.to_string(),
            Self::Marked(rule) => marked_text(rule.life, rule.marks, |life| life.to_string()),
            Self::Table(table) => table.name().to_owned(),
            Self::Wide(rule) => format!("{}{relative}", rule.definition),
            Self::Margolus(rule) => format!("{rule}{relative}"),
            Self::Group(rule) => rule.to_string(),
            Self::Ring(RingRule::Xor(xor)) => format!("XOR-{}", xor.name()),
            Self::Ring(RingRule::Elementary(number)) => format!("W{number}"),
        };
        f.pad(&text)
    }
}
