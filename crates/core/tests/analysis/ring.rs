use std::collections::HashMap;
use std::time::{Duration, Instant};

use dihedra_core::analysis::ring::{Period, jump, jump_elementary, parse_generation, period};
use dihedra_core::engine::Engine;
use dihedra_core::grid::{Patch, Size, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::{RingRule, Rule, XorRule};
use num_bigint::{BigInt, BigUint};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// No test that uses this comes near it.
const AMPLE: Duration = Duration::from_secs(300);
const PERIOD_OF_249: &str = "252406723539769189940470967141728550053717827861540678334409587853847991";

fn ring(n: u64, mut word: impl FnMut() -> u128) -> Patch {
    Patch::from_words(
        Size::new(n, 1).centred(),
        1,
        (0..n.div_ceil(128)).map(|_| word()).collect(),
    )
}

fn ones(n: u64) -> Patch {
    ring(n, || u128::MAX)
}

fn stepped(rule: RingRule, bits: &Patch, generations: u64) -> Patch {
    let mut engine = Reference::new(&Rule::Ring(rule), Space::Torus(bits.area().size())).unwrap();
    engine.write(std::slice::from_ref(bits)).unwrap();
    engine.step(generations).unwrap();
    engine.read(&[bits.area()]).unwrap().remove(0)
}

fn brute_force(rule: RingRule, bits: &Patch) -> Period {
    let mut seen = HashMap::new();
    let mut now = bits.clone();
    for generation in 0_u64.. {
        if let Some(transient) = seen.insert(now.words().to_vec(), generation) {
            return Period::Exact {
                transient,
                period: (generation - transient).into(),
            };
        }
        now = stepped(rule, &now, 1);
    }
    unreachable!("a finite ring repeats")
}

fn exact(n: u64) -> BigUint {
    match period(RingRule::Xor(XorRule::OneLeft), &ones(n), true, AMPLE) {
        Period::Exact { transient: 0, period } => period,
        other => panic!("size {n}: {other}"),
    }
}

#[test]
fn jumps_match_the_reference_both_ways() {
    let mut random = StdRng::seed_from_u64(1);
    for n in [2, 3, 5, 63, 64, 65, 127, 128, 129, 249, 1000, 2049, 4500] {
        for (rule, generations) in XorRule::ALL
            .into_iter()
            .flat_map(|rule| [0, 1, 7, 1500].map(|g| (rule, g)))
        {
            let start = ring(n, || random.random());
            let end = stepped(RingRule::Xor(rule), &start, generations);
            let by = BigInt::from(generations);
            assert_eq!(jump(rule, &start, &by, None).unwrap(), end, "{rule:?} {n} +{by}");
            assert_eq!(
                jump(rule, &end, &-by, None).unwrap(),
                start,
                "{rule:?} {n} -{generations}"
            );
        }
    }
}

#[test]
fn huge_jumps_add_up() {
    let mut random = StdRng::seed_from_u64(2);
    let far = BigInt::from(10).pow(100);
    for (rule, n) in XorRule::ALL.into_iter().zip([249, 4097, 20_001, 70_000]) {
        let start = ring(n, || random.random());
        let there = jump(rule, &start, &far, None).unwrap();
        assert_ne!(there, start);
        assert_eq!(
            jump(rule, &there, &(3 - &far), None).unwrap(),
            stepped(RingRule::Xor(rule), &start, 3)
        );
    }
}

#[test]
fn a_single_cell_clears_and_cannot_go_back() {
    assert!(
        jump(XorRule::TwoLeft, &ones(1), &5.into(), None)
            .unwrap()
            .is_dead()
    );
    let error = jump(XorRule::TwoLeft, &ones(1), &(-1).into(), None).unwrap_err();
    assert!(error.to_string().contains("cannot go back"), "{error}");
}

#[test]
fn jumps_that_cannot_finish_say_so() {
    let far = BigInt::from(10).pow(100);
    let late = jump(XorRule::OneLeft, &ones(249), &far, Some(Instant::now())).unwrap_err();
    assert!(late.to_string().contains("out of time"), "{late}");
    let vast = jump(
        XorRule::OneLeft,
        &ones(1 << 24),
        &(BigInt::from(1) << 1_000_000),
        None,
    )
    .unwrap_err();
    assert!(vast.to_string().contains("too far"), "{vast}");

    let mut random = StdRng::seed_from_u64(3);
    let chaos = ring(249, || random.random());
    let error = jump_elementary(30, &chaos, true, &far, Duration::ZERO).unwrap_err();
    assert!(
        error.to_string().contains("no state repeats in the first"),
        "{error}"
    );
    assert!(jump_elementary(30, &chaos, true, &(-1).into(), AMPLE).is_err());
}

#[test]
fn elementary_jumps_match_the_reference_and_use_cycles() {
    let mut random = StdRng::seed_from_u64(4);
    for number in 0..=255 {
        for (n, generations) in [(1, 3), (2, 5), (9, 700), (64, 9), (65, 9), (200, 40)] {
            let start = ring(n, || random.random());
            let end = stepped(RingRule::Elementary(number), &start, generations);
            assert_eq!(
                jump_elementary(number, &start, true, &generations.into(), AMPLE).unwrap(),
                end,
                "W{number}"
            );
        }
    }
    // W15 turns and inverts the ring, so it is back every 14 generations, and 10^100 is 4 modulo 14.
    let start = ring(7, || 0b1011);
    let far = BigInt::from(10).pow(100);
    assert_eq!(
        jump_elementary(15, &start, true, &far, AMPLE).unwrap(),
        stepped(RingRule::Elementary(15), &start, 4)
    );
}

#[test]
fn periods_match_brute_force() {
    let mut random = StdRng::seed_from_u64(5);
    let every_small = (1..=8).flat_map(|n| (0..1 << n).map(move |bits| ring(n, || bits)));
    let some_larger: Vec<Patch> = (9..=14)
        .chain([16, 17, 32, 33])
        .map(|n| ring(n, || random.random()))
        .collect();
    for bits in every_small.chain(some_larger) {
        for rule in XorRule::ALL.map(RingRule::Xor) {
            assert_eq!(
                period(rule, &bits, true, AMPLE),
                brute_force(rule, &bits),
                "{rule:?} {bits:?}"
            );
        }
    }
    for (number, n) in (0..=255).flat_map(|number| [1, 6, 11].map(|n| (number, n))) {
        let rule = RingRule::Elementary(number);
        let bits = ring(n, || random.random());
        assert_eq!(
            period(rule, &bits, true, AMPLE),
            brute_force(rule, &bits),
            "{rule:?} {bits:?}"
        );
    }
}

#[test]
fn additive_rules_have_exact_periods_beyond_stepping() {
    let mut random = StdRng::seed_from_u64(6);
    for number in [0, 60, 90, 102, 150, 170, 204, 240] {
        for n in (1..=18).chain([20, 24, 32, 48, 64, 96, 128]) {
            let rule = RingRule::Elementary(number);
            let bits = ring(n, || random.random());
            assert_eq!(
                period(rule, &bits, true, AMPLE),
                brute_force(rule, &bits),
                "{rule:?} {bits:?}"
            );
        }
    }
    let mut bits = ring(249, || 0);
    bits.set(bits.area().corner(), 1);
    let Period::Exact {
        transient: 1,
        period: found,
    } = period(RingRule::Elementary(60), &bits, true, AMPLE)
    else {
        panic!("an odd population takes one generation to join the cycle")
    };
    let later = jump_elementary(60, &bits, true, &(&found + 1_u8).into(), AMPLE).unwrap();
    assert!(found.bits() > 40, "{found}");
    assert_eq!(later, stepped(RingRule::Elementary(60), &bits, 1));
}

#[test]
fn generations_are_read_in_full_or_as_powers() {
    for (text, value) in [
        ("0", 0),
        ("1_000", 1000),
        ("-12", -12),
        ("2^10", 1024),
        ("-3e4", -30_000),
        ("1.5e3", 1500),
        ("2.50E+01", 25),
        ("1,000,000", 1_000_000),
        ("1_000_000", 1_000_000),
    ] {
        assert_eq!(parse_generation(text).unwrap(), value.into());
    }
    for text in [
        "",
        "-",
        "--1",
        "1.5",
        "1.25e1",
        "1.0_0e1",
        "1e-3",
        "1,5",
        "1e",
        "2^-1",
        "ten",
        "10^9999999",
        "2^99999999999",
        &"9".repeat(200_000),
    ] {
        assert!(parse_generation(text).is_err(), "{text}");
    }
}

#[test]
fn known_periods_from_all_ones() {
    for (n, known) in [
        (10, 889),
        (12, 1085),
        (15, 32767),
        (18, 253_921),
        (65, 4161),
        (1 << 16, u32::MAX),
    ] {
        assert_eq!(exact(n), known.into(), "size {n}");
    }
    assert_eq!(exact(249).to_string(), PERIOD_OF_249);
}

#[test]
fn a_ring_is_back_after_its_period_and_no_small_fraction_of_it() {
    for n in 19..=130 {
        let whole = BigInt::from(exact(n));
        let is_back = |after: &BigInt| jump(XorRule::OneLeft, &ones(n), after, None).unwrap() == ones(n);
        assert!(is_back(&whole), "size {n}");
        for divisor in (2..2000).filter(|divisor| &whole % divisor == BigInt::ZERO) {
            assert!(!is_back(&(&whole / divisor)), "size {n}, divisor {divisor}");
        }
    }
}

#[test]
fn bits_that_excite_one_factor_have_its_short_period() {
    // x^2 + x + 1 divides the trinomial of every size that is 2 modulo 3, and gives this pattern.
    let mut bits = ones(251);
    bits.area().points().step_by(3).for_each(|at| bits.set(at, 0));
    for rule in XorRule::ALL.map(RingRule::Xor) {
        assert_eq!(
            period(rule, &bits, true, AMPLE),
            Period::Exact {
                transient: 0,
                period: 3_u8.into()
            }
        );
        assert_eq!(stepped(rule, &bits, 3), bits);
    }
}

#[test]
fn out_of_time_the_answer_claims_only_what_is_true() {
    let rule = RingRule::Xor(XorRule::OneLeft);
    let truth = exact(249);
    assert!(
        period(rule, &ones(249), true, Duration::ZERO)
            .to_string()
            .contains("not known")
    );
    // Wherever in the work each budget runs out, the claim must hold.
    for budget in (0..16).map(|doubling| Duration::from_micros(4 << doubling)) {
        match period(rule, &ones(249), true, budget) {
            Period::Exact { period, .. } => assert_eq!(period, truth),
            Period::Partial {
                transient: 0,
                multiple_of,
                divides,
            } => {
                assert_eq!(&truth % multiple_of, BigUint::ZERO);
                assert!(divides.is_none_or(|multiple| multiple % &truth == BigUint::ZERO));
            }
            other => panic!("{other}"),
        }
    }
    let rule = RingRule::Elementary(30);
    let bits = ring(23, || 1);
    let Period::NoRepeat { generations } = period(rule, &bits, true, Duration::ZERO) else {
        panic!()
    };
    let Period::Exact { transient, period } = brute_force(rule, &bits) else {
        panic!()
    };
    assert!(generations > 0 && period + transient > generations.into());
}
