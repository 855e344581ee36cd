//! Damaged files and texts for each of the core's parsers.

mod checks;
mod samples;

use dihedra_test_support::fuzz::{as_it_is, fuzz};

#[test]
fn patterns() {
    fuzz(&samples::patterns(), samples::packed_at_times, checks::pattern);
}

#[test]
fn pictures() {
    fuzz(&samples::pictures(), samples::sealed_picture, checks::pattern);
}

#[test]
fn snapshots() {
    fuzz(&samples::snapshots(), samples::sealed_snapshot, checks::pattern);
}

#[test]
fn arrays() {
    fuzz(&samples::arrays(), as_it_is, checks::pattern);
}

#[test]
fn rules() {
    fuzz(&samples::rules(), as_it_is, checks::rule);
}

#[test]
fn tables() {
    fuzz(&samples::tables(), as_it_is, checks::table);
}

#[test]
fn apgcodes() {
    fuzz(&samples::apgcodes(), as_it_is, checks::apgcode);
}
