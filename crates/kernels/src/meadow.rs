//! A plane of two states in which a square of 64 × 64 cells can be stepped at any place. Soups are run on it.
//!
//! It is cut into strips of 64 columns, and the rows of each strip are sorted by their number modulo 8. So wherever a
//! square is, each of its vectors is eight words in a row from each of two strips.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use lifeloom_core::Rect;

use crate::circuit::{AnyCircuit, Circuit, specialise};
use crate::square::{Square, step};
use crate::{Kernel, Method};

/// The words of one strip's rows with the same remainder. The spare ones keep them from sharing sets of the cache.
const RUN: usize = Meadow::SIDE as usize / 8 + 24;

/// The cells, from (0, 0).
pub struct Meadow {
    words: Vec<u64>,
    /// The next state of each square, until all have been worked out.
    pending: Vec<[[u64; 8]; 8]>,
}

impl Default for Meadow {
    fn default() -> Self {
        Self { words: vec![0; (Self::SIDE as usize / 64 + 1) * 8 * RUN], pending: Vec::new() }
    }
}

#[inline(always)]
fn index(x: i64, y: i64) -> usize {
    (x as usize / 64 * 8 + y as usize % 8) * RUN + y as usize / 8
}

impl Meadow {
    /// Its width and height.
    pub const SIDE: i64 = 2048;
    /// The generations of one step.
    pub const STEP: i64 = 6;
    /// The widest box that one square can step: a change spreads a step's cells, which see as far again.
    pub const WIDEST: i64 = 64 - 4 * Self::STEP;
    /// Where a box may be.
    pub const INSIDE: Rect = Rect { left: 64, top: 64, right: Self::SIDE - 64, bottom: Self::SIDE - 64 };

    /// The 64 cells from (x, y) to the right.
    #[inline]
    pub fn row(&self, x: i64, y: i64) -> u64 {
        let at = index(x, y);
        self.words[at] >> (x & 63) | (self.words[at + 8 * RUN] << 1) << (63 - (x & 63))
    }

    /// Changes those of the 64 cells from (x, y) that are set in `cells`.
    #[inline]
    pub fn flip(&mut self, x: i64, y: i64, cells: u64) {
        self.words[index(x, y)] ^= cells << (x & 63);
        self.words[index(x, y) + 8 * RUN] ^= (cells >> 1) >> (63 - (x & 63));
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, x: i64, y: i64) -> Square<S> {
        let (mut square, shift) = ([u64x8::splat(simd, 0); 8], (x & 63) as u32);
        for (row, vector) in (y..).zip(&mut square) {
            let words = &self.words[index(x, row)..][..8 * RUN + 8];
            let (west, east) =
                (u64x8::from_slice(simd, &words[..8]), u64x8::from_slice(simd, &words[8 * RUN..]));
            *vector = west >> shift | (east << 1) << (63 - shift);
        }
        square
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, circuit: &impl Circuit, boxes: &mut Vec<Rect>) {
        self.pending.clear();
        for area in boxes.iter() {
            let mut square = self.load(simd, area.left - 2 * Self::STEP, area.top - 2 * Self::STEP);
            for _ in 0..Self::STEP {
                square = step(circuit, square);
            }
            let mut words = [[0; 8]; 8];
            for (words, vector) in words.iter_mut().zip(square) {
                *words = vector.into();
            }
            self.pending.push(words);
        }
        for (number, area) in boxes.iter_mut().enumerate() {
            *area = self.commit(simd, number, *area);
        }
        boxes.retain(|area| !area.is_empty());
    }

    /// Writes a square's next state, and gives the box around the cells that no earlier square had changed so.
    #[inline(always)]
    fn commit<S: Simd>(&mut self, simd: S, number: usize, area: Rect) -> Rect {
        let (x, y, none) = (area.left - 2 * Self::STEP, area.top - 2 * Self::STEP, u64x8::splat(simd, 0));
        let reached = |cells: i64| u64x8::splat(simd, ((1 << (cells + 2 * Self::STEP)) - 1) << Self::STEP);
        let (columns, rows, shift) = (reached(area.width()), reached(area.height()), (x & 63) as u32);
        let (mut row_bits, mut changed_columns, mut changed_rows) =
            (u64x8::from_fn(simd, |lane| 1 << (8 * lane)), none, none);
        for (group, old) in self.load(simd, x, y).into_iter().enumerate() {
            let changed = (old ^ u64x8::simd_from(simd, self.pending[number][group]))
                & (rows & row_bits).simd_eq(0).select(none, columns);
            changed_columns |= changed;
            changed_rows |= changed.simd_eq(0).select(none, row_bits);
            row_bits <<= 1;
            let words = &mut self.words[index(x, y + group as i64)..][..8 * RUN + 8];
            let west = u64x8::from_slice(simd, &words[..8]) ^ changed << shift;
            let east = u64x8::from_slice(simd, &words[8 * RUN..]) ^ (changed >> 1) >> (63 - shift);
            words[..8].copy_from_slice(west.as_slice());
            words[8 * RUN..].copy_from_slice(east.as_slice());
        }
        let all = |vector: u64x8<S>| vector.as_slice().iter().fold(0, |all, word| all | word);
        Self::around(all(changed_columns), all(changed_rows)).shifted(x, y)
    }

    /// The box around the columns and rows that are set.
    #[inline(always)]
    pub fn around(columns: u64, rows: u64) -> Rect {
        let (first, past) =
            (|bits: u64| i64::from(bits.trailing_zeros()), |bits: u64| 64 - i64::from(bits.leading_zeros()));
        Rect { left: first(columns), top: first(rows), right: past(columns), bottom: past(rows) }
    }
}

impl Kernel {
    fn only_circuit(&self) -> &AnyCircuit {
        match &*self.method {
            Method::Plane(circuit) if !self.strobes => circuit,
            _ => panic!("a meadow has two states and steady empty space"),
        }
    }

    /// Makes one step. `boxes` hold each cell that the last step changed, and afterwards each that this one did. They
    /// have to be [inside](Meadow::INSIDE) and not [too wide](Meadow::WIDEST).
    pub fn step_meadow(&self, meadow: &mut Meadow, boxes: &mut Vec<Rect>) {
        specialise!(self.instructions, self.only_circuit(), |simd, phases| meadow
            .step(simd, &phases[0], boxes));
    }

    /// A square's rows after some generations, of which each makes one more ring of cells wrong.
    pub fn step_rows(&self, rows: &[u64; 64], generations: u32) -> [u64; 64] {
        let mut lines: [[u64; 8]; 8] =
            std::array::from_fn(|group| std::array::from_fn(|lane| rows[8 * lane + group]));
        specialise!(self.instructions, self.only_circuit(), |simd, phases| {
            let mut square = lines.map(|line| u64x8::simd_from(simd, line));
            for _ in 0..generations {
                square = step(&phases[0], square);
            }
            lines = square.map(Into::into);
        });
        std::array::from_fn(|y| lines[y % 8][y / 8])
    }
}
