//! A first circuit for a truth table: the function is split on one signal after another, and gates that are
//! already there are reused if they agree on the cases that still matter.

use rustc_hash::FxHashMap;

use super::Cases;
use super::network::Operation::{And, Or, Xor};
use super::network::{Gate, Network, ONE, Operation, Signal, ZERO};

/// The cases in which a signal must be 1, and those in which it must be 0.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub ones: Cases,
    pub zeros: Cases,
}

impl Wanted {
    pub fn new(cases: Cases, matter: Cases) -> Self {
        Self {
            ones: cases & matter,
            zeros: !cases & matter,
        }
    }

    /// The cases in which the signal's value matters.
    pub fn matter(self) -> Cases {
        self.ones | self.zeros
    }

    pub fn within(self, cases: Cases) -> Self {
        Self {
            ones: self.ones & cases,
            zeros: self.zeros & cases,
        }
    }
}

impl Network<'_> {
    fn join(&mut self, operation: Operation, a: Signal, b: Signal) -> Signal {
        let gate = Gate::of_two(operation, a, b);
        let cases = gate.cases(&self.signals);
        self.signals
            .iter()
            .position(|&known| known == cases)
            .unwrap_or_else(|| self.add(gate))
    }

    /// A signal with the wanted values, if that takes at most one new gate.
    fn reuse(&mut self, wanted: Wanted) -> Option<Signal> {
        let matter = wanted.matter();
        let signals = 0..self.signals.len();
        let by_cases: FxHashMap<Cases, Signal> = signals
            .clone()
            .map(|signal| (self.signals[signal] & matter, signal))
            .collect();
        if let Some(&signal) = by_cases.get(&wanted.ones) {
            return Some(signal);
        }
        let gate = self
            .and_gates(wanted, signals.clone())
            .chain(self.or_gates(wanted, signals.clone()))
            .next();
        let xor = |a: Signal| {
            Some(Gate::of_two(
                Xor,
                a,
                *by_cases.get(&(self.signals[a] & matter ^ wanted.ones))?,
            ))
        };
        gate.or_else(|| signals.into_iter().find_map(xor))
            .map(|gate| self.add(gate))
    }

    /// Every AND of two of `signals` that gives the wanted values.
    pub fn and_gates(
        &self,
        wanted: Wanted,
        signals: impl Iterator<Item = Signal>,
    ) -> impl Iterator<Item = Gate> {
        let covering = signals.filter(|&signal| (wanted.ones & !self.signals[signal]).is_empty());
        pairs(covering.collect())
            .filter(move |&(a, b)| (self.signals[a] & self.signals[b] & wanted.zeros).is_empty())
            .map(|(a, b)| Gate::of_two(And, a, b))
    }

    /// Every OR of two of `signals` that gives the wanted values.
    pub fn or_gates(
        &self,
        wanted: Wanted,
        signals: impl Iterator<Item = Signal>,
    ) -> impl Iterator<Item = Gate> {
        let covered = signals.filter(|&signal| (wanted.zeros & self.signals[signal]).is_empty());
        pairs(covered.collect())
            .filter(move |&(a, b)| (wanted.ones & !(self.signals[a] | self.signals[b])).is_empty())
            .map(|(a, b)| Gate::of_two(Or, a, b))
    }

    /// Adds gates that give the wanted values. The signals in `order` must be enough to tell the cases apart.
    pub fn split(&mut self, wanted: Wanted, order: &[Signal]) -> Signal {
        if wanted.ones.is_empty() || wanted.zeros.is_empty() {
            return if wanted.ones.is_empty() { ZERO } else { ONE };
        }
        if let Some(signal) = self.reuse(wanted) {
            return signal;
        }
        let (&split, rest) = order.split_first().expect("the inputs tell all cases apart");
        let high = wanted.within(self.signals[split]);
        let low = wanted.within(!self.signals[split]);
        if high.matter().is_empty() || low.matter().is_empty() {
            return self.split(wanted, rest);
        }
        // Where one half is constant, a single gate joins it to the other.
        if low.ones.is_empty() || high.zeros.is_empty() {
            let (operation, other) = if low.ones.is_empty() {
                (And, high)
            } else {
                (Or, low)
            };
            let other = self.split(other, rest);
            return self.join(operation, split, other);
        }
        let first = self.split(low, rest);
        if let Some(signal) = self.reuse(wanted) {
            return signal;
        }
        let wrong = self.split(Wanted::new(self.signals[first] ^ high.ones, high.matter()), rest);
        let correction = self.join(And, split, wrong);
        self.join(Xor, first, correction)
    }
}

/// Every unordered pair of entries in the list.
pub fn pairs(signals: Vec<Signal>) -> impl Iterator<Item = (Signal, Signal)> {
    let places = (0..signals.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    places.map(move |(earlier, later)| (signals[earlier], signals[later]))
}
