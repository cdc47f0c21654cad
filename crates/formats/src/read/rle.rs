//! The body of an RLE file: `bo$2bo$3o!`.

use bstr::ByteSlice;

use super::canvas::{Canvas, STRETCH, TooLarge};
use super::error::quoted_character;
use super::header::Header;
use super::source::Source;
use super::{Position, ReadError};

const HELP: &str = "RLE has b for a dead cell, o for a live one, $ after a row and ! at the end, each with an \
                    optional count before it";

/// What one byte does, in a form that [`Alphabet::draw_short_runs`] can use without a branch.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Symbol {
    /// A short run of the byte's state.
    cells: [u8; 16],
    /// All ones if the byte is a cell, else 0.
    cell_mask: u8,
    /// The count that the byte gives to the next one.
    count: u8,
    /// The byte is simple to handle if the count that it is given is below this.
    limit: u8,
}

struct Alphabet([Symbol; 256]);

impl Alphabet {
    /// The letters that mean cells in a body which starts with `sample`.
    fn of(sample: &[u8]) -> Self {
        let cells = sample.split_str("!").next().unwrap_or(sample);
        let uses = |marks: &[u8]| {
            cells.lines().any(|line| !line.contains(&b'#') && line.find_byteset(marks).is_some())
        };
        // Beside `.` and `A`, the other letters name further states. Without them, they can only be b and o.
        let (dead, live): (&[u8], &[u8]) = match (uses(b".A"), uses(b"O")) {
            (true, _) => (b"b.", b"oA"),
            (false, true) => (b"b.B", b"oAOxyzXYZ"),
            (false, false) => (b"b.", b"oAxyz"),
        };
        let other = Symbol { cells: [0; 16], cell_mask: 0, count: 1, limit: 0 };
        Self(std::array::from_fn(|byte| match byte as u8 {
            byte if dead.contains(&byte) => Symbol { cell_mask: !0, limit: !0, ..other },
            byte if live.contains(&byte) => Symbol { cells: [1; 16], cell_mask: !0, limit: !0, ..other },
            digit @ b'2'..=b'9' => Symbol { count: digit - b'0', limit: 2, ..other },
            b'\n' => Symbol { limit: 2, ..other },
            _ => other,
        }))
    }

    /// Draws runs with counts of one digit until something else comes, and says how many bytes that took.
    ///
    /// A dense pattern is nearly all such runs, in an order that no branch predictor could learn.
    #[inline(never)]
    fn draw_short_runs(&self, text: &[u8], canvas: &mut Canvas) -> usize {
        let (stretch, mut drawn) = (&mut *canvas.stretch, canvas.drawn);
        let (mut count, mut taken) = (1, 0);
        for &byte in text {
            let symbol = &self.0[usize::from(byte)];
            if count >= symbol.limit || drawn >= STRETCH {
                break;
            }
            stretch[drawn..][..16].copy_from_slice(&symbol.cells);
            drawn += usize::from(count & symbol.cell_mask);
            count = symbol.count;
            taken += 1;
        }
        canvas.drawn = drawn;
        // A digit that has not met its cell is left for the caller.
        taken - usize::from(count > 1)
    }
}

/// Why [`Body::draw`] stopped.
enum Stop {
    /// At the end of the text that it was given.
    Exhausted,
    /// At a byte that is not part of a run.
    Other,
    TooLarge(TooLarge),
    ZeroCount,
}

struct Body<'a> {
    alphabet: Alphabet,
    canvas: &'a mut Canvas,
    /// The digits so far of a count, which may be split over lines.
    count: Option<i64>,
}

impl Body<'_> {
    /// Draws runs and row ends, and says how many bytes that took.
    fn draw(&mut self, text: &[u8]) -> (usize, Stop) {
        let mut taken = 0;
        loop {
            if self.count.is_none() {
                taken += self.alphabet.draw_short_runs(&text[taken..], self.canvas);
            }
            let Some(&byte) = text.get(taken) else { return (taken, Stop::Exhausted) };
            let symbol = &self.alphabet.0[usize::from(byte)];
            let drawn = match byte {
                b'0'..=b'9' => {
                    self.count =
                        Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()));
                    Ok(())
                }
                b' ' | b'\t' | b'\n' => Ok(()),
                _ if byte != b'$' && symbol.cell_mask == 0 => return (taken, Stop::Other),
                _ if self.count == Some(0) => return (taken, Stop::ZeroCount),
                b'$' => {
                    self.canvas.move_to(0, self.canvas.y().saturating_add(self.count.take().unwrap_or(1)))
                }
                _ => self.canvas.run(self.count.take().unwrap_or(1), symbol.cells[0]),
            };
            if let Err(limit) = drawn {
                return (taken, Stop::TooLarge(limit));
            }
            taken += 1;
        }
    }
}

pub(super) fn read(source: &mut Source, header: &mut Header, canvas: &mut Canvas) -> Result<(), ReadError> {
    if is_drawn(source.look_ahead()?) {
        let help =
            "RLE needs a $ after each row; a picture has . and O, with no RLE header and no ! at its end";
        return Err(ReadError::new(source.position(), "this is partly RLE and partly a picture", help));
    }
    let mut body = Body { alphabet: Alphabet::of(source.look_ahead()?), canvas, count: None };
    loop {
        let (taken, stop) = body.draw(source.peek()?);
        source.consume(taken);
        let (at, starts_line) = (source.position(), source.in_indent());
        let rest = source.peek()?;
        match (stop, rest.chars().next()) {
            (Stop::TooLarge(limit), _) => return Err(limit.at(at)),
            (Stop::ZeroCount, _) => return Err(ReadError::new(at, "a run has a count of 0", HELP)),
            (_, None | Some('!')) if body.count.is_some() => {
                return Err(ReadError::new(at, "the pattern ends in a count, with nothing to repeat", HELP));
            }
            (_, None) => break,
            (_, Some('!')) => {
                source.consume(1);
                break;
            }
            (Stop::Exhausted, _) => {}
            (_, Some('#')) if starts_line => header.read_comment(source)?,
            // Text that is pasted from a web page has spaces that do not break.
            (_, Some(space)) if space.is_whitespace() => source.consume(space.len_utf8()),
            _ => return Err(unexpected(at, rest)),
        }
    }
    body.canvas.move_to(0, 0).map_err(|limit| limit.at(source.position()))?;

    let (mut line, end) = (Vec::new(), source.position());
    let cells_are_missing = header.size.is_some() && body.canvas.size() == (0, 0);
    while let Some(at) = source.read_line(&mut line)? {
        if cells_are_missing && !line.trim().is_empty() {
            let problem = "the pattern ends before its first cell, and text follows";
            return Err(ReadError::new(
                end,
                problem,
                "in RLE, ! is the end of the pattern; start a comment with #C",
            ));
        }
        header.take_text(at, &line)?;
    }
    Ok(())
}

/// Whether a body is several short lines without a count or a row end. As RLE they would be one long row.
fn is_drawn(sample: &[u8]) -> bool {
    let cells = sample.split_str("!").next().unwrap_or(sample);
    let lines = || cells.lines().filter(|line| !line.trim().is_empty() && !line.contains(&b'#'));
    lines().all(|line| line.len() < 60 && line.find_byteset(b"$0123456789").is_none()) && lines().count() > 1
}

fn unexpected(at: Position, rest: &[u8]) -> ReadError {
    let character = quoted_character(rest);
    match rest {
        [b'B'..=b'X', ..] | [b'p'..=b'y', b'A'..=b'X', ..] => ReadError::new(
            at,
            format!("{character} stands for a state that a two-state rule does not have"),
            "use only b and o, or . and A",
        ),
        _ => ReadError::new(at, format!("{character} has no meaning in RLE"), HELP),
    }
}
