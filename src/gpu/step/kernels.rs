//! Chooses the kernel for each round, and replaces one that fails its self-check.

use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;
use rustc_hash::FxHashMap;

use super::kernel::{Layout, StepKernel};
use super::self_check::find_fault;
use super::{Kernel, KernelChoice, Tuning};
use crate::gpu::board::SeamMethod;
use crate::gpu::tile::BAND_ROWS;
use crate::gpu::{Board, Gpu};

/// How much a round has to step, where that is not the whole grid.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bands: u64,
    /// Whether few of the tiles have a neighbour to share a strip with.
    pub is_scattered: bool,
}

pub struct Kernels {
    gpu: Gpu,
    rule: Rule,
    space: Space,
    choice: KernelChoice,
    /// For a round over the whole grid, or over a large part of the plane.
    pub tuning: Tuning,
    /// The generations between a series' samples, which passes should end on.
    pub sampled_every: Option<u64>,
    checked: FxHashMap<(Layout, Tuning), StepKernel>,
    /// One that a round has asked for, and that has yet to pass its check.
    unchecked: Option<StepKernel>,
    /// If there is one, every round gets it, unchecked. The self-check's own engine works this way.
    only: Option<StepKernel>,
}

/// A depth that divides `generations`, unless that would be much less than `deepest`. Passes of one depth can go on
/// in one round, and skip what has settled.
fn depth_dividing(generations: u64, deepest: u32) -> u32 {
    let least = (generations.min(deepest.into()) as u32).div_ceil(4);
    let suits = |&depth: &u32| generations.is_multiple_of(depth.into());
    (least..=deepest).rev().find(suits).unwrap_or(deepest)
}

impl Kernels {
    pub fn new(board: &Board, rule: &Rule, choice: KernelChoice) -> Result<Self> {
        let gpu = board.gpu.clone();
        let space = board.space();
        let rule = rule.within(space.edges());
        let tuning = choice.first_tuning(&gpu, &rule);
        tuning.check(&gpu, &rule)?;
        let fastest = gpu.fastest(&rule, space).filter(|_| choice.is_default());
        let mut kernels = Self {
            gpu,
            rule: rule.clone(),
            space,
            choice,
            tuning,
            sampled_every: None,
            checked: FxHashMap::default(),
            unchecked: None,
            only: None,
        };
        if let Some(bands) = board.all_bands().filter(|_| choice.is_default()) {
            kernels.tuning = tuning.for_small_wide_grid(&kernels.gpu, &rule, bands * u64::from(BAND_ROWS));
        }
        kernels.tuning = fastest.unwrap_or_else(|| kernels.fitted_to(board));
        let reason = match fastest {
            Some(_) => "the fastest on record",
            None if choice.is_default() => "the default",
            None => "as asked",
        };
        log::info!("{rule}, {space}: kernel {} ({reason})", kernels.tuning);
        Ok(kernels)
    }

    pub fn only(board: &Board, kernel: &StepKernel) -> Self {
        let gpu = board.gpu.clone();
        let rule = board.stepped_rule();
        let space = board.space();
        let tuning = kernel.tuning;
        let choice = KernelChoice::exactly(tuning);
        let checked = FxHashMap::default();
        Self {
            gpu,
            rule,
            space,
            choice,
            tuning,
            sampled_every: None,
            checked,
            unchecked: None,
            only: Some(kernel.clone()),
        }
    }

    fn fitted_to(&self, board: &Board) -> Tuning {
        match (board.all_bands(), board.map.fixed_size()) {
            (Some(bands), Some([columns, _])) => self.narrowed(Extent {
                bands,
                is_scattered: columns == 1,
            }),
            _ => self.tuning,
        }
    }

    /// The kernel with blocks small enough that a round of this extent still fills the adapter.
    fn narrowed(&self, Extent { bands, is_scattered }: Extent) -> Tuning {
        let start = Tuning {
            span: if is_scattered { 1 } else { self.tuning.span },
            ..self.tuning
        };
        // Keep the span and rows that the user asked for. Other flags are already in `start`, or were dropped
        // after a failed check.
        let shape = KernelChoice {
            span: self.choice.span,
            unroll: self.choice.unroll,
            from_table: self.tuning.from_table,
            ..KernelChoice::default()
        };
        let narrowed = shape.applied_to(start.narrowed_for(&self.rule, bands * u64::from(BAND_ROWS)));
        if narrowed.check(&self.gpu, &self.rule).is_ok() {
            narrowed
        } else {
            self.tuning
        }
    }

    /// The generations of a pass, when this many are still to go.
    ///
    /// A halo is taken from the next tile alone, so a pass cannot be deeper than a torus is wide. A strip kernel
    /// is compiled for its depth, and does any remainder one generation at a time.
    pub fn depth(&self, generations: u64) -> u32 {
        let joined_sides = self
            .space
            .sides()
            .into_iter()
            .flatten()
            .filter(|_| self.space.edges().wraps());
        let range = u64::from(self.rule.range().unwrap_or(1));
        let most = joined_sides.map(|side| side / range).fold(generations, u64::min);
        let deepest = SeamMethod::of(self.space)
            .map_or(u32::MAX, SeamMethod::depth)
            .min(self.tuning.depth);
        let deepest = self
            .sampled_every
            .map_or(deepest, |every| depth_dividing(every, deepest));
        match most >= deepest.into() {
            true => deepest,
            false if self.tuning.is_block() => most as u32,
            false => 1,
        }
    }

    /// The kernel for the next pass, when `generations` are left. With `None`, call [`Self::check`] and ask again.
    pub fn for_round(
        &mut self,
        board: &Board,
        generations: u64,
        extent: Option<Extent>,
    ) -> Option<StepKernel> {
        if self.only.is_some() {
            return self.only.clone();
        }
        let mut tuning = extent.map_or(self.tuning, |extent| self.narrowed(extent));
        if !tuning.is_block() {
            tuning.depth = self.depth(generations);
        }
        let key = (Layout::of(board), tuning);
        if !self.checked.contains_key(&key) {
            let kernel = StepKernel::new(&self.gpu, &self.rule, key.0, tuning);
            match self.gpu.kernel_cache().has_passed(&kernel.source()) {
                true => drop(self.checked.insert(key, kernel)),
                false => self.unchecked = Some(kernel),
            }
        }
        self.checked.get(&key).cloned()
    }

    /// Checks the kernel that a round is waiting for, and says whether there was one. If it fails its check,
    /// [`Self::depth`] may change.
    pub async fn check(&mut self, board: &Board) -> Result<bool> {
        let Some(kernel) = self.unchecked.take() else {
            return Ok(false);
        };
        match find_fault(&self.gpu, &self.rule, &kernel).await? {
            None => drop(self.checked.insert((kernel.layout, kernel.tuning), kernel)),
            Some(fault) => self.fall_back(board, kernel.tuning, &fault)?,
        }
        Ok(true)
    }

    /// Switches to a plainer kernel, or fails if there is none or the user named this variant.
    fn fall_back(&mut self, board: &Board, failed: Tuning, fault: &str) -> Result<()> {
        let failure = format!("failed its check on {} ({fault})", self.gpu.info().name);
        let problem = format!("{} {failure}", failed.as_flags());
        log::warn!("{problem}");
        let plainer = failed
            .plainer(&self.gpu, &self.rule)
            .filter(|_| !matches!(self.choice.kernel, Kernel::Tuned(_)));
        let Some(plainer) = plainer else {
            let message = format!("the {} kernel {failure}. Please report it", failed.variant);
            return Err(Error::failed(message).with_hint(Hint::ReportWithVerify));
        };
        self.tuning = plainer;
        self.choice = KernelChoice::default();
        self.tuning = self.fitted_to(board);
        self.gpu
            .give_notice(format!("{problem}; using {} instead", self.tuning.as_flags()));
        Ok(())
    }
}
