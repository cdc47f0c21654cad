//! What `auto` asks of HashLife. Each answer comes from a few samples, so it costs the same for any pattern.

use std::ops::ControlFlow;

use lifeloom_core::{Block, Edges, Quadtree, Rect};
use lifeloom_kernels::{Fence, Sheet};

use super::HashLife;
use super::cells::Cells;
use super::store::{Id, LEAF};

const SAMPLES: usize = 128;
/// Of the nodes that are searched for streams.
const MOST_HEIGHT: usize = 18;

impl<C: Cells> HashLife<C> {
    /// The occupied leaves and the restless ones.
    ///
    /// This is Knuth's estimate: a random way down stands for as many leaves as there were ways to choose from.
    pub(super) fn sample_leaves(&self) -> (f64, f64) {
        let (mut random, fence) =
            (fastrand::Rng::with_seed(0), Fence { inside: Rect::EVERYWHERE, edges: Edges::Dead });
        let (mut occupied, mut restless) = (0.0, 0.0);
        let (mut sheet, mut planes) = (Sheet::default(), vec![Block::EMPTY; self.kernel.planes()]);
        for _ in (0..SAMPLES).filter(|_| self.tree.root != 0) {
            let (mut node, mut weight) = (self.tree.root, 1.0);
            for height in (1..=self.tree.height).rev() {
                // Choosing by population keeps a few stray gliders from drawing most of the samples.
                let children = self.tree.store.branch(node).children;
                let shares = children.map(|child| match (child, height) {
                    (0, _) => 0.0,
                    (_, 1) => 1.0,
                    _ => f64::from(self.tree.store.branch(child).population),
                });
                let total: f64 = shares.iter().sum();
                let (drawn, mut below) = (random.f64() * total, 0.0);
                let passes = |share: &f64| {
                    below += share;
                    below > drawn
                };
                let chosen = shares.iter().position(passes).expect("it has cells");
                (node, weight) = (children[chosen], weight * total / shares[chosen]);
            }
            occupied += weight;
            self.tree.store.read_block(node, &mut planes);
            let is_restless = self.kernel.is_restless(&mut sheet, &planes, fence, self.generation.bit(0));
            restless += if is_restless { weight } else { 0.0 };
        }
        (occupied / SAMPLES as f64, restless / SAMPLES as f64)
    }

    /// The share of the newest nodes, of 128 cells a side or more, that only hold streams going both ways.
    pub(super) fn sample_streams(&mut self) -> f64 {
        let count = self.tree.store.branches.items.len() as Id;
        let mut random = fastrand::Rng::with_seed(0);
        let newest =
            std::iter::repeat_with(|| random.u32(count - count.div_ceil(4)..count)).take(8 * SAMPLES);
        let height_of = |node: Id| {
            let down = |&node: &Id| {
                (node & LEAF == 0 && node != 0).then(|| self.tree.children(1, node).into_iter().max())?
            };
            std::iter::successors(Some(node), down).take(MOST_HEIGHT + 2).count() - 1
        };
        let nodes =
            newest.map(|node| (node, height_of(node))).filter(|node| (2..=MOST_HEIGHT).contains(&node.1));
        let (nodes, mut go_on) = (nodes.take(SAMPLES).collect::<Vec<_>>(), || ControlFlow::Continue(()));
        let mut leap = self.begin(&[], &mut go_on);
        nodes.iter().filter(|&&(node, height)| leap.has_opposed_streams(node, height)).count() as f64
            / SAMPLES as f64
    }
}
