//! Runs one of `verify`'s cases on a shader and on the reference, and compares them.

use std::fmt;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::picture::compare_margins;
use super::search::compare_search;
use super::{compare_engine_picture, compare_pattern_batch, compare_picture};
use crate::engine::{Engine, Sample, Stops, cells, first_difference};
use crate::error::{Error, Result};
use crate::gpu::{Capacity, Gpu, Renderer, bytes_text};
use crate::grid::{Edges, Patch, Rect, Size, Soup, Space};
use crate::reference::Reference;
use crate::rule::Rule;
use crate::simulation::{Backend, EngineChoice, Kernel, KernelChoice, Simulation};
use crate::view::Camera;

/// Limits so small that a few tiles already span layers and slabs.
pub const SEAMS_EVERYWHERE: Capacity = Capacity {
    columns: 2,
    rows: 1,
    layers: 256,
    slab_tiles: 8,
    slabs: 15,
    memory: None,
};

/// A simulation and the reference, which get the same calls.
pub struct Twins {
    pub subject: Simulation,
    pub reference: Reference,
}

impl Twins {
    pub fn new(backend: &Backend, rule: Rule, space: Space) -> Result<Self> {
        Ok(Self {
            subject: backend.create(rule, space)?,
            reference: Reference::new(rule, space)?,
        })
    }

    /// Does something to both, and fails at the first cell where they then differ.
    pub fn both(&mut self, action: impl Fn(&mut dyn Engine) -> Result<()>) -> Result<()> {
        action(&mut self.subject)?;
        action(&mut self.reference)?;
        self.compare()
    }

    /// Compares the counts that a picture of `area` is made from, at every kind of zoom.
    pub fn compare_counts(&mut self, area: Rect) -> Result<()> {
        for shift in [1, 2, 3, 4, 5, 6, 7, 8, 9, 20] {
            let (found, expected) = (
                self.subject.counts(area, shift)?,
                self.reference.counts(area, shift)?,
            );
            let pairs = found.counts().iter().zip(expected.counts());
            if let Some((block, (found, expected))) =
                expected.blocks().points().zip(pairs).find(|(_, (a, b))| a != b)
            {
                return Err(Error::failed(format!(
                    "block ({}, {}) of 2^{shift} cells a side counts {found:?} where the reference has {expected:?}",
                    block.x, block.y
                )));
            }
        }
        Ok(())
    }

    /// Steps both, and compares a sample of the present generation and of each that is `every` later.
    pub fn compare_series(&mut self, generations: u64, every: u64) -> Result<()> {
        let first = self.reference.generation();
        self.subject.begin_series(Stops::new(first, every))?;
        self.subject.step(generations)?;
        let mut samples = self.subject.end_series()?.into_iter();
        for stop in (0..=generations / every).map(|index| first + index * every) {
            self.reference.advance(stop, None)?;
            let expected = Sample::of_cells(&mut self.reference)?;
            let found = samples.next();
            if found.as_ref() != Some(&expected) {
                return Err(Error::failed(format!(
                    "the series has {found:?} where the reference has {expected:?}"
                )));
            }
        }
        if let Some(extra) = samples.next() {
            return Err(Error::failed(format!("the series ends in an extra {extra:?}")));
        }
        self.reference.advance(first + generations, None)?;
        self.compare()
    }

    pub fn compare(&mut self) -> Result<()> {
        let generation = self.reference.generation();
        if let Some(difference) = first_difference(&mut self.subject, &mut self.reference)? {
            return Err(Error::failed(format!("at generation {generation}, {difference}")));
        }
        let found = self.subject.bounds()?;
        let expected = self.reference.bounds()?;
        if found != expected {
            return Err(Error::failed(format!(
                "the bounds are {found:?} where the reference has {expected:?}"
            )));
        }
        self.subject.population()?;
        match (self.subject.census(), self.reference.census()) {
            (found, expected) if found == expected => Ok(()),
            (found, expected) => Err(Error::failed(format!(
                "the count is {found:?} where the reference has {expected:?}"
            ))),
        }
    }
}

/// Half of the cells are 0, and the rest have any of the rule's states.
pub fn random_states(rule: Rule, area: Rect, seed: u64) -> Patch {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut patch = Patch::new(area, rule.planes());
    for at in area.points() {
        let state = random.random_range(0..rule.states()) as u8;
        patch.set(at, if random.random() { state } else { 0 });
    }
    patch
}

#[derive(Clone, Debug)]
pub struct Case {
    pub rule: Rule,
    pub edges: Edges,
    /// The grid, or on the plane the soup.
    pub size: Size,
    pub kernel: KernelChoice,
    pub seams: bool,
    pub draws: bool,
    /// Also takes a series.
    pub samples: bool,
    /// Steps the soup with the search's kernels.
    pub searches: bool,
    /// A whole search is compared, and not only its stepping.
    pub counts_objects: bool,
    /// Steps the soup with HashLife, in this many bytes.
    pub hashlife_memory: Option<u64>,
    pub seed: u64,
    pub density: f64,
    /// Generations between comparisons.
    pub steps: Vec<u64>,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} {}", self.rule, self.size, self.edges)?;
        match self.kernel.kernel {
            Kernel::Auto => {}
            Kernel::Naive => write!(f, ", naive")?,
            Kernel::Gpu => write!(f, ", gpu")?,
            Kernel::Tuned(variant) => write!(f, ", {variant}")?,
        }
        if let Some(bytes) = self.hashlife_memory {
            write!(f, ", by HashLife in {}", bytes_text(bytes.into()))?;
        }
        let extras = [
            (self.kernel.span.is_some(), "in large blocks"),
            (self.kernel.from_table, "from its table"),
            (self.seams, "across slabs"),
            (self.draws, "drawn"),
            (self.samples, "with a series"),
            (self.searches, "as a search"),
            (self.counts_objects, "as a census"),
        ];
        extras
            .iter()
            .filter(|(applies, _)| *applies)
            .try_for_each(|(_, extra)| write!(f, ", {extra}"))
    }
}

impl Case {
    pub fn new(rule: Rule, edges: Edges, size: Size) -> Self {
        Self {
            rule,
            edges,
            size,
            kernel: KernelChoice::default(),
            seams: false,
            draws: false,
            samples: false,
            searches: false,
            counts_objects: false,
            hashlife_memory: None,
            seed: 1,
            density: rule.default_density(),
            steps: vec![1, 37, 12],
        }
    }

    pub fn run(&self, gpu: &Gpu) -> Result<()> {
        let soup = Soup::new(self.seed, self.density, self.size.centred());
        if self.counts_objects {
            return compare_search(gpu, self.rule, self.seed);
        }
        if self.searches {
            return compare_pattern_batch(gpu, self.rule, &soup, 8);
        }
        let mut gpu = gpu.clone();
        if self.seams {
            gpu.capacity = SEAMS_EVERYWHERE;
        }
        let backend = match self.hashlife_memory {
            Some(_) => {
                gpu.capacity.memory = self.hashlife_memory;
                Backend::beside(&gpu, EngineChoice::HashLife, self.kernel)
            }
            None => Backend::on(&gpu, self.kernel),
        };
        let space = Space::new(self.edges, self.size);
        let mut twins = Twins::new(&backend, self.rule, space)?;
        if self.draws {
            twins.subject = twins.subject.drawable(&gpu)?;
        }
        twins.both(|engine| engine.reset(Some(&soup)))?;
        for &generations in &self.steps {
            twins.both(|engine| engine.step(generations))?;
        }
        if self.draws {
            twins.compare_counts(soup.area.grown(64))?;
            self.check_pictures(&gpu, &twins.subject, &soup)?;
            compare_margins(&gpu)?;
        }
        if self.hashlife_memory.is_some() {
            twins.compare_counts(soup.area.grown(64))?;
        }
        if self.samples {
            twins.compare_series(4, 1)?;
        }
        if self.rule.as_marked().is_some() {
            // A soup has no marks.
            twins.both(|engine| engine.write(&[random_states(self.rule, soup.area, self.seed)]))?;
            twins.both(|engine| engine.step(5))?;
        }
        let corner = soup.area.corner();
        let state = (self.rule.states() - 1) as u8;
        twins.both(|engine| engine.set_cell(corner, state).and_then(|()| engine.step(1)))
    }

    /// Draws at every kind of zoom. The cells to expect come from the reference, and for a ring from its page.
    fn check_pictures(&self, gpu: &Gpu, subject: &Simulation, soup: &Soup) -> Result<()> {
        let mut expected = Backend::Reference
            .create(self.rule, subject.space())?
            .drawable(gpu)?;
        expected.reset(Some(soup))?;
        expected.step(subject.generation())?;
        let (Some(board), Some(page)) = (subject.board(), expected.board()) else {
            unreachable!("both are drawable")
        };
        let live = match self.rule.is_ring() {
            true => {
                let page = page.read_as_mapped(&[page.space().area()])?.remove(0);
                page.area().points().map(|at| (at, page.get(at))).collect()
            }
            false => cells(&mut expected)?,
        };
        let mut camera = Camera::new([160, 120], board.anchor()).with_hexagons(self.rule.is_hexagonal());
        camera.fit(
            Rect::cell(live.bounds().unwrap_or_default().corner()).grown(3),
            12,
        );
        let mut renderer = Renderer::new(gpu);
        for zoom in [0, -4, -2, -1, -1, -1, -1, -1, -1, -1, -1, -1] {
            camera.zoom_at([50, 40], zoom);
            compare_picture(gpu, board, &live, &camera)?;
            if !self.rule.is_ring() {
                compare_engine_picture(gpu, &mut renderer, &mut expected, &live, &camera)?;
            }
        }
        Ok(())
    }
}
