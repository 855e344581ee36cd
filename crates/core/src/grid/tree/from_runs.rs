//! Builds a tree from runs of cells. The work follows the number of runs, however long or far apart they are.

use super::leaf::Leaf;
use super::nodes::{EMPTY, NodeId, NodeSink, Root};
use crate::error::Result;
use crate::grid::cells::Cells;
use crate::grid::space::COORDINATE_LIMIT;

/// Equal nodes side by side, or cells of one state. Places count in nodes from the plane's corner.
#[derive(Clone, Copy)]
struct Span {
    row: u64,
    start: u64,
    end: u64,
    id: NodeId,
}

pub fn from_runs(cells: &Cells, nodes: &mut impl NodeSink) -> Result<Root> {
    let shape = nodes.shape();
    let place = |at: i64| at.abs_diff(-COORDINATE_LIMIT);
    let mut spans = Vec::new();
    let mut band = Vec::new();
    for runs in (cells.runs()).chunk_by(|a, b| a.y >> shape.level == b.y >> shape.level) {
        band.clear();
        band.extend(runs.iter().map(|run| Span {
            row: place(run.y),
            start: place(run.x),
            end: place(run.end()),
            id: run.state.into(),
        }));
        group(&band, shape.level, &mut spans, |parts| {
            let mut leaf = Leaf::default();
            for part in parts {
                for plane in (0..shape.planes).filter(|plane| part.id >> plane & 1 == 1) {
                    let y = part.row as usize;
                    let row = shape.row(&leaf, plane, y) | ((1 << part.end) - (1 << part.start));
                    shape.set_row(&mut leaf, plane, y, row);
                }
            }
            nodes.add_leaf(&leaf)
        })?;
    }
    for _ in shape.level..Root::PLANE_LEVEL {
        for band in std::mem::take(&mut spans).chunk_by(|a, b| a.row / 2 == b.row / 2) {
            group(band, 1, &mut spans, |parts| {
                let mut children = [EMPTY; 4];
                for part in parts {
                    children[2 * part.row as usize..][part.start as usize..part.end as usize].fill(part.id);
                }
                nodes.add_branch(children)
            })?;
        }
    }
    let id = spans.first().map_or(EMPTY, |whole| whole.id);
    let level = Root::PLANE_LEVEL;
    Root { id, level }.shrunk(nodes)
}

/// Cuts a band of 2^`bits` rows into squares, and adds their spans to `out`. `make` gets the parts that lie in one
/// square, placed from its corner. Neighbouring squares in which no span starts or ends are equal, and share one call.
fn group(
    band: &[Span],
    bits: u32,
    out: &mut Vec<Span>,
    mut make: impl FnMut(&[Span]) -> Result<NodeId>,
) -> Result<()> {
    let side = 1 << bits;
    let mut rows: Vec<&[Span]> = band.chunk_by(|a, b| a.row == b.row).collect();
    let mut parts = Vec::new();
    let mut done = 0;
    while let Some(first) = rows.iter().map(|row| row[0].start).min() {
        let left = first.max(done) >> bits << bits;
        let mut next_change = u64::MAX;
        parts.clear();
        for row in &rows {
            next_change = next_change.min(if row[0].start <= left {
                row[0].end
            } else {
                row[0].start
            });
            let inside = row.iter().take_while(|span| span.start < left + side);
            parts.extend(inside.map(|span| Span {
                row: span.row % side,
                start: span.start.saturating_sub(left),
                end: (span.end - left).min(side),
                id: span.id,
            }));
        }
        done = (next_change >> bits << bits).max(left + side);
        let span = Span {
            row: band[0].row >> bits,
            start: left >> bits,
            end: done >> bits,
            id: make(&parts)?,
        };
        match out.last_mut() {
            Some(last) if (last.row, last.end, last.id) == (span.row, span.start, span.id) => {
                last.end = span.end
            }
            _ => out.push(span),
        }
        rows.retain_mut(|row| {
            *row = &row[row.iter().take_while(|span| span.end <= done).count()..];
            !row.is_empty()
        });
    }
    Ok(())
}
