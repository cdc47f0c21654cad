//! Any rule of range 1, by looking each cell up in its tree.
//!
//! A lookup costs as much as 30 cells of Life, so there are as few as can be. Several levels of the tree are merged into
//! one table, whose index is worked out for 64 cells at once. And a cell is looked up only if one near it has just
//! changed: those are packed into a list, so that the lookups run without a branch.

mod words;

use fearless_simd::dispatch;
use lifeloom_core::RuleTree;

use self::words::Digit;
pub(crate) use self::words::Words;
use crate::InstructionSet;
use crate::sheet::{Layout, Line, with_constant};

/// Levels are merged while their table stays within this.
const MAX_ENTRIES: usize = 1 << 17;

/// The states of 8 × 8 cells, row by row. Where cells are looked up, HashLife does better with leaves this small.
pub type SmallLeaf = [[u8; 8]; 8];

/// Some levels of the tree as one.
struct Stage {
    /// Those of its index, the highest first, and how many values each byte of them can take.
    digits: Vec<Digit>,
    spans: Vec<u16>,
    /// Where the next stage's table goes on, or else the next state. Its length is a power of two.
    table: Vec<u32>,
}

pub(crate) struct Tree {
    states: u16,
    stages: Vec<Stage>,
    sees_corners: bool,
}

impl Tree {
    pub fn new(tree: &RuleTree) -> Self {
        let (states, mut stages) = (usize::from(tree.states()), Vec::<Stage>::new());
        let mut levels = tree.levels().iter().zip(tree.cells()).peekable();
        while let Some((level, &cell)) = levels.next() {
            let (mut table, mut cells, mut span) = (level.clone(), vec![cell], states);
            while let Some((level, &cell)) =
                levels.next_if(|_| span * states <= 1 << 16 && table.len() * states <= MAX_ENTRIES)
            {
                table = table
                    .iter()
                    .flat_map(|&node| &level[node as usize * states..][..states])
                    .copied()
                    .collect();
                cells.push(cell);
                span *= states;
            }
            stages
                .last_mut()
                .iter_mut()
                .flat_map(|before| &mut before.table)
                .for_each(|node| *node *= span as u32);
            table.resize(table.len().next_power_of_two(), 0);
            let bytes = cells.chunks(256usize.ilog(states) as usize);
            let digits = bytes.clone().flat_map(|byte| {
                (1..).zip(byte).map(|(nth, &offset)| Digit { offset, ends_byte: nth == byte.len() })
            });
            let spans = bytes.map(|byte| states.pow(byte.len() as u32) as u16);
            stages.push(Stage { digits: digits.collect(), spans: spans.collect(), table });
        }
        Self {
            states: tree.states(),
            stages,
            sees_corners: tree.cells().iter().any(|&(dx, dy)| dx * dy != 0),
        }
    }

    /// The number of lookups for one cell.
    pub fn stages(&self) -> usize {
        self.stages.len()
    }

    /// Advances each window of the planes in `cells`, which are `pitch` lines apart.
    pub fn advance(
        &self,
        instructions: InstructionSet,
        words: &mut Words,
        layout: &dyn Layout,
        cells: &mut [Line],
        pitch: usize,
        generations: usize,
    ) {
        let (windows, across, rows) = layout.windows();
        let (planes, pitch) = (cells.len() / pitch, pitch * size_of::<Line>() / size_of::<u32>());
        let cells: &mut [u32] = bytemuck::cast_slice_mut(cells);
        let together = words.reshape(across, rows, &|column, row| layout.word(column, row));
        dispatch!(instructions.level(), simd => for first in (0..windows).step_by(together) {
            let (cells, insides) = (&mut cells[first * across * rows..], (first..windows.min(first + together)).map(|window| layout.inside(window)));
            with_constant!(P = planes, [2 3 4 5 6 7 8], words.unpack::<_, P>(simd, cells, pitch, insides));
            self.run(instructions, words, generations as u32, false);
            with_constant!(P = planes, [2 3 4 5 6 7 8], words.pack::<_, P>(simd, cells, pitch, generations));
        });
    }

    /// The middle of each square of four leaves in reading order, after up to 4 generations.
    pub fn step_squares<'a>(
        &self,
        instructions: InstructionSet,
        words: &mut Words,
        mut squares: impl ExactSizeIterator<Item = [&'a SmallLeaf; 4]>,
        generations: u32,
    ) -> Vec<SmallLeaf> {
        let (together, mut middles) =
            (2 * words.reshape(1, 16, &|_, row| row), Vec::with_capacity(squares.len()));
        dispatch!(instructions.level(), simd => while squares.len() > 0 {
            let count = squares.len().min(together);
            words.take_squares(simd, squares.by_ref().take(count));
            self.run(instructions, words, generations, true);
            middles.extend((0..count).map(|square| words.middle_of(square)));
        });
        middles
    }

    fn run(&self, instructions: InstructionSet, words: &mut Words, generations: u32, in_halves: bool) {
        dispatch!(instructions.level(), simd => for spoilt in 1..=generations {
            if !words.find_wanted(simd, spoilt, in_halves, self.sees_corners) {
                break;
            }
            for (number, Stage { digits, spans, table }) in self.stages.iter().enumerate() {
                let count = with_constant!(D = digits.len(), [1 2 3 4 5 6 7 8 9], words.list::<_, D>(simd, digits, self.states));
                words.join(simd, spans, count);
                let next_states = (number + 1 == self.stages.len()).then_some(&mut words.bytes[..]);
                look_up(table, &words.indices[..count], &mut words.places, number == 0, next_states);
            }
            words.apply(simd);
        });
    }
}

/// Takes each cell through one stage, to its place in the next one or else to its next state.
///
/// It is kept apart from the vector code, where the compiler would use gathers, which are slower.
#[inline(never)]
fn look_up(
    table: &[u32],
    indices: &[u16],
    places: &mut [u32],
    is_first: bool,
    next_states: Option<&mut [u8]>,
) {
    let mask = table.len().checked_sub(1).expect("a table has entries");
    let entry = |place: u32, index: u16| table[(place as usize + usize::from(index)) & mask];
    let cells = indices.iter().zip(places);
    match (is_first, next_states) {
        (true, None) => cells.for_each(|(&index, place)| *place = entry(0, index)),
        (false, None) => cells.for_each(|(&index, place)| *place = entry(*place, index)),
        (true, Some(states)) => {
            cells.zip(states).for_each(|((&index, _), state)| *state = entry(0, index) as u8)
        }
        (false, Some(states)) => {
            cells.zip(states).for_each(|((&index, place), state)| *state = entry(*place, index) as u8)
        }
    }
}
