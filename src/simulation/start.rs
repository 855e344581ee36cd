//! Decides what to simulate, from a pattern and the choices that override it.

use std::path::PathBuf;
use std::sync::Arc;

use dihedra_core::Context;
use dihedra_core::engine::{Engine, PIECE, check_fit, load};
use dihedra_core::error::{Error, ErrorKind, Hint, Result};
use dihedra_core::grid::tree::{MOST_LISTED_SQUARES, Quadtree};
use dihedra_core::grid::{Cells, Edges, Patch, Point, Rect, Run, Size, Soup, SoupSymmetry, Space};
use dihedra_core::pattern::{
    self, Header, Notes, Notice, Opened, Pattern, ReadOptions, SnapshotReader, library,
};
use dihedra_core::rule::Rule;

use super::demand::Demand;
use super::{Backend, Simulation};

pub const DEFAULT_RING: u64 = 249;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    File(PathBuf),
    /// A name from the built-in library.
    Library(String),
    /// A pattern's own text.
    Text(String),
    /// A ring's cells, as `0` and `1`.
    Bits(String),
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub context: Context,
    pub source: Option<Source>,
    pub rule: Option<Rule>,
    /// Takes the place of the pattern's own space. The size and the edges below override both.
    pub space: Option<Space>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub seed: Option<u64>,
    pub density: Option<f64>,
    pub symmetry: Option<SoupSymmetry>,
}

pub enum Content {
    Soup(Soup),
    Cells(Cells),
    Tree(Arc<Quadtree>),
    Snapshot(Box<SnapshotReader>),
}

/// A first generation, not yet on any engine.
pub struct Start {
    pub rule: Rule,
    pub space: Space,
    pub generation: u64,
    pub notes: Notes,
    pub notices: Vec<Notice>,
    pub content: Content,
}

/// A random seed that is short enough to read off a screen and type again.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

/// A ring's cells from a row of `0` and `1`, which may have spaces in it.
pub fn ring_of_bits(bits: &str) -> Result<(Size, Cells)> {
    let digits = || bits.chars().filter(|c| !c.is_whitespace());
    if let Some((index, stray)) = digits().enumerate().find(|(_, c)| !matches!(c, '0' | '1')) {
        return Err(Error::input(format!(
            "bit {} is {stray:?}, where a ring has only 0 and 1",
            index + 1
        )));
    }
    let size = Size::new(digits().count() as u64, 1);
    if size.width == 0 {
        return Err(Error::input("a ring needs at least one bit"));
    }
    Ok((
        size,
        size.centred()
            .points()
            .zip(digits().map(|c| u8::from(c == '1')))
            .collect(),
    ))
}

impl Request {
    /// `default_size` is for a grid or a soup whose size nothing else gives.
    pub fn resolve(&self, default_size: Size) -> Result<Start> {
        if self.source.is_some() && (self.seed.is_some() || self.density.is_some() || self.symmetry.is_some())
        {
            return Err(
                Error::input("a soup makes the cells, and so does the pattern; give only one")
                    .with_hint(Hint::NoSoup),
            );
        }
        match &self.source {
            None => self.generated(default_size),
            Some(Source::Library(name)) => {
                let pattern = library::find(name)?;
                self.opened(Opened::Pattern(pattern), default_size)
                    .map_err(|error| error.at(name))
            }
            Some(Source::Text(text)) => {
                let opened = pattern::read(
                    std::io::Cursor::new(text.clone()),
                    "the text",
                    &self.read_options(),
                )?;
                self.opened(opened, default_size)
            }
            Some(Source::Bits(bits)) => self.ring_from_bits(bits),
            Some(Source::File(path)) => {
                let opened = pattern::open(path, &self.read_options())?;
                self.opened(opened, default_size)
                    .map_err(|error| error.at(path.display()))
            }
        }
    }

    pub fn read_options(&self) -> ReadOptions<'_> {
        ReadOptions {
            rule: self.rule.as_ref(),
            ignore_edges: self.edges.is_some() || self.space.is_some(),
            memory: self.context.memory().for_reading(),
            keeps_trees: true,
            ..ReadOptions::new(&self.context)
        }
    }

    /// One number is a square, but for a ring it is the length.
    fn size_for(&self, rule: &Rule) -> Option<Size> {
        self.size.map(|size| {
            if rule.is_ring() && size.width == size.height {
                Size::new(size.width, 1)
            } else {
                size
            }
        })
    }

    /// The rule to run. No ring is endless, so on such edges an elementary rule is drawn down the plane.
    fn rule_or(&self, own: Option<Rule>) -> Result<Rule> {
        let rule = self.rule.clone().or(own).unwrap_or(Rule::LIFE);
        match self.edges.or(self.space.map(Space::edges)) {
            Some(edges) if !edges.is_bounded() => rule.off_the_ring(),
            _ => Ok(rule),
        }
    }

    fn generated(&self, default_size: Size) -> Result<Start> {
        let rule = self.rule_or(None)?;
        let default_size = if rule.is_ring() {
            Size::new(DEFAULT_RING, 1)
        } else {
            default_size
        };
        let own_size = self
            .space
            .map_or(default_size, |space| space.size_or(default_size));
        let size = self.size_for(&rule).unwrap_or(own_size);
        let space = Space::new(
            self.edges
                .or(self.space.map(Space::edges))
                .unwrap_or(Edges::Torus),
            size,
        );
        let area = size.centred();
        check_fit(&rule, space)?;
        let symmetry = self.symmetry.unwrap_or_default();
        if rule.is_ring() && symmetry != SoupSymmetry::NONE {
            return Err(Error::input(format!(
                "{rule} runs on a ring, whose soups have no symmetry"
            )));
        }
        let content = match rule.as_ring() {
            Some(rule) if self.seed.is_none() && self.density.is_none() => {
                let ones = rule.first_ones(size.width as u32);
                Content::Cells(Cells::from_unordered(vec![Run {
                    len: ones,
                    ..Run::cell(area.corner(), 1)
                }]))
            }
            _ => Content::Soup(Soup {
                seed: self.seed.unwrap_or_else(fresh_seed),
                density: self.density.unwrap_or(rule.default_density()),
                area,
                symmetry,
            }),
        };
        Ok(Start {
            rule,
            space,
            generation: 0,
            notes: Notes::default(),
            notices: Vec::new(),
            content,
        })
    }

    fn ring_from_bits(&self, bits: &str) -> Result<Start> {
        let Some(rule) = self.rule.clone().filter(|rule| rule.is_ring()) else {
            return Err(Error::input("only a ring has bits").with_hint(Hint::NameARingRule));
        };
        let (size, cells) = ring_of_bits(bits)?;
        if let Some(other) = self
            .size_for(&rule)
            .or(self.space.and_then(Space::size))
            .filter(|&other| other != size)
        {
            return Err(Error::input(format!(
                "there are {} bits, but the size is {}",
                size.width, other.width
            ))
            .with_hint(Hint::NoSize));
        }
        let space = Space::new(self.edges.unwrap_or(Edges::Torus), size);
        check_fit(&rule, space)?;
        Ok(Start {
            rule,
            space,
            generation: 0,
            notes: Notes::default(),
            notices: Vec::new(),
            content: Content::Cells(cells),
        })
    }

    pub fn opened(&self, opened: Opened, default_size: Size) -> Result<Start> {
        let (header, live, grid) = match &opened {
            Opened::Pattern(pattern) => (
                pattern.header.clone(),
                pattern.bounds(),
                pattern.extent.filter(|_| pattern.is_whole_grid),
            ),
            Opened::Snapshot(snapshot) => (snapshot.header().clone(), None, None),
        };
        let Header {
            rule,
            space: own_space,
            generation,
            notes,
        } = header;
        let rule = self.rule_or(rule)?;
        let has_relative_cells = self.rule.is_none() && own_space.is_some_and(|space| space.size().is_none());
        let own_space = self.space.or(own_space);
        let size = self.size_for(&rule).or(own_space.and_then(Space::size));
        let is_ring = rule.is_ring();
        let edges = self.edges.or(own_space
            .map(Space::edges)
            .filter(|&edges| edges != Edges::Infinite));
        let edges = edges.unwrap_or(if size.is_some() || is_ring {
            Edges::Torus
        } else {
            Edges::Infinite
        });
        if edges == Edges::Infinite && self.size.is_some() {
            return Err(
                Error::input("a pattern on the infinite plane has no size").with_hint(Hint::NoSizeOrNoEdges)
            );
        }
        let default_size = size_to_hold(
            live.unwrap_or_default(),
            if is_ring {
                Size::new(DEFAULT_RING, 1)
            } else {
                default_size
            },
        );
        let default_size = grid.unwrap_or(default_size);
        let band = own_space.filter(|_| !edges.is_bounded());
        let default_size = band.map_or(default_size, |band| band.size_or(default_size));
        let space = Space::new(edges, size.unwrap_or(default_size));
        // Under B0, cells from an endless grid keep their meaning within edges.
        let rule = if has_relative_cells && edges.is_bounded() {
            rule.relative()
        } else {
            rule
        };
        check_fit(&rule, space)?;
        let (notices, content) = match opened {
            Opened::Pattern(pattern) => (pattern.notices.clone(), placed(pattern, &rule, space)?),
            Opened::Snapshot(snapshot) => (Vec::new(), Content::Snapshot(Box::new(snapshot))),
        };
        Ok(Start {
            rule,
            space,
            generation,
            notes,
            notices,
            content,
        })
    }
}

/// The smallest grid around the origin that holds `live` and is no smaller than `least`.
fn size_to_hold(live: Rect, least: Size) -> Size {
    let side = |low: i64, high: i64, least: u64| {
        let reach = low.unsigned_abs().max(high.unsigned_abs());
        if least == 1 {
            1
        } else {
            reach.saturating_mul(2).clamp(least, Size::MAX_SIDE)
        }
    };
    Size::new(
        side(live.left, live.right, least.width),
        side(live.top, live.bottom, least.height),
    )
}

fn placed(mut pattern: Pattern, rule: &Rule, space: Space) -> Result<Content> {
    let highest = pattern.highest_state();
    let states = rule.states();
    if u16::from(highest) >= states {
        return Err(Error::input(format!(
            "the pattern has state {highest}, where {rule} has 0 to {}",
            states - 1
        )));
    }
    pattern.place(space)?;
    Ok(pattern.tree.map_or(Content::Cells(pattern.cells), Content::Tree))
}

/// A snapshot is not placed as a pattern is, so its `live` cells may lie outside a space that replaces its own.
pub fn check_inside(space: Space, live: Option<Rect>) -> Result<()> {
    match live {
        Some(live) if !space.area().covers(live) => {
            let Point { x, y } = live.corner();
            Err(Error::input(format!(
                "the snapshot's cells at ({x}, {y}) do not fit the {space}"
            ))
            .with_hint(Hint::LargerGrid))
        }
        _ => Ok(()),
    }
}

fn load_tree(simulation: &mut Simulation, tree: &Quadtree) -> Result<()> {
    check_inside(simulation.space(), tree.bounds())?;
    let demand = Demand::of_tree(tree);
    // More than these are refused in any memory, with a message that says what holds them.
    if demand.pieces <= MOST_LISTED_SQUARES {
        simulation.engine.check_room(demand)?;
    }
    simulation.load_tree(tree)
}

impl Start {
    pub fn soup(&self) -> Option<Soup> {
        if let Content::Soup(soup) = self.content {
            Some(soup)
        } else {
            None
        }
    }

    /// The cells, if their file holds them as a tree.
    pub fn tree(&self) -> Option<&Arc<Quadtree>> {
        match &self.content {
            Content::Tree(tree) => Some(tree),
            Content::Snapshot(reader) => reader.tree(),
            Content::Soup(_) | Content::Cells(_) => None,
        }
    }

    /// Puts the cells on a new engine. A snapshot is streamed, so that can be done only once.
    pub fn load(&mut self, backend: &Backend) -> Result<Simulation> {
        let mut simulation = backend.create(&self.rule, self.space)?;
        match self.load_onto(&mut simulation, |_| Ok(())) {
            // Nothing has run, so it is the input that is too big.
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Err(Error::input(error.to_string())),
            loaded => loaded.map(|()| simulation),
        }
    }

    /// As [`Self::load`], onto an empty engine with the same rule and space. `report` is told the area of each
    /// patch before it is written, and stops the work by returning an error.
    pub fn load_onto(
        &mut self,
        simulation: &mut Simulation,
        report: impl Fn(Rect) -> Result<()>,
    ) -> Result<()> {
        let space = self.space;
        let fitting = |patch: Patch| check_inside(space, patch.bounds()).map(|()| patch);
        let reported = |patch: Patch| report(patch.area()).map(|()| patch);
        match &mut self.content {
            Content::Soup(soup) => simulation.reset(Some(soup))?,
            Content::Cells(cells) => {
                let demand = Demand::of_cells(cells, space);
                simulation.engine.check_room(demand)?;
                if !simulation.engine.load_runs(cells, demand)? {
                    let patches = cells.patches(space.area(), PIECE, self.rule.planes());
                    load(simulation, patches.map(reported))?;
                }
            }
            Content::Tree(tree) => load_tree(simulation, tree)?,
            Content::Snapshot(reader) if let Some(tree) = reader.tree() => load_tree(simulation, tree)?,
            Content::Snapshot(reader) => {
                let patches = std::iter::from_fn(|| reader.next_patch().transpose());
                load(
                    simulation,
                    patches.map(|patch| patch.and_then(fitting).and_then(reported)),
                )?;
            }
        }
        simulation.set_generation(self.generation);
        Ok(())
    }
}
