//! What an engine has to supply if it holds its cells at 64-bit offsets.

use lifeloom_core::{Block, EngineError, Law, Memory, OutOfMemory, Rect};

use crate::Settings;

/// Receives the offset of a square's top left corner, and its planes.
pub(crate) type Visitor<'a> = dyn FnMut(i64, i64, &[Block]) + 'a;

/// What [`Grid::step`] did.
pub(crate) enum Stepped {
    /// It advanced this many generations.
    By(u64),
    /// Nothing, because the cells repeat after this many generations, for ever.
    Repeating(u64),
}

/// How much there is to do, in terms that let one engine's cost be weighed against another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workload {
    /// A rectangle around the live cells.
    pub extent: Rect,
    /// About how many tiles are awake, or would be.
    pub awake_tiles: f64,
    /// About how many blocks have live cells.
    pub blocks: f64,
}

/// Cells at 64-bit offsets. Along a finite axis of the board, an offset is the coordinate itself.
pub(crate) trait Grid: Send + Sized {
    const NAME: &'static str;

    /// An empty grid, which is about to get `blocks` blocks of cells within `extent`.
    fn new(law: &Law, settings: &Settings, extent: Rect, blocks: u64) -> Result<Self, EngineError>;

    /// Advances by at least one generation and at most `most`, and returns within milliseconds if it can.
    fn step(&mut self, most: u64, is_odd: bool) -> Result<Stepped, OutOfMemory>;

    /// Visits every live cell in `area` once, in blocks at any offset. It may visit some around it as well.
    fn visit(&self, area: Rect, visitor: &mut Visitor);

    /// In the square at (x, y), gives the cells in `mask`, which are all on the board, the states in `planes`.
    fn write(&mut self, x: i64, y: i64, mask: &Block, planes: &[Block]) -> Result<(), OutOfMemory>;

    /// About how much memory it takes now.
    fn bytes(&self) -> u64;

    /// The number of live cells.
    fn population(&self) -> u64 {
        let mut population = 0;
        self.visit(Rect::EVERYWHERE, &mut |_, _, planes| {
            population += u64::from(Block::union(planes).population())
        });
        population
    }

    /// The smallest rectangle around the live cells.
    fn bounds(&self) -> Rect {
        let mut bounds = Rect::EMPTY;
        self.visit(Rect::EVERYWHERE, &mut |x, y, planes| {
            if !bounds.contains(Block::area(x, y)) {
                bounds = bounds.union(Block::union(planes).bounds().shifted(x, y));
            }
        });
        bounds
    }
}

/// A grid that `auto` can move a pattern to and from.
pub(crate) trait Gauged {
    /// What there is to do now, unless it is plain without looking that this grid is the one for it.
    fn workload(&self, is_odd: bool) -> Option<Workload>;

    /// About how many blocks there would be to move.
    fn blocks(&self) -> f64;

    /// Whether the cells are known to repeat for ever, so that any number of generations takes no time.
    fn is_settled(&self) -> bool;

    /// Replaces the limit on the grid's memory. One that is already passed stops the next step.
    fn set_memory(&mut self, memory: Memory);
}
