//! The search's kernels against the reference.

use dihedra::internals::checks::compare_colonies;
use dihedra::internals::error::ErrorKind;
use dihedra::internals::gpu::Colonies;
use dihedra::internals::grid::{Point, Size, Soup};
use dihedra::internals::pattern::library;

use super::*;

#[test]
fn every_family_steps_as_the_reference_does() {
    for (rule, side, rounds) in [
        ("B3/S23", 40, 24),
        ("B1/S1", 3, 8),
        ("B2-a/S12", 17, 12),
        ("B2/S345/C4", 9, 8),
        ("D3", 33, 12),
        ("Z2", 20, 8),
    ] {
        let soup = Soup { seed: 5, density: 0.4, area: Size::new(side, side + 1).centred() };
        compare_colonies(&GPU, rule.parse().unwrap(), &soup, rounds).map_err(|error| error.at(rule)).unwrap();
    }
}

/// Far enough for the tiles that it leaves behind to be dropped, more than once.
#[test]
fn a_spaceship_arrives_whole_after_a_long_way() {
    let (mut colonies, rounds) = (Colonies::new(&GPU, "B2/S".parse().unwrap(), 1).unwrap(), 1800);
    let mut moon = library::find("moon").unwrap().cells;
    moon.translate(Point::new(0, 6));
    colonies.plant(0, moon.clone());
    for _ in 0..rounds {
        colonies.begin_round(&[]).unwrap();
        colonies.finish_round().unwrap();
    }
    colonies.begin_round(&[0]).unwrap();
    moon.translate(Point::new(-rounds * Colonies::ROUND as i64, 0));
    assert_eq!(colonies.finish_round().unwrap(), [moon]);
}

#[test]
fn outgrowing_the_memory_is_an_error() {
    let mut gpu = GPU.clone();
    gpu.capacity.memory = Some(2000);
    let mut colonies = Colonies::new(&gpu, Rule::LIFE, 100).unwrap();
    (0..100).for_each(|colony| colonies.plant(colony, recipe("Life", 1).cells(colony as u64)));
    assert_eq!(colonies.begin_round(&[]).unwrap_err().kind(), ErrorKind::OutOfMemory);
}
