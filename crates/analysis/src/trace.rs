//! Every generation of a small pattern, and what became of each cell.

use lifeloom_core::{BigUint, EngineError, Law, Shape, Universe};
use lifeloom_engines::Settings;

use crate::Motion;
use crate::evolution::{Evolution, without_marks};

const MAX_GENERATIONS: u64 = 100_000;
/// Over all steps together.
const MAX_CELLS: u64 = 5_000_000;
/// With this, no coordinate of a trace passes 2^53, so JSON can hold it as a number.
const MAX_COORDINATE_BITS: u64 = 50;

/// One generation, and how it came from the one before. In the first step, the three counts are 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The live cells.
    pub cells: Shape,
    /// The cells that were live before and still are.
    pub survived: usize,
    /// The cells that were dead before.
    pub born: usize,
    /// The cells that were live before and are not now.
    pub died: usize,
}

/// The history of a small pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// The rule and the board.
    pub law: Law,
    /// The generation of the first step.
    pub first_generation: BigUint,
    /// The start, and then one step for each generation.
    pub steps: Vec<Step>,
    /// The generation after the last step, which tells the fates of that step's cells.
    pub following: Shape,
    /// The starting cells that are live in every step.
    pub always_live: Shape,
    /// The starting cells that are live in the last step, after a gap.
    pub returned: Shape,
    /// Each time that the starting shape is seen again: after how many generations, and how far it has moved.
    pub recurrences: Vec<Motion>,
}

/// Why there is no trace.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    /// Too many generations or cells.
    #[error("a trace holds at most 100,000 generations, and 5,000,000 cells over all of them")]
    TooLong,
    /// The pattern's coordinates are too large.
    #[error("a trace needs a pattern within 2^50 cells of (0, 0)")]
    TooFar,
    /// The rule has more states than two.
    #[error("a trace follows cells that are either dead or live, and this pattern's rule has {0} states")]
    TooManyStates(u16),
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl Trace {
    /// Follows a pattern for this many generations. Under a History rule, it follows the live cells.
    pub fn new(universe: &Universe, generations: u64, settings: &Settings) -> Result<Self, TraceError> {
        let universe = &without_marks(universe);
        let (pattern, rule) = (universe.pattern(), &universe.law().rule);
        if rule.states() > 2 {
            return Err(TraceError::TooManyStates(rule.states()));
        }
        if generations > MAX_GENERATIONS || pattern.population() > MAX_CELLS.into() {
            return Err(TraceError::TooLong);
        }
        let edges = pattern.bounds().into_iter().flat_map(|b| [b.left, b.top, b.right, b.bottom]);
        if edges.into_iter().any(|edge| edge.bits() > MAX_COORDINATE_BITS) {
            return Err(TraceError::TooFar);
        }

        let mut evolution = Evolution::new(universe, settings)?;
        let start = evolution.shape()?;
        let mut steps = vec![Step { cells: start.clone(), survived: 0, born: 0, died: 0 }];
        let (mut always_live, mut recurrences, mut total) = (start.clone(), Vec::new(), start.len() as u64);
        for period in 1..=generations {
            let (before, cells) = (&steps[steps.len() - 1].cells, evolution.next_shape()?);
            total += cells.len() as u64;
            if total > MAX_CELLS {
                return Err(TraceError::TooLong);
            }
            always_live = always_live.filtered(|cell| cells.contains(cell));
            let motion = cells.displacement_from(&start).map(|displacement| Motion { period, displacement });
            recurrences.extend(motion.filter(|motion| !start.is_empty() && motion.goes_on_under(rule)));
            let survived = cells.iter().filter(|&cell| before.contains(cell)).count();
            steps.push(Step { survived, born: cells.len() - survived, died: before.len() - survived, cells });
        }
        let last = &steps[steps.len() - 1].cells;
        Ok(Self {
            law: universe.law().clone(),
            first_generation: universe.generation().clone(),
            following: evolution.next_shape()?,
            returned: start.filtered(|cell| last.contains(cell) && !always_live.contains(cell)),
            steps,
            always_live,
            recurrences,
        })
    }

    /// The generation after the step with this index.
    pub fn after(&self, step: usize) -> &Shape {
        self.steps.get(step + 1).map_or(&self.following, |next| &next.cells)
    }

    /// The universe that the trace starts from.
    pub fn start(&self) -> Universe {
        Universe::new(self.steps[0].cells.pattern(), self.law.clone(), self.first_generation.clone())
            .expect("it was traced on this board")
    }
}
