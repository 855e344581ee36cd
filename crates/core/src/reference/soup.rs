//! The random fill, cell by cell. Users keep seeds, so this function never changes.

use crate::grid::{Arrangement, Point, Rect, Soup, SoupSymmetry};
use crate::rule::{Rule, SoupStates};

pub(super) fn mix(mut value: u32) -> u32 {
    value = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}

pub fn cell(rule: &Rule, soup: &Soup, at: Point) -> u8 {
    symmetric_cell(soup.symmetry, soup.area, at, |x, y| drawn_cell(rule, soup, x, y))
}

/// A cell of the soup that fills `area`, where `source` gives the cells that it is made of. Where two copies
/// of the source overlap, the higher state wins.
pub fn symmetric_cell(symmetry: SoupSymmetry, area: Rect, at: Point, source: impl Fn(u32, u32) -> u8) -> u8 {
    let place = symmetry.source_within(area.size());
    let inside = Rect::at(Point::new(0, 0), place.size());
    let cell = |x: i64, y: i64| match inside.contains(Point::new(x, y)) {
        true => source(x as u32, y as u32),
        false => 0,
    };
    let (x, y) = (at.x - area.left - place.left, at.y - area.top - place.top);
    let [gap_x, gap_y] = symmetry.gaps.map(Option::unwrap_or_default);
    let (mirrored_x, mirrored_y) = (-x - gap_x, -y - gap_y);
    let above_diagonal = |x: i64, y: i64| cell(x.max(y), x.min(y));
    let below_diagonal = |x: i64, y: i64| cell(x.min(y), x.max(y));
    match symmetry.arrangement {
        Arrangement::Plain => cell(x, y),
        Arrangement::HalfTurn => cell(x, y).max(cell(mirrored_x, mirrored_y)),
        Arrangement::QuarterTurn => {
            (cell(x, y).max(cell(mirrored_x, mirrored_y))).max(cell(mirrored_y, x).max(cell(y, mirrored_x)))
        }
        Arrangement::Mirror => cell(x, y.max(mirrored_y)),
        Arrangement::Diagonal => above_diagonal(x, y),
        Arrangement::TwoMirrors => cell(x.max(mirrored_x), y.max(mirrored_y)),
        Arrangement::TwoDiagonals => (above_diagonal(x, y).max(above_diagonal(mirrored_x, mirrored_y)))
            .max(below_diagonal(mirrored_x, y).max(below_diagonal(x, mirrored_y))),
        Arrangement::Full => above_diagonal(x.max(mirrored_x), y.max(mirrored_y)),
    }
}

pub(super) fn row_keys(seed: u64, y: u32) -> [u32; 2] {
    let (low, high) = (seed as u32, (seed >> 32) as u32);
    let first = mix(mix(low ^ 0x9e37_79b9).wrapping_add(y));
    [first, mix(mix(first ^ high).wrapping_add(low))]
}

fn drawn_cell(rule: &Rule, soup: &Soup, x: u32, y: u32) -> u8 {
    let [first, second] = row_keys(soup.seed, y);
    let draw = mix(mix(x.wrapping_add(first)) ^ second);
    let drawn = f64::from(draw >> 8) < soup.density * f64::from(1 << 24);
    if !drawn {
        return 0;
    }
    match rule.soup_states() {
        SoupStates::One => 1,
        SoupStates::Any => (((mix(draw) >> 8) * u32::from(rule.states())) >> 24) as u8,
    }
}
