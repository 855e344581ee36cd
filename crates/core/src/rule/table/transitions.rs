//! Reads a `@TABLE`, and spells out its bound variables and its symmetries.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::images::{Images, Neighbourhood};
use super::places::turned_place;
use super::sections::{Section, leading_number, line};
use crate::error::{Error, Result};
use crate::rule::symmetry::Orientation;

/// The most transitions that a table may stand for.
const MOST_TRANSITIONS: usize = 1 << 21;

/// Whether each state is in the set.
pub type StateSet = [bool; 256];

#[derive(Clone, Copy)]
pub struct Transition {
    /// For each input, the number of the set that its state must be in. Set n is state n alone.
    pub sets: [u16; 9],
    pub next: u8,
}

/// The first transition that matches gives a cell's next state. If none does, the cell stays as it is.
pub struct Transitions {
    pub states: usize,
    /// The place of each input. The first is the cell itself.
    pub inputs: &'static [u8],
    pub sets: Vec<StateSet>,
    pub list: Vec<Transition>,
    images: Images,
}

struct Variable {
    /// In the order written, which is the order in which a bound variable takes them.
    states: Vec<u8>,
    set: u16,
}

/// The value of a line such as `n_states: 4`.
fn setting<'a>(text: &'a str, keys: &[&str]) -> Option<&'a str> {
    let (key, value) = text.split_once([':', '='])?;
    keys.iter()
        .any(|known| known.eq_ignore_ascii_case(key.trim()))
        .then(|| value.trim())
}

const STATES: &[&str] = &["n_states"];
const NEIGHBOURHOOD: &[&str] = &["neighborhood", "neighbourhood"];
const SYMMETRIES: &[&str] = &["symmetries"];

/// Reads a setting. Where it is given twice, the last holds for the whole table, as in Golly.
fn read_setting<T>(section: &Section, keys: &[&str], read: impl Fn(&str) -> Result<T>) -> Result<T> {
    let given = section
        .filled_lines()
        .filter_map(|(number, text)| Some((number, setting(text, keys)?)));
    let missing = || Error::input(format!("the table has no `{}:` line", keys[0])).at(line(section.line));
    let (number, value) = given.last().ok_or_else(missing)?;
    read(value).map_err(|error| error.at(line(number)))
}

impl Transitions {
    pub(super) fn parse(section: &Section) -> Result<Self> {
        let states = read_setting(section, STATES, |value| {
            let states = leading_number(value).filter(|states| (2..=256).contains(states));
            states.ok_or_else(|| Error::input(format!("n_states goes from 2 to 256, not `{value:.20}`")))
        })?;
        let neighbourhood = read_setting(section, NEIGHBOURHOOD, Neighbourhood::named)?;
        let mut reader = Reader {
            table: Self {
                states,
                inputs: neighbourhood.inputs,
                sets: Vec::new(),
                list: Vec::new(),
                images: read_setting(section, SYMMETRIES, |value| neighbourhood.images(value))?,
            },
            variables: FxHashMap::default(),
            set_numbers: FxHashMap::default(),
        };
        for state in 0..=u8::MAX {
            reader.set_number(&[state])?;
        }
        for (number, text) in section.filled_lines() {
            let read = match text.split_at_checked(4) {
                _ if setting(text, &[STATES, NEIGHBOURHOOD, SYMMETRIES].concat()).is_some() => Ok(()),
                Some((word, rest)) if word.eq_ignore_ascii_case("var ") => reader.variable(rest),
                _ => reader.transition(text),
            };
            read.map_err(|error| error.at(line(number)))?;
        }
        Ok(reader.table)
    }

    /// The states in a set, in rising order.
    pub(super) fn members(&self, set: u16) -> Vec<u8> {
        let states = (0..=u8::MAX).take(self.states);
        states
            .filter(|&state| self.sets[usize::from(set)][usize::from(state)])
            .collect()
    }

    /// Whether each transition holds for its neighbours in every order.
    pub(super) fn takes_every_order(&self) -> bool {
        matches!(self.images, Images::EveryOrder)
    }

    /// Whether the table's `symmetries:` include this one.
    pub(super) fn declares(&self, turn: Orientation) -> bool {
        let around = &self.inputs[1..];
        let index = |&place| {
            around
                .iter()
                .position(|&other| Some(other) == turned_place(turn, place))
        };
        let image: Option<Vec<usize>> = around.iter().map(index).collect();
        image.is_some_and(|image| self.images.include(&image))
    }
}

struct Reader<'a> {
    table: Transitions,
    variables: FxHashMap<&'a str, Variable>,
    set_numbers: FxHashMap<StateSet, u16>,
}

fn words<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    text.split(separators).filter(|word| !word.is_empty())
}

impl<'a> Reader<'a> {
    fn set_number(&mut self, states: &[u8]) -> Result<u16> {
        let mut set = [false; 256];
        states.iter().for_each(|&state| set[usize::from(state)] = true);
        if self.table.sets.len() > 65_000 {
            return Err(Error::input(
                "the variables have more than 65,000 different sets of states",
            ));
        }
        let next = self.table.sets.len() as u16;
        Ok(*self.set_numbers.entry(set).or_insert_with(|| {
            self.table.sets.push(set);
            next
        }))
    }

    fn state(&self, word: &str) -> Result<u8> {
        let states = self.table.states;
        match leading_number(word) {
            Some(state) if state < states => Ok(state as u8),
            Some(state) => Err(Error::input(format!(
                "state {state}, where the table has 0 to {}",
                states - 1
            ))),
            None => Err(Error::input(format!(
                "`{word:.40}` is neither a state nor a variable that is declared above"
            ))),
        }
    }

    fn variable(&mut self, text: &'a str) -> Result<()> {
        let mut words = words(text, &[' ', '=', '{', '}', ',']);
        let name = words.next().unwrap_or_default();
        let mut states = Vec::new();
        let mut is_listed = [false; 256];
        for word in words {
            let more = match self.variables.get(word) {
                Some(variable) => &variable.states[..],
                None => &[self.state(word)?],
            };
            states.extend(
                more.iter()
                    .filter(|&&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)),
            );
        }
        if states.is_empty() {
            return Err(Error::input("a variable lists its states, as in `var a={0,1}`"));
        }
        let set = self.set_number(&states)?;
        self.variables.insert(name, Variable { states, set });
        Ok(())
    }

    /// The inputs and the next state. With up to ten states, they may be digits with nothing between them.
    fn entries(&self, text: &'a str) -> Result<Vec<&'a str>> {
        let needed = self.table.inputs.len() + 1;
        let mut entries: Vec<&str> = words(text, &[' ', ',']).collect();
        if let [digits, ..] = entries[..]
            && self.table.states <= 10
            && !text.contains(',')
            && (digits.len() >= needed || entries.len() == 1)
            && digits.bytes().take(needed).all(|byte| byte.is_ascii_digit())
        {
            entries = digits.split_inclusive(|_| true).collect();
        }
        if entries.len() < needed {
            return Err(Error::input(format!(
                "a transition has {needed} entries: the cell, its neighbours and its next state. This has {}",
                entries.len()
            )));
        }
        // Golly passes over whatever follows, and tables use that for remarks.
        entries.truncate(needed);
        Ok(entries)
    }

    fn transition(&mut self, text: &'a str) -> Result<()> {
        let entries = self.entries(text)?;
        // A variable that appears twice has the same state both times. Golly tries the states of the first in
        // the alphabet fastest, and the order decides which transition matches first.
        let is_bound = |name: &str| entries.iter().filter(|&&entry| entry == name).count() > 1;
        let bound = entries.iter().filter(|name| is_bound(name));
        let bound: BTreeMap<&str, &Variable> = bound
            .filter_map(|&name| Some((name, self.variables.get(name)?)))
            .collect();
        let fixed = |name: &&str| match self.variables.get(name) {
            Some(variable) => Ok(variable.set),
            None => self.state(name).map(u16::from),
        };
        let mut sets = entries.iter().map(fixed).collect::<Result<Vec<u16>>>()?;
        let last = entries.len() - 1;
        if sets[last] > 255 && !bound.contains_key(entries[last]) {
            let several = |_| {
                Error::input(format!(
                    "the next state `{:.40}` could be any of several, since it is not among the inputs",
                    entries[last]
                ))
            };
            // Golly then reads the variable's name as a number.
            sets[last] = self.state(entries[last]).map_err(several)?.into();
        }
        let combinations: u64 = bound
            .values()
            .map(|variable| variable.states.len() as u64)
            .product();
        let Transitions { list, images, .. } = &mut self.table;
        for mut combination in 0..combinations {
            for (&name, Variable { states, .. }) in &bound {
                let state = states[(combination % states.len() as u64) as usize];
                combination /= states.len() as u64;
                let places = sets.iter_mut().zip(&entries).filter(|&(_, &entry)| entry == name);
                places.for_each(|(set, _)| *set = state.into());
            }
            images.for_each(&sets[1..last], |neighbours| {
                let mut transition = Transition {
                    sets: [sets[0]; 9],
                    next: sets[last] as u8,
                };
                transition.sets[1..last].copy_from_slice(neighbours);
                list.push(transition);
                match list.len() {
                    ..=MOST_TRANSITIONS => Ok(()),
                    _ => Err(Error::input(format!(
                        "with its bound variables and symmetries spelled out, the table passes the limit of \
                         {MOST_TRANSITIONS} transitions"
                    ))),
                }
            })?;
        }
        Ok(())
    }
}
