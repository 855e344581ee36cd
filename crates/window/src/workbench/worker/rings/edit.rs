//! A ring's bits at one generation, as they come from a file, a flag or the user's hand.

use std::fmt;
use std::str::FromStr;

use dihedra::Backend;
use dihedra::simulation::{Start, ring_bits};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Size, Space};
use dihedra_core::pattern::Header;
use dihedra_core::rule::{RingRule, Rule};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

#[derive(Clone, Debug, PartialEq)]
pub struct RingEdit {
    pub rule: RingRule,
    /// Counted in the ring's own generations.
    pub generation: BigUint,
    pub bits: Patch,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// From a file or a flag, so nothing is known of the rows before.
    Given,
    /// Drawn over the bits that the rows before led to.
    Drawn,
    /// An elementary rule could not get so far.
    StartedOver,
}

pub fn ring_space(size: u64) -> Space {
    Space::Torus(Size::new(size, 1))
}

/// A generation that no format can hold goes in a comment.
pub fn ring_header(rule: RingRule, space: Space, generation: &BigUint) -> Header {
    let mut header = Header {
        rule: Some(Rule::Ring(rule)),
        space: Some(space),
        ..Header::default()
    };
    header.generation = generation.to_u64().unwrap_or_else(|| {
        header
            .notes
            .comments
            .push(format!("These are the bits of generation {generation}."));
        0
    });
    header
}

impl RingEdit {
    /// The ring that `start` holds, if it is one.
    pub fn given_by(start: &mut Start) -> Result<Option<Self>> {
        let Some(rule) = start.rule.as_ring() else {
            return Ok(None);
        };
        let bits = Backend::reference().load(start)?.ring()?.into_patch();
        Ok(Some(Self {
            rule,
            generation: start.generation.into(),
            bits,
            cause: Cause::Given,
        }))
    }

    /// Refuses a two-dimensional rule.
    pub fn ring_rule(rule: &Rule) -> Result<RingRule> {
        rule.as_ring()
            .ok_or_else(|| Error::input(format!("{rule} is not a ring's rule")))
    }

    pub fn size(&self) -> u64 {
        self.bits.area().size().width
    }

    pub fn is_of(&self, rule: RingRule, size: u64) -> bool {
        self.rule == rule && self.size() == size
    }
}

/// `RULE=BITS@GENERATION`.
impl fmt::Display for RingEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}={}@{}",
            Rule::Ring(self.rule),
            self.bits.digits(),
            self.generation
        )
    }
}

impl FromStr for RingEdit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::input("a ring is RULE=BITS or RULE=BITS@GENERATION, like XOR-1L=0110@12");
        let (rule, rest) = text.split_once('=').ok_or_else(malformed)?;
        let (bits, generation) = rest.split_once('@').unwrap_or((rest, "0"));
        Ok(Self {
            rule: Self::ring_rule(&rule.parse()?)?,
            generation: generation.parse().map_err(|_| malformed())?,
            bits: ring_bits(bits)?,
            cause: Cause::Given,
        })
    }
}
