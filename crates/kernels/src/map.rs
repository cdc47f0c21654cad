//! Any rule of two states, by looking it up.
//!
//! A rule that depends on where the neighbours lie would take some 60 gates, and since those are not known when
//! compiling, each would go through memory. Byte shuffles are several times quicker, and the same for every rule.
//! For one bit of every byte at a time, the three cells of two rows pick a byte of the table, and the three cells of
//! the third row pick a bit of that.

use fearless_simd::prelude::*;
use lifeloom_core::Binary;

use crate::circuit::Circuit;
use crate::gates::{Row, from_bytes, select};

/// 64 bytes, in the two forms that shuffles want.
#[derive(Clone)]
struct Shuffle {
    whole: [u8; 64],
    /// Each 16, four times over.
    quarters: [[u8; 64]; 4],
}

impl Shuffle {
    fn new(byte: impl Fn(usize) -> u8) -> Self {
        let whole = std::array::from_fn(byte);
        Self {
            whole,
            quarters: [0, 16, 32, 48].map(|first| std::array::from_fn(|index| whole[first + index % 16])),
        }
    }

    /// The byte for the low six bits of each byte of `index`.
    #[inline(always)]
    fn look_up<S: Simd, V: SimdInt<S>>(&self, index: V) -> V {
        let simd = index.token();
        if shuffles_whole_vectors(simd) {
            return from_bytes::<S, V>(simd, &self.whole).swizzle_dyn(index.to_bytes());
        }
        let within = (index & bytes::<S, V>(simd, 15)).to_bytes();
        let quarter = |quarter: usize| {
            from_bytes::<S, V>(simd, &self.quarters[quarter]).swizzle_dyn_within_blocks(within)
        };
        let (fifth, sixth) = (index & bytes::<S, V>(simd, 16), index & bytes::<S, V>(simd, 32));
        unless_zero(
            sixth,
            unless_zero(fifth, quarter(3), quarter(2)),
            unless_zero(fifth, quarter(1), quarter(0)),
        )
    }
}

#[inline(always)]
#[allow(unused_variables, reason = "only x86-64 has the instruction")]
fn shuffles_whole_vectors<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx512().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[inline(always)]
fn bytes<S: Simd, V: SimdInt<S>>(simd: S, byte: u8) -> V {
    V::from_bytes(V::ByteVector::splat(simd, byte))
}

/// Byte by byte, `some` unless `test` is 0.
#[inline(always)]
fn unless_zero<S: Simd, V: SimdInt<S>>(test: V, some: V, otherwise: V) -> V {
    let is_zero = test.to_bytes().simd_eq(V::ByteVector::splat(test.token(), 0));
    V::from_bytes(is_zero.select(otherwise.to_bytes(), some.to_bytes()))
}

#[derive(Clone)]
pub(crate) struct Map {
    /// For the upper and the lower of two rows, by the cells of both, with a bit for each way the third row can be.
    outcomes: [Shuffle; 2],
    /// The bit for each way.
    bits: Shuffle,
}

impl Map {
    pub fn new(rule: &Binary) -> Self {
        let outcomes = |rows: fn(usize, usize, usize) -> [usize; 3]| {
            let lives = |both: usize, third| {
                let rows = rows(both % 8, both / 8, third);
                rule.lives(Binary::square(|dx, dy| rows[(dy + 1) as usize] >> (dx + 1) & 1 == 1))
            };
            Shuffle::new(|both| (0..8).map(|third| u8::from(lives(both, third)) << third).sum())
        };
        Self {
            outcomes: [
                outcomes(|upper, lower, above| [above, upper, lower]),
                outcomes(|upper, lower, below| [upper, lower, below]),
            ],
            bits: Shuffle::new(|third| 1 << (third % 8)),
        }
    }

    /// Sets one bit of each byte of `next`. In these `rows`, the three cells around it start at the bit `first`.
    #[inline(always)]
    fn decide<S: Simd, V: SimdInt<S>>(
        &self,
        next: &mut [V; 2],
        bit: u32,
        [above, upper, lower, below]: [V; 4],
        first: u32,
    ) {
        let simd = above.token();
        let lower = if first < 3 { lower << (3 - first) } else { lower >> (first - 3) };
        let both = select(bytes(simd, 7), upper >> first, lower);
        for (row, third) in [above >> first, below >> first].into_iter().enumerate() {
            let wanted = match shuffles_whole_vectors(simd) {
                true => self.bits.look_up(third),
                false => from_bytes::<S, V>(simd, &self.bits.whole)
                    .swizzle_dyn_within_blocks((third & bytes::<S, V>(simd, 7)).to_bytes()),
            };
            next[row] = unless_zero(
                self.outcomes[row].look_up(both) & wanted,
                next[row] | bytes::<S, V>(simd, 1 << bit),
                next[row],
            );
        }
    }
}

impl Circuit for Map {
    #[inline(always)]
    fn step<S: Simd, V: SimdInt<S>>(&self, [above, upper, lower, below]: [Row<V>; 4]) -> [V; 2] {
        let mut next = [bytes(above.cells.token(), 0); 2];
        for bit in 0..6 {
            self.decide(&mut next, bit, [above.west, upper.west, lower.west, below.west], bit);
        }
        // The last two cells of a byte would reach into the next one.
        for bit in 6..8 {
            self.decide(&mut next, bit, [above.east, upper.east, lower.east, below.east], bit - 2);
        }
        next
    }
}
