//! The interface of everything that can advance a pattern.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::{Block, Bounds, Frame, Law, Misfit, OutOfMemory, OutsideBoard, Point, Universe, Viewport};

/// Is told the current generation every few milliseconds of a long advance, and may cancel it.
pub type Watcher<'a> = dyn FnMut(&BigUint) -> ControlFlow<()> + 'a;

/// A universe in a form that is quick to advance. Every engine gives the same cells.
///
/// After any error an engine still holds a whole generation, the one that [`Self::generation`] names.
pub trait Engine: Send {
    /// The name of the method that is in use now, such as `tiles`.
    fn name(&self) -> &'static str;

    /// Whether it is now one that leaps, for which a few generations cost about as much as a few hundred.
    fn leaps(&self) -> bool {
        false
    }

    /// The rule and the board.
    fn law(&self) -> &Law;

    /// How many generations have passed.
    fn generation(&self) -> &BigUint;

    /// Moves on by a number of generations, unless `watcher` cancels.
    fn advance_watched(&mut self, by: &BigUint, watcher: &mut Watcher) -> Result<(), EngineError>;

    /// Moves on by a number of generations.
    fn advance(&mut self, by: u64) -> Result<(), EngineError> {
        self.advance_watched(&by.into(), &mut |_| ControlFlow::Continue(()))
    }

    /// Fills `planes` with the square of cells whose top left corner is `corner`. Any number of planes will do,
    /// here and in [`Self::write`].
    fn read(&self, corner: &Point, planes: &mut [Block]);

    /// In the square at `corner`, gives the cells in `mask` the states in `planes`: all of them, or none.
    fn write(&mut self, corner: &Point, mask: &Block, planes: &[Block]) -> Result<(), EngineError>;

    /// The number of live cells.
    fn population(&self) -> BigUint;

    /// The smallest box around the live cells, if there are any.
    fn bounds(&self) -> Option<Bounds>;

    /// About how much memory it takes now.
    fn bytes(&self) -> u64;

    /// A picture of part of the grid.
    fn render(&self, viewport: &Viewport) -> Frame;

    /// The present generation as a value that is independent of the engine.
    fn snapshot(&self) -> Universe;
}

/// Why an engine did not do all that it was asked to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EngineError {
    /// The watcher asked to stop.
    #[error("the run was cancelled")]
    Cancelled,
    /// Going on would pass the memory limit.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// An edit has live cells past the edge of the board, or in a state that the rule does not have.
    #[error(transparent)]
    Misfit(#[from] Misfit),
    /// Cells would be further apart than the engine can count.
    #[error("cells are more than 10^18 from the middle of the pattern")]
    TooFarApart,
    /// HashLife and StreamLife were asked to run a board with edges.
    #[error("this engine runs only on the infinite plane")]
    NeedsPlane,
    /// An engine for the nearest neighbours was asked to run a rule that sees further.
    #[error("this engine runs only rules of range 1")]
    NeedsShortRange,
}

impl From<OutsideBoard> for EngineError {
    fn from(error: OutsideBoard) -> Self {
        Self::Misfit(error.into())
    }
}
