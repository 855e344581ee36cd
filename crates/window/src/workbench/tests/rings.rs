//! The XOR multiverse.

use num_bigint::BigUint;

use super::*;

const PERIOD_OF_249: &str = "252406723539769189940470967141728550053717827861540678334409587853847991";

impl Desk {
    /// Each universe's rule, size and bits.
    pub fn universes(&mut self) -> Vec<(String, u64, String)> {
        let rings = self.world().rings().unwrap();
        (0..rings.all().len())
            .map(|index| {
                let ring = rings.caught_up(index).unwrap();
                (
                    Rule::Ring(ring.rule).to_string(),
                    ring.size,
                    ring.bits().unwrap().digits(),
                )
            })
            .collect()
    }

    fn bits(&mut self) -> String {
        self.does([CopyBits]).clipboard()
    }
}

#[test]
fn key_3_shows_four_universes_of_249_at_eight_seconds_a_page() {
    let mut desk = Desk::open(BLANK);
    desk.does([Switch(Family::Xor)]);
    let ones = |name: &str| (name.to_owned(), 249, "1".repeat(249));
    assert_eq!(
        desk.universes(),
        ["XOR-1L", "XOR-1R", "XOR-2L", "XOR-2R"].map(ones)
    );
    assert_eq!(desk.status().speed.per_second(), 31.0);
    assert_eq!(desk.does([Switch(Family::Elementary)]).universes()[4].0, "W60");
}

#[test]
fn rings_step_both_ways_and_reboot() {
    let mut desk = Desk::open("--rule XOR-1L --size 4 --paused");
    let rows: Vec<String> = (0..3).map(|_| desk.does([Step]).bits()).collect();
    assert_eq!(rows, ["0101", "1001", "0001"]);
    assert_eq!(desk.does([StepBack]).bits(), "1001");
    assert_eq!(desk.does([Reboot]).bits(), "1111");
    assert_eq!(desk.does([Undo]).bits(), "1001");
}

#[test]
fn a_jump_by_the_period_comes_back_to_the_same_bits() {
    let mut desk = Desk::open("--rule XOR-1L --paused");
    desk.does([FindPeriod]);
    assert!(
        desk.bench
            .screen()
            .period(desk.status())
            .unwrap()
            .contains(PERIOD_OF_249)
    );
    let near = desk.does([GoTo(300_u16.into())]).universes();
    let far = PERIOD_OF_249.parse::<BigUint>().unwrap() * BigUint::from(10_u8).pow(40) + 300_u16;
    assert_eq!(desk.does([GoTo(far.clone())]).universes(), near);
    assert_eq!(desk.state().generation, far.to_string());
}

#[test]
fn god_mode_keeps_every_earlier_size() {
    let mut desk = Desk::open("--rule XOR-1L --show XOR-1L --size 5 --paused");
    let sizes = |desk: &mut Desk| {
        desk.universes()
            .into_iter()
            .map(|(_, size, _)| size)
            .collect::<Vec<_>>()
    };
    assert_eq!(sizes(desk.does([LargerRing])), [6]);
    assert_eq!(
        sizes(desk.does([KeepEarlierRings]).does(vec![LargerRing; 6])),
        [6, 7, 8, 9, 10, 11, 12]
    );
    let pages: Vec<_> = desk
        .world()
        .rings()
        .unwrap()
        .all()
        .iter()
        .map(|ring| ring.page)
        .collect();
    assert!((0..7).all(|a| (0..a).all(|b| pages[a].intersection(pages[b]).is_none())));
    assert_eq!(sizes(desk.does([KeepEarlierRings])), [12]);
    desk.does([SetRingSize(1)])
        .refuses(SmallerRing, "at least one cell");
}

#[test]
fn bits_are_typed_clicked_and_randomised() {
    let mut desk = Desk::open("--rule XOR-1L --size 4 --paused");
    assert_eq!(desk.does([SetBits("0110 01".into())]).bits(), "011001");
    desk.refuses(SetBits("012".into()), "Bit 3");
    let page = desk.world().rings().unwrap().focused().page;
    assert_eq!(desk.click((page.left, page.top + 3)).bits(), "111001");
    let edited = desk.state();
    assert_eq!(desk.does([GoTo(50_u8.into())]).cells(), edited.after(50));

    let all = desk.does([SetRingSize(80), RandomFrom(1)]).universes();
    assert!(
        all.iter()
            .all(|(_, _, bits)| bits.contains('0') && bits.contains('1'))
    );
}

#[test]
fn the_tiled_view_has_copies_on_all_sides() {
    let mut desk = Desk::open("--rule XOR-2R --show XOR-2R --size 9 --paused");
    assert_eq!(desk.world().rings().unwrap().layers().len(), 1);
    let layers = desk.does([ToggleTiling]).world().rings().unwrap().layers();
    let middle = layers[4].offset;
    let offsets: Vec<_> = layers
        .iter()
        .map(|layer| (layer.offset.x - middle.x, layer.offset.y - middle.y))
        .collect();
    assert_eq!(offsets, [-9, 0, 9].map(|y| [-9, 0, 9].map(|x| (x, y))).concat());
}

#[test]
fn a_page_shows_the_rows_so_far_and_a_big_step_fills_it() {
    let mut desk = Desk::open("--rule XOR-1L --show XOR-1L --size 9 --paused --pages");
    let rows = |desk: &mut Desk| {
        desk.world()
            .rings()
            .unwrap()
            .layers()
            .iter()
            .map(|layer| layer.shown.size().height)
            .sum::<u64>()
    };
    assert_eq!(rows(desk.does([Step, Step])), 3);
    for generation in ["8", "17"] {
        assert_eq!(
            (rows(desk.does([BigStep])), &*desk.state().generation),
            (9, generation)
        );
    }
    // An edit in the middle of a page leaves the rows above it, also when the page is made again.
    assert_eq!(
        rows(desk.does([GoTo(22_u8.into()), SetBits("010011010".into()), Step, StepBack])),
        5
    );
    assert_eq!(rows(desk.does([ToggleScrolling])), 9);
}

#[test]
fn running_and_jumping_agree_on_an_edit_that_lies_ahead() {
    let mut desk = Desk::open("--rule XOR-1L --size 9 --from 4");
    let edited = desk.does([SetBits("010011010".into())]).state();
    assert_eq!(
        desk.does([GoTo(2_u8.into()), Step, Step, Step]).cells(),
        edited.after(1)
    );
    assert_eq!(desk.does([Step, StepBack]).cells(), edited.after(1));
}

#[test]
fn an_elementary_rule_that_starts_over_stays_marked() {
    let mut desk = Desk::open("--rule W30 --show W30 --size 249 --from 10^30");
    let is_marked = |desk: &mut Desk| desk.world().rings().unwrap().status().rings[0].has_started_over;
    assert!(is_marked(desk.does([BigStep, Step])));
    assert!(!is_marked(desk.does([Reboot])));
}

#[test]
fn a_change_of_size_is_announced_and_pages_keep_their_rate() {
    let mut desk = Desk::open("--rule XOR-1L --size 16 --paused --speed 480");
    assert!(desk.does([SetBits("101".into())]).notice().contains("3 bits"));
    assert_eq!(desk.status().speed.per_second(), 30.0 * 3.0);
    assert_eq!(desk.does([Undo]).status().speed.per_second(), 30.0 * 16.0);
}

#[test]
fn paused_rings_show_their_first_page() {
    let mut desk = Desk::open(BLANK);
    let rows = |desk: &mut Desk| {
        let World::Rings(rings) = desk.world() else {
            panic!("the rings are shown")
        };
        rings
            .layers()
            .iter()
            .map(|layer| layer.shown.size().height)
            .collect::<Vec<_>>()
    };
    assert_eq!(rows(desk.does([Switch(Family::Xor)])), [249; 4]);
    assert_eq!(rows(desk.does([LargerRing])), [250; 4]);
    assert_eq!(desk.state().generation, "0");
    assert_eq!(rows(desk.does([Step])), [2; 4]);
}
