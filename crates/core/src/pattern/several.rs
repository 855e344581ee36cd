//! Reads a file that holds one RLE or apgcode after another.

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::apgcode::{self, is_apgcode};
use super::golly_rule::is_known;
use super::limits;
use super::model::{Pattern, ReadOptions};
use super::notice::not_utf_8;
use super::open::{Opened, read};
use super::prose::named_rule;
use super::rle_marks::looks_like_rle;
use super::text::Text;
use super::unpack::unpacked;
use crate::Context;
use crate::encoding::SAVE_AS_UTF_8;
use crate::error::{Error, Result};

/// All the patterns are held at once, in some ten times their text.
const MOST_BYTES: u64 = 256 << 20;

/// Far more than the largest soup takes.
const MOST_BYTES_OF_ONE: usize = 16 << 20;

/// What a pattern takes besides its runs: its text, its name, and its place in two lists.
const PATTERN_BYTES: u64 = 256 + 2 * size_of::<Result<(String, Pattern)>>() as u64;

/// Each comes with its name for messages, which has the line that it starts on.
pub fn open_several(path: &Path, options: &ReadOptions) -> Result<Vec<(String, Pattern)>> {
    let file = path.display().to_string();
    let budget = options.context.memory().for_reading();
    let mut text = text_of(path).map_err(|error| error.at(&file))?;
    let texts = whole(&mut text, budget).and_then(|whole| split(whole, budget, options.context));
    let texts = texts.map_err(|error| error.at(&file))?;
    if texts.is_empty() {
        return Err(Error::input("it has no pattern in RLE, and no apgcode").at(file));
    }
    let (context, rule, memory) = (options.context, options.rule, options.memory.min(budget));
    let taken = AtomicU64::new(texts.len() as u64 * PATTERN_BYTES);
    let count = texts.len();
    let take = |bytes: usize| match taken.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64 > budget {
        true => Err(limits::too_big(format!("the {count} patterns together need"), budget).at(&file)),
        false => Ok(()),
    };
    let read_one = |(number, (line, text)): (usize, (usize, String))| {
        take(0)?;
        let name = format!("{file}, pattern {} (from line {line})", number + 1);
        let options = ReadOptions {
            rule,
            memory,
            ..ReadOptions::new(context)
        };
        match read(Cursor::new(text), &name, &options)? {
            Opened::Pattern(pattern) => take(size_of_val(pattern.cells.runs())).map(|()| (name, pattern)),
            Opened::Snapshot(_) | Opened::Boards(_) => Err(Error::input("it is a snapshot").at(name)),
        }
    };
    // Collected first, so that the error is the first in the file.
    let patterns: Vec<Result<_>> = texts.into_par_iter().enumerate().map(read_one).collect();
    let mut patterns = patterns.into_iter().collect::<Result<Vec<_>>>()?;
    let replaced = text.has_replaced().get().then(|| not_utf_8().at(&file));
    patterns[0].1.notices.extend(replaced);
    Ok(patterns)
}

fn text_of(path: &Path) -> Result<Text> {
    if let Some(code) = apgcode::given_as(path) {
        return Ok(Text::new(Cursor::new(code.to_owned())));
    }
    let input: Box<dyn Read + Send> = match path == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(
            std::fs::File::open(path).map_err(|cause| Error::input(format!("cannot open it: {cause}")))?,
        ),
    };
    Ok(Text::new(unpacked(input)?.1))
}

fn whole(text: &mut Text, memory: u64) -> Result<&str> {
    let whole = text.ahead(MOST_BYTES.min(memory / 2) as usize + 1)?;
    match whole.len() as u64 > MOST_BYTES {
        true => Err(Error::input(format!(
            "it is larger than the limit of {} MiB",
            MOST_BYTES >> 20
        ))),
        // It is held once whole, and once in parts.
        false if whole.len() as u64 > memory / 2 => Err(limits::too_big("the file's text needs", memory)),
        false => Ok(whole.trim_end_matches('\0')),
    }
}

fn is_header(words: &str) -> bool {
    words
        .strip_prefix('x')
        .is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Whether the rest of a line between two patterns starts the next one, and is not a remark such as Golly allows
/// there. What may be a mistyped pattern is taken for one, so that it is refused and not left out.
fn starts_cells(words: &str) -> bool {
    let first = words.split_inclusive('!').next().unwrap_or_default();
    first.contains('$')
        || first.len() > 1 && first.ends_with('!') && !first.contains(' ')
        || looks_like_rle(first)
}

/// Each pattern's first line and its text. RLE ends at its `!`, or where the next pattern starts.
fn split(text: &str, memory: u64, context: &Context) -> Result<Vec<(usize, String)>> {
    if text.contains('\0') {
        return Err(Error::input(format!(
            "it is not text, or is in an unknown encoding; {SAVE_AS_UTF_8}"
        )));
    }
    if text.starts_with("[M2]") {
        return Err(Error::input(
            "it is a macrocell; it must be one RLE after another",
        ));
    }
    let mut texts = Vec::new();
    // The pattern under way, and whether it has more than comments.
    let mut open: Option<(usize, String)> = None;
    let mut has_begun = false;
    for (line, number) in text.lines().zip(1..) {
        let mut rest = line.trim();
        if rest.starts_with('!') && !has_begun {
            let problem = "a `!` ends no pattern here; the file must be one RLE after another";
            return Err(Error::input(problem).at(format_args!("line {number}")));
        }
        while !rest.is_empty() {
            // Words that name a rule are kept, like a comment, for the pattern after them.
            let names_rule = || {
                !has_begun && !is_header(rest) && named_rule(rest, |text| is_known(text, context)).is_some()
            };
            let is_comment = rest.starts_with('#') || !starts_cells(rest) && names_rule();
            let code = rest
                .split([' ', '\t', ',', ';'])
                .next()
                .filter(|word| is_apgcode(word));
            let is_start = is_header(rest) || code.is_some();
            if has_begun && is_start {
                texts.extend(open.take());
            } else if !(has_begun || is_comment || is_start || starts_cells(rest)) {
                break;
            }
            let end = code
                .map(str::len)
                .or_else(|| Some(rest.find('!').filter(|_| !is_comment)? + 1));
            let (part, after) = rest.split_at(end.unwrap_or(rest.len()));
            let (first_line, so_far) = open.get_or_insert((number, String::new()));
            if so_far.len() + part.len() > MOST_BYTES_OF_ONE {
                let problem = format!(
                    "the pattern is longer than the limit of {} MiB",
                    MOST_BYTES_OF_ONE >> 20
                );
                return Err(Error::input(problem).at(format_args!("line {first_line}")));
            }
            so_far.extend([part, "\n"]);
            has_begun = (has_begun || !is_comment) && end.is_none();
            texts.extend(open.take_if(|_| end.is_some()));
            rest =
                after.trim_start_matches(|c: char| c.is_whitespace() || code.is_some() && ",;".contains(c));
            if texts.len() as u64 * PATTERN_BYTES > memory {
                return Err(limits::too_big(
                    format!("the first {} patterns need", texts.len()),
                    memory,
                ));
            }
        }
    }
    texts.extend(open.filter(|_| has_begun));
    Ok(texts)
}
