//! Derives a small circuit of bitwise gates from a truth table, so that any rule steps 32 cells a word.
//!
//! A function is split on one signal after another. At each split, gates that are already there are reused
//! if they agree on the cases that still matter. Many orders are tried, and the fewest gates win.

use std::fmt::Write;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;

/// A set of the 512 cases of nine input bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cases([u64; 8]);

impl Cases {
    const NONE: Self = Self([0; 8]);
    pub const ALL: Self = Self([u64::MAX; 8]);

    pub fn matching(test: impl Fn(u32) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(test(word as u32 * 64 + bit)) << bit).sum()
        }))
    }

    fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Cases {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Cases {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// A WGSL expression that a circuit may use, and the cases in which it is 1.
#[derive(Clone)]
pub struct Input {
    pub code: String,
    pub cases: Cases,
}

/// A signal or its complement; negations fold into the gates that read them, so they count for nothing.
#[derive(Clone, Copy)]
struct Wire {
    signal: usize,
    negated: bool,
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

const ZERO: Wire = Wire { signal: 0, negated: false };

pub struct Circuit {
    /// Zero, the inputs, and then the gates.
    signals: Vec<Cases>,
    inputs: Vec<String>,
    gates: Vec<(Wire, char, Wire)>,
    outputs: Vec<Wire>,
}

impl Circuit {
    /// Gates that give each of `outputs` in the `possible` cases, which the inputs must tell apart.
    pub fn derive(inputs: &[Input], outputs: &[Cases], possible: Cases) -> Self {
        const ATTEMPTS: u64 = 150;
        let attempt = |seed| {
            let mut random = StdRng::seed_from_u64(seed);
            let mut circuit = Self {
                signals: [Cases::NONE].into_iter().chain(inputs.iter().map(|input| input.cases)).collect(),
                inputs: inputs.iter().map(|input| input.code.clone()).collect(),
                gates: Vec::new(),
                outputs: Vec::new(),
            };
            let mut order: Vec<Wire> =
                (1..=inputs.len()).map(|signal| Wire { signal, negated: random.random() }).collect();
            for &output in outputs {
                order.shuffle(&mut random);
                let wire = circuit.build(output & possible, !output & possible, &order, seed % 2 == 0);
                assert_eq!(circuit.cases(wire) & possible, output & possible, "a derived circuit is wrong");
                circuit.outputs.push(wire);
            }
            circuit
        };
        (0..ATTEMPTS).map(attempt).min_by_key(Self::size).expect("at least one attempt")
    }

    pub fn size(&self) -> usize {
        self.gates.len()
    }

    fn cases(&self, wire: Wire) -> Cases {
        if wire.negated { !self.signals[wire.signal] } else { self.signals[wire.signal] }
    }

    fn wires(&self) -> impl Iterator<Item = Wire> + use<> {
        (0..self.signals.len()).flat_map(|signal| [false, true].map(|negated| Wire { signal, negated }))
    }

    fn gate(&mut self, a: Wire, operator: char, b: Wire) -> Wire {
        let (left, right) = (self.cases(a), self.cases(b));
        self.signals.push(if operator == '&' { left & right } else { left ^ right });
        self.gates.push((a, operator, b));
        Wire { signal: self.signals.len() - 1, negated: false }
    }

    /// The wires that are 1 in all of `ones`.
    fn covering(&self, ones: Cases) -> Vec<Wire> {
        self.wires().filter(|&wire| (ones & !self.cases(wire)).is_empty()).collect()
    }

    /// A wire that is 1 on `ones` and 0 on `zeros`, if that takes at most one new gate.
    fn reuse(&mut self, ones: Cases, zeros: Cases) -> Option<Wire> {
        let matter = ones | zeros;
        let by_cases: FxHashMap<Cases, Wire> =
            self.wires().map(|wire| (self.cases(wire) & matter, wire)).collect();
        if let Some(&wire) = by_cases.get(&ones) {
            return Some(wire);
        }
        for (ones, zeros, negated) in [(ones, zeros, false), (zeros, ones, true)] {
            let covers = self.covering(ones);
            let mut pairs =
                covers.iter().enumerate().flat_map(|(i, &a)| covers[..i].iter().map(move |&b| (a, b)));
            if let Some((a, b)) = pairs.find(|&(a, b)| (self.cases(a) & self.cases(b) & zeros).is_empty()) {
                return Some(Wire { negated, ..self.gate(a, '&', b) });
            }
        }
        let (a, b) =
            self.wires().find_map(|a| Some((a, *by_cases.get(&((self.cases(a) ^ ones) & matter))?)))?;
        Some(self.gate(a, '^', b))
    }

    fn build(&mut self, ones: Cases, zeros: Cases, order: &[Wire], by_difference: bool) -> Wire {
        if ones.is_empty() || zeros.is_empty() {
            return if ones.is_empty() { ZERO } else { !ZERO };
        }
        if let Some(wire) = self.reuse(ones, zeros) {
            return wire;
        }
        let (&split, rest) = order.split_first().expect("the inputs tell all cases apart");
        let (high, low) = (self.cases(split), !self.cases(split));
        if ((ones | zeros) & high).is_empty() || ((ones | zeros) & low).is_empty() {
            return self.build(ones, zeros, rest, by_difference);
        }
        // Where one half is constant, a single gate joins it to the other.
        for (side, cases) in [(split, high), (!split, low)] {
            if (ones & !cases).is_empty() || (zeros & !cases).is_empty() {
                let other = self.build(ones & cases, zeros & cases, rest, by_difference);
                return if (ones & !cases).is_empty() {
                    self.gate(side, '&', other)
                } else {
                    !self.gate(side, '&', !other)
                };
            }
        }
        let first = self.build(ones & low, zeros & low, rest, by_difference);
        if let Some(wire) = self.reuse(ones, zeros) {
            return wire;
        }
        let difference = if by_difference {
            let (wrong, matter) = (self.cases(first) ^ ones, (ones | zeros) & high);
            self.build(wrong & matter, !wrong & matter, rest, by_difference)
        } else {
            let second = self.build(ones & high, zeros & high, rest, by_difference);
            self.gate(first, '^', second)
        };
        let correction = self.gate(split, '&', difference);
        self.gate(first, '^', correction)
    }

    /// A function's body, which returns the outputs as the arguments of `constructor`.
    pub fn wgsl(&self, constructor: &str) -> String {
        let first_gate = 1 + self.inputs.len();
        let code = |wire: Wire| {
            let sign = if wire.negated { "~" } else { "" };
            match wire.signal {
                0 => format!("{sign}0u"),
                signal if signal < first_gate => format!("{sign}{}", self.inputs[signal - 1]),
                signal => format!("{sign}gate{}", signal - first_gate),
            }
        };
        let mut body = String::new();
        for (index, &(a, operator, b)) in self.gates.iter().enumerate() {
            writeln!(body, "let gate{index} = {} {operator} {};", code(a), code(b)).expect("a string grows");
        }
        let outputs: Vec<String> = self.outputs.iter().map(|&wire| code(wire)).collect();
        body + &format!("return {constructor}({});", outputs.join(", "))
    }
}
