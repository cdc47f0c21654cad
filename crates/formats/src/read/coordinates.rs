//! Life 1.06: the x and y of one live cell on each line.

use bstr::ByteSlice;
use lifeloom_core::{MAX_OFFSET, Point};

use super::canvas::{Canvas, TooLarge};
use super::error::quoted;
use super::header::{Header, is_comment, point};
use super::source::Source;
use super::{Position, ReadError};

pub(super) fn read(source: &mut Source, header: &mut Header, canvas: &mut Canvas) -> Result<(), ReadError> {
    // What the canvas counts from: (0, 0), unless the first cell is too far from there.
    let mut origin: Option<Point> = None;
    let mut line = Vec::new();
    loop {
        if origin.as_ref().is_some_and(|origin| *origin == Point::default()) {
            let at = source.position();
            let text = source.peek()?;
            let mut rest = text;
            while let Some((cell, after)) = plain_line(rest) {
                draw(canvas, cell).map_err(|limit| limit.at(at.after(&text[..text.len() - rest.len()])))?;
                rest = after;
            }
            let taken = text.len() - rest.len();
            source.consume(taken);
        }
        let blank_lines = source.peek()?.iter().take_while(|&&byte| byte == b'\n').count();
        source.consume(blank_lines);

        let Some(at) = source.read_line(&mut line)? else { break };
        if is_comment(&line) {
            header.take_comment(at, &line)?;
        } else if !line.trim().is_empty() {
            let cell = point(&line).ok_or_else(|| not_a_pair(at, &line))?;
            let is_near = |(x, y): (i64, i64)| x.abs().max(y.abs()) < MAX_OFFSET / 2;
            let origin = origin.get_or_insert_with(|| match cell.offset_from(&Point::default()) {
                Some(offset) if is_near(offset) => Point::default(),
                _ => cell.clone(),
            });
            let offset = cell.offset_from(origin).ok_or(TooLarge::Distance);
            offset.and_then(|offset| draw(canvas, offset)).map_err(|limit| limit.at(at))?;
        }
    }
    header.position = Some(origin.unwrap_or_default());
    Ok(())
}

#[inline]
fn draw(canvas: &mut Canvas, (x, y): (i64, i64)) -> Result<(), TooLarge> {
    canvas.skip_to(x, y)?;
    canvas.run(1, 1)
}

/// The cell on the first line of `text` and the lines after it, if that is written in the usual way.
#[inline]
fn plain_line(text: &[u8]) -> Option<((i64, i64), &[u8])> {
    fn number(text: &[u8], end: u8) -> Option<(i64, &[u8])> {
        let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
        let length = digits.iter().take(18).take_while(|byte| byte.is_ascii_digit()).count();
        let value = digits[..length].iter().fold(0, |value, digit| 10 * value + i64::from(digit - b'0'));
        Some((sign * value, digits[length..].strip_prefix(&[end]).filter(|_| length > 0)?))
    }
    let (x, rest) = number(text, b' ')?;
    let (y, rest) = number(rest, b'\n')?;
    Some(((x, y), rest))
}

fn not_a_pair(at: Position, line: &[u8]) -> ReadError {
    let problem = format!("{} is not a pair of coordinates", quoted(line));
    ReadError::new(at, problem, "Life 1.06 has two whole numbers on each line, the x and y of a live cell")
}
