//! A rule as files hold it: spelt so that Golly reads it, with the grid after a colon (`B3/S23:T64,48`).

use super::message::quoted;
use super::model::{Header, ReadOptions};
use crate::Context;
use crate::error::{Error, Hint, Result};
use crate::grid::Space;
use crate::rule::{Conversion, Rule, file_in};

#[derive(Clone, Default)]
pub struct FileRule {
    pub rule: Option<Rule>,
    pub space: Option<Space>,
    pub states: States,
    /// Whether the rule is the file's own, and not one that replaces it.
    pub is_own: bool,
}

/// How a file's states become the rule's.
#[derive(Clone, Copy, Default)]
pub enum States {
    #[default]
    AsTheyAre,
    /// They are checked later, because the rule's table may follow the cells.
    Unchecked,
    /// They mean nothing under the rule that replaces the file's, and are converted once all are read.
    Converted(Conversion),
}

/// The rule's name or spelling, and what follows its colon.
pub fn split(text: &str) -> (&str, Option<&str>) {
    // The colon in the name `9:43 at Knight` is before a digit, and a grid starts with a letter.
    let is_in_name = |at: usize| {
        let after = text[at + 1..].split(':').next().unwrap_or_default();
        after.starts_with(|c: char| c.is_ascii_digit())
            && Rule::built_in(&text[..at + 1 + after.len()]).is_ok()
    };
    let mut colons = text.match_indices(':').map(|(at, _)| at);
    match colons.next().and_then(|first| {
        if is_in_name(first) {
            colons.next()
        } else {
            Some(first)
        }
    }) {
        Some(at) => (text[..at].trim(), Some(&text[at + 1..])),
        None => (text.trim(), None),
    }
}

/// A rule with any suffix for its edges, as a user gives it. `options` says where else its table may be.
pub fn rule_and_space(text: &str, options: &ReadOptions) -> Result<(Rule, Option<Space>)> {
    let (name, suffix) = split(text);
    let rule = find_rule(name, options)?;
    let space = suffix.map(parse_suffix).transpose()?;
    Ok((on_grid(rule, space)?, space))
}

/// Whether a file could give this text as its rule, whatever edges it names.
pub fn is_known(text: &str, context: &Context) -> bool {
    let options = ReadOptions {
        ignore_edges: true,
        ..ReadOptions::new(context)
    };
    FileRule::parse(text, None, &options).is_ok()
}

fn find_rule(name: &str, options: &ReadOptions) -> Result<Rule> {
    Rule::find(
        name,
        &|file| match (options.companions.find(file)?, options.folder) {
            (None, Some(folder)) => file_in(folder, file),
            (found, _) => Ok(found),
        },
        options.context,
    )
}

fn is_a_row(space: Space) -> bool {
    matches!(space, Space::Torus(size) | Space::Dead(size) if size.height == 1)
}

/// An elementary rule runs along a row only where the grid is one. Elsewhere Golly draws it down the grid.
pub fn on_grid(rule: Rule, space: Option<Space>) -> Result<Rule> {
    match space {
        Some(space) if !is_a_row(space) => rule.off_the_ring(),
        _ => Ok(rule),
    }
}

impl FileRule {
    /// `table` is one that the file holds.
    pub fn parse(text: &str, table: Option<Rule>, options: &ReadOptions) -> Result<Self> {
        let (name, suffix) = split(text);
        let space = match suffix.map(parse_suffix).transpose() {
            Err(_) if options.ignore_edges => suffix.and_then(plain_torus),
            space => space?,
        };
        let rule = match options.rule {
            None if !name.is_empty() => {
                let rule = table.map_or_else(|| find_rule(name, options), Ok)?;
                let own_space = space.or((!options.ignore_edges).then_some(Space::Infinite));
                Some(on_grid(rule, own_space)?)
            }
            given => given.cloned(),
        };
        let conversion = options.rule.and_then(|given| given.conversion_from(name));
        Ok(Self {
            rule,
            space,
            states: conversion.map_or(States::AsTheyAre, States::Converted),
            is_own: options.rule.is_none(),
        })
    }

    /// Whether the file's cells can only be dead or alive.
    pub fn has_two_states(&self) -> bool {
        match (self.states, self.rule.as_ref()) {
            (States::Converted(_), _) | (States::Unchecked, None) => false,
            (_, rule) => rule.is_none_or(|rule| rule.states() == 2),
        }
    }

    /// Checks that a cell can have this state.
    pub fn state(&self, state: u32) -> Result<u8> {
        let rule = self.rule.as_ref().unwrap_or(&Rule::LIFE);
        match self.states {
            States::Converted(_) | States::Unchecked if state <= u8::MAX.into() => Ok(state as u8),
            _ if state < rule.states().into() => Ok(state as u8),
            States::Unchecked => Err(Error::input(format!(
                "state {state}, where no rule has more than 0 to 255"
            ))),
            _ => {
                let problem = format!("state {state}, where {rule} has 0 to {}", rule.states() - 1);
                Err(match self.rule {
                    Some(_) => Error::input(problem),
                    None => Error::input(problem + "; the file names no rule").with_hint(Hint::NameTheRule),
                })
            }
        }
    }
}

/// The torus with the sides of a surface that cannot be, such as `T30+7,20+1`.
fn plain_torus(suffix: &str) -> Option<Space> {
    let sides = suffix
        .trim()
        .get(1..)?
        .split(',')
        .filter_map(|side| side.split(['*', '+', '-']).next());
    Space::from_suffix(&format!("T{}", sides.collect::<Vec<_>>().join(","))).ok()
}

pub fn parse_suffix(suffix: &str) -> Result<Space> {
    Space::from_suffix(suffix).map_err(|cause| {
        let shown = quoted(&format!(":{suffix}"));
        Error::input(format!("the edges {shown} are not supported: {cause}")).with_hint(Hint::OtherEdges)
    })
}

pub fn text(header: &Header) -> String {
    let rule = header.rule_or_life();
    let space = header.space.unwrap_or(Space::Infinite);
    // Golly's spelling would be read back as a ring's.
    let is_like_a_ring = rule.as_wolfram_on_plane().is_some() && is_a_row(space);
    let spelling = if is_like_a_ring {
        rule.to_string()
    } else {
        rule.golly_text()
    };
    spelling + &space.suffix()
}
