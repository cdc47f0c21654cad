//! How fast to run, and how many generations that makes in the next frame.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::{Duration, Instant};

/// A little under a sixtieth of a second, so that sixty fit even if waking is late.
pub(crate) const FRAME: Duration = Duration::from_micros(16_000);
/// The speeds that the keys step through, in generations a second.
const LADDER: [u32; 15] = [1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 4000, 16_000, 64_000, 256_000];
/// A settled pattern could skip any number of generations in no time, which would only fill the status line.
const MOST_PER_FRAME: u64 = 1 << 20;

/// How fast a pattern runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// This many generations a second, if the engine keeps up.
    PerSecond(NonZeroU32),
    /// As fast as the engine goes.
    Fastest,
}

impl Speed {
    /// This many generations a second, and at least one.
    pub fn per_second(generations: u32) -> Self {
        Self::PerSecond(NonZeroU32::new(generations).unwrap_or(NonZeroU32::MIN))
    }

    pub(crate) fn faster(self) -> Self {
        LADDER.into_iter().find(|&rung| rung > self.rate()).map_or(Self::Fastest, Self::per_second)
    }

    pub(crate) fn slower(self) -> Self {
        Self::per_second(LADDER.into_iter().rfind(|&rung| rung < self.rate()).unwrap_or(1))
    }

    /// The time from one generation to the next.
    pub(crate) fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    fn rate(self) -> u32 {
        match self {
            Self::PerSecond(rate) => rate.get(),
            Self::Fastest => u32::MAX,
        }
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(rate) => Ok(Self::PerSecond(rate)),
            _ if text.eq_ignore_ascii_case("max") => Ok(Self::Fastest),
            _ => Err("write a whole number of generations a second, from 1 up, or max"),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(rate) => write!(f, "{rate}/s"),
            Self::Fastest => f.write_str("max"),
        }
    }
}

/// Spreads generations over frames.
pub(crate) struct Pace {
    speed: Speed,
    /// When the next frame is due.
    pub due: Instant,
    /// The part of a generation that earlier frames have left over.
    owed: f64,
    /// How many generations the engine has lately managed in its share of a frame.
    capacity: u64,
}

impl Pace {
    pub fn new(speed: Speed, now: Instant) -> Self {
        Self { speed, due: now + speed.interval().max(FRAME), owed: 0.0, capacity: 4 }
    }

    /// The generations for the frame that is due. What the engine cannot keep up with is dropped, not owed.
    pub fn take(&mut self, now: Instant) -> u64 {
        let span = self.speed.interval().max(FRAME);
        self.due = (self.due + span).max(now);
        self.owed += if span > FRAME { 1.0 } else { FRAME.as_secs_f64() * f64::from(self.speed.rate()) };
        let wanted = self.owed as u64;
        self.owed = self.owed.fract();
        wanted.min(self.capacity)
    }

    /// Learns from `generations` having taken `time`, when there was `budget` for them.
    pub fn observe(&mut self, generations: u64, time: Duration, budget: Duration) {
        let fitting = (generations as f64 * budget.div_duration_f64(time)) as u64;
        let capacity = fitting.min(4 * self.capacity).clamp(1, MOST_PER_FRAME);
        // Ash sleeps through steps that are multiples of four.
        self.capacity = if capacity > 8 { capacity / 4 * 4 } else { capacity };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_seconds_bring_ten_seconds_of_generations() {
        for rate in [1, 8, 60, 120, 1000, 64_000] {
            let start = Instant::now();
            let (mut pace, mut total) = (Pace::new(Speed::per_second(rate), start), 0);
            while pace.due <= start + Duration::from_secs(10) {
                let generations = pace.take(pace.due);
                pace.observe(generations, Duration::from_micros(1), FRAME);
                total += generations;
            }
            assert!(total.abs_diff(10 * u64::from(rate)) <= u64::from(rate) / 10, "{total} at {rate}");
        }
    }

    #[test]
    fn the_ladder_runs_from_one_a_second_to_the_fastest() {
        assert_eq!(Speed::per_second(1).slower(), Speed::per_second(1));
        assert_eq!(Speed::per_second(10).faster(), Speed::per_second(15));
        assert_eq!(Speed::Fastest.slower().faster(), Speed::Fastest);
    }
}
