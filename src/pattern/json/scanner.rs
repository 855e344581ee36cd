//! JSON a value at a time. serde_json cannot stream a matrix with trailing commas, which real files have.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::pattern::limits;
use crate::pattern::message::quoted;
use crate::pattern::text::Text;

pub struct Scanner(pub Text);

impl Scanner {
    /// The next byte after any white space.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        if self.0.ahead(1)?.starts_with([' ', '\t', '\n']) {
            self.0.skip_space()?;
        }
        Ok(self.0.ahead(1)?.bytes().next())
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()? == Some(byte);
        self.0.advance(found.into());
        Ok(found)
    }

    pub fn expected(&mut self, what: &str) -> Error {
        match self.0.ahead(64).map(|ahead| ahead.lines().next()) {
            Ok(Some(found)) => Error::input(format!("expected {what}, and found {}", quoted(found))),
            Ok(None) => Error::input(format!("the file is cut short where {what} should be")),
            Err(error) => error,
        }
    }

    fn list(&mut self, [open, close]: [u8; 2], mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.eat(open)? {
            return Err(self.expected(&format!("`{}`", char::from(open))));
        }
        while !self.eat(close)? {
            item(self)?;
            if !self.eat(b',')? && self.peek()? != Some(close) {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
        }
        Ok(())
    }

    pub fn array(&mut self, item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.list(*b"[]", item)
    }

    pub fn object(&mut self, mut member: impl FnMut(&mut Self, &str) -> Result<()>) -> Result<()> {
        self.list(*b"{}", |json| {
            let key = json.scalar()?;
            if json.eat(b':')? {
                member(json, &key)
            } else {
                Err(json.expected("`:`"))
            }
        })
    }

    /// A string's content, or a number or word as it is written.
    pub fn scalar(&mut self) -> Result<String> {
        if self.peek()? == Some(b'"') {
            return self.string();
        }
        let ahead = self.0.ahead(512)?;
        let length = ahead
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            .count();
        let word = ahead[..length].to_owned();
        self.0.advance(length);
        if word.is_empty() {
            Err(self.expected("a value"))
        } else {
            Ok(word)
        }
    }

    fn string(&mut self) -> Result<String> {
        for reach in [4096, limits::LINE] {
            let mut values = serde_json::Deserializer::from_str(self.0.ahead(reach)?).into_iter::<Value>();
            if let Some(Ok(Value::String(string))) = values.next() {
                let length = values.byte_offset();
                self.0.advance(length);
                return Ok(string);
            }
        }
        Err(self.expected("a well-formed string"))
    }

    #[inline]
    pub fn state(&mut self) -> Result<u32> {
        if let [digit @ b'0'..=b'9', b',' | b']', ..] = self.0.ahead(2)?.as_bytes() {
            let state = u32::from(digit - b'0');
            self.0.advance(1);
            return Ok(state);
        }
        let word = self.scalar()?;
        match (&*word, word.parse::<f64>()) {
            ("false" | "False", _) => Ok(0),
            ("true" | "True", _) => Ok(1),
            (_, Ok(number @ 0.0..1e9)) if number.fract() == 0.0 => Ok(number as u32),
            _ => Err(Error::input(format!(
                "{} is not a state, which is a whole number from 0",
                quoted(&word)
            ))),
        }
    }

    pub fn skip_value(&mut self, depth: usize) -> Result<()> {
        if depth > limits::JSON_DEPTH {
            return Err(Error::input(format!(
                "the nesting is deeper than the limit of {}",
                limits::JSON_DEPTH
            )));
        }
        match self.peek()? {
            Some(b'[') => self.array(|json| json.skip_value(depth + 1)),
            Some(b'{') => self.object(|json, _| json.skip_value(depth + 1)),
            _ => self.scalar().map(drop),
        }
    }
}
