//! The body of an RLE file: `bo$2bo$3o!`.

use bstr::ByteSlice;

use super::canvas::{Canvas, STRETCH, TooLarge};
use super::error::quoted_character;
use super::header::{Header, after_prefix};
use super::source::Source;
use super::{Position, ReadError};

const HELP: &str = "RLE has b for a dead cell, o for a live one (or . and A to X for more states), $ after a row and ! \
                    at the end, each with an optional count before it";
/// The states that the letters A to X stand for. A small letter before one adds a multiple of this.
const LETTERS: u8 = 24;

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

struct Alphabet {
    symbols: [Symbol; 256],
    /// The letter that adds [`LETTERS`] to the next, if there are more states than two. The nine after it add more.
    first_prefix: Option<u8>,
}

impl Alphabet {
    /// The letters that mean cells in a body which starts with `sample`, under a rule that may have many states.
    fn of(sample: &[u8], may_have_more_states: bool) -> Self {
        let cells = sample.split_str("!").next().unwrap_or(sample);
        let uses = |marks: &[u8]| {
            cells.lines().any(|line| !line.contains(&b'#') && line.find_byteset(marks).is_some())
        };
        // Beside `.` and `A`, the other letters name further states. Without them, they can only be b and o.
        match (may_have_more_states || uses(b".A"), uses(b"O")) {
            (true, _) => Self::new(b"b.", b"oA", Some(b'p')),
            (false, true) => Self::new(b"b.B", b"oAOxyzXYZ", None),
            (false, false) => Self::new(b"b.", b"oAxyz", None),
        }
    }

    fn new(dead: &[u8], live: &[u8], first_prefix: Option<u8>) -> Self {
        let other = Symbol { cells: [0; 16], cell_mask: 0, count: 1, limit: 0 };
        let symbols = std::array::from_fn(|byte| match byte as u8 {
            byte if dead.contains(&byte) => Symbol { cell_mask: !0, limit: !0, ..other },
            byte if live.contains(&byte) => Symbol { cells: [1; 16], cell_mask: !0, limit: !0, ..other },
            // A further state is simple only once the canvas has room for it.
            letter @ b'B'..=b'X' => Symbol { cells: [letter - b'A' + 1; 16], cell_mask: !0, ..other },
            digit @ b'2'..=b'9' => Symbol { count: digit - b'0', limit: 2, ..other },
            b'\n' => Symbol { limit: 2, ..other },
            _ => other,
        });
        Self { symbols, first_prefix }
    }

    /// Draws runs with counts of one digit until something else comes, and says how many bytes that took.
    ///
    /// A dense pattern is nearly all such runs, in an order that no branch predictor could learn.
    #[inline(never)]
    fn draw_short_runs(&self, text: &[u8], canvas: &mut Canvas) -> usize {
        let (stretch, mut drawn) = (&mut *canvas.stretch, canvas.drawn);
        let (mut count, mut taken) = (1, 0);
        for &byte in text {
            let symbol = &self.symbols[usize::from(byte)];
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

pub(super) struct Body<'a> {
    alphabet: Alphabet,
    canvas: &'a mut Canvas,
    /// The digits so far of a count, which may be split over lines.
    count: Option<i64>,
    /// What a small letter is about to add to the next one.
    added: u8,
}

impl<'a> Body<'a> {
    pub fn of_mcell(canvas: &'a mut Canvas) -> Self {
        Self { alphabet: Alphabet::new(b".", b"A", Some(b'a')), canvas, count: None, added: 0 }
    }

    /// Draws the runs and row ends at the start of `text`, which is at `at`, and says how many bytes that took.
    pub fn draw(&mut self, text: &[u8], at: Position) -> Result<usize, ReadError> {
        let mut taken = 0;
        loop {
            if self.count.is_none() && self.added == 0 {
                taken += self.alphabet.draw_short_runs(&text[taken..], self.canvas);
            }
            let Some(&byte) = text.get(taken) else { return Ok(taken) };
            let (symbol, here) = (self.alphabet.symbols[usize::from(byte)], || at.after(&text[..taken]));
            let prefix = self
                .alphabet
                .first_prefix
                .map(|first| byte.wrapping_sub(first))
                .filter(|&prefix| prefix < 10);
            let drawn = match byte {
                b' ' | b'\t' | b'\n' => Ok(()),
                b'A'..=b'X' if self.added != 0 => match self.added.checked_add(byte - b'A' + 1) {
                    Some(state) => self.run(state, here),
                    None => return Err(ReadError::new(here(), "this letter makes a state past 255", HELP)),
                },
                _ if self.added != 0 => return Err(half_a_state(here())),
                b'0'..=b'9' => {
                    self.count =
                        Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()));
                    Ok(())
                }
                _ if byte != b'$' && symbol.cell_mask == 0 && prefix.is_none() => return Ok(taken),
                _ if self.count == Some(0) => {
                    return Err(ReadError::new(here(), "a run has a count of 0", HELP));
                }
                _ if let Some(prefix) = prefix => {
                    self.added = LETTERS * (prefix + 1);
                    Ok(())
                }
                b'$' => {
                    self.canvas.move_to(0, self.canvas.y().saturating_add(self.count.take().unwrap_or(1)))
                }
                _ => {
                    self.alphabet.symbols[usize::from(byte)].limit = !0;
                    self.run(symbol.cells[0], here)
                }
            };
            drawn.map_err(|limit| limit.at(here()))?;
            taken += 1;
        }
    }

    #[inline]
    fn run(&mut self, state: u8, here: impl Fn() -> Position) -> Result<(), TooLarge> {
        if state > self.canvas.highest_state() {
            self.canvas.allow(state, here())?;
        }
        self.added = 0;
        self.canvas.run(self.count.take().unwrap_or(1), state)
    }

    /// Ends the cells at `at`.
    pub fn finish(&mut self, at: Position) -> Result<(), ReadError> {
        match (self.added, self.count) {
            (1.., _) => Err(half_a_state(at)),
            (_, Some(_)) => {
                Err(ReadError::new(at, "the pattern ends in a count, with nothing to repeat", HELP))
            }
            _ => self.canvas.move_to(0, 0).map_err(|limit| limit.at(at)),
        }
    }
}

fn half_a_state(at: Position) -> ReadError {
    ReadError::new(at, "the small letter before this starts a state, and needs one of A to X after it", HELP)
}

pub(super) fn read(source: &mut Source, header: &mut Header, canvas: &mut Canvas) -> Result<(), ReadError> {
    if is_drawn(source.look_ahead()?) {
        let help =
            "RLE needs a $ after each row; a picture has . and O, with no RLE header and no ! at its end";
        return Err(ReadError::new(source.position(), "this is partly RLE and partly a picture", help));
    }
    // A file that names no rule may still have one after its cells.
    let has_table = header.stated_rule().is_none() && source.look_ahead()?.contains_str("@RULE");
    let alphabet = Alphabet::of(
        source.look_ahead()?,
        has_table || header.own_history_rule().is_some() || header.known_states()? != Some(2),
    );
    let mut body = Body { alphabet, canvas, count: None, added: 0 };
    loop {
        let at = source.position();
        let text = source.peek()?;
        let (taken, available) = (body.draw(text, at)?, text.len());
        source.consume(taken);
        let (at, starts_line) = (source.position(), source.in_indent());
        let rest = source.peek()?;
        match rest.chars().next() {
            None | Some('!') => break,
            _ if taken == available => {}
            Some('#') if starts_line => header.read_comment(source)?,
            // Text that is pasted from a web page has spaces that do not break.
            Some(space) if space.is_whitespace() => source.consume(space.len_utf8()),
            _ => return Err(unexpected(at, rest)),
        }
    }
    body.finish(source.position())?;
    let mark = source.peek()?.len().min(1);
    source.consume(mark);

    let (mut line, end) = (Vec::new(), source.position());
    let cells_are_missing = header.size.is_some() && body.canvas.size() == (0, 0);
    while let Some(at) = source.read_line(&mut line)? {
        if after_prefix(&line, "@RULE").is_some() {
            return header.read_table(at, line.trim(), source);
        }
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

pub(super) fn unexpected(at: Position, rest: &[u8]) -> ReadError {
    ReadError::new(at, format!("{} has no meaning in RLE", quoted_character(rest)), HELP)
}
