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

    /// One plane, of which each word is made from that word of all the planes.
    fn merged(self, leaf: &Leaf, merge: impl Fn(&[u64]) -> u64) -> Leaf {
        let (planes, mut merged) = (usize::from(self.planes), Leaf::default());
        let plane_words = self.words() / planes;
        for (index, word) in merged[..plane_words].iter_mut().enumerate() {
            let stack: [u64; 8] = std::array::from_fn(|plane| leaf[(plane * plane_words + index) % 16]);
            *word = merge(&stack[..planes]);
        }
        merged
    }

    /// One plane, in which the cells are set whose state is not 0.
    pub fn live(self, leaf: &Leaf) -> Leaf {
        match self.planes {
            1 => *leaf,
            _ => self.merged(leaf, |planes| planes.iter().fold(0, |live, plane| live | plane)),
        }
    }

    /// One plane, in which the live cells are set whose state has a bit in `states`.
    pub fn with_states(self, leaf: &Leaf, states: u64) -> Leaf {
        if self.planes == 1 {
            return if states & 2 == 0 { Leaf::default() } else { *leaf };
        }
        self.merged(leaf, |planes| {
            let having = |state: u32| {
                let bits = planes.iter().zip(0..);
                bits.fold(u64::MAX, |all, (&plane, bit)| {
                    all & if state >> bit & 1 == 1 { plane } else { !plane }
                })
            };
            let listed = (1..u64::BITS - states.leading_zeros()).filter(|state| states >> state & 1 == 1);
            listed.fold(0, |found, state| found | having(state))
        })
    }
}
