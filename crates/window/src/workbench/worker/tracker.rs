//! Finds where the live cells are, for the minimap and for a camera that tracks them.

use std::time::Duration;

use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::grid::Rect;
use web_time::Instant;

use super::area::cells_in;
use super::editor::Editor;
use super::scene::Scene;
use super::world::World;
use crate::workbench::command::Tracking;
use crate::workbench::status::CellsVersion;
use crate::workbench::view::{ViewId, ViewState};

/// Measuring waits for the GPU. So during a run, it is followed by a rest that is so many times as long, and
/// at least this long.
const REST_WHEN_TRACKING: (u32, Duration) = (10, Duration::from_millis(15));
const REST_FOR_MINIMAP: (u32, Duration) = (50, Duration::from_millis(500));

/// A selected object is looked for at most this far from where it was.
const FURTHEST_SOUGHT: u64 = 2048;

#[derive(Default)]
pub struct Tracker {
    measured: Option<(ViewId, Tracking, CellsVersion)>,
    rest_ends: Option<Instant>,
    /// This and `tracked` are valid only for the view in `measured`.
    live: Option<Rect>,
    tracked: Option<Rect>,
}

impl Tracker {
    /// The box around all the live cells, and the one around those that are tracked.
    pub fn areas(&self, view: ViewId) -> (Option<Rect>, Option<Rect>) {
        match self.measured {
            Some((measured, ..)) if measured == view => (self.live, self.tracked),
            _ => (None, None),
        }
    }

    /// Follow tracks the selected cells if there are any, and the selection moves with them.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        editor: &mut Editor,
        view: &ViewState,
        is_still: bool,
    ) -> Result<()> {
        let (id, cells) = (scene.view_status().id, scene.world.version());
        let selection = editor
            .selection(scene)
            .filter(|_| view.tracking == Tracking::Follow);
        let World::Grid(document) = &mut scene.world else {
            return Ok(());
        };
        if view.tracking == Tracking::Off && (!view.shows_minimap || document.space().size().is_some()) {
            *self = Self::default();
            return Ok(());
        }
        let earlier = self
            .measured
            .filter(|&(old_id, tracking, _)| (old_id, tracking) == (id, view.tracking));
        let earlier = earlier.map(|(.., cells)| cells);
        let is_resting = !is_still && self.rest_ends.is_some_and(|end| Instant::now() < end);
        if earlier.is_some_and(|earlier| earlier == cells || is_resting)
            || document.grid.simulation().is_filling()
        {
            return Ok(());
        }

        let began = Instant::now();
        self.measured = Some((id, view.tracking, cells));
        self.live = document.grid.simulation_mut().bounds()?;
        let generations = earlier.map(|earlier| earlier.position.abs_diff(cells.position));
        // An edit must not move the view from under the pointer.
        if generations != Some(0) {
            let range = u64::from(document.rule().range().unwrap_or(1));
            let reach = generations
                .unwrap_or(0)
                .saturating_mul(range)
                .min(FURTHEST_SOUGHT) as i64;
            let sought = selection.and_then(|area| area.grown(reach).intersection(document.space().area()));
            let object =
                sought.and_then(|area| cells_in(document.grid.simulation_mut(), area).ok()?.bounds());
            self.tracked = object.or(self.live).filter(|_| view.tracking != Tracking::Off);
            if selection.is_some() {
                editor.select(scene, object);
            }
        }
        let (times, least) = if view.tracking == Tracking::Off {
            REST_FOR_MINIMAP
        } else {
            REST_WHEN_TRACKING
        };
        self.rest_ends = Some(Instant::now() + least.max(began.elapsed() * times));
        Ok(())
    }
}
