//! A large window of cells that is advanced many generations while it stays in cache.
//!
//! The window is a row of *columns*, each 64 cells wide. A column is cut into as many *bands* of rows as a
//! vector has lanes, and a vector holds the same row of every band. So the row below is simply the next
//! vector, and the window's width need only be a multiple of 64.
//!
//! A generation is written over the one before, one cell further right and down. That way a new word needs
//! only words to its left and above, and there is no second buffer. Nothing is known about the cells around
//! the window, so after n generations its first 2n columns and rows are wrong; the rest holds what was n
//! cells in from each edge.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use lifeloom_core::Rect;

use crate::circuit::{AnyCircuit, Circuit, Still, specialise};
use crate::gates::{Row, gate};
use crate::sheet::{Layout, Line};
use crate::{InstructionSet, Kernel, Method, Sheet, Span};

/// The most lanes of 64 bits that a vector has.
const MAX_LANES: usize = 8;

/// Working space for one window at a time.
#[derive(Default)]
pub struct Strip {
    sheet: Sheet,
    shape: Columns,
}

/// Each plane is a spare column, which stands in for the cells left of the window, and then the window's own.
#[derive(Clone, Copy, Default)]
struct Columns {
    count: usize,
    rows: usize,
    lanes: usize,
    /// Where cells can live, at the start of the generation with the number `first`.
    inside: Option<Rect>,
    first: u32,
}

impl Strip {
    /// The number of rows in a window that needs at least `rows`.
    pub fn rows_for(rows: usize) -> usize {
        // Bands are stepped two rows at a time, and are filled in squares of lanes × lanes words.
        rows.next_multiple_of(2 * MAX_LANES).max(MAX_LANES * MAX_LANES)
    }

    /// Takes a new window. `fill` sets the bits of a plane's cells in a column's words, from the top down.
    ///
    /// An `#[inline(always)]` closure, here and in [`Self::store`], is compiled for the kernel's instructions.
    pub fn load(
        &mut self,
        kernel: &Kernel,
        columns: usize,
        rows: usize,
        mut fill: impl FnMut(usize, usize, &mut [u64]),
    ) {
        let lanes = kernel.instructions.bits() as usize / 64;
        self.shape = Columns { count: columns, rows: Self::rows_for(rows), lanes, inside: None, first: 0 };
        self.sheet.reshape(kernel, self.shape.lines());
        dispatch!(kernel.instructions.level(), simd => for plane in 0..kernel.planes {
            for column in 0..columns {
                let (plain, banded) = self.shape.spare_and(self.sheet.plane(plane), column);
                plain.fill(0);
                fill(plane, column, plain);
                regroup::<_, true>(simd, plain, banded);
            }
        });
    }

    /// Advances the window. Outside `inside`, if it is given, cells stay dead.
    pub fn advance(&mut self, kernel: &Kernel, span: Span, inside: Option<Rect>) {
        self.sheet.advance(
            kernel,
            &Columns { inside, first: span.numbers().start, ..self.shape },
            span.numbers(),
        );
    }

    /// Hands `take` each plane of the first `columns` columns of what is right after an advance of `generations`.
    pub fn store(
        &mut self,
        kernel: &Kernel,
        generations: u32,
        columns: usize,
        mut take: impl FnMut(usize, usize, &[u64]),
    ) {
        // A tree leaves the cells where they are.
        let lost = if matches!(*kernel.method, Method::Tree(_)) { 1 } else { 2 } * generations as usize;
        let (pitch, rows, shift) = (self.shape.pitch(), self.shape.rows, lost % 64);
        dispatch!(kernel.instructions.level(), simd => for plane in 0..kernel.planes {
            for column in 0..columns {
                let source = column + lost / 64;
                if shift != 0 {
                    let words: &mut [u64] = bytemuck::cast_slice_mut(self.sheet.plane(plane));
                    let (before, after) = words.split_at_mut((source + 2) * pitch);
                    let low = &mut before[(source + 1) * pitch..][..rows];
                    if source + 1 < self.shape.count {
                        for (low, high) in low.iter_mut().zip(&after[..rows]) {
                            *low = *low >> shift | high << (64 - shift);
                        }
                    } else {
                        for low in low {
                            *low >>= shift;
                        }
                    }
                }
                let (plain, banded) = self.shape.spare_and(self.sheet.plane(plane), source);
                regroup::<_, false>(simd, plain, banded);
                take(plane, column, &plain[lost..]);
            }
        });
    }
}

impl Layout for Columns {
    fn lines(&self) -> usize {
        (self.count + 1) * self.pitch() / MAX_LANES
    }

    fn sweep(
        &self,
        instructions: InstructionSet,
        circuit: &AnyCircuit,
        plane: &mut [Line],
        generations: Range<u32>,
    ) {
        match self.inside {
            None => specialise!(instructions, circuit, |simd, phases| for generation in generations {
                self.step::<_, false>(simd, &phases[generation as usize % 2], plane, Rect::EMPTY);
            }),
            Some(inside) => {
                specialise!(instructions, circuit, |simd, phases| for generation in generations {
                    let drift = i64::from(generation - self.first) + 1;
                    self.step::<_, true>(
                        simd,
                        &phases[generation as usize % 2],
                        plane,
                        inside.shifted(drift, drift),
                    );
                })
            }
        }
    }

    fn follow(&self, instructions: InstructionSet, plane: &mut [Line]) {
        dispatch!(instructions.level(), simd => self.step::<_, false>(simd, &Still, plane, Rect::EMPTY));
    }

    fn windows(&self) -> (usize, usize, usize) {
        (1, 2 * self.count, self.rows)
    }

    fn word(&self, column: usize, row: usize) -> usize {
        let band = self.rows / self.lanes;
        2 * ((column / 2 + 1) * self.pitch() + row % band * self.lanes + row / band) + column % 2
    }

    fn inside(&self, _: usize) -> Option<Rect> {
        self.inside
    }
}

impl Columns {
    /// The words from one column to the next. An odd number of cache lines spreads them over the cache.
    #[inline(always)]
    fn pitch(&self) -> usize {
        self.rows + MAX_LANES
    }

    #[inline(always)]
    fn spare_and<'a>(&self, plane: &'a mut [Line], column: usize) -> (&'a mut [u64], &'a mut [u64]) {
        let (spare, own) = bytemuck::cast_slice_mut(plane).split_at_mut(self.pitch());
        (&mut spare[..self.rows], &mut own[column * self.pitch()..][..self.rows])
    }

    /// One generation. If `FENCED`, only the cells in `inside` can be live afterwards.
    #[inline(always)]
    fn step<S: Simd, const FENCED: bool>(
        &self,
        simd: S,
        circuit: &impl Circuit,
        plane: &mut [Line],
        inside: Rect,
    ) {
        let (lanes, pitch, rows) = (S::u64s::LEN, self.pitch(), self.rows);
        if FENCED {
            // The spare column can hold anything, so it holds the mask of the rows.
            let (spare, _) = self.spare_and(plane, 0);
            let first_rows = S::i64s::from_fn(simd, |lane| (lane * rows / lanes) as i64);
            for (mask, down) in spare.chunks_exact_mut(lanes).zip(0i64..) {
                let row = first_rows + down;
                let within = row.simd_ge(inside.top) & row.simd_lt(inside.bottom);
                let within = within.select(S::i64s::splat(simd, -1), S::i64s::splat(simd, 0));
                within.bitcast::<S::u64s>().store_slice(mask);
            }
        }
        let words: &mut [u64] = bytemuck::cast_slice_mut(plane);
        for column in (0..self.count).rev() {
            let (before, own) = words.split_at_mut((column + 1) * pitch);
            let (row_masks, left, own) =
                (&before[..rows], &before[column * pitch..][..rows], &mut own[..rows]);
            let column_mask = S::u64s::splat(simd, if FENCED { word_mask(inside, column) } else { 0 });

            // A band starts below the last two rows of the band in the lane before.
            let [upper, lower] = sum_two_rows(simd, &left[rows - 2 * lanes..], &own[rows - 2 * lanes..]);
            let mut above = [upper.in_next_lane(), lower.in_next_lane()];
            let pairs = own.chunks_exact_mut(2 * lanes).zip(left.chunks_exact(2 * lanes));
            for ((own, left), row_masks) in pairs.zip(row_masks.chunks_exact(2 * lanes)) {
                let here = sum_two_rows(simd, left, own);
                let next = circuit.step([above[0], above[1], here[0], here[1]]);
                above = here;
                for (row, mut cells) in next.into_iter().enumerate() {
                    if FENCED {
                        let row_mask = S::u64s::from_slice(simd, &row_masks[row * lanes..][..lanes]);
                        cells = gate!(a = cells, r = row_mask, c = column_mask => a & r & c);
                    }
                    cells.store_slice(&mut own[row * lanes..][..lanes]);
                }
            }
        }
    }
}

/// The bits of a column that are within the width of `inside`.
#[inline(always)]
fn word_mask(inside: Rect, column: usize) -> u64 {
    let before = |x: i64| !u64::MAX.unbounded_shl((x - 64 * column as i64).clamp(0, 64) as u32);
    before(inside.right) & !before(inside.left)
}

/// The sums of the first two vectors of `own`, one cell further right than they are now.
#[inline(always)]
fn sum_two_rows<S: Simd>(simd: S, left: &[u64], own: &[u64]) -> [Row<S::u64s>; 2] {
    #[inline(always)]
    fn sum<S: Simd>(simd: S, left: &[u64], own: &[u64], row: usize) -> Row<S::u64s> {
        let lanes = S::u64s::LEN;
        let left = S::u64s::from_slice(simd, &left[row * lanes..][..lanes]);
        let own = S::u64s::from_slice(simd, &own[row * lanes..][..lanes]);
        Row::sum(own << 2 | left >> 62, own << 1 | left >> 63, own)
    }
    [sum(simd, left, own, 0), sum(simd, left, own, 1)]
}

/// Copies a column from plain order into bands, or back, by transposing squares of lanes × lanes words.
#[inline(always)]
fn regroup<S: Simd, const INTO_BANDS: bool>(simd: S, plain: &mut [u64], banded: &mut [u64]) {
    let lanes = S::u64s::LEN;
    let band = plain.len() / lanes;
    for square in 0..band.div_ceil(lanes) {
        // The last square may overlap the one before.
        let first = (square * lanes).min(band - lanes);
        let (in_plain, in_bands) = ((first, band), (first * lanes, lanes));
        let (source, from, target, to) = match INTO_BANDS {
            true => (&*plain, in_plain, &mut *banded, in_bands),
            false => (&*banded, in_bands, &mut *plain, in_plain),
        };
        let mut vectors = [S::u64s::splat(simd, 0); MAX_LANES];
        for (n, vector) in vectors[..lanes].iter_mut().enumerate() {
            *vector = S::u64s::from_slice(simd, &source[from.0 + n * from.1..][..lanes]);
        }
        for _ in 0..lanes.ilog2() {
            let before = vectors;
            for n in 0..lanes / 2 {
                (vectors[2 * n], vectors[2 * n + 1]) = before[n].interleave(before[n + lanes / 2]);
            }
        }
        for (n, vector) in vectors[..lanes].iter().enumerate() {
            vector.store_slice(&mut target[to.0 + n * to.1..][..lanes]);
        }
    }
}
