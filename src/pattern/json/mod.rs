//! JSON: a matrix of states, bare or in an object. The object holds it under `"cells"`, beside the rule
//! and the like, or under `"0"`, beside later generations.

mod scanner;

use std::io::Write;

use scanner::Scanner;
use serde_json::json;

use super::fields::Fields;
use super::limits;
use super::message::{at_line, quoted};
use super::model::{Header, Pattern, ReadOptions};
use super::prose::undecorated;
use super::source::{CellSource, dense_frame, for_each_row};
use super::text::Text;
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Run, Size, Space};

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
    size: Option<Size>,
    /// The highest state and its line, checked last because the rule may follow the cells.
    highest: (u32, u64),
}

impl Matrix {
    fn read(json: &mut Scanner, memory: u64) -> Result<Self> {
        let mut matrix = Self::default();
        let (mut at, mut width, mut flat) = (Point::default(), 0, None);
        json.array(|json| {
            // A flat array is one row, as a ring is.
            let is_state = json.peek()? != Some(b'[');
            if *flat.get_or_insert(is_state) {
                return matrix.read_cell(json, &mut at, memory);
            }
            json.array(|json| matrix.read_cell(json, &mut at, memory))?;
            (width, at) = (width.max(at.x), Point::new(0, at.y + 1));
            Ok(())
        })?;
        matrix.size = Some(Size::new(width.max(at.x) as u64, at.y.max(1) as u64));
        Ok(matrix)
    }

    fn read_cell(&mut self, json: &mut Scanner, at: &mut Point, memory: u64) -> Result<()> {
        let state = json.state()?;
        if state > self.highest.0 {
            self.highest = (state, json.0.line_number());
        }
        self.cells.push(Run::cell(*at, state as u8));
        at.x += 1;
        limits::check_memory(self.cells.runs().len() as u64, memory)
    }
}

fn pair(json: &mut Scanner) -> Result<Point> {
    let mut numbers = Vec::new();
    json.array(|json| {
        if numbers.len() == 2 {
            return Err(json.expected("only two numbers"));
        }
        numbers.push(limits::parse_coordinate(&json.scalar()?)?);
        Ok(())
    })?;
    match numbers[..] {
        [x, y] => Ok(Point::new(x, y)),
        _ => Err(Error::input("expected two numbers")),
    }
}

fn read_object(
    json: &mut Scanner,
    fields: &mut Fields,
    options: &ReadOptions,
) -> Result<(Matrix, Option<Space>)> {
    let (mut matrix, mut edges, mut size) = (None, None, None);
    json.object(|json, key| {
        match &*key.to_ascii_lowercase() {
            "cells" | "0" if matrix.is_some() => {
                return Err(Error::input("only one matrix can be under \"cells\" or \"0\""));
            }
            "cells" | "0" => matrix = Some(Matrix::read(json, options.memory)?),
            _ if json.peek()? == Some(b'n') => json.skip_value(1)?,
            "rule" => fields.rule = Some((json.scalar()?, json.0.line_number())),
            "edges" => edges = Some(json.scalar()?),
            "size" if json.peek()? == Some(b'[') => size = Some(pair(json)?),
            "top_left" => fields.position = Some(pair(json)?),
            "generation" => fields.set_generation(&json.scalar()?)?,
            "name" => fields.notes.name = Some(json.scalar()?),
            "author" => fields.notes.author = Some(json.scalar()?),
            "comments" => json.array(|json| fields.add_comment(&json.scalar()?))?,
            _ => json.skip_value(1)?,
        }
        Ok(())
    })?;
    let matrix = matrix.ok_or_else(|| Error::input("the object has no matrix under \"cells\" or \"0\""))?;
    let edges = edges.or(size
        .filter(|_| !fields.rule.as_ref().is_some_and(|(rule, _)| rule.contains(':')))
        .map(|_| "torus".into()));
    let size = size.map(|size| (size.x.max(0) as u64, size.y.max(0) as u64));
    let size = || {
        let (width, height) = size
            .or(matrix.size.map(|size| (size.width, size.height)))
            .unwrap_or_default();
        format!("{width}x{height}").parse::<Size>()
    };
    let space = match edges.as_deref() {
        Some("torus") => Some(Space::Torus(size()?)),
        Some("dead") => Some(Space::Dead(size()?)),
        Some("infinite") => Some(Space::Infinite),
        Some(other) if !options.ignore_edges => {
            let cause = format!(
                "the edges {} are not supported; they are torus, dead or infinite",
                quoted(other)
            );
            return Err(Error::input(cause));
        }
        _ => None,
    };
    Ok((matrix, space))
}

fn read_document(
    json: &mut Scanner,
    fields: &mut Fields,
    options: &ReadOptions,
) -> Result<(Matrix, Option<Space>)> {
    let found = match json.peek()? {
        Some(b'{') => read_object(json, fields, options)?,
        _ => (Matrix::read(json, options.memory)?, None),
    };
    // Words may follow, but more values would be cells that were not loaded.
    loop {
        json.0.skip_space()?;
        if undecorated(json.0.ahead(64)?.lines().next().unwrap_or_default())
            .starts_with(['[', '{', ',', ']', '}'])
        {
            return Err(json.expected("the end of the file"));
        }
        if json.0.line()?.is_none() {
            return Ok(found);
        }
    }
}

pub fn read(text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let mut json = Scanner(text);
    let (matrix, space) =
        read_document(&mut json, &mut fields, options).map_err(at_line(json.0.line_number()))?;
    let Matrix {
        mut cells,
        size,
        highest: (highest, line),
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
    fields.extent = size;
    Ok(fields.into_pattern(rule, cells))
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = dense_frame(header, source)?;
    let notes = &header.notes;
    let members = [
        ("name", json!(notes.name)),
        ("author", json!(notes.author)),
        (
            "comments",
            json!((!notes.comments.is_empty()).then_some(&notes.comments)),
        ),
        ("rule", json!(header.rule_or_life().to_string())),
        (
            "edges",
            json!(header.space.map(|space| space.edges().to_string())),
        ),
        (
            "size",
            json!(
                header
                    .space
                    .and_then(Space::size)
                    .map(|size| [size.width, size.height])
            ),
        ),
        ("generation", json!(header.generation)),
        ("top_left", json!([frame.left, frame.top])),
    ];
    writeln!(out, "{{")?;
    for (key, value) in members.iter().filter(|(_, value)| !value.is_null()) {
        writeln!(out, "  \"{key}\": {value},")?;
    }
    write!(out, "  \"cells\": [")?;
    let mut separator = "";
    for_each_row(source, frame, |row| {
        let row = serde_json::to_string(row).map_err(|error| Error::failed(error.to_string()))?;
        Ok(write!(
            out,
            "{}\n    {row}",
            std::mem::replace(&mut separator, ",")
        )?)
    })?;
    Ok(writeln!(out, "\n  ]\n}}")?)
}
