//! The first scene, as the command line or a link asks for it.

use std::num::NonZeroU64;

use dihedra::link::Link;
use dihedra::simulation::{Request, Source, Start};
use dihedra_core::Context;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Size;
use dihedra_core::pattern::file_holding;
use dihedra_core::rule::{RingRule, Rule};
use dihedra_core::view::{Look, Position, Theme};
use num_bigint::BigUint;

use super::context::WorkerContext;
use super::dispatch::Parts;
use super::document::{Document, Limits};
use super::open::load_grid;
use super::rings::{RingEdit, RingLook, RingSetup, Rings};
use super::scene::Scene;
use super::scenes::DEFAULT_SIZE;
use super::world::World;
use crate::workbench::command::{Command, Family};
use crate::workbench::factory::EngineFactory;
use crate::workbench::pacing::{Speed, parse_step};
use crate::workbench::status::Dressing;
use crate::workbench::view::Framing;

/// The flags that only rings have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RingFlags {
    /// Sizes that god mode has kept.
    pub earlier: Vec<u64>,
    pub shown: Vec<Rule>,
    pub edits: Vec<RingEdit>,
    pub turns_pages: bool,
    pub tiled: bool,
}

pub struct Launch {
    pub context: Context,
    pub start: Start,
    source: Option<Source>,
    /// A default soup is looked at closely; anything that the user asked for is fitted.
    pub(crate) is_default_grid: bool,
    has_pattern: bool,
    pub paused: bool,
    pub generation: Option<BigUint>,
    pub position: Option<Position>,
    /// Whether `position` is as [`Framing::Centred`] takes it.
    pub is_centred: bool,
    pub speed: Option<Speed>,
    pub step: Option<u64>,
    pub theme: Option<Theme>,
    pub look: Option<Look>,
    pub rings: RingFlags,
    /// Whether it plays on from `generation`, unless it is `paused`. Otherwise it pauses there.
    plays_on: bool,
    /// Whether the view moves at once, and never glides.
    pub reduces_motion: bool,
    /// The address of the page that links lead to.
    pub site: String,
}

/// What the first scene does once it is loaded.
pub struct Beginning {
    generation: Option<BigUint>,
    plays: bool,
}

/// Where `scripts/run web` serves the page.
pub const LOCAL_SITE: &str = "http://127.0.0.1:7080/";

/// Digits, or a power such as `10^100`.
pub fn parse_generation(text: &str) -> Result<BigUint> {
    let generation = dihedra_core::analysis::ring::parse_generation(text)?.to_biguint();
    generation.ok_or_else(|| Error::input("the window's generations start at 0"))
}

impl Launch {
    /// Reads the pattern, so that bad input is refused before any window opens.
    pub fn new(request: &Request) -> Result<Self> {
        Self::with_default_size(request, DEFAULT_SIZE)
    }

    /// The default soup, at a size that suits the factory.
    pub fn usual(factory: &EngineFactory) -> Result<Self> {
        Self::with_default_size(&factory.backend.request(), factory.default_size(DEFAULT_SIZE))
    }

    /// All that a link says.
    pub fn of_link(link: &Link, context: &Context) -> Result<Self> {
        let (position, generation) = (link.get("at")?, link.get_with("from", parse_generation)?);
        let launch = Self::new(&link.request(context)?)?;
        let known = BigUint::from(launch.start.generation)..=u64::MAX.into();
        if generation
            .as_ref()
            .is_some_and(|generation| !known.contains(generation))
            && !launch.start.rule.is_ring()
        {
            return Err(Error::input(format!(
                "the link's from: its generations are {} to 2^64 - 1",
                known.start()
            )));
        }
        let size = |text: &str| text.parse().map(NonZeroU64::get);
        Ok(Self {
            is_default_grid: false,
            paused: link.has("paused"),
            plays_on: true,
            generation,
            position,
            is_centred: true,
            speed: link.get("speed")?,
            step: link.get_with("step", parse_step)?,
            theme: link.get("theme")?,
            look: link.get("look")?,
            rings: RingFlags {
                earlier: link.all("earlier", true, size)?,
                shown: link.all("show", true, Rule::built_in)?,
                edits: link.all("ring", false, str::parse)?,
                turns_pages: link.has("pages"),
                tiled: link.has("tiled"),
            },
            ..launch
        })
    }

    pub(super) fn beginning(&self) -> Beginning {
        Beginning {
            generation: self.generation.clone(),
            plays: !self.paused && (self.plays_on || self.generation.is_none()),
        }
    }

    fn with_default_size(request: &Request, size: Size) -> Result<Self> {
        let source = match &request.source {
            Some(Source::File(path)) if file_holding(path).is_file() => {
                Some(Source::File(std::path::absolute(path)?))
            }
            Some(Source::File(_)) => None,
            source => source.clone(),
        };
        Ok(Self {
            context: request.context.clone(),
            start: request.resolve(size)?,
            source,
            is_default_grid: request.source.is_none() && request.size.is_none(),
            has_pattern: request.source.is_some(),
            paused: false,
            generation: None,
            position: None,
            is_centred: false,
            plays_on: false,
            reduces_motion: false,
            site: LOCAL_SITE.to_owned(),
            speed: None,
            step: None,
            theme: None,
            look: None,
            rings: RingFlags::default(),
        })
    }

    /// The look for a user who has never chosen one.
    pub fn first_look(&self) -> Look {
        if self.is_default_grid {
            Look::LIVELY
        } else {
            Look::PLAIN
        }
    }

    fn rings(&mut self, rule: RingRule, context: &WorkerContext) -> Result<Rings> {
        let shown = self
            .rings
            .shown
            .iter()
            .map(RingEdit::ring_rule)
            .collect::<Result<Vec<_>>>()?;
        let mut setup = RingSetup::new(self.start.space.area().size().width);
        for &earlier in self.rings.earlier.iter().rev() {
            if !setup.sizes.contains(&earlier) {
                setup.sizes.insert(0, earlier);
            }
        }
        for named in shown.iter().chain([&rule]) {
            if let &RingRule::Elementary(number) = named {
                setup.elementary = number;
            }
        }
        setup.has_dead_ends = !self.start.space.edges().wraps();
        setup.soup = self.start.soup().map(|soup| (soup.seed, soup.density));
        setup.generation = self.generation.clone().unwrap_or(self.start.generation.into());
        // Given bits start every ring, so that the rules can be compared.
        if let Some(given) = RingEdit::given_by(&mut self.start)?.filter(|_| self.has_pattern) {
            for rule in setup.rules() {
                setup.edit(RingEdit {
                    rule,
                    ..given.clone()
                });
            }
        }
        self.rings.edits.drain(..).for_each(|edit| setup.edit(edit));

        let mut look = RingLook::new(Family::of(&self.start.rule));
        for each in setup.rules().into_iter().filter(|_| !shown.is_empty()) {
            look.set_shown(each, shown.contains(&each));
        }
        look.focus_on(rule);
        look.scrolls = !self.rings.turns_pages;
        look.is_tiled = self.rings.tiled;
        look.keeps_earlier = setup.sizes.len() > 1;
        Rings::new(setup, look, context)
    }
}

/// Rings start at the launch's generation. A grid starts at its own first generation, and the caller runs it on from
/// there.
pub fn first_scene(mut launch: Launch, context: &WorkerContext) -> Result<Scene> {
    context.say_notices(&launch.start.notices);
    let world = match launch.start.rule.as_ring() {
        Some(rule) => World::Rings(Box::new(launch.rings(rule, context)?)),
        None if launch.rings != RingFlags::default() => {
            return Err(Error::input(
                "those flags are for rings; add a rule such as --rule XOR-1L",
            ));
        }
        None => {
            let grid = load_grid(
                launch.start,
                launch.source,
                Limits::default(),
                &context.factory,
                &context.task,
            )?;
            World::Grid(Box::new(Document::new(grid)))
        }
    };
    let mut scene = Scene::new(world)?;
    launch.speed.inspect(|&speed| scene.set_speed(speed));
    if launch.step.is_some() {
        scene.set_step(launch.step);
        scene.speed = launch.speed.unwrap_or(scene.speed);
    }
    if let Some(position) = launch.position {
        scene.frame(if launch.is_centred {
            Framing::Centred(position)
        } else {
            Framing::At(position)
        })?;
    } else if launch.is_default_grid && !scene.world.is_rings() {
        scene.frame(Framing::Close)?;
    }
    Ok(scene)
}

impl Parts {
    /// For a paused scene that has just been launched.
    pub(super) fn begin(&mut self, beginning: Beginning, context: &mut WorkerContext) -> Result<()> {
        if let Some(generation) = beginning.generation.filter(|_| !self.scenes.family().is_rings()) {
            self.go_to(generation, context)?;
            self.playback.plays_on_arrival = beginning.plays;
        } else if beginning.plays {
            self.carry_out(Command::PlayOrPause, context)?;
        }
        Ok(())
    }

    pub(super) fn open_link(&mut self, link: &Link, context: &mut WorkerContext) -> Result<()> {
        let launch = Launch::of_link(link, context.factory.backend.context())?;
        let (beginning, theme) = (launch.beginning(), launch.theme);
        let mut scene = first_scene(launch, context)?;
        if let World::Grid(document) = &scene.world {
            scene.dressing = (
                document.root(),
                Dressing {
                    theme,
                    ..Dressing::default()
                },
            );
        }
        self.open(|scenes| {
            scenes.add(scene);
            Ok(())
        })?;
        self.begin(beginning, context)
    }
}
