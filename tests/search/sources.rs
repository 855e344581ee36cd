//! apgsearch's soups, symmetric soups, and the user's own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use dihedra::search::{ApgsearchSoups, Source};
use dihedra_core::engine::{Engine, cells};
use dihedra_core::grid::{Cells, Point, Size, Soup, Space};
use serde_json::{Value, json};
use tempfile::tempdir;

use super::command::{dihedra, json_of, succeeded};
use super::*;
use crate::repository::repository;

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
    assert_same(
        &searched(&recipe, 0..3, 3),
        &finish(&recipe, search(&Backend::reference(), &recipe, 0..3, 3)),
    );
}

#[test]
fn a_census_keeps_the_soups_that_it_counted_and_mixes_with_no_others() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let [old, new] = ["census-2-transposed.json", "census-3.json"].map(|name| {
        fs::copy(repository(&format!("tests/fixtures/{name}")), folder.join(name)).unwrap();
        let saved = Census::open(&folder.join(name)).unwrap();
        let mut found = finish(
            &saved.recipe,
            search(&Backend::reference(), &saved.recipe, 0..2, 2),
        )
        .census;
        found.find_lifespans();
        assert_eq!(saved, Census { planned: 2, ..found });
        assert_eq!(Census::from_json(saved.to_json()).unwrap(), saved);
        name
    });
    let search = "search --apgsearch l_abc --symmetry C2_2 --soups 2 --max-gens 2000 --engine reference";
    succeeded(&mut dihedra(folder, &format!("{search} --checkpoint {new}")));
    for command in [
        format!("{search} --checkpoint {old}"),
        format!("search --merge {old} {new}"),
    ] {
        let output = dihedra(folder, &command).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && errors.contains("an earlier release's soups"),
            "{errors}"
        );
    }
}

#[test]
fn a_search_goes_by_the_live_cells() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let search = |flags: &str| {
        let census = json_of(folder, &format!("search --engine reference --json {flags}"));
        json!([census["rule"], census["objects"]])
    };
    let eater = fs::read_to_string(repository("tests/fixtures/runs/marks.rle")).unwrap();
    let starts =
        format!("{eater}x = 2, y = 2, rule = Life\n2o$2o!\nx = 5, y = 2, rule = LifeSuper\n2I2.F$2A!");
    fs::write(folder.join("starts.rle"), starts).unwrap();
    for rule in ["", " --rule LifeSuper", " --rule B3/S23"] {
        assert_eq!(
            search(&format!("--soups-from starts.rle{rule}")),
            json!(["B3/S23", {"xs4_33": 2, "xs7_178c": 1}])
        );
    }
    let seeded = "--soups 2 --seed 1 --size 6";
    assert_eq!(search(&format!("{seeded} --rule LifeHistory")), search(seeded));

    fs::write(
        folder.join("walled.rle"),
        "x = 3, y = 2, rule = LifeHistory\n2AF$2A!",
    )
    .unwrap();
    let output = dihedra(folder, "search --soups-from walled.rle")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("boundary cells")
    );
}

#[test]
fn every_engine_makes_the_same_symmetric_soups() {
    let rule: Rule = "D3".parse().unwrap();
    let size = Size::new(150, 37);
    let mut engines =
        [on_gpu(), Backend::reference()].map(|backend| backend.create(&rule, Space::Dead(size)).unwrap());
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
            assert_same(
                &searched(&recipe, 0..3, 3),
                &finish(&recipe, search(&Backend::reference(), &recipe, 0..3, 3)),
            );
        }
    }
}

#[test]
fn run_reproduces_a_symmetric_soup_and_one_of_apgsearchs() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let search = "search --soups 1 --symmetry d4_+2 --max-gens 2^12";
    let own = &json_of(folder, &format!("{search} --seed 5 --json"))["largest_populations"][0];
    let run = format!(
        "run --edges infinite --size 32x31 --symmetry D4_+2 --soup {} --gens {} --json",
        own["soup"], own["generation"]
    );
    assert_eq!(json_of(folder, &run)["population"], own["population"]);

    let record = &json_of(folder, &format!("{search} --apgsearch k_x --json"))["longest_lived"][0];
    let rle = succeeded(&mut dihedra(
        folder,
        &format!("{search} --apgsearch k_x --show-soup 0"),
    ))
    .stdout;
    fs::write(folder.join("soup.rle"), rle).unwrap();
    assert_eq!(
        json_of(folder, "identify soup.rle --json")["lifespan"],
        record["lifespan"].as_u64().unwrap()
    );
}

const STARTS: &str = "#N R-pentomino! It lasts.\r\nx = 3, y = 3, rule = B3/S23\r\nb2o$2o$bo!\r\n\r\n\
    2o$2o! 3o!\nx = 2, y = 1\n2o\nx = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\n\
    2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!\n#C The end.\n";

#[test]
fn the_users_own_starts_are_searched_and_a_gun_among_them_is_reported() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("starts.rle"), STARTS).unwrap();
    let search = "search --soups-from starts.rle --max-gens 3000";
    let text = succeeded(&mut dihedra(folder, &format!("{search} --out whole.json"))).stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(
        text.contains("5 soups of B3/S23") && text.contains("1103"),
        "{text}"
    );
    let census = json_of(folder, "search --merge whole.json --json");
    assert_eq!(
        census["linear_growth"],
        json!([{ "period": 30, "cells": 5, "count": 1, "index": 4, "soup": null }])
    );
    let counts: BTreeMap<String, u64> = serde_json::from_value(census["objects"].clone()).unwrap();
    // The R-pentomino leaves 8 blocks, and the gun's two stand clear of the rest when it is given up.
    assert_eq!([counts["xs4_33"], counts["xp2_7"]], [11, 5]);

    for shard in [1, 2] {
        succeeded(&mut dihedra(
            folder,
            &format!("{search} --shard {shard}/2 --checkpoint {shard}.json"),
        ));
    }
    assert_eq!(json_of(folder, "search --merge 1.json 2.json --json"), census);
    for (starts, flags, message) in [
        (
            STARTS.replace("3o!", "4o!"),
            " --checkpoint 1.json",
            "another search",
        ),
        (
            STARTS.replace("y = 1", "y = 1, rule = B36/S23"),
            "",
            "pattern 4 (from line 6): it is for B36/S23",
        ),
        (
            STARTS.replace("3o!", "2000o!"),
            "",
            "pattern 3 (from line 5): it spans 2000x1",
        ),
        (STARTS.to_owned(), " --soups 6", "it has 5 patterns"),
        ("#C nothing\n".to_owned(), "", "it has no pattern"),
        ("[M2]\n*$\n4 1 0 0 0\n".to_owned(), "", "it is a macrocell"),
        (
            format!("o!\n{}!", "bo".repeat(9 << 20)),
            "",
            "line 2: the pattern is longer",
        ),
    ] {
        fs::write(folder.join("starts.rle"), starts).unwrap();
        let output = dihedra(folder, &format!("{search}{flags}")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains(message),
            "{said}"
        );
    }
}

/// The soups that a search prints, up to the first that it refuses.
fn shown_soups(folder: &Path, source: &str) -> Vec<Vec<u8>> {
    let show = |number| {
        dihedra(folder, &format!("search {source} --show-soup {number}"))
            .output()
            .unwrap()
    };
    let shown = (0..9).map(show).take_while(|output| output.status.success());
    shown.map(|output| output.stdout).collect()
}

#[test]
fn remarks_between_starts_change_none_of_them() {
    let folder = tempdir().unwrap();
    let soups = |text: &[u8]| {
        fs::write(folder.path().join("starts"), text).unwrap();
        shown_soups(folder.path(), "--soups-from starts")
    };
    let clean = b"3o!\nbo$2bo$3o!\n";
    let expected = soups(clean);
    assert_eq!(expected.len(), 2);
    for text in [
        "3o! 2\nbo$2bo$3o!",
        "3o!bo$2b\ro$3o!!",
        "x = 3, y = 1\n3o!#CXRLE Pos=1,1\nx = 3, y = 3\nbo$2bo$3o!#C The end!",
        "x = 3, y = 1\n3o!x = 3, y = 3\nbo$2bo$3o\n!",
        "Two starts:\n3o! blinker\nFound by Bob in 1970!\nB\n\nbo$2bo$3o! R-pentomino? No!\n",
    ] {
        assert!(soups(text.as_bytes()) == expected, "{text:?}");
    }
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(clean).unwrap();
    assert!(soups(&packed.finish().unwrap()) == expected);
    for mistyped in ["3o!\n3k!\n2o!", "3o!\nbo$2k o$3o!", "!Name: blinker\nOOO\n"] {
        assert!(soups(mistyped.as_bytes()).is_empty(), "{mistyped:?}");
    }
}

#[test]
fn a_soup_is_shown_by_what_the_report_prints() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let printed = |source: &str, flags: &str| succeeded(dihedra(folder, flags).arg(source)).stdout;
    let search = "search --soups 3 --engine reference --size 5";
    let record = &json_of(folder, &format!("{search} --seed 1 --json"))["longest_lived"][0];
    let [by_seed, by_number] =
        ["soup", "index"].map(|name| printed("--seed=1", &format!("{search} --show-soup {}", record[name])));
    assert_eq!(by_seed, by_number);

    for seed in ["k_a b'c", "-\"\\"] {
        let source = format!("--apgsearch={seed}");
        let report = printed(&source, "search --soups 1 --engine reference --max-gens 400");
        let report = String::from_utf8(report).unwrap();
        let (_, command) = report.split_once("To draw one: dihedra ").expect(&report);
        let words = shlex::split(command.split_once(" SOUP |").unwrap().0).unwrap();
        let pasted = succeeded(dihedra(folder, &words[0]).args(&words[1..]).arg("0")).stdout;
        assert_eq!(pasted, printed(&source, "search --show-soup 0"), "{command}");
    }
}

/// Two of these ten are found settled sooner than soups that did not live as long.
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
        lifespans[..10].contains(&146) && lifespans[..10].contains(&143),
        "{lifespans:?}"
    );
}

#[test]
fn a_census_of_version_2_opens_and_is_found_again() {
    let saved = Census::open(&repository("tests/fixtures/census-2.json")).unwrap();
    let mut found = searched(&saved.recipe, 0..20, 8).census;
    found.find_lifespans();
    assert_eq!(saved, Census { planned: 20, ..found });
}

#[cfg(unix)]
#[test]
fn the_command_that_draws_a_soup_finds_the_users_table_and_file() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    std::fs::create_dir(folder.join("my rules")).unwrap();
    // Nothing ever changes, so each cell is a still life.
    let table = "@RULE Still\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n2,2,2,2,2,1\n";
    std::fs::write(folder.join("my rules/Still.rule"), table).unwrap();
    std::fs::write(folder.join("my starts.rle"), "2A$2A!\n").unwrap();
    let shell = |line: &str| {
        let line = line.replace("dihedra ", "\"$0\" ");
        let mut command = std::process::Command::new("sh");
        command
            .current_dir(folder)
            .args(["-c", &line, crate::process::DIHEDRA]);
        String::from_utf8(succeeded(&mut command).stdout).unwrap()
    };
    for flags in [
        "--rule 'my rules/Still.rule' --seed 1 --size 4 --soups 1 --out census.json",
        "--rule Still --rules 'my rules' --apgsearch a --soups 1",
        "--rule Still --rules 'my rules' --soups-from 'my starts.rle'",
        "--merge census.json",
    ] {
        let report = shell(&format!("dihedra search {flags} --engine reference"));
        let command = report
            .split_once("To draw one: ")
            .expect(&report)
            .1
            .lines()
            .next()
            .unwrap();
        let command = command
            .replace("SOUP", "0")
            .replace("GENS", "0")
            .replace("found.png", "-");
        assert!(
            shell(&format!("{command} --engine reference")).contains("@RULE Still"),
            "{command}"
        );
    }
}

#[test]
fn a_rule_in_the_words_before_the_starts_is_theirs() {
    let folder = tempdir().unwrap();
    for text in [
        "rule = B36/S23\nxp2_7\nxs4_33\n",
        "Some starts.\nRule: HighLife\n3o!\n2o$2o!\n",
    ] {
        std::fs::write(folder.path().join("starts.txt"), text).unwrap();
        let census = json_of(
            folder.path(),
            "search --soups-from starts.txt --engine reference --json",
        );
        assert_eq!(
            (&census["rule"], &census["soups"]),
            (&"B36/S23".into(), &2.into()),
            "{text}"
        );
    }
}
