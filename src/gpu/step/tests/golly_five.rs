//! Rules that Golly 3.3 lacks. Each checksum is that of the cells which Golly 5 gives from the same start.

use dihedra_core::engine::checksum;

use crate::testing::*;

/// Runs cells that look random, and whose states come from numbers below 1009.
fn checksum_after(text: &str, size: Size, generations: u64, state_of: impl Fn(i64) -> i64) -> String {
    let mut simulation = Backend::reference()
        .create(&rule(text), Space::Torus(size))
        .unwrap();
    let area = size.centred();
    for at in area.points() {
        let (x, y) = (at.x - area.left, at.y - area.top);
        let state = state_of((x * x * 31 + y * y * y * 17 + x * y * 7 + x) % 1009);
        simulation.set_cell(at, state as u8).unwrap();
    }
    simulation.step(generations).unwrap();
    format!("{:08x}", checksum(&mut simulation).unwrap())
}

#[test]
fn every_shape_of_larger_than_life() {
    for (range, shape, expected) in [
        (4, "M", "443cd033"),
        (4, "N", "9be4839f"),
        (4, "C", "27300a04"),
        (4, "2", "c1320940"),
        (4, "B", "9931ac2a"),
        (4, "D", "c67bb88d"),
        (4, "+", "950bad4f"),
        (4, "X", "088b5f95"),
        (4, "*", "6b8de47d"),
        (4, "#", "742a0a2c"),
        (4, "H", "d93175cc"),
        (4, "A", "037a3d19"),
        (4, "3", "fffcc52a"),
        (3, "@a5f00c3e1b27", "7eed5ba4"),
    ] {
        let text = format!("R{range},C2,S1,3,5,7,9,11,B2,4,6,8,10,N{shape}");
        let found = checksum_after(&text, Size::new(24, 20), 2, |number| (number % 7 == 0).into());
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn history_and_super_rules() {
    for (text, expected) in [
        ("LifeSuper", "b45f8960"),
        ("B2/S34HSuper", "7df2a841"),
        ("B2-a/S12Super", "c69289bf"),
        ("B13/S012VSuper", "15a36408"),
        ("B36/S23History", "735cd92b"),
        ("B2/S34HHistory", "cafc8155"),
    ] {
        let states = i64::from(rule(text).states());
        let state_of = |number: i64| {
            Some(number % (2 * states))
                .filter(|&state| state < states)
                .unwrap_or(0)
        };
        assert_eq!(
            checksum_after(text, Size::new(64, 64), 4, state_of),
            expected,
            "{text}"
        );
    }
}

#[test]
fn triangles_and_weights() {
    let rules = [
        ("R2,C2,S9-28,B13-20,NL", "d275c709"),
        ("B456/S34L", "ca640492"),
        ("B2/S12LE", "c94ec2b4"),
        ("R1,C3,S5-9,B7-8,NW123456789", "8173f0ed"),
        ("R1,C2,S2-5,B3-4,NW010281020002810201", "b7d576d4"),
        ("R1,C3,S2-9,B4-7,NW111101111,021", "8ae9b868"),
        ("R3,C2,S70-110,B60-95,NG", "046eaefd"),
    ];
    let state_of = |number| (number % 5 < 2).into();
    let found = rules.map(|(text, _)| checksum_after(text, Size::new(24, 20), 3, state_of));
    assert_eq!(found, rules.map(|(_, expected)| expected));
}
