//! From a count of neighbours to the next state.

use fearless_simd::prelude::*;
use lifeloom_core::{Binary, Totalistic};

use crate::gates::{Count, Row, gate};
use crate::map::Map;

/// A rule of two states, over vectors of cells.
pub(crate) trait Circuit {
    /// The next state of the two middle rows of four.
    fn step<S: Simd, V: SimdInt<S>>(&self, rows: [Row<V>; 4]) -> [V; 2];
}

/// A rule's table of fates, as gates.
trait Fates {
    /// The next state of `cells`, whose 3 × 3 squares hold `count` live cells.
    fn next<S: Simd, V: SimdInt<S>>(&self, cells: V, count: Count<V>) -> V;
}

impl<F: Fates> Circuit for F {
    #[inline(always)]
    fn step<S: Simd, V: SimdInt<S>>(&self, [above, upper, lower, below]: [Row<V>; 4]) -> [V; 2] {
        [
            self.next(upper.cells, Count::of([upper, lower], above)),
            self.next(lower.cells, Count::of([upper, lower], below)),
        ]
    }
}

/// The quickest circuit for a rule, for the even generations and for the odd ones.
pub(crate) enum AnyCircuit {
    Conway([Conway; 2]),
    Table([Table; 2]),
    Map(Box<[Map; 2]>),
}

impl AnyCircuit {
    pub fn new(rule: &Binary) -> Self {
        let phases = [false, true].map(|is_odd| rule.against_background(is_odd));
        match phases.each_ref().map(Binary::totalistic) {
            [Some(even), Some(odd)] => Self::totalistic([&even, &odd]),
            _ => Self::Map(phases.each_ref().map(Map::new).into()),
        }
    }

    pub fn totalistic(phases: [&Totalistic; 2]) -> Self {
        if phases == [&Totalistic::LIFE; 2] {
            Self::Conway([Conway, Conway])
        } else {
            Self::Table(phases.map(Table::new))
        }
    }

    /// The instructions for one vector of cells.
    pub fn gates(&self, has_ternary_logic: bool) -> f64 {
        let (with, without) = match self {
            Self::Conway(_) => (11.0, 27.0),
            Self::Table(_) => (24.0, 44.0),
            Self::Map(_) => (60.0, 150.0),
        };
        if has_ternary_logic { with } else { without }
    }
}

/// Runs `$body` compiled for an instruction set and for the two phases of a circuit.
macro_rules! specialise {
    ($instructions:expr, $circuit:expr, |$simd:ident, $phases:ident| $body:expr) => {
        match $circuit {
            AnyCircuit::Conway($phases) => fearless_simd::dispatch!($instructions.level(), $simd => $body),
            AnyCircuit::Table($phases) => fearless_simd::dispatch!($instructions.level(), $simd => $body),
            AnyCircuit::Map($phases) => fearless_simd::dispatch!($instructions.level(), $simd => $body),
        }
    };
}
pub(crate) use specialise;

/// Leaves every cell as it is.
pub(crate) struct Still;

impl Fates for Still {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(&self, cells: V, _: Count<V>) -> V {
        cells
    }
}

/// Conway's table in three gates: a square of 3, or a square of 4 around a live cell.
///
/// A search of all circuits of three gates found none with fewer two-input gates inside than these eight.
pub(crate) struct Conway;

impl Fates for Conway {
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
    fn new(fates: &Totalistic) -> Self {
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

impl Fates for Table {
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
