//! Makes an [`Engine`] of a [`Grid`], by anchoring its offsets at a point and counting its generations.

use lifeloom_core::{
    BigUint, Block, Bounds, Engine, EngineError, Frame, Law, MAX_OFFSET, Memory, Pattern, PatternBuilder,
    Point, Rect, Universe, Viewport, Watcher,
};
use num_traits::{ToPrimitive, Zero};

use crate::Settings;
use crate::grid::{Grid, Stepped};
use crate::render::render;

/// The grid's part of the memory limit. The rest is enough for a snapshot of any grid.
pub(crate) const GRID_PERCENT: u64 = 60;

pub(crate) struct Anchored<G> {
    pub grid: G,
    /// Where the grid's offset (0, 0) is.
    anchor: Point,
    law: Law,
    generation: BigUint,
}

/// The anchor for a universe, and where its cells are from there.
pub(crate) fn anchor(universe: &Universe) -> Result<(Point, Rect), EngineError> {
    let Some(bounds) = universe.pattern().bounds() else { return Ok((Point::default(), Rect::EMPTY)) };
    let (board, centre) = (universe.law().topology, bounds.centre());
    // It is even, so that a triangle's offset still says which way it points.
    let anchor = Point::new(
        if board.width().is_some() { 0.into() } else { centre.x >> 1 << 1 },
        if board.height().is_some() { 0.into() } else { centre.y >> 1 << 1 },
    );
    let ((left, top), (right, bottom)) =
        (near(&bounds.top_left(), &anchor)?, near(&bounds.bottom_right(), &anchor)?);
    Ok((anchor, Rect { left, top, right: right + 1, bottom: bottom + 1 }))
}

fn near(point: &Point, anchor: &Point) -> Result<(i64, i64), EngineError> {
    point
        .offset_from(anchor)
        .filter(|(x, y)| x.abs().max(y.abs()) <= MAX_OFFSET)
        .ok_or(EngineError::TooFarApart)
}

impl<G: Grid> Anchored<G> {
    pub fn new(universe: &Universe, settings: &Settings) -> Result<Self, EngineError> {
        let (pattern, law) = (universe.pattern(), universe.law().clone());
        let (anchor, extent) = anchor(universe)?;
        let settings = Settings { memory: settings.memory.share(GRID_PERCENT), ..settings.clone() };
        let mut grid = G::new(&law, &settings, extent, pattern.block_count().to_u64().unwrap_or(u64::MAX))?;
        if !pattern.is_empty() {
            let (dx, dy) = pattern
                .origin()
                .offset_from(&anchor)
                .filter(|_| pattern.is_walkable())
                .ok_or(EngineError::TooFarApart)?;
            for (x, y, planes) in pattern.blocks() {
                match planes.get(..law.rule.planes()) {
                    Some(planes) => grid.write(x + dx, y + dy, &Block::union(planes), planes),
                    None => grid.write(
                        x + dx,
                        y + dy,
                        &Block::union(planes),
                        &Block::all_planes(planes)[..law.rule.planes()],
                    ),
                }?;
            }
        }
        Ok(Self { grid, anchor, law, generation: universe.generation().clone() })
    }

    /// Where a point is on the grid.
    pub fn offset(&self, point: &Point) -> Result<(i64, i64), EngineError> {
        near(point, &self.anchor)
    }
}

impl<G: Grid> Engine for Anchored<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn law(&self) -> &Law {
        &self.law
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance_watched(&mut self, by: &BigUint, watcher: &mut Watcher) -> Result<(), EngineError> {
        let mut left = by.clone();
        while !left.is_zero() {
            if watcher(&self.generation).is_break() {
                return Err(EngineError::Cancelled);
            }
            let passed = match self.grid.step(left.to_u64().unwrap_or(u64::MAX), self.generation.bit(0))? {
                Stepped::By(generations) => generations.into(),
                Stepped::Repeating(period) => &left - &left % period,
            };
            left -= &passed;
            self.generation += passed;
        }
        Ok(())
    }

    fn read(&self, corner: &Point, planes: &mut [Block]) {
        planes.fill(Block::EMPTY);
        if let Some((left, top)) = corner.offset_from(&self.anchor) {
            self.grid.visit(Block::area(left, top), &mut |x, y, parts| {
                planes
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(plane, part)| *plane |= part.shifted(x - left, y - top));
            });
        }
    }

    fn write(&mut self, corner: &Point, mask: &Block, planes: &[Block]) -> Result<(), EngineError> {
        self.law.rule.admit(mask.highest_state(planes))?;
        let live = Block::union(planes) & *mask;
        let (x, y) = self.offset(corner)?;
        let on_board =
            Block::filled(self.law.topology.area().intersection(Block::area(x, y)).shifted(-x, -y));
        if live & on_board != live {
            self.law.topology.admit(&Pattern::from_cells(live.cells()).shifted(corner))?;
        }
        Ok(self.grid.write(
            x,
            y,
            &(*mask & on_board),
            &Block::all_planes(planes)[..self.law.rule.planes()],
        )?)
    }

    fn population(&self) -> BigUint {
        self.grid.population().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.grid.bounds().bounds_from(&self.anchor)
    }

    fn bytes(&self) -> u64 {
        self.grid.bytes()
    }

    fn render(&self, viewport: &Viewport) -> Frame {
        render(&self.anchor, viewport, |area, visitor| self.grid.visit(area, visitor))
    }

    fn snapshot(&self) -> Universe {
        let mut builder = PatternBuilder::new(self.law.rule.states(), Memory::UNLIMITED);
        self.grid.visit(Rect::EVERYWHERE, &mut |x, y, planes| {
            builder.add_block(x, y, planes).expect("there is no limit");
        });
        Universe::new(builder.finish().shifted(&self.anchor), self.law.clone(), self.generation.clone())
            .expect("a grid keeps its cells on the board")
    }
}
