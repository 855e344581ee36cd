//! Writing and then reading is the identity, in every format that accepts the pattern.

use dihedra_core::grid::{COORDINATE_LIMIT, Run, Size, Space};
use dihedra_core::pattern::Notes;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

fn notes() -> impl Strategy<Value = Notes> {
    let traps = vec![
        "Name: other",
        "CXRLE Pos=1,1",
        "x = 1, y = 1",
        "#R D3",
        "[M2]",
        "  indented",
        "",
        "`code`",
    ];
    let comment = prop_oneof![select(traps).prop_map(String::from), "[ -~é]{0,20}[!-~]"];
    let word = || prop::option::of("[!-~é]([ -~]{0,10}[!-~])?");
    (word(), word(), prop::collection::vec(comment, 0..4)).prop_map(|(name, author, comments)| Notes {
        name,
        author,
        comments,
    })
}

fn patterns() -> impl Strategy<Value = (Header, Cells)> {
    let rules = vec![
        "Life",
        "Life",
        "Life",
        "B2-a/S12",
        "B03/S",
        "345/2/4",
        "/2-a/256",
        "D3",
        "D8/B2/S",
        "Z16",
        "B2o/S2m34H",
        "MAPAAD//w",
        "B03/S/relative",
        "W30/plane",
        "Bosco",
        "R2,C9,S1,3-4,B2,NN",
        "LifeHistory",
        "B36/S23Super",
        "WireWorld",
        "Codd",
    ];
    let size = || (1..300_u64, 1..300_u64).prop_map(|(width, height)| Size::new(width, height));
    let edges = [
        "torus",
        "dead",
        "tube",
        "strip-sides",
        "torus-7",
        "klein+1",
        "klein-sides",
        "cross-surface",
    ];
    let space =
        (select(edges.to_vec()), size()).prop_map(|(edges, size)| Space::new(edges.parse().unwrap(), size));
    let space = prop_oneof![Just(None), space.prop_map(Some)];
    let offset = || {
        select(vec![
            0,
            -150,
            -299,
            5_000_000_000,
            -COORDINATE_LIMIT,
            COORDINATE_LIMIT - 300,
        ])
    };
    let runs = prop::collection::vec(
        (
            0..300_i64,
            0..300_i64,
            prop_oneof![1..4_u32, 1..200_u32],
            any::<u16>(),
        ),
        0..60,
    );
    let generation = prop_oneof![Just(0), any::<u64>()];
    (
        select(rules),
        space,
        (offset(), offset()),
        runs,
        generation,
        notes(),
    )
        .prop_map(|(rule, space, offset, runs, generation, notes)| {
            let rule: Rule = rule.parse().unwrap();
            let area = space.map(|space| space.between_edges(Size::new(300, 300).centred()));
            let corner = area.map_or(Point::new(offset.0, offset.1), |area| area.corner());
            let (width, height) = area.map_or((300, 300), |area| {
                (area.right - area.left, area.bottom - area.top)
            });
            let runs = runs.into_iter().map(|(x, y, len, state)| Run {
                x: corner.x + x % width,
                y: corner.y + y % height,
                len: len.min((width - x % width) as u32),
                state: (state % rule.states()) as u8,
            });
            (
                Header {
                    rule: Some(rule.clone()),
                    space,
                    generation,
                    notes,
                },
                Cells::from_unordered(runs.collect()),
            )
        })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn what_is_written_reads_back((header, mut cells) in patterns(), gzip in any::<bool>()) {
        for format in FORMATS {
            let mut file = Vec::new();
            let outcome = pattern::write(&Target { format, gzip }, &header, &mut cells, &mut file);
            let holds = match format {
                Format::Plaintext => header.rule == Some(Rule::LIFE) && header.space.is_none(),
                Format::Life106 => header.rule.clone().unwrap().states() == 2,
                _ => true,
            };
            if !holds {
                assert_refused(outcome, "cannot hold");
                continue;
            }
            outcome.unwrap();
            let mut back = read(file).unwrap_or_else(|error| panic!("{format:?}: {error}"));
            back.place(header.space.unwrap_or(Space::Infinite)).unwrap();
            back.header.rule.get_or_insert(Rule::LIFE);
            back.header.space.take_if(|space| *space == Space::Infinite);
            prop_assert_eq!(&back.header, &header, "{:?}", format);
            prop_assert_eq!(&back.cells, &cells, "{:?}", format);
        }
    }
}

/// Any characters at all, among the words that mean something to a reader.
fn any_text() -> impl Strategy<Value = String> {
    let traps = vec![
        "[Dihedra: the marks are kept]",
        "[Dihedra: the cells are relative to the background]",
        "Rule: D3",
        "rule = D3",
        "#CXRLE Pos=1,1 Gen=5",
        "@RULE Other",
        "import golly",
        "x = 1, y = 1",
        "[[ RULE D3 ]]",
        "[M2]",
        "#Life 1.05",
        "3o!",
        "```",
        "\"",
        "\\",
        "\n",
        "\0\0\0",
        "\u{7f}\u{7f}\u{7f}",
        "\u{200b}",
        "\u{a0}",
        "\u{202e}",
    ];
    let piece = prop_oneof![
        2 => select(traps).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_notes_read_back_and_change_nothing_else(
        name in any_text(),
        author in any_text(),
        comments in prop::collection::vec(any_text(), 0..3),
        rule in select(vec!["Life", "Life", "B03/S", "LifeHistory"]),
        rows in select(vec!["bo$2bo$3o!", "o!", "!"]),
    ) {
        let mut cells = read(format!("x = 0, y = 0\n{rows}")).unwrap().cells;
        let notes = Notes { name: Some(name), author: Some(author), comments };
        let header = Header { rule: rule.parse().ok(), notes, ..Header::default() };
        for format in FORMATS {
            let target = Target { format, gzip: false };
            if target.check(&header).is_err() {
                continue;
            }
            let mut file = Vec::new();
            pattern::write(&target, &header, &mut cells, &mut file).unwrap();
            let back = read(file).map_err(|error| TestCaseError::fail(format!("{format:?}: {error}")))?;
            let found = (back.header.rule.or(Some(Rule::LIFE)), back.header.generation, &back.cells);
            prop_assert_eq!(found, (header.rule.clone(), 0, &cells), "{:?}", format);
            // Only JSON holds every character. The lines of the others hold every one that can be seen.
            let seen = |notes: &Notes| -> String {
                let all = notes.name.iter().chain(&notes.author).chain(&notes.comments);
                all.flat_map(|text| text.chars()).filter(|c| c.is_ascii_graphic() || c.is_alphanumeric()).collect()
            };
            prop_assert_eq!(seen(&back.header.notes), seen(&header.notes), "{:?}", format);
            if format == Format::Json {
                prop_assert_eq!(&back.header.notes.name, &header.notes.name);
            }
        }
    }
}

#[test]
fn comments_that_could_not_be_read_back_are_not_written() {
    let mut header = Header::default();
    header.notes.comments = vec!["a\n".repeat(700_000)];
    let target = Target {
        format: Format::Rle,
        gzip: false,
    };
    assert_refused(
        pattern::write(&target, &header, &mut Cells::default(), &mut Vec::new()),
        "limit of 16 MiB",
    );
}

#[test]
fn opposite_corners_of_the_plane_fit_the_sparse_formats() {
    let (low, high) = (-COORDINATE_LIMIT, COORDINATE_LIMIT - 1);
    let mut cells: Cells = [(low, low), (high, low), (low, high), (high, high)]
        .map(|(x, y)| (Point::new(x, y), 1))
        .into_iter()
        .collect();
    for format in [Format::Rle, Format::Life106, Format::Macrocell, Format::Snapshot] {
        assert_eq!(
            read(written(format, &Header::default(), &cells)).unwrap().cells,
            cells,
            "{format:?}"
        );
    }
    for format in [Format::Plaintext, Format::Json, Format::Png] {
        let target = Target { format, gzip: false };
        assert_refused(
            pattern::write(&target, &Header::default(), &mut cells, &mut Vec::new()),
            "use .rle",
        );
    }
}

#[test]
fn rings_keep_their_length() {
    let cells = read("#CXRLE Pos=-4,0\nob2o!").unwrap().cells;
    for rule in ["W30", "XOR-2R"] {
        let header = Header {
            rule: rule.parse().ok(),
            space: Some(Space::Torus(Size::new(9, 1))),
            ..Header::default()
        };
        for format in FORMATS.into_iter().filter(|&format| format != Format::Plaintext) {
            let back = read(written(format, &header, &cells)).unwrap();
            assert_eq!((&back.header, &back.cells), (&header, &cells), "{format:?}");
        }
    }
}

#[test]
fn notes_cannot_add_lines_of_their_own() {
    let cells = read("bo$2bo$3o!").unwrap().cells;
    let trap = "a\nx = 1, y = 1, rule = D3\r#R D3\u{2028}9o!\n5 5\nOOOO";
    let notes = Notes {
        name: Some(trap.into()),
        author: Some(trap.into()),
        comments: vec![trap.into()],
    };
    for format in FORMATS {
        let back = read(written(
            format,
            &Header {
                notes: notes.clone(),
                ..Header::default()
            },
            &cells,
        ))
        .unwrap();
        assert_eq!(
            (back.header.rule.unwrap_or(Rule::LIFE), &back.cells),
            (Rule::LIFE, &cells),
            "{format:?}"
        );
    }
}

#[test]
fn rle_is_written_as_golly_writes_it() {
    let rewritten = |text: &str| {
        let pattern = read(text).unwrap();
        String::from_utf8(written(Format::Rle, &pattern.header, &pattern.cells)).unwrap()
    };
    for text in [
        "#CXRLE Pos=-3,2 Gen=9\n#N Name\n#C Words\nx = 13, y = 3, rule = B36/S23:P67,45\no2$12bo!\n".into(),
        "#CXRLE Pos=0,0 Gen=0\nx = 6, y = 1, rule = 345/2/256:T67,45\nA.2XpAyO!\n".into(),
        format!(
            "#CXRLE Pos=0,0 Gen=0\nx = 80, y = 1, rule = B3/S23\n{}o\n10bo!\n",
            "ob".repeat(34)
        ),
    ] {
        assert_eq!(rewritten(&text), text);
    }
}
