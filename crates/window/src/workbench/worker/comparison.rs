//! Keeps two tabs in step, and finds the cells in which they differ.

use std::sync::Arc;

use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point, Rect};
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::area::cells_in;
use super::context::WorkerContext;
use super::scene::Scene;
use super::scenes::Scenes;
use crate::workbench::command::Comparison;
use crate::workbench::status::{CellsVersion, ComparisonStatus};
use crate::workbench::view::ViewState;

/// Differences are found on the host, so only among this many live cells, or in a view of this many cells.
const MOST_COMPARED: u128 = 300_000;

pub struct Tie {
    pub how: Comparison,
    /// Each tab's number, and the generation that it had when they were tied. The one on screen is first.
    tabs: [(usize, u64); 2],
    /// The other tab's cells, and what the differences were found for.
    other: Option<CellsVersion>,
    other_rule: Option<Rule>,
    asked: Option<([CellsVersion; 2], Rect)>,
    differences: Option<Arc<[Cells; 2]>>,
}

/// The live cells of `own` that `other` has in another state.
fn only_in(own: &Cells, other: &Cells) -> Cells {
    let in_order = |(at, state): (Point, u8)| (at.y, at.x, state);
    let other: Vec<_> = other.live().map(in_order).collect();
    own.live()
        .filter(|&cell| other.binary_search(&in_order(cell)).is_err())
        .collect()
}

impl Tie {
    pub fn new(how: Comparison, tabs: [(usize, u64); 2]) -> Self {
        Self {
            how,
            tabs,
            other: None,
            other_rule: None,
            asked: None,
            differences: None,
        }
    }

    /// Follows a change of tab. Says whether one of the two is still on screen, and the other still open.
    pub fn holds(&mut self, scenes: &mut Scenes) -> bool {
        let shown = scenes.shown().index();
        self.tabs.sort_by_key(|&(number, _)| number != shown);
        self.tabs[0].0 == shown && self.other_scene(scenes).is_some()
    }

    pub fn other_scene<'a>(&self, scenes: &'a mut Scenes) -> Option<&'a mut Scene> {
        scenes.get_mut(self.tabs[1].0)
    }

    /// Moves the other tab as far as this one has gone, until `deadline`. Says whether it has got there.
    pub fn follow(
        &mut self,
        scenes: &mut Scenes,
        deadline: Instant,
        context: &mut WorkerContext,
    ) -> Result<bool> {
        let [(_, own_first), (_, other_first)] = self.tabs;
        let goal = other_first
            .saturating_add(scenes.shown().world.position())
            .saturating_sub(own_first);
        let Some(other) = self.other_scene(scenes) else {
            return Ok(true);
        };
        if goal < other.world.position() {
            other.world.grid()?.go_back_unseen(goal, context)?;
        }
        let has_arrived = other.world.advance(goal, deadline)?;
        (self.other, self.other_rule) = (Some(other.world.version()), Some(other.world.rule()));
        Ok(has_arrived)
    }

    /// Finds the differences in view, if they are shown and may have changed.
    pub fn compare(&mut self, scenes: &mut Scenes, view: &ViewState) -> Result<()> {
        let area = view.camera.cells_under(view.stage.free);
        let question = self
            .other
            .map(|other| ([scenes.shown().world.version(), other], area));
        if self.how != Comparison::Overlaid || question == self.asked {
            return Ok(());
        }
        (self.asked, self.differences) = (question, None);
        let mut both = Vec::new();
        for (number, _) in self.tabs {
            let Some(scene) = scenes.get_mut(number) else {
                return Ok(());
            };
            let simulation = scene.world.grid()?.grid.simulation_mut();
            let area = area.intersection(simulation.space().area()).unwrap_or_default();
            if area.size().cells().min(simulation.last_count().population) > MOST_COMPARED {
                return Ok(());
            }
            both.push(cells_in(simulation, area)?);
        }
        self.differences = Some(Arc::new([
            only_in(&both[0], &both[1]),
            only_in(&both[1], &both[0]),
        ]));
        Ok(())
    }

    pub fn status(&self) -> ComparisonStatus {
        ComparisonStatus {
            how: self.how,
            other: self.tabs[1].0,
            other_cells: self.other,
            other_rule: self.other_rule.clone(),
            differences: self
                .differences
                .clone()
                .filter(|_| self.how == Comparison::Overlaid),
        }
    }
}
