//! The random fill, cell by cell. Users keep seeds, so this function never changes.

use crate::grid::{Point, Soup};
use crate::rule::{Rule, SoupStates};

fn mix(mut value: u32) -> u32 {
    value = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}

pub fn cell(rule: Rule, soup: &Soup, at: Point) -> u8 {
    let (x, y) = ((at.x - soup.area.left) as u32, (at.y - soup.area.top) as u32);
    let (low, high) = (soup.seed as u32, (soup.seed >> 32) as u32);
    let first = mix(mix(low ^ 0x9e37_79b9).wrapping_add(y));
    let second = mix(mix(first ^ high).wrapping_add(low));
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
