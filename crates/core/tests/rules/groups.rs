//! Groups by name and by table, and the text of their rules.

use std::collections::BTreeMap;

use dihedra_core::rule::{Group, Rule};
use dihedra_test_support::patterns::assert_refused;
use dihedra_test_support::rule;

fn group(name: &str) -> Group {
    name.parse().unwrap()
}

/// The table with its elements renumbered, as rows of numbers.
fn printed(group: &Group, renumber: impl Fn(u8) -> u8) -> Vec<Vec<u8>> {
    let (table, order) = (group.table(), usize::from(group.order()));
    let mut rows = vec![vec![0; order]; order];
    for a in table.elements() {
        for b in table.elements() {
            rows[usize::from(renumber(a))][usize::from(renumber(b))] = renumber(table.times(a, b));
        }
    }
    rows
}

#[test]
fn each_named_group_has_as_many_elements_of_each_order_as_the_textbooks_say() {
    let cases: [(&str, &[(u32, usize)]); 8] = [
        ("Q8", &[(2, 1), (4, 6)]),
        ("Q12", &[(2, 1), (3, 2), (4, 6), (6, 2)]),
        ("A4", &[(2, 3), (3, 8)]),
        ("S4", &[(2, 9), (3, 8), (4, 6)]),
        ("A5", &[(2, 15), (3, 20), (5, 24)]),
        ("D9", &[(2, 9), (3, 2), (9, 6)]),
        ("Z2xZ4", &[(2, 3), (4, 4)]),
        ("Z3xD3", &[(2, 3), (3, 8), (6, 6)]),
    ];
    for (name, expected) in cases {
        let (group, mut counts) = (group(name), BTreeMap::<u32, usize>::new());
        for element in 1..group.order() {
            *counts
                .entry(group.table().generated_by(&[element]).count_ones())
                .or_default() += 1;
        }
        assert_eq!(Vec::from_iter(counts), expected, "{name}");
    }
}

#[test]
fn the_first_hue_is_a_subgroup_of_index_two_where_there_is_one() {
    for name in ["D3", "Z4", "Q8", "S4", "Z2xA4", "D32"] {
        let (group, half) = (group(name), rule(name).first_hue());
        let members: Vec<u8> = (1..group.order()).filter(|a| half >> a & 1 == 1).collect();
        assert_eq!(group.table().generated_by(&members), half | 1, "{name}");
        assert_eq!(2 * members.len() + 2, usize::from(group.order()), "{name}");
    }
    for name in ["Z5", "A4", "A5"] {
        assert_eq!(group(name).table().half(), None, "{name}");
    }
}

#[test]
fn canonical_text_says_the_group_the_counts_and_the_fold() {
    for (text, canonical) in [
        ("q8", "Q8"),
        ("Q8/B3/S234/NW,N,NE,W,E,SW,S,SE", "Q8"),
        ("z2 × d3/b3/s23", "Z2xD3/B3/S23"),
        ("D3/B2/S12/n,e,s,w", "D3/B2/S12V/N-E-S-W"),
        ("Z5/B2/S12/N-E-S-W", "Z5/B2/S12V"),
        ("A4/B2/S34H", "A4/B2/S34H"),
        ("S4", "S4"),
        ("S3", "B/S3"),
        ("S4/B3", "B3/S4"),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
        assert_eq!(rule(canonical), rule(text));
    }
}

#[test]
fn any_table_is_carried_whole_by_its_rule_text() {
    for name in ["Q8", "D3", "S4", "A5", "Z2xZ2xZ2xZ2xZ2xZ2"] {
        let own = group(name);
        let rows = printed(&own, |a| if a == 0 { 0 } else { own.order() - a });
        let given = Group::from_printed(&format!("{rows:?}")).unwrap();
        let read = rule(&given.to_string());
        assert_eq!(printed(&read.as_group().unwrap().group, |a| a), rows, "{name}");
    }
}

#[test]
fn a_table_is_read_as_people_print_it() {
    for text in [
        "0 1 2\n1 2 0\n2 0 1",
        "Cayley table of C3\n\n0 1 2\n1 2 0\n2 0 1",
        "e r r^2\nr r^2 e\nr^2 e r",
        "*  a b c\n +------\na| a b c\nb| b c a\nc| c a b",
        "x 0 2 1\n0 0 2 1\n1 1 0 2\n2 2 1 0",
        "0 1 2\n0 1 2\n1 2 0\n2 0 1",
        "gap> MultiplicationTable(G);\n[ [ 1, 2, 3 ], [ 2, 3, 1 ], [ 3, 1, 2 ] ]",
        "array([[0, 1, 2],\n       [1, 2, 0],\n       [2, 0, 1]], dtype=uint8)",
        "{{1, 2, 3}, {2, 3, 1}, {3, 1, 2}}",
        "[0 1 2; 1 2 0; 2 0 1]",
        "1 2 4\n2 4 1\n4 1 2",
        "1 2 0\n2 0 1\n0 1 2",
        "0,1,2\r\n1,2,0\r\n2,0,1\r\n",
        "# From GAP\n[ [ 1, 2, 3 ], [ 2, 3, 1 ],\n  [ 3, 1, 2 ] ]",
        "* | 0 1 2\n--+------\n0 | 0 1 2\n1 | 1 2 0\n2 | 2 0 1\n",
        "0.0e+00 1.0e+00 2.0e+00\n1.0e+00 2.0e+00 0.0e+00\n2.0e+00 0.0e+00 1.0e+00",
    ] {
        assert_eq!(Group::from_printed(text).unwrap(), Group::Cyclic(3), "{text}");
    }
}

#[test]
fn what_is_no_group_is_refused_with_the_elements_that_show_it() {
    for (text, cause) in [
        (
            "0 1 2 3 4\n1 0 3 4 2\n2 4 0 1 3\n3 2 4 0 1\n4 3 1 2 0",
            "(1 * 1) * 2 is 2, but 1 * (1 * 2) is 4",
        ),
        ("0 1\n1 1", "1 * 0 and 1 * 1 are both 1"),
        ("1 1\n0 0", "no identity"),
        ("1 2\n2 2", "2 * 1 and 2 * 2 are both 2"),
        ("0 1 2\n1\n2 0 1", "line 2: it has 1 entries"),
        ("0 1\n1 2", "line 2: it has \"2\""),
        ("", "this has 0"),
    ] {
        assert_refused(Group::from_printed(text), cause);
    }
    for (text, cause) in [
        ("A5xZ2", "120 elements"),
        ("D33", "the groups that have names"),
        ("Q8/B3/S23L", "not on triangles"),
        ("Q8/N-E-S", "a fold lists"),
        ("Q8/N-E-S-S", "S twice"),
        ("Q8/B3/S25/N-E-S-W", "5 cannot be alive"),
        ("Q8/B2a/S23", "plain birth and survival counts"),
        ("Cayley-1200", "not those of a group"),
    ] {
        assert_refused(text.parse::<Rule>(), cause);
    }
}
