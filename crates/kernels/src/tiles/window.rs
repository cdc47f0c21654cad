//! A tile's 32 × 32 window in two vectors.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use lifeloom_core::{Block, Edges, Rect};

use super::{Fence, Tile};
use crate::InstructionSet;
use crate::circuit::{AnyCircuit, Circuit, specialise};
use crate::gates::{Row, select};
use crate::sheet::{Layout, Line};

/// The even rows, and the odd rows.
pub(super) type Window<S> = [u32x16<S>; 2];

/// The next generation. Its outermost ring of cells is wrong.
#[inline(always)]
fn step<S: Simd>(circuit: &impl Circuit, [even, odd]: Window<S>) -> Window<S> {
    let (even, odd) = (Row::sum(even << 1, even, even >> 1), Row::sum(odd << 1, odd, odd >> 1));
    circuit.step([odd.in_next_lane(), even, odd, even.in_previous_lane()])
}

/// Windows one after the other.
pub(super) struct Windows<'a> {
    pub count: usize,
    /// Those that the board's edge runs through, in order. Each fence counts from its window's top left corner.
    pub fenced: &'a [(usize, Fence)],
}

impl Layout for Windows<'_> {
    fn lines(&self) -> usize {
        2 * self.count
    }

    fn sweep(
        &self,
        instructions: InstructionSet,
        circuit: &AnyCircuit,
        plane: &mut [Line],
        generations: Range<u32>,
    ) {
        let windows: &mut [Tile] = bytemuck::cast_slice_mut(plane);
        specialise!(instructions, circuit, |simd, phases| for generation in generations {
            for window in &mut *windows {
                window.store(step(&phases[generation as usize % 2], window.load(simd)));
            }
            for (index, fence) in self.fenced.iter().take_while(|fenced| fenced.1.edges == Edges::Dead) {
                let ([even, odd], may_live) = (windows[*index].load(simd), window_mask(simd, fence.inside));
                windows[*index].store([even & may_live[0], odd & may_live[1]]);
            }
        });
    }

    fn windows(&self) -> (usize, usize, usize) {
        (self.count, 1, 32)
    }

    fn word(&self, _: usize, row: usize) -> usize {
        16 * (row % 2) + row / 2
    }

    fn inside(&self, window: usize) -> Option<Rect> {
        let (_, fence) = self.fenced.iter().find(|fenced| fenced.0 == window)?;
        (fence.edges == Edges::Dead).then_some(fence.inside)
    }
}

/// Set where either row of a lane differs.
#[inline(always)]
pub(super) fn differences<S: Simd>(a: Window<S>, b: Window<S>) -> u32x16<S> {
    (a[0] ^ b[0]) | (a[1] ^ b[1])
}

#[inline(always)]
pub(super) fn blend<S: Simd>(mask: Window<S>, ones: Window<S>, zeros: Window<S>) -> Window<S> {
    [select(mask[0], ones[0], zeros[0]), select(mask[1], ones[1], zeros[1])]
}

/// The window with exactly the cells of `rect` set.
#[inline(always)]
pub(super) fn window_mask<S: Simd>(simd: S, rect: Rect) -> Window<S> {
    let before = |edge: i64| !u32::MAX.unbounded_shl(edge.clamp(0, 32) as u32);
    let columns = u32x16::splat(simd, before(rect.right) & !before(rect.left));
    let rows = u32x16::splat(simd, before(rect.bottom) & !before(rect.top));
    let (even_rows, none) = (u32x16::from_fn(simd, |lane| 1 << (2 * lane)), u32x16::splat(simd, 0));
    [
        (rows & even_rows).simd_eq(0).select(none, columns),
        (rows & even_rows << 1).simd_eq(0).select(none, columns),
    ]
}

/// `block`, moved right by `dx` and down by `dy`.
#[inline(always)]
pub(super) fn shifted_window<S: Simd>(simd: S, block: &Block, dx: i64, dy: i64) -> Window<S> {
    let rows = block.shifted(dx, dy).0;
    u32x16::from_slice(simd, &rows[..16]).deinterleave(u32x16::from_slice(simd, &rows[16..])).into()
}
