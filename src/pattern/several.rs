//! Reads a file that holds one RLE after another.

use std::io::Cursor;
use std::path::Path;

use rayon::prelude::*;

use super::model::{Pattern, ReadOptions};
use super::open::{Opened, read};
use crate::error::{Error, Result};

/// All the patterns are held at once, in some ten times their text.
const MOST_BYTES: u64 = 256 << 20;

/// Each comes with its name for messages, which has the line that it starts on.
pub fn open_several(path: &Path, options: &ReadOptions) -> Result<Vec<(String, Pattern)>> {
    let file = path.display().to_string();
    let bytes = whole_file(path).map_err(|error| error.at(&file))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let texts = split(&text);
    if texts.is_empty() {
        return Err(Error::input("it has no pattern").at(file));
    }
    let (rule, memory) = (options.rule, options.memory);
    let read_one = |(number, &(line, text)): (usize, &(usize, &str))| {
        let name = format!("{file}, pattern {} (from line {line})", number + 1);
        let options = ReadOptions {
            rule,
            memory,
            ..ReadOptions::default()
        };
        match read(Cursor::new(text.to_owned()), &name, &options)? {
            Opened::Pattern(pattern) => Ok((name, pattern)),
            Opened::Snapshot(_) => Err(Error::input("it is a snapshot").at(name)),
        }
    };
    // Collected first, so that the error is the first in the file.
    let patterns: Vec<Result<_>> = texts.par_iter().enumerate().map(read_one).collect();
    patterns.into_iter().collect()
}

fn whole_file(path: &Path) -> Result<Vec<u8>> {
    use std::io::Read;
    let input: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(
            std::fs::File::open(path).map_err(|cause| Error::input(format!("cannot open it: {cause}")))?,
        ),
    };
    let mut bytes = Vec::new();
    (input.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::input(format!("cannot read it: {cause}")))?;
    match bytes.len() as u64 > MOST_BYTES {
        true => Err(Error::input(format!(
            "it is larger than the limit of {} MiB",
            MOST_BYTES >> 20
        ))),
        false => Ok(bytes),
    }
}

/// Each pattern's first line and its text. A pattern ends at its `!`, or at the next one's header.
fn split(text: &str) -> Vec<(usize, &str)> {
    let mut texts = Vec::new();
    // The pattern under way: its first line, where it starts, and whether it has more than comments.
    let mut open: Option<(usize, usize, bool)> = None;
    let mut offset = 0;
    let mut number = 1;
    for line in text.split_inclusive(['\n', '\r']) {
        let words = line.trim_start();
        let is_comment = words.starts_with('#');
        let is_header = words
            .strip_prefix('x')
            .is_some_and(|rest| rest.trim_start().starts_with('='));
        if let Some((first, start, _)) = open.take_if(|&mut (.., has_cells)| has_cells && is_header) {
            texts.push((first, &text[start..offset]));
        }
        for part in line.split_inclusive(|c| c == '!' && !is_comment) {
            if !part.trim().is_empty() {
                open.get_or_insert((number, offset, false)).2 |= !is_comment;
            }
            offset += part.len();
            if let Some((first, start, _)) = open.take_if(|_| !is_comment && part.ends_with('!')) {
                texts.push((first, &text[start..offset]));
            }
        }
        number += usize::from(!(line.ends_with('\r') && text[offset..].starts_with('\n')));
    }
    texts.extend(
        open.filter(|open| open.2)
            .map(|(first, start, _)| (first, &text[start..])),
    );
    texts
}
