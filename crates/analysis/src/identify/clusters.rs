//! Groups of cells that are near enough to affect each other.

use foldhash::HashSet;
use lifeloom_core::{Rect, Shape, Topology};

/// Two cells affect each other's future only through a common neighbour.
const REACH: i64 = 2;

/// The cells of `shape`, grouped by the connected parts of `envelope`, which includes them.
///
/// A group that crosses the seam of a torus is laid out whole, so it may stick out past the edge.
pub(super) fn clusters(shape: &Shape, mut envelope: HashSet<(i64, i64)>, board: Topology) -> Vec<Shape> {
    let mut clusters = Vec::new();
    for seed in shape.iter() {
        if !envelope.remove(&seed) {
            continue;
        }
        let (mut cells, mut pending) = (Vec::new(), vec![(seed, seed)]);
        while let Some(((x, y), on_board)) = pending.pop() {
            if shape.contains(on_board) {
                cells.push((x, y));
            }
            let nearby = Rect::new(x, y, 1, 1).grown(REACH).squares(1);
            pending.extend(
                nearby
                    .filter_map(|near| Some((near, board.locate(near)?)))
                    .filter(|(_, cell)| envelope.remove(cell)),
            );
        }
        clusters.push(cells.into_iter().collect());
    }
    clusters
}

/// The cells of one generation on the plane, grouped.
pub(super) fn islands(shape: &Shape) -> Vec<Shape> {
    clusters(shape, shape.iter().collect(), Topology::INFINITE)
}
