//! Which cells have settled, and how they part into objects.

use dihedra_core::analysis::{Found, Identity, Limits, ObjectFinder, SmallPattern, Verdict, identify};
use dihedra_core::grid::Cells;
use dihedra_core::pattern::library::{self, Claim, entries};
use dihedra_core::rule::Rule;
use dihedra_test_support::{BLINKER, BLOCK, GLIDER, scene};

fn names(found: Vec<Found>) -> Vec<String> {
    let mut names: Vec<String> = found.iter().map(|found| found.apgcode.to_string()).collect();
    names.sort();
    names
}

fn settled(cells: &Cells) -> Option<Vec<String>> {
    ObjectFinder::new(&Rule::LIFE).settled(cells, 64).map(names)
}

#[test]
fn neighbours_that_need_nothing_of_each_other_count_apart() {
    assert_eq!(
        settled(&scene(&[(BLOCK, 0, 0), (BLOCK, 3, 0)])).unwrap(),
        [BLOCK; 2]
    );
    let traffic_light = scene(&[
        ("blinker", 2, 0),
        ("blinker", 2, 6),
        (BLINKER, 0, 2),
        (BLINKER, 6, 2),
    ]);
    assert_eq!(settled(&traffic_light).unwrap(), [BLINKER; 4]);
}

/// A pulsar is several pieces that need each other, and these are too many to try all their halves.
#[test]
fn many_neighbours_of_several_pieces_each_count_apart() {
    let pulsars = [(13, 0), (0, 13), (26, 13), (13, 26)].map(|(x, y)| ("pulsar", x, y));
    let pulsar = settled(&scene(&pulsars[..1])).unwrap().remove(0);
    for count in 2..=4 {
        assert_eq!(
            settled(&scene(&pulsars[..count])).unwrap(),
            vec![pulsar.clone(); count]
        );
    }
    let carriers: Vec<_> = (0..7).map(|number| ("xs6_39c", 4 * number, 5 * number)).collect();
    assert_eq!(settled(&scene(&carriers)).unwrap(), ["xs6_39c"; 7]);
}

#[test]
fn parts_that_need_each_other_count_as_one() {
    // The aircraft carrier, and a block on a table.
    for apgcode in ["xs6_39c", "xs10_32qr"] {
        assert_eq!(settled(&scene(&[(apgcode, 0, 0)])).unwrap(), [apgcode]);
    }
    assert_eq!(
        settled(&scene(&[("xs6_39c", 0, 0), (BLOCK, -3, 0)])).unwrap(),
        [BLOCK, "xs6_39c"]
    );
}

#[test]
fn each_library_object_is_one_object_whenever_it_is_seen_to_have_settled() {
    // These are several objects that work together, or whose sparks lie apart in most phases.
    let assemblies = ["eater-3", "snark-loop", "cordership"];
    for entry in entries().filter(|entry| !assemblies.contains(&entry.name)) {
        let period = match entry.claim {
            Claim::StillLife => 1,
            Claim::Oscillator { period } | Claim::Spaceship { period, .. } => period,
            _ => continue,
        };
        let (rule, cells) = (
            &entry.rule.parse().unwrap(),
            library::find(entry.name).unwrap().cells,
        );
        let Identity::Periodic { object, .. } = identify(rule, &cells, Limits::default()).unwrap() else {
            panic!("{} is not periodic", entry.name)
        };
        let (mut phase, mut finder) = (SmallPattern::new(rule, &cells).unwrap(), ObjectFinder::new(rule));
        let mut seen = 0;
        for generation in 0..period {
            // While a shuttle's parts lie far apart the answer can be "not yet", and the search looks again.
            if let Some(found) = finder.settled(&phase.cells(), period) {
                assert_eq!(
                    names(found),
                    [object.apgcode.as_str()],
                    "{} at {generation}",
                    entry.name
                );
                seen += 1;
            }
            phase.step();
        }
        assert!(2 * seen > period, "{} is seen in {seen} phases", entry.name);
    }
}

#[test]
fn a_spaceship_must_be_escaping() {
    assert_eq!(
        settled(&scene(&[("glider", 0, 0), (BLOCK, -20, -20)])).unwrap(),
        [GLIDER, BLOCK]
    );
    assert_eq!(
        settled(&scene(&[("glider", 0, 0), (BLOCK, 5000, 5020)])).unwrap(),
        [GLIDER, BLOCK]
    );
    assert_eq!(settled(&scene(&[("glider", 0, 0), (BLOCK, 5000, 5000)])), None);
    // The glider goes down and right, the other ship left: their paths cross, at the same time or not.
    assert_eq!(settled(&scene(&[("glider", 0, 0), ("lwss", 300, 100)])), None);
    assert_eq!(
        settled(&scene(&[("glider", 0, 0), ("lwss", 600, 100)])).unwrap(),
        [GLIDER, "xq4_6frc"]
    );
}

#[test]
fn oscillators_that_meet_only_in_another_phase_have_not_settled() {
    assert_eq!(settled(&scene(&[(BLINKER, 0, 0), (BLINKER, 3, 0)])), None);
    assert_eq!(
        settled(&scene(&[(BLINKER, 0, 0), (BLINKER, 4, 0)])).unwrap(),
        [BLINKER; 2]
    );
}

#[test]
fn chaos_hides_only_the_objects_near_it() {
    let cells = scene(&[
        ("r-pentomino", 0, 0),
        (BLOCK, 6, 0),
        ("glider", 30, 30),
        (BLINKER, -20, 0),
    ]);
    assert_eq!(settled(&cells), None);
    assert_eq!(
        names(ObjectFinder::new(&Rule::LIFE).isolated(&cells)),
        [BLINKER, GLIDER]
    );
}

#[test]
fn what_a_sorter_remembers_changes_no_answer() {
    let (cells, mut finder) = (scene(&[("pentadecathlon", 0, 0)]), ObjectFinder::new(&Rule::LIFE));
    assert_eq!(
        [14, 15, 14].map(|max_period| finder.settled(&cells, max_period).is_some()),
        [false, true, false]
    );
}

#[test]
fn the_r_pentomino_leaves_its_known_ash() {
    let mut pattern = SmallPattern::new(&Rule::LIFE, &scene(&[("r-pentomino", 0, 0)])).unwrap();
    (0..1102).for_each(|_| pattern.step());
    assert_eq!(settled(&pattern.cells()), None);
    pattern.step();
    let ash = [
        (BLINKER, 4),
        (GLIDER, 6),
        (BLOCK, 8),
        ("xs5_253", 1),
        ("xs6_356", 1),
        ("xs6_696", 4),
        ("xs7_2596", 1),
    ];
    let expected: Vec<&str> = ash
        .iter()
        .flat_map(|&(apgcode, count)| vec![apgcode; count])
        .collect();
    assert_eq!(settled(&pattern.cells()).unwrap(), expected);
}

#[test]
fn the_quick_verdict_is_the_thorough_one_or_none() {
    let mut finder = ObjectFinder::new(&Rule::LIFE);
    let mut seen = Vec::new();
    for first in [BLINKER, GLIDER, "xp2_318c", "xp15_4r4z4r4"] {
        for (x, y) in (-9..=9).flat_map(|x| [(x, -9), (x, -5), (x, 11), (x, 13)]) {
            let cells = scene(&[(first, 0, 0), (BLOCK, x, y)]);
            let (verdict, sightings) = finder.apart(&cells);
            let objects = names(sightings.iter().flat_map(|group| group.objects()).collect());
            match verdict {
                Verdict::Settled => assert_eq!(Some(objects), settled(&cells), "{first}, {x}, {y}"),
                Verdict::Colliding => assert_eq!(None, settled(&cells), "{first}, {x}, {y}"),
                Verdict::Unclear => {}
            }
            seen.push(verdict);
        }
    }
    assert!(
        [Verdict::Settled, Verdict::Colliding, Verdict::Unclear]
            .iter()
            .all(|verdict| seen.contains(verdict))
    );
}

#[test]
fn what_is_remembered_of_one_phase_is_true_of_the_others() {
    let fresh = || ObjectFinder::new(&Rule::LIFE);
    let mut finder = fresh();
    let mut shuttle = SmallPattern::new(&Rule::LIFE, &scene(&[("queen-bee-shuttle", 5, 7)])).unwrap();
    let mut recognised = 0;
    for phase in 0..30 {
        let cells = shuttle.cells();
        let found = finder.settled(&cells, 64);
        assert_eq!(found, fresh().settled(&cells, 64), "{phase}");
        // Where the bee is far from both blocks, only the last try finds it.
        assert!(finder.settled_at_last(&cells).is_some(), "{phase}");
        recognised += usize::from(found.is_some());
        shuttle.step();
    }
    assert!(recognised > 20, "{recognised}");

    let cycle_of = |cells: &Cells| match &fresh().apart(cells) {
        (Verdict::Settled, sightings) if sightings.len() == 1 => Some(sightings[0].cycle.clone()),
        _ => None,
    };
    let mut compared = 0;
    for (image, trajectory) in cycle_of(&scene(&[("pentadecathlon", 0, 0)]))
        .unwrap()
        .images(&Rule::LIFE)
    {
        if let Some(cycle) = cycle_of(&image) {
            let own = cycle.trajectory;
            assert_eq!((own.low, own.high), (trajectory.low, trajectory.high));
            compared += 1;
        }
    }
    assert!(compared > 10, "{compared}");
}

#[test]
fn a_shuttle_that_is_far_from_its_blocks_is_found_at_last() {
    let twin_bees = "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o!";
    let both = scene(&[(twin_bees, 0, 0), ("pentadecathlon", 0, 30)]);
    let mut pattern = SmallPattern::new(&Rule::LIFE, &both).unwrap();
    for phase in 0..46 {
        let found = names(
            ObjectFinder::new(&Rule::LIFE)
                .settled_at_last(&pattern.cells())
                .unwrap(),
        );
        assert!(
            found.len() == 2 && found[1].starts_with("xp46_"),
            "{phase}: {found:?}"
        );
        pattern.step();
    }
}
