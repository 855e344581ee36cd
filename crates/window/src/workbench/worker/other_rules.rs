//! Rules to explore: a random one, and one that is near the present one.

use dihedra_core::error::{Error, Result};
use dihedra_core::rule::{Counts, HenselShape, Neighbourhoods, Rule};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

/// With fewer live neighbours, births fill the plane at once.
const FEWEST_FOR_BIRTH: u32 = 2;

fn is_totalistic(sets: [Neighbourhoods; 2]) -> bool {
    sets.iter().all(|set| set.as_counts().is_some())
}

/// Changes one count, or with `by_letter` one of Hensel's letters.
fn mutate(sets: &mut [Neighbourhoods; 2], by_letter: bool, random: &mut impl Rng) {
    let which = random.random_range(0..2);
    let counts = if which == 0 { FEWEST_FOR_BIRTH..=8 } else { 0..=8 };
    let shapes = counts.clone().flat_map(HenselShape::with_count);
    sets[which] = match shapes.choose(random).filter(|_| by_letter) {
        Some(shape) => sets[which].toggled(shape.arrangements()),
        None => sets[which].with_count_toggled(random.random_range(counts)),
    };
}

pub fn mutated(rule: &Rule, random: &mut impl Rng) -> Result<Rule> {
    let mut sets = rule.birth_and_survival().ok_or_else(|| {
        Error::input(format!(
            "only births and survivals on the eight neighbours can be mutated, and {rule} is more than those"
        ))
    })?;
    let by_letter = !is_totalistic(sets);
    mutate(&mut sets, by_letter, random);
    Ok(rule.with_birth_and_survival(sets))
}

/// It has the states or the group of `rule`, and letters if that has any. Any other kind gives a Life-like one.
pub fn random_like(rule: &Rule, random: &mut impl Rng) -> Rule {
    let (rule, has_letters) = match rule.birth_and_survival() {
        Some(sets) => (rule, !is_totalistic(sets)),
        None => (&Rule::LIFE, false),
    };
    // Nothing can grow without births on 2 or 3. With two states, births on 2 nearly always explode.
    let least = if rule.has_dying_states() {
        random.random_range(2..=3)
    } else {
        3
    };
    let birth: Counts = (least..=8)
        .filter(|&count| count == least || random.random_bool(0.3))
        .collect();
    let survival: Counts = (0..=8).filter(|_| random.random_bool(0.4)).collect();
    let mut sets = [birth, survival].map(Neighbourhoods::with);
    while has_letters && (is_totalistic(sets) || random.random_bool(0.8)) {
        mutate(&mut sets, true, random);
    }
    rule.with_birth_and_survival(sets)
}

/// So many different rules: `rule` itself, and then those that the fewest mutations lead to.
pub fn neighbours(rule: &Rule, count: usize, random: &mut impl Rng) -> Vec<Rule> {
    /// After this many repeats, the rules at one distance are taken to be used up.
    const PATIENCE: usize = 100;
    let mut rules = vec![rule.clone()];
    let Some(sets) = rule.birth_and_survival() else {
        return rules;
    };
    let mut found = vec![sets];
    let mut repeats = 0;
    while found.len() < count {
        let mut other = sets;
        (0..=repeats / PATIENCE).for_each(|_| mutate(&mut other, !is_totalistic(sets), random));
        // With no births left there would be nothing to watch.
        let is_barren = (0..=u8::MAX).all(|around| !other[0].contains(around));
        match is_barren || found.contains(&other) {
            true => repeats += 1,
            false => found.push(other),
        }
    }
    rules.extend(found[1..].iter().map(|&sets| rule.with_birth_and_survival(sets)));
    rules[1..].sort_by_cached_key(Rule::to_string);
    rules
}
