//! Holds dense or tiles, and now and then asks whether the other would be cheaper.
//!
//! The answer comes from counting, not from a clock, so the same run always makes the same choices. Costs
//! are in vector instructions; the constants turn bookkeeping into that unit, and were measured.

use lifeloom_core::{
    BigUint, Block, Edges, Engine, EngineError, Law, Memory, Point, Rect, Universe, Watcher,
};
use lifeloom_kernels::{Chunk, Kernel};
use num_traits::ToPrimitive;

use super::restart;
use crate::Settings;
use crate::anchored::{Anchored, GRID_PERCENT, anchor};
use crate::dense::{Dense, reach};
use crate::grid::{Gauged, Workload};
use crate::tiles::Tiles;

/// Finding an awake tile's neighbours and waking them, for each generation.
const TILE_OVERHEAD: f64 = 40.0;
/// What a tile on the edge of a board costs beside that: masks, and on a torus its copy across the seam.
const DEAD_EDGE_OVERHEAD: f64 = 60.0;
const SEAM_OVERHEAD: f64 = 600.0;
/// Copying a dense window in and out, for each cell and generation.
const DENSE_OVERHEAD: f64 = 0.006;
/// Planning a dense pass, for each generation.
const PASS_OVERHEAD: f64 = 200.0;
/// Moving one block from one engine to another.
const MOVE_COST: f64 = 4000.0;
/// Another engine has to be this much cheaper, so that a pattern near the balance stays where it is.
const HYSTERESIS: f64 = 1.25;
/// The fewest generations between two reviews. A multiple of every engine's natural step.
const REVIEW_INTERVAL: u64 = 96;
/// The most, which bounds how long a pattern that has changed its ways stays in the wrong engine.
const LONGEST_INTERVAL: u64 = 32 * REVIEW_INTERVAL;
/// All tiles are awake at first. After this many generations, those that can sleep do.
const WARM_UP: u64 = 2 * Chunk::STRIDE as u64;

/// What one of those instructions takes in a sparse pattern, in seconds, to weigh them against HashLife's time.
const INSTRUCTION_TIME: f64 = 0.2e-9;
/// What a block of a sparse pattern takes in tiles.
pub(super) const BYTES_PER_BLOCK: f64 = 2500.0;

/// About what a generation would take, for a pattern that has cells in this many blocks and changes in this many.
pub(super) fn seconds_per_generation(occupied: f64, restless: f64, law: &Law, kernel: &Kernel) -> f64 {
    // A block is seen from all of its cells, and is called restless for a change among those in its middle.
    // Samples miss a lone ant, so one is taken to be there.
    let awake_tiles =
        (2.0 * restless).max(1.0).min(occupied) * (Block::SIDE as f64 / Chunk::TILE_SIDE as f64).powi(2);
    let workload = Workload { extent: Rect::EMPTY, awake_tiles, blocks: occupied };
    INSTRUCTION_TIME * (PASS_OVERHEAD + Choice::Tiles.cost(&workload, law, kernel))
}

pub(crate) struct Grids {
    current: Current,
    settings: Settings,
    kernel: Kernel,
    /// Generations since the start or the last edit. Patterns change fastest when young, so reviews get rarer.
    age: u64,
    since_review: u64,
    /// The generation at which the pattern was last moved for want of memory.
    full_at: Option<BigUint>,
}

enum Current {
    Dense(Anchored<Dense>),
    Tiles(Anchored<Tiles>),
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Dense,
    Tiles,
}

impl Choice {
    fn other(self) -> Self {
        match self {
            Self::Dense => Self::Tiles,
            Self::Tiles => Self::Dense,
        }
    }

    fn start(self, universe: &Universe, settings: &Settings) -> Result<Current, EngineError> {
        Ok(match self {
            Self::Dense => Current::Dense(Anchored::new(universe, settings)?),
            Self::Tiles => Current::Tiles(Anchored::new(universe, settings)?),
        })
    }

    /// What one generation of this workload costs.
    fn cost(self, workload: &Workload, law: &Law, kernel: &Kernel) -> f64 {
        let (cost_per_cell, planes) = (kernel.cost_per_cell(), kernel.planes() as f64);
        match self {
            Self::Dense => {
                let stepped = reach(workload.extent, 16, law.topology).grown(24);
                let cells = stepped.width() as f64 * stepped.height() as f64;
                cells * (cost_per_cell + planes * DENSE_OVERHEAD) + PASS_OVERHEAD
            }
            Self::Tiles => {
                let board = law.topology;
                let share =
                    |side: Option<i64>| side.map_or(0.0, |cells| 2.0 * Block::SIDE as f64 / cells as f64);
                let on_edge = (share(board.width()) + share(board.height())).min(1.0);
                let edge = if board.edges() == Edges::Joined { SEAM_OVERHEAD } else { DEAD_EDGE_OVERHEAD };
                workload.awake_tiles
                    * (Block::SIDE.pow(2) as f64 * cost_per_cell + planes * (TILE_OVERHEAD + on_edge * edge))
            }
        }
    }
}

impl Grids {
    pub fn new(universe: &Universe, settings: &Settings) -> Result<Self, EngineError> {
        let kernel = settings.kernel(universe.law())?;
        // Nothing has been stepped yet, so every block counts as busy.
        let blocks = universe.pattern().block_count().to_f64().unwrap_or(f64::INFINITY);
        let awake_tiles = blocks * (Block::SIDE as f64 / Chunk::TILE_SIDE as f64).powi(2);
        let workload = Workload { extent: anchor(universe)?.1, awake_tiles, blocks };
        let cost = |choice: Choice| choice.cost(&workload, universe.law(), &kernel);
        // Where cells are looked up, guessing that wrongly would cost too much.
        let is_dense = cost(Choice::Dense) < cost(Choice::Tiles) && !kernel.looks_cells_up();
        let choice = if is_dense { Choice::Dense } else { Choice::Tiles };
        let current =
            choice.start(universe, settings).or_else(|_| choice.other().start(universe, settings))?;
        Ok(Self { current, settings: settings.clone(), kernel, age: 0, since_review: 0, full_at: None })
    }

    pub fn engine(&self) -> &dyn Engine {
        match &self.current {
            Current::Dense(engine) => engine,
            Current::Tiles(engine) => engine,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        match &mut self.current {
            Current::Dense(engine) => engine,
            Current::Tiles(engine) => engine,
        }
    }

    fn choice(&self) -> Choice {
        match self.current {
            Current::Dense(_) => Choice::Dense,
            Current::Tiles(_) => Choice::Tiles,
        }
    }

    fn gauge(&self) -> &dyn Gauged {
        match &self.current {
            Current::Dense(engine) => &engine.grid,
            Current::Tiles(engine) => &engine.grid,
        }
    }

    /// Whether the other engine would repay the move within `horizon` generations.
    fn move_pays(&self, workload: &Workload, horizon: f64) -> bool {
        let cost = |choice: Choice| choice.cost(workload, self.engine().law(), &self.kernel);
        let saving = cost(self.choice()) - HYSTERESIS * cost(self.choice().other());
        saving * horizon > workload.blocks * MOVE_COST * self.kernel.planes() as f64
    }

    /// Moves the pattern to the other engine, and says whether that had room for it.
    fn switch(&mut self) -> bool {
        let (from, universe) = (self.choice(), self.engine().snapshot());
        let switched =
            restart(&mut self.current, &universe, &self.settings, [from.other(), from], Choice::start);
        self.set_memory(self.settings.memory);
        switched
    }

    pub fn set_memory(&mut self, memory: Memory) {
        self.settings.memory = memory;
        match &mut self.current {
            Current::Dense(engine) => engine.grid.set_memory(memory.share(GRID_PERCENT)),
            Current::Tiles(engine) => engine.grid.set_memory(memory.share(GRID_PERCENT)),
        }
    }

    pub fn is_settled(&self) -> bool {
        self.gauge().is_settled()
    }

    /// Whether the time of the last generations says anything about the next.
    pub fn is_under_way(&self) -> bool {
        self.age > WARM_UP && !self.is_settled()
    }

    /// About how many blocks there are to move.
    pub fn blocks(&self) -> f64 {
        self.gauge().blocks()
    }

    /// Advances by `left` or up to the next review, whichever comes first.
    pub fn advance_some(&mut self, left: &BigUint, watcher: &mut Watcher) -> Result<(), EngineError> {
        let interval = (self.age / 8).clamp(1, LONGEST_INTERVAL).next_multiple_of(REVIEW_INTERVAL);
        if self.since_review >= interval {
            self.since_review = 0;
            // A caller who takes short steps is likely to take as many again.
            let horizon = if *left > interval.into() { left.to_f64() } else { self.age.to_f64() };
            let horizon = horizon.unwrap_or(f64::INFINITY);
            if self
                .gauge()
                .workload(self.engine().generation().bit(0))
                .is_some_and(|workload| self.move_pays(&workload, horizon))
            {
                self.switch();
            }
        }
        if self.is_settled() {
            return self.engine_mut().advance_watched(left, watcher);
        }
        let most = if self.age == 0 && self.choice() == Choice::Tiles { WARM_UP } else { interval };
        let generations = left.to_u64().map_or(most, |left| left.min(most));
        match self.engine_mut().advance_watched(&generations.into(), watcher) {
            // The same pattern can be much smaller in the other engine.
            Err(EngineError::OutOfMemory(_))
                if self.full_at.as_ref() != Some(self.engine().generation()) && self.switch() =>
            {
                self.full_at = Some(self.engine().generation().clone());
            }
            result => result?,
        }
        self.age = self.age.saturating_add(generations);
        self.since_review += generations;
        Ok(())
    }

    pub fn write(&mut self, corner: &Point, mask: &Block, planes: &[Block]) -> Result<(), EngineError> {
        // A bitmap would have to cover all the space between the pattern and a distant edit.
        if let Current::Dense(dense) = &self.current
            && !dense.offset(corner).is_ok_and(|(x, y)| dense.grid.is_near(x, y))
        {
            self.switch();
        }
        self.age = 0;
        self.engine_mut().write(corner, mask, planes)
    }
}
