//! The dense engine steps every cell of a rectangle, which is the fastest way when most of them are busy.
//!
//! The board is a plain bitmap for each plane. A *pass* cuts it into windows that fit in cache, copies each one out with a
//! margin, advances it up to 32 generations, and copies the part that is still right into a second bitmap.
//! Windows only read the old bitmap and write their own part of the new one, so any thread can take any.
//!
//! Each pass covers the live cells and as far around them as they can spread, so on the infinite plane the
//! bitmap follows the pattern.

mod bitmap;
mod plan;

use std::sync::Mutex;

use lifeloom_core::{Block, Edges, EngineError, Law, Memory, OutOfMemory, Rect, Seams, Topology};
use lifeloom_kernels::{Chunk, Fence, Kernel, Sheet, Span, Strip};
use rayon::prelude::*;

use self::bitmap::Bitmap;
use self::plan::{MAX_GENERATIONS, Plan};
use crate::grid::{Gauged, Grid, Stepped, Visitor, Workload};
use crate::{Settings, Threads};

/// There are two bitmaps of each plane.
const BYTES_PER_WORD: u64 = 16;
/// The work of one call of `step`, in words × generations: a few milliseconds.
const WORK_PER_STEP: u64 = 1 << 25;
/// Below this many words × generations, a pass is over before a second thread could help.
const SHARED_WORK: u64 = 1 << 17;
/// The number of tiles that are tried to estimate how many would be awake.
const SAMPLES: u64 = 200;

pub(crate) struct Dense {
    cells: Vec<Bitmap>,
    spare: Vec<Bitmap>,
    /// No live cell is outside this.
    live: Rect,
    /// What `live` was before the edits since the last step.
    unedited: Rect,
    board: Topology,
    /// The most generations in a pass.
    longest_pass: u64,
    kernel: Kernel,
    /// Working space, one for each thread.
    strips: Vec<Mutex<Strip>>,
    threads: Threads,
    memory: Memory,
}

/// The part of the new bitmap that one window writes.
struct Target<'a> {
    area: Rect,
    /// Plane by plane.
    columns: Vec<&'a mut [u64]>,
}

/// The cells that can be live `generations` after those in `live` were.
pub(crate) fn reach(live: Rect, generations: u32, board: Topology) -> Rect {
    let (mut reach, area) = (live.grown(generations.into()), board.area());
    if board.seams() != Seams::Straight && !area.contains(reach) {
        return area;
    }
    if board.edges() == Edges::Joined {
        if reach.left < area.left || reach.right > area.right {
            (reach.left, reach.right) = (area.left, area.right);
        }
        if reach.top < area.top || reach.bottom > area.bottom {
            (reach.top, reach.bottom) = (area.top, area.bottom);
        }
    }
    reach.intersection(area)
}

impl Dense {
    /// Whether cells at (x, y) would leave the bitmap at most a few times as large as it was unedited.
    pub fn is_near(&self, x: i64, y: i64) -> bool {
        let words = |area: Rect| Bitmap::words_for(area.grown(Chunk::SIDE));
        words(self.live.union(Block::area(x, y))) / 2 <= words(self.unedited)
    }

    /// Advances by one pass of at most `most` generations, and says how many.
    fn pass(&mut self, most: u64, is_odd: bool, threads: usize) -> Result<u32, OutOfMemory> {
        let most = most.min(self.longest_pass);
        let furthest = reach(self.live, most.min(MAX_GENERATIONS.into()) as u32, self.board);
        self.memory.admit(self.bytes_for(furthest), 1)?;
        let plan = Plan::new(furthest, most, threads, &self.kernel);
        let area = reach(self.live, plan.generations, self.board);

        let mut next = std::mem::take(&mut self.spare);
        let targets = cut(&mut next, area, plan);
        self.strips.resize_with(self.strips.len().max(threads), Mutex::default);
        let advance = |thread: usize, target| {
            let mut strip = self.strips[thread].lock().expect("no window panics");
            self.advance_window(&mut strip, target, Span { generations: plan.generations, is_odd });
        };
        if threads > 1 {
            targets
                .into_par_iter()
                .for_each(|target| advance(rayon::current_thread_index().unwrap_or(0), target));
        } else {
            targets.into_iter().for_each(|target| advance(0, target));
        }
        self.spare = std::mem::replace(&mut self.cells, next);
        self.live = self.bounds();
        self.unedited = self.live;
        Ok(plan.generations)
    }

    fn advance_window(&self, strip: &mut Strip, Target { area, mut columns }: Target, span: Span) {
        let (window, across) = (area.grown(span.generations.into()), columns.len() / self.cells.len());
        let (words_across, rows) = ((window.width() as usize).div_ceil(64), window.height() as usize);
        strip.load(
            &self.kernel,
            words_across,
            rows,
            #[inline(always)]
            |plane, column, words| {
                self.read_seen(plane, window.left + 64 * column as i64, window.top, &mut words[..rows])
            },
        );
        let fenced = self.board.edges() == Edges::Dead && !self.board.area().contains(window);
        let inside =
            fenced.then(|| self.board.area().intersection(window).shifted(-window.left, -window.top));
        strip.advance(&self.kernel, span, inside);
        strip.store(
            &self.kernel,
            span.generations,
            across,
            #[inline(always)]
            |plane, column, words| {
                let within = u64::MAX >> (64 * (column as i64 + 1) - area.width()).max(0);
                for (out, word) in columns[plane * across + column].iter_mut().zip(words) {
                    *out = word & within;
                }
            },
        );
    }

    /// Like [`Bitmap::read_into`], with the cells that are seen past the edges of the board.
    #[inline(always)]
    fn read_seen(&self, plane: usize, x: i64, y: i64, words: &mut [u64]) {
        for image in self.board.images(self.live, Rect::new(x, y, 64, words.len() as i64)) {
            self.cells[plane].read_image_into(image, self.live, x, y, words);
        }
    }

    fn bytes_for(&self, area: Rect) -> u64 {
        Bitmap::words_for(area).saturating_mul(BYTES_PER_WORD * self.cells.len() as u64)
    }

    /// Makes the bitmap cover `area`, which holds every live cell.
    fn cover(&mut self, area: Rect) -> Result<(), OutOfMemory> {
        self.memory.admit(self.bytes_for(area), 1)?;
        for (new, old) in self.spare.iter_mut().zip(&self.cells) {
            for (words, x) in new.reshape(area).zip((area.left..).step_by(64)) {
                words.fill(0);
                old.read_into(x, area.top, words);
            }
        }
        std::mem::swap(&mut self.cells, &mut self.spare);
        Ok(())
    }
}

/// Makes the planes cover `area`, and cuts them into the plan's windows.
fn cut(planes: &mut [Bitmap], area: Rect, plan: Plan) -> Vec<Target<'_>> {
    let down = (area.height() as usize).div_ceil(plan.rows);
    let mut targets: Vec<Target> = Vec::new();
    for (column, words) in planes.iter_mut().flat_map(|plane| plane.reshape(area).enumerate()) {
        for (row, words) in words.chunks_mut(plan.rows).enumerate() {
            let target = column / plan.columns * down + row;
            if target == targets.len() {
                let (x, y) = (64 * column as i64, (row * plan.rows) as i64);
                let whole =
                    Rect::new(area.left + x, area.top + y, 64 * plan.columns as i64, plan.rows as i64);
                targets.push(Target {
                    area: whole.intersection(area),
                    columns: Vec::with_capacity(plan.columns),
                });
            }
            targets[target].columns.push(words);
        }
    }
    targets
}

impl Grid for Dense {
    const NAME: &'static str = "dense";

    fn new(law: &Law, settings: &Settings, extent: Rect, _: u64) -> Result<Self, EngineError> {
        let planes = || (0..law.rule.planes()).map(|_| Bitmap::default()).collect();
        let mut dense = Self {
            cells: planes(),
            spare: planes(),
            live: extent,
            unedited: extent,
            board: law.topology,
            longest_pass: if law.unfolds() { u64::MAX } else { 1 },
            kernel: settings.kernel(law)?,
            strips: Vec::new(),
            threads: settings.threads.clone(),
            memory: settings.memory,
        };
        dense.cover(extent)?;
        Ok(dense)
    }

    fn step(&mut self, most: u64, is_odd: bool) -> Result<Stepped, OutOfMemory> {
        if self.live.is_empty() {
            return Ok(Stepped::Repeating(1));
        }
        let large = Bitmap::words_for(self.live) * most.min(MAX_GENERATIONS.into()) >= SHARED_WORK;
        self.threads.clone().share(large, |threads| {
            let (mut done, mut work) = (0, 0);
            while done < most
                && work < WORK_PER_STEP / self.kernel.bits_per_cell() as u64
                && !self.live.is_empty()
            {
                let generations = match self.pass(most - done, is_odd ^ (done % 2 == 1), threads) {
                    Ok(generations) => u64::from(generations),
                    Err(error) if done == 0 => return Err(error),
                    Err(_) => break,
                };
                done += generations;
                work += Bitmap::words_for(self.cells[0].area().grown(MAX_GENERATIONS.into())) * generations;
            }
            Ok(Stepped::By(done))
        })
    }

    fn visit(&self, area: Rect, visitor: &mut Visitor) {
        let area = area.intersection(self.live);
        if area.is_empty() {
            return;
        }
        // Blocks start at multiples of their side, where a pattern's leaves do.
        let aligned = |edge: i64| edge - edge.rem_euclid(Block::SIDE);
        let (mut west, mut east) = ([Block::EMPTY; 8], [Block::EMPTY; 8]);
        for x in (aligned(area.left)..area.right).step_by(64) {
            for y in (aligned(area.top)..area.bottom).step_by(32) {
                for (plane, cells) in self.cells.iter().enumerate() {
                    [west[plane], east[plane]] = cells.blocks(x, y);
                }
                for (planes, x) in
                    [(&west, x), (&east, x + Block::SIDE)].map(|(planes, x)| (&planes[..self.cells.len()], x))
                {
                    if !planes.iter().all(Block::is_empty) {
                        visitor(x, y, planes);
                    }
                }
            }
        }
    }

    fn write(&mut self, x: i64, y: i64, mask: &Block, planes: &[Block]) -> Result<(), OutOfMemory> {
        if !self.live.contains(Block::area(x, y)) {
            let live = self.live.union((Block::union(planes) & *mask).bounds().shifted(x, y));
            if !self.cells[0].area().contains(live) {
                // With room to spare, so that a line drawn outwards does not copy the bitmap at each cell.
                self.cover(live.grown(4 * Block::SIDE).intersection(self.board.area()))?;
            }
            self.live = live;
        }
        self.cells.iter_mut().zip(planes).for_each(|(cells, plane)| cells.write(x, y, mask, plane));
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.bytes_for(self.cells[0].area())
    }

    fn population(&self) -> u64 {
        Bitmap::population(&self.cells, &self.kernel)
    }

    fn bounds(&self) -> Rect {
        self.cells.iter().map(Bitmap::live_bounds).fold(Rect::EMPTY, Rect::union)
    }
}

impl Gauged for Dense {
    fn set_memory(&mut self, memory: Memory) {
        self.memory = memory;
    }

    fn blocks(&self) -> f64 {
        self.bytes() as f64 / (2 * size_of::<Block>()) as f64
    }

    fn is_settled(&self) -> bool {
        self.live.is_empty()
    }

    fn workload(&self, is_odd: bool) -> Option<Workload> {
        let (extent, side) = (self.live, Chunk::TILE_SIDE as u64);
        let tiles = (extent.width() as u64).div_ceil(side) * (extent.height() as u64).div_ceil(side);
        let samples = (4 * tiles).min(SAMPLES);
        let (mut restless, mut occupied) = (0, 0);
        let (mut sheet, mut window) = (Sheet::default(), vec![Block::EMPTY; self.cells.len()]);
        for sample in 0..samples {
            // These steps, from the plastic number, spread points evenly without falling into any grid.
            let along = |step: f64, cells: i64| ((0.5 + sample as f64 * step).fract() * cells as f64) as i64;
            let x = extent.left + along(0.754_877_666, extent.width()) - Block::SIDE / 2;
            let y = extent.top + along(0.569_840_291, extent.height()) - Block::SIDE / 2;
            for (plane, cells) in window.iter_mut().enumerate() {
                let mut rows = [0; 32];
                self.read_seen(plane, x, y, &mut rows);
                *cells = Block(rows.map(|row| row as u32));
            }
            let fence = Fence { inside: self.board.area().shifted(-x, -y), edges: self.board.edges() };
            restless += u32::from(self.kernel.is_restless(&mut sheet, &window, fence, is_odd));
            occupied += u32::from(!Block::union(&window).is_empty());
        }
        let share = |count: u32| f64::from(count) / samples.max(1) as f64;
        // A change wakes the tiles around it too, about half as many again.
        let awake = 1.0 - (1.0 - share(restless)).powf(1.5);
        let blocks = share(occupied) * 2.0 * Bitmap::words_for(extent) as f64 / 32.0;
        Some(Workload { extent, awake_tiles: awake * tiles as f64, blocks })
    }
}
