//! Larger than Life, for one generation of a rectangle of blocks.
//!
//! The cells around the rectangle become a flat list of numbers, in which a step in any direction is a fixed offset.
//! `stencil` says along which to take running sums, and where to read them. The sums overflow and run on from one row
//! into the next, but all of that cancels, so the numbers need only be wide enough for one count.

mod stencil;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u16x32, u32x16};
use lifeloom_core::{Block, Larger, Lattice, Rect, Rule};

use self::stencil::{MOST_SUMS, Stencil};
use crate::InstructionSet;
use crate::sheet::Line;
use crate::states::States;

/// A running sum adds the number that is at least this many back, so that it has left the processor's store queue.
const LEAST_STRIDE: usize = 64;

/// A rule of Larger than Life, ready to run on one instruction set.
pub struct RangeKernel {
    rule: Arc<Larger>,
    /// Whether empty space is live, in the even generations and the odd ones.
    background: [bool; 2],
    instructions: InstructionSet,
    stencil: Stencil,
    /// For the triangles that point the other way.
    flipped: Option<Stencil>,
    /// The bytes that a count takes.
    width: usize,
}

/// Working space for a [`RangeKernel`].
#[derive(Default)]
pub struct Field {
    numbers: Vec<Line>,
    /// The rectangle's planes, and which of its cells live.
    planes: Vec<Line>,
    lives: Vec<Line>,
}

/// Cells that a rectangle sees: a block's top left corner, and its planes.
pub type Seen<'a> = (i64, i64, &'a [Block]);

/// Where the cells of a window are in the list of numbers.
#[derive(Clone, Copy)]
struct Flat {
    window: Rect,
    pitch: i64,
}

impl Flat {
    /// Taps reach this many rows above the window, where all is 0.
    const ROWS_ABOVE: i64 = 2 * MOST_SUMS as i64 + 2;

    fn around(area: Rect, range: i64) -> Self {
        let window = area.grown(range);
        Self { window, pitch: (window.width() as usize).next_multiple_of(32).max(LEAST_STRIDE + 32) as i64 }
    }

    #[inline(always)]
    fn index(self, x: i64, y: i64) -> usize {
        ((y - self.window.top + Self::ROWS_ABOVE) * self.pitch + x - self.window.left) as usize
    }

    fn len(self) -> usize {
        self.index(self.window.left, self.window.bottom + 1)
    }
}

/// A lane of a vector, which holds the low bits of a number.
trait Lane: Pod {
    fn wrapping(number: i64) -> Self;
}

macro_rules! lane {
    ($($lane:ty),*) => {$(impl Lane for $lane {
        #[inline(always)]
        fn wrapping(number: i64) -> Self {
            number as Self
        }
    })*};
}
lane!(u8, u16, u32);

impl RangeKernel {
    /// Prepares `rule` for these instructions, if it is of this family.
    pub fn new(rule: &Rule, instructions: InstructionSet) -> Option<Self> {
        let background = [false, true].map(|is_odd| rule.background().is_live(is_odd));
        let Rule::Larger(rule) = rule else { return None };
        let stencil = Stencil::best(rule.weights(), rule.range());
        let flipped = (rule.lattice() == Lattice::Triangular)
            .then(|| Stencil::along(rule.weights().rev(), rule.range(), &stencil.directions));
        let (least, most) = rule.possible_counts().into_inner();
        let width = [1, 2].into_iter().find(|bytes| (most - least) >> (8 * bytes) == 0).unwrap_or(4);
        Some(Self { rule: rule.clone(), background, instructions, stencil, flipped, width })
    }

    /// The working space that a rectangle takes.
    pub fn bytes_for(&self, area: Rect) -> u64 {
        (Flat::around(area, self.rule.range()).len() * self.width) as u64
    }

    /// Advances `cells`, which are the planes of each block of `area` in reading order, from an odd generation or an
    /// even one. `seen` has every live cell within range of the area once, its own too, and may have others.
    pub fn step(&self, field: &mut Field, area: Rect, seen: &[Seen], is_odd: bool, cells: &mut [Block]) {
        let (flat, blocks) =
            (Flat::around(area, self.rule.range()), (area.width() * area.height() / 1024) as usize);
        let Field { numbers, planes, lives } = field;
        numbers.clear();
        numbers.resize((flat.len() * self.width).div_ceil(size_of::<Line>()), Line::zeroed());
        lives.resize(2 * blocks, Line::zeroed());
        let (depth, outcome): (_, &mut [Block]) = (cells.len() / blocks, bytemuck::cast_slice_mut(lives));
        for (live, planes) in outcome.iter_mut().zip(cells.chunks(depth)) {
            *live = Block::with_state(planes, 1);
        }
        let job = Job { kernel: self, flat, area, is_odd };
        dispatch!(self.instructions.level(), simd => match self.width {
            1 => job.run::<_, u8x32<_>>(simd, bytemuck::cast_slice_mut(numbers), seen, outcome),
            2 => job.run::<_, u16x32<_>>(simd, bytemuck::cast_slice_mut(numbers), seen, outcome),
            _ => job.run::<_, u32x16<_>>(simd, bytemuck::cast_slice_mut(numbers), seen, outcome),
        });
        if depth == 1 {
            return cells.copy_from_slice(outcome);
        }

        planes.resize(depth * lives.len(), Line::zeroed());
        let by_plane = |index: usize| index % depth * blocks + index / depth;
        (0..cells.len()).for_each(|index| bytemuck::cast_slice_mut(planes)[by_plane(index)] = cells[index]);
        States::Generations(self.rule.states()).move_on(self.instructions, planes, lives.len(), lives);
        (0..cells.len()).for_each(|index| cells[index] = bytemuck::cast_slice(planes)[by_plane(index)]);
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    kernel: &'a RangeKernel,
    flat: Flat,
    area: Rect,
    is_odd: bool,
}

/// The offsets of a stencil's taps, by their weights: 1, −1, and any other.
type Offsets = (Vec<isize>, Vec<isize>, Vec<(isize, i64)>);

impl Job<'_> {
    /// Replaces the live cells of each block by those that live next.
    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element: Lane>>(
        self,
        simd: S,
        numbers: &mut [V::Element],
        seen: &[Seen],
        live: &mut [Block],
    ) {
        let (flat, numbers) = (self.flat, &mut numbers[..self.flat.len()]);
        self.spread::<S, V>(simd, numbers, seen);
        let first = flat.index(flat.window.left, flat.window.top - 1);
        for &(dx, dy) in &self.kernel.stencil.directions {
            sum_along::<S, V>(simd, numbers, first, (dy * flat.pitch + dx) as usize);
        }

        let (offsets, flipped) = (
            self.offsets(&self.kernel.stencil),
            self.kernel.flipped.as_ref().map(|stencil| self.offsets(stencil)),
        );
        let [(births, is_born_otherwise), (survivals, survives_otherwise)] =
            [false, true].map(|was_live| self.sums_that_decide(was_live));
        for (block, (column, row)) in live.iter_mut().zip(self.area.squares(Block::SIDE)) {
            for (cells, y) in block.0.chunks_exact_mut(4).zip((row * Block::SIDE..).step_by(4)) {
                let (mut born, mut surviving) = ([0; 4], [0; 4]);
                for x in (0..32).step_by(V::LEN) {
                    let at = flat.index(column * Block::SIDE + x, y);
                    let mut sums = read::<S, V>(simd, numbers, at, flat.pitch as usize, &offsets);
                    if let Some(flipped) = &flipped {
                        for (down, other) in read::<S, V>(simd, numbers, at, flat.pitch as usize, flipped)
                            .into_iter()
                            .enumerate()
                        {
                            sums[down] = V::Mask::from_bitmask(simd, 0xAAAA_AAAA_AAAA_AAAA >> (down % 2))
                                .select(other, sums[down]);
                        }
                    }
                    for down in 0..4 {
                        born[down] |= among(sums[down], &births) << x;
                        surviving[down] |= among(sums[down], &survivals) << x;
                    }
                }
                for (down, cells) in cells.iter_mut().enumerate() {
                    *cells = (*cells & (surviving[down] ^ survives_otherwise))
                        | (!*cells & (born[down] ^ is_born_otherwise));
                }
            }
        }
    }

    /// Gives each cell of the window what it counts for beyond an empty one.
    #[inline(always)]
    fn spread<S: Simd, V: SimdInt<S, Element: Lane>>(
        self,
        simd: S,
        numbers: &mut [V::Element],
        seen: &[Seen],
    ) {
        let (worth, window) = (self.kernel.rule.worth(), self.flat.window);
        for state in (1..worth.len()).filter(|&state| worth[state] != worth[0]) {
            let more = V::splat(simd, Lane::wrapping(i64::from(worth[state]) - i64::from(worth[0])));
            for &(x, y, planes) in seen {
                let within = window.shifted(-x, -y).intersection(Block::area(0, 0));
                let cells = Block::with_state(planes, state as u8) & Block::filled(within);
                for down in within.top..within.bottom {
                    for across in (0..32).step_by(V::LEN) {
                        let numbers = &mut numbers[self.flat.index(x + across, y + down)..][..V::LEN];
                        let wanted = V::Mask::from_bitmask(simd, u64::from(cells.0[down as usize] >> across));
                        wanted.select(more, V::from_slice(simd, numbers)).store_slice(numbers);
                    }
                }
            }
        }
    }

    fn offsets(self, stencil: &Stencil) -> Offsets {
        let mut offsets = Offsets::default();
        for &((dy, dx), weight) in &stencil.taps {
            let offset = (i64::from(dy) * self.flat.pitch + i64::from(dx)) as isize;
            match weight {
                1 => offsets.0.push(offset),
                -1 => offsets.1.push(offset),
                _ => offsets.2.push((offset, weight.into())),
            }
        }
        offsets
    }

    /// For the cells that differ from the background or those that do not: runs of sums as (first, last − first), and
    /// whether those with any other sum differ from it next.
    fn sums_that_decide(self, differs: bool) -> (Vec<(i64, i64)>, u32) {
        let RangeKernel { rule, background, .. } = self.kernel;
        let (now, next) = (background[usize::from(self.is_odd)], background[usize::from(!self.is_odd)]);
        let (of_empty, most) = (rule.total() * i64::from(rule.worth()[0]), *rule.possible_counts().end());
        let runs =
            rule.counts(differs != now).iter().filter(|counts| *counts.start() <= most).map(|counts| {
                let (first, last) = (*counts.start(), most.min(*counts.end()));
                (if now { rule.total() - last } else { first - of_empty }, last - first)
            });
        (runs.collect(), if next { u32::MAX } else { 0 })
    }
}

/// Adds to each number from `first` on the one that is `stride` before it, after that has had the same done.
#[inline(always)]
fn sum_along<S: Simd, V: SimdInt<S>>(simd: S, numbers: &mut [V::Element], first: usize, mut stride: usize) {
    // The lanes of a vector cannot wait for each other. Summing four numbers first makes the stride four times as long.
    while stride < LEAST_STRIDE {
        for at in (first..numbers.len()).step_by(V::LEN).rev() {
            let near = &mut numbers[at - 3 * stride..at + V::LEN];
            let part = |back: usize| V::from_slice(simd, &near[back * stride..][..V::LEN]);
            ((part(0) + part(1)) + (part(2) + part(3))).store_slice(&mut near[3 * stride..]);
        }
        stride *= 4;
    }
    for at in (first..numbers.len()).step_by(V::LEN) {
        let sum = V::from_slice(simd, &numbers[at..][..V::LEN])
            + V::from_slice(simd, &numbers[at - stride..][..V::LEN]);
        sum.store_slice(&mut numbers[at..][..V::LEN]);
    }
}

/// The sums of the taps for four rows of cells.
#[inline(always)]
fn read<S: Simd, V: SimdInt<S, Element: Lane>>(
    simd: S,
    numbers: &[V::Element],
    at: usize,
    pitch: usize,
    offsets: &Offsets,
) -> [V; 4] {
    let mut sums = [V::splat(simd, Lane::wrapping(0)); 4];
    macro_rules! add {
        ($offset:expr, |$sum:ident, $tap:ident| $new:expr) => {{
            let rows = &numbers[at.wrapping_add_signed($offset)..][..3 * pitch + V::LEN];
            for down in 0..4 {
                let ($sum, $tap) = (sums[down], V::from_slice(simd, &rows[down * pitch..][..V::LEN]));
                sums[down] = $new;
            }
        }};
    }
    for &offset in &offsets.0 {
        add!(offset, |sum, tap| sum + tap);
    }
    for &offset in &offsets.1 {
        add!(offset, |sum, tap| sum - tap);
    }
    for &(offset, weight) in &offsets.2 {
        add!(offset, |sum, tap| sum + tap * V::splat(simd, Lane::wrapping(weight)));
    }
    sums
}

/// A bit for each sum that is in one of the runs.
#[inline(always)]
fn among<S: Simd, V: SimdInt<S, Element: Lane>>(sums: V, runs: &[(i64, i64)]) -> u32 {
    let mut bits = 0;
    for &(first, more) in runs {
        let splat = |number| V::splat(sums.token(), Lane::wrapping(number));
        bits |= (sums - splat(first)).simd_le(splat(more)).to_bitmask() as u32;
    }
    bits
}
