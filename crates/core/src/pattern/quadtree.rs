//! Patterns node by node, which is the only way to handle one that has more cells than memory.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use num_bigint::BigInt;

use super::{Branch, NodeId, Pattern, Tree, widened};
use crate::{Block, Point};

/// A tree of squares. A leaf has height 0 and is 32 cells wide, and each height doubles that. At every height, the
/// node 0 is empty and no other is.
pub trait Quadtree {
    /// The top node, its height, and its top left cell.
    fn root(&self) -> (NodeId, usize, &Point);

    /// The quarters of a node above the leaves, in reading order.
    fn children(&self, height: usize, node: NodeId) -> Branch;

    /// The live cells of a leaf.
    fn live(&self, leaf: NodeId) -> Block;
}

/// The cells along the side of a node of this height.
pub fn side_at(height: usize) -> BigInt {
    BigInt::from(Block::SIDE) << height
}

/// The 4 × 4 grandchildren of a node, from the children of its children.
#[inline(always)]
pub fn grandchildren<T: Copy>(children: [[T; 4]; 4]) -> [[T; 4]; 4] {
    std::array::from_fn(|y| std::array::from_fn(|x| children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]))
}

/// The 2 × 2 items from (x, y) of a grid, in reading order.
#[inline(always)]
pub fn quarters_at<T: Copy, const N: usize>(grid: &[[T; N]; N], x: usize, y: usize) -> [T; 4] {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}

impl Quadtree for Pattern {
    fn root(&self) -> (NodeId, usize, &Point) {
        (self.tree.root, self.tree.levels.len(), &self.origin)
    }

    fn children(&self, height: usize, node: NodeId) -> Branch {
        self.tree.levels[height - 1][node as usize]
    }

    fn live(&self, leaf: NodeId) -> Block {
        Block::union(self.tree.leaf(leaf))
    }
}

impl Pattern {
    /// The planes of each leaf, in the order of their ids.
    pub fn leaves(&self) -> impl ExactSizeIterator<Item = &[Block]> {
        self.tree.leaves.chunks_exact(self.tree.planes)
    }

    /// The nodes of each height from 1 up, in the order of their ids.
    pub fn levels(&self) -> &[Vec<Branch>] {
        &self.tree.levels
    }

    /// The two-state pattern of the cells that are in an odd state.
    pub fn odd_cells(&self) -> Self {
        self.with_leaves(|planes| planes[..1].into())
    }

    /// The two-state pattern of the cells that are in any state but 0.
    pub fn occupied_cells(&self) -> Self {
        self.with_leaves(|planes| vec![Block::union(planes)])
    }

    /// Less the cells in this state or a higher one.
    pub fn below_state(&self, states: u16) -> Self {
        self.with_leaves(|planes| {
            let mut kept = Block::EMPTY;
            (1..states.min(1 << planes.len()))
                .for_each(|state| kept |= Block::with_state(planes, state as u8));
            planes.iter().map(|&plane| plane & kept).collect()
        })
    }

    fn with_leaves(&self, changed: impl Fn(&[Block]) -> Vec<Block>) -> Self {
        self.rebuilt(changed, [0, 1, 2, 3], self.origin.clone())
    }

    /// With each leaf changed, and the children of each node in this order.
    pub(super) fn rebuilt(
        &self,
        changed: impl Fn(&[Block]) -> Vec<Block>,
        order: [usize; 4],
        origin: Point,
    ) -> Self {
        let mut builder = TreeBuilder::with_planes(1);
        let mut ids: Vec<_> = self.leaves().map(|planes| builder.add_leaf(&changed(planes))).collect();
        for (height, level) in (1..).zip(self.levels()) {
            ids = level
                .iter()
                .map(|branch| builder.add_branch(height, order.map(|child| ids[branch[child] as usize])))
                .collect();
        }
        builder.finish(ids[self.tree.root as usize], self.levels().len(), origin)
    }

    /// The same cells in a tree whose south-east quarter starts at `centre`. It may hold equal nodes twice.
    pub fn centred_on(&self, centre: &Point) -> Self {
        if self.is_empty() { self.clone() } else { self.regrown(centre, self.height_around(centre)) }
    }

    /// The least height for [`Self::regrown`].
    pub(super) fn height_around(&self, centre: &Point) -> usize {
        let Some(bounds) = self.bounds() else { return 1 };
        let reach = [
            &centre.x - bounds.left,
            bounds.right - &centre.x + 1,
            &centre.y - bounds.top,
            bounds.bottom - &centre.y + 1,
        ];
        let reach = reach.into_iter().max().expect("there are four") - 1u32;
        (reach.bits() as usize).saturating_sub(4).max(self.levels().len() + 1)
    }

    /// The same cells in a tree of the height `top` around `centre`.
    pub(super) fn regrown(&self, centre: &Point, top: usize) -> Self {
        let (root, own_height, _) = self.root();
        let origin = Point::new(&centre.x - side_at(top - 1), &centre.y - side_at(top - 1));
        let offset = [&origin.x - &self.origin.x, &origin.y - &self.origin.y];

        // Each new node is a window on 2 × 2 old ones. Above the old root, that is the corner of ever larger nodes.
        let children = |height: usize, node: NodeId| match height > own_height {
            true => [node, 0, 0, 0],
            false => self.children(height, node),
        };
        let mut first = [0; 4];
        first[usize::from(offset[0] < BigInt::ZERO) + 2 * usize::from(offset[1] < BigInt::ZERO)] = root;
        let (mut windows, mut levels) = (IndexSet::<Branch, RandomState>::from_iter([first]), Vec::new());
        for height in (1..=top).rev() {
            let [dx, dy] = offset.each_ref().map(|offset| usize::from(offset.bit(height as u64 + 4)));
            // Where the windows below are level with the old nodes, they do not see the second of them.
            let [wide, tall] = offset
                .each_ref()
                .map(|offset| offset.trailing_zeros().is_some_and(|zeros| zeros < height as u64 + 4));
            let seen = [true, wide, tall, wide && tall];
            let mut below = IndexSet::default();
            let mut quarters = |window: &Branch| {
                let grid = grandchildren(window.map(|node| children(height, node)));
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
                    let nodes = quarters_at(&grid, x + dx, y + dy);
                    below
                        .insert_full(std::array::from_fn(|index| if seen[index] { nodes[index] } else { 0 }))
                        .0
                })
            };
            levels.push(windows.iter().map(&mut quarters).collect::<Vec<_>>());
            windows = below;
        }

        let [dx, dy] = offset.map(|offset| (0..5).map(|bit| i64::from(offset.bit(bit)) << bit).sum::<i64>());
        let (mut builder, mut planes) =
            (TreeBuilder::with_planes(self.tree.planes), vec![Block::EMPTY; self.tree.planes]);
        let mut add_leaf = |window: &Branch| {
            planes.fill(Block::EMPTY);
            for (&leaf, (x, y)) in window.iter().zip([(0, 0), (32, 0), (0, 32), (32, 32)]) {
                planes
                    .iter_mut()
                    .zip(self.tree.leaf(leaf))
                    .for_each(|(plane, old)| *plane |= old.shifted(x - dx, y - dy));
            }
            builder.add_leaf(&planes)
        };
        let leaves = windows.iter().map(&mut add_leaf).collect();
        let root = builder.add_levels(leaves, levels);
        builder.finish_whole(root, top, origin)
    }
}

/// Makes a [`Pattern`] from the bottom up. It does not look for equal nodes, so give it each only once.
pub struct TreeBuilder(Tree);

impl TreeBuilder {
    /// A builder whose leaves have this many planes.
    pub fn with_planes(planes: usize) -> Self {
        Self(Tree { planes, leaves: vec![Block::EMPTY; planes], levels: Vec::new(), root: 0 })
    }

    /// Adds a leaf with any number of planes, and gives its id.
    pub fn add_leaf(&mut self, planes: &[Block]) -> NodeId {
        if Block::union(planes).is_empty() {
            return 0;
        }
        if planes.len() > self.0.planes {
            self.0.leaves = widened(&self.0.leaves, self.0.planes, planes.len());
            self.0.planes = planes.len();
        }
        self.0.leaves.extend_from_slice(planes);
        self.0.leaves.extend(std::iter::repeat_n(Block::EMPTY, self.0.planes - planes.len()));
        (self.0.leaves.len() / self.0.planes - 1) as NodeId
    }

    /// Adds a node whose children are one lower, and gives its id.
    pub fn add_branch(&mut self, height: usize, children: Branch) -> NodeId {
        if children == [0; 4] {
            return 0;
        }
        if self.0.levels.len() < height {
            self.0.levels.resize(height, vec![[0; 4]]);
        }
        let level = &mut self.0.levels[height - 1];
        level.push(children);
        (level.len() - 1) as NodeId
    }

    /// Adds `levels`, which come from the top down and have each child's place in the next, and gives the root.
    pub(super) fn add_levels(&mut self, leaves: Vec<NodeId>, levels: Vec<Vec<[usize; 4]>>) -> NodeId {
        let add = |ids: Vec<NodeId>, (height, level): (usize, Vec<[usize; 4]>)| {
            level
                .into_iter()
                .map(|quarters| self.add_branch(height, quarters.map(|index| ids[index])))
                .collect()
        };
        (1..).zip(levels.into_iter().rev()).fold(leaves, add)[0]
    }

    /// The pattern of one node, whose top left cell is `origin`. The tree is cut down to under four times the
    /// size of its cells, so that those that are near each other can be counted in 64 bits.
    pub fn finish(mut self, mut root: NodeId, mut height: usize, mut origin: Point) -> Pattern {
        while root != 0 && height >= 2 {
            let [lower, upper] = [height - 2, height - 1].map(|index| &self.0.levels[index]);
            let grid = grandchildren(upper[root as usize].map(|child| lower[child as usize]));
            let count = |nodes: &[NodeId]| nodes.iter().filter(|&&node| node != 0).count();
            // The corners come first, since they keep the nodes that there are.
            let mut places = [0, 2, 1].into_iter().flat_map(|y| [0, 2, 1].map(|x| (x, y)));
            let Some((x, y)) =
                places.find(|&(x, y)| count(&quarters_at(&grid, x, y)) == count(grid.as_flattened()))
            else {
                break;
            };
            height -= 1;
            root = self.add_branch(height, quarters_at(&grid, x, y));
            origin = Point::new(origin.x + side_at(height - 1) * x, origin.y + side_at(height - 1) * y);
        }
        if root == 0 {
            self.finish_whole(0, 0, Point::default())
        } else {
            self.finish_whole(root, height, origin)
        }
    }

    fn finish_whole(mut self, root: NodeId, height: usize, origin: Point) -> Pattern {
        self.0.levels.truncate(height);
        self.0.leaves.shrink_to_fit();
        Pattern { tree: Arc::new(Tree { root, ..self.0 }), origin }
    }
}
