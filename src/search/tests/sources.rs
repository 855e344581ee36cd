//! apgsearch's soups, and symmetric ones.

use std::fs;

use serde_json::Value;

use super::*;

fn apgsearch(seed: &str, symmetry: SoupSymmetry) -> Recipe {
    apgsearch_under("Life", seed, symmetry)
}

fn apgsearch_under(rule: &str, seed: &str, symmetry: SoupSymmetry) -> Recipe {
    let usual = recipe(rule, 0);
    Recipe {
        source: Source::Apgsearch(ApgsearchSoups::new(seed, &usual.rule, symmetry)),
        symmetry,
        ..usual
    }
}

#[test]
fn the_census_of_apgluxe_comes_out() {
    let known: Value =
        serde_json::from_slice(&fs::read(repository("tests/fixtures/apgsearch-census.json")).unwrap())
            .unwrap();
    let recipe = apgsearch(known["seed"].as_str().unwrap(), SoupSymmetry::NONE);
    let found = searched(&recipe, 0..known["soups"].as_u64().unwrap(), 1024);
    for (apgcode, count) in known["objects"].as_object().unwrap() {
        let (found, expected) = (found.census.objects[apgcode].count, count.as_u64().unwrap());
        assert!(
            found.abs_diff(expected) <= (expected * 3 / 1000).max(3),
            "{apgcode}: {found}, not {expected}"
        );
    }
}

type Motion = fn(i64, i64) -> (i64, i64);

/// The motions that make each symmetry's soup from its source.
const MOTIONS: [(&str, &[Motion]); 16] = [
    ("C1", &[]),
    ("C2_1", &[|x, y| (-x, -y)]),
    ("C2_2", &[|x, y| (-x, -y - 1)]),
    ("C2_4", &[|x, y| (-x - 1, -y - 1)]),
    ("C4_1", &[|x, y| (y, -x), |x, y| (-x, -y)]),
    ("C4_4", &[|x, y| (y, -x - 1), |x, y| (-x - 1, -y - 1)]),
    ("D2_+1", &[|x, y| (x, -y)]),
    ("D2_+2", &[|x, y| (x, -y - 1)]),
    ("D2_x", &[|x, y| (y, x)]),
    ("D4_+1", &[|x, y| (x, -y), |x, y| (-x, y)]),
    ("D4_+2", &[|x, y| (x, -y), |x, y| (-x - 1, y)]),
    ("D4_+4", &[|x, y| (x, -y - 1), |x, y| (-x - 1, y)]),
    ("D4_x1", &[|x, y| (y, x), |x, y| (-y, -x)]),
    ("D4_x4", &[|x, y| (y, x), |x, y| (-y - 1, -x - 1)]),
    ("D8_1", &[|x, y| (y, x), |x, y| (x, -y), |x, y| (-x, y)]),
    ("D8_4", &[|x, y| (y, x), |x, y| (x, -y - 1), |x, y| (-x - 1, y)]),
];

fn points(cells: &Cells) -> impl Iterator<Item = (i64, i64)> {
    cells
        .runs()
        .iter()
        .flat_map(|run| (run.x..run.end()).map(|x| (x, run.y)))
}

fn from_corner(mut cells: Cells) -> Cells {
    let corner = cells.bounds().unwrap().corner();
    cells.translate(Point::new(-corner.x, -corner.y));
    cells
}

#[test]
fn apgsearchs_soups_are_its_hash_under_each_symmetry() {
    // The first and last bytes are those of `printf ab12 | sha256sum`.
    let plain = apgsearch("ab", SoupSymmetry::NONE).source_cells(12).unwrap();
    let row = |y| {
        points(&plain)
            .filter(|at| at.1 == y)
            .map(|(x, _)| 0x8000 >> x)
            .sum::<u32>()
    };
    assert_eq!([row(0), row(15)], [0x59d9, 0x645e]);
    for (name, motions) in MOTIONS {
        let has_diagonal = name.contains('x') || name.starts_with("D8");
        let mut expected: Vec<_> = points(&plain).filter(|(x, y)| !has_diagonal || x >= y).collect();
        if let Some(kind) = name.strip_prefix("D4_x") {
            // The rest of the hash fills the quarters that the diagonal's own does not.
            expected.extend(
                points(&plain)
                    .filter(|(x, y)| x <= y)
                    .map(|(x, y)| (y, -x - i64::from(kind == "4"))),
            );
        }
        for motion in motions {
            expected.extend(expected.clone().into_iter().map(|(x, y)| motion(x, y)));
        }
        let expected = expected.into_iter().map(|(x, y)| (Point::new(x, y), 1)).collect();
        let found = apgsearch("ab", name.parse().unwrap()).cells(12);
        assert_eq!(from_corner(found), from_corner(expected), "{name}");
    }
}

/// Each checksum is of the cells that lifelib 2.5.6's `hashsoup` gives for the seed followed by 7.
#[test]
fn apgsearchs_soups_are_lifelibs_as_far_as_the_rule_can_tell() {
    let checksum = |cells: Cells| {
        let text: String = points(&from_corner(cells))
            .map(|(x, y)| format!("{x},{y};"))
            .collect();
        crc32fast::hash(text.as_bytes())
    };
    for (seed, name, expected) in [
        ("k_abc", "C1", 0x569cddbe),
        ("k_abc", "C2_1", 0x8ebb6038),
        ("k_abc", "C2_2", 0x8fdb257d),
        ("k_abc", "C2_4", 0xfd18b29b),
        ("k_abc", "C4_1", 0xf1f04923),
        ("k_abc", "C4_4", 0xf76c0d93),
        ("k_abc", "D2_+1", 0x7d528796),
        ("k_abc", "D2_+2", 0x747d4ca4),
        ("k_abc", "D2_x", 0xda31fd2b),
        ("k_abc", "D4_+1", 0xb728a685),
        ("k_abc", "D4_+2", 0x812e0bc2),
        ("k_abc", "D4_+4", 0x9e896fc7),
        ("k_abc", "D4_x1", 0x9085d437),
        ("k_abc", "D4_x4", 0xfc4107c5),
        ("k_abc", "D8_1", 0x63dae34b),
        ("k_abc", "D8_4", 0x4857a6bb),
        ("l_abc", "C2_2", 0x50f3c892),
        ("l_abc", "C2_4", 0x53ba5cdf),
        ("@l_abc", "C2_2", 0x50f3c892),
        ("@k_abc", "C1", 0x569cddbe),
    ] {
        let soup = |rule| apgsearch_under(rule, seed, name.parse().unwrap()).cells(7);
        assert_eq!(checksum(soup("B2/S34H")), expected, "{seed}, {name}");
        let facing_lifelibs_way = |(x, y): (i64, i64)| match name {
            "C2_2" => (Point::new(-y, x), 1),
            _ => (Point::new(-x, y), 1),
        };
        let turned = points(&soup("Life")).map(facing_lifelibs_way).collect();
        assert_eq!(checksum(turned), expected, "{seed}, {name}");
    }
}

#[test]
fn the_gpu_runs_turned_soups_as_the_reference_does() {
    let recipe = Recipe {
        max_generations: 8,
        ..apgsearch_under("B2/S34H", "l_abc", SoupSymmetry::C2_2)
    };
    assert_same(&searched(&recipe, 0..3, 3), &on_reference(&recipe, 0..3));
}

#[test]
fn every_engine_makes_the_same_symmetric_soups() {
    let rule = Rule::D3;
    let size = Size::new(150, 37);
    let mut engines =
        [tuned(), Backend::reference()].map(|backend| backend.create(&rule, Space::Dead(size)).unwrap());
    for symmetry in SoupSymmetry::ALL {
        let soup = Soup {
            symmetry,
            ..Soup::new(3, 0.5, size.centred())
        };
        let [found, expected] = engines.each_mut().map(|engine| {
            engine.reset(Some(&soup)).unwrap();
            cells(engine).unwrap()
        });
        assert!(found == expected && found.population() > 400, "{symmetry}");
        for recipe in [
            Recipe {
                symmetry,
                ..recipe("Life", 1)
            },
            apgsearch("a", symmetry),
        ] {
            let recipe = Recipe {
                max_generations: 8,
                ..recipe
            };
            assert_same(&searched(&recipe, 0..3, 3), &on_reference(&recipe, 0..3));
        }
    }
}

/// Three of these ten are found settled sooner than soups that did not live as long.
#[test]
fn the_longest_lived_are_chosen_by_their_lifespans() {
    let recipe = Recipe {
        symmetry: "D2_x".parse().unwrap(),
        ..recipe("B3678/S34678", 3)
    };
    let mut census = searched(&recipe, 0..100, 100).census;
    census.find_lifespans();
    let mut lifespans: Vec<u64> = census
        .records
        .longest
        .iter()
        .filter_map(|soup| soup.lifespan)
        .collect();
    lifespans.sort_unstable_by(|a, b| b.cmp(a));
    assert!(
        [166, 146, 143]
            .iter()
            .all(|known| lifespans[..10].contains(known)),
        "{lifespans:?}"
    );
}

/// The seeds end just before, in and after a block of the hash, and the numbers pass a power of ten and one of two.
#[test]
fn the_gpu_hashes_any_seed_and_number_as_the_host_does() {
    for (length, first) in [
        (0, 8),
        (53, 98),
        (62, (1 << 32) - 2),
        (130, Recipe::MAX_SOUPS - 4),
        (300, 0),
    ] {
        let recipe = Recipe {
            max_generations: 8,
            ..apgsearch(&"k".repeat(length), SoupSymmetry::NONE)
        };
        assert_same(
            &searched(&recipe, first..first + 4, 4),
            &on_host(&recipe, first..first + 4),
        );
    }
}

#[test]
fn a_seed_carries_into_its_upper_half_and_wraps() {
    let recipe = Recipe {
        max_generations: 8,
        ..recipe("Life", 1)
    };
    let first_seed = recipe.soup(0).seed;
    for boundary in [first_seed.next_multiple_of(1 << 32), Recipe::MAX_SOUPS] {
        let first = boundary - first_seed - 2;
        assert_same(
            &searched(&recipe, first..first + 4, 4),
            &on_host(&recipe, first..first + 4),
        );
    }
}
