//! What [`identify`](super::identify::identify) says of a pattern that keeps growing, without listing its cells.

use super::fate::Course;
use super::identify::{Identity, Limits};

/// How many generations past the limit are stepped in search of a population higher than any before.
const PATIENCE: u64 = 1 << 14;

/// The limit that the pattern passes first. `None` if it may have repeated by then, or HashLife cannot run its rule.
pub(super) fn outgrow(mut course: Course, limits: Limits) -> Option<Identity> {
    if !course.remembers() {
        return None;
    }
    let (mut work, mut record, mut side) = (0, 0, course.side()?);
    let limit = loop {
        let population = course.population();
        if population == 0 {
            return None;
        }
        work += population;
        record = record.max(population);
        if side > limits.side {
            side = course.side()?;
        }
        if let Some(limit) = limits.passed(course.generation(), population, side, work) {
            break limit;
        }
        course.jump(1)?;
        // This is an upper bound. The side is measured only when the bound passes the limit.
        side += 2;
    };
    let generations = course.generation();
    // A pattern that had repeated could never pass its highest population so far, so a higher one proves that it had
    // not.
    let mut jump = 1;
    while course.jump(jump)? <= record {
        if course.generation() > generations + PATIENCE {
            return None;
        }
        jump = (2 * jump).min(64);
    }
    Some(Identity::NotPeriodic { generations, limit })
}
