//! StreamLife, after Adam P. Goucher.
//!
//! Two streams of gliders that pass each other meet in ever new ways, so HashLife never sees a node twice. Here a
//! pattern is two layers, and what flies backwards is put in the second. Where the layers cannot touch, each is
//! advanced alone by plain HashLife, in which a stream is nearly free.
//!
//! A node *flows* in a direction if four generations only move it that way, as far as it can tell by itself. Then it
//! does so for as long as it can tell. Two nodes that flow along one axis, in lanes that are apart, never touch.

use foldhash::HashMap;
use lifeloom_core::Block;
use lifeloom_kernels::to_block;

use super::cells::Cells;
use super::collect::Marks;
use super::recursion::{Halt, Layers, Leap, SEAMS, Step, deep};
use super::store::{Id, LEAF, Store, UNKNOWN};

/// What four generations move a glider or a standard spaceship by. Backwards, each is the opposite.
const AXES: [(i64, i64); 4] = [(1, 1), (1, -1), (2, 0), (0, 2)];
/// Within four generations, a cell affects no more than the lanes next to its own.
const LANE_WIDTH: i64 = 8;

/// The most squares of a node that are tried for opposed streams.
const SAMPLED_SQUARES: usize = 32;

pub(super) type Pair = [Id; 2];

#[derive(Clone, Copy)]
struct Flow {
    /// A bit for each axis along which it flows forwards, and then one for each backwards.
    directions: u8,
    /// For each axis, the lanes that have live cells. Lanes that are 64 apart share a bit, which errs on the safe side.
    lanes: [u64; 4],
}

impl Flow {
    const EMPTY: Self = Self { directions: u8::MAX, lanes: [0; 4] };
    const NONE: Self = Self { directions: 0, lanes: [0; 4] };

    fn axes(self) -> u8 {
        (self.directions | self.directions >> 4) % 16
    }

    fn is_backwards(self) -> bool {
        self.directions != 0 && self.directions & 15 == 0
    }

    fn never_touches(self, other: Self) -> bool {
        let widened = |lanes: u64| lanes | lanes.rotate_left(1) | lanes.rotate_right(1);
        let is_apart = |axis: usize| widened(self.lanes[axis]) & widened(other.lanes[axis]) == 0;
        (0..4).any(|axis| (self.axes() & other.axes()) >> axis & 1 == 1 && is_apart(axis))
    }
}

/// The lane of a cell, or how many lanes on a node at that place is.
fn lane(axis: usize, (x, y): (i64, i64)) -> u32 {
    let (dx, dy) = AXES[axis];
    (x * dy.signum() - y * dx.signum()).div_euclid(LANE_WIDTH).rem_euclid(64) as u32
}

/// What StreamLife knows beyond the store.
#[derive(Default)]
pub(super) struct Streams {
    futures: HashMap<(Pair, Step), Pair>,
    /// For each node, 0 or its place in `flows`, counted from 1. Nodes that are used together have near numbers, so
    /// this misses the cache less than a map.
    places: Vec<u32>,
    flows: Vec<Flow>,
}

impl Streams {
    pub fn peak_bytes(&self) -> u64 {
        fn bytes<K, V>(map: &HashMap<K, V>) -> usize {
            let is_nearly_full = map.len() > map.capacity() / 8 * 7;
            map.capacity() / 7 * 8 * (size_of::<(K, V)>() + 1) * if is_nearly_full { 3 } else { 1 }
        }
        (bytes(&self.futures) + size_of_val(&self.places[..]) + size_of_val(&self.flows[..])) as u64
    }

    fn known_flow(&self, node: Id) -> Option<Flow> {
        Some(self.flows[self.places.get(node as usize)?.checked_sub(1)? as usize])
    }

    fn note_flow(&mut self, node: Id, flow: Flow) {
        self.places.resize(self.places.len().max(node as usize + 1), 0);
        self.flows.push(flow);
        self.places[node as usize] = self.flows.len() as u32;
    }

    /// Follows a garbage collection.
    pub fn keep(&mut self, marks: &Marks) {
        let renumbered = |[one, other]: Pair| Some([marks.renumbered(one)?, marks.renumbered(other)?]);
        let (places, flows) = (std::mem::take(&mut self.places), std::mem::take(&mut self.flows));
        for (node, place) in (0..).zip(places).filter(|&(_, place)| place != 0) {
            if let Some(node) = marks.renumbered(node) {
                self.note_flow(node, flows[place as usize - 1]);
            }
        }
        let kept = |((pair, step), future)| Some(((renumbered(pair)?, step), renumbered(future)?));
        self.futures = std::mem::take(&mut self.futures).into_iter().filter_map(kept).collect();
    }
}

impl<C: Cells> Leap<'_, C> {
    fn flow(&mut self, node: Id, height: usize) -> Flow {
        if node == 0 {
            return Flow::EMPTY;
        }
        if let Some(known) = self.streams.known_flow(node) {
            return known;
        }
        let flow = if height == 1 {
            Some(self.flow_of_square(node))
        } else {
            deep(height, || self.flow_of_parts(node, height))
        };
        let flow = flow.unwrap_or(Flow::NONE);
        self.streams.note_flow(node, flow);
        flow
    }

    fn flow_of_square(&mut self, node: Id) -> Flow {
        let leaves = self.store.branch(node).children.map(|leaf| self.store.leaf(leaf).live());
        let [now, later] = [0, 4]
            .map(|generations| self.kernel.step_whole_square(self.sheet, leaves.each_ref(), generations));
        let moves_by = |(dx, dy): (i64, i64)| {
            let moved = |y: i64| now[(y - dy) as usize].rotate_left(dx.rem_euclid(64) as u32);
            (4..60).all(|y| (later[y as usize] ^ moved(y)) << 4 >> 8 == 0)
        };
        let ways = AXES.into_iter().chain(AXES.map(|(dx, dy)| (-dx, -dy)));
        let mut flow = Flow {
            directions: ways.rev().fold(0, |bits, way| bits << 1 | u8::from(moves_by(way))),
            lanes: [0; 4],
        };
        for (leaf, (left, top)) in
            leaves.iter().zip([(0, 0), (32, 0), (0, 32), (32, 32)]).filter(|_| flow.directions != 0)
        {
            for (x, y) in to_block(leaf).cells() {
                (0..4).for_each(|axis| flow.lanes[axis] |= 1 << lane(axis, (left + x, top + y)));
            }
        }
        flow
    }

    /// The nine overlapping parts leave out no seam.
    fn flow_of_parts(&mut self, node: Id, height: usize) -> Option<Flow> {
        let children = self.store.branch(node).children;
        let (mut whole, half) = (Flow::EMPTY, Block::SIDE << (height - 1).min(8));
        for (child, place) in children.into_iter().zip([(0, 0), (half, 0), (0, half), (half, half)]) {
            let part = self.flow(child, height - 1);
            whole.directions =
                Some(whole.directions & part.directions).filter(|&directions| directions != 0)?;
            (0..4).for_each(|axis| whole.lanes[axis] |= part.lanes[axis].rotate_left(lane(axis, place)));
        }
        for seam in self.store.join_all(&self.parts(&[children], SEAMS)) {
            whole.directions &= self.flow(seam, height - 1).directions;
        }
        Some(whole)
    }

    /// Whether a node has nothing in it but streams, which go both ways. It is a guess from some of its squares.
    pub fn has_opposed_streams(&mut self, node: Id, height: usize) -> bool {
        let (mut squares, mut seen) = (vec![node], 0);
        for _ in 1..height {
            squares = squares
                .iter()
                .flat_map(|&node| self.store.branch(node).children)
                .filter(|&child| child != 0)
                .collect();
            squares.sort_unstable();
            squares.dedup();
            squares = squares.iter().copied().step_by(squares.len().div_ceil(SAMPLED_SQUARES)).collect();
        }
        for square in squares {
            match self.flow_of_square(square).directions {
                0 => return false,
                one if one.is_power_of_two() => seen |= one,
                _ => {}
            }
        }
        seen & seen >> 4 != 0
    }
}

impl<C: Cells> Store<C> {
    /// The cells of two layers together.
    pub fn merge(&mut self, pair: Pair, height: usize, known: &mut HashMap<Pair, Id>) -> Id {
        match pair {
            [only, 0] | [0, only] => only,
            [one, other] if one & LEAF != 0 => {
                let mut both = *self.leaf(one);
                let words =
                    bytemuck::bytes_of_mut(&mut both).iter_mut().zip(bytemuck::bytes_of(self.leaf(other)));
                words.for_each(|(byte, other)| *byte |= other);
                self.add_leaf(&both)
            }
            _ if let Some(&merged) = known.get(&pair) => merged,
            _ => {
                let quarters =
                    pair.children(self).map(|pair| deep(height, || self.merge(pair, height - 1, known)));
                *known.entry(pair).or_insert(self.join(quarters))
            }
        }
    }
}

fn by_layer(quarters: &[[Pair; 4]], mut each: impl FnMut(&[[Id; 4]]) -> Vec<Id>) -> Vec<Pair> {
    let layers = |&[a, b, c, d]: &[Pair; 4]| [[a[0], b[0], c[0], d[0]], [a[1], b[1], c[1], d[1]]];
    each(quarters.iter().map(layers).collect::<Vec<_>>().as_flattened()).as_chunks().0.into()
}

impl<C: Cells> Layers<C> for Pair {
    const UNKNOWN: Self = [UNKNOWN; 2];

    #[inline(always)]
    fn prefetch(self, store: &Store<C>) {
        self.iter().for_each(|node| node.prefetch(store));
    }

    #[inline(always)]
    fn children(self, store: &Store<C>) -> [Self; 4] {
        let (first, second) = (self[0].children(store), self[1].children(store));
        [[first[0], second[0]], [first[1], second[1]], [first[2], second[2]], [first[3], second[3]]]
    }

    fn join(store: &mut Store<C>, children: &[[Self; 4]]) -> Vec<Self> {
        by_layer(children, |children| store.join_all(children))
    }

    fn middles_of_leaves(leap: &mut Leap<C>, quarters: &[[Self; 4]]) -> Vec<Self> {
        by_layer(quarters, |quarters| Id::middles_of_leaves(leap, quarters))
    }

    #[inline(always)]
    fn recall(self, leap: &Leap<C>, step: Step) -> Self {
        if self == [0; 2] { self } else { *leap.streams.futures.get(&(self, step)).unwrap_or(&[UNKNOWN; 2]) }
    }

    fn remember(self, leap: &mut Leap<C>, step: Step, future: Self) {
        leap.streams.futures.insert((self, step), future);
    }

    fn solve(leap: &mut Leap<C>, pairs: &[Self], height: usize, step: Step) -> Result<Vec<Self>, Halt> {
        // Layers that do not touch go to plain HashLife, and so do the smallest that do, merged into one.
        let (mut plain, mut touching, mut is_plain) =
            (Vec::new(), Vec::new(), Vec::with_capacity(pairs.len()));
        for &pair in pairs {
            let first = leap.flow(pair[0], height);
            let is_apart = first.directions != 0 && first.never_touches(leap.flow(pair[1], height));
            match (is_apart, height) {
                (true, _) => plain.push(pair),
                (false, 1) => plain.push([leap.store.merge(pair, 1, &mut HashMap::default()), 0]),
                (false, _) => touching.push(pair),
            }
            is_plain.push(is_apart || height == 1);
        }
        let apart = leap.futures(plain.as_flattened(), height, step)?;
        let together =
            if touching.is_empty() { Ok(Vec::new()) } else { leap.cut_up(&touching, height, step) };
        let mut together = together.inspect_err(|_| leap.hold(plain.as_flattened(), step))?.into_iter();

        // This is where something that has begun to fly backwards changes layers.
        let mut apart = plain.iter().zip(apart.as_chunks().0).map(|(pair, &[first, second])| {
            if pair[1] == 0 && leap.flow(pair[0], height).is_backwards() {
                [0, first]
            } else {
                [first, second]
            }
        });
        Ok(is_plain
            .into_iter()
            .filter_map(|is_plain| if is_plain { apart.next() } else { together.next() })
            .collect())
    }
}
