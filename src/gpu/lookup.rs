//! The `tables` of `common/lookup.wgsl`.

use dihedra_core::rule::Rule;

use super::layouts::common::PRODUCTS;

/// First the group's Cayley table, row by row. Then whether a cell is alive next: for the 256 arrangements of a dead
/// cell's neighbours, and the 256 of a live one's.
pub fn lookup_tables(rule: &Rule) -> Vec<u32> {
    let mut products = Vec::new();
    if let Some(table) = rule.as_group().map(|rule| rule.group.table()) {
        products.extend(
            table
                .elements()
                .flat_map(|a| table.elements().map(move |b| table.times(a, b))),
        );
    }
    products.resize(PRODUCTS, 0);
    let sets = match rule.as_life() {
        Some(life) => [life.birth, life.survival],
        None => rule
            .birth_and_survival()
            .expect("the naive kernel takes only Life-like and group rules"),
    };
    let lives =
        (sets.into_iter()).flat_map(|set| (0..=255).map(move |around| u8::from(set.contains(around))));
    products.into_iter().chain(lives).map(u32::from).collect()
}
