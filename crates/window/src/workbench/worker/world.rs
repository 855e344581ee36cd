//! A grid or the rings, behind the operations that both have.

use std::path::Path;

use dihedra::render::{Drawing, Layer};
use dihedra::simulation::{EngineName, Simulation};
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Soup;
use dihedra_core::hashlife::check_hashlife_fit;
use dihedra_core::pattern::Header;
use dihedra_core::rule::Rule;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use web_time::Instant;

use super::context::WorkerContext;
use super::document::{Document, Moment};
use super::rings::{RingSetup, Rings, ring_header};
use crate::workbench::pacing::Speed;
use crate::workbench::plot::PLOTTED_SAMPLES;
use crate::workbench::status::{
    CellsStatus, CellsVersion, FileStatus, GridStatus, Sample, Stretch, WorldStatus,
};

/// A grid takes whole passes of its kernel, which are far cheaper than single generations, once there are this
/// many a second. Fewer would not look smooth.
const SMOOTH_PASSES_A_SECOND: f64 = 25.0;

pub enum World {
    Grid(Box<Document>),
    Rings(Box<Rings>),
}

/// A state that a world can be put back in. It is small, and holds no cells of a grid.
#[derive(Clone, Debug, PartialEq)]
pub enum WorldState {
    Grid(Moment),
    Rings(RingSetup),
}

impl World {
    pub fn grid(&mut self) -> Result<&mut Document> {
        match self {
            Self::Grid(document) => Ok(document),
            Self::Rings(_) => Err(Error::input("that is for grids (keys 1 and 2), not for rings")),
        }
    }

    pub fn rings(&mut self) -> Result<&mut Rings> {
        match self {
            Self::Rings(rings) => Ok(rings),
            Self::Grid(_) => Err(Error::input("that is for rings (keys 3 and 4)")),
        }
    }

    pub fn is_rings(&self) -> bool {
        matches!(self, Self::Rings(_))
    }

    pub fn rule(&self) -> Rule {
        match self {
            Self::Grid(document) => document.rule().clone(),
            Self::Rings(rings) => Rule::Ring(rings.focused().rule),
        }
    }

    /// The grid or the focused ring, with the header that it is saved under.
    pub fn cells(&mut self) -> Result<(&mut Simulation, Header)> {
        match self {
            Self::Grid(document) => {
                let header = document.header();
                Ok((document.grid.simulation_mut(), header))
            }
            Self::Rings(rings) => {
                let ring = rings.focused_caught_up()?;
                let header = ring_header(ring.rule, ring.grid.simulation().space(), &ring.generation());
                Ok((ring.grid.simulation_mut(), header))
            }
        }
    }

    /// If it fails or is cancelled, a file that was there is as it was.
    pub fn save(&mut self, path: &Path, context: &mut WorkerContext) -> Result<()> {
        let (simulation, header) = self.cells()?;
        simulation.save(path, &header, context.reporter())
    }

    pub fn drawing(&mut self) -> Drawing<'_> {
        match self {
            Self::Grid(document) => document.grid.simulation_mut().drawing(),
            Self::Rings(rings) => Drawing::Layers(rings.layers()),
        }
    }

    /// Whether HashLife could run it, so that speeds past the GPU's have a meaning.
    pub fn can_jump(&self) -> bool {
        matches!(self, Self::Grid(document) if check_hashlife_fit(document.rule(), document.space()).is_ok())
    }

    pub fn engine_name(&self) -> EngineName {
        match self {
            Self::Grid(document) => document.grid.simulation().engine_name(),
            Self::Rings(rings) => rings.focused().grid.simulation().engine_name(),
        }
    }

    pub fn is_ready_for_picture(&self) -> bool {
        match self {
            Self::Grid(_) => true,
            Self::Rings(rings) => rings.is_ready_for_picture(),
        }
    }

    pub fn generation(&self) -> BigUint {
        match self {
            Self::Grid(document) => document.generation().into(),
            Self::Rings(rings) => rings.generation(),
        }
    }

    /// A count of generations for pacing. On a grid it is the generation itself.
    pub fn position(&self) -> u64 {
        match self {
            Self::Grid(document) => document.generation(),
            Self::Rings(rings) => rings.position(),
        }
    }

    /// How many generations to take at a time at this speed.
    pub fn stride(&self, speed: Speed) -> u64 {
        match self {
            Self::Grid(document) => {
                let pass = document.grid.simulation().stride();
                if matches!(speed, Speed::Jumps(_)) {
                    1
                } else if speed.per_second() >= SMOOTH_PASSES_A_SECOND * pass as f64 {
                    pass
                } else {
                    1
                }
            }
            Self::Rings(rings) => rings.stride(speed.per_second()),
        }
    }

    /// The last position up to `goal` that ends a stride.
    pub fn snapped(&self, goal: u64, stride: u64) -> u64 {
        match self {
            Self::Grid(document) => goal - goal.saturating_sub(document.generation()) % stride,
            Self::Rings(rings) => rings.snapped(goal, stride),
        }
    }

    /// Works towards position `goal` until `deadline`, and says whether there is nothing left to do.
    pub fn advance(&mut self, goal: u64, deadline: Instant) -> Result<bool> {
        match self {
            Self::Grid(document) => document.advance(goal, deadline),
            Self::Rings(rings) => rings.advance(goal, deadline),
        }
    }

    pub fn state(&self) -> WorldState {
        match self {
            Self::Grid(document) => WorldState::Grid(document.present()),
            Self::Rings(rings) => WorldState::Rings(rings.setup()),
        }
    }

    pub fn restore(&mut self, state: WorldState, context: &mut WorkerContext) -> Result<()> {
        match state {
            WorldState::Grid(moment) => self.grid()?.go_to(moment, context),
            WorldState::Rings(setup) => self.rings()?.load(setup, context),
        }
    }

    /// Rings jump to any generation, and a grid goes back to an earlier one. A grid has to run to a later one, so
    /// that is returned and nothing is done.
    pub fn jump_to(&mut self, generation: BigUint, context: &mut WorkerContext) -> Result<Option<u64>> {
        match self {
            Self::Grid(document) => {
                let generation = generation.to_u64().ok_or_else(|| {
                    Error::input("a grid's generations end at 2^64 - 1; only the XOR rings go further")
                })?;
                if generation > document.generation() {
                    return Ok(Some(generation));
                }
                document.go_back_to(generation, context)?;
            }
            Self::Rings(rings) => rings.change(context, |setup, _| setup.generation = generation)?,
        }
        Ok(None)
    }

    pub fn step_back(&mut self, context: &mut WorkerContext) -> Result<()> {
        match self {
            _ if !self.generation().is_zero() => self.jump_to(self.generation() - 1_u8, context).map(drop),
            Self::Grid(document) if document.grid.is_reversible() => {
                context.say("This is before generation 0, so it is numbered 0 or 1, as its blocks lie.");
                document.reverse(1, context)
            }
            _ => Err(Error::input("this is generation 0")),
        }
    }

    pub fn reboot(&mut self, context: &mut WorkerContext) -> Result<()> {
        match self {
            Self::Grid(document) => document.reboot(context),
            Self::Rings(rings) => rings.change(context, |setup, _| setup.reboot()),
        }
    }

    /// Generation 0, with this soup over the whole area, or with no cells.
    pub fn refill(&mut self, soup: Option<Soup>, context: &WorkerContext) -> Result<()> {
        match self {
            Self::Grid(document) => document.reset(soup),
            Self::Rings(rings) => rings.change(context, |setup, _| {
                setup.reboot();
                setup.edits.clear();
                // A soup of density 0 is a ring of zeros.
                setup.soup = Some(soup.map_or((0, 0.0), |soup| (soup.seed, soup.density)));
            }),
        }
    }

    pub fn move_to_new_device(&mut self, context: &mut WorkerContext) -> Result<()> {
        match self {
            Self::Grid(document) => document.move_to_new_device(context),
            Self::Rings(rings) => rings.move_to_new_device(context),
        }
    }

    pub fn version(&self) -> CellsVersion {
        let boards = match self {
            Self::Grid(document) => document.grid.simulation().version(),
            // Boards draw their versions from one counter, so a change to any of them raises the highest.
            Self::Rings(rings) => rings.layers().iter().map(Layer::version).max().unwrap_or(0),
        };
        let area = match self {
            Self::Grid(document) => document.space().area(),
            Self::Rings(rings) => rings.extent().area,
        };
        CellsVersion {
            boards,
            position: self.position(),
            area,
        }
    }

    pub fn status(&self) -> WorldStatus {
        match self {
            Self::Grid(document) => WorldStatus::Grid(GridStatus {
                space: document.space(),
                last_soup: document.last_soup().map(|soup| soup.area.size()),
            }),
            Self::Rings(rings) => WorldStatus::Rings(rings.status()),
        }
    }

    pub fn file_status(&self) -> FileStatus {
        match self {
            Self::Grid(document) => document.file_status(),
            Self::Rings(_) => FileStatus::default(),
        }
    }

    pub fn cells_status(&self) -> CellsStatus {
        match self {
            Self::Grid(document) => {
                let census = document.grid.simulation().last_count();
                let by_state = document.grid.simulation().population_by_state();
                CellsStatus {
                    rule: self.rule(),
                    engine: self.engine_name(),
                    generation: census.generation.into(),
                    population: census.population,
                    sample: Sample {
                        history: document
                            .history(census.generation)
                            .take(PLOTTED_SAMPLES)
                            .collect(),
                        counts: if by_state.is_empty() {
                            vec![census.population]
                        } else {
                            by_state
                        },
                    },
                    seed: document.seed(),
                    stepped: document.space().size().map(|size| size.cells() as f64),
                    version: self.version(),
                }
            }
            Self::Rings(rings) => {
                let population = rings.focused().grid.simulation().last_count().population;
                CellsStatus {
                    rule: self.rule(),
                    engine: self.engine_name(),
                    generation: rings.generation(),
                    population,
                    sample: Sample {
                        history: vec![Stretch {
                            number: rings.changes(),
                            first: 0,
                            last: rings.position(),
                        }],
                        counts: vec![population],
                    },
                    seed: rings
                        .soup()
                        .filter(|&(_, density)| density > 0.0)
                        .map(|(seed, _)| seed),
                    stepped: Some(rings.all().iter().map(|ring| ring.size as f64).sum()),
                    version: self.version(),
                }
            }
        }
    }
}
