//! The tiles engine steps only where cells are changing.
//!
//! A step advances a 24 × 24 tile by four generations, from its own cells and the four around them. If none
//! of those changed in the last step, this one would change nothing either, so the tile sleeps. That covers
//! empty space, still lifes, and oscillators of period 2 and 4. Empty chunks of tiles are not stored at all.
//!
//! A step reads one copy of the cells and writes another, so threads need only take different chunks.
//!
//! On a torus, the four cells past each edge hold copies of those that are seen there. They are written
//! whenever their originals change, and that wakes the tiles across the seam like any other change.

mod chunks;

use lifeloom_core::{Block, Edges, Law, Memory, OutOfMemory, Rect, Topology};
use lifeloom_kernels::{Changes, Chunk, Fence, Kernel, TileSet};

use self::chunks::{BYTES_PER_CHUNK, Chunks, Id, Slot, area};
use crate::grid::{Gauged, Grid, Stepped, Visitor, Workload};
use crate::{Settings, Threads};

const MARGIN: i64 = Chunk::STRIDE as i64;
/// The chunks stepped in one call of `step`: a few milliseconds.
const WORK_PER_STEP: usize = 50_000;
/// The fewest chunks that are worth handing to another thread.
const SHARED_CHUNKS: usize = 128;

pub(crate) struct Tiles {
    chunks: Chunks,
    /// The generations in the last step. Sleeping tiles are only known to repeat after that many.
    stride: u32,
    /// The chunks of the step in progress.
    jobs: Vec<Job>,
    stepper: Stepper,
    threads: Threads,
    memory: Memory,
}

#[derive(Clone, Copy)]
struct Job {
    id: Id,
    changes: Changes,
}

/// The part of the engine that threads share.
struct Stepper {
    kernel: Kernel,
    edges: Edges,
    board: Rect,
    topology: Topology,
}

impl Stepper {
    /// Steps the chunks of `jobs`. `next` starts at the chunk `first`. With several threads, jobs are sorted.
    fn run(
        &self,
        jobs: &mut [Job],
        from: (&[Slot], &[Chunk]),
        (first, next): (Id, &mut [Chunk]),
        stride: u32,
        threads: usize,
    ) {
        if threads > 1 && jobs.len() >= 2 * SHARED_CHUNKS {
            let (low, high) = jobs.split_at_mut(jobs.len() * (threads / 2) / threads);
            let middle = high[0].id;
            let (next_low, next_high) = next.split_at_mut((middle - first) as usize);
            rayon::join(
                || self.run(low, from, (first, next_low), stride, threads / 2),
                || self.run(high, from, (middle, next_high), stride, threads - threads / 2),
            );
            return;
        }
        let (slots, cells) = from;
        for job in jobs {
            let slot = &slots[job.id as usize];
            let around = slot.around.map(|row| row.map(|id| &cells[id as usize]));
            let next = &mut next[(job.id - first) as usize];
            job.changes =
                self.kernel.step_chunk(&around, slot.awake, stride, self.fence(slot).as_ref(), next);
        }
    }

    /// The edge of the board, if it comes within reach of this chunk.
    #[inline]
    fn fence(&self, slot: &Slot) -> Option<Fence> {
        let area = area(slot.place);
        (!self.board.contains(area.grown(MARGIN)))
            .then(|| Fence { inside: self.board.shifted(-area.left, -area.top), edges: self.edges })
    }
}

impl Tiles {
    /// Advances by `stride` generations, or changes nothing.
    fn take_stride(&mut self, threads: usize) -> Result<(), OutOfMemory> {
        let Chunks { slots, cells, next, awake, .. } = &mut self.chunks;
        let threads = if awake.len() >= 2 * SHARED_CHUNKS { threads } else { 1 };
        if threads > 1 {
            awake.sort_unstable();
        }
        self.jobs.clear();
        self.jobs.extend(awake.iter().map(|&id| Job { id, changes: Changes::default() }));
        self.stepper.run(&mut self.jobs, (slots, cells), (0, next), self.stride, threads);

        if self.admit(8 * self.jobs.len()).is_err() {
            self.admit(
                self.jobs.iter().map(|job| self.chunks.needed_to_wake(job.id, job.changes.woken)).sum(),
            )?;
        }
        std::mem::swap(&mut self.chunks.cells, &mut self.chunks.next);
        self.chunks.awake.clear();
        let jobs = std::mem::take(&mut self.jobs);
        for job in &jobs {
            self.chunks.slots[job.id as usize].awake = TileSet::default();
        }
        for job in &jobs {
            self.chunks.wake(job.id, job.changes.woken);
        }
        if self.stepper.edges == Edges::Joined {
            jobs.iter().for_each(|job| self.copy_across_seam(job.id, job.changes.changed));
        }
        for job in jobs.iter().filter(|job| job.changes.changed.is_empty()) {
            let index = job.id as usize;
            if self.chunks.slots[index].awake.is_empty() && self.chunks.cells[index].is_empty() {
                self.chunks.remove(job.id);
            }
        }
        self.jobs = jobs;
        Ok(())
    }

    /// Changes the number of generations in a step.
    fn set_stride(&mut self, stride: u32) -> Result<(), OutOfMemory> {
        // What repeats after n generations also does after any multiple of n.
        if !stride.is_multiple_of(self.stride) {
            for id in self.chunks.overlapping(Rect::EVERYWHERE) {
                self.admit(8)?;
                self.chunks.wake(id, self.stepper.kernel.tiles_near_life(&self.chunks.cells[id as usize]));
            }
        }
        self.stride = stride;
        Ok(())
    }

    /// Brings the copies of these tiles' cells, past the other edges of a torus, up to date.
    fn copy_across_seam(&mut self, id: Id, changed: TileSet) {
        let chunk = area(self.chunks.slots[id as usize].place);
        let (board, interior) = (self.stepper.board, self.stepper.board.grown(-MARGIN));
        if changed.is_empty() || interior.contains(chunk) {
            return;
        }
        for (dx, dy) in self.stepper.topology.images(chunk.intersection(board), board.grown(MARGIN)) {
            if (dx, dy) == (0, 0) {
                continue;
            }
            let seen = board.grown(MARGIN).shifted(-dx, -dy).intersection(board).intersection(chunk);
            let tiles = changed & TileSet::overlapping(seen.shifted(-chunk.left, -chunk.top));
            for tile in tiles.each() {
                let (x, y, cells) =
                    self.chunks.cells[id as usize].blocks(tile).next().expect("it is one tile");
                let (x, y) = (chunk.left + x, chunk.top + y);
                let mask = Block::filled(Block::area(x, y).grown(-MARGIN).intersection(seen).shifted(-x, -y));
                self.paint(x + dx, y + dy, &mask, &cells);
            }
        }
    }

    /// Writes cells where they are given, and wakes the tiles that see them.
    fn paint(&mut self, x: i64, y: i64, mask: &Block, cells: &Block) {
        for place in Block::area(x, y).squares(Chunk::SIDE) {
            let chunk = area(place);
            let id = match self.chunks.find(place) {
                Some(id) => id,
                None if (*cells & *mask & Block::filled(chunk.shifted(-x, -y))).is_empty() => continue,
                None => self.chunks.add(place),
            };
            let target = &mut self.chunks.cells[id as usize];
            let changes = self.stepper.kernel.paint(target, (x - chunk.left, y - chunk.top), mask, cells);
            self.chunks.wake(id, changes.woken);
        }
    }

    /// Fails unless there is memory for this many more chunks.
    fn admit(&self, more: usize) -> Result<(), OutOfMemory> {
        self.memory.admit((self.chunks.len() + more) as u64, BYTES_PER_CHUNK)
    }
}

impl Grid for Tiles {
    const NAME: &'static str = "tiles";

    fn new(law: &Law, settings: &Settings, _: Rect, blocks: u64) -> Result<Self, OutOfMemory> {
        let blocks_per_chunk = (Chunk::SIDE / Block::SIDE + 1).pow(2) as u64;
        settings.memory.admit(blocks / blocks_per_chunk, BYTES_PER_CHUNK)?;
        let (kernel, topology) = (Kernel::new(&law.rule, settings.instructions), law.topology);
        Ok(Self {
            chunks: Chunks::new(),
            stride: 1,
            jobs: Vec::new(),
            stepper: Stepper { kernel, edges: topology.edges(), board: topology.area(), topology },
            threads: settings.threads.clone(),
            memory: settings.memory,
        })
    }

    fn step(&mut self, most: u64) -> Result<Stepped, OutOfMemory> {
        self.set_stride(most.min(Chunk::STRIDE.into()) as u32)?;
        let stride = u64::from(self.stride);
        if self.chunks.awake.is_empty() {
            return Ok(Stepped::Repeating(stride));
        }
        self.threads.clone().share(self.chunks.awake.len() >= 2 * SHARED_CHUNKS, |threads| {
            let (mut done, mut work) = (0, 0);
            while most - done >= stride && work < WORK_PER_STEP && !self.chunks.awake.is_empty() {
                work += self.chunks.awake.len();
                match self.take_stride(threads) {
                    Ok(()) => done += stride,
                    Err(error) if done == 0 => return Err(error),
                    Err(_) => break,
                }
            }
            Ok(Stepped::By(done))
        })
    }

    fn visit(&self, rect: Rect, visitor: &mut Visitor) {
        let board = self.stepper.board;
        for id in self.chunks.overlapping(rect.intersection(board)) {
            let (chunk, cells) =
                (area(self.chunks.slots[id as usize].place), &self.chunks.cells[id as usize]);
            for (x, y, mut block) in cells.blocks(cells.occupied()) {
                let (x, y) = (chunk.left + x, chunk.top + y);
                if !board.contains(chunk) {
                    block = block & Block::filled(board.shifted(-x, -y));
                }
                visitor(x, y, &block);
            }
        }
    }

    fn write(&mut self, x: i64, y: i64, mask: &Block, cells: &Block) -> Result<(), OutOfMemory> {
        self.admit(4)?;
        let (board, square) = (self.stepper.board, Block::area(x, y));
        if board.grown(-MARGIN).contains(square) {
            self.paint(x, y, mask, cells);
            return Ok(());
        }
        for (dx, dy) in self.stepper.topology.images(square.intersection(board), board.grown(MARGIN)) {
            let seen = Block::filled(board.grown(MARGIN).shifted(-x - dx, -y - dy));
            self.paint(x + dx, y + dy, &(*mask & seen), cells);
        }
        Ok(())
    }
}

impl Gauged for Tiles {
    fn is_settled(&self) -> bool {
        self.chunks.awake.is_empty()
    }

    fn workload(&self) -> Option<Workload> {
        let Chunks { slots, awake, .. } = &self.chunks;
        let awake_tiles: u64 = awake.iter().map(|&id| u64::from(slots[id as usize].awake.len())).sum();
        // With fewer tiles awake than there are chunks, stepping every cell cannot win.
        (awake_tiles > self.chunks.len() as u64).then(|| {
            let chunks = self.chunks.overlapping(Rect::EVERYWHERE).into_iter();
            let extent = chunks.fold(Rect::EMPTY, |extent, id| extent.union(area(slots[id as usize].place)));
            Workload {
                extent: extent.intersection(self.stepper.board),
                awake_tiles: awake_tiles as f64,
                blocks: (self.chunks.len() as i64 * (Chunk::SIDE / Block::SIDE).pow(2)) as f64,
            }
        })
    }
}
