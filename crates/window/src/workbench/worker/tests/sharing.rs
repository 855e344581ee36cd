//! "Copy as command".

use dihedra_core::view::Theme;

use super::shells;
use crate::workbench::tests::*;

/// Opens the copied line as each kind of shell would split it.
#[track_caller]
fn assert_reopens(desk: &mut Desk) {
    for platform in [Platform::Linux, Platform::Windows] {
        assert_reopens_on(platform, desk);
    }
}

/// Returns the line.
#[track_caller]
fn assert_reopens_on(platform: Platform, desk: &mut Desk) -> String {
    desk.bench.set_platform(platform);
    let line = desk.does([CopyCommandLine]).clipboard();
    let mut other = Desk::open_in(
        Rc::new(TempDir::new().unwrap()),
        gpu(),
        shells::arguments(&line, platform),
    );

    assert_eq!(other.state(), desk.state(), "{line}");
    let look = |desk: &Desk| {
        (
            desk.bench.views().camera(),
            desk.status().speed,
            desk.bench.palette(),
        )
    };
    assert_eq!(look(&other), look(desk), "{line}");
    if desk.status().family.is_rings() {
        assert_eq!(other.universes(), desk.universes(), "{line}");
    }
    line
}

#[test]
fn the_copied_command_reopens_a_grid() {
    let mut desk = Desk::open("--rule D3 --size 150x90 --soup 8 --from 12");
    assert_reopens(desk.does([Zoom(2), Pan([1, -1]), Faster, SetTheme(Theme::Light)]));
    assert_reopens(desk.click((0, 0)));
    assert_reopens(desk.does([Clear]));
    assert_reopens(desk.drag(Tool::Draw, (0, 0), (5, 9)).does([Step]));
    assert_reopens(&mut Desk::open("--pattern glider-gun --from 200"));
    assert_reopens(&mut Desk::open("--edges infinite --size 20 --soup 2 --from 50"));
}

#[test]
fn a_symmetric_soup_is_that_of_the_command_line_and_is_shared() {
    let mut desk = Desk::open("--size 41x30 --soup 1 --paused");
    let plain = desk.cells();
    desk.does([SetSoupSymmetry("D8_1".parse().unwrap())]);
    assert_eq!(desk.cells(), plain, "only the next fill is symmetric");
    let symmetric = desk.does([RandomFrom(1)]).cells();
    assert_ne!(symmetric, plain);
    assert_eq!(
        symmetric,
        Desk::open("--size 41x30 --soup 1 --symmetry D8_1 --paused").cells()
    );
    assert_reopens(desk.does([Step]));
    assert_eq!(
        desk.does([SetSoupSymmetry("C1".parse().unwrap()), Reboot])
            .cells(),
        symmetric
    );
}

#[test]
fn the_copied_command_reopens_the_multiverse() {
    let mut desk = Desk::open("--rule XOR-1R --size 21 --from 10^100");
    assert_reopens(&mut desk);
    assert_reopens(desk.does([RandomFrom(4), KeepEarlierRings, LargerRing, BigStep, Step]));
    assert_reopens(desk.does([SetBits("01".repeat(11)), Step, ToggleScrolling, ToggleTiling]));
    assert_reopens(desk.does([SetRule(rule("W110")), BigStep]));
}

#[test]
fn on_windows_the_line_names_no_powershell_variable_and_fits_cmd() {
    let line = assert_reopens_on(
        Platform::Windows,
        &mut Desk::open("--rle b2o$2o$bo! --size 40 --paused"),
    );
    assert!(line.contains("b2o$ 2o$ bo!"), "{line}");

    // Few cells, but far apart, so their RLE is long.
    let mut sparse = Desk::open("--size 600 --soup 1 --density 0.005 --paused");
    assert!(assert_reopens_on(Platform::Linux, sparse.click((0, 0))).contains("--rle"));
    assert!(assert_reopens_on(Platform::Windows, &mut sparse).contains(".dihedra"));
}

#[test]
fn a_ring_too_long_for_cmd_is_copied_with_a_warning() {
    let mut desk = Desk::open("--rule XOR-1R --size 9000 --paused");
    desk.does([SetBits("011".repeat(3000))]);
    for (platform, warns) in [(Platform::Linux, false), (Platform::Windows, true)] {
        desk.bench.set_platform(platform);
        assert!(desk.does([CopyCommandLine]).clipboard().len() > 9000);
        assert_eq!(desk.notice().contains("too long for cmd.exe"), warns);
    }
}
