//! All that the rest of the program asks about a rule.
//!
//! Every match here names every family, so that the compiler makes a new one answer each question.

use std::ops::Range;

use super::symmetry::Symmetries;
use super::{
    GroupRule, Lattice, LifeRule, MOST_ELEMENTS, MargolusRule, MarkedRule, Marks, Neighbourhoods, Neighbours,
    Recolouring, RingRule, Rule, RuleTable, WideRule, XorRule,
};
use crate::grid::Edges;

/// How a rule's states are told apart in a picture. The colours themselves come from a theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colouring {
    /// State 1 is alive, and the states above it fade as they die.
    AliveAndDying,
    /// The elements of a subgroup of index two have one hue, and the rest have another.
    TwoCosets,
    /// A group with no such subgroup goes round the colour wheel.
    Wheel,
    /// Two states: black on white.
    InkOnPaper,
    /// Each state has a colour of its own, which [`Rule::own_colour`] may give.
    ByState,
}

/// Which state a soup gives to a cell that it fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoupStates {
    /// Always 1.
    One,
    /// Any of the rule's states with equal chance, including 0.
    Any,
}

/// What happens to a pattern's states when it is opened under a rule that gives them no meaning.
#[derive(Clone, Copy)]
pub struct Conversion {
    /// What each state becomes.
    pub state: fn(u8) -> u8,
    /// A state without which the pattern runs differently, and what to tell the user if it is lost.
    needed: (u8, &'static str),
}

impl Conversion {
    /// What to tell the user if cells with these states will run differently. `is_used` is by state.
    pub fn loss(self, is_used: [bool; 256]) -> Option<&'static str> {
        let (state, message) = self.needed;
        is_used[usize::from(state)].then_some(message)
    }
}

impl Rule {
    pub fn states(&self) -> u16 {
        match self {
            Self::Life(rule) => rule.states,
            Self::Group(rule) => rule.group.order().into(),
            Self::Marked(rule) => rule.marks.states().len() as u16,
            Self::Table(table) => table.lookup.states() as u16,
            Self::Wide(rule) => rule.definition.states,
            Self::Margolus(_) | Self::Ring(_) => 2,
        }
    }

    /// How many bits a cell takes.
    pub fn planes(&self) -> u8 {
        crate::grid::planes_for(self.states())
    }

    /// How many cells away a cell can have an effect in one generation. `None` means any distance.
    pub fn range(&self) -> Option<u32> {
        match self {
            Self::Life(_) | Self::Group(_) | Self::Marked(_) | Self::Table(_) | Self::Margolus(_) => Some(1),
            Self::Wide(rule) => Some(rule.definition.range),
            Self::Ring(RingRule::Elementary(_)) => Some(1),
            // A type 1 sweep carries a change right round the ring.
            Self::Ring(RingRule::Xor(XorRule::OneLeft | XorRule::OneRight)) => None,
            // The last cell that a type 2 sweep updates reads the first, which has changed already.
            Self::Ring(RingRule::Xor(XorRule::TwoLeft | XorRule::TwoRight)) => Some(2),
        }
    }

    /// The name of the preset that is this rule, if one is.
    pub fn preset_name(&self) -> Option<&'static str> {
        let text = self.to_string();
        let preset = super::PRESETS.iter().find(|preset| preset.rule == text);
        preset.map(|preset| preset.name)
    }

    /// The one-dimensional rule, if it is one.
    pub fn as_ring(&self) -> Option<RingRule> {
        match *self {
            Self::Ring(rule) => Some(rule),
            Self::Life(_)
            | Self::Group(_)
            | Self::Marked(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_) => None,
        }
    }

    pub fn is_ring(&self) -> bool {
        self.as_ring().is_some()
    }

    /// The group rule, if it is one.
    pub fn as_group(&self) -> Option<&GroupRule> {
        match self {
            Self::Group(rule) => Some(rule),
            Self::Life(_)
            | Self::Marked(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => None,
        }
    }

    /// The Life-like or Generations rule, if it is one.
    pub fn as_life(&self) -> Option<LifeRule> {
        match *self {
            Self::Life(rule) => Some(rule),
            Self::Group(_)
            | Self::Marked(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => None,
        }
    }

    pub fn as_table(&self) -> Option<&RuleTable> {
        match self {
            Self::Table(table) => Some(table),
            Self::Life(_)
            | Self::Group(_)
            | Self::Marked(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => None,
        }
    }

    /// The Larger than Life rule, if it is one.
    pub fn as_wide(&self) -> Option<&WideRule> {
        match self {
            Self::Wide(rule) => Some(rule),
            Self::Life(_)
            | Self::Group(_)
            | Self::Marked(_)
            | Self::Table(_)
            | Self::Margolus(_)
            | Self::Ring(_) => None,
        }
    }

    /// The table that a file has to carry, because the rule's text alone does not say it.
    pub fn carried_table(&self) -> Option<&RuleTable> {
        self.as_table().filter(|table| !table.is_built_in())
    }

    pub fn as_margolus(&self) -> Option<&MargolusRule> {
        let Self::Margolus(rule) = self else { return None };
        Some(rule)
    }

    pub fn lattice(&self) -> Lattice {
        match self {
            Self::Life(life) | Self::Marked(MarkedRule { life, .. }) => life.neighbours.lattice(),
            Self::Group(rule) => rule.fold.neighbours().lattice(),
            Self::Table(table) => table.lattice(),
            Self::Wide(rule) => rule.definition.lattice(),
            Self::Margolus(_) => Lattice::Blocks,
            Self::Ring(_) => Lattice::Squares,
        }
    }

    /// Whether a cell's next state follows from the nine around it alone, wherever and whenever that is.
    pub fn is_on_eight_neighbours(&self) -> bool {
        match self {
            Self::Life(_) | Self::Group(_) | Self::Marked(_) | Self::Table(_) => true,
            Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => false,
        }
    }

    /// Whether a cell of state 0 among others of state 0 gets another state (B0), which no infinite plane can hold.
    pub fn is_born_from_nothing(&self) -> bool {
        match self {
            Self::Life(rule) => rule.birth.contains(0) && !rule.is_relative,
            Self::Group(rule) => rule.birth.contains(0),
            Self::Table(table) => table.lookup.next_state([0; 9]) != 0,
            Self::Wide(rule) => rule.definition.lives_among_its_like(false) && !rule.is_relative,
            Self::Margolus(rule) => rule.blocks[0] != 0 && !rule.is_relative,
            Self::Marked(_) | Self::Ring(_) => false,
        }
    }

    /// A cell of state 0 stays so while fewer of its neighbours than this have other states. It may be too low.
    pub fn fewest_neighbours_for_birth(&self) -> u32 {
        let fewest = match self {
            _ if self.relative().is_relative() => Some(1),
            Self::Life(life) | Self::Marked(MarkedRule { life, .. }) => {
                let births = (0..=u8::MAX).filter(|&around| life.birth.contains(around));
                births.map(u8::count_ones).min()
            }
            Self::Group(rule) => (0..=8).find(|&count| rule.birth.contains(count)),
            Self::Table(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => Some(1),
        };
        fewest.unwrap_or(u32::MAX)
    }

    /// The same rule with its cells relative to the background, if it has B0 and two states. Otherwise itself.
    pub fn relative(&self) -> Self {
        self.with_relative_cells(self.is_relative() || self.states() == 2 && self.is_born_from_nothing())
    }

    /// Undoes [`Self::relative`].
    pub fn with_true_states(&self) -> Self {
        self.with_relative_cells(false)
    }

    fn with_relative_cells(&self, is_relative: bool) -> Self {
        let mut rule = self.clone();
        match &mut rule {
            Self::Life(rule) => rule.is_relative = is_relative,
            Self::Wide(rule) => rule.is_relative = is_relative,
            Self::Margolus(rule) => rule.is_relative = is_relative && rule.has_a_plain_background(),
            Self::Group(_) | Self::Marked(_) | Self::Table(_) | Self::Ring(_) => {}
        }
        rule
    }

    /// The simpler rule that the live cells follow, if this one's further states only annotate them.
    pub fn underlying(&self) -> Option<Self> {
        match self {
            Self::Marked(rule) => Some(Self::Life(rule.plain())),
            Self::Life(_)
            | Self::Group(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => None,
        }
    }

    /// The rule under which this one's objects are named, searched for and catalogued. They are run on the plane,
    /// where cells are always relative, so the name does not say so.
    pub fn naming_rule(&self) -> Self {
        self.underlying().as_ref().unwrap_or(self).with_true_states()
    }

    /// How a pattern of this rule is converted when it is opened under `to`. With `None` its states are taken as they
    /// are, and refused if `to` lacks one.
    pub fn conversion_to(&self, to: &Self) -> Option<Conversion> {
        match self {
            // Where each state has a colour of its own, the marks can be kept.
            Self::Marked(_) => (to.colouring() != Colouring::ByState).then_some(Conversion {
                state: MarkedRule::live_state,
                needed: (
                    MarkedRule::BOUNDARY,
                    "the boundary cells were left out, which changes how it runs",
                ),
            }),
            Self::Life(_)
            | Self::Group(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => None,
        }
    }

    /// The rule as it runs within these edges. In an unbounded space, the cells can only be relative.
    pub fn within(&self, edges: Edges) -> Self {
        if edges.is_bounded() {
            self.clone()
        } else {
            self.relative()
        }
    }

    /// The true state of a cell that is stored as 0, in even generations and in odd ones.
    pub fn backgrounds(&self) -> [u8; 2] {
        let stays_full = match self {
            Self::Life(rule) if rule.is_relative => rule.survival.contains(u8::MAX),
            Self::Wide(rule) if rule.is_relative => rule.definition.lives_among_its_like(true),
            Self::Margolus(rule) if rule.is_relative => rule.blocks[15] != 0,
            Self::Life(_)
            | Self::Group(_)
            | Self::Marked(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => {
                return [0, 0];
            }
        };
        [stays_full.into(), 1]
    }

    pub fn is_relative(&self) -> bool {
        self.backgrounds() != [0, 0]
    }

    /// Whether even and odd generations are stepped differently.
    pub fn alternates(&self) -> bool {
        self.backgrounds() == [0, 1] || self.lattice() == Lattice::Blocks
    }

    /// The turns and flips that commute with a generation.
    pub fn symmetries(&self) -> Symmetries {
        match self {
            Self::Life(rule) => Symmetries::of_life(*rule),
            Self::Group(rule) => rule.symmetries(),
            Self::Margolus(rule) => rule.symmetries(),
            Self::Marked(rule) => Symmetries::of_life(rule.life),
            Self::Table(table) => table.symmetries(),
            Self::Wide(rule) => rule.definition.symmetries(),
            // Rings have no objects to name, so none is claimed.
            Self::Ring(_) => Symmetries::none(Lattice::Squares),
        }
    }

    /// The exchanges of states that commute with a generation, besides that which changes none.
    pub fn recolourings(&self) -> &[Recolouring] {
        self.as_group()
            .map_or(&[], |rule| &rule.group.table().recolourings()[1..])
    }

    pub fn colouring(&self) -> Colouring {
        match self {
            Self::Life(_) | Self::Wide(_) | Self::Margolus(_) => Colouring::AliveAndDying,
            Self::Marked(_) | Self::Table(_) => Colouring::ByState,
            Self::Group(rule) if rule.group.table().half().is_some() => Colouring::TwoCosets,
            Self::Group(_) => Colouring::Wheel,
            Self::Ring(_) => Colouring::InkOnPaper,
        }
    }

    /// The colour that the rule itself gives a state, if any.
    pub fn own_colour(&self, state: u8) -> Option<[u8; 3]> {
        match self {
            Self::Marked(rule) => Some(rule.marks.states().get(usize::from(state))?.1),
            Self::Table(table) => *table.colours.get(usize::from(state))?,
            Self::Life(_) | Self::Group(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => None,
        }
    }

    /// The rule's own colour for a state, or else one whose hue is far from those of the states next to it. Saved
    /// pictures are read back by these colours, so they never change.
    pub fn state_colour(&self, state: u8) -> [u8; 3] {
        let channel = |offset: u32| {
            let hue = (u32::from(state) * 586 + offset) % 1536;
            (hue.abs_diff(768).clamp(256, 512) - 256) * 3 / 4 + 63
        };
        self.own_colour(state)
            .unwrap_or([1100, 588, 76].map(|offset| channel(offset) as u8))
    }

    /// The name that the rule itself gives a state, if any.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        match self {
            Self::Marked(rule) => Some(rule.marks.states().get(usize::from(state))?.0),
            Self::Table(table) => table.state_names.get(usize::from(state))?.as_deref(),
            Self::Life(_) | Self::Group(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => None,
        }
    }

    /// A zoomed-out pixel mixes two hues. This has a bit for each live state of the first, and the others have the second.
    pub fn first_hue(&self) -> u64 {
        let Some(table) = self.as_group().map(|rule| rule.group.table()) else {
            return 0b10;
        };
        table
            .half()
            .unwrap_or(u64::MAX >> (MOST_ELEMENTS - usize::from(table.order())))
            & !1
    }

    /// The live states of each hue.
    pub fn states_by_hue(&self) -> [Vec<u8>; 2] {
        let (first_hue, live) = (self.first_hue(), (1..self.states()).map(|state| state as u8));
        live.partition(|&state| first_hue.unbounded_shr(state.into()) & 1 == 1)
            .into()
    }

    /// The states whose colours are averaged to make the second hue, where each has a colour of its own.
    pub fn states_in_second_hue(&self) -> Range<u16> {
        match self {
            // Nearly all marks are the trail.
            Self::Marked(_) => 2..3,
            Self::Life(_)
            | Self::Group(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => 2..self.states(),
        }
    }

    /// How many generations of a spot check the reference steps in about a second.
    pub fn checkable_generations(&self) -> u64 {
        match self {
            // It goes through a table's transitions one by one.
            Self::Table(_) => 8,
            Self::Marked(_) => 64,
            Self::Wide(rule) if rule.definition.is_weighted() => {
                (512 / rule.definition.runs.len().max(8) as u64).max(1)
            }
            Self::Wide(rule) => (128 / u64::from(rule.definition.range)).max(1),
            Self::Life(_) | Self::Group(_) | Self::Margolus(_) | Self::Ring(_) => 256,
        }
    }

    /// The share of cells that a soup fills, unless the user gives one.
    pub fn default_density(&self) -> f64 {
        match self {
            Self::Life(_)
            | Self::Marked(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => 0.5,
            Self::Group(_) => 0.2,
        }
    }

    pub fn soup_states(&self) -> SoupStates {
        match self {
            Self::Life(_) | Self::Marked(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => {
                SoupStates::One
            }
            Self::Group(_) | Self::Table(_) => SoupStates::Any,
        }
    }

    /// Whether a seed gives the same cells under both rules.
    pub fn has_the_soups_of(&self, other: &Self) -> bool {
        self.soup_states() == other.soup_states()
            && (self.soup_states() == SoupStates::One || self.states() == other.states())
    }

    /// What a click turns a cell into.
    pub fn state_after_click(&self, state: u8) -> u8 {
        match self {
            Self::Life(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => u8::from(state != 1),
            Self::Marked(_) => u8::from(state.is_multiple_of(2)),
            Self::Group(_) | Self::Table(_) => ((u16::from(state) + 1) % self.states()) as u8,
        }
    }

    /// What one of this rule's states becomes when a grid's rule changes to `to`. No state is refused.
    pub fn convert_state(&self, state: u8, to: &Self) -> u8 {
        if let Some(conversion) = self.conversion_to(to) {
            return (conversion.state)(state);
        }
        match self {
            _ if u16::from(state) < to.states() => state,
            Self::Marked(_) if matches!(to, Self::Marked(_)) => Marks::as_history(state),
            // A dying cell dies.
            Self::Life(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => 0,
            Self::Marked(_) => MarkedRule::live_state(state),
            // Every state but 0 is alive, and stays so.
            Self::Group(_) | Self::Table(_) => 1,
        }
    }

    /// The two sets, for a rule that is nothing more than those on all eight neighbours.
    pub fn birth_and_survival(&self) -> Option<[Neighbourhoods; 2]> {
        match self {
            Self::Life(life) | Self::Marked(MarkedRule { life, .. }) => {
                (life.neighbours == Neighbours::Moore).then_some([life.birth, life.survival])
            }
            Self::Group(rule) => (rule.fold.neighbours() == Neighbours::Moore)
                .then(|| [rule.birth, rule.survival].map(Neighbourhoods::with)),
            Self::Table(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => None,
        }
    }

    /// Whether its births and survivals can depend on how the neighbours are arranged, as Hensel's letters say.
    pub fn takes_letters(&self) -> bool {
        match self {
            Self::Life(_) | Self::Marked(_) => self.birth_and_survival().is_some(),
            Self::Group(_) | Self::Table(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => false,
        }
    }

    /// Whether a cell that does not survive fades through further states, as under a Generations rule.
    pub fn has_dying_states(&self) -> bool {
        self.colouring() == Colouring::AliveAndDying && self.states() > 2
    }

    /// Whether a window plots each live state's population, and not only their sum.
    pub fn plots_each_state(&self) -> bool {
        match self {
            Self::Group(_) => true,
            Self::Life(_)
            | Self::Marked(_)
            | Self::Table(_)
            | Self::Wide(_)
            | Self::Margolus(_)
            | Self::Ring(_) => false,
        }
    }

    /// Sets that the rule's family cannot take leave it unchanged.
    pub fn with_birth_and_survival(&self, [birth, survival]: [Neighbourhoods; 2]) -> Self {
        let changed = |life: LifeRule| LifeRule {
            birth,
            survival,
            is_relative: life.is_relative && birth.contains(0),
            ..life
        };
        match self {
            _ if self.birth_and_survival().is_none() && self.as_group().is_none() => self.clone(),
            Self::Life(rule) => Self::Life(changed(*rule)),
            Self::Marked(rule) => {
                MarkedRule::new(changed(rule.life), rule.marks).map_or_else(|_| self.clone(), Self::Marked)
            }
            Self::Group(rule) => match birth.as_counts().zip(survival.as_counts()) {
                Some((birth, survival)) => Self::Group(GroupRule {
                    birth,
                    survival,
                    ..rule.clone()
                }),
                None => self.clone(),
            },
            Self::Table(_) | Self::Wide(_) | Self::Margolus(_) | Self::Ring(_) => self.clone(),
        }
    }
}
