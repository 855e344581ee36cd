//! A ring's far generations and its period, which need no engine.

use std::fmt;
use std::time::Duration;

use dihedra_core::analysis::ring::{jump, jump_elementary, period};
use dihedra_core::engine::{Engine, check_fit};
use dihedra_core::grid::{Patch, Space};
use dihedra_core::rule::{self, RingRule};
use num_bigint::BigInt;
use web_time::Instant;

use crate::simulation::ring_bits;
use crate::{Error, Grid, Period, Result, Rule};

/// One generation of an XOR or an elementary rule. It displays as a row of `0` and `1`.
///
/// ```
/// use std::time::Duration;
/// use dihedra::{Period, Ring, num_bigint::BigInt};
///
/// let (ring, budget) = (Ring::new(&"XOR-1L".parse()?, "11111")?, Duration::from_secs(10));
/// let Period::Exact { period, .. } = ring.period(budget) else { unreachable!() };
/// assert_eq!(ring.after(BigInt::from(period) << 300, budget)?, ring);
/// # Ok::<(), dihedra::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ring {
    rule: RingRule,
    bits: Patch,
    /// Unless it does, it has dead ends.
    wraps: bool,
}

fn ring_rule(rule: &rule::Rule) -> Result<RingRule> {
    (rule.as_ring()).ok_or_else(|| Error::input(format!("{rule} is not a ring's rule")))
}

impl Ring {
    /// `bits` is a row of `0` and `1`, which may have spaces in it.
    pub fn new(rule: &Rule, bits: &str) -> Result<Self> {
        let ring = Self::of_patch(ring_rule(&rule.0)?, ring_bits(bits)?, true);
        check_fit(&rule.0, Space::Torus(ring.bits.area().size())).map(|()| ring)
    }

    /// The ring so many generations later. Under an XOR rule the number may be negative.
    ///
    /// The XOR rules and the additive elementary ones go there by algebra. The others are stepped until they arrive or
    /// repeat. It fails once `budget` is spent.
    pub fn after(&self, generations: impl Into<BigInt>, budget: Duration) -> Result<Self> {
        let generations = generations.into();
        let bits = match self.rule {
            RingRule::Xor(xor) => jump(xor, &self.bits, &generations, Instant::now().checked_add(budget)),
            RingRule::Elementary(number) => {
                jump_elementary(number, &self.bits, self.wraps, &generations, budget)
            }
        };
        Ok(Self::of_patch(self.rule, bits?, self.wraps))
    }

    /// When it starts to repeat and how often, or as much of that as can be found within `budget`.
    pub fn period(&self, budget: Duration) -> Period {
        period(self.rule, &self.bits, self.wraps, budget)
    }
}

/// For viewers and tools. These may change between releases.
impl Ring {
    /// `bits` is one row of one plane. Unless it `wraps`, an elementary rule runs between dead ends.
    pub fn of_patch(rule: RingRule, bits: Patch, wraps: bool) -> Self {
        Self { rule, bits, wraps }
    }

    /// Its cells, as an engine takes them.
    pub fn into_patch(self) -> Patch {
        self.bits
    }
}

impl fmt::Display for Ring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.bits.digits())
    }
}

impl Grid {
    /// The present generation, if the rule is a ring's.
    pub fn ring(&mut self) -> Result<Ring> {
        let rule = ring_rule(self.simulation.rule())?;
        let space = self.simulation.space();
        Ok(Ring::of_patch(
            rule,
            self.simulation.read(&[space.area()])?.remove(0),
            space.edges().wraps(),
        ))
    }
}
