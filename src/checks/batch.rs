//! A batch on the GPU beside one on the reference.

use std::fmt;

use dihedra_core::grid::{Edges, Size, Space};
use dihedra_core::rule::Rule;

use super::case::Case;
use super::cases::scrambled_tree;
use crate::gpu::{Gpu, Kernel, KernelChoice};
use crate::{Backend, Batch, Error, Randomness, Result};

/// What a [`Case`] adds for a batch of its boards.
#[derive(Clone, Debug, Default)]
pub struct BatchCase {
    pub boards: usize,
    /// The boards take these and the case's own rule in turn.
    pub other_rules: Vec<Rule>,
    pub randomness: Randomness,
    /// Ends by looking for cycles within this limit.
    pub limit: Option<u64>,
    /// The bytes that it may take on the GPU.
    pub memory: Option<u64>,
}

impl fmt::Display for BatchCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "as a batch of {}", self.boards)?;
        let extras = [
            (!self.other_rules.is_empty(), "among other rules"),
            (!self.randomness.is_none(), "with chance"),
            (self.limit.is_some(), "with periods"),
            (self.memory.is_some(), "in pieces"),
        ];
        let mut extras = extras.iter().filter(|(applies, _)| *applies);
        extras.try_for_each(|(_, extra)| write!(f, ", {extra}"))
    }
}

/// Fails at the first item that differs. Each board has `length` of them.
fn compare<T: PartialEq + fmt::Debug>(
    what: &str,
    length: usize,
    [found, expected]: [Result<Vec<T>>; 2],
) -> Result<()> {
    let (found, expected) = (found?, expected?);
    match (0..expected.len()).find(|&index| found.get(index) != expected.get(index)) {
        None => Ok(()),
        Some(index) => Err(Error::failed(format!(
            "{what} {} of board {} is {:?} where the reference has {:?}",
            index % length,
            index / length,
            found.get(index),
            expected[index]
        ))),
    }
}

fn compare_batches(both: &mut [Batch; 2], size: Size) -> Result<()> {
    let generations = both.each_ref().map(|batch| Ok(vec![batch.generation()]));
    compare("generation", 1, generations)?;
    compare("cell", size.cells() as usize, both.each_mut().map(Batch::cells))
        .and_then(|()| compare("population", 1, both.each_mut().map(Batch::populations)))
        .and_then(|()| compare("count of changes", 1, both.each_mut().map(Batch::changes)))
        .map_err(|error| error.at(format_args!("at generation {}", both[1].generation())))
}

impl BatchCase {
    pub fn run(&self, gpu: &Gpu, case: &Case) -> Result<()> {
        let mut gpu = gpu.clone();
        gpu.capacity.memory = self.memory;
        let rules = [&case.rule].into_iter().chain(&self.other_rules).cycle();
        let count = if self.other_rules.is_empty() {
            1
        } else {
            self.boards
        };
        let rules: Vec<crate::Rule> = rules.take(count).map(|rule| rule.clone().into()).collect();
        let space = Space::new(case.edges, case.size).into();
        let backends = [Backend::on(&gpu, case.kernel), Backend::reference()];
        let soups = |backend: &Backend| backend.soups(&rules, space, self.boards, case.seed, None);
        let mut both = [soups(&backends[0])?, soups(&backends[1])?];
        compare_batches(&mut both, case.size)?;

        // A soup lacks the dying states and the marks, which noise brings in.
        let stirring = Randomness {
            noise: 0.1,
            ..Randomness::default()
        };
        if both[1].set_randomness(stirring).is_ok() {
            both[1].step(1)?;
        }
        let cells = both[1].cells()?;
        let batch = |backend: &Backend| {
            let mut batch = backend.batch(&rules, space, &cells)?;
            batch.set_randomness(self.randomness).map(|()| batch)
        };
        let mut both = [batch(&backends[0])?, batch(&backends[1])?];
        for &generations in &case.steps {
            both.iter_mut().try_for_each(|batch| batch.step(generations))?;
            compare_batches(&mut both, case.size)?;
        }
        let Some(limit) = self.limit else { return Ok(()) };
        compare(
            "cycle",
            1,
            both.each_mut().map(|batch| batch.run_until_periodic(limit)),
        )?;
        compare_batches(&mut both, case.size)
    }
}

/// Each way to divide a board among lanes, each family, and each kind of rule as data.
pub fn batch_cases() -> Result<Vec<Case>> {
    use Edges::{Dead, Torus};
    let case = |rules: &str, edges, width, height, batch: BatchCase| {
        let mut rules = rules.split(' ').map(Rule::built_in).collect::<Result<Vec<_>>>()?;
        let case = Case::new(&rules.remove(0), edges, Size::new(width, height));
        Ok::<_, Error>(Case {
            batch: Some(BatchCase {
                other_rules: rules,
                ..batch
            }),
            steps: vec![1, 18],
            ..case
        })
    };
    let boards = |boards| BatchCase {
        boards,
        ..BatchCase::default()
    };
    let by_chance = |noise, update_share| BatchCase {
        randomness: Randomness {
            noise,
            update_share,
            seed: 5 << 32 | 7,
        },
        ..boards(5)
    };
    let watched = |count, limit| BatchCase {
        limit: Some(limit),
        ..boards(count)
    };
    let mut cases = vec![
        case("B3/S23", Torus, 32, 32, boards(70))?,
        case("B3/S23", Dead, 45, 37, boards(3))?,
        case("B3/S23", Torus, 3001, 5, boards(2))?,
        case(
            "B3/S23 B36/S23 B0134/S0268 B2/S/C3 B34/S234/C20",
            Torus,
            17,
            9,
            boards(40),
        )?,
        case("B2-a/S12 B3/S2-i34q", Dead, 20, 7, boards(9))?,
        case("W30 W110 W45", Torus, 70, 1, boards(9))?,
        case("D3 D3/B3/S23", Torus, 33, 6, by_chance(0.03, 0.7))?,
        case("B3/S23", Dead, 19, 11, by_chance(0.01, 0.5))?,
        case("Q8/B2/S123V/N-E-S-W", Dead, 33, 6, boards(4))?,
        case("Critters", Torus, 34, 10, boards(4))?,
        case("LifeHistory", Torus, 12, 9, boards(4))?,
        Case {
            rule: scrambled_tree(11, 8)?,
            ..case("WireWorld", Dead, 9, 8, boards(4))?
        },
        case("B3/S23", Torus, 9, 7, watched(50, 40))?,
    ];
    let for_cards = [
        case("B3/S23", Torus, 45, 37, boards(70))?,
        case("D3", Dead, 300, 330, boards(1))?,
        case("BBM", Torus, 600, 530, boards(1))?,
        case(
            "B3/S23 B36/S23",
            Dead,
            7,
            9,
            BatchCase {
                memory: Some(4000),
                ..watched(50, 300)
            },
        )?,
    ];
    cases.extend(for_cards.map(|case| Case {
        kernel: KernelChoice {
            kernel: Kernel::Gpu,
            ..KernelChoice::default()
        },
        ..case
    }));
    Ok(cases)
}
