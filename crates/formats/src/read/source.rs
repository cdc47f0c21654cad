//! The input as text with `\n` line ends, a buffer at a time, and the position in it.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{Position, ReadError};

/// How far a reader can look ahead.
const BUFFER_BYTES: usize = 64 << 10;
/// The longest comment, header or line of coordinates. Lines of RLE and rows of pictures have no limit.
const MAX_LINE_BYTES: usize = 1 << 20;
/// A gzip stream may unpack to this much, plus [`MAX_EXPANSION`] times its own size.
const FREE_UNPACKED_BYTES: u64 = 64 << 20;
const MAX_EXPANSION: u64 = 100;
/// How much of a gzip stream is unpacked on trial.
const TRIAL_BYTES: u64 = 512 << 10;

pub(super) struct Source<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// How much of the buffer has been consumed.
    start: usize,
    position: Position,
    /// Whether nothing but white space has been consumed on this line.
    in_indent: bool,
    after_carriage_return: bool,
    ended: bool,
}

impl<'a> Source<'a> {
    pub fn new(mut input: impl Read + 'a) -> Result<Self, ReadError> {
        let mut start = Vec::new();
        let mut read_ahead = |start: &mut Vec<u8>, bytes: u64| {
            input.by_ref().take(bytes).read_to_end(start).map_err(|error| unreadable(Position::START, &error))
        };
        read_ahead(&mut start, 2)?;
        let bytes: Box<dyn Read> = if start == [0x1f, 0x8b] {
            // Unpacking is far quicker than parsing, so a trial finds a bomb before any time is spent on it.
            read_ahead(&mut start, TRIAL_BYTES)?;
            if let Err(error) = io::copy(&mut Unpacker::new(start.as_slice()), &mut io::sink())
                && error.kind() == io::ErrorKind::FileTooLarge
            {
                return Err(unreadable(Position::START, &error));
            }
            Box::new(Unpacker::new(io::Cursor::new(start).chain(input)))
        } else {
            Box::new(io::Cursor::new(start).chain(input))
        };
        Ok(Self {
            input: Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)),
            buffer: Vec::with_capacity(BUFFER_BYTES),
            start: 0,
            position: Position::START,
            in_indent: true,
            after_carriage_return: false,
            ended: false,
        })
    }

    /// The position of the next byte.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Whether the next byte is the first on its line, white space apart.
    pub fn in_indent(&self) -> bool {
        self.in_indent
    }

    /// Some of what comes next. It is empty only at the end.
    pub fn peek(&mut self) -> Result<&[u8], ReadError> {
        self.peek_at_least(4)
    }

    /// At least half a buffer of what comes next, or all that there is.
    pub fn look_ahead(&mut self) -> Result<&[u8], ReadError> {
        self.peek_at_least(BUFFER_BYTES / 2)
    }

    /// Moves past bytes that have been peeked at.
    pub fn consume(&mut self, count: usize) {
        let text = &self.buffer[self.start..][..count];
        self.position = self.position.after(text);
        if let Some(last) = text.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')) {
            self.in_indent = *last == b'\n';
        }
        self.start += count;
    }

    /// Consumes the rest of this line into `line`, less its end, and says where it began.
    pub fn read_line(&mut self, line: &mut Vec<u8>) -> Result<Option<Position>, ReadError> {
        let start = self.position;
        line.clear();
        loop {
            let text = self.peek()?;
            if text.is_empty() {
                return Ok((!line.is_empty()).then_some(start));
            }
            let end = memchr::memchr(b'\n', text);
            let length = end.unwrap_or(text.len());
            line.extend_from_slice(&text[..length]);
            if line.len() > MAX_LINE_BYTES {
                return Err(ReadError::new(start, "this line is longer than the limit of 1 MiB", "split it"));
            }
            self.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(start));
            }
        }
    }

    fn peek_at_least(&mut self, bytes: usize) -> Result<&[u8], ReadError> {
        while self.buffer.len() - self.start < bytes && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..])
    }

    fn refill(&mut self) -> Result<(), ReadError> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let kept = self.buffer.len();
        let room = BUFFER_BYTES - kept;
        let read = self.input.by_ref().take(room as u64).read_to_end(&mut self.buffer);
        self.ended = read.map_err(|error| unreadable(self.position.after(&self.buffer), &error))? < room;

        if self.after_carriage_return || memchr::memchr(b'\r', &self.buffer[kept..]).is_some() {
            let mut length = kept;
            for index in kept..self.buffer.len() {
                let byte = self.buffer[index];
                self.buffer[length] = if byte == b'\r' { b'\n' } else { byte };
                length += usize::from(!(self.after_carriage_return && byte == b'\n'));
                self.after_carriage_return = byte == b'\r';
            }
            self.buffer.truncate(length);
        }
        Ok(())
    }
}

fn unreadable(position: Position, error: &io::Error) -> ReadError {
    match error.kind() {
        io::ErrorKind::FileTooLarge => ReadError::new(
            position,
            "the gzip data unpacks to far too much: the limit is 64 MiB plus 100 times its size",
            "if you trust the file, unpack it first with gunzip",
        ),
        _ => ReadError::new(
            position,
            format!("the pattern cannot be read: {error}"),
            "check that it is a whole, undamaged pattern file",
        ),
    }
}

/// Unpacks gzip, and fails if it turns out to be a bomb.
struct Unpacker<R> {
    /// `Take` counts the packed bytes.
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked: u64,
}

impl<R: Read> Unpacker<R> {
    fn new(packed: R) -> Self {
        Self { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), unpacked: 0 }
    }
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > FREE_UNPACKED_BYTES + MAX_EXPANSION * packed {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.decoder.read(buffer).inspect(|&count| self.unpacked += count as u64)
    }
}
