//! Text as it was saved, turned into UTF-8 with `\n` line ends while it streams in.

use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

use super::limits;
use super::message::at_line;
use crate::encoding::Decoder;
use crate::error::{Error, Result};

const CHUNK: u64 = 64 << 10;

/// Invisible marks and Ctrl+Z, which are left out of the text.
pub const DROPPED: [char; 5] = ['\u{feff}', '\u{200b}', '\u{2060}', '\u{ad}', '\u{1a}'];

/// A line without its end, or a part of one.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
    /// False if the line goes on, or the input stops without a line end.
    pub ended: bool,
}

impl Line<'_> {
    /// Puts this line's number in front of an error.
    pub fn locate(self) -> impl Fn(Error) -> Error + use<> {
        at_line(self.number)
    }

    /// The last part of this line, with the line's end if it has one.
    pub fn with_its_end(self, part: &str) -> String {
        [part, if self.ended { "\n" } else { "" }].concat()
    }
}

pub struct Text {
    source: Box<dyn Read>,
    decoder: Decoder,
    has_replaced: Rc<Cell<bool>>,
    decoded: String,
    /// Where the unread part of `decoded` starts.
    at: usize,
    line: u64,
    /// How many carriage returns came last, up to two. Python's CSV files on Windows end each line in `\r\r\n`, so
    /// the second is held back until it is known to start a line.
    carriage_returns: u8,
    exhausted: bool,
}

impl Text {
    pub fn new(source: impl Read + 'static) -> Self {
        Self {
            source: Box::new(source),
            decoder: Decoder::default(),
            has_replaced: Rc::default(),
            decoded: String::new(),
            at: 0,
            line: 1,
            carriage_returns: 0,
            exhausted: false,
        }
    }

    /// The line that the next character is on.
    pub fn line_number(&self) -> u64 {
        self.line
    }

    /// Becomes true once invalid bytes have been replaced. It is shared, so it can be checked after a reader has
    /// consumed the text.
    pub fn has_replaced(&self) -> Rc<Cell<bool>> {
        self.has_replaced.clone()
    }

    fn fill(&mut self) -> Result<()> {
        self.decoded.drain(..std::mem::take(&mut self.at));
        let mut bytes = Vec::with_capacity(CHUNK as usize);
        let count = (&mut self.source).take(CHUNK).read_to_end(&mut bytes);
        self.exhausted = count.map_err(|error| Error::input(error.to_string()))? < CHUNK as usize;
        let (text, has_replaced) = self.decoder.decode(&bytes, self.exhausted);
        self.has_replaced.update(|earlier| earlier || has_replaced);

        // Most text needs no cleaning. `&` rather than `&&` lets the compiler vectorise the check.
        let is_plain = |plain, byte| plain & (byte < 0x80) & (byte != b'\r') & (byte != 0x1a);
        if self.carriage_returns == 0 && text.bytes().fold(true, is_plain) {
            self.decoded.push_str(&text);
            return Ok(());
        }
        for c in text.chars() {
            if self.carriage_returns == 2 && c != '\n' {
                self.decoded.push('\n');
            }
            match c {
                '\n' | '\r' if self.carriage_returns > 0 => {}
                '\r' => self.decoded.push('\n'),
                // What web pages and old editors leave behind: hard spaces, invisible marks, Ctrl+Z.
                '\u{a0}' | '\u{202f}' => self.decoded.push(' '),
                c if DROPPED.contains(&c) => {}
                c => self.decoded.push(c),
            }
            self.carriage_returns = if c == '\r' {
                2.min(self.carriage_returns + 1)
            } else {
                0
            };
        }
        Ok(())
    }

    /// The unread text: at least `bytes` of it, unless the input ends sooner.
    #[inline]
    pub fn ahead(&mut self, bytes: usize) -> Result<&str> {
        while self.decoded.len() - self.at < bytes && !self.exhausted {
            self.fill()?;
        }
        Ok(&self.decoded[self.at..])
    }

    /// Passes over `bytes` of what [`Self::ahead`] showed.
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        let passed = &self.decoded.as_bytes()[self.at..self.at + bytes];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.at += bytes;
    }

    /// Takes one byte. No other method may be called until the rest of its character has been taken too.
    #[inline]
    pub fn next_byte(&mut self) -> Result<Option<u8>> {
        while self.at == self.decoded.len() && !self.exhausted {
            self.fill()?;
        }
        let byte = self.decoded.as_bytes().get(self.at).copied();
        self.at += usize::from(byte.is_some());
        self.line += u64::from(byte == Some(b'\n'));
        Ok(byte)
    }

    /// Passes over white space, line ends included.
    pub fn skip_space(&mut self) -> Result<()> {
        loop {
            let ahead = self.ahead(1)?;
            let space = ahead.len() - ahead.trim_ascii_start().len();
            let reached_text = space < ahead.len() || ahead.is_empty();
            self.advance(space);
            if reached_text {
                return Ok(());
            }
        }
    }

    /// Reads all that is left, which also verifies gzip's checksum.
    pub fn skip_to_end(&mut self) -> Result<()> {
        while let length @ 1.. = self.ahead(1)?.len() {
            self.advance(length);
        }
        Ok(())
    }

    fn take(&mut self, length: usize, ended: bool) -> Option<Line<'_>> {
        let line = Line {
            number: self.line,
            text: &self.decoded[self.at..self.at + length],
            ended,
        };
        self.at += length + usize::from(ended);
        self.line += u64::from(ended);
        (ended || length > 0).then_some(line)
    }

    /// The rest of the current line, or some thousands of its bytes.
    pub fn piece(&mut self) -> Result<Option<Line<'_>>> {
        let ahead = self.ahead(4096)?;
        let end = ahead.find('\n');
        let length = end.unwrap_or(ahead.len());
        Ok(self.take(length, end.is_some()))
    }

    /// The rest of the current line.
    pub fn line(&mut self) -> Result<Option<Line<'_>>> {
        let mut searched = 0;
        loop {
            let ahead = self.ahead(searched + 1)?;
            match ahead[searched..].find('\n') {
                Some(end) => return Ok(self.take(searched + end, true)),
                None if ahead.len() == searched => return Ok(self.take(searched, false)),
                None => searched = ahead.len(),
            }
            if searched > limits::LINE {
                let cause = format!("the line is longer than the limit of {} MiB", limits::LINE >> 20);
                return Err(at_line(self.line)(Error::input(cause)));
            }
        }
    }

    /// The next line that is not blank, without its indentation.
    pub fn filled_line(&mut self) -> Result<Option<Line<'_>>> {
        self.skip_space()?;
        self.line()
    }
}
