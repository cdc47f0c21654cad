//! Steps the awake tiles of many chunks.
//!
//! One tile is a long chain of instructions that each wait for the one before. So tiles are gathered into a
//! batch, advanced side by side, and only then compared and stored: three short loops that the processor can
//! overlap, whichever chunks the tiles come from.

use fearless_simd::prelude::*;
use lifeloom_core::Block;

use super::window::{self, Window, step_fenced, window_mask};
use super::{Changes, Chunk, Fence, OWN, TILES_ACROSS, Tile, TileSet, window_corner};
use crate::circuit::Circuit;
use crate::{Kernel, specialise};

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
    windows: [Tile; BATCH],
    owners: [Owner; BATCH],
}

impl Default for Batch {
    fn default() -> Self {
        Self { windows: [Tile::default(); BATCH], owners: [Owner::default(); BATCH] }
    }
}

impl Kernel {
    /// Advances chunks of `cells` by up to [`Chunk::STRIDE`] generations, and notes each one's `changes`.
    ///
    /// The results go into `next`, whose first chunk is the one with the index `first`.
    pub fn step_chunks(
        &self,
        job: impl Fn(usize) -> ChunkJob,
        generations: u32,
        cells: &[Chunk],
        (first, next): (usize, &mut [Chunk]),
        changes: &mut [Changes],
        batch: &mut Batch,
    ) {
        let mut step = Step { generations, cells, first, next, changes };
        specialise!(self, |simd, circuit| step.run(simd, circuit, job, batch));
    }
}

struct Step<'a> {
    generations: u32,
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

impl Step<'_> {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        circuit: &impl Circuit,
        job: impl Fn(usize) -> ChunkJob,
        batch: &mut Batch,
    ) {
        let Batch { windows, owners } = batch;
        let mut jobs = 0..self.changes.len();
        while !jobs.is_empty() {
            let mut count = 0;
            while count + TILES_ACROSS * TILES_ACROSS <= BATCH
                && let Some(index) = jobs.next()
            {
                let ChunkJob { around: ids, awake, fence } = job(index);
                let row = |y: usize| [0, 1, 2].map(|x| &self.cells[ids[y][x] as usize]);
                let around = [row(0), row(1), row(2)];
                self.changes[index] = Changes::default();
                for (x, y) in awake.iter() {
                    let window = gather(simd, &around, x, y);
                    let owner = Owner { job: index as u32, chunk: ids[1][1], x: x as u8, y: y as u8 };
                    let corner = window_corner(x, y);
                    match fence
                        .as_ref()
                        .filter(|fence| !fence.inside.contains(Block::area(corner.0, corner.1)))
                    {
                        None => {
                            windows[count].store(window);
                            owners[count] = owner;
                            count += 1;
                        }
                        Some(fence) => {
                            let old = around[1][1].tiles[y][x].load(simd);
                            self.finish(
                                owner,
                                step_fenced(circuit, window, old, self.generations, fence, corner),
                            );
                        }
                    }
                }
            }
            for _ in 0..self.generations {
                for window in &mut windows[..count] {
                    window.store(window::step(circuit, window.load(simd)));
                }
            }
            let own = window_mask(simd, OWN);
            for (window, &owner) in windows[..count].iter().zip(&*owners) {
                let [even, odd] = window.load(simd);
                self.finish(owner, [even & own[0], odd & own[1]]);
            }
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, owner: Owner, new: Window<S>) {
        let (chunk, x, y) = (owner.chunk as usize, usize::from(owner.x), usize::from(owner.y));
        let (x, y) = (x % TILES_ACROSS, y % TILES_ACROSS);
        let old = self.cells[chunk].tiles[y][x].load(new[0].token());
        self.changes[owner.job as usize].record(x, y, old, new);
        self.next[chunk - self.first].tiles[y][x].store(new);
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
