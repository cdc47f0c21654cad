//! A tile's 32 × 32 window in two vectors.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use lifeloom_core::{Block, Edges, Rect};

use super::{Fence, OWN};
use crate::circuit::Circuit;
use crate::gates::{Row, select};

/// The even rows, and the odd rows.
pub(super) type Window<S> = [u32x16<S>; 2];

/// The next generation. Its outermost ring of cells is wrong.
#[inline(always)]
pub(super) fn step<S: Simd>(circuit: &impl Circuit, [even, odd]: Window<S>) -> Window<S> {
    let (even, odd) = (Row::sum(even << 1, even, even >> 1), Row::sum(odd << 1, odd, odd >> 1));
    circuit.step([odd.in_next_lane(), even, odd, even.in_previous_lane()])
}

/// `old`, with the tile's cells that are on the board taken from the future of its `window`, at `corner`.
#[inline(always)]
pub(super) fn step_fenced<S: Simd>(
    circuit: &impl Circuit,
    mut window: Window<S>,
    old: Window<S>,
    generations: u32,
    fence: &Fence,
    corner: (i64, i64),
) -> Window<S> {
    let (simd, whole) = (window[0].token(), Block::area(0, 0));
    let inside = fence.inside.shifted(-corner.0, -corner.1).intersection(whole);
    if inside.overlaps(OWN) {
        let may_live = window_mask(simd, if fence.edges == Edges::Dead { inside } else { whole });
        for _ in 0..generations {
            let [even, odd] = step(circuit, window);
            window = [even & may_live[0], odd & may_live[1]];
        }
    }
    blend(window_mask(simd, inside.intersection(OWN)), window, old)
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
