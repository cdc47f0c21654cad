//! The unit in which cells travel between patterns and engines.

use std::ops::{BitAnd, BitOrAssign, Not};

use crate::Rect;

/// A square of 32 × 32 bits. The cell (x, y) is bit x of row y.
///
/// A two-state rule needs one block for a square of cells. More states need several *planes*: plane n holds
/// bit n of each cell's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl Not for Block {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}
