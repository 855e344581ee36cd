//! Collects a grid's cells, row by row, and holds them to its rule.

use super::row::Cell;
use crate::error::{Error, Result};
use crate::grid::{Point, Rect, Run, Size};
use crate::pattern::fields::Fields;
use crate::pattern::message::at_line;
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::run_list::RunList;
use crate::pattern::{limits, unused};

pub struct States {
    runs: RunList,
    /// The position that the file gave before its cells.
    position: Option<Point>,
    column: u64,
    row: u64,
    /// Without the blank rows at the end.
    width: u64,
    height: u64,
    /// What its dead and its live cells are drawn with.
    dead: Option<char>,
    pub live: Option<char>,
    /// The box around the cells that are written out, and not empty fields.
    written: Option<Rect>,
    /// The highest state and its line, checked last because the rule may follow the cells.
    highest: (u32, u64),
}

impl States {
    pub fn new(position: Option<Point>, memory: u64) -> Self {
        Self {
            position,
            runs: RunList::new(memory),
            column: 0,
            row: 0,
            width: 0,
            height: 0,
            dead: None,
            live: None,
            written: None,
            highest: (0, 0),
        }
    }

    pub fn height(&self) -> u64 {
        self.height
    }

    pub fn has_zeros(&self) -> bool {
        self.dead == Some('0')
    }

    /// Whether it has several columns of live symbols, and no dead one.
    pub fn has_no_dead_symbol(&self) -> bool {
        self.width > 1 && self.dead.is_none() && self.live != Some('1')
    }

    pub fn is_in_row(&self) -> bool {
        self.column > 0
    }

    #[inline]
    pub fn add(&mut self, cell: Cell, line: u64) -> Result<()> {
        if let Some(mark) = cell.mark {
            let (usual, kind) = match cell.state {
                0 => (self.dead.get_or_insert(mark), "dead"),
                _ => (self.live.get_or_insert(mark), "live"),
            };
            if *usual != mark {
                return Err(two_marks([*usual, mark], kind));
            }
            let here = Rect::cell(Point::new(self.column as i64, self.row as i64));
            self.written = Some(self.written.map_or(here, |written| written.union(here)));
        }
        if cell.state > self.highest.0 {
            self.highest = (cell.state, line);
        }
        if cell.state != 0 {
            let corner = self.position.unwrap_or_default();
            let at = Point::new(
                limits::coordinate(corner.x.saturating_add_unsigned(self.column))?,
                limits::coordinate(corner.y.saturating_add_unsigned(self.row))?,
            );
            self.runs.push(Run::cell(at, cell.state.min(255) as u8))?;
        }
        self.column += 1;
        Ok(())
    }

    pub fn end_row(&mut self) {
        self.width = self.width.max(std::mem::take(&mut self.column));
        self.row += 1;
        self.height = self.row;
    }

    pub fn skip_rows(&mut self, rows: u64) {
        self.row += rows;
    }

    pub fn into_pattern(self, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
        let (highest, line) = self.highest;
        let mut cells = self.runs.into_cells();
        let mut size = Size::new(self.width, self.height);
        // Where dead cells are written out, the empty fields around them are a spreadsheet's margins.
        let has_margins = self.dead.is_some() && self.position.is_none();
        if let Some(written) = self.written.filter(|_| has_margins) {
            cells.translate(Point::new(-written.left, -written.top));
            size = written.size();
        }
        let rule = fields.file_rule(options)?;
        rule.state(highest).map_err(|error| match self.width {
            2 => at_line(line)(error.at("read as rows of cells, since x and y need `#Life 1.06` above them")),
            _ => at_line(line)(error),
        })?;
        fields.position = self.position;
        if self.live == Some('1') {
            unused::check_columns(size, &mut fields);
        }
        fields.extent = Some(size);
        Ok(fields.into_pattern(rule, cells))
    }
}

#[cold]
fn two_marks(marks: [char; 2], kind: &str) -> Error {
    let [first, second] = marks.map(|mark| match mark {
        '0' | '1' => "a number".to_owned(),
        symbol => format!("`{symbol}`"),
    });
    Error::input(format!(
        "both {first} and {second} stand for a {kind} cell; write all of those alike, and put `!` before a line that is no row"
    ))
}
