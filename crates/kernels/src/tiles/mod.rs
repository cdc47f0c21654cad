//! Small tiles of cells, each advanced four generations in registers.
//!
//! A tile owns 24 × 24 cells. With a margin of 4 from its eight neighbours that makes a 32 × 32 *window*,
//! which is two vectors: the even rows and the odd rows. Each generation spoils one more ring of the margin,
//! so after four the tile's own cells are still right. A tile is stored as its window with an empty margin.
//!
//! Tiles come in chunks of 4 × 4, so that most neighbours are found by arithmetic, and the tiles that have
//! to wake are the bits of one word.

mod step;
mod tile_set;
mod window;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};
use lifeloom_core::{Block, Edges, Rect};

pub use self::step::{Batch, ChunkJob};
pub use self::tile_set::TileSet;
use self::window::{Window, blend, differences, shifted_window, window_mask};
use crate::Kernel;

const MARGIN: i64 = Chunk::STRIDE as i64;
const TILES_ACROSS: usize = 4;
/// The cells that a tile owns, within its window.
const OWN: Rect = Rect::new(MARGIN, MARGIN, Chunk::TILE_SIDE, Chunk::TILE_SIDE);

/// The even rows of a window, and then its odd rows.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct Tile([[u32; 16]; 2]);

/// One plane of a square of 4 × 4 tiles.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Chunk {
    tiles: [[Tile; TILES_ACROSS]; TILES_ACROSS],
}

/// The edge of a board, where it comes near a chunk.
#[derive(Clone, Copy, Debug)]
pub struct Fence {
    /// The board, from the chunk's top left corner. Stepping leaves the cells outside it as they are.
    pub inside: Rect,
    /// With dead edges the cells outside stay dead. With joined ones they are copies, which evolve too.
    pub edges: Edges,
}

/// What stepping or painting did to a chunk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    /// The tiles whose cells changed.
    pub changed: TileSet,
    /// The tiles whose windows changed.
    pub woken: TileSet,
}

impl Chunk {
    /// The most generations in one step.
    pub const STRIDE: u32 = 4;
    /// The cells along the edge of a tile.
    pub const TILE_SIDE: i64 = Block::SIDE - 2 * MARGIN;
    /// The cells along the edge of a chunk.
    pub const SIDE: i64 = Self::TILE_SIDE * TILES_ACROSS as i64;

    /// Whether no cell is live.
    pub fn is_empty(&self) -> bool {
        self.tiles.as_flattened().iter().all(Tile::is_empty)
    }

    /// The first of these tiles as a block, with the offset of the block's top left corner.
    #[inline]
    pub fn block(&self, tiles: TileSet) -> (i64, i64, Block) {
        let (x, y) = tiles.iter().next().expect("there is a tile");
        let (left, top) = window_corner(x, y);
        let mut block = Block::EMPTY;
        let [even, odd] = &self.tiles[y][x].0;
        for (n, pair) in block.0.as_chunks_mut().0.iter_mut().enumerate() {
            *pair = [even[n], odd[n]];
        }
        (left, top, block)
    }

    /// Those of these tiles that have a live cell.
    pub fn occupied(&self, among: TileSet) -> TileSet {
        let occupied = among.iter().filter(|&(x, y)| !self.tiles[y][x].is_empty());
        occupied.fold(TileSet::default(), |set, (x, y)| set | TileSet::only(x, y))
    }
}

impl Tile {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |any, row| any | row) == 0
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Window<S> {
        [u32x16::simd_from(simd, self.0[0]), u32x16::simd_from(simd, self.0[1])]
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, [even, odd]: Window<S>) {
        self.0 = [even.into(), odd.into()];
    }
}

impl Changes {
    /// Notes the `differences` that the tile (x, y) has been given.
    #[inline(always)]
    fn record<S: Simd>(&mut self, x: usize, y: usize, differences: u32x16<S>) {
        // A lane's first and last bytes hold just the columns that the tiles to the west and east see.
        const WEST: u64 = 0x1111_1111_1111_1111;
        const EAST: u64 = WEST << 3;
        /// Which of three tiles side by side see a change, given a bit for each changed byte of some lanes.
        #[inline(always)]
        const fn seen_by(bytes: u64) -> u8 {
            (bytes & WEST != 0) as u8 | ((bytes != 0) as u8) << 1 | ((bytes & EAST != 0) as u8) << 2
        }
        const SEEN_BY: [u8; 256] = {
            let (mut table, mut bytes) = ([0; 256], 0);
            while bytes < 256 {
                table[bytes] = seen_by(bytes as u64);
                bytes += 1;
            }
            table
        };
        let bytes = differences.to_bytes().simd_ne(0).to_bitmask();
        // Lanes 2 and 3 are the rows that the tiles to the north see, and lanes 12 and 13 those for the south.
        let (north, south) =
            (SEEN_BY[usize::from((bytes >> 8) as u8)], SEEN_BY[usize::from((bytes >> 48) as u8)]);
        let around = u64::from(north) | u64::from(seen_by(bytes)) << 8 | u64::from(south) << 16;
        self.woken.0 |= around << (8 * y + x);
        self.changed.0 |= (around & TileSet::only(0, 0).0) << (8 * y + x);
    }
}

impl Kernel {
    /// In the square at (`left`, `top`) from the chunk's corner, gives the cells in `mask` the states in `cells`.
    pub fn paint(&self, chunk: &mut Chunk, (left, top): (i64, i64), mask: &Block, cells: &Block) -> Changes {
        let mut changes = Changes::default();
        let tiles = TileSet::overlapping(Block::area(left, top));
        dispatch!(self.instructions.level(), simd => for (x, y) in tiles.iter() {
            let corner = window_corner(x, y);
            let (dx, dy) = (left - corner.0, top - corner.1);
            let (mask, own) = (shifted_window(simd, mask, dx, dy), window_mask(simd, OWN));
            let old = chunk.tiles[y][x].load(simd);
            let new = blend([mask[0] & own[0], mask[1] & own[1]], shifted_window(simd, cells, dx, dy), old);
            changes.record(x, y, differences(old, new));
            chunk.tiles[y][x].store(new);
        });
        changes
    }

    /// The live cells of some chunks. Each comes as its planes, the tiles to look at, and the cells that count.
    pub fn count_tiles<'a>(&self, chunks: impl Iterator<Item = (&'a [Chunk], TileSet, Rect)>) -> u64 {
        let mut population = 0;
        dispatch!(self.instructions.level(), simd => for (planes, tiles, inside) in chunks {
            let is_whole = inside.contains(Rect::new(0, 0, Chunk::SIDE, Chunk::SIDE));
            let mut counts = u32x16::splat(simd, 0);
            for (x, y) in tiles.iter() {
                let mut live = Tile::default().load(simd);
                for plane in planes {
                    let [even, odd] = plane.tiles[y][x].load(simd);
                    live = [live[0] | even, live[1] | odd];
                }
                if !is_whole {
                    let (left, top) = window_corner(x, y);
                    let [even, odd] = window_mask(simd, inside.shifted(-left, -top));
                    live = [live[0] & even, live[1] & odd];
                }
                counts += live[0].count_ones() + live[1].count_ones();
            }
            population += u64::from(<[u32; 16]>::from(counts).iter().sum::<u32>());
        });
        population
    }

    /// The tiles that have one of this chunk's live cells in their window.
    pub fn tiles_near_life(&self, chunk: &Chunk) -> TileSet {
        let mut changes = Changes::default();
        dispatch!(self.instructions.level(), simd => for (x, y) in TileSet::ALL.iter() {
            changes.record(x, y, differences(Tile::default().load(simd), chunk.tiles[y][x].load(simd)));
        });
        changes.woken
    }
}

/// Where the window of the tile (x, y) starts, from the chunk's top left corner.
#[inline(always)]
fn window_corner(x: usize, y: usize) -> (i64, i64) {
    (x as i64 * Chunk::TILE_SIDE - MARGIN, y as i64 * Chunk::TILE_SIDE - MARGIN)
}
