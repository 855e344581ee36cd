//! Files as people save and paste them.

use std::io::Read;

use dihedra_core::grid::{Size, Space};
use serde_json::{Map, Value, json};

use super::*;

fn expectations() -> Map<String, Value> {
    serde_json::from_slice(&std::fs::read(fixture("patterns/expected.json")).unwrap()).unwrap()
}

fn placed(mut pattern: Pattern) -> Result<Pattern> {
    pattern.place(pattern.header.space.unwrap_or(Space::Infinite))?;
    Ok(pattern)
}

fn check(name: &str, outcome: Result<Pattern>, expected: &Value) {
    let outcome = outcome.and_then(placed);
    if expected.get("refused").is_some() {
        let cause = match name.split('.').next().unwrap() {
            "unknown-rule" => "line 1: the rule `Banks-IX` is not supported",
            "too-big-for-torus" => "the 9x1 pattern does not fit the 4x4 torus",
            "state-out-of-range" => "line 2: state 7, where D3 has 0 to 5",
            "count-overflow" => "line 2: the run is longer than the limit",
            "not-a-pattern" => "no known format; Dihedra reads RLE, plaintext",
            _ => panic!("{name} has no expected message"),
        };
        return assert_refused(outcome, cause);
    }
    let pattern = outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
    let header = &pattern.header;
    let picture = drawn(&pattern);
    let found = json!({
        "rule": header.rule.clone().unwrap_or(Rule::LIFE).to_string(),
        "rows": picture.split_terminator('/').collect::<Vec<_>>(),
        "top_left": pattern.cells.bounds().map(|live| [live.left, live.top]),
        "generation": header.generation,
        "edges": header.space.map(|space| space.edges().to_string()),
        "size": header.space.and_then(Space::size).map(|size| [size.width, size.height]),
    });
    let notice = expected.get("notice").and_then(Value::as_str);
    assert_notices(&pattern, notice.as_slice(), name);
    for (key, value) in expected
        .as_object()
        .unwrap()
        .iter()
        .filter(|(key, _)| *key != "notice")
    {
        assert_eq!(&found[key], value, "{name}: {key}");
    }
}

#[test]
fn every_sample_reads_as_expected() {
    for (name, expected) in expectations() {
        let opened = pattern::open(&fixture(&format!("patterns/{name}")), &read_options());
        check(&name, opened.and_then(whole), &expected);
    }
}

type Change = fn(&str) -> String;
type Encoding = fn(&str) -> Vec<u8>;

#[test]
fn the_kinds_of_file_combine() {
    let pastes: [(&str, Change); 7] = [
        ("plain", str::to_owned),
        ("indented", |text| {
            text.lines().map(|line| format!("\t {line}  \n")).collect()
        }),
        ("hard spaces", |text| text.replace(' ', "\u{a0}")),
        ("fenced", |text| format!("```rle\n{}\n```\n", text.trim_end())),
        ("forum code", |text| {
            format!("[code]\n{}\n[/code]\n", text.trim_end())
        }),
        ("blank lines", |text| format!("\n \n{text}\n\n")),
        ("prose", |text| {
            format!("Both of these, 2 déjà vu:\n\n{text}\nboth found by accident, 3 moons ago!\n")
        }),
    ];
    let encodings: [(&str, Encoding); 4] = [
        ("marked UTF-8", |text| format!("\u{feff}{text}").into_bytes()),
        ("UTF-16", |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        }),
        ("big-endian UTF-16", |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        }),
        ("gzipped twice", |text| gzipped(&gzipped(text.as_bytes()))),
    ];
    for (name, expected) in expectations()
        .iter()
        .filter(|(_, expected)| expected.get("refused").is_none())
    {
        let Ok(text) = std::fs::read_to_string(fixture(&format!("patterns/{name}"))) else {
            continue;
        };
        let text = text
            .replace('\u{feff}', "")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        for (paste_name, paste) in pastes {
            for (encoding_name, encode) in encodings {
                for line_end in ["\n", "\r\n", "\r"] {
                    let name = format!("{name}, {paste_name}, {encoding_name}, {line_end:?}");
                    check(
                        &name,
                        read(encode(&paste(&text).replace('\n', line_end))),
                        expected,
                    );
                }
            }
        }
    }
}

#[test]
fn other_habits_give_the_same_glider() {
    for text in [
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
        "> x = 3, y = 3, rule = Life\n> bo$2bo$\n> 3o!",
        "[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]",
        "x = 3, y = 3, rule = B3/S23, skip = 10\nb o $ 2b o $\n#C a remark\n3o!",
        "x = 3, y = 3\nba$2bw$3k\n",
        "x = 30, y = 30\nbo$2bo$3o\n",
        "x = 3, y = 3\nbo$2bo$3o!\nx = 1, y = 1\no!",
        "`bo$2bo$3o!`",
        "bo$2bo$3o",
        ".x\n..x\nxxx\u{1a}",
        "#P 0 0\n.*\n..*\n***",
        "#Life 1.06\n1,0\n2\t1\n2 2\n1 2\n0 2\n0 2",
        "[[False, True], [False, False, True], [True, True, True],\n ]",
        "{\"0\": [[0, 1,], [0, 0, 1], [1, 1, 1],\n ], \"1\": null,}",
        "[[00, +1], [.0, 0., 1e0], [1, 1, 1]] as promised",
        r#"{"size": {"w": 3}, "rule": null, "name": "a \\\" ,] \\", "cells": [[0,1],[0,0,1],[1,1,1]]}"#,
        r#"{"cells": 5, "tags": [["a"], []], "data": {"at": [1, 1], "grid": [[], [0,1],[0,0,1],[1,1,1]]}}"#,
        r##"{" CELLS ": [[".", "#"], [".", ".", "#"], ["#", "#", "#"]], "Edges": "Infinite"}"##,
        "[[0,1.0,0],[false,false,true],[1,\"1\",1]]",
        "{\"1\": [[1]], \"more\": {\"a\": [null, \"]\"]}, \"0\": [[0,1],[0,0,1],[1,1,1]]}",
    ] {
        let pattern = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(drawn(&pattern), GLIDER, "{text}");
    }
}

#[test]
fn a_rule_is_found_wherever_it_is_named() {
    for text in [
        "Try this: x = 3, y = 3, rule = B36/S23:T8,8\nbo$2bo$3o!",
        "rule = B36/S23:T8,8\nbo$2bo$3o!",
        "y = 3, x = 3, rule = B36/S23:T8,8\nbo$2bo$3o!",
        "x = 3, y = 3, rule: HighLife:T8,8\nbo$2bo$3o!",
        "x = 3, y = 3, rule B36/S23:T8,8\nbo$2bo$3o!",
        "x = 3, y = 3, rules = B36/S23:T8,8\nbo$2bo$3o!",
        "Not in rule = Life, but here:\nx = 3, y = 3, rule = B36/S23:T8,8\nbo$2bo$3o!",
        "!Rule: B36/S23:T8,8\n!Rules: be kind\n.O\n..O\nOOO",
        "# rule = B36/S23:T8,8\n0 1 0\n0 0 1\n1 1 1",
        "#Life 1.05\n#R23/36:T8,8\n.*\n..*\n***",
        "{\"Rule\": \"B36/S23\", \"size\": [8, 8], \"cells\": [[0,1],[0,0,1],[1,1,1]]}",
    ] {
        let pattern = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let expected = (
            "B36/S23".parse().ok(),
            Some(Space::Torus(Size::new(8, 8))),
            GLIDER,
        );
        assert_eq!(
            (
                pattern.header.rule.clone(),
                pattern.header.space,
                &*drawn(&pattern)
            ),
            expected,
            "{text}"
        );
    }
    let mut header = Header::default();
    header.notes.comments = vec!["Rule: B36/S23".into()];
    let again = read(written(Format::Plaintext, &header, &read("o!").unwrap().cells))
        .unwrap()
        .header;
    assert_eq!((again.rule, again.notes), (None, header.notes));
}

/// Hands over a byte at a time, as a slow pipe can.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(1);
        self.0.read(&mut buffer[..length])
    }
}

#[test]
fn nothing_is_lost_where_buffers_meet() {
    let comments = vec!["é𝄞é".to_owned(); 12_000];
    let cells: Cells = (0..30_000)
        .map(|i| (Point::new(i % 300 * 13, i / 300), (i % 255 + 1) as u8))
        .collect();
    let mut header = Header {
        rule: "/2/256".parse().ok(),
        ..Header::default()
    };
    header.notes.comments = comments;
    let text = String::from_utf8(written(Format::Rle, &header, &cells)).unwrap();
    let (head, body) = text.split_once("256\n").unwrap();
    for padding in 0..4 {
        let text =
            format!("{}{head}256\n{}", " ".repeat(padding), body.replace('\n', "")).replace('\n', "\r\n");
        for bytes in [
            text.clone().into_bytes(),
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
        ] {
            let opened = pattern::read(Trickle(Cursor::new(bytes)), "pipe", &read_options());
            let pattern = whole(opened.unwrap()).unwrap();
            assert!(pattern.header == header && pattern.cells == cells);
        }
    }
}

#[test]
fn json_loses_nothing_where_buffers_meet() {
    let name = "é\",]".repeat(30_000);
    let rows = format!("[10, 0,true, {}],\n", " ".repeat(700)).repeat(300);
    let text = format!(
        "{{\"name\": {}, \"rule\": \"/2/11\", \"cells\": [{rows}]}}",
        json!(name)
    );
    let pattern = read(text).unwrap();
    let cells = (0..300).flat_map(|y| [(Point::new(0, y), 10), (Point::new(2, y), 1)]);
    assert!(pattern.cells == cells.collect() && pattern.header.notes.name == Some(name));
}

#[test]
fn no_encoding_is_guessed() {
    let latin = b"#N caf\xe9 caf\xc3\xa9\no!\n";
    let pattern = read(latin).unwrap();
    assert_notices(&pattern, &["save the file as UTF-8"], "Latin-1");
    assert_eq!(pattern.header.notes.name.unwrap(), "caf\u{fffd} café");
    let text = "x = 3, y = 3\nbo$2bo$3o!";
    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked_utf_32 = format!("\u{feff}{text}")
        .chars()
        .flat_map(|c| u32::from(c).to_le_bytes())
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let several = |bytes: &[u8]| {
        std::fs::write(folder.path().join("starts"), bytes).unwrap();
        pattern::open_several(&folder.path().join("starts"), &read_options())
    };
    for bytes in [
        unmarked.clone(),
        marked_utf_32,
        b"x = 3, y = 3\nbo$2bo$\xa03o!".to_vec(),
    ] {
        assert_refused(read(&bytes), "save the file as UTF-8");
        assert!(several(&bytes).is_err());
    }
    assert_notices(
        &several(latin).unwrap()[0].1,
        &["save the file as UTF-8"],
        "several",
    );
    let marked = [&[0xff, 0xfe], &unmarked[..]].concat();
    assert_eq!(drawn(&several(&marked).unwrap()[0].1), GLIDER);

    let table = [table_text("Latin", 2).as_bytes(), b"# caf\xe9"].concat();
    std::fs::write(folder.path().join("Latin.rule"), table).unwrap();
    let options = ReadOptions {
        folder: Some(folder.path()),
        ..read_options()
    };
    let pattern = read_with("x = 1, y = 1, rule = Latin\nA!", &options).unwrap();
    assert_notices(
        &pattern,
        &["the table Latin: bytes that are not UTF-8"],
        "a table",
    );
}

#[test]
fn notes_are_read_from_every_text_format() {
    for text in [
        "#N Glider\n#O Guy\n#C one\nx = 1, y = 1\no!\n#C  two",
        "!Name: Glider\n!Author: Guy\n!one\n!  two\nO",
        "#Life 1.05\n#N Glider\n#O Guy\n#D one\n#D  two\n#N\n*",
    ] {
        let notes = read(text).unwrap().header.notes;
        assert_eq!(
            (notes.name.as_deref(), notes.author.as_deref()),
            (Some("Glider"), Some("Guy"))
        );
        assert_eq!(notes.comments, ["one", " two"]);
    }
}

#[test]
fn options_replace_what_is_not_supported() {
    let file = "x = 2, y = 1, rule = Banks-IX:K8*,8*\nAE!";
    assert_refused(read_with(file, &under("D3")), "only one pair");
    let pattern = read_with(
        file,
        &ReadOptions {
            ignore_edges: true,
            ..under("D3")
        },
    )
    .unwrap();
    assert_eq!(
        (
            pattern.header.rule.clone(),
            pattern.header.space,
            &*drawn(&pattern)
        ),
        (Some(Rule::D3), Some(Space::Torus(Size::new(8, 8))), "15")
    );
    assert_refused(
        read_with("x = 1, y = 1, rule = D3\nE!", &under("Life")),
        "state 5, where B3/S23 has 0 to 1",
    );
}

#[test]
fn a_pattern_is_placed_by_its_position_or_its_stated_size() {
    let torus = |side| Space::Torus(Size::new(side, side));
    for (file, space, expected) in [
        ("x = 3, y = 3\nbo$2bo$3o!", Space::Infinite, (0, 0)),
        ("x = 8, y = 6\nbo$2bo$3o!", torus(8), (-4, -3)),
        ("x = 0, y = 0\nbo$2bo$3o!", torus(8), (-1, -1)),
        ("x = 99, y = 99\n40$40bo$41bo$39b3o!", torus(3), (-1, -1)),
        ("x = 1, y = 1\nbo$2bo$3o!", torus(3), (-1, -1)),
        ("[[1,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]", torus(4), (-2, -2)),
        ("#CXRLE Pos=1,-4\nx = 3, y = 3\nbo$2bo$3o!", torus(8), (1, -4)),
        ("x = 3, y = 3\n#CXRLE Pos=1,-4\nbo$2bo$3o!", torus(8), (1, -4)),
    ] {
        let mut pattern = read(file).unwrap();
        // Placing twice must not move it twice.
        pattern.place(space).and_then(|()| pattern.place(space)).unwrap();
        assert_eq!(corner(&pattern), Point::new(expected.0, expected.1), "{file}");
    }
    let mut astray = read("#CXRLE Pos=2,0\nx = 3, y = 1\n3o!").unwrap();
    assert_refused(
        astray.place(torus(8)),
        "3x1 pattern does not fit the 8x8 torus: its top-left cell is at (2, 0)",
    );
}

#[test]
fn an_elementary_rule_is_a_ring_only_on_one_whichever_way_the_edges_are_given() {
    for (size, expected) in [("[9, 1]", "W30"), ("[9, 12]", "W30/plane")] {
        let json = format!(r#"{{"rule": "W30", "size": {size}, "cells": [[1]]}}"#);
        assert_eq!(read(json).unwrap().header.rule, expected.parse().ok());
    }
}

#[test]
fn an_apgcode_is_read_wherever_a_pattern_is() {
    const SHIP: &str = "OOO/..O/.O.";
    for text in [
        "xq4_153",
        "#N Glider\n  xq4_153\r\n",
        "Try this one:\n`xq4_153`\nIt flies.",
    ] {
        assert_reads(text, SHIP, &[]);
    }
    assert_reads("xq4_153\nxs4_33", SHIP, &["a second pattern, from line 2"]);
    assert_reads("xq4_153\n.O\n..O\nOOO", GLIDER, &[]);
    assert_reads("Rule: D3\nxs4_31_02", "11/12", &[]);
    assert_refused(
        read("#C two states\nxs4_31_02"),
        "line 2: `xs4_31_02` is not an apgcode of B3/S23",
    );
    let small = ReadOptions {
        memory: 1000,
        ..read_options()
    };
    assert_refused(read_with(format!("xs1_{}", "l0".repeat(99)), &small), "too big");

    let by_name = pattern::open(Path::new("xq4_153"), &read_options());
    assert_eq!(drawn(&by_name.and_then(whole).unwrap()), SHIP);
    let several = |path: &Path| {
        let patterns = pattern::open_several(path, &read_options()).unwrap();
        patterns
            .iter()
            .map(|(_, pattern)| drawn(pattern))
            .collect::<Vec<_>>()
    };
    assert_eq!(several(Path::new("xq4_153")), [SHIP]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        "xq4_153, xs4_33 a block\n#C xp2_7\nx = 1, y = 1\no\nxp2_7\nbo$2bo$3o!",
    )
    .unwrap();
    assert_eq!(several(file.path()), [SHIP, "OO/OO", "O", "O/O/O", GLIDER]);
}
