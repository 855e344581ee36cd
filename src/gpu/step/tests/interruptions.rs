//! A round that is put down at a deadline leaves a whole generation, whatever comes next.

use super::settled::object_near_a_seam;
use crate::gpu::Pace;
use crate::testing::*;

fn interrupt_at_random(backend: &Backend, space: Space, soup_size: Size, seed: u64) {
    let (mut random, mut twins) = (random(seed), Twins::new(backend, &Rule::LIFE, space).unwrap());
    twins.subject.set_pace(Pace::Watched);
    twins
        .both(|engine| engine.reset(Some(&soup(&Rule::LIFE, soup_size, seed))))
        .unwrap();
    let mut cut_short = 0;
    for turn in 0..20 {
        let (start, far) = (twins.subject.generation(), random.random_range(1..60));
        let reached = (0..random.random_range(1..5)).any(|_| nudge(&mut twins.subject, start + far));
        cut_short += u32::from(!reached);
        let generation = twins.subject.generation();
        assert!((start..=start + far).contains(&generation));
        twins.reference.advance(generation, None).unwrap();

        let (object, more) = (
            object_near_a_seam(&mut random, space),
            one_of(&mut random, &[0, 1, 16, 19]),
        );
        let outcome = match turn % 5 {
            0 => twins.both(|engine| stamp(engine, &object).and_then(|()| engine.step(more))),
            1 => twins.both(|engine| engine.advance(start + far, None).map(drop)),
            2 => twins.both(|engine| engine.step(more)),
            3 if turn > 10 => twins.both(|engine| {
                engine.reset(Some(&soup(&Rule::LIFE, soup_size, turn)))?;
                stamp(engine, &object)?;
                engine.step(more)
            }),
            _ => {
                let area = [soup_size.centred()];
                assert!(twins.subject.read(&area).unwrap() == twins.reference.read(&area).unwrap());
                twins.compare()
            }
        };
        outcome.unwrap_or_else(|error| panic!("{space}, seed {seed}, turn {turn}: {error}"));
    }
    assert!(cut_short > 0);
}

#[test]
fn edits_resets_and_lower_targets_follow_an_interruption_exactly() {
    // Strips of one row are so wasteful that even a small grid's pass takes several submissions.
    let wasteful = KernelChoice {
        kernel: Kernel::Tuned(Variant::Strips),
        strip_rows: Some(1),
        ..KernelChoice::default()
    };
    let size = Size::new(390, 300);
    for (seed, kernel) in [(1, KernelChoice::default()), (2, wasteful)] {
        let backend = Backend::on(&gpu_with_seams(), kernel);
        interrupt_at_random(&backend, Space::Torus(size), size, seed);
        interrupt_at_random(&backend, Space::Dead(size), Size::new(40, 40), seed);
        interrupt_at_random(&backend, Space::Infinite, Size::new(40, 40), seed);
    }
}

#[test]
fn every_engine_reaches_its_target_a_submission_at_a_time() {
    for (text, size, kernel) in [
        ("D3", Size::new(133, 70), Kernel::Auto),
        ("B3/S23", Size::new(133, 70), Kernel::Naive),
        ("XOR-1L", Size::new(5000, 1), Kernel::Auto),
    ] {
        let mut twins = Twins::new(
            &Backend::on(gpu(), choice(kernel)),
            &rule(text),
            Space::Torus(size),
        )
        .unwrap();
        twins
            .both(|engine| engine.reset(Some(&soup(&rule(text), size, 1))))
            .unwrap();
        while !nudge(&mut twins.subject, 501) {}
        twins.reference.step(501).unwrap();
        twins.compare().unwrap();
    }
}
