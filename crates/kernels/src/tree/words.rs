//! Some windows with a byte for each cell, and which of the cells are changing.
//!
//! The windows are one flat list, so a neighbour is a fixed offset away. A *word* is 32 cells, as in a plane, and a
//! vector is a *pair* of words. Loops are compiled for each number of planes or digits, and run over several windows,
//! since there is little to do in each.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u16x32, u32x16, u64x8};
use lifeloom_core::Rect;

use super::SmallLeaf;

const WORD: usize = 32;
const PAIR: usize = 2 * WORD;
/// Windows are taken together up to this many words, which stay in the first-level cache.
const WORDS_TOGETHER: usize = 512;

/// A cell whose state is a digit of an index.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    pub offset: (i64, i64),
    /// Whether it is the last of those that fit in one byte.
    pub ends_byte: bool,
}

#[derive(Default)]
pub(crate) struct Words {
    /// The size of a window in words.
    across: usize,
    rows: usize,
    /// The words that are in use.
    count: usize,
    /// For each word: where a plane has it, its column and row in its window, and its cells that may live.
    order: Vec<u32>,
    columns: Vec<u32>,
    row_numbers: Vec<u32>,
    open: Vec<u32>,
    /// These two have [`Self::margin`] words before and after.
    states: Vec<u8>,
    changed: Vec<u32>,
    /// For each pair, the cells that see a changed one.
    wanted: Vec<u64>,
    /// The pairs that have a wanted cell, of which there are `due_count`.
    due: Vec<u64>,
    due_count: usize,
    /// Lists with a byte for each wanted cell. The first gets the next states.
    pub bytes: Vec<u8>,
    /// For each wanted cell, its index in a stage's table, and where that table starts for it.
    pub indices: Vec<u16>,
    pub places: Vec<u32>,
}

impl Words {
    /// Makes room for some windows of this size, and says for how many. `word_at` finds a column and row in a plane.
    pub fn reshape(&mut self, across: usize, rows: usize, word_at: &dyn Fn(usize, usize) -> usize) -> usize {
        let (size, together) = (across * rows, (WORDS_TOGETHER / (across * rows)).max(1));
        if (self.across, self.rows) != (across, rows) {
            (self.across, self.rows) = (across, rows);
            let (words, padded) = (0..together * size, together * size + 2 * self.margin());
            self.order = words
                .clone()
                .map(|word| (word - word % size + word_at(word % across, word % size / across)) as u32)
                .collect();
            self.columns = words.clone().map(|word| (word % across) as u32).collect();
            self.row_numbers = words.clone().map(|word| (word % size / across) as u32).collect();
            (self.open, self.changed) = (vec![0; words.len()], vec![0; padded]);
            (self.wanted, self.due) = (vec![0; words.len() / 2], vec![0; words.len() / 2]);
            self.states = vec![0; padded * WORD];
            (self.indices, self.places) = (vec![0; padded * WORD], vec![0; padded * WORD]);
        }
        together
    }

    /// At least a row and a word, in whole pairs.
    #[inline(always)]
    fn margin(&self) -> usize {
        (self.across + 1).next_multiple_of(2)
    }

    /// From one list in [`Self::bytes`] to the next. It is odd in cache lines, which spreads them over the cache.
    #[inline(always)]
    pub fn list_pitch(&self) -> usize {
        self.order.len() * WORD + 3 * PAIR
    }

    /// Takes the first windows of `P` planes, each with the part of it in which cells can live. Their live cells count
    /// as changed, as if all had been empty before.
    #[inline(always)]
    pub fn unpack<S: Simd, const P: usize>(
        &mut self,
        simd: S,
        cells: &[u32],
        pitch: usize,
        insides: impl ExactSizeIterator<Item = Option<Rect>>,
    ) {
        self.count = insides.len() * self.across * self.rows;
        let (margin, length) = (self.margin(), cells.len() - (P - 1) * pitch);
        let planes: [_; P] = std::array::from_fn(|plane| &cells[plane * pitch..][..length]);
        let pairs = self.states[margin * WORD..]
            .as_chunks_mut::<PAIR>()
            .0
            .iter_mut()
            .zip(self.changed[margin..].as_chunks_mut::<2>().0);
        for ((states, changed), &[first, second]) in pairs.zip(self.order[..self.count].as_chunks().0) {
            let (mut numbers, mut live) = (u8x64::splat(simd, 0), 0);
            for (bit, plane) in planes.iter().enumerate() {
                let bits = u64::from(plane[first as usize]) | u64::from(plane[second as usize]) << 32;
                numbers = mask8x64::from_bitmask(simd, bits).select(numbers | (1 << bit), numbers);
                live |= bits;
            }
            (*states, *changed) = (numbers.into(), halves(live));
        }
        self.open[..self.count].fill(u32::MAX);
        for (words, inside) in self.open.chunks_mut(self.across * self.rows).zip(insides) {
            let Some(inside) = inside else { continue };
            for (row, words) in (0..).zip(words.chunks_mut(self.across)) {
                for (left, open) in (0..).step_by(WORD).zip(words) {
                    let before = |x: i64| !u32::MAX.unbounded_shl((x - left).clamp(0, 32) as u32);
                    *open = if (inside.top..inside.bottom).contains(&row) {
                        before(inside.right) & !before(inside.left)
                    } else {
                        0
                    };
                }
            }
        }
    }

    /// Puts back each window, but for the `spoilt` rows at its top and bottom.
    #[inline(always)]
    pub fn pack<S: Simd, const P: usize>(&self, simd: S, cells: &mut [u32], pitch: usize, spoilt: usize) {
        let (length, size, skipped) =
            (cells.len() - (P - 1) * pitch, self.across * self.rows / 2, spoilt * self.across / 2);
        let mut planes = cells.chunks_mut(pitch);
        let mut planes: [_; P] =
            std::array::from_fn(|_| &mut planes.next().expect("there are P planes")[..length]);
        let windows = self.states[self.margin() * WORD..].as_chunks::<PAIR>().0.chunks(size);
        for (states, order) in windows.zip(self.order[..self.count].as_chunks::<2>().0.chunks(size)) {
            for (&states, &[first, second]) in states[skipped..].iter().zip(&order[skipped..size - skipped]) {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    let bits = (u8x64::simd_from(simd, states) & (1 << bit)).simd_ne(0).to_bitmask();
                    [plane[first as usize], plane[second as usize]] = halves(bits);
                }
            }
        }
    }

    /// Takes squares of four small leaves, two side by side in each window of 32 × 16 cells.
    #[inline(always)]
    pub fn take_squares<'a, S: Simd>(
        &mut self,
        simd: S,
        squares: impl ExactSizeIterator<Item = [&'a SmallLeaf; 4]>,
    ) {
        let (margin, is_odd) = (self.margin(), squares.len() % 2 == 1);
        self.count = squares.len().div_ceil(2) * self.rows;
        let states = &mut self.states[margin * WORD..][..self.count * WORD];
        let windows: &mut [[[[u8; 8]; 4]; 16]] = bytemuck::cast_slice_mut(states);
        windows.last_mut().filter(|_| is_odd).into_iter().for_each(|window| *window = Default::default());
        for (index, quarters) in squares.enumerate() {
            let window = &mut windows[index / 2];
            for (quarter, leaf) in quarters.into_iter().enumerate() {
                for (row, cells) in leaf.iter().enumerate() {
                    window[quarter / 2 * 8 + row][index % 2 * 2 + quarter % 2] = *cells;
                }
            }
        }
        for (&states, changed) in
            states.as_chunks::<PAIR>().0.iter().zip(self.changed[margin..].as_chunks_mut().0)
        {
            *changed = halves(u8x64::simd_from(simd, states).simd_ne(0).to_bitmask());
        }
        self.open[..self.count].fill(u32::MAX);
    }

    /// The middle of one of those squares.
    #[inline(always)]
    pub fn middle_of(&self, square: usize) -> SmallLeaf {
        let rows: &[[u8; WORD]] = &self.states.as_chunks().0[self.margin() + square / 2 * 16 + 4..][..8];
        std::array::from_fn(|row| {
            *rows[row][square % 2 * 16 + 4..].first_chunk().expect("it is within the row")
        })
    }

    /// Finds the cells that see a changed one, less the `spoilt` rings of each window, or of each half of one. Says
    /// whether there are any.
    #[inline(always)]
    pub fn find_wanted<S: Simd>(
        &mut self,
        simd: S,
        spoilt: u32,
        in_halves: bool,
        sees_corners: bool,
    ) -> bool {
        let (across, changed, mut due_count) =
            (self.across, &self.changed[self.margin() - self.across - 1..], 0);
        let (all, none) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
        let corners = if sees_corners { all } else { none };
        let [first_column, last_column] = match in_halves {
            true => [u16::MAX << spoilt, u16::MAX >> spoilt].map(|half| u32::from(half) * 0x1_0001),
            false => [u32::MAX.unbounded_shl(spoilt), u32::MAX.unbounded_shr(spoilt)],
        };
        for first in (0..self.count).step_by(16) {
            macro_rules! load {
                ($words:expr, $from:expr) => {
                    u32x16::from_slice(simd, &$words[first + $from..][..16])
                };
            }
            let upright = load!(changed, 1) | load!(changed, 2 * across + 1);
            let sideways = load!(changed, across + 1) | (upright & corners);
            let mut seen = upright | sideways | sideways << 1 | sideways >> 1;
            if across > 1 {
                seen |= (load!(changed, across)
                    | ((load!(changed, 0) | load!(changed, 2 * across)) & corners))
                    >> 31;
                seen |= (load!(changed, across + 2)
                    | ((load!(changed, 2) | load!(changed, 2 * across + 2)) & corners))
                    << 31;
            }
            let (column, row) = (load!(self.columns, 0), load!(self.row_numbers, 0));
            seen &= column.simd_eq(0).select(u32x16::splat(simd, first_column), all);
            seen &= column.simd_eq(across as u32 - 1).select(u32x16::splat(simd, last_column), all);
            let seen: u64x8<S> = (row - spoilt)
                .simd_lt(self.rows as u32 - 2 * spoilt)
                .select(seen & load!(self.open, 0), none)
                .bitcast();
            seen.store_slice(&mut self.wanted[first / 2..][..8]);
            let pairs = u64x8::from_fn(simd, |lane| lane as u64) + first as u64 / 2;
            pairs.compress(seen.simd_ne(0)).store_slice(&mut self.due[due_count..][..8]);
            due_count += seen.simd_ne(0).to_bitmask().count_ones() as usize;
        }
        self.due_count = due_count;
        due_count > 0
    }

    /// Lists these `D` digits of each wanted cell, as many to a byte as fit. Gives the number of cells.
    #[inline(always)]
    pub fn list<S: Simd, const D: usize>(&mut self, simd: S, digits: &[Digit], base: u16) -> usize {
        let (pitch, first, pairs) = (self.list_pitch(), self.margin() * WORD, self.count / 2);
        self.bytes.resize(self.bytes.len().max(D * pitch), 0);
        let (wanted, lists, base) = (&self.wanted[..pairs], &mut self.bytes[..], u16x32::splat(simd, base));
        let digits: [(&[[u8; PAIR]], bool); D] = std::array::from_fn(|digit| {
            let Digit { offset: (dx, dy), ends_byte } = digits[digit];
            let start = first.wrapping_add_signed((dy * (self.across * WORD) as i64 + dx) as isize);
            (&self.states[start..].as_chunks().0[..pairs], ends_byte)
        });
        let mut count = 0;
        for &pair in &self.due[..self.due_count] {
            let (wanted, mut at, mut number) = (wanted[pair as usize], count, u16x32::splat(simd, 0));
            for (states, ends_byte) in digits {
                // Nothing overflows its byte, so two bytes can be multiplied as one number.
                number = number * base + u8x64::simd_from(simd, states[pair as usize]).bitcast::<u16x32<S>>();
                if ends_byte {
                    number
                        .to_bytes()
                        .compress(mask8x64::from_bitmask(simd, wanted))
                        .store_slice(&mut lists[at..at + PAIR]);
                    (at, number) = (at + pitch, u16x32::splat(simd, 0));
                }
            }
            count += wanted.count_ones() as usize;
        }
        count
    }

    /// Puts the listed bytes of `count` cells together into their indices. `spans` are the values that each can take.
    #[inline(always)]
    pub fn join<S: Simd>(&mut self, simd: S, spans: &[u16], count: usize) {
        let pitch = self.list_pitch();
        for (first, indices) in (0..count).step_by(PAIR).zip(self.indices.as_chunks_mut::<PAIR>().0) {
            let (mut low, mut high) = u8x64::from_slice(simd, &self.bytes[first..][..PAIR]).widen();
            for (list, &span) in spans.iter().enumerate().skip(1) {
                let next = u8x64::from_slice(simd, &self.bytes[list * pitch + first..][..PAIR]).widen();
                (low, high) = (low * span + next.0, high * span + next.1);
            }
            low.store_slice(&mut indices[..WORD]);
            high.store_slice(&mut indices[WORD..]);
        }
    }

    /// Gives each wanted cell the state that is listed for it.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S) {
        let (margin, wanted, listed) = (self.margin(), &self.wanted[..self.count / 2], &self.bytes[..]);
        let states = &mut self.states[margin * WORD..].as_chunks_mut::<PAIR>().0[..wanted.len()];
        let changed = &mut self.changed[margin..].as_chunks_mut::<2>().0[..wanted.len()];
        changed.fill([0; 2]);
        let mut count = 0;
        for &pair in &self.due[..self.due_count] {
            let (wanted, old) = (wanted[pair as usize], u8x64::simd_from(simd, states[pair as usize]));
            let new = u8x64::from_slice(simd, &listed[count..count + PAIR])
                .expand_merge(mask8x64::from_bitmask(simd, wanted), old);
            states[pair as usize] = new.into();
            changed[pair as usize] = halves(new.simd_ne(old).to_bitmask());
            count += wanted.count_ones() as usize;
        }
    }
}

#[inline(always)]
fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}
