//! Reads the nodes, checks how many cells they stand for, and only then unpacks them.

use super::layout::{PICTURE_LEVEL, root_corner};
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Run};
use crate::pattern::fields::Fields;
use crate::pattern::golly_rule::FileRule;
use crate::pattern::message::{at_line, quoted};
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::prose::{is_prose, undecorated};
use crate::pattern::text::Text;
use crate::pattern::{limits, unused};

#[derive(Clone, Copy)]
enum Content {
    /// A byte a row, with the leftmost cell in the lowest bit.
    Picture([u8; 8]),
    /// NW, NE, SW, SE.
    States([u8; 4]),
    Children([u32; 4]),
}

#[derive(Clone, Copy)]
struct Node {
    level: u32,
    content: Content,
    /// How many runs it unpacks to, before they are merged across leaves.
    runs: u64,
}

const EMPTY: Node = Node {
    level: 0,
    content: Content::Children([0; 4]),
    runs: 0,
};

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    text.line()?;
    let mut nodes = vec![EMPTY];
    let mut rule = None;
    let mut words_from = None;
    while let Some(line) = text.filled_line()? {
        if nodes.len() > 1 && unused::starts_another(line, &mut fields) {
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
            let rule = match &rule {
                Some(rule) => rule,
                None => rule.insert(fields.file_rule(options)?),
            };
            let node = if content.starts_with(['.', '*', '$']) {
                picture(content)
            } else {
                branch(content, &nodes, rule)
            };
            nodes.push(node.map_err(line.locate())?);
            limits::check_memory(nodes.len() as u64, options.memory).map_err(line.locate())?;
        }
    }
    let root = nodes[nodes.len() - 1];
    check_one_root(&nodes).map_err(at_line(text.line_number()))?;
    text.skip_to_end()?;
    limits::check_memory(root.runs, options.memory)?;
    let mut cells = Cells::default();
    if root.runs > 0 {
        let (left, top) = root_corner(root.level);
        unpack(&nodes, vec![(left, nodes.len() as u32 - 1)], top, &mut cells)?;
    }
    fields.position = Some(Point::default());
    let rule = fields.file_rule(options)?;
    Ok(fields.into_pattern(rule, cells))
}

/// The format has no end mark, but a file that was cut leaves nodes that the last one does not reach.
fn check_one_root(nodes: &[Node]) -> Result<()> {
    match nodes.split_last() {
        Some((root, rest)) if rest.iter().any(|node| node.level >= root.level) => Err(Error::input(
            "the file is cut short: it ends before the node that holds the whole pattern",
        )),
        _ => Ok(()),
    }
}

fn picture(text: &str) -> Result<Node> {
    let mut rows = [0_u8; 8];
    let mut x = 0;
    let mut y = 0;
    for c in text.chars() {
        match c {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => {
                rows[y] |= 1 << x;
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
    let runs = rows
        .iter()
        .map(|row| u64::from((row & !(row << 1)).count_ones()))
        .sum();
    Ok(Node {
        level: PICTURE_LEVEL,
        content: Content::Picture(rows),
        runs,
    })
}

fn branch(text: &str, nodes: &[Node], rule: &FileRule) -> Result<Node> {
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
    if level > limits::MACROCELL_LEVEL {
        return Err(Error::input(format!(
            "level {level} is past the limit of {}",
            limits::MACROCELL_LEVEL
        )));
    }
    if level == 1 {
        let states = [rule.state(nw)?, rule.state(ne)?, rule.state(sw)?, rule.state(se)?];
        let runs = states.iter().filter(|&&state| state != 0).count() as u64;
        return Ok(Node {
            level,
            content: Content::States(states),
            runs,
        });
    }
    let mut runs = 0_u64;
    for number in [nw, ne, sw, se].into_iter().filter(|&number| number != 0) {
        match nodes.get(number as usize) {
            Some(child) if child.level == level - 1 => runs = runs.saturating_add(child.runs),
            Some(_) => {
                return Err(Error::input(format!(
                    "node {number} is not of level {}",
                    level - 1
                )));
            }
            None => {
                return Err(Error::input(format!(
                    "node {number} is used before it is defined"
                )));
            }
        }
    }
    Ok(Node {
        level,
        content: Content::Children([nw, ne, sw, se]),
        runs,
    })
}

/// Unpacks a band of nodes of one level, each with its left edge. Halving whole bands, and not single
/// nodes, gives the runs in reading order.
fn unpack(nodes: &[Node], band: Vec<(i128, u32)>, top: i128, cells: &mut Cells) -> Result<()> {
    let Some(level) = band.first().map(|&(_, first)| nodes[first as usize].level) else {
        return Ok(());
    };
    let is_leaf =
        |&(_, number): &(i128, u32)| !matches!(nodes[number as usize].content, Content::Children(_));
    if level == 1 || level == PICTURE_LEVEL && band.iter().any(is_leaf) {
        for y in 0..1 << level {
            for &(left, number) in &band {
                for x in 0..1 << level {
                    let state = state_at(nodes, number, x, y);
                    if state != 0 {
                        let at = Point::new(
                            limits::coordinate(left + x as i128)?,
                            limits::coordinate(top + y as i128)?,
                        );
                        cells.push(Run::cell(at, state));
                    }
                }
            }
        }
        return Ok(());
    }
    let half = 1 << (level - 1);
    let mut halves = [Vec::new(), Vec::new()];
    for (left, number) in band {
        if let Content::Children(children) = nodes[number as usize].content {
            for (quadrant, child) in children
                .into_iter()
                .enumerate()
                .filter(|&(_, c)| nodes[c as usize].runs > 0)
            {
                halves[quadrant / 2].push((left + half * (quadrant as i128 % 2), child));
            }
        }
    }
    let [upper, lower] = halves;
    unpack(nodes, upper, top, cells)?;
    unpack(nodes, lower, top + half, cells)
}

fn state_at(nodes: &[Node], number: u32, x: usize, y: usize) -> u8 {
    let node = &nodes[number as usize];
    match node.content {
        Content::Picture(rows) => rows[y] >> x & 1,
        Content::States(states) => states[2 * y + x],
        Content::Children(_) if node.runs == 0 => 0,
        Content::Children(children) => {
            let half = 1 << (node.level - 1);
            state_at(nodes, children[2 * (y / half) + x / half], x % half, y % half)
        }
    }
}
