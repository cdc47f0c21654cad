//! Every distinct square that has been seen, with what is known of its future.

use std::hash::{BuildHasher, Hasher};

use bytemuck::{Pod, Zeroable};
use foldhash::fast::FixedState;
use lifeloom_core::Block;

use super::cells::Cells;
use super::interner::{Interner, Keyed};

/// A node. 0 is the empty one at every height, and any other leaf has [`LEAF`] set. A node is always younger than
/// its children, and so has a higher number.
pub(super) type Id = u32;
pub(super) const LEAF: Id = 1 << 31;
pub(super) const UNKNOWN: Id = Id::MAX;

/// Half of a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Branch {
    pub children: [Id; 4],
    /// Its middle after as many generations as a quarter of its side.
    pub full: Id,
    /// Its middle after the fewer generations that `partial_step` stands for, unless that is 0.
    pub partial: Id,
    pub partial_step: u32,
    /// 0 until it has been counted. It stops at its highest value.
    pub population: u32,
}

impl Branch {
    #[inline(always)]
    fn of(children: [Id; 4]) -> Self {
        Self { children, full: UNKNOWN, partial: 0, partial_step: 0, population: 0 }
    }
}

impl Keyed for Branch {
    #[inline(always)]
    fn hash(&self) -> u32 {
        fold(FixedState::with_seed(0).hash_one(bytemuck::cast::<_, u128>(self.children)))
    }

    #[inline(always)]
    fn has_key_of(&self, other: &Self) -> bool {
        bytemuck::cast::<_, u128>(self.children) == bytemuck::cast(other.children)
    }
}

impl<C: Cells> Keyed for C {
    #[inline(always)]
    fn hash(&self) -> u32 {
        let mut hasher = FixedState::with_seed(0).build_hasher();
        bytemuck::bytes_of(self)
            .as_chunks()
            .0
            .iter()
            .for_each(|&bytes| hasher.write_u128(u128::from_ne_bytes(bytes)));
        fold(hasher.finish())
    }

    #[inline(always)]
    fn has_key_of(&self, other: &Self) -> bool {
        // Comparing the arrays would call memcmp.
        let words =
            |leaf| bytemuck::bytes_of::<C>(leaf).as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes));
        words(self).zip(words(other)).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
    }
}

/// Mixes all of a hash into its top half, which picks the slot.
#[inline(always)]
fn fold(hash: u64) -> u32 {
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

pub(super) struct Store<C> {
    pub leaves: Interner<C>,
    pub branches: Interner<Branch>,
}

impl<C: Cells> Store<C> {
    pub fn new() -> Self {
        Self { leaves: Interner::new(), branches: Interner::new() }
    }

    pub fn peak_bytes(&self) -> u64 {
        self.leaves.peak_bytes() + self.branches.peak_bytes()
    }

    #[inline(always)]
    pub fn leaf(&self, leaf: Id) -> &C {
        &self.leaves.items[(leaf & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn branch(&self, node: Id) -> &Branch {
        &self.branches.items[node as usize]
    }

    #[inline(always)]
    pub fn branch_mut(&mut self, node: Id) -> &mut Branch {
        &mut self.branches.items[node as usize]
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, leaf: Id) {
        self.leaves.items.prefetch((leaf & !LEAF) as usize);
    }

    /// The nodes with these children.
    pub fn join_all(&mut self, children: &[[Id; 4]]) -> Vec<Id> {
        self.branches.intern_all(children, |&children| Branch::of(children))
    }

    /// The node with these children.
    pub fn join(&mut self, children: [Id; 4]) -> Id {
        self.join_all(&[children])[0]
    }

    pub fn add_leaves(&mut self, leaves: &[C]) -> Vec<Id> {
        let numbers = self.leaves.intern_all(leaves, |&leaf| leaf).into_iter();
        numbers.map(|number| if number == 0 { 0 } else { number | LEAF }).collect()
    }

    /// The nodes for the planes of some blocks.
    pub fn add_blocks<'a>(&mut self, blocks: impl Iterator<Item = &'a [Block]>) -> Vec<Id> {
        let leaves = blocks.flat_map(|planes| (0..1 << (2 * C::DEPTH)).map(|nth| C::cut_from(planes, nth)));
        let leaves = self.add_leaves(&leaves.collect::<Vec<_>>());
        (0..C::DEPTH).fold(leaves, |nodes, _| self.join_all(nodes.as_chunks().0))
    }

    /// Fills `planes` with the cells of a node that is as large as a block.
    pub fn read_block(&self, node: Id, planes: &mut [Block]) {
        planes.fill(Block::EMPTY);
        for nth in 0..1 << (2 * C::DEPTH) {
            let leaf =
                (0..C::DEPTH).rfold(node, |node, height| self.branch(node).children[nth >> (2 * height) & 3]);
            if leaf != 0 {
                self.leaf(leaf).paste_into(planes, nth);
            }
        }
    }

    pub fn add_leaf(&mut self, cells: &C) -> Id {
        self.add_leaves(std::slice::from_ref(cells))[0]
    }
}
