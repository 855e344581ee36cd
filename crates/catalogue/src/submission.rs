//! A pattern that is offered to a catalogue, and its check by running it.

use dihedra_core::analysis::{Kind, Limits, Object, common_name};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Cells;
use dihedra_core::pattern::apgcode::decode;
use dihedra_core::rule::Rule;

use super::label::Label;
use super::rejection::{Rejection, sole_object};

/// How far the user's own patterns are run. The server has lower limits.
pub const LOCAL_LIMITS: Limits = Limits {
    generations: 1_000_000,
    ..Limits::DEFAULT
};

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub rule: Rule,
    pub cells: Cells,
    pub label: Label,
}

/// An object in its canonical phase and orientation, with a clean label.
#[derive(Clone, Debug)]
pub struct Verified {
    pub(super) rule: Rule,
    pub(super) object: Object,
    pub(super) label: Label,
}

impl Verified {
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn object(&self) -> &Object {
        &self.object
    }

    pub fn label(&self) -> &Label {
        &self.label
    }
}

impl Submission {
    /// Runs the cells on the infinite plane, and accepts them if they are periodic from the start.
    pub fn verify(&self, limits: Limits) -> Result<Verified, Rejection> {
        let rule = &self.rule;
        if rule.carried_table().is_some() {
            return Err(Error::input(format!(
                "a catalogue keeps only a rule's name, which does not say what the table {rule} is"
            ))
            .into());
        }
        let mut label = self.label.cleaned()?;
        let mut object = sole_object(rule, &self.cells, limits)?;
        if object.kind == Kind::Spaceship {
            // The canonical orientation may move in another direction than the submitted one.
            let limits = Limits {
                work: u64::MAX,
                ..limits
            };
            object = sole_object(rule, &decode(rule, &object.apgcode)?, limits)?;
        }
        if label.name.is_empty() {
            label.name = common_name(rule, &object.apgcode).unwrap_or_default().into();
        }
        Ok(Verified {
            rule: rule.clone(),
            object,
            label,
        })
    }
}
