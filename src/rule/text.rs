//! Rule text: every spelling in, one canonical spelling out.

use std::fmt;
use std::str::FromStr;

use super::{Counts, Group, GroupRule, LifeRule, Neighbourhoods, RingRule, Rule, XorRule, hensel, presets};
use crate::error::{Error, Hint, Result};

/// A rule's canonical text. Reading one interns no table, so it suits text that is only compared or shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleName(String);

/// A rule as it was read, before its tables are interned.
enum Parsed {
    Life(LifeTables),
    WithoutTables(Rule),
}

struct LifeTables {
    birth: Neighbourhoods,
    survival: Neighbourhoods,
    states: u16,
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, |parsed| match parsed {
            Parsed::Life(tables) => Ok(Self::Life(LifeRule {
                birth: tables.birth.interned_within_limit()?,
                survival: tables.survival.interned_within_limit()?,
                states: tables.states,
            })),
            Parsed::WithoutTables(rule) => Ok(rule),
        })
    }
}

impl FromStr for RuleName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, |parsed| match parsed {
            Parsed::Life(tables) => Ok(Self(tables.to_string())),
            Parsed::WithoutTables(rule) => Ok(rule.into()),
        })
    }
}

impl From<Rule> for RuleName {
    fn from(rule: Rule) -> Self {
        Self(rule.to_string())
    }
}

/// Parses a name or a spelling, and hands it to `finish`. Any error quotes the text.
fn read<T>(text: &str, finish: impl FnOnce(Parsed) -> Result<T>) -> Result<T> {
    let text = text.trim();
    parse(presets::rule_named(text).unwrap_or(text))
        .and_then(finish)
        .map_err(|cause| {
            let shown: String = text.chars().take(60).collect();
            let cut = if shown.len() < text.len() { "..." } else { "" };
            Error::input(format!("the rule `{shown}{cut}` is not supported: {cause}"))
                .with_hint(cause.hint().unwrap_or(Hint::ListRules))
        })
}

fn parse(written: &str) -> Result<Parsed> {
    let text: String = written
        .split_whitespace()
        .collect::<String>()
        .to_ascii_lowercase();
    if text.is_empty() {
        return Err(Error::input("it is empty"));
    }
    if text.contains(':') {
        return Err(Error::input("a suffix after `:` names a grid").with_hint(Hint::GridApartFromRule));
    }
    if let Some(xor) = text.strip_prefix("xor") {
        return xor_ring(xor.trim_start_matches(['-', '_'])).map(Parsed::WithoutTables);
    }
    if let Some(number) = text
        .strip_prefix('w')
        .or(text.strip_prefix("rule"))
        .filter(|n| is_number(n))
    {
        let number = number
            .parse()
            .map_err(|_| Error::input("elementary rules go from W0 to W255"))?;
        return Ok(Parsed::WithoutTables(Rule::Ring(RingRule::Elementary(number))));
    }
    let (head, counts) = text
        .split_once(['/', '_'])
        .map_or((&*text, None), |(head, rest)| (head, Some(rest)));
    if let Some(rotations) = head.strip_prefix(['d', 'z']).filter(|n| is_number(n)) {
        return group_rule(head.starts_with('d'), rotations, counts).map(Parsed::WithoutTables);
    }
    if let Some(cause) = foreign_family(&text) {
        return Err(Error::input(cause));
    }
    // In `B2/S23C4` the C could be Hensel's letter or the number of states.
    if let Some((before, after)) = written.rsplit_once('C')
        && is_number(after)
        && before.ends_with(|c: char| c.is_ascii_digit())
    {
        return Err(Error::input(format!(
            "write `/C{after}` for a number of states, or a small `c` for Hensel's letter"
        )));
    }
    life_rule(&text).map(Parsed::Life)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Recognises what other programs run and Dihedra does not, so that the refusal can name it.
fn foreign_family(text: &str) -> Option<&'static str> {
    let after_digit = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || "/_sb".contains(c));
    let is_counts = after_digit(text.strip_prefix(['b', 's', 'g']).unwrap_or(text)) && !is_word(text);
    if text.starts_with("map") && text.len() >= 9 {
        Some("it is a MAP rule; an isotropic one can be written in Hensel's notation")
    } else if text.contains(',') && text.starts_with('r') {
        Some("it is a Larger than Life rule, and only the eight nearest neighbours can count")
    } else if !is_counts {
        Some("it is no known name or spelling, and rule tables are not loaded")
    } else if text.ends_with('h') {
        Some("it has a hexagonal neighbourhood")
    } else {
        None
    }
}

/// Tells names such as `BBM-Margolus` from counts such as `BS`.
fn is_word(text: &str) -> bool {
    text.chars().take_while(char::is_ascii_alphabetic).count() > 2
}

fn xor_ring(name: &str) -> Result<Rule> {
    let xor = XorRule::ALL
        .into_iter()
        .find(|xor| xor.name().eq_ignore_ascii_case(name));
    let xor = xor.ok_or_else(|| Error::input("the XOR rings are XOR-1L, XOR-1R, XOR-2L and XOR-2R"))?;
    Ok(Rule::Ring(RingRule::Xor(xor)))
}

fn group_rule(dihedral: bool, rotations: &str, counts: Option<&str>) -> Result<Rule> {
    let group = match rotations.parse() {
        Ok(rotations @ 2..=8) if dihedral => Group::Dihedral(rotations),
        Ok(rotations @ 2..=16) if !dihedral => Group::Cyclic(rotations),
        _ => return Err(Error::input("the groups are D2 to D8 and Z2 to Z16")),
    };
    let Some(counts) = counts else {
        return Ok(Rule::Group(GroupRule::standard(group)));
    };
    let rule = life_rule(counts)?;
    match (rule.birth.as_counts(), rule.survival.as_counts(), rule.states) {
        (Some(birth), Some(survival), 2) => Ok(Rule::Group(GroupRule {
            group,
            birth,
            survival,
        })),
        _ => Err(Error::input(
            "a group takes plain birth and survival counts, as in D4/B3/S23",
        )),
    }
}

fn life_rule(text: &str) -> Result<LifeTables> {
    let (text, von_neumann) = text.strip_suffix('v').map_or((text, false), |text| (text, true));
    let (halves, states) = split_states(text);
    let states = match states.parse() {
        Ok(states @ 2..=256) => states,
        _ => {
            return Err(Error::input(
                "the number of states goes from 2 to 256, as in B2/S/C3",
            ));
        }
    };
    let (birth, survival) = split_halves(halves)?;
    let half = if von_neumann { side_counts } else { hensel::parse };
    Ok(LifeTables {
        birth: half(birth)?,
        survival: half(survival)?,
        states,
    })
}

/// Takes the number of states off `b2/s/c3`, `/2/3` or `g3b2s`.
fn split_states(text: &str) -> (&str, &str) {
    if let Some(rest) = text.strip_prefix('g') {
        let (states, halves) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        return (halves.strip_prefix(['/', '_']).unwrap_or(halves), states);
    }
    match text.rsplit_once(['/', '_']) {
        Some((halves, last))
            if halves.contains(['/', '_']) || halves.contains('b') && halves.contains('s') =>
        {
            (halves, last.strip_prefix(['c', 'g']).unwrap_or(last))
        }
        _ => (text, "2"),
    }
}

/// Birth and survival. With neither marked by its letter, survival comes first.
fn split_halves(text: &str) -> Result<(&str, &str)> {
    let second_mark = text.rfind(['b', 's']).filter(|&at| at > 0);
    let (first, second) = match (text.split_once(['/', '_']), second_mark) {
        (Some(halves), _) => halves,
        (None, Some(at)) => text.split_at(at),
        (None, None) if text.starts_with(['b', 's']) => (text, ""),
        (None, None) => return Err(Error::input("it needs birth and survival counts, as in B3/S23")),
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first {
        (first, second)
    } else {
        (second, first)
    };
    let (birth, survival) = (
        birth.strip_prefix('b').unwrap_or(birth),
        survival.strip_prefix('s').unwrap_or(survival),
    );
    if [birth, survival]
        .iter()
        .any(|half| half.contains(['b', 's', '/', '_']))
    {
        return Err(Error::input("it needs one B part and one S part, as in B3/S23"));
    }
    Ok((birth, survival))
}

/// A von Neumann rule counts the four side neighbours, which makes it an isotropic rule like any other.
fn side_counts(text: &str) -> Result<Neighbourhoods> {
    let counts: Option<Counts> = text.chars().map(|digit| digit.to_digit(5)).collect();
    let counts = counts.ok_or_else(|| Error::input("von Neumann counts go from 0 to 4, with no letters"))?;
    Ok((0..=u8::MAX)
        .filter(|arrangement| counts.contains((arrangement & hensel::SIDES).count_ones()))
        .collect())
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

impl fmt::Display for LifeTables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "B{}/S{}", self.birth, self.survival)?;
        match self.states {
            2 => Ok(()),
            states => write!(f, "/C{states}"),
        }
    }
}

impl fmt::Display for RuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match *self {
            Self::Life(rule) => LifeTables {
                birth: *rule.birth,
                survival: *rule.survival,
                states: rule.states,
            }
            .to_string(),
            Self::Group(rule) if rule == GroupRule::standard(rule.group) => rule.group.to_string(),
            Self::Group(GroupRule {
                group,
                birth,
                survival,
            }) => {
                format!("{group}/{}", Self::Life(LifeRule::totalistic(birth, survival)))
            }
            Self::Ring(RingRule::Xor(xor)) => format!("XOR-{}", xor.name()),
            Self::Ring(RingRule::Elementary(number)) => format!("W{number}"),
        };
        f.pad(&text)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dihedral(rotations) => write!(f, "D{rotations}"),
            Self::Cyclic(rotations) => write!(f, "Z{rotations}"),
        }
    }
}
