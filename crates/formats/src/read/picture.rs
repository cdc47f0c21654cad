//! Patterns that are drawn, one character to a cell: plaintext, and the blocks of Life 1.05.

use bstr::ByteSlice;
use lifeloom_core::Point;

use super::canvas::{Canvas, TooLarge};
use super::error::quoted_character;
use super::header::{Header, after_prefix, is_comment, point};
use super::source::Source;
use super::{Position, ReadError};

const HELP: &str = "draw live cells with one of O, *, X and 1, and dead ones all with . or all with spaces; \
                    start a comment line with !";

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Live,
    Dead,
    Space,
    /// Between the cells of a table.
    Separator,
    Other,
}

const MARKS: [Mark; 256] = {
    let mut marks = [Mark::Other; 256];
    let mut byte = 0;
    while byte < 128 {
        marks[byte as usize] = match byte {
            b'O' | b'o' | b'*' | b'X' | b'x' | b'1' => Mark::Live,
            b'.' | b'0' | b'_' => Mark::Dead,
            b' ' => Mark::Space,
            b'\t' | b',' | b';' => Mark::Separator,
            _ => Mark::Other,
        };
        byte += 1;
    }
    marks
};

fn mark(byte: u8) -> Mark {
    MARKS[usize::from(byte)]
}

/// Whether a line could be a row of a picture.
pub(super) fn is_row(line: &[u8]) -> bool {
    line.iter().all(|&byte| mark(byte) != Mark::Other)
}

/// What follows `#P`, if the line starts a block of Life 1.05.
pub(super) fn block_start(line: &[u8]) -> Option<&[u8]> {
    after_prefix(line, "#P").filter(|rest| rest.first().is_none_or(|next| !next.is_ascii_alphabetic()))
}

/// What the gaps in a picture's rows mean.
#[derive(Clone, Copy, PartialEq)]
enum Gaps {
    /// Nothing else marks a dead cell, so a space is one.
    DeadCells,
    /// Dead cells have a mark, so gaps are only layout, and have to be the same in every row.
    Layout { indent: usize, between: usize },
}

impl Gaps {
    /// The style of the picture that starts with `sample`, unless its marks leave the live cells in doubt.
    fn of(at: Position, sample: &[u8]) -> Result<Self, ReadError> {
        let rows: Vec<_> = sample.lines().filter(|line| is_row(line) && !line.trim().is_empty()).collect();
        let uses = |marks: &[u8]| rows.iter().any(|row| row.find_byteset(marks).is_some());
        let ambiguous = |marks: &str| {
            Err(ReadError::new(at, format!("the picture has both {marks}: which are live?"), HELP))
        };
        if uses(b"0") && uses(b"._") {
            return ambiguous("dots and zeros");
        }
        let mut live_marks = b"Oo*Xx1".iter().filter(|&&mark| uses(&[mark])).map(|&mark| char::from(mark));
        if let Some((one, other)) = live_marks.next().zip(live_marks.next()) {
            return ambiguous(&format!("{one} and {other}"));
        }
        if !uses(b".0_") {
            return Ok(Self::DeadCells);
        }
        let cells = |row: &[u8]| -> Vec<usize> {
            (0..row.len())
                .filter(|&index| matches!(mark(row[index]), Mark::Live | Mark::Dead))
                .take(2)
                .collect()
        };
        let between = rows
            .iter()
            .map(|row| cells(row))
            .find(|cells| cells.len() == 2)
            .map_or(0, |two| two[1] - two[0] - 1);
        Ok(Self::Layout { indent: cells(rows[0]).first().copied().unwrap_or(0), between })
    }
}

pub(super) fn read(source: &mut Source, header: &mut Header, canvas: &mut Canvas) -> Result<(), ReadError> {
    let gaps = Gaps::of(source.position(), source.look_ahead()?)?;
    let (mut left, mut line) = (0, Vec::new());
    let mut block_is_new = true;
    loop {
        let at = source.position();
        let ahead = source.look_ahead()?;
        let empty_rows = ahead.iter().take_while(|&&byte| byte == b'\n').count();
        let Some(next) = ahead.lines().next() else { return Ok(()) };
        let pen = if empty_rows > 0 {
            source.consume(empty_rows);
            (left, canvas.y() + if block_is_new { 0 } else { empty_rows as i64 })
        } else if let Some(corner) = block_start(next) {
            let corner = block_corner(at, corner, header)?;
            source.read_line(&mut line)?;
            (left, block_is_new) = (corner.0, true);
            corner
        } else if is_comment(next) {
            header.read_comment(source)?;
            continue;
        } else {
            read_row(source, canvas, gaps)?;
            block_is_new = false;
            (left, canvas.y() + 1)
        };
        canvas.move_to(pen.0, pen.1).map_err(|limit| limit.at(at))?;
    }
}

/// Where the pen goes for the block that `#P corner` starts.
fn block_corner(at: Position, corner: &[u8], header: &mut Header) -> Result<(i64, i64), ReadError> {
    let corner = if corner.trim().is_empty() { Some(Point::default()) } else { point(corner) };
    let corner =
        corner.ok_or_else(|| ReadError::new(at, "#P needs two coordinates", "write it like: #P -1 4"))?;
    corner.offset_from(header.position.get_or_insert_default()).ok_or_else(|| TooLarge::Distance.at(at))
}

/// Draws the row that comes next, however long it is, and consumes its line end.
fn read_row(source: &mut Source, canvas: &mut Canvas, gaps: Gaps) -> Result<(), ReadError> {
    // A gap counts only once a cell follows it, so that spaces at the end of a line mean nothing.
    let (mut gap, mut only_spaces, mut first) = (0, true, true);
    loop {
        let at = source.position();
        let text = source.peek()?;
        let (mut taken, available) = (0, text.len());
        while let Some(&byte) = text.get(taken) {
            let here = || at.after(&text[..taken]);
            let cells = match mark(byte) {
                Mark::Other if byte == b'\n' => {
                    source.consume(taken + 1);
                    return Ok(());
                }
                Mark::Other => {
                    let problem = format!("{} is not a cell of a picture", quoted_character(&text[taken..]));
                    return Err(ReadError::new(here(), problem, HELP));
                }
                kind @ (Mark::Space | Mark::Separator) => {
                    (gap, only_spaces, taken) = (gap + 1, only_spaces && kind == Mark::Space, taken + 1);
                    continue;
                }
                Mark::Live | Mark::Dead => &text[taken..],
            };
            match gaps {
                Gaps::DeadCells if only_spaces => {
                    canvas.run(gap as i64, 0).map_err(|limit| limit.at(here()))?
                }
                Gaps::Layout { indent, between } if gap == if first { indent } else { between } => {}
                _ => {
                    return Err(ReadError::new(
                        here(),
                        "it is not clear how many dead cells come before this",
                        HELP,
                    ));
                }
            }
            (gap, first) = (0, false);
            taken += draw_cells(cells, canvas).map_err(|limit| limit.at(here()))?;
        }
        source.consume(taken);
        if available == 0 {
            return Ok(());
        }
    }
}

/// Draws some of the cells at the start of `text`, and says how many.
fn draw_cells(text: &[u8], canvas: &mut Canvas) -> Result<usize, TooLarge> {
    canvas.make_room()?;
    let mut count = 0;
    for (state, &byte) in canvas.stretch[canvas.drawn..].iter_mut().zip(text) {
        let kind = mark(byte);
        if !matches!(kind, Mark::Live | Mark::Dead) {
            break;
        }
        *state = u8::from(kind == Mark::Live);
        count += 1;
    }
    canvas.drawn += count;
    Ok(count)
}
