//! The instruction sets that a circuit can be made for.

use serde::{Deserialize, Serialize};

/// The gates that an adapter does in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GateSet {
    /// AND, OR, XOR and AND-NOT.
    Cpu,
    /// AND, OR and XOR; the last two also of three inputs; and `(a & b) | c`.
    Amd,
    /// Any function of three inputs.
    Nvidia,
}

impl GateSet {
    /// Each with its name.
    pub const NAMES: [(&str, Self); 3] = [("cpu", Self::Cpu), ("amd", Self::Amd), ("nvidia", Self::Nvidia)];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}
