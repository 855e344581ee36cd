//! Fills in the shaders of the group automaton. A small group's product is a circuit, and a large group is looked up.

use dihedra_core::grid::planes_for;
use dihedra_core::rule::{CayleyTable, Diagram, FoldOrder, Group, GroupRule, Lookup, Neighbours, Rule};

use super::circuit::{Cases, GateSet, Table};
use super::family::{Family, ROW_SUM_GATES, Source, input, rule_table, totalistic};
use crate::gpu::Gpu;
use crate::gpu::shader::Shader;

/// The product of two elements has to fit a truth table.
const MOST_ELEMENTS_IN_A_CIRCUIT: u8 = 16;

const D3_PRODUCT_GATES: usize = 8;

/// Whether it is a group rule that runs as a table does.
pub fn is_looked_up(rule: &Rule) -> bool {
    rule.as_group()
        .is_some_and(|rule| rule.group.order() > MOST_ELEMENTS_IN_A_CIRCUIT)
}

fn reads_corners(rule: &GroupRule) -> bool {
    rule.fold.neighbours() != Neighbours::VonNeumann
}

/// Whether neighbouring cells can share the products of rows, as in `step/families/group.wgsl`.
fn multiplies_rows(rule: &GroupRule) -> bool {
    rule.fold == FoldOrder::STANDARD && rule.group.order() <= MOST_ELEMENTS_IN_A_CIRCUIT
}

pub fn line_words(rule: &GroupRule) -> u32 {
    let planes = u32::from(planes_for(rule.group.order().into()));
    match (multiplies_rows(rule), reads_corners(rule)) {
        (true, _) => planes + 2,
        (false, true) => 3 * planes,
        (false, false) => planes,
    }
}

/// The places of the neighbours among the nine cells, in the order of the fold.
fn factors(rule: &GroupRule) -> impl Iterator<Item = u8> {
    rule.fold
        .places()
        .iter()
        .map(|&place| place + u8::from(place >= 4))
}

pub fn family(gpu: &Gpu, shader: Shader, rule: &GroupRule, gate_set: GateSet, source: Source) -> Family {
    if rule.group.order() > MOST_ELEMENTS_IN_A_CIRCUIT {
        return rule_table(shader, &Lookup::Diagram(diagram(rule)), gate_set);
    }
    let planes = planes_for(rule.group.order().into());
    let commutes = rule.group.table().commutes();
    let (shader, survival_gates) = totalistic(gpu, shader, rule.birth, rule.survival, gate_set, source);
    let (shader, product_gates) = match rule.group == Group::Dihedral(3) && source != Source::Derived {
        true => (
            shader.with("ALGEBRA", "step/families/d3.wgsl").with("BORN", 1),
            D3_PRODUCT_GATES,
        ),
        false => with_algebra(gpu, shader, rule.group.table(), gate_set),
    };
    let (shader, products) = if multiplies_rows(rule) {
        let shader = shader
            .with("FAMILY", "step/families/group.wgsl")
            .with("ONE_PLANE", planes == 1)
            .with("COMMUTES", commutes);
        (shader, if commutes { 3 } else { 6 })
    } else {
        let product = factors(rule).fold("nine[4]".to_owned(), |left, place| {
            format!("product({left}, nine[{place}])")
        });
        let shader = shader
            .with("FAMILY", "step/families/group_in_any_order.wgsl")
            .with("VISIBLE_WORDS", planes)
            .with("CORNERS", reads_corners(rule))
            .with(
                "COUNTED",
                factors(rule).fold(1 << 4, |mask, place| mask | 1 << place),
            )
            .with("FOLD", product);
        (shader, factors(rule).count())
    };
    let gates = products * product_gates + ROW_SUM_GATES + survival_gates + 4 * usize::from(planes);
    Family::of(shader, gates, line_words(rule))
}

/// After the cell and some neighbours, a node is how many of those live, and the product so far unless the cell is dead.
fn diagram(rule: &GroupRule) -> Diagram {
    let table = rule.group.table();
    let (states, neighbours) = (u32::from(table.order()), factors(rule).count() as u32);
    let node = |live: u32, product: Option<u8>| live * (states + 1) + product.map_or(states, u32::from);
    let mut levels = vec![
        table
            .elements()
            .map(|cell| node(0, Some(cell).filter(|&cell| cell != 0)))
            .collect(),
    ];
    for known in 1..=neighbours {
        let products = || table.elements().map(Some).chain([None]);
        let nodes = (0..known).flat_map(|live| products().map(move |product| (live, product)));
        let entries = nodes.flat_map(|(live, product)| {
            table.elements().map(move |factor| {
                let live = live + u32::from(factor != 0);
                match product.map(|product| table.times(product, factor)) {
                    product if known < neighbours => node(live, product),
                    Some(product) => u32::from(product) * u32::from(rule.survival.contains(live)),
                    None => rule.birth.contains(live).into(),
                }
            })
        });
        levels.push(entries.collect());
    }
    Diagram {
        states: states as usize,
        inputs: [4].into_iter().chain(factors(rule)).collect(),
        levels,
    }
}

/// The element that each code of so many bits stands for, if any.
///
/// Each element is written as a product of powers of a few generators, and each exponent has bits of its own. A product then
/// takes a third of the gates, however the elements are numbered. `known` is a subgroup's codes, which this extends.
fn elements_by_code(table: &CayleyTable, known: Vec<Option<u8>>) -> Option<Vec<Option<u8>>> {
    let members = || known.iter().flatten().copied();
    if known.len() > usize::from(table.order()).next_power_of_two() {
        return None;
    } else if members().count() == usize::from(table.order()) {
        return Some(known);
    }
    let normalises =
        |&by: &u8| members().all(|a| members().any(|b| table.times(by, a) == table.times(b, by)));
    // The powers that come before one is in the subgroup again.
    let powers = |generator: u8| -> Vec<u8> {
        let next =
            |&power: &u8| Some(table.times(power, generator)).filter(|&next| !known.contains(&Some(next)));
        std::iter::successors(Some(0), next).collect()
    };
    let mut choices: Vec<_> = table.elements().filter(normalises).map(powers).collect();
    choices.sort_by_key(|powers| std::cmp::Reverse(powers.len()));
    choices
        .into_iter()
        .filter(|powers| powers.len() > 1)
        .find_map(|powers| {
            let coset = |exponent: usize| {
                let power = powers.get(exponent);
                known
                    .iter()
                    .map(move |&member| Some(table.times(member?, *power?)))
            };
            elements_by_code(
                table,
                (0..powers.len().next_power_of_two()).flat_map(coset).collect(),
            )
        })
}

/// Adds the functions of `step/families/cayley.wgsl`. Also returns the number of gates in a product.
fn with_algebra(gpu: &Gpu, shader: Shader, table: &CayleyTable, gate_set: GateSet) -> (Shader, usize) {
    let planes = planes_for(table.order().into());
    // Products are chained, and NVIDIA's compiler joins the gates of short ones best if they are plain.
    let is_short = table
        .elements()
        .all(|a| table.generated_by(&[a]).count_ones() <= 4);
    let gate_set = if gate_set == GateSet::Nvidia && is_short {
        GateSet::Amd
    } else {
        gate_set
    };
    let elements =
        elements_by_code(table, vec![Some(0)]).expect("every group of up to 16 elements has such codes");
    let code = |state: u8| Some(elements.iter().position(|&own| own == Some(state))? as u8);
    let state_of = |bits: u32| *elements.get(bits as usize)?;
    // Each case of the truth table has `a` in bits 0 to 3, and `b` in bits 4 to 7.
    let derive = |operands: &[&str], result: &dyn Fn(u32) -> Option<u8>| {
        let bit = |name: &str, shift: u8, plane: u8| {
            input(format!("{name}[{plane}]"), |case| {
                case >> (shift + plane) & 1 == 1
            })
        };
        let inputs = operands
            .iter()
            .zip([0, 4])
            .flat_map(|(name, shift)| (0..planes).map(move |plane| bit(name, shift, plane)));
        let output = |plane| Cases::matching(|case| result(case).is_some_and(|bits| bits >> plane & 1 == 1));
        let possible = Cases::matching(|case| result(case).is_some());
        let outputs = (0..planes).map(output).collect();
        Table {
            inputs: inputs.collect(),
            outputs,
            possible,
            adds_rows: false,
            constructor: "Word",
        }
        .circuit(gpu, gate_set)
    };
    let product = derive(&["a", "b"], &|case| {
        code(table.times(state_of(case & 15)?, state_of(case >> 4)?))
    });
    let shader = shader
        .with("ALGEBRA", "step/families/cayley.wgsl")
        .with("BORN", code(1).unwrap_or_default())
        .with("PRODUCT", product.wgsl)
        .with("DECODE", derive(&["a"], &|case| code(case.try_into().ok()?)).wgsl)
        .with("ENCODE", derive(&["a"], &state_of).wgsl);
    (shader, product.size)
}
