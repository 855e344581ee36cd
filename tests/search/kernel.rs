//! The search's kernels against the reference.

use dihedra::checks::compare_pattern_batch;
use dihedra::gpu::PatternBatch;
use dihedra::search::spawn_each;
use dihedra_core::error::ErrorKind;
use dihedra_core::grid::{Point, Size, Soup};
use dihedra_core::pattern::library;

use super::*;
use crate::engines::allocations::with_each_allocation_failing;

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
        compare_pattern_batch(&GPU, &rule.parse().unwrap(), &soup, rounds)
            .map_err(|error| error.at(rule))
            .unwrap();
    }
}

/// Far enough for the tiles that it leaves behind to be dropped, more than once.
#[test]
fn a_spaceship_arrives_whole_after_a_long_way() {
    let (mut batch, rounds) = (PatternBatch::new(&GPU, &"B2/S".parse().unwrap()).unwrap(), 1800);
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
    let mut batch = PatternBatch::new(&gpu, &Rule::LIFE).unwrap();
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

#[test]
fn a_search_runs_fewer_soups_at_once_when_a_texture_cannot_be_made() {
    let gpu = Gpu::open().unwrap();
    let recipe = Recipe {
        max_generations: 200,
        ..recipe("Life", 1)
    };
    let begin = || search(&Backend::on(&gpu, KernelChoice::default()), &recipe, 0..64, 64);
    let expected = finish(&recipe, begin());
    gpu.sabotage().limit_textures(1 << 18);
    let halved = finish(&recipe, begin());
    assert!(halved.workload.at_once < expected.workload.at_once);
    assert_eq!(halved.census, expected.census);

    let on_planes = begin().on_planes_only();
    // Two rows of slots, where 32 soups need more than four.
    gpu.sabotage().limit_textures(2 * 128 * 8);
    assert_eq!(finish(&recipe, on_planes).census, expected.census);
}

#[test]
fn a_search_on_a_full_device_is_refused_or_counts_rightly() {
    let gpu = Gpu::open().unwrap();
    let recipe = Recipe {
        max_generations: 16,
        ..recipe("Life", 1)
    };
    let soups = std::iter::once(0..4).collect();
    let expected = finish(&recipe, search(&Backend::reference(), &recipe, 0..4, 4)).census;
    for on_planes in [false, true] {
        with_each_allocation_failing(&gpu, || {
            let search = Search::new(
                &Backend::on(&gpu, KernelChoice::default()),
                &recipe,
                &soups,
                Some(2),
            )?;
            let search = if on_planes {
                search.on_planes_only()
            } else {
                search
            };
            assert_eq!(finish(&recipe, search).census, expected);
            Ok(())
        });
    }
}

/// The GPU can send lists of soups much faster than the host examines them.
#[test]
fn a_long_queue_of_jobs_takes_no_more_stack_than_one() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(8)
        .stack_size(256 << 20)
        .build()
        .unwrap();
    let (sender, stacks) = std::sync::mpsc::channel();
    let (lists, length) = (400, 8);
    for _ in 0..lists {
        let sender = sender.clone();
        // Most soups are quick, and one in each list is slow.
        let examine = move |soup: u64| {
            std::thread::sleep(std::time::Duration::from_micros(if soup == length - 1 {
                3000
            } else {
                50
            }));
            let local = 0_u8;
            let address = std::ptr::from_ref(std::hint::black_box(&local)).addr();
            sender.send((rayon::current_thread_index(), address)).unwrap();
        };
        pool.spawn_fifo(move || spawn_each((0..length).collect(), examine));
    }
    drop(sender);
    let stacks: Vec<_> = stacks.iter().collect();
    assert_eq!(stacks.len() as u64, lists * length);
    for thread in 0..8 {
        let addresses = || {
            stacks
                .iter()
                .filter(|stack| stack.0 == Some(thread))
                .map(|stack| stack.1)
        };
        assert_eq!(addresses().min(), addresses().max(), "thread {thread}");
    }
}
