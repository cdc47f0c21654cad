//! A square of 64 × 64 cells in eight vectors, which is HashLife's base case.
//!
//! Row y is lane y / 8 of vector y % 8. So the rows above and below a vector's are simply the vectors before and
//! after it, and only the first and the last need their lanes moved.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x4, u32x16, u64x8};
use lifeloom_core::{Block, Rect};

use crate::circuit::{AnyCircuit, Circuit, specialise};
use crate::gates::Row;
use crate::sheet::{Layout, Line};
use crate::{InstructionSet, Kernel, Sheet, Span};

/// The squares that are advanced together. With all their planes, they stay in the first-level cache.
const BATCH: usize = 8;

/// A [`Block`] whose rows are in the order that a square wants: row y is word y / 8 of group y % 8.
pub type Leaf = [[u32; 4]; 8];

/// The same cells as a [`Leaf`].
pub fn to_leaf(block: &Block) -> Leaf {
    std::array::from_fn(|group| std::array::from_fn(|word| block.0[8 * word + group]))
}

/// The same cells as a [`Block`].
pub fn to_block(leaf: &Leaf) -> Block {
    Block(std::array::from_fn(|y| leaf[y % 8][y / 8]))
}

impl Kernel {
    /// The middle of each square of four leaves in reading order, after up to 16 generations.
    ///
    /// A leaf has `P` planes, of which those that the rule does not need are empty.
    pub fn step_squares<'a, const P: usize>(
        &self,
        sheet: &mut Sheet,
        mut squares: impl ExactSizeIterator<Item = [&'a [Leaf; P]; 4]>,
        span: Span,
    ) -> Vec<[Leaf; P]> {
        let (mut middles, planes) = (Vec::with_capacity(squares.len()), self.planes.min(P));
        sheet.reshape(self, 8 * BATCH);
        dispatch!(self.instructions.level(), simd => while squares.len() > 0 {
            let count = squares.len().min(BATCH);
            for (index, [nw, ne, sw, se]) in squares.by_ref().take(count).enumerate() {
                for plane in 0..planes {
                    let square = load(simd, [&nw[plane], &ne[plane], &sw[plane], &se[plane]]);
                    put(square, &mut sheet.plane(plane).as_chunks_mut().0[index]);
                }
            }
            sheet.advance(self, &Squares(count), span.numbers());
            for index in 0..count {
                let mut leaf = [Leaf::default(); P];
                for (plane, leaf) in leaf[..planes].iter_mut().enumerate() {
                    *leaf = middle(get(simd, &sheet.plane(plane).as_chunks().0[index]));
                }
                middles.push(leaf);
            }
        });
        middles
    }

    /// All rows of a square of two states, of which each generation has made one more ring of cells wrong.
    pub fn step_whole_square(&self, sheet: &mut Sheet, quarters: [&Leaf; 4], generations: u32) -> [u64; 64] {
        sheet.reshape(self, 8);
        dispatch!(self.instructions.level(), simd => put(load(simd, quarters), &mut sheet.plane(0).as_chunks_mut().0[0]));
        sheet.advance(self, &Squares(1), 0..generations);
        std::array::from_fn(|y| sheet.lines[y % 8].0[y / 8])
    }
}

/// This many squares, one after the other.
struct Squares(usize);

impl Layout for Squares {
    fn lines(&self) -> usize {
        8 * self.0
    }

    fn sweep(
        &self,
        instructions: InstructionSet,
        circuit: &AnyCircuit,
        plane: &mut [Line],
        generations: Range<u32>,
    ) {
        specialise!(instructions, circuit, |simd, phases| for lines in plane.as_chunks_mut().0 {
            let mut square = get(simd, lines);
            for generation in generations.clone() {
                square = step(&phases[generation as usize % 2], square);
            }
            put(square, lines);
        });
    }

    fn windows(&self) -> (usize, usize, usize) {
        (self.0, 2, 64)
    }

    fn word(&self, column: usize, row: usize) -> usize {
        2 * (8 * (row % 8) + row / 8) + column
    }

    fn inside(&self, _: usize) -> Option<Rect> {
        None
    }
}

pub(crate) type Square<S> = [u64x8<S>; 8];

#[inline(always)]
fn get<S: Simd>(simd: S, lines: &[Line; 8]) -> Square<S> {
    let mut square = [u64x8::splat(simd, 0); 8];
    for (vector, line) in square.iter_mut().zip(lines) {
        *vector = u64x8::simd_from(simd, line.0);
    }
    square
}

#[inline(always)]
fn put<S: Simd>(square: Square<S>, lines: &mut [Line; 8]) {
    for (line, vector) in lines.iter_mut().zip(square) {
        line.0 = vector.into();
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [nw, ne, sw, se]: [&Leaf; 4]) -> Square<S> {
    let mut square = [u64x8::splat(simd, 0); 8];
    for (group, vector) in square.iter_mut().enumerate() {
        let north = u32x4::from_slice(simd, &nw[group]).interleave(u32x4::from_slice(simd, &ne[group]));
        let south = u32x4::from_slice(simd, &sw[group]).interleave(u32x4::from_slice(simd, &se[group]));
        *vector = north.0.combine(north.1).combine(south.0.combine(south.1)).bitcast();
    }
    square
}

#[inline(always)]
pub(crate) fn step<S: Simd>(circuit: &impl Circuit, mut square: Square<S>) -> Square<S> {
    #[inline(always)]
    fn sum<S: Simd>(cells: u64x8<S>) -> Row<u64x8<S>> {
        Row::sum(cells << 1, cells, cells >> 1)
    }
    let (first, last) = (sum(square[0]), sum(square[7]));
    let (mut above, mut upper) = (last.in_next_lane(), first);
    for pair in 0..3 {
        let (lower, below) = (sum(square[2 * pair + 1]), sum(square[2 * pair + 2]));
        [square[2 * pair], square[2 * pair + 1]] = circuit.step([above, upper, lower, below]);
        (above, upper) = (lower, below);
    }
    [square[6], square[7]] = circuit.step([above, upper, last, first.in_previous_lane()]);
    square
}

#[inline(always)]
fn middle<S: Simd>(square: Square<S>) -> Leaf {
    let mut leaf = Leaf::default();
    for (group, vector) in leaf.iter_mut().zip(square) {
        let halves: u32x16<S> = (vector >> 16).bitcast();
        group.copy_from_slice(&halves.unzip_low(halves).as_slice()[2..6]);
    }
    leaf
}
