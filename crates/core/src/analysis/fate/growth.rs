//! Recognises linear growth: guns, puffers, rakes and wickstretchers.

use super::course::Course;
use super::mechanism::period_of_mechanism;
use super::outline::is_drawn_out;
use super::trend::Trend;
use crate::analysis::objects::explosion::is_explosion;
use crate::grid::Cells;
use crate::rule::Rule;

/// The generations at which the populations so far are checked for a trend.
const LOOKS: [u64; 5] = [128, 512, 1536, 4096, 12_288];

/// The work allowed for a soup that has not settled, as a [`Course`] counts it. Rules that HashLife steps a cell at a
/// time get less, because under some of them most soups get this far.
const ALLOWANCE: u64 = 1 << 25;
const ALLOWANCE_BY_CELLS: u64 = 1 << 23;

/// A trend must hold for this many generations for each cell of the pattern's side, so that a stream of ships has time
/// to hit whatever lies in its way. The next two numbers bound that time, in strides.
const GENERATIONS_A_CELL: u64 = 16;
const FEWEST_STRIDES: u64 = 64;
const MOST_STRIDES: u64 = 512;

/// A gun or an engine can lose fewer cells than this by itself.
const LEAST_COLLAPSE: u64 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth {
    /// The fewest generations after which every gun and engine is back in the same phase, facing the same way.
    pub period: u64,
    /// The live cells gained in a period. If that varies by phase, it is the mean of the phase that gains least,
    /// rounded down.
    pub cells: u64,
}

/// The growth of cells that have been growing for long, if it goes on linearly and periodically. They are of an even
/// generation. A compact blob cannot be growing so, and is not stepped.
pub fn growth_from(rule: &Rule, late: &Cells) -> Option<Growth> {
    if !is_drawn_out(rule, late) || is_explosion(rule, late) {
        return None;
    }
    let mut course = Course::new(rule, late, ALLOWANCE)?;
    if course.remembers() && !course.takes_whole_rows {
        course.allowance = ALLOWANCE_BY_CELLS;
    }
    let mut series = Vec::new();
    for look in LOOKS {
        series.extend(course.populations(look)?);
        if has_collapsed(late.population(), &series) {
            break;
        }
        // The start of a trail can take long to settle.
        let trends = [0, series.len() / 2].map(|start| Trend::of(&series[start..], look));
        if let Some(trend) = trends.iter().flatten().next()
            && let Some(growth) = growth_along(&mut course, trend)?
        {
            return Some(growth);
        }
        if !is_drawn_out(rule, &course.moment()?.cells) {
            break;
        }
    }
    None
}

/// A replicator's copies cancel, and it loses a good part of its cells at once. Steady growth never does.
fn has_collapsed(first: u64, series: &[u64]) -> bool {
    let mut most = first;
    series.iter().any(|&population| {
        most = most.max(population);
        most - population > (most / 4).max(LEAST_COLLAPSE)
    })
}

/// The growth, if the population goes on following `trend`. Otherwise the course is put back to its present generation,
/// which is even. The outer `None` means that the course passed a limit.
pub(super) fn growth_along(course: &mut Course, trend: &Trend) -> Option<Option<Growth>> {
    if trend.least_gain() == 0 {
        return Some(None);
    }
    let now = course.moment()?;
    if keeps_to(course, trend)? {
        let allowance = course.allowance;
        if course.remembers() {
            // These generations have been seen to be regular, so they are cheap.
            course.allowance = u64::MAX;
        }
        let period = period_of_mechanism(course, &now, trend.period());
        course.allowance = course.allowance.min(allowance);
        if let Some(period) = period {
            let cells = (trend.least_gain() * period / trend.period()).max(1);
            return Some(Some(Growth { period, cells }));
        }
    }
    course.go_back(&now)?;
    Some(None)
}

fn keeps_to(course: &mut Course, trend: &Trend) -> Option<bool> {
    let stride = course.stride();
    let strides = (GENERATIONS_A_CELL * course.side()? / stride).clamp(FEWEST_STRIDES, MOST_STRIDES);
    for _ in 0..strides.max(8 * trend.period() / stride) {
        let population = match course.remembers() {
            true => course.jump(stride)?,
            false => course.advance(course.generation() + stride)?,
        };
        if population != trend.population_in(course.generation()) {
            return Some(false);
        }
    }
    Some(true)
}
