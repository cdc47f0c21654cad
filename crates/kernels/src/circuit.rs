//! From a count of neighbours to the next state.

use fearless_simd::prelude::*;
use lifeloom_core::Totalistic;

use crate::gates::{Count, Row, gate};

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

/// Any table, as a polynomial over XOR and AND in the binary digits of the count.
///
/// The gates are the same for every rule. Only the coefficients differ, and each is one of the four fates:
/// never, the cell, its opposite, or always. So a coefficient is looked up, not computed.
#[derive(Clone)]
pub(crate) struct Table {
    /// Indexed by the digits that each one multiplies. Bit 0 adds 1, and bit 1 adds the cell.
    coefficients: [u8; 10],
}

impl Table {
    pub fn new(fates: &Totalistic) -> Self {
        let mut coefficients: [u8; 10] = std::array::from_fn(|square| {
            let birth = square <= 8 && fates.fate(square).lives(false);
            let survival = square >= 1 && fates.fate(square - 1).lives(true);
            u8::from(birth) | u8::from(birth != survival) << 1
        });
        // The Möbius transform takes a truth table to its polynomial.
        for digit in [1, 2, 4, 8] {
            for index in (0..coefficients.len()).filter(|index| index & digit != 0) {
                coefficients[index] ^= coefficients[index ^ digit];
            }
        }
        Self { coefficients }
    }
}

impl Circuit for Table {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(&self, cells: V, count: Count<V>) -> V {
        let never = V::from_bytes(V::ByteVector::splat(cells.token(), 0));
        let fates = [never, !never, cells, !cells];
        let term = |index: usize| fates[usize::from(self.coefficients[index] % 4)];

        let ones = count.ones;
        let twos = count.carry ^ count.twos;
        let fours = multiply_add(count.fours, count.carry, count.twos);
        let eights = count.fours & !fours;
        // Empty space stays empty, so there is no term 0.
        let below_four = multiply_add(ones & term(1), twos, multiply_add(term(2), ones, term(3)));
        let from_four =
            multiply_add(multiply_add(term(4), ones, term(5)), twos, multiply_add(term(6), ones, term(7)));
        let from_eight = multiply_add(term(8), ones, term(9));
        multiply_add(multiply_add(below_four, fours, from_four), eights, from_eight)
    }
}

#[inline(always)]
fn multiply_add<S: Simd, V: SimdInt<S>>(sum: V, a: V, b: V) -> V {
    gate!(s = sum, a = a, b = b => s ^ (a & b))
}
