//! A file that loads says which of its parts were not used.

use super::*;

const GLIDERS: [&str; 8] = [
    "x = 3, y = 3\nbo$2bo$3o!\n",
    "bo$2bo$3o!\n",
    "#Life 1.05\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2]\n.*$..*$***$\n4 0 0 0 1\n",
    "#MCell 4.20\n#L .A$..A$AAA\n",
    "[[0,1],[0,0,1],[1,1,1]]\n",
    "[[0 1 0]\n [0 0 1]\n [1 1 1]]\n",
];

#[test]
fn a_second_pattern_is_named_with_its_line() {
    let others = [
        "x = 3, y = 3\nbo$2bo$3o\n",
        "!Name: Glider\n.O\n..O\nOOO\n",
        "The first:\n.O\n..O\nOOO\n",
    ];
    let seconds = [
        "x = 2, y = 2\n2o$2o!\n",
        "!Name: Block\nOO\nOO\n",
        "Another one:\nOO\nOO\n",
    ];
    let pairs = GLIDERS
        .iter()
        .map(|first| (first, first))
        .chain(others.iter().zip(&seconds));
    for (first, second) in pairs {
        assert_reads(first, GLIDER, &[]);
        let line = first.lines().count() + 1 + usize::from(second.starts_with("Another"));
        let notice = format!("sample: a second pattern, from line {line}, was not read");
        assert_reads(&format!("{first}{second}"), GLIDER, &[&notice]);
    }
}

#[test]
fn a_second_pattern_is_found_wherever_it_is() {
    let far = format!(
        "bo$2bo$3o!\n{}x = 1, y = 1\no!",
        "Many more words\n".repeat(20_000)
    );
    for (text, notice) in [
        (
            "x = 3, y = 3\nbo$2bo$3o! x = 1, y = 1\no!",
            "a second pattern, from line 2,",
        ),
        (
            "x = 3, y = 3\nbo$2bo$3o!\nIt becomes\n.*.\n.*.\n",
            "a second pattern, from line 4,",
        ),
        (
            "OO\nOO\n\nx = 3, y = 3\nbo$2bo$3o!",
            "an earlier pattern, from line 1,",
        ),
        (&far, "a second pattern, from line 20002,"),
        (
            "{\"0\": [[0,1],[0,0,1],[1,1,1]],\n\"1\": [[1]]}",
            "a second matrix, under `1` on line 2,",
        ),
    ] {
        assert_reads(text, GLIDER, &[notice]);
    }
}

#[test]
fn a_rule_under_another_key_is_mentioned() {
    let cells = r#""grid": [[0,1],[0,0,1],[1,1,1]]"#;
    for (rule, notice) in [
        (
            r#""rulestring": "B36/S23""#,
            Some("the key `rulestring` on line 1"),
        ),
        (
            r#""settings": {"rule": "B36/S23"}"#,
            Some("the key `rule` on line 1"),
        ),
        (r#""rule": "B36/S23", "rule_author": "A""#, None),
    ] {
        assert_reads(&format!("{{{rule}, {cells}}}"), GLIDER, notice.as_slice());
    }
}

#[test]
fn only_a_script_that_changes_cells_is_mentioned() {
    for glider in GLIDERS {
        let text = format!("#C [[ ZOOM 4\n#C PASTE 2o! 9 9 ]]\n{glider}");
        assert_reads(
            &text,
            GLIDER,
            &["script changes cells (PASTE on line 2), and was not run"],
        );
    }
    for script in [
        " [[ RANDOMIZE ]]",
        "\n[[\nKILLGLIDERS\n]]",
        "\n[[ RLE block\n2o$2o!\nPASTE block 9 9 ]]",
        &format!("\n[[\n{}PASTE o! 9 9 ]]", "ZOOM 4\n".repeat(50_000)),
        "\n#C [[ PASTET 5 PASTE 2o$2o! 0 0 ]]",
    ] {
        assert_reads(
            &format!("x = 3, y = 3\nbo$2bo$3o!{script}"),
            GLIDER,
            &["LifeViewer script"],
        );
    }
    for words in [
        "#C [[ THUMBNAIL AUTOSTART GPS 5 ]] Just paste it",
        "[[ X 10 Y 0 ZOOM 4 ]]",
        "[[ \"Watch this\" ]]",
        "#C [[ LABEL 0 0 4 \"now PASTE this\" ]]",
        "Wow!\n[1] Gardner,\n1970.\n...",
    ] {
        assert_reads(&format!("x = 3, y = 3\nbo$2bo$3o!\n{words}\n"), GLIDER, &[]);
    }
}
