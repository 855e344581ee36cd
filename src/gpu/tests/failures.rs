//! Too little memory, and a device that stops working.

use dihedra_core::error::ErrorKind;
use dihedra_core::pattern::{self, Format, Notes, Target};

use crate::export::PictureMaker;
use crate::testing::*;

fn within(mut gpu: Gpu, memory: u64) -> Backend {
    gpu.capacity.memory = Some(memory);
    Backend::on(&gpu, KernelChoice::default())
}

#[test]
fn a_pattern_that_outgrows_memory_stops_on_a_whole_generation() {
    for gpu in [gpu().clone(), gpu_with_seams()] {
        let mut twins = Twins::new(&within(gpu, 100_000), &Rule::LIFE, Space::Infinite).unwrap();
        twins
            .both(|engine| stamp(engine, &pattern_at("glider-gun", Point::default())))
            .unwrap();
        for _ in 0..2 {
            assert_eq!(
                twins.subject.step(100_000).unwrap_err().kind(),
                ErrorKind::OutOfMemory
            );
            twins.reference.advance(twins.subject.generation(), None).unwrap();
            twins.compare().unwrap();
        }
        assert!(twins.subject.generation() > 100);

        let (header, mut file) = (twins.subject.header(&Notes::default()), Vec::new());
        let target = Target {
            format: Format::Snapshot,
            gzip: false,
        };
        pattern::write(&target, &header, &mut twins.subject.contents(), &mut file).unwrap();
        assert_eq!(
            dihedra_test_support::patterns::read(file).unwrap().cells,
            cells(&mut twins.reference).unwrap()
        );

        twins.both(|engine| engine.reset(None)).unwrap();
        twins
            .both(|engine| stamp(engine, &pattern_at("acorn", Point::default())))
            .unwrap();
        twins.both(|engine| engine.step(100)).unwrap();
    }
}

#[test]
fn a_grid_that_cannot_fit_is_refused_with_the_largest_that_can() {
    let backend = within(gpu().clone(), 5_000_000);
    for rule in [Rule::LIFE, Rule::D3] {
        for side in [8192, Size::MAX_SIDE] {
            let error = backend
                .create(&rule, Space::Torus(Size::new(side, side)))
                .err()
                .unwrap();
            let message = error.to_string();
            assert!(
                error.kind() == ErrorKind::Input && message.contains("needs"),
                "{message}"
            );
            let largest: Size = message.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(largest.width >= 2048, "{message}");
            backend.create(&rule, Space::Torus(largest)).unwrap();
        }
    }
}

#[test]
fn a_soup_that_cannot_fit_leaves_the_plane_as_it_was() {
    let mut twins = Twins::new(&within(gpu().clone(), 1_000_000), &Rule::LIFE, Space::Infinite).unwrap();
    twins
        .both(|engine| stamp(engine, &pattern_at("acorn", Point::default())))
        .unwrap();
    let error = twins
        .subject
        .reset(Some(&soup(&Rule::LIFE, Size::new(9000, 9000), 1)))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    twins.both(|engine| engine.step(50)).unwrap();
}

#[test]
fn a_lost_device_is_reported_by_whatever_touches_it_first() {
    type Action = fn(&Gpu, &mut Simulation) -> Result<()>;
    let actions: [(&str, Action); 5] = [
        ("step", |_, simulation| simulation.step(3)),
        ("read", |_, simulation| {
            simulation.cell(Point::default()).map(drop)
        }),
        ("write", |_, simulation| {
            simulation
                .set_cell(Point::default(), 1)
                .and_then(|()| simulation.step(0))
        }),
        ("reset", |_, simulation| {
            simulation.reset(None).and_then(|()| simulation.step(0))
        }),
        ("draw", |gpu, simulation| match simulation.board() {
            Some(board) => PictureMaker::framing(gpu, board, Rect::cell(Point::default()), [64; 2])?
                .render(board)
                .map(drop),
            None => simulation.step(1),
        }),
    ];
    for (text, edges, size, kernel) in [
        ("B3/S23", Infinite, Size::new(40, 40), shallow(1)),
        ("B3/S23", Torus, Size::new(40, 40), choice(Kernel::Naive)),
        ("XOR-1L", Torus, Size::new(100, 1), KernelChoice::default()),
    ] {
        for (name, action) in actions {
            let lost = Gpu::on_adapter(&gpu().adapter, gpu().adapter.limits()).unwrap();
            let mut simulation = Backend::on(&lost, kernel)
                .create(&rule(text), Space::new(edges, size))
                .unwrap();
            simulation.reset(Some(&soup(&rule(text), size, 1))).unwrap();
            simulation.step(0).unwrap();
            lost.device.destroy();
            let error = action(&lost, &mut simulation).expect_err(name);
            assert_eq!(
                error.kind(),
                ErrorKind::DeviceLost,
                "{name}, {text}, {kernel:?}: {error}"
            );
            assert!(
                error.to_string().contains("the graphics device was lost"),
                "{error}"
            );
        }
    }
}

/// Metal drops a failed command buffer without a word.
#[test]
fn whichever_submission_is_dropped_no_wrong_result_comes_back() {
    for (text, edges, size, kernel) in [
        ("B3/S23", Torus, Size::new(140, 40), shallow(2)),
        ("B3/S23", Infinite, Size::new(40, 40), shallow(2)),
        ("B3/S23", Torus, Size::new(40, 40), choice(Kernel::Naive)),
        ("XOR-1L", Torus, Size::new(100, 1), KernelChoice::default()),
    ] {
        for dropped in 1.. {
            let gpu = Gpu::on_adapter(&gpu().adapter, gpu().adapter.limits()).unwrap();
            gpu.sabotage().drop_submission(dropped);
            let case = Case {
                kernel,
                steps: vec![4],
                ..Case::new(&rule(text), edges, size)
            };
            let outcome = case.run(&gpu);
            if !gpu.sabotage().has_dropped() {
                assert!(outcome.is_ok() && dropped > 4, "{case}, {dropped}: {outcome:?}");
                break;
            }
            let error = outcome.expect_err(&format!("{case}, {dropped}"));
            assert!(
                error.kind() == ErrorKind::DeviceLost && error.to_string().contains("did not run"),
                "{case}, {dropped}: {error}"
            );
        }
    }
}

/// The window and a film that is being made do this.
#[test]
fn threads_that_share_a_device_do_not_take_each_others_waits_for_its_loss() {
    let gpu = own_gpu();
    let waiter = || {
        for _ in 0..3000 {
            gpu.queue.submit([]);
            while !gpu.wait(None, Some(std::time::Instant::now())).unwrap() {}
        }
    };
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(waiter))));
}
