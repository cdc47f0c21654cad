//! The ways in which a person changes a world.

use std::collections::BTreeMap;

use lifeloom_core::{Block, Engine, EngineError, Law, Pattern, Point, Shape, Topology, Universe};
use lifeloom_engines::Settings;

/// A stroke between two points is cut off after this many cells, which no screen is wide enough to show.
const LONGEST_LINE: i64 = 100_000;

/// One change, which happens whole between two generations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Gives some cells one state, and leaves the others.
    Cells {
        /// Where the shape's (0, 0) is.
        at: Point,
        /// The cells.
        shape: Shape,
        /// What they become.
        state: u8,
    },
    /// Changes the rule and the board. A cell dies if the new rule does not have its state.
    Law(Law),
    /// Kills every cell.
    Clear,
}

impl Edit {
    /// Draws or erases a straight line, as far as it is on the board.
    pub fn line(from: &Point, to: &Point, state: u8, board: Topology) -> Self {
        let (dx, dy) = from.offset_from(to).unwrap_or_default();
        let steps = dx.abs().max(dy.abs());
        let along =
            |distance: i64, step: i64| (distance as f64 * step as f64 / steps.max(1) as f64).round() as i64;
        let cells = (0..=steps.min(LONGEST_LINE)).map(|step| (along(dx, step), along(dy, step)));
        let shape = cells.filter(|&(x, y)| board.contains(&to.shifted(x, y))).collect();
        Self::Cells { at: to.clone(), shape, state }
    }

    /// Adds a shape with its middle at `centre`.
    pub fn stamp(shape: &Shape, centre: &Point, state: u8) -> Self {
        let bounds = shape.bounds();
        let at = centre.shifted(-bounds.left - bounds.width() / 2, -bounds.top - bounds.height() / 2);
        Self::Cells { at, shape: shape.clone(), state }
    }

    /// About how much memory it takes to remember.
    pub(crate) fn bytes(&self) -> usize {
        let cells = if let Self::Cells { shape, .. } = self { size_of_val(shape.cells()) } else { 0 };
        2 * size_of::<Self>() + cells
    }

    /// If this fails for want of memory, a part of it may have been done.
    pub(crate) fn apply(&self, engine: &mut Box<dyn Engine>, settings: &Settings) -> Result<(), EngineError> {
        let (law, generation) = (engine.law().clone(), engine.generation().clone());
        match self {
            Self::Cells { at, shape, state } => {
                law.rule.admit(*state)?;
                if *state != 0 {
                    law.topology.admit(&shape.pattern().shifted(at))?;
                }
                let mut masks: BTreeMap<(i64, i64), Block> = BTreeMap::new();
                for (x, y) in shape.iter() {
                    let (column, row) = (x.rem_euclid(Block::SIDE), y.rem_euclid(Block::SIDE));
                    masks.entry((x - column, y - row)).or_default().0[row as usize] |= 1 << column;
                }
                let cells = Block::FULL.in_state(*state);
                for ((x, y), mask) in masks {
                    engine.write(&at.shifted(x, y), &mask, &cells)?;
                }
            }
            Self::Law(law) => *engine = settings.start(&engine.snapshot().forced_under(law.clone())?)?,
            Self::Clear => *engine = settings.start(&Universe::new(Pattern::default(), law, generation)?)?,
        }
        Ok(())
    }
}
