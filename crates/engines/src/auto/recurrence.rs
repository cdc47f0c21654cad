//! Skips whole periods of a pattern that HashLife cannot take: one on a board, or under a rule of long range.
//!
//! This is Brent's search for a cycle. The cells are compared with a landmark at equal strides, and the landmark moves on
//! after twice as many strides each time.

use lifeloom_core::{BigInt, BigUint, Engine, Lattice, Point, Universe};
use num_traits::ToPrimitive;

/// Every stride is a multiple of this, which the common periods divide. It is even, for the rules that strobe.
pub(super) const LEAST_STRIDE: u64 = 720;
/// About what a comparison takes, in seconds: for each byte of the engine, and besides.
const TIME_PER_BYTE: f64 = 3e-9;
const TIME_PER_COMPARISON: f64 = 10e-6;
/// Stepping gets this many times as long as comparing.
const STEPPING_SHARE: f64 = 40.0;

pub(super) struct Recurrence {
    landmark: Option<Universe>,
    /// The generations to the next look.
    pub stride: u64,
    /// The strides since the last landmark, and those that it is kept for.
    strides: u64,
    patience: u64,
    /// The seconds that they took.
    time: f64,
}

impl Recurrence {
    pub fn new() -> Self {
        Self { landmark: None, stride: LEAST_STRIDE, strides: 0, patience: 1, time: 0.0 }
    }

    /// Looks at an engine that has just taken a stride in `time`. If its cells have been seen before, this gives them as
    /// they are after as many periods as fit in `left` generations.
    pub fn look(&mut self, engine: &dyn Engine, time: f64, left: &BigUint) -> Option<Universe> {
        let now = self.landmark.as_ref().map(|_| engine.snapshot());
        if let Some(later) =
            self.landmark.as_ref().zip(now.as_ref()).and_then(|(then, now)| repeated(then, now, left))
        {
            return Some(later);
        }
        (self.strides, self.time) = (self.strides + 1, self.time + time);
        if self.strides == self.patience {
            let wanted = STEPPING_SHARE * (TIME_PER_COMPARISON + TIME_PER_BYTE * engine.bytes() as f64);
            let per_generation = self.time.max(1e-9) / (self.strides as f64 * self.stride as f64);
            self.stride = ((wanted / per_generation).clamp(1.0, 1e12) as u64).next_multiple_of(LEAST_STRIDE);
            let is_worth_it = left.to_u64().is_none_or(|left| left / 4 > self.stride);
            self.landmark = is_worth_it.then(|| now.unwrap_or_else(|| engine.snapshot()));
            (self.strides, self.time, self.patience) = (0, 0.0, 2 * self.patience);
        }
        None
    }
}

fn repeated(then: &Universe, now: &Universe, left: &BigUint) -> Option<Universe> {
    let corner = |universe: &Universe| universe.pattern().bounds().unwrap_or_default().top_left();
    let (from, to, law) = (corner(then), corner(now), now.law());
    let moved = Point::new(to.x - from.x, to.y - from.y);
    // Edges do not move along, and half of all moves turn triangles over.
    let is_free = |side: Option<i64>, by: &BigInt| side.is_none() || *by == BigInt::ZERO;
    let is_same = is_free(law.topology.width(), &moved.x)
        && is_free(law.topology.height(), &moved.y)
        && (law.rule.lattice() != Lattice::Triangular || !(&moved.x + &moved.y).bit(0))
        && then.pattern().population() == now.pattern().population()
        && then.pattern().shifted(&moved) == *now.pattern();
    is_same.then(|| {
        let period = now.generation() - then.generation();
        let periods = left / &period;
        let times = BigInt::from(periods.clone());
        let cells = now.pattern().shifted(&Point::new(moved.x * &times, moved.y * times));
        Universe::new(cells, law.clone(), now.generation() + periods * period)
            .expect("it has not moved towards an edge")
    })
}
