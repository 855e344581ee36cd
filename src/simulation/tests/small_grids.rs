//! A small grid that a batch's kernel steps.

use std::time::Duration;

use crate::testing::*;

fn soup_on(backend: &Backend, rule: &Rule, space: Space) -> Simulation {
    let mut simulation = backend.create(rule, space).unwrap();
    simulation
        .reset(Some(&soup(rule, space.area().size(), 1)))
        .unwrap();
    simulation
}

fn users_backend() -> Backend {
    Backend::new(crate::Engine::Gpu, &crate::Context::default()).with_gpu(gpu())
}

fn run_until_batched(simulation: &mut Simulation) {
    while !simulation.small_grid.as_ref().unwrap().has_stepped() {
        let deadline = Instant::now() + Duration::from_millis(2);
        // A farther target would have it look for a period, and skip to the end.
        let target = simulation.generation() + 600_000;
        assert_eq!(simulation.advance(target, Some(deadline)), Ok(false));
        assert!(simulation.generation() < 1 << 20);
    }
    simulation.step(0).unwrap();
}

#[test]
fn a_long_run_goes_to_the_batch_and_gives_the_same_cells() {
    let (rule, space) = (rule("B0135/S1357/relative"), Space::Torus(Size::new(37, 30)));
    let mut subject = soup_on(&users_backend(), &rule, space);
    run_until_batched(&mut subject);
    let mut expected = soup_on(&tuned(), &rule, space);
    expected.step(subject.generation()).unwrap();
    assert_eq!(subject.last_count(), expected.last_count());
    assert!(cells(&mut subject) == cells(&mut expected));
}

#[test]
fn one_that_settles_there_still_skips_to_the_end() {
    let mut subject = users_backend()
        .create(&Rule::LIFE, Space::Torus(Size::new(20, 20)))
        .unwrap();
    stamp(&mut subject, &pattern_at("glider", Point::new(0, 0))).unwrap();
    run_until_batched(&mut subject);
    subject.reset(None).unwrap();
    stamp(&mut subject, &pattern_at("blinker", Point::new(0, 0))).unwrap();
    subject.step(1 << 50).unwrap();
    assert_eq!(subject.population(), Ok(3));
}
