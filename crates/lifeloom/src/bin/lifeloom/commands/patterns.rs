//! `lifeloom patterns`: the catalogue.

use std::io::{self, Write};

use clap::Args;
use lifeloom::catalogue::{self, Entry};

use super::trace_text::picture;
use crate::failure::Failure;

#[derive(Args)]
pub struct Patterns {
    /// List only what has these words in its name, kind, discoverer or year
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

impl Patterns {
    pub fn execute(self) -> Result<(), Failure> {
        let query = self.words.join(" ");
        let found = catalogue::search(&query);
        if found.is_empty() {
            let help = catalogue::suggestion(&query).map(|name| format!("did you mean {name:?}?"));
            let help = help.unwrap_or("`lifeloom patterns` lists them all".into());
            return Err(Failure::new(format!("no pattern matches {query:?}"), help));
        }
        let names = |entry: &Entry| match entry.other_names.as_slice() {
            [] => entry.name.into(),
            [other, ..] => format!("{} ({other})", entry.name),
        };
        let width = found.iter().map(|entry| names(entry).len()).max().unwrap_or(0);
        let output = &mut io::stdout().lock();
        for entry in &found {
            let line = format!("{:width$}  {:23}{}", names(entry), entry.description(), entry.credit());
            writeln!(output, "{}", line.trim_end())?;
        }
        if let Some(only) = catalogue::find(&query).or(found.first().copied().filter(|_| found.len() == 1)) {
            let shape = only.shape();
            writeln!(
                output,
                "\n{}",
                picture(shape.bounds(), |cell| if shape.contains(cell) { "O" } else { "." }).join("\n")
            )?;
        }
        Ok(())
    }
}
