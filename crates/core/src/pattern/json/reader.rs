//! Makes a pattern of a JSON document's events.

use super::events::{self, Event, Scalar};
use super::matrix::Matrix;
use super::other_keys::OtherKeys;
use crate::error::{Error, Result};
use crate::grid::{Edges, Point, Size, Space};
use crate::pattern::fields::Fields;
use crate::pattern::golly_rule::on_grid;
use crate::pattern::inline_table::InlineTable;
use crate::pattern::message::{at_line, quoted};
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::prose::undecorated;
use crate::pattern::text::Text;
use crate::pattern::{limits, unused};

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Cells,
    Rule,
    Table,
    Edges,
    Size,
    TopLeft,
    Generation,
    Name,
    Author,
    Comments,
    Unknown,
}

impl Key {
    fn of(text: &str) -> Self {
        match &*text.trim().to_ascii_lowercase() {
            "cells" | "0" => Self::Cells,
            "rule" => Self::Rule,
            "rule_table" => Self::Table,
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
struct Document {
    fields: Fields,
    matrix: Matrix,
    has_matrix: bool,
    others: OtherKeys,
    edges: Option<String>,
    size: Option<Point>,
    /// The keys so far that say how the cells run. With two values for one, either could be meant.
    settings_given: Vec<Key>,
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
            (_, 0, Event::Key(key)) => {
                self.key = Key::of(key);
                if self.key == Key::Unknown {
                    self.others.take(event, depth, line, memory)?;
                } else if matches!(self.key, Key::Rule | Key::Table | Key::Edges) {
                    if self.settings_given.contains(&self.key) {
                        return Err(Error::input(format!("the key {} is given twice", quoted(key))));
                    }
                    self.settings_given.push(self.key);
                }
            }
            // Other programs put a count of cells there.
            (Key::Cells, 0, Value(_)) => {}
            (Key::Cells, 0, ListStart) if self.has_matrix => {
                return Err(Error::input("only one matrix can be under \"cells\" or \"0\""));
            }
            (Key::Cells, 0, ListEnd) => self.has_matrix = true,
            (Key::Cells, ..) => self.matrix.take(event, depth, line)?,
            (Key::Unknown, ..) => match self.others.take(event, depth, line, memory) {
                Err(too_big) if !self.has_matrix => return Err(too_big),
                _ => {}
            },
            (_, 0, Value(Scalar::Null)) => {}
            (Key::Rule, 0, Value(rule)) => fields.rule = Some((rule.text().into(), line)),
            (Key::Table, 0, Value(table)) => fields.table = InlineTable::starting_with(&table.text(), 1),
            (Key::Edges, 0, Value(edges)) => self.edges = Some(edges.text().trim().to_lowercase()),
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
        match self.edges.as_deref().or(implied).map(str::parse) {
            Some(Ok(Edges::Infinite)) => Ok(Some(Space::Infinite)),
            // A tube or a strip has 0 for its endless side.
            Some(Ok(edges @ (Edges::Tube(pair) | Edges::Strip(pair)))) => {
                let across = pair.distance(size);
                Ok(Some(Space::new(edges, Size::new(across, across).checked()?)))
            }
            Some(Ok(edges)) => Ok(Some(Space::new(edges, checked_size()?))),
            Some(Err(error)) if !options.ignore_edges => Err(error),
            _ => Ok(None),
        }
    }
}

fn not_a_pair() -> Error {
    Error::input("expected a list of two numbers")
}

/// Words or a second pattern may follow the JSON, but more rows would be cells that were not loaded.
fn check_rest(text: &mut Text, fields: &mut Fields) -> Result<()> {
    text.skip_space()?;
    if !text.ahead(1)?.starts_with([',', ']', '}']) && unused::check_rest("", text, fields)?.is_some() {
        return text.skip_to_end();
    }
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
        matrix: Matrix::new(options.memory),
        has_matrix: false,
        others: OtherKeys::default(),
        edges: None,
        size: None,
        settings_given: Vec::new(),
        key: Key::Unknown,
        numbers: Vec::new(),
    };
    let mut is_object = false;
    events::parse(&mut text, |event, depth, line| match (depth, event) {
        (0, Event::ObjectStart) => {
            is_object = true;
            Ok(())
        }
        _ if is_object => document.take(event, depth - 1, line, options.memory),
        _ => document.matrix.take(event, depth, line),
    })?;
    let at_end = at_line(text.line_number());
    let others = std::mem::take(&mut document.others);
    if document.fields.rule.is_none() && options.rule.is_none() {
        document.fields.notices.extend(others.rule_notice());
    }
    if document.has_matrix {
        document.fields.notices.extend(others.notice());
    } else if is_object {
        document.matrix = others.only_matrix(text.line_number())?;
    }
    let space = document.space(options).map_err(at_end)?;
    check_rest(&mut text, &mut document.fields)?;
    into_pattern(document.matrix, document.fields, space, options)
}

fn into_pattern(
    matrix: Matrix,
    mut fields: Fields,
    space: Option<Space>,
    options: &ReadOptions,
) -> Result<Pattern> {
    let size = matrix.size();
    let (highest, line) = matrix.highest;
    let mut cells = matrix.runs.into_cells();
    let mut rule = fields.file_rule(&ReadOptions {
        ignore_edges: options.ignore_edges || space.is_some(),
        ..*options
    })?;
    rule.space = space.or(rule.space);
    if let Some(own) = rule.rule.take_if(|_| rule.is_own) {
        rule.rule = Some(on_grid(own, space)?);
    }
    rule.state(highest).map_err(|error| match size.width {
        2 => at_line(line)(error.at("read as rows of cells, and not as x and y")),
        _ => at_line(line)(error),
    })?;
    if let (Some(corner), Some(live)) = (fields.position, cells.bounds()) {
        limits::coordinate(corner.x + live.right - 1)?;
        limits::coordinate(corner.y + live.bottom - 1)?;
        cells.translate(corner);
    }
    unused::check_columns(size, &mut fields);
    fields.extent = Some(size);
    Ok(fields.into_pattern(rule, cells))
}
