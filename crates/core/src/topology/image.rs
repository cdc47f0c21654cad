//! Copies of a board in the plane.

use crate::{Block, Rect};

/// Where one copy of a board lies. A cell is transposed, then mirrored about 0, and then shifted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Image {
    pub(super) transposed: bool,
    /// Along x, and along y.
    pub(super) mirrored: [bool; 2],
    pub(super) shift: (i64, i64),
}

impl Image {
    /// The board itself.
    pub const ITSELF: Self = Self { transposed: false, mirrored: [false; 2], shift: (0, 0) };

    /// How far the copy has been moved, if that is all that has been done to it.
    #[inline]
    pub fn plain_shift(self) -> Option<(i64, i64)> {
        (!self.transposed && self.mirrored == [false; 2]).then_some(self.shift)
    }

    /// The way from the copy back to the board.
    #[inline]
    pub fn inverse(self) -> Self {
        let back = |shift: i64, mirrored: bool| if mirrored { shift } else { -shift };
        let ([across, down], (dx, dy)) = (self.mirrored, self.shift);
        let (dx, dy) = (back(dx, across), back(dy, down));
        match self.transposed {
            true => Self { transposed: true, mirrored: [down, across], shift: (dy, dx) },
            false => Self { shift: (dx, dy), ..self },
        }
    }

    /// Where the copy has these cells of the board.
    #[inline]
    pub fn rect(self, rect: Rect) -> Rect {
        let (columns, rows) = ((rect.left, rect.right), (rect.top, rect.bottom));
        let (columns, rows) = if self.transposed { (rows, columns) } else { (columns, rows) };
        let span = |(from, to): (i64, i64), mirrored: bool| if mirrored { (-to, -from) } else { (from, to) };
        let ((left, right), (top, bottom)) = (span(columns, self.mirrored[0]), span(rows, self.mirrored[1]));
        Rect { left, top, right, bottom }.shifted(self.shift.0, self.shift.1)
    }

    /// How a square of the board looks in the copy.
    #[inline]
    pub fn block(self, block: &Block) -> Block {
        let mut block = if self.transposed { block.transposed() } else { *block };
        if self.mirrored[0] {
            block.0 = block.0.map(u32::reverse_bits);
        }
        if self.mirrored[1] {
            block.0.reverse();
        }
        block
    }
}
