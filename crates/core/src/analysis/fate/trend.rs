//! A population that changes by the same amount every period.

/// A shorter run of populations is too often regular by chance.
pub const SHORTEST_SERIES: u64 = 128;

pub struct Trend {
    /// The generation of the first of `populations`.
    start: u64,
    /// Two periods.
    populations: Vec<u64>,
}

impl Trend {
    /// The trend of least period that fits the whole series at least three times. It ends at generation `last`.
    pub fn of(series: &[u64], last: u64) -> Option<Self> {
        let fits = |&period: &usize| {
            let mut triples = series.iter().zip(&series[period..]).zip(&series[2 * period..]);
            triples.all(|((first, second), third)| first + third == 2 * second)
        };
        let period = (1..=series.len() / 3).find(fits)?;
        (series.len() as u64 >= SHORTEST_SERIES).then(|| Self {
            start: last + 1 - 2 * period as u64,
            populations: series[series.len() - 2 * period..].to_vec(),
        })
    }

    pub fn period(&self) -> u64 {
        self.populations.len() as u64 / 2
    }

    /// The fewest cells that a period adds. The gain differs between phases if the new objects' population oscillates.
    pub fn least_gain(&self) -> u64 {
        let (before, after) = self.populations.split_at(self.populations.len() / 2);
        let gains = before
            .iter()
            .zip(after)
            .map(|(before, after)| after.saturating_sub(*before));
        gains.min().unwrap_or(0)
    }

    pub fn is_level(&self) -> bool {
        let (before, after) = self.populations.split_at(self.populations.len() / 2);
        before == after
    }

    /// The population in a later generation, if a rising trend goes on.
    pub fn population_in(&self, generation: u64) -> u64 {
        let (periods, phase) = (
            (generation - self.start) / self.period(),
            (generation - self.start) % self.period(),
        );
        let [before, after] = [phase, phase + self.period()].map(|index| self.populations[index as usize]);
        before + periods * (after - before)
    }
}
