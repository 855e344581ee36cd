//! Reads the nodes into a tree.

use super::layout::{PICTURE_LEVEL, ROWS_LOWER};
use crate::error::{Error, Result};
use crate::grid::Point;
use crate::grid::tree::Leaf;
use crate::pattern::fields::Fields;
use crate::pattern::golly_rule::FileRule;
use crate::pattern::message::{at_line, quoted};
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::numbered_nodes::NumberedNodes;
use crate::pattern::prose::{is_prose, undecorated};
use crate::pattern::source::unpacked_tree;
use crate::pattern::text::Text;
use crate::pattern::unused;

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    text.line()?;
    // Both start at the first node, when the rule has been named.
    let mut begun: Option<(FileRule, NumberedNodes)> = None;
    let mut words_from = None;
    while let Some(line) = text.filled_line()? {
        // Most lines are leaves, and are only looked at once.
        if let (Some((_, nodes)), None) = (&mut begun, words_from)
            && line.text.bytes().all(|byte| matches!(byte, b'.' | b'*' | b'$'))
        {
            add_picture(line.text, nodes).map_err(line.locate())?;
            continue;
        }
        if begun.is_some() && unused::starts_another(line, &mut fields) {
            break;
        }
        let content = undecorated(line.text);
        if let Some(generation) = content.strip_prefix("#G ") {
            fields.set_generation(generation).map_err(line.locate())?;
        } else if content.starts_with("#FRAMES") {
            let cause = "this is a timeline of many frames; save one frame of it from Golly";
            return Err(line.locate()(Error::input(cause)));
        } else if content.is_empty() || content.starts_with('#') {
            fields.comment(line)?;
        } else if content.starts_with(char::is_alphabetic) && is_prose(content) {
            words_from.get_or_insert(line.number);
        } else if let Some(words) = words_from {
            return Err(at_line(words)(Error::input("there are words among the nodes")));
        } else {
            let (rule, nodes) = match &mut begun {
                Some(begun) => begun,
                None => {
                    let rule = fields.file_rule(options)?;
                    let planes = if rule.has_two_states() { 1 } else { 8 };
                    begun.insert((rule, NumberedNodes::new(planes, options.memory)))
                }
            };
            let added = if content.starts_with(['.', '*', '$']) {
                add_picture(content, nodes)
            } else {
                add_branch(content, nodes, rule)
            };
            added.map_err(line.locate())?;
        }
    }
    let nodes = begun.map_or_else(|| NumberedNodes::new(1, options.memory), |(_, nodes)| nodes);
    if !nodes.has_one_root() {
        let cause = "the file is cut short: it ends before the node that holds the whole pattern";
        return Err(at_line(text.line_number())(Error::input(cause)));
    }
    text.skip_to_end()?;
    fields.position = Some(Point::default());
    let rule = fields.file_rule(options)?;
    let tree = nodes.finish(ROWS_LOWER)?;
    // A line among the nodes may have named another rule.
    rule.state(tree.highest_state().into())
        .map_err(at_line(fields.rule.as_ref().map_or(1, |(_, line)| *line)))?;
    let mut pattern = fields.into_tree_pattern(rule, tree)?;
    if let Some(tree) = pattern.tree.take_if(|_| !options.stays_packed) {
        pattern.cells = unpacked_tree(tree, options.memory)?;
    }
    Ok(pattern)
}

fn add_picture(text: &str, nodes: &mut NumberedNodes) -> Result<()> {
    let mut leaf = Leaf::default();
    let mut x = 0;
    let mut y = 0;
    for c in text.chars() {
        match c {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => {
                nodes.shape().add_state(&mut leaf, x, y, 1);
                x += 1;
            }
            '*' => return Err(Error::input("a leaf has a live cell outside its 8x8")),
            c => {
                return Err(Error::input(format!(
                    "`{c}` is not part of a leaf, which holds `.`, `*` and `$`"
                )));
            }
        }
    }
    nodes.add_leaf(PICTURE_LEVEL, &leaf)
}

fn add_branch(text: &str, nodes: &mut NumberedNodes, rule: &FileRule) -> Result<()> {
    let numbers: Option<Vec<u32>> = text
        .split_ascii_whitespace()
        .take(6)
        .map(|word| word.parse().ok())
        .collect();
    let Some(&[level @ 1..=u32::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(Error::input(format!(
            "expected a level and four nodes, and found {}",
            quoted(text)
        )));
    };
    if level > 1 {
        return nodes.add_branch(level, [nw, ne, sw, se]);
    }
    let mut leaf = Leaf::default();
    for (quarter, state) in [nw, ne, sw, se].into_iter().enumerate() {
        nodes
            .shape()
            .add_state(&mut leaf, quarter % 2, quarter / 2, rule.state(state)?);
    }
    nodes.add_leaf(level, &leaf)
}
