//! The two kinds of leaf. This is all that the rest of HashLife knows of states and of the kernel.
//!
//! Where a kernel has gates, stepping costs less than a cache miss, so a leaf is a whole block in planes of bits. Where
//! it looks each cell up, remembering pays much sooner, so a leaf is 8 × 8 bytes and a block is a small tree.

use bytemuck::Pod;
use lifeloom_core::Block;
use lifeloom_kernels::{Kernel, Leaf, Sheet, SmallLeaf, Span, to_block, to_leaf};

pub(super) trait Cells: Pod + Send {
    /// The most planes that it holds.
    const PLANES: usize;
    /// The height of a block above its leaves.
    const DEPTH: usize;
    /// The most generations in one step, which is half of its side.
    const GENERATIONS: u32 = 16 >> Self::DEPTH;

    /// The leaf of a block that is reached `nth` on the way through its tree.
    fn cut_from(planes: &[Block], nth: usize) -> Self;

    /// Sets the bits of its cells in the planes of its block, of which it is the `nth` leaf.
    fn paste_into(&self, planes: &mut [Block], nth: usize);

    /// A bit for each cell that is in any state but 0. For a whole block, it is that block's.
    fn live(&self) -> Leaf;

    /// The middle of each four leaves, some generations later.
    fn step<'a>(
        kernel: &Kernel,
        sheet: &mut Sheet,
        squares: impl ExactSizeIterator<Item = [&'a Self; 4]>,
        span: Span,
    ) -> Vec<Self>;
}

impl<const P: usize> Cells for [Leaf; P] {
    const PLANES: usize = P;
    const DEPTH: usize = 0;

    fn cut_from(planes: &[Block], _: usize) -> Self {
        std::array::from_fn(|plane| planes.get(plane).map(to_leaf).unwrap_or_default())
    }

    fn paste_into(&self, planes: &mut [Block], _: usize) {
        planes.iter_mut().zip(self).for_each(|(plane, leaf)| *plane = to_block(leaf));
    }

    #[inline(always)]
    fn live(&self) -> Leaf {
        bytemuck::cast(Block::union(bytemuck::cast_slice(self)))
    }

    #[inline(always)]
    fn step<'a>(
        kernel: &Kernel,
        sheet: &mut Sheet,
        squares: impl ExactSizeIterator<Item = [&'a Self; 4]>,
        span: Span,
    ) -> Vec<Self> {
        kernel.step_squares(sheet, squares, span)
    }
}

/// The top left cell of a block's `nth` small leaf.
fn corner(nth: usize) -> (usize, usize) {
    (8 * (nth & 1 | nth >> 1 & 2), 8 * (nth >> 1 & 1 | nth >> 2 & 2))
}

impl Cells for SmallLeaf {
    const PLANES: usize = 8;
    const DEPTH: usize = 2;

    fn cut_from(planes: &[Block], nth: usize) -> Self {
        let (left, top) = corner(nth);
        std::array::from_fn(|y| Block::eight_states(planes, left, top + y))
    }

    fn paste_into(&self, planes: &mut [Block], nth: usize) {
        let (left, top) = corner(nth);
        for (bit, plane) in planes.iter_mut().enumerate() {
            for (row, &states) in plane.0[top..].iter_mut().zip(self) {
                *row |= u32::from(Block::gather_bit(states, bit)) << left;
            }
        }
    }

    fn live(&self) -> Leaf {
        self.map(|row| [(0..8).map(|x| u32::from(row[x] != 0) << x).sum(), 0, 0, 0])
    }

    #[inline(always)]
    fn step<'a>(
        kernel: &Kernel,
        sheet: &mut Sheet,
        squares: impl ExactSizeIterator<Item = [&'a Self; 4]>,
        span: Span,
    ) -> Vec<Self> {
        kernel.step_small_squares(sheet, squares, span.generations)
    }
}
