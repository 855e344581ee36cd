//! Runs a group of cells alone, to see whether it is already going round a cycle, and where that takes it.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::split::{Found, Names, has_one_split, objects_in};
use crate::analysis::recurrence::{Recurrence, Trajectory};
use crate::analysis::small_pattern::SmallPattern;
use crate::grid::{Cells, Point, Run};
use crate::rule::{Orientation, Rule};

pub const MAX_PERIOD: u64 = 1024;

/// The most live cells that are stepped to find one cycle.
const MAX_WORK: u64 = 1 << 20;

/// A large group has hundreds of recolourings, and a search would never meet most of those images.
const MOST_RECOLOURED_IMAGES: usize = 15;

#[derive(Debug)]
pub struct Cycle {
    /// The phase that it starts from.
    pub cells: Cells,
    pub period: u64,
    /// How far it moves in a period.
    pub travel: Point,
    pub trajectory: Trajectory,
    pub objects: Vec<Found>,
    /// The cells that live in any phase. Few cycles are asked for them.
    pub(super) footprint: OnceLock<Cells>,
}

/// Most groups that fail to repeat are chaos, which is slow to step and soon grows past this.
fn most_cells_after(first: u64) -> u64 {
    3 * first + 48
}

/// None unless these very cells come back, here or elsewhere, within `max_period`.
fn recurrence_of(rule: &Rule, cells: &Cells, max_period: u64) -> Option<Recurrence> {
    let first = SmallPattern::new(rule, cells).ok()?;
    let most_cells = most_cells_after(first.population());
    let mut work = 0;
    Recurrence::of(rule, first, max_period, |now| {
        let is_affordable = work <= MAX_WORK;
        work += now.population();
        is_affordable && now.population() <= most_cells
    })
}

impl Cycle {
    /// `None` unless exactly these cells come back, in place or moved, within `max_period`.
    pub fn of(rule: &Rule, cells: &Cells, max_period: u64, names: &mut Names) -> Option<Self> {
        let recurrence = recurrence_of(rule, cells, max_period)?;
        Some(Self {
            cells: cells.clone(),
            period: recurrence.period(),
            travel: recurrence.travel,
            trajectory: recurrence.trajectory,
            objects: objects_in(rule, &recurrence.phases, names)?,
            footprint: OnceLock::new(),
        })
    }

    /// For a cycle that stays in place.
    pub(super) fn footprint(&self, rule: &Rule) -> &Cells {
        self.footprint.get_or_init(|| {
            let recurrence = recurrence_of(rule, &self.cells, self.period).expect("it has been run before");
            let mut places: Vec<_> = recurrence
                .phases
                .iter()
                .flatten()
                .map(|(at, _)| (at.y, at.x))
                .collect();
            places.sort_unstable();
            places.dedup();
            places.into_iter().map(|(y, x)| (Point::new(x, y), 1)).collect()
        })
    }

    /// Its objects, when its own corner is at this one.
    pub fn objects_at(&self, corner: Point) -> impl Iterator<Item = Found> {
        self.objects.iter().map(move |Found { apgcode, at }| Found {
            apgcode: apgcode.clone(),
            at: Point::new(corner.x + at.x, corner.y + at.y),
        })
    }

    /// For a cycle that stays in place: other cells that are sure to have its period and its objects, each from the corner
    /// of its box and with its trajectory. They are its other phases, and what the rule's symmetries make of them.
    pub fn images(&self, rule: &Rule) -> Vec<(Cells, Trajectory)> {
        let Some(Recurrence { phases, .. }) = recurrence_of(rule, &self.cells, self.period) else {
            return Vec::new();
        };
        let populations = || phases.iter().map(|phase| phase.len() as u64);
        if rule.lattice().has_parity()
            || populations().sum::<u64>() > MAX_WORK
            || !has_one_split(rule, &phases, self.objects.len())
        {
            return Vec::new();
        }
        let most = populations().max().unwrap_or(0);
        let symmetries = rule.symmetries();
        // A shear of the hexagonal grid changes which cells count as touching.
        let turns = || (symmetries.orientations()).filter(|turn| Orientation::ALL.contains(turn));
        let in_step = (phases[1..].iter().rev()).step_by(if rule.relative().alternates() { 2 } else { 1 });
        let box_corners = [self.trajectory.low, self.trajectory.high].map(|[x, y]| (x as i32, y as i32));
        let mut seen = FxHashSet::from_iter([self.cells.clone()]);
        let mut images = Vec::new();
        // The cycle would not be found from a phase that is much smaller than another.
        let findable = in_step.filter(|phase| most <= most_cells_after(phase.len() as u64));
        for (phase, turn) in findable.flat_map(|phase| turns().map(move |turn| (phase, turn))) {
            let [one, other] = box_corners.map(|corner| turn.apply(corner));
            let trajectory = Trajectory {
                low: [one.0.min(other.0), one.1.min(other.1)].map(f64::from),
                high: [one.0.max(other.0), one.1.max(other.1)].map(f64::from),
                ..self.trajectory
            };
            let others = rule.recolourings().iter().take(MOST_RECOLOURED_IMAGES);
            for recolouring in [None].into_iter().chain(others.map(Some)) {
                let moved = |&(at, state): &(Point, u8)| {
                    let (x, y) = turn.apply((at.x as i32, at.y as i32));
                    Run::cell(
                        Point::new(x.into(), y.into()),
                        recolouring.map_or(state, |states| states[usize::from(state)]),
                    )
                };
                let mut image = Cells::from_unordered(phase.iter().map(moved).collect());
                let corner = image.bounds().unwrap_or_default().corner();
                let to_origin = Point::new(-corner.x, -corner.y);
                image.translate(to_origin);
                if seen.insert(image.clone()) {
                    images.push((image, trajectory.moved(to_origin)));
                }
            }
        }
        images
    }
}
