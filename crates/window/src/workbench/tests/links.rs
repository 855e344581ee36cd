//! Links: copying one, and opening it.

use dihedra::link::Link;
use dihedra_core::view::{LookPart, Theme};

use super::*;

/// With the default kernel, which every rule has.
fn desk(arguments: &str) -> Desk {
    let factory = factory_for(dihedra::Engine::Gpu);
    Desk::open_with(Rc::new(TempDir::new().unwrap()), factory, arguments.split(' '))
}

fn opened(link: &str) -> Desk {
    let mut desk = desk(BLANK);
    desk.does([PasteText(link.to_owned())]);
    desk
}

/// The link to the desk's view, after checking that it opens the same cells.
#[track_caller]
fn shared(desk: &mut Desk) -> String {
    let link = desk.does([CopyLink]).clipboard();
    assert_eq!(opened(&link).state(), desk.state(), "{link}");
    link
}

#[test]
fn the_links_of_version_1_open() {
    for line in include_str!("../../../../../tests/fixtures/links-1.txt").lines() {
        let (link, title) = line.split_once('\t').unwrap();
        assert_eq!(opened(link).bench.title(), format!("{title} · dihedra"), "{link}");
    }
}

#[test]
fn a_link_has_the_cells_of_every_family_before_and_after_an_edit() {
    for rule in [
        "B3/S23",
        "D3",
        "B2/S345/C4",
        "WireWorld",
        "BBM",
        "B45/S34L",
        "B2/S34H",
        "B03/S23",
    ] {
        let mut desk = desk(&format!(
            "--rule {rule} --size 40x30 --soup 3 --at 0,0,16 --paused"
        ));
        assert!(shared(desk.does([Step, Step, Step])).contains("soup=3&"));
        assert!(shared(desk.click((1, 2))).contains("cells="));
    }
    let mut desk = Desk::open("--rule XOR-2R --size 21 --earlier 8 --from 10^30 --paused");
    shared(desk.does([SetBits("110100000000000000001".into()), Step]));
}

#[test]
fn a_link_carries_its_rule_table() {
    let table = dihedra_test_support::repository::repository("tests/fixtures/forty-states.rule");
    let mut desk = Desk::open(BLANK);
    shared(desk.does([Open(table), RandomFrom(1), SetDensity(0.5), RandomFrom(2)]));
}

#[test]
fn a_link_has_the_view_and_the_look_on_any_screen() {
    let mut desk = Desk::open("--pattern glider --at 30,-7,8 --speed 7 --theme neon --look glow");
    let link = desk.does([CopyLink]).clipboard();
    let mut other = opened(&format!(
        "<{}\r\n {}>",
        &link[..40],
        link[40..].replace('&', "&amp;")
    ));
    let phone = Stage {
        free: [0, 100, 780, 1200],
        scale: 2.0,
        ..Stage::bare([780, 1400])
    };
    let camera = other.does([SetStage(phone)]).bench.views().camera();
    assert_eq!(
        (camera.cell_at([390, 650]), camera.zoom().pixels_a_cell()),
        (Point::new(30, -7), 16.0)
    );
    assert_eq!(other.bench.settings().theme, Theme::Neon);
    assert!(other.bench.screen().look.has(LookPart::Glow));
    assert_eq!(other.status().speed, desk.status().speed);
    other.wait_until(|bench| bench.status().playback.is_playing);
    assert_eq!(other.does([CloseTab]).bench.settings().theme, Theme::Dark);
}

#[test]
fn cells_that_outgrow_a_link_go_as_they_were_opened() {
    let mut desk = Desk::open("--rule B1/S1 --rle 2o$bo3bo$6bo! --paused");
    desk.does([SetRule(rule("B2/S")), GoTo(700_u32.into())]);
    let file = desk.path("seeds.rle");
    desk.does([Reboot, Save(file.clone()), Open(file), GoTo(1100_u32.into())]);
    assert!(shared(&mut desk).contains("from=1100&cells="));
}

#[test]
fn a_pattern_that_is_too_large_is_told_so() {
    let mut desk = Desk::open("--size 1024 --soup 1 --at 0,0,8 --paused");
    desk.click((0, 0)).refuses(CopyLink, "too large for a link");
}

#[test]
fn a_link_that_is_cut_short_anywhere_is_refused() {
    let link = shared(&mut Desk::open("--size 40 --soup 12345 --from 100"));
    assert!(link.parse::<Link>().is_ok());
    assert!((0..link.len()).all(|end| link[..end].parse::<Link>().is_err()));
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    let long = format!("cells={}&v=1", "A".repeat(Link::LONGEST));
    let mut desk = Desk::open(BLANK);
    for (fragment, cause) in [
        ("soup=1&v=2", "version 2"),
        ("soup=1&soup=2&v=1", "soup twice"),
        ("soup=1&%1b%3Cb%3E=1&v=1", "no field `\\u{1b}<b>`"),
        ("paused=no&v=1", "takes no value"),
        ("density=NaN&v=1", "link's density"),
        ("size=0&v=1", "link's size"),
        ("size=4000000000&v=1", "4000000000"),
        ("rule=../../secret&v=1", "link's rule"),
        ("rule=W30&earlier=0&v=1", "link's earlier"),
        ("rule=W30&size=99999999999&v=1", "99999999999"),
        ("cells=%25&v=1", "damaged"),
        ("cells=H4sIAAAAAAAA_4r2NYpV0EjJ&v=1", "link's cells"),
        ("pattern=/etc/passwd&v=1", "passwd"),
        ("pattern=glider&step=0&v=1", "link's step"),
        ("pattern=glider&from=2^70&v=1", "2^64"),
        (&long, "at most"),
    ] {
        desk.refuses(PasteText(format!("https://example.org/#{fragment}")), cause);
    }
}

#[test]
fn restored_rings_have_their_generation_and_all_their_sizes() {
    let mut desk = Desk::open("--rule XOR-1R --size 5 --earlier 3,4 --from 10^30 --paused");
    let before = desk.does([SetBits("10110".into())]).state();
    let mut desk = desk.reopen(BLANK);
    let kept = desk.left_over().remove(0);
    assert_eq!(desk.does([Restore(kept)]).state(), before);
    assert!(desk.does([CopyLink]).clipboard().contains("earlier=3,4"));
}
