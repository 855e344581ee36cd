//! `dihedra adapters`, `dihedra rules` and `dihedra patterns`

use clap::Args;
use dihedra::gpu::{Gpu, Tuning};
use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use dihedra_core::memory::bytes_text;
use dihedra_core::pattern::library::entries;
use dihedra_core::rule::{FAMILIES, PRESETS, Rule};
use serde_json::{Value, json};

use super::console::{print, say, table};
use super::flags::with_records;

/// List each adapter, and the largest grid that it can hold
#[derive(Args)]
#[command(after_help = "Example:\n  dihedra adapters --json")]
pub struct Adapters {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// List the families of rules, and some good ones by name
#[derive(Args)]
#[command(after_help = "Example:\n  dihedra rules")]
pub struct Rules {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// List the built-in patterns, which --pattern opens
#[derive(Args)]
#[command(after_help = "Example:\n  dihedra patterns")]
pub struct Patterns {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Adapters {
    pub fn execute(self) -> Result<()> {
        let instance = Gpu::instance();
        let mut listed = Vec::new();
        for (number, adapter) in Gpu::adapters(&instance)?.iter().enumerate() {
            let Ok(gpu) = Gpu::on_adapter(adapter, adapter.limits())
                .map(with_records)
                .inspect_err(|error| say(error))
            else {
                continue;
            };
            let info = gpu.info();
            let memory = gpu.memory();
            let [life, d3] = [Rule::LIFE, Rule::D3].map(|rule| Gpu::largest_square(memory, rule.planes()));
            let kind = if gpu.is_software() { "software" } else { "hardware" };
            let kernel = gpu
                .fastest(&Rule::LIFE, Space::Infinite)
                .unwrap_or_else(|| Tuning::for_adapter(&gpu, &Rule::LIFE));
            listed.push(json!({
                "number": number,
                "name": info.name,
                "backend": info.backend.to_string(),
                "driver": info.driver_info,
                "adapter_report": gpu.report(),
                "software": gpu.is_software(),
                "memory": memory,
                "largest_life_side": life.width,
                "largest_d3_side": d3.width,
                "kernel": kernel.to_string(),
            }));
            if !self.json {
                print(format_args!(
                    "{number}: {} ({kind}, {}, {})",
                    info.name, info.backend, info.driver_info
                ))?;
                print(format_args!(
                    "  {} to use: up to {life} for Life, {d3} for D3",
                    bytes_text(memory.into())
                ))?;
                print(format_args!("  Life's kernel: {kernel}"))?;
            }
        }
        if self.json {
            print(Value::Array(listed))
        } else {
            Ok(())
        }
    }
}

/// Rows under their headings, which in JSON are the keys.
struct Listing<const N: usize>([&'static str; N], Vec<[String; N]>);

impl<const N: usize> Listing<N> {
    fn json(&self) -> Value {
        let object = |row: &[String; N]| self.0.into_iter().zip(row.clone()).collect::<Value>();
        self.1.iter().map(object).collect()
    }

    fn text(self) -> String {
        table([self.0.map(str::to_uppercase)].into_iter().chain(self.1))
    }
}

impl Rules {
    pub fn execute(self) -> Result<()> {
        let families = FAMILIES
            .iter()
            .map(|family| [family.name, family.written, family.about].map(String::from));
        let presets = PRESETS
            .iter()
            .map(|preset| [preset.name, preset.rule, preset.about].map(String::from));
        let families = Listing(["family", "written", "about"], families.collect());
        let presets = Listing(["name", "rule", "about"], presets.collect());
        match self.json {
            true => print(json!({ "families": families.json(), "presets": presets.json() })),
            false => print(format_args!("{}\n\n{}", families.text(), presets.text())),
        }
    }
}

impl Patterns {
    pub fn execute(self) -> Result<()> {
        let rows = entries()
            .map(|entry| [entry.name, entry.rule, &entry.claim.to_string(), entry.about].map(String::from));
        let listing = Listing(["name", "rule", "kind", "about"], rows.collect());
        if self.json {
            print(listing.json())
        } else {
            print(listing.text())
        }
    }
}
