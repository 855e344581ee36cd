//! A table's neighbourhoods, and the images of a transition under the symmetries that each can declare.

use crate::error::{Error, Result};

pub struct Neighbourhood {
    name: &'static str,
    /// The places that a transition lists: the cell, and then its neighbours going round.
    pub inputs: &'static [u8],
    symmetries: &'static [&'static str],
}

static NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "Moore",
        inputs: &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &[
            "none",
            "rotate4",
            "rotate8",
            "rotate4reflect",
            "rotate8reflect",
            "reflect_horizontal",
            "permute",
        ],
    },
    Neighbourhood {
        name: "vonNeumann",
        inputs: &[4, 1, 5, 7, 3],
        symmetries: &[
            "none",
            "rotate4",
            "rotate4reflect",
            "reflect_horizontal",
            "permute",
        ],
    },
    Neighbourhood {
        name: "hexagonal",
        inputs: &[4, 1, 5, 8, 7, 3, 0],
        symmetries: &[
            "none",
            "rotate2",
            "rotate3",
            "rotate6",
            "rotate6reflect",
            "permute",
        ],
    },
    Neighbourhood {
        name: "oneDimensional",
        inputs: &[4, 3, 5],
        symmetries: &["none", "reflect", "permute"],
    },
];

pub enum Images {
    /// Each says, for every neighbour, which of the transition's it takes.
    Listed(Vec<Vec<usize>>),
    EveryOrder,
}

impl Neighbourhood {
    pub fn named(name: &str) -> Result<&'static Self> {
        NEIGHBOURHOODS.iter().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::input(format!(
                "the neighborhood `{name:.40}` is not one of Moore, vonNeumann, hexagonal and oneDimensional"
            ))
        })
    }

    pub fn images(&self, symmetry: &str) -> Result<Images> {
        let Some(&symmetry) = self
            .symmetries
            .iter()
            .find(|known| known.eq_ignore_ascii_case(symmetry))
        else {
            return Err(Error::input(format!(
                "the symmetries of {} are {}, not `{symmetry:.40}`",
                self.name,
                self.symmetries.join(", ")
            )));
        };
        // With two neighbours, a reflection is the only other order.
        if ["permute", "reflect"].contains(&symmetry) {
            return Ok(Images::EveryOrder);
        }
        let count = self.inputs.len() - 1;
        let turns = symmetry.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(1) as usize;
        let mut images = Vec::new();
        for start in (0..count).step_by(count / turns) {
            images.push((0..count).map(|index| (start + index) % count).collect());
            if symmetry.contains("reflect") {
                images.push((0..count).map(|index| (start + count - index) % count).collect());
            }
        }
        Ok(Images::Listed(images))
    }
}

impl Images {
    pub fn include(&self, image: &[usize]) -> bool {
        match self {
            Self::Listed(images) => images.iter().any(|listed| listed == image),
            Self::EveryOrder => true,
        }
    }

    /// Calls `take` with each image of the neighbours.
    pub fn for_each(&self, neighbours: &[u16], mut take: impl FnMut(&[u16]) -> Result<()>) -> Result<()> {
        let mut image = neighbours.to_vec();
        let Self::Listed(orders) = self else {
            image.sort_unstable();
            take(&image)?;
            while next_order(&mut image) {
                take(&image)?;
            }
            return Ok(());
        };
        orders.iter().try_for_each(|order| {
            image
                .iter_mut()
                .zip(order)
                .for_each(|(item, &from)| *item = neighbours[from]);
            take(&image)
        })
    }
}

/// Steps to the next order as a dictionary sorts them, so that equal items give no repeats. False after the last.
fn next_order(items: &mut [u16]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        return false;
    };
    items[pivot + 1..].reverse();
    let larger = pivot + 1 + items[pivot + 1..].partition_point(|&item| item <= items[pivot]);
    items.swap(pivot, larger);
    true
}
