//! When to try HashLife, and when to give it up. All times are in seconds.
//!
//! HashLife may fall behind the grids by a *stake*, and is dropped once it has. The stake grows with the time that
//! has been spent and with the time that the grids would still take. So a short run risks nothing, a long one a
//! small share, and one that no grid could finish all that it takes.

use std::ops::ControlFlow;
use std::time::Instant;

use lifeloom_core::{BigUint, Block, Edges, EngineError, Rect, Universe, Watcher};
use lifeloom_kernels::{Fence, Kernel, Sheet};
use num_traits::ToPrimitive;

use super::grids::{BYTES_PER_BLOCK, seconds_per_generation};
use super::streams::Wager;
use crate::Settings;
use crate::hashlife::Leaping;

/// The stake is this share of the geometric mean of the time spent and the whole time on the grids.
const STAKE: f64 = 0.18;
/// Below this stake, HashLife would not get going.
const LEAST_STAKE: f64 = 300e-6;
/// With small leaves HashLife starts slowly, because it has to learn even the smallest squares, and it goes on getting
/// better. So it has this much time to begin with, and may be this many times as slow as the grids.
const LEARNING_TIME: f64 = 0.04;
const LEARNING_FACTOR: f64 = 2.5;
/// What it takes to move a block of cells into a grid or out of one.
const MOVE_TIME: f64 = 0.5e-6;
/// The leaves that are tried to see whether a pattern rests.
const SAMPLES: usize = 64;

pub(super) fn float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}

/// Whether to begin in HashLife.
pub(super) fn suits_hashlife(universe: &Universe, kernel: &Kernel) -> bool {
    let (leaves, blocks) = (universe.pattern().leaves(), universe.pattern().block_count());
    // A pattern with many equal parts was made by a machine that HashLife can follow, and costs little to hand to it.
    let is_repetitive = blocks > (2000 + leaves.len() * 5 / 4).into();
    // Scattered objects have more nodes than blocks. If they rest, tiles are done with them after one step.
    let is_scattered = || blocks < universe.pattern().levels().iter().map(Vec::len).sum::<usize>().into();
    let is_resting = |leaves: usize| {
        let (mut sheet, fence) = (Sheet::default(), Fence { inside: Rect::EVERYWHERE, edges: Edges::Dead });
        universe.pattern().leaves().step_by(leaves.div_ceil(SAMPLES)).all(|leaf| {
            let planes = &Block::all_planes(leaf)[..kernel.planes()];
            !kernel.is_restless(&mut sheet, planes, fence, universe.generation().bit(0))
        })
    };
    // Where cells are looked up one by one, remembering nearly always pays.
    kernel.looks_cells_up() || (is_repetitive && !(is_scattered() && is_resting(leaves.len())))
}

/// What a run has cost so far.
pub(super) struct Ledger {
    pub spent: f64,
    /// The part of that which went into trials that failed, and into moving.
    pub lost: f64,
    /// The generations.
    pub age: f64,
    /// A generation on the grids has been getting dearer as its number to this power.
    growth: f64,
    /// What the last generations on the grids took each, if the pattern has been there.
    rate: Option<f64>,
}

impl Ledger {
    pub fn after(spent: f64) -> Self {
        Self { spent: spent + LEAST_STAKE, lost: 0.0, age: 0.0, growth: 0.0, rate: None }
    }

    /// Whether to leave the grids, which have just taken `rate` for each generation.
    pub fn affords_trial(&mut self, rate: f64, left: f64, blocks: f64) -> bool {
        self.growth = (rate * self.age / (self.spent - self.lost).max(LEAST_STAKE) - 1.0).clamp(0.0, 1.0);
        self.rate = Some(rate);
        // Each trial has to have more to spend than all those before it.
        self.stake(rate, left) > LEAST_STAKE + self.lost + 8.0 * MOVE_TIME * blocks
    }

    fn stake(&self, rate: f64, left: f64) -> f64 {
        // A caller who takes short steps is likely to take as many again.
        let horizon = left.max(self.age);
        let to_come = rate * horizon * (1.0 + horizon / (2.0 * self.age + 1.0)).powf(self.growth);
        STAKE * (self.spent * (self.spent + to_come)).sqrt().min(to_come) - self.lost
    }
}

/// HashLife, and how it is doing.
pub(super) struct Trial {
    pub engine: Box<dyn Leaping>,
    /// The time by which it is behind the grids.
    behind: f64,
    streams: Wager,
    /// What the grids really took, as a share of what was estimated for them when the trial began.
    correction: Option<f64>,
    /// The age before the last leap, the leaves that the pattern covered then, and the estimate for the grids.
    earlier: Option<[f64; 3]>,
}

impl Trial {
    pub fn of(engine: Box<dyn Leaping>) -> Self {
        Self { engine, behind: 0.0, streams: Wager::new(), correction: None, earlier: None }
    }

    /// Takes a leap unless that loses the stake, and says whether it is lost.
    pub fn leap(
        &mut self,
        left: &BigUint,
        ledger: &mut Ledger,
        settings: &Settings,
        watcher: &mut Watcher,
    ) -> Result<bool, EngineError> {
        let (began, now, generations) =
            (Instant::now(), self.engine.generation().clone(), float(&self.engine.next_leap(left)));
        let (occupied, restless) = self.engine.occupied_and_restless_leaves();
        let estimate = seconds_per_generation(occupied, restless, self.engine.law(), self.engine.kernel());
        let is_learning = self.engine.kernel().looks_cells_up() && ledger.lost == 0.0;
        let rate = estimate
            * if is_learning { LEARNING_FACTOR } else { 1.0 }
            * *self.correction.get_or_insert(ledger.rate.map_or(1.0, |rate| (rate / estimate).min(2.0)));
        let (on_grids, fits) = (
            rate * generations * self.swelling([ledger.age, occupied, estimate], generations),
            occupied * BYTES_PER_BLOCK * (self.engine.kernel().planes() as f64)
                < settings.memory.bytes().min(1 << 40) as f64,
        );
        let stake = if fits {
            ledger.stake(rate, float(left)).max(if is_learning { LEARNING_TIME } else { 0.0 })
                + 2.0 * MOVE_TIME * occupied
        } else {
            f64::MAX
        };
        let allowed = on_grids + stake - self.behind;
        let allowed_to_streams = self.streams.allowed(generations);

        let mut is_cancelled = false;
        let outcome = self.engine.leap(left, &mut || {
            is_cancelled = watcher(&now).is_break();
            if is_cancelled || began.elapsed().as_secs_f64() > allowed.min(allowed_to_streams) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let time = began.elapsed().as_secs_f64();
        let has_leapt = *self.engine.generation() > now;
        // A lead is not saved up, so that a pattern that turns chaotic soon leaves.
        self.behind = (self.behind + time - if has_leapt { on_grids } else { 0.0 }).max(0.0);
        let (engine, spent) = (self.engine.as_mut(), ledger.spent + time);
        match outcome {
            Ok(()) if has_leapt => {
                self.streams.after_leap(engine, generations, time, float(left) - generations, spent)
            }
            Err(EngineError::Cancelled) if !is_cancelled && time > allowed_to_streams => {
                self.streams.lose(engine, spent)
            }
            Ok(()) => {}
            Err(EngineError::Cancelled) if !is_cancelled => {}
            Err(error) => return Err(error),
        }
        ledger.lost += if time > allowed { self.behind } else { 0.0 };
        Ok(time > allowed)
    }

    /// How many times dearer than now the next generations would be on the grids, if the pattern goes on growing.
    fn swelling(&mut self, now @ [age, ..]: [f64; 3], generations: f64) -> f64 {
        let Some(earlier) = self.earlier.replace(now).filter(|earlier| 1.5 * earlier[0] < age) else {
            return 1.0;
        };
        let [older, larger, dearer] =
            [0, 1, 2].map(|measure| ((now[measure] + 1e-12) / (earlier[measure] + 1e-12)).ln());
        (1.0 + generations / (2.0 * age)).min(4.0).powf((larger.min(dearer) / older).clamp(0.0, 2.0))
    }
}
