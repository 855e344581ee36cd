//! The text of a group rule: `D3`, `Q8/B3/S23V/N-E-S-W`, or for a table with no name `Cayley-1230-...`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{CayleyTable, FoldOrder, Group, GroupRule, MOST_ELEMENTS, named};
use crate::error::{Error, Result};
use crate::rule::{LifeRule, Neighbours, Rule};

const UNNAMED: &str = "Cayley";

/// The hexadecimal digits that an element takes.
fn digits_for(order: usize) -> usize {
    if order <= 16 { 1 } else { 2 }
}

impl Group {
    /// Checks the table, and names it. With no other name it is called by its generators' rows, which say all the rest.
    pub(super) fn of_table(mut table: CayleyTable) -> Result<Self> {
        table.check(|element| element.to_string())?;
        let digits = digits_for(table.order().into());
        let row = |a: u8| -> String {
            table
                .elements()
                .map(|b| format!("{:0digits$x}", table.times(a, b)))
                .collect()
        };
        let rows: Vec<String> = table.generators().into_iter().map(row).collect();
        table.name = format!("{UNNAMED}-{}", rows.join("-"));
        Ok(named::with_the_products_of(&table).unwrap_or_else(|| Self::Other(Arc::new(table))))
    }
}

fn from_rows(text: &str) -> Result<Group> {
    let wrong = |why: &str| Error::input(format!("the rows after `{UNNAMED}` {why}"));
    let length = text.split('-').next().unwrap_or_default().len();
    let (digits, order) = (digits_for(length), length / digits_for(length));
    let row = |text: &str| -> Option<Vec<u8>> {
        let entry = |at| u8::from_str_radix(text.get(at..at + digits)?, 16).ok();
        let entries = (0..text.len()).step_by(digits).map(entry);
        let row: Vec<u8> = entries.collect::<Option<_>>()?;
        (row.len() == order && row.iter().all(|&entry| usize::from(entry) < order)).then_some(row)
    };
    let given: Option<Vec<_>> = text.split('-').take(MOST_ELEMENTS).map(row).collect();
    let given = (given.filter(|_| (2..=MOST_ELEMENTS).contains(&order)))
        .ok_or_else(|| wrong("each list a product for every element, in hexadecimal"))?;
    // The row of g * a is that of a, with g's applied to it.
    let mut rows: Vec<Vec<u8>> = vec![(0..order as u8).collect()];
    let mut done = 0;
    while let Some(known) = rows.get(done).cloned() {
        for generator in &given {
            let product: Vec<u8> = known.iter().map(|&b| generator[usize::from(b)]).collect();
            match rows.iter().find(|row| row[0] == product[0]) {
                Some(row) if *row != product => return Err(wrong("are not those of a group")),
                Some(_) => {}
                None => rows.push(product),
            }
        }
        done += 1;
    }
    if rows.len() < order {
        return Err(wrong("do not generate every element"));
    }
    rows.sort();
    Group::of_table(CayleyTable::new(String::new(), order as u8, |a, b| {
        rows[a as usize][b as usize]
    }))
}

/// The group, if text in lower case is meant as a group's name.
fn group_named(text: &str) -> Option<Result<Group>> {
    if let Some(rows) = text
        .strip_prefix("cayley-")
        .filter(|rows| rows.starts_with('1') || rows.starts_with("01"))
    {
        return Some(from_rows(rows));
    }
    let factor = |name: &str| {
        let number = name.strip_prefix(['a', 'c', 'd', 'q', 's', 'v', 'z'])?;
        let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| named::by_letter(name.as_bytes()[0].into(), number.parse().unwrap_or(0)))
    };
    let factors: Vec<_> = text
        .split(['x', '×'])
        .take(8)
        .map(factor)
        .collect::<Option<_>>()?;
    (factors.into_iter()).reduce(|first, second| named::direct_product(first?, second?))
}

impl FromStr for Group {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        group_named(&text.trim().to_lowercase()).unwrap_or_else(|| named::by_letter(' ', 0))
    }
}

/// Reads text in lower case and without spaces, if it is meant as a group rule.
pub fn parse(text: &str) -> Option<Result<GroupRule>> {
    let (name, rest) = text.split_once(['/', '_']).unwrap_or((text, ""));
    // `S3` and `S4/B3` are Life-like.
    if text != "s4" && text.starts_with('s') && LifeRule::from_counts(text).is_ok() {
        return None;
    }
    let group =
        group_named(name).filter(|group| group.is_ok() || !text.starts_with('s') || name.contains('x'))?;
    let (counts, last) = rest.rsplit_once(['/', '_']).unwrap_or(("", rest));
    let is_fold = last.contains(',') || last.contains('-') && !last.contains(|c: char| c.is_ascii_digit());
    Some(group.and_then(|group| match is_fold {
        true => with_parts(group, counts, Some(last.parse()?)),
        false => with_parts(group, rest, None),
    }))
}

fn with_parts(group: Group, counts: &str, fold: Option<FoldOrder>) -> Result<GroupRule> {
    let rule = match counts {
        "" => GroupRule::standard(group),
        _ if counts.contains('l') => {
            return Err(Error::input(
                "a group runs on squares or hexagons, and not on triangles",
            ));
        }
        _ => GroupRule::with_counts_of(group, &Rule::Life(LifeRule::from_counts(counts)?))?,
    };
    match fold {
        Some(fold) => rule.with_given_fold(fold),
        None => Ok(rule),
    }
}

impl GroupRule {
    /// As [`Self::with_fold`]. It also fails if the counts were written for four or six other neighbours.
    pub fn with_given_fold(self, fold: FoldOrder) -> Result<Self> {
        let [own, given] = [self.fold, fold].map(|fold| fold.places().len());
        if own != given && own < 8 {
            return Err(Error::input(format!(
                "the counts are for {own} neighbours, and the fold has {given}"
            )));
        }
        self.with_fold(fold)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.table().name)
    }
}

impl fmt::Display for GroupRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (standard, neighbours) = (Self::standard(self.group.clone()), self.fold.neighbours());
        let letter = match neighbours {
            Neighbours::Moore => "",
            Neighbours::Hexagonal => "H",
            Neighbours::VonNeumann => "V",
        };
        write!(f, "{}", self.group)?;
        if (self.birth, self.survival, letter) != (standard.birth, standard.survival, "") {
            write!(f, "/B{}/S{}{letter}", self.birth, self.survival)?;
        }
        match self.fold == FoldOrder::reading(neighbours) {
            true => Ok(()),
            false => write!(f, "/{}", self.fold),
        }
    }
}
