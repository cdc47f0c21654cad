//! The tiles engine steps only where cells are changing.
//!
//! A step advances a 24 × 24 tile by four generations, from its own cells and the four around them. If none
//! of those changed in the last step, this one would change nothing either, so the tile sleeps. That covers
//! empty space, still lifes, and oscillators of period 2 and 4. Empty chunks of tiles are not stored at all.
//!
//! A step reads one copy of the cells and writes another, so threads need only take different chunks.
//!
//! Where edges are joined, the four cells past each edge hold copies of those that are seen there. They are written
//! whenever their originals change, and that wakes the tiles across the seam like any other change.

mod awake;
mod chunks;
mod worker;

use lifeloom_core::{Block, Edges, EngineError, Image, Law, Memory, OutOfMemory, Rect, Topology};
use lifeloom_kernels::{Changes, Chunk, Kernel, Span, TileSet};
use rayon::prelude::*;

use self::chunks::{Chunks, Id, area, bytes_per_chunk};
use self::worker::{Shared, Worker};
use crate::grid::{Gauged, Grid, Stepped, Visitor, Workload};
use crate::{Settings, Threads};

const MARGIN: i64 = Chunk::STRIDE as i64;
/// The chunks stepped in one call of `step`: a few milliseconds.
const WORK_PER_STEP: usize = 50_000;
/// The fewest chunks that are worth handing to another thread.
const SHARED_CHUNKS: usize = 128;
/// The bytes of addresses that are set aside on a guess.
const MOST_RESERVED: u64 = 2 << 30;

pub(crate) struct Tiles {
    chunks: Chunks,
    /// The generations in the last step. Sleeping tiles are only known to repeat after that many.
    stride: u32,
    longest_stride: u32,
    workers: Vec<Worker>,
    /// What the workers left of the last step. The cells are complete without it, but the next step needs it.
    loose_ends: Vec<(Id, Changes)>,
    kernel: Kernel,
    topology: Topology,
    board: Rect,
    threads: Threads,
    memory: Memory,
}

impl Tiles {
    /// Advances by one stride the `awake_chunks` that are awake.
    fn take_stride(&mut self, awake_chunks: usize, is_odd: bool, threads: usize) {
        let Chunks { slots, cells, next, awake, planes, .. } = &mut self.chunks;
        let stride = Span { generations: self.stride, is_odd };
        let shared = Shared { kernel: &self.kernel, board: self.topology, stride, slots, cells };
        let count = threads.min(awake_chunks / SHARED_CHUNKS).max(1);
        self.workers.resize_with(self.workers.len().max(count), Worker::default);
        if count == 1 {
            self.workers[0].step(&shared, awake.all(), next);
        } else {
            let (mut awake, mut rest) = (awake.all(), &mut next[..]);
            let parts = self.workers[..count].iter_mut().enumerate().map(|(index, worker)| {
                let range =
                    awake.split_off(if index + 1 < count { awake_chunks / count } else { awake_chunks });
                let next = rest
                    .split_off_mut(..(range.len() * *planes).min(rest.len()))
                    .expect("it is within the length");
                (worker, range, next)
            });
            parts
                .collect::<Vec<_>>()
                .into_par_iter()
                .for_each(|(worker, range, next)| worker.step(&shared, range, next));
        }
        std::mem::swap(cells, next);
        self.workers.iter_mut().for_each(|worker| self.loose_ends.append(&mut worker.loose_ends));
    }

    /// Finishes the last step's bookkeeping. If memory runs out, it can be called again.
    fn tie_loose_ends(&mut self) -> Result<(), OutOfMemory> {
        for index in 0..self.loose_ends.len() {
            let (id, changes) = self.loose_ends[index];
            self.admit()?;
            self.chunks.wake(id, changes.woken);
            if self.topology.edges() == Edges::Joined {
                self.copy_across_seam(id, changes.changed);
            }
        }
        self.loose_ends.drain(..).for_each(|(id, _)| self.chunks.remove_if_idle(id));
        Ok(())
    }

    /// Whether the step after one of the present stride follows another rule, so that no tile can sleep through it.
    fn changes_phase(&self) -> bool {
        self.kernel.strobes() && self.stride % 2 == 1
    }

    /// Changes the number of generations in a step.
    fn set_stride(&mut self, stride: u32) -> Result<(), OutOfMemory> {
        // What repeats after n generations also does after any multiple of n.
        if !stride.is_multiple_of(self.stride) || self.changes_phase() {
            for id in self.chunks.overlapping(Rect::EVERYWHERE) {
                self.admit()?;
                let near_life =
                    self.chunks.planes_of(id).iter().map(|plane| self.kernel.tiles_near_life(plane));
                self.chunks.wake(id, near_life.fold(TileSet::default(), |all, tiles| all | tiles));
            }
        }
        self.stride = stride;
        Ok(())
    }

    /// Brings the copies of these tiles' cells, past the edges of the board, up to date.
    fn copy_across_seam(&mut self, id: Id, changed: TileSet) {
        let chunk = area(self.chunks.slots[id as usize].place);
        let (board, interior) = (self.board, self.board.grown(-MARGIN));
        if changed.is_empty() || interior.contains(chunk) {
            return;
        }
        for image in self
            .topology
            .images(chunk.intersection(board), board.grown(MARGIN))
            .filter(|&image| image != Image::ITSELF)
        {
            let seen = image.inverse().rect(board.grown(MARGIN)).intersection(board).intersection(chunk);
            let tiles = changed & TileSet::overlapping(seen.shifted(-chunk.left, -chunk.top));
            for tile in tiles.each() {
                for plane in 0..self.chunks.planes {
                    let (x, y, cells) = self.chunks.planes_of(id)[plane].block(tile);
                    let (x, y) = (chunk.left + x, chunk.top + y);
                    let mask =
                        Block::filled(Block::area(x, y).grown(-MARGIN).intersection(seen).shifted(-x, -y));
                    self.paint(
                        plane,
                        image.rect(Block::area(x, y)),
                        &image.block(&mask),
                        &image.block(&cells),
                    );
                }
            }
        }
    }

    /// Writes one plane of a square where it is given, and wakes the tiles that see it.
    fn paint(&mut self, plane: usize, square: Rect, mask: &Block, cells: &Block) {
        let (x, y) = (square.left, square.top);
        for place in square.squares(Chunk::SIDE) {
            let chunk = area(place);
            let id = match self.chunks.find(place) {
                Some(id) => id,
                None if (*cells & *mask & Block::filled(chunk.shifted(-x, -y))).is_empty() => continue,
                None => self.chunks.add(place),
            };
            let target = &mut self.chunks.cells[id as usize * self.chunks.planes + plane];
            let changes = self.kernel.paint(target, (x - chunk.left, y - chunk.top), mask, cells);
            self.chunks.wake(id, changes.woken);
        }
    }

    /// Fails unless there is memory for a chunk and all of its neighbours.
    fn admit(&self) -> Result<(), OutOfMemory> {
        self.memory.admit(self.chunks.len() as u64 + 9, bytes_per_chunk(self.chunks.planes))
    }
}

impl Grid for Tiles {
    const NAME: &'static str = "tiles";

    fn new(law: &Law, settings: &Settings, extent: Rect, blocks: u64) -> Result<Self, EngineError> {
        let blocks_per_chunk = (Chunk::SIDE / Block::SIDE + 1).pow(2) as u64;
        settings.memory.admit(blocks / blocks_per_chunk, bytes_per_chunk(law.rule.planes()))?;
        let (kernel, topology) = (settings.kernel(law)?, law.topology);
        let chunks_along = |cells: i64| (cells / Chunk::SIDE + 3) as u64;
        let expected = (blocks.saturating_mul(2))
            .min(chunks_along(extent.width()).saturating_mul(chunks_along(extent.height())))
            .min(settings.memory.bytes().min(MOST_RESERVED) / bytes_per_chunk(kernel.planes()));
        Ok(Self {
            chunks: Chunks::new(kernel.planes(), expected as usize),
            stride: 1,
            longest_stride: if law.unfolds() { Chunk::STRIDE } else { 1 },
            workers: Vec::new(),
            loose_ends: Vec::new(),
            kernel,
            topology,
            board: topology.area(),
            threads: settings.threads.clone(),
            memory: settings.memory,
        })
    }

    fn step(&mut self, most: u64, is_odd: bool) -> Result<Stepped, OutOfMemory> {
        self.tie_loose_ends()?;
        self.set_stride(most.min(self.longest_stride.into()) as u32)?;
        let (stride, mut awake) = (u64::from(self.stride), self.chunks.awake.chunk_count());
        if awake == 0 {
            return Ok(Stepped::Repeating(stride));
        }
        self.threads.clone().share(awake >= 2 * SHARED_CHUNKS, |threads| {
            let (mut done, mut work) = (0, 0);
            while most - done >= stride && work < WORK_PER_STEP / self.kernel.bits_per_cell() && awake > 0 {
                self.take_stride(awake, is_odd, threads);
                (done, work) = (done + stride, work + awake);
                // The next call reports this, if there is one.
                if self.tie_loose_ends().is_err() || self.changes_phase() {
                    break;
                }
                awake = self.chunks.awake.chunk_count();
            }
            Ok(Stepped::By(done))
        })
    }

    fn visit(&self, rect: Rect, visitor: &mut Visitor) {
        let (board, mut blocks) = (self.board, [Block::EMPTY; 8]);
        for id in self.chunks.overlapping(rect.intersection(board)) {
            let (chunk, planes) = (area(self.chunks.slots[id as usize].place), self.chunks.planes_of(id));
            let wanted = TileSet::overlapping(rect.intersection(chunk).shifted(-chunk.left, -chunk.top))
                & self.chunks.awake.stirred(id);
            for tile in
                planes.iter().fold(TileSet::default(), |tiles, plane| tiles | plane.occupied(wanted)).each()
            {
                let (mut x, mut y) = (0, 0);
                for (block, plane) in blocks.iter_mut().zip(planes) {
                    (x, y, *block) = plane.block(tile);
                    if !board.contains(chunk) {
                        *block = *block & Block::filled(board.shifted(-chunk.left - x, -chunk.top - y));
                    }
                }
                visitor(chunk.left + x, chunk.top + y, &blocks[..planes.len()]);
            }
        }
    }

    fn population(&self) -> u64 {
        let Chunks { slots, awake, .. } = &self.chunks;
        self.kernel.count_tiles((0..).zip(slots).map(|(id, slot)| {
            let chunk = area(slot.place);
            (self.chunks.planes_of(id), awake.stirred(id), self.board.shifted(-chunk.left, -chunk.top))
        }))
    }

    fn bytes(&self) -> u64 {
        self.chunks.len() as u64 * bytes_per_chunk(self.chunks.planes)
    }

    fn write(&mut self, x: i64, y: i64, mask: &Block, planes: &[Block]) -> Result<(), OutOfMemory> {
        self.admit()?;
        let (board, square) = (self.board, Block::area(x, y));
        if board.grown(-MARGIN).contains(square) {
            planes.iter().enumerate().for_each(|(plane, cells)| self.paint(plane, square, mask, cells));
            return Ok(());
        }
        for image in self.topology.images(square.intersection(board), board.grown(MARGIN)) {
            let copy = image.rect(square);
            let mask = image.block(mask) & Block::filled(board.grown(MARGIN).shifted(-copy.left, -copy.top));
            planes
                .iter()
                .enumerate()
                .for_each(|(plane, cells)| self.paint(plane, copy, &mask, &image.block(cells)));
        }
        Ok(())
    }
}

impl Gauged for Tiles {
    fn set_memory(&mut self, memory: Memory) {
        self.memory = memory;
    }

    fn blocks(&self) -> f64 {
        let tiles: u64 =
            (0..self.chunks.slots.len() as Id).map(|id| u64::from(self.chunks.awake.stirred(id).len())).sum();
        (tiles * self.chunks.planes as u64) as f64
    }

    fn is_settled(&self) -> bool {
        self.loose_ends.is_empty() && self.chunks.awake.chunk_count() == 0 && !self.changes_phase()
    }

    fn workload(&self, _: bool) -> Option<Workload> {
        let Chunks { slots, awake, .. } = &self.chunks;
        let awake_tiles = awake.tile_count();
        // With less than a tile awake for every two chunks, stepping every cell cannot win.
        (2 * awake_tiles > self.chunks.len() as u64).then(|| {
            let chunks = self.chunks.overlapping(Rect::EVERYWHERE).into_iter();
            let extent = chunks.fold(Rect::EMPTY, |extent, id| extent.union(area(slots[id as usize].place)));
            Workload {
                extent: extent.intersection(self.board),
                awake_tiles: awake_tiles as f64,
                blocks: (self.chunks.len() as i64 * (Chunk::SIDE / Block::SIDE).pow(2)) as f64,
            }
        })
    }
}
