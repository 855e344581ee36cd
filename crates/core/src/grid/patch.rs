use super::bytes::{put_states, states_of};
use super::{Point, Rect, Run, Size};

const WORD: i64 = 128;

/// How many bits it takes to number `states` states.
pub fn planes_for(states: u16) -> u8 {
    (states.max(2) - 1).ilog2() as u8 + 1
}

/// A dense rectangle of cells, one bit plane for each bit of the state. Engines and snapshots pass cells in this form.
///
/// Words run plane by plane, then row by row, then left to right. A word's lowest bit is its leftmost
/// cell, and the bits past the right edge are 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    area: Rect,
    planes: u8,
    words: Vec<u128>,
}

/// The bits `from..to` of a word, where either end may lie outside it.
fn bit_range(from: i64, to: i64) -> u128 {
    let below = |bit: i64| {
        if bit >= WORD {
            u128::MAX
        } else {
            (1 << bit.max(0)) - 1
        }
    };
    below(to) & !below(from)
}

impl Patch {
    /// A patch of dead cells.
    pub fn new(area: Rect, planes: u8) -> Self {
        Self {
            area,
            planes,
            words: vec![0; Self::word_count(area, planes)],
        }
    }

    pub fn word_count(area: Rect, planes: u8) -> usize {
        let size = area.size();
        (size.width.div_ceil(WORD as u64) * size.height) as usize * usize::from(planes)
    }

    /// Takes [`Self::word_count`] words, and drops any bits past the right edge.
    pub fn from_words(area: Rect, planes: u8, words: Vec<u128>) -> Self {
        assert_eq!(words.len(), Self::word_count(area, planes));
        let mut patch = Self { area, planes, words };
        let stride = patch.stride();
        let inside = bit_range(0, area.right - area.left - (stride as i64 - 1) * WORD);
        if inside != u128::MAX {
            let last_words = patch.words.iter_mut().skip(stride - 1).step_by(stride);
            last_words.for_each(|word| *word &= inside);
        }
        patch
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// The same cells with their corner at `corner`.
    pub fn moved_to(self, corner: Point) -> Self {
        Self {
            area: Rect::at(corner, self.area.size()),
            ..self
        }
    }

    pub fn planes(&self) -> u8 {
        self.planes
    }

    pub fn words(&self) -> &[u128] {
        &self.words
    }

    pub fn is_dead(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    fn stride(&self) -> usize {
        self.area.size().width.div_ceil(WORD as u64) as usize
    }

    fn index(&self, plane: u8, y: i64, word: i64) -> usize {
        let row = usize::from(plane) * self.area.size().height as usize + (y - self.area.top) as usize;
        row * self.stride() + word as usize
    }

    pub fn get(&self, at: Point) -> u8 {
        let x = at.x - self.area.left;
        let bit = |plane| (self.words[self.index(plane, at.y, x / WORD)] >> (x % WORD)) as u8 & 1;
        (0..self.planes).map(|plane| bit(plane) << plane).sum()
    }

    pub fn set(&mut self, at: Point, state: u8) {
        let x = at.x - self.area.left;
        for plane in 0..self.planes {
            let index = self.index(plane, at.y, x / WORD);
            self.words[index] &= !(1 << (x % WORD));
            self.words[index] |= u128::from(state >> plane & 1) << (x % WORD);
        }
    }

    /// Draws the part of `run` between the left and right edges onto dead cells.
    pub fn add_run(&mut self, run: Run) {
        let from = run.x.max(self.area.left) - self.area.left;
        let to = run.end().min(self.area.right) - self.area.left;
        for word in from / WORD..(to + WORD - 1) / WORD {
            let bits = bit_range(from - word * WORD, to - word * WORD);
            for plane in (0..self.planes).filter(|plane| run.state >> plane & 1 == 1) {
                let index = self.index(plane, run.y, word);
                self.words[index] |= bits;
            }
        }
    }

    /// Draws rows of up to 64 cells of one plane onto dead cells, from `at` down and to the right. Some cells of each lie
    /// in the patch.
    #[inline]
    pub fn add_rows(&mut self, plane: u8, at: Point, rows: impl Iterator<Item = u64>) {
        let offset = at.x - self.area.left;
        let inside = bit_range(-offset, self.area.right - at.x) as u64;
        let (word, shift) = (offset.div_euclid(WORD), offset.rem_euclid(WORD) as u32);
        let (first, stride) = (self.index(plane, at.y, 0), self.stride());
        for (row, bits) in self.words[first..].chunks_exact_mut(stride).zip(rows) {
            let bits = u128::from(bits & inside);
            let parts = [bits << shift, bits.unbounded_shr(WORD as u32 - shift)];
            for (word, part) in [word, word + 1].into_iter().zip(parts) {
                if let Some(word) = row.get_mut(word as usize) {
                    *word |= part;
                }
            }
        }
    }

    /// Writes the states of the row from `at` to the right. Those beside the patch stay as they are.
    pub fn read_row(&self, at: Point, states: &mut [u8]) {
        let (from, to) = (
            at.x.max(self.area.left),
            (at.x + states.len() as i64).min(self.area.right),
        );
        let mut planes = [0; 8];
        let planes = &mut planes[..self.planes.into()];
        for x in (from..to).step_by(WORD as usize) {
            for (plane, word) in (0..).zip(&mut *planes) {
                *word = self.bits_from(plane, x, at.y);
            }
            let room = &mut states[(x - at.x) as usize..(to.min(x + WORD) - at.x) as usize];
            for (part, room) in room.chunks_mut(32).enumerate() {
                put_states(
                    states_of(planes.iter().map(|word| (word >> (32 * part)) as u32)),
                    room,
                );
            }
        }
    }

    /// As [`Cells::patches`](super::Cells::patches).
    pub fn patches(&self, within: Rect, piece: Size, planes: u8) -> impl Iterator<Item = Self> + '_ {
        let shared = self.area.intersection(within).unwrap_or_default();
        let copy = move |area| {
            let mut patch = Self::new(area, planes);
            patch.copy_from(self);
            patch
        };
        let areas = shared.pieces_from(within.corner(), piece);
        (areas.filter_map(move |area| area.intersection(within)).map(copy)).filter(|patch| !patch.is_dead())
    }

    /// The 128 cells of one plane from (`x`, `y`) on; those beside the patch, or of a plane that it lacks, read as 0.
    pub fn bits_from(&self, plane: u8, x: i64, y: i64) -> u128 {
        let offset = x - self.area.left;
        let (first, shift) = (offset.div_euclid(WORD), offset.rem_euclid(WORD));
        let word = |word: i64| match plane < self.planes && (0..self.stride() as i64).contains(&word) {
            true => self.words[self.index(plane, y, word)],
            false => 0,
        };
        match shift {
            0 => word(first),
            _ => word(first) >> shift | word(first + 1) << (WORD - shift),
        }
    }

    /// Replaces the cells that the two patches share with those of `source`.
    pub fn copy_from(&mut self, source: &Self) {
        self.copy_within(source, self.area);
    }

    /// As [`Self::copy_from`], but only inside `within`.
    pub fn copy_within(&mut self, source: &Self, within: Rect) {
        let shared = self
            .area
            .intersection(source.area)
            .and_then(|shared| shared.intersection(within));
        let Some(shared) = shared else { return };
        if [self.area, source.area] == [shared; 2] && self.planes == source.planes {
            return self.words.copy_from_slice(&source.words);
        }
        let (from, to) = (shared.left - self.area.left, shared.right - self.area.left);
        for plane in 0..self.planes {
            for word in from / WORD..(to + WORD - 1) / WORD {
                let replaced = bit_range(from - word * WORD, to - word * WORD);
                for y in shared.top..shared.bottom {
                    let bits = source.bits_from(plane, self.area.left + word * WORD, y);
                    let index = self.index(plane, y, word);
                    self.words[index] = self.words[index] & !replaced | bits & replaced;
                }
            }
        }
    }

    /// Lays the live cells of `source`, which has the same area and planes, over these.
    pub fn overlay(&mut self, source: &Self) {
        let words = self.words.len() / usize::from(self.planes);
        for index in 0..words {
            let live = source.words[index..]
                .iter()
                .step_by(words)
                .fold(0, |live, word| live | word);
            for at in (index..self.words.len()).step_by(words) {
                self.words[at] = self.words[at] & !live | source.words[at];
            }
        }
    }

    /// Just the box around the live cells.
    pub fn cropped(&self) -> Option<Self> {
        let mut cropped = Self::new(self.bounds()?, self.planes);
        cropped.copy_from(self);
        Some(cropped)
    }

    /// The same cells, with each live state mapped to another, in `planes` bits.
    pub fn with_states(&self, planes: u8, state: impl Fn(u8) -> u8) -> Self {
        let mut mapped = Self::new(self.area, planes);
        self.for_each_run(|run| {
            mapped.add_run(Run {
                state: state(run.state),
                ..run
            })
        });
        mapped
    }

    pub fn for_each_run(&self, mut take: impl FnMut(Run)) {
        for y in self.area.top..self.area.bottom {
            let Ok(()) = self.runs_in_row(y, |run| {
                take(run);
                Ok::<_, std::convert::Infallible>(())
            });
        }
    }

    /// The states in reading order, a digit each: how a ring is written.
    pub fn digits(&self) -> String {
        self.area
            .points()
            .map(|at| char::from(b'0' + self.get(at)))
            .collect()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(self.words())
    }

    fn live_bits(&self, y: i64, word: i64) -> u128 {
        (0..self.planes).fold(0, |live, plane| live | self.words[self.index(plane, y, word)])
    }

    /// Each word with live cells, and the place of its lowest bit.
    pub fn live_words(&self) -> impl Iterator<Item = (Point, u128)> + '_ {
        (self.area.top..self.area.bottom).flat_map(move |y| {
            (0..self.stride() as i64)
                .map(move |word| {
                    (
                        Point::new(self.area.left + word * WORD, y),
                        self.live_bits(y, word),
                    )
                })
                .filter(|&(_, live)| live != 0)
        })
    }

    /// For each word of a plane, that word of all the planes from the lowest up.
    fn stacked_words(
        &self,
    ) -> impl Iterator<Item = impl DoubleEndedIterator<Item = u128> + ExactSizeIterator> {
        let (planes, words) = (
            usize::from(self.planes),
            self.words.len() / usize::from(self.planes),
        );
        (0..words).map(move |index| (0..planes).map(move |plane| self.words[plane * words + index]))
    }

    pub fn population(&self) -> u64 {
        let live = self
            .stacked_words()
            .map(|stack| stack.fold(0, |live, word| live | word));
        live.map(|live| u64::from(live.count_ones())).sum()
    }

    pub fn highest_state(&self) -> u8 {
        // From the top plane down, only the cells that have had every bit of the highest state stay in the running.
        let narrow = |(state, running): (u8, u128), word: u128| match running & word {
            0 => (state << 1, running),
            running => (state << 1 | 1, running),
        };
        let highest = self
            .stacked_words()
            .map(|stack| stack.rfold((0, u128::MAX), narrow).0);
        highest.max().unwrap_or(0)
    }

    /// The smallest rectangle around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        let mut columns = vec![0; self.stride()];
        let (mut top, mut bottom) = (self.area.bottom, self.area.top);
        let rows = self.words.chunks_exact(self.stride().max(1));
        for (y, row) in (self.area.top..self.area.bottom).cycle().zip(rows) {
            if row.iter().any(|&word| word != 0) {
                (top, bottom) = (top.min(y), bottom.max(y + 1));
                columns
                    .iter_mut()
                    .zip(row)
                    .for_each(|(column, word)| *column |= word);
            }
        }
        let first = columns.iter().position(|&word| word != 0)?;
        let last = columns.iter().rposition(|&word| word != 0)?;
        Some(Rect {
            left: self.area.left + first as i64 * WORD + i64::from(columns[first].trailing_zeros()),
            right: self.area.left + (last as i64 + 1) * WORD - i64::from(columns[last].leading_zeros()),
            top,
            bottom,
        })
    }

    /// Hands over the live runs of patches that lie side by side, in reading order.
    pub fn runs_across<'a, E>(
        band: impl Iterator<Item = &'a Self> + Clone,
        mut take: impl FnMut(Run) -> Result<(), E>,
    ) -> Result<(), E> {
        let whole = band
            .clone()
            .map(Self::area)
            .reduce(Rect::union)
            .unwrap_or_default();
        for y in whole.top..whole.bottom {
            let mut crossed = band
                .clone()
                .filter(|patch| patch.area.top <= y && y < patch.area.bottom);
            crossed.try_for_each(|patch| patch.runs_in_row(y, &mut take))?;
        }
        Ok(())
    }

    /// Hands over the live runs of row `y`, left to right. A run that crosses words comes in parts.
    pub fn runs_in_row<E>(&self, y: i64, mut take: impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        for word in 0..self.stride() as i64 {
            let mut live = self.live_bits(y, word);
            while live != 0 {
                let start = live.trailing_zeros();
                let mut state = 0;
                let mut same = u128::MAX;
                for plane in 0..self.planes {
                    let bits = self.words[self.index(plane, y, word)];
                    let set = bits >> start & 1 == 1;
                    state |= u8::from(set) << plane;
                    same &= if set { bits } else { !bits };
                }
                let len = (same >> start).trailing_ones();
                take(Run {
                    x: self.area.left + word * WORD + i64::from(start),
                    y,
                    len,
                    state,
                })?;
                live &= !bit_range(0, i64::from(start + len));
            }
        }
        Ok(())
    }
}
