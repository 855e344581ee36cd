//! Reads an array a piece at a time, so that memory follows what the file holds and not what it declares.

use std::io::Read;

use super::header::ArrayHeader;
use crate::error::{Error, Result};
use crate::grid::bytes::words_of;
use crate::grid::{Cells, Patch, Point, Rect, Run, Size, Space, planes_for};
use crate::memory::bytes_text;
use crate::pattern::golly_rule::FileRule;
use crate::pattern::limits;
use crate::pattern::message::unreadable;
use crate::pattern::model::{Boards, Header, Pattern, ReadOptions};
use crate::pattern::notice::Notice;
use crate::pattern::open::Opened;
use crate::pattern::run_list::RunList;

/// The most elements that are read at once. They are a whole number of a patch's words.
const PIECE: u64 = 1 << 16;

/// The array's elements in the file's order. A line is a row, or in Fortran's order a column of every board.
struct Elements<R> {
    input: R,
    header: ArrayHeader,
    rule: FileRule,
    bytes: Vec<u8>,
}

impl<R: Read> Elements<R> {
    /// The number of lines, and the elements in each.
    fn lines(&self) -> (u64, u64) {
        let (size, boards) = (self.header.size, self.header.boards.unwrap_or(1));
        match self.header.is_fortran {
            true => (size.width, size.height * boards),
            false => (size.height * boards, size.width),
        }
    }

    /// The board, the row and the column of the element that lies so far `along` a line.
    fn place(&self, line: u64, along: u64) -> [u64; 3] {
        let (height, boards) = (self.header.size.height, self.header.boards.unwrap_or(1));
        match self.header.is_fortran {
            true => [along % boards, along / boards, line],
            false => [line / height, line % height, along],
        }
    }

    fn state_count(&self) -> u16 {
        self.rule.rule.as_ref().map_or(2, |rule| rule.states())
    }

    /// Appends the states of `count` elements, from element `first` of `line`.
    fn read(&mut self, line: u64, first: u64, count: u64, states: &mut Vec<u8>) -> Result<()> {
        let element = self.header.element;
        self.bytes.clear();
        let mut piece = (&mut self.input).take(count * element.bytes as u64);
        let found = (piece.read_to_end(&mut self.bytes).map_err(unreadable)? / element.bytes) as u64;
        if found < count {
            return Err(Error::input(format!(
                "the array is cut short after {} of its {} values",
                line * self.lines().1 + first + found,
                self.lines().0 * self.lines().1
            )));
        }
        let state_count = self.state_count();
        if element.are_states(&self.bytes, state_count) {
            states.extend_from_slice(&self.bytes);
            return Ok(());
        }
        for (bytes, along) in self.bytes.chunks_exact(element.bytes).zip(first..) {
            let state = match element.state(bytes) {
                Ok(state) if u16::from(state) < state_count => Ok(state),
                Ok(state) => self.rule.state(state.into()),
                Err(value) => Err(Error::input(format!(
                    "{value} is not a state, which is a whole number from 0 to 255"
                ))),
            };
            states.push(state.map_err(|error| {
                let place = &self.place(line, along)[usize::from(self.header.boards.is_none())..];
                error.at(format_args!("element {place:?}"))
            })?);
        }
        Ok(())
    }

    /// Hands over the states in pieces, each with its line and its first element's place there.
    fn for_each_piece(&mut self, mut take: impl FnMut(u64, u64, &[u8]) -> Result<()>) -> Result<()> {
        let (lines, length) = self.lines();
        let mut states = Vec::new();
        for line in 0..lines {
            for first in (0..length).step_by(PIECE as usize) {
                states.clear();
                self.read(line, first, PIECE.min(length - first), &mut states)?;
                take(line, first, &states)?;
            }
        }
        Ok(())
    }
}

/// Adds states that lie side by side, from column `x` of row `y`.
fn add_states(runs: &mut RunList, y: u64, x: u64, states: &[u8]) -> Result<()> {
    let (mut x, y) = (x as i64, y as i64);
    for alike in states.chunk_by(u8::eq) {
        let (len, state) = (alike.len() as u32, alike[0]);
        runs.push(Run { x, y, len, state })?;
        x += i64::from(len);
    }
    Ok(())
}

/// The memory that is left once the columns of an array in Fortran's order are held whole, a byte a cell. That has to be
/// before its first row is known.
fn memory_for_cells(header: &ArrayHeader, memory: u64) -> Result<u64> {
    let bytes = u64::from(header.is_fortran) * header.size.width * header.size.height;
    memory.checked_sub(bytes).ok_or_else(|| {
        let bytes = bytes_text(bytes.into());
        limits::too_big(format!("in Fortran's order, the array takes {bytes},"), memory)
    })
}

/// As [`Elements::for_each_piece`], in reading order whatever the file's.
fn for_each_piece_of_rows(
    elements: &mut Elements<impl Read>,
    mut take: impl FnMut(u64, u64, &[u8]) -> Result<()>,
) -> Result<()> {
    const ROWS_AT_ONCE: usize = 64;
    if !elements.header.is_fortran {
        return elements.for_each_piece(take);
    }
    let (_, height) = elements.lines();
    let mut columns = Vec::new();
    elements.for_each_piece(|_, _, states| {
        columns.extend_from_slice(states);
        Ok(())
    })?;
    // Several rows are gathered together, so that each column is fetched from memory once for them all.
    let mut rows = vec![Vec::new(); ROWS_AT_ONCE];
    for top in (0..height).step_by(ROWS_AT_ONCE) {
        for column in columns.chunks(height as usize) {
            let states = &column[top as usize..];
            rows.iter_mut()
                .zip(states)
                .for_each(|(row, &state)| row.push(state));
        }
        for (row, y) in rows.iter_mut().zip(top..) {
            take(y, 0, row)?;
            row.clear();
        }
    }
    Ok(())
}

fn cells_of(elements: &mut Elements<impl Read>, memory: u64) -> Result<Cells> {
    let mut runs = RunList::new(memory);
    for_each_piece_of_rows(elements, |y, x, states| add_states(&mut runs, y, x, states))?;
    Ok(runs.into_cells())
}

/// Reads nothing if the patch would be empty, or might not fit while it grows.
fn patch_of(elements: &mut Elements<impl Read>, memory: u64) -> Result<Option<Patch>> {
    let Size { width, height } = elements.header.size;
    let planes = planes_for(elements.state_count());
    let bytes = u128::from(width.next_multiple_of(128) / 8) * u128::from(height) * u128::from(planes);
    if elements.header.size.checked().is_err() || 3 * bytes > memory.into() {
        return Ok(None);
    }
    let mut by_plane = vec![Vec::new(); planes.into()];
    for_each_piece_of_rows(elements, |_, _, states| {
        for (plane, words) in (0..).zip(&mut by_plane) {
            words.extend(words_of(states, plane));
        }
        Ok(())
    })?;
    let area = Rect::at(Point::default(), elements.header.size);
    Ok(Some(Patch::from_words(area, planes, by_plane.concat())))
}

/// Every board's states, a byte a cell.
fn states_of_boards(elements: &mut Elements<impl Read>, memory: u64) -> Result<Vec<u8>> {
    let (lines, length) = elements.lines();
    // In Fortran's order they are held twice while they are turned.
    let bytes = lines * length * (1 + u64::from(elements.header.is_fortran));
    if bytes > memory {
        return Err(limits::too_big(
            format!("its boards take {},", bytes_text(bytes.into())),
            memory,
        ));
    }
    let mut states = Vec::new();
    elements.for_each_piece(|_, _, piece| {
        states.extend_from_slice(piece);
        Ok(())
    })?;
    if !elements.header.is_fortran {
        return Ok(states);
    }
    let Size { width, height } = elements.header.size;
    let mut turned = vec![0; states.len()];
    for (line, states) in (0..).zip(states.chunks(length as usize)) {
        for (along, &state) in (0..).zip(states) {
            let [board, row, column] = elements.place(line, along);
            turned[((board * height + row) * width + column) as usize] = state;
        }
    }
    Ok(turned)
}

/// A notice if the file goes on.
fn notices_at_end(input: &mut impl Read) -> Result<Vec<Notice>> {
    let has_more = input.read(&mut [0]).map_err(unreadable)? > 0;
    let notice = has_more.then(|| Notice::new("more follows the first array, and was not read"));
    Ok(notice.into_iter().collect())
}

pub fn read(input: impl Read, options: &ReadOptions) -> Result<Opened> {
    let mut input = std::io::BufReader::new(input);
    let header = ArrayHeader::read(&mut input)?;
    let (boards, size) = (header.boards, header.size);
    let mut elements = Elements {
        input,
        header,
        rule: FileRule {
            rule: options.rule.cloned(),
            ..FileRule::default()
        },
        bytes: Vec::new(),
    };
    match boards {
        Some(count) if options.least_boards.is_some_and(|least| count >= least) => {
            return Ok(Opened::Boards(Boards {
                count,
                size: size.checked()?,
                cells: states_of_boards(&mut elements, options.memory)?,
                notices: notices_at_end(&mut elements.input)?,
            }));
        }
        None | Some(1) => {}
        Some(count) => {
            return Err(Error::input(format!(
                "the array has {count} boards of {size}, where a pattern is one"
            )));
        }
    }
    let memory = memory_for_cells(&elements.header, options.memory)?;
    let array = match options.stays_packed {
        true => patch_of(&mut elements, memory)?,
        false => None,
    };
    let cells = match array {
        Some(_) => Cells::default(),
        None => cells_of(&mut elements, memory)?,
    };
    Ok(Opened::Pattern(Pattern {
        header: Header {
            rule: options.rule.cloned(),
            // A board is a torus, whether it comes alone or among others.
            space: boards
                .filter(|_| !options.ignore_edges)
                .and(size.checked().ok())
                .map(Space::Torus),
            ..Header::default()
        },
        cells,
        array,
        extent: size.checked().ok(),
        is_whole_grid: true,
        notices: notices_at_end(&mut elements.input)?,
        ..Pattern::default()
    }))
}
