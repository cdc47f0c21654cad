//! What is wrong with an input, where, and what to do about it.

use std::fmt;

use bstr::ByteSlice;

/// A place in a text. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: u64,
    /// The character within it.
    pub column: u64,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The position that follows `text`, which starts here.
    pub(crate) fn after(self, text: &[u8]) -> Self {
        let characters = |text: &[u8]| text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u64;
        match memchr::memrchr(b'\n', text) {
            None => Self { line: self.line, column: self.column + characters(text) },
            Some(last) => Self {
                line: self.line + 1 + memchr::memchr_iter(b'\n', &text[..last]).count() as u64,
                column: 1 + characters(&text[last + 1..]),
            },
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// An input that is not a pattern that we can hold. Its texts are safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{position}: {problem}")]
pub struct ReadError {
    /// Where it is wrong. In a gzipped input, this counts in the unpacked text.
    pub position: Position,
    /// What is wrong.
    pub problem: String,
    /// What to do.
    pub help: String,
}

impl ReadError {
    /// The problem after its place in the input of this name, in the form that editors can go to.
    pub fn in_file(&self, name: &str) -> String {
        format!("{name}:{}:{}: {}", self.position.line, self.position.column, self.problem)
    }

    pub(crate) fn new(position: Position, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self { position, problem: problem.into(), help: help.into() }
    }
}

/// The start of `text` in quotes, with control characters escaped.
pub(crate) fn quoted(text: &[u8]) -> String {
    format!("{:?}", text.trim_ascii().chars().take(40).collect::<String>())
}

/// The first character of `text`, as [`quoted`] would give it.
pub(crate) fn quoted_character(text: &[u8]) -> String {
    format!("{:?}", text.chars().next().unwrap_or_default())
}
