use super::{Point, Rect, Run};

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
        patch
            .words
            .iter_mut()
            .skip(stride - 1)
            .step_by(stride)
            .for_each(|word| *word &= inside);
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

    /// Draws up to 64 cells of one plane onto dead cells, from `at` to the right. Some of them lie in the patch.
    pub fn add_bits(&mut self, plane: u8, at: Point, bits: u64) {
        let offset = at.x - self.area.left;
        let bits = u128::from(bits) & bit_range(-offset, self.area.right - at.x);
        let shift = offset.rem_euclid(WORD) as u32;
        let parts = [bits << shift, bits.unbounded_shr(WORD as u32 - shift)];
        for (word, part) in (offset.div_euclid(WORD)..)
            .zip(parts)
            .filter(|&(_, part)| part != 0)
        {
            let index = self.index(plane, at.y, word);
            self.words[index] |= part;
        }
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

    pub fn population(&self) -> u64 {
        self.live_words()
            .map(|(_, live)| u64::from(live.count_ones()))
            .sum()
    }

    /// The smallest rectangle around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        let around = |(at, live): (Point, u128)| Rect {
            left: at.x + i64::from(live.trailing_zeros()),
            right: at.x + WORD - i64::from(live.leading_zeros()),
            top: at.y,
            bottom: at.y + 1,
        };
        self.live_words().map(around).reduce(Rect::union)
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
