//! HashLife as an [`Engine`].

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::base::BaseStep;
use super::counts::add_square;
use super::lengths::{Effort, Lengths};
use super::plane::{Jumped, Plane};
use crate::blocking::BoxFuture;
use crate::engine::{BlockCounts, Engine, PIECE, PopulationAt, Sample, check_fit};
use crate::error::{Error, Hint, Result};
use crate::grid::tree::{self, EMPTY, Nodes, Populations, Quadtree, QuadtreeBuilder, Root, StateCounts};
use crate::grid::{Cells, Patch, Point, Rect, Soup, Space};
use crate::reference::soup_cell;
use crate::rule::Rule;

/// About how long a jump may take when only the result matters, and when every frame should show a new generation.
const PATIENCE: Duration = Duration::from_secs(2);
const WATCHED_PATIENCE: Duration = Duration::from_millis(60);

const SPARE_COUNTS: usize = 1 << 14;

pub struct HashLife {
    rule: Rule,
    plane: Plane,
    generation: u64,
    lengths: Lengths,
    /// The exponent of an unfinished jump, and the effort that it has taken so far.
    paused: Option<(u32, Effort)>,
    last_count: PopulationAt,
    by_state: Vec<u128>,
    /// The counts of live cells, split into the two hues of a zoomed-out picture.
    populations: Populations,
    state_counts: StateCounts,
    /// The store's number of collections at the last count. A collection renumbers the nodes, and so voids their
    /// counts.
    counted_after: u64,
    /// A series counts every generation, and the counts of all their branches would take more memory than the nodes.
    /// So they are forgotten at about twice what one generation needs.
    most_remembered: usize,
    is_watched: bool,
    work: u64,
}

/// Refuses what HashLife does not run.
pub fn check_hashlife_fit(rule: &Rule, space: Space) -> Result<()> {
    check_fit(rule, space)?;
    let (problem, hint) = if !rule.is_on_eight_neighbours() && !rule.is_ring() {
        (
            format!("HashLife runs rules on the eight neighbours, not {rule}"),
            Hint::GpuEngine,
        )
    } else if space != Space::Infinite {
        (
            format!("HashLife runs on the infinite plane, not on a {space}"),
            Hint::AnyEngine,
        )
    } else {
        return Ok(());
    };
    Err(Error::input(problem).with_hint(hint))
}

impl HashLife {
    /// Its nodes take at most `memory` bytes.
    pub fn new(rule: &Rule, space: Space, memory: u64) -> Result<Self> {
        check_hashlife_fit(rule, space)?;
        let base = BaseStep::new(&rule.relative()).expect("the rule fits");
        Ok(Self {
            rule: rule.clone(),
            plane: Plane::new(base, memory)?,
            generation: 0,
            lengths: Lengths::new(PATIENCE),
            paused: None,
            last_count: PopulationAt::default(),
            by_state: Vec::new(),
            populations: Populations::new(rule.first_hue()),
            state_counts: StateCounts::default(),
            counted_after: 0,
            most_remembered: SPARE_COUNTS,
            is_watched: false,
            work: 0,
        })
    }

    /// While it is watched, jumps are short, and each call of [`Engine::advance`] counts the cells.
    pub fn set_watched(&mut self, is_watched: bool) {
        self.is_watched = is_watched;
        self.lengths.patience = if is_watched { WATCHED_PATIENCE } else { PATIENCE };
    }

    /// Jumps take about this long, unless shorter ones would waste much.
    pub fn set_patience(&mut self, patience: Duration) {
        self.lengths.patience = patience;
    }

    pub fn set_threads(&mut self, threads: usize) {
        self.plane.store.threads = threads.max(1);
    }

    /// The branches that its finished jumps have computed.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// About how many times as long a cell of chaos takes under this rule as under Life.
    pub fn cost_of_a_cell(rule: &Rule) -> u128 {
        if BaseStep::takes_whole_rows(rule) { 1 } else { 512 }
    }

    /// How many cells had each live state at the last count, for a group rule that is being watched.
    pub fn population_by_state(&self) -> &[u128] {
        &self.by_state
    }

    /// How many squares of 2^`level` cells a side have live cells.
    pub fn live_squares(&self, level: u32) -> u128 {
        tree::count_squares(&self.plane.store, self.plane.root, level, Space::Infinite.area())
    }

    /// Replaces every cell, in a time that follows the number of runs.
    pub fn load_runs(&mut self, cells: &Cells) -> Result<()> {
        self.reset(None)?;
        let root = self.plane.with_room(|store, _| tree::from_runs(cells, store))?;
        self.replace_cells(root);
        Ok(())
    }

    fn count_cells(&mut self) -> u128 {
        let store = &self.plane.store;
        let starts_afresh =
            self.counted_after != store.collections || self.populations.remembered() > self.most_remembered;
        if starts_afresh {
            self.counted_after = store.collections;
            self.populations.forget();
            self.state_counts = StateCounts::default();
        }
        let population = self
            .populations
            .total(store, self.plane.root.id, self.plane.root.level);
        if starts_afresh {
            self.most_remembered = 2 * self.populations.remembered() + SPARE_COUNTS;
        }
        population
    }

    /// The population, and the cells of each live state if there are several.
    fn count_cells_and_states(&mut self) -> (u128, Vec<u128>) {
        let population = self.count_cells();
        let mut by_state = vec![0; Sample::counted_states(&self.rule)];
        if !by_state.is_empty() {
            let Root { id, level } = self.plane.root;
            self.state_counts.add(&self.plane.store, id, level, &mut by_state);
        }
        (population, by_state)
    }

    pub fn sample(&mut self) -> Sample {
        let (population, by_state) = self.count_cells_and_states();
        Sample {
            generation: self.generation,
            population,
            bounds: tree::bounds(&self.plane.store, self.plane.root),
            by_state,
        }
    }

    fn count_for_caller(&mut self) {
        let population;
        (population, self.by_state) = match self.is_watched && self.rule.plots_each_state() {
            true => self.count_cells_and_states(),
            false => (self.count_cells(), Vec::new()),
        };
        self.last_count = PopulationAt {
            generation: self.generation,
            population,
        };
    }

    fn replace_cells(&mut self, root: Root) {
        self.plane.root = root;
        self.paused = None;
    }

    /// Takes one jump, or goes on with one.
    fn jump_towards(&mut self, target: u64, deadline: Option<Instant>) -> Result<()> {
        let left = target - self.generation;
        // Where even and odd generations differ, every longer jump starts from an even one.
        let alternates = self.rule.relative().alternates();
        let is_odd = alternates && self.generation % 2 == 1;
        let (exponent, mut effort) = match self.paused.take() {
            Some((exponent, effort)) if 1 << exponent <= left => (exponent, effort),
            _ if is_odd || left == 1 => (0, Effort::default()),
            _ => (
                self.lengths.next(left & !u64::from(alternates)),
                Effort::default(),
            ),
        };
        let began = Instant::now();
        let review = began + self.lengths.patience;
        let pause = deadline.map_or(review, |deadline| deadline.min(review));
        let jumped = self.plane.jump(exponent, is_odd, Some(pause), &mut effort);
        effort.time += began.elapsed();
        match jumped {
            Jumped::Done => {
                log::trace!(
                    "jumped 2^{exponent} from {} in {:?}: {} branches, {} upper",
                    self.generation,
                    effort.time,
                    effort.work,
                    effort.upper_work
                );
                self.generation += 1 << exponent;
                self.work += effort.work;
                self.lengths.note_finished(exponent, effort);
            }
            Jumped::Paused if !self.lengths.is_too_long(exponent, effort) => {
                self.paused = Some((exponent, effort))
            }
            Jumped::OutOfMemory if exponent == 0 => return Err(self.plane.store.out_of_memory()),
            Jumped::TooFar if exponent == 0 => return Err(Error::at_coordinate_limit()),
            Jumped::Paused | Jumped::OutOfMemory | Jumped::TooFar => self.lengths.shorten(exponent),
        }
        Ok(())
    }
}

impl HashLife {
    /// How often unused nodes have been freed.
    pub fn collections(&self) -> u64 {
        self.plane.store.collections
    }
}

impl Engine for HashLife {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn space(&self) -> Space {
        Space::Infinite
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
        self.last_count.generation = generation;
        self.paused = None;
    }

    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move {
            while self.generation < target {
                if self.plane.root.id == EMPTY {
                    self.generation = target;
                    break;
                }
                self.jump_towards(target, deadline)?;
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    break;
                }
            }
            let is_there = self.generation >= target;
            if is_there || self.is_watched {
                self.count_for_caller();
            }
            Ok(is_there)
        })
    }

    fn last_count(&self) -> PopulationAt {
        self.last_count
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.replace_cells(Root::EMPTY);
            self.lengths.restart();
            let Some(soup) = soup else { return Ok(()) };
            let area = soup.area.intersection(Space::Infinite.area()).unwrap_or_default();
            self.plane.store.check_room_for_cells(area.size().cells())?;
            for piece in area.pieces(PIECE) {
                let mut patch = Patch::new(piece, self.rule.planes());
                piece
                    .points()
                    .for_each(|at| patch.set(at, soup_cell(&self.rule, soup, at)));
                self.write(&[patch])?;
            }
            Ok(())
        })
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            for patch in patches {
                let root = self
                    .plane
                    .with_room(|store, root| tree::write_patch(store, root, patch))?;
                self.replace_cells(root);
            }
            Ok(())
        })
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        Box::pin(async move {
            let Plane { store, root, .. } = &self.plane;
            Ok(tree::read_patches(store, *root, areas, self.rule.planes()))
        })
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        Box::pin(async move { Ok(tree::bounds(&self.plane.store, self.plane.root)) })
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        Box::pin(async move {
            let mut counts = BlockCounts::new(&self.rule, Space::Infinite, area, shift);
            if self.count_cells() > u64::MAX.into() {
                counts.coarsen();
            }
            // The root lies across four blocks however small it is.
            for quarter in self.plane.root.square().quarters(&self.plane.store) {
                add_square(&self.plane.store, quarter, &mut self.populations, &mut counts);
            }
            Ok(counts)
        })
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move { self.occupied_in(Space::Infinite.area()) })
    }

    fn occupied_in_async(&mut self, area: Rect) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move { tree::pieces(&self.plane.store, self.plane.root, PIECE, area) })
    }

    fn tree(&mut self, memory: u64) -> Result<Option<Arc<Quadtree>>> {
        let store = &self.plane.store;
        let mut builder = QuadtreeBuilder::new(store.shape(), memory);
        let root = tree::copy_moved(store, self.plane.root, Point::default(), &mut builder)?;
        Ok(Some(Arc::new(builder.finish(root)?)))
    }

    fn load_tree_async<'a>(&'a mut self, cells: &'a Quadtree) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.reset(None)?;
            let root = self
                .plane
                .with_room(|store, _| tree::copy_moved(cells, cells.root(), Point::default(), store))?;
            self.replace_cells(root);
            Ok(())
        })
    }
}
