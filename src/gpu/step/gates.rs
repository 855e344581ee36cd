//! Builds a circuit gate by gate, for functions whose truth tables are too large for [`super::circuit`].

use std::ops::Not;

use rustc_hash::FxHashMap;

/// A gate's output, or its opposite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signal {
    gate: usize,
    is_inverted: bool,
}

impl Signal {
    pub const ZERO: Self = Self {
        gate: 0,
        is_inverted: false,
    };
    pub const ONE: Self = Self {
        gate: 0,
        is_inverted: true,
    };
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        Self {
            is_inverted: !self.is_inverted,
            ..self
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Gate {
    /// A WGSL expression.
    Input(String),
    /// A WGSL operator, and the gates on its two sides.
    Operation(&'static str, usize, usize),
}

/// No gate is made twice, and each reads only those before it.
pub struct Gates {
    gates: Vec<Gate>,
    numbers: FxHashMap<Gate, usize>,
}

impl Gates {
    pub fn new() -> Self {
        Self {
            gates: vec![Gate::Input("0u".into())],
            numbers: FxHashMap::default(),
        }
    }

    /// How many gates have been made, whether they are needed or not.
    pub fn made(&self) -> usize {
        self.gates.len()
    }

    fn add(&mut self, gate: Gate) -> Signal {
        let gate = *self.numbers.entry(gate).or_insert_with_key(|gate| {
            self.gates.push(gate.clone());
            self.gates.len() - 1
        });
        Signal {
            gate,
            is_inverted: false,
        }
    }

    pub fn input(&mut self, code: impl Into<String>) -> Signal {
        self.add(Gate::Input(code.into()))
    }

    /// The first `count` words of an array.
    pub fn inputs(&mut self, array: &str, count: u32) -> Vec<Signal> {
        (0..count)
            .map(|index| self.input(format!("{array}[{index}]")))
            .collect()
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        let (a, b) = (a.min(b), a.max(b));
        match (a.is_inverted, b.is_inverted) {
            _ if a == Signal::ZERO || a == !b => Signal::ZERO,
            _ if a == Signal::ONE || a == b => b,
            (false, false) => self.add(Gate::Operation("&", a.gate, b.gate)),
            (false, true) => self.add(Gate::Operation("& ~", a.gate, b.gate)),
            (true, false) => self.add(Gate::Operation("& ~", b.gate, a.gate)),
            (true, true) => !self.add(Gate::Operation("|", a.gate, b.gate)),
        }
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn select(&mut self, condition: Signal, chosen: Signal, otherwise: Signal) -> Signal {
        if chosen == otherwise {
            return chosen;
        }
        if chosen == !otherwise && chosen.gate != 0 {
            let differs = self.add(Gate::Operation("^", condition.gate, otherwise.gate));
            return if condition.is_inverted == otherwise.is_inverted {
                differs
            } else {
                !differs
            };
        }
        if chosen == Signal::ONE {
            return self.or(condition, otherwise);
        }
        if otherwise == Signal::ONE {
            return self.or(!condition, chosen);
        }
        let (first, second) = (self.and(condition, chosen), self.and(!condition, otherwise));
        self.or(first, second)
    }

    /// `answers[number]`, for the number that has these `bits`, lowest first. It is never past the end.
    pub fn look_up(&mut self, bits: &[Signal], answers: &[bool]) -> Signal {
        let Some((&top, lower)) = bits.split_last().filter(|_| answers.contains(&!answers[0])) else {
            return if answers[0] { Signal::ONE } else { Signal::ZERO };
        };
        let (low, high) = answers.split_at(answers.len().min(1 << lower.len()));
        let otherwise = self.look_up(lower, low);
        if low.starts_with(high) {
            return otherwise;
        }
        let chosen = self.look_up(lower, high);
        self.select(top, chosen, otherwise)
    }

    /// A function's body that returns the `outputs` as the arguments of `constructor`, and its number of gates.
    pub fn wgsl(&self, outputs: &[Signal], constructor: &str) -> (String, usize) {
        let name = |gate: usize| match &self.gates[gate] {
            Gate::Input(code) => code.clone(),
            Gate::Operation(..) => format!("gate{gate}"),
        };
        let output = |signal: &Signal| {
            format!(
                "{}{}",
                if signal.is_inverted { "~" } else { "" },
                name(signal.gate)
            )
        };
        let arguments: Vec<String> = outputs.iter().map(output).collect();
        let mut lines = vec![format!("return {constructor}({});", arguments.join(", "))];
        let mut is_needed = vec![false; self.gates.len()];
        outputs.iter().for_each(|signal| is_needed[signal.gate] = true);
        for (number, gate) in self.gates.iter().enumerate().rev() {
            if let (&Gate::Operation(operator, a, b), true) = (gate, is_needed[number]) {
                is_needed[a] = true;
                is_needed[b] = true;
                lines.push(format!("let gate{number} = {} {operator} {};", name(a), name(b)));
            }
        }
        lines.reverse();
        (lines.join("\n"), lines.len() - 1)
    }
}
