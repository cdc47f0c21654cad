//! The unit in which cells travel between patterns and engines.

use std::ops::{BitAnd, BitOrAssign, BitXor, Not};

use crate::Rect;

/// A square of 32 × 32 bits. The cell (x, y) is bit x of row y.
///
/// A two-state rule needs one block for a square of cells. More states need several *planes*: plane n holds
/// bit n of each cell's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Block(pub [u32; 32]);

impl Block {
    /// The number of cells along an edge.
    pub const SIDE: i64 = 32;
    /// No cell is set.
    pub const EMPTY: Self = Self([0; 32]);
    /// Every cell is set.
    pub const FULL: Self = Self([u32::MAX; 32]);

    /// The cells covered by a block whose top left corner is at (x, y).
    #[inline]
    pub const fn area(x: i64, y: i64) -> Rect {
        Rect::new(x, y, Self::SIDE, Self::SIDE)
    }

    /// The block with exactly the cells of `rect` set.
    #[inline]
    pub fn filled(rect: Rect) -> Self {
        let rect = rect.intersection(Self::area(0, 0));
        let mut block = Self::EMPTY;
        if !rect.is_empty() {
            let row = u32::MAX >> (Self::SIDE - rect.width()) << rect.left;
            block.0[rect.top as usize..rect.bottom as usize].fill(row);
        }
        block
    }

    /// The cells that are set in any of the planes, which is to say the live ones.
    #[inline]
    pub fn union(planes: &[Self]) -> Self {
        let mut live = Self::EMPTY;
        planes.iter().for_each(|&plane| live |= plane);
        live
    }

    /// Whether no cell is set.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.occupied_columns() == 0
    }

    /// The number of cells that are set.
    #[inline]
    pub fn population(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// The smallest rectangle around the cells that are set.
    pub fn bounds(&self) -> Rect {
        let columns = self.occupied_columns();
        let empty = |row: &&u32| **row == 0;
        Rect {
            left: columns.trailing_zeros().into(),
            top: self.0.iter().take_while(empty).count() as i64,
            right: Self::SIDE - i64::from(columns.leading_zeros()),
            bottom: Self::SIDE - self.0.iter().rev().take_while(empty).count() as i64,
        }
    }

    /// Moved right by `dx` and down by `dy`, less the cells that fall off.
    #[inline]
    pub fn shifted(&self, dx: i64, dy: i64) -> Self {
        if dx.abs() >= Self::SIDE || dy.abs() >= Self::SIDE {
            return Self::EMPTY;
        }
        let mut padded = [0; 96];
        padded[32..64].copy_from_slice(&self.0);
        let rows = &padded[(Self::SIDE - dy) as usize..][..32];
        let (rightwards, leftwards) = (dx.max(0), (-dx).max(0));
        Self(std::array::from_fn(|y| rows[y] << rightwards >> leftwards))
    }

    /// With x and y changed round.
    pub fn transposed(&self) -> Self {
        // Swaps the two off-diagonal quarters of the block, then of each quarter, and so on.
        let mut rows = self.0;
        for (half, low) in
            [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
        {
            for y in (0..32).filter(|y| y & half == 0) {
                let swapped = (rows[y] >> half ^ rows[y + half]) & low;
                rows[y] ^= swapped << half;
                rows[y + half] ^= swapped;
            }
        }
        Self(rows)
    }

    /// The state that `planes` give the cell (x, y).
    #[inline]
    pub fn state_at(planes: &[Self], x: i64, y: i64) -> u8 {
        planes.iter().rev().fold(0, |state, plane| state << 1 | (plane.0[y as usize] >> x & 1) as u8)
    }

    /// The states that `planes` give the eight cells from (x, y) to the right.
    #[inline]
    pub fn eight_states(planes: &[Self], x: usize, y: usize) -> [u8; 8] {
        const ONES: u64 = 0x0101_0101_0101_0101;
        // Byte n gets all eight bits, keeps bit n, and carries that to its top.
        let spread =
            |cells: u8| (((u64::from(cells) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES) >> 7 & ONES;
        planes
            .iter()
            .rev()
            .fold(0, |states, plane| states << 1 | spread((plane.0[y] >> x) as u8))
            .to_le_bytes()
    }

    /// One bit of each of eight states, as eight cells of a row of that plane.
    #[inline]
    pub fn gather_bit(states: [u8; 8], bit: usize) -> u8 {
        // The multiplication moves the lowest bit of byte n to bit 56 + n.
        ((u64::from_le_bytes(states) >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080)
            >> 56) as u8
    }

    /// The cells that `planes` give this state.
    #[inline(always)]
    pub fn with_state(planes: &[Self], state: u8) -> Self {
        let mut cells = if u16::from(state) >> planes.len() == 0 { Self::FULL } else { Self::EMPTY };
        for (bit, plane) in planes.iter().enumerate() {
            let flip = u32::from(state >> bit & 1).wrapping_sub(1);
            cells.0.iter_mut().zip(plane.0).for_each(|(cells, row)| *cells &= row ^ flip);
        }
        cells
    }

    /// The same cells in eight planes, which is the most that there are.
    #[inline]
    pub fn all_planes(planes: &[Self]) -> [Self; 8] {
        std::array::from_fn(|plane| planes.get(plane).copied().unwrap_or_default())
    }

    /// The eight planes of a square whose cells in this block are in `state`.
    pub fn in_state(&self, state: u8) -> [Self; 8] {
        std::array::from_fn(|plane| if state >> plane & 1 == 1 { *self } else { Self::EMPTY })
    }

    /// The highest state that `planes` give a cell in this block.
    pub fn highest_state(mut self, planes: &[Self]) -> u8 {
        planes.iter().rev().fold(0, |state, &plane| {
            let has_bit = !(self & plane).is_empty();
            self = if has_bit { self & plane } else { self };
            state << 1 | u8::from(has_bit)
        })
    }

    /// The (x, y) of each cell that is set, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        (0..).zip(self.0).flat_map(|(y, mut row)| {
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros())?;
                row &= row - 1;
                Some((x.into(), y))
            })
        })
    }

    #[inline]
    fn occupied_columns(&self) -> u32 {
        self.0.iter().fold(0, |columns, row| columns | row)
    }
}

impl BitOrAssign for Block {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(row, other)| *row |= other);
    }
}

impl BitAnd for Block {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl BitXor for Block {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] ^ other.0[y]))
    }
}

impl Not for Block {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}
