//! Bitwise gates over some inputs, and their WGSL.

use std::fmt::Write;

use super::Cases;
use super::formula::{ALL_PAIRS, OPERANDS, depends_on, formula};

/// The number of a constant, an input or a gate.
pub type Signal = usize;

pub const ZERO: Signal = 0;
pub const ONE: Signal = 1;

/// A WGSL expression that a circuit may use, and the cases in which it is 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub code: String,
    pub cases: Cases,
    /// Whether two adjacent rows have the same value here. A gate on such inputs alone is computed once for
    /// both.
    pub is_shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    And,
    Or,
    Xor,
    /// `a & ~b`
    AndNot,
    /// `(a & b) | c`
    AndOr,
    Or3,
    Xor3,
    /// Any function, by its truth table. The first operand is the lowest bit of a row's number.
    Table(u8),
}

/// An operation and its operands. Those that it does not use are [`ZERO`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Gate(pub Operation, pub [Signal; 3]);

impl Gate {
    pub fn of_two(operation: Operation, a: Signal, b: Signal) -> Self {
        Self(operation, [a, b, ZERO])
    }

    /// Leaves out the operands that the table ignores.
    pub fn of_table(table: u8, operands: [Signal; 3]) -> Self {
        let used = std::array::from_fn(|place| {
            if depends_on(table, place) {
                operands[place]
            } else {
                ZERO
            }
        });
        match OPERANDS.iter().position(|&operand| operand == table) {
            Some(place) => Self::of_two(Operation::Or, operands[place], ZERO),
            None => Self(Operation::Table(table), used),
        }
    }

    pub fn cases(self, signals: &[Cases]) -> Cases {
        let [a, b, c] = self.1.map(|signal| signals[signal]);
        match self.0 {
            Operation::And | Operation::AndOr => a & b | c,
            Operation::Or | Operation::Or3 => a | b | c,
            Operation::Xor | Operation::Xor3 => a ^ b ^ c,
            Operation::AndNot => a & !b,
            Operation::Table(table) => {
                let of_a = |rows: u8| [Cases::NONE, !a, a, Cases::ALL][usize::from(rows & 3)];
                let of_a_and_b = |rows: u8| of_a(rows) & !b | of_a(rows >> 2) & b;
                of_a_and_b(table) & !c | of_a_and_b(table >> 4) & c
            }
        }
    }
}

/// Each gate reads only signals that come before it.
#[derive(Clone)]
pub struct Network<'a> {
    pub inputs: &'a [Input],
    /// The two constants, the inputs, and then the gates.
    pub signals: Vec<Cases>,
    pub gates: Vec<Gate>,
    pub outputs: Vec<Signal>,
}

impl<'a> Network<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        let signals = [Cases::NONE, Cases::ALL]
            .into_iter()
            .chain(inputs.iter().map(|input| input.cases));
        Self {
            inputs,
            signals: signals.collect(),
            gates: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub fn input_signals(&self) -> std::ops::Range<Signal> {
        ONE + 1..self.first_gate()
    }

    pub fn first_gate(&self) -> Signal {
        ONE + 1 + self.inputs.len()
    }

    pub fn gate(&self, signal: Signal) -> Option<Gate> {
        signal
            .checked_sub(self.first_gate())
            .map(|index| self.gates[index])
    }

    pub fn add(&mut self, gate: Gate) -> Signal {
        self.signals.push(gate.cases(&self.signals));
        self.gates.push(gate);
        self.signals.len() - 1
    }

    /// Adds three bits, and returns the ones and the twos.
    pub fn add_three(&mut self, a: Signal, b: Signal, c: Signal) -> [Signal; 2] {
        let mut gate = |operation, a, b| self.add(Gate::of_two(operation, a, b));
        let odd = gate(Operation::Xor, a, b);
        let both = gate(Operation::And, a, b);
        let carried = gate(Operation::And, odd, c);
        [gate(Operation::Xor, odd, c), gate(Operation::Or, both, carried)]
    }

    /// Whether `first` and the operands of `second` are three signals at most, so that one instruction could take
    /// them all.
    fn fits_beside(&self, first: Signal, second: Signal) -> bool {
        self.gate(second)
            .is_some_and(|Gate(_, operands)| operands.contains(&first) || operands.contains(&ZERO))
    }

    /// A formula for a [`Operation::Table`] that compiles to one instruction, if there is one.
    fn whole_formula(&self, table: u8, operands: [Signal; 3]) -> Option<&'static str> {
        let stay_apart = |(a, b)| a != b && !self.fits_beside(a, b) && !self.fits_beside(b, a);
        let [a, b, c] = operands;
        match operands.contains(&ZERO) {
            true => formula(table, ALL_PAIRS),
            false => formula(table, [(b, c), (a, c), (a, b)].map(stay_apart)),
        }
    }

    /// The number of instructions for a word in each of two rows, counting shared ones once.
    pub fn cost(&self) -> usize {
        let mut is_shared: Vec<bool> = [true; 2]
            .into_iter()
            .chain(self.inputs.iter().map(|input| input.is_shared))
            .collect();
        let mut cost = 0;
        for &Gate(operation, operands) in &self.gates {
            let is_for_both = operands.iter().all(|&operand| is_shared[operand]);
            let instructions = match operation {
                Operation::Table(table) if self.whole_formula(table, operands).is_none() => 2,
                _ => 1,
            };
            cost += instructions * if is_for_both { 1 } else { 2 };
            is_shared.push(is_for_both);
        }
        cost
    }

    /// A function's body, which returns the outputs as the arguments of `constructor`.
    pub fn wgsl(&self, constructor: &str) -> String {
        let code = |signal: Signal| match signal {
            ZERO => "0u".to_owned(),
            ONE => "~0u".to_owned(),
            _ if signal < self.first_gate() => self.inputs[signal - ONE - 1].code.clone(),
            _ => format!("gate{}", signal - self.first_gate()),
        };
        let mut body = String::new();
        for (index, gate) in self.gates.iter().enumerate() {
            let [a, b, c] = gate.1.map(code);
            let expression = match gate.0 {
                Operation::And => format!("{a} & {b}"),
                Operation::Or => format!("{a} | {b}"),
                Operation::Xor => format!("{a} ^ {b}"),
                Operation::AndNot => format!("{a} & ~{b}"),
                Operation::AndOr => format!("({a} & {b}) | {c}"),
                Operation::Or3 => format!("{a} | {b} | {c}"),
                Operation::Xor3 => format!("{a} ^ {b} ^ {c}"),
                Operation::Table(table) => {
                    let formula = self.whole_formula(table, gate.1).or(formula(table, ALL_PAIRS));
                    let spell = |letter: char| match letter.to_digit(3) {
                        Some(place) => code(gate.1[place as usize]),
                        None => letter.into(),
                    };
                    formula.expect("every table has one").chars().map(spell).collect()
                }
            };
            writeln!(body, "let gate{index} = {expression};").expect("a string grows");
        }
        let outputs: Vec<String> = self.outputs.iter().map(|&signal| code(signal)).collect();
        body + &format!("return {constructor}({});", outputs.join(", "))
    }
}
