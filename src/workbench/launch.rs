//! The workbench as the command line asks for it.

use std::fmt;
use std::str::FromStr;
use std::time::Instant;

use num_bigint::BigUint;

use super::files::ring_edit;
use super::multiverse::{Cause, Look, Story, kind_of};
use super::recovery::Recovery;
use super::rules::DEFAULT_SIZE;
use super::{
    Document, Family, Folders, Machine, Multiverse, Platform, RingEdit, Scene, Settings, Speed, Stage,
    Workbench, World, slot,
};
use crate::error::{Error, Result};
use crate::grid::Patch;
use crate::rule::{RingRule, Rule};
use crate::simulation::{Request, Source, Start, ring_of_bits};
use crate::view::{Position, Theme};

/// What only the multiverse has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RingFlags {
    /// Sizes that god mode has kept.
    pub earlier: Vec<u64>,
    pub shown: Vec<Rule>,
    pub edits: Vec<RingEdit>,
    pub scrolls: bool,
    pub tiled: bool,
}

pub struct Launch {
    pub start: Start,
    source: Option<Source>,
    /// A default soup is looked at closely; anything that the user asked for is fitted.
    is_default_grid: bool,
    has_pattern: bool,
    pub paused: bool,
    pub generation: Option<BigUint>,
    pub position: Option<Position>,
    pub speed: Option<Speed>,
    pub theme: Option<Theme>,
    pub rings: RingFlags,
}

/// Digits, or a power such as `10^100`.
pub fn parse_generation(text: &str) -> Result<BigUint> {
    let generation = crate::analysis::ring::parse_generation(text)?.to_biguint();
    generation.ok_or_else(|| Error::input("the window's generations start at 0"))
}

fn ring_rule(rule: Rule) -> Result<RingRule> {
    if let Rule::Ring(rule) = rule {
        Ok(rule)
    } else {
        Err(Error::input(format!("{rule} is not a ring's rule")))
    }
}

/// `RULE=BITS@GENERATION`.
impl fmt::Display for RingEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}={}@{}",
            Rule::Ring(self.rule),
            self.bits.digits(),
            self.generation
        )
    }
}

impl FromStr for RingEdit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::input("a ring is RULE=BITS or RULE=BITS@GENERATION, like XOR-1L=0110@12");
        let (rule, rest) = text.split_once('=').ok_or_else(malformed)?;
        let (bits, generation) = rest.split_once('@').unwrap_or((rest, "0"));
        Ok(Self {
            rule: ring_rule(rule.parse()?)?,
            generation: generation.parse().map_err(|_| malformed())?,
            bits: ring_patch(bits)?,
            cause: Cause::Given,
        })
    }
}

pub fn ring_patch(text: &str) -> Result<Patch> {
    let (size, cells) = ring_of_bits(text)?;
    let mut bits = Patch::new(size.centred(), 1);
    cells.runs().iter().for_each(|&run| bits.add_run(run));
    Ok(bits)
}

impl Launch {
    /// Reads the pattern, so that bad input is refused before any window opens.
    pub fn new(request: &Request) -> Result<Self> {
        let source = match &request.source {
            Some(Source::File(path)) if path.is_file() => Some(Source::File(std::path::absolute(path)?)),
            Some(Source::File(_)) => None,
            source => source.clone(),
        };
        Ok(Self {
            start: request.resolve(DEFAULT_SIZE)?,
            source,
            is_default_grid: request.source.is_none() && request.size.is_none(),
            has_pattern: request.source.is_some(),
            paused: false,
            generation: None,
            position: None,
            speed: None,
            theme: None,
            rings: RingFlags::default(),
        })
    }

    fn multiverse(&mut self, machine: &Machine, rule: RingRule) -> Result<Multiverse> {
        let (family, size) = (Family::of(self.start.rule), self.start.space.area().size().width);
        let shown = self
            .rings
            .shown
            .iter()
            .map(|&rule| ring_rule(rule))
            .collect::<Result<Vec<_>>>()?;
        let (mut story, mut look) = (Story::new(size), Look::default());
        for &earlier in self.rings.earlier.iter().rev() {
            if !story.sizes.contains(&earlier) {
                story.sizes.insert(0, earlier);
            }
        }
        for named in shown.iter().chain([&rule]) {
            if let &RingRule::Elementary(number) = named {
                story.elementary = number;
            }
        }
        story.soup = self.start.soup().map(|soup| (soup.seed, soup.density));
        story.generation = self.generation.take().unwrap_or(self.start.generation.into());
        // Given bits start every universe, so that they can be compared.
        if let Some(given) = ring_edit(&mut self.start)?.filter(|_| self.has_pattern) {
            story.rules().into_iter().for_each(|rule| {
                story.edit(RingEdit {
                    rule,
                    ..given.clone()
                })
            });
        }
        self.rings.edits.drain(..).for_each(|edit| story.edit(edit));

        let key = usize::from(family == Family::Elementary);
        if !shown.is_empty() {
            look.shown[key] = story.rules().map(|each| each == rule || shown.contains(&each));
        }
        look.focus[key] = kind_of(rule);
        (look.scrolls, look.tiled, look.keeps_earlier) =
            (self.rings.scrolls, self.rings.tiled, story.sizes.len() > 1);
        Multiverse::new(machine, story, look, family)
    }
}

impl Workbench {
    pub fn new(machine: Machine, mut launch: Launch, folders: Folders, stage: Stage) -> Result<Self> {
        let (family, stays) = (
            Family::of(launch.start.rule),
            launch.paused || launch.generation.is_some(),
        );
        let world = match launch.start.rule {
            Rule::Ring(rule) => World::Rings(Box::new(launch.multiverse(&machine, rule)?)),
            _ if launch.rings != RingFlags::default() => {
                return Err(Error::input(
                    "those flags are for rings; add a rule such as --rule XOR-1L",
                ));
            }
            _ => World::Grid(Box::new(Document::new(&machine, launch.start, launch.source)?)),
        };
        let mut scenes = [None, None, None];
        scenes[slot(family)] = Some(Scene::new(world, stage.viewport));
        let settings = Settings::load(&folders.settings());
        let mut bench = Self {
            machine,
            family,
            scenes,
            stage,
            metronome: None,
            goal: 0,
            idle: false,
            rate: Default::default(),
            tool: Default::default(),
            pointer: None,
            drag: None,
            held: None,
            fold: None,
            bits: None,
            findings: Default::default(),
            dialog: None,
            notice: None,
            settings: settings.clone().unwrap_or_default(),
            recovery: Recovery::new(folders.data.join("unsaved")),
            is_kept_drawing_old: false,
            folders,
            jobs: Default::default(),
            platform: Platform::CURRENT,
            effects: Vec::new(),
            lost: None,
            changed: true,
            drawn: Vec::new(),
            owes_answer: false,
            last_command: Instant::now(),
        };
        if !bench.settings.controls {
            bench.say(super::HIDDEN_CONTROLS);
        }
        bench.report(settings.map(drop));
        bench.settings.theme = launch.theme.unwrap_or(bench.settings.theme);
        bench.retarget();
        bench.fit()?;
        let scene = bench.scene_mut();
        scene.speed = launch.speed.unwrap_or(scene.speed);
        if let Some(position) = launch.position {
            scene.camera.place(position);
            scene.fitted = false;
        } else if launch.is_default_grid && !family.is_rings() {
            scene.look_closely(stage.scale);
        }
        match launch.generation {
            Some(generation) => bench.go_to(generation)?,
            None if stays => {}
            None => bench.play(),
        }
        Ok(bench)
    }
}
