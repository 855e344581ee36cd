//! Divides a batch into pieces: boards that one kernel steps, and that one buffer holds.

use std::sync::Arc;

use dihedra_core::grid::{Size, planes_for};
use dihedra_core::rule::{FoldOrder, Group, LifeRule, Neighbours, RingRule, Rule};
use rustc_hash::FxHashMap;

use super::packing::board_words;
use crate::gpu::step::RuleKind;

/// With more, a piece's rules or the differences of a watch could outgrow a buffer.
const MOST_BOARDS: usize = 1 << 20;

pub struct Piece {
    pub size: Size,
    /// Each board's place in the batch, in rising order.
    pub numbers: Vec<u32>,
    /// The rule of all its boards, or else an example of their kind.
    pub rule: Rule,
    pub has_several_rules: bool,
    /// The most states that any of its rules has.
    pub states: u16,
    /// The kind of its rules, if they can be data.
    pub kind: Option<RuleKind>,
    /// That data: for each board, or once if they all have the same rule.
    pub rule_words: Vec<u32>,
}

/// What the boards of a piece have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Common {
    Kind {
        kind: RuleKind,
        group: Option<(Group, FoldOrder)>,
        has_two_states: bool,
    },
    Rule(Box<Rule>),
}

impl Piece {
    pub fn planes(&self) -> u8 {
        planes_for(self.states)
    }

    pub fn board_words(&self) -> usize {
        board_words(self.size, self.planes())
    }

    /// The bytes of one copy of its cells.
    pub fn bytes(&self) -> u64 {
        4 * (self.numbers.len() * self.board_words()) as u64
    }

    /// With both copies, the numbers and the rules.
    pub fn bytes_on_card(&self) -> u64 {
        2 * self.bytes() + 4 * (self.numbers.len() + self.rule_words.len()) as u64
    }

    /// How many of its boards come before this one of the batch.
    pub fn boards_before(&self, board: usize) -> usize {
        self.numbers.partition_point(|&number| (number as usize) < board)
    }

    /// Puts a value for each of its boards in that board's place.
    pub fn scatter<T>(&self, own: impl IntoIterator<Item = T>, all: &mut [T]) {
        for (value, &number) in own.into_iter().zip(&self.numbers) {
            all[number as usize] = value;
        }
    }

    /// This many boards of this size, all under [`Self::rule`], that the same kernel steps.
    pub fn sample(&self, count: u32, size: Size) -> Self {
        let mut rule_words = Vec::new();
        RuleKind::encode(&self.rule, &mut rule_words);
        Self {
            size,
            numbers: (0..count).collect(),
            rule: self.rule.clone(),
            has_several_rules: false,
            states: self.states,
            kind: self.kind,
            rule_words,
        }
    }
}

/// An elementary rule as one on the eight neighbours, of which it reads the two in its own row.
fn on_eight_neighbours(rule: &Rule) -> Option<Rule> {
    let RingRule::Elementary(number) = rule.as_ring()? else {
        return None;
    };
    let [birth, survival] = [0, 2].map(|middle| {
        let case = |around: u8| 4 * (around >> 3 & 1) + middle + (around >> 4 & 1);
        (0..=u8::MAX)
            .filter(|&around| number >> case(around) & 1 == 1)
            .collect()
    });
    Some(Rule::Life(LifeRule {
        birth,
        survival,
        states: 2,
        neighbours: Neighbours::Moore,
        is_relative: false,
    }))
}

/// There is one rule, or one for each of `count` boards. A piece has at least one board, however few its `bytes`.
pub fn split(rules: &[&Rule], count: usize, size: Size, bytes: u64) -> Vec<Arc<Piece>> {
    let mut parts: Vec<Piece> = Vec::new();
    let mut places = FxHashMap::default();
    let mut words = Vec::new();
    for (number, &rule) in (0..).zip(rules) {
        let converted = on_eight_neighbours(rule);
        let rule = converted.as_ref().unwrap_or(rule);
        words.clear();
        let kind = RuleKind::encode(rule, &mut words);
        let common = match kind {
            Some(kind) => Common::Kind {
                kind,
                group: rule.as_group().map(|rule| (rule.group.clone(), rule.fold)),
                has_two_states: rule.states() == 2,
            },
            None => Common::Rule(Box::new(rule.clone())),
        };
        let place = *places.entry(common).or_insert_with(|| {
            parts.push(Piece {
                size,
                numbers: Vec::new(),
                rule: rule.clone(),
                has_several_rules: false,
                states: 2,
                kind,
                rule_words: Vec::new(),
            });
            parts.len() - 1
        });
        let part = &mut parts[place];
        part.numbers.push(number);
        part.states = part.states.max(rule.states());
        part.rule_words.extend(&words);
    }
    if let [_] = rules {
        parts[0].numbers = (0..count as u32).collect();
    }
    parts.into_iter().flat_map(|part| cut(part, bytes)).collect()
}

fn cut(mut part: Piece, bytes: u64) -> Vec<Arc<Piece>> {
    let rule_length = part.kind.map_or(0, RuleKind::words);
    part.has_several_rules = part
        .rule_words
        .iter()
        .zip(&part.rule_words[rule_length..])
        .any(|(a, b)| a != b);
    let most = ((bytes / 4) as usize / part.board_words().max(rule_length)).clamp(1, MOST_BOARDS);
    let piece = |(index, numbers): (usize, &[u32])| {
        let own_rules = match part.has_several_rules {
            true => &part.rule_words[index * most * rule_length..][..numbers.len() * rule_length],
            false => &part.rule_words[..rule_length],
        };
        Arc::new(Piece {
            numbers: numbers.to_vec(),
            rule: part.rule.clone(),
            rule_words: own_rules.to_vec(),
            ..part
        })
    };
    part.numbers.chunks(most).enumerate().map(piece).collect()
}
