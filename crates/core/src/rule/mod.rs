//! Rules as data, and how people spell them.

mod names;
mod totalistic;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

pub use totalistic::{Fate, Totalistic};

use crate::Topology;

/// What decides a cell's next state. There is one variant for each family of rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Two states, and only the number of live neighbours counts.
    Totalistic(Totalistic),
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::Totalistic(Totalistic::LIFE);

    /// The number of states that a cell can be in, the dead one included.
    pub fn states(&self) -> u16 {
        match self {
            Self::Totalistic(_) => 2,
        }
    }

    /// What the rule is commonly called, if anything.
    pub fn name(&self) -> Option<&'static str> {
        self.names().next()
    }

    /// Every name that stands for this rule, the usual one first.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        Self::named().filter(move |(_, rule)| rule == self).map(|(name, _)| name)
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

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        match text.parse() {
            Ok(table) => Ok(Self::Totalistic(table)),
            Err(error) => names::look_up(text).ok_or_else(|| names::misspelt(text).unwrap_or(error)),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Totalistic(table) => table.fmt(f),
        }
    }
}

/// A rule and the board that it runs on, which are written together: `B3/S23:T30,20`.
///
/// ```
/// use lifeloom_core::Law;
///
/// let law: Law = "highlife:t30,20".parse().unwrap();
/// assert_eq!(law.to_string(), "B36/S23:T30,20");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Law {
    /// The part before the colon.
    pub rule: Rule,
    /// The part after the colon. Without one, the infinite plane.
    pub topology: Topology,
}

impl FromStr for Law {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let Some((rule, board)) = text.split_once(':') else {
            return Ok(Self { rule: text.parse()?, topology: Topology::INFINITE });
        };
        let in_board = |error: RuleError| RuleError { span: rule.len()..text.len(), ..error };
        Ok(Self { rule: rule.parse()?, topology: board.parse().map_err(in_board)? })
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.topology {
            Topology::INFINITE => self.rule.fmt(f),
            board => write!(f, "{}:{board}", self.rule),
        }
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
