//! Looks for matrices under the keys that mean nothing to us, however deep they are.

use super::events::Event;
use super::matrix::{Matrix, parse_state};
use crate::error::{Error, Result};
use crate::pattern::message::{at_line, quoted};
use crate::pattern::notice::Notice;

#[derive(Default)]
enum Place {
    #[default]
    Elsewhere,
    /// After a key at this depth, and so many `[`.
    AfterKey { depth: usize, lists: usize },
    /// In the first matrix, whose key is at this depth.
    InFirst { depth: usize },
}

#[derive(Default)]
pub struct OtherKeys {
    place: Place,
    key: String,
    /// The quoted keys of the first two matrices, and their lines.
    found: Vec<(String, u64)>,
    /// A mistake in it matters only if it turns out to be the pattern.
    first: Option<Result<Matrix>>,
    /// The first key that may name a rule, such as `rulestring` or `birth`, and its line.
    rule_key: Option<(String, u64)>,
}

fn may_name_a_rule(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["rule", "birth", "born", "surviv"]
        .iter()
        .any(|start| key.starts_with(start))
}

impl OtherKeys {
    /// Fails only if the first matrix outgrows `memory`, and is then done with it.
    pub fn take(&mut self, event: Event, depth: usize, line: u64, memory: u64) -> Result<()> {
        if let Event::Key(key) = event
            && self.rule_key.is_none()
            && may_name_a_rule(key)
        {
            self.rule_key = Some((quoted(key), line));
        }
        match (&mut self.place, event) {
            (&mut Place::InFirst { depth: outer }, _) => {
                if depth == outer {
                    self.place = Place::Elsewhere;
                }
                if let Some(Ok(matrix)) = &mut self.first
                    && let Err(error) = matrix.take(event, depth - outer, line)
                {
                    let is_full = matrix.runs.is_full();
                    self.first = Some(Err(at_line(line)(error.clone())));
                    if is_full {
                        return Err(error);
                    }
                }
            }
            (_, Event::Key(key)) if self.found.len() < 2 => {
                self.key = quoted(key);
                self.place = Place::AfterKey { depth, lists: 0 };
            }
            (Place::AfterKey { lists, .. }, Event::ListStart) => *lists += 1,
            // Rows at the top may be empty.
            (Place::AfterKey { lists: lists @ 2, .. }, Event::ListEnd) => {
                *lists = 1;
                self.start_first(memory)
                    .into_iter()
                    .for_each(|matrix| matrix.end_row());
            }
            (
                &mut Place::AfterKey {
                    depth: outer,
                    lists: 2..,
                },
                Event::Value(value),
            ) if parse_state(&value.text()).is_ok() || value.text().parse::<f64>().is_ok() => {
                self.place = Place::Elsewhere;
                if self.start_first(memory).is_some() {
                    self.place = Place::InFirst { depth: outer };
                    self.take(event, depth, line, memory)?;
                }
                self.found.push((std::mem::take(&mut self.key), line));
            }
            _ => {
                self.place = Place::Elsewhere;
                self.first.take_if(|_| self.found.is_empty());
            }
        }
        Ok(())
    }

    /// The matrix to fill, unless one has been found already.
    fn start_first(&mut self, memory: u64) -> Option<&mut Matrix> {
        let is_first = self.found.is_empty();
        self.first
            .get_or_insert_with(|| Ok(Matrix::new(memory)))
            .as_mut()
            .ok()
            .filter(|_| is_first)
    }

    /// For a document that has its cells under one of our own keys.
    pub fn notice(&self) -> Option<Notice> {
        let (key, line) = self.found.first()?;
        Some(Notice::new(format!(
            "a second matrix, under {key} on line {line}, was not read"
        )))
    }

    /// For a document that gives no rule in our way, and so would run as Life.
    pub fn rule_notice(&self) -> Option<Notice> {
        let (key, line) = self.rule_key.as_ref()?;
        Some(Notice::new(format!(
            "the key {key} on line {line} was not read; a rule goes under \"rule\", in the outermost object"
        )))
    }

    pub fn only_matrix(self, last_line: u64) -> Result<Matrix> {
        match (&self.found[..], self.first) {
            ([_], Some(matrix)) => matrix,
            ([(one, _), (other, line)], _) => Err(at_line(*line)(Error::input(format!(
                "there are matrices under both {one} and {other}; put the pattern's under \"cells\""
            )))),
            _ => Err(at_line(last_line)(Error::input(
                "the object has no matrix, which is a list of rows such as [[0, 1], [1, 1]]",
            ))),
        }
    }
}
