//! What a player does to the cells. It is stored as it was asked for, and meets the cells when it is replayed.

use std::collections::BTreeMap;

use lifeloom_core::{Block, Colour, Engine, EngineError, Memory, Orientation, Pattern, Point, Rect, Soup};
use lifeloom_world::{Edit, Painted};
use serde::{Deserialize, Serialize};

use crate::cells::{Dot, Reader, dots};

/// One leap between judging and replaying can make billions of cells. Work that then meets more than this does nothing.
/// These decide what a replay does, so they are part of the stored format.
const MOST_TAKEN_CELLS: u32 = 1_000_000;
const MOST_TAKEN_SQUARES: u32 = 32_768;

/// The order of fields and variants is part of the stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Work {
    Cells(Vec<Dot>),
    /// Takes back these differences, in the cells that are still as they left them.
    Revert(Vec<Difference>),
    Move {
        area: Edges,
        to: (i64, i64),
        mirrored: bool,
        turns: u8,
    },
    Fill {
        area: Edges,
        share: f64,
        seed: u64,
    },
    Clear {
        area: Edges,
        is_outside: bool,
    },
}

/// The left, top, right and bottom of a [`Rect`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edges(pub [i64; 4]);

impl Edges {
    pub fn rect(self) -> Rect {
        let [left, top, right, bottom] = self.0;
        Rect { left, top, right, bottom }
    }

    pub fn filled(self) -> Pattern {
        self.rect().bounds_from(&Point::default()).as_ref().map(Pattern::filled).unwrap_or_default()
    }
}

/// What some work has done to one cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Difference {
    at: (i64, i64),
    before: u8,
    after: u8,
}

impl Work {
    /// The number of cells that it lists.
    pub fn len(&self) -> usize {
        match self {
            Self::Cells(dots) => dots.len(),
            Self::Revert(differences) => differences.len(),
            _ => 0,
        }
    }

    /// The live cells that it would take away or move.
    pub fn taken(&self, engine: &dyn Engine) -> Pattern {
        match *self {
            Self::Cells(_) | Self::Revert(_) | Self::Fill { .. } => Pattern::default(),
            Self::Clear { area, is_outside: true } => engine.snapshot().pattern().difference(&area.filled()),
            Self::Clear { area, .. } | Self::Move { area, .. } => {
                engine.snapshot().pattern().intersection(&area.filled())
            }
        }
    }

    /// Does it, and says which cells it has changed.
    pub fn apply(&self, board: &mut Painted, colour: Colour) -> Result<Vec<Difference>, EngineError> {
        let (mut reader, mut differences) = (Reader::new(board.engine()), Vec::new());
        let mut by_state: BTreeMap<u8, Vec<(i64, i64)>> = BTreeMap::new();
        for ((.., at), state) in self
            .targets(board.engine())
            .into_iter()
            .map(|dot| (in_squares(dot), dot.2))
            .collect::<BTreeMap<_, _>>()
        {
            // The rule may have lost this state since the work was judged.
            let after = if board.engine().law().rule.admit(state).is_ok() { state } else { 1 };
            let before = reader.state(at);
            differences.extend((before != after).then_some(Difference { at, before, after }));
            by_state.entry(after).or_default().push(at);
        }
        for (state, cells) in by_state {
            board.edit(
                &Edit::Cells { at: Point::default(), shape: cells.into_iter().collect(), state },
                colour,
            )?;
        }
        Ok(differences)
    }

    /// The states that cells are to get. Of two for one cell, the later counts.
    fn targets(&self, engine: &dyn Engine) -> Vec<Dot> {
        let taken = self.taken(engine);
        if taken.population() > MOST_TAKEN_CELLS.into() || taken.block_count() > MOST_TAKEN_SQUARES.into() {
            return Vec::new();
        }
        let erased = dots(&taken).into_iter().map(|(x, y, _)| (x, y, 0));
        match *self {
            Self::Cells(ref dots) => dots.clone(),
            Self::Revert(ref differences) => {
                let mut reader = Reader::new(engine);
                let untouched = differences.iter().filter(|it| reader.state(it.at) == it.after);
                untouched.map(|it| (it.at.0, it.at.1, it.before)).collect()
            }
            Self::Clear { .. } => erased.collect(),
            Self::Move { area, to, mirrored, turns } => {
                let way = Orientation { mirrored, turns };
                let corner = area.filled().oriented(way).bounds().unwrap_or_default().top_left();
                erased
                    .chain(dots(&taken.oriented(way).shifted(&Point::new(to.0 - corner.x, to.1 - corner.y))))
                    .collect()
            }
            Self::Fill { area, share, seed } => {
                let area = area.rect();
                let soup =
                    Soup { width: area.width() as u32, height: area.height() as u32, density: share, seed };
                let live = soup.pattern(Memory::UNLIMITED).expect("there is no limit");
                let live = dots(&live.shifted(&Point::new(area.left, area.top)));
                area.squares(1).map(|(x, y)| (x, y, 0)).chain(live).collect()
            }
        }
    }
}

/// A key that sorts cells square by square, which is the order in which a [`Reader`] is quick.
fn in_squares((x, y, _): Dot) -> (i64, i64, (i64, i64)) {
    (x.div_euclid(Block::SIDE), y.div_euclid(Block::SIDE), (x, y))
}
