//! Reads a `@TREE`.

use super::Diagram;
use super::sections::{Section, leading_number, line};
use crate::error::{Error, Result};

/// A decision tree as its file lists it. The last node is the root.
pub struct Tree {
    /// The place that each level looks at, from the root down.
    pub inputs: &'static [u8],
    /// For each state of its input, the next node. In the last level, the cell's next state.
    pub nodes: Vec<Vec<u32>>,
    /// Each node's distance from the next states.
    heights: Vec<usize>,
}

fn is_setting(text: &str) -> bool {
    text.contains('=')
}

fn setting(section: &Section, key: &str, allowed: &str, is_allowed: fn(usize) -> bool) -> Result<usize> {
    let value = |(number, text): (i64, &str)| {
        let (name, value) = text.split_once('=')?;
        (name.trim() == key).then(|| {
            (
                number,
                leading_number(value.trim()).filter(|&value| is_allowed(value)),
            )
        })
    };
    match section.filled_lines().find_map(value) {
        Some((_, Some(value))) => Ok(value),
        Some((number, None)) => Err(Error::input(format!("{key} is {allowed}")).at(line(number))),
        None => Err(Error::input(format!("the tree has no `{key}=` line")).at(line(section.line))),
    }
}

impl Tree {
    pub(super) fn parse(section: &Section) -> Result<Self> {
        let states = setting(section, "num_states", "from 2 to 256", |states| {
            (2..=256).contains(&states)
        })?;
        let neighbours = setting(section, "num_neighbors", "4 or 8", |count| {
            count == 4 || count == 8
        })?;
        let stated = setting(section, "num_nodes", "a whole number", |_| true)?;
        let mut tree = Self {
            inputs: if neighbours == 4 {
                &[1, 3, 5, 7, 4]
            } else {
                &[0, 2, 6, 8, 1, 3, 5, 7, 4]
            },
            nodes: Vec::new(),
            heights: Vec::new(),
        };
        let mut last_line = section.line;
        for (number, text) in section.filled_lines().filter(|(_, text)| !is_setting(text)) {
            tree.add_node(text, states)
                .map_err(|error| error.at(line(number)))?;
            last_line = number;
        }
        let problem = if tree.nodes.len() != stated {
            format!(
                "the tree ends after {} nodes, where num_nodes is {stated}",
                tree.nodes.len()
            )
        } else if tree.heights.last() != Some(&tree.inputs.len()) {
            format!("the last node must be the root, of depth {}", tree.inputs.len())
        } else {
            return Ok(tree);
        };
        Err(Error::input(problem).at(line(last_line)))
    }

    fn add_node(&mut self, text: &str, states: usize) -> Result<()> {
        let number = |word: &str| {
            word.parse()
                .map_err(|_| Error::input(format!("`{word:.20}` is not a number")))
        };
        let mut children = text
            .split_whitespace()
            .map(number)
            .collect::<Result<Vec<u32>>>()?;
        let height = children.remove(0) as usize;
        let is_wrong = |&&child: &&u32| match height {
            1 => child as usize >= states,
            _ => self.heights.get(child as usize).map(|below| below + 1) != Some(height),
        };
        let problem = match children.iter().find(is_wrong) {
            _ if !(1..=self.inputs.len()).contains(&height) => {
                format!(
                    "a node's depth goes from 1 to {}, not {height}",
                    self.inputs.len()
                )
            }
            _ if children.len() != states => {
                format!(
                    "a node has its depth and then {states} numbers, not {}",
                    children.len()
                )
            }
            Some(state) if height == 1 => format!("state {state}, where the tree has 0 to {}", states - 1),
            Some(node) => format!("node {node} is not an earlier node of depth {}", height - 1),
            None => {
                self.nodes.push(children);
                self.heights.push(height);
                return Ok(());
            }
        };
        Err(Error::input(problem))
    }

    pub(super) fn diagram(&self) -> Diagram {
        let states = self.nodes[0].len();
        let mut levels = vec![Vec::new(); self.inputs.len()];
        let mut numbers = Vec::new();
        for (children, &height) in self.nodes.iter().zip(&self.heights) {
            let level = &mut levels[self.inputs.len() - height];
            let number = (level.len() / states) as u32;
            level.extend(children.iter().map(|&child| {
                if height == 1 {
                    child
                } else {
                    numbers[child as usize]
                }
            }));
            numbers.push(number);
        }
        let root = levels[0].len() - states;
        levels[0].drain(..root);
        Diagram::new(states, self.inputs.to_vec(), levels)
    }
}
