//! Text as it was saved, turned into UTF-8 with `\n` line ends while it streams in.

use std::io::Read;

use super::limits;
use super::message::at_line;
use crate::error::{Error, Result};

const CHUNK: u64 = 64 << 10;

#[derive(Clone, Copy)]
enum Encoding {
    /// UTF-8, with any other byte read as Windows-1252.
    Narrow,
    /// UTF-16 or UTF-32.
    Wide { unit: usize, big_endian: bool },
}

impl Encoding {
    /// Patterns start in ASCII, so zero bytes give a wide encoding away even with no byte-order mark.
    fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => Self::Wide {
                unit: 4,
                big_endian: false,
            },
            [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => Self::Wide {
                unit: 4,
                big_endian: true,
            },
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => Self::Wide {
                unit: 2,
                big_endian: false,
            },
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => Self::Wide {
                unit: 2,
                big_endian: true,
            },
            _ => Self::Narrow,
        }
    }

    /// How many of `bytes` can be decoded without cutting a character that the next ones complete.
    fn whole(self, bytes: &[u8]) -> usize {
        match self {
            Self::Narrow => {
                let tail = bytes.iter().rev().take(3).position(|&byte| byte >= 0xc0);
                bytes.len() - tail.map_or(0, |at| at + 1)
            }
            Self::Wide { unit, big_endian } => {
                let end = bytes.len() / unit * unit;
                let opens_pair =
                    unit == 2 && end > 0 && bytes[end - 1 - usize::from(big_endian)] >> 2 == 0x36;
                end - if opens_pair { 2 } else { 0 }
            }
        }
    }

    fn decode(self, bytes: &[u8]) -> String {
        let Self::Wide { unit, big_endian } = self else {
            let mut text = String::with_capacity(bytes.len());
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|&byte| windows_1252(byte)));
            }
            return text;
        };
        let shift_in = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
        let units = bytes.chunks_exact(unit).map(|bytes| match big_endian {
            true => bytes.iter().fold(0, shift_in),
            false => bytes.iter().rfold(0, shift_in),
        });
        let unknown = char::REPLACEMENT_CHARACTER;
        match unit {
            2 => char::decode_utf16(units.map(|unit| unit as u16))
                .map(|c| c.unwrap_or(unknown))
                .collect(),
            _ => units
                .map(|unit| char::from_u32(unit).unwrap_or(unknown))
                .collect(),
        }
    }
}

fn windows_1252(byte: u8) -> char {
    let not_latin_1 = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";
    match byte {
        0x80..0xa0 => not_latin_1
            .chars()
            .nth(usize::from(byte - 0x80))
            .unwrap_or_default(),
        _ => char::from(byte),
    }
}

/// A line without its end, or a part of one.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
    /// False if the line goes on, or the input stops without a line end.
    pub ended: bool,
}

impl Line<'_> {
    pub fn blame(self) -> impl Fn(Error) -> Error + use<> {
        at_line(self.number)
    }
}

pub struct Text {
    source: Box<dyn Read>,
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
    decoded: String,
    /// Where the unread part of `decoded` starts.
    at: usize,
    line: u64,
    after_carriage_return: bool,
    exhausted: bool,
}

impl Text {
    pub fn new(source: impl Read + 'static) -> Self {
        Self {
            source: Box::new(source),
            encoding: None,
            undecoded: Vec::new(),
            decoded: String::new(),
            at: 0,
            line: 1,
            after_carriage_return: false,
            exhausted: false,
        }
    }

    /// The line that the next character is on.
    pub fn line_number(&self) -> u64 {
        self.line
    }

    fn fill(&mut self) -> Result<()> {
        self.decoded.drain(..std::mem::take(&mut self.at));
        let count = (&mut self.source).take(CHUNK).read_to_end(&mut self.undecoded);
        self.exhausted = count.map_err(|error| Error::input(error.to_string()))? < CHUNK as usize;
        let encoding = *self.encoding.get_or_insert_with(|| Encoding::of(&self.undecoded));
        let whole = if self.exhausted {
            self.undecoded.len()
        } else {
            encoding.whole(&self.undecoded)
        };
        let text = encoding.decode(&self.undecoded[..whole]);
        self.undecoded.drain(..whole);

        let is_plain = |plain, byte| plain & (byte < 0x80) & (byte != b'\r') & (byte != 0x1a);
        if !self.after_carriage_return && text.bytes().fold(true, is_plain) {
            self.decoded.push_str(&text);
            return Ok(());
        }
        for c in text.chars() {
            match c {
                '\n' if self.after_carriage_return => {}
                '\r' => self.decoded.push('\n'),
                // What web pages and old editors leave behind: hard spaces, invisible marks, Ctrl+Z.
                '\u{a0}' | '\u{202f}' => self.decoded.push(' '),
                '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' | '\u{1a}' => {}
                c => self.decoded.push(c),
            }
            self.after_carriage_return = c == '\r';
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
        let (end, length) = (ahead.find('\n'), ahead.len());
        Ok(self.take(end.unwrap_or(length), end.is_some()))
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
