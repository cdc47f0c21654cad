//! A progress bar on standard error, if that is a terminal and the run is long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lifeloom::{BigUint, grouped};

const SHOWN_AFTER: Duration = Duration::from_millis(500);
const REDRAWN_EVERY: Duration = Duration::from_millis(100);
/// The bar's own length, since generations need not fit in 64 bits.
const STEPS: u64 = 1 << 40;

/// The bar is cleared when this is dropped.
pub struct Progress {
    first: BigUint,
    total: BigUint,
    next_drawing: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// For a run of `total` generations from the generation `first`.
    pub fn new(first: &BigUint, total: &BigUint) -> Self {
        Self {
            first: first.clone(),
            total: total.clone(),
            next_drawing: Instant::now() + SHOWN_AFTER,
            bar: None,
        }
    }

    pub fn show(&mut self, generation: &BigUint) {
        let now = Instant::now();
        if now < self.next_drawing {
            return;
        }
        self.next_drawing = now + REDRAWN_EVERY;
        let bar = self.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{bar:24} {percent:>3}%  generation {msg}  about {eta} left");
            let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
            bar.with_finish(ProgressFinish::AndClear)
        });
        bar.set_message(grouped(generation));
        bar.set_position(((generation - &self.first) * STEPS / &self.total).try_into().unwrap_or(STEPS));
    }
}
