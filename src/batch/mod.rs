//! Many boards of one size, on the GPU or else on the host.

mod on_host;

use std::fmt;

use dihedra_core::batch::check_share;
pub use dihedra_core::batch::{Cycle, Randomness};
use dihedra_core::blocking::block_on;
use dihedra_core::engine::check_fit;
use dihedra_core::{grid, rule};
use on_host::HostBoards;
use rayon::prelude::*;

use crate::gpu::Kernel;
use crate::gpu::batch::{Counted, Filling, GpuBoards, Report, part_of, unreported};
use crate::{Backend, Engine, Error, Progress, Result, Rule, Space};

/// The most cells of one board, and the most rows of all the boards together.
const MOST_BOARD_CELLS: u128 = 1 << 30;
const MOST_ROWS: u128 = u32::MAX as u128;

enum Boards {
    Gpu(Box<GpuBoards>),
    Host(Box<HostBoards>),
}

/// Many boards of one size, each stepped alone and under a rule of its own.
///
/// Under rules of range 1, on a torus or within dead edges, the GPU steps them all at once. If they do not fit it, they go
/// through in pieces. Any other boards are stepped one by one, as grids.
///
/// After any error but [`ErrorKind::DeviceLost`](crate::ErrorKind::DeviceLost), the boards are all at one generation.
///
/// ```
/// use dihedra::{Backend, Context, Engine, Rule, Space};
///
/// let backend = Backend::new(Engine::Auto, &Context::default());
/// let blinker = [0, 0, 0, 1, 1, 1, 0, 0, 0];
/// let rules = [Rule::LIFE, "B/S1".parse()?];
/// let mut batch = backend.batch(&rules, Space::Dead(3, 3), &blinker.repeat(2))?;
/// batch.step(1)?;
/// assert_eq!(batch.populations()?, [3, 2]);
/// assert_eq!(batch.run_until_periodic(10)?[0].map(|cycle| cycle.period), Some(2));
/// # Ok::<(), dihedra::Error>(())
/// ```
pub struct Batch {
    boards: Boards,
    space: grid::Space,
    count: usize,
    randomness: Randomness,
    /// A rule whose even and odd generations differ, if it has one.
    alternating: Option<rule::Rule>,
}

/// Refuses the first cell that is no state of its board's rule.
fn check_states(rules: &[&rule::Rule], size: grid::Size, cells: &[u8]) -> Result<()> {
    let length = size.cells() as usize;
    let rule_of = |board: usize| rules[board % rules.len()];
    let boards = cells
        .par_chunks(length)
        .enumerate()
        .with_min_len((1 << 20) / length + 1);
    let has_wrong_state = |&(board, cells): &(usize, &[u8])| {
        u16::from(cells.iter().fold(0, |most, &state| state.max(most))) >= rule_of(board).states()
    };
    let Some((board, cells)) = boards.find_first(has_wrong_state) else {
        return Ok(());
    };
    let rule = rule_of(board);
    let index = cells
        .iter()
        .position(|&state| u16::from(state) >= rule.states())
        .unwrap_or(0);
    let (row, column) = (index as u64 / size.width, index as u64 % size.width);
    let problem = format!(
        "{rule} has states 0 to {}, not {}",
        rule.states() - 1,
        cells[index]
    );
    Err(Error::input(problem).at(format_args!("board {board}, row {row}, column {column}")))
}

fn board_space(space: Space) -> Result<(grid::Space, grid::Size)> {
    let space = space.checked()?;
    match space.size() {
        Some(size) if size.cells() <= MOST_BOARD_CELLS => Ok((space, size)),
        Some(size) => Err(Error::input(format!(
            "a board has at most {MOST_BOARD_CELLS} cells, and {size} is more"
        ))),
        None => Err(Error::input(format!(
            "a board has edges all round, as a torus has, and the {space} has not"
        ))),
    }
}

impl Backend {
    /// A batch with these states, board by board and row by row. There is one rule for all the boards, or one for each.
    ///
    /// Unless the engine is [`Engine::Gpu`], it runs on the reference where there is no adapter.
    pub fn batch(&self, rules: &[Rule], space: Space, cells: &[u8]) -> Result<Batch> {
        block_on(self.batch_async(rules, space, cells))
    }

    /// As [`Self::batch`], without blocking.
    pub async fn batch_async(&self, rules: &[Rule], space: Space, cells: &[u8]) -> Result<Batch> {
        let (_, size) = board_space(space)?;
        let length = size.cells() as usize;
        if !cells.len().is_multiple_of(length) {
            let problem = format!("{} cells are no whole number of {size} boards", cells.len());
            return Err(Error::input(problem));
        }
        (self.filled_batch(
            rules,
            space,
            cells.len() / length,
            Filling::Cells(cells),
            &unreported,
        ))
        .await
    }

    /// As [`Self::batch`], with `count` soups that are made on the GPU. With no `density`, each rule has its default.
    ///
    /// The boards are one tall soup of [`Grid::fill`](crate::Grid::fill), cut apart, in every release.
    pub fn soups(
        &self,
        rules: &[Rule],
        space: Space,
        count: usize,
        seed: u64,
        density: Option<f64>,
    ) -> Result<Batch> {
        block_on(self.soups_async(rules, space, count, seed, density))
    }

    /// As [`Self::soups`], without blocking.
    pub async fn soups_async(
        &self,
        rules: &[Rule],
        space: Space,
        count: usize,
        seed: u64,
        density: Option<f64>,
    ) -> Result<Batch> {
        (self.filled_batch(rules, space, count, Filling::Soups { seed, density }, &unreported)).await
    }

    /// As [`Self::soups`], with progress.
    pub fn soups_with(
        &self,
        rules: &[Rule],
        space: Space,
        count: usize,
        seed: u64,
        density: Option<f64>,
        progress: &Progress,
    ) -> Result<Batch> {
        let filling = Filling::Soups { seed, density };
        block_on(self.filled_batch(rules, space, count, filling, &|share| progress.report(share)))
    }

    async fn filled_batch(
        &self,
        rules: &[Rule],
        space: Space,
        count: usize,
        filling: Filling<'_>,
        report: Report<'_>,
    ) -> Result<Batch> {
        let (space, size) = board_space(space)?;
        if rules.len() != 1 && rules.len() != count {
            let problem = format!("{count} boards take one rule or {count}, not {}", rules.len());
            return Err(Error::input(problem));
        }
        if count as u128 * u128::from(size.height) > MOST_ROWS {
            let problem = format!(
                "a batch has at most {MOST_ROWS} rows in all, and {count} boards of {size} have more"
            );
            return Err(Error::input(problem));
        }
        let rules: Vec<&rule::Rule> = rules.iter().map(|rule| &rule.0).collect();
        rules.iter().try_for_each(|rule| check_fit(rule, space))?;
        match filling {
            Filling::Cells(cells) => check_states(&rules, size, cells)?,
            Filling::Soups { density, .. } => check_share("a density", density.unwrap_or(0.0))?,
        }
        let boards = match self.stepping_gpu()? {
            Some(gpu) if GpuBoards::can_run(gpu, &rules, space) => {
                let for_cards = self.kernel().kernel == Kernel::Gpu;
                let mut boards = GpuBoards::new(gpu, &rules, space, count, for_cards).await?;
                boards.fill(filling, report).await?;
                Boards::Gpu(Box::new(boards))
            }
            gpu => {
                let grids = gpu.map(|_| self.clone());
                Boards::Host(Box::new(HostBoards::new(
                    &rules, space, count, filling, grids, report,
                )?))
            }
        };
        Ok(Batch {
            boards,
            space,
            count,
            randomness: Randomness::default(),
            alternating: rules.into_iter().find(|rule| rule.alternates()).cloned(),
        })
    }
}

impl Batch {
    /// How many boards it has.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether it has no board.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// A board's size and edges.
    pub fn space(&self) -> Space {
        self.space.into()
    }

    /// [`Engine::Gpu`] or [`Engine::Reference`].
    pub fn engine(&self) -> Engine {
        match &self.boards {
            Boards::Host(boards) if !boards.uses_grids() => Engine::Reference,
            _ => Engine::Gpu,
        }
    }

    /// The number of the present generation.
    pub fn generation(&self) -> u64 {
        match &self.boards {
            Boards::Gpu(boards) => boards.generation,
            Boards::Host(boards) => boards.generation,
        }
    }

    /// Renumbers the present generation. Chance depends on the number.
    pub fn set_generation(&mut self, generation: u64) {
        match &mut self.boards {
            Boards::Gpu(boards) => boards.generation = generation,
            Boards::Host(boards) => boards.generation = generation,
        }
    }

    /// What chance does from now on.
    pub fn set_randomness(&mut self, randomness: Randomness) -> Result<()> {
        check_share("the noise", randomness.noise)?;
        check_share("the share of updated cells", randomness.update_share)?;
        match &mut self.boards {
            Boards::Gpu(boards) => boards.set_randomness(randomness),
            Boards::Host(boards) => boards.set_randomness(randomness)?,
        }
        self.randomness = randomness;
        Ok(())
    }

    /// Runs this many generations. One large step is far faster than many small ones.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        block_on(self.step_async(generations))
    }

    /// As [`Self::step`], without blocking.
    pub async fn step_async(&mut self, generations: u64) -> Result<()> {
        self.step_reporting(generations, &unreported).await
    }

    /// As [`Self::step`], with progress. If it is cancelled, the boards stay at some generation on the way.
    pub fn step_with(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        block_on(self.step_reporting(generations, &|share| progress.report(share)))
    }

    async fn step_reporting(&mut self, generations: u64, report: Report<'_>) -> Result<()> {
        match &mut self.boards {
            Boards::Gpu(boards) => boards.step(generations, report).await,
            Boards::Host(boards) => boards.step(generations, report).await,
        }
    }

    fn cell_count(&self) -> u128 {
        self.count as u128 * self.space.area().size().cells()
    }

    /// Every state, board by board and row by row.
    pub fn cells(&mut self) -> Result<Vec<u8>> {
        block_on(self.cells_async())
    }

    /// As [`Self::cells`], without blocking.
    pub async fn cells_async(&mut self) -> Result<Vec<u8>> {
        let mut cells = on_host::room_for_cells(self.cell_count(), 1)?;
        self.read(0, &mut cells, &unreported).await.map(|()| cells)
    }

    /// As [`Self::cells`], with progress, for as many boards from number `first` on as fill the slice.
    pub fn cells_into(&mut self, first: usize, cells: &mut [u8], progress: &Progress) -> Result<()> {
        block_on(self.cells_into_async(first, cells, progress))
    }

    /// As [`Self::cells_into`], without blocking.
    pub async fn cells_into_async(
        &mut self,
        first: usize,
        cells: &mut [u8],
        progress: &Progress,
    ) -> Result<()> {
        let (room, size) = (cells.len() as u128, self.space.area().size());
        if first as u128 + room / size.cells() > self.count as u128 || !room.is_multiple_of(size.cells()) {
            return Err(Error::input(format!(
                "{room} cells from board {first} on are not some of the {} boards of {size}",
                self.count
            )));
        }
        self.read(first, cells, &|share| progress.report(share)).await
    }

    async fn read(&mut self, first: usize, cells: &mut [u8], report: Report<'_>) -> Result<()> {
        let start = first * self.space.area().size().cells() as usize;
        match &mut self.boards {
            Boards::Gpu(boards) => boards.read(first, cells, report).await?,
            Boards::Host(boards) => cells.copy_from_slice(&boards.cells[start..][..cells.len()]),
        }
        Ok(())
    }

    /// Writes the present cells to `frames`, and after them those of `steps` more generations, each `every` after the
    /// last. The slice must have just that length. The boards are left at the last of them.
    pub fn history_into(
        &mut self,
        frames: &mut [u8],
        steps: usize,
        every: u64,
        progress: &Progress,
    ) -> Result<()> {
        block_on(self.history_into_async(frames, steps, every, progress))
    }

    /// As [`Self::history_into`], without blocking.
    pub async fn history_into_async(
        &mut self,
        frames: &mut [u8],
        steps: usize,
        every: u64,
        progress: &Progress,
    ) -> Result<()> {
        let needed = self.cell_count() * (steps as u128 + 1);
        if frames.len() as u128 != needed {
            return Err(Error::input(format!(
                "there are {needed} cells, and room for {}",
                frames.len()
            )));
        }
        let length = self.cell_count() as usize;
        let report = &|share| progress.report(share);
        self.read(0, &mut frames[..length], &|_| report(0.0)).await?;
        for step in 0..steps {
            let report = &part_of(report, step, steps);
            self.step_reporting(every, report).await?;
            self.read(0, &mut frames[(step + 1) * length..][..length], &|_| report(1.0))
                .await?;
        }
        Ok(())
    }

    async fn count(&mut self, counted: Counted) -> Result<Vec<u64>> {
        match &mut self.boards {
            Boards::Gpu(boards) => boards.count(counted).await,
            Boards::Host(boards) => Ok(boards.count(counted)),
        }
    }

    /// How many cells of each board are not 0.
    pub fn populations(&mut self) -> Result<Vec<u64>> {
        block_on(self.populations_async())
    }

    /// As [`Self::populations`], without blocking.
    pub async fn populations_async(&mut self) -> Result<Vec<u64>> {
        self.count(Counted::Populations).await
    }

    /// How many cells of each board differ from the generation before, which is none before the first step. It may
    /// fail if the last step was cancelled.
    pub fn changes(&mut self) -> Result<Vec<u64>> {
        block_on(self.changes_async())
    }

    /// As [`Self::changes`], without blocking.
    pub async fn changes_async(&mut self) -> Result<Vec<u64>> {
        self.count(Counted::Changes).await
    }

    /// Steps until every board has repeated an earlier generation, or else by `limit`. Returns the cycle of each that
    /// has, counted from the generation before this call. Chance has to be off.
    pub fn run_until_periodic(&mut self, limit: u64) -> Result<Vec<Option<Cycle>>> {
        block_on(self.run_until_periodic_async(limit))
    }

    /// As [`Self::run_until_periodic`], without blocking.
    pub async fn run_until_periodic_async(&mut self, limit: u64) -> Result<Vec<Option<Cycle>>> {
        self.find_cycles(limit, &unreported).await
    }

    /// As [`Self::run_until_periodic`], with progress.
    pub fn run_until_periodic_with(&mut self, limit: u64, progress: &Progress) -> Result<Vec<Option<Cycle>>> {
        block_on(self.find_cycles(limit, &|share| progress.report(share)))
    }

    async fn find_cycles(&mut self, limit: u64, report: Report<'_>) -> Result<Vec<Option<Cycle>>> {
        if !self.randomness.is_none() {
            return Err(Error::input(
                "boards with noise, or with only some cells updated, have no period",
            ));
        }
        if let Some(rule) = &self.alternating {
            let plain = Some(rule.with_true_states()).filter(|plain| !plain.alternates());
            return Err(Error::input(format!(
                "under {rule} the same cells go on differently in odd generations{}",
                plain.map_or_else(String::new, |plain| format!("; use {plain}"))
            )));
        }
        match &mut self.boards {
            Boards::Gpu(boards) => boards.run_until_periodic(limit, report).await,
            Boards::Host(boards) => boards.run_until_periodic(limit, report).await,
        }
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Batch({} x {}, generation {})",
            self.count,
            self.space,
            self.generation()
        )
    }
}
