//! Patterns combined, cropped and turned. All of it goes node by node, so it costs by the tree and not by the cells.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use num_bigint::BigInt;

use super::{NodeId, Pattern, Quadtree, TreeBuilder, side_at};
use crate::{Block, Bounds, Orientation, Point, Rect};

/// One plane of a leaf, and all of the leaf's live cells.
#[derive(Clone, Copy)]
struct Layer {
    plane: Block,
    live: Block,
}

impl Pattern {
    /// Every cell of a box, in state 1.
    pub fn filled(bounds: &Bounds) -> Self {
        let size = [bounds.width(), bounds.height()];
        let top = (size[0].bits().max(size[1].bits()) as usize).saturating_sub(5);
        // Along each axis, a node is full, or has the box's far edge in it, or is past that. The last is not listed.
        const FULL: usize = 0;
        const EDGE: usize = 1;
        let rest = size.each_ref().map(|cells| i64::try_from(cells % 32u32).expect("it is below 32"));
        let mut builder = TreeBuilder::with_planes(1);
        let mut ids = [32, rest[1]].map(|height| {
            [32, rest[0]].map(|width| builder.add_leaf(&[Block::filled(Rect::new(0, 0, width, height))]))
        });
        for height in 1..=top {
            let halves = |axis: usize, kind: usize| match (kind, size[axis].bit(height as u64 + 4)) {
                (FULL, _) => [Some(FULL); 2],
                (_, true) => [Some(FULL), Some(EDGE)],
                (_, false) => [Some(EDGE), None],
            };
            ids = [FULL, EDGE].map(|down| {
                [FULL, EDGE].map(|across| {
                    let child = |n: usize| Some(ids[halves(1, down)[n / 2]?][halves(0, across)[n % 2]?]);
                    builder.add_branch(height, std::array::from_fn(|n| child(n).unwrap_or(0)))
                })
            });
        }
        builder.finish(ids[EDGE][EDGE], top, bounds.top_left())
    }

    /// The cells within a box.
    pub fn within(&self, bounds: &Bounds) -> Self {
        self.intersection(&Self::filled(bounds))
    }

    /// The cells of both. Where both have one, it has the state that it has in `other`.
    pub fn union(&self, other: &Self) -> Self {
        self.combined(other, |own, other| (own.plane & !other.live) ^ other.plane)
    }

    /// Its cells where `other` has one too.
    pub fn intersection(&self, other: &Self) -> Self {
        self.combined(other, |own, other| own.plane & other.live)
    }

    /// Its cells where `other` has none.
    pub fn difference(&self, other: &Self) -> Self {
        self.combined(other, |own, other| own.plane & !other.live)
    }

    /// The cells that only one of the two has.
    pub fn symmetric_difference(&self, other: &Self) -> Self {
        self.combined(other, |own, other| (own.plane & !other.live) ^ (other.plane & !own.live))
    }

    /// Mirrored and turned about the cell (0, 0).
    pub fn oriented(&self, Orientation { mirrored, turns }: Orientation) -> Self {
        let start = if mirrored { self.mirrored() } else { self.clone() };
        (0..turns % 4).fold(start, |pattern, _| pattern.transposed().mirrored())
    }

    pub(super) fn has_same_cells(&self, other: &Self) -> bool {
        self.bounds() == other.bounds()
            && self.combined(other, |own, other| own.plane ^ other.plane).is_empty()
    }

    fn mirrored(&self) -> Self {
        let origin = Point::new(
            BigInt::from(1) - side_at(self.levels().len()) - &self.origin.x,
            self.origin.y.clone(),
        );
        let leaf =
            |planes: &[Block]| planes.iter().map(|plane| Block(plane.0.map(u32::reverse_bits))).collect();
        self.rebuilt(leaf, [1, 0, 3, 2], origin)
    }

    fn transposed(&self) -> Self {
        let origin = Point::new(self.origin.y.clone(), self.origin.x.clone());
        self.rebuilt(|planes| planes.iter().map(Block::transposed).collect(), [0, 2, 1, 3], origin)
    }

    fn combined(&self, other: &Self, merge: impl Fn(Layer, Layer) -> Block) -> Self {
        let centre = if self.is_empty() { &other.origin } else { &self.origin };
        let top = self.height_around(centre).max(other.height_around(centre));
        let [own, other] = [self, other].map(|pattern| pattern.regrown(centre, top));
        // What has nothing beside it, and would be dropped for that, need not be looked into.
        let [full, empty] = [Block::FULL, Block::EMPTY].map(|plane| Layer { plane, live: plane });
        let keeps = [merge(full, empty), merge(empty, full)].map(|alone| !alone.is_empty());
        let matters = |[a, b]: [NodeId; 2]| (b != 0 || keeps[0]) && (a != 0 || keeps[1]);

        let mut pairs = IndexSet::<[NodeId; 2], RandomState>::from_iter([[own.tree.root, other.tree.root]]);
        let mut levels = Vec::new();
        for height in (1..=top).rev() {
            let children =
                |pattern: &Self, node| if node == 0 { [0; 4] } else { pattern.children(height, node) };
            let mut below = IndexSet::default();
            let mut quarters = |pair: &[NodeId; 2]| {
                let (a, b) = (children(&own, pair[0]), children(&other, pair[1]));
                [0, 1, 2, 3]
                    .map(|n| below.insert_full(if matters([a[n], b[n]]) { [a[n], b[n]] } else { [0; 2] }).0)
            };
            levels.push(pairs.iter().map(&mut quarters).collect());
            pairs = below;
        }

        let planes = own.tree.planes.max(other.tree.planes);
        let mut builder = TreeBuilder::with_planes(planes);
        let layer = |pattern: &Self, leaf, plane: usize| Layer {
            plane: pattern.tree.leaf(leaf).get(plane).copied().unwrap_or_default(),
            live: pattern.live(leaf),
        };
        let merged = |&[a, b]: &[NodeId; 2]| {
            Vec::from_iter((0..planes).map(|plane| merge(layer(&own, a, plane), layer(&other, b, plane))))
        };
        let leaves = pairs.iter().map(|pair| builder.add_leaf(&merged(pair))).collect();
        let root = builder.add_levels(leaves, levels);
        builder.finish(root, top, own.origin)
    }
}
