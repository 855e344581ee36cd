//! Finds the adapters, and chooses one.

use dihedra_core::blocking::block_on;
use dihedra_core::error::{Error, ErrorKind, Hint, Result};
use dihedra_core::memory::{address_space_limit, bytes_text, data_limit};
use serde::Serialize;

use super::device::{Gpu, no_adapter};

/// With less, a driver crashes when it cannot start a thread or compile a shader.
const LEAST_ADDRESS_SPACE: u64 = 1_000_000_000;
const LEAST_DATA: u64 = 250_000_000;

/// The facts about an adapter that [`choose_adapter`] needs.
pub struct Candidate {
    pub name: String,
    pub backend: wgpu::Backend,
    /// False if there is a display and the adapter cannot draw on it.
    pub is_usable: bool,
}

/// The number of the adapter to open. `wanted` is such a number, or else part of a name.
///
/// The tasks of a Slurm job may all see the same identical cards. `task` numbers them, so that each gets a
/// different card.
pub fn choose_adapter(candidates: &[Candidate], wanted: Option<&str>, task: usize) -> Result<usize> {
    // A single digit always means an adapter's number, because most names contain one. A larger number, such
    // as 4090, is part of a name.
    let is_number = |&number: &usize| number < candidates.len().max(10);
    let number = wanted.and_then(|wanted| wanted.parse().ok()).filter(is_number);
    let part = wanted.unwrap_or_default().to_lowercase();
    let is_wanted = |(index, candidate): &(usize, &Candidate)| {
        number.map_or_else(
            || candidate.name.to_lowercase().contains(&part),
            |number| number == *index,
        )
    };
    let mut matching: Vec<_> = candidates.iter().enumerate().filter(is_wanted).collect();
    if matching.is_empty() {
        let listed = candidates
            .iter()
            .enumerate()
            .map(|(index, candidate)| format!("{index}: {}", candidate.name));
        let wanted = wanted.unwrap_or_default();
        let listed = listed.collect::<Vec<_>>().join("; ");
        let problem = match number {
            Some(number) => format!("no adapter has the number {number}"),
            None => format!("no adapter's name contains {wanted:?}"),
        };
        return Err(Error::input(format!("{problem}; there are: {listed}")));
    }
    matching.retain(|(_, candidate)| candidate.is_usable);
    let &(_, best) = matching
        .first()
        .ok_or_else(|| no_adapter("no graphics adapter can draw on this display"))?;
    matching.retain(|(_, candidate)| (&candidate.name, candidate.backend) == (&best.name, best.backend));
    Ok(matching[task % matching.len()].0)
}

/// Everything that identifies an adapter and its driver, for bug reports and the kernel cache.
#[derive(Serialize)]
pub struct AdapterReport {
    dihedra: &'static str,
    os: &'static str,
    arch: &'static str,
    name: String,
    vendor: u32,
    device: u32,
    kind: String,
    backend: String,
    driver: String,
    driver_info: String,
    /// The least and the most lanes, if subgroups can be used.
    subgroups: Option<[u32; 2]>,
    workgroup_bytes: u32,
    workgroup_lanes: u32,
    texture_side: u32,
    texture_layers: u32,
    sampled_textures: u32,
    binding_bytes: u64,
}

impl Gpu {
    /// A wgpu instance with the settings that Dihedra opens adapters under.
    pub fn instance() -> wgpu::Instance {
        let descriptor = wgpu::InstanceDescriptor {
            // `with_env` lets `WGPU_DEBUG=1` turn on the flag that passes labels to a Vulkan driver.
            flags: wgpu::InstanceFlags::empty(),
            // Refuse an allocation that nears the card's limit. Some drivers would page to system memory
            // instead, which is very slow.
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
        block_on(Self::adapters_async(instance))
    }

    /// As [`Self::adapters`], without blocking.
    pub async fn adapters_async(instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
        for (limit, least, what) in [
            (address_space_limit(), LEAST_ADDRESS_SPACE, "address space"),
            (data_limit(), LEAST_DATA, "data"),
        ] {
            if let Some(limit) = limit.filter(|&limit| limit < least) {
                let [needed, limit] = [least, limit].map(|bytes| bytes_text(bytes.into()));
                let problem = format!("a graphics driver needs {needed} of {what}, and the limit is {limit}");
                return Err(Error::new(ErrorKind::NoAdapter, problem).with_hint(Hint::ReferenceEngine));
            }
        }
        let mut adapters = match cfg!(target_family = "wasm") {
            // A browser gives only one, and unless it is asked for the fast one, that which saves power.
            true => {
                let power_preference = wgpu::PowerPreference::HighPerformance;
                let options = wgpu::RequestAdapterOptions {
                    power_preference,
                    ..Default::default()
                };
                Vec::from_iter(instance.request_adapter(&options).await)
            }
            false => instance.enumerate_adapters(wgpu::Backends::PRIMARY).await,
        };
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        });
        if adapters.is_empty() {
            Err(no_adapter("no graphics adapter was found"))
        } else {
            Ok(adapters)
        }
    }

    /// Opens the adapter that is likely to be the fastest.
    pub fn open() -> Result<Self> {
        block_on(Self::request())
    }

    /// As [`Self::open`], without blocking.
    pub async fn request() -> Result<Self> {
        Self::open_for_async(&Self::instance(), None, None).await
    }

    /// The best adapter, or the one that `wanted` gives by its number or by part of its name.
    pub fn open_named(wanted: Option<&str>) -> Result<Self> {
        Self::open_for(&Self::instance(), wanted, None)
    }

    /// As [`Self::open_named`], among the adapters that can draw on `surface`.
    pub fn open_for(
        instance: &wgpu::Instance,
        wanted: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        block_on(Self::open_for_async(instance, wanted, surface))
    }

    /// As [`Self::open_for`], without blocking.
    pub async fn open_for_async(
        instance: &wgpu::Instance,
        wanted: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let adapters = Self::adapters_async(instance).await?;
        let candidate = |adapter: &wgpu::Adapter| {
            let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
            Candidate {
                name,
                backend,
                is_usable: surface.is_none_or(|surface| adapter.is_surface_supported(surface)),
            }
        };
        let task = std::env::var("SLURM_LOCALID")
            .ok()
            .and_then(|task| task.parse().ok())
            .unwrap_or(0);
        let adapter =
            &adapters[choose_adapter(&adapters.iter().map(candidate).collect::<Vec<_>>(), wanted, task)?];
        Self::on_adapter_async(adapter, adapter.limits()).await
    }

    pub(crate) fn has_subgroups(&self) -> bool {
        self.device.features().contains(wgpu::Features::SUBGROUP)
    }

    /// What identifies the adapter and its driver.
    pub fn report(&self) -> AdapterReport {
        let info = self.info().clone();
        let limits = self.device.limits();
        AdapterReport {
            dihedra: env!("CARGO_PKG_VERSION"),
            os: std::env::consts::OS,
            arch: std::env::consts::ARCH,
            name: info.name,
            vendor: info.vendor,
            device: info.device,
            kind: format!("{:?}", info.device_type),
            backend: info.backend.to_string(),
            driver: info.driver,
            driver_info: info.driver_info,
            subgroups: self
                .has_subgroups()
                .then_some([info.subgroup_min_size, info.subgroup_max_size]),
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            workgroup_lanes: limits.max_compute_invocations_per_workgroup,
            texture_side: limits.max_texture_dimension_2d,
            texture_layers: limits.max_texture_array_layers,
            sampled_textures: limits.max_sampled_textures_per_shader_stage,
            binding_bytes: limits.max_storage_buffer_binding_size,
        }
    }
}
