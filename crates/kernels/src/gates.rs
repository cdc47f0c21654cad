//! Logic gates over vectors of cells, and the adder network that counts neighbours with them.

use fearless_simd::prelude::*;

/// A gate with three inputs, written as a plain expression.
///
/// AVX-512 runs any such gate as one instruction, given its truth table. The compiler finds only some of
/// those by itself, so the table is worked out here, by running the expression on all eight inputs at once.
macro_rules! gate {
    ($a:ident = $x:expr, $b:ident = $y:expr, $c:ident = $z:expr => $expression:expr) => {{
        const TABLE: i32 = {
            let ($a, $b, $c) = (0xF0u8, 0xCCu8, 0xAAu8);
            $expression as i32
        };
        let ($a, $b, $c) = ($x, $y, $z);
        match $crate::gates::ternary_logic::<TABLE, _, _>($a, $b, $c) {
            Some(result) => result,
            None => $expression,
        }
    }};
}
pub(crate) use gate;

/// The gate with this truth table, if there is an instruction for it. Which it is, is known when compiling.
#[inline(always)]
#[allow(unused_variables, reason = "only x86-64 has the instruction")]
pub(crate) fn ternary_logic<const TABLE: i32, S: Simd, V: SimdInt<S>>(a: V, b: V, c: V) -> Option<V> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.token().level().as_avx512() {
        use fearless_simd::{Avx512, u8x64};
        fearless_simd::kernel!(
            #[inline(always)]
            fn instruction<const TABLE: i32>(avx512: Avx512, inputs: [u8x64<Avx512>; 3]) -> u8x64<Avx512> {
                let [a, b, c] = inputs;
                std::arch::x86_64::_mm512_ternarylogic_epi64::<TABLE>(a.into(), b.into(), c.into())
                    .simd_into(avx512)
            }
        );
        let inputs = [
            u8x64::from_slice(avx512, a.to_bytes().as_slice()),
            u8x64::from_slice(avx512, b.to_bytes().as_slice()),
            u8x64::from_slice(avx512, c.to_bytes().as_slice()),
        ];
        return Some(from_bytes(a.token(), instruction::<TABLE>(avx512, inputs).as_slice()));
    }
    None
}

/// The vector at the start of `bytes`.
#[inline(always)]
pub(crate) fn from_bytes<S: Simd, V: SimdInt<S>>(simd: S, bytes: &[u8]) -> V {
    V::from_bytes(V::ByteVector::from_slice(simd, &bytes[..V::ByteVector::LEN]))
}

/// `ones` where `mask` is set, and `zeros` elsewhere.
#[inline(always)]
pub(crate) fn select<S: Simd, V: SimdInt<S>>(mask: V, ones: V, zeros: V) -> V {
    gate!(m = mask, a = ones, b = zeros => b ^ (m & (a ^ b)))
}

/// The low and high bit of `a + b + c`.
///
/// Without ternary logic, two sums that differ only in `c` share the gates on `a` and `b`.
#[inline(always)]
fn full_adder<S: Simd, V: SimdInt<S>>(a: V, b: V, c: V) -> (V, V) {
    (gate!(a = a, b = b, c = c => a ^ b ^ c), gate!(a = a, b = b, c = c => (a & b) | ((a ^ b) & c)))
}

/// A row of cells, and for each one the two beside it and the number that are live among the three.
///
/// The compiler drops whatever a circuit does not use.
#[derive(Clone, Copy)]
pub(crate) struct Row<V> {
    pub cells: V,
    pub west: V,
    pub east: V,
    pub ones: V,
    pub twos: V,
}

impl<V> Row<V> {
    #[inline(always)]
    pub fn sum<S: Simd>(west: V, cells: V, east: V) -> Self
    where
        V: SimdInt<S>,
    {
        let (ones, twos) = full_adder(west, east, cells);
        Self { cells, west, east, ones, twos }
    }

    /// Each lane takes the place of the next one.
    #[inline(always)]
    pub fn in_next_lane<S: Simd>(self) -> Self
    where
        V: SimdInt<S>,
    {
        Self {
            cells: self.cells.rotate_elements_right::<1>(),
            west: self.west.rotate_elements_right::<1>(),
            east: self.east.rotate_elements_right::<1>(),
            ones: self.ones.rotate_elements_right::<1>(),
            twos: self.twos.rotate_elements_right::<1>(),
        }
    }

    /// Each lane takes the place of the one before.
    #[inline(always)]
    pub fn in_previous_lane<S: Simd>(self) -> Self
    where
        V: SimdInt<S>,
    {
        Self {
            cells: self.cells.rotate_elements_left::<1>(),
            west: self.west.rotate_elements_left::<1>(),
            east: self.east.rotate_elements_left::<1>(),
            ones: self.ones.rotate_elements_left::<1>(),
            twos: self.twos.rotate_elements_left::<1>(),
        }
    }
}

/// The number of live cells in each 3 × 3 square, its middle included: `ones + 2 (carry + twos) + 4 fours`.
///
/// It is left in this form because no circuit needs all of the carries that would make it binary.
#[derive(Clone, Copy)]
pub(crate) struct Count<V> {
    pub ones: V,
    pub carry: V,
    pub twos: V,
    pub fours: V,
}

impl<V> Count<V> {
    /// The count over two adjacent rows and the row above or below them.
    #[inline(always)]
    pub fn of<S: Simd>([upper, lower]: [Row<V>; 2], third: Row<V>) -> Self
    where
        V: SimdInt<S>,
    {
        let (ones, carry) = full_adder(upper.ones, lower.ones, third.ones);
        let (twos, fours) = full_adder(upper.twos, lower.twos, third.twos);
        Self { ones, carry, twos, fours }
    }
}
