//! What a browser says of its adapter, and wgpu does not pass on.

use js_sys::Reflect;

use super::profile::{AMD, APPLE, INTEL, NVIDIA};

/// Adds the vendor, which decides the kernels, and makes a name if there is none.
pub fn with_vendor(info: wgpu::AdapterInfo, device: &wgpu::Device) -> wgpu::AdapterInfo {
    let text = |name: &str| {
        let about = Reflect::get(device.as_webgpu()?, &"adapterInfo".into()).ok()?;
        Reflect::get(&about, &name.into()).ok()?.as_string()
    };
    let [vendor, architecture] = ["vendor", "architecture"].map(|name| text(name).unwrap_or_default());
    let vendors = [
        ("amd", AMD),
        ("apple", APPLE),
        ("intel", INTEL),
        ("nvidia", NVIDIA),
    ];
    let known = vendors.into_iter().find(|(name, _)| *name == vendor);
    let name = [&info.name, format!("{vendor} {architecture}").trim(), "WebGPU"]
        .into_iter()
        .find(|name| !name.is_empty())
        .map(String::from);
    wgpu::AdapterInfo {
        name: name.unwrap_or_default(),
        vendor: known.map_or(0, |(_, id)| id),
        ..info
    }
}
