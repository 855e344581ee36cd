//! Opening an adapter, and noticing when it stops working.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dihedra_core::blocking::block_on;
use dihedra_core::error::{Error, ErrorKind, Hint, Result};
use rayon::prelude::*;
use web_time::Instant;

use super::Capacity;
use super::batch::BatchKernels;
use super::pass_counter::PassCounter;
use super::profile::Profile;
use super::readback::ReadbackPool;
use super::shader::Shader;
use super::step::{Circuits, KernelCache};
use super::stopwatch;

/// wgpu packs small resources into blocks of these sizes, and what the host maps into blocks of half as much.
pub(super) const BLOCK_SIZES: Range<u64> = 8 << 20..32 << 20;

/// A graphics device, with the kernels that have been compiled for it. Clones share both.
///
/// [`Self::open`], [`Self::from_wgpu`] and [`Self::name`] are stable. The rest is for viewers and tools, and may change
/// between releases.
#[derive(Clone)]
pub struct Gpu {
    /// The adapter that it was opened on.
    pub adapter: wgpu::Adapter,
    /// The device, for drawing of your own.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    pub(crate) capacity: Capacity,
    /// The most compiled kernels that are kept for reuse. One can take megabytes.
    pub kept_pipelines: usize,
    pub(crate) profile: Arc<Profile>,
    info: Arc<wgpu::AdapterInfo>,
    pub(super) faults: Arc<Faults>,
    pub(super) shared: Arc<Shared>,
}

/// The state that all clones of a [`Gpu`] share.
#[derive(Default)]
pub(super) struct Shared {
    /// Each with when it was last asked for. None is kept on disk: wgpu's pipeline cache is `unsafe`, because a
    /// damaged file reaches the driver unchecked. The drivers have caches of their own.
    pipelines: Mutex<HashMap<Shader, (wgpu::ComputePipeline, Instant)>>,
    pub pass_counter: OnceLock<PassCounter>,
    /// The host's count of passes. Its lock is held while submitting, so the GPU sees them in the same order.
    pub submitted_passes: Mutex<u32>,
    pub reserve: Mutex<Option<wgpu::Buffer>>,
    pub readback_pool: Mutex<ReadbackPool>,
    pub kernel_cache: Mutex<KernelCache>,
    pub circuits: Mutex<Circuits>,
    pub batch_kernels: Mutex<BatchKernels>,
    pub notices: Mutex<Notices>,
    #[cfg(any(test, feature = "sabotage"))]
    compiled: Mutex<HashSet<Shader>>,
    #[cfg(any(test, feature = "sabotage"))]
    pub sabotage: super::sabotage::Sabotage,
}

/// Messages for the user about kernels that failed their self-check.
#[derive(Default)]
pub(super) struct Notices {
    pub listener: Option<fn(&str)>,
    /// The latest message that nobody has taken yet.
    pub latest: Option<String>,
}

/// The first error of each kind. wgpu reports errors through callbacks, so they are stored here until
/// [`Gpu::check`] returns them.
#[derive(Default)]
pub(super) struct Faults {
    loss: OnceLock<Error>,
    refusal: OnceLock<Error>,
}

impl Faults {
    pub fn loss(&self) -> Result<()> {
        self.loss.get().cloned().map_or(Ok(()), Err)
    }

    /// A loss comes before the refusals that it causes.
    pub fn first(&self) -> Result<()> {
        self.loss()?;
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }

    /// Whether work has been refused, and no loss is known yet.
    pub fn may_become_loss(&self) -> bool {
        self.refusal.get().is_some() && self.loss.get().is_none()
    }

    fn lose(&self, cause: impl std::fmt::Display) -> Error {
        let lost = || {
            let message = format!("the graphics device was lost ({cause})");
            log::error!("{message}");
            Error::new(ErrorKind::DeviceLost, message)
        };
        self.loss.get_or_init(lost).clone()
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        let refused = || {
            let message = format!("the graphics driver refused the work: {cause}");
            log::error!("{message}");
            Error::failed(message)
        };
        self.refusal.get_or_init(refused).clone()
    }
}

pub(super) fn no_adapter(problem: &str) -> Error {
    let advice = "Install your GPU's Vulkan driver, or the software one (on Debian: apt install \
                   mesa-vulkan-drivers)";
    Error::new(ErrorKind::NoAdapter, format!("{problem}. {advice}")).with_hint(Hint::ReferenceEngine)
}

/// No lock here guards anything that a panic could leave half changed.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Gpu({})", self.name())
    }
}

impl Gpu {
    /// Opens a device with these limits on the adapter.
    pub fn on_adapter(adapter: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        block_on(Self::on_adapter_async(adapter, limits))
    }

    /// As [`Self::on_adapter`], without blocking.
    pub async fn on_adapter_async(adapter: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("dihedra"),
            required_features: adapter.features() & (wgpu::Features::SUBGROUP | stopwatch::wanted_features()),
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::Manual {
                suballocated_device_memory_block_size: BLOCK_SIZES,
            },
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
            no_adapter(&format!(
                "{} could not be opened ({cause})",
                adapter.get_info().name
            ))
        })?;

        let gpu = Self::from_wgpu(adapter, &device, &queue);
        let on_loss = gpu.faults.clone();
        let on_error = gpu.faults.clone();
        device.set_device_lost_callback(move |reason, message| {
            on_loss.lose(if message.is_empty() {
                format!("{reason:?}")
            } else {
                message
            });
        });
        device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => drop(on_error.lose("it ran out of memory")),
            error => drop(on_error.refuse(error)),
        }));
        Ok(gpu)
    }

    /// Works on a device of yours, which [`Renderer`](crate::Renderer) needs in order to draw into your textures.
    ///
    /// wgpu's default limits and features are enough; with [`wgpu::Features::SUBGROUP`] a GPU gets another
    /// kernel. The device's errors and its loss still go to your own callbacks.
    pub fn from_wgpu(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let info = adapter.get_info();
        #[cfg(target_family = "wasm")]
        let info = super::browser::with_vendor(info, device);
        log::info!(
            "using {} ({:?}, {}), driver {} {}",
            info.name,
            info.device_type,
            info.backend,
            info.driver,
            info.driver_info
        );
        log::debug!("{:?}, {:?}", device.features(), device.limits());
        let profile = Profile::of(&info, device.features().contains(wgpu::Features::SUBGROUP));
        Self {
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
            capacity: Capacity::of(&profile, device),
            profile: Arc::new(profile),
            kept_pipelines: 512,
            info: Arc::new(info),
            faults: Arc::default(),
            shared: Arc::default(),
        }
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// What wgpu says of the adapter.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.info
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.faults, &other.faults)
    }

    /// Whether the adapter is software that runs on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.profile.is_software
    }

    /// Marks the device as lost, so that every later call fails.
    pub(super) fn lose(&self, cause: impl std::fmt::Display) -> Error {
        self.faults.lose(cause)
    }

    /// As [`Self::lose`], for a device that still works but has rejected some commands.
    pub(super) fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        self.faults.refuse(cause)
    }

    /// Makes the device misbehave, for a test.
    #[cfg(any(test, feature = "sabotage"))]
    pub fn sabotage(&self) -> &super::sabotage::Sabotage {
        &self.shared.sabotage
    }

    /// The file and the WGSL of every shader that this device has been given.
    #[cfg(any(test, feature = "sabotage"))]
    pub fn compiled_shaders(&self) -> Vec<(&'static str, String)> {
        self.shared
            .compiled
            .lock()
            .unwrap()
            .iter()
            .map(|shader| (shader.file(), shader.source()))
            .collect()
    }

    pub(super) fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        #[cfg(any(test, feature = "sabotage"))]
        self.shared.compiled.lock().unwrap().insert(shader.clone());
        log::debug!("compiling {}", shader.label());
        let wgsl = shader.source();
        #[cfg(target_family = "wasm")]
        let wgsl = super::browser::with_explicit_zeros(&wgsl);
        #[cfg(any(test, feature = "sabotage"))]
        let wgsl = self.shared.sabotage.as_compiled(wgsl);
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(&shader.label()),
            source,
        })
    }

    /// Compiles these kernels on all the host's cores, and keeps them for [`Self::pipeline`].
    pub(super) fn compile_side_by_side<'a>(&self, shaders: impl Iterator<Item = &'a Shader>) {
        let mut seen = HashSet::new();
        let distinct: Vec<_> = shaders.filter(|&shader| seen.insert(shader)).collect();
        (distinct.into_par_iter()).for_each(|shader| drop(self.pipeline(shader.clone())));
    }

    /// The file of a kernel that was compiled lately.
    pub(super) fn file_of(&self, pipeline: &wgpu::ComputePipeline) -> &'static str {
        let kept = locked(&self.shared.pipelines);
        let found = kept.iter().find(|(_, (known, _))| known == pipeline);
        found.map_or("unknown", |(shader, _)| shader.file())
    }

    pub(super) fn pipeline(&self, shader: Shader) -> wgpu::ComputePipeline {
        let kept = || locked(&self.shared.pipelines);
        if let Some((pipeline, used)) = kept().get_mut(&shader) {
            *used = Instant::now();
            return pipeline.clone();
        }
        let pipeline = self
            .device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&shader.label()),
                layout: None,
                module: &self.module(&shader),
                entry_point: Some("main"),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            });
        let mut kept = kept();
        if kept.len() >= self.kept_pipelines {
            let oldest = kept.values().map(|&(_, used)| used).min();
            kept.retain(|_, &mut (_, used)| Some(used) != oldest);
        }
        kept.insert(shader, (pipeline.clone(), Instant::now()));
        pipeline
    }
}
