//! `dihedra ring`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use dihedra::export::{PagePicture, Shown};
use dihedra::gpu::page_rows;
use dihedra::simulation::{Backend, KernelChoice, Request, Simulation, Source};
use dihedra_core::Context;
use dihedra_core::analysis::ring::{Period, jump, jump_elementary, parse_generation, period};
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Size};
use dihedra_core::pattern::{Notes, replace_file};
use dihedra_core::rule::{RingRule, Rule};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::console::{Progress, print, say};
use super::files::{Files, Role};
use super::flags::{Where, count, density, plain_rule, seed, size};
use super::interruption::remove_drafts_on_interruption;
use super::stepper::Stepper;

/// Up to here an elementary rule is stepped by the engine, which is the faster way on a long ring.
const MAX_STEPPED: u64 = 1_000_000;

/// Print a ring's generations as rows of 0 and 1, draw them, or find its period
#[derive(Args)]
#[command(after_help = "Examples:\n  dihedra ring --rule XOR-1L --size 16 --rows 8\n  \
                        dihedra ring --rule XOR-1L --from 10^100 --rows 1\n  \
                        dihedra ring --rule XOR-1L --period\n  \
                        dihedra ring --rule W30 --size 501 --out page.png")]
pub struct Ring {
    /// XOR-1L, XOR-1R, XOR-2L, XOR-2R, or W0 to W255
    #[arg(long, value_parser = plain_rule)]
    rule: Rule,
    /// The ring's length [default: 249]
    #[arg(long, value_name = "N", value_parser = size, allow_hyphen_values = true)]
    size: Option<Size>,
    /// Generation 0, like 0110 [default: all ones; for W rules, one 1]
    #[arg(long)]
    bits: Option<String>,
    /// Fill generation 0 at random
    #[arg(long, value_name = "SEED", value_parser = seed, conflicts_with = "bits")]
    soup: Option<u64>,
    /// The share of ones in a soup [default: 0.5]
    #[arg(long, value_name = "P", value_parser = density, conflicts_with = "bits")]
    density: Option<f64>,
    /// The first generation to show, like 500 or 10^100. On an XOR ring it can be negative
    #[arg(long, value_name = "G", default_value = "0", value_parser = parse_generation, allow_hyphen_values = true)]
    from: BigInt,
    /// How many generations to show [default: a page, which is as many as the ring has cells]
    #[arg(long, value_name = "K", value_parser = count(1..=Size::MAX_SIDE))]
    rows: Option<u64>,
    /// A .png to draw the rows in, or a .txt to write them to
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the transient and the period instead
    #[arg(long, conflicts_with_all = ["from", "rows", "out"])]
    period: bool,
    /// Print the period as JSON
    #[arg(long, requires = "period", conflicts_with_all = ["from", "rows", "out"])]
    json: bool,
    /// How long to factor, or to look for a cycle
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    budget: Duration,
    #[command(flatten)]
    place: Where,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| Error::input("a time is a number of seconds, like 0.5 or 600"))
}

fn bits_of(simulation: &mut Simulation) -> Result<Patch> {
    let area = simulation.space().area();
    Ok(simulation.read(&[area])?.remove(0))
}

/// Numbers are strings, because they can have hundreds of digits. What is not known is null.
fn period_json(rule: &Rule, size: u64, found: &Period) -> Value {
    let mut object = json!({ "rule": rule.to_string(), "size": size, "transient": null, "period": null });
    object["exact"] = matches!(found, Period::Exact { .. }).into();
    match found {
        Period::Exact { transient, period } => {
            object["transient"] = transient.to_string().into();
            object["period"] = period.to_string().into();
        }
        Period::Partial {
            transient,
            multiple_of,
            divides,
        } => {
            object["transient"] = transient.to_string().into();
            object["multiple_of"] = multiple_of.to_string().into();
            object["divides"] = divides.as_ref().map(ToString::to_string).into();
        }
        Period::NoRepeat { generations } => object["no_repeat_within"] = generations.to_string().into(),
    }
    object
}

/// Hands over `rows` generations from the present one on, and stops on the last.
fn for_each_row(
    simulation: &mut Simulation,
    rows: u64,
    mut take: impl FnMut(u64, Patch) -> Result<()>,
) -> Result<()> {
    (0..rows).try_for_each(|row| {
        simulation.step(u64::from(row > 0))?;
        take(row, bits_of(simulation)?)
    })
}

impl Ring {
    pub fn execute(self) -> Result<()> {
        let Some(ring_rule) = self.rule.as_ring() else {
            let rule = self.rule;
            return Err(Error::input(format!(
                "{rule} is not a ring's rule; use XOR-1L, XOR-1R, XOR-2L, XOR-2R or W0 to W255"
            )));
        };
        let request = Request {
            context: (self.place.memory.into_iter()).fold(Context::default(), Context::with_memory),
            source: self.bits.clone().map(Source::Bits),
            rule: Some(self.rule.clone()),
            size: self.size,
            edges: None,
            space: None,
            seed: self.soup,
            density: self.density,
            symmetry: None,
        };
        let mut start = request.resolve(Size::new(1, 1))?;
        if let (Some(soup), None) = (start.soup(), self.soup) {
            say(format_args!(
                "Seed {0}: repeat this soup with --soup {0}",
                soup.seed
            ));
        }
        if self.period {
            let bits = bits_of(&mut start.load(&Backend::REFERENCE)?)?;
            let size = bits.area().size().width;
            let found = period(ring_rule, &bits, self.budget);
            if !matches!(found, Period::Exact { .. }) {
                say("note: a longer --budget may tell more");
            }
            return if self.json {
                print(period_json(&self.rule, size, &found))
            } else {
                print(found)
            };
        }
        let files = Files::default().with(Role::Out, &self.out);
        files.check(&[])?;
        remove_drafts_on_interruption(&files)?;
        let rows = self
            .rows
            .unwrap_or_else(|| page_rows(start.space.area().size().width));
        let backend = self.place.backend(KernelChoice::default())?;
        let mut simulation = start.load(&backend)?;
        self.go_to_first_row(ring_rule, &mut simulation, rows)?;

        let Some(path) = self.out.as_deref().filter(|&path| path != Path::new("-")) else {
            return for_each_row(&mut simulation, rows, |_, ring| print(ring.digits()));
        };
        let mut progress = Progress::new(rows, "rows");
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(png) if png == "png" => self.draw(&mut simulation, &backend, rows, path, &mut progress),
            Some(other) if other != "txt" => {
                Err(Error::input("a ring's rows go to a .png or a .txt").at(path.display()))
            }
            _ => replace_file(path, |out| {
                for_each_row(&mut simulation, rows, |row, ring| {
                    progress.show(row);
                    Ok(writeln!(out, "{}", ring.digits())?)
                })
            }),
        }
    }

    fn go_to_first_row(&self, rule: RingRule, simulation: &mut Simulation, rows: u64) -> Result<()> {
        let bits = match (rule, self.from.to_u64()) {
            (RingRule::Elementary(_), Some(from @ ..=MAX_STEPPED)) => {
                return Stepper::new(0, from).run_to(simulation, from);
            }
            (RingRule::Elementary(number), _) => {
                jump_elementary(number, &bits_of(simulation)?, &self.from, self.budget)?
            }
            (RingRule::Xor(xor), _) => jump(xor, &bits_of(simulation)?, &self.from, None)?,
        };
        simulation.write(&[bits])?;
        // An engine counts in 64 bits, so beyond them it numbers the rows from 0.
        simulation.set_generation(
            self.from
                .to_u64()
                .filter(|from| from.checked_add(rows).is_some())
                .unwrap_or(0),
        );
        Ok(())
    }

    fn draw(
        &self,
        simulation: &mut Simulation,
        backend: &Backend,
        rows: u64,
        path: &Path,
        progress: &mut Progress,
    ) -> Result<()> {
        let gpu = self.place.gpu_for_drawing(backend)?;
        let page = Size::new(simulation.space().area().size().width, rows);
        let mut picture = PagePicture::new(&gpu, &self.rule, page)?;
        for_each_row(simulation, rows, |row, ring| {
            progress.show(row);
            picture.add_row(row, ring)
        })?;
        let (maker, pixels) = picture.finish()?;
        let header = &simulation.header(&Notes::default());
        maker.save(
            path,
            &pixels,
            Shown {
                header,
                population: simulation.exact_population()?,
                cells: &mut simulation.contents(),
            },
        )
    }
}
