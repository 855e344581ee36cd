//! The `.dihedra` snapshot: checksummed blocks of bit planes, streamed in both directions, or of a tree's nodes.
//! docs/formats.md gives the layout byte by byte.

mod record;
mod tree;

use std::io::{self, Cursor, Read, Write};
use std::sync::Arc;

pub use tree::tree_checksum;

use super::message::unreadable;
use super::model::{Header, ReadOptions};
use super::numbered_nodes::NumberedNodes;
use super::source::{CellSource, LARGEST_PATCH};
use super::text::Text;
use super::{limits, rle, sniff};
use crate::error::{Error, Result};
use crate::grid::tree::{Quadtree, pieces};
use crate::grid::{Patch, Rect, Space};
use crate::rule::Conversion;

pub const MAGIC: &[u8] = b"\x89DIHEDRA";
/// Version 1 holds patches, and version 2 a tree. Cells that are kept as a tree are written as version 2.
const PATCHES_VERSION: u32 = 1;
const TREE_VERSION: u32 = 2;

const HEADER: u8 = b'H';
const CELLS: u8 = b'C';
const END: u8 = b'E';

/// A block of cells is closed once it is this long.
const BLOCK_TARGET: usize = 1 << 20;
/// Longer than any block that is written, so that a damaged length cannot ask for gigabytes.
const BLOCK_LIMIT: usize = 2 * limits::NOTES;

/// The checksum covers the block's number too, so that blocks cannot be lost, repeated or swapped unnoticed.
fn checksum(number: u64, head: [u8; 5], body: &[u8]) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    [&number.to_le_bytes()[..], &head, body]
        .into_iter()
        .for_each(|part| sum.update(part));
    sum.finalize().to_le_bytes()
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    out.write_all(MAGIC)?;
    let tree = source.tree()?;
    let version = if tree.is_some() {
        TREE_VERSION
    } else {
        PATCHES_VERSION
    };
    out.write_all(&version.to_le_bytes())?;
    let mut number = 0;
    let mut write_block = |kind: u8, body: &mut Vec<u8>| -> Result<()> {
        if body.len() > BLOCK_LIMIT {
            return Err(Error::input("the comments are too long for a snapshot"));
        }
        let [a, b, c, d] = (body.len() as u32).to_le_bytes();
        let head = [kind, a, b, c, d];
        [&head[..], body, &checksum(number, head, body)]
            .into_iter()
            .try_for_each(|part| out.write_all(part))?;
        number += 1;
        body.clear();
        Ok(())
    };
    let mut body = Vec::new();
    rle::write_head(header, Rect::default(), true, &mut body)?;
    write_block(HEADER, &mut body)?;
    let mut close_if_full = |body: &mut Vec<u8>| match body.len() {
        BLOCK_TARGET.. => write_block(CELLS, body),
        _ => Ok(()),
    };
    match tree {
        Some(tree) => tree::encode(&tree, header.rule_or_life().planes(), &mut |record| {
            body.extend(record);
            close_if_full(&mut body)
        })?,
        None => source.for_each_patch(&mut |patch| {
            record::encode(patch, &mut body)?;
            close_if_full(&mut body)
        })?,
    }
    if !body.is_empty() {
        write_block(CELLS, &mut body)?;
    }
    write_block(END, &mut body)
}

struct Blocks {
    input: Box<dyn Read + Send>,
    /// The number of the next block, and the byte that it starts at.
    next: (u64, u64),
    body: Vec<u8>,
}

impl Blocks {
    /// Reads and checks the next block, and gives its kind.
    fn advance(&mut self) -> Result<u8> {
        let (number, start) = self.next;
        let place = format!("block {number}, which starts at byte {start}");
        let damaged = || Error::input(format!("the snapshot is damaged in {place}"));
        let mut fill = |buffer: &mut [u8]| {
            self.input.read_exact(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::input(format!("the snapshot is cut short in {place}")),
                _ => Error::input(format!("{error}, in {place}")),
            })
        };
        let mut head = [0; 5];
        let mut sum = [0; 4];
        fill(&mut head)?;
        let [kind, length @ ..] = head;
        let length = u32::from_le_bytes(length) as usize;
        let kinds: &[u8] = if number == 0 { &[HEADER] } else { &[CELLS, END] };
        if length > BLOCK_LIMIT || !kinds.contains(&kind) {
            return Err(damaged());
        }
        self.body.resize(length, 0);
        fill(&mut self.body)?;
        fill(&mut sum)?;
        if sum != checksum(number, head, &self.body) {
            return Err(damaged());
        }
        self.next = (number + 1, start + (head.len() + length + sum.len()) as u64);
        Ok(kind)
    }

    /// As [`Self::advance`] after the header. Says whether there was one more block of cells.
    fn next_cells(&mut self) -> Result<bool> {
        if self.advance()? != END {
            return Ok(true);
        }
        match self.input.read(&mut [0]).map_err(unreadable)? {
            0 => Ok(false),
            _ => Err(Error::input(format!(
                "the snapshot is damaged: it goes on after its end, at byte {}",
                self.next.1
            ))),
        }
    }

    fn read_tree(&mut self, header: &Header, memory: u64) -> Result<Quadtree> {
        let mut nodes = NumberedNodes::new(8, memory);
        while self.next_cells()? {
            tree::decode(&self.body, &mut nodes)
                .map_err(|error| error.at(format_args!("block {}", self.next.0 - 1)))?;
        }
        let tree = nodes.finish(0)?;
        let rule = header.rule_or_life();
        match tree.highest_state() {
            state if u16::from(state) < rule.states() => Ok(tree),
            state => Err(Error::input(format!(
                "state {state}, where {rule} has 0 to {}",
                rule.states() - 1
            ))),
        }
    }
}

pub struct SnapshotReader {
    name: String,
    header: Header,
    /// The file's own header, if its states are converted for the rule that replaces its rule.
    converted_from: Option<(Box<Header>, Conversion)>,
    blocks: Blocks,
    tree: Option<Arc<Quadtree>>,
    /// The tree's pieces that have not been handed over, once any has been asked for.
    pieces: Option<std::vec::IntoIter<Rect>>,
    /// How much of the current block's body has been handed over.
    taken: usize,
    /// Set by the end mark or the first error, and repeated from then on.
    outcome: Option<Result<()>>,
}

impl SnapshotReader {
    pub(super) fn new(mut input: Box<dyn Read + Send>, name: &str, options: &ReadOptions) -> Result<Self> {
        let mut start = [0; 12];
        input
            .read_exact(&mut start)
            .map_err(|_| Error::input("the snapshot is cut short in its first 12 bytes"))?;
        let [.., a, b, c, d] = start;
        let version = u32::from_le_bytes([a, b, c, d]);
        if ![PATCHES_VERSION, TREE_VERSION].contains(&version) {
            return Err(Error::input(format!(
                "the snapshot says that it is of version {version}, and this Dihedra reads up to version {TREE_VERSION}; \
                 it is from a newer one, or damaged"
            )));
        }
        let mut blocks = Blocks {
            input,
            next: (0, start.len() as u64),
            body: Vec::new(),
        };
        blocks.advance()?;
        let head = std::mem::take(&mut blocks.body);
        let read_header = |rule| {
            let text = Text::new(Cursor::new(head.clone()));
            let mut header = sniff::read(text, &ReadOptions { rule, ..*options })?.header;
            header.space.get_or_insert(Space::Infinite);
            Ok::<_, Error>(header)
        };
        let header = read_header(options.rule)?;
        let converted_from = options.rule.and_then(|given| {
            let own = read_header(None).ok()?;
            let conversion = own.rule_or_life().conversion_to(given)?;
            Some((Box::new(own), conversion))
        });
        let own_header = converted_from.as_ref().map_or(&header, |(own, _)| own);
        let has_tree = version == TREE_VERSION;
        let mut tree = has_tree
            .then(|| blocks.read_tree(own_header, options.memory))
            .transpose()?;
        if let (Some(tree), Some((_, conversion))) = (&mut tree, &converted_from) {
            *tree = tree.with_states(conversion.state)?;
        }
        Ok(Self {
            tree: tree.map(Arc::new),
            converted_from,
            name: name.into(),
            header,
            blocks,
            taken: 0,
            pieces: None,
            outcome: None,
        })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// A snapshot that holds a tree has been read whole. It may have too many patches to go through.
    pub fn tree(&self) -> Option<&Arc<Quadtree>> {
        self.tree.as_ref()
    }

    /// The next patch, inside the header's space and with its rule's planes. `None` comes only once the
    /// whole file has checked out.
    pub fn next_patch(&mut self) -> Result<Option<Patch>> {
        if let Some(outcome) = &self.outcome {
            return outcome.clone().map(|()| None);
        }
        let next = self.read_patch().map_err(|error| error.at(&self.name));
        if !matches!(next, Ok(Some(_))) {
            self.outcome = Some(next.clone().map(drop));
        }
        next
    }

    fn read_patch(&mut self) -> Result<Option<Patch>> {
        if let Some(tree) = &self.tree {
            let pieces = match &mut self.pieces {
                Some(pieces) => pieces,
                None => self
                    .pieces
                    .insert(pieces(&**tree, tree.root(), LARGEST_PATCH, Space::Infinite.area())?.into_iter()),
            };
            return Ok(pieces
                .next()
                .map(|piece| tree.patch(piece, self.header.rule_or_life().planes())));
        }
        while self.taken == self.blocks.body.len() {
            self.taken = 0;
            if !self.blocks.next_cells()? {
                return Ok(None);
            }
        }
        let mut rest = &self.blocks.body[self.taken..];
        let planes = self.header.rule_or_life().planes();
        let patch = match &self.converted_from {
            Some((own, conversion)) => {
                record::decode(&mut rest, own).map(|patch| patch.with_states(planes, conversion.state))
            }
            None => record::decode(&mut rest, &self.header),
        };
        self.taken = self.blocks.body.len() - rest.len();
        patch
            .map(Some)
            .map_err(|error| error.at(format_args!("block {}", self.blocks.next.0 - 1)))
    }
}
