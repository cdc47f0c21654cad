//! How a command ends badly: what went wrong, what to do, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use lifeloom::{EngineError, Misfit, OutOfMemory, printable};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

#[derive(Debug, thiserror::Error)]
#[error("{}", [problem, help].into_iter().flatten().cloned().collect::<Vec<_>>().join("; "))]
pub struct Failure {
    /// Nothing if there is no one left to tell.
    problem: Option<String>,
    /// Lines that show where the problem is.
    excerpt: Vec<String>,
    help: Option<String>,
    status: u8,
}

impl Failure {
    pub fn new(problem: impl Display, help: impl Display) -> Self {
        Self {
            problem: Some(problem.to_string()),
            excerpt: Vec::new(),
            help: Some(help.to_string()),
            status: 1,
        }
    }

    pub fn interrupted(what_was_done: impl Display) -> Self {
        Self {
            problem: Some(what_was_done.to_string()),
            excerpt: Vec::new(),
            help: None,
            status: INTERRUPTED,
        }
    }

    /// Puts `context` and a colon before the problem.
    pub fn within(self, context: impl Display) -> Self {
        Self { problem: self.problem.map(|problem| format!("{context}: {problem}")), ..self }
    }

    /// Underlines the part of a short text that is at fault, unless that is all of it.
    pub fn pointing_at(self, text: &str, span: Range<usize>) -> Self {
        let width = |part: &str| printable(part).chars().count();
        let marks = " ".repeat(width(&text[..span.start])) + &"^".repeat(width(&text[span.clone()]));
        let is_useful = !span.is_empty() && span.len() < text.len() && text.len() <= 120;
        Self { excerpt: if is_useful { vec![text.into(), marks] } else { Vec::new() }, ..self }
    }

    pub fn report(self) -> ExitCode {
        let first = if self.status == INTERRUPTED { "interrupted" } else { "error" };
        let problem = self.problem.map(|problem| format!("{first}: {problem}"));
        let excerpt = self.excerpt.into_iter().map(|line| format!("       {line}"));
        for line in problem.into_iter().chain(excerpt).chain(self.help.map(|help| format!("help: {help}"))) {
            // If standard error is gone too, the status is all that is left.
            let _ = writeln!(io::stderr(), "{}", printable(&line));
        }
        self.status.into()
    }
}

/// A failure to write to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // The reader has all that it wants, as with `| head`.
            io::ErrorKind::BrokenPipe => Self { problem: None, excerpt: Vec::new(), help: None, status: 0 },
            _ => Self::new(format!("cannot write the output: {error}"), "check where the output goes"),
        }
    }
}

/// So that it can pass through a writer.
impl From<Failure> for io::Error {
    fn from(failure: Failure) -> Self {
        Self::other(failure)
    }
}

impl From<EngineError> for Failure {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::OutOfMemory(error) => error.into(),
            EngineError::Cancelled => Self::interrupted("stopped with no result"),
            EngineError::Misfit(misfit) => misfit.into(),
            EngineError::NeedsPlane | EngineError::NeedsShortRange | EngineError::TooFarApart => {
                Self::new(error, "leave out --engine")
            }
        }
    }
}

impl From<Misfit> for Failure {
    fn from(error: Misfit) -> Self {
        Self::new(&error, error.help())
    }
}

impl From<OutOfMemory> for Failure {
    fn from(error: OutOfMemory) -> Self {
        Self::new(error, "raise the limit with --memory, or run fewer generations of a smaller pattern")
    }
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}
