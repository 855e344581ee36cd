//! Reads a Cayley table that is printed as a grid of numbers.

use std::io::Read;
use std::path::Path;

use super::{CayleyTable, Group, MOST_ELEMENTS};
use crate::encoding::Decoder;
use crate::error::{Error, Result};

/// Far more than the largest table takes, even with all the digits of a float.
const LONGEST_FILE: u64 = 1 << 20;

/// A row's numbers, and the number of its line.
type Row = (usize, Vec<u8>);

fn element(word: &str) -> Result<u8> {
    let is_element = |number: &f64| number.fract() == 0.0 && (0.0..=MOST_ELEMENTS as f64).contains(number);
    let number = word.parse().ok().filter(is_element).ok_or_else(|| {
        Error::input(format!(
            "`{word:.20}` is no element; a table has whole numbers from 0 to at most 63"
        ))
    })?;
    Ok(number as u8)
}

/// A row ends with its line, or in a list of lists with its bracket. Rules and other signs are passed over.
fn rows_in(text: &str) -> Result<Vec<Row>> {
    let lines = || {
        text.lines()
            .map(|line| line.split('#').next().unwrap_or_default())
    };
    let is_bracketed = lines().any(|line| line.contains(']'));
    let mut rows = vec![(1, Vec::new())];
    for (number, line) in (1..).zip(lines()) {
        for part in line.split_inclusive(']') {
            let words = part.split(|c: char| c.is_whitespace() || ",;|[]()\"".contains(c));
            for word in words.filter(|word| word.contains(char::is_alphanumeric) && *word != "array") {
                let row = rows.last_mut().expect("there is always an open row");
                row.0 = number;
                row.1
                    .push(element(word).map_err(|error| error.at(format!("line {number}")))?);
            }
            if part.ends_with(']') || !is_bracketed {
                rows.push((number, Vec::new()));
            }
        }
    }
    rows.retain(|(_, row)| !row.is_empty());
    Ok(rows)
}

/// Takes off the headings of the columns and the rows, if each counts up and the corner between them is blank.
fn remove_headings(rows: &mut Vec<Row>) {
    let Some(((_, headings), rest)) = rows.split_first() else {
        return;
    };
    let is_headed = |((_, row), heading): (&Row, &u8)| row.len() == rows.len() && row[0] == *heading;
    if headings.len() == rest.len() && headings.is_sorted() && rest.iter().zip(headings).all(is_headed) {
        rows.remove(0);
        rows.iter_mut().for_each(|(_, row)| _ = row.remove(0));
    }
}

impl Group {
    /// Row a, column b holds a * b. The elements are numbered from 0, or as GAP does from 1, and the first is the identity.
    pub fn from_printed(text: &str) -> Result<Self> {
        let mut rows = rows_in(text)?;
        remove_headings(&mut rows);
        let order = rows.len();
        if !(2..=MOST_ELEMENTS).contains(&order) {
            return Err(Error::input(format!(
                "a group's table has 2 to {MOST_ELEMENTS} rows, and this has {order}"
            )));
        }
        let first = u8::from(rows.iter().all(|(_, row)| !row.contains(&0)));
        for (line, row) in &rows {
            let problem = match row.iter().find(|&&entry| usize::from(entry - first) >= order) {
                _ if row.len() != order => {
                    format!("it has {} numbers, and the table has {order} rows", row.len())
                }
                Some(entry) => format!("it has {entry}, and the table has only {order} elements"),
                None => continue,
            };
            return Err(Error::input(problem).at(format!("line {line}")));
        }
        let times = |a: u8, b: u8| rows[usize::from(a)].1[usize::from(b)] - first;
        Self::of_table(CayleyTable::new(String::new(), order as u8, times))
    }

    /// As [`Self::from_printed`], from a file.
    pub fn from_file(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|file| file.take(LONGEST_FILE + 1).read_to_end(&mut bytes));
        let group = match read {
            Err(error) => Err(Error::input(format!("cannot read it: {error}"))),
            Ok(length) if length as u64 > LONGEST_FILE => {
                Err(Error::input("a group's table is at most 1 MiB"))
            }
            Ok(_) => Self::from_printed(&Decoder::default().decode(&bytes, true).0),
        };
        group.map_err(|error| error.at(path.display()))
    }
}
