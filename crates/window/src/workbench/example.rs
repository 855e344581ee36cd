//! The gallery's examples: what each is called, and how it is best watched.

use dihedra_core::view::{Look, LookPart};

use super::command_values::{Family, Tracking};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Example {
    PufferTrain,
    Spacefiller,
    Breeder,
    D3,
    Rings,
    HugeGrid,
    WireWorld,
    Bosco,
    FarJump,
}

impl Example {
    pub const ALL: [Self; 9] = [
        Self::PufferTrain,
        Self::Spacefiller,
        Self::Breeder,
        Self::D3,
        Self::Rings,
        Self::HugeGrid,
        Self::WireWorld,
        Self::Bosco,
        Self::FarJump,
    ];

    pub fn title_and_summary(self) -> (&'static str, &'static str) {
        match self {
            Self::PufferTrain => ("Life's puffer train", "22 cells, and the smoke that they leave"),
            Self::Spacefiller => ("Life's spacefiller", "Nothing in Life grows faster"),
            Self::Breeder => ("Life's breeder", "A puffer whose smoke is more puffers"),
            Self::D3 => ("Life in D3", "Red rotations and blue reflections"),
            Self::Rings => ("The XOR multiverse", "Four rings, one generation a row"),
            Self::HugeGrid => ("A huge grid", "268 million cells of Diamoeba"),
            Self::WireWorld => ("WireWorld", "A clock's pulses fan out"),
            Self::Bosco => ("Bosco's rule", "Each cell sees 120 neighbours"),
            Self::FarJump => ("A far jump", "One cell, 10^12 generations on"),
        }
    }

    pub fn family(self) -> Family {
        match self {
            Self::D3 => Family::Group,
            Self::Rings => Family::Xor,
            Self::PufferTrain
            | Self::Spacefiller
            | Self::Breeder
            | Self::HugeGrid
            | Self::WireWorld
            | Self::Bosco
            | Self::FarJump => Family::Life,
        }
    }

    pub fn look(self) -> Look {
        match self {
            Self::D3 => Look::PLAIN.toggled(LookPart::Trails),
            Self::PufferTrain | Self::Spacefiller | Self::Breeder | Self::Bosco => Look::LIVELY,
            Self::HugeGrid => Look::PLAIN.toggled(LookPart::Activity),
            Self::Rings | Self::WireWorld | Self::FarJump => Look::PLAIN,
        }
    }

    pub fn tracking(self) -> Tracking {
        if matches!(
            self,
            Self::PufferTrain | Self::Spacefiller | Self::Breeder | Self::FarJump
        ) {
            Tracking::Fit
        } else {
            Tracking::Off
        }
    }
}
