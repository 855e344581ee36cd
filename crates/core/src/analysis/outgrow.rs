//! What [`identify`](super::identify::identify) says of a pattern that keeps growing, without listing its cells.

use super::fate::Course;
use super::identify::{Identity, Limits};

/// How long past the limit it waits for a record population.
const PATIENCE: u64 = 1 << 14;

/// The limit that the course passes first. None if it may have repeated by then, or its rule is wide.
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
        // It is measured only when it could be over the limit.
        side += 2;
    };
    let generations = course.generation();
    // Had a shape come back, every later population would be one of those so far.
    let mut jump = 1;
    while course.jump(jump)? <= record {
        if course.generation() > generations + PATIENCE {
            return None;
        }
        jump = (2 * jump).min(64);
    }
    Some(Identity::NotPeriodic { generations, limit })
}
