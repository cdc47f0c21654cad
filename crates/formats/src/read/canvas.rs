//! Where readers put cells: a pen that moves along rows, and keeps the pattern within its limits.

use lifeloom_core::{Block, MAX_OFFSET, Memory, OutOfMemory, Pattern, PatternBuilder};
use rangemap::RangeSet;

use super::{Position, ReadError};

/// The cells gathered, a byte each, before they are packed.
pub(super) const STRETCH: usize = 4096;
/// A run shorter than this goes into the stretch.
const LONG_RUN: usize = 256;
/// What it takes to run one block of a thin line of cells, which is the worst case.
const BYTES_TO_RUN_BLOCK: u64 = 2400;

pub(super) struct Canvas {
    builder: PatternBuilder,
    /// The states of the cells from (`left`, `y`) on, and room for one more run past the end.
    pub stretch: Box<[u8; STRETCH + LONG_RUN]>,
    /// How much of the stretch has been drawn. The pen is just past it.
    pub drawn: usize,
    left: i64,
    y: i64,
    /// How far the pen has drawn, dead cells included.
    size: (i64, i64),
    /// Long live runs as (x, y, length, state). A few bytes can describe more of these than memory holds, so they are
    /// only counted until the whole input is known to fit.
    long_runs: Vec<(i64, i64, i64, u8)>,
    /// The (row, column) of each block that a long run touches.
    long_run_blocks: RangeSet<(i64, i64)>,
    long_run_bytes: u64,
    /// The highest state so far, and where it was first seen if it is above 1.
    highest: (u8, Option<Position>),
    memory: Memory,
}

/// A limit that the cells have passed.
pub(super) enum TooLarge {
    Memory(OutOfMemory),
    Distance,
}

impl From<OutOfMemory> for TooLarge {
    fn from(error: OutOfMemory) -> Self {
        Self::Memory(error)
    }
}

impl TooLarge {
    pub fn at(self, position: Position) -> ReadError {
        match self {
            Self::Memory(error) => ReadError::new(
                position,
                error.to_string(),
                "check the numbers here, or raise the memory limit",
            ),
            Self::Distance => ReadError::new(
                position,
                "the pattern is too large: its cells pass the limit of 10^18 from its start",
                "check the numbers here",
            ),
        }
    }
}

impl Canvas {
    pub fn new(memory: Memory) -> Self {
        Self {
            builder: PatternBuilder::new(2, memory),
            stretch: Box::new([0; _]),
            drawn: 0,
            left: 0,
            y: 0,
            size: (0, 0),
            long_runs: Vec::new(),
            long_run_blocks: RangeSet::new(),
            long_run_bytes: 0,
            highest: (1, None),
            memory,
        }
    }

    /// The width and height from (0, 0) of all that was drawn up to the pen's last move.
    pub fn size(&self) -> (i64, i64) {
        self.size
    }

    pub fn highest_state(&self) -> u8 {
        self.highest.0
    }

    pub fn highest_state_at(&self) -> Option<Position> {
        self.highest.1
    }

    /// Makes room for a higher state than any so far, which is about to be drawn from `at`.
    pub fn allow(&mut self, state: u8, at: Position) -> Result<(), TooLarge> {
        self.highest = (state, Some(at));
        Ok(self.builder.allow(state)?)
    }

    /// The row that the pen is on.
    pub fn y(&self) -> i64 {
        self.y
    }

    /// Draws `length` cells in one state, to the right.
    #[inline]
    pub fn run(&mut self, length: i64, state: u8) -> Result<(), TooLarge> {
        if length >= LONG_RUN as i64 {
            return self.long_run(length, state);
        }
        self.make_room()?;
        self.stretch[self.drawn..][..length as usize].fill(state);
        self.drawn += length as usize;
        Ok(())
    }

    /// Makes sure that the stretch is not full.
    #[inline]
    pub fn make_room(&mut self) -> Result<(), TooLarge> {
        if self.drawn < STRETCH { Ok(()) } else { self.move_to(self.x(), self.y) }
    }

    /// Lifts the pen, and puts it down at (x, y).
    pub fn move_to(&mut self, x: i64, y: i64) -> Result<(), TooLarge> {
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_OFFSET as u64 {
            return Err(TooLarge::Distance);
        }
        if self.drawn > 0 {
            self.builder.add_row(self.left, self.y, &self.stretch[..self.drawn])?;
            self.size = (self.size.0.max(self.x()), self.size.1.max(self.y + 1));
        }
        (self.left, self.y, self.drawn) = (x, y, 0);
        Ok(())
    }

    /// Like [`Self::move_to`], and quicker for a short way along the row.
    #[inline]
    pub fn skip_to(&mut self, x: i64, y: i64) -> Result<(), TooLarge> {
        match x - self.x() {
            gap @ 0..32 if y == self.y => self.run(gap, 0),
            _ => self.move_to(x, y),
        }
    }

    pub fn finish(mut self) -> Result<Pattern, TooLarge> {
        self.move_to(0, 0)?;
        for (x, y, length, state) in self.long_runs {
            self.stretch[..length.min(STRETCH as i64) as usize].fill(state);
            for done in (0..length).step_by(STRETCH) {
                self.builder.add_row(
                    x + done,
                    y,
                    &self.stretch[..(length - done).min(STRETCH as i64) as usize],
                )?;
            }
        }
        Ok(self.builder.finish())
    }

    fn x(&self) -> i64 {
        self.left + self.drawn as i64
    }

    fn long_run(&mut self, length: i64, state: u8) -> Result<(), TooLarge> {
        let (x, y) = (self.x(), self.y);
        self.move_to(x.saturating_add(length), y)?;
        self.size = (self.size.0.max(x + length), self.size.1.max(y + 1));
        if state != 0 {
            let block = |cell: i64| cell.div_euclid(Block::SIDE);
            let touched = (block(y), block(x))..(block(y), block(x + length - 1) + 1);
            let new: i64 = self.long_run_blocks.gaps(&touched).map(|gap| gap.end.1 - gap.start.1).sum();
            let bytes =
                (new as u64).saturating_mul(BYTES_TO_RUN_BLOCK).saturating_add(size_of::<[i64; 4]>() as u64);
            self.long_run_bytes = self.long_run_bytes.saturating_add(bytes);
            self.memory.admit(self.long_run_bytes, 1)?;
            self.long_run_blocks.insert(touched);
            self.long_runs.push((x, y, length, state));
        }
        Ok(())
    }
}
