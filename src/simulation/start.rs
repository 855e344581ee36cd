//! Decides what to simulate, from a pattern and the choices that override it.

use std::sync::Arc;

use dihedra_core::Context;
use dihedra_core::engine::{Engine, PIECE, check_fit, load_async};
use dihedra_core::error::{Error, ErrorKind, Hint, Result};
use dihedra_core::grid::tree::{MOST_LISTED_SQUARES, Quadtree};
use dihedra_core::grid::{Cells, Edges, Patch, Point, Rect, Run, Size, Soup, SoupSymmetry, Space};
use dihedra_core::pattern::{Boards, Header, Notes, Notice, Opened, Pattern, ReadOptions, SnapshotReader};
use dihedra_core::rule::Rule;

use super::demand::Demand;
use super::reporting::share_above;
use super::source::{READING, ring_cells};
use super::{Simulation, Source};
use crate::{Backend, Progress};

/// The length of a ring that is given none.
pub const DEFAULT_RING: u64 = 249;

/// What a user asks to simulate. Whatever is given overrides what the pattern says.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The limit on memory, and the folders of rule tables.
    pub context: Context,
    /// With none, the cells are a soup.
    pub source: Option<Source>,
    /// With none, it is the pattern's own, or else Life.
    pub rule: Option<Rule>,
    /// Takes the place of the pattern's own space. The size and the edges below override both.
    pub space: Option<Space>,
    /// The grid; on the plane, the soup; for a ring, its length.
    pub size: Option<Size>,
    /// With none, they are the pattern's own. Failing that, a size or a soup makes a torus.
    pub edges: Option<Edges>,
    /// The soup's. With none, it is a [fresh one](fresh_seed).
    pub seed: Option<u64>,
    /// The share of cells that the soup fills.
    pub density: Option<f64>,
    /// The soup's symmetry.
    pub symmetry: Option<SoupSymmetry>,
    /// Is told how far the pattern has been read, and then loaded.
    pub progress: Progress,
}

pub(crate) enum Content {
    Soup(Soup),
    Cells(Cells),
    Array(Patch),
    Tree(Arc<Quadtree>),
    Snapshot(Box<SnapshotReader>),
}

/// A first generation, not yet on any engine.
pub struct Start {
    /// The rule to run.
    pub rule: Rule,
    /// The size and the edges.
    pub space: Space,
    /// The number of this generation.
    pub generation: u64,
    /// The pattern's name, author and comments.
    pub notes: Notes,
    /// What the pattern's reader had to say.
    pub notices: Vec<Notice>,
    pub(crate) content: Content,
    progress: Progress,
}

/// What a [`Request`] turns out to be for.
pub enum Resolved {
    /// One grid.
    Grid(Box<Start>),
    /// Boards from an array of three dimensions, with their rule and their space.
    Boards(Boards, Rule, Space),
}

/// A random seed that is short enough to read off a screen and type again.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

impl Request {
    /// Reads the pattern, or plans the soup. `default_size` is for a grid or a soup whose size nothing else gives.
    pub fn resolve(&self, default_size: Size) -> Result<Start> {
        match self.resolve_with_boards(default_size, None)? {
            Resolved::Grid(start) => Ok(*start),
            Resolved::Boards(..) => unreachable!("none were asked for"),
        }
    }

    /// As [`Self::resolve`], and also takes an array of `least_boards` boards or more.
    pub fn resolve_with_boards(&self, default_size: Size, least_boards: Option<u64>) -> Result<Resolved> {
        let grid = |start| Resolved::Grid(Box::new(start));
        if self.source.is_some() && (self.seed.is_some() || self.density.is_some() || self.symmetry.is_some())
        {
            return Err(
                Error::input("a soup makes the cells, and so does the pattern; give only one")
                    .with_hint(Hint::NoSoup),
            );
        }
        let Some(source) = &self.source else {
            return self.generated(default_size).map(grid);
        };
        if let (Source::Bits(bits), Some(rule)) = (source, &self.rule)
            && rule.is_ring()
        {
            return self.ring_from_bits(rule.clone(), bits).map(grid);
        }
        let options = ReadOptions {
            least_boards,
            ..self.read_options()
        };
        let resolved = match source.open(&options, &self.progress)? {
            Opened::Boards(boards) => self.boards(boards),
            opened => self.opened(opened, default_size).map(grid),
        };
        resolved.map_err(|error| source.name_in(error))
    }

    fn boards(&self, boards: Boards) -> Result<Resolved> {
        let rule = self.rule.clone().unwrap_or(Rule::LIFE);
        let size = self.size_for(&rule).or(self.space.and_then(Space::size));
        if let Some(size) = size.filter(|&size| size != boards.size) {
            let problem = format!("its boards are {}, but the size is {size}", boards.size);
            return Err(Error::input(problem).with_hint(Hint::NoSize));
        }
        let edges = self.edges.or(self.space.map(Space::edges));
        let space = Space::new(edges.unwrap_or(Edges::Torus), boards.size);
        Ok(Resolved::Boards(boards, rule, space))
    }

    /// How its pattern is read.
    pub fn read_options(&self) -> ReadOptions<'_> {
        ReadOptions {
            rule: self.rule.as_ref(),
            ignore_edges: self.edges.is_some() || self.space.is_some(),
            memory: self.context.memory().for_reading(),
            stays_packed: true,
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

    fn fresh(&self, rule: Rule, space: Space, content: Content) -> Start {
        Start {
            rule,
            space,
            generation: 0,
            notes: Notes::default(),
            notices: Vec::new(),
            content,
            progress: self.progress.clone(),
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
        Ok(self.fresh(rule, space, content))
    }

    fn ring_from_bits(&self, rule: Rule, bits: &str) -> Result<Start> {
        let (size, cells) = ring_cells(bits)?;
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
        Ok(self.fresh(rule, space, Content::Cells(cells)))
    }

    /// As [`Self::resolve`], for a pattern that has been read already.
    pub fn opened(&self, opened: Opened, default_size: Size) -> Result<Start> {
        let (header, live, grid) = match &opened {
            Opened::Pattern(pattern) => (
                pattern.header.clone(),
                pattern.bounds(),
                pattern.extent.filter(|_| pattern.is_whole_grid),
            ),
            Opened::Snapshot(snapshot) => (snapshot.header().clone(), None, None),
            Opened::Boards(_) => return Err(Error::input("it has several boards, where a grid takes one")),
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
            Opened::Boards(_) => unreachable!("they were refused above"),
        };
        Ok(Start {
            generation,
            notes,
            notices,
            ..self.fresh(rule, space, content)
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
    let packed = pattern
        .tree
        .map(Content::Tree)
        .or(pattern.array.map(Content::Array));
    Ok(packed.unwrap_or(Content::Cells(pattern.cells)))
}

/// A snapshot is not placed as a pattern is, so its `live` cells may lie outside a space that replaces its own.
pub(super) fn check_inside(space: Space, live: Option<Rect>) -> Result<()> {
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

async fn load_tree(simulation: &mut Simulation, tree: &Quadtree) -> Result<()> {
    check_inside(simulation.space(), tree.bounds())?;
    let demand = Demand::of_tree(tree);
    // More than these are refused in any memory, with a message that says what holds them.
    if demand.pieces <= MOST_LISTED_SQUARES {
        simulation.engine.check_room(demand).await?;
    }
    simulation.load_tree_async(tree).await
}

impl Start {
    /// The soup that makes the cells, if one does.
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
            Content::Soup(_) | Content::Cells(_) | Content::Array(_) => None,
        }
    }

    /// Whether the cells are read from their file as they are loaded, as a snapshot's are.
    pub fn is_streamed(&self) -> bool {
        matches!(self.content, Content::Snapshot(_))
    }

    /// What a file says besides the cells.
    pub fn header(&self) -> Header {
        Header {
            rule: Some(self.rule.clone()),
            space: Some(self.space),
            generation: self.generation,
            notes: self.notes.clone(),
        }
    }

    /// Puts the cells on a new engine.
    pub(crate) async fn load(&mut self, backend: &Backend) -> Result<Simulation> {
        let mut simulation = backend.create_async(&self.rule, self.space).await?;
        match self.load_onto(&mut simulation).await {
            // Nothing has run, so it is the input that is too big.
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Err(Error::input(error.to_string())),
            loaded => loaded.map(|()| simulation),
        }
    }

    async fn load_onto(&mut self, simulation: &mut Simulation) -> Result<()> {
        let space = self.space;
        let fitting = |patch: Patch| check_inside(space, patch.bounds()).map(|()| patch);
        // Patches come from the top down.
        let reported = |patch: Patch, all: Rect| {
            let share = READING + (1.0 - READING) * share_above(patch.area().top, all);
            self.progress.report(share).map(|()| patch)
        };
        match &mut self.content {
            Content::Soup(soup) => simulation.reset_async(Some(soup)).await?,
            Content::Cells(cells) => {
                let demand = Demand::of_cells(cells, space);
                simulation.engine.check_room(demand).await?;
                if !simulation.engine.load_runs(cells, demand).await? {
                    let patches = cells.patches(space.area(), PIECE, self.rule.planes());
                    let live = cells.bounds().unwrap_or_default();
                    load_async(simulation, patches.map(|patch| reported(patch, live))).await?;
                }
            }
            Content::Array(array) => {
                simulation
                    .engine
                    .check_room(Demand::of_array(array, space))
                    .await?;
                let patches = array.patches(space.area(), PIECE, self.rule.planes());
                load_async(simulation, patches.map(|patch| reported(patch, array.area()))).await?;
            }
            Content::Tree(tree) => load_tree(simulation, tree).await?,
            Content::Snapshot(reader) if let Some(tree) = reader.tree() => {
                load_tree(simulation, tree).await?
            }
            Content::Snapshot(reader) => {
                let patches = std::iter::from_fn(|| reader.next_patch().transpose());
                load_async(simulation, patches.map(|patch| patch.and_then(fitting))).await?;
            }
        }
        simulation.set_generation(self.generation);
        Ok(())
    }
}
