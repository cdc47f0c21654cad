//! Population and bounds. Both cost by the number of distinct nodes, not by the number of cells.

use std::iter::Sum;

use num_bigint::{BigInt, BigUint};

use super::{Branch, NodeId, Pattern, Quadtree, Tree};
use crate::{Block, Bounds, Rect};

/// Up to this many levels above the leaves, a node has at most 2^62 cells.
const LEVELS_IN_64_BITS: usize = 26;

impl Pattern {
    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.tree.total(|live| live.population().into())
    }

    /// The number of items in [`Self::blocks`].
    pub fn block_count(&self) -> BigUint {
        self.tree.total(|live| (!live.is_empty()).into())
    }

    /// The highest state that a cell is in.
    pub fn highest_state(&self) -> u8 {
        match self.tree.planes {
            1 => (!self.is_empty()).into(),
            _ => self.leaves().map(|planes| Block::FULL.highest_state(planes)).max().unwrap_or(0),
        }
    }

    /// The smallest box around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        bounds_of(self)
    }
}

/// The smallest box around a tree's live cells, if there are any.
pub fn bounds_of(tree: &impl Quadtree) -> Option<Bounds> {
    let (root, _, origin) = tree.root();
    (root != 0).then(|| Bounds {
        left: &origin.x + edge(tree, Side::Low, [[0, 2], [1, 3]], |leaf| leaf.left),
        top: &origin.y + edge(tree, Side::Low, [[0, 1], [2, 3]], |leaf| leaf.top),
        right: &origin.x + edge(tree, Side::High, [[0, 2], [1, 3]], |leaf| leaf.right - 1),
        bottom: &origin.y + edge(tree, Side::High, [[0, 1], [2, 3]], |leaf| leaf.bottom - 1),
    })
}

/// One end of an axis.
#[derive(Clone, Copy)]
enum Side {
    Low,
    High,
}

impl Tree {
    /// The sum of `weigh` over every leaf, as often as the leaf occurs.
    fn total(&self, weigh: impl Fn(Block) -> u64) -> BigUint {
        fn sum_children<T: for<'a> Sum<&'a T>>(below: Vec<T>, level: &[Branch]) -> Vec<T> {
            level.iter().map(|branch| branch.iter().map(|&child| &below[child as usize]).sum()).collect()
        }
        let (low, high) = self.levels.split_at(self.levels.len().min(LEVELS_IN_64_BITS));
        let leaves = self.leaves.chunks(self.planes).map(|leaf| weigh(Block::union(leaf))).collect();
        let small: Vec<u64> = low.iter().map(Vec::as_slice).fold(leaves, sum_children);
        let big = small.into_iter().map(BigUint::from).collect();
        high.iter().map(Vec::as_slice).fold(big, sum_children).swap_remove(self.root as usize)
    }
}

/// The offset of the outermost live cell along the axis that splits a branch into these `halves`.
fn edge(tree: &impl Quadtree, side: Side, halves: [[usize; 2]; 2], within_leaf: fn(Rect) -> i64) -> BigInt {
    let (outer, (root, top, _)) = (side as usize, tree.root());
    let mut frontier = vec![root];
    let mut leaves_before = BigInt::ZERO;
    for height in (1..=top).rev() {
        let occupied = |half: usize| -> Vec<NodeId> {
            let children = frontier.iter().flat_map(|&id| halves[half].map(|n| tree.children(height, id)[n]));
            children.filter(|&child| child != 0).collect()
        };
        let half;
        (half, frontier) = match occupied(outer) {
            none if none.is_empty() => (1 - outer, occupied(1 - outer)),
            some => (outer, some),
        };
        frontier.sort_unstable();
        frontier.dedup();
        leaves_before = leaves_before * 2 + half;
    }
    let offsets = frontier.iter().map(|&id| within_leaf(tree.live(id).bounds()));
    let outermost = match side {
        Side::Low => offsets.min(),
        Side::High => offsets.max(),
    };
    leaves_before * Block::SIDE + outermost.expect("the pattern is not empty")
}
