//! Memory for tables that are read at random. It comes straight from the system, in huge pages where it has them:
//! with small ones, most of the time for a large pattern goes into faults and into looking up addresses.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A slice that starts as zeros.
pub(crate) struct Pages<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Pages<T> {
    /// Huge pages are taken whole, so they are for tables that are going to be full.
    pub fn new(count: usize, huge: bool) -> Self {
        let layout = std::alloc::Layout::array::<T>(count).expect("it fits in memory");
        let pages =
            MmapMut::map_anon(layout.size()).unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        #[cfg(target_os = "linux")]
        if huge {
            // It is only advice.
            let _ = pages.advise(memmap2::Advice::HugePage);
        }
        let _ = huge;
        Self(pages, PhantomData)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A list in one piece. It starts on the heap, since asking the system takes longer than a small pattern's whole run.
pub(crate) enum Table<T> {
    Small(Vec<T>),
    /// With the number of items in use.
    Large(Pages<T>, usize),
}

impl<T: Pod> Table<T> {
    /// Room that is not used takes addresses, but no memory.
    pub fn with_room(count: usize) -> Self {
        match count * size_of::<T>() > HUGE_PAGE {
            true => Self::Large(Pages::new(count.next_multiple_of(HUGE_PAGE / size_of::<T>()), true), 0),
            false => Self::Small(Vec::new()),
        }
    }

    /// Adds items that are all zeros.
    pub fn grow_by(&mut self, count: usize) {
        let total = self.len() + count;
        match self {
            Self::Small(items) if total * size_of::<T>() <= 2 * HUGE_PAGE => items.resize(total, T::zeroed()),
            Self::Large(pages, len) if total <= pages.len() => *len = total,
            _ => {
                let mut larger = Self::with_room(2 * total);
                larger.grow_by(total);
                larger[..self.len()].copy_from_slice(self);
                *self = larger;
            }
        }
    }
}

impl<T: Pod> Deref for Table<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Small(items) => items,
            Self::Large(pages, len) => &pages[..*len],
        }
    }
}

impl<T: Pod> DerefMut for Table<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Small(items) => items,
            Self::Large(pages, len) => &mut pages[..*len],
        }
    }
}

/// A list that grows by a huge page at a time, so it is never copied and never held twice.
pub(crate) struct Arena<T> {
    segments: Vec<Pages<T>>,
    len: usize,
}

impl<T: Pod> Arena<T> {
    const SEGMENT: usize = (HUGE_PAGE / size_of::<T>()).next_power_of_two();

    pub fn starting_with(first: T) -> Self {
        let mut arena = Self { segments: Vec::new(), len: 0 };
        arena.push(first);
        arena
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        (self.len * size_of::<T>()) as u64
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        let index = self.len;
        if index.is_multiple_of(Self::SEGMENT) {
            self.segments.push(Pages::new(Self::SEGMENT, index > 0));
        }
        self.len += 1;
        self[index] = item;
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = len;
        self.segments.truncate(len.div_ceil(Self::SEGMENT));
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let bytes: &[u8] = &self.segments[index / Self::SEGMENT].0;
        for line in (0..size_of::<T>()).step_by(64) {
            prefetch_index::prefetch_index(bytes, index % Self::SEGMENT * size_of::<T>() + line);
        }
    }
}

impl<T: Pod> Index<usize> for Arena<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.segments[index / Self::SEGMENT][index % Self::SEGMENT]
    }
}

impl<T: Pod> IndexMut<usize> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.segments[index / Self::SEGMENT][index % Self::SEGMENT]
    }
}
