//! How the time is shared between the generations and the frames.

use std::collections::VecDeque;
use std::time::Duration;

pub use dihedra_core::view::{GenerationClock, JUMPS_A_SECOND, Speed, parse_step};
use web_time::Instant;

/// Spaces the frames. While the simulation is short of time they take about a tenth of it, but never
/// come so seldom that keys feel slow, or that the run looks stuck.
pub struct FrameClock {
    pub refresh: Duration,
    last: Option<Instant>,
    cost: Duration,
}

impl FrameClock {
    const LONGEST_TO_ANSWER: Duration = Duration::from_millis(50);
    const DEAREST_COUNTED: Duration = Duration::from_millis(100);

    pub fn new() -> Self {
        Self {
            refresh: Duration::from_micros(16_667),
            last: None,
            cost: Duration::ZERO,
        }
    }

    /// `is_answer` if the frame shows what the user did, and not only that the run went on.
    pub fn next_frame(&self, short_of_time: bool, is_answer: bool) -> Instant {
        let interval = match (short_of_time, is_answer) {
            (false, _) => Duration::ZERO,
            (true, false) => self.cost * 10,
            (true, true) => (self.cost * 10).min(Self::LONGEST_TO_ANSWER),
        };
        self.last
            .map_or_else(Instant::now, |last| last + interval.max(self.refresh))
    }

    pub fn drew(&mut self, began: Instant, cost: Duration) {
        // One slow frame, such as one that compiles a shader, should not hold up the next ones.
        self.cost = (self.cost * 3 + cost.min(Self::DEAREST_COUNTED)) / 4;
        self.last = Some(began);
    }
}

impl Default for FrameClock {
    fn default() -> Self {
        Self::new()
    }
}

/// How long the worker steps before it looks for requests. Short turns answer quickly, and long ones waste less. A turn
/// is an eighth of the time between the window's requests.
#[derive(Default)]
pub struct TurnClock {
    last_request: Option<Instant>,
    between_requests: Duration,
}

impl TurnClock {
    pub const SHORTEST: Duration = Duration::from_millis(4);
    const LONGEST: Duration = Duration::from_millis(40);

    pub fn note_request(&mut self, now: Instant) {
        self.between_requests = self
            .last_request
            .replace(now)
            .map_or(Duration::ZERO, |last| now - last);
    }

    pub fn turn(&self, now: Instant) -> Duration {
        let since_request = self.last_request.map_or(Duration::ZERO, |last| now - last);
        (self.between_requests.max(since_request) / 8).clamp(Self::SHORTEST, Self::LONGEST)
    }
}

/// How fast a count has grown over the last second or so.
#[derive(Default)]
pub struct Meter(VecDeque<(Instant, u64)>);

impl Meter {
    pub fn note(&mut self, now: Instant, count: u64) {
        if self.0.back().is_some_and(|&(_, last)| count < last) {
            self.0.clear();
        }
        if self.0.back().is_none_or(|&(_, last)| count != last) {
            self.0.push_back((now, count));
        }
        while self.0.len() > 2 && now - self.0[0].0 > Duration::from_secs(1) {
            self.0.pop_front();
        }
    }

    pub fn per_second(&self) -> f64 {
        match (self.0.front(), self.0.back()) {
            (Some(first), Some(last)) if last.0 > first.0 => {
                (last.1 - first.1) as f64 / (last.0 - first.0).as_secs_f64()
            }
            _ => 0.0,
        }
    }
}
