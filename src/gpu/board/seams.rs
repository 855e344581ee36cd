//! Tells the kernels in `step/seams` how a shifted or twisted grid's edges are joined. They know no topology: all
//! of it comes from [`Space::cell_at`].
//!
//! Places here are counted from the grid's corner.
//!
//! If both sides have 256 cells or more, the seams are stepped in shared memory, for up to 15 generations a pass.
//! Otherwise they are stepped cell by cell, and a pass is one generation.

use dihedra_core::grid::{Join, Pair, Point, Rect, Space};

use super::TileMap;
use crate::gpu::Gpu;
use crate::gpu::layouts::step::{PatchPair, SEAM_LANES, SQUARES_PER_PATCH, Square};

/// A patch is a line of squares of this side.
const SIDE: i64 = 32;
const LENGTH: i64 = SQUARES_PER_PATCH as i64 * SIDE;

/// A patch has 31 cells inside the edge. After this many generations, just over as many are still right.
const PATCH_DEPTH: i64 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SeamMethod {
    /// Each outermost cell is stepped by itself, one generation a pass.
    Cells,
    /// Patches along one pair of edges, or along all four, are stepped for a whole pass.
    Patches { only: Option<Pair> },
}

impl SeamMethod {
    /// On a smaller grid a patch could reach two corners.
    pub const LEAST_SIDE_FOR_PATCHES: u64 = 2 * LENGTH as u64;

    pub fn of(space: Space) -> Option<Self> {
        let Space::Joined(size, join) = space else {
            return None;
        };
        Some(match join {
            _ if size.width.min(size.height) < Self::LEAST_SIDE_FOR_PATCHES => Self::Cells,
            Join::Shifted(pair, _) | Join::Klein { twisted: pair, .. } => Self::Patches { only: Some(pair) },
            Join::CrossSurface | Join::Sphere => Self::Patches { only: None },
        })
    }

    /// The most generations in a pass.
    pub fn depth(self) -> u32 {
        if self == Self::Cells {
            1
        } else {
            PATCH_DEPTH as u32
        }
    }

    /// How many columns at each side it steps, and how many rows at the top and the bottom.
    pub fn margins(self) -> [u32; 2] {
        [Pair::TopAndBottom, Pair::Sides].map(|other| {
            if self == (Self::Patches { only: Some(other) }) {
                0
            } else {
                self.depth()
            }
        })
    }

    pub fn shader_file(self) -> &'static str {
        match self {
            Self::Cells => "step/seams/cells.wgsl",
            Self::Patches { .. } => "step/seams/patches.wgsl",
        }
    }
}

pub struct Seams {
    pub plan: wgpu::Buffer,
    /// The cells that have been stepped, laid out as `step/seams/layout.wgsl` says.
    pub cells: wgpu::Buffer,
    pub workgroups: u32,
}

impl Seams {
    /// Nothing if the adapter has no room.
    pub async fn new(gpu: &Gpu, map: &TileMap, method: SeamMethod, planes: u8) -> Option<Self> {
        let size = map.space().size()?;
        let [columns, _] = map.fixed_size()?;
        let [margin_columns, margin_rows] = method.margins().map(u64::from);
        let texels = 2 * margin_rows * columns as u64 + 2 * size.height * margin_columns.min(1);
        let bytes = 16 * texels * u64::from(planes);
        (bytes <= gpu.device.limits().max_storage_buffer_binding_size).then_some(())?;
        let grid = Grid {
            space: map.space(),
            area: Rect::at(Point::default(), size),
        };
        gpu.try_allocating(|| {
            let (plan, workgroups) = match method {
                SeamMethod::Cells => {
                    let outermost = 2 * (size.width + size.height) as usize;
                    (
                        gpu.upload("seam plan", &grid.seen_outside()),
                        outermost.div_ceil(SEAM_LANES),
                    )
                }
                SeamMethod::Patches { only } => {
                    let pairs = grid.patch_pairs(only);
                    (gpu.upload("seam plan", &pairs), pairs.len())
                }
            };
            Self {
                plan,
                cells: gpu.work_buffer("seam cells", bytes),
                workgroups: workgroups as u32,
            }
        })
        .await
    }
}

/// One of the four edges.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    pair: Pair,
    /// Whether it is the bottom or the right one.
    is_far: bool,
}

impl Edge {
    /// Turns a distance along the edge and one across it into x and y, or back.
    fn point(self, along: i64, across: i64) -> Point {
        match self.pair {
            Pair::TopAndBottom => Point::new(along, across),
            Pair::Sides => Point::new(across, along),
        }
    }

    fn along(self, at: Point) -> i64 {
        self.point(at.x, at.y).x
    }

    fn rect(self, along: [i64; 2], across: [i64; 2]) -> Rect {
        let [start, end] = [0, 1].map(|index| self.point(along[index], across[index]));
        Rect {
            left: start.x,
            top: start.y,
            right: end.x,
            bottom: end.y,
        }
    }
}

struct Patch {
    edge: Edge,
    area: Rect,
    /// The part that is in the grid, and the part that is still right after a pass.
    inside: Rect,
    kept: Rect,
    /// The edge's length, if a patch can run on past its end and back in at its start.
    period: Option<i64>,
}

impl Patch {
    fn square(&self, index: usize) -> Square {
        let offset = self.edge.point(index as i64 * SIDE, 0);
        let corner = Point::new(self.area.left + offset.x, self.area.top + offset.y);
        let bits = |first: i64, range: std::ops::Range<i64>| {
            (0..SIDE)
                .filter(|bit| range.contains(&(first + bit)))
                .map(|bit| 1 << bit)
                .sum::<u32>()
        };
        let masks = |part: Rect| {
            [
                bits(corner.x, part.left..part.right),
                bits(corner.y, part.top..part.bottom),
            ]
        };
        Square {
            corner: [corner.x as i32, corner.y as i32],
            inside: masks(self.inside),
            kept: masks(self.kept),
        }
    }

    /// The number of a place's bit among the patch's words.
    fn bit_of(&self, at: Point) -> u32 {
        let (x, y) = (at.x - self.area.left, at.y - self.area.top);
        ((x / SIDE * SIDE + y) * SIDE + x % SIDE) as u32
    }

    /// The bit that holds a cell of the grid, if one does.
    fn find(&self, cell: Point) -> Option<u32> {
        let turns = self.period.map_or([0; 3], |period| [0, -period, period]);
        let places = turns
            .map(|turn| self.edge.point(turn, 0))
            .map(|by| Point::new(cell.x + by.x, cell.y + by.y));
        places
            .into_iter()
            .find(|&at| self.inside.contains(at))
            .map(|at| self.bit_of(at))
    }
}

struct Grid {
    space: Space,
    area: Rect,
}

impl Grid {
    fn cell_at(&self, place: Point) -> Point {
        let corner = self.space.area().corner();
        let seen = self
            .space
            .cell_at(Point::new(corner.x + place.x, corner.y + place.y));
        let seen = seen.expect("all edges are joined");
        Point::new(seen.x - corner.x, seen.y - corner.y)
    }

    /// The `seen` of `step/seams/cells.wgsl`.
    fn seen_outside(&self) -> Vec<[i32; 2]> {
        let Rect { right, bottom, .. } = self.area;
        let rows = [-1, bottom]
            .into_iter()
            .flat_map(|y| (-1..=right).map(move |x| Point::new(x, y)));
        let columns = [-1, right]
            .into_iter()
            .flat_map(|x| (0..bottom).map(move |y| Point::new(x, y)));
        rows.chain(columns)
            .map(|place| self.cell_at(place))
            .map(|at| [at.x as i32, at.y as i32])
            .collect()
    }

    fn length_and_distance(&self, edge: Edge) -> (i64, i64) {
        let size = self.area.size();
        (edge.pair.length(size) as i64, edge.pair.distance(size) as i64)
    }

    fn patch(&self, edge: Edge, start: i64, is_periodic: bool) -> Patch {
        let (length, distance) = self.length_and_distance(edge);
        let end = start + LENGTH;
        let (across, kept_across) = match edge.is_far {
            true => (
                [distance + 1 - SIDE, distance + 1],
                [distance - PATCH_DEPTH, distance],
            ),
            false => ([-1, SIDE - 1], [0, PATCH_DEPTH]),
        };
        let inside = if is_periodic {
            [start, end]
        } else {
            [start.max(0), end.min(length)]
        };
        // An end that sticks out of the grid does not go wrong.
        let lost = |is_cut: bool| if is_cut { PATCH_DEPTH } else { 0 };
        let kept = [
            inside[0] + lost(inside[0] == start),
            inside[1] - lost(inside[1] == end),
        ];
        Patch {
            edge,
            area: edge.rect([start, end], across),
            inside: edge.rect(inside, [across[0].max(0), across[1].min(distance)]),
            kept: edge.rect(kept, kept_across),
            period: is_periodic.then_some(length),
        }
    }

    /// The patch that holds the cells which are seen across `patch`'s edge.
    fn partner(&self, patch: &Patch) -> Patch {
        let edge = patch.edge;
        let outside = if edge.is_far {
            self.length_and_distance(edge).1
        } else {
            -1
        };
        let middle = edge.along(patch.area.corner()) + LENGTH / 2;
        let [first, second] = [middle, middle + 1].map(|along| self.cell_at(edge.point(along, outside)));
        let pair = if first.y == second.y {
            Pair::TopAndBottom
        } else {
            Pair::Sides
        };
        let near = Edge { pair, is_far: false };
        let other = Edge {
            pair,
            is_far: near.point(first.x, first.y).y > 0,
        };
        let length = self.length_and_distance(other).0;
        let is_reversed = (other.along(second) - other.along(first)).rem_euclid(length) != 1;
        self.patch(
            other,
            other.along(first) - LENGTH / 2 + i64::from(is_reversed),
            patch.period.is_some(),
        )
    }

    fn pair_of(&self, patches: [Patch; 2]) -> PatchPair {
        const BITS: u32 = (LENGTH * SIDE) as u32;
        let mut copies = Vec::new();
        for (own, patch) in patches.iter().enumerate() {
            for place in patch.area.points().filter(|&at| !patch.inside.contains(at)) {
                // Both patches may hold this cell. This patch's copy goes wrong before the pass ends, so the
                // other patch's is preferred.
                let cell = self.cell_at(place);
                let find = |index: usize| Some(index as u32 * BITS + patches[index].find(cell)?);
                let source = find(1 - own)
                    .or_else(|| find(own))
                    .expect("a pair holds all that it sees");
                copies.push((own as u32 * BITS + patch.bit_of(place)) | source << 16);
            }
        }
        // Making a copy twice does no harm, so the list is filled up with repeats.
        PatchPair {
            squares: std::array::from_fn(|index| {
                patches[index / SQUARES_PER_PATCH].square(index % SQUARES_PER_PATCH)
            }),
            copies: std::array::from_fn(|index| copies[index % copies.len()]),
        }
    }

    fn patch_pairs(&self, only: Option<Pair>) -> Vec<PatchPair> {
        // The top and the right edge are never joined to each other, so with their partners they are all four.
        let edges = [
            Edge {
                pair: Pair::TopAndBottom,
                is_far: false,
            },
            Edge {
                pair: Pair::Sides,
                is_far: true,
            },
        ];
        let mut pairs = Vec::new();
        for edge in edges
            .into_iter()
            .filter(|edge| only.is_none_or(|pair| pair == edge.pair))
        {
            let length = self.length_and_distance(edge).0;
            for first_kept in (0..length).step_by((LENGTH - 2 * PATCH_DEPTH) as usize) {
                let start = match (only, first_kept - PATCH_DEPTH) {
                    (Some(_), start) => start,
                    (None, start) => start.clamp(-1, length + 1 - LENGTH),
                };
                let patch = self.patch(edge, start, only.is_some());
                let partner = self.partner(&patch);
                pairs.push(self.pair_of([patch, partner]));
            }
        }
        pairs
    }
}
