//! Takes gzip off the input, and refuses a file that would unpack to an absurd size.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::read::MultiGzDecoder;

use super::limits;
use super::message::unreadable;
use crate::error::{Error, Result};

/// How many first bytes are enough to tell the binary formats apart.
const SIGNATURE: u64 = 8;

/// The input with any gzip taken off, and a copy of its first bytes.
pub fn unpacked(input: impl Read + Send + 'static) -> Result<(Vec<u8>, Box<dyn Read + Send>)> {
    let packed = Arc::new(AtomicU64::new(0));
    let mut input: Box<dyn Read + Send> = Box::new(Counted {
        input,
        count: Arc::clone(&packed),
    });
    for _ in 0..=limits::GZIP_LAYERS {
        let mut start = Vec::new();
        (&mut input)
            .take(SIGNATURE)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        if !start.starts_with(&[0x1f, 0x8b]) {
            return Ok((start.clone(), Box::new(Cursor::new(start).chain(input))));
        }
        // Unpacking is far quicker than parsing, so the start is unpacked once just to measure it.
        (&mut input)
            .take(limits::UNPACKED / limits::UNPACKED_RATIO)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        let mut trial = MultiGzDecoder::new(&start[..]).take(limits::UNPACKED + 1);
        if io::copy(&mut trial, &mut io::sink()).is_ok_and(|length| length > limits::UNPACKED) {
            return Err(unreadable(unpacks_too_far()));
        }
        input = Box::new(Cursor::new(start).chain(input));
        input = Box::new(Gunzip {
            input: MultiGzDecoder::new(input),
            packed: Arc::clone(&packed),
            unpacked: 0,
        });
    }
    Err(Error::input(format!(
        "it is gzipped more times than the limit of {}",
        limits::GZIP_LAYERS
    )))
}

struct Counted<R> {
    input: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

struct Gunzip {
    input: MultiGzDecoder<Box<dyn Read + Send>>,
    /// The bytes read from the file itself, below every layer.
    packed: Arc<AtomicU64>,
    unpacked: u64,
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        let count = self.input.read(buffer).map_err(|error| match error.kind() {
            UnexpectedEof | InvalidData | InvalidInput => {
                io::Error::other(format!("the gzip data is damaged or cut short ({error})"))
            }
            _ => error,
        })?;
        self.unpacked += count as u64;
        let packed = self.packed.load(Ordering::Relaxed);
        if self.unpacked > limits::UNPACKED.max(packed.saturating_mul(limits::UNPACKED_RATIO)) {
            return Err(unpacks_too_far());
        }
        Ok(count)
    }
}

fn unpacks_too_far() -> io::Error {
    io::Error::other(format!(
        "it unpacks past the limit of {} MiB and {} times its size; if it is a real pattern, gunzip it first",
        limits::UNPACKED >> 20,
        limits::UNPACKED_RATIO
    ))
}
