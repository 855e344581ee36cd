//! How large a batch's textures and buffers are.

use dihedra_core::grid::{Point, Size};
use dihedra_core::rule::Rule;

use super::shapes::ShapeTable;
use super::{ROUND, SoupPlan, SoupSource};
use crate::gpu::Gpu;
use crate::gpu::layouts::soups::{
    FIRST_PLACE, Group, Input, LISTS_OF_TILES, Lists, MOST_RUNS, Output, SoupState, Tile,
};

pub const TILE: Size = Size::new(48, 32);
/// A tile's texels across and down, in one plane.
pub const TILE_TEXELS: [u32; 2] = [3, 4];
pub const TEXELS_PER_TILE: u32 = TILE_TEXELS[0] * TILE_TEXELS[1];

/// A list's dispatch has at most 65,535 workgroups of 64 lanes.
const MOST_ITEMS: u64 = 65_535 * 64;

/// A Life soup has about ten tiles on average.
pub const TILES_PER_SOUP: u64 = 14;

/// With these, a soup has room to grow even if there are few.
const SPARE_TILES: u64 = 2048;

/// A soup starts so far into its first tile, where no tile to the left or above reads it.
fn margin(rule: &Rule) -> u64 {
    if rule.as_wide().is_some() { 32 } else { 16 }
}

/// The tiles across and down that a soup of this size starts with.
fn first_block(rule: &Rule, size: Size) -> [u64; 2] {
    [(size.width, TILE.width), (size.height, TILE.height)]
        .map(|(side, tile)| (side + margin(rule)).div_ceil(tile))
}

/// The pool's tiles for each soup of this size. They leave it room to grow.
pub fn tiles_per_soup(rule: &Rule, size: Size) -> u64 {
    let [across, down] = first_block(rule, size);
    TILES_PER_SOUP.max(2 * (across + 2) * (down + 2) - 16)
}

/// The GPU's coordinates of a tile's even side.
pub fn corner_of(place: u32) -> Point {
    Point::new(
        i64::from(place & 0xffff) * TILE.width as i64,
        i64::from(place >> 16) * TILE.height as i64,
    )
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The places for soups, without place 0.
    pub soups: u64,
    pub tiles: u64,
    pub planes: u64,
    /// The passes of a round.
    pub passes: u64,
    pub margin: u64,
    pub directory_side: u64,
    pub tiles_per_row: u32,
    /// The most shapes in the table, which is a power of two.
    pub shapes: u64,
    /// The words of one listed soup, or of all else that soups are made from.
    pub source_words: u64,
    pub is_listed: bool,
    /// The tiles that a soup starts with.
    first_tiles: u64,
}

impl Layout {
    pub fn new(gpu: &Gpu, rule: &Rule, plan: &SoupPlan) -> Self {
        let planes = u64::from(rule.planes());
        let [across, down] = first_block(rule, plan.area.size());
        let limits = gpu.device.limits();
        let tiles_per_row =
            1 << (limits.max_texture_dimension_2d.min(8192) / (TILE_TEXELS[0] * planes as u32)).ilog2();
        let most_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let most_tiles = (u64::from(tiles_per_row)
            * u64::from(limits.max_texture_dimension_2d / TILE_TEXELS[1]))
        .min(most_bytes / (4 * size_of::<Group>()) as u64)
        .min(MOST_ITEMS);
        let tiles_per_soup = tiles_per_soup(rule, plan.area.size());
        let directory_side = (across.max(down) + 4).next_power_of_two();
        let soups = (plan.at_once)
            .min(most_tiles / tiles_per_soup)
            .min(most_bytes / Self::soup_bytes(directory_side) - 1);
        let source = plan
            .pattern
            .symmetry
            .source_within(plan.pattern.area.size())
            .size();
        Self {
            soups,
            tiles: (soups * tiles_per_soup + SPARE_TILES).min(most_tiles),
            planes,
            passes: if rule.as_wide().is_some() { ROUND } else { 1 },
            margin: margin(rule),
            directory_side,
            tiles_per_row,
            shapes: (16 * plan.total)
                .clamp(1 << 10, (1 << 19) / planes)
                .next_power_of_two(),
            source_words: match &plan.source {
                SoupSource::Seeded => 0,
                SoupSource::Hashed { seed, .. } => seed.len().div_ceil(4) as u64 + 72,
                SoupSource::Listed(_) => source.width.div_ceil(32) * source.height * planes,
            },
            is_listed: matches!(plan.source, SoupSource::Listed(_)),
            first_tiles: across * down,
        }
    }

    /// The GPU's coordinates of a soup's first cell.
    pub fn first_cell(&self) -> Point {
        let corner = corner_of(FIRST_PLACE);
        Point::new(corner.x + self.margin as i64, corner.y + self.margin as i64)
    }

    /// Half as large, unless no soup could then start.
    pub fn halved(self) -> Option<Self> {
        let half = Self {
            soups: self.soups.div_ceil(2),
            tiles: self.tiles / 2,
            shapes: (self.shapes / 2).max(1 << 10),
            ..self
        };
        (half.tiles >= 4 * self.first_tiles + 64).then_some(half)
    }

    fn soup_bytes(directory_side: u64) -> u64 {
        size_of::<SoupState>() as u64 + 4 * directory_side.pow(2)
    }

    pub fn slots(&self) -> u64 {
        self.soups + 1
    }

    pub fn soups_bytes(&self) -> u64 {
        self.slots() * Self::soup_bytes(self.directory_side)
    }

    pub fn tiles_bytes(&self) -> u64 {
        self.tiles * size_of::<Tile>() as u64
    }

    pub fn lists_bytes(&self) -> u64 {
        size_of::<Lists>() as u64 + 4 * self.tiles * u64::from(LISTS_OF_TILES)
    }

    pub fn groups_bytes(&self) -> u64 {
        (2 * self.tiles).min(MOST_ITEMS).next_multiple_of(64) * size_of::<Group>() as u64
    }

    pub fn shapes_bytes(&self) -> u64 {
        self.shapes * ShapeTable::shape_bytes(self.planes as u8)
    }

    /// How many soups can wait in the queue, which is a power of two.
    pub fn queue_length(&self) -> u64 {
        match self.is_listed {
            true => 1 << (4 * self.soups).min((8 << 20) / self.source_words).max(2).ilog2(),
            false => (16 * self.soups).next_power_of_two(),
        }
    }

    /// Where the runs and the source start in the input, in bytes.
    pub fn runs_offset(&self) -> u64 {
        size_of::<Input>() as u64 + 4 * self.slots()
    }

    pub fn source_offset(&self) -> u64 {
        self.runs_offset() + 16 * MOST_RUNS as u64
    }

    pub fn input_bytes(&self) -> u64 {
        let sources = if self.is_listed { self.queue_length() } else { 1 };
        (self.source_offset() + 4 * self.source_words * sources).next_multiple_of(8)
    }

    pub fn records_offset(&self) -> u64 {
        size_of::<Output>() as u64 + 8 * self.slots()
    }

    /// The most words of records in a submission. They hold a fifth of the tiles, and at least one large soup.
    pub fn record_words(&self) -> u64 {
        let tiles = (self.tiles / 5).max(self.tiles.min(SPARE_TILES + 4 * self.first_tiles));
        (tiles * (1 + 48 * self.planes)).min(8 << 20) + 16 * self.slots()
    }

    pub fn texture_rows(&self) -> u32 {
        self.tiles.div_ceil(self.tiles_per_row.into()) as u32 * TILE_TEXELS[1]
    }

    pub fn bytes(&self) -> u64 {
        let texels = self.tiles * u64::from(TEXELS_PER_TILE) * (2 * self.planes + 1);
        let states = self.soups_bytes() + self.tiles_bytes() + self.lists_bytes() + self.groups_bytes();
        let exchanged = self.input_bytes() + self.records_offset() + 4 * self.record_words();
        16 * texels + states + self.shapes_bytes() + 8 * self.shapes + exchanged
    }
}
