//! What must hold of any input. Each check says whether the input was accepted.

use dihedra_core::grid::Space;
use dihedra_core::pattern::apgcode::decode;
use dihedra_core::pattern::{self, Format, ReadOptions, Target, rule_and_space};
use dihedra_core::rule::Rule;
use dihedra_test_support::fuzz::accepted;

use dihedra_test_support::defaults::{CONTEXT, read_options};
use dihedra_test_support::patterns::{read, read_with};

/// Small, so that a file which unpacks to many cells is soon refused.
const MEMORY: u64 = 1 << 20;

pub fn pattern(file: &[u8]) -> bool {
    let options = ReadOptions {
        memory: MEMORY,
        ..read_options()
    };
    let as_tree = ReadOptions {
        stays_packed: true,
        ..options
    };
    if let Some(mut kept) = accepted(read_with(file, &as_tree)) {
        accepted(kept.place(kept.header.space.unwrap_or(Space::Infinite)));
    }
    let Some(mut first) = accepted(read_with(file, &options)) else {
        return false;
    };
    let space = first.header.space.unwrap_or(Space::Infinite);
    if accepted(first.place(space)).is_none() || first.cells.population() > 10_000 {
        return true;
    }
    let formats = [Format::Rle, Format::Macrocell, Format::Snapshot, Format::Life106];
    let target = Target {
        format: formats[file.len() % formats.len()],
        gzip: false,
    };
    let mut copy = Vec::new();
    if accepted(pattern::write(
        &target,
        &first.header,
        &mut first.cells,
        &mut copy,
    ))
    .is_some()
    {
        let mut second = read(&copy).unwrap();
        second.place(space).unwrap();
        let facts = |header: &pattern::Header| {
            let space = header.space.unwrap_or(Space::Infinite);
            (
                header.rule.clone().unwrap_or(Rule::LIFE),
                space,
                header.generation,
            )
        };
        assert_eq!(facts(&second.header), facts(&first.header), "{target:?}");
        assert_eq!(second.cells, first.cells, "{target:?}");
    }
    true
}

pub fn rule(text: &[u8]) -> bool {
    let parsed = rule_and_space(&String::from_utf8_lossy(text), &read_options());
    accepted(parsed)
        .inspect(|(rule, _)| assert_eq!(Rule::built_in(&rule.to_string()), Ok(rule.clone())))
        .is_some()
}

pub fn table(text: &[u8]) -> bool {
    let Some(rule) = accepted(Rule::from_table(&String::from_utf8_lossy(text), 1, &CONTEXT)) else {
        return false;
    };
    let table = rule.as_table().unwrap();
    assert_eq!(Rule::from_table(table.text(), 1, &CONTEXT), Ok(rule.clone()));
    let last = (rule.states() - 1) as u8;
    assert!(
        [0, 1, last]
            .iter()
            .all(|&state| table.lookup.next_state([state; 9]) <= last)
    );
    true
}

pub fn apgcode(text: &[u8]) -> bool {
    let rule = ["Life", "Z16", "345/2/4"][text.len() % 3]
        .parse::<Rule>()
        .unwrap();
    accepted(decode(&rule, &String::from_utf8_lossy(text)))
        .inspect(|cells| assert!(u16::from(cells.highest_state()) < rule.states()))
        .is_some()
}
