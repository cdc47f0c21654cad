//! The definition of Life, in one page. Every engine is tested against it.
//!
//! It is written under the constraints of a code retreat, and a test holds it to them:
//!
//! - the world is a sparse set of live coordinates, and there is no type for a cell;
//! - there are no conditions and no loops: a cell's fate is looked up in the rule;
//! - no function body is longer than three lines.

use std::collections::HashSet;

use lifeloom_core::{Topology, Totalistic};

/// The (x, y) of every live cell. All others are dead.
pub type Live = HashSet<(i64, i64)>;

#[rustfmt::skip]
const AROUND: [(i64, i64); 8] = [
    (-1, -1), (0, -1), (1, -1),
    (-1,  0),          (1,  0),
    (-1,  1), (0,  1), (1,  1),
];

/// The generation after `live`.
pub fn next_generation(live: &Live, rule: &Totalistic, board: Topology) -> Live {
    let fate = |at| rule.fate(live_neighbours(at, live, board));
    let lives = |at: &(i64, i64)| fate(*at).lives(live.contains(at));
    candidates(live, board).into_iter().filter(lives).collect()
}

/// Only a live cell or a neighbour of one can be live next. The live cells have to be named as well,
/// because in some rules a cell survives all alone.
fn candidates(live: &Live, board: Topology) -> Live {
    let nearby = live.iter().flat_map(|&at| neighbours(at, board));
    nearby.chain(live.iter().copied()).collect()
}

fn live_neighbours(at: (i64, i64), live: &Live, board: Topology) -> usize {
    neighbours(at, board).filter(|at| live.contains(at)).count()
}

/// The board says where each step leads: round a torus, or nowhere at a dead edge.
fn neighbours((x, y): (i64, i64), board: Topology) -> impl Iterator<Item = (i64, i64)> {
    let step = move |(dx, dy)| board.locate((x + dx, y + dy));
    AROUND.into_iter().filter_map(step)
}
