//! The cases that `dihedra verify` runs: every shader, in every form that an adapter compiles it.

use dihedra_core::Context;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Edges, Size};
use dihedra_core::rule::Rule;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::batch::batch_cases;
use super::case::Case;
use crate::gpu::{Gpu, Tuning, Variant};
use crate::gpu::{Kernel, KernelChoice};

/// A tree of random answers is too large for a circuit, so its kernel looks each cell up.
pub fn scrambled_tree(states: u32, neighbours: u32) -> Result<Rule> {
    const NODES_IN_A_LEVEL: u32 = 12;
    let mut random = SmallRng::seed_from_u64(1);
    let mut text = format!(
        "@RULE Scrambled\n@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={}\n",
        neighbours * NODES_IN_A_LEVEL + 1
    );
    for node in 0..=neighbours * NODES_IN_A_LEVEL {
        let level = node / NODES_IN_A_LEVEL;
        let (first, choices) = level
            .checked_sub(1)
            .map_or((0, states), |below| (below * NODES_IN_A_LEVEL, NODES_IN_A_LEVEL));
        // Empty space takes the first branch of each level's first node, and stays empty.
        let mut branch = |state| match (node % NODES_IN_A_LEVEL, state) {
            (0, 0) => first,
            _ => first + random.random_range(0..choices),
        };
        let branches: Vec<String> = (0..states).map(|state| branch(state).to_string()).collect();
        text += &format!("{} {}\n", level + 1, branches.join(" "));
    }
    Rule::from_table(&text, 1, &Context::default())
}

/// A table whose diagram would be too large, so that it is run by its transitions. In each of its `lines` a cell takes
/// the state of a neighbour, which a diagram would have to remember for every image of the line at once.
pub fn intricate_table(states: u32, symmetries: &str, lines: usize) -> Result<Rule> {
    let mut random = SmallRng::seed_from_u64(1);
    let mut text =
        format!("@RULE Intricate\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:{symmetries}\n");
    let variable = |name: String, states: Vec<u32>| {
        let states: Vec<String> = states.iter().map(u32::to_string).collect();
        format!("var {name}={{{}}}\n", states.join(","))
    };
    for input in 0..9 {
        text += &variable(format!("any{input}"), (0..states).collect());
    }
    for line in 0..lines {
        let mut entries: Vec<String> = (0..9).map(|input| format!("any{input}")).collect();
        let copied = random.random_range(1..9);
        // The next neighbour must be in a few live states, so empty space stays empty.
        let few = (0..states / 4).map(|_| random.random_range(1..states));
        text += &variable(format!("few{line}"), few.collect());
        entries[1 + copied % 8] = format!("few{line}");
        if line % 2 == 1 {
            entries[0] = random.random_range(0..3).to_string();
        }
        text += &format!("{},any{copied}\n", entries.join(","));
    }
    Rule::from_table(&text, 1, &Context::default())
}

/// Every family, every kind of edge, and every variant that the adapter runs.
pub fn cases(gpu: &Gpu) -> Result<Vec<Case>> {
    use Edges::{Dead, Infinite, Torus};
    let case = |rule: &str, edges, width, height| {
        Ok::<_, Error>(Case::new(&Rule::built_in(rule)?, edges, Size::new(width, height)))
    };
    let edges = |name: &str| name.parse::<Edges>();
    let tree = |states, neighbours, edges, width, height| {
        let case = Case::new(
            &scrambled_tree(states, neighbours)?,
            edges,
            Size::new(width, height),
        );
        Ok::<_, Error>(Case {
            steps: vec![1, 9],
            ..case
        })
    };
    let intricate = intricate_table(40, "rotate4reflect", 2)?;
    let by_transitions = |edges, width, height| Case {
        steps: vec![1, 5],
        ..Case::new(&intricate, edges, Size::new(width, height))
    };
    let with = |kernel, from_table, case| Case {
        kernel: KernelChoice {
            kernel,
            from_table,
            ..Default::default()
        },
        ..case
    };
    let mut cases = Vec::new();
    let card_variant = |case: &Case| Tuning::for_card(gpu, &case.rule).variant;
    for is_for_cards in [false, true] {
        let tuned_with = |from_table, case| {
            let variant = if is_for_cards {
                card_variant(&case)
            } else {
                Variant::Strips
            };
            with(Kernel::Tuned(variant), from_table, case)
        };
        let tuned = [
            case("B3/S23", Torus, 256, 512)?,
            case("B3/S23", Torus, 259, 261)?,
            case("B3/S23", Torus, 3, 2)?,
            case("B3/S23", Dead, 201, 300)?,
            case("B3/S23", Infinite, 100, 100)?,
            Case {
                seams: true,
                ..case("B3/S23", Torus, 515, 700)?
            },
            case("B36/S23", Torus, 130, 70)?,
            case("B0134/S0268", Dead, 129, 257)?,
            case("B2-a/S12", Torus, 300, 40)?,
            case("B2/S345/C4", Infinite, 60, 60)?,
            case("B34/S234/C200", Dead, 90, 50)?,
            case("D3", Torus, 259, 261)?,
            case("D3", Dead, 128, 100)?,
            Case {
                seams: true,
                ..case("D3", Infinite, 100, 100)?
            },
            case("D4/B3/S23", Torus, 140, 60)?,
            case("Z5", Dead, 70, 60)?,
            case("Q8/B3/S234/N-NE-E-SE-S-SW-W-NW", Torus, 131, 50)?,
            case("Critters", Torus, 262, 258)?,
            case("B013/S0124/relative", edges("strip")?, 70, 37)?,
            case("WireWorld", Torus, 131, 50)?,
            tree(11, 8, Torus, 70, 40)?,
            by_transitions(Dead, 50, 40),
            case("LifeHistory", edges("tube-sides")?, 45, 60)?,
            case("D3", edges("klein+1")?, 262, 257)?,
        ];
        cases.extend(tuned.map(|case| tuned_with(false, case)));
        cases.push(tuned_with(true, case("D3", Torus, 128, 64)?));
    }
    // These use the same functions of a family, or the same kernel for seams, whichever the variant.
    let briefly = |case| Case {
        steps: vec![1, 6],
        ..case
    };
    cases.extend([
        case("B3/S23Super", Dead, 70, 50)?,
        case("B3/S23", edges("sphere")?, 259, 259)?,
        case("B3/S23", edges("cross-surface")?, 37, 21)?,
        case("B3/S23", edges("torus-sides+5")?, 256, 300)?,
        briefly(case("A4/B2/S123V", Dead, 70, 50)?),
        briefly(case("S4/B2/S234H", Infinite, 40, 30)?),
        briefly(case("JvN29", Torus, 70, 50)?),
        case("BBM", Dead, 131, 51)?,
        case("Critters", Infinite, 60, 50)?,
        briefly(case("B456/S34L", Torus, 132, 50)?),
        briefly(case("R3,C3,S20-48,B30-40,NL", Dead, 71, 51)?),
        briefly(case("R1,C2,S5-9,B7-8,NW323202323", Infinite, 60, 50)?),
        briefly(case("R3,C2,S70-150,B90-120,NG", Torus, 131, 50)?),
        briefly(case("Bosco", Torus, 259, 261)?),
        briefly(case("R3,C5,M1,S8..15,B9..14,NN", Infinite, 60, 50)?),
        briefly(case("R140,C0,M1,S30000..31000,B20000..30900,NC", Dead, 400, 300)?),
    ]);
    cases.push(Case {
        kernel: KernelChoice {
            gates: Some(gpu.profile.card_gate_set),
            ..Default::default()
        },
        ..briefly(case("R5,C0,M1,S24..48,B24..35,NC", Torus, 131, 40)?)
    });
    for case in [
        case("Bosco", Torus, 259, 261)?,
        case("R3,C0,M1,S9..20,B9..13,NC", Dead, 131, 40)?,
    ] {
        let steps = vec![1, 13];
        cases.push(with(
            Kernel::Tuned(Variant::Blocks),
            false,
            Case { steps, ..case },
        ));
    }
    // The two kinds of block differ only in how their lanes exchange cells, so the other one needs few cases.
    for case in [
        case("B3/S23", Torus, 259, 261)?,
        case("B2-a/S12", Infinite, 60, 60)?,
        case("D3", Dead, 128, 100)?,
    ] {
        let other = match card_variant(&case) {
            Variant::Blocks => Variant::Shuffle,
            _ => Variant::Blocks,
        };
        cases.extend(
            other
                .runs_on(gpu)
                .then(|| with(Kernel::Tuned(other), false, case)),
        );
    }
    // Those grids are so small that they get the smallest blocks. These get the ones that a large grid does.
    let large = [
        case("B3/S23", Torus, 1152, 600)?,
        Case {
            seams: true,
            ..case("B3/S23", Dead, 707, 523)?
        },
        case("B3/S23", Infinite, 600, 40)?,
        case("B2-a/S12", Torus, 384, 90)?,
        case("B2/S345/C4", Torus, 384, 90)?,
        case("D3", Torus, 384, 290)?,
    ];
    for case in large {
        let tuning = Tuning::for_variant(gpu, &case.rule, card_variant(&case));
        cases.push(Case {
            kernel: KernelChoice::exactly(tuning),
            steps: vec![1, 49],
            ..case
        });
    }
    for (rule, edges) in [
        ("B3/S23", Torus),
        ("B2-a/S12/C3", Dead),
        ("D3", Torus),
        ("D8", Dead),
    ] {
        cases.push(with(Kernel::Naive, false, case(rule, edges, 67, 45)?));
    }
    for rule in ["XOR-1L", "XOR-1R", "XOR-2L", "XOR-2R", "W30"] {
        cases.extend([case(rule, Torus, 249, 1)?, case(rule, Torus, 140_001, 1)?]);
    }
    cases.extend([case("W90", Dead, 249, 1)?, case("W105", Dead, 140_001, 1)?]);
    for rule in [
        "B3/S23",
        "B36/S23",
        "B2-a/S12/C3",
        "D3",
        "Z5",
        "Q8",
        "WireWorld",
        "Bosco",
    ] {
        cases.push(Case {
            searches: true,
            ..case(rule, Infinite, 21, 18)?
        });
    }
    cases.push(Case {
        searches: true,
        ..by_transitions(Infinite, 9, 8)
    });
    cases.push(Case {
        hashlife_memory: Some(100_000_000),
        ..by_transitions(Infinite, 30, 20)
    });
    for rule in ["B3/S23", "D3"] {
        cases.push(Case {
            counts_objects: true,
            ..case(rule, Infinite, 5, 4)?
        });
    }
    // The small limit makes it collect garbage in the middle of a jump.
    for (rule, bytes) in [
        ("B3/S23", 100_000_000),
        ("B3/S23", 40_000),
        ("B013/S0124", 40_000),
        ("B2-a/S12", 100_000_000),
        ("B2/S345/C4", 100_000_000),
        ("D3", 100_000),
        ("Q8/B2/S23V", 100_000_000),
        ("JvN29", 100_000_000),
        ("WireWorld", 100_000_000),
        ("LifeHistory", 100_000_000),
    ] {
        cases.push(Case {
            hashlife_memory: Some(bytes),
            steps: vec![1, 64, 37],
            ..case(rule, Infinite, 90, 70)?
        });
    }
    let drawn = [
        case("B3/S23", Torus, 300, 520)?,
        Case {
            seams: true,
            ..case("D3", Infinite, 150, 100)?
        },
        // Its tiles take several layers of the textures.
        case("D3", Dead, 1030, 520)?,
        case("B2o/S2m34H", Dead, 150, 100)?,
        case("B456/S34L", Dead, 150, 100)?,
        case("Z2xD3", Dead, 150, 100)?,
        case("XOR-1L", Torus, 249, 1)?,
        case("W110", Torus, 1100, 1)?,
    ];
    cases.extend(drawn.map(|case| Case { draws: true, ..case }));
    // These have two states, a few and many. Their step kernels are among those above.
    let sampled = [
        case("B3/S23", Torus, 259, 261)?,
        case("B34/S234/C200", Dead, 90, 50)?,
        Case {
            seams: true,
            ..case("D3", Infinite, 100, 100)?
        },
        case("XOR-1L", Torus, 249, 1)?,
        case("W30", Torus, 140_001, 1)?,
    ];
    cases.extend(sampled.map(|case| Case {
        samples: true,
        steps: Vec::new(),
        ..case
    }));
    cases.extend(batch_cases()?);
    Ok(cases)
}
