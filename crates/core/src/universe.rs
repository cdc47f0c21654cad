//! What formats, engines and stores hand to each other.

use num_bigint::{BigInt, BigUint};

use crate::{Background, Lattice, Law, Pattern, Point, Rule, Topology};

/// Cells at one moment, with everything that decides their future. No cell is outside the board, or in a state that
/// the rule does not have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Universe {
    pattern: Pattern,
    law: Law,
    generation: BigUint,
}

impl Universe {
    /// Puts a pattern on a board, unless it does not fit.
    pub fn new(pattern: Pattern, law: Law, generation: BigUint) -> Result<Self, Misfit> {
        law.topology.admit(&pattern)?;
        law.rule.admit(pattern.highest_state())?;
        Ok(Self { pattern, law, generation })
    }

    /// The same cells under another law. From a History rule to one of two states, they are the live cells.
    pub fn under(&self, law: Law) -> Result<Self, Misfit> {
        let drops_marks = matches!(self.law.rule, Rule::History(_)) && law.rule.states() == 2;
        Self::new(
            if drops_marks { self.pattern.odd_cells() } else { self.pattern.clone() },
            law,
            self.generation.clone(),
        )
    }

    /// Like [`Self::under`], but a cell dies if the new rule does not have its state.
    pub fn forced_under(&self, law: Law) -> Result<Self, Misfit> {
        match self.under(law.clone()) {
            Err(Misfit::State { states, .. }) => {
                Self::new(self.pattern.below_state(states), law, self.generation.clone())
            }
            result => result,
        }
    }

    /// One with the same future in small numbers: the cells start near (0, 0) along each infinite axis, at generation 0.
    /// Only a triangle keeps pointing the same way, and empty space that strobes stays in step.
    pub fn in_small_numbers(&self) -> Self {
        let (Law { rule, topology }, bounds) = (&self.law, self.pattern.bounds().unwrap_or_default());
        let unit = u32::from(rule.lattice() == Lattice::Triangular);
        let back = |side: Option<i64>, edge: BigInt| {
            if side.is_some() { BigInt::ZERO } else { -(edge >> unit << unit) }
        };
        let shift = Point::new(back(topology.width(), bounds.left), back(topology.height(), bounds.top));
        let is_odd = rule.background() == Background::Strobing && self.generation.bit(0);
        Self {
            pattern: self.pattern.shifted(&shift),
            law: self.law.clone(),
            generation: u32::from(is_odd).into(),
        }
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

impl Rule {
    /// Fails unless the rule has this state.
    pub fn admit(&self, state: u8) -> Result<(), Misfit> {
        let states = self.states();
        if u16::from(state) < states { Ok(()) } else { Err(Misfit::State { state, states }) }
    }
}

/// Why some cells cannot be under a law.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    /// They are not on its board.
    #[error(transparent)]
    OutsideBoard(#[from] OutsideBoard),
    /// Its rule has too few states.
    #[error("a cell is in state {state}, but the rule has only the states 0 to {}", states - 1)]
    State {
        /// The cell's state.
        state: u8,
        /// How many the rule has.
        states: u16,
    },
}

impl Misfit {
    /// What to do about it.
    pub fn help(&self) -> &'static str {
        match self {
            Self::OutsideBoard(_) => "give the rule a larger board, or none, or move the cells",
            Self::State { .. } => "give the rule that the pattern was made for",
        }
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
