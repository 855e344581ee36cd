//! The host's own time for a round and for a frame, in docs/performance.md. This measures, so it runs only when
//! asked for.
#![cfg(target_os = "linux")]

use crate::gpu::{Canvas, Renderer};
use dihedra_core::view::{Camera, Palette};

use crate::testing::*;

/// The median of this thread's CPU time for `action`, in microseconds.
fn median_time(times: usize, mut action: impl FnMut()) -> u64 {
    let now = || {
        // The kernel brings the total up to date when the thread sleeps.
        std::thread::sleep(std::time::Duration::from_micros(50));
        let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap();
        statistics.split(' ').next().unwrap().parse::<u64>().unwrap()
    };
    let mut time = || {
        let before = now();
        action();
        (now() - before) / 1000
    };
    let mut times: Vec<_> = (0..times).map(|_| time()).collect();
    times.sort_unstable();
    times[times.len() / 2]
}

#[test]
#[ignore = "a benchmark"]
fn host_times() {
    println!("| side | slabs | a round of a soup | a round of a glider | a frame |");
    for (side, slabs) in [(4096, 1), (65_536, 1), (4096, 4), (65_536, 4)] {
        let (mut gpu, size) = (gpu().clone(), Size::new(side, side));
        gpu.capacity.slab_tiles = (size.cells() / (128 * 256)) as u32 / slabs;
        let mut simulation = Backend::on(&gpu, KernelChoice::default())
            .create(&Rule::LIFE, Space::Torus(size))
            .unwrap();
        simulation.reset(Some(&soup(&Rule::LIFE, size, 1))).unwrap();
        simulation.step(32).unwrap();
        let busy = median_time(5, || simulation.step(32).unwrap());

        let (canvas, mut renderer) = (Canvas::new(&gpu, [1280, 720]).unwrap(), Renderer::new(&gpu));
        let mut camera = Camera::new([1280, 720], simulation.board().unwrap().anchor());
        camera.fit(size.centred(), 1);
        let mut frames: Vec<_> = (0..21)
            .map(|_| {
                // After an edit, a frame cannot use the last one's counts.
                simulation
                    .set_cell(Point::default(), 1)
                    .and_then(|()| simulation.step(0))
                    .unwrap();
                median_time(1, || {
                    renderer
                        .draw_board(
                            simulation.board().unwrap(),
                            &camera,
                            &Palette::for_rule(&Rule::LIFE),
                            canvas.target(),
                        )
                        .unwrap();
                    gpu.wait(None, None).unwrap();
                })
            })
            .collect();
        frames.sort_unstable();

        simulation
            .reset(None)
            .and_then(|()| stamp(&mut simulation, &pattern_at("glider", Point::default())))
            .unwrap();
        simulation.step(1024).unwrap();
        let sparse = median_time(21, || simulation.step(64).unwrap());
        println!("| {side} | {slabs} | {busy} | {sparse} | {} |", frames[10]);
    }
}
