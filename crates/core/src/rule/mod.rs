//! What a rule is: text in, a canonical rule out.

// A new family must not fall into an arm that was written for the others.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod group;
mod hensel;
mod hexagonal;
mod lattice;
mod life;
mod life_text;
mod lookup;
mod map;
mod margolus;
mod marks;
mod names;
mod other_families;
mod presets;
mod properties;
mod ring;
mod symmetry;
mod table;
mod text;
mod wide;

use std::sync::Arc;

pub use group::{CayleyTable, FoldOrder, Group, GroupRule, MOST_ELEMENTS, Recolouring};
pub use hensel::{HenselShape, arrangements_of};
pub use lattice::Lattice;
pub use life::{Counts, LifeRule, NEIGHBOURS, Neighbourhoods, Neighbours};
pub use lookup::{data_folder, file_in, golly_folders};
pub use margolus::MargolusRule;
pub use marks::{MarkedRule, Marks};
pub use presets::{FAMILIES, PRESETS};
pub use properties::{Colouring, Conversion, SoupStates};
pub use ring::{RingRule, XorRule};
pub use symmetry::{Orientation, Symmetries};
pub(crate) use table::TableStore;
pub use table::{Definition, Diagram, Lookup, Masks, RuleTable, Transitions, Tree, VonNeumann};
pub use wide::{NeighbourRun, WideRule};

/// A clone is cheap, and shares any large table. The table is freed with the last rule that has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Life(LifeRule),
    Group(GroupRule),
    Marked(MarkedRule),
    Table(Arc<RuleTable>),
    Wide(WideRule),
    Margolus(MargolusRule),
    Ring(RingRule),
}

impl Rule {
    pub const LIFE: Self = Self::Life(LifeRule::totalistic(Counts::of(&[3]), Counts::of(&[2, 3])));
    pub const D3: Self = Self::Group(GroupRule::standard(Group::Dihedral(3)));
}
