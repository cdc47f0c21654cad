//! Larger than Life: a cell adds up the live cells in a wide neighbourhood, each with the weight of its place.

mod notation;

use std::ops::RangeInclusive;

pub(super) use notation::is_meant;

use super::{Background, Lattice};

/// A neighbourhood that a letter stands for.
struct Outline {
    letter: char,
    name: &'static str,
    lattice: Lattice,
    /// Whether it has the cell at (dx, dy), for a range r.
    has: fn(i64, i64, i64) -> bool,
}

const fn outline(
    letter: char,
    name: &'static str,
    lattice: Lattice,
    has: fn(i64, i64, i64) -> bool,
) -> Outline {
    Outline { letter, name, lattice, has }
}

#[rustfmt::skip]
const OUTLINES: [Outline; 14] = [
    outline('M', "Moore",                Lattice::Square,     |_, _, _| true),
    outline('N', "von Neumann",          Lattice::Square,     |x, y, r| x.abs() + y.abs() <= r),
    outline('C', "circular",             Lattice::Square,     |x, y, r| x * x + y * y <= r * r + r),
    outline('2', "Euclidean",            Lattice::Square,     |x, y, r| x * x + y * y <= r * r),
    outline('B', "checkerboard",         Lattice::Square,     |x, y, _| (x + y) % 2 != 0),
    outline('D', "aligned checkerboard", Lattice::Square,     |x, y, _| (x + y) % 2 == 0),
    outline('+', "cross",                Lattice::Square,     |x, y, _| x == 0 || y == 0),
    outline('X', "saltire",              Lattice::Square,     |x, y, _| x.abs() == y.abs()),
    outline('*', "star",                 Lattice::Square,     |x, y, _| x == 0 || y == 0 || x.abs() == y.abs()),
    outline('#', "hash",                 Lattice::Square,     |x, y, _| x.abs() == 1 || y.abs() == 1),
    outline('H', "hexagonal",            Lattice::Hexagonal,  |x, y, r| (x - y).abs() <= r),
    outline('A', "asterisk",             Lattice::Hexagonal,  |x, y, _| x == 0 || y == 0 || x == y),
    outline('3', "tripod",               Lattice::Hexagonal,  |x, y, _| (x * y == 0 && x + y < 0) || (x == y && x > 0)),
    // A row of triangles has twice as many cells, so this reaches twice as far across as its rule says.
    outline('L', "triangular",           Lattice::Triangular, |x, y, r| 2 * y.abs() <= r && x.abs() + y.abs() <= r + i64::from(y < 0)),
];

/// The counts with which a cell is born or survives, in order and with gaps between them.
pub type Counts = Vec<RangeInclusive<i64>>;

/// A rule of the family.
#[derive(Clone, Debug)]
pub struct Larger {
    range: i64,
    states: u16,
    /// For birth and for survival. A live cell adds itself only with the weight of the middle.
    counts: [Counts; 2],
    /// Of each place, in reading order.
    weights: Vec<i16>,
    /// Their sum.
    total: i64,
    /// What a cell in each state counts for.
    worth: Vec<u8>,
    lattice: Lattice,
    neighbourhood: &'static str,
    /// In the notation that it was given in, which older programs may need.
    spelling: String,
    /// In the notation that has one spelling for each rule.
    hrot: String,
}

impl Larger {
    /// How many columns and rows away a cell can see.
    pub fn range(&self) -> i64 {
        self.range
    }

    /// The number of states. Those above 1 are dying, as in Generations.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// The shape of its cells.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// What its neighbourhood is called.
    pub fn neighbourhood(&self) -> &'static str {
        self.neighbourhood
    }

    /// The rule in HROT notation.
    pub fn hrot(&self) -> &str {
        &self.hrot
    }

    /// The weight of each place, row by row. Triangles where x + y is odd take the rows from the bottom up.
    pub fn weights(&self) -> impl DoubleEndedIterator<Item = &[i16]> + ExactSizeIterator {
        self.weights.chunks_exact(2 * self.range as usize + 1)
    }

    /// The sum of the weights.
    pub fn total(&self) -> i64 {
        self.total
    }

    /// What a cell in each state counts for, before the weight of its place.
    pub fn worth(&self) -> &[u8] {
        &self.worth
    }

    /// The counts with which a cell survives (`true`) or is born (`false`).
    pub fn counts(&self, was_live: bool) -> &[RangeInclusive<i64>] {
        &self.counts[usize::from(was_live)]
    }

    /// Every count lies within this.
    pub fn possible_counts(&self) -> RangeInclusive<i64> {
        let most = i64::from(self.worth.iter().copied().max().unwrap_or(0));
        let positive: i64 = self.weights.iter().map(|&weight| i64::from(weight.max(0))).sum();
        (self.total - positive) * most..=positive * most
    }

    /// The count of a cell that has `seen` around it, and whose x + y is odd or even.
    pub fn count(&self, is_odd: bool, seen: &dyn Fn(i64, i64) -> u8) -> i64 {
        let down = if is_odd && self.lattice == Lattice::Triangular { -1 } else { 1 };
        let places = (-self.range..)
            .zip(self.weights())
            .flat_map(|(dy, row)| (-self.range..).zip(row).map(move |(dx, &weight)| (dx, dy, weight)));
        places
            .map(|(dx, dy, weight)| {
                i64::from(weight) * i64::from(self.worth[usize::from(seen(dx, down * dy))])
            })
            .sum()
    }

    /// Whether a cell with this count is live next.
    pub fn lives(&self, was_live: bool, count: i64) -> bool {
        self.counts(was_live).iter().any(|counts| counts.contains(&count))
    }

    pub(super) fn background(&self) -> Background {
        let all_in = |state: usize| self.total * i64::from(self.worth[state]);
        Background::of(self.lives(false, all_in(0)), self.lives(true, all_in(1)))
    }

    pub(super) fn is_isotropic(&self) -> bool {
        let side = self.weights().len();
        let weight = |x: usize, y: usize| self.weights[y * side + x];
        let is_symmetric = |(x, y)| weight(x, y) == weight(y, x) && weight(x, y) == weight(side - 1 - x, y);
        self.lattice != Lattice::Triangular
            && (0..side * side).map(|at| (at % side, at / side)).all(is_symmetric)
    }
}

impl PartialEq for Larger {
    fn eq(&self, other: &Self) -> bool {
        self.hrot == other.hrot
    }
}

impl Eq for Larger {}
