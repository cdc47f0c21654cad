//! Collects cells in any order, and turns them into a [`Pattern`].

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use indexmap::IndexSet;

use super::{Branch, NodeId, Pattern, Tree, widened};
use crate::{Block, Memory, OutOfMemory, Point};

/// A (column, row) in the grid of one level's nodes.
type Place = (i64, i64);
/// The way from the root to a node, with two bits for each quarter. Siblings sort next to each other.
type Path = u128;

/// What a leaf costs beside its blocks, in the indexes here and in the tree above it.
const LEAF_OVERHEAD: u64 = 96;

/// Makes a [`Pattern`]. Coordinates go up to [`MAX_OFFSET`](crate::MAX_OFFSET) either way.
///
/// States are combined bit by bit, so a cell may be given twice only in the same state.
pub struct PatternBuilder {
    planes: usize,
    places: IndexSet<Place, RandomState>,
    /// An empty leaf, and then one for each place.
    leaves: Vec<Block>,
    latest: usize,
    memory: Memory,
}

impl PatternBuilder {
    /// A builder for cells in `states` states, from 2 to 256.
    pub fn new(states: u16, memory: Memory) -> Self {
        assert!((2..=256).contains(&states), "a cell has 2 to 256 states");
        let planes = (states - 1).ilog2() as usize + 1;
        Self { planes, places: IndexSet::default(), leaves: vec![Block::EMPTY; planes], latest: 0, memory }
    }

    /// Makes room for cells in this state.
    pub fn allow(&mut self, state: u8) -> Result<(), OutOfMemory> {
        let planes = state.max(1).ilog2() as usize + 1;
        if planes > self.planes {
            Self::admit_leaves(self.memory, planes + self.planes, self.places.len() as u64)?;
            self.leaves = widened(&self.leaves, self.planes, planes);
            self.planes = planes;
        }
        Ok(())
    }

    /// Adds cells side by side, from (x, y) to the right.
    pub fn add_row(&mut self, x: i64, y: i64, states: &[u8]) -> Result<(), OutOfMemory> {
        let (column, skipped) = (x.div_euclid(Block::SIDE), x.rem_euclid(Block::SIDE) as usize);
        let (head, rest) = states.split_at(states.len().min(32 - skipped));
        let (whole, tail) = rest.as_chunks::<32>();
        let padded = |part: &[u8], from: usize| {
            let mut cells = [0; 32];
            cells[from..][..part.len()].copy_from_slice(part);
            cells
        };
        self.add_leaf_row(column, y, &padded(head, skipped))?;
        for (column, cells) in (column + 1..).zip(whole) {
            self.add_leaf_row(column, y, cells)?;
        }
        if !tail.is_empty() {
            self.add_leaf_row(column + 1 + whole.len() as i64, y, &padded(tail, 0))?;
        }
        Ok(())
    }

    /// Adds the square of cells whose top left corner is at (x, y).
    pub fn add_block(&mut self, x: i64, y: i64, planes: &[Block]) -> Result<(), OutOfMemory> {
        for (column, row) in Block::area(x, y).squares(Block::SIDE) {
            for (plane, block) in planes.iter().enumerate() {
                let part = block.shifted(x - column * Block::SIDE, y - row * Block::SIDE);
                if !part.is_empty() {
                    self.leaf((column, row))?[plane] |= part;
                }
            }
        }
        Ok(())
    }

    /// The pattern of all the cells added.
    pub fn finish(mut self) -> Pattern {
        let left = self.places.iter().map(|place| place.0).min().unwrap_or(0);
        let top = self.places.iter().map(|place| place.1).min().unwrap_or(0);
        let ids = self.share_equal_leaves();
        let places = self.places.into_iter().map(|(column, row)| path_to(column - left, row - top));
        let mut nodes: Vec<(Path, NodeId)> = places.zip(ids).collect();
        nodes.sort_unstable_by_key(|node| node.0);
        let mut levels = Vec::new();
        while nodes.len() > 1 {
            levels.push(join_siblings(&mut nodes));
        }
        let root = nodes.first().map_or(0, |node| node.1);
        Pattern {
            tree: Arc::new(Tree { planes: self.planes, leaves: self.leaves, levels, root }),
            origin: Point::new(left * Block::SIDE, top * Block::SIDE),
        }
    }

    /// Fails unless a builder with this many leaves fits.
    pub(crate) fn admit_leaves(memory: Memory, planes: usize, leaves: u64) -> Result<(), OutOfMemory> {
        memory.admit(leaves, (planes * size_of::<Block>()) as u64 + LEAF_OVERHEAD)
    }

    #[inline]
    fn add_leaf_row(&mut self, column: i64, y: i64, states: &[u8; 32]) -> Result<(), OutOfMemory> {
        if *states != [0; 32] {
            let leaf = self.leaf((column, y.div_euclid(Block::SIDE)))?;
            for (plane, block) in leaf.iter_mut().enumerate() {
                block.0[y.rem_euclid(Block::SIDE) as usize] |= gather_bit(states, plane);
            }
        }
        Ok(())
    }

    #[inline]
    fn leaf(&mut self, place: Place) -> Result<&mut [Block], OutOfMemory> {
        // Each row of a dense pattern meets the leaves in the order in which its first row made them.
        self.latest = match self.places.get_index(self.latest + 1) {
            Some(&next) if next == place => self.latest + 1,
            _ => self.find_or_add(place)?,
        };
        Ok(&mut self.leaves[(self.latest + 1) * self.planes..][..self.planes])
    }

    fn find_or_add(&mut self, place: Place) -> Result<usize, OutOfMemory> {
        if let Some(index) = self.places.get_index_of(&place) {
            return Ok(index);
        }
        Self::admit_leaves(self.memory, self.planes, self.places.len() as u64 + 1)?;
        self.leaves.resize(self.leaves.len() + self.planes, Block::EMPTY);
        Ok(self.places.insert_full(place).0)
    }

    /// Drops repeated leaves in place, so that a large pattern is never held twice. Returns each place's leaf.
    fn share_equal_leaves(&mut self) -> Vec<NodeId> {
        let (planes, hasher) = (self.planes, RandomState::default());
        let span = |id: NodeId| id as usize * planes..(id as usize + 1) * planes;
        let mut distinct: HashTable<NodeId> = HashTable::with_capacity(self.places.len());
        let ids = (1..=self.places.len() as NodeId).map(|old| {
            let leaves = &self.leaves;
            let hash = |id: &NodeId| hasher.hash_one(&leaves[span(*id)]);
            let unused = distinct.len() as NodeId + 1;
            let same = |id: &NodeId| leaves[span(*id)] == leaves[span(old)];
            let id = *distinct.entry(hash(&old), same, hash).or_insert(unused).get();
            if id == unused && id != old {
                self.leaves.copy_within(span(old), span(id).start);
            }
            id
        });
        let ids = ids.collect();
        self.leaves.truncate((distinct.len() + 1) * planes);
        self.leaves.shrink_to_fit();
        ids
    }
}

/// The bits of a column and a row, taken in turns.
fn path_to(column: i64, row: i64) -> Path {
    /// Each mask is runs of that many ones and zeros.
    const fn step(shift: u32) -> (u32, u128) {
        (shift, u128::MAX / ((1 << shift) + 1))
    }
    const STEPS: [(u32, u128); 6] = [step(32), step(16), step(8), step(4), step(2), step(1)];
    let spread =
        |bits: i64| STEPS.iter().fold(bits as u128, |bits, (shift, mask)| (bits | bits << shift) & mask);
    spread(column) | spread(row) << 1
}

/// Replaces nodes, which are in the order of their paths, by their parents. Returns the distinct ones of those.
fn join_siblings(nodes: &mut Vec<(Path, NodeId)>) -> Vec<Branch> {
    let mut distinct = IndexSet::with_capacity_and_hasher(nodes.len() / 4, RandomState::default());
    distinct.insert([0; 4]);
    let (mut parents, mut branch) = (0, [0; 4]);
    for index in 0..nodes.len() {
        let (path, id) = nodes[index];
        branch[path as usize % 4] = id;
        if nodes.get(index + 1).is_none_or(|next| next.0 / 4 != path / 4) {
            nodes[parents] = (path / 4, distinct.insert_full(std::mem::take(&mut branch)).0 as NodeId);
            parents += 1;
        }
    }
    nodes.truncate(parents);
    distinct.into_iter().collect()
}

/// One bit of each of 32 bytes, packed into a word.
#[inline]
fn gather_bit(bytes: &[u8; 32], bit: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|n| Block::gather_bit(bytes.as_chunks().0[n], bit)))
}
