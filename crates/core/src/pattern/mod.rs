//! [`Pattern`]: an immutable set of cells.

mod algebra;
mod builder;
mod measure;
mod quadtree;
mod walk;

use std::fmt;
use std::sync::Arc;

pub use builder::PatternBuilder;
pub use measure::bounds_of;
pub use quadtree::{Quadtree, TreeBuilder, grandchildren, quarters_at, side_at};
pub use walk::Run;

use crate::{Block, Memory, Point, Shape};

/// The highest tree whose offsets fit in 64 bits with room to spare.
const WALKABLE_HEIGHT: usize = 57;

/// A node of a [`Quadtree`].
pub type NodeId = u32;

/// The children of a node, in reading order: north-west, north-east, south-west, south-east.
pub type Branch = [NodeId; 4];

/// A quadtree that stores equal subtrees once.
struct Tree {
    /// How many consecutive blocks make one leaf.
    planes: usize,
    leaves: Vec<Block>,
    /// From the parents of the leaves upwards. Measures run level by level, so depth needs no stack.
    levels: Vec<Vec<Branch>>,
    /// On the last level, or among the leaves if there are no levels.
    root: NodeId,
}

impl Tree {
    fn leaf(&self, id: NodeId) -> &[Block] {
        &self.leaves[id as usize * self.planes..][..self.planes]
    }
}

/// Leaves of `from` planes each, with empty ones added to make `to`.
fn widened(leaves: &[Block], from: usize, to: usize) -> Vec<Block> {
    let empty = std::iter::repeat_n(Block::EMPTY, to - from);
    leaves.chunks(from).flat_map(|leaf| leaf.iter().copied().chain(empty.clone())).collect()
}

/// Cells in up to 256 states, anywhere on the plane. Cloning and moving one is cheap.
///
/// ```
/// use lifeloom_core::Pattern;
///
/// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
/// assert_eq!(glider.population(), 5u32.into());
/// ```
#[derive(Clone)]
pub struct Pattern {
    tree: Arc<Tree>,
    /// The top left cell of the root.
    origin: Point,
}

impl Pattern {
    /// The two-state pattern with these cells live. Coordinates go up to [`MAX_OFFSET`](crate::MAX_OFFSET).
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut builder = PatternBuilder::new(2, Memory::UNLIMITED);
        for (x, y) in cells {
            builder.add_row(x, y, &[1]).expect("there is no limit");
        }
        builder.finish()
    }

    /// Whether no cell is live.
    pub fn is_empty(&self) -> bool {
        self.tree.root == 0
    }

    /// The point that [`Self::blocks`] and [`Self::for_each_run`] count from. No cell is above or left of it.
    pub fn origin(&self) -> &Point {
        &self.origin
    }

    /// The same cells, moved right and down by `by`.
    pub fn shifted(&self, by: &Point) -> Self {
        Self { tree: self.tree.clone(), origin: Point::new(&self.origin.x + &by.x, &self.origin.y + &by.y) }
    }

    /// The position of every live cell, row by row. Meant for small patterns.
    pub fn cells(&self) -> Vec<Point> {
        let (root, top, origin) = self.root();
        let mut nodes = vec![(origin.clone(), root)];
        for height in (1..=top).rev() {
            let half = side_at(height - 1);
            let quarters = |(at, node): &(Point, NodeId)| {
                let children = self.children(height, *node);
                [0, 1, 2, 3]
                    .map(|n| (Point::new(&at.x + &half * (n % 2), &at.y + &half * (n / 2)), children[n]))
            };
            nodes = nodes.iter().flat_map(quarters).filter(|node| node.1 != 0).collect();
        }
        let cells =
            nodes.iter().flat_map(|(at, leaf)| self.live(*leaf).cells().map(|(x, y)| at.shifted(x, y)));
        let mut cells: Vec<_> = cells.collect();
        cells.sort_unstable_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        cells
    }

    /// Whether [`Self::blocks`] and [`Self::for_each_run`] can count its cells. They can if it is at most
    /// [`MAX_OFFSET`](crate::MAX_OFFSET) wide and high.
    pub fn is_walkable(&self) -> bool {
        self.tree.levels.len() <= WALKABLE_HEIGHT
    }

    /// The live cells as offsets from `origin`, unless they are too far from it for 64 bits.
    pub fn shape_from(&self, origin: &Point) -> Option<Shape> {
        let (dx, dy) = if self.is_empty() { (0, 0) } else { self.origin.offset_from(origin)? };
        let cells = |(left, top, planes): (i64, i64, &[Block])| {
            Block::union(planes).cells().map(move |(x, y)| (left + x + dx, top + y + dy))
        };
        self.is_walkable().then(|| self.blocks().flat_map(cells).collect())
    }

    /// About how much memory the pattern takes.
    pub fn bytes(&self) -> usize {
        let branches: usize = self.tree.levels.iter().map(Vec::len).sum();
        size_of_val(self.tree.leaves.as_slice()) + branches * size_of::<Branch>()
    }
}

impl Default for Pattern {
    fn default() -> Self {
        Self::from_cells([])
    }
}

/// Patterns are equal if they have the same states in the same places, however their trees are aligned.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_cells(other)
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({} cells in {:?})", self.population(), self.bounds())
    }
}
