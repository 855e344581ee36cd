//! Makes a circuit smaller by a random walk among circuits that give the same outputs.
//!
//! A move takes one gate, finds the cases in which the outputs depend on it, and replaces it with another gate
//! that agrees in those cases. Gates that nothing reads any more are dropped. Most moves keep the size and a
//! few add to it, which is how the walk gets out of dead ends.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::network::Operation::{And, AndNot, AndOr, Or, Or3, Xor, Xor3};
use super::network::{Gate, Network, Signal, ZERO};
use super::split::{Wanted, pairs};
use super::{Cases, GateSet};

/// How many random extra gates a move may use as operands, besides those of the circuit.
const SPARE_GATES: usize = 12;
/// How many replacements a move compares.
const COMPARED: usize = 4;
/// How many pairs of signals a move tries to complete to a gate of any three inputs.
const TRIED_PAIRS: usize = 40;
/// The chance of accepting a move that adds 1 to [`Network::cost`].
const CHANCE_TO_GROW: f64 = 0.5;

pub struct Walk<'a> {
    pub gate_set: GateSet,
    pub possible: Cases,
    pub random: &'a mut StdRng,
}

impl Walk<'_> {
    /// Makes this many moves, and returns the smallest circuit that it saw.
    pub fn shrink<'a>(&mut self, start: Network<'a>, moves: usize) -> Network<'a> {
        let mut present = rebuilt(&start, None);
        let mut best = present.clone();
        for _ in 0..moves {
            if present.gates.is_empty() {
                break;
            }
            self.make_move(&mut present);
            if present.cost() < best.cost() {
                best = present.clone();
            }
        }
        best
    }

    fn make_move(&mut self, network: &mut Network) {
        let cost = network.cost();
        let signals = network.signals.len();
        let target = self.random.random_range(network.first_gate()..signals);
        let (wanted, mut usable) = self.requirements_of(network, target);
        for _ in 0..SPARE_GATES {
            usable.push(network.add(self.random_gate(&usable)));
        }
        let mut replacements = self.replacements(network, wanted, &usable);
        replacements.retain(|&gate| Some(gate) != network.gate(target));
        let compared = replacements.sample(self.random, COMPARED);
        let smallest = compared
            .map(|&gate| rebuilt(network, Some((target, gate))))
            .min_by_key(Network::cost);
        match smallest {
            Some(next)
                if self
                    .random
                    .random_bool(CHANCE_TO_GROW.powi(next.cost().saturating_sub(cost) as i32)) =>
            {
                *network = next;
            }
            _ => {
                network.signals.truncate(signals);
                network.gates.truncate(signals - network.first_gate());
            }
        }
    }

    fn random_gate(&mut self, usable: &[Signal]) -> Gate {
        let [a, b] = [(); 2].map(|()| self.random_signal(usable));
        let operations = match self.gate_set {
            GateSet::Cpu => &[And, Or, Xor, AndNot][..],
            GateSet::Amd => &[And, Or, Xor],
            GateSet::Nvidia => {
                return Gate::of_table(self.random.random(), [a, b, self.random_signal(usable)]);
            }
        };
        Gate::of_two(
            *operations.choose(self.random).expect("there are operations"),
            a,
            b,
        )
    }

    fn random_signal(&mut self, usable: &[Signal]) -> Signal {
        *usable.choose(self.random).expect("the inputs are usable")
    }

    /// Some gates of any three `usable` signals that give the wanted values.
    fn table_gates(&mut self, signals: &[Cases], wanted: Wanted, usable: &[Signal]) -> Vec<Gate> {
        let mut found = Vec::new();
        for _ in 0..TRIED_PAIRS {
            let [a, b] = [(); 2].map(|()| self.random_signal(usable));
            let [first, second] = [signals[a], signals[b]];
            let quarters = [!first & !second, first & !second, !first & second, first & second]
                .map(|cases| wanted.within(cases));
            for &c in usable.iter().filter(|&&c| a != b && c != a && c != b) {
                // Rows that never matter get random answers, which lets the walk wander.
                let table = (0..8).try_fold(self.random.random::<u8>(), |table, row| {
                    let half = if row % 2 == 1 { signals[c] } else { !signals[c] };
                    let Wanted { ones, zeros } = quarters[row / 2].within(half);
                    let bit = 1 << (row / 2 + row % 2 * 4);
                    match (ones.is_empty(), zeros.is_empty()) {
                        (true, true) => Some(table),
                        (false, true) => Some(table | bit),
                        (true, false) => Some(table & !bit),
                        (false, false) => None,
                    }
                });
                found.extend(table.map(|table| Gate::of_table(table, [a, b, c])));
            }
        }
        found
    }

    /// The values that `target` must have for the outputs to stay right, and the signals that do not depend
    /// on it.
    fn requirements_of(&self, network: &Network, target: Signal) -> (Wanted, Vec<Signal>) {
        let mut flipped = network.signals.clone();
        let mut depends = vec![false; network.signals.len()];
        flipped[target] = !flipped[target];
        depends[target] = true;
        for (signal, gate) in (network.first_gate()..).zip(&network.gates) {
            if gate.1.iter().any(|&operand| depends[operand]) {
                flipped[signal] = gate.cases(&flipped);
                depends[signal] = true;
            }
        }
        let differences = network
            .outputs
            .iter()
            .map(|&output| flipped[output] ^ network.signals[output]);
        let matter = differences.fold(Cases::NONE, |all, more| all | more) & self.possible;
        let usable = (ZERO + 1..depends.len()).filter(|&signal| !depends[signal]);
        (Wanted::new(network.signals[target], matter), usable.collect())
    }

    /// Gates on the `usable` signals that give the wanted values. A signal that already gives them is
    /// returned as an OR with 0.
    fn replacements(&mut self, network: &Network, wanted: Wanted, usable: &[Signal]) -> Vec<Gate> {
        let signals = &network.signals;
        let matter = wanted.matter();
        let each = || usable.iter().copied();
        let is_wanted = |gate: &Gate| gate.cases(signals) & matter == wanted.ones;
        let same = each()
            .chain([ZERO])
            .filter(|&signal| signals[signal] & matter == wanted.ones);
        let mut found: Vec<Gate> = same.map(|signal| Gate::of_two(Or, signal, ZERO)).collect();
        if found.len() > 1 {
            return found;
        }
        if self.gate_set == GateSet::Nvidia {
            found.extend(self.table_gates(signals, wanted, usable));
            return found;
        }
        found.extend(
            network
                .and_gates(wanted, each())
                .chain(network.or_gates(wanted, each())),
        );

        let digests: Vec<u64> = signals.iter().map(|&cases| (cases & matter).digest()).collect();
        let by_digest: FxHashMap<u64, Signal> = each().map(|signal| (digests[signal], signal)).collect();
        let sought = wanted.ones.digest();
        let completing = |digest: u64| by_digest.get(&(digest ^ sought)).copied();
        let xor = |a: Signal| {
            completing(digests[a])
                .filter(|&b| a < b)
                .map(|b| Gate::of_two(Xor, a, b))
        };
        found.extend(each().filter_map(xor).filter(is_wanted));

        let covering = |ones: Cases| each().filter(move |&signal| (ones & !signals[signal]).is_empty());
        if self.gate_set == GateSet::Cpu {
            let avoiding: Vec<Signal> = each()
                .filter(|&b| (wanted.ones & signals[b]).is_empty())
                .collect();
            let gates =
                covering(wanted.ones).flat_map(|a| avoiding.iter().map(move |&b| Gate::of_two(AndNot, a, b)));
            found.extend(gates.filter(is_wanted));
            return found;
        }
        let xor3 = |(a, b): (Signal, Signal)| {
            completing(digests[a] ^ digests[b])
                .filter(|&c| b < c)
                .map(|c| Gate(Xor3, [a, b, c]))
        };
        found.extend(pairs(usable.to_vec()).filter_map(xor3).filter(is_wanted));
        let covered: Vec<Signal> = each()
            .filter(|&c| (wanted.zeros & signals[c]).is_empty())
            .collect();
        for (place, &c) in covered.iter().enumerate() {
            let rest = Wanted {
                ones: wanted.ones & !signals[c],
                ..wanted
            };
            if rest.ones.is_empty() || rest.ones == wanted.ones {
                continue;
            }
            let with_third = |operation| move |Gate(_, [a, b, _]): Gate| Gate(operation, [a, b, c]);
            found.extend(network.and_gates(rest, each()).map(with_third(AndOr)));
            found.extend(
                network
                    .or_gates(rest, covered[..place].iter().copied())
                    .map(with_third(Or3)),
            );
        }
        found
    }
}

/// A copy of the circuit without its unused gates, and with one gate replaced if `replacement` is given.
fn rebuilt<'a>(old: &Network<'a>, replacement: Option<(Signal, Gate)>) -> Network<'a> {
    struct Copier<'a, 'b> {
        old: &'b Network<'a>,
        replacement: Option<(Signal, Gate)>,
        new: Network<'a>,
        copies: Vec<Option<Signal>>,
    }
    impl Copier<'_, '_> {
        fn copy(&mut self, signal: Signal) -> Signal {
            let Some(own) = self.old.gate(signal) else {
                return signal;
            };
            if let Some(copy) = self.copies[signal] {
                return copy;
            }
            let copy = match self
                .replacement
                .filter(|&(target, _)| target == signal)
                .map_or(own, |(_, gate)| gate)
            {
                Gate(Or, [same, ZERO, _]) => self.copy(same),
                Gate(operation, operands) => {
                    let operands = operands.map(|operand| self.copy(operand));
                    self.new.add(Gate(operation, operands))
                }
            };
            *self.copies[signal].insert(copy)
        }
    }
    let mut copier = Copier {
        old,
        replacement,
        new: Network::new(old.inputs),
        copies: vec![None; old.signals.len()],
    };
    copier.new.outputs = old.outputs.iter().map(|&output| copier.copy(output)).collect();
    copier.new
}
