//! An engine whose generations can be had as [`Shape`]s.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use foldhash::quality::FixedState;
use lifeloom_core::{
    BigUint, Engine, EngineError, Law, Pattern, Point, Rule, Shape, Universe, WALL, Watcher,
};
use lifeloom_engines::Settings;

/// Under a History rule the marks do nothing to the live cells, unless some are walls. So they can be left out.
pub(crate) fn without_marks(universe: &Universe) -> Universe {
    match universe.law().rule {
        Rule::History(live) if universe.pattern().highest_state() < WALL => universe
            .under(Law { rule: live.into(), ..universe.law().clone() })
            .expect("the board is the same"),
        _ => universe.clone(),
    }
}

pub(crate) struct Evolution {
    engine: Box<dyn Engine>,
    /// The generations since the start.
    age: u64,
}

impl Evolution {
    /// Starts from a universe whose cells are within 64 bits of (0, 0).
    pub fn new(universe: &Universe, settings: &Settings) -> Result<Self, EngineError> {
        Ok(Self { engine: settings.start(universe)?, age: 0 })
    }

    pub fn of_shape(shape: &Shape, law: &Law, settings: &Settings) -> Result<Self, EngineError> {
        Self::new(&Universe::new(shape.pattern(), law.clone(), BigUint::ZERO)?, settings)
    }

    pub fn age(&self) -> u64 {
        self.age
    }

    pub fn advance(&mut self, by: u64) -> Result<(), EngineError> {
        self.advance_watched(by, &mut |_| ControlFlow::Continue(()))
    }

    pub fn advance_watched(&mut self, by: u64, watcher: &mut Watcher) -> Result<(), EngineError> {
        self.age += by;
        self.engine.advance_watched(&by.into(), watcher)
    }

    pub fn population(&self) -> u64 {
        self.engine.population().try_into().unwrap_or(u64::MAX)
    }

    /// The longer side of the box around the cells.
    pub fn side(&self) -> u64 {
        let side = self.engine.bounds().map(|bounds| bounds.width().max(bounds.height()));
        side.unwrap_or_default().try_into().unwrap_or(u64::MAX)
    }

    pub fn pattern(&self) -> Pattern {
        self.engine.snapshot().pattern().clone()
    }

    pub fn shape(&self) -> Result<Shape, EngineError> {
        self.engine.snapshot().pattern().shape_from(&Point::default()).ok_or(EngineError::TooFarApart)
    }

    /// A hash of the cells that does not depend on where they are.
    pub fn fingerprint(&self) -> u64 {
        let pattern = self.pattern();
        let corner = pattern.bounds().and_then(|bounds| bounds.top_left().offset_from(pattern.origin()));
        let Some((left, top)) = corner.filter(|_| pattern.is_walkable()) else { return 0 };
        let cells = pattern
            .blocks()
            .flat_map(|(x, y, planes)| planes[0].cells().map(move |(dx, dy)| (x + dx - left, y + dy - top)));
        cells.fold(0, |sum, cell| sum.wrapping_add(FixedState::default().hash_one(cell)))
    }

    /// Advances by one generation, and gives that.
    pub fn next_shape(&mut self) -> Result<Shape, EngineError> {
        self.advance(1)?;
        self.shape()
    }
}
