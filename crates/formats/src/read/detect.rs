//! Reads what stands above the cells, and tells from the content which format they are in.

use bstr::ByteSlice;

use lifeloom_core::Law;

use super::error::quoted;
use super::header::{Header, after_prefix, before, is_comment, is_rle_header, point, words};
use super::source::Source;
use super::{Position, ReadError, picture};
use crate::notes::Field;

/// Past this many lines that are neither comments nor cells, the input is taken for something else.
const MAX_TITLE_LINES: usize = 200;
const FORMATS: &str =
    "the formats that can be read are RLE, macrocell, plaintext, Life 1.05, Life 1.06 and MCell";

/// How the cells are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    Rle,
    /// Plaintext, or the blocks of Life 1.05.
    Picture,
    /// Life 1.06.
    Coordinates,
    Macrocell,
    MCell,
}

/// What the next line is.
enum Line {
    Blank,
    /// A line such as `#Life 1.06`, which names the format.
    Signature(Body),
    Comment,
    /// RLE's header, which is this many bytes long.
    RleHeader(usize),
    Title,
    Cells(Body),
}

/// Consumes everything before the first cell.
pub(super) fn skip_to_cells(source: &mut Source, header: &mut Header) -> Result<Body, ReadError> {
    let (mut declared, mut line) = (None, Vec::new());
    let mut titles: Vec<(Position, String)> = Vec::new();
    loop {
        let at = source.position();
        let ahead = source.look_ahead()?;
        if ahead.is_empty() {
            return declared.ok_or_else(|| match titles.first() {
                Some((at, title)) => not_a_pattern(*at, title),
                None if header.notes.comments.is_empty() => {
                    ReadError::new(at, "the input is empty: it has no pattern", FORMATS)
                }
                None => ReadError::new(
                    at,
                    "the input has no pattern, only lines of comment that start with # or !",
                    FORMATS,
                ),
            });
        }
        match classify(at, ahead, declared)? {
            Line::Cells(body) => return Ok(body),
            Line::Blank => {
                let blank = ahead.len() - ahead.trim_start().len();
                let whole_lines = ahead[..blank].rfind_byte(b'\n').map_or(blank, |end| end + 1);
                source.consume(whole_lines);
            }
            Line::Comment => header.read_comment(source)?,
            Line::Signature(body) => {
                source.read_line(&mut line)?;
                if matches!(body, Body::Macrocell | Body::MCell) {
                    return Ok(body);
                }
                declared = Some(body);
            }
            Line::RleHeader(length) => {
                header.take_rle_header(at, &ahead[..length])?;
                source.consume(length);
                declared = Some(Body::Rle);
            }
            Line::Title => {
                titles.push((at, quoted(ahead.lines().next().unwrap_or_default())));
                if titles.len() > MAX_TITLE_LINES || ahead.find_byte(b'\n').is_none() {
                    return Err(not_a_pattern(titles[0].0, &titles[0].1));
                }
                source.read_line(&mut line)?;
                header.take_title(at, &line)?;
            }
        }
    }
}

fn not_a_pattern(at: Position, line: &str) -> ReadError {
    ReadError::new(at, format!("{line} is not a pattern in any known format"), FORMATS)
}

/// What the first line of `ahead` is, given the format that earlier lines have `declared`.
fn classify(at: Position, ahead: &[u8], declared: Option<Body>) -> Result<Line, ReadError> {
    let line = ahead.lines().next().unwrap_or_default();
    Ok(match declared {
        _ if line.trim().is_empty() => Line::Blank,
        None if after_prefix(line, "@RULE").is_some() => {
            let help = "a rule file goes beside its pattern, or in the pattern's file after the cells";
            return Err(ReadError::new(at, "this is a rule, where a pattern should be", help));
        }
        _ if let Some(body) = signature(line) => Line::Signature(body),
        _ if is_rle_header(line) => Line::RleHeader(header_length(line)),
        Some(Body::Rle) if line.trim_start().starts_with(b"!") => Line::Cells(Body::Rle),
        Some(Body::Picture) if picture::block_start(line).is_some() => Line::Cells(Body::Picture),
        None if picture::block_start(line).is_some() && first_data(ahead).is_some_and(picture::is_row) => {
            Line::Cells(Body::Picture)
        }
        _ if is_comment(line) => Line::Comment,
        Some(body) => Line::Cells(body),
        None if is_lone_row_of_states(line, ahead) => Line::Cells(Body::Rle),
        None if is_title(line, ahead) => Line::Title,
        None => Line::Cells(guess(at, line, ahead)?),
    })
}

fn signature(line: &[u8]) -> Option<Body> {
    if after_prefix(line, "[M2]").is_some() {
        return Some(Body::Macrocell);
    }
    if after_prefix(line, "#MCell").is_some() {
        return Some(Body::MCell);
    }
    match after_prefix(line, "#Life")?.trim() {
        version if version.starts_with(b"1.05") => Some(Body::Picture),
        version if version.starts_with(b"1.06") => Some(Body::Coordinates),
        _ => None,
    }
}

/// Where a header ends, even if the line break after it was lost in pasting.
fn header_length(line: &[u8]) -> usize {
    let cells = line.fields().find(|word| word.find_byteset(b"$!").is_some() && !word.contains(&b'='));
    cells.map_or(line, |cells| before(line, cells)).len()
}

fn data_lines(ahead: &[u8]) -> impl Iterator<Item = &[u8]> {
    ahead.lines().filter(|line| !line.trim().is_empty() && !is_comment(line))
}

fn first_data(ahead: &[u8]) -> Option<&[u8]> {
    data_lines(ahead).next()
}

fn could_be_rle(line: &[u8]) -> bool {
    let cells = line.split_str("!").next().unwrap_or(line);
    cells.iter().all(|mark| b"boxyzBOA.$0123456789 \t".contains(mark))
        && cells.find_byteset(b"boBO$").is_some()
}

/// Such as `3C!`, which would be a title if anything followed it.
fn is_lone_row_of_states(line: &[u8], ahead: &[u8]) -> bool {
    let is_mark = |mark: &u8| matches!(mark, b'A'..=b'X' | b'0'..=b'9' | b'.');
    line.trim()
        .strip_suffix(b"!")
        .is_some_and(|cells| cells.iter().any(u8::is_ascii_uppercase) && cells.iter().all(is_mark))
        && data_lines(ahead).nth(1).is_none()
}

/// Whether a line is free text above the pattern. A row or a header with a slip in it must not pass for one.
fn is_title(line: &[u8], ahead: &[u8]) -> bool {
    let declares_format = |line| is_rle_header(line) || signature(line).is_some();
    if ahead.lines().take(MAX_TITLE_LINES).any(declares_format) {
        return !(could_be_rle(line) && line.find_byteset(b"$!").is_some());
    }
    let is_drawn =
        |word: &[u8]| word.len() >= 2 && picture::is_row(word) && word.find_byteset(b"Oo*X1").is_some();
    let names_a_rule = |word: &[u8]| word.contains(&b'/') && word.to_str_lossy().parse::<Law>().is_ok();
    let is_lost_header = line.to_ascii_lowercase().contains_str("rule")
        && line.split(|mark| b" =:,".contains(mark)).any(names_a_rule)
        && !matches!(Field::of(line), Some((Field::Rule, _)));
    let marks = line.iter().filter(|mark| b".Oo*Xx#".contains(mark)).count();
    let letters = line.chars().filter(|mark| mark.is_alphabetic() && !"OoXx".contains(*mark)).count();
    let is_words = letters > marks && !could_be_rle(line) && !line.fields().any(is_drawn);
    let is_underline = line.trim().iter().all(|mark| b"-=~".contains(mark));
    is_underline || (is_words && !is_lost_header && !line.contains(&b'$'))
}

/// The format of cells that come without a header.
fn guess(at: Position, line: &[u8], ahead: &[u8]) -> Result<Body, ReadError> {
    let ends_rows = |line: &[u8]| line.contains(&b'$') || (could_be_rle(line) && line.contains(&b'!'));
    let telling = data_lines(ahead).find(|line| !could_be_rle(line) || ends_rows(line));
    if telling.is_some_and(ends_rows) && !line.contains(&b'<') {
        return Ok(Body::Rle);
    }
    if point(line).is_some() {
        if data_lines(ahead).flat_map(words).all(|word| word == b"0" || word == b"1") {
            let problem = "this could be a list of coordinates or a picture in ones and zeros";
            let help = "start the pattern with the line #Life 1.06, or take the spaces out of the picture";
            return Err(ReadError::new(at, problem, help));
        }
        return Ok(Body::Coordinates);
    }
    match line {
        _ if picture::is_row(line) => Ok(Body::Picture),
        _ if could_be_rle(line) => Ok(Body::Rle),
        // The reader of pictures can say best what is wrong with this.
        [b'.' | b'O' | b'*' | b'#' | 0xC2, ..] => Ok(Body::Picture),
        _ => Err(not_a_pattern(at, &quoted(line))),
    }
}
