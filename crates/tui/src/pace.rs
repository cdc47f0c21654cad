//! How fast to run, and how many generations that makes in the next frame.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;
use std::time::{Duration, Instant};

/// A little under a sixtieth of a second, so that sixty fit even if waking is late.
pub(crate) const FRAME: Duration = Duration::from_micros(16_000);
/// The keys double the speed up to this many generations a second.
const TOP_SPEED: u64 = 1 << 62;
/// At `max`, a settled pattern could skip any number of generations in no time, which would only fill the status line.
const MOST_PER_FRAME_AT_MAX: u64 = 1 << 20;
/// From here on, the generations of a frame are a power of two. HashLife is quickest at those, and ash sleeps.
const ROUND_STEPS: u64 = 16;
/// HashLife takes as long for this many generations as for one, so a slow frame does not argue for fewer.
const LEAST_HASHED: u64 = 64;

/// How fast a pattern runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// This many generations a second, if the engine keeps up.
    PerSecond(NonZeroU64),
    /// As fast as the engine goes.
    Fastest,
}

impl Speed {
    /// This many generations a second, and at least one.
    pub fn per_second(generations: u64) -> Self {
        Self::PerSecond(NonZeroU64::new(generations).unwrap_or(NonZeroU64::MIN))
    }

    pub(crate) fn faster(self) -> Self {
        if self == Self::Fastest {
            self
        } else {
            Self::per_second(self.rate().saturating_mul(2).min(TOP_SPEED))
        }
    }

    pub(crate) fn slower(self) -> Self {
        Self::per_second(if self == Self::Fastest { 15 << 14 } else { self.rate() / 2 })
    }

    /// The time from one generation to the next.
    pub(crate) fn interval(self) -> Duration {
        Duration::from_secs(1).div_f64(self.rate() as f64)
    }

    fn rate(self) -> u64 {
        match self {
            Self::PerSecond(rate) => rate.get(),
            Self::Fastest => TOP_SPEED,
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
            Self::PerSecond(rate) if rate.get() >= 1_000_000 => write!(f, "{:.1e}/s", rate.get() as f64),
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
        self.owed += if span > FRAME { 1.0 } else { FRAME.as_secs_f64() * self.speed.rate() as f64 };
        let wanted = round(self.owed as u64);
        self.owed -= wanted as f64;
        wanted.min(self.capacity)
    }

    /// Learns from `generations` having taken `time` on an engine that `leaps` or not, when there was `budget` for them.
    pub fn observe(&mut self, generations: u64, time: Duration, budget: Duration, leaps: bool) {
        let fitting = (generations as f64 * budget.div_duration_f64(time)) as u64;
        let least = if leaps { LEAST_HASHED } else { 1 };
        let most = if self.speed == Speed::Fastest { MOST_PER_FRAME_AT_MAX } else { TOP_SPEED };
        let capacity = fitting.min(self.capacity.saturating_mul(4)).clamp(least, most);
        // Ash sleeps through steps that are multiples of four. The grids can use all of a frame.
        self.capacity = if leaps {
            round(capacity)
        } else if capacity > 8 {
            capacity / 4 * 4
        } else {
            capacity
        };
    }
}

fn round(generations: u64) -> u64 {
    if generations >= ROUND_STEPS { 1 << generations.ilog2() } else { generations }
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
                pace.observe(generations, Duration::from_micros(1), FRAME, false);
                total += generations;
            }
            assert!(total.abs_diff(10 * rate) <= rate / 10, "{total} at {rate}");
        }
    }

    #[test]
    fn each_key_doubles_or_halves_the_speed() {
        assert_eq!(Speed::per_second(1).slower(), Speed::per_second(1));
        let after = |presses| (0..presses).fold(Speed::per_second(15), |speed, _| speed.faster());
        assert_eq!(
            (after(1), after(40).slower(), after(99)),
            (Speed::per_second(30), Speed::per_second(15 << 39), Speed::per_second(TOP_SPEED))
        );
    }
}
