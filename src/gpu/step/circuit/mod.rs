//! Derives a small circuit of bitwise gates from a truth table, so that any rule steps 32 cells a word.

mod cases;
mod formula;
mod gate_set;
mod network;
mod shrink;
mod split;

pub use cases::Cases;
pub use gate_set::GateSet;
pub use network::Input;
use network::{Network, Signal};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use shrink::Walk;
use split::Wanted;

use crate::gpu::Gpu;
use crate::gpu::device::locked;

/// How many random orders of the inputs are tried for a first circuit, and how many moves then shrink the
/// best one. Together they take about 50 ms.
const ORDERS: usize = 30;
const MOVES: usize = 3000;

const KEPT_CIRCUITS: usize = 256;

/// What a circuit must do: give each of `outputs` in the `possible` cases, which the inputs must tell apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Table {
    pub inputs: Vec<Input>,
    pub outputs: Vec<Cases>,
    pub possible: Cases,
    /// Whether the first six inputs are three 2-bit sums, and the outputs depend only on their total.
    pub adds_rows: bool,
    /// The WGSL type whose constructor takes the outputs.
    pub constructor: &'static str,
}

#[derive(Clone)]
pub struct Circuit {
    /// The gates for one word.
    pub size: usize,
    /// A function's body.
    pub wgsl: String,
}

/// The circuits that have been derived for a device.
pub type Circuits = FxHashMap<(Table, GateSet), Circuit>;

impl Table {
    /// Derives the circuit, with a fixed seed so that it is always the same. The device keeps it, because a rule has
    /// several kernels.
    pub fn circuit(self, gpu: &Gpu, gate_set: GateSet) -> Circuit {
        let kept = || locked(&gpu.shared.circuits);
        let key = (self, gate_set);
        if let Some(circuit) = kept().get(&key) {
            return circuit.clone();
        }
        let circuit = key.0.derive(gate_set);
        let mut kept = kept();
        if kept.len() >= KEPT_CIRCUITS {
            kept.clear();
        }
        kept.insert(key, circuit.clone());
        circuit
    }

    fn derive(&self, gate_set: GateSet) -> Circuit {
        let mut random = StdRng::seed_from_u64(0);
        let start = (0..ORDERS)
            .map(|_| self.split_at_random(&mut random))
            .min_by_key(Network::cost);
        let mut walk = Walk {
            gate_set,
            possible: self.possible,
            random: &mut random,
        };
        let network = walk.shrink(start.expect("at least one order"), MOVES);
        for (&wanted, &signal) in self.outputs.iter().zip(&network.outputs) {
            assert!(
                ((wanted ^ network.signals[signal]) & self.possible).is_empty(),
                "a derived circuit is wrong"
            );
        }
        Circuit {
            size: network.cost().div_ceil(2),
            wgsl: network.wgsl(self.constructor),
        }
    }

    fn split_at_random(&self, random: &mut StdRng) -> Network<'_> {
        let mut network = Network::new(&self.inputs);
        let mut order: Vec<Signal> = network.input_signals().collect();
        if self.adds_rows {
            let bits = [0, 1].map(|bit| network.add_three(order[bit], order[2 + bit], order[4 + bit]));
            order.splice(..6, bits.concat());
        }
        for &output in &self.outputs {
            order.shuffle(random);
            let signal = network.split(Wanted::new(output, self.possible), &order);
            network.outputs.push(signal);
        }
        network
    }
}
