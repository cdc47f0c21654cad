//! A rule as it is typed on the command line, and where its file may be.

use std::path::{Path, PathBuf};

use clap::Args;
use lifeloom::{Law, RuleError, RuleFolders};

use crate::failure::Failure;

#[derive(Args, Clone, Default)]
pub struct Folders {
    /// A folder of Golly's .rule files; this may be given more than once. A pattern's own folder comes first
    #[arg(long, value_name = "DIR", value_parser = folder)]
    rules: Vec<PathBuf>,
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

impl Folders {
    /// With the folder of the pattern's `file` first, if it has one.
    pub fn beside(&self, file: Option<&Path>) -> RuleFolders {
        let shared = RuleFolders { shared: self.rules.clone(), ..RuleFolders::default() };
        file.into_iter().fold(shared, RuleFolders::beside)
    }
}

pub fn typed_law(text: &str, folders: &RuleFolders) -> Result<Law, Failure> {
    let law = RuleFolders::law_at_path(text).unwrap_or_else(|| folders.law(text));
    law.map_err(|RuleError { problem, help, span }| Failure::new(problem, help).pointing_at(text, span))
}
