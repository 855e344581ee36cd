//! Finding an adapter, opening it, and noticing when it stops working.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::Capacity;
use super::shader::Shader;
use crate::error::{Error, ErrorKind, Result};

/// Compiled kernels kept for the next engine that wants them.
const KEPT_PIPELINES: usize = 512;

/// An open adapter. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub capacity: Capacity,
    info: Arc<wgpu::AdapterInfo>,
    faults: Arc<Faults>,
    pipelines: Arc<Mutex<HashMap<Shader, wgpu::ComputePipeline>>>,
    #[cfg(feature = "internals")]
    compiled: Arc<Mutex<std::collections::HashSet<Shader>>>,
}

/// The first fault of each kind. wgpu reports through callbacks, so they wait here to be returned.
#[derive(Default)]
struct Faults {
    loss: OnceLock<Error>,
    refusal: OnceLock<Error>,
}

impl Faults {
    fn lose(&self, cause: impl std::fmt::Display) -> Error {
        let lost = || Error::new(ErrorKind::DeviceLost, format!("the graphics device was lost ({cause})"));
        self.loss.get_or_init(lost).clone()
    }
}

fn no_adapter(problem: &str) -> Error {
    let way_out = "Install your GPU's Vulkan driver, or the software one (on Debian: apt install \
                   mesa-vulkan-drivers); headless commands also run with --engine reference";
    Error::new(ErrorKind::NoAdapter, format!("{problem}. {way_out}"))
}

/// How wgpu 30 panics if a wait times out just as another thread finds all the work done.
const OVERTAKEN_WAIT: &str = "If the queue is empty, the current submission index";

/// wgpu's `poll` can only report a lost device by panicking. [`Gpu::wait`] deals with that and with an
/// overtaken wait, so a panic hook should keep quiet about them.
pub fn is_handled_poll_panic(panic: &PanicHookInfo<'_>) -> bool {
    panic.payload_as_str().is_some_and(|message| {
        message.starts_with("Error in Device::poll") || message.starts_with(OVERTAKEN_WAIT)
    })
}

impl Gpu {
    pub fn instance() -> wgpu::Instance {
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            // Some drivers would rather page to system memory, and crawl, than refuse.
            memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
                for_resource_creation: Some(97),
                for_device_loss: None,
            },
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        wgpu::Instance::new(descriptor.with_env())
    }

    /// Every adapter, the likely fastest first. There is at least one.
    pub fn adapters(instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        });
        if adapters.is_empty() { Err(no_adapter("no graphics adapter was found")) } else { Ok(adapters) }
    }

    /// The best adapter whose name contains `name`.
    pub fn open(name: Option<&str>) -> Result<Self> {
        Self::open_for(&Self::instance(), name, None)
    }

    /// As [`Self::open`], among the adapters that can draw on `surface`.
    pub fn open_for(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let mut adapters = Self::adapters(instance)?;
        if let Some(wanted) = name {
            let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
            adapters
                .retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase()));
            if adapters.is_empty() {
                let names = names.join("; ");
                return Err(Error::input(format!(
                    "no adapter's name contains {wanted:?}; there are: {names}"
                )));
            }
        }
        let draws =
            |adapter: &wgpu::Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
        let adapter = adapters.into_iter().find(draws);
        let adapter = adapter.ok_or_else(|| no_adapter("no graphics adapter can draw on this display"))?;
        Self::on_adapter(&adapter, adapter.limits())
    }

    pub fn on_adapter(adapter: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features()
                & (wgpu::Features::SUBGROUP | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES),
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
            no_adapter(&format!("{} could not be opened ({cause})", adapter.get_info().name))
        })?;

        let gpu = Self::on_device(adapter, &device, &queue);
        let (on_loss, on_error) = (gpu.faults.clone(), gpu.faults.clone());
        device.set_device_lost_callback(move |reason, message| {
            on_loss.lose(if message.is_empty() { format!("{reason:?}") } else { message });
        });
        device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => drop(on_error.lose("it ran out of memory")),
            error => {
                on_error
                    .refusal
                    .get_or_init(|| Error::failed(format!("the graphics driver refused the work: {error}")));
            }
        }));
        Ok(gpu)
    }

    /// A device that is already open. Its error callbacks stay its owner's.
    pub fn on_device(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
            capacity: Capacity::within(
                &device.limits(),
                adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            ),
            info: Arc::new(adapter.get_info()),
            faults: Arc::default(),
            pipelines: Arc::default(),
            #[cfg(feature = "internals")]
            compiled: Arc::default(),
        }
    }

    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.info
    }

    /// Whether one is a clone of the other.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.faults, &other.faults)
    }

    /// Whether this is a CPU that stands in for a GPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Whether one kernel may both read and write a texture of this format, beyond what every adapter allows.
    pub(super) fn can_rewrite(&self, format: wgpu::TextureFormat) -> bool {
        let flags = self.adapter.get_texture_format_features(format).flags;
        self.device.features().contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            && flags.contains(wgpu::TextureFormatFeatureFlags::STORAGE_READ_WRITE)
    }

    pub fn check(&self) -> Result<()> {
        let Faults { loss, refusal } = &*self.faults;
        // A dying device refuses work first, and says that it is lost only once its queue is found empty.
        if refusal.get().is_some() && loss.get().is_none() {
            self.poll(wgpu::PollType::wait_indefinitely())?;
        }
        loss.get().or(refusal.get()).cloned().map_or(Ok(()), Err)
    }

    fn poll(&self, wait: wgpu::PollType) -> Result<bool> {
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(Ok(_)) => Ok(true),
            Ok(Err(wgpu::PollError::Timeout)) => Ok(false),
            Ok(Err(cause)) => Err(self.faults.lose(cause)),
            Err(panic)
                if panic
                    .downcast_ref::<String>()
                    .is_some_and(|message| message.starts_with(OVERTAKEN_WAIT)) =>
            {
                Ok(false)
            }
            Err(_) => Err(self.faults.lose("it stopped answering")),
        }
    }

    /// Waits for a submission, or all of them, until `deadline`, and says whether the work is done.
    pub fn wait(
        &self,
        submission: Option<&wgpu::SubmissionIndex>,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        self.check()?;
        let wait = wgpu::PollType::Wait {
            submission_index: submission.cloned(),
            timeout: deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
        };
        let done = self.poll(wait)?;
        self.check().map(|()| done)
    }

    /// The file and the WGSL of every shader that this device has been given.
    #[cfg(feature = "internals")]
    pub fn compiled_shaders(&self) -> Vec<(&'static str, String)> {
        self.compiled.lock().unwrap().iter().map(|shader| (shader.file(), shader.source())).collect()
    }

    pub(super) fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        #[cfg(feature = "internals")]
        self.compiled.lock().unwrap().insert(shader.clone());
        let source = wgpu::ShaderSource::Wgsl(shader.source().into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.file()), source })
    }

    pub(super) fn pipeline(&self, shader: Shader) -> wgpu::ComputePipeline {
        let kept = || self.pipelines.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(pipeline) = kept().get(&shader) {
            return pipeline.clone();
        }
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(shader.file()),
            layout: None,
            module: &self.module(&shader),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            cache: None,
        });
        let mut kept = kept();
        if kept.len() >= KEPT_PIPELINES {
            kept.clear();
        }
        kept.insert(shader, pipeline.clone());
        pipeline
    }

    /// Runs `allocate`, and gives nothing if the device had no memory for it.
    pub(super) fn try_allocating<T>(&self, allocate: impl FnOnce() -> T) -> Option<T> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let allocated = allocate();
        pollster::block_on(scope.pop()).is_none().then_some(allocated)
    }
}
