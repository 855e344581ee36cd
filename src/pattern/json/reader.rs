//! Makes a pattern of a JSON document's events.

use super::events::{self, Event, Scalar};
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Run, Size, Space};
use crate::pattern::fields::Fields;
use crate::pattern::limits;
use crate::pattern::message::{at_line, quoted};
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::prose::undecorated;
use crate::pattern::text::Text;

/// Whether this line could be the first of a JSON pattern.
pub fn starts(line: &str) -> bool {
    let line = line.trim_start();
    let next = line.get(1..).unwrap_or_default().trim_start().bytes().next();
    match line.bytes().next() {
        Some(b'[') => matches!(next, None | Some(b'[' | b']' | b'0'..=b'9')),
        Some(b'{') => matches!(next, None | Some(b'"' | b'}' | b'0'..=b'9')),
        _ => false,
    }
}

#[derive(Default)]
struct Matrix {
    cells: Cells,
    /// Where the next cell goes.
    next: Point,
    width: i64,
    /// Whether it is a list of states, not of rows. That is one row, as a ring is.
    is_flat: bool,
    /// The highest state and its line, checked last because the rule may follow the cells.
    highest: (u32, u64),
}

impl Matrix {
    /// `depth` is 0 for the matrix itself.
    #[inline]
    fn take(&mut self, event: Event, depth: usize, line: u64, memory: u64) -> Result<()> {
        match (depth, event) {
            (2, Event::Value(value)) => self.add_cell(value, line, memory)?,
            (1, Event::Value(value)) if self.next.y == 0 => {
                self.is_flat = true;
                self.add_cell(value, line, memory)?;
            }
            (0, Event::ListStart | Event::ListEnd) => {}
            (1, Event::ListStart) if !self.is_flat => {}
            (1, Event::ListEnd) => {
                self.width = self.width.max(self.next.x);
                self.next = Point::new(0, self.next.y + 1);
            }
            _ => {
                return Err(Error::input(
                    "a matrix is a list of rows, and a row is a list of states",
                ));
            }
        }
        Ok(())
    }

    #[inline]
    fn add_cell(&mut self, value: Scalar, line: u64, memory: u64) -> Result<()> {
        let state = match value {
            Scalar::Count(count @ ..=255) => count as u32,
            other => parse_state(&other.text())?,
        };
        if state > self.highest.0 {
            self.highest = (state, line);
        }
        self.cells.push(Run::cell(self.next, state as u8));
        self.next.x += 1;
        limits::check_memory(self.cells.runs().len() as u64, memory)
    }

    fn size(&self) -> Size {
        Size::new(self.width.max(self.next.x) as u64, self.next.y.max(1) as u64)
    }
}

fn parse_state(word: &str) -> Result<u32> {
    match (word, word.parse::<f64>()) {
        ("false" | "False", _) => Ok(0),
        ("true" | "True", _) => Ok(1),
        (_, Ok(number @ 0.0..1e9)) if number.fract() == 0.0 => Ok(number as u32),
        _ => Err(Error::input(format!(
            "{} is not a state, which is a whole number from 0",
            quoted(word)
        ))),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Key {
    Cells,
    Rule,
    Edges,
    Size,
    TopLeft,
    Generation,
    Name,
    Author,
    Comments,
    #[default]
    Unknown,
}

impl Key {
    fn of(text: &str) -> Self {
        match &*text.to_ascii_lowercase() {
            "cells" | "0" => Self::Cells,
            "rule" => Self::Rule,
            "edges" => Self::Edges,
            "size" => Self::Size,
            "top_left" => Self::TopLeft,
            "generation" => Self::Generation,
            "name" => Self::Name,
            "author" => Self::Author,
            "comments" => Self::Comments,
            _ => Self::Unknown,
        }
    }
}

/// What has been read so far.
#[derive(Default)]
struct Document {
    fields: Fields,
    matrix: Matrix,
    has_matrix: bool,
    edges: Option<String>,
    size: Option<Point>,
    /// The key whose value is being read, and the numbers in that value.
    key: Key,
    numbers: Vec<i64>,
}

impl Document {
    /// Takes an event from inside the outermost object. `depth` is 0 for its keys and their values.
    #[inline]
    fn take(&mut self, event: Event, depth: usize, line: u64, memory: u64) -> Result<()> {
        use Event::{ListEnd, ListStart, Value};
        let fields = &mut self.fields;
        match (self.key, depth, event) {
            (_, 0, Event::Key(key)) => self.start_key(key)?,
            (Key::Cells, ..) => self.matrix.take(event, depth, line, memory)?,
            (Key::Unknown, ..) | (_, 0, Value(Scalar::Null)) => {}
            (Key::Rule, 0, Value(rule)) => fields.rule = Some((rule.text().into(), line)),
            (Key::Edges, 0, Value(edges)) => self.edges = Some(edges.text().into()),
            (Key::Generation, 0, Value(generation)) => fields.set_generation(&generation.text())?,
            (Key::Name, 0, Value(name)) => fields.notes.name = Some(name.text().into()),
            (Key::Author, 0, Value(author)) => fields.notes.author = Some(author.text().into()),
            (Key::Comments, 0, ListStart | ListEnd) => {}
            (Key::Comments, 1, Value(comment)) => fields.add_comment(&comment.text())?,
            (Key::Comments, ..) => return Err(Error::input("the comments must be a list of strings")),
            (Key::Size | Key::TopLeft, 0, ListStart) => self.numbers.clear(),
            (Key::Size | Key::TopLeft, 1, Value(number)) if self.numbers.len() < 2 => {
                self.numbers.push(limits::parse_coordinate(&number.text())?);
            }
            (Key::Size, 0, ListEnd) => self.size = Some(self.pair()?),
            (Key::TopLeft, 0, ListEnd) => self.fields.position = Some(self.pair()?),
            // Other programs use "size" for things other than a width and a height.
            (Key::Size, 0, _) => self.key = Key::Unknown,
            (Key::Size | Key::TopLeft, ..) => return Err(not_a_pair()),
            _ => return Err(Error::input("expected a string or a number")),
        }
        Ok(())
    }

    fn start_key(&mut self, key: &str) -> Result<()> {
        self.key = Key::of(key);
        if self.key == Key::Cells && std::mem::replace(&mut self.has_matrix, true) {
            return Err(Error::input("only one matrix can be under \"cells\" or \"0\""));
        }
        Ok(())
    }

    fn pair(&self) -> Result<Point> {
        match self.numbers[..] {
            [x, y] => Ok(Point::new(x, y)),
            _ => Err(not_a_pair()),
        }
    }

    /// The space that "edges" and "size" give. A size alone is a torus, unless the rule names edges.
    fn space(&self, options: &ReadOptions) -> Result<Option<Space>> {
        let rule_has_edges = self
            .fields
            .rule
            .as_ref()
            .is_some_and(|(rule, _)| rule.contains(':'));
        let implied = (self.size.is_some() && !rule_has_edges).then_some("torus");
        let size = match self.size {
            Some(size) => Size::new(size.x.max(0) as u64, size.y.max(0) as u64),
            None => self.matrix.size(),
        };
        // Parsing checks that a grid can have this size.
        let checked_size = || format!("{}x{}", size.width, size.height).parse::<Size>();
        match self.edges.as_deref().or(implied) {
            Some("torus") => Ok(Some(Space::Torus(checked_size()?))),
            Some("dead") => Ok(Some(Space::Dead(checked_size()?))),
            Some("infinite") => Ok(Some(Space::Infinite)),
            Some(other) if !options.ignore_edges => Err(Error::input(format!(
                "the edges {} are not supported; they are torus, dead or infinite",
                quoted(other)
            ))),
            _ => Ok(None),
        }
    }
}

fn not_a_pair() -> Error {
    Error::input("expected a list of two numbers")
}

/// Words may follow the JSON, but more values would be cells that were not loaded.
fn check_rest(text: &mut Text) -> Result<()> {
    loop {
        text.skip_space()?;
        let next = text.ahead(64)?.lines().next().unwrap_or_default();
        if undecorated(next).starts_with(['[', '{', ',', ']', '}']) {
            let cause = format!("expected the end of the file, and found {}", quoted(next));
            return Err(at_line(text.line_number())(Error::input(cause)));
        }
        if text.line()?.is_none() {
            return Ok(());
        }
    }
}

pub fn read(mut text: Text, fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let mut document = Document {
        fields,
        ..Document::default()
    };
    let mut is_object = false;
    events::parse(&mut text, |event, depth, line| match (depth, event) {
        (0, Event::ObjectStart) => {
            is_object = true;
            Ok(())
        }
        _ if is_object => document.take(event, depth - 1, line, options.memory),
        _ => document.matrix.take(event, depth, line, options.memory),
    })?;
    let at_end = at_line(text.line_number());
    if is_object && !document.has_matrix {
        return Err(at_end(Error::input(
            "the object has no matrix under \"cells\" or \"0\"",
        )));
    }
    let space = document.space(options).map_err(at_end)?;
    check_rest(&mut text)?;
    into_pattern(document.matrix, document.fields, space, options)
}

fn into_pattern(
    matrix: Matrix,
    mut fields: Fields,
    space: Option<Space>,
    options: &ReadOptions,
) -> Result<Pattern> {
    let size = matrix.size();
    let Matrix {
        mut cells,
        highest: (highest, line),
        ..
    } = matrix;
    let mut rule = fields.file_rule(&ReadOptions {
        ignore_edges: options.ignore_edges || space.is_some(),
        ..*options
    })?;
    rule.space = space.or(rule.space);
    rule.state(highest).map_err(at_line(line))?;
    if rule.marked {
        cells = Cells::from_unordered(
            cells
                .runs()
                .iter()
                .map(|&run| Run {
                    state: run.state & 1,
                    ..run
                })
                .collect(),
        );
    }
    if let (Some(corner), Some(live)) = (fields.position, cells.bounds()) {
        limits::coordinate(corner.x + live.right - 1)?;
        limits::coordinate(corner.y + live.bottom - 1)?;
        cells.translate(corner);
    }
    fields.extent = Some(size);
    Ok(fields.into_pattern(rule, cells))
}
