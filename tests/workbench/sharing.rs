//! "Copy as command".

use dihedra::internals::view::Theme;

use super::*;

/// Opens the copied line as a shell would split it.
#[track_caller]
fn assert_reopens(desk: &mut Desk) {
    let line = desk.does([CopyCommandLine]).clipboard();
    let script = format!("dihedra() {{ printf '%s\\0' \"$@\"; }}; {line}");
    let words =
        String::from_utf8(std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout)
            .unwrap();
    let mut other = Desk::open_in(Rc::new(TempDir::new().unwrap()), gpu(), words.split_terminator('\0'));

    assert_eq!(other.state(), desk.state(), "{line}");
    let look = |desk: &Desk| (desk.bench.scene().camera, desk.bench.scene().speed, desk.bench.palette());
    assert_eq!(look(&other), look(desk), "{line}");
    if desk.bench.family.is_rings() {
        assert_eq!(other.universes(), desk.universes(), "{line}");
    }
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
fn the_copied_command_reopens_the_multiverse() {
    let mut desk = Desk::open("--rule XOR-1R --size 21 --from 10^100");
    assert_reopens(&mut desk);
    assert_reopens(desk.does([RandomFrom(4), KeepEarlierRings, LargerRing, BigStep, Step]));
    assert_reopens(desk.does([SetBits("01".repeat(11)), Step, ToggleScrolling, ToggleTiling]));
    assert_reopens(desk.does([SetRule(rule("W110")), BigStep]));
}
