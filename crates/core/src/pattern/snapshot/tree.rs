//! A tree in a snapshot: a record for each node, children first.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::grid::Point;
use crate::grid::tree::{EMPTY, Leaf, LeafShape, NodeId, Nodes, Quadtree, QuadtreeBuilder, copy_moved};
use crate::memory;
use crate::pattern::numbered_nodes::{NumberedNodes, file_shape};

/// Hands over each record. Equal cells give equal records, whatever the tree's own leaves.
pub fn encode(tree: &Quadtree, planes: u8, take: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut nodes = QuadtreeBuilder::new(file_shape(planes), memory::available());
    let root = copy_moved(tree, tree.root(), Point::default(), &mut nodes)?;
    let mut encoder = Encoder {
        nodes: &nodes,
        numbers: FxHashMap::from_iter([(EMPTY, 0)]),
        take,
    };
    encoder.number(root.id, root.level).map(drop)
}

/// A CRC of the cells' places and states. Checkpoints hold it, so it never changes.
pub fn tree_checksum(tree: &Quadtree, planes: u8) -> Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    encode(tree, planes, &mut |record| {
        hasher.update(record);
        Ok(())
    })?;
    Ok(hasher.finalize())
}

struct Encoder<'a> {
    nodes: &'a QuadtreeBuilder,
    numbers: FxHashMap<NodeId, u32>,
    take: &'a mut dyn FnMut(&[u8]) -> Result<()>,
}

impl Encoder<'_> {
    fn number(&mut self, id: NodeId, level: u32) -> Result<u32> {
        if let Some(&known) = self.numbers.get(&id) {
            return Ok(known);
        }
        let mut record = vec![level as u8];
        if level == LeafShape::SMALLEST_LEVEL {
            let words = self.nodes.shape().words();
            record.push(words as u8);
            record.extend(
                self.nodes.leaf(id)[..words]
                    .iter()
                    .flat_map(|word| word.to_le_bytes()),
            );
        } else {
            for child in self.nodes.children(id) {
                record.extend(self.number(child, level - 1)?.to_le_bytes());
            }
        }
        (self.take)(&record)?;
        let number = self.numbers.len() as u32;
        self.numbers.insert(id, number);
        Ok(number)
    }
}

/// Adds the records of one block.
pub fn decode(mut bytes: &[u8], nodes: &mut NumberedNodes) -> Result<()> {
    let malformed = || Error::input("the snapshot holds a malformed node");
    while let Some(&level) = bytes.split_off_first() {
        match u32::from(level) {
            ..LeafShape::SMALLEST_LEVEL => return Err(malformed()),
            LeafShape::SMALLEST_LEVEL => {
                let planes = bytes.split_off_first().filter(|planes| (1..=8).contains(*planes));
                let words = bytes
                    .split_off(..8 * usize::from(*planes.ok_or_else(malformed)?))
                    .ok_or_else(malformed)?;
                let mut leaf = Leaf::default();
                for (word, &bytes) in leaf.iter_mut().zip(words.as_chunks().0) {
                    *word = u64::from_le_bytes(bytes);
                }
                nodes.add_leaf(level.into(), &leaf)?;
            }
            level => {
                let numbers = bytes.split_off(..16).ok_or_else(malformed)?.as_chunks().0;
                nodes.add_branch(
                    level,
                    std::array::from_fn(|quarter| u32::from_le_bytes(numbers[quarter])),
                )?;
            }
        }
    }
    Ok(())
}
