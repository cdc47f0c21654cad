//! The text that comes with a pattern.

use bstr::ByteSlice;

/// A pattern's name, author and comments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// What the pattern is called.
    pub name: Option<String>,
    /// Who made or found it.
    pub author: Option<String>,
    /// One item for each line.
    pub comments: Vec<String>,
}

/// A comment such as `Name: glider`, which is how plaintext and Life 1.0x hold what RLE has a syntax for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    Name,
    Author,
    Rule,
    Position,
    Generation,
}

impl Field {
    pub fn label(self) -> &'static str {
        match self {
            Self::Name => "Name",
            Self::Author => "Author",
            Self::Rule => "Rule",
            Self::Position => "Position",
            Self::Generation => "Generation",
        }
    }

    /// The field that a comment gives, and its value.
    pub fn of(comment: &[u8]) -> Option<(Self, &[u8])> {
        // A rule that is spelt out needs no colon.
        if let Some((label, rule)) = comment.trim().split_once_str(" ")
            && label.eq_ignore_ascii_case(b"Rule")
            && rule.contains(&b'/')
            && rule.to_str_lossy().parse::<lifeloom_core::Law>().is_ok()
        {
            return Some((Self::Rule, rule.trim()));
        }
        let (label, value) = comment.split_at(comment.find_byteset(b":=")?);
        let fields = [Self::Name, Self::Author, Self::Rule, Self::Position, Self::Generation];
        let field =
            fields.into_iter().find(|field| field.label().as_bytes().eq_ignore_ascii_case(label.trim()))?;
        Some((field, value[1..].trim()))
    }
}
