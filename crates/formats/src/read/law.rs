//! Which rule a pattern is under, once the whole file is known. A table may follow the cells.

use std::sync::Arc;

use lifeloom_core::{Law, Rule, RuleError, Table};

use super::header::Header;
use super::source::Source;
use super::{Position, ReadError, ReadOptions, text_from};

impl Header {
    /// Takes in the rest of the input as a rule file, whose `first` line has been read at `at`.
    pub fn read_table(&mut self, at: Position, first: &[u8], source: &mut Source) -> Result<(), ReadError> {
        self.table = Some((at, text_from(source, [first, b"\n"].concat())?));
        Ok(())
    }

    /// The number of states, if the rule does not have to be looked for. A wrong one is reported now, not after a
    /// large file has been read.
    pub fn known_states(&self) -> Result<Option<u16>, ReadError> {
        let Some((at, text)) = self.rule_text() else { return Ok(Some(2)) };
        match text.parse::<Law>() {
            Ok(law) => Ok(Some(law.rule.states())),
            Err(error)
                if Law::rule_in(text).contains(',') || Rule::from_notation(Law::rule_in(text)).is_ok() =>
            {
                Err(located(at, text, error))
            }
            Err(_) => Ok(None),
        }
    }

    /// The rule and board to use. A table in the file that is not that rule is kept as comments.
    pub fn law(&mut self, options: &ReadOptions) -> Result<Law, ReadError> {
        let (table, stated) = (self.table.take(), self.rule_text());
        let (at, text) = stated.unwrap_or((Position::START, ""));
        // A rule that comes with its own table has no use for the file's.
        if let Some((start, source)) = table.filter(|_| !text.contains('\n')) {
            let (name, wanted) = (Table::name_in(&source).unwrap_or_default(), Law::rule_in(text).trim());
            if stated.is_none()
                || name.eq_ignore_ascii_case(&wanted.replace('/', "_"))
                || name.eq_ignore_ascii_case(wanted)
            {
                let table = Table::parse(&source).map_err(|error| {
                    ReadError::new(
                        Position { line: start.line + error.line as u64 - 1, column: 1 },
                        error.problem,
                        error.help,
                    )
                })?;
                return Law::on_board_in(text, Rule::Table(Arc::new(table.travelling())))
                    .map_err(|error| located(at, text, error));
            }
            let law = options.folders.law(text).map_err(|error| located(at, text, error))?;
            source.lines().try_for_each(|line| self.take_text(start, line.as_bytes()))?;
            return Ok(law);
        }
        stated.map_or(Ok(Law::default()), |_| {
            options.folders.law(text).map_err(|error| located(at, text, error))
        })
    }

    /// The file's own rule, if it is a History one.
    pub fn own_history_rule(&self) -> Option<Rule> {
        Law::rule_in(self.stated_rule()?.1).parse().ok().filter(|rule| matches!(rule, Rule::History(_)))
    }

    fn rule_text(&self) -> Option<(Position, &str)> {
        self.overriding_rule.as_deref().map(|text| (Position::START, text)).or(self.stated_rule())
    }
}

fn located(at: Position, text: &str, error: RuleError) -> ReadError {
    ReadError::new(at.after(&text.as_bytes()[..error.span.start]), error.problem, error.help)
}
