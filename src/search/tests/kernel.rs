//! The search's kernels against the reference.

use dihedra_core::error::ErrorKind;

use super::*;
use crate::checks::compare_search_cells;
use crate::search::workers::Workers;

#[test]
fn every_family_steps_as_the_reference_does() {
    for (rule, side, rounds) in [
        ("B3/S23", 40, 25),
        ("B1/S1", 3, 8),
        ("B2-a/S12", 17, 12),
        ("B2/S345/C4", 9, 8),
        ("D3", 33, 12),
        ("Z2", 20, 8),
        ("B2o/S2m34H", 20, 8),
        ("B013/S012", 9, 4),
        ("Langtons-Ant", 12, 4),
        ("HPP", 9, 2),
        ("Bosco", 50, 4),
        ("R2,C4,M0,S3..7,B3..4,NN", 9, 3),
        ("R16,C0,M1,S1..300,B1..200,NM", 3, 1),
        ("R2,C0,M0,S0..3,B0..5,NM", 9, 2),
    ] {
        let soup = Soup::new(5, 0.4, Size::new(side, side + 1).centred());
        compare_search_cells(gpu(), &rule.parse().unwrap(), &soup, rounds * ROUND)
            .map_err(|error| error.at(rule))
            .unwrap();
    }
}

/// Two rakes fly apart at the speed of light. Their tiles share the directory's chains, and some are freed on the way.
#[test]
fn a_soup_can_go_far() {
    let soup = Soup::new(1, 0.5, Size::new(3, 3).centred());
    compare_search_cells(gpu(), &rule("B2/S/C4"), &soup, 800).unwrap();
}

fn within(bytes: u64) -> Backend {
    let mut gpu = gpu().clone();
    gpu.capacity.memory = Some(bytes);
    Backend::on(&gpu, KernelChoice::default())
}

#[test]
fn a_search_with_no_room_at_all_is_refused() {
    let refusal = search(&within(2000), &recipe("Life", 1), 0..9, 9).err();
    assert_eq!(refusal.unwrap().kind(), ErrorKind::Input);
}

/// Under this rule every soup fills a square that grows at the speed of light.
#[test]
fn soups_that_crowd_each_other_out_start_again_and_the_largest_go_to_the_host() {
    let exploding = |max_generations| Recipe {
        max_generations,
        max_population: 1 << 20,
        size: Size::new(2, 2),
        ..recipe("B1/S1", 2)
    };
    let (small, large) = (exploding(112), exploding(320));
    let crowded = finish(search(&within(400_000), &small, 0..100, 400));
    assert_same(&crowded, &on_host(&small, 0..100));
    let outgrown = finish(search(&within(300_000), &large, 0..2, 2));
    assert_same(&outgrown, &on_host(&large, 0..2));
    let workloads = [crowded.workload, outgrown.workload];
    assert!(
        workloads[0].restarted > 0 && workloads[1].outgrown > 0,
        "{workloads:?}"
    );
}

#[test]
fn a_search_runs_fewer_soups_at_once_when_a_texture_cannot_be_made() {
    let gpu = own_gpu();
    let recipe = Recipe {
        max_generations: 200,
        ..recipe("Life", 1)
    };
    let run = || {
        finish(search(
            &Backend::on(&gpu, KernelChoice::default()),
            &recipe,
            0..64,
            64,
        ))
    };
    let expected = run();
    gpu.sabotage().limit_textures(1 << 15);
    let halved = run();
    assert!(halved.workload.soups_at_once < expected.workload.soups_at_once);
    assert_eq!(halved.census, expected.census);
}

#[test]
fn a_search_on_a_full_device_is_refused_or_counts_rightly() {
    let gpu = own_gpu();
    let recipe = Recipe {
        max_generations: 16,
        ..recipe("Life", 1)
    };
    let expected = on_host(&recipe, 0..4).census;
    with_each_allocation_failing(&gpu, || {
        let search = search(&Backend::on(&gpu, KernelChoice::default()), &recipe, 0..4, 2)?;
        assert_eq!(finish(Ok(search)).census, expected);
        Ok(())
    });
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
        pool.spawn_fifo(move || Workers::new().start((0..length).collect(), examine));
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
