//! A rule together with its board.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Rule, RuleError, Table, quoted};
use crate::Topology;

/// Enough for a weight on every cell of the longest range.
const MAX_RULE_BYTES: usize = 1 << 20;

/// A rule and the board that it runs on, which are written together: `B3/S23:T30,20`.
///
/// ```
/// use lifeloom_core::Law;
///
/// let law: Law = "highlife:t30,20".parse().unwrap();
/// assert_eq!(law.to_string(), "B36/S23:T30,20");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Law {
    /// The part before the colon.
    pub rule: Rule,
    /// The part after the colon. Without one, the infinite plane.
    pub topology: Topology,
}

impl Law {
    /// The part of a text that is about the rule.
    pub fn rule_in(text: &str) -> &str {
        text.split(':').next().unwrap_or(text)
    }

    /// `rule`, on the board that follows the colon in `text`.
    pub fn on_board_in(text: &str, rule: Rule) -> Result<Self, RuleError> {
        let Some((before, board)) = text.split_once(':').filter(|parts| !parts.1.trim().is_empty()) else {
            return Ok(Self { rule, topology: Topology::INFINITE });
        };
        let span = before.len()..text.len();
        let topology: Topology = board.parse().map_err(|error| RuleError { span: span.clone(), ..error })?;
        // Golly would enlarge such a board, so the same file would give other cells there.
        let least = 2 * rule.range();
        if matches!(rule, Rule::Larger(_))
            && [topology.width(), topology.height()].iter().flatten().any(|&side| side < least)
        {
            let problem = format!("the rule's board {} is narrower than twice its range", quoted(board));
            return Err(RuleError { problem, help: format!("make each side at least {least}"), span });
        }
        Ok(Self { rule, topology })
    }

    /// Text that [`str::parse`] turns back into this law with no file at hand. A table follows the first line.
    pub fn in_full(&self) -> String {
        match &self.rule {
            Rule::Table(table) if !table.is_built_in() => format!("{self}\n{}", table.source()),
            _ => self.to_string(),
        }
    }

    /// Whether the copies of the board past its edges evolve as the board does. Where they do not, an engine has to
    /// fill the border again for every generation.
    pub fn unfolds(&self) -> bool {
        !self.topology.turns_cells() || self.rule.is_isotropic()
    }
}

impl FromStr for Law {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let whole = |problem: String, help: String| RuleError { problem, help, span: 0..0 };
        if let Some((first, source)) = text.split_once('\n').filter(|parts| Table::starts(parts.1)) {
            let table = Table::parse(source).map_err(|error| whole(error.to_string(), error.help))?;
            return Self::on_board_in(first, Rule::Table(Arc::new(table.travelling())));
        }
        if text.len() > MAX_RULE_BYTES {
            return Err(whole(
                "the rule is longer than the limit of 1 MiB".into(),
                "write a shorter one".into(),
            ));
        }
        Self::on_board_in(text, Self::rule_in(text).parse()?)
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
