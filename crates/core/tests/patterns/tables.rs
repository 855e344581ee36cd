//! Rule tables: what they say, where they are found, and what is refused.

use super::*;
use dihedra_test_support::defaults::CONTEXT;

fn next_of_one(rule: &Rule) -> u8 {
    rule.as_table()
        .unwrap()
        .lookup
        .next_state([0, 0, 0, 0, 1, 0, 0, 0, 0])
}

#[test]
fn a_table_is_found_in_the_file_its_archive_or_beside_it() {
    let pattern = "x = 1, y = 1, rule = Sample\nA!\n";
    let folder = tempfile::tempdir().unwrap();
    let opened = |name: &str, contents: &[u8]| {
        std::fs::write(folder.path().join(name), contents).unwrap();
        let opened = pattern::open(&folder.path().join(name), &read_options());
        opened
            .and_then(whole)
            .map(|pattern| next_of_one(&pattern.header.rule.unwrap()))
    };
    assert_refused(opened("a.rle", pattern.as_bytes()), "no table of that name");
    std::fs::write(folder.path().join("SAMPLE.rule"), table_text("Sample", 0)).unwrap();
    assert_eq!(opened("a.rle", pattern.as_bytes()).unwrap(), 0);
    let inside = format!("{pattern}\n{}{}", table_text("Other", 1), table_text("Sample", 2));
    assert_eq!(opened("b.rle", inside.as_bytes()).unwrap(), 2);
    let archive = zipped(&[
        ("c.rle", pattern),
        ("rules/Sample.rule", &table_text("Sample", 3)),
    ]);
    assert_eq!(opened("c.zip", &archive).unwrap(), 3);
}

#[test]
fn a_table_may_stand_above_its_pattern_or_between_two() {
    let (pattern, table) = ("x = 1, y = 1, rule = Sample\nA!\n", table_text("Sample", 2));
    for (text, notices) in [
        (format!("{table}\n{pattern}"), &[][..]),
        (
            format!("Try this:\n```\n{table}```\nwith this:\n```\n{pattern}```\n"),
            &[],
        ),
        (
            format!("{pattern}{table}{pattern}"),
            &["a second pattern, from line 11"],
        ),
    ] {
        let read = read(&text).unwrap();
        assert_eq!(next_of_one(&read.header.rule.clone().unwrap()), 2);
        assert_notices(&read, notices, &text);
    }
    assert_reads(
        &format!("{table}x = 3, y = 1\n3o!"),
        "OOO",
        &["table from line 1 was not used"],
    );
    assert_refused(read(&table), "it is a rule table, and holds no pattern");
}

#[test]
fn a_name_is_never_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    std::fs::create_dir_all(inner.join("below")).unwrap();
    for place in [folder.path(), &inner.join("below")] {
        std::fs::write(place.join("Sample.rule"), table_text("Sample", 2)).unwrap();
    }
    let absolute = folder.path().join("Sample").display().to_string();
    for name in [
        "../Sample",
        "..\\Sample",
        "below/Sample",
        "../Sample.rule",
        &absolute,
    ] {
        std::fs::write(inner.join("a.rle"), format!("x = 1, y = 1, rule = {name}\nA!")).unwrap();
        assert_refused(
            pattern::open(&inner.join("a.rle"), &read_options()),
            "not supported",
        );
    }
}

#[test]
fn every_format_that_takes_a_table_carries_it() {
    let rule = Rule::from_table(&table_text("Carried", 3), 1, &CONTEXT).unwrap();
    let header = Header {
        rule: Some(rule.clone()),
        ..Header::default()
    };
    let cells = [(Point::new(1, 2), 3)].into_iter().collect();
    for format in [
        Format::Rle,
        Format::Macrocell,
        Format::Json,
        Format::Png,
        Format::Snapshot,
    ] {
        let back = read(written(format, &header, &cells)).unwrap();
        assert_eq!(
            (back.header.rule, &back.cells),
            (Some(rule.clone()), &cells),
            "{format:?}"
        );
    }
}

#[test]
fn colours_and_names_come_from_the_file() {
    let sections = "@COLORS\n0 0 0 90 0 30\n2 1 2 3 a remark\n@NAMES\n1 the head\n9 no state\n@ICONS\nXPM";
    let rule = Rule::from_table(&(table_text("Painted", 2) + sections), 1, &CONTEXT).unwrap();
    let colours = [0, 1, 2, 3].map(|state| rule.own_colour(state));
    assert_eq!(
        colours,
        [None, Some([0, 0, 0]), Some([1, 2, 3]), Some([90, 0, 30])]
    );
    assert_eq!(
        [0, 1].map(|state| rule.state_name(state)),
        [None, Some("the head")]
    );
}

#[test]
fn a_table_as_people_save_it_is_the_same_table() {
    let text = table_text("Saved", 2);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Saved.rule");
    let wide: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{}", text.replace('\n', " \n\t")).into_bytes(),
        wide,
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(
            Rule::from_file(&path, &CONTEXT).unwrap(),
            Rule::from_table(&text, 1, &CONTEXT)
        );
    }
}

#[test]
fn a_broken_table_gives_its_line_and_cause() {
    let good = table_text("Broken", 2);
    for (from, to, cause) in [
        (
            "n_states:4",
            "n_states:257",
            "line 3: n_states goes from 2 to 256",
        ),
        ("n_states:4\n", "", "line 2: the table has no `n_states:` line"),
        (
            "oneDimensional",
            "Margolus",
            "line 4: the neighborhood `Margolus`",
        ),
        ("none", "rotate4", "line 5: the symmetries of oneDimensional are"),
        (
            "{0,1,2,3}",
            "{0,4}",
            "line 6: state 4, where the table has 0 to 3",
        ),
        (
            "1,a,b,2",
            "1,a,c,2",
            "line 8: `c` is neither a state nor a variable",
        ),
        ("{0,1,2,3}", "[0,1,2,3]", "line 6: `[0` is neither a state"),
        ("1,a,b,2", "1,a,2", "line 8: a transition has 4 entries"),
        ("1,a,b,2", "1,a,0,b", "line 8: the next state `b` could be any"),
        ("@TABLE", "@TABLES", "neither a @TABLE nor a @TREE"),
    ] {
        assert_refused(Rule::from_table(&good.replace(from, to), 1, &CONTEXT), cause);
    }
    let tree =
        "@RULE Tree\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3";
    for text in [tree, &tree.replace("=2", " = 2;")] {
        assert_eq!(next_of_one(&Rule::from_table(text, 1, &CONTEXT).unwrap()), 1);
    }
    for (from, to, cause) in [
        ("1 0 1", "1 0 2", "line 6: state 2"),
        ("3 1 1", "3 1 7", "line 8: node 7 is not an earlier node"),
        ("\n5 3 3", "", "line 9: the tree ends after 4 nodes"),
        ("neighbors=4", "neighbors=6", "line 4: num_neighbors is 4 or 8"),
    ] {
        assert_refused(Rule::from_table(&tree.replace(from, to), 1, &CONTEXT), cause);
    }
    let file = format!(
        "x = 1, y = 1, rule = Broken\nA!\n{}",
        good.replace("1,a,b,2", "1,a,b,9")
    );
    assert_refused(read(file), "sample: line 10: state 9");
}

#[test]
fn a_table_that_would_grow_past_the_limit_is_refused() {
    let states: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables = "abcd"
        .chars()
        .map(|name| format!("var {name}={{{}}}\n", states.join(",")));
    let text = format!(
        "@RULE Huge\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{}1,a,a,b,b,c,c,d,d,2",
        variables.collect::<String>()
    );
    assert_refused(
        Rule::from_table(&text, 1, &CONTEXT),
        "line 10: with its bound variables",
    );
}

#[test]
fn a_table_is_saved_whole_whatever_its_words() {
    for words in ["@RULE Sample\n", "```\n", "[/code]\n"] {
        let text = table_text("Sample", 2).replace("@TABLE", &format!("{words}@TABLE"));
        let header = Header {
            rule: Some(Rule::from_table(&text, 1, &CONTEXT).unwrap()),
            ..Header::default()
        };
        let file = written(Format::Rle, &header, &read("o!").unwrap().cells);
        assert_eq!(read(file).unwrap().header.rule, header.rule, "{words}");
    }
}
