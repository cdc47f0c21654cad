//! Rules as data, and how people spell them.
//!
//! `definition` says what each family does to a cell. `notation` tells the families apart in a text, and hands it to
//! `counts` or `larger`; a `table` comes from a file.

mod binary;
mod counts;
mod definition;
mod hensel;
mod larger;
mod law;
mod names;
mod notation;
mod palette;
mod table;
mod totalistic;

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

pub use binary::{Binary, Neighbourhood, Square};
pub use definition::{Background, WALL};
pub use hensel::arrangement;
pub use larger::Larger;
pub use law::Law;
pub use palette::Colour;
pub use table::{RuleTree, Table, TableError};
pub use totalistic::{Fate, Totalistic};

/// What decides a cell's next state. There is one variant for each family of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Two states, and only the number of live cells among the eight neighbours counts.
    Totalistic(Totalistic),
    /// Any other rule of two states and range 1: B0, Hensel's letters, `MAP`, hexagonal, von Neumann or Wolfram's.
    Binary(Binary),
    /// This many states. A cell that does not survive ages through the further ones, and only state 1 is live.
    Generations(Binary, u16),
    /// Seven states, of which the odd ones are live. The others mark cells, and remember where life has been.
    History(Binary),
    /// Larger than Life, where a cell counts its neighbours up to 500 cells away.
    Larger(Arc<Larger>),
    /// The table or tree of a `.rule` file.
    Table(Arc<Table>),
}

/// The shape of the cells that a rule is meant for. They are all held on the square grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    /// Squares.
    Square,
    /// Each row lies half a cell further left than the one above.
    Hexagonal,
    /// A cell points up or down as x + y is odd or even.
    Triangular,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::Totalistic(Totalistic::LIFE);

    /// The number of states that a cell can be in, the dead one included.
    pub fn states(&self) -> u16 {
        match self {
            Self::Totalistic(_) | Self::Binary(_) => 2,
            Self::Generations(_, states) => *states,
            Self::History(_) => 7,
            Self::Larger(rule) => rule.states(),
            Self::Table(table) => table.tree().states(),
        }
    }

    /// The number of planes that a square of its cells takes.
    pub fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    /// How many columns and rows away a cell can see.
    pub fn range(&self) -> i64 {
        if let Self::Larger(rule) = self { rule.range() } else { 1 }
    }

    /// What empty space does.
    pub fn background(&self) -> Background {
        match self {
            Self::Binary(live) => live.background(),
            Self::Larger(rule) => rule.background(),
            _ => Background::Dead,
        }
    }

    /// The shape of its cells.
    pub fn lattice(&self) -> Lattice {
        match self {
            Self::Binary(live) | Self::Generations(live, _) | Self::History(live)
                if live.neighbourhood() == Neighbourhood::Hexagonal =>
            {
                Lattice::Hexagonal
            }
            Self::Larger(rule) => rule.lattice(),
            Self::Table(table) => table.lattice(),
            _ => Lattice::Square,
        }
    }

    /// Whether turning or mirroring a pattern is known to do the same to its future.
    pub fn is_isotropic(&self) -> bool {
        match self {
            Self::Totalistic(_) => true,
            Self::Binary(live) | Self::Generations(live, _) | Self::History(live) => live.is_isotropic(),
            Self::Larger(rule) => rule.is_isotropic(),
            Self::Table(table) => table.is_isotropic(),
        }
    }

    /// The fate of each of the 512 squares, if it is of one of the two families that have no more than that.
    pub fn binary(&self) -> Option<Binary> {
        match self {
            Self::Totalistic(fates) => Some((*fates).into()),
            Self::Binary(live) => Some(*live),
            _ => None,
        }
    }

    /// What the rule is commonly called, if anything.
    pub fn name(&self) -> Option<&'static str> {
        self.names().next()
    }

    /// Every name that stands for this rule, the usual one first.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        names::of(self)
    }

    /// Every rule that can be given by name.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        names::all()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl From<Binary> for Rule {
    fn from(live: Binary) -> Self {
        live.totalistic().map_or(Self::Binary(live), Self::Totalistic)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::from_notation(text).or_else(|error| names::look_up(text).unwrap_or(Err(error)))
    }
}

/// Text that is not a rule or a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct RuleError {
    /// What is wrong.
    pub problem: String,
    /// What to write instead.
    pub help: String,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
}

/// Text in quotes, cut short and with control characters escaped, so that it is safe in a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(60).collect::<String>())
}
