//! Finds how many pixels a picture has to a cell. Colours change only at the edges of cells, so the columns and the
//! rows where they do lie on a lattice.

use num_integer::Integer;

use crate::grid::{Point, Size};

/// The least side of a cell whose edges need not be exact. Smaller ones would fit any picture.
const LEAST_INEXACT_SIDE: u32 = 4;

/// Counts the pixels that differ from the one to their left, by column, and from the one above, by row.
pub struct Changes<T> {
    counts: [Vec<u32>; 2],
    /// The latest pixel of each column.
    latest: Vec<T>,
}

impl<T: Copy + Default + PartialEq> Changes<T> {
    pub fn new(size: Size) -> Self {
        Self {
            counts: [size.width, size.height].map(|length| vec![0; length as usize]),
            latest: vec![T::default(); size.width as usize],
        }
    }

    /// Runs come in reading order.
    pub fn add(&mut self, at: Point, len: u32, value: T) {
        let (x, y) = (at.x as usize, at.y as usize);
        self.counts[0][x] += u32::from(x > 0 && self.latest[x - 1] != value);
        for above in &mut self.latest[x..x + len as usize] {
            self.counts[1][y] += u32::from(std::mem::replace(above, value) != value && y > 0);
        }
    }

    pub fn into_edges(self) -> Edges {
        let lengths = self.counts.each_ref().map(|counts| counts.len() as u32);
        let places = self.counts.each_ref().map(|counts| {
            let changing = (0..).zip(counts).filter(|&(_, &count)| count > 0);
            changing.map(|(place, _)| place).collect::<Vec<u32>>()
        });
        let steps = places
            .iter()
            .flat_map(|places| places.windows(2).map(|pair| pair[1] - pair[0]));
        let mut gaps: Vec<u32> = steps.collect();
        gaps.sort_unstable();
        let runs_across = |axis: usize| {
            let is_long = |&place: &u32| 2 * self.counts[axis][place as usize] >= lengths[1 - axis];
            places[axis].len() >= 4 && places[axis].iter().all(is_long)
        };
        Edges {
            is_ruled: runs_across(0) && runs_across(1),
            longer_total: self
                .counts
                .iter()
                .map(|counts| counts.iter().sum::<u32>())
                .fold(0, u32::max),
            lengths,
            places,
            gaps,
        }
    }
}

/// The columns and the rows at which something changes.
pub struct Edges {
    lengths: [u32; 2],
    places: [Vec<u32>; 2],
    /// From each place to the next, on both axes, the smallest first.
    gaps: Vec<u32>,
    /// The length of all the upright edges or of all the level ones, whichever is more.
    longer_total: u32,
    /// Whether they run right across the picture, as grid lines do.
    pub is_ruled: bool,
}

#[derive(Clone, Copy)]
pub struct Scale {
    /// In pixels.
    pub side: f64,
    /// The middle of the first cell, on each axis.
    middle: [f64; 2],
    pub has_lines: bool,
}

impl Scale {
    pub const ONE: Self = Self::from_the_corner(1);

    pub const fn from_the_corner(side: u32) -> Self {
        Self {
            side: side as f64,
            middle: [side as f64 / 2.0; 2],
            has_lines: false,
        }
    }

    /// How many cells have their middle before a pixel, on each axis.
    pub fn cells_before(self, pixel: Point) -> Point {
        let along = |pixel: i64, middle: f64| ((pixel as f64 - middle) / self.side).ceil() as i64;
        Point::new(along(pixel.x, self.middle[0]), along(pixel.y, self.middle[1]))
    }
}

impl Edges {
    /// The largest side of cells that fill the picture exactly.
    pub fn side_from_the_corner(&self) -> u32 {
        let places = self.places.iter().flatten().chain(&self.lengths);
        places.fold(0, |side, place| side.gcd(place))
    }

    /// Whether live areas of so many pixels in all are too thick to be likely as single cells.
    pub fn look_magnified(&self, live_pixels: u64) -> bool {
        let has_long_runs = 2 * live_pixels >= u64::from(LEAST_INEXACT_SIDE) * u64::from(self.longer_total);
        self.gaps.first().is_some_and(|&least| least > 1 || has_long_runs)
    }

    /// The magnifications that fit, the likeliest first.
    pub fn scales(&self) -> Vec<Scale> {
        if self.places.iter().all(Vec::is_empty) {
            return Vec::new();
        }
        let common = self.gaps.iter().fold(0, |side, gap| side.gcd(gap));
        let least = self.gaps.first().copied().unwrap_or(0);
        // A grid line makes a narrow gap, and the inside of a cell a much wider one.
        let least_inside = if self.is_ruled {
            3 * least
        } else {
            LEAST_INEXACT_SIDE.max(3 * least)
        };
        let with_lines = (self.gaps.iter())
            .find(|&&gap| gap >= least_inside)
            .filter(|_| self.is_ruled || common < LEAST_INEXACT_SIDE)
            .and_then(|&inside| self.best_fit(inside, least));
        // A picture that was resized by no whole factor has edges that are up to a pixel out.
        let resized = [least, least / 2]
            .into_iter()
            .filter(|&side| side >= LEAST_INEXACT_SIDE && common < LEAST_INEXACT_SIDE)
            .find_map(|side| self.best_fit(side, 0));
        // A cropped one need not start with a whole cell. With two pixels a cell, that is too often chance.
        let exact = match common {
            0 | 2 => Some(Scale::from_the_corner(self.side_from_the_corner())),
            side => self.fit(side.into(), 0).map(|(_, scale)| scale),
        };
        let shorter = f64::from(self.lengths[0].min(self.lengths[1]));
        let scales = [with_lines, resized, exact].into_iter().flatten();
        scales
            .filter(|scale| scale.side > 1.0 && scale.side <= shorter)
            .collect()
    }

    /// Tries the sides near `gap`, in steps that move the picture's far end by a quarter of a pixel.
    fn best_fit(&self, gap: u32, line_width: u32) -> Option<Scale> {
        let steps_a_pixel = u64::from(4 * self.lengths[0].max(self.lengths[1]) / gap);
        // A grid line is at most a quarter of a cell.
        let [low, high] = [(gap - line_width - 1).max(4 * line_width), gap + line_width + 1]
            .map(|side| u64::from(side) * steps_a_pixel);
        let fits = (low..=high).filter_map(|step| self.fit(step as f64 / steps_a_pixel as f64, line_width));
        // Of sides that fit about equally well, a whole number is the likelier.
        let badness =
            |&(spread, scale): &(f64, Scale)| spread - if scale.side.fract() == 0.0 { 0.9 } else { 0.0 };
        fits.min_by(|a, b| badness(a).total_cmp(&badness(b)))
            .map(|(_, scale)| scale)
    }

    /// If the edges lie near a lattice of this side, also returns how widely they spread around its lines.
    fn fit(&self, side: f64, line_width: u32) -> Option<(f64, Scale)> {
        let most_spread = (side / 4.0).min(f64::from(line_width) + 1.0) + 0.25;
        let mut spread: f64 = 0.0;
        let mut middle = [0.0; 2];
        for (places, middle) in self.places.iter().zip(&mut middle) {
            let first = f64::from(places.first().copied().unwrap_or(0));
            let (mut low, mut high) = (0.0_f64, 0.0_f64);
            for &place in places {
                let from_first = f64::from(place) - first;
                let off = from_first - (from_first / side).round() * side;
                (low, high) = (low.min(off), high.max(off));
                if high - low > most_spread {
                    return None;
                }
            }
            spread = spread.max(high - low);
            *middle = (first + (low + high + side) / 2.0).rem_euclid(side);
        }
        let has_lines = line_width > 0;
        Some((
            spread,
            Scale {
                side,
                middle,
                has_lines,
            },
        ))
    }
}
