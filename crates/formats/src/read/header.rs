//! What a file says beside its cells: comment lines of every format, and RLE's `x = …` line.

use bstr::ByteSlice;
use lifeloom_core::{BigInt, BigUint, Law, MAX_OFFSET, Point};

use super::error::quoted;
use super::source::Source;
use super::{Position, ReadError};
use crate::Notes;
use crate::notes::Field;

const MAX_COMMENT_BYTES: usize = 16 << 20;
/// Reading a number takes time that grows with the square of its length.
const MAX_DIGITS: usize = 20_000;

#[derive(Default)]
pub(super) struct Header {
    pub notes: Notes,
    /// Where the cell that the reader calls (0, 0) is.
    pub position: Option<Point>,
    /// The width and height that the file claims.
    pub size: Option<(i64, i64)>,
    pub generation: BigUint,
    /// It is parsed only if it is used.
    rule: Option<(Authority, Position, String)>,
    /// What the caller has put in its place.
    pub overriding_rule: Option<String>,
    /// A rule file that follows the cells.
    pub table: Option<(Position, String)>,
    /// Where the first cell in the highest state is, if that is above 1.
    pub highest_state_at: Option<Position>,
    comment_bytes: usize,
}

/// Where a rule was given. Of two, the later one here counts.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Authority {
    Comment,
    Tag,
    Header,
}

/// Whether a line is a comment in some format. `#.#` is not: it is a row of a picture with the wrong marks.
pub(super) fn is_comment(line: &[u8]) -> bool {
    let line = line.trim();
    let looks_drawn = line.contains(&b'.') && line.iter().all(|mark| b"#.".contains(mark));
    (matches!(line.first(), Some(b'#' | b'!')) && !looks_drawn) || line.starts_with(b"```")
}

/// Whether a line is RLE's `x = 3, y = 3, rule = B3/S23`, or a part of that.
pub(super) fn is_rle_header(line: &[u8]) -> bool {
    let key = line.split_once_str("=").map_or(&[][..], |(key, _)| key.trim());
    ["x", "y", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known.as_bytes()))
}

/// What follows `prefix`, in any letter case, at the start of a line.
pub(super) fn after_prefix<'a>(line: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = line.trim_start().split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// The words of a line of numbers.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte.is_ascii_whitespace() || byte == b',' || byte == b';')
        .filter(|word| !word.is_empty())
}

pub(super) fn integer(text: &[u8]) -> Option<BigInt> {
    let plain = text.len() <= MAX_DIGITS && !text.contains(&b'_');
    plain.then(|| BigInt::parse_bytes(text.trim(), 10))?
}

/// Exactly two integers.
pub(super) fn point(text: &[u8]) -> Option<Point> {
    let mut words = words(text);
    let point = Point::new(integer(words.next()?)?, integer(words.next()?)?);
    words.next().is_none().then_some(point)
}

impl Header {
    /// The rule and board that the file gives, and where.
    pub fn stated_rule(&self) -> Option<(Position, &str)> {
        self.rule.as_ref().map(|(_, at, text)| (*at, text.as_str()))
    }

    /// Takes in a rule that has been put together from several lines.
    pub fn take_rule(&mut self, at: Position, rule: String) {
        self.rule = Some((Authority::Header, at, rule));
    }

    /// Takes in the comment line that comes next.
    pub fn read_comment(&mut self, source: &mut Source) -> Result<(), ReadError> {
        let mut line = Vec::new();
        let at = source.read_line(&mut line)?.unwrap_or(source.position());
        self.take_comment(at, &line)
    }

    /// Takes in a line that starts with `#` or `!`.
    pub fn take_comment(&mut self, at: Position, line: &[u8]) -> Result<(), ReadError> {
        self.count(at, line)?;
        let line = line.trim_end();
        if let Some(pairs) = after_prefix(line, "#CXRLE") {
            return self.take_extended_rle(at, pairs);
        }
        match line.trim_start() {
            [b'!', text @ ..] => self.take_field(at, line, text),
            [b'#', b'R' | b'r', rule @ ..] if is_law(rule) && rule.contains(&b'/') => {
                self.set_rule(Authority::Tag, at, line, rule.trim());
            }
            // A letter tags the line only if it stands alone: `#Note` is not a name.
            [b'#', tag, text @ ..] if tag.is_ascii_alphabetic() && starts_apart(text) => {
                match tag.to_ascii_uppercase() {
                    // In Life 1.05 a bare #N stands for the normal rule, which is the default.
                    b'N' if text.is_empty() => {}
                    b'N' if self.notes.name.is_none() => self.notes.name = Some(decoded(text.trim())),
                    b'O' if self.notes.author.is_none() => self.notes.author = Some(decoded(text.trim())),
                    // Old RLE files have a position after #R. Golly leaves that aside, and so do we.
                    b'R' if !text.is_empty() && point(text).is_none() => {
                        self.set_rule(Authority::Tag, at, line, text.trim())
                    }
                    b'D' => self.take_field(at, line, text),
                    b'C' | b'N' | b'O' => self.push_comment(text),
                    _ => self.push_comment(&line.trim_start()[1..]),
                }
            }
            [b'#', text @ ..] => self.take_field(at, line, text),
            // The fence around code in Markdown.
            _ => {}
        }
        Ok(())
    }

    /// Takes in what follows macrocell's `#G`.
    pub fn take_generation(&mut self, at: Position, count: &[u8]) -> Result<(), ReadError> {
        let refusal =
            || ReadError::new(at, format!("{} is not a generation", quoted(count)), "write it like: #G 100");
        self.generation = generation(count).ok_or_else(refusal)?;
        Ok(())
    }

    /// Takes in a line of free text from above the pattern.
    pub fn take_title(&mut self, at: Position, line: &[u8]) -> Result<(), ReadError> {
        self.count(at, line)?;
        self.take_field(at, line, line.trim_end());
        Ok(())
    }

    /// Keeps a line of free text from below the pattern as a comment.
    pub fn take_text(&mut self, at: Position, line: &[u8]) -> Result<(), ReadError> {
        self.count(at, line)?;
        let text = after_prefix(line, "#C").or(after_prefix(line, "#")).unwrap_or(line).trim_end();
        if !text.is_empty() {
            self.push_comment(text);
        }
        Ok(())
    }

    /// Takes in `x = 3, y = 3, rule = B3/S23`.
    pub fn take_rle_header(&mut self, at: Position, line: &[u8]) -> Result<(), ReadError> {
        let help = "the header should read like: x = 3, y = 3, rule = B3/S23";
        let (mut width, mut height) = self.size.unwrap_or_default();
        for (key, value) in assignments(line) {
            let refuse = |part: &[u8], problem| ReadError::new(at.after(before(line, part)), problem, help);
            let side = || match integer(value).map(BigUint::try_from) {
                Some(Ok(cells)) => Ok(i64::try_from(cells).unwrap_or(i64::MAX).min(MAX_OFFSET)),
                _ => Err(refuse(value, format!("the size {} is not a whole number", quoted(value)))),
            };
            match key.to_ascii_lowercase().as_slice() {
                b"x" => width = side()?,
                b"y" => height = side()?,
                b"rule" => self.set_rule(Authority::Header, at, line, value),
                // Display settings of older programs.
                b"h" | b"v" | b"color" | b"colors" | b"skip" | b"fps" => {}
                _ => return Err(refuse(key, format!("the header has an unknown part, {}", quoted(key)))),
            }
        }
        self.size = (width > 0 && height > 0).then_some((width, height));
        Ok(())
    }

    /// Takes in the `Pos=-7,11 Gen=100` of a `#CXRLE` line.
    fn take_extended_rle(&mut self, at: Position, pairs: &[u8]) -> Result<(), ReadError> {
        for (key, value) in assignments(pairs) {
            let refuse = |what: &str| {
                let help = format!("write it like: #CXRLE Pos=-7,11 Gen=100, with up to {MAX_DIGITS} digits");
                let position = at.after(b"#CXRLE").after(before(pairs, value));
                ReadError::new(position, format!("{} is not a {what}", quoted(value)), help)
            };
            if key.eq_ignore_ascii_case(b"Pos") {
                self.position = Some(point(value).ok_or_else(|| refuse("position"))?);
            } else if key.eq_ignore_ascii_case(b"Gen") {
                self.generation = generation(value).ok_or_else(|| refuse("generation"))?;
            }
        }
        Ok(())
    }

    /// Takes in a comment that may be a [`Field`]. One that only starts like a field stays a comment.
    fn take_field(&mut self, at: Position, line: &[u8], text: &[u8]) {
        match Field::of(text) {
            Some((Field::Name, name)) if self.notes.name.is_none() => self.notes.name = Some(decoded(name)),
            Some((Field::Author, name)) if self.notes.author.is_none() => {
                self.notes.author = Some(decoded(name))
            }
            Some((Field::Rule, value)) if let Some(rule) = stated_rule(value) => {
                self.set_rule(Authority::Comment, at, line, rule)
            }
            Some((Field::Position, value)) if let Some(point) = point(value) => self.position = Some(point),
            Some((Field::Generation, value)) if let Some(count) = generation(value) => {
                self.generation = count
            }
            _ => self.push_comment(text),
        }
    }

    /// `rule` is a part of `line`, which is at `at`.
    fn set_rule(&mut self, authority: Authority, at: Position, line: &[u8], rule: &[u8]) {
        if !rule.is_empty() && self.rule.as_ref().is_none_or(|earlier| earlier.0 <= authority) {
            self.rule = Some((authority, at.after(before(line, rule)), rule.to_str_lossy().into_owned()));
        }
    }

    fn push_comment(&mut self, text: &[u8]) {
        self.notes.comments.push(decoded(text.strip_prefix(b" ").unwrap_or(text)));
    }

    fn count(&mut self, at: Position, line: &[u8]) -> Result<(), ReadError> {
        self.comment_bytes += line.len() + size_of::<String>();
        if self.comment_bytes > MAX_COMMENT_BYTES {
            return Err(ReadError::new(at, "the comments pass the limit of 16 MiB", "remove some of them"));
        }
        Ok(())
    }
}

/// Whether text is empty or starts with white space, which a word processor may have made a no-break space.
pub(super) fn starts_apart(text: &[u8]) -> bool {
    text.chars().next().is_none_or(char::is_whitespace)
}

fn is_law(text: &[u8]) -> bool {
    text.len() <= 200 && text.to_str_lossy().parse::<Law>().is_ok()
}

/// The rule in what follows `Rule:`, without any remark after it. A sentence is not a rule, but a few words
/// are taken for the name of one, even an unknown one.
fn stated_rule(value: &[u8]) -> Option<&[u8]> {
    let first_word = value.fields().next()?.trim_end_with(|mark| ",;.".contains(mark));
    let before_remark = value.split_str("(").next()?.trim();
    let known = [before_remark, first_word].into_iter().find(|rule| is_law(rule));
    known.or((value.fields().count() <= 3).then_some(value))
}

/// UTF-8, in which a stray byte is kept as the Latin-1 character that it is in older files.
pub(super) fn decoded(text: &[u8]) -> String {
    let chunks = text.utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into())))
        .collect()
}

/// Golly writes large generations with commas between the thousands.
fn generation(text: &[u8]) -> Option<BigUint> {
    integer(&text.replace(",", ""))?.try_into().ok()
}

/// The (key, value) pairs of `a = 1, b = 2,3 c=4`. A value may hold commas, so it runs up to the next key. A `MAP`
/// rule may end in `==`, which is no assignment.
fn assignments(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    fn split_off_key(piece: &[u8]) -> (&[u8], &[u8]) {
        let piece = piece.trim_end();
        piece.split_at(piece.trim_end_with(|mark| mark.is_ascii_alphabetic()).len())
    }
    let is_padding = move |at: usize| text[..at].ends_with(b"=") || text[at + 1..].starts_with(b"=");
    let ends = text.find_iter("=").filter(move |&at| !is_padding(at)).chain([text.len()]);
    let mut pieces =
        ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end])).peekable();
    let mut next_key = pieces.next().map_or(&text[..0], |piece| split_off_key(piece).1);
    std::iter::from_fn(move || {
        let piece = pieces.next()?;
        let (value, following) = if pieces.peek().is_some() { split_off_key(piece) } else { (piece, piece) };
        let value = value.trim_with(|mark| mark.is_whitespace() || ",;\"".contains(mark));
        Some((std::mem::replace(&mut next_key, following), value))
    })
}

/// The bytes of `whole` that come before `part`, which is a slice of it.
pub(super) fn before<'a>(whole: &'a [u8], part: &[u8]) -> &'a [u8] {
    part.first().and_then(|first| whole.element_offset(first)).map_or(whole, |offset| &whole[..offset])
}
