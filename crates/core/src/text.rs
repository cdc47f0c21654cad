//! Numbers and other people's text, made fit to show.

use std::fmt::Display;

/// A count with commas between its thousands.
pub fn grouped(count: impl Display) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Such as `1 cell` or `1,024 cells`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Text from a file or a file's name, with the characters that a terminal would obey spelt out.
pub fn printable(text: &str) -> String {
    let is_command =
        |mark: char| mark.is_control() || matches!(mark, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|mark| if is_command(mark) { mark.escape_default().to_string() } else { mark.into() })
        .collect()
}
