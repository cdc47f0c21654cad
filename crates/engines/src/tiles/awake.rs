//! Which tiles the next step has to compute.

use lifeloom_kernels::TileSet;

use super::chunks::Id;

/// Chunks are split between threads in groups of this many, the bits of one word.
const GROUP: usize = 64;

/// The awake tiles of every chunk.
#[derive(Default)]
pub(super) struct Awake {
    groups: Vec<Group>,
}

#[derive(Clone)]
#[repr(align(64))]
struct Group {
    /// A bit for each chunk whose set is not empty, so that sleeping chunks are passed over 64 at a time.
    chunks: u64,
    tiles: [TileSet; GROUP],
    /// The tiles that have been stepped since their chunk was added.
    stepped: [TileSet; GROUP],
}

/// A range of chunks, which one thread has to itself.
pub(super) struct Range<'a> {
    pub first: usize,
    groups: &'a mut [Group],
}

impl Awake {
    /// Makes room for the chunk `id`.
    pub fn cover(&mut self, id: Id) {
        if id as usize / GROUP == self.groups.len() {
            let none = [TileSet::default(); GROUP];
            self.groups.push(Group { chunks: 0, tiles: none, stepped: none });
        }
    }

    pub fn is_asleep(&self, id: Id) -> bool {
        self.groups[id as usize / GROUP].tiles[id as usize % GROUP].is_empty()
    }

    /// The tiles that are awake or have been. No other has a live cell, so a sparse chunk need not be read whole.
    #[inline]
    pub fn stirred(&self, id: Id) -> TileSet {
        let group = &self.groups[id as usize / GROUP];
        group.tiles[id as usize % GROUP] | group.stepped[id as usize % GROUP]
    }

    /// Takes note that a chunk is empty and asleep.
    pub fn forget(&mut self, id: Id) {
        self.groups[id as usize / GROUP].stepped[id as usize % GROUP] = TileSet::default();
    }

    pub fn chunk_count(&self) -> usize {
        self.groups.iter().map(|group| group.chunks.count_ones() as usize).sum()
    }

    pub fn tile_count(&self) -> u64 {
        let stirring = self.groups.iter().filter(|group| group.chunks != 0);
        stirring.flat_map(|group| &group.tiles).map(|tiles| u64::from(tiles.len())).sum()
    }

    pub fn all(&mut self) -> Range<'_> {
        Range { first: 0, groups: &mut self.groups }
    }
}

impl<'a> Range<'a> {
    /// The number of chunks in the range, in use or not.
    pub fn len(&self) -> usize {
        self.groups.len() * GROUP
    }

    /// Cuts off the start of the range, with about `chunks` awake chunks in it.
    pub fn split_off(&mut self, chunks: usize) -> Self {
        let mut seen = 0;
        let within = |group: &&Group| {
            let awake = group.chunks.count_ones() as usize;
            seen += awake;
            seen - awake / 2 <= chunks
        };
        let count = self.groups.iter().take_while(within).count();
        let start =
            Self { first: self.first, groups: self.groups.split_off_mut(..count).expect("it was counted") };
        self.first += start.len();
        start
    }

    /// Puts every tile to sleep, and hands `take` those that were awake, in the order of their chunks.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(Id, TileSet)) {
        for (group, first) in self.groups.iter_mut().zip((self.first..).step_by(GROUP)) {
            while group.chunks != 0 {
                let index = group.chunks.trailing_zeros() as usize;
                group.chunks &= group.chunks - 1;
                group.stepped[index] = group.stepped[index] | group.tiles[index];
                take((first + index) as Id, std::mem::take(&mut group.tiles[index]));
            }
        }
    }

    /// Wakes tiles of a chunk, and says whether that chunk is in this range.
    #[inline(always)]
    pub fn wake(&mut self, id: Id, tiles: TileSet) -> bool {
        let index = (id as usize).wrapping_sub(self.first);
        let Some(group) = self.groups.get_mut(index / GROUP) else { return false };
        group.chunks |= u64::from(!tiles.is_empty()) << (index % GROUP);
        group.tiles[index % GROUP] = group.tiles[index % GROUP] | tiles;
        true
    }

    #[inline]
    pub fn is_asleep(&self, id: Id) -> bool {
        let index = id as usize - self.first;
        self.groups[index / GROUP].tiles[index % GROUP].is_empty()
    }
}
