//! Long jobs, with a progress bar and Ctrl-C.

use std::ops::ControlFlow;

use lifeloom::{BigUint, Engine, EngineError, Identity, Limit, Settings, Universe, grouped, identify};

use crate::checkpoint::Checkpoint;
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::progress::Progress;

pub struct Runner {
    pub settings: Settings,
    pub interrupt: Interrupt,
}

impl Runner {
    /// Make it once the input has been read. Until then there is nothing to lose, and Ctrl-C simply ends the program.
    pub fn new(settings: Settings) -> Self {
        Self { settings, interrupt: Interrupt::catch() }
    }

    /// Advances by `total`, and shows `visit` the start, the end, and each `stride` between.
    pub fn tour(
        &self,
        engine: &mut dyn Engine,
        total: &BigUint,
        stride: &BigUint,
        mut visit: impl FnMut(&dyn Engine) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut progress = Progress::new(engine.generation(), total);
        let mut left = total.clone();
        visit(engine)?;
        while left != BigUint::ZERO {
            let generations = stride.min(&left).clone();
            let outcome = engine.advance_watched(&generations, &mut |now| self.watch(&mut progress, now));
            outcome.map_err(|error| stopped(engine, error))?;
            visit(engine)?;
            left -= generations;
        }
        Ok(())
    }

    /// Advances by `total`, and saves the run now and then and however it ends.
    pub fn advance_saving(
        &self,
        engine: &mut dyn Engine,
        total: &BigUint,
        checkpoint: &mut Checkpoint,
    ) -> Result<(), Failure> {
        let (mut progress, goal) = (Progress::new(engine.generation(), total), engine.generation() + total);
        loop {
            let outcome = engine.advance_watched(&(&goal - engine.generation()), &mut |now| {
                if checkpoint.is_due(now) { ControlFlow::Break(()) } else { self.watch(&mut progress, now) }
            });
            checkpoint.save(engine)?;
            if outcome != Err(EngineError::Cancelled) || self.interrupt.is_requested() {
                return outcome.map_err(|error| stopped(engine, error).within("saved the checkpoint"));
            }
        }
    }

    /// Gives up after `limit` generations, or else at the default limit.
    pub fn identify(&self, universe: &Universe, limit: Option<u64>) -> Result<Identity, Failure> {
        let limit = limit.map(Limit::generations).unwrap_or_default();
        let mut progress = Progress::new(&BigUint::ZERO, &limit.generations.max(1).into());
        let mut furthest = BigUint::ZERO;
        Ok(identify(universe, limit, &self.settings, &mut |age| {
            // It goes over the same generations more than once.
            furthest = age.max(&furthest).clone();
            self.watch(&mut progress, &furthest)
        })?)
    }

    fn watch(&self, progress: &mut Progress, generation: &BigUint) -> ControlFlow<()> {
        progress.show(generation);
        if self.interrupt.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn stopped(engine: &dyn Engine, error: EngineError) -> Failure {
    let (generation, population) = (grouped(engine.generation()), grouped(engine.population()));
    let reached = format!("stopped at generation {generation} with {population} cells");
    match error {
        EngineError::Cancelled => Failure::interrupted(format!("{reached}; nothing more was written")),
        error => Failure::from(error).within(reached),
    }
}
