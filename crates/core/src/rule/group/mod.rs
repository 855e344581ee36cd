//! Rules whose cells are the elements of a group.

mod cayley;
mod fold;
mod named;
mod printed;
mod text;

use std::sync::{Arc, OnceLock};

pub use cayley::{CayleyTable, MOST_ELEMENTS, Recolouring};
pub use fold::FoldOrder;
pub(super) use text::parse;

use super::{Counts, Neighbourhoods, Neighbours, Rule, Symmetries};
use crate::error::{Error, Result};

/// A cell holds an element of a group, and a survivor is multiplied by its neighbours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroupRule {
    pub group: Group,
    pub birth: Counts,
    pub survival: Counts,
    /// It also says which cells are neighbours. In a group that commutes it is in reading order.
    pub fold: FoldOrder,
}

/// Element 0 is the identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// `D2`..`D32`, by its number of rotations: state = turn + rotations * flip.
    Dihedral(u8),
    /// `Z2`..`Z64`.
    Cyclic(u8),
    /// Any other, by its name or its table.
    Other(Arc<CayleyTable>),
}

impl GroupRule {
    /// The group with the counts and the order that its bare name stands for: B3/S234, in reading order.
    pub const fn standard(group: Group) -> Self {
        Self {
            group,
            birth: Counts::of(&[3]),
            survival: Counts::of(&[2, 3, 4]),
            fold: FoldOrder::STANDARD,
        }
    }

    /// This group with the counts and the neighbours of another rule, and its order if it has one.
    pub fn with_counts_of(group: Group, rule: &Rule) -> Result<Self> {
        if let Some(rule) = rule.as_group() {
            return Self {
                group,
                ..rule.clone()
            }
            .with_fold(rule.fold);
        }
        let life = rule
            .as_life()
            .filter(|life| life.states == 2 && !life.is_relative);
        let counted = life.and_then(|life| {
            [life.neighbours, Neighbours::VonNeumann]
                .into_iter()
                .find_map(|neighbours| {
                    Some(Self {
                        group: group.clone(),
                        birth: life.birth.counts_among(neighbours)?,
                        survival: life.survival.counts_among(neighbours)?,
                        fold: FoldOrder::reading(neighbours),
                    })
                })
        });
        counted.ok_or_else(|| Error::input("a group takes plain birth and survival counts, such as B3/S23"))
    }

    /// Fails if the fold has fewer neighbours than a count needs.
    pub fn with_fold(self, fold: FoldOrder) -> Result<Self> {
        let neighbours = fold.places().len() as u32;
        let is_used = |&count: &u32| self.birth.contains(count) || self.survival.contains(count);
        if let Some(count) = (neighbours + 1..=8).find(is_used) {
            return Err(Error::input(format!(
                "the fold has {neighbours} neighbours, so {count} cannot be alive"
            )));
        }
        let fold = match self.group.table().commutes() {
            true => FoldOrder::reading(fold.neighbours()),
            false => fold,
        };
        Ok(Self { fold, ..self })
    }

    /// The arrangements of live neighbours in which a cell is born, and in which it survives.
    pub fn arrangements(&self) -> [Neighbourhoods; 2] {
        [self.birth, self.survival].map(|counts| Neighbourhoods::among(self.fold.neighbours(), counts))
    }

    /// Every turn and flip reorders the product, which matters if a survivor can have two neighbours that do not commute.
    pub(super) fn symmetries(&self) -> Symmetries {
        let lattice = self.fold.neighbours().lattice();
        match self.group.table().commutes() || !(2..=8).any(|count| self.survival.contains(count)) {
            true => Symmetries::passing(lattice, |_| true),
            false => Symmetries::none(lattice),
        }
    }
}

impl Group {
    /// The states below this are the identity and the rotations. Only a dihedral group has others.
    pub fn rotations(&self) -> u8 {
        match self {
            Self::Dihedral(rotations) | Self::Cyclic(rotations) => *rotations,
            Self::Other(table) => table.order(),
        }
    }

    pub fn order(&self) -> u8 {
        self.rotations() << u8::from(matches!(self, Self::Dihedral(_)))
    }

    /// The engines' products come from this. For dihedral and cyclic groups the reference uses a formula instead, so
    /// each checks the other.
    pub fn table(&self) -> &CayleyTable {
        const COUNT: usize = MOST_ELEMENTS + 1;
        static TABLES: [[OnceLock<CayleyTable>; COUNT]; 2] =
            [const { [const { OnceLock::new() }; COUNT] }; 2];
        let (has_flips, rotations) = match self {
            Self::Dihedral(rotations) => (true, *rotations),
            Self::Cyclic(rotations) => (false, *rotations),
            Self::Other(table) => return table,
        };
        TABLES[usize::from(has_flips)][usize::from(rotations)]
            .get_or_init(|| named::of_circle(rotations, has_flips))
    }
}
