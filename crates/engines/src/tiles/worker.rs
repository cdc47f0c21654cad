//! One thread's part of a step: the chunks in a range of indices.

use lifeloom_core::{Edges, Rect, Topology};
use lifeloom_kernels::{Batch, Changes, Chunk, ChunkJob, Fence, Kernel, Span, TileSet};

use super::MARGIN;
use super::awake::Range;
use super::chunks::{Id, Slot, VOID, area};

/// What all workers read.
pub(super) struct Shared<'a> {
    pub kernel: &'a Kernel,
    pub board: Topology,
    pub stride: Span,
    pub slots: &'a [Slot],
    pub cells: &'a [Chunk],
}

/// Its own cache line keeps one worker's lists from slowing another's.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    jobs: Vec<(Id, TileSet)>,
    changes: Vec<Changes>,
    batch: Batch,
    /// The chunks that need what only one thread may do: to be removed, to have a neighbour added, to wake
    /// one in another range, or to be copied across a seam.
    pub loose_ends: Vec<(Id, Changes)>,
}

impl Worker {
    /// Steps the awake tiles of a range into `next`, which is that range of chunks, and wakes the next ones.
    pub fn step(&mut self, shared: &Shared, mut awake: Range, next: &mut [Chunk]) {
        let &Shared { kernel, board, stride, slots, cells } = shared;
        let (board_area, edges) = (board.area(), board.edges());
        let interior = board_area.grown(-MARGIN);
        let near_edge = |slot: &Slot| -> Option<Rect> {
            (board != Topology::INFINITE).then(|| area(slot.place)).filter(|chunk| !interior.contains(*chunk))
        };

        self.jobs.clear();
        awake.drain(|id, tiles| self.jobs.push((id, tiles)));
        self.changes.resize(self.jobs.len(), Changes::default());
        kernel.step_chunks(
            #[inline(always)]
            |index| {
                let (id, awake) = self.jobs[index];
                let slot = &slots[id as usize];
                let fence = near_edge(slot)
                    .map(|chunk| Fence { inside: board_area.shifted(-chunk.left, -chunk.top), edges });
                ChunkJob { around: slot.around, awake, fence }
            },
            stride,
            cells,
            (awake.first, next),
            &mut self.changes,
            &mut self.batch,
        );

        for (&(id, _), &changes) in self.jobs.iter().zip(&self.changes) {
            let slot = &slots[id as usize];
            let mut done = edges == Edges::Dead || changes.changed.is_empty() || near_edge(slot).is_none();
            awake.wake(id, changes.woken & TileSet::ALL);
            for ((column, row), tiles) in changes.woken.in_neighbours() {
                let other = slot.around[row][column];
                done &= other != VOID && awake.wake(other, tiles);
            }
            if !done {
                self.loose_ends.push((id, changes));
            }
        }
        for (&(id, _), &changes) in self.jobs.iter().zip(&self.changes) {
            if awake.is_asleep(id)
                && cells[id as usize * kernel.planes()..][..kernel.planes()].iter().all(Chunk::is_empty)
            {
                self.loose_ends.push((id, changes));
            }
        }
    }
}
