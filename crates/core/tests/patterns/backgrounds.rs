//! Whether the cells of a B0 file are true states, or relative to the background.

use dihedra_core::grid::{Size, Space};

use super::*;

/// Each as files spell it. The last is of range 1.
const RULES: [&str; 3] = ["B03/S23", "R2,C0,M1,S3..9,B0..4,NM", "R1,C0,M1,S3..4,B0..3,NM"];

#[track_caller]
fn is_relative(file: &str, notices: &[&str]) -> bool {
    assert_reads(file, "OO", notices)
        .header
        .rule
        .unwrap()
        .is_relative()
}

#[test]
fn a_bounded_file_is_read_as_in_golly() {
    for rule in RULES {
        for file in [
            format!("x = 2, y = 1, rule = {rule}:T8,8\n2o!"),
            format!("#CXRLE Pos=0,0\nx = 2, y = 1, rule = {rule}:P8,8\n2o!"),
            format!("#C Words\n#CXRLE Pos=0,0 Gen=4\nx = 2, y = 1, rule = {rule}:T8,8\n2o!"),
            format!("[M2] (golly 5.0)\n#R {rule}:T20,20\n**$\n4 0 0 0 1\n"),
            format!("#Life 1.05\n#R {rule}:T8,8\n#P 0 0\n**\n"),
            format!("#MCell 4.20\n#RULE {rule}\n#BOARD 8x8\n#WRAP 1\n#L 2A\n"),
        ] {
            assert!(is_relative(&file, &[]), "{file}");
        }
    }
}

#[test]
fn a_file_that_an_earlier_release_could_have_written_keeps_its_true_states() {
    for rule in RULES {
        for file in [
            format!("#CXRLE Pos=0,0 Gen=0\nx = 2, y = 1, rule = {rule}:T8,8\n2o!"),
            format!("[M2] (dihedra)\n#R {rule}:T20,20\n**$\n4 0 0 0 1\n"),
            format!("#Life 1.06\n#R {rule}:T8,8\n0 0\n1 0\n"),
        ] {
            assert!(!is_relative(&file, &["true states"]), "{file}");
            assert_notices(&read_with(&file, &under("B03/S23/relative")).unwrap(), &[], &file);
        }
    }
    for name in ["b0-torus.dihedra", "b0-torus.png"] {
        let saved = read(std::fs::read(fixture(name)).unwrap()).unwrap();
        assert_eq!(
            (drawn(&saved), saved.header.rule),
            ("OO".into(), "B03/S23".parse().ok())
        );
    }
}

#[test]
fn arrays_are_true_states() {
    for file in [
        r#"{"rule": "B03/S23", "edges": "torus", "size": [8, 8], "cells": [[1, 1]]}"#,
        "Rule: B03/S23:T8,8\n1,1,0\n0,0,0\n",
    ] {
        assert!(!is_relative(file, &[]), "{file}");
    }
}

#[test]
fn what_we_write_says_which_it_is() {
    let cells = read("2o!").unwrap().cells;
    for rule in RULES.map(|rule| rule.parse::<Rule>().unwrap()) {
        for rule in [rule.clone(), rule.relative()] {
            let header = Header {
                rule: Some(rule.clone()),
                space: Some(Space::Torus(Size::new(20, 20))),
                ..Header::default()
            };
            for format in FORMATS.into_iter().filter(|&format| format != Format::Plaintext) {
                let back = read(written(format, &header, &cells)).unwrap();
                assert_eq!(back.header, header, "{format:?}");
                assert_notices(&back, &[], &format!("{rule}, {format:?}"));
            }
        }
    }
}
