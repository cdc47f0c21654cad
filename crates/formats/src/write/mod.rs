//! Writing. Every format keeps the name, author, comments, rule, position and generation.

mod life106;
mod macrocell;
mod plaintext;
mod rle;

use std::io::{self, BufWriter, Write};

use lifeloom_core::{BigUint, Bounds, MAX_OFFSET, Pattern, Rule, Run};

use crate::Document;
use crate::notes::Field;

/// Golly takes what is past the 20,000th byte of a comment for cells, so longer lines are split.
const MAX_COMMENT_LINE: usize = 10_000;

const MAX_LISTED_CELLS: u64 = 4_000_000_000;

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Run-length encoding, with Golly's `#CXRLE` line.
    Rle,
    /// A picture in `.` and `O`.
    Plaintext,
    /// Life 1.06, a list of coordinates.
    Life106,
    /// Golly's quadtree, which holds a pattern of any size.
    Macrocell,
}

impl Format {
    /// The endings of file names, and the format that each stands for.
    pub const ENDINGS: [(&str, Self); 6] = [
        ("rle", Self::Rle),
        ("mc", Self::Macrocell),
        ("cells", Self::Plaintext),
        ("txt", Self::Plaintext),
        ("lif", Self::Life106),
        ("life", Self::Life106),
    ];

    /// The format of a file with this ending, in any letter case and without the dot.
    pub fn from_ending(ending: &str) -> Option<Self> {
        Self::ENDINGS.iter().find(|known| known.0.eq_ignore_ascii_case(ending)).map(|known| known.1)
    }
}

/// Why a pattern was not written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The pattern is too large for a format that lists its cells. Nothing has been written.
    #[error(
        "the pattern is too large for this format, which takes 4 billion live cells within 10^18 of each other"
    )]
    TooLargeForList,
    /// The format holds only dead and live cells, and no table. Nothing has been written.
    #[error("this format cannot hold {0}")]
    TooSimple(&'static str),
    /// The picture would be absurdly large. Nothing has been written.
    #[error("a picture of {width} × {height} cells is past plaintext's limit of 2^32 cells")]
    TooLargeForPlaintext {
        /// The pattern's width.
        width: BigUint,
        /// The pattern's height.
        height: BigUint,
    },
}

/// Writes a document to `output`, which need not be buffered.
pub fn write(document: &Document, format: Format, output: &mut dyn Write) -> Result<(), WriteError> {
    if format != Format::Macrocell && !can_be_listed(document.universe.pattern()) {
        return Err(WriteError::TooLargeForList);
    }
    let table = match &document.universe.law().rule {
        Rule::Table(table) if table.travels() => Some(table),
        _ => None,
    };
    if matches!(format, Format::Plaintext | Format::Life106) {
        if document.universe.pattern().highest_state() > 1 {
            return Err(WriteError::TooSimple("more than two states"));
        } else if table.is_some() {
            return Err(WriteError::TooSimple("the rule's table"));
        }
    }
    let mut output = BufWriter::with_capacity(64 << 10, output);
    match format {
        Format::Rle => rle::write(document, &mut output)?,
        Format::Plaintext => plaintext::write(document, &mut output)?,
        Format::Macrocell => macrocell::write(document, &mut output)?,
        Format::Life106 => life106::write(document, &mut output)?,
    }
    if let Some(table) = table {
        writeln!(output, "\n{}", table.source().trim_end())?;
    }
    Ok(output.flush()?)
}

/// Whether a list of the cells is of a size that a disk holds, and that can be read again.
fn can_be_listed(pattern: &Pattern) -> bool {
    let is_near = |bounds: Bounds| bounds.width().max(bounds.height()) <= BigUint::from(MAX_OFFSET as u64);
    pattern.population() <= BigUint::from(MAX_LISTED_CELLS) && pattern.bounds().is_none_or(is_near)
}

/// Calls `visit` with each run, counted from the top left corner of the pattern's `bounds`.
fn runs_within(
    pattern: &Pattern,
    bounds: &Bounds,
    mut visit: impl FnMut(Run) -> io::Result<()>,
) -> io::Result<()> {
    let [left, top] = [&bounds.left - &pattern.origin().x, &bounds.top - &pattern.origin().y]
        .map(|offset| i64::try_from(offset).expect("the pattern can be listed"));
    pattern.for_each_run(|run| visit(Run { x: run.x - left, y: run.y - top, ..run }))
}

/// Writes `text` as comment lines that start with `first` and then with `rest`, whatever line ends it holds.
fn write_comment(output: &mut impl Write, [first, rest]: [&str; 2], text: &str) -> io::Result<()> {
    let mut prefix = first;
    for mut line in text.split(['\r', '\n']) {
        loop {
            let piece;
            (piece, line) = line.split_at(line.floor_char_boundary(MAX_COMMENT_LINE));
            // Where fields are comments, a comment that looks like one is quoted, so that it stays a comment.
            let is_field = prefix == rest && rest != rle::COMMENT && Field::of(piece.as_bytes()).is_some();
            let quote = if is_field { "\"" } else { "" };
            writeln!(output, "{}", format!("{prefix}{quote}{piece}{quote}").trim_end())?;
            prefix = rest;
            if line.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

/// Writes the notes and the generation, and `more` fields, in a format whose comments start with `prefix`.
fn write_fields(
    output: &mut impl Write,
    prefix: &str,
    document: &Document,
    more: &[(Field, Option<String>)],
) -> io::Result<()> {
    let Document { universe, notes } = document;
    let generation = (*universe.generation() != BigUint::ZERO).then(|| universe.generation().to_string());
    let texts = [(Field::Name, &notes.name), (Field::Author, &notes.author)];
    for (field, text) in texts.into_iter().filter_map(|(field, text)| Some((field, text.as_ref()?))) {
        write_comment(output, [&format!("{prefix}{}: ", field.label()), prefix], text)?;
    }
    for (field, value) in more.iter().chain([&(Field::Generation, generation)]) {
        if let Some(value) = value {
            writeln!(output, "{prefix}{}: {value}", field.label())?;
        }
    }
    notes.comments.iter().try_for_each(|comment| write_comment(output, [prefix; 2], comment))
}
