//! Every parameter of the strip kernel gives the same cells.

use dihedra::internals::error::ErrorKind;

use super::*;

#[test]
fn any_depth_and_unrolling_gives_the_same_cells() {
    let tunings = [(2, 1, Dead), (3, 4, Torus), (4, 3, Infinite), (7, 2, Dead), (15, 1, Torus)];
    for variant in variants() {
        for (depth, unroll, edges) in tunings {
            let kernel =
                KernelChoice { kernel: Kernel::Tuned(variant), unroll: Some(unroll), ..shallow(depth) };
            let size = if edges == Infinite { Size::new(40, 40) } else { Size::new(141, 263) };
            let steps = [depth - 1, depth, depth + 1, 5 * depth + 2].map(u64::from).to_vec();
            check(&Case { kernel, steps, ..Case::new(Rule::LIFE, edges, size) });
        }
    }
}

#[test]
fn any_strip_height_gives_the_same_cells() {
    for variant in variants() {
        for rows in [1, 2, 3, 15, 16, 17, 100, 255, 256] {
            let kernel = KernelChoice { strip_rows: Some(rows), ..choice(Kernel::Tuned(variant)) };
            check(&Case { kernel, steps: vec![17], ..Case::new(Rule::LIFE, Torus, Size::new(130, 330)) });
        }
    }
}

#[test]
fn any_number_of_strips_fills_its_workgroups() {
    for variant in variants() {
        // A strip is one row, so the height is the number of strips.
        for strips in [1, 2, 7, 8, 9, 23, 24, 25, 63, 64, 65, 127, 128, 129] {
            let kernel = KernelChoice { strip_rows: Some(1), ..choice(Kernel::Tuned(variant)) };
            check(&Case { kernel, steps: vec![2], ..Case::new(Rule::LIFE, Torus, Size::new(100, strips)) });
        }
    }
}

#[test]
fn circuits_derived_from_tables_equal_the_made_ones() {
    for (rule, edges) in [(Rule::LIFE, Torus), (Rule::D3, Torus), (Rule::D3, Dead)] {
        let kernel = KernelChoice { from_table: true, ..shallow(2) };
        check(&Case { kernel, ..Case::new(rule, edges, Size::new(133, 70)) });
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
            ..Case::new(rule, edges, size)
        });
    }
}

#[test]
fn a_tuning_that_the_halo_cannot_serve_is_refused() {
    for (kernel, cause) in [
        (shallow(0), "depth is 1 to 16"),
        (shallow(17), "depth is 1 to 16"),
        (KernelChoice { strip_rows: Some(0), ..shallow(1) }, "strip height is 1 to 256"),
        (KernelChoice { unroll: Some(5), ..shallow(1) }, "unrolling is 1 to 4"),
    ] {
        let error = Backend::on(gpu(), kernel).create(Rule::LIFE, Space::Infinite).err().unwrap();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
    }
}
