//! PNG: a pixel a cell, or any drawing with its pattern embedded.
//!
//! A private chunk says which. Its name marks it as unsafe to copy, so an editor that changes the pixels
//! drops it, and the picture is then read as another program's.

use std::io::{Cursor, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use png::chunk::ChunkType;
use png::{BitDepth, ColorType};

use super::foreign_picture::{self, OwnStates};
use super::golly_rule::FileRule;
use super::message::unreadable;
use super::model::{Header, Pattern, ReadOptions};
use super::notice::Notice;
use super::run_list::RunList;
use super::source::{CellSource, dense_frame, for_each_row};
use super::text::Text;
use super::unpack::unpacked;
use super::{limits, pixels, rle, sniff};
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Rect, Run};
use crate::rule::{Colouring, Rule};

/// The whole pattern as gzipped RLE. The pixels are only a view of it.
const PATTERN: ChunkType = ChunkType(*b"dhPT");
/// The pixels are the cells. This is gzipped RLE of the header, with one live cell at the first pixel.
const HEADER: ChunkType = ChunkType(*b"dhHD");
/// Empty: the pixels are a view of a pattern that is not here.
const VIEW_ONLY: ChunkType = ChunkType(*b"dhVW");

const BACKGROUND: [u8; 3] = [0x0b, 0x0e, 0x14];
const ALIVE: [u8; 3] = [0xe8, 0xf1, 0xd4];

/// A different colour for each state of the rule.
fn palette(rule: &Rule) -> Vec<[u8; 3]> {
    let blend = |from: [u8; 3], to: [u8; 3], step: u16, steps: u16| -> [u8; 3] {
        let step = i32::from(step);
        let last = i32::from(steps.max(2) - 1);
        std::array::from_fn(|c| {
            (i32::from(from[c]) + (i32::from(to[c]) - i32::from(from[c])) * step / last) as u8
        })
    };
    let rotations = rule
        .as_group()
        .map_or(0, |rule| u16::from(rule.group.rotations()));
    let colour = |state: u16| match (state, rule.colouring()) {
        (0, _) => BACKGROUND,
        (_, Colouring::ByState) => rule.state_colour(state as u8),
        (_, Colouring::TwoCosets | Colouring::Wheel) => match rotations {
            turns if state < turns => blend([0xff, 0x6b, 0x5e], [0xa8, 0x20, 0x2c], state - 1, turns - 1),
            turns => blend([0x7c, 0xc4, 0xff], [0x28, 0x48, 0xc0], state - turns, turns),
        },
        (1, Colouring::AliveAndDying) | (_, Colouring::InkOnPaper) => ALIVE,
        // Red falls by one or more a step, so even 254 dying states stay apart.
        (_, Colouring::AliveAndDying) => blend(
            [0xff, 0xb4, 0x54],
            [0x01, 0x30, 0x70],
            state - 2,
            rule.states() - 2,
        ),
    };
    let mut colours = Vec::new();
    for state in 0..rule.states() {
        // A table may give two states the same colour. There are enough shades of blue for all.
        let [red, green, blue] = colour(state);
        let mut shades = (0..=u8::MAX).map(|change| [red, green, blue ^ change]);
        colours.extend(shades.find(|shade| !colours.contains(shade)));
    }
    colours
}

fn unwritable(error: png::EncodingError) -> Error {
    Error::failed(error.to_string())
}

fn gzipped(fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Vec<u8>> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(3));
    fill(&mut packer)?;
    Ok(packer.finish()?)
}

/// Writes a drawing, four bytes a pixel. With `embedded` it reads back as that pattern; without, reading it
/// is refused.
pub fn write_picture(
    out: &mut dyn Write,
    width: u32,
    height: u32,
    rgba: &[u8],
    embedded: Option<(&Header, &mut dyn CellSource)>,
) -> Result<()> {
    let (kind, chunk) = match embedded {
        Some((header, source)) => (PATTERN, gzipped(|out| rle::write(header, source, out))?),
        None => (VIEW_ONLY, Vec::new()),
    };
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgba);
    let mut writer = encoder.write_header().map_err(unwritable)?;
    writer.write_chunk(kind, &chunk).map_err(unwritable)?;
    writer.write_image_data(rgba).map_err(unwritable)?;
    writer.finish().map_err(unwritable)
}

pub(super) fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = dense_frame(header, source)?;
    // A picture cannot be empty.
    let frame = frame.union(Rect::cell(frame.corner()));
    let head = gzipped(|out| rle::write(header, &mut Cells::from_iter([(frame.corner(), 1)]), out))?;

    let mut encoder = png::Encoder::new(out, frame.size().width as u32, frame.size().height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_palette(palette(header.rule_or_life()).concat());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header().map_err(unwritable)?;
    writer.write_chunk(HEADER, &head).map_err(unwritable)?;
    let mut rows = writer.stream_writer_with_size(64 << 10).map_err(unwritable)?;
    for_each_row(source, frame, |row| Ok(rows.write_all(row)?))?;
    rows.finish().map_err(unwritable)?;
    writer.finish().map_err(unwritable)
}

/// Our chunk, if the picture has one. The png crate passes over private chunks.
fn own_chunk(file: &[u8]) -> Result<Option<(ChunkType, &[u8])>> {
    let mut rest = file.get(8..).unwrap_or_default();
    let mut found = None;
    while let Some((&[a, b, c, d, kind @ ..], after)) = rest.split_first_chunk::<8>() {
        let Some((body, after)) = after.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize) else {
            break;
        };
        let Some((&sum, after)) = after.split_first_chunk() else {
            break;
        };
        if u32::from_be_bytes(sum) != crc32fast::hash(&rest[4..8 + body.len()]) {
            return Err(Error::input(format!(
                "the PNG is damaged near byte {}",
                file.len() - rest.len()
            )));
        }
        match ChunkType(kind) {
            png::chunk::IEND => return Ok(found),
            kind @ (PATTERN | HEADER | VIEW_ONLY) => found = Some((kind, body)),
            _ => {}
        }
        rest = after;
    }
    Err(Error::input("the PNG is cut short"))
}

pub(super) fn read(input: impl Read, options: &ReadOptions) -> Result<Pattern> {
    let mut file = Vec::new();
    input
        .take(options.memory.saturating_add(1))
        .read_to_end(&mut file)
        .map_err(unreadable)?;
    if file.len() as u64 > options.memory {
        return Err(limits::too_big("the PNG's own bytes need", options.memory));
    }
    let read_rle = |body: &[u8], options: &ReadOptions| {
        sniff::read(Text::new(unpacked(Cursor::new(body.to_vec()))?.1), options)
    };
    let mut pattern = match own_chunk(&file)? {
        Some((PATTERN, body)) => return read_rle(body, options),
        Some((HEADER, body)) => {
            // The colours are those of the file's own rule, whichever rule replaces it.
            let own = read_rle(
                body,
                &ReadOptions {
                    rule: None,
                    ..*options
                },
            )?;
            with_own_pixels(own, &file, options)?
        }
        Some(_) => {
            let cause =
                "this picture is only a view, too small to hold its cells; save them as .rle or .dihedra";
            return Err(Error::input(cause));
        }
        None => foreign_picture::read(
            &file,
            &own_states(options.rule.unwrap_or(&Rule::LIFE)),
            options.memory,
        )?,
    };
    let drawn_in = pattern
        .header
        .rule
        .as_ref()
        .or(options.rule)
        .unwrap_or(&Rule::LIFE);
    if let Some(conversion) = options.rule.and_then(|given| drawn_in.conversion_to(given)) {
        pattern
            .notices
            .extend(conversion.loss(pattern.cells.states()).map(Notice::new));
        pattern.cells = pattern.cells.with_states(conversion.state);
    }
    pattern.header.rule = options.rule.or(pattern.header.rule.as_ref()).cloned();
    let rule = FileRule {
        rule: pattern.header.rule.clone(),
        ..Default::default()
    };
    rule.state(pattern.cells.highest_state().into())?;
    Ok(pattern)
}

fn own_states(rule: &Rule) -> OwnStates {
    palette(rule).into_iter().zip(0..=u8::MAX).collect()
}

/// Replaces the one cell of a [`HEADER`] chunk by the picture's pixels.
fn with_own_pixels(header: Pattern, file: &[u8], options: &ReadOptions) -> Result<Pattern> {
    let corner = header.cells.bounds().unwrap_or_default().corner();
    let drawn_in = header
        .header
        .rule
        .as_ref()
        .or(options.rule)
        .unwrap_or(&Rule::LIFE);
    let states = own_states(drawn_in);
    let mut runs = RunList::new(options.memory);
    let size = pixels::for_each_run(file, options.memory, |at, len, colour| {
        let state = colour.and_then(|colour| states.get(&colour)).ok_or_else(|| {
            Error::input(format!(
                "the picture has colours that are no states of {drawn_in}"
            ))
        })?;
        let start = Point::new(corner.x + at.x, corner.y + at.y);
        runs.push(Run {
            len,
            ..Run::cell(start, *state)
        })
    })?;
    let frame = Rect::at(corner, size);
    limits::coordinate(frame.right.max(frame.bottom) - 1)?;
    Ok(Pattern {
        cells: runs.into_cells(),
        extent: Some(size),
        ..header
    })
}
