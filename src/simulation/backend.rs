//! Which engine and which kernel do the work, and on which device.

use std::fmt;
use std::sync::Arc;

use dihedra_core::Context;
use dihedra_core::blocking::block_on;
use dihedra_core::engine::Engine as _;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::Space;
use dihedra_core::hashlife::{HashLife, check_hashlife_fit};
use dihedra_core::memory::MemoryLimit;
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

use super::Simulation;
use super::auto::AutoEngine;
use super::lazy_gpu::LazyGpu;
use super::small_grid::SmallGrid;
use crate::gpu::{Gpu, GridEngine, Kernel, KernelChoice, NaiveEngine, Pace, RingEngine};

/// What steps a [`Grid`](crate::Grid)'s cells. The choice changes the speed, and never a cell.
///
/// HashLife runs every rule of range 1 on the infinite plane. Under `HashLife` and `Auto` any other grid is on the GPU,
/// or on the reference if there is no adapter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The GPU, which is best on chaos.
    #[default]
    Gpu,
    /// HashLife on all the CPU's cores, which takes a regular pattern trillions of generations on.
    HashLife,
    /// Measures both, and moves the cells to the faster.
    Auto,
    /// The plain statement of the rules on the CPU, which the others are checked against. It is far slower.
    Reference,
}

/// How a backend's grids are looked at. Being ready to be drawn costs some engines time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewing {
    /// A picture of a ring shows only its present generation.
    None,
    /// A ring keeps its latest generations.
    Pictures,
    /// Every engine keeps its cells on the GPU too, and steps at [`Pace::Watched`].
    Window,
}

/// Makes [`Grid`](crate::Grid)s. It opens a GPU only when one of them needs it. Clones share that GPU.
///
/// ```
/// use dihedra::{Backend, Context, Engine};
///
/// let backend = Backend::new(Engine::HashLife, &Context::default().with_memory(100_000_000));
/// let mut grid = backend.open_text("b2o$2o$bo!")?;
/// grid.step(1 << 40)?;
/// assert_eq!(grid.population()?, 116);
/// assert!(backend.gpu().is_none());
/// # Ok::<(), dihedra::Error>(())
/// ```
#[derive(Clone)]
pub struct Backend {
    engine: Engine,
    context: Context,
    gpu: Arc<LazyGpu>,
    kernel: KernelChoice,
    viewing: Viewing,
    /// Whether a small grid may be stepped as a batch.
    batches_small_grids: bool,
    /// Whether it refuses what is not worth watching on the CPU.
    is_for_watching_on_cpu: bool,
}

/// The reference steps this many cells some ten times a second.
const MOST_CELLS_WATCHED_ON_CPU: u128 = 1 << 20;

fn limited(mut gpu: Gpu, memory: MemoryLimit) -> Gpu {
    gpu.capacity.memory = gpu.capacity.memory.or(memory.0);
    gpu
}

impl Backend {
    /// Its files and grids keep within the memory of `context`, and find their rule tables in its folders.
    pub fn new(engine: Engine, context: &Context) -> Self {
        Self::opening(engine, context, Gpu::open)
    }

    /// The same on a GPU that is open already.
    pub fn with_gpu(self, gpu: &Gpu) -> Self {
        Self {
            gpu: Arc::new(LazyGpu::opened(&limited(gpu.clone(), self.context.memory()))),
            viewing: Viewing::Pictures,
            ..self
        }
    }

    /// The same for another engine.
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The engine that was asked for.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Its limit on memory, and its folders of rule tables.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Its GPU, if that has been opened.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.if_open()
    }

    /// Its GPU, which is opened now if need be. If that has failed once, every call gives the same error.
    pub fn open_gpu(&self) -> Result<&Gpu> {
        self.gpu.get()
    }
}

/// For viewers and tools. These may change between releases.
impl Backend {
    /// As [`Self::new`], with the GPU that `open` gives.
    pub fn opening(
        engine: Engine,
        context: &Context,
        open: impl Fn() -> Result<Gpu> + Send + Sync + 'static,
    ) -> Self {
        let memory = context.memory();
        Self {
            engine,
            context: context.clone(),
            gpu: Arc::new(LazyGpu::new(move || open().map(|gpu| limited(gpu, memory)))),
            kernel: KernelChoice::default(),
            viewing: Viewing::None,
            batches_small_grids: true,
            is_for_watching_on_cpu: false,
        }
    }

    /// This GPU and this kernel, even for a small grid, with the default context.
    pub fn on(gpu: &Gpu, kernel: KernelChoice) -> Self {
        let backend = Self::new(Engine::Gpu, &Context::default()).with_gpu(gpu);
        Self {
            kernel,
            viewing: Viewing::None,
            batches_small_grids: false,
            ..backend
        }
    }

    /// For a browser with no WebGPU: HashLife on the plane, and the reference on small grids.
    pub fn without_gpu(context: &Context) -> Self {
        let open = || Err(Error::new(ErrorKind::NoAdapter, "that needs WebGPU"));
        Self {
            is_for_watching_on_cpu: true,
            ..Self::opening(Engine::HashLife, context, open)
        }
    }

    /// The reference, with the default context.
    pub fn reference() -> Self {
        Self::new(Engine::Reference, &Context::default())
    }

    /// The same with this kernel. Any but the default keeps the cells away from HashLife.
    pub fn with_kernel(self, kernel: KernelChoice) -> Self {
        Self { kernel, ..self }
    }

    /// The same for grids that are looked at in this way.
    pub fn with_viewing(self, viewing: Viewing) -> Self {
        Self { viewing, ..self }
    }

    /// Whether such a grid would be given to HashLife, alone or beside the GPU.
    pub fn uses_hashlife(&self, rule: &Rule, space: Space) -> bool {
        matches!(self.engine, Engine::Auto | Engine::HashLife)
            && self.kernel == KernelChoice::default()
            && check_hashlife_fit(rule, space).is_ok()
    }

    /// An empty simulation at generation 0, for work that needs no [`Grid`](crate::Grid) around it.
    pub fn create(&self, rule: &Rule, space: Space) -> Result<Simulation> {
        block_on(self.create_async(rule, space))
    }

    /// As [`Self::create`], without blocking.
    pub async fn create_async(&self, rule: &Rule, space: Space) -> Result<Simulation> {
        if self.is_for_watching_on_cpu && rule.is_ring() {
            return Err(Error::input("rings need WebGPU"));
        }
        if self.is_for_watching_on_cpu
            && space
                .size()
                .is_some_and(|size| size.cells() > MOST_CELLS_WATCHED_ON_CPU)
        {
            return Err(Error::input(format!(
                "a {space} needs WebGPU; without it, a grid has at most 1024x1024 cells"
            )));
        }
        let on_gpu = self.gpu().and_then(|gpu| gpu.capacity.memory);
        let memory = MemoryLimit(on_gpu.or(self.context.memory().0));
        let mut simulation = if self.uses_hashlife(rule, space) {
            match self.engine {
                Engine::Auto => Simulation::new(AutoEngine::new(rule, self.gpu.clone(), memory.budget())?),
                _ => Simulation::new(HashLife::new(rule, space, memory.budget())?),
            }
        } else if let Some(gpu) = self.stepping_gpu()? {
            self.create_on(gpu, rule, space).await?
        } else {
            Simulation::new(Reference::within(rule, space, memory)?)
        };
        if self.viewing == Viewing::Window || self.viewing == Viewing::Pictures && rule.is_ring() {
            simulation = simulation.drawable_async(self.open_gpu()?).await?;
            simulation.set_pace(self.pace());
        }
        Ok(simulation)
    }

    /// The GPU that steps what HashLife does not, or `None` if the reference does that.
    pub(crate) fn stepping_gpu(&self) -> Result<Option<&Gpu>> {
        if self.engine == Engine::Reference {
            return Ok(None);
        }
        match self.open_gpu() {
            Err(why) if why.kind() == ErrorKind::NoAdapter && self.engine != Engine::Gpu => Ok(None),
            gpu => gpu.map(Some),
        }
    }

    pub(crate) fn kernel(&self) -> KernelChoice {
        self.kernel
    }

    pub(crate) fn pace(&self) -> Pace {
        match self.viewing {
            Viewing::None | Viewing::Pictures => Pace::Batch,
            Viewing::Window => Pace::Watched,
        }
    }

    async fn create_on(&self, gpu: &Gpu, rule: &Rule, space: Space) -> Result<Simulation> {
        let choice = self.kernel;
        Ok(match rule.as_ring() {
            _ if choice.kernel == Kernel::Naive => Simulation::new(NaiveEngine::new(gpu, rule, space).await?),
            Some(rule) => Simulation::new(RingEngine::new(gpu, rule, space)?),
            None => {
                let grid = GridEngine::new(gpu, rule, space, choice).await?;
                let may_batch = self.batches_small_grids && choice == KernelChoice::default();
                Simulation {
                    small_grid: SmallGrid::beside(&grid, gpu).filter(|_| may_batch).map(Box::new),
                    ..Simulation::new(grid)
                }
            }
        })
    }

    /// Changes the rule in place if the engine can, and says whether it did.
    pub(crate) async fn change_rule(&self, simulation: &mut Simulation, rule: &Rule) -> Result<bool> {
        Ok(
            !self.uses_hashlife(rule, simulation.space())
                && simulation.change_rule(rule, self.kernel).await?,
        )
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Backend({:?}, {:?})", self.engine, self.gpu())
    }
}
