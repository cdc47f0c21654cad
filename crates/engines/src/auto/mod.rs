//! The default engine. It holds one of the others, and moves the pattern when another would be quicker.
//!
//! `grids` chooses between dense and tiles, whose costs can be counted. What HashLife costs cannot be known
//! beforehand, so `trial` finds out by the clock.

mod grids;
mod trial;

use std::time::Instant;

use lifeloom_core::{
    BigUint, Block, Bounds, Engine, EngineError, Frame, Law, Memory, Pattern, Point, Topology, Universe,
    Viewport, Watcher,
};
use num_traits::Zero;

use self::grids::Grids;
use self::trial::{Ledger, Trial, float};
use crate::{Settings, hashlife};

/// HashLife is not tried for fewer generations at a time than this.
const LEAST_TRIAL: u32 = 64;

pub(crate) struct Auto {
    current: Current,
    settings: Settings,
    ledger: Ledger,
}

enum Current {
    Grids(Box<Grids>),
    Hashed(Box<Trial>),
}

/// A pattern with many equal parts was made by a machine that HashLife can follow, and costs little to hand to it.
fn is_repetitive(pattern: &Pattern) -> bool {
    pattern.block_count() > (2000 + pattern.leaves().len() * 5 / 4).into()
}

impl Current {
    fn start(universe: &Universe, settings: &Settings, hashed: bool) -> Result<Self, EngineError> {
        Ok(match hashed {
            true => Self::Hashed(Trial::of(hashlife::start(universe, settings)?).into()),
            false => Self::Grids(Grids::new(universe, settings)?.into()),
        })
    }
}

impl Auto {
    pub fn new(universe: &Universe, settings: &Settings) -> Result<Self, EngineError> {
        let (began, is_plane) = (Instant::now(), universe.law().topology == Topology::INFINITE);
        // Where cells are looked up one by one, remembering nearly always pays.
        let hashed = is_plane
            && (is_repetitive(universe.pattern()) || settings.kernel(universe.law())?.looks_cells_up());
        let current = Current::start(universe, settings, hashed)
            .or_else(|error| Current::start(universe, settings, !hashed).or(Err(error)))?;
        let ledger = Ledger::after(began.elapsed().as_secs_f64());
        Ok(Self { current, settings: settings.clone(), ledger })
    }

    fn engine(&self) -> &dyn Engine {
        match &self.current {
            Current::Grids(grids) => grids.engine(),
            Current::Hashed(trial) => trial.engine.as_ref(),
        }
    }

    /// Moves the pattern between the grids and HashLife, and says whether the other could take it.
    fn switch(&mut self) -> bool {
        let (began, hashed) = (Instant::now(), matches!(self.current, Current::Hashed(..)));
        if self.law().topology != Topology::INFINITE {
            return false;
        }
        // The old engine goes first, so that the two never take memory at the same time.
        let (universe, unlimited) =
            (self.snapshot(), Settings { memory: Memory::UNLIMITED, ..self.settings.clone() });
        self.current = Current::start(&Universe::default(), &unlimited, false).expect("it is empty");
        let moved = Current::start(&universe, &self.settings, !hashed);
        let has_moved = moved.is_ok();
        self.current =
            moved.or_else(|_| Current::start(&universe, &unlimited, hashed)).expect("it held this before");
        match &mut self.current {
            Current::Grids(grids) => grids.set_memory(self.settings.memory),
            Current::Hashed(trial) => trial.engine.set_memory(self.settings.memory),
        }
        self.ledger.lost += began.elapsed().as_secs_f64();
        has_moved
    }

    /// Advances by some of `left`, and says whether it is time to switch.
    fn advance_some(&mut self, left: &BigUint, watcher: &mut Watcher) -> Result<bool, EngineError> {
        let (began, before, ledger) = (Instant::now(), self.generation().clone(), &mut self.ledger);
        let outcome = match &mut self.current {
            Current::Grids(grids) => grids.advance_some(left, watcher).map(|()| {
                let done = grids.engine().generation() - &before;
                let is_long =
                    left - &done >= LEAST_TRIAL.into() && grids.engine().law().topology == Topology::INFINITE;
                is_long
                    && ledger.affords_trial(
                        began.elapsed().as_secs_f64() / float(&done).max(1.0),
                        float(left),
                        grids.blocks(),
                    )
            }),
            Current::Hashed(trial) => trial.leap(left, ledger, &self.settings, watcher),
        };
        self.ledger.spent += began.elapsed().as_secs_f64();
        self.ledger.age += float(&(self.generation() - before));
        outcome
    }
}

impl Engine for Auto {
    fn name(&self) -> &'static str {
        self.engine().name()
    }

    fn law(&self) -> &Law {
        self.engine().law()
    }

    fn generation(&self) -> &BigUint {
        self.engine().generation()
    }

    fn advance_watched(&mut self, by: &BigUint, watcher: &mut Watcher) -> Result<(), EngineError> {
        let (goal, mut left, mut full_at) = (self.generation() + by, by.clone(), None);
        while !left.is_zero() {
            if watcher(self.generation()).is_break() {
                return Err(EngineError::Cancelled);
            }
            match self.advance_some(&left, watcher) {
                Ok(true) if *self.generation() < goal || matches!(self.current, Current::Hashed(..)) => {
                    if !self.switch() {
                        // It would only be tried again at once.
                        self.ledger.lost += self.ledger.spent;
                    }
                }
                Ok(_) => {}
                // The same pattern can be much smaller in the other kind of engine.
                Err(EngineError::OutOfMemory(_))
                    if full_at.as_ref() != Some(self.generation()) && self.switch() =>
                {
                    full_at = Some(self.generation().clone());
                }
                Err(error) => return Err(error),
            }
            left = &goal - self.generation();
        }
        Ok(())
    }

    fn read(&self, corner: &Point, planes: &mut [Block]) {
        self.engine().read(corner, planes);
    }

    fn write(&mut self, corner: &Point, mask: &Block, planes: &[Block]) -> Result<(), EngineError> {
        let write = |current: &mut Current| match current {
            Current::Grids(grids) => grids.write(corner, mask, planes),
            Current::Hashed(trial) => trial.engine.write(corner, mask, planes),
        };
        match write(&mut self.current) {
            Err(EngineError::TooFarApart) if self.switch() => write(&mut self.current),
            result => result,
        }
    }

    fn population(&self) -> BigUint {
        self.engine().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.engine().bounds()
    }

    fn bytes(&self) -> u64 {
        self.engine().bytes()
    }

    fn render(&self, viewport: &Viewport) -> Frame {
        self.engine().render(viewport)
    }

    fn snapshot(&self) -> Universe {
        self.engine().snapshot()
    }
}
