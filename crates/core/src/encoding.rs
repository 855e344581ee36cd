//! How a file's bytes become text: as UTF-8, unless a byte-order mark says UTF-16. Nothing is guessed.

/// Ends every message about bytes that could not be decoded.
pub const SAVE_AS_UTF_8: &str = "save the file as UTF-8";

pub struct Decoder(encoding_rs::Decoder);

impl Default for Decoder {
    fn default() -> Self {
        Self(encoding_rs::UTF_8.new_decoder())
    }
}

impl Decoder {
    /// The text in a file's next bytes, and whether any that were no character had to be replaced by U+FFFD.
    pub fn decode(&mut self, bytes: &[u8], is_last: bool) -> (String, bool) {
        // No byte becomes more than three, and a character from the last call may be finished.
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        let (_, _, has_replaced) = self.0.decode_to_string(bytes, &mut text, is_last);
        (text, has_replaced)
    }
}
