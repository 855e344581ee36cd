//! The start of the file: a signature, a version, and a Python dictionary that describes the array.

use std::io::{self, Read};

use serde::Deserialize;
use serde_json::Value;

use super::element::{Element, not_numbers};
use crate::error::{Error, Result};
use crate::grid::Size;
use crate::pattern::limits;
use crate::pattern::message::{quoted, unreadable};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The array starts at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// An array of plain numbers needs under 200.
const MOST_BYTES: u32 = 1 << 16;

pub struct ArrayHeader {
    pub element: Element,
    /// How many boards it has, if it has three dimensions.
    pub boards: Option<u64>,
    pub size: Size,
    /// Whether the array is stored column by column.
    pub is_fortran: bool,
}

#[derive(Deserialize)]
struct Dictionary {
    descr: Value,
    fortran_order: bool,
    shape: Vec<u128>,
}

/// Python's spelling becomes JSON's. Python 2 put an `L` after a long number.
fn as_json(dictionary: &str) -> String {
    let compact: String = dictionary.split_whitespace().collect();
    let spellings = [
        ("'", "\""),
        ("(", "["),
        (")", "]"),
        ("L,", ","),
        ("L]", "]"),
        (",]", "]"),
        (",}", "}"),
        ("True", "true"),
        ("False", "false"),
    ];
    spellings
        .into_iter()
        .fold(compact, |text, (python, json)| text.replace(python, json))
}

/// The number of boards, if the shape has one, and their size.
fn parts_of_shape(shape: &[u128]) -> Result<(Option<u64>, Size)> {
    let sides = shape.iter().map(u128::to_string).collect::<Vec<_>>().join(", ");
    let side = |side: u128| side.try_into().unwrap_or(u64::MAX);
    let (boards, size) = match *shape {
        [columns] => (None, Size::new(side(columns), 1)),
        [rows, columns] => (None, Size::new(side(columns), side(rows))),
        [boards, rows, columns] => (Some(side(boards)), Size::new(side(columns), side(rows))),
        _ => {
            return Err(Error::input(format!(
                "the array has {} dimensions ({sides}), where a pattern has two, rows and columns, and boards have three",
                shape.len()
            )));
        }
    };
    match limits::is_array_size(size) && u128::from(boards.unwrap_or(1)) * size.cells() <= limits::ARRAY_CELLS
    {
        true => Ok((boards, size)),
        false => Err(Error::input(format!(
            "the array's shape ({sides}) is past the limit of {} cells and {} a side",
            limits::ARRAY_CELLS,
            limits::ARRAY_SIDE
        ))),
    }
}

impl ArrayHeader {
    pub fn read(input: &mut impl Read) -> Result<Self> {
        let mut fill = |bytes: &mut [u8]| {
            input.read_exact(bytes).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::input("the array's header is cut short"),
                _ => unreadable(error),
            })
        };
        let mut start = [0; MAGIC.len() + 2];
        let mut length = [0; 4];
        fill(&mut start)?;
        match start {
            [.., 1, 0] => fill(&mut length[..2])?,
            [.., 2 | 3, 0] => fill(&mut length)?,
            [.., major, minor] => {
                return Err(Error::input(format!(
                    "it is version {major}.{minor} of NumPy's format, and only 1.0, 2.0 and 3.0 are known"
                )));
            }
        }
        let length = u32::from_le_bytes(length);
        if length > MOST_BYTES {
            return Err(Error::input(format!(
                "the array's header of {length} bytes is past the limit of {MOST_BYTES}"
            )));
        }
        let mut text = vec![0; length as usize];
        fill(&mut text)?;
        let text = String::from_utf8_lossy(&text);
        let dictionary: Dictionary = serde_json::from_str(&as_json(&text))
            .map_err(|_| Error::input(format!("the array's header is damaged: {}", quoted(&text))))?;
        let element = Element::parse(dictionary.descr.as_str().ok_or_else(|| not_numbers("records"))?)?;
        let (boards, size) = parts_of_shape(&dictionary.shape)?;
        Ok(Self {
            element,
            boards,
            size,
            is_fortran: dictionary.fortran_order,
        })
    }
}

/// Version 1.0's header for an array of bytes, row by row.
pub fn header_of_bytes(boards: Option<u64>, Size { width, height }: Size) -> Vec<u8> {
    let boards = boards.map(|boards| format!("{boards}, ")).unwrap_or_default();
    let shape = format!("({boards}{height}, {width})");
    let dictionary = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}");
    let before = MAGIC.len() + 4;
    let length = (before + dictionary.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let padded = format!("{dictionary:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
