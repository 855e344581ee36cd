//! A rule as files hold it: spelt so that Golly reads it, with the grid after a colon (`B3/S23:T64,48`).

use super::message::quoted;
use super::model::{Header, ReadOptions};
use super::notice::Notice;
use crate::error::{Error, Hint, Result};
use crate::grid::{Size, Space};
use crate::rule::{Colouring, MarkedRule, Rule, file_in};

/// Comments that say what Golly's spelling of a rule cannot. Files hold them, so they never change.
pub const KEEPS_MARKS: &str = "[Dihedra: the marks are kept]";
pub const IS_RELATIVE: &str = "[Dihedra: the cells are relative to the background]";

#[derive(Clone, Copy, Default)]
pub struct FileRule {
    pub rule: Option<Rule>,
    pub space: Option<Space>,
    pub states: States,
    /// Whether the rule is the file's own, and not one that replaces it.
    pub is_own: bool,
}

/// How a file's states become the rule's.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum States {
    #[default]
    AsTheyAre,
    /// They are checked later, because the rule's table may follow the cells.
    Unchecked,
    /// They are marks on a rule of two states, of which only the odd ones are kept as live cells. If there is a
    /// boundary cell among them, they are all kept, under this rule.
    Marks { with_boundary: Option<Rule> },
}

/// The rule's name or spelling, and what follows its colon.
pub fn split(text: &str) -> (&str, Option<&str>) {
    let (name, suffix) = text
        .split_once(':')
        .map_or((text, None), |(name, suffix)| (name, Some(suffix)));
    (name.trim(), suffix)
}

/// A rule with any suffix for its edges, as a user gives it. `options` says where else its table may be.
pub fn rule_and_space(text: &str, options: &ReadOptions) -> Result<(Rule, Option<Space>)> {
    let (name, suffix) = split(text);
    let rule = find_rule(name, options)?;
    let space = suffix.map(parse_suffix).transpose()?;
    Ok((space.map_or(Ok(rule), |space| on_grid(rule, space))?, space))
}

/// Whether a file could give this text as its rule, whatever edges it names.
pub fn is_known(text: &str) -> bool {
    let options = ReadOptions {
        ignore_edges: true,
        ..ReadOptions::default()
    };
    FileRule::parse(text, None, false, &options).is_ok()
}

fn find_rule(name: &str, options: &ReadOptions) -> Result<Rule> {
    Rule::find(
        name,
        &|file| match (options.companions.find(file)?, options.folder) {
            (None, Some(folder)) => file_in(folder, file),
            (found, _) => Ok(found),
        },
    )
}

/// An elementary rule runs on a ring only where the grid is one. Elsewhere Golly draws it down the grid.
pub fn on_grid(rule: Rule, space: Space) -> Result<Rule> {
    match space {
        Space::Torus(Size { height: 1, .. }) => Ok(rule),
        _ => rule.off_the_ring(),
    }
}

impl FileRule {
    /// `table` is one that the file holds. With `keeps_marks`, a History or Super rule is taken as it is.
    pub fn parse(text: &str, table: Option<Rule>, keeps_marks: bool, options: &ReadOptions) -> Result<Self> {
        let (name, suffix) = split(text);
        let space = match suffix.map(parse_suffix).transpose() {
            Err(_) if options.ignore_edges => suffix.and_then(plain_torus),
            space => space?,
        };
        let unmarked = Rule::under_marks(name)
            .filter(|_| table.is_none())
            .map(|(rule, _)| rule);
        let (rule, states) = match (options.rule, unmarked) {
            (Some(given), Some(_)) if given.colouring() != Colouring::ByState => {
                (Some(given), States::Marks { with_boundary: None })
            }
            (Some(given), _) => (Some(given), States::AsTheyAre),
            (None, Some(plain)) if !keeps_marks => (
                Some(plain),
                States::Marks {
                    with_boundary: name.parse().ok(),
                },
            ),
            (None, _) if name.is_empty() => (None, States::AsTheyAre),
            (None, _) => {
                let rule = table.map_or_else(|| find_rule(name, options), Ok)?;
                let own_space = space.or((!options.ignore_edges).then_some(Space::Infinite));
                (
                    Some(own_space.map_or(Ok(rule), |space| on_grid(rule, space))?),
                    States::AsTheyAre,
                )
            }
        };
        Ok(Self {
            rule,
            space,
            states,
            is_own: options.rule.is_none(),
        })
    }

    /// Whether the file's cells can only be dead or alive.
    pub fn has_two_states(&self) -> bool {
        match (self.states, self.rule) {
            (States::Marks { .. }, _) | (States::Unchecked, None) => false,
            (_, rule) => rule.is_none_or(|rule| rule.states() == 2),
        }
    }

    /// Checks that a cell can have this state.
    pub fn state(&self, state: u32) -> Result<u8> {
        let rule = self.rule.unwrap_or(Rule::LIFE);
        match self.states {
            States::Marks { .. } | States::Unchecked if state <= u8::MAX.into() => Ok(state as u8),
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

    /// Whether [`Self::settle_marks`] has anything to decide.
    pub fn has_unsettled_marks(&self) -> bool {
        matches!(self.states, States::Marks { .. })
    }

    /// Keeps a History or Super pattern's marks, or else returns true: then only the lowest bit of each state is
    /// to be kept. `is_used` says which states the cells have. The user is told where it makes a difference.
    pub fn settle_marks(&mut self, is_used: [bool; 256], notices: &mut Vec<Notice>) -> bool {
        let States::Marks { with_boundary } = std::mem::take(&mut self.states) else {
            return false;
        };
        let has_boundary = is_used[usize::from(MarkedRule::BOUNDARY)];
        if has_boundary && with_boundary.is_some() {
            // A History file with states that only Super has is refused when it is put on a grid.
            self.rule = with_boundary;
            return false;
        }
        if !is_used[2..].contains(&true) {
            return false;
        }
        notices.extend(match with_boundary {
            Some(marked) => {
                Some(Notice::new(format!("the marks of {marked} were left out")).with_hint(Hint::KeepMarks))
            }
            None => has_boundary
                .then(|| Notice::new("the boundary cells were left out, which changes how it runs")),
        });
        true
    }

    /// Within edges, Golly takes a B0 rule's cells as relative to the background, and Dihedra as true states.
    /// `spelling` is the file's: in the notations of Larger than Life, which have commas, the two agree.
    pub fn b0_notice(&self, spelling: &str) -> Option<Notice> {
        let rule = self
            .rule
            .filter(|&rule| self.is_own && rule.relative() != rule && !spelling.contains(','))?;
        self.space?.size()?;
        let text = format!(
            "the cells of {rule} are read as true states, where Golly reads them against a background that changes"
        );
        Some(Notice::new(text).with_hint(Hint::ReadAsRelative))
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
    let is_like_a_ring =
        rule.as_wolfram_on_plane().is_some() && matches!(space, Space::Torus(Size { height: 1, .. }));
    let spelling = if is_like_a_ring {
        rule.to_string()
    } else {
        rule.golly_text()
    };
    spelling + &space.suffix()
}

/// The comment that has to go with [`text`], if any.
pub fn comment(rule: Rule) -> Option<&'static str> {
    rule.as_marked()
        .map(|_| KEEPS_MARKS)
        .or(rule.is_relative().then_some(IS_RELATIVE))
}
