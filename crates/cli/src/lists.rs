//! `dihedra adapters`, `dihedra rules` and `dihedra patterns`

use clap::Args;
use dihedra::Gpu;
use dihedra::kernels::{AdapterReport, Tuning};
use dihedra_core::error::Result;
use dihedra_core::grid::{Size, Space};
use dihedra_core::memory::bytes_text;
use dihedra_core::pattern::library::entries;
use dihedra_core::rule::{FAMILIES, PRESETS, Rule};
use serde::Serialize;

use super::console::{json_text, print, say, table};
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

#[derive(Serialize)]
struct ListedAdapter {
    number: usize,
    name: String,
    backend: String,
    driver: String,
    adapter_report: AdapterReport,
    software: bool,
    memory: u64,
    largest_life_side: u64,
    largest_d3_side: u64,
    kernel: String,
}

impl ListedAdapter {
    fn new(number: usize, gpu: &Gpu) -> Self {
        let info = gpu.info();
        let memory = gpu.memory();
        let largest_side = |rule: Rule| Gpu::largest_square(memory, rule.planes()).width;
        let fastest = gpu.fastest(&Rule::LIFE, Space::Infinite);
        Self {
            number,
            name: info.name.clone(),
            backend: info.backend.to_string(),
            driver: info.driver_info.clone(),
            adapter_report: gpu.report(),
            software: gpu.is_software(),
            memory,
            largest_life_side: largest_side(Rule::LIFE),
            largest_d3_side: largest_side(Rule::D3),
            kernel: (fastest.unwrap_or_else(|| Tuning::for_adapter(gpu, &Rule::LIFE))).to_string(),
        }
    }

    fn text(&self) -> String {
        let kind = if self.software { "software" } else { "hardware" };
        let [life, d3] = [self.largest_life_side, self.largest_d3_side].map(|side| Size::new(side, side));
        format!(
            "{}: {} ({kind}, {}, {})\n  {} to use: up to {life} for Life, {d3} for D3\n  Life's kernel: {}",
            self.number,
            self.name,
            self.backend,
            self.driver,
            bytes_text(self.memory.into()),
            self.kernel
        )
    }
}

impl Adapters {
    pub fn execute(self) -> Result<()> {
        let mut listed = Vec::new();
        for (number, adapter) in Gpu::adapters(&Gpu::instance())?.iter().enumerate() {
            match Gpu::on_adapter(adapter, adapter.limits()) {
                Ok(gpu) => listed.push(ListedAdapter::new(number, &with_records(gpu))),
                Err(error) => say(error),
            }
        }
        match self.json {
            true => print(json_text(&listed)),
            false => listed.iter().try_for_each(|adapter| print(adapter.text())),
        }
    }
}

#[derive(Serialize)]
struct ListedRules {
    families: Vec<ListedFamily>,
    presets: Vec<ListedPreset>,
}

#[derive(Serialize)]
struct ListedFamily {
    family: &'static str,
    written: &'static str,
    about: &'static str,
}

#[derive(Serialize)]
struct ListedPreset {
    name: &'static str,
    rule: &'static str,
    about: &'static str,
}

#[derive(Serialize)]
struct ListedPattern {
    name: &'static str,
    rule: &'static str,
    kind: String,
    about: &'static str,
}

fn headed_table<'a, const N: usize>(
    headings: [&'a str; N],
    rows: impl Iterator<Item = [&'a str; N]>,
) -> String {
    table(
        [headings]
            .into_iter()
            .chain(rows)
            .map(|row| row.map(String::from)),
    )
}

impl Rules {
    pub fn execute(self) -> Result<()> {
        let families = FAMILIES
            .iter()
            .map(|family| [family.name, family.written, family.about]);
        let presets = PRESETS
            .iter()
            .map(|preset| [preset.name, preset.rule, preset.about]);
        if self.json {
            let family = |[family, written, about]: [_; 3]| ListedFamily {
                family,
                written,
                about,
            };
            let preset = |[name, rule, about]: [_; 3]| ListedPreset { name, rule, about };
            return print(json_text(&ListedRules {
                families: families.map(family).collect(),
                presets: presets.map(preset).collect(),
            }));
        }
        print(format_args!(
            "{}\n\n{}",
            headed_table(["FAMILY", "WRITTEN", "ABOUT"], families),
            headed_table(["NAME", "RULE", "ABOUT"], presets)
        ))
    }
}

impl Patterns {
    pub fn execute(self) -> Result<()> {
        let listed: Vec<_> = entries()
            .map(|entry| ListedPattern {
                name: entry.name,
                rule: entry.rule,
                kind: entry.claim.to_string(),
                about: entry.about,
            })
            .collect();
        if self.json {
            return print(json_text(&listed));
        }
        let rows = listed
            .iter()
            .map(|pattern| [pattern.name, pattern.rule, &pattern.kind, pattern.about]);
        print(headed_table(["NAME", "RULE", "KIND", "ABOUT"], rows))
    }
}
