//! `dihedra ring`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use dihedra::export::PagePicture;
use dihedra::kernels::KernelChoice;
use dihedra::render::page_rows;
use dihedra::run::Run;
use dihedra::simulation::{Request, Source, Start};
use dihedra::{Backend, Error, Grid, Period, Result};
use dihedra_core::analysis::ring::parse_generation;
use dihedra_core::engine::Engine;
use dihedra_core::grid::Edges;
use dihedra_core::grid::Size;
use dihedra_core::pattern::replace_file;
use dihedra_core::rule::{RingRule, Rule};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::Serialize;

use super::console::{Progress, json_text, print, run_progress, say, say_seed};
use super::files::{Files, Role};
use super::flags::{Where, count, density, plain_rule, seed, size, without_hashlife};
use super::interruption::remove_drafts_on_interruption;

/// Up to here an elementary rule is stepped by the engine, which is the faster way on a long ring.
const MAX_STEPPED: u64 = 1_000_000;

/// Print a ring's generations as rows of 0 and 1, draw them, or find its period
#[derive(Args)]
#[command(after_help = "Examples:\n  dihedra ring --rule XOR-1L --size 16 --rows 8\n  \
                        dihedra ring --rule XOR-1L --from 10^100 --rows 1\n  \
                        dihedra ring --rule XOR-1L --period\n  \
                        dihedra ring --rule W30 --size 501 --out page.png")]
#[command(mut_arg("engine", without_hashlife))]
pub struct Ring {
    /// XOR-1L, XOR-1R, XOR-2L, XOR-2R, or W0 to W255
    #[arg(long, value_parser = plain_rule)]
    rule: Rule,
    /// The ring's length [default: 249]
    #[arg(long, value_name = "N", value_parser = size, allow_hyphen_values = true)]
    size: Option<Size>,
    /// torus, or dead for an elementary rule between cells that are always 0
    #[arg(long, default_value = "torus", value_parser = ends)]
    edges: Edges,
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

fn ends(text: &str) -> Result<Edges> {
    let edges = text
        .parse()
        .ok()
        .filter(|edges| [Edges::Torus, Edges::Dead].contains(edges));
    edges.ok_or_else(|| Error::input("a ring's edges are torus or dead"))
}

fn seconds(text: &str) -> Result<Duration> {
    let time = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| Error::input("a time is a number of seconds, like 0.5 or 600"))
}

/// Numbers are strings, because they can have hundreds of digits. What is not known is null.
#[derive(Serialize)]
struct PeriodReport {
    rule: String,
    size: u64,
    transient: Option<String>,
    period: Option<String>,
    exact: bool,
    #[serde(flatten)]
    bounds: Option<PeriodBounds>,
}

/// What is known of a period that was not found.
#[derive(Serialize)]
#[serde(untagged)]
enum PeriodBounds {
    Factors {
        multiple_of: String,
        divides: Option<String>,
    },
    Least {
        no_repeat_within: String,
    },
}

impl PeriodReport {
    fn new(start: &Start, found: &Period) -> Self {
        let (transient, period, bounds) = match found {
            Period::Exact { transient, period } => (Some(transient), Some(period), None),
            Period::Partial {
                transient,
                multiple_of,
                divides,
            } => {
                let factors = PeriodBounds::Factors {
                    multiple_of: multiple_of.to_string(),
                    divides: divides.as_ref().map(ToString::to_string),
                };
                (Some(transient), None, Some(factors))
            }
            Period::NoRepeat { generations } => {
                let no_repeat_within = generations.to_string();
                (None, None, Some(PeriodBounds::Least { no_repeat_within }))
            }
        };
        Self {
            rule: start.rule.to_string(),
            size: start.space.area().size().width,
            transient: transient.map(ToString::to_string),
            period: period.map(ToString::to_string),
            exact: period.is_some(),
            bounds,
        }
    }
}

/// Hands over `rows` generations from the present one on, and stops on the last.
fn for_each_row(
    grid: &mut Grid,
    rows: u64,
    mut take: impl FnMut(u64, dihedra::Ring) -> Result<()>,
) -> Result<()> {
    (0..rows).try_for_each(|row| {
        grid.step(u64::from(row > 0))?;
        take(row, grid.ring()?)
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
            context: self.place.context(),
            source: self.bits.clone().map(Source::Bits),
            rule: Some(self.rule.clone()),
            size: self.size,
            edges: Some(self.edges),
            seed: self.soup,
            density: self.density,
            ..Request::default()
        };
        let mut start = request.resolve(Size::new(1, 1))?;
        if let (Some(soup), None) = (start.soup(), self.soup) {
            say_seed(soup);
        }
        if self.period {
            return self.print_period(&mut start);
        }
        let files = Files::default().with(Role::Out, &self.out);
        files.check(&[])?;
        remove_drafts_on_interruption(&files)?;
        let width = start.space.area().size().width;
        let page = Size::new(width, self.rows.unwrap_or_else(|| page_rows(width)));
        let grid = self.place.backend(KernelChoice::default())?.load(&mut start)?;
        let grid = &mut self.at_first_row(ring_rule, grid, page.height)?;

        let Some(path) = self.out.as_deref().filter(|&path| path != Path::new("-")) else {
            return for_each_row(grid, page.height, |_, ring| print(ring));
        };
        let mut progress = Progress::new(page.height, "rows");
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(png) if png == "png" => self.draw(grid, page, path, &mut progress),
            Some(other) if other != "txt" => {
                Err(Error::input("a ring's rows go to a .png or a .txt").at(path.display()))
            }
            _ => replace_file(path, |out| {
                for_each_row(grid, page.height, |row, ring| {
                    progress.show(row);
                    Ok(writeln!(out, "{ring}")?)
                })
            }),
        }
    }

    fn print_period(&self, start: &mut Start) -> Result<()> {
        let found = Backend::reference().load(start)?.ring()?.period(self.budget);
        if !matches!(found, Period::Exact { .. }) {
            say("note: a longer --budget may tell more");
        }
        match self.json {
            true => print(json_text(&PeriodReport::new(start, &found))),
            false => print(found),
        }
    }

    fn at_first_row(&self, rule: RingRule, mut grid: Grid, rows: u64) -> Result<Grid> {
        let budget = match (rule, self.from.to_u64()) {
            (RingRule::Elementary(_), Some(from @ ..=MAX_STEPPED)) => {
                let mut run = Run::new(grid, None, None)?;
                return run.go_to(from, run_progress(from)).map(|()| run.grid);
            }
            (RingRule::Elementary(_), _) => self.budget,
            // An XOR jump that would take too long is refused before it starts.
            (RingRule::Xor(_), _) => Duration::MAX,
        };
        let ring = grid.ring()?.after(self.from.clone(), budget)?;
        let simulation = grid.simulation_mut();
        simulation.write(&[ring.into_patch()])?;
        // An engine counts in 64 bits, so beyond them it numbers the rows from 0.
        let from = self.from.to_u64().filter(|from| from.checked_add(rows).is_some());
        simulation.set_generation(from.unwrap_or(0));
        Ok(grid)
    }

    fn draw(&self, grid: &mut Grid, page: Size, path: &Path, progress: &mut Progress) -> Result<()> {
        let mut picture = PagePicture::new(grid.backend().open_gpu()?, &self.rule, page)?;
        for_each_row(grid, page.height, |row, ring| {
            progress.show(row);
            picture.add_row(row, ring.into_patch())
        })?;
        let (maker, pixels) = picture.finish()?;
        maker.save(path, &pixels, &grid.header(), grid.simulation_mut())
    }
}
