//! Visits a pattern in reading order, at a cost that does not depend on the gaps in it.

use super::{NodeId, Pattern};
use crate::{Block, Point};

/// Live cells in one state, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The column of the first cell.
    pub x: i64,
    /// The row.
    pub y: i64,
    /// The number of cells.
    pub length: i64,
    /// Their state, never 0.
    pub state: u8,
}

/// The occupied nodes of one level that start on the row `y`, each with its x, from left to right.
struct Band {
    y: i64,
    nodes: Vec<(i64, NodeId)>,
}

impl Pattern {
    /// Each square that has a live cell, as its offset from [`Self::origin`] and its planes, in reading order.
    pub fn blocks(&self) -> impl Iterator<Item = (i64, i64, &[Block])> {
        self.bands().flat_map(move |Band { y, nodes }| {
            nodes.into_iter().map(move |(x, id)| (x, y, self.tree.leaf(id)))
        })
    }

    /// The x, y and state of each live cell, square by square, unless they are too far from (0, 0) for 64 bits.
    pub fn states(&self) -> Option<impl Iterator<Item = (i64, i64, u8)>> {
        let (dx, dy) = self.origin.offset_from(&Point::default()).filter(|_| self.is_walkable())?;
        Some(self.blocks().flat_map(move |(left, top, planes)| {
            let cell = move |(x, y)| (left + dx + x, top + dy + y, Block::state_at(planes, x, y));
            Block::union(planes).cells().map(cell)
        }))
    }

    /// Calls `visit` with each longest run, as offsets from [`Self::origin`], in reading order.
    pub fn for_each_run<E>(&self, mut visit: impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        for Band { y: top, nodes } in self.bands() {
            for (row, y) in (0..32).zip(top..) {
                let mut growing = Run { x: 0, y, length: 0, state: 0 };
                for &(left, id) in &nodes {
                    for (x, length, state) in runs_in_row(self.tree.leaf(id), row) {
                        if left + x == growing.x + growing.length && state == growing.state {
                            growing.length += length;
                        } else {
                            let done = std::mem::replace(&mut growing, Run { x: left + x, y, length, state });
                            if done.length > 0 {
                                visit(done)?;
                            }
                        }
                    }
                }
                if growing.length > 0 {
                    visit(growing)?;
                }
            }
        }
        Ok(())
    }

    /// The bands of leaves, from the top down.
    fn bands(&self) -> impl Iterator<Item = Band> {
        let tree = &self.tree;
        let root = Band { y: 0, nodes: if self.is_empty() { vec![] } else { vec![(0, tree.root)] } };
        let mut pending = vec![(tree.levels.len(), root)];
        std::iter::from_fn(move || {
            loop {
                let (height, band) = pending.pop()?;
                let Some(below) = height.checked_sub(1) else { return Some(band) };
                let half = Block::SIDE << below;
                for (first, y) in [(2, band.y + half), (0, band.y)] {
                    let children = band.nodes.iter().flat_map(|&(x, id)| {
                        let branch = tree.levels[below][id as usize];
                        [(x, branch[first]), (x + half, branch[first + 1])]
                    });
                    let nodes: Vec<_> = children.filter(|child| child.1 != 0).collect();
                    if !nodes.is_empty() {
                        pending.push((below, Band { y, nodes }));
                    }
                }
            }
        })
    }
}

/// The (x, length, state) of the runs in one row of a leaf.
#[inline]
fn runs_in_row(planes: &[Block], row: usize) -> impl Iterator<Item = (i64, i64, u8)> {
    let words = || planes.iter().map(move |plane| u64::from(plane.0[row]));
    let live = words().fold(0, |live, word| live | word);
    let changes = words().fold(0, |changes, word| changes | (word ^ (word << 1)));
    let (mut starts, mut ends) = (changes & live, changes & (live << 1));
    std::iter::from_fn(move || {
        let start = (starts != 0).then(|| starts.trailing_zeros())?;
        let length = ends.trailing_zeros() - start;
        (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
        Some((start.into(), length.into(), Block::state_at(planes, start.into(), row as i64)))
    })
}
