//! The cells of a leaf.

/// Plane by plane and then row by row, with no gaps. A row's lowest bit is its leftmost cell. Words past
/// [`LeafShape::words`] are 0.
pub type Leaf = [u64; 16];

/// 8x8 cells of any number of planes, or up to 32x32 of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LeafShape {
    pub level: u32,
    pub planes: u8,
}

impl LeafShape {
    pub const SMALLEST_LEVEL: u32 = 3;
    pub const LARGEST_LEVEL: u32 = 5;

    pub fn side(self) -> usize {
        1 << self.level
    }

    pub fn words(self) -> usize {
        usize::from(self.planes) << (2 * self.level - 6)
    }

    /// The word that a row is in, and its first bit there.
    fn place(self, plane: u8, y: usize) -> (usize, usize) {
        let bit = (usize::from(plane) * self.side() + y) << self.level;
        (bit / 64, bit % 64)
    }

    fn row_mask(self) -> u64 {
        (1 << self.side()) - 1
    }

    /// A plane that the leaf does not have reads as 0.
    pub fn row(self, leaf: &Leaf, plane: u8, y: usize) -> u64 {
        let (word, bit) = self.place(plane, y);
        leaf.get(word).map_or(0, |word| word >> bit & self.row_mask())
    }

    /// Bits past the leaf's side are dropped.
    pub fn set_row(self, leaf: &mut Leaf, plane: u8, y: usize, cells: u64) {
        let (word, bit) = self.place(plane, y);
        leaf[word] = leaf[word] & !(self.row_mask() << bit) | (cells & self.row_mask()) << bit;
    }

    /// A bit for each cell of the row whose state is not 0.
    pub fn live_row(self, leaf: &Leaf, y: usize) -> u64 {
        (0..self.planes).fold(0, |live, plane| live | self.row(leaf, plane, y))
    }

    pub fn state(self, leaf: &Leaf, x: usize, y: usize) -> u8 {
        (0..self.planes)
            .map(|plane| (self.row(leaf, plane, y) >> x & 1) as u8)
            .rfold(0, |state, bit| state << 1 | bit)
    }

    /// Draws a state onto a dead cell.
    pub fn add_state(self, leaf: &mut Leaf, x: usize, y: usize, state: u8) {
        for plane in 0..self.planes {
            let (word, bit) = self.place(plane, y);
            leaf[word] |= u64::from(state >> plane & 1) << (bit + x);
        }
    }

    /// One plane, in which the cells are set whose state is `least` or more.
    pub fn states_from(self, leaf: &Leaf, least: u16) -> Leaf {
        let mut found = Leaf::default();
        if least >> self.planes != 0 {
            return found;
        }
        let plane_words = self.words() / usize::from(self.planes);
        for (index, word) in found[..plane_words].iter_mut().enumerate() {
            *word = (0..usize::from(self.planes)).fold(u64::MAX, |so_far, plane| match least >> plane & 1 {
                1 => so_far & leaf[plane * plane_words + index],
                _ => so_far | leaf[plane * plane_words + index],
            });
        }
        found
    }
}
