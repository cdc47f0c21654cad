//! Sets of tiles, as the bits of one word.

use lifeloom_core::Rect;

use super::{Chunk, TILES_ACROSS};

/// Some of the tiles of a chunk and of the ring around it. The tile (x, y) is bit 8 (y + 1) + x + 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileSet(pub(super) u64);

impl TileSet {
    /// Every tile of the chunk itself.
    pub const ALL: Self = Self(0x1e_1e1e_1e00);

    /// The tiles of the chunk that overlap `rect`, which counts from the chunk's top left corner.
    pub fn overlapping(rect: Rect) -> Self {
        let tiles = rect.intersection(Rect::new(0, 0, Chunk::SIDE, Chunk::SIDE)).squares(Chunk::TILE_SIDE);
        tiles.fold(Self::default(), |set, (x, y)| set | Self::only(x as usize, y as usize))
    }

    /// The parts of this set that are in the ring, each as its own chunk sees it, with the (column, row) of
    /// that chunk among the 3 × 3.
    #[inline(always)]
    pub fn in_neighbours(self) -> impl Iterator<Item = ((usize, usize), Self)> {
        /// Along each axis, the chunk that a bit's column or row falls in.
        const CHUNK: [usize; 8] = [0, 1, 1, 1, 1, 2, 2, 2];
        const COLUMNS: [u64; 3] = [0x01, 0x1e, 0x20];
        const ROWS: [u64; 3] = [1, 0x01_0101_0100, 1 << 40];
        let mut ring = self.0 & !Self::ALL.0;
        std::iter::from_fn(move || {
            let bit = (ring != 0).then(|| ring.trailing_zeros() as usize)?;
            let (column, row) = (CHUNK[bit % 8], CHUNK[bit / 8]);
            let part = ring & (COLUMNS[column] * ROWS[row]);
            ring ^= part;
            let shift = (8 * row + column).wrapping_sub(9).wrapping_mul(TILES_ACROSS);
            Some(((column, row), Self(part.rotate_right(shift as u32))))
        })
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
    pub(super) fn only(x: usize, y: usize) -> Self {
        Self(1 << (8 * y + x + 9))
    }

    /// The (x, y) of the tiles that are in the chunk itself.
    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = (usize, usize)> {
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
