//! `dihedra` with no command: the window.

use clap::Args;
use dihedra::{Backend, Gpu};
use dihedra_core::error::{Error, Result};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Look, Position, Theme};
use dihedra_window::app;
use dihedra_window::workbench::{EngineFactory, Launch, RingEdit, RingFlags, Speed, parse_generation};
use num_bigint::BigUint;

use super::console::{say_notices, say_seed};
use super::flags::{LINK_SAYS_ALL, Tune, What, Where, count, plain_rule, with_records};

/// A window can be open for days, and each rule that is tried has kernels of its own.
const KEPT_PIPELINES: usize = 48;

#[derive(Args)]
pub struct Window {
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Go to this generation, and pause there
    #[arg(long, value_name = "G", value_parser = parse_generation)]
    from: Option<BigUint>,
    /// Generations a second; max; or generations a frame, like 'step 64' [default: 30]
    #[arg(long)]
    speed: Option<Speed>,
    /// The generations of a big step (Tab), and of each frame while playing, so that a gun of this period stands still
    #[arg(long, value_name = "N", value_parser = count(1..=1_u64 << 63))]
    step: Option<u64>,
    /// The cell in the middle and the zoom: 4 is four pixels a cell, 1/8 eight cells a pixel
    #[arg(long, value_name = "X,Y,ZOOM", allow_hyphen_values = true)]
    at: Option<Position>,
    /// dark, light, colour-blind, ember, aurora, neon, or colours for dead and live cells, like 002b36,b58900 [default: the one last chosen]
    #[arg(long)]
    theme: Option<Theme>,
    /// plain, or a list of age, activity, trails, envelope and glow [default: the one last chosen]
    #[arg(long)]
    look: Option<Look>,
    #[command(flatten)]
    what: What,
    /// The universes to show, like XOR-1L,XOR-2R,W30
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = "Rings", value_parser = plain_rule)]
    show: Vec<Rule>,
    /// More sizes to keep on screen (god mode)
    #[arg(long, value_name = "SIZES", value_delimiter = ',', help_heading = "Rings")]
    #[arg(value_parser = count(1..=u64::MAX))]
    earlier: Vec<u64>,
    /// One universe's bits at some generation; may be repeated
    #[arg(long, value_name = "RULE=BITS@G", help_heading = "Rings")]
    ring: Vec<RingEdit>,
    /// Scroll the rows, which is the default
    #[arg(long, help_heading = "Rings")]
    scroll: bool,
    /// Turn a page when it is full, instead of scrolling
    #[arg(long, help_heading = "Rings", conflicts_with = "scroll")]
    pages: bool,
    /// Show each page among copies of itself
    #[arg(long, help_heading = "Rings")]
    tiled: bool,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    tune: Tune,
}

impl Window {
    fn launch(&self) -> Result<Launch> {
        let rings = RingFlags {
            earlier: self.earlier.clone(),
            shown: self.show.clone(),
            edits: self.ring.clone(),
            turns_pages: self.pages,
            tiled: self.tiled,
        };
        let mut launch = match self.what.link(&self.place)? {
            Some(_) if rings != RingFlags::default() => return Err(Error::input(LINK_SAYS_ALL)),
            Some((link, context)) => Launch::of_link(&link, &context)?,
            None => {
                let mut launch = Launch::new(&self.what.request(&self.place)?)?;
                launch.rings = rings;
                launch
            }
        };
        launch.paused |= self.paused;
        launch.generation = self.from.clone().or(launch.generation);
        launch.speed = self.speed.or(launch.speed);
        launch.step = self.step.or(launch.step);
        launch.position = self.at.or(launch.position);
        launch.theme = self.theme.or(launch.theme);
        launch.look = self.look.or(launch.look);
        if let Some(site) = std::env::var("DIHEDRA_SITE").ok().filter(|site| !site.is_empty()) {
            launch.site = site.split('#').next().unwrap_or_default().to_owned();
        }
        Ok(launch)
    }

    pub fn execute(self) -> Result<()> {
        self.place.check_kernel(self.tune.choice())?;
        let launch = self.launch()?;
        let context = launch.context.clone();
        say_notices(&launch.start.notices);
        if let Some(soup) = launch.start.soup() {
            say_seed(soup);
        }
        app::open(launch, &|instance, surface| {
            let mut gpu = with_records(Gpu::open_for(
                instance,
                self.place.adapter.as_deref(),
                Some(surface),
            )?);
            gpu.kept_pipelines = KEPT_PIPELINES;
            let backend = Backend::new(self.place.engine, &context).with_gpu(&gpu);
            EngineFactory::new(backend.with_kernel(self.tune.choice()))
        })
    }
}
