//! Finding a rule's `.rule` file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifeloom_core::{Law, Rule, RuleError, Table};

use crate::read::text_of;

/// The folders that are searched for rule files, in order. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct RuleFolders {
    /// A table that was handed over with the pattern. It comes before the folders.
    pub given: Option<Arc<Table>>,
    /// The pattern's own. A table from here belongs to the pattern, and is saved with it.
    pub own: Option<PathBuf>,
    /// Those that many patterns share.
    pub shared: Vec<PathBuf>,
}

impl RuleFolders {
    /// With the folder of this pattern file as its own.
    pub fn beside(self, file: &Path) -> Self {
        Self { own: std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.into())), ..self }
    }

    /// The law that a text stands for. A file comes before a built-in rule of the same name, but not before a notation.
    pub fn law(&self, text: &str) -> Result<Law, RuleError> {
        let name = Law::rule_in(text);
        let is_name = !text.contains('\n') && Rule::from_notation(name).is_err();
        let is_meant = |table: &&Arc<Table>| is_name && table.name().eq_ignore_ascii_case(name.trim());
        if let Some(table) = self.given.as_ref().filter(is_meant) {
            return Law::on_board_in(text, Rule::Table(table.clone()));
        }
        let mut folders = self.own.iter().chain(&self.shared).filter(|_| is_name);
        let Some((folder, path)) = folders.find_map(|folder| Some((folder, find(folder, name.trim())?)))
        else {
            return text.parse();
        };
        let table = read_table(&path).map_err(|error| RuleError { span: 0..name.len(), ..error })?;
        // Saved by its name alone, it has to be found again, and never be taken for a built-in rule.
        let is_found_by_name = self.shared.contains(folder)
            && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(table.name()))
            && table
                .name()
                .parse::<Rule>()
                .ok()
                .is_none_or(|built_in| matches!(built_in, Rule::Table(own) if *own == table));
        Law::on_board_in(
            text,
            Rule::Table(Arc::new(if is_found_by_name { table } else { table.travelling() })),
        )
    }

    /// Like [`Self::law`], where the name of the rule that is `in_use` stands for that. There may be no other copy of
    /// its table.
    pub fn law_after(&self, text: &str, in_use: &Rule) -> Result<Law, RuleError> {
        match Law::rule_in(text).trim() == in_use.to_string() && !text.contains('\n') {
            true => Law::on_board_in(text, in_use.clone()),
            false => self.law(text),
        }
    }

    /// The law of a text that is the path of a rule file, perhaps with a board. That can lead anywhere, so the text has
    /// to be the user's own, and never a pattern's or a visitor's.
    pub fn law_at_path(text: &str) -> Option<Result<Law, RuleError>> {
        let end = text.to_ascii_lowercase().rfind(".rule").filter(|_| !text.contains('\n'))? + ".rule".len();
        let (path, board) = text.split_at(end);
        let on_board = |table: Table| {
            let law = Law::on_board_in(board, Rule::Table(Arc::new(table.travelling())));
            law.map_err(|error| RuleError { span: end..text.len(), ..error })
        };
        Law::rule_in(board).trim().is_empty().then(|| read_table(Path::new(path)).and_then(on_board))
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

fn read_table(path: &Path) -> Result<Table, RuleError> {
    let file = File::open(path).map_err(|error| RuleError {
        problem: format!("{}: {error}", path.display()),
        help: "check that the file can be read".into(),
        span: 0..0,
    })?;
    read_rule_file(&path.display().to_string(), file)
}

/// The table in a rule file, which messages call `name`.
pub fn read_rule_file(name: &str, input: impl Read) -> Result<Table, RuleError> {
    let refuse = |line: u64, problem: String, help| RuleError {
        problem: format!("{name}:{line}: {problem}"),
        help,
        span: 0..0,
    };
    let text = text_of(input.take(2 * Table::MAX_BYTES as u64))
        .map_err(|error| refuse(error.position.line, error.problem, error.help))?;
    Table::parse(&text).map_err(|error| refuse(error.line as u64, error.problem, error.help))
}
