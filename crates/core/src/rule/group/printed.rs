//! Reads a Cayley table as people and algebra programs print it.

use std::io::Read;
use std::path::Path;

use super::{CayleyTable, Group, MOST_ELEMENTS};
use crate::encoding::Decoder;
use crate::error::{Error, Result};

/// Far more than the largest table takes, even with all the digits of a float.
const LONGEST_FILE: u64 = 1 << 20;

/// The number of a row's line, and the names in it.
type Row = (usize, Vec<String>);

/// A number has one name, however it is written.
fn name_of(word: &str) -> String {
    word.parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .map_or(word.to_owned(), |number| number.to_string())
}

/// A row ends with its line. In a list of lists it ends with its bracket or a semicolon, and all else is passed over.
fn rows_in(text: &str) -> Vec<Row> {
    let lines = || {
        text.lines()
            .map(|line| line.split('#').next().unwrap_or_default())
    };
    let is_bracketed = lines().any(|line| line.contains([']', '}']));
    let (mut rows, mut depth) = (vec![Row::default()], 0);
    for (number, line) in (1..).zip(lines()) {
        for part in line.split_inclusive(['[', ']', '{', '}', ';']) {
            let words = part.split(|c: char| c.is_whitespace() || ",;|[]{}\"".contains(c));
            let words =
                words.filter(|word| word.contains(char::is_alphanumeric) && (depth > 0 || !is_bracketed));
            let row = rows.last_mut().expect("there is always an open row");
            for word in words {
                row.0 = number;
                row.1.push(name_of(word));
            }
            depth += i32::from(part.ends_with(['[', '{'])) - i32::from(part.ends_with([']', '}']));
            if is_bracketed && part.ends_with([']', '}', ';']) {
                rows.push(Row::default());
            }
        }
        if !is_bracketed || depth == 1 {
            rows.push(Row::default());
        }
    }
    rows.retain(|(_, row)| !row.is_empty());
    rows
}

/// Takes off a title and the headings. Returns the elements that the rows stand for, and those of the columns, if it says.
fn remove_headings(rows: &mut Vec<Row>) -> [Option<Vec<String>>; 2] {
    let last = rows.last().cloned().unwrap_or_default().1;
    // A title has words that are no elements, and the corner of the headings may be one more.
    let strangers = |(_, row): &Row| row.iter().filter(|&name| !last.contains(name)).count();
    let titles = rows.iter().take_while(|row| strangers(row) > 1).count();
    rows.drain(..titles.min(rows.len().saturating_sub(2)));
    let has_row_headings =
        last.len() > 2 && last[1..].contains(&last[0]) && rows.len() >= last.len() - 1 && {
            let body = &rows[rows.len() + 1 - last.len()..];
            body.iter()
                .all(|(_, row)| row.len() == last.len() && row[1..].contains(&row[0]))
        };
    let order = last.len() - usize::from(has_row_headings);
    let is_heading = |(_, row): &Row| rows.len() == order + 1 && (order..=order + 1).contains(&row.len());
    let columns = rows
        .first()
        .filter(|row| is_heading(row))
        .map(|(_, row)| row[row.len() - order..].to_vec());
    rows.drain(..usize::from(columns.is_some()));
    let own = has_row_headings.then(|| rows.iter_mut().map(|(_, row)| row.remove(0)).collect());
    [own.or(columns.clone()), columns]
}

/// With no headings: 0, 1, 2 and so on, or 1, 2, 3, if the table has only such numbers. Otherwise its first row.
fn elements_in(rows: &[Row]) -> Vec<String> {
    let names = || rows.iter().flat_map(|(_, row)| row);
    let counting = |first: usize| {
        (first..first + rows.len())
            .map(|number| number.to_string())
            .collect()
    };
    match names().any(|name| name == "0") {
        true => counting(0),
        false => Some(counting(1))
            .filter(|from_one: &Vec<String>| names().all(|name| from_one.contains(name)))
            .unwrap_or_else(|| rows[0].1.clone()),
    }
}

impl Group {
    /// Row a, column b holds a * b. The elements can have any names. The identity becomes state 0, and the others keep
    /// the order of the rows.
    pub fn from_printed(text: &str) -> Result<Self> {
        let mut rows = rows_in(text);
        let [by_row, by_column] = remove_headings(&mut rows);
        let order = rows.len();
        if !(2..=MOST_ELEMENTS).contains(&order) {
            return Err(Error::input(format!(
                "a group's table has 2 to {MOST_ELEMENTS} rows of text, and this has {order}"
            )));
        }
        let by_row = by_row.unwrap_or_else(|| elements_in(&rows));
        let by_column = by_column.unwrap_or_else(|| by_row.clone());
        for (line, row) in &rows {
            let problem = match row
                .iter()
                .chain(&by_row)
                .find(|&name| !by_row.contains(name) || !by_column.contains(name))
            {
                _ if row.len() != order => {
                    format!("it has {} entries, and the table has {order} rows", row.len())
                }
                Some(name) => format!("it has {name:.20?}, which is none of the table's {order} elements"),
                None => continue,
            };
            return Err(Error::input(problem).at(format!("line {line}")));
        }
        if let Some(twice) = (1..order).find(|&index| by_row[..index].contains(&by_row[index])) {
            return Err(Error::input(format!("two rows stand for {:.20?}", by_row[twice])));
        }
        let mut names = by_row.clone();
        let identity = rows.iter().position(|(_, row)| *row == by_column);
        names[..=identity.unwrap_or(0)].rotate_right(1);
        let place =
            |list: &[String], name: &String| list.iter().position(|own| own == name).expect("it was checked");
        let times = |a: u8, b: u8| {
            let (row, column) = (
                place(&by_row, &names[usize::from(a)]),
                place(&by_column, &names[usize::from(b)]),
            );
            place(&names, &rows[row].1[column]) as u8
        };
        let table = CayleyTable::new(String::new(), order as u8, times);
        table.check(|element| format!("{:.20}", names[usize::from(element)].escape_debug().to_string()))?;
        Self::of_table(table)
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
