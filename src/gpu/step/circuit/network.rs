//! Bitwise gates over some inputs, and their WGSL.

use std::fmt::Write;

use super::Cases;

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
}

/// An operation and its operands. Those that it does not use are [`ZERO`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Gate(pub Operation, pub [Signal; 3]);

impl Gate {
    pub fn of_two(operation: Operation, a: Signal, b: Signal) -> Self {
        Self(operation, [a, b, ZERO])
    }

    pub fn cases(self, signals: &[Cases]) -> Cases {
        let [a, b, c] = self.1.map(|signal| signals[signal]);
        match self.0 {
            Operation::And | Operation::AndOr => a & b | c,
            Operation::Or | Operation::Or3 => a | b | c,
            Operation::Xor | Operation::Xor3 => a ^ b ^ c,
            Operation::AndNot => a & !b,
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

    /// The number of gates for a word in each of two rows, counting shared gates once.
    pub fn cost(&self) -> usize {
        let mut is_shared: Vec<bool> = [true; 2]
            .into_iter()
            .chain(self.inputs.iter().map(|input| input.is_shared))
            .collect();
        for gate in &self.gates {
            is_shared.push(gate.1.iter().all(|&operand| is_shared[operand]));
        }
        is_shared[self.first_gate()..]
            .iter()
            .map(|&is_shared| if is_shared { 1 } else { 2 })
            .sum()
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
            };
            writeln!(body, "let gate{index} = {expression};").expect("a string grows");
        }
        let outputs: Vec<String> = self.outputs.iter().map(|&signal| code(signal)).collect();
        body + &format!("return {constructor}({});", outputs.join(", "))
    }
}
