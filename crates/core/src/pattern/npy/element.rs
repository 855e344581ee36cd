//! The types of number that an array can hold, and how each becomes a state.

use crate::error::{Error, Result};
use crate::pattern::message::quoted;

#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub struct Element {
    kind: Kind,
    pub bytes: usize,
    is_big_endian: bool,
}

pub fn not_numbers(what: &str) -> Error {
    Error::input(format!(
        "the array holds {what}, where states are whole numbers; convert it with astype(\"uint8\")"
    ))
}

impl Element {
    /// From NumPy's spelling, such as `<i8`: the byte order, the kind and the bytes.
    pub fn parse(text: &str) -> Result<Self> {
        let name = text.strip_prefix(['<', '>', '|', '=']).unwrap_or(text);
        let (kind, bytes) = match name.as_bytes() {
            b"b1" => (Kind::Boolean, b'1'),
            &[b'u', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Unsigned, bytes),
            &[b'i', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, bytes),
            &[b'f', bytes @ (b'2' | b'4' | b'8')] => (Kind::Float, bytes),
            [b'O', ..] => return Err(not_numbers("Python objects")),
            [b'c', ..] => return Err(not_numbers("complex numbers")),
            [b'U' | b'S', ..] => return Err(not_numbers("text")),
            _ => return Err(not_numbers(&format!("values of the type {}", quoted(text)))),
        };
        Ok(Self {
            kind,
            bytes: usize::from(bytes - b'0'),
            is_big_endian: text.starts_with('>') || cfg!(target_endian = "big") && !text.starts_with('<'),
        })
    }

    /// Whether each of these bytes is an element, and as it stands one of so many states.
    pub fn are_states(self, bytes: &[u8], states: u16) -> bool {
        let unchanged = match self.kind {
            _ if self.bytes > 1 => return false,
            Kind::Boolean => 2,
            Kind::Signed => 128,
            Kind::Unsigned | Kind::Float => 256,
        };
        u16::from(bytes.iter().fold(0, |most, &byte| byte.max(most))) < states.min(unchanged)
    }

    /// The state that these bytes hold, or else their value as text.
    #[inline]
    pub fn state(self, bytes: &[u8]) -> Result<u8, String> {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match self.is_big_endian {
            true => bytes.iter().fold(0, append),
            false => bytes.iter().rfold(0, append),
        };
        match self.kind {
            Kind::Boolean => Ok(u8::from(bits != 0)),
            Kind::Unsigned => bits.try_into().map_err(|_| bits.to_string()),
            Kind::Signed => {
                let unused = 64 - 8 * self.bytes;
                let value = (bits << unused) as i64 >> unused;
                value.try_into().map_err(|_| value.to_string())
            }
            Kind::Float => {
                let value = match self.bytes {
                    2 => half::f16::from_bits(bits as u16).into(),
                    4 => f32::from_bits(bits as u32).into(),
                    _ => f64::from_bits(bits),
                };
                let state = value as u8;
                if f64::from(state) == value {
                    Ok(state)
                } else {
                    Err(format!("{value:?}"))
                }
            }
        }
    }
}
