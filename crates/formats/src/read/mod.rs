//! Reading. One pass over a [`Source`]: `detect` reads up to the first cell and tells the format from the
//! content, that format's reader paints a [`Canvas`], and what the comments said is gathered in a [`Header`].

mod canvas;
mod coordinates;
mod detect;
mod error;
mod header;
mod law;
mod macrocell;
mod mcell;
mod picture;
mod rle;
mod source;

use std::io::Read;

pub use error::{Position, ReadError};
use lifeloom_core::{BigUint, Law, Memory, Misfit, Pattern, Point, Table, Topology, Universe};

use self::canvas::Canvas;
use self::detect::Body;
use self::header::{Header, decoded};
use self::source::Source;
use crate::{Document, RuleFolders};

/// How to read.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Stands in for the file's rule and board, which then need not be ones that we know.
    pub rule: Option<String>,
    /// Where to look for a rule's file.
    pub folders: RuleFolders,
    /// A pattern that could not be run within this is refused. By default there is no limit.
    pub memory: Memory,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { rule: None, folders: RuleFolders::default(), memory: Memory::UNLIMITED }
    }
}

/// Reads a pattern in any format, gzipped or not. Only a small part of the input is in memory at a time.
pub fn read(input: impl Read, options: &ReadOptions) -> Result<Document, ReadError> {
    let mut source = Source::new(input)?;
    let mut header = Header::default();
    header.overriding_rule = options.rule.clone();
    let body = detect::skip_to_cells(&mut source, &mut header)?;
    let first_cell = source.position();
    header.known_states()?;

    let mut paint = |reader| paint(reader, &mut source, &mut header, options.memory);
    let (pattern, drawn) = match body {
        Body::Rle => paint(rle::read)?,
        Body::Picture => paint(picture::read)?,
        Body::Coordinates => paint(coordinates::read)?,
        Body::MCell => paint(mcell::read)?,
        Body::Macrocell => (macrocell::read(&mut source, &mut header, options)?, (0, 0)),
    };
    let law = header.law(options)?;
    // Under two states, MCell's further ones are only the colours of live cells.
    let is_coloured = matches!(body, Body::MCell) && law.rule.states() == 2 && options.rule.is_none();
    let pattern = if is_coloured { pattern.occupied_cells() } else { pattern };
    let origin = match body {
        Body::Macrocell => Point::default(),
        Body::MCell => mcell::origin(&pattern, law.topology),
        _ => header.position.take().unwrap_or_else(|| home(header.size.unwrap_or(drawn), law.topology)),
    };
    let universe =
        place(pattern.shifted(&origin), header.generation.clone(), law, &header).map_err(|misfit| {
            let at = header.highest_state_at.filter(|_| matches!(misfit, Misfit::State { .. }));
            ReadError::new(at.unwrap_or(first_cell), misfit.to_string(), misfit.help())
        })?;
    Ok(Document { universe, notes: header.notes })
}

/// Runs the reader of a format that lists cells. It also gives the width and height of all that was drawn.
fn paint(
    reader: fn(&mut Source, &mut Header, &mut Canvas) -> Result<(), ReadError>,
    source: &mut Source,
    header: &mut Header,
    memory: Memory,
) -> Result<(Pattern, (i64, i64)), ReadError> {
    let mut canvas = Canvas::new(memory);
    reader(source, header, &mut canvas)?;
    header.highest_state_at = canvas.highest_state_at();
    let size = canvas.size();
    Ok((canvas.finish().map_err(|problem| problem.at(source.position()))?, size))
}

fn home((width, height): (i64, i64), board: Topology) -> Point {
    board.home(width.min(board.width().unwrap_or(width)), height.min(board.height().unwrap_or(height)))
}

fn place(pattern: Pattern, generation: BigUint, law: Law, header: &Header) -> Result<Universe, Misfit> {
    match header.own_history_rule().filter(|_| law.rule.states() == 2) {
        Some(rule) => {
            Universe::new(pattern, Law { rule, topology: Topology::INFINITE }, generation)?.under(law)
        }
        None => Universe::new(pattern, law, generation),
    }
}

/// All of a rule file, in whichever encoding and line ends it has.
pub(crate) fn text_of(input: impl Read) -> Result<String, ReadError> {
    text_from(&mut Source::new(input)?, Vec::new())
}

/// `text`, and then the rest of the input. It stops a little past the size that a rule file may have.
fn text_from(source: &mut Source, mut text: Vec<u8>) -> Result<String, ReadError> {
    while text.len() <= Table::MAX_BYTES {
        let more = source.peek()?;
        if more.is_empty() {
            break;
        }
        text.extend_from_slice(more);
        let length = more.len();
        source.consume(length);
    }
    Ok(decoded(&text))
}
