//! `dihedra search` on apgsearch's soups, symmetric soups, and the user's own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;
use tempfile::tempdir;

use super::command::{dihedra, json_of, succeeded};
use crate::repository::repository;

#[test]
fn a_census_keeps_the_soups_that_it_counted_and_mixes_with_no_others() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let [old, new] = ["census-2-transposed.json", "census-3.json"].map(|name| {
        fs::copy(repository(&format!("tests/fixtures/{name}")), folder.join(name)).unwrap();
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
