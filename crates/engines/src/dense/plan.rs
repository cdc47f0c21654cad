//! How to cut a board into windows, and how many generations to take in one pass.

use lifeloom_core::Rect;
use lifeloom_kernels::{Kernel, Strip};

/// The most generations in a pass. Two margins of this width make one column.
pub(super) const MAX_GENERATIONS: u32 = 32;
/// With its margins a window of one plane is at most 480 kB, which fits the second-level cache of current processors.
const MAX_COLUMNS: usize = 40;
const MAX_ROWS: usize = 1408;
/// A window is not cut smaller than this to feed another thread, because its margins would outweigh it.
const MIN_SIDE: usize = 256;
/// Copying a window in and out takes about as many vector instructions a cell as this.
const COPY_COST: f64 = 0.1;

/// The shape of one pass over a board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub generations: u32,
    /// The columns of 64 cells that a window gives, its margins apart.
    pub columns: usize,
    /// The rows that a window gives.
    pub rows: usize,
}

impl Plan {
    /// The cheapest pass of at most `most` generations over `area`.
    pub fn new(area: Rect, most: u64, threads: usize, kernel: &Kernel) -> Self {
        let (cost_per_cell, depth) = (kernel.cost_per_cell(), (kernel.bits_per_cell() as f64).sqrt());
        let [max_columns, max_rows] = [MAX_COLUMNS, MAX_ROWS].map(|most| (most as f64 / depth) as usize);
        let (width, height) = (area.width().max(1) as usize, area.height().max(1) as usize);
        let (mut across, mut down) = (width.div_ceil(64 * max_columns), height.div_ceil(max_rows));
        // Every thread should get the same number of windows, unless there are so many that it hardly matters.
        while across.saturating_mul(down) % threads != 0 && across.saturating_mul(down) < 8 * threads {
            if (width / (across + 1)).max(height / (down + 1)) < MIN_SIDE {
                break;
            }
            if width / across > height / down { across += 1 } else { down += 1 }
        }
        let (columns, rows) = (width.div_ceil(64).div_ceil(across), height.div_ceil(down));

        // A longer pass copies less often but needs wider margins, and those come in whole columns.
        let widest = width.min(64 * columns);
        let cost = |generations: u32| {
            let margins = 2 * generations as usize;
            let words = (widest + margins).div_ceil(64) * Strip::rows_for(rows + margins);
            words as f64 * (cost_per_cell + COPY_COST * kernel.planes() as f64 / f64::from(generations))
        };
        let without_new_column = ((widest.next_multiple_of(64) - widest) / 2).max(1) as u32;
        let candidates = [without_new_column, 8, 16, 24, MAX_GENERATIONS].into_iter();
        let best = candidates.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("there are candidates");
        // Equal passes, so that the last one is not wastefully short.
        let generations = most.div_ceil(most.div_ceil(best.into())) as u32;
        Self { generations, columns, rows }
    }
}
