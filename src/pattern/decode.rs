//! Decodes the encodings that docs/formats.md lists.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

pub enum Decoder {
    /// UTF-8, with any other byte read as Windows-1252.
    Narrow,
    Utf16(encoding_rs::Decoder),
    /// encoding_rs has no UTF-32, because the web does not.
    Utf32(fn([u8; 4]) -> u32),
}

impl Decoder {
    /// Goes by the byte-order mark, or by the zero bytes of the first character, which is ASCII in a pattern.
    pub fn for_start(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => Self::Utf32(u32::from_le_bytes),
            [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => Self::Utf32(u32::from_be_bytes),
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => Self::Utf16(UTF_16LE.new_decoder_without_bom_handling()),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => Self::Utf16(UTF_16BE.new_decoder_without_bom_handling()),
            _ => Self::Narrow,
        }
    }

    /// Takes the text out of `bytes`. The start of a character that later bytes may complete stays behind.
    pub fn decode(&mut self, bytes: &mut Vec<u8>, is_last: bool) -> String {
        // No byte becomes more than three, and a character from the last call may be finished.
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        let taken = match self {
            Self::Narrow => {
                let lead_from_end = bytes.iter().rev().take(3).position(|&byte| byte >= 0xc0);
                let taken = bytes.len() - lead_from_end.filter(|_| !is_last).map_or(0, |at| at + 1);
                for chunk in bytes[..taken].utf8_chunks() {
                    text.push_str(chunk.valid());
                    text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
                }
                taken
            }
            // Never told of the end, so that a stray last byte is dropped and does not become a character.
            Self::Utf16(decoder) => decoder.decode_to_string(bytes, &mut text, false).1,
            Self::Utf32(number) => {
                let (units, rest) = bytes.as_chunks();
                let character = |&unit| char::from_u32(number(unit)).unwrap_or(char::REPLACEMENT_CHARACTER);
                text.extend(units.iter().map(character));
                bytes.len() - rest.len()
            }
        };
        bytes.drain(..taken);
        text
    }
}
