//! Bad files are refused with the place and the cause, and none can panic a reader.

use dihedra_core::error::ErrorKind;
use dihedra_core::grid::Space;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;

#[test]
fn a_mistake_is_named_with_its_line() {
    for (file, cause) in [
        ("", "sample: it is empty"),
        ("Wait for it\n...\nand then some\n", "no known format"),
        ("PK\x03\x04", "zip archive"),
        (
            "#C one\r\nx = 3, y = 3\r\nbo$\r\n2b?o!",
            "sample: line 4: `?` is not a count",
        ),
        (
            "x = 3, y = 3\nbo$2bo$3",
            "line 2: the file is cut short after the count 3",
        ),
        (
            "x = 3, y = 3\nbo$2b",
            "line 2: the file is cut short: it stops in row 2 of 3",
        ),
        ("x = 3, y = 3\n", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3o\nthanks", "line 3: `t` is not a count"),
        (
            "x = 0, y = 0\nbo$\nNot cells, these\n2bo$3o!",
            "line 3: there are words among the cells",
        ),
        (
            "x = 3, y = 3\nbo$2bo$\nsee next post\n3o!",
            "line 3: there are words among the cells",
        ),
        (".O.\n..O\nOOO  <- glider\n", "line 3: a space is not a cell"),
        ("OOO  <- the top\n.O.\n", "line 1: a space is not a cell"),
        ("Thank you all\n--\nBob\n", "no known format"),
        ("import os\n#\n#\nprint(1)\n", "no known format"),
        ("{\"live\": [[0,1],[1,2]]}", "not as x and y: state 2"),
        (
            "x = 1, y = 1\n4294967296o!",
            "line 2: the run is longer than the limit",
        ),
        (
            "x = 1, y = 1\n4611686018427387904bo!",
            "line 2: a coordinate is past the limit",
        ),
        (
            "x = 1, y = 1\n4611686018427387904$o!",
            "line 2: a coordinate is past the limit",
        ),
        (
            "#CXRLE Pos=9223372036854775807,0\no!",
            "line 1: a coordinate is past the limit",
        ),
        ("#CXRLE Gen=99999999999999999999\no!", "line 1: the generation"),
        (
            "x = 1, y = 1, rule = /2/256\nyP!",
            "state 256, where B2/S/C256 has 0 to 255",
        ),
        ("x = 1, y = 1, rule = Life:K0*,68\no!", "can have an endless side"),
        ("x = 1, y = 1, rule = Life:T30+7,20+1\no!", "only one pair"),
        ("x = 1, y = 1, rule = Life:C8*,8\no!", "only a Klein bottle"),
        ("x = 1, y = 1, rule = Life:S8,9\no!", "a sphere is square"),
        ("x = 1, y = 1, rule = W23\no!", "only on a ring"),
        (".O\n.?O\n", "line 2: `?` is not a cell"),
        ("O\n O\n", "line 2: this row is not indented like the first"),
        ("#Life 1.06\n1 2\n3\n", "line 3: expected an x and a y"),
        ("#Life 1.06\n1 2.5\n", "line 2: `2.5` is not a whole number"),
        (
            "[M2]\n*$\n4 0 0 0 2\n",
            "line 3: node 2 is used before it is defined",
        ),
        ("[M2]\n*$\n5 0 0 0 1\n", "line 3: node 1 is not of level 4"),
        ("[M2]\n........*$\n", "line 2: a leaf has a live cell outside"),
        ("[M2]\n*$\n4 0 0 0 1\n.*$\n", "cut short"),
        ("[M2]\n999 0 0 0 0\n", "level 999 is past the limit"),
        (
            "#MCell 4.20\n#GAME Vote for Life\n#RULE 4/6\n#L A\n",
            "line 2: the rule `4/6` is not supported",
        ),
        (
            "[[0,1,0],\n[2,0,0]]",
            "line 2: state 2, where B3/S23 has 0 to 1; the file names no rule",
        ),
        (
            "#C words\n{\"cells\": [[0,1],\n[1, 0 1]]}",
            "line 3, column 7: expected `,` or `]`",
        ),
        ("[[0,1],\n1]", "line 2: a matrix is a list of rows"),
        ("[[0,1],\n[1,-1\n]\n]", "line 2: `-1` is not a state"),
        (
            "{\"cells\": [[1]],\n\"top_left\": [1, 2, 3]}",
            "line 2: expected a list of two numbers",
        ),
        ("{\"cells\": [[1]], \"0\": [[1]]}", "only one matrix"),
        ("{\"name\": \"open", "line 1: the file is cut short"),
        (
            "{\"rule\": nonsense, \"cells\": [[1]]}",
            "line 1, column 11: expected value, so it is not valid JSON",
        ),
        (
            "{\"cells\": [[1]],\n\"edges\": none}",
            "line 2, column 11: expected value",
        ),
        (
            "{\"rule\": NaN, \"cells\": [[1]]}",
            "line 1, column 10: expected value",
        ),
        ("{'cells': [[1]]}", "line 1, column 2: key must be a string"),
        (
            "{\"rule\": \"D3\", \"cells\": [[1]],\n\"Rule\": null}",
            "line 2: the key `Rule` is given twice",
        ),
        ("[[null,1],[1,1]]", "line 1: `null` is not a state"),
        ("[[0,257]]", "state 257"),
        ("[[0,-1]]", "`-1` is not a state"),
        ("[[0,1],\n[1", "line 2: the file is cut short"),
        ("[[1]]\n[1]", "line 2: expected the end of the file"),
        ("[[1]],\n[1],\n[1]]", "line 1: expected the end of the file"),
        ("{\"5\": [1]}", "the object has no matrix"),
        (
            "{\"a\": [[1]],\n\"b\": [[1]]}",
            "line 2: there are matrices under both `a` and `b`",
        ),
        ("{\"board\": [[1],\n[-1]]}", "line 2: `-1` is not a state"),
        ("{\"frames\": [[[1]], [[1]]]}", "a matrix is a list of rows"),
        ("#Life 1.05\n#P 5\n**\n", "line 2: expected an x and a y"),
        (
            "Rule: Life on Mars\n.O\n..O\nOOO",
            "line 1: the rule `Life on Mars` is not supported",
        ),
        (
            "!Rule: Nonsense\n.O\n..O\nOOO",
            "line 1: the rule `Nonsense` is not supported",
        ),
        (
            "x = 1, y = 1, rule = Life++\no!",
            "the rule `Life++` is not supported",
        ),
        (
            "@RULE Drift\n@TABLE\n0,1,0,0,0,1\n1,1,0,0,0,0\n",
            "it is a rule table",
        ),
    ] {
        assert_refused(read(file), cause);
        assert_eq!(read(file).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn binary_data_and_a_programs_cut_file_are_never_taken_for_a_pattern() {
    let cells: Cells = (0..2000).map(|i| (Point::new(i % 100 * 2, i / 100), 1)).collect();
    for cells in [&cells, &Cells::default()] {
        for at in 0..8 {
            let mut snapshot = written(Format::Snapshot, &Header::default(), cells);
            snapshot[at] = b'x';
            assert_refused(read(snapshot), "no known format");
        }
    }
    let rle = String::from_utf8(written(Format::Rle, &Header::default(), &cells)).unwrap();
    assert_refused(read(&rle[..=rle.trim_end().rfind('\n').unwrap()]), "cut short");
}

#[test]
fn what_cannot_be_opened_is_named() {
    let open = |name| pattern::open(&fixture(name), &read_options());
    assert_refused(open("missing.rle"), "missing.rle: ");
    assert_refused(open("patterns"), "it is a folder");
}

#[test]
fn a_small_file_cannot_ask_for_too_much() {
    let solid: String = (4..=60)
        .map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3))
        .collect();
    assert_refused(read(format!("[M2]\n********$\n{solid}")), "too big");
    let distant: String = (4..=70)
        .map(|level| format!("{level} {} 0 0 0\n", level - 3))
        .collect();
    assert_refused(
        read(format!("[M2]\n*$\n{distant}")),
        "a coordinate is past the limit",
    );
    assert_refused(read(format!("{{\"a\": {}", "[".repeat(100_000))), "nesting");
    assert_refused(
        read(format!("{{\"a\": \"{}", "a".repeat(17 << 20))),
        "line 1: a string is longer",
    );
    assert_refused(
        read(format!("#C {}", "a".repeat(17 << 20))),
        "line 1: the line is longer",
    );
    assert_refused(
        read((0..4).fold(b"o!".to_vec(), |bytes, _| gzipped(&bytes))),
        "gzipped more times",
    );
    let padding = gzipped(&vec![b' '; 1 << 20]).repeat(300);
    // Empty members in front take the padding beyond the trial that catches the first file.
    for empty_members in [0, 50_000] {
        let file = [
            gzipped(b"x = 1, y = 1\no!"),
            gzipped(b"").repeat(empty_members),
            padding.clone(),
        ]
        .concat();
        assert_refused(read(file), "unpacks past the limit");
    }
}

#[test]
fn every_format_keeps_to_the_memory_it_is_given() {
    let cells: Cells = (0..2000).map(|i| (Point::new(i % 50 * 2, i / 50), 1)).collect();
    for format in FORMATS.into_iter().filter(|&format| format != Format::Snapshot) {
        let file = written(format, &Header::default(), &cells);
        let within = |memory| {
            read_with(
                &file,
                &ReadOptions {
                    memory,
                    ..read_options()
                },
            )
        };
        assert_refused(within(24_000), "too big");
        assert_eq!(within(48_000).unwrap().cells, cells);
    }
}

#[test]
fn damaged_gzip_is_noticed_even_after_the_last_cell() {
    let mut file = gzipped(b"x = 3, y = 3\nbo$2bo$3o!\n");
    assert_refused(read(&file[..file.len() - 3]), "gzip data is damaged or cut short");
    let sum = file.len() - 6;
    file[sum] ^= 1;
    assert_refused(read(file), "gzip data is damaged");
}

fn samples() -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = std::fs::read_dir(fixture("patterns"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let far = read("#N far\n#CXRLE Pos=4611686018427387900,-4611686018427387904 Gen=7\nbo$2bo$3o!").unwrap();
    let own = FORMATS.map(|format| written(format, &far.header, &far.cells));
    paths
        .iter()
        .map(|path| std::fs::read(path).unwrap())
        .chain(own.iter().cycle().take(42).cloned())
        .collect()
}

/// Whatever is accepted must also be safe to place and to write.
fn use_if_accepted(bytes: &[u8]) {
    if let Ok(mut pattern) = read_with(
        bytes,
        &ReadOptions {
            memory: 1 << 20,
            ..read_options()
        },
    ) {
        assert!(
            u16::from(pattern.cells.highest_state())
                < pattern.header.rule.clone().map_or(2, |rule| rule.states())
        );
        if pattern
            .place(pattern.header.space.unwrap_or(Space::Infinite))
            .is_ok()
        {
            assert_eq!(
                read(written(Format::Rle, &pattern.header, &pattern.cells))
                    .unwrap()
                    .cells,
                pattern.cells
            );
        }
    }
}

fn splinters() -> impl Strategy<Value = Vec<u8>> {
    let words = "4611686018427387903 9223372036854775807 -4611686018427387904 4294967295 0 - $ ! o p yO # #P = , \
                 :T [ ] \" é \u{1d11e} \n \r * ` [code]";
    let words: Vec<Vec<u8>> = words.split(' ').chain([" "]).map(Vec::from).collect();
    prop_oneof![3 => select(words), 1 => prop::collection::vec(any::<u8>(), 0..4)]
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn no_change_to_a_file_panics(
        mut bytes in select(samples()),
        changes in prop::collection::vec((any::<Index>(), 0..3_usize, splinters()), 1..4),
    ) {
        for (at, removed, added) in changes {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + removed).min(bytes.len()), added);
        }
        use_if_accepted(&bytes);
    }

    #[test]
    fn no_bytes_panic(
        start in select(vec!["", "x=1,y=1\n", "[M2]\n", "#Life 1.05\n", "#MCell\n#L ", "#.#\n", "0,1\n", "[[0 1]\n", "{'a':[[", "o!", "{\"0\":[", "!\n."]),
        parts in prop::collection::vec(splinters(), 0..12),
    ) {
        use_if_accepted(&[start.as_bytes(), &parts.concat()].concat());
    }
}

#[test]
fn a_rule_that_is_named_among_the_nodes_must_have_their_states() {
    assert_refused(
        read("[M2]\n#R 345/2/4\n1 0 3 0 0\n#R B3/S23\n2 0 0 0 1\n"),
        "line 4: state 3",
    );
}
