//! History and Super rules.

use crate::testing::*;

#[test]
fn every_mark_is_exact_in_each_neighbourhood() {
    for (text, edges, kernel) in [
        ("LifeHistory", Infinite, KernelChoice::default()),
        ("B2-a/S12History", Torus, blocks(Variant::Blocks, 1, 2, 4)),
        ("B2/S013VHistory", Dead, shallow(1)),
        ("LifeSuper", Torus, blocks(Variant::Blocks, 1, 1, 2)),
        ("B2/S34HSuper", Infinite, shallow(1)),
    ] {
        check(&Case {
            kernel,
            steps: vec![9],
            ..Case::new(&rule(text), edges, Size::new(140, 70))
        });
    }
}
