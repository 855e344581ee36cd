//! The flags that several commands share.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args};
use dihedra::kernels::{GateSet, Kernel, KernelChoice, Tuning, Variant};
use dihedra::link::Link;
use dihedra::render::Canvas;
use dihedra::simulation::{Request, Source};
use dihedra::{Backend, Context, Engine, Gpu};
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::{Edges, Size, SoupSymmetry, Space};
use dihedra_core::hashlife::check_hashlife_fit;
use dihedra_core::pattern::file_holding;
use dihedra_core::rule::Rule;
use dihedra_core::view::Viewport;
use etcetera::BaseStrategy;

use super::console::say;
use super::files::{Files, Role};
use super::hints::explained;
use super::rule_flags::RuleFlags;

/// Reads a `--rule` that takes no suffix and no folder of tables. A refusal includes its hint.
pub fn plain_rule(text: &str) -> Result<Rule, String> {
    text.parse().map_err(|error| explained(&error))
}

pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).map(|name| chosen(choices, &name))
}

fn chosen<T: Copy>(choices: &[(&str, T)], name: &str) -> T {
    let choice = choices.iter().find(|(known, _)| *known == name);
    choice.expect("a listed name").1
}

pub fn density(text: &str) -> Result<f64> {
    let share = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.parse().map(|p: f64| p / 100.0));
    let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| Error::input("a density is from 0 to 1, like 0.35 or 35%"))
}

pub fn seed(text: &str) -> Result<u64> {
    (text.parse().ok()).ok_or_else(|| Error::input("a seed is a number in digits, from 0 to 2^64 - 1"))
}

/// `WxH` or `N`, where each side may be written as any count.
pub fn size(text: &str) -> Result<Size> {
    // `640,480` is more likely two sides than one.
    let in_digits = |side: &str| match generation_count(side) {
        Ok(count) if !side.contains(',') => count.to_string(),
        _ => side.to_owned(),
    };
    text.split(['x', 'X', '×'])
        .map(in_digits)
        .collect::<Vec<_>>()
        .join("x")
        .parse()
}

pub fn viewport(text: &str) -> Result<Viewport> {
    let size = size(text)?;
    match size.width.max(size.height) <= Canvas::MAX_SIDE.into() {
        true => Ok([size.width as u32, size.height as u32]),
        false => Err(Error::input(format!(
            "a side can be at most {} pixels",
            Canvas::MAX_SIDE
        ))),
    }
}

fn bytes(text: &str) -> Result<u64> {
    // The number is parsed apart from the unit, because `ByteSize` does not read one like 1e9.
    let text = text.trim_end_matches(['b', 'B']);
    let number = text.trim_end_matches(|c| "kmgtKMGT".contains(c));
    let unit = format!("{}B", &text[number.len()..]).parse::<bytesize::Unit>();
    let amount = (number.trim().parse::<f64>().ok())
        .zip(unit.ok())
        .map(|(number, unit)| number * unit);
    match amount {
        Some(amount @ 1.0..) => Ok(amount as u64),
        _ => Err(Error::input("an amount of memory is like 500M or 8G")),
    }
}

/// The value of `--rle`.
pub fn pattern_text(text: &str) -> Result<String> {
    Ok(text.replace("\\n", "\n"))
}

pub const LINK_SAYS_ALL: &str = "a link says what to simulate, so it takes only flags for the view";

#[derive(Args)]
#[command(next_help_heading = "What to simulate")]
pub struct What {
    /// A pattern file, an apgcode, - for standard input, or for the window a link. Its rule, edges, position and generation hold unless overridden
    file: Option<PathBuf>,
    /// A pattern from `dihedra patterns`
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    pattern: Option<String>,
    /// A pattern's text, like 'bo$2bo$3o!'; \n in it starts a new line
    #[arg(long, value_name = "TEXT", value_parser = pattern_text, conflicts_with_all = ["file", "pattern", "bits"])]
    rle: Option<String>,
    /// A ring's cells, like 0110
    #[arg(long, conflicts_with_all = ["file", "pattern"])]
    bits: Option<String>,
    #[command(flatten)]
    rule: RuleFlags,
    /// The grid; with infinite edges, the soup's extent; for a ring, its length
    #[arg(long, value_name = "WxH|N", value_parser = size, allow_hyphen_values = true)]
    size: Option<Size>,
    /// torus, dead, infinite, tube, strip, torus+N, klein, klein+1, cross-surface or sphere. With -sides, as in
    /// tube-sides or torus-sides+3, it is the sides that are meant [default: the file's; else torus if there is a
    /// --size or no pattern; else infinite]
    #[arg(long)]
    edges: Option<Edges>,
    /// Fill at random. One seed gives the same cells everywhere [default: a fresh seed, which is shown]
    #[arg(long, value_name = "SEED", value_parser = seed, allow_hyphen_values = true)]
    soup: Option<u64>,
    /// The share of cells that a soup draws [default: 0.5; 0.2 for group rules]
    #[arg(long, value_name = "P", value_parser = density, allow_hyphen_values = true)]
    density: Option<f64>,
    /// The soup's symmetry, by apgsearch's name: C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2,
    /// D4_+4, D4_x1, D4_x4, D8_1 or D8_4
    #[arg(long, value_name = "NAME")]
    symmetry: Option<SoupSymmetry>,
}

impl What {
    /// The files that it reads.
    pub fn files(&self) -> Files {
        (self.rule.files()).with(Role::Pattern, self.file.as_deref().map(file_holding))
    }

    fn link_text(&self) -> Option<&str> {
        let file = self.file.as_ref().filter(|file| !file.exists())?;
        file.to_str().filter(|text| Link::is_meant(text))
    }

    /// The link that stands in place of a file, if one does.
    pub fn link(&self, place: &Where) -> Result<Option<(Link, Context)>> {
        let Some(text) = self.link_text() else {
            return Ok(None);
        };
        let context = self.rule.context(place.memory);
        let given = (self.size, self.edges, self.soup, self.density, self.symmetry);
        if given != (None, None, None, None, None) || self.rule.resolve(None, &context)? != (None, None) {
            return Err(Error::input(LINK_SAYS_ALL));
        }
        Ok(Some((text.parse()?, context)))
    }

    pub fn request(&self, place: &Where) -> Result<Request> {
        if self.link_text().is_some() {
            return Err(Error::input(
                "a link opens in the window, with no command before it; save its cells from there",
            ));
        }
        let context = self.rule.context(place.memory);
        let (rule, space) = self.rule.resolve(self.file.as_deref(), &context)?;
        let text = self.rle.clone().map(Source::Text);
        let source = self.file.clone().map(Source::File).or(text);
        let source = source
            .or(self.pattern.clone().map(Source::Library))
            .or(self.bits.clone().map(Source::Bits));
        Ok(Request {
            context,
            source,
            rule,
            space,
            size: self.size,
            edges: self.edges,
            seed: self.soup,
            density: self.density,
            symmetry: self.symmetry,
            ..Request::default()
        })
    }
}

const ENGINES: [(&str, Engine); 4] = [
    ("auto", Engine::Auto),
    ("gpu", Engine::Gpu),
    ("hashlife", Engine::HashLife),
    ("reference", Engine::Reference),
];

/// `--engine` for a command that never uses HashLife. That name is still read, so that its refusal can say why.
pub fn without_hashlife(flag: Arg) -> Arg {
    let offered = ENGINES.map(|(name, engine)| PossibleValue::new(name).hide(engine == Engine::HashLife));
    flag.help("auto is gpu, or the reference on the CPU when there is no adapter")
        .value_parser(PossibleValuesParser::new(offered).map(|name| chosen(&ENGINES, &name)))
}

#[derive(Args)]
#[command(next_help_heading = "Where to run it")]
pub struct Where {
    /// On the infinite plane, auto moves the cells to whichever of gpu and hashlife is faster. Elsewhere it is gpu,
    /// or the reference when there is no adapter
    #[arg(long, default_value = "auto", value_parser = one_of(&ENGINES))]
    pub engine: Engine,
    /// A number, or part of a name, from `dihedra adapters`
    #[arg(long, value_name = "N|NAME")]
    pub adapter: Option<String>,
    /// The most that a file's cells, the grid or HashLife's nodes may take, like 500M or 8G [default: what is free]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    pub memory: Option<u64>,
}

#[derive(Args)]
pub struct Threads {
    /// The host's threads, for HashLife, the search and files [default: one for each core]
    #[arg(long, value_name = "N", value_parser = count(1..=1024_usize), allow_hyphen_values = true)]
    threads: Option<usize>,
}

impl Threads {
    /// Must come before any work, which would start the default number.
    pub fn start(&self) -> Result<()> {
        let Some(threads) = self.threads else {
            return Ok(());
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        (pool.build_global())
            .map_err(|cause| Error::failed(format!("cannot start {threads} threads: {cause}")))
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Kernel (chosen for the adapter unless given; see `dihedra bench --sweep`)")]
pub struct Tune {
    /// gpu is what a discrete card starts with; naive is the one-cell-a-texel baseline
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = one_of(&[
        ("auto", Kernel::Auto),
        ("gpu", Kernel::Gpu),
        ("naive", Kernel::Naive),
        ("strips", Kernel::Tuned(Variant::Strips)),
        ("blocks", Kernel::Tuned(Variant::Blocks)),
        ("shuffle", Kernel::Tuned(Variant::Shuffle)),
    ]))]
    kernel: Kernel,
    /// Generations a dispatch; for strips, at most 16
    #[arg(long, value_name = "K", value_parser = count(1..=Tuning::MAX_DEPTH))]
    depth: Option<u32>,
    /// For strips: the rows that one lane walks down
    #[arg(long, value_name = "ROWS", value_parser = count(1..=256_u32))]
    strip: Option<u32>,
    /// Rows in one turn of the kernel's loop; for strips, at most 4
    #[arg(long, value_name = "ROWS", value_parser = count(1..=Tuning::MAX_UNROLL))]
    unroll: Option<u32>,
    /// For blocks and shuffle: the tiles of 128 cells across a lane's rows; 1, 2, 4 or 8
    #[arg(long, value_name = "TILES", value_parser = count(1..=Tuning::MAX_SPAN))]
    span: Option<u32>,
    /// Lanes in a workgroup; a power of two
    #[arg(long, value_name = "N", value_parser = count(1..=Tuning::MAX_LANES))]
    lanes: Option<u32>,
    /// Whose instructions the rule's circuit is made for
    #[arg(long, value_name = "NAME", value_parser = one_of(&GateSet::NAMES))]
    gates: Option<GateSet>,
    /// Derive Life's and D3's gates from their tables, like every other rule's
    #[arg(long)]
    table: bool,
}

impl Tune {
    pub fn choice(self) -> KernelChoice {
        let Self {
            kernel,
            depth,
            strip,
            unroll,
            span,
            lanes,
            gates,
            table,
        } = self;
        KernelChoice {
            kernel,
            depth,
            strip_rows: strip,
            unroll,
            span,
            lanes,
            gates,
            from_table: table,
        }
    }
}

/// Where each adapter's checks and timings are kept: the platform's cache, unless `DIHEDRA_CACHE_DIR` names another.
fn cache_folder() -> Option<PathBuf> {
    let named = std::env::var_os("DIHEDRA_CACHE_DIR")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    named.or_else(|| {
        Some(
            etcetera::base_strategy::choose_native_strategy()
                .ok()?
                .cache_dir()
                .join("dihedra"),
        )
    })
}

/// Keeps the adapter's checks and timings in the cache folder, and prints its notices.
pub fn with_records(gpu: Gpu) -> Gpu {
    cache_folder().inspect(|folder| gpu.keep_records(folder));
    gpu.on_notice(|notice| say(format_args!("note: {notice}")));
    gpu
}

impl Where {
    /// Whether the user asked for an engine or an adapter.
    pub fn is_chosen(&self) -> bool {
        self.engine != Engine::Auto || self.adapter.is_some()
    }

    /// A context with the limit of `--memory`.
    pub fn context(&self) -> Context {
        self.memory
            .into_iter()
            .fold(Context::default(), Context::with_memory)
    }

    /// The backend that the flags ask for, unchecked and with no GPU opened yet.
    pub fn unopened(&self, kernel: KernelChoice) -> Backend {
        let adapter = self.adapter.clone();
        let open = move || Gpu::open_named(adapter.as_deref()).map(with_records);
        Backend::opening(self.engine, &self.context(), open).with_kernel(kernel)
    }

    pub fn check_kernel(&self, kernel: KernelChoice) -> Result<()> {
        match self.engine {
            Engine::HashLife if kernel != KernelChoice::default() => Err(Error::input(
                "HashLife has no kernels; leave out --engine hashlife or the kernel's flags",
            )),
            _ => Ok(()),
        }
    }

    /// As [`Self::backend`], but with HashLife where it runs. The GPU is then opened only if it is needed or named.
    pub fn backend_for(&self, rule: &Rule, space: Space, kernel: KernelChoice) -> Result<Backend> {
        self.check_kernel(kernel)?;
        if self.engine == Engine::HashLife {
            check_hashlife_fit(rule, space)?;
        }
        let backend = self.unopened(kernel);
        if !backend.uses_hashlife(rule, space) {
            return self.backend(kernel);
        }
        if self.adapter.is_some()
            && let Err(error) = backend.open_gpu()
            && error.kind() != ErrorKind::NoAdapter
        {
            return Err(error);
        }
        Ok(backend)
    }

    /// The GPU, which is then open, or the reference.
    pub fn backend(&self, kernel: KernelChoice) -> Result<Backend> {
        let backend = self.unopened(kernel);
        match self.engine {
            Engine::HashLife => Err(Error::input(
                "only `dihedra run` and the window use HashLife; leave out --engine",
            )),
            Engine::Reference if kernel != KernelChoice::default() => Err(Error::input(
                "the reference has no kernels; leave out --engine reference or the kernel's flags",
            )),
            Engine::Reference => Ok(backend),
            engine => match backend.open_gpu() {
                Ok(_) => Ok(backend.with_engine(Engine::Gpu)),
                Err(why) if engine == Engine::Auto && why.kind() == ErrorKind::NoAdapter => {
                    say(format_args!(
                        "note: using the CPU reference, which is far slower, because {}",
                        explained(&why)
                    ));
                    Ok(backend.with_engine(Engine::Reference))
                }
                Err(error) => Err(error),
            },
        }
    }
}

/// A number of generations, which may be written `1e9`, `2^30` or `1_000_000`.
pub fn generation_count(text: &str) -> Result<u64> {
    let count = dihedra_core::analysis::ring::parse_generation(text.strip_prefix('+').unwrap_or(text))?;
    u64::try_from(count).map_err(|_| Error::input("it goes from 0 to 2^64 - 1"))
}

/// Reads a number of anything within `range`, written as for [`generation_count`].
pub fn count<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T> + Clone
where
    T: TryFrom<u64> + PartialOrd + std::fmt::Display + Clone,
{
    move |text| {
        let count = generation_count(text)
            .ok()
            .and_then(|count| count.try_into().ok());
        count.filter(|count| range.contains(count)).ok_or_else(|| {
            let (least, most) = (range.start(), range.end());
            Error::input(format!(
                "it is a whole number from {least} to {most}, in digits or like 1e3 or 2^4"
            ))
        })
    }
}
