//! Fills in a kernel's template with the functions for one rule, which `step/family.wgsl` describes.

use std::hash::{DefaultHasher, Hash, Hasher};

use dihedra_core::grid::planes_for;
use dihedra_core::rule::{Counts, LifeRule, Lookup, MargolusRule, MarkedRule, Marks, Neighbours, Rule};

use super::circuit::{Cases, Circuit, GateSet, Input, Table};
use super::{RuleKind, group, table, table_masks, wide};
use crate::gpu::Gpu;
use crate::gpu::shader::Shader;

/// The gates that add each cell of a word to its left and right neighbours.
pub(super) const ROW_SUM_GATES: usize = 6;
/// The gates that add three rows' sums.
const TOTAL_GATES: usize = 8;
const CONWAY_GATES: usize = 12;
pub const LIFE_GATES: usize = ROW_SUM_GATES + CONWAY_GATES;
/// Looking 32 cells up in a table takes about as long as this many gates.
const LOOKUP_GATES: usize = 800;

pub struct Family {
    pub shader: Shader,
    /// About how many gates a word of cells takes in a generation.
    pub gates: usize,
    /// The length of a `Line`: the words that the rows above and below need for each word of a row.
    pub line_words: u32,
    /// What the shader reads at `RULE_DATA`, if anything.
    pub data: Option<Vec<u32>>,
}

/// Where the gates for births and survivals come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// Life and D3 have circuits of their own, and the rest are derived.
    ReadyMade,
    Derived,
    /// The same gates for every rule of this kind, which read the rule from `own_rule`.
    Data(RuleKind),
}

impl Family {
    /// With `from_table`, Life and D3 get derived circuits in place of their ready-made ones.
    pub fn new(gpu: &Gpu, shader: Shader, rule: &Rule, gate_set: GateSet, from_table: bool) -> Self {
        let source = if from_table {
            Source::Derived
        } else {
            Source::ReadyMade
        };
        Self::from_source(gpu, shader, rule, gate_set, source)
    }

    /// For every rule of this kind that has the planes and the group of `example`. The shader has to include
    /// `batch/own_rule.wgsl`.
    pub fn of_kind(gpu: &Gpu, shader: Shader, example: &Rule, gate_set: GateSet, kind: RuleKind) -> Self {
        let shader = shader.with("OWN_RULES", true).with("RULE_BITS", kind.bits());
        Self::from_source(gpu, shader, example, gate_set, Source::Data(kind))
    }

    fn from_source(gpu: &Gpu, shader: Shader, rule: &Rule, gate_set: GateSet, source: Source) -> Self {
        let shader = shader
            .with("ANY_THREE_INPUTS", gate_set == GateSet::Nvidia)
            .with("STATES", rule.states())
            .with("RELATIVE", rule.is_relative())
            .with("BLOCKS_OF_FOUR", rule.as_margolus().is_some())
            .with("COUNTS_GENERATIONS", rule.is_relative() || rule.alternates())
            .with("STAYS_FULL", rule.backgrounds() == [1, 1]);
        let family = match rule {
            Rule::Life(life) => life_like(gpu, shader, *life, gate_set, source),
            Rule::Group(rule) => group::family(gpu, shader, rule, gate_set, source),
            Rule::Margolus(rule) => margolus(gpu, shader, rule, gate_set),
            Rule::Marked(rule) => marked(gpu, shader, *rule, gate_set, source),
            Rule::Table(table) => rule_table(shader, &table.lookup, gate_set),
            Rule::Wide(rule) => {
                let (shader, gates, data) = wide::filled_in(shader, rule, gate_set);
                match data {
                    Some(data) => Self::of(shader, gates, 0).with_data(data),
                    None => Self::of(shader, gates, 0),
                }
            }
            Rule::Ring(_) => unreachable!("rings have their own engine"),
        };
        Self {
            shader: family.shader.with("LINE_WORDS", family.line_words),
            ..family
        }
    }

    pub(super) fn of(shader: Shader, gates: usize, line_words: u32) -> Self {
        Self {
            shader,
            gates,
            line_words,
            data: None,
        }
    }

    fn with_data(self, data: Vec<u32>) -> Self {
        let mut hasher = DefaultHasher::new();
        data.hash(&mut hasher);
        Self {
            shader: self.shader.with("DIGEST", hasher.finish() >> 1),
            data: Some(data),
            ..self
        }
    }
}

/// The most `line_words` that the rule's family has. It is known without deriving a circuit.
pub fn most_line_words(rule: &Rule) -> u32 {
    match rule {
        Rule::Life(life) if life.is_totalistic() => 2,
        Rule::Life(_) => 5,
        Rule::Table(table) if !table::reads_corners(&table.lookup) => rule.planes().into(),
        Rule::Table(_) => 3 * u32::from(rule.planes()),
        Rule::Marked(rule) => most_line_words(&Rule::Life(rule.life)) + signs(*rule).1,
        Rule::Group(rule) => group::line_words(rule),
        Rule::Margolus(_) => 2,
        Rule::Wide(_) | Rule::Ring(_) => 1,
    }
}

/// Whether a History rule or a table is cheap enough that loading and storing its cells would be much of the cost.
pub fn has_few_gates(rule: &Rule) -> bool {
    let is_small = |(_, gates)| gates <= 250;
    matches!(rule, Rule::Marked(rule) if rule.marks == Marks::History)
        || rule
            .as_table()
            .and_then(|table| table::circuit(&table.lookup))
            .is_some_and(is_small)
}

pub(super) fn input(code: impl Into<String>, test: impl Fn(u32) -> bool) -> Input {
    Input {
        code: code.into(),
        cases: Cases::matching(test),
        is_shared: false,
    }
}

/// Adds the `lives_next` of `step/families/totalistic.wgsl`. Also returns its number of gates.
pub(super) fn totalistic(
    gpu: &Gpu,
    shader: Shader,
    birth: Counts,
    survival: Counts,
    gate_set: GateSet,
    source: Source,
) -> (Shader, usize) {
    if let Source::Data(kind) = source {
        let (wgsl, gates) = kind.circuit();
        return (shader.with("LIVES_NEXT", wgsl), TOTAL_GATES + gates);
    }
    if Rule::Life(LifeRule::totalistic(birth, survival)) == Rule::LIFE && source == Source::ReadyMade {
        let shader = shader
            .with("CONWAY", true)
            .with("SOME_THREE_INPUTS", gate_set == GateSet::Amd);
        return (shader, CONWAY_GATES);
    }
    // Each case of the truth table is these seven bits. The sums include the cell itself, which is in the
    // first or second row.
    let names = [
        "sums.first.x",
        "sums.first.y",
        "sums.second.x",
        "sums.second.y",
        "sums.third.x",
        "sums.third.y",
        "alive",
    ];
    let bit = |(bit, name): (u32, &str)| Input {
        is_shared: bit < 4,
        ..input(name, |case| case >> bit & 1 == 1)
    };
    let pair = |case: u32| (case & 3) + (case >> 2 & 3);
    let total = |case: u32| pair(case) + (case >> 4 & 3);
    let is_alive = |case: u32| case >> 6 & 1 == 1;
    let lives_next = |case| match is_alive(case) {
        true => survival.contains(total(case).saturating_sub(1)),
        false => birth.contains(total(case)),
    };
    let table = Table {
        inputs: (0..).zip(names).map(bit).collect(),
        outputs: vec![Cases::matching(lives_next)],
        possible: Cases::matching(|case| pair(case) != if is_alive(case) { 0 } else { 6 }),
        adds_rows: true,
        constructor: "u32",
    };
    let circuit = table.circuit(gpu, gate_set);
    (shader.with("LIVES_NEXT", circuit.wgsl), circuit.size)
}

/// The circuit of any rule on the eight neighbours, and whether it also reads the sum of the nine cells.
fn by_arrangement(gpu: &Gpu, rule: LifeRule, gate_set: GateSet) -> (Circuit, bool) {
    // Each case of the truth table has a bit for each of the eight neighbours, and bit 8 for the cell itself.
    const ALIVE: u32 = 256;
    const ROWS: [(&str, [u32; 3]); 3] = [
        ("above", [1, 2, 4]),
        ("level", [8, ALIVE, 16]),
        ("below", [32, 64, 128]),
    ];
    let cells = ROWS.into_iter().flat_map(|(name, bits)| {
        (0..3).map(move |column| input(format!("{name}[{column}]"), |case| case & bits[column] != 0))
    });
    let sum = |case: u32, row_bit: u32| -> u32 {
        ROWS.iter()
            .map(|(_, bits)| (case & bits.iter().sum::<u32>()).count_ones() >> row_bit & 1)
            .sum()
    };
    let sum_bit =
        |(index, name): (u32, &str)| input(name, |case| sum(case, index / 2) >> (index % 2) & 1 == 1);
    let sums = (0..).zip(["sum.x", "sum.y", "sum.z", "sum.w"]).map(sum_bit);
    let lives_next = |case| rule.lives_next(case & ALIVE != 0, case as u8);
    let derive = |inputs: Vec<Input>| {
        let outputs = vec![Cases::matching(lives_next)];
        Table {
            inputs,
            outputs,
            possible: Cases::ALL,
            adds_rows: false,
            constructor: "u32",
        }
        .circuit(gpu, gate_set)
    };
    let plain = derive(cells.clone().collect());
    let mut summed = derive(sums.chain(cells).collect());
    // Most isotropic rules are nearly totalistic, and for those the sum is worth its gates.
    summed.size += ROW_SUM_GATES + TOTAL_GATES;
    if summed.size < plain.size {
        (summed, true)
    } else {
        (plain, false)
    }
}

/// Fills in `step/families/live_neighbours.wgsl`.
fn live_neighbours(gpu: &Gpu, shader: Shader, rule: LifeRule, gate_set: GateSet, source: Source) -> Family {
    let (shader, gates, line_words) = if let Source::Data(kind) = source
        && kind != RuleKind::Counts
    {
        let (wgsl, gates) = kind.circuit();
        (
            shader.with("ARRANGEMENT", true).with("LIVES_NEXT", wgsl),
            gates,
            3,
        )
    } else if let Some((birth, survival)) = rule.birth.as_counts().zip(rule.survival.as_counts()) {
        let (shader, gates) = totalistic(gpu, shader, birth, survival, gate_set, source);
        (shader, ROW_SUM_GATES + gates, 2)
    } else {
        let (circuit, is_summed) = by_arrangement(gpu, rule, gate_set);
        let shader = shader
            .with("ARRANGEMENT", true)
            .with("SUMMED", is_summed)
            .with("LIVES_NEXT", circuit.wgsl);
        (shader, circuit.size, if is_summed { 5 } else { 3 })
    };
    Family::of(shader.with("LIVE_LINE_WORDS", line_words), gates, line_words)
}

fn life_like(gpu: &Gpu, shader: Shader, rule: LifeRule, gate_set: GateSet, source: Source) -> Family {
    let shader = shader
        .with("FAMILY", "step/families/life_like.wgsl")
        .with("GENERATIONS", rule.states > 2);
    let live = live_neighbours(gpu, shader, rule, gate_set, source);
    let ageing_gates = 5 * usize::from(planes_for(rule.states) - 1);
    Family::of(live.shader, live.gates + ageing_gates, live.line_words)
}

/// The signs of `step/families/marked.wgsl`, and the words that they take in a line.
fn signs(rule: MarkedRule) -> (u32, u32) {
    let signs = match rule.marks {
        Marks::History => 1,
        Marks::Super => 14,
    };
    (
        signs,
        signs << u32::from(rule.life.neighbours == Neighbours::Hexagonal),
    )
}

fn marked(gpu: &Gpu, shader: Shader, rule: MarkedRule, gate_set: GateSet, source: Source) -> Family {
    let (signs, sign_words) = signs(rule);
    let shader = shader
        .with("FAMILY", "step/families/marked.wgsl")
        .with("SIGNS", signs)
        .with("VISIBLE_WORDS", signs + 1)
        .with("CORNERS", rule.life.neighbours == Neighbours::Moore)
        .with("HEXAGONS", rule.life.neighbours == Neighbours::Hexagonal)
        .with("SUPER", rule.marks == Marks::Super);
    let live = live_neighbours(gpu, shader, rule.life, gate_set, source);
    let mark_gates = match rule.marks {
        Marks::History => 30,
        Marks::Super => 230,
    };
    Family::of(live.shader, live.gates + mark_gates, live.line_words + sign_words)
}

pub(super) fn rule_table(shader: Shader, lookup: &Lookup, gate_set: GateSet) -> Family {
    let planes = u32::from(planes_for(lookup.states() as u16));
    let reads_corners = table::reads_corners(lookup);
    let line_words = if reads_corners { 3 * planes } else { planes };
    let shader = shader
        .with("FAMILY", "step/families/table.wgsl")
        .with("VISIBLE_WORDS", planes)
        .with("CORNERS", reads_corners);
    if let Some((wgsl, gates)) = table::circuit(lookup) {
        return Family::of(
            shader.with("NEXT_STATE", wgsl),
            gates + 2 * planes as usize,
            line_words,
        );
    }
    let shader = shader.with("LOOKUP", true);
    let (shader, reads, data) = match lookup {
        Lookup::Diagram(diagram) => {
            let lookups = table::lookups(diagram);
            let shader = (shader.with("WALK", lookups.wgsl))
                .with("STATES_A_WORD", lookups.states_a_word)
                // A software adapter makes a loop of each read, and would take too long to compile them all.
                .with("WRITES_OUT_LOOKUPS", gate_set != GateSet::Cpu);
            (shader, lookups.count, lookups.words)
        }
        Lookup::Masks(masks) => (
            table_masks::filled_in(shader, masks),
            masks.longest_chain * (masks.inputs.len() + 1),
            masks.words.clone(),
        ),
    };
    Family::of(shader, LOOKUP_GATES * (1 + reads), line_words).with_data(data)
}

/// Fills in `step/families/margolus.wgsl`.
fn margolus(gpu: &Gpu, shader: Shader, rule: &MargolusRule, gate_set: GateSet) -> Family {
    const PARTNER_GATES: usize = 9;
    // Each case of the truth table is these bits.
    let names = [
        "own",
        "beside",
        "other[0]",
        "other[1]",
        "block_place.x",
        "block_place.y",
        "is_odd",
    ];
    let [even, odd] = Rule::Margolus(*rule).backgrounds().map(u32::from);
    let lives_next = |case: u32| {
        let (place, [now, next]) = (
            case >> 4 & 3,
            if case >> 6 & 1 == 1 {
                [odd, even]
            } else {
                [even, odd]
            },
        );
        let block: u32 = (0..4)
            .map(|partner| (case >> partner & 1 ^ now) << (partner ^ place))
            .sum();
        u32::from(rule.blocks[block as usize]) >> place & 1 != next
    };
    let bit = |(bit, name): (u32, &str)| input(name, |case| case >> bit & 1 == 1);
    let table = Table {
        inputs: (0..).zip(names).map(bit).collect(),
        outputs: vec![Cases::matching(lives_next)],
        possible: Cases::ALL,
        adds_rows: false,
        constructor: "Word",
    };
    let circuit = table.circuit(gpu, gate_set);
    let shader = shader
        .with("FAMILY", "step/families/margolus.wgsl")
        .with("NEXT_STATE", circuit.wgsl);
    Family::of(shader, PARTNER_GATES + circuit.size, 2)
}
