//! When to turn StreamLife on, and off again. All times are in seconds.
//!
//! It is tried where HashLife is stuck and has streams that pass each other. Whether it is quicker there cannot be told
//! from the cells, so it too runs for a stake: against the rate that HashLife had.

use crate::hashlife::Leaping;

/// HashLife is stuck where a generation of a longer leap costs more than this share of one of the last.
const STUCK: f64 = 0.6;
/// The share of HashLife's new nodes that have to be opposed streams.
const OPPOSED_STREAMS: f64 = 0.3;
/// StreamLife has to learn everything again. So this many times as much has to be left to do as has been done.
const PAY_BACK: f64 = 4.0;
/// The stake is this share of the geometric mean of the time spent and the time that HashLife would still take.
const STAKE: f64 = 0.5;
/// After a loss, the run has to get this many times as long before the next try.
const RESPITE: f64 = 16.0;

pub(super) struct Wager {
    /// The time for each generation of plain HashLife's last leap.
    rate: f64,
    /// While StreamLife is on, the time by which it may still fall behind that.
    credit: Option<f64>,
    not_before: f64,
}

impl Wager {
    pub fn new() -> Self {
        Self { rate: f64::MAX, credit: None, not_before: 0.0 }
    }

    /// How long the next leap may take.
    pub fn allowed(&self, generations: f64) -> f64 {
        self.credit.map_or(f64::MAX, |credit| credit + self.rate * generations)
    }

    /// Takes note of a leap. `spent` includes its `time`, and `left` generations are still to go.
    pub fn after_leap(
        &mut self,
        engine: &mut dyn Leaping,
        generations: f64,
        time: f64,
        left: f64,
        spent: f64,
    ) {
        if let Some(credit) = &mut self.credit {
            *credit += self.rate * generations - time;
            return;
        }
        let (earlier, rate) = (self.rate, time / generations);
        self.rate = rate;
        if rate > STUCK * earlier
            && rate * left > PAY_BACK * spent
            && spent >= self.not_before
            && engine.share_of_opposed_streams() > OPPOSED_STREAMS
        {
            engine.with_streams(true);
            self.credit = Some(STAKE * (spent * rate * left).sqrt());
        }
    }

    /// Goes back to plain HashLife, after a leap that took more than was allowed.
    pub fn lose(&mut self, engine: &mut dyn Leaping, spent: f64) {
        engine.with_streams(false);
        (self.credit, self.not_before) = (None, RESPITE * spent);
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use lifeloom_core::{BigUint, Pattern, Universe};

    use super::*;
    use crate::{Method, Settings, hashlife};

    /// Two irregular streams of gliders that fly past each other, this many cells apart.
    fn passing(apart: i64) -> Universe {
        let (mut random, mut distance, mut cells) = (fastrand::Rng::with_seed(1), 0, Vec::new());
        for _ in 0..1000 {
            distance += random.i64(30..200);
            for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
                cells.extend([(x - distance, y - distance), (distance - x, distance - y + apart)]);
            }
        }
        Universe::new(Pattern::from_cells(cells), Default::default(), BigUint::ZERO).unwrap()
    }

    #[test]
    fn streams_near_or_far_apart_are_tried_and_given_up_with_the_same_cells() {
        for apart in [60, 1000] {
            let (universe, mut go_on) = (passing(apart), |_: &BigUint| ControlFlow::Continue(()));
            let (mut engine, mut wager) =
                (hashlife::start(&universe, &Settings::default()).unwrap(), Wager::new());
            let mut run =
                |engine: &mut dyn Leaping| engine.advance_watched(&100_000u32.into(), &mut go_on).unwrap();
            let stuck = |wager: &mut Wager, engine: &mut dyn Leaping| {
                (0..2).for_each(|_| wager.after_leap(engine, 1.0, 1.0, 1000.0, 2.0));
                engine.name()
            };
            run(engine.as_mut());
            assert_eq!(stuck(&mut wager, engine.as_mut()), "streams", "{apart}");
            assert!(wager.allowed(1.0) < 1000.0);
            run(engine.as_mut());
            wager.lose(engine.as_mut(), 2.0);
            run(engine.as_mut());
            assert_eq!(stuck(&mut wager, engine.as_mut()), "hashlife");

            let mut plain =
                Settings { method: Method::HashLife, ..Settings::default() }.start(&universe).unwrap();
            plain.advance_watched(engine.generation(), &mut go_on).unwrap();
            assert!(plain.snapshot().pattern() == engine.snapshot().pattern());
        }
    }
}
