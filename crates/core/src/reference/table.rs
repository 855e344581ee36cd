//! What a table or a tree does to one cell, read straight from its file's list.

use crate::rule::{Definition, RuleTable, Transitions, Tree};

pub fn next(table: &RuleTable, cell: u8, [nw, n, ne, w, e, sw, s, se]: [u8; 8]) -> u8 {
    let cells = [nw, n, ne, w, cell, e, sw, s, se].map(usize::from);
    match &table.definition {
        Definition::Transitions(transitions) => first_match(transitions, cells).unwrap_or(cell),
        Definition::Tree(tree) => leaf(tree, cells),
        Definition::VonNeumann(rule) => rule.next(cell, [e, n, w, s]),
    }
}

fn first_match(table: &Transitions, cells: [usize; 9]) -> Option<u8> {
    let allows = |(&set, &place): (&u16, &u8)| table.sets[usize::from(set)][cells[usize::from(place)]];
    let found = table
        .list
        .iter()
        .find(|transition| transition.sets.iter().zip(table.inputs).all(allows));
    found.map(|transition| transition.next)
}

fn leaf(tree: &Tree, cells: [usize; 9]) -> u8 {
    let root = tree.nodes.len() - 1;
    let down = |node: usize, &place: &u8| tree.nodes[node][cells[usize::from(place)]] as usize;
    tree.inputs.iter().fold(root, down) as u8
}
