//! Which tile covers which cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use dihedra_core::engine::{NARROWEST_PIECE, anchor};
use dihedra_core::grid::{Point, Rect, Space};
use rustc_hash::FxHashMap;

use crate::gpu::tile::TILE;

const WIDTH: i64 = TILE.width as i64;
const HEIGHT: i64 = TILE.height as i64;

/// A tile's column and row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub x: i64,
    pub y: i64,
}

/// The part of a tile that lies inside the grid, counted from the tile's corner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsedPart {
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

enum Numbering {
    /// Every place has its tile, numbered row by row.
    Bounded { columns: i64, rows: i64 },
    /// Tiles come and go. A free one is dead in both textures.
    Plane {
        tiles: FxHashMap<Key, u32>,
        keys: Vec<Option<Key>>,
        free: BinaryHeap<Reverse<u32>>,
    },
}

pub struct TileMap {
    space: Space,
    whole: Rect,
    origin: Point,
    numbering: Numbering,
}

impl TileMap {
    /// A lattice that starts at the space's [`anchor`].
    pub fn new(space: Space) -> Self {
        Self::starting_at(space, anchor(space))
    }

    /// A lattice that starts `shift` before the grid's corner.
    pub fn shifted(space: Space, shift: Point) -> Self {
        let corner = space.area().corner();
        Self::starting_at(space, Point::new(corner.x - shift.x, corner.y - shift.y))
    }

    fn starting_at(space: Space, origin: Point) -> Self {
        let numbering = Numbering::Plane {
            tiles: FxHashMap::default(),
            keys: Vec::new(),
            free: BinaryHeap::new(),
        };
        let mut map = Self {
            space,
            whole: space.area(),
            origin,
            numbering,
        };
        if let [Some(columns), Some(rows)] = map.tiles_between_edges() {
            map.numbering = Numbering::Bounded { columns, rows };
        }
        map
    }

    /// The columns and the rows of tiles, where they are not endless.
    pub fn tiles_between_edges(&self) -> [Option<i64>; 2] {
        let [width, height] = self.space.sides();
        let keys = self.key_range(self.whole);
        [width.and(Some(keys.right)), height.and(Some(keys.bottom))]
    }

    pub fn space(&self) -> Space {
        self.space
    }

    /// The columns and rows of tiles that a bounded grid has.
    pub fn fixed_size(&self) -> Option<[i64; 2]> {
        match self.numbering {
            Numbering::Bounded { columns, rows } => Some([columns, rows]),
            Numbering::Plane { .. } => None,
        }
    }

    pub fn fixed_tiles(&self) -> Option<u128> {
        self.fixed_size()
            .map(|[columns, rows]| columns as u128 * rows as u128)
    }

    /// The furthest that a change may spread in one round, in cells. Any further and it could cross a whole
    /// tile.
    pub fn reach(&self) -> u32 {
        let size = self.space.size_or(TILE);
        if size.width.is_multiple_of(TILE.width) && size.height.is_multiple_of(TILE.height) {
            TILE.width as u32
        } else {
            NARROWEST_PIECE as u32
        }
    }

    /// Whether some tiles are used only in part of their width.
    pub fn is_ragged(&self) -> bool {
        !self.space.size_or(TILE).width.is_multiple_of(TILE.width)
    }

    pub fn tile(&self, key: Key) -> Option<u32> {
        match &self.numbering {
            &Numbering::Bounded { columns, rows } => ((0..columns).contains(&key.x)
                && (0..rows).contains(&key.y))
            .then(|| (key.y * columns + key.x) as u32),
            Numbering::Plane { tiles, .. } => tiles.get(&key).copied(),
        }
    }

    pub fn key(&self, tile: u32) -> Key {
        match &self.numbering {
            Numbering::Bounded { columns, .. } => Key {
                x: i64::from(tile) % columns,
                y: i64::from(tile) / columns,
            },
            Numbering::Plane { keys, .. } => keys[tile as usize].expect("a tile in use"),
        }
    }

    /// The tiles in use, in order.
    pub fn tiles(&self) -> impl Iterator<Item = u32> + '_ {
        let (count, keys) = match &self.numbering {
            Numbering::Bounded { columns, rows } => ((columns * rows) as usize, None),
            Numbering::Plane { keys, .. } => (keys.len(), Some(keys)),
        };
        (0..count)
            .filter(move |&tile| keys.is_none_or(|keys| keys[tile].is_some()))
            .map(|tile| tile as u32)
    }

    pub fn corner(&self, key: Key) -> Point {
        Point::new(self.origin.x + key.x * WIDTH, self.origin.y + key.y * HEIGHT)
    }

    /// All of a tile's cells, in the grid or not.
    pub fn frame(&self, key: Key) -> Rect {
        Rect::at(self.corner(key), TILE)
    }

    /// A tile's cells that are in the grid.
    pub fn area(&self, key: Key) -> Rect {
        self.frame(key)
            .intersection(self.whole)
            .unwrap_or(self.frame(key))
    }

    /// The part of `area` that lies on the tile at `key`.
    pub fn part(&self, key: Key, area: Rect) -> UsedPart {
        let corner = self.corner(key);
        let shared = self
            .frame(key)
            .intersection(area)
            .unwrap_or(Rect::at(corner, dihedra_core::grid::Size::new(0, 0)));
        UsedPart {
            columns: (shared.left - corner.x) as i32..(shared.right - corner.x) as i32,
            rows: (shared.top - corner.y) as i32..(shared.bottom - corner.y) as i32,
        }
    }

    pub fn used(&self, key: Key) -> UsedPart {
        self.part(key, self.area(key))
    }

    /// The places whose tiles would touch `area`, as a rectangle of keys.
    pub fn key_range(&self, area: Rect) -> Rect {
        area.intersection(self.whole)
            .map_or(Rect::default(), |area| Rect {
                left: (area.left - self.origin.x).div_euclid(WIDTH),
                top: (area.top - self.origin.y).div_euclid(HEIGHT),
                right: (area.right - 1 - self.origin.x).div_euclid(WIDTH) + 1,
                bottom: (area.bottom - 1 - self.origin.y).div_euclid(HEIGHT) + 1,
            })
    }

    pub fn places_touching(&self, area: Rect) -> u128 {
        self.key_range(area).size().cells()
    }

    /// Every place that touches `area`, with or without a tile, row by row.
    pub fn keys_touching(&self, area: Rect) -> impl Iterator<Item = Key> + use<> {
        self.key_range(area).points().map(|at| Key { x: at.x, y: at.y })
    }

    /// The tiles that touch `area`, in order. The cost is bounded by the number of tiles, even for a huge
    /// area.
    pub fn tiles_touching(&self, area: Rect) -> Vec<(u32, Key)> {
        let range = self.key_range(area);
        if matches!(&self.numbering, Numbering::Plane { keys, .. } if range.size().cells() > keys.len() as u128)
        {
            let keyed = self.tiles().map(|tile| (tile, self.key(tile)));
            return keyed
                .filter(|(_, key)| range.contains(Point::new(key.x, key.y)))
                .collect();
        }
        let mut found: Vec<_> = self
            .keys_touching(area)
            .filter_map(|key| Some((self.tile(key)?, key)))
            .collect();
        found.sort_unstable_by_key(|&(tile, _)| tile);
        found
    }

    /// The number that [`Self::insert`] gives next. It is the lowest free one, which keeps tiles in few
    /// slabs.
    pub fn next_tile(&self) -> u32 {
        match &self.numbering {
            Numbering::Plane { keys, free, .. } => free.peek().map_or(keys.len() as u32, |lowest| lowest.0),
            Numbering::Bounded { .. } => unreachable!("a bounded grid has all its tiles"),
        }
    }

    pub fn insert(&mut self, key: Key) -> u32 {
        let tile = self.next_tile();
        if let Numbering::Plane { tiles, keys, free } = &mut self.numbering {
            if free.pop().is_none() {
                keys.push(None);
            }
            keys[tile as usize] = Some(key);
            tiles.insert(key, tile);
        }
        tile
    }

    /// Replaces the plane's map with the GPU's: the key of each tile, or `None` for a free one.
    pub fn replace_keys(&mut self, keys: Vec<Option<Key>>) {
        let numbered = || keys.iter().zip(0..);
        let tiles = numbered()
            .filter_map(|(key, tile)| Some(((*key)?, tile)))
            .collect();
        let free = numbered()
            .filter(|(key, _)| key.is_none())
            .map(|(_, tile)| Reverse(tile))
            .collect();
        self.numbering = Numbering::Plane { tiles, keys, free };
    }
}
