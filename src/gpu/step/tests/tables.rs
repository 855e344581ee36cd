//! Rule tables and trees: their reading against bgolly, and their kernels against the reference.

use dihedra_core::reference::Reference;
use dihedra_test_support::defaults::CONTEXT;
use dihedra_test_support::patterns::{GOLLY_TABLES, fixture};

use super::golly::scattered;
use crate::checks::{compare_search_cells, intricate_table, random_states, scrambled_tree};
use crate::gpu::soup_batch::SoupBatch;
use crate::testing::*;

/// A few transitions with free and bound variables. They overlap, so their order matters.
fn random_table(random: &mut StdRng, neighbourhood: &str, inputs: usize, symmetry: &str) -> String {
    let mut text =
        format!("@RULE Random\n@TABLE\nn_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
    text += "var p={2,0}\nvar q={1,2}\n";
    (0..inputs).for_each(|input| text += &format!("var any{input}={{0,1,2}}\n"));
    for _ in 0..12 {
        let entry = |input| {
            one_of(random, &["0", "1", "p", "q", "any", "any", "any"]).replace("any", &format!("any{input}"))
        };
        let mut entries: Vec<String> = (0..inputs).map(entry).collect();
        // Empty space must stay empty.
        entries[random.random_range(0..inputs)] = "q".to_owned();
        text += &format!(
            "{},{}\n",
            entries.join(","),
            one_of(random, &["0", "1", "2", "q"])
        );
    }
    text
}

#[test]
fn every_neighbourhood_and_symmetry_equals_bgolly() {
    let mut random = random(1);
    let folder = tempfile::tempdir().unwrap();
    for (neighbourhood, inputs, symmetries) in [
        (
            "Moore",
            9,
            "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
        ),
        (
            "vonNeumann",
            5,
            "none rotate4 rotate4reflect reflect_horizontal permute",
        ),
        (
            "hexagonal",
            7,
            "none rotate2 rotate3 rotate6 rotate6reflect permute",
        ),
        ("oneDimensional", 3, "none reflect permute"),
    ] {
        for symmetry in symmetries.split(' ') {
            let text = random_table(&mut random, neighbourhood, inputs, symmetry);
            std::fs::write(folder.path().join("Random.rule"), &text).unwrap();
            let rule = Rule::from_table(&text, 1, &CONTEXT).unwrap();
            check_lookup(&rule, 300);
            check_with_tables(folder.path(), scattered(&rule, Infinite, Size::new(20, 14)), 2);
        }
    }
}

/// The kernels are made from the lookup, and the reference reads the file's own list.
fn check_lookup(rule: &Rule, cases: u32) {
    let (table, mut random) = (rule.as_table().unwrap(), random(2));
    let space = Space::Torus(Size::new(3, 3));
    let (mut reference, area) = (Reference::new(rule, space).unwrap(), space.area());
    for _ in 0..cases {
        let few = [
            0,
            0,
            random.random_range(0..rule.states()),
            random.random_range(0..rule.states()),
        ];
        let nine = [(); 9].map(|()| one_of(&mut random, &few) as u8);
        let mut patch = Patch::new(area, rule.planes());
        area.points()
            .zip(nine)
            .for_each(|(at, state)| patch.set(at, state));
        reference.write(&[patch]).unwrap();
        reference.step(1).unwrap();
        let expected = reference.read(&[area]).unwrap()[0].get(Point::default());
        assert_eq!(table.lookup.next_state(nine), expected, "{rule} {nine:?}");
    }
}

#[test]
fn every_table_that_comes_with_golly_is_read() {
    let mut read = 0;
    for path in std::fs::read_dir(GOLLY_TABLES)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        match Rule::from_file(&path, &CONTEXT) {
            Some(Ok(rule)) => {
                check_lookup(&rule, 200);
                assert!(!is_run_by_transitions(&rule), "{rule} has lost its diagram");
                read += 1;
            }
            Some(Err(error)) => assert!(
                error.to_string().contains("neither a @TABLE nor a @TREE"),
                "{error}"
            ),
            None => {}
        }
    }
    assert!(read >= 51, "only {read} were read");
}

#[test]
fn the_built_in_tables_equal_golly_s() {
    check_against_bgolly(scattered(&rule("WireWorld"), Infinite, Size::new(40, 30)), 20);
    let mut ant = Backend::reference()
        .create(&rule("Langtons-Ant"), Space::Infinite)
        .unwrap();
    ant.set_cell(Point::default(), 2).unwrap();
    check_against_bgolly(ant, 1500);
    check_against_bgolly(scattered(&rule("Langtons-Ant"), Infinite, Size::new(40, 30)), 5);
}

#[test]
fn circuits_and_lookups_are_exact() {
    let block = blocks(Variant::Blocks, 1, 1, 2);
    for (rule, edges, kernel) in [
        (rule("WireWorld"), Infinite, KernelChoice::default()),
        (rule("Langtons-Ant"), Dead, block),
        (rule("HPP"), Torus, KernelChoice::default()),
        (scrambled_tree(2, 8).unwrap(), Infinite, shallow(2)),
        (scrambled_tree(256, 4).unwrap(), Dead, block),
        (scrambled_tree(256, 8).unwrap(), edges("klein"), shallow(1)),
    ] {
        let size = Size::new(133, 41);
        let mut twins = Twins::new(&Backend::on(gpu(), kernel), &rule, Space::new(edges, size)).unwrap();
        twins
            .both(|engine| engine.write(&[random_states(&rule, size.centred(), 1)]))
            .unwrap();
        twins
            .both(|engine| engine.step(5))
            .map_err(|error| error.at(rule))
            .unwrap();
    }
}

fn is_run_by_transitions(rule: &Rule) -> bool {
    rule.as_table().unwrap().lookup.as_masks().is_some()
}

#[test]
fn a_table_with_too_many_cases_for_a_diagram_equals_bgolly() {
    let folder = tempfile::tempdir().unwrap();
    let forty_states = Rule::from_file(&fixture("forty-states.rule"), &CONTEXT).unwrap();
    for rule in [forty_states, intricate_table(40, "permute", 2)] {
        let rule = rule.unwrap();
        assert!(is_run_by_transitions(&rule), "{rule}");
        let text = rule.as_table().unwrap().text();
        std::fs::write(folder.path().join(format!("{rule}.rule")), text).unwrap();
        check_lookup(&rule, 2000);
        check_with_tables(folder.path(), scattered(&rule, Infinite, Size::new(30, 20)), 3);
    }
}

/// The first has so long a chain of blocks that lavapipe needs short strips, and the second sorts its neighbours.
#[test]
fn every_kernel_runs_a_table_by_its_transitions() {
    let mut searched = 0;
    for (rule, edges, kernel, size) in [
        (
            intricate_table(64, "rotate4reflect", 3),
            Torus,
            KernelChoice::default(),
            Size::new(20, 64),
        ),
        (
            intricate_table(40, "permute", 2),
            Dead,
            blocks(Variant::Blocks, 1, 1, 2),
            Size::new(40, 20),
        ),
    ] {
        let rule = rule.unwrap();
        assert!(is_run_by_transitions(&rule));
        let mut twins = Twins::new(&Backend::on(gpu(), kernel), &rule, Space::new(edges, size)).unwrap();
        twins
            .both(|engine| engine.write(&[random_states(&rule, size.centred(), 1)]))
            .unwrap();
        twins.both(|engine| engine.step(3)).unwrap();
        let soup = Soup::new(1, 0.3, Size::new(3, 3).centred());
        if SoupBatch::can_run(gpu(), &rule) {
            compare_search_cells(gpu(), &rule, &soup, 16).unwrap();
            searched += 1;
        }
    }
    assert!(searched > 0);
}

#[test]
fn a_table_that_is_run_by_its_transitions_has_only_its_own_symmetries() {
    let rule = intricate_table(40, "rotate4", 4).unwrap();
    assert!(is_run_by_transitions(&rule));
    assert_eq!(rule.symmetries().orientations().count(), 4);
}

#[test]
fn slips_that_golly_passes_over_are_read_as_it_reads_them() {
    let folder = tempfile::tempdir().unwrap();
    for (states, lines) in [
        ("3", "var a={1,2]\n0,a,0,0,0,a"),
        ("3;", "var a={1,2)\nvar b={0;,+1}}\n0,a,b,0,0,a"),
        (" 3 states", "0,1,0,0,0,2;\n0,2.,0),0,0,1//grows"),
        ("3", "010002;\n020001:grows\n2100001"),
        ("3", "var 2or1={1,2}\nvar a={1,2}\n00 a 0 0 0 2or1"),
    ] {
        let text = format!(
            "@RULE Slip\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:rotate4\n{lines}\n"
        );
        std::fs::write(folder.path().join("Slip.rule"), &text).unwrap();
        let rule = Rule::from_table(&text, 1, &CONTEXT).unwrap_or_else(|error| panic!("{lines}: {error}"));
        check_with_tables(folder.path(), scattered(&rule, Infinite, Size::new(20, 14)), 3);
    }
}
