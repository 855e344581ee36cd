//! The copies that keep a step back short. They are taken every 8 generations here, so that a small grid has many.

use crate::workbench::worker::document::{Document, Limits};

use crate::workbench::tests::*;

/// One copy of the grids here is 16 to 48 KiB, so this holds 5 to 16.
const BUDGET: usize = 256 << 10;

const LIMITS: Limits = Limits {
    timeline_bytes: 1 << 20,
    copy_bytes: BUDGET,
    fixed_spacing: Some(8),
};

impl Desk {
    fn document(&mut self) -> &mut Document {
        self.world().grid().unwrap()
    }

    fn run_with_copies(&mut self, generations: u64) -> &mut Self {
        self.document().set_limits(LIMITS);
        for generation in (8..=generations).step_by(8) {
            self.does([GoTo(generation.into())]);
            assert!(self.document().copy_bytes() <= BUDGET);
        }
        self
    }
}

#[test]
fn steps_back_are_exact_and_short_at_any_generation() {
    for arguments in [
        "--size 200x300",
        "--size 100x90 --rule D3 --edges dead",
        "--size 30 --edges infinite",
    ] {
        let mut desk = Desk::open(&format!("{arguments} --soup 1 --paused"));
        let first = desk.state();
        desk.run_with_copies(1200);
        // Far behind the present most copies have been dropped, and have to be made again.
        for generation in [1200_u64, 700, 300] {
            desk.does([GoTo(generation.into())]);
            for _ in 0..80 {
                let cost = desk.document().cost_of_step_back().unwrap();
                assert!(cost < 150, "{arguments}: {cost} generations near {generation}");
                desk.does([StepBack]);
                assert!(desk.document().copy_bytes() <= BUDGET);
            }
        }
        assert_eq!(desk.cells(), first.after(220), "{arguments}");
    }
}

#[test]
fn copies_on_a_lost_device_are_not_used_on_the_next() {
    let lost = own_gpu();
    let arguments = "--size 200x300 --soup 1 --paused".split(' ');
    let mut desk = Desk::open_in(Rc::new(TempDir::new().unwrap()), &lost, arguments);
    let first = desk.state();
    assert!(desk.run_with_copies(80).document().copy_bytes() > 0);
    lost.device.destroy();
    desk.bench.apply(Step);
    let why = desk.bench.settle().unwrap_err();
    desk.bench.replace_device(factory(gpu()), why);
    desk.settle();
    assert_eq!(desk.does([GoTo(80_u8.into()), StepBack]).cells(), first.after(79));
}
