//! Turns nearly-JSON into JSON as it streams by.
//!
//! Matrices are often typed by hand or printed by Python, with trailing commas, `True`, single quotes or `0:`.
//! No serde parser takes all of those. Valid JSON passes through unchanged, so errors name the right column.

use std::cell::Cell;
use std::io::{self, Read};

use crate::error::{Error, Result};
use crate::pattern::limits;
use crate::pattern::text::Text;

/// The most bytes of a bare word, or of cells that are passed on in one piece.
const PIECE: usize = 512;

/// Takes from `text` no more than it is asked for, so the words after the JSON stay there.
pub struct Repaired<'a> {
    text: &'a mut Text,
    /// Set to the line that is being passed on.
    line: &'a Cell<u64>,
    piece: String,
    passed: usize,
}

impl<'a> Repaired<'a> {
    pub fn new(text: &'a mut Text, line: &'a Cell<u64>) -> Self {
        Self {
            text,
            line,
            piece: String::new(),
            passed: 0,
        }
    }

    fn next_piece(&mut self) -> Result<()> {
        self.piece.clear();
        self.passed = 0;
        self.line.set(self.text.line_number());
        let ahead = self.text.ahead(PIECE)?;
        let start = &ahead.as_bytes()[..ahead.len().min(PIECE)];
        if let Some(length) = plain_cells(start) {
            return self.copy(length);
        }
        let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let word_length = start.iter().take_while(is_in_word).count();
        match ahead.chars().next() {
            None => Ok(()),
            Some('"') => self.copy_string(b'"'),
            Some('\'') => {
                self.copy_string(b'\'')?;
                if let Some(inside) = self.piece[1..].strip_suffix('\'') {
                    self.piece = format!("\"{}\"", inside.replace("\\'", "'").replace('"', "\\\""));
                }
                Ok(())
            }
            Some(',') => {
                self.text.advance(1);
                let is_trailing = matches!(self.next_mark()?, Some(b']' | b'}'));
                self.piece.push(if is_trailing { ' ' } else { ',' });
                Ok(())
            }
            Some(_) if word_length > 0 => self.copy_word(word_length),
            Some(other) => self.copy(other.len_utf8()),
        }
    }

    fn copy(&mut self, length: usize) -> Result<()> {
        self.piece.push_str(&self.text.ahead(length)?[..length]);
        self.text.advance(length);
        Ok(())
    }

    /// Quotes a word that JSON would refuse. `nan` and `none` stand for no value.
    fn copy_word(&mut self, length: usize) -> Result<()> {
        self.copy(length)?;
        let is_key = self.next_mark()? == Some(b':');
        let word = self.piece.as_str();
        let is_nothing = ["none", "null", "nan"]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(word));
        if !is_key && (is_nothing || word.starts_with('n')) {
            self.piece = "null".into();
        } else if is_key || !(matches!(word, "true" | "false") || serde_json::from_str::<f64>(word).is_ok()) {
            self.piece = format!("\"{word}\"");
        }
        Ok(())
    }

    /// A string that is not closed is passed on too, for the parser to refuse.
    fn copy_string(&mut self, quote: u8) -> Result<()> {
        for reach in [PIECE, limits::LINE] {
            let ahead = self.text.ahead(reach)?;
            let mut is_escaped = false;
            let end = ahead.bytes().skip(1).position(|byte| {
                let is_end = byte == quote && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_end
            });
            let rest = (ahead.len() < reach).then_some(ahead.len());
            if let Some(length) = end.map(|end| end + 2).or(rest) {
                return self.copy(length);
            }
        }
        Err(Error::input(format!(
            "a string is longer than the limit of {} MiB",
            limits::LINE >> 20
        )))
    }

    /// The next byte that is not white space.
    fn next_mark(&mut self) -> Result<Option<u8>> {
        for reach in [PIECE, limits::LINE] {
            let ahead = self.text.ahead(reach)?;
            if let Some(mark) = ahead.trim_ascii_start().bytes().next() {
                return Ok(Some(mark));
            }
        }
        Ok(None)
    }
}

/// The length of the one-digit cells at the start, like `0,1, 0`, up to their last comma. Most of a file is
/// these, and they need no repair.
fn plain_cells(start: &[u8]) -> Option<usize> {
    start.first().filter(|first| first.is_ascii_digit())?;
    let is_plain = |pair: &&[u8]| matches!(pair, [b'0'..=b'9', b','] | [b',' | b' ', b'0'..=b'9' | b' ']);
    let length = 1 + start.windows(2).take_while(is_plain).count();
    start[..length].iter().rposition(|&byte| byte == b',')
}

impl Read for Repaired<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.passed == self.piece.len() {
            self.next_piece().map_err(io::Error::other)?;
        }
        let count = (&self.piece.as_bytes()[self.passed..]).read(buffer)?;
        self.passed += count;
        Ok(count)
    }
}
