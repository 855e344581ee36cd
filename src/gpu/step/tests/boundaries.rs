//! Sizes on both sides of every boundary in the layout, from 1x1 up.

use crate::testing::*;

/// Around the halo (16), words (32), the lattice's shift (64 past a tile) and tiles (128).
const WIDTHS: [u64; 36] = [
    1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 95, 96, 97, 111, 112, 113, 127, 128, 129, 143, 144,
    145, 191, 192, 193, 255, 256, 257, 319, 320, 385,
];

/// Around bands (4), the depth, strips (16 to 128), blocks (32), the shift and tiles (256).
const HEIGHTS: [u64; 32] = [
    1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 271, 272, 273,
    319, 320, 321, 511, 512, 513,
];

fn check_sizes(rule: &Rule, edges: Edges, kernel: KernelChoice) {
    let mut random = random(1);
    let widths = WIDTHS.map(|width| Size::new(width, one_of(&mut random, &[16, 19, 40])));
    let heights = HEIGHTS.map(|height| Size::new(one_of(&mut random, &[16, 37, 128, 130]), height));
    let both = [(); 8].map(|()| Size::new(one_of(&mut random, &WIDTHS), one_of(&mut random, &HEIGHTS)));
    for size in widths.into_iter().chain(heights).chain(both) {
        let (seed, steps) = (random.random(), vec![1, random.random_range(16..24)]);
        check(&Case {
            kernel,
            seed,
            steps,
            ..Case::new(rule, edges, size)
        });
    }
}

#[test]
fn life_is_exact_on_a_torus_of_any_size() {
    variants().for_each(|variant| check_sizes(&Rule::LIFE, Torus, choice(Kernel::Tuned(variant))));
}

#[test]
fn life_is_exact_within_dead_edges_of_any_size() {
    variants().for_each(|variant| check_sizes(&Rule::LIFE, Dead, choice(Kernel::Tuned(variant))));
}

#[test]
fn d3_is_exact_at_any_size() {
    check_sizes(&Rule::D3, Torus, KernelChoice::default());
    check_sizes(&Rule::D3, Dead, shallow(2));
}

#[test]
fn the_naive_kernel_is_exact_around_its_workgroups() {
    for (rule, edges) in [
        (Rule::LIFE, Torus),
        (Rule::LIFE, Dead),
        (Rule::D3, Torus),
        (Rule::D3, Dead),
    ] {
        for (width, height) in [
            (1, 1),
            (2, 1),
            (1, 3),
            (15, 17),
            (16, 16),
            (17, 15),
            (33, 31),
            (129, 257),
        ] {
            let case = Case::new(&rule, edges, Size::new(width, height));
            check(&Case {
                kernel: choice(Kernel::Naive),
                steps: vec![1, 6],
                ..case
            });
        }
    }
}

#[test]
fn every_tiny_grid_counts_a_repeated_neighbour_each_time() {
    for (rule, edges) in [(Rule::LIFE, Torus), (Rule::LIFE, Dead), (Rule::D3, Torus)] {
        for (seed, corner) in (0..).zip(Rect::at(Point::new(1, 1), Size::new(4, 4)).points()) {
            let case = Case::new(&rule, edges, Size::new(corner.x as u64, corner.y as u64));
            check(&Case {
                seed,
                density: 0.45,
                steps: vec![1, 1, 17],
                ..case
            });
        }
    }
}

#[test]
fn seams_between_layers_and_slabs_do_not_show() {
    let mut random = random(2);
    for (rule, edges) in [(Rule::LIFE, Torus), (Rule::LIFE, Dead), (Rule::D3, Torus)] {
        for (width, height) in [(768, 20), (1409, 33), (20, 1537), (384, 768), (530, 600)] {
            let (seed, steps) = (random.random(), vec![random.random_range(17..24)]);
            check(&Case {
                seams: true,
                seed,
                steps,
                ..Case::new(&rule, edges, Size::new(width, height))
            });
        }
    }
}

#[test]
fn a_grid_may_be_longer_than_any_texture_under_default_limits() {
    let gpu = Gpu::on_adapter(&gpu().adapter, wgpu::Limits::default()).unwrap();
    for (rule, width, height) in [
        (Rule::LIFE, 140_001, 3),
        (Rule::LIFE, 3, 270_001),
        (Rule::D3, 4225, 257),
    ] {
        let case = Case::new(&rule, Torus, Size::new(width, height));
        Case {
            kernel: shallow(2),
            steps: vec![5],
            ..case
        }
        .run(&gpu)
        .unwrap();
    }
    let ring = Case::new(&rule("XOR-1L"), Torus, Size::new(1_100_000, 1));
    Case {
        steps: vec![2],
        ..ring
    }
    .run(&gpu)
    .unwrap();
}

#[test]
fn both_textures_take_two_bits_a_cell_for_life_and_six_for_d3() {
    for (rule, bits) in [(Rule::LIFE, 2), (Rule::D3, 6)] {
        let bytes = |size| {
            tuned()
                .create(&rule, Space::Torus(size))
                .unwrap()
                .texture_bytes()
                .unwrap()
        };
        assert_eq!(bytes(Size::new(4096, 4096)), 4096 * 4096 * bits / 8);
        assert!(bytes(Size::new(4099, 4093)) <= 4096 * 4096 * bits / 8 * 11 / 10);
    }
}
