//! The search's kernels against the reference.

use dihedra::internals::checks::compare_pattern_batch;
use dihedra::internals::error::ErrorKind;
use dihedra::internals::gpu::PatternBatch;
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
        ("B2o/S2m34H", 20, 8),
        ("B013/S012", 9, 4),
        ("Langtons-Ant", 12, 4),
        ("HPP", 9, 2),
    ] {
        let soup = Soup::new(5, 0.4, Size::new(side, side + 1).centred());
        compare_pattern_batch(&GPU, rule.parse().unwrap(), &soup, rounds)
            .map_err(|error| error.at(rule))
            .unwrap();
    }
}

/// Far enough for the tiles that it leaves behind to be dropped, more than once.
#[test]
fn a_spaceship_arrives_whole_after_a_long_way() {
    let (mut batch, rounds) = (PatternBatch::new(&GPU, "B2/S".parse().unwrap()).unwrap(), 1800);
    let mut moon = library::find("moon").unwrap().cells;
    moon.translate(Point::new(0, 6));
    batch.plant(0, moon.clone());
    for _ in 0..rounds {
        batch.begin_round(&[]).unwrap();
        batch.finish_round().unwrap();
    }
    batch.begin_round(&[0]).unwrap();
    moon.translate(Point::new(-rounds * PatternBatch::ROUND as i64, 0));
    assert_eq!(batch.finish_round().unwrap(), [moon]);
}

#[test]
fn outgrowing_the_memory_is_an_error() {
    let mut gpu = GPU.clone();
    gpu.capacity.memory = Some(2000);
    let mut batch = PatternBatch::new(&gpu, Rule::LIFE).unwrap();
    (0..100).for_each(|pattern| batch.plant(pattern, recipe("Life", 1).cells(pattern as u64)));
    assert_eq!(batch.begin_round(&[]).unwrap_err().kind(), ErrorKind::OutOfMemory);
    let backend = Backend::on(&gpu, KernelChoice::default());
    let refusal = Search::new(
        &backend,
        &recipe("Life", 1),
        &std::iter::once(0..9).collect(),
        None,
    )
    .err();
    assert_eq!(refusal.unwrap().kind(), ErrorKind::Input);
}
