//! RLE, as Golly writes it.

use std::io::{self, Write};

use lifeloom_core::{BigUint, Bounds, Point, Topology};

use super::{runs_within, write_comment};
use crate::{Document, Notes};

pub(super) const COMMENT: &str = "#C ";
const LINE_LENGTH: usize = 70;

pub(super) fn write(Document { universe, notes }: &Document, output: &mut impl Write) -> io::Result<()> {
    let bounds = universe.pattern().bounds();
    let corner = bounds.as_ref().map(Bounds::top_left).unwrap_or_default();
    let started = *universe.generation() != BigUint::ZERO;
    // Golly reads this line only if it is the first.
    if corner != Point::default() || universe.law().topology != Topology::INFINITE || started {
        let generation = if started { format!(" Gen={}", universe.generation()) } else { String::new() };
        writeln!(output, "#CXRLE Pos={},{}{generation}", corner.x, corner.y)?;
    }
    write_notes(notes, output)?;
    let (width, height) = bounds.as_ref().map(|bounds| (bounds.width(), bounds.height())).unwrap_or_default();
    writeln!(output, "x = {width}, y = {height}, rule = {}", universe.law())?;

    let mut lines = Lines { output, line: [0; _], length: 0 };
    let ((mut x, mut y), has_two_states) = ((0, 0), universe.law().rule.states() == 2);
    if let Some(bounds) = &bounds {
        runs_within(universe.pattern(), bounds, |run| {
            if run.y > y {
                lines.push(run.y - y, b'$')?;
                (x, y) = (0, run.y);
            }
            if run.x > x {
                lines.push(run.x - x, if has_two_states { b'b' } else { b'.' })?;
            }
            x = run.x + run.length;
            match run.state - 1 {
                _ if has_two_states => lines.push(run.length, b'o'),
                letter @ ..24 => lines.push(run.length, b'A' + letter),
                later => lines.push_tags(run.length, [b'o' + later / 24, b'A' + later % 24]),
            }
        })?;
    }
    lines.push(1, b'!')?;
    lines.end_line(lines.length)
}

pub(super) fn write_notes(notes: &Notes, output: &mut impl Write) -> io::Result<()> {
    let notes =
        [("#N ", notes.name.as_slice()), ("#O ", notes.author.as_slice()), (COMMENT, &notes.comments)];
    for (tag, texts) in notes {
        texts.iter().try_for_each(|text| write_comment(output, [tag, COMMENT], text))?;
    }
    Ok(())
}

/// Fills lines with runs, and never splits one.
struct Lines<'a, W> {
    output: &'a mut W,
    /// With room for the longest run past the end.
    line: [u8; LINE_LENGTH + 24],
    length: usize,
}

impl<W: Write> Lines<'_, W> {
    #[inline(always)]
    fn push(&mut self, count: i64, tag: u8) -> io::Result<()> {
        self.push_tags(count, [tag])
    }

    #[inline(always)]
    fn push_tags<const N: usize>(&mut self, count: i64, tags: [u8; N]) -> io::Result<()> {
        let start = self.length;
        if count < 10 {
            // A count of 1 is overwritten by the tag. A branch here would be mispredicted half of the time.
            self.line[start] = b'0' + count as u8;
            self.length += usize::from(count > 1);
        } else {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(count).as_bytes();
            self.line[start..][..digits.len()].copy_from_slice(digits);
            self.length += digits.len();
        }
        self.line[self.length..][..N].copy_from_slice(&tags);
        self.length += N;
        if self.length > LINE_LENGTH { self.end_line(start) } else { Ok(()) }
    }

    /// Writes the first `length` bytes as a line, and keeps the rest for the next.
    fn end_line(&mut self, length: usize) -> io::Result<()> {
        self.output.write_all(&self.line[..length])?;
        self.line.copy_within(length..self.length, 0);
        self.length -= length;
        self.output.write_all(b"\n")
    }
}
