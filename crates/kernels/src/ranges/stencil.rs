//! Turns a neighbourhood of any shape into running sums and a few reads of them.
//!
//! If the cells are summed along some direction, a neighbourhood need only be read where its weights change along
//! that direction. For a square that leaves two edges, and a second direction leaves four corners. The directions are
//! found by trying them, so one kernel serves diamonds, hexagons, stars and bell curves alike.

use itertools::Itertools;

/// A step from one cell to a later one, as (dx, dy).
pub(super) type Direction = (i64, i64);
/// (dy, dx) and a weight. A list of them is in reading order.
pub(super) type Tap = ((i16, i16), i32);

const DIRECTIONS: [Direction; 6] = [(0, 1), (1, 1), (-1, 1), (0, 2), (1, 0), (2, 0)];
pub(super) const MOST_SUMS: usize = 4;

/// A count is the sum of the taps, once the cells have been summed along each of the directions.
#[derive(Clone)]
pub(super) struct Stencil {
    pub directions: Vec<Direction>,
    pub taps: Vec<Tap>,
}

impl Stencil {
    /// The cheapest for these rows of weights, around their middle.
    pub fn best<'a>(rows: impl Iterator<Item = &'a [i16]>, range: i64) -> Self {
        let mut best = Self::along(rows, range, &[]);
        let mut pending = vec![(best.clone(), 0)];
        while let Some((stencil, first)) = pending.pop() {
            for (number, &direction) in DIRECTIONS.iter().enumerate().skip(first) {
                let summed = stencil.summed(direction);
                if summed.cost() < best.cost() {
                    best = summed.clone();
                }
                // A star's lines get worse before they get better, but an area never does.
                let is_promising = summed.taps.len() <= (stencil.taps.len() * 9 / 8).max(24 * range as usize);
                if is_promising && summed.directions.len() < MOST_SUMS {
                    pending.push((summed, number));
                }
            }
        }
        best
    }

    pub fn along<'a>(rows: impl Iterator<Item = &'a [i16]>, range: i64, directions: &[Direction]) -> Self {
        let first = -range as i16;
        let taps = (first..)
            .zip(rows)
            .flat_map(|(dy, row)| (first..).zip(row).map(move |(dx, &weight)| ((dy, dx), weight.into())));
        let plain = Self { directions: Vec::new(), taps: taps.filter(|tap| tap.1 != 0).collect() };
        directions.iter().fold(plain, |stencil, &direction| stencil.summed(direction))
    }

    /// In reads of a vector. A sum along a row takes several passes.
    fn cost(&self) -> usize {
        self.taps.len()
            + self.directions.iter().map(|direction| if direction.1 == 0 { 20 } else { 3 }).sum::<usize>()
    }

    /// A cell is its running sum less the one before it.
    fn summed(&self, (dx, dy): Direction) -> Self {
        let before = self.taps.iter().map(|&((y, x), weight)| ((y - dy as i16, x - dx as i16), -weight));
        let merged = self.taps.iter().copied().merge_join_by(before, |one, other| one.0.cmp(&other.0));
        let taps =
            merged.map(|taps| taps.reduce(|one, other| (one.0, one.1 + other.1))).filter(|tap| tap.1 != 0);
        Self { directions: [&self.directions[..], &[(dx, dy)]].concat(), taps: taps.collect() }
    }
}
