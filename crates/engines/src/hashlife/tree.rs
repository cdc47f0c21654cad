//! The present generation as a tree in the store: how it gets in and out, is edited, and is looked at.

use foldhash::HashMap;
use lifeloom_core::{
    BigInt, BigUint, Block, Branch, Frame, Pattern, Point, Quadtree, Rect, TreeBuilder, Viewport, side_at,
};
use num_traits::ToPrimitive;

use super::cells::Cells;
use super::collect::Marks;
use super::recursion::deep;
use super::store::{Id, LEAF, Store};
use crate::render::{render, shade};

/// From here on a pixel is at least a leaf, and is shaded by one node.
const LEAF_SHRINK: u32 = 5;
const BATCH: usize = 256;

pub(super) struct Tree<C> {
    pub store: Store<C>,
    pub root: Id,
    /// Above the blocks, and at least 1. In this file, a *leaf* is a node that is as large as a block.
    pub height: usize,
    pub origin: Point,
}

impl<C: Cells> Quadtree for Tree<C> {
    fn root(&self) -> (Id, usize, &Point) {
        (self.root, self.height, &self.origin)
    }

    fn children(&self, _: usize, node: Id) -> Branch {
        self.store.branch(node).children
    }

    fn live(&self, leaf: Id) -> Block {
        let planes = &mut [Block::EMPTY; 8][..C::PLANES];
        self.store.read_block(leaf, planes);
        Block::union(planes)
    }
}

impl<C: Cells> Tree<C> {
    pub fn of(pattern: &Pattern) -> Self {
        let mut store = Store::<C>::new();
        store.leaves.reserve(pattern.leaves().len());
        store.branches.reserve(pattern.levels().iter().map(Vec::len).sum());
        let (mut leaves, mut ids) = (pattern.leaves(), Vec::new());
        while ids.len() < pattern.leaves().len() {
            ids.extend(store.add_blocks(leaves.by_ref().take(BATCH)));
        }
        for level in pattern.levels() {
            let children = level.iter().map(|branch| branch.map(|child| ids[child as usize]));
            ids = store.join_all(&children.collect::<Vec<_>>());
        }
        let (root, height, origin) = pattern.root();
        let root = if height == 0 { store.join([ids[root as usize], 0, 0, 0]) } else { ids[root as usize] };
        let mut tree = Self { store, root, height: height.max(1), origin: origin.clone() };
        tree.count();
        tree
    }

    pub fn pattern(&self, planes: usize) -> Pattern {
        let marks = Marks::of(&self.store, &[self.root], false);
        let (mut builder, mut planes) = (TreeBuilder::with_planes(planes), vec![Block::EMPTY; planes]);
        // Leaves keep their numbers among the marked. A branch gets a new one among those of its height.
        let mut branches = vec![(0, 0)];
        let find = |branches: &[(usize, Id)], node: Id| match marks.renumbered(node).expect("it is marked") {
            leaf if leaf & LEAF != 0 => (0, leaf & !LEAF),
            branch => branches[branch as usize],
        };
        for node in marks.members() {
            let children = (node & LEAF == 0)
                .then(|| self.store.branch(node).children.map(|child| find(&branches, child)));
            let height =
                children.map_or(0, |children| 1 + children.iter().map(|child| child.0).max().unwrap_or(0));
            let id = match (height.checked_sub(C::DEPTH), children) {
                (Some(0), _) => {
                    self.store.read_block(node, &mut planes);
                    builder.add_leaf(&planes)
                }
                (Some(above), Some(children)) => builder.add_branch(above, children.map(|child| child.1)),
                _ => 0,
            };
            branches.extend(children.map(|_| (height, id)));
        }
        builder.finish(find(&branches, self.root).1, self.height, self.origin.clone())
    }

    /// Counts the cells of the nodes that are new. Call it whenever the root has changed.
    pub fn count(&mut self) {
        fn count<C: Cells>(store: &mut Store<C>, node: Id, height: usize) -> u32 {
            if height == 0 {
                return Block(bytemuck::cast(store.leaf(node).live())).population();
            }
            let branch = *store.branch(node);
            if branch.population == 0 && node != 0 {
                for child in branch.children {
                    if height == 1 {
                        store.prefetch_leaf(child)
                    } else {
                        store.branches.items.prefetch(child as usize)
                    }
                }
                let parts = branch.children.map(|child| deep(height, || count(store, child, height - 1)));
                store.branch_mut(node).population = parts.into_iter().fold(0, u32::saturating_add);
            }
            store.branch(node).population
        }
        count(&mut self.store, self.root, self.height + C::DEPTH);
    }

    /// The live cells of a branch. One that has too many for its own field is taken apart height by height, with
    /// how often each part occurs, so that only one height's large numbers are held at a time.
    pub fn population(&self, node: Id) -> BigUint {
        let (mut parts, mut total) = (HashMap::from_iter([(node, BigUint::from(1u32))]), BigUint::ZERO);
        while !parts.is_empty() {
            for (part, times) in std::mem::take(&mut parts) {
                match self.store.branch(part) {
                    branch if branch.population < u32::MAX => total += times * branch.population,
                    branch => {
                        branch.children.iter().for_each(|&child| *parts.entry(child).or_default() += &times)
                    }
                }
            }
        }
        total
    }

    /// `node`, of the root's height, in the middle of one that is twice as wide.
    pub fn framed(&mut self, node: Id) -> Id {
        let [nw, ne, sw, se] = self.store.branch(node).children;
        let quarters = self.store.join_all(&[[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]]);
        self.store.join_all(quarters.as_chunks().0)[0]
    }

    /// The middle of a node above height 1, if all its cells are there.
    pub fn unframed(&mut self, node: Id) -> Option<Id> {
        let quarters = self.store.branch(node).children.map(|child| self.store.branch(child).children);
        let is_inside =
            (0..4).all(|quarter| (0..4).all(|part| part == 3 - quarter || quarters[quarter][part] == 0));
        is_inside.then(|| self.store.join(std::array::from_fn(|quarter| quarters[quarter][3 - quarter])))
    }

    /// Moves the origin for a root that has been framed, or unframed, to this height.
    pub fn set_height(&mut self, height: usize) {
        let margin = (side_at(height) - side_at(self.height)) / 2;
        (self.origin, self.height) = (Point::new(&self.origin.x - &margin, &self.origin.y - &margin), height);
    }

    /// The nodes of one height in a window of `size` of them, whose first has the cell `corner`. It gives each with
    /// its column and row in the window.
    fn nodes_from(&self, corner: &Point, wanted: usize, size: (i64, i64)) -> Vec<(i64, i64, Id)> {
        let offset = [&corner.x - &self.origin.x, &corner.y - &self.origin.y];
        let [x, y] = offset.each_ref().map(|offset| (-(offset >> (self.height.max(wanted) + 5))).to_i32());
        let Some((x, y)) = x.zip(y).filter(|_| self.root != 0) else { return Vec::new() };
        let mut nodes = vec![(x.into(), y.into(), self.root)];
        for height in (wanted..self.height).rev() {
            let [dx, dy] = offset.each_ref().map(|offset| i64::from(offset.bit(height as u64 + 5)));
            let [right, bottom] =
                [size.0, size.1].map(|count| count.unbounded_shr((height - wanted) as u32) + 1);
            let quarters = |&(x, y, node): &(i64, i64, Id)| {
                (0..4)
                    .zip(self.store.branch(node).children)
                    .map(move |(at, child)| (2 * x + at % 2 - dx, 2 * y + at / 2 - dy, child))
            };
            let is_seen = |&(x, y, node): &(i64, i64, Id)| {
                node != 0 && (0..=right).contains(&x) && (0..=bottom).contains(&y)
            };
            nodes = nodes.iter().flat_map(quarters).filter(is_seen).collect();
        }
        nodes.retain(|&(x, y, _)| (0..size.0).contains(&x) && (0..size.1).contains(&y));
        nodes
    }

    /// The leaves that a rectangle at `corner` overlaps, each with its offset from there.
    fn leaves_from(&self, corner: &Point, width: i64, height: i64) -> impl Iterator<Item = (i64, i64, Id)> {
        let (dx, dy) = self.within_leaf(corner);
        let leaves = self.nodes_from(corner, 0, ((dx + width + 31) / 32, (dy + height + 31) / 32));
        leaves.into_iter().map(move |(x, y, leaf)| (x * Block::SIDE - dx, y * Block::SIDE - dy, leaf))
    }

    fn within_leaf(&self, cell: &Point) -> (i64, i64) {
        let within = |offset: BigInt| (offset & BigInt::from(31)).to_i64().expect("it is small");
        (within(&cell.x - &self.origin.x), within(&cell.y - &self.origin.y))
    }

    pub fn read(&self, corner: &Point, planes: &mut [Block]) {
        planes.fill(Block::EMPTY);
        let mut parts = vec![Block::EMPTY; C::PLANES];
        for (x, y, leaf) in self.leaves_from(corner, Block::SIDE, Block::SIDE) {
            self.store.read_block(leaf, &mut parts);
            planes.iter_mut().zip(&parts).for_each(|(plane, part)| *plane |= part.shifted(x, y));
        }
    }

    pub fn write(&mut self, corner: &Point, mask: &Block, planes: &[Block]) {
        let covers = |tree: &Self, cell: &Point| {
            [&cell.x - &tree.origin.x, &cell.y - &tree.origin.y]
                .iter()
                .all(|offset| offset >> (tree.height + 5) == BigInt::ZERO)
        };
        while !covers(self, corner) || !covers(self, &corner.shifted(31, 31)) {
            self.root = self.framed(self.root);
            self.set_height(self.height + 1);
        }
        let (dx, dy) = self.within_leaf(corner);
        for (x, y) in Block::area(dx, dy)
            .squares(Block::SIDE)
            .map(|(x, y)| (x * Block::SIDE - dx, y * Block::SIDE - dy))
        {
            let offset = [&corner.x + x - &self.origin.x, &corner.y + y - &self.origin.y];
            let (mut path, mut node) = (Vec::new(), self.root);
            for bit in (5..self.height as u64 + 5).rev() {
                let quarter = usize::from(offset[0].bit(bit)) + 2 * usize::from(offset[1].bit(bit));
                path.push((self.store.branch(node).children, quarter));
                node = self.store.branch(node).children[quarter];
            }
            let (mut cells, mask) = (vec![Block::EMPTY; C::PLANES], mask.shifted(-x, -y));
            self.store.read_block(node, &mut cells);
            for (plane, new) in cells.iter_mut().zip(Block::all_planes(planes)) {
                *plane = *plane & !mask;
                *plane |= new.shifted(-x, -y) & mask;
            }
            self.root = path.into_iter().rfold(
                self.store.add_blocks([&cells[..]].into_iter())[0],
                |child, (mut children, quarter)| {
                    children[quarter] = child;
                    self.store.join(children)
                },
            );
        }
        self.count();
    }

    /// Once a pixel is larger than a leaf, it shows the node of its own size that it mostly covers. So a picture
    /// costs by its pixels, and may be off by less than half of one.
    pub fn render(&self, viewport: &Viewport) -> Frame {
        let Viewport { ref corner, shrink, width, height } = *viewport;
        if shrink <= LEAF_SHRINK {
            return render(corner, viewport, |area: Rect, visitor| {
                let mut planes = vec![Block::EMPTY; C::PLANES];
                for (x, y, leaf) in self.leaves_from(corner, area.right, area.bottom) {
                    self.store.read_block(leaf, &mut planes);
                    visitor(x, y, &planes);
                }
            });
        }
        let wanted = (shrink - LEAF_SHRINK) as usize;
        // A root that is smaller than a pixel is in the one that has its middle.
        let half = side_at(wanted.min(self.height)) / 2;
        let slack = side_at(wanted) - 1 - &half;
        let (mut pixels, mut known) = (vec![0; width as usize * height as usize], HashMap::default());
        for (x, y, node) in self.nodes_from(
            &Point::new(&corner.x + &slack, &corner.y + &slack),
            wanted,
            (width.into(), height.into()),
        ) {
            pixels[(y * i64::from(width) + x) as usize] = match self.store.branch(node).population {
                u32::MAX => *known.entry(node).or_insert_with(|| {
                    let share = (self.population(node) * 255u32 - 1u32) >> (2 * u64::from(shrink));
                    share.to_u8().expect("it is a share") + 1
                }),
                population => shade(population.into(), shrink),
            };
        }
        Frame { width, pixels }
    }
}
