//! Where the chunks are kept, how they find their neighbours, and which of them are awake.

use foldhash::HashMap;
use lifeloom_core::Rect;
use lifeloom_kernels::{Chunk, TileSet};

use super::awake::Awake;
use crate::pages::Table;

/// A chunk's index in every table of [`Chunks`].
pub(super) type Id = u32;
/// A chunk's (column, row) in the grid of chunks.
pub(super) type Place = (i64, i64);

/// The chunk that stands in wherever there is none. It is always empty.
pub(super) const VOID: Id = 0;

/// What a chunk of this many planes costs in all the tables.
pub(super) fn bytes_per_chunk(planes: usize) -> u64 {
    (2 * planes * size_of::<Chunk>() + 160) as u64
}

/// All that is known about a chunk but its cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub place: Place,
    /// The 3 × 3 chunks with this one in the middle.
    pub around: [[Id; 3]; 3],
}

pub(super) struct Chunks {
    pub slots: Vec<Slot>,
    pub planes: usize,
    /// The present cells. The planes of a chunk follow each other.
    pub cells: Table<Chunk>,
    /// Where a step writes. It equals `cells` in every tile that is asleep.
    pub next: Table<Chunk>,
    pub awake: Awake,
    by_place: HashMap<Place, Id>,
    /// Slots that can be used again. Their cells are all dead.
    free: Vec<Id>,
}

/// The cells of the chunk at `place`.
pub(super) fn area((column, row): Place) -> Rect {
    Rect::new(column * Chunk::SIDE, row * Chunk::SIDE, Chunk::SIDE, Chunk::SIDE)
}

/// Each (dx, dy) to a neighbour.
const AROUND: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

impl Slot {
    #[inline(always)]
    fn neighbour(&mut self, dx: i64, dy: i64) -> &mut Id {
        &mut self.around[(dy + 1) as usize][(dx + 1) as usize]
    }
}

impl Chunks {
    /// No chunks yet, but room for as many as are `expected`.
    pub fn new(planes: usize, expected: usize) -> Self {
        let [mut cells, mut next] = [(); 2].map(|()| Table::with_room(expected * planes));
        cells.grow_by(planes);
        next.grow_by(planes);
        let mut awake = Awake::default();
        awake.cover(VOID);
        Self {
            slots: vec![Slot::default()],
            planes,
            cells,
            next,
            awake,
            by_place: HashMap::default(),
            free: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.by_place.len()
    }

    #[inline]
    pub fn planes_of(&self, id: Id) -> &[Chunk] {
        &self.cells[id as usize * self.planes..][..self.planes]
    }

    /// The chunks that overlap `rect`, found by whichever is shorter: its squares or the list of all.
    pub fn overlapping(&self, rect: Rect) -> Vec<Id> {
        let squares = (rect.width() / Chunk::SIDE + 2).saturating_mul(rect.height() / Chunk::SIDE + 2);
        if squares < self.slots.len() as i64 {
            return rect
                .squares(Chunk::SIDE)
                .filter_map(|place| self.by_place.get(&place).copied())
                .collect();
        }
        let in_use = self.slots.iter().filter(|slot| slot.around[1][1] != VOID);
        in_use.filter(|slot| area(slot.place).overlaps(rect)).map(|slot| slot.around[1][1]).collect()
    }

    /// The chunk at `place`, if there is one.
    pub fn find(&self, place: Place) -> Option<Id> {
        self.by_place.get(&place).copied()
    }

    /// Adds an empty chunk at a place that has none.
    #[inline(never)]
    pub fn add(&mut self, place: Place) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.cells.grow_by(self.planes);
            self.next.grow_by(self.planes);
            (self.slots.len() - 1) as Id
        });
        self.awake.cover(id);
        self.by_place.insert(place, id);
        let mut slot = Slot { place, ..Slot::default() };
        *slot.neighbour(0, 0) = id;
        for (dx, dy) in AROUND {
            if let Some(other) = self.find((place.0 + dx, place.1 + dy)) {
                *slot.neighbour(dx, dy) = other;
                *self.slots[other as usize].neighbour(-dx, -dy) = id;
            }
        }
        self.slots[id as usize] = slot;
        id
    }

    /// Gives up a chunk if it is asleep and empty.
    pub fn remove_if_idle(&mut self, id: Id) {
        let in_use = self.slots[id as usize].around[1][1] == id;
        if !(in_use && self.awake.is_asleep(id) && self.planes_of(id).iter().all(Chunk::is_empty)) {
            return;
        }
        let mut slot = std::mem::take(&mut self.slots[id as usize]);
        for (dx, dy) in AROUND {
            *self.slots[*slot.neighbour(dx, dy) as usize].neighbour(-dx, -dy) = VOID;
        }
        self.by_place.remove(&slot.place);
        self.awake.forget(id);
        self.free.push(id);
    }

    /// Wakes `tiles` in the chunk `id` and in the ring around it, adding chunks where there are none.
    pub fn wake(&mut self, id: Id, tiles: TileSet) {
        self.awake.all().wake(id, tiles & TileSet::ALL);
        for ((column, row), tiles) in tiles.in_neighbours() {
            let Slot { place, around } = self.slots[id as usize];
            let other = match around[row][column] {
                VOID => self.add((place.0 + column as i64 - 1, place.1 + row as i64 - 1)),
                other => other,
            };
            self.awake.all().wake(other, tiles);
        }
    }
}
