//! The first five minutes.

use dihedra_core::view::Theme;

use super::*;
use crate::workbench::Lesson;

#[test]
fn the_introduction_plays_on_in_a_tab_of_its_own() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused");
    let own = desk.state();
    desk.does([Introduce(Some(Lesson::Rule)), GoTo(16_u8.into())]);
    desk.wait_until(|bench| bench.status().lesson == Some(Lesson::Glider));
    assert_eq!((desk.cells().population(), desk.status().tabs.len()), (5, 2));
    assert_eq!(desk.does([Cancel]).status().lesson, None);
    assert_eq!(desk.does([CloseTab]).state(), own);
    assert!(desk.reopen(BLANK).bench.settings().was_introduced);
}

#[test]
fn a_cell_says_why_it_will_live_or_die() {
    let mut desk = Desk::open(BLANK);
    desk.drag(Tool::Line, (-1, 0), (1, 0));
    for (at, expected) in [
        ((0, 0), (true, 2, true)),
        ((1, 0), (true, 1, false)),
        ((0, 1), (false, 3, true)),
    ] {
        let prospect = desk.does([desk.over(at)]).status().inspected.prospect.unwrap();
        assert_eq!((prospect.is_alive, prospect.neighbours, prospect.lives), expected);
    }
}

#[test]
fn a_family_s_key_brings_its_rule_back() {
    for (own, family) in [("Life", Family::Life), ("D3", Family::Group)] {
        let mut desk = Desk::open(&format!("--rule {own} --size 20 --paused"));
        assert_eq!(desk.does([MutateRule, Switch(family)]).state().rule, rule(own));
    }
}

#[test]
fn clearing_or_stamping_from_afar_comes_close_enough_to_draw() {
    for command in [Clear, Stamp("glider-gun")] {
        let mut desk = Desk::open("--size 2000 --density 0 --paused");
        assert!(desk.bench.views().camera().zoom().shift() > 0);
        assert_eq!(
            desk.does([command]).bench.views().camera().zoom().pixels_a_cell(),
            8.0
        );
    }
}

#[test]
fn rings_scroll_and_take_seconds_for_a_page_of_any_size() {
    let mut desk = Desk::open("--size 20 --paused");
    desk.does([Switch(Family::Xor)]);
    for size in [249, 24, 600] {
        let status = desk.does([SetRingSize(size)]).status();
        assert!(matches!(&status.world, crate::workbench::WorldStatus::Rings(rings) if rings.scrolls));
        assert!(
            4.0 * status.speed.per_second() <= size as f64,
            "{size}: {}",
            status.speed
        );
    }
}

#[test]
fn own_colours_are_stored_and_can_be_typed() {
    let own = Theme::Own([[0x00, 0x2b, 0x36], [0xb5, 0x89, 0x00]]);
    assert_eq!(
        ("#002B36, b58900".parse(), own.to_string().parse()),
        (Ok(own), Ok(own))
    );
    let mut desk = Desk::open(BLANK);
    assert_eq!(
        desk.does([SetTheme(own)]).bench.palette().states,
        own.ground_and_cells()
    );
    assert_eq!(desk.reopen(BLANK).bench.settings().theme, own);
}
