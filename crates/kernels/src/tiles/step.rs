//! Steps the awake tiles of many chunks.
//!
//! One tile is a long chain of instructions that each wait for the one before. So tiles are gathered into a
//! batch, advanced side by side, and only then compared and stored: three short loops that the processor can
//! overlap, whichever chunks the tiles come from.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use lifeloom_core::{Block, Rect};

use super::window::{Window, Windows, blend, differences, shifted_window, window_mask};
use super::{Changes, Chunk, Fence, OWN, TILES_ACROSS, Tile, TileSet, window_corner};
use crate::{Kernel, Sheet, Span};

const BATCH: usize = 64;

/// One chunk to step.
#[derive(Clone, Copy, Debug)]
pub struct ChunkJob {
    /// The indices of the 3 × 3 chunks with this one in the middle.
    pub around: [[u32; 3]; 3],
    /// The tiles to compute.
    pub awake: TileSet,
    /// The edge of the board, if it is near.
    pub fence: Option<Fence>,
}

/// Working space for [`Kernel::step_chunks`].
pub struct Batch {
    sheet: Sheet,
    owners: [Owner; BATCH],
    fenced: Vec<(usize, Fence)>,
}

impl Default for Batch {
    fn default() -> Self {
        Self { sheet: Sheet::default(), owners: [Owner::default(); BATCH], fenced: Vec::new() }
    }
}

impl Kernel {
    /// Advances chunks of `cells` by up to [`Chunk::STRIDE`] generations, and notes each one's `changes`.
    ///
    /// The planes of a chunk follow each other. The results go into `next`, which starts with the chunk `first`.
    pub fn step_chunks(
        &self,
        job: impl Fn(usize) -> ChunkJob,
        span: Span,
        cells: &[Chunk],
        (first, next): (usize, &mut [Chunk]),
        changes: &mut [Changes],
        batch: &mut Batch,
    ) {
        let mut step = Step { kernel: self, span, cells, first, next, changes };
        batch.sheet.reshape(self, 2 * BATCH);
        match self.planes {
            1 => dispatch!(self.instructions.level(), simd => step.run(simd, 1, job, batch)),
            planes => dispatch!(self.instructions.level(), simd => step.run(simd, planes, job, batch)),
        }
    }

    /// Whether a tile with these planes in its window would stay awake. `fence` counts from the window's corner.
    pub fn is_restless(&self, sheet: &mut Sheet, window: &[Block], fence: Fence, is_odd: bool) -> bool {
        let fence = Fence { inside: fence.inside.intersection(Block::area(0, 0)), ..fence };
        sheet.reshape(self, 2);
        dispatch!(self.instructions.level(), simd => {
            for (plane, cells) in window.iter().enumerate() {
                tiles(sheet)[plane].store(shifted_window(simd, cells, 0, 0));
            }
            let span = Span { generations: Chunk::STRIDE, is_odd };
            sheet.advance(self, &Windows { count: 1, fenced: &[(0, fence)] }, span.numbers());
            let (own, mut is_restless) = (window_mask(simd, fence.inside.intersection(OWN)), false);
            for (plane, cells) in window.iter().enumerate() {
                let old = shifted_window(simd, cells, 0, 0);
                is_restless |= differences(old, blend(own, tiles(sheet)[plane].load(simd), old)).simd_ne(0).any_true();
            }
            is_restless
        })
    }
}

#[inline(always)]
fn tiles(sheet: &mut Sheet) -> &mut [Tile] {
    bytemuck::cast_slice_mut(&mut sheet.lines)
}

struct Step<'a> {
    kernel: &'a Kernel,
    span: Span,
    cells: &'a [Chunk],
    first: usize,
    next: &'a mut [Chunk],
    changes: &'a mut [Changes],
}

/// Which tile a window belongs to.
#[derive(Clone, Copy, Default)]
struct Owner {
    job: u32,
    chunk: u32,
    x: u8,
    y: u8,
}

impl Owner {
    #[inline(always)]
    fn place(self) -> (usize, usize, usize) {
        (self.chunk as usize, usize::from(self.x) % TILES_ACROSS, usize::from(self.y) % TILES_ACROSS)
    }
}

impl Step<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, planes: usize, job: impl Fn(usize) -> ChunkJob, batch: &mut Batch) {
        let Batch { sheet, owners, fenced } = batch;
        let mut jobs = 0..self.changes.len();
        while !jobs.is_empty() {
            let (mut count, windows) = (0, &mut tiles(sheet)[..planes * BATCH]);
            fenced.clear();
            while count + TILES_ACROSS * TILES_ACROSS <= BATCH
                && let Some(index) = jobs.next()
            {
                let ChunkJob { around: ids, awake, fence } = job(index);
                self.changes[index] = Changes::default();
                for plane in 0..planes {
                    let row = |y: usize| [0, 1, 2].map(|x| &self.cells[ids[y][x] as usize * planes + plane]);
                    let around = [row(0), row(1), row(2)];
                    for (at, (x, y)) in (count..).zip(awake.iter()) {
                        windows[plane * BATCH + at].store(gather(simd, &around, x, y));
                        owners[at] = Owner { job: index as u32, chunk: ids[1][1], x: x as u8, y: y as u8 };
                    }
                }
                if let Some(fence) = fence {
                    for (at, (left, top)) in (count..).zip(awake.iter().map(|(x, y)| window_corner(x, y))) {
                        let inside: Rect = fence.inside.shifted(-left, -top).intersection(Block::area(0, 0));
                        fenced
                            .extend((inside != Block::area(0, 0)).then_some((at, Fence { inside, ..fence })));
                    }
                }
                count += awake.len() as usize;
            }

            sheet.advance(self.kernel, &Windows { count, fenced }, self.span.numbers());
            let windows = &mut tiles(sheet)[..planes * BATCH];
            for &(at, fence) in fenced.iter() {
                let ((chunk, x, y), inside) = (owners[at].place(), window_mask(simd, fence.inside));
                for plane in 0..planes {
                    let (window, old) =
                        (&mut windows[plane * BATCH + at], &self.cells[chunk * planes + plane].tiles[y][x]);
                    window.store(blend(inside, window.load(simd), old.load(simd)));
                }
            }
            let own = window_mask(simd, OWN);
            for (at, owner) in owners[..count].iter().enumerate() {
                let ((chunk, x, y), mut changed) = (owner.place(), fearless_simd::u32x16::splat(simd, 0));
                for plane in 0..planes {
                    let [even, odd] = windows[plane * BATCH + at].load(simd);
                    let new = [even & own[0], odd & own[1]];
                    changed |= differences(self.cells[chunk * planes + plane].tiles[y][x].load(simd), new);
                    self.next[(chunk - self.first) * planes + plane].tiles[y][x].store(new);
                }
                self.changes[owner.job as usize].record(x, y, changed);
            }
        }
    }
}

/// The window of the tile (x, y) of the middle chunk.
#[inline(always)]
fn gather<S: Simd>(simd: S, around: &[[&Chunk; 3]; 3], x: usize, y: usize) -> Window<S> {
    /// `x` and `y` count from the north-west chunk.
    #[inline(always)]
    fn tile<S: Simd>(simd: S, around: &[[&Chunk; 3]; 3], x: usize, y: usize) -> Window<S> {
        around[y / TILES_ACROSS][x / TILES_ACROSS].tiles[y % TILES_ACROSS][x % TILES_ACROSS].load(simd)
    }
    #[inline(always)]
    fn with_sides<S: Simd>(simd: S, around: &[[&Chunk; 3]; 3], x: usize, y: usize) -> Window<S> {
        let (west, middle, east) =
            (tile(simd, around, x - 1, y), tile(simd, around, x, y), tile(simd, around, x + 1, y));
        let side = Chunk::TILE_SIDE as u32;
        [west[0] >> side | middle[0] | east[0] << side, west[1] >> side | middle[1] | east[1] << side]
    }
    const LANES: usize = Chunk::TILE_SIDE as usize / 2;
    let (x, y) = (x + TILES_ACROSS, y + TILES_ACROSS);
    let north = with_sides(simd, around, x, y - 1);
    let middle = with_sides(simd, around, x, y);
    let south = with_sides(simd, around, x, y + 1);
    [
        north[0].shift_elements_left::<LANES>(0) | middle[0] | south[0].shift_elements_right::<LANES>(0),
        north[1].shift_elements_left::<LANES>(0) | middle[1] | south[1].shift_elements_right::<LANES>(0),
    ]
}
