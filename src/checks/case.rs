//! Runs one of `verify`'s cases on a shader and on the reference, and compares them.

use std::fmt;

use dihedra_core::blocking::block_on;
use dihedra_core::engine::{Engine, cells};
use dihedra_core::error::Result;
use dihedra_core::grid::{Edges, Rect, Size, Soup, Space};
use dihedra_core::memory::bytes_text;
use dihedra_core::rule::Rule;
use dihedra_core::view::Camera;

use super::batch::BatchCase;
use super::look::{compare_envelope, compare_wall};
use super::picture::compare_margins;
use super::search::{compare_search, compare_search_cells};
use super::twins::{Twins, random_states};
use super::{compare_engine_picture, compare_picture};
use crate::Backend;
use crate::gpu::{Capacity, Gpu, Kernel, KernelChoice, Renderer};
use crate::simulation::Simulation;

/// Limits so small that a few tiles already span layers and slabs.
pub const SEAMS_EVERYWHERE: Capacity = Capacity {
    columns: 2,
    rows: 1,
    layers: 256,
    slab_tiles: 8,
    slabs: 15,
    memory: None,
};

/// One comparison of a shader with the reference. It displays as its name.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) rule: Rule,
    pub(crate) edges: Edges,
    /// The grid, or on the plane the soup.
    pub(crate) size: Size,
    pub(crate) kernel: KernelChoice,
    pub(crate) seams: bool,
    pub(crate) draws: bool,
    /// Also takes a series.
    pub(crate) samples: bool,
    /// Steps the soup with the search's kernels.
    pub(crate) searches: bool,
    /// A whole search is compared, and not only its stepping.
    pub(crate) counts_objects: bool,
    /// Steps a batch of such boards.
    pub(crate) batch: Option<BatchCase>,
    /// Steps the soup with HashLife, in this many bytes.
    pub(crate) hashlife_memory: Option<u64>,
    pub(crate) seed: u64,
    pub(crate) density: f64,
    /// Generations between comparisons.
    pub(crate) steps: Vec<u64>,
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
        if let Some(batch) = &self.batch {
            write!(f, ", {batch}")?;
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
    pub(crate) fn new(rule: &Rule, edges: Edges, size: Size) -> Self {
        Self {
            rule: rule.clone(),
            edges,
            size,
            kernel: KernelChoice::default(),
            seams: false,
            draws: false,
            samples: false,
            searches: false,
            counts_objects: false,
            batch: None,
            hashlife_memory: None,
            seed: 1,
            density: rule.default_density(),
            steps: vec![1, 37, 12],
        }
    }

    /// Fails at the first cell, count or pixel that differs.
    pub fn run(&self, gpu: &Gpu) -> Result<()> {
        let soup = Soup::new(self.seed, self.density, self.size.centred());
        if let Some(batch) = &self.batch {
            return batch.run(gpu, self);
        }
        if self.counts_objects {
            return compare_search(gpu, &self.rule, self.seed);
        }
        if self.searches {
            return compare_search_cells(gpu, &self.rule, &soup, 72);
        }
        let mut gpu = gpu.clone();
        if self.seams {
            gpu.capacity = SEAMS_EVERYWHERE;
        }
        let backend = match self.hashlife_memory {
            Some(_) => {
                gpu.capacity.memory = self.hashlife_memory;
                Backend::on(&gpu, self.kernel).with_engine(crate::Engine::HashLife)
            }
            None => Backend::on(&gpu, self.kernel),
        };
        let space = Space::new(self.edges, self.size);
        let mut twins = Twins::new(&backend, &self.rule, space)?;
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
            compare_wall(&gpu, &self.rule, self.seed)?;
            if !self.rule.is_ring() {
                compare_envelope(&gpu, &mut twins)?;
            }
        }
        if self.hashlife_memory.is_some() {
            twins.compare_counts(soup.area.grown(64))?;
        }
        if self.samples {
            twins.compare_series(4, 1)?;
        }
        if self.rule.underlying().is_some() {
            // A soup has only the underlying rule's states.
            twins.both(|engine| engine.write(&[random_states(&self.rule, soup.area, self.seed)]))?;
            twins.both(|engine| engine.step(5))?;
        }
        let corner = soup.area.corner();
        let state = (self.rule.states() - 1) as u8;
        twins.both(|engine| engine.set_cell(corner, state).and_then(|()| engine.step(1)))
    }

    /// Draws at every kind of zoom. The cells to expect come from the reference, and for a ring from its page.
    fn check_pictures(&self, gpu: &Gpu, subject: &Simulation, soup: &Soup) -> Result<()> {
        let mut expected = Backend::reference()
            .create(&self.rule, subject.space())?
            .drawable(gpu)?;
        expected.reset(Some(soup))?;
        expected.step(subject.generation())?;
        let (Some(board), Some(page)) = (subject.board(), expected.board()) else {
            unreachable!("both are drawable")
        };
        let live = match self.rule.is_ring() {
            true => {
                let page = block_on(page.read_as_mapped(&[page.space().area()]))?.remove(0);
                page.area().points().map(|at| (at, page.get(at))).collect()
            }
            false => cells(&mut expected)?,
        };
        let mut camera = Camera::new([160, 120], board.anchor()).with_lattice(self.rule.lattice());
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
