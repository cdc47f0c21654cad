//! Runs the plain definitions as an engine: the one page of Life, or else each family's own.

use foldhash::{HashMap, HashSet};
use lifeloom_core::{Block, EngineError, Law, Memory, OutOfMemory, Rect, Rule};
use lifeloom_reference::next_generation;

use crate::Settings;
use crate::grid::{Grid, Stepped, Visitor};

/// At worst each candidate for the next generation is in two sets that are growing.
const BYTES_PER_CANDIDATE: u64 = 112;

type States = HashMap<(i64, i64), u8>;

pub(crate) struct Reference {
    /// Every cell that is not in state 0.
    cells: States,
    law: Law,
    memory: Memory,
}

impl Reference {
    fn next_by_definition(&self, is_odd: bool) -> States {
        let Law { rule, topology } = &self.law;
        let near = self.cells.keys().flat_map(|&(x, y)| Rect::new(x, y, 1, 1).grown(rule.range()).squares(1));
        let candidates: HashSet<_> = near.filter_map(|cell| topology.locate(cell)).collect();
        let state = |cell| topology.locate(cell).and_then(|cell| self.cells.get(&cell).copied()).unwrap_or(0);
        let next = |(x, y)| ((x, y), rule.next_state((x, y), is_odd, &|dx, dy| state((x + dx, y + dy))));
        candidates.into_iter().map(next).filter(|cell| cell.1 != 0).collect()
    }
}

impl Grid for Reference {
    const NAME: &'static str = "reference";

    fn new(law: &Law, settings: &Settings, _: Rect, blocks: u64) -> Result<Self, EngineError> {
        settings.memory.admit(blocks, 9 * BYTES_PER_CANDIDATE)?;
        Ok(Self { cells: States::default(), law: law.clone(), memory: settings.memory })
    }

    fn step(&mut self, _: u64, is_odd: bool) -> Result<Stepped, OutOfMemory> {
        self.memory.admit(self.bytes(), 1)?;
        self.cells = match &self.law.rule {
            Rule::Totalistic(rule) => {
                let live = next_generation(&self.cells.keys().copied().collect(), rule, self.law.topology);
                live.into_iter().map(|cell| (cell, 1)).collect()
            }
            _ => self.next_by_definition(is_odd),
        };
        Ok(Stepped::By(1))
    }

    fn visit(&self, area: Rect, visitor: &mut Visitor) {
        let one_cell = Block::filled(Rect::new(0, 0, 1, 1));
        for (&(x, y), &state) in
            self.cells.iter().filter(|&(&(x, y), _)| area.contains(Rect::new(x, y, 1, 1)))
        {
            visitor(x, y, &one_cell.in_state(state)[..self.law.rule.planes()]);
        }
    }

    fn write(&mut self, x: i64, y: i64, mask: &Block, planes: &[Block]) -> Result<(), OutOfMemory> {
        self.memory.admit(self.bytes(), 1)?;
        for (dx, dy) in mask.cells() {
            match Block::state_at(planes, dx, dy) {
                0 => self.cells.remove(&(x + dx, y + dy)),
                state => self.cells.insert((x + dx, y + dy), state),
            };
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.population() * 9 * BYTES_PER_CANDIDATE
    }

    fn population(&self) -> u64 {
        self.cells.len() as u64
    }
}
