//! A room's cells one by one, for edits and studies.

use lifeloom_core::{Block, Engine, Pattern, Point};

/// A cell's x, y and state.
pub(crate) type Dot = (i64, i64, u8);

/// The live cells of a pattern that is within a room's reach.
pub(crate) fn dots(pattern: &Pattern) -> Vec<Dot> {
    pattern.states().into_iter().flatten().collect()
}

/// Reads single cells, and keeps the last square.
pub(crate) struct Reader<'a> {
    engine: &'a dyn Engine,
    corner: Option<(i64, i64)>,
    planes: Vec<Block>,
}

impl<'a> Reader<'a> {
    pub fn new(engine: &'a dyn Engine) -> Self {
        Self { engine, corner: None, planes: vec![Block::EMPTY; engine.law().rule.planes()] }
    }

    pub fn state(&mut self, (x, y): (i64, i64)) -> u8 {
        let (column, row) = (x.rem_euclid(Block::SIDE), y.rem_euclid(Block::SIDE));
        if self.corner.replace((x - column, y - row)) != self.corner {
            self.engine.read(&Point::new(x - column, y - row), &mut self.planes);
        }
        Block::state_at(&self.planes, column, row)
    }
}
