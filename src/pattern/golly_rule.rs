//! A rule as files hold it: spelt so that Golly reads it, with the grid after a colon (`B3/S23:T64,48`).

use super::message::quoted;
use super::model::{Header, ReadOptions};
use crate::error::{Error, Hint, Result};
use crate::grid::{Size, Space};
use crate::rule::{RingRule, Rule};

#[derive(Clone, Copy, Default)]
pub struct FileRule {
    pub rule: Option<Rule>,
    pub space: Option<Space>,
    /// The states are marks on a two-state rule, as in LifeHistory, and the odd ones are alive.
    pub marked: bool,
}

impl FileRule {
    pub fn parse(text: &str, options: &ReadOptions) -> Result<Self> {
        let (name, suffix) = text
            .split_once(':')
            .map_or((text, None), |(name, suffix)| (name, Some(suffix)));
        let name = name.trim();
        let unmarked = ["history", "super"].iter().find_map(|ending| {
            let (base, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            let base = base
                .parse::<Rule>()
                .ok()
                .filter(|rule| rule.as_life().is_some_and(|life| life.states == 2));
            base.filter(|_| end.eq_ignore_ascii_case(ending))
        });
        let rule = match options.rule.or(unmarked) {
            None if !name.is_empty() => Some(name.parse()?),
            rule => rule,
        };
        let space = match suffix.map(parse_suffix).transpose() {
            Err(_) if options.ignore_edges => suffix.and_then(plain_torus),
            space => space?,
        };
        let on_ring = matches!(space, Some(Space::Torus(Size { height: 1, .. })));
        if let Some(rule) = rule
            && let Some(RingRule::Elementary(_)) = rule.as_ring()
            && !(on_ring || options.rule.is_some() || options.ignore_edges)
        {
            return Err(Error::input(format!(
                "the rule `{name}` is not supported on a plane, where Golly draws each generation below the last; \
                 {rule} runs on a ring, written like {rule}:T249,1"
            )));
        }
        Ok(Self {
            rule,
            space,
            marked: unmarked.is_some(),
        })
    }

    /// The state that a file's `state` stands for.
    pub fn state(&self, state: u32) -> Result<u8> {
        let rule = self.rule.unwrap_or(Rule::LIFE);
        if self.marked {
            return Ok(state as u8 & 1);
        }
        if state >= u32::from(rule.states()) {
            let problem = format!("state {state}, where {rule} has 0 to {}", rule.states() - 1);
            return Err(match self.rule {
                Some(_) => Error::input(problem),
                None => Error::input(problem + "; the file names no rule").with_hint(Hint::NameTheRule),
            });
        }
        Ok(state as u8)
    }
}

/// The torus with the sides of some other surface, such as `K8*,8` or `T30+7,20`.
fn plain_torus(suffix: &str) -> Option<Space> {
    let sides = suffix
        .trim()
        .get(1..)?
        .split(',')
        .filter_map(|side| side.split(['*', '+', '-']).next());
    parse_suffix(&format!("T{}", sides.collect::<Vec<_>>().join(","))).ok()
}

fn parse_suffix(suffix: &str) -> Result<Space> {
    let refuse = |what: &str| {
        Error::input(format!(
            "the edges {} are not supported: {what}",
            quoted(&format!(":{suffix}"))
        ))
        .with_hint(Hint::OtherEdges)
    };
    let lower = suffix.trim().to_ascii_lowercase();
    let (space, sides): (fn(Size) -> Space, _) = match lower.split_at_checked(1) {
        Some(("t", sides)) => (Space::Torus, sides),
        Some(("p", sides)) => (Space::Dead, sides),
        Some(("k", _)) => return Err(refuse("they make a Klein bottle")),
        Some(("c", _)) => return Err(refuse("they make a cross-surface")),
        Some(("s", _)) => return Err(refuse("they make a sphere")),
        _ => return Err(refuse("a torus is written :T64,48 and dead edges :P64,48")),
    };
    if sides.contains(['+', '-', '*']) {
        return Err(refuse("they are shifted or twisted"));
    }
    let (width, height) = sides.split_once([',', 'x']).unwrap_or((sides, sides));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(0), Ok(0)) => Ok(Space::Infinite),
        (Ok(0), Ok(_)) | (Ok(_), Ok(0)) => Err(refuse(
            "they make a tube or strip, infinite in one direction only",
        )),
        (Ok(width @ ..=Size::MAX_SIDE), Ok(height @ ..=Size::MAX_SIDE)) => {
            Ok(space(Size::new(width, height)))
        }
        _ => Err(refuse(&format!(
            "the sides must be two numbers from 1 to {}",
            Size::MAX_SIDE
        ))),
    }
}

pub fn text(header: &Header) -> String {
    let rule = header.rule_or_life();
    let rule = match rule.as_life().filter(|life| life.states > 2) {
        // Golly 3 reads Generations rules in no other spelling.
        Some(life) => format!("{}/{}/{}", *life.survival, *life.birth, life.states),
        None => rule.to_string(),
    };
    match header.space {
        Some(Space::Torus(size)) => format!("{rule}:T{},{}", size.width, size.height),
        Some(Space::Dead(size)) => format!("{rule}:P{},{}", size.width, size.height),
        Some(Space::Infinite) | None => rule,
    }
}
