//! How fast generations come, and how the time is shared between them and the frames.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use dihedra_core::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// Generations a second, from 1 to [`Speed::FASTEST`].
    PerSecond(f64),
    /// All that the GPU can do.
    Unlimited,
    /// Generations a frame, up to 2^63.
    Jumps(u64),
}

impl Speed {
    pub const FASTEST: f64 = 1e6;

    /// With no limit, HashLife could reach generation 2^64 between two frames. So an unlimited speed means jumps of
    /// this size there.
    pub const UNLIMITED_JUMPS: u64 = 1 << 20;

    /// Anything above [`Self::FASTEST`] is unlimited.
    pub fn of(per_second: f64) -> Self {
        if per_second > Self::FASTEST {
            Self::Unlimited
        } else {
            Self::PerSecond(per_second.max(1.0))
        }
    }

    pub fn times(self, factor: f64) -> Self {
        match self {
            Self::PerSecond(speed) => Self::of((speed * factor).round()),
            Self::Unlimited | Self::Jumps(_) => Self::of(Self::FASTEST * factor),
        }
    }

    /// Twice as fast. It goes past unlimited only if the cells `can_jump`.
    pub fn faster(self, can_jump: bool) -> Self {
        match self {
            Self::Unlimited if can_jump => Self::Jumps(2 * Self::UNLIMITED_JUMPS),
            Self::Jumps(step) => Self::Jumps(step.checked_mul(2).unwrap_or(step)),
            _ => self.times(2.0),
        }
    }

    pub fn slower(self) -> Self {
        match self {
            Self::Jumps(step) if step == 2 * Self::UNLIMITED_JUMPS => Self::Unlimited,
            Self::Jumps(step) if step as f64 * JUMPS_A_SECOND <= Self::FASTEST => {
                Self::of(step as f64 * JUMPS_A_SECOND / 2.0)
            }
            Self::Jumps(step) => Self::Jumps(step / 2),
            _ => self.times(0.5),
        }
    }

    pub fn per_second(self) -> f64 {
        if let Self::PerSecond(speed) = self {
            speed
        } else {
            f64::INFINITY
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(speed) => write!(f, "{speed}"),
            Self::Unlimited => f.write_str("max"),
            Self::Jumps(step) if step.is_power_of_two() && *step > 1024 => {
                write!(f, "step 2^{}", step.ilog2())
            }
            Self::Jumps(step) => write!(f, "step {step}"),
        }
    }
}

impl FromStr for Speed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(step) = text.trim().strip_prefix("step") {
            return parse_step(step.trim()).map(Self::Jumps);
        }
        let in_digits = dihedra_core::analysis::ring::parse_generation(text).map(|count| count.to_string());
        match text
            .trim()
            .parse::<f64>()
            .or_else(|_| in_digits.unwrap_or_default().parse())
        {
            Ok(speed) if speed >= 1.0 => Ok(Self::of(speed)),
            _ if text.trim().eq_ignore_ascii_case("max") => Ok(Self::Unlimited),
            _ => Err(Error::input(
                "a speed is generations a second, from 1 up; or max; or generations a frame, like step 64",
            )),
        }
    }
}

/// Digits, or a power such as `2^30`.
pub fn parse_step(text: &str) -> Result<u64> {
    let step = dihedra_core::analysis::ring::parse_generation(text).ok();
    let step = step
        .and_then(|step| step.try_into().ok())
        .filter(|step| (1..=1 << 63).contains(step));
    step.ok_or_else(|| Error::input("a step is from 1 to 2^63 generations"))
}

pub const JUMPS_A_SECOND: f64 = 60.0;
const BETWEEN_JUMPS: Duration = Duration::from_micros(1_000_000 / JUMPS_A_SECOND as u64 + 1);

/// Turns the passing of time into generations that are due.
pub struct GenerationClock {
    last: Instant,
    /// The position that is due, and the fraction of a generation that has built up since.
    due: u64,
    fraction: f64,
}

impl GenerationClock {
    pub fn starting(position: u64, now: Instant) -> Self {
        Self {
            last: now,
            due: position,
            fraction: 0.0,
        }
    }

    /// The position to have reached by `now`. An engine that falls behind by more than a fifth of a second, or
    /// two strides, is not made to catch up.
    pub fn due(&mut self, now: Instant, speed: Speed, position: u64, stride: u64) -> u64 {
        let speed = match speed {
            Speed::PerSecond(speed) => speed,
            Speed::Unlimited => return position.saturating_add(Speed::UNLIMITED_JUMPS),
            Speed::Jumps(step) => {
                let next = position.saturating_add(step);
                if self.due <= position && now >= self.last + BETWEEN_JUMPS {
                    self.due = next;
                    self.last = now;
                }
                self.due = self.due.min(next);
                return self.due;
            }
        };
        let owed = self.fraction + speed * now.saturating_duration_since(self.last).as_secs_f64();
        let backlog = ((speed / 5.0) as u64).max(2 * stride);
        self.due = self
            .due
            .max(position)
            .saturating_add(owed as u64)
            .min(position.saturating_add(backlog));
        self.last = now;
        self.fraction = owed.fract();
        self.due
    }

    /// When the next generation falls due.
    pub fn next(&self, speed: Speed) -> Instant {
        match speed {
            Speed::Jumps(_) => self.last + BETWEEN_JUMPS,
            _ => self.last + Duration::from_secs_f64((1.0 - self.fraction) / speed.per_second()),
        }
    }
}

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
