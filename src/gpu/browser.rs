//! Where a browser differs from a driver: what it says of its adapter, and how it compiles shaders.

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

/// Spells out that each of a function's variables starts as zero. Otherwise Chromium 156 on Vulkan clears one that is
/// declared in a loop only on the first turn, and the cells go wrong.
pub fn with_explicit_zeros(wgsl: &str) -> String {
    let spelt_out = |line: &str| {
        let declared = line.trim_start().strip_prefix("var ")?.strip_suffix(';')?;
        let (name, kind) = declared.split_once(": ").filter(|_| !declared.contains('='))?;
        Some(format!("var {name} = {kind}();"))
    };
    wgsl.lines()
        .map(|line| spelt_out(line).unwrap_or_else(|| line.to_owned()) + "\n")
        .collect()
}
