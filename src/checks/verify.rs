//! The cases that `dihedra verify` runs: every shader, in every form that an adapter compiles it.

use std::fmt;

use super::picture::compare_margins;
use super::{compare_engine_picture, compare_pattern_batch, compare_picture};
use crate::engine::{Engine, cells, first_difference};
use crate::error::{Error, Result};
use crate::gpu::{Capacity, Gpu, Renderer, Tuning, Variant};
use crate::grid::{Edges, Rect, Size, Soup, Space};
use crate::reference::Reference;
use crate::rule::Rule;
use crate::simulation::{Backend, Kernel, KernelChoice, Simulation};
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

#[derive(Clone, Debug)]
pub struct Case {
    pub rule: Rule,
    pub edges: Edges,
    /// The grid, or on the plane the soup.
    pub size: Size,
    pub kernel: KernelChoice,
    pub seams: bool,
    pub draws: bool,
    /// Steps the soup with the search's kernels.
    pub searches: bool,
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
        let extras = [
            (self.kernel.span.is_some(), "in large blocks"),
            (self.kernel.from_table, "from its table"),
            (self.seams, "across slabs"),
            (self.draws, "drawn"),
            (self.searches, "as a search"),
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
            searches: false,
            seed: 1,
            density: rule.default_density(),
            steps: vec![1, 37, 12],
        }
    }

    pub fn run(&self, gpu: &Gpu) -> Result<()> {
        let soup = Soup {
            seed: self.seed,
            density: self.density,
            area: self.size.centred(),
        };
        if self.searches {
            return compare_pattern_batch(gpu, self.rule, &soup, 8);
        }
        let mut gpu = gpu.clone();
        if self.seams {
            gpu.capacity = SEAMS_EVERYWHERE;
        }
        let backend = Backend::on(&gpu, self.kernel);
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
        let mut camera = Camera::new([160, 120], board.anchor());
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

/// Every family, every kind of edge, and every variant that the adapter runs.
pub fn cases(gpu: &Gpu) -> Result<Vec<Case>> {
    use Edges::{Dead, Infinite, Torus};
    let case = |rule: &str, edges, width, height| {
        Ok::<_, Error>(Case::new(rule.parse()?, edges, Size::new(width, height)))
    };
    let with = |kernel, from_table, case| Case {
        kernel: KernelChoice {
            kernel,
            from_table,
            ..Default::default()
        },
        ..case
    };
    let mut cases = Vec::new();
    let card_variant = Tuning::for_card(gpu, Rule::LIFE).variant;
    for variant in [Variant::Strips, card_variant] {
        let tuned = [
            case("B3/S23", Torus, 256, 512)?,
            case("B3/S23", Torus, 259, 261)?,
            case("B3/S23", Torus, 3, 2)?,
            case("B3/S23", Dead, 201, 300)?,
            case("B3/S23", Infinite, 100, 100)?,
            Case {
                seams: true,
                ..case("B3/S23", Torus, 515, 700)?
            },
            case("B36/S23", Torus, 130, 70)?,
            case("B0134/S0268", Dead, 129, 257)?,
            case("B2-a/S12", Torus, 300, 40)?,
            case("B2/S345/C4", Infinite, 60, 60)?,
            case("B34/S234/C200", Dead, 90, 50)?,
            case("D3", Torus, 259, 261)?,
            case("D3", Dead, 128, 100)?,
            Case {
                seams: true,
                ..case("D3", Infinite, 100, 100)?
            },
            case("D4/B3/S23", Torus, 140, 60)?,
            case("Z5", Dead, 70, 60)?,
        ];
        cases.extend(tuned.map(|case| with(Kernel::Tuned(variant), false, case)));
        cases.push(with(Kernel::Tuned(variant), true, case("D3", Torus, 128, 64)?));
    }
    // The two kinds of block differ only in how their lanes exchange cells, so the other one needs few cases.
    let other = if card_variant == Variant::Blocks {
        Variant::Shuffle
    } else {
        Variant::Blocks
    };
    if other.runs_on(gpu) {
        let few = [
            case("B3/S23", Torus, 259, 261)?,
            case("B2-a/S12", Infinite, 60, 60)?,
            case("D3", Dead, 128, 100)?,
        ];
        cases.extend(few.map(|case| with(Kernel::Tuned(other), false, case)));
    }
    // Those grids are so small that they get the smallest blocks. These get the ones that a large grid does.
    let large = [
        case("B3/S23", Torus, 1152, 600)?,
        Case {
            seams: true,
            ..case("B3/S23", Dead, 707, 523)?
        },
        case("B3/S23", Infinite, 600, 40)?,
        case("B2-a/S12", Torus, 384, 90)?,
        case("B2/S345/C4", Torus, 384, 90)?,
        case("D3", Torus, 384, 290)?,
    ];
    for case in large {
        let tuning = Tuning::for_variant(gpu, case.rule, card_variant);
        cases.push(Case {
            kernel: KernelChoice::exactly(tuning),
            steps: vec![1, 49],
            ..case
        });
    }
    for (rule, edges) in [
        ("B3/S23", Torus),
        ("B2-a/S12/C3", Dead),
        ("D3", Torus),
        ("D8", Dead),
    ] {
        cases.push(with(Kernel::Naive, false, case(rule, edges, 67, 45)?));
    }
    for rule in ["XOR-1L", "XOR-1R", "XOR-2L", "XOR-2R", "W30"] {
        cases.extend([case(rule, Torus, 249, 1)?, case(rule, Torus, 140_001, 1)?]);
    }
    for rule in ["B3/S23", "B36/S23", "B2-a/S12/C3", "D3", "Z5"] {
        cases.push(Case {
            searches: true,
            ..case(rule, Infinite, 21, 18)?
        });
    }
    let drawn = [
        case("B3/S23", Torus, 300, 520)?,
        Case {
            seams: true,
            ..case("D3", Infinite, 150, 100)?
        },
        // Its tiles take several layers of the textures.
        case("D3", Dead, 1030, 520)?,
        case("XOR-1L", Torus, 249, 1)?,
        case("W110", Torus, 1100, 1)?,
    ];
    cases.extend(drawn.map(|case| Case { draws: true, ..case }));
    Ok(cases)
}
