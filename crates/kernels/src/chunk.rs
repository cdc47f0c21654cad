//! Small tiles of cells, each advanced four generations in registers.
//!
//! A tile owns 24 × 24 cells. With a margin of 4 from its eight neighbours that makes a 32 × 32 *window*,
//! which is two vectors: the even rows and the odd rows. Each generation spoils one more ring of the margin,
//! so after four the tile's own cells are still right. A tile is stored as its window with an empty margin.
//!
//! Tiles come in chunks of 4 × 4, so that most neighbours are found by arithmetic, and the tiles that have
//! to wake are the bits of one word.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};
use lifeloom_core::{Block, Edges, Rect};

use crate::circuit::Circuit;
use crate::gates::{Row, select};
use crate::{Kernel, specialise};

const MARGIN: i64 = Chunk::STRIDE as i64;
const TILES_ACROSS: usize = 4;
/// The cells that a tile owns, within its window.
const OWN: Rect = Rect::new(MARGIN, MARGIN, Chunk::TILE_SIDE, Chunk::TILE_SIDE);

/// The even rows of a window, and then its odd rows.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile([[u32; 16]; 2]);

type Window<S> = [u32x16<S>; 2];

/// A square of 4 × 4 tiles.
#[derive(Clone, Default)]
pub struct Chunk {
    tiles: [[Tile; TILES_ACROSS]; TILES_ACROSS],
}

/// Some of the tiles of a chunk and of the ring around it. The tile (x, y) is bit 8 (y + 1) + x + 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileSet(u64);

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

    /// Each of these tiles as a block, with the offset of the block's top left corner.
    pub fn blocks(&self, tiles: TileSet) -> impl Iterator<Item = (i64, i64, Block)> {
        tiles.iter().map(|(x, y)| {
            let (left, top) = window_corner(x, y);
            let mut block = Block::EMPTY;
            let [even, odd] = &self.tiles[y][x].0;
            for (n, pair) in block.0.as_chunks_mut().0.iter_mut().enumerate() {
                *pair = [even[n], odd[n]];
            }
            (left, top, block)
        })
    }

    /// The tiles that have a live cell.
    pub fn occupied(&self) -> TileSet {
        let occupied = TileSet::ALL.iter().filter(|&(x, y)| !self.tiles[y][x].is_empty());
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

impl TileSet {
    /// Every tile of the chunk itself.
    pub const ALL: Self = Self(0x1e_1e1e_1e00);

    /// The tiles of the chunk that overlap `rect`, which counts from the chunk's top left corner.
    pub fn overlapping(rect: Rect) -> Self {
        let tiles = rect.intersection(Rect::new(0, 0, Chunk::SIDE, Chunk::SIDE)).squares(Chunk::TILE_SIDE);
        tiles.fold(Self::default(), |set, (x, y)| set | Self::only(x as usize, y as usize))
    }

    /// The part of this set that belongs to the chunk `dx` to the right and `dy` down, as that chunk sees it.
    #[inline(always)]
    pub fn seen_from(self, dx: i64, dy: i64) -> Self {
        let shift = (8 * dy + dx) * TILES_ACROSS as i64;
        let moved = if shift >= 0 { self.0 >> shift } else { self.0 << -shift };
        // Shifting sideways also drags in tiles from the ends of other rows.
        let columns = [0x10, 0x1e, 0x02][(dx + 1) as usize] * 0x01_0101_0100;
        Self(moved & columns)
    }

    /// The tiles that are not in `other`.
    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether there are no tiles.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Each tile of the chunk itself that is in this set, as a set of its own.
    pub fn each(self) -> impl Iterator<Item = Self> {
        self.iter().map(|(x, y)| Self::only(x, y))
    }

    /// The number of tiles.
    #[inline]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    fn only(x: usize, y: usize) -> Self {
        Self(1 << (8 * y + x + 9))
    }

    /// The (x, y) of the tiles that are in the chunk itself.
    #[inline(always)]
    fn iter(self) -> impl Iterator<Item = (usize, usize)> {
        let mut rest = (self.0 & Self::ALL.0) >> 9;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some((bit % TILES_ACROSS, bit / 8 % TILES_ACROSS))
        })
    }
}

impl std::ops::BitOr for TileSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitAnd for TileSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Changes {
    /// Notes that the tile (x, y) went from `old` to `new`.
    #[inline(always)]
    fn record<S: Simd>(&mut self, x: usize, y: usize, old: Window<S>, new: Window<S>) {
        /// Bits 0, 8 and 16: whether the top four rows, any row, and the bottom four rows have one of `columns`.
        #[inline(always)]
        fn rows_with<S: Simd>(flipped: u32x16<S>, columns: u32) -> u64 {
            let lanes = (flipped & columns).simd_ne(0).to_bitmask();
            u64::from(lanes & 0x000c != 0) | u64::from(lanes != 0) << 8 | u64::from(lanes & 0x3000 != 0) << 16
        }
        let flipped = (old[0] ^ new[0]) | (old[1] ^ new[1]);
        let around =
            rows_with(flipped, 0xf0) | rows_with(flipped, !0) << 1 | rows_with(flipped, 0x0f00_0000) << 2;
        self.woken.0 |= around << (8 * y + x);
        self.changed.0 |= (around & TileSet::only(0, 0).0) << (8 * y + x);
    }
}

impl Kernel {
    /// Advances the `awake` tiles of the middle chunk of `around` into `next`, by up to [`Chunk::STRIDE`].
    #[inline]
    pub fn step_chunk(
        &self,
        around: &[[&Chunk; 3]; 3],
        awake: TileSet,
        generations: u32,
        fence: Option<&Fence>,
        next: &mut Chunk,
    ) -> Changes {
        #[inline(always)]
        fn step_tiles<S: Simd>(
            (simd, circuit): (S, &impl Circuit),
            (around, awake, generations, next): (&[[&Chunk; 3]; 3], TileSet, u32, &mut Chunk),
            fence: Option<&Fence>,
        ) -> Changes {
            let mut changes = Changes::default();
            for (x, y) in awake.iter() {
                let window = gather(simd, around, x, y);
                let old = around[1][1].tiles[y][x].load(simd);
                let new = step_window(circuit, window, old, generations, fence, window_corner(x, y));
                changes.record(x, y, old, new);
                next.tiles[y][x].store(new);
            }
            changes
        }
        let job = (around, awake, generations, next);
        match fence {
            None => specialise!(self, |simd, circuit| step_tiles((simd, circuit), job, None)),
            Some(fence) => specialise!(self, |simd, circuit| step_tiles((simd, circuit), job, Some(fence))),
        }
    }

    /// Whether a tile with this window would stay awake. `fence` counts from the window's top left corner.
    pub fn is_restless(&self, window: &Block, fence: &Fence) -> bool {
        specialise!(self, |simd, circuit| {
            let window = shifted_window(simd, window, 0, 0);
            let new = step_window(circuit, window, window, Chunk::STRIDE, Some(fence), (0, 0));
            ((window[0] ^ new[0]) | (window[1] ^ new[1])).simd_ne(0).any_true()
        })
    }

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
            changes.record(x, y, old, new);
            chunk.tiles[y][x].store(new);
        });
        changes
    }

    /// The tiles that have one of this chunk's live cells in their window.
    pub fn tiles_near_life(&self, chunk: &Chunk) -> TileSet {
        let mut changes = Changes::default();
        dispatch!(self.instructions.level(), simd => for (x, y) in TileSet::ALL.iter() {
            changes.record(x, y, Tile::default().load(simd), chunk.tiles[y][x].load(simd));
        });
        changes.woken
    }
}

/// Where the window of the tile (x, y) starts, from the chunk's top left corner.
#[inline(always)]
fn window_corner(x: usize, y: usize) -> (i64, i64) {
    (x as i64 * Chunk::TILE_SIDE - MARGIN, y as i64 * Chunk::TILE_SIDE - MARGIN)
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

/// `old`, with the cells that the tile owns taken from the future of its `window`, which is at `corner`.
#[inline(always)]
fn step_window<S: Simd>(
    circuit: &impl Circuit,
    mut window: Window<S>,
    old: Window<S>,
    generations: u32,
    fence: Option<&Fence>,
    corner: (i64, i64),
) -> Window<S> {
    let simd = window[0].token();
    let whole = Block::area(0, 0);
    let inside = fence.map_or(whole, |fence| fence.inside.shifted(-corner.0, -corner.1).intersection(whole));
    let may_live =
        window_mask(simd, if fence.is_some_and(|f| f.edges == Edges::Dead) { inside } else { whole });
    for _ in 0..generations {
        let even = Row::sum(window[0] << 1, window[0], window[0] >> 1);
        let odd = Row::sum(window[1] << 1, window[1], window[1] >> 1);
        window = circuit.step([odd.in_next_lane(), even, odd, even.in_previous_lane()]);
        if fence.is_some() {
            window = [window[0] & may_live[0], window[1] & may_live[1]];
        }
    }
    blend(window_mask(simd, inside.intersection(OWN)), window, old)
}

#[inline(always)]
fn blend<S: Simd>(mask: Window<S>, ones: Window<S>, zeros: Window<S>) -> Window<S> {
    [select(mask[0], ones[0], zeros[0]), select(mask[1], ones[1], zeros[1])]
}

/// The window with exactly the cells of `rect` set.
#[inline(always)]
fn window_mask<S: Simd>(simd: S, rect: Rect) -> Window<S> {
    let before = |edge: i64| !u32::MAX.unbounded_shl(edge.clamp(0, 32) as u32);
    let columns = u32x16::splat(simd, before(rect.right) & !before(rect.left));
    let rows = u32x16::splat(simd, before(rect.bottom) & !before(rect.top));
    let (even_rows, none) = (u32x16::from_fn(simd, |lane| 1 << (2 * lane)), u32x16::splat(simd, 0));
    [
        (rows & even_rows).simd_eq(0).select(none, columns),
        (rows & even_rows << 1).simd_eq(0).select(none, columns),
    ]
}

#[inline(always)]
fn shifted_window<S: Simd>(simd: S, block: &Block, dx: i64, dy: i64) -> Window<S> {
    let rows = block.shifted(dx, dy).0;
    u32x16::from_slice(simd, &rows[..16]).deinterleave(u32x16::from_slice(simd, &rows[16..])).into()
}
