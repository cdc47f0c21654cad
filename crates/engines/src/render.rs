//! Draws a viewport from blocks of cells.

use lifeloom_core::{BigInt, Block, Frame, Point, Rect, Viewport};
use num_traits::ToPrimitive;

use crate::grid::Visitor;

/// The grid's offsets at which each pixel along one axis starts, and the one at which the last ends.
struct PixelEdges(Vec<i64>);

impl PixelEdges {
    fn new(first: BigInt, shrink: u32, pixels: u32) -> Self {
        let (low, high) = (Rect::EVERYWHERE.left, Rect::EVERYWHERE.right);
        let side = BigInt::from(1) << shrink;
        let edges = std::iter::successors(Some(first), |edge| Some(edge + &side)).take(pixels as usize + 1);
        let clamped = edges.map(|edge| edge.to_i64().unwrap_or(if edge < BigInt::ZERO { low } else { high }));
        Self(clamped.map(|edge| edge.clamp(low, high)).collect())
    }

    fn pixel_at(&self, offset: i64) -> usize {
        self.0.partition_point(|&edge| edge <= offset).saturating_sub(1)
    }

    /// Each pixel that a block at `start` overlaps, with the block's cells that fall in it.
    fn split(&self, start: i64) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
        let first = self.pixel_at(start);
        let within = move |edge: i64| (edge - start).clamp(0, Block::SIDE) as usize;
        let spans = self.0[first..].array_windows().map(move |&[from, to]| within(from)..within(to));
        (first..).zip(spans).take_while(|(_, span)| span.start < 32).filter(|(_, span)| !span.is_empty())
    }
}

/// `visit` has to show every live cell in an area once, at its offset from `anchor`.
pub(crate) fn render(anchor: &Point, viewport: &Viewport, visit: impl FnOnce(Rect, &mut Visitor)) -> Frame {
    let Viewport { ref corner, shrink, width, height } = *viewport;
    let across = PixelEdges::new(&corner.x - &anchor.x, shrink, width);
    let down = PixelEdges::new(&corner.y - &anchor.y, shrink, height);
    let (columns, rows) = (width as usize, height as usize);
    let area = Rect { left: across.0[0], top: down.0[0], right: across.0[columns], bottom: down.0[rows] };

    if shrink == 0 {
        let mut pixels = vec![0; columns * rows];
        visit(area, &mut |x, y, planes| {
            let seen = Block::area(x, y).intersection(area);
            if seen.is_empty() {
                return;
            }
            // A view may start further out than a grid can count, so its first pixels may have no offsets.
            let (column, top) = (across.pixel_at(seen.left), down.pixel_at(seen.top));
            for (row, line) in
                (seen.top - y..seen.bottom - y).zip(pixels[top * columns..].chunks_mut(columns))
            {
                let states = [0, 8, 16, 24].map(|x| Block::eight_states(planes, x, row as usize));
                let states = &states.as_flattened()[(seen.left - x) as usize..(seen.right - x) as usize];
                line[column..].iter_mut().zip(states).for_each(|(pixel, state)| *pixel |= state);
            }
        });
        return Frame { width, pixels };
    }

    let mut counts = vec![0u64; columns * rows];
    let mut masks = Vec::new();
    visit(area, &mut |x, y, planes| {
        masks.clear();
        masks.extend(
            across.split(x).map(|(column, span)| (column, u32::MAX >> (32 - span.len()) << span.start)),
        );
        let live = Block::union(planes);
        for (row, span) in down.split(y).filter(|(_, span)| live.0[span.clone()].iter().any(|&row| row != 0))
        {
            for &(column, mask) in &masks {
                let live: u32 = live.0[span.clone()].iter().map(|cells| (cells & mask).count_ones()).sum();
                counts[row * columns + column] += u64::from(live);
            }
        }
    });
    Frame { width, pixels: counts.into_iter().map(|count| shade(count, shrink)).collect() }
}

/// The pixel of a shrunk [`Frame`] that has this many live cells.
pub(crate) fn shade(count: u64, shrink: u32) -> u8 {
    match count {
        0 => 0,
        _ => (u128::from(count) * 255 - 1).unbounded_shr(shrink.saturating_mul(2)) as u8 + 1,
    }
}
