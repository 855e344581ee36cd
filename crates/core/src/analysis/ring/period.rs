//! What is known of a ring's cycle.

use std::fmt;

use num_bigint::BigUint;
use num_traits::One;

/// What is known of a ring's cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Period {
    /// Generation `transient` is the first that comes back, and it does so after `period` more.
    Exact {
        /// The generations before the cycle.
        transient: u64,
        /// The length of the cycle.
        period: BigUint,
    },
    /// The time ran out while factoring: the ring's polynomial if `divides` is unknown, else a number.
    Partial {
        /// The generations before the cycle.
        transient: u64,
        /// The period is a multiple of this.
        multiple_of: BigUint,
        /// The period divides this.
        divides: Option<BigUint>,
    },
    /// The time ran out while stepping. The transient and the period add up to more than `generations`.
    NoRepeat {
        /// How many were stepped.
        generations: u64,
    },
}

impl Period {
    pub(super) fn between(transient: u64, multiple_of: BigUint, divides: Option<BigUint>) -> Self {
        match divides {
            Some(period) if period == multiple_of => Self::Exact { transient, period },
            _ => Self::Partial {
                transient,
                multiple_of,
                divides,
            },
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact { transient, period } => write!(f, "transient {transient}, period {period}"),
            Self::Partial {
                transient,
                multiple_of,
                divides,
            } => {
                write!(
                    f,
                    "transient {transient}; the exact period is not known, because the time ran out "
                )?;
                match divides {
                    Some(multiple) => write!(f, "while factoring a large number. It divides {multiple}")?,
                    None => f.write_str("while factoring the ring's polynomial")?,
                }
                match divides {
                    _ if multiple_of.is_one() => Ok(()),
                    Some(_) => write!(f, ", and is a multiple of {multiple_of}"),
                    None => write!(f, ". It is a multiple of {multiple_of}"),
                }
            }
            Self::NoRepeat { generations } => write!(
                f,
                "the transient and the period are not known, because the time ran out; together they are \
                 longer than {generations} generations"
            ),
        }
    }
}
