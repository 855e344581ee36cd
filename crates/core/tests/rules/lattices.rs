//! Rules for triangles and for blocks, and rules with weights.

use dihedra_core::analysis::{Identity, Limits, identify};
use dihedra_core::engine::{self, Engine};
use dihedra_core::grid::{Size, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;
use dihedra_test_support::patterns::{assert_refused, read};
use dihedra_test_support::{rule, soup};

#[test]
fn every_spelling_gives_the_canonical_text() {
    for (text, canonical) in [
        ("R1,C2,S3-4,B4-6,NL", "B456/S34L"),
        ("b4xz/s34/c5l", "B4XZ/S34/C5L"),
        ("R2,C2,S1-2,B2,N@011800L", "B2/S12LE"),
        (
            "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15",
            "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
        ),
        ("r3,c2,s70-150,b90-120,ng", "R3,C2,S70-150,B90-120,NG"),
        ("R1,C2,S2-3,B3,NW111101111", "B3/S23"),
        ("History", "LifeHistory"),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
        assert_eq!(rule(canonical), rule(text));
    }
}

#[test]
fn bad_text_gets_its_cause() {
    for (text, cause) in [
        ("M0,8,4", "16 blocks, not 3"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,16", "not `16`"),
        ("B4/S12LE", "3 neighbours, so `4` is no count"),
        ("R51,C2,S1,B1,NG", "with weights, the range goes from 1 to 50"),
        ("R1,C3,S2,B3,NW111101111,01", "3 states, and weights for 2"),
    ] {
        assert_refused(text.parse::<Rule>(), cause);
    }
}

#[test]
fn an_odd_torus_is_refused() {
    for text in ["BBM", "B456/S34L"] {
        let space = Space::Torus(Size::new(20, 21));
        assert_refused(Reference::new(&rule(text), space), "even sides");
    }
}

#[test]
fn billiard_balls_and_grains_of_sand_are_never_lost() {
    for rule in ["BBM", "Sand"].map(rule) {
        let size = Size::new(20, 16);
        let mut engine = Reference::new(&rule, Space::Torus(size)).unwrap();
        engine.reset(Some(&soup(&rule, size, 1))).unwrap();
        let before = engine::cells(&mut engine).unwrap();
        engine.step(25).unwrap();
        let after = engine::cells(&mut engine).unwrap();
        assert_ne!(after, before);
        assert_eq!(after.population(), before.population(), "{rule}");
    }
}

#[test]
fn a_ball_is_one_spaceship_from_each_corner_of_its_block() {
    let name = |position: &str| {
        let ball = read(format!("#CXRLE Pos={position}\nx = 1, y = 1, rule = BBM\no!")).unwrap();
        match identify(&rule("BBM"), &ball.cells, Limits::default()).unwrap() {
            Identity::Periodic { object, transient: 0 } => object.apgcode,
            other => panic!("{other}"),
        }
    };
    let names = ["0,0", "1,0", "0,1", "-3,7"].map(name);
    assert!(
        names[0].starts_with("xq2_") && names.iter().all(|name| *name == names[0]),
        "{names:?}"
    );
}
