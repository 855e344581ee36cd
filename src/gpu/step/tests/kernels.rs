//! Every parameter of the kernels gives the same cells, and the figures that `bench` reports are true.

use dihedra_core::error::ErrorKind;

use crate::checks::scrambled_tree;
use crate::gpu::GateSet;
use crate::testing::*;

fn block_variants() -> impl Iterator<Item = Variant> {
    variants().filter(|&variant| variant != Variant::Strips)
}

fn steps_around(depth: u32) -> Vec<u64> {
    [depth - 1, depth, depth + 1, 5 * depth + 2]
        .map(u64::from)
        .to_vec()
}

#[test]
fn any_depth_and_unrolling_of_strips_gives_the_same_cells() {
    for (depth, unroll, edges) in [
        (2, 1, Dead),
        (3, 4, Torus),
        (4, 3, Infinite),
        (7, 2, Dead),
        (15, 1, Torus),
    ] {
        let kernel = KernelChoice {
            kernel: Kernel::Tuned(Variant::Strips),
            unroll: Some(unroll),
            ..shallow(depth)
        };
        let size = if edges == Infinite {
            Size::new(40, 40)
        } else {
            Size::new(141, 263)
        };
        check(&Case {
            kernel,
            steps: steps_around(depth),
            ..Case::new(&Rule::LIFE, edges, size)
        });
    }
}

#[test]
fn any_shape_of_block_gives_the_same_cells() {
    let shapes = [
        (1, 1, 3, Dead),
        (2, 3, 16, Torus),
        (2, 2, 17, Infinite),
        (4, 3, 32, Dead),
        (8, 1, 5, Torus),
        (1, 8, 31, Torus),
    ];
    for variant in block_variants() {
        for (span, rows, depth, edges) in shapes {
            let size = if edges == Infinite {
                Size::new(300, 30)
            } else {
                Size::new(128 * u64::from(span) + 141, 263)
            };
            let kernel = blocks(variant, span, rows, depth);
            check(&Case {
                kernel,
                steps: steps_around(depth),
                ..Case::new(&Rule::LIFE, edges, size)
            });
        }
    }
}

#[test]
fn blocks_are_exact_at_random_sizes_and_across_slabs() {
    let mut random = random(4);
    for _ in 0..40 {
        let sides = [700, 600].map(|most| random.random_range(1..most));
        let width = if random.random() {
            sides[0]
        } else {
            u64::next_multiple_of(sides[0], 128)
        };
        // A height of whole bands gets a kernel of its own.
        let height = u64::next_multiple_of(sides[1], one_of(&mut random, &[1, 8]));
        check(&Case {
            kernel: blocks(Variant::Blocks, 2, 2, 18),
            seams: random.random(),
            seed: random.random(),
            steps: [5, 50].map(|most| random.random_range(0..most)).to_vec(),
            ..Case::new(
                &Rule::LIFE,
                one_of(&mut random, &[Torus, Dead]),
                Size::new(width, height),
            )
        });
    }
}

#[test]
fn strips_that_go_down_many_tiles_are_exact() {
    for (edges, height) in [(Torus, 17 * 256), (Dead, 33 * 256 + 9)] {
        let kernel = blocks(Variant::Blocks, 2, 2, 18);
        check(&Case {
            kernel,
            steps: vec![19],
            ..Case::new(&Rule::LIFE, edges, Size::new(70, height))
        });
    }
}

#[test]
fn the_gates_for_every_kind_of_hardware_give_the_same_cells() {
    for (_, gates) in GateSet::NAMES {
        for text in [
            "B3/S23",
            "B3678/S34678",
            "B3/S2-i34q",
            "B2-a/S12/C3",
            "D3",
            "D5/B36/S23",
            "Z7",
        ] {
            let kernel = KernelChoice {
                gates: Some(gates),
                ..blocks(Variant::Blocks, 1, 2, 4)
            };
            check(&Case {
                kernel,
                steps: vec![9],
                ..Case::new(&rule(text), Torus, Size::new(128, 40))
            });
        }
    }
}

#[test]
fn random_rules_are_exact_in_gates_of_any_three_inputs() {
    let mut random = random(9);
    for _ in 0..12 {
        let mut counts = |least| -> String { (least..='8').filter(|_| random.random()).collect() };
        let text = format!("B{}/S{}", counts('1'), counts('0'));
        let kernel = KernelChoice {
            gates: Some(GateSet::Nvidia),
            ..shallow(1)
        };
        check(&Case {
            kernel,
            steps: vec![1, 2],
            ..Case::new(&rule(&text), Torus, Size::new(128, 128))
        });
    }
}

#[test]
fn any_strip_height_gives_the_same_cells() {
    for rows in [1, 2, 3, 15, 16, 17, 100, 255, 256] {
        let kernel = KernelChoice {
            strip_rows: Some(rows),
            ..choice(Kernel::Tuned(Variant::Strips))
        };
        check(&Case {
            kernel,
            steps: vec![17],
            ..Case::new(&Rule::LIFE, Torus, Size::new(130, 330))
        });
    }
}

#[test]
fn any_number_of_lanes_fills_its_workgroups() {
    for variant in variants() {
        // A lane has one row, so the height is the number of lanes.
        let kernel = match variant {
            Variant::Strips => KernelChoice {
                strip_rows: Some(1),
                ..choice(Kernel::Tuned(variant))
            },
            _ => blocks(variant, 1, 1, 3),
        };
        for height in [1, 2, 7, 8, 9, 23, 24, 25, 26, 27, 63, 64, 65, 127, 128, 129] {
            check(&Case {
                kernel,
                steps: vec![2, 3],
                ..Case::new(&Rule::LIFE, Torus, Size::new(100, height))
            });
        }
    }
}

#[test]
fn the_reported_figures_are_those_of_what_is_dispatched() {
    let strips = KernelChoice {
        kernel: Kernel::Tuned(Variant::Strips),
        ..shallow(4)
    };
    for (kernel, side) in [
        (choice(Kernel::Gpu), 4096),
        (choice(Kernel::Gpu), 512),
        (blocks(Variant::Blocks, 2, 3, 16), 768),
        (strips, 1024),
    ] {
        let mut simulation = Backend::on(gpu(), kernel)
            .create(&Rule::LIFE, Space::Torus(Size::new(side, side)))
            .unwrap();
        let engine = simulation.engine_as::<GridEngine>().unwrap();
        let figures = block_on(engine.pass_figures()).unwrap().unwrap();
        let [turns, stored_texels] = block_on(engine.tally_a_pass()).unwrap().map(f64::from);
        assert_eq!(stored_texels, (side * side / 128) as f64, "{kernel:?}");
        let kept_words = 4.0 * stored_texels * f64::from(engine.depth());
        let counted = kept_words / (turns * f64::from(engine.tuning().words_per_turn()));
        assert!(
            (figures.kept_share - counted).abs() < 1e-9,
            "{kernel:?}: {figures:?}, but {counted} was kept"
        );
    }
}

/// Each word that a turn computes is one call of the family's last function.
#[test]
fn words_per_turn_are_those_in_the_shaders_loop() {
    for kernel in [
        blocks(Variant::Blocks, 2, 3, 16),
        blocks(Variant::Blocks, 1, 2, 17),
        shallow(4),
    ] {
        let gpu = own_gpu();
        let mut simulation = Backend::on(&gpu, kernel)
            .create(&Rule::LIFE, Space::Torus(Size::new(256, 64)))
            .unwrap();
        gpu.sabotage().miscompile(
            "return next_state(started.cell,",
            "tally_turn(); return next_state(started.cell,",
        );
        let words_per_turn = simulation.tuning().unwrap().words_per_turn();
        let engine = simulation.engine_as::<GridEngine>().unwrap();
        let [turns_and_words, _] = block_on(engine.tally_a_pass()).unwrap();
        let figures = block_on(engine.pass_figures()).unwrap().unwrap();
        let words = f64::from(256 * 64 / 32 * engine.depth()) / figures.kept_share;
        assert_eq!(
            f64::from(turns_and_words),
            (words + words / f64::from(words_per_turn)).round(),
            "{kernel:?}"
        );
    }
}

#[test]
fn a_small_grid_gets_small_blocks_so_that_it_has_many_lanes() {
    for side in [1024, 2048, 4096] {
        let mut simulation = Backend::on(gpu(), choice(Kernel::Gpu))
            .create(&Rule::LIFE, Space::Torus(Size::new(side, side)))
            .unwrap();
        let lanes = simulation.pass_figures().unwrap().unwrap().lanes;
        // NVIDIA's smaller workgroups would be mostly halo with one row a lane.
        let least_rows = if simulation.tuning().unwrap().gates == GateSet::Nvidia {
            2
        } else {
            1
        };
        assert!(
            lanes >= (side * side / 128 / least_rows).min(16_384),
            "{lanes} lanes at {side}"
        );
    }
}

#[test]
fn circuits_derived_from_tables_equal_the_made_ones() {
    for (rule, edges) in [(Rule::LIFE, Torus), (Rule::D3, Torus), (Rule::D3, Dead)] {
        let kernel = KernelChoice {
            from_table: true,
            ..shallow(2)
        };
        check(&Case {
            kernel,
            ..Case::new(&rule, edges, Size::new(133, 70))
        });
    }
}

#[test]
fn random_sizes_densities_and_step_counts_give_the_same_cells() {
    let mut random = random(3);
    for _ in 0..40 {
        let choices = [(Rule::LIFE, Torus), (Rule::LIFE, Dead), (Rule::D3, Torus)];
        let (rule, edges) = one_of(&mut random, &choices);
        let size = Size::new(random.random_range(1..400), random.random_range(1..400));
        check(&Case {
            seams: random.random(),
            seed: random.random(),
            density: random.random(),
            steps: [5, 50].map(|most| random.random_range(0..most)).to_vec(),
            ..Case::new(&rule, edges, size)
        });
    }
}

#[test]
fn the_shuffle_kernel_counts_its_spare_entry_of_shared_memory() {
    let limits = wgpu::Limits {
        max_compute_workgroup_storage_size: 16_384,
        ..gpu().adapter.limits()
    };
    let gpu = Gpu::on_adapter(&gpu().adapter, limits).unwrap();
    // Seven planes with corners take 2,016 bytes an entry. Eight subgroups would just fit, but nine entries do not.
    let rule = scrambled_tree(100, 8).unwrap();
    let kernel = KernelChoice {
        lanes: Some(64),
        ..blocks(Variant::Shuffle, 1, 1, 1)
    };
    let refusal = Backend::on(&gpu, kernel)
        .create(&rule, Space::Torus(Size::new(128, 64)))
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("lanes is 1 to 32"), "{refusal}");
}

#[test]
fn a_tuning_that_the_halo_cannot_serve_is_refused() {
    let shallow = |depth| KernelChoice {
        kernel: Kernel::Tuned(Variant::Strips),
        ..shallow(depth)
    };
    for (kernel, cause) in [
        (shallow(0), "depth is 1 to 16"),
        (shallow(17), "depth is 1 to 16"),
        (
            KernelChoice {
                strip_rows: Some(0),
                ..shallow(1)
            },
            "strip height is 1 to 256",
        ),
        (
            KernelChoice {
                strip_rows: Some(8),
                ..blocks(Variant::Blocks, 1, 1, 3)
            },
            "has no strips",
        ),
        (
            KernelChoice {
                unroll: Some(5),
                ..shallow(1)
            },
            "unrolling is 1 to 4",
        ),
        (blocks(Variant::Blocks, 1, 4, 33), "depth is 1 to 32"),
        (blocks(Variant::Blocks, 3, 1, 4), "span is a power of two, not 3"),
        (
            KernelChoice {
                span: Some(2),
                ..shallow(1)
            },
            "strips kernel has no span",
        ),
        (
            KernelChoice {
                lanes: Some(4),
                ..blocks(Variant::Shuffle, 1, 1, 1)
            },
            "whole subgroup",
        ),
        (blocks(Variant::Blocks, 1, 1, 16), "all halo"),
    ] {
        let error = Backend::on(gpu(), kernel)
            .create(&Rule::LIFE, Space::Infinite)
            .err()
            .unwrap();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains(cause),
            "{error}"
        );
    }
}
