//! Finding a rule's `.rule` file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifeloom_core::{Law, Rule, RuleError, Table};

use crate::read::text_of;

/// The folders that are searched for rule files, in order. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct RuleFolders(pub Vec<PathBuf>);

impl RuleFolders {
    /// The law that a text stands for. A file comes before a built-in rule of the same name, but not before a notation.
    pub fn law(&self, text: &str) -> Result<Law, RuleError> {
        let name = Law::rule_in(text);
        let file = if Rule::from_notation(name).is_ok() {
            None
        } else {
            self.0.iter().find_map(|folder| find(folder, name.trim()))
        };
        match file.filter(|_| !text.contains('\n')) {
            Some(path) => Law::on_board_in(
                text,
                read_rule_file(&path).map_err(|error| RuleError { span: 0..name.len(), ..error })?,
            ),
            None => text.parse(),
        }
    }
}

/// The file in `folder` for a name in any letter case.
///
/// The name is only ever compared with those that the folder lists, so it cannot lead anywhere else. Nor can a link.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    // Golly puts an underscore for each slash.
    let (wanted, folder) =
        (format!("{}.rule", name.replace(['/', '\\'], "_")), fs::canonicalize(folder).ok()?);
    let names = fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.file_name());
    let best = names
        .filter(|name| name.eq_ignore_ascii_case(&wanted))
        .min_by_key(|name| (*name != *wanted, name.clone()))?;
    fs::canonicalize(folder.join(best)).ok().filter(|path| path.starts_with(&folder) && path.is_file())
}

/// The rule in a `.rule` file.
pub fn read_rule_file(path: &Path) -> Result<Rule, RuleError> {
    let refuse = |place: String, problem: String, help: String| RuleError {
        problem: format!("{}{place}: {problem}", path.display()),
        help,
        span: 0..0,
    };
    let file = File::open(path).map_err(|error| {
        refuse(String::new(), error.to_string(), "check that the file can be read".into())
    })?;
    let text = text_of(file.take(2 * Table::MAX_BYTES as u64))
        .map_err(|error| refuse(format!(":{}", error.position.line), error.problem, error.help))?;
    let table =
        Table::parse(&text).map_err(|error| refuse(format!(":{}", error.line), error.problem, error.help))?;
    // Patterns are saved with the rule's own name, which has to lead back to this file.
    let is_named_alike = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(table.name()));
    Ok(Rule::Table(Arc::new(if is_named_alike { table } else { table.travelling() })))
}
