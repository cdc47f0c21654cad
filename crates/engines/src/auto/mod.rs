//! The default engine. It holds one of the others, and moves the pattern when another would be quicker.
//!
//! `grids` chooses between dense and tiles, whose costs can be counted. What HashLife costs cannot be known
//! beforehand, so `trial` finds out by the clock, as `streams` does for StreamLife. Where HashLife cannot run,
//! `recurrence` looks for a period to skip.

mod grids;
mod recurrence;
mod streams;
mod trial;

use std::time::Instant;

use lifeloom_core::{
    BigUint, Block, Bounds, Engine, EngineError, Frame, Law, Memory, Point, Topology, Universe, Viewport,
    Watcher,
};
use lifeloom_kernels::Kernel;
use num_traits::Zero;

use self::grids::Grids;
use self::recurrence::{LEAST_STRIDE, Recurrence};
use self::trial::{Ledger, Trial, float, suits_hashlife};
use crate::anchored::Anchored;
use crate::ranges::Ranges;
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
    Ranges(Box<Anchored<Ranges>>),
}

fn can_be_hashed(law: &Law) -> bool {
    law.topology == Topology::INFINITE && Kernel::runs(&law.rule)
}

impl Current {
    fn start(hashed: bool, universe: &Universe, settings: &Settings) -> Result<Self, EngineError> {
        Ok(match hashed {
            _ if !Kernel::runs(&universe.law().rule) => {
                Self::Ranges(Anchored::new(universe, settings)?.into())
            }
            true => Self::Hashed(Trial::of(hashlife::start(universe, settings)?).into()),
            false => Self::Grids(Grids::new(universe, settings)?.into()),
        })
    }
}

/// Puts `universe`, which `current` holds, in an engine of the wanted kind, and says whether that had room. If not, it
/// goes back into one of the former kind, whose limit on memory has to be set again.
fn restart<Kind: Copy, Held>(
    current: &mut Held,
    universe: &Universe,
    settings: &Settings,
    [wanted, former]: [Kind; 2],
    start: fn(Kind, &Universe, &Settings) -> Result<Held, EngineError>,
) -> bool {
    // The old engine goes first, so that the two never take memory at the same time.
    let unlimited = Settings { memory: Memory::UNLIMITED, ..settings.clone() };
    *current = start(former, &Universe::default(), &unlimited).expect("it is empty");
    let moved = start(wanted, universe, settings);
    let has_moved = moved.is_ok();
    *current = moved.or_else(|_| start(former, universe, &unlimited)).expect("it held this before");
    has_moved
}

impl Auto {
    pub fn new(universe: &Universe, settings: &Settings) -> Result<Self, EngineError> {
        let began = Instant::now();
        let hashed =
            can_be_hashed(universe.law()) && suits_hashlife(universe, &settings.kernel(universe.law())?);
        let current = Current::start(hashed, universe, settings)
            .or_else(|error| Current::start(!hashed, universe, settings).or(Err(error)))?;
        let ledger = Ledger::after(began.elapsed().as_secs_f64());
        Ok(Self { current, settings: settings.clone(), ledger })
    }

    fn engine(&self) -> &dyn Engine {
        match &self.current {
            Current::Grids(grids) => grids.engine(),
            Current::Hashed(trial) => trial.engine.as_ref(),
            Current::Ranges(engine) => engine.as_ref(),
        }
    }

    /// Moves the pattern between the grids and HashLife, and says whether the other could take it.
    fn switch(&mut self) -> bool {
        let (began, hashed) = (Instant::now(), matches!(self.current, Current::Hashed(..)));
        if !can_be_hashed(self.law()) {
            return false;
        }
        let universe = self.snapshot();
        let has_moved =
            restart(&mut self.current, &universe, &self.settings, [!hashed, hashed], Current::start);
        match &mut self.current {
            Current::Grids(grids) => grids.set_memory(self.settings.memory),
            Current::Hashed(trial) => trial.engine.set_memory(self.settings.memory),
            Current::Ranges(_) => unreachable!("it cannot be hashed"),
        }
        self.ledger.lost += began.elapsed().as_secs_f64();
        has_moved
    }

    /// Whether a search for a period has anything to gain, and room for its copies of the cells.
    fn may_recur(&self) -> bool {
        let is_settled = matches!(&self.current, Current::Grids(grids) if grids.is_settled());
        !is_settled && self.settings.memory.admit(self.bytes(), 4).is_ok()
    }

    fn advance_all(&mut self, by: &BigUint, watcher: &mut Watcher) -> Result<(), EngineError> {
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

    /// Advances by some of `left`, and says whether it is time to switch.
    fn advance_some(&mut self, left: &BigUint, watcher: &mut Watcher) -> Result<bool, EngineError> {
        let (began, before, ledger) = (Instant::now(), self.generation().clone(), &mut self.ledger);
        let outcome = match &mut self.current {
            Current::Grids(grids) => grids.advance_some(left, watcher).map(|()| {
                let done = grids.engine().generation() - &before;
                let is_long = left - &done >= LEAST_TRIAL.into()
                    && can_be_hashed(grids.engine().law())
                    && grids.is_under_way();
                is_long
                    && ledger.affords_trial(
                        began.elapsed().as_secs_f64() / float(&done).max(1.0),
                        float(left),
                        grids.blocks(),
                    )
            }),
            Current::Hashed(trial) => trial.leap(left, ledger, &self.settings, watcher),
            Current::Ranges(engine) => engine.advance_watched(left, watcher).map(|()| false),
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

    fn leaps(&self) -> bool {
        self.engine().leaps()
    }

    fn law(&self) -> &Law {
        self.engine().law()
    }

    fn generation(&self) -> &BigUint {
        self.engine().generation()
    }

    fn advance_watched(&mut self, by: &BigUint, watcher: &mut Watcher) -> Result<(), EngineError> {
        if can_be_hashed(self.law()) || *by < (4 * LEAST_STRIDE).into() {
            return self.advance_all(by, watcher);
        }
        let (goal, mut recurrence) = (self.generation() + by, Recurrence::new());
        while &goal - self.generation() > recurrence.stride.into() && self.may_recur() {
            let began = Instant::now();
            self.advance_all(&recurrence.stride.into(), watcher)?;
            let (time, left) = (began.elapsed().as_secs_f64(), &goal - self.generation());
            if let Some(later) = recurrence.look(self.engine(), time, &left) {
                self.current = Current::start(false, &later, &self.settings)?;
                break;
            }
        }
        self.advance_all(&(goal - self.generation()), watcher)
    }

    fn read(&self, corner: &Point, planes: &mut [Block]) {
        self.engine().read(corner, planes);
    }

    fn write(&mut self, corner: &Point, mask: &Block, planes: &[Block]) -> Result<(), EngineError> {
        let write = |current: &mut Current| match current {
            Current::Grids(grids) => grids.write(corner, mask, planes),
            Current::Hashed(trial) => trial.engine.write(corner, mask, planes),
            Current::Ranges(engine) => engine.write(corner, mask, planes),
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
