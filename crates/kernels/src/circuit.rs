//! From a count of neighbours to the next state.

use fearless_simd::prelude::*;
use lifeloom_core::Totalistic;

use crate::gates::{Count, Row, from_bytes, gate};

/// A rule's table of fates, as gates.
pub(crate) trait Circuit {
    /// The next state of `cells`, whose 3 × 3 squares hold `count` live cells.
    fn next<S: Simd, V: SimdInt<S>>(&self, cells: V, count: Count<V>) -> V;

    /// The next state of the two middle rows of four.
    #[inline(always)]
    fn step<S: Simd, V: SimdInt<S>>(&self, [above, upper, lower, below]: [Row<V>; 4]) -> [V; 2] {
        [
            self.next(upper.cells, Count::of([upper, lower], above)),
            self.next(lower.cells, Count::of([upper, lower], below)),
        ]
    }
}

/// Conway's table in three gates: a square of 3, or a square of 4 around a live cell.
///
/// A search of all circuits of three gates found none with fewer two-input gates inside than these eight.
pub(crate) struct Conway;

impl Circuit for Conway {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(&self, cells: V, Count { ones, carry, twos, fours }: Count<V>) -> V {
        // Set for a square of 2, 3, 6, 7, 8 or 9.
        let odd_pairs = gate!(c = carry, t = twos, f = fours => c ^ (t & !(f & c)));
        // Set for 3, 7 and 9, and for a live cell with 4.
        let likely = gate!(o = ones, a = cells, p = odd_pairs => (p | a) & !(p ^ o));
        gate!(l = likely, o = ones, f = fours => l & !(o & f))
    }
}

/// A coefficient, spread over a whole vector so that a gate can take it straight from memory.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Coefficient([u8; 64]);

/// Any table, as a polynomial over XOR and AND in the cell's state and the binary digits of the count.
///
/// The gates are the same for every rule, and only the coefficients differ.
#[derive(Clone)]
pub(crate) struct Table {
    /// Indexed by the product that each one multiplies: bit 0 is the cell, and bits 1 to 4 are the count's.
    coefficients: [Coefficient; 20],
}

impl Table {
    pub fn new(fates: &Totalistic) -> Self {
        let mut terms: [bool; 20] = std::array::from_fn(|index| {
            let (square, live) = (index / 2, index % 2);
            square.checked_sub(live).is_some_and(|around| around <= 8 && fates.fate(around).lives(live == 1))
        });
        // The Möbius transform takes a truth table to its polynomial.
        for bit in [1, 2, 4, 8, 16] {
            for index in (0..terms.len()).filter(|index| index & bit != 0) {
                terms[index] ^= terms[index ^ bit];
            }
        }
        // A square of 9 always has a live middle, so one term can stand for the last two.
        terms[18] ^= std::mem::take(&mut terms[19]);
        Self { coefficients: terms.map(|term| Coefficient([if term { u8::MAX } else { 0 }; 64])) }
    }

    /// The terms `first` and `first + 1`, which differ by a factor of the cell.
    #[inline(always)]
    fn by_cell<S: Simd, V: SimdInt<S>>(&self, first: usize, cells: V) -> V {
        multiply_add(self.coefficient(first, cells), cells, self.coefficient(first + 1, cells))
    }

    /// The four terms from `first`, which differ by factors of the cell and the count's lowest digit.
    #[inline(always)]
    fn by_ones<S: Simd, V: SimdInt<S>>(&self, first: usize, cells: V, ones: V) -> V {
        multiply_add(self.by_cell(first, cells), ones, self.by_cell(first + 2, cells))
    }

    #[inline(always)]
    fn coefficient<S: Simd, V: SimdInt<S>>(&self, index: usize, like: V) -> V {
        from_bytes(like.token(), &self.coefficients[index].0)
    }
}

impl Circuit for Table {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(&self, cells: V, count: Count<V>) -> V {
        let ones = count.ones;
        let twos = count.carry ^ count.twos;
        let fours = multiply_add(count.fours, count.carry, count.twos);
        let eights = count.fours & !fours;
        // Empty space stays empty, so terms 0 and 1 are 0.
        let below_two = ones & self.by_cell(2, cells);
        let below_four = multiply_add(below_two, twos, self.by_ones(4, cells, ones));
        let from_four = multiply_add(self.by_ones(8, cells, ones), twos, self.by_ones(12, cells, ones));
        let from_eight = multiply_add(self.by_cell(16, cells), ones, self.coefficient(18, cells));
        multiply_add(multiply_add(below_four, fours, from_four), eights, from_eight)
    }
}

#[inline(always)]
fn multiply_add<S: Simd, V: SimdInt<S>>(sum: V, a: V, b: V) -> V {
    gate!(s = sum, a = a, b = b => s ^ (a & b))
}
