//! What formats, engines and stores hand to each other.

use num_bigint::BigUint;

use crate::{Law, Pattern, Point, Topology};

/// Cells at one moment, with everything that decides their future. No cell is outside the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Universe {
    pattern: Pattern,
    law: Law,
    generation: BigUint,
}

impl Universe {
    /// Puts a pattern on a board, unless it does not fit.
    pub fn new(pattern: Pattern, law: Law, generation: BigUint) -> Result<Self, OutsideBoard> {
        law.topology.admit(&pattern)?;
        Ok(Self { pattern, law, generation })
    }

    /// The cells.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The rule and the board.
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// How many generations have passed.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }
}

/// Some cells are past the edge of the board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cells from {} to {} do not fit on the board {board}", corners[0], corners[1])]
pub struct OutsideBoard {
    /// The top left and bottom right corners of the cells.
    pub corners: Box<[Point; 2]>,
    /// The board.
    pub board: Topology,
}
