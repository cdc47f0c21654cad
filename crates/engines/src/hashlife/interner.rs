//! A list of distinct items, with an open-addressed index to find them by.

use std::hint::select_unpredictable;

use bytemuck::Pod;
use prefetch_index::prefetch_index;

use crate::pages::{Arena, Pages};

const MIN_SLOTS: usize = 1024;
/// The lookups that are under way together.
const LOOKUPS: usize = 128;
/// Up to this many are quicker one by one. A pattern that changes in one place only, such as a turmite, has few at a time.
const FEW: usize = 10;
/// The slots that are looked at without a branch. Nearly every item is within this many of its first.
const NEAR: usize = 4;
/// An index up to this size grows fourfold, since it costs little and growing again would cost more.
const SMALL_INDEX: usize = 1 << 20;

/// Something that is stored once for each key.
pub(super) trait Keyed: Pod {
    fn hash(&self) -> u32;
    fn has_key_of(&self, other: &Self) -> bool;
}

/// Item 0 is all zeros, and is not in the index.
pub(super) struct Interner<T> {
    pub items: Arena<T>,
    /// 0, or an item's number with as much of its hash as fits above that. At most half are in use.
    slots: Pages<u32>,
}

/// Where a hash goes in an index of some size, which is a power of two.
#[derive(Clone, Copy)]
struct Layout {
    bits: u32,
}

impl Layout {
    #[inline(always)]
    fn of(slots: &[u32]) -> Self {
        Self { bits: slots.len().trailing_zeros() }
    }

    #[inline(always)]
    fn home(self, hash: u32) -> usize {
        (hash >> (32 - self.bits)) as usize
    }

    #[inline(always)]
    fn tag(self, hash: u32) -> u32 {
        hash << self.bits
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        (1 << self.bits) - 1
    }
}

impl<T: Keyed> Interner<T> {
    pub fn new() -> Self {
        Self { items: Arena::starting_with(T::zeroed()), slots: Pages::new(MIN_SLOTS, false) }
    }

    /// What it takes now or, if the index is about to grow, after that.
    pub fn peak_bytes(&self) -> u64 {
        let is_nearly_full = 32 * self.items.len() > 15 * self.slots.len();
        let slots = if is_nearly_full { self.grown() } else { self.slots.len() };
        self.items.bytes() + (slots * size_of::<u32>()) as u64
    }

    /// The number of each key's item, which is added if there is none.
    ///
    /// A lookup misses the cache twice: for its slot, and for the item that the slot leads to. And whether it hits
    /// cannot be predicted. So lookups go through each stage together, and only the last has a branch.
    #[inline(always)]
    pub fn intern_all<K>(&mut self, keys: &[K], item: impl Fn(&K) -> T) -> Vec<u32> {
        if keys.len() <= FEW {
            return keys.iter().map(item).map(|item| self.intern(item.hash(), &item)).collect();
        }
        let mut numbers = vec![0; keys.len()];
        for (numbers, keys) in numbers.chunks_mut(LOOKUPS).zip(keys.chunks(LOOKUPS)) {
            let (mut hashes, slots) = ([0; LOOKUPS], &*self.slots);
            let layout = Layout::of(slots);
            for (hash, key) in hashes.iter_mut().zip(keys) {
                *hash = item(key).hash();
                prefetch_index(slots, layout.home(*hash));
            }
            for (number, &hash) in numbers.iter_mut().zip(&hashes) {
                let near = &slots[layout.home(hash).min(slots.len() - NEAR)..][..NEAR];
                let likeliest = near.iter().fold(u32::MAX, |least, slot| least.min(slot ^ layout.tag(hash)));
                *number = select_unpredictable(likeliest <= layout.mask(), likeliest, 0);
                self.items.prefetch(*number as usize);
            }
            let mut missed = 0u128;
            for (&number, key) in numbers.iter().zip(keys).rev() {
                missed = missed << 1 | u128::from(!self.items[number as usize].has_key_of(&item(key)));
            }
            while missed != 0 {
                let index = missed.trailing_zeros() as usize;
                numbers[index] = self.intern(hashes[index], &item(&keys[index]));
                missed &= missed - 1;
            }
        }
        numbers
    }

    #[inline(always)]
    fn intern(&mut self, hash: u32, item: &T) -> u32 {
        if item.has_key_of(&T::zeroed()) {
            return 0;
        }
        let slots = &mut *self.slots;
        let layout = Layout::of(slots);
        let mut at = layout.home(hash);
        while slots[at] != 0 {
            let number = slots[at] ^ layout.tag(hash);
            if number <= layout.mask() && self.items[number as usize].has_key_of(item) {
                return number;
            }
            at = (at + 1) & layout.mask() as usize;
        }
        let number = self.items.len();
        slots[at] = layout.tag(hash) | number as u32;
        self.items.push(*item);
        if 2 * number >= slots.len() {
            self.index(self.grown());
        }
        number as u32
    }

    /// Makes room in the index for this many items in all.
    pub fn reserve(&mut self, count: usize) {
        self.index((count * 5 / 2).next_power_of_two().max(MIN_SLOTS));
    }

    /// Keeps the items that `keep` gives back, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, &T) -> Option<T>) {
        let mut count = 1;
        for number in 1..self.items.len() {
            if let Some(item) = keep(number, &self.items[number]) {
                self.items[count] = item;
                count += 1;
            }
        }
        self.items.truncate(count);
        self.reserve(count);
    }

    fn grown(&self) -> usize {
        self.slots.len() * if self.slots.len() < SMALL_INDEX { 4 } else { 2 }
    }

    /// Makes the index anew. The old one goes before the new one is touched, so there are never two.
    #[inline(never)]
    fn index(&mut self, size: usize) {
        self.slots = Pages::new(size, true);
        let (slots, count) = (&mut *self.slots, self.items.len());
        let layout = Layout::of(slots);
        for first in (1..count).step_by(LOOKUPS) {
            let (numbers, mut hashes) = (first..count.min(first + LOOKUPS), [0; LOOKUPS]);
            for (hash, number) in hashes.iter_mut().zip(numbers.clone()) {
                *hash = self.items[number].hash();
                prefetch_index(&*slots, layout.home(*hash));
            }
            for (hash, number) in hashes.into_iter().zip(numbers) {
                let mut at = layout.home(hash);
                while slots[at] != 0 {
                    at = (at + 1) & layout.mask() as usize;
                }
                slots[at] = layout.tag(hash) | number as u32;
            }
        }
    }
}
