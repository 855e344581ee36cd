//! How fast generations come while cells are watched.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use web_time::Instant;

use crate::analysis::ring::parse_generation;
use crate::error::{Error, Result};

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
        let in_digits = parse_generation(text).map(|count| count.to_string());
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
    let step = parse_generation(text).ok();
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
