//! Has a library parse a document, and hands over its parts one at a time, so that a matrix is never held whole.

use std::borrow::Cow;
use std::cell::Cell;
use std::{fmt, io};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json_lenient::error::Category;

use crate::error::{Error, Result};
use crate::pattern::limits;
use crate::pattern::message::at_line;
use crate::pattern::text::Text;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    ObjectStart,
    /// It comes before its value, and at the same depth.
    Key(&'a str),
    ListStart,
    ListEnd,
    Value(Scalar<'a>),
}

#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Null,
    Count(u64),
    /// A string, or any other value as text.
    Text(&'a str),
}

impl<'a> Scalar<'a> {
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Null => "null".into(),
            Self::Count(count) => count.to_string().into(),
            Self::Text(text) => text.into(),
        }
    }
}

/// Parses one value. `take` gets each event, the number of lists and objects around it, and its line.
pub fn parse(text: &mut Text, mut take: impl FnMut(Event, usize, u64) -> Result<()>) -> Result<()> {
    let first_line = text.line_number();
    let line = Cell::new(first_line);
    let held = Cell::new(0);
    // serde's errors are only text, so ours waits here while the parser unwinds.
    let mut refusal = None;
    let mut accept = |event: Event, depth: usize| {
        held.set(0);
        let taken = check_depth(depth).and_then(|()| take(event, depth, line.get()));
        taken
            .map_err(|error| refusal = Some(at_line(line.get())(error)))
            .is_ok()
    };
    let walk = Walk {
        accept: &mut accept,
        depth: 0,
    };
    let mut parser = serde_json_lenient::Deserializer::from_reader(Bytes {
        text,
        line: &line,
        held: &held,
    });
    walk.deserialize(&mut parser)
        .map_err(|error| refusal.unwrap_or_else(|| explained(error, first_line, line.get())))
}

/// Gives the parser one byte at a time, so the words after the JSON stay in `text`.
struct Bytes<'a> {
    text: &'a mut Text,
    /// Set to the line of the latest byte.
    line: &'a Cell<u64>,
    /// The bytes since the last event. The parser holds a string whole, so they are limited.
    held: &'a Cell<usize>,
}

impl io::Read for Bytes<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.held.replace(self.held.get() + 1) > limits::LINE {
            let cause = format!("a string is longer than the limit of {} MiB", limits::LINE >> 20);
            return Err(io::Error::other(Error::input(cause)));
        }
        self.line.set(self.text.line_number());
        let Some(first) = buffer.first_mut() else {
            return Ok(0);
        };
        let byte = self.text.next_byte().map_err(io::Error::other)?;
        Ok(byte.map(|byte| *first = byte).map_or(0, |()| 1))
    }
}

fn check_depth(depth: usize) -> Result<()> {
    if depth > limits::JSON_DEPTH {
        return Err(Error::input(format!(
            "the nesting is deeper than the limit of {}",
            limits::JSON_DEPTH
        )));
    }
    Ok(())
}

/// The parser counts lines from where the JSON starts, which need not be the top of the file.
fn explained(error: serde_json_lenient::Error, first_line: u64, last_line: u64) -> Error {
    match error.classify() {
        Category::Io => at_line(last_line)(io::Error::from(error).downcast().unwrap_or_else(Error::from)),
        Category::Eof => at_line(last_line)(Error::input("the file is cut short inside the JSON")),
        Category::Syntax | Category::Data => {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            // The parser says this of any bare word that starts like `null`, `true` or `false`.
            let cause = cause.replace("expected ident", "expected value");
            let line = first_line + error.line() as u64 - 1;
            Error::input(format!("{cause}, so it is not valid JSON"))
                .at(format_args!("line {line}, column {}", error.column()))
        }
    }
}

/// Visits one value and all that is inside it, until `accept` returns false.
struct Walk<'a, F> {
    accept: &'a mut F,
    depth: usize,
}

impl<F: FnMut(Event, usize) -> bool> Walk<'_, F> {
    fn emit<E: de::Error>(&mut self, event: Event) -> Result<(), E> {
        match (self.accept)(event, self.depth) {
            true => Ok(()),
            false => Err(E::custom("refused")),
        }
    }

    fn inside(&mut self) -> Walk<'_, F> {
        Walk {
            accept: self.accept,
            depth: self.depth + 1,
        }
    }
}

impl<'de, F: FnMut(Event, usize) -> bool> DeserializeSeed<'de> for Walk<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de, F: FnMut(Event, usize) -> bool> Visitor<'de> for Walk<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(mut self) -> Result<(), E> {
        self.emit(Event::Value(Scalar::Null))
    }

    fn visit_u64<E: de::Error>(mut self, count: u64) -> Result<(), E> {
        self.emit(Event::Value(Scalar::Count(count)))
    }

    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<(), E> {
        self.emit(Event::Value(Scalar::Text(text)))
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.visit_str(if value { "true" } else { "false" })
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        self.emit(Event::ListStart)?;
        while list.next_element_seed(self.inside())?.is_some() {}
        self.emit(Event::ListEnd)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<(), A::Error> {
        self.emit(Event::ObjectStart)?;
        while let Some(key) = object.next_key::<String>()? {
            self.inside().emit(Event::Key(&key))?;
            object.next_value_seed(self.inside())?;
        }
        Ok(())
    }
}
