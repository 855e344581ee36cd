//! Grids of cells as people and their programs print them, and the words above them.

use super::*;

const PRINTS: [&str; 25] = [
    ".O.\n..O\nOOO\n",
    ".#.\n..#\n###\n",
    ".#\n..#\n###",
    "-x-\n--x\nxxx\n",
    "□■□\n□□■\n■■■\n",
    ". * .\n. . *\n* * *\n",
    ". # .\n. . #\n# # #\n",
    "010\n001\n111\n",
    ".1.\n..1\n111\n",
    "0 1 0\n0 0 1\n1 1 1\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    "0; 1; 0\n0; 0; 1\n1; 1; 1\n",
    "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
    ",1,\n,,1\n1,1,1\n",
    "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n",
    "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE\n",
    "0.000e+00 1.000e+00 0.000e+00\n0.000e+00 0.000e+00 1.000e+00\n1.000e+00 1.000e+00 1.000e+00\n",
    "[[0 1 0]\n [0 0 1]\n [1 1 1]]\n",
    "[[0. 1.\n  0.]\n [0. 0.\n  1.]\n [1. 1.\n  1.]]\n",
    "[[False  True False]\n [False False  True]\n [ True  True  True]]\n",
    "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)\n",
    "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n",
    "Out[3]: array([[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]])\n",
    "Generation 0: [[0 1 0]\n [0 0 1]\n [1 1 1]]\n",
    "grid = [\n    [0, 1, 0],\n    [0, 0, 1],\n    [1, 1, 1],\n]\n",
];

#[test]
fn every_print_gives_the_same_glider() {
    for print in PRINTS {
        assert_reads(print, GLIDER, &[]);
        assert_reads(&format!("# A glider\n{print}\n\nThat is all.\n"), GLIDER, &[]);
    }
}

#[test]
fn words_above_never_change_the_cells() {
    let words = [
        "(p4)",
        "=====",
        "so!",
        "Look:",
        "[1]",
        "[1] Gardner",
        "c/4",
        "It costs $5",
        "B3/S23",
        "[[ X 10 ]]",
        "see [[1970 in science]]",
        "{glider} and others",
        "2 gliders",
        "GLIDER",
        "1970.",
        "2024-01-05",
    ];
    // Above some grids these could be rows, and are refused.
    let lookalikes = [
        "1970",
        "---",
        "OK.",
        "too.",
        "x",
        "*",
        "3x3",
        "*** Glider ***",
        "Oxo",
        "2, 3",
        "o.O",
        "...",
    ];
    for print in PRINTS {
        for last in words.into_iter().chain(lookalikes) {
            for gap in [
                "", "
",
            ] {
                let text = format!(
                    "A small ship, known since
  {last}
{gap}{print}"
                );
                let is_number_above_digits = last.starts_with(char::is_numeric)
                    && ["010", ".1."].contains(&&print[..print.floor_char_boundary(3)]);
                match read(&text) {
                    Ok(pattern) => assert_eq!(drawn(&pattern), GLIDER, "{text:?}"),
                    Err(error) => assert!(
                        (lookalikes.contains(&last) || is_number_above_digits)
                            && error.to_string().contains("line "),
                        "{text:?}: {error}"
                    ),
                }
            }
        }
    }
}

#[test]
fn a_diagram_starts_at_its_first_row_and_ends_at_its_last() {
    for (text, rows) in [
        ("1970.\n.*.\n..*\n***\n", GLIDER),
        ("3 3\n.#.\n..#\n###\n", GLIDER),
        ("O\n\nO\n", "O/./O"),
        ("Two cells here\n.O\n\n.O\n", "O/./O"),
        ("\t.O.\n\t..O\n\tOOO\n1-9 |\n", GLIDER),
        ("0,1,0\n\n0,0,1\n\n1,1,1\n", GLIDER),
        ("Title\n-----\n\nSome words\n.O\n..O\nOOO\n", GLIDER),
        ("Rule: Life\n\n00111\n", "OOO"),
    ] {
        assert_reads(text, rows, &[]);
    }
    let lower = read("Some words\n...\n\n.O.\n").unwrap();
    assert_eq!(corner(&lower), Point::new(1, 2));
}

#[test]
fn a_tables_numbered_columns_and_rows_are_no_cells() {
    assert_reads("0,1,2\n0,1,0\n0,0,1\n1,1,1\n", GLIDER, &["line 1"]);
    assert_reads(",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n", GLIDER, &[]);
    assert_eq!(
        drawn(&read_with("0,1,2\n2,1,0\n", &under("/2/3")).unwrap()),
        ".12/21."
    );
}

#[test]
fn a_line_of_hashes_is_a_row_only_among_rows_drawn_so() {
    for (text, rows) in [
        ("###\n#.#\n", "OOO/O.O"),
        ("##\n##\n", "OO/OO"),
        ("#\n#\n#\n", "O/O/O"),
        ("#N Cup\n#.#\n###\n", "O.O/OOO"),
        ("###\n.O\n..O\nOOO\n", GLIDER),
        ("#\n#\nbo$2bo$3o!", GLIDER),
        ("#\n#\no!", "O"),
        ("#.#\n###\nx = 3, y = 3\nbo$2bo$3o!", GLIDER),
        ("###\n###\n[[0,1],[0,0,1],[1,1,1]]", GLIDER),
        ("#Life 1.05\n#\n#P 0 0\n###\n#.#\n", "OOO/O.O"),
        ("#Life 1.05\n#P 0 0\n**\n###\n**\n", "OO/OO"),
        ("#Life 1.06\n###\n-1 -1\n", "O"),
        ("#P 0 0\n#\n##\n##\n#P 3 0\n#\n", "O..O/OO../OO.."),
    ] {
        assert_reads(text, rows, &[]);
    }
}

#[test]
fn a_diagram_longer_than_the_search_loses_no_row() {
    let comments = "# words\n".repeat(40_000);
    for row in ["#####\n", "#...#\n"] {
        let pattern = read(format!("{comments}{}", row.repeat(60_000))).unwrap();
        assert_eq!(pattern.cells.bounds().unwrap().size().height, 60_000, "{row}");
    }
}

#[test]
fn a_block_keeps_its_offset_however_that_is_spaced() {
    for line in [
        "#P -9 -2",
        "#P-9 -2",
        "#P-9-2",
        "#P\t-9,-2",
        "#p -9 -2",
        "#P -9 -2 the eater",
    ] {
        for start in ["#Life 1.05\n", ""] {
            let pattern = assert_reads(&format!("{start}{line}\n**\n**\n"), "OO/OO", &[]);
            assert_eq!(
                (corner(&pattern), pattern.positioned),
                (Point::new(-9, -2), true),
                "{line}"
            );
        }
    }
}

#[test]
fn a_mistake_in_a_diagram_is_named_and_never_skipped() {
    for (text, cause) in [
        ("Some words\n.O?.\n..O.\nOOO.\n", "line 2: `?` is not a cell"),
        (".#.\n#.?\n###\n", "line 2: `?` is not a cell"),
        ("#..A\n.##.\n.##.\n", "line 1: `A` is not a cell"),
        ("#.#\n#A#\n###\n", "line 2: `A` is not a cell"),
        (
            "#####\n# Cup\n#####\n#.#\n###\n",
            "line 2: among rows that are drawn with `#`, this could be a comment",
        ),
        (
            "#Life 1.05\n#D A glider\n#\n.#.\n..#\n###\n",
            "line 4: rows that are drawn with `#` need a line such as `#P 0 0`",
        ),
        ("O\n\n*\n", "line 3: both `O` and `*` stand for a live cell"),
        (
            "Title\n---\n.O.\n",
            "line 3: both `-` and `.` stand for a dead cell",
        ),
        (
            "The block\n  **\n\n.*.\n..*\n***",
            "line 4: this row is not indented like the first",
        ),
        (
            "3 3\n0 1 0\n0 0 1\n1 1 1\n",
            "line 2: this row has 3 cells, and the first has 2",
        ),
        (
            "0,1,0\n0,0,1\n1,1",
            "line 3: this row has 2 cells, and the first has 3",
        ),
        ("0,1,0\n0,,1\n1,1,1", "line 2: this row has 2 cells"),
        (
            "0,1,0\n0,0,1\n,,\n1,1,1",
            "line 4: there is a blank line above this row",
        ),
        ("1,NA\n0,1\n", "line 1: `NA` is not a cell"),
        ("0,nan,nan\n0,1,1\n", "line 1: `nan` is not a cell"),
        ("O O\nO O\n", "line 1: a space cannot stand for a dead cell"),
        ("0,1,0\n#REF!,0,1\n1,1,1\n", "line 2: `#REF!` is not a cell"),
        ("#N/A,1,0\n0,0,1\n1,1,1\n", "line 1: `#N/A` is not a cell"),
        ("0,1,0\n0,?,1\n1,1,1\n", "line 2: `?` is not a cell"),
        (
            "Some words\n0,1,0\n0,?,1\n0,?,1\n1,1,1\n1,1,1\n",
            "line 3: `?` is not a cell",
        ),
        ("0 1 0\n0 0.5 1\n1 1 1\n", "line 2: `0.5` is not a cell"),
        ("0,1,0\n0,0,-1\n1,1,1\n", "line 2: `-1` is not a cell"),
        ("0,1,0\n0,0,3\n1,1,1\n", "line 2: state 3"),
        (
            "0,1,0\n0,0,1\n\n1,1,1\n",
            "line 4: there is a blank line above this row",
        ),
        (
            "Some words\n.0.\n..O\nOOO\n",
            "line 2: both `.` and a number stand for a dead cell",
        ),
        (
            "Some words\nOOO\n  O..\n  .O.\n",
            "line 3: this row is not indented like the first",
        ),
        ("# ##\n####\n", "line 1: a space is not a cell"),
        ("###\n# #\n###\n", "line 2: a space is not a cell"),
        ("[0 1]\n[1 1]]\n", "line 2: this `]` closes no `[`"),
        (".0.\n..0\n000\n", "both `.` and a number"),
        ("OXO\nOOX\nXXX\n", "both `O` and `X` stand for a live cell"),
        ("1 0\n2 1\n0 2\n", "x and y need `#Life 1.06`"),
        (".@.\n..@\n@@@\n", "line 1: `@` is not a cell"),
        ("[[0 1 ... 0]\n [0 0 ... 1]]\n", "NumPy left cells out"),
        ("[[0 1 0]\n [0 0 1]\n", "line 2: the file is cut short"),
        (
            ".O.\nand then some words\n..O\nOOO\n",
            "line 2: there are words among the rows",
        ),
    ] {
        assert_refused(read(text), cause);
    }
}

#[test]
fn labels_and_sizes_are_no_cells_under_any_rule() {
    for rule in ["", "Rule: WireWorld\n\n"] {
        for print in [
            ",a,b,c\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1\n",
            "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n",
        ] {
            let pattern = read(format!("{rule}{print}")).unwrap();
            assert_eq!(
                pattern.cells,
                read(".O.\n..O\nOOO").unwrap().cells,
                "{rule}{print}"
            );
            assert_notices(&pattern, &[], print);
        }
    }
    let counting = read_with("0,1,2\n1,1,1\n", &under("WireWorld")).unwrap();
    assert_eq!(counting.cells.population(), 5);
    assert_notices(&counting, &["may be the columns' numbers"], "0,1,2");
}

#[test]
fn what_may_have_been_meant_otherwise_gets_a_notice() {
    for pairs in [
        "x,y\n0,0\n1,0\n0,1\n1,1\n",
        "{\"alive\": [[0,0],[1,0],[0,1],[1,1]]}",
    ] {
        assert_notices(&read(pairs).unwrap(), &["rows of two cells"], pairs);
    }
    let counts = "{\"birth\": [3, 6], \"cells\": [[0,1,0],[0,0,1],[1,1,1]]}";
    assert_reads(counts, GLIDER, &["`birth` on line 1 was not read"]);
    assert_reads(
        ".O.\n..O\nOOO\nRule: B36/S23\n",
        GLIDER,
        &["`B36/S23` on line 4 was not read"],
    );
    let named = assert_reads("rule,B36/S23,\n0,1,0\n0,0,1\n1,1,1\n", GLIDER, &[]);
    assert_eq!(named.header.rule, "B36/S23".parse().ok());
}

#[test]
fn two_carriage_returns_are_one_line_end_only_before_a_line_feed() {
    assert_reads(".O.\r\r\n..O\r\r\nOOO\r\r\n", GLIDER, &[]);
    assert_reads("OO\r\rOO\r\r\rOO\r", "OO/../OO/../../OO", &[]);
}

#[test]
fn a_spreadsheets_empty_rows_and_columns_are_no_part_of_its_grid() {
    let plain = read("0,1,0\n0,0,1\n1,1,1").unwrap();
    for text in [
        "My grid,,\n,,\n0,1,0\n0,0,1\n1,1,1",
        "My grid;;;;\n;;;;\n;;;;\n0;1;0;;\n0;0;1;;\n1;1;1;;\n;;;;\n",
        ",My grid,,\n,,,\n,0,1,0\n,0,0,1\n,1,1,1\n,,,\n,Made by hand,,\n",
        "My grid\t\t\n\t\t\n0\t1\t0\n0\t0\t1\n1\t1\t1\n\t\t\n",
        "\"\",\"\",\"\"\n.,O,.\n.,.,O\nO,O,O\n",
    ] {
        let pattern = assert_reads(text, GLIDER, &[]);
        assert_eq!(
            (&pattern.cells, pattern.extent),
            (&plain.cells, plain.extent),
            "{text:?}"
        );
    }
    // Where dead cells are left empty, an empty row is a row of them.
    let sparse = assert_reads("My grid,,\n,,\n,1,\n,,1\n1,1,1", GLIDER, &[]);
    assert_eq!(corner(&sparse), Point::new(0, 1));
}
