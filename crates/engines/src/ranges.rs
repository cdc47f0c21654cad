//! The engine for rules that see further than the next cell.
//!
//! Such a rule spoils too wide a margin for any window to be stepped twice, so this takes one generation at a time.
//! It keeps the blocks that have live cells, and steps only those within range of a change. They are gathered into
//! *patches*, which are large enough for the cells around them to be little extra work.

use foldhash::HashMap;
use lifeloom_core::{Background, Block, EngineError, Law, Memory, OutOfMemory, Rect};
use lifeloom_kernels::{Field, RangeKernel};
use rayon::prelude::*;

use crate::grid::{Grid, Stepped, Visitor};
use crate::{Settings, Threads};

const SMALLEST_PATCH: i64 = 128;
/// The fewest blocks that are worth sharing between threads.
const SHARED_BLOCKS: u64 = 400;
/// What a block takes beside its planes.
const BLOCK_OVERHEAD: u64 = 96;

/// A (column, row) in the grid of blocks.
type Place = (i64, i64);

pub(crate) struct Ranges {
    blocks: HashMap<Place, Box<[Block]>>,
    /// Around the cells that the last generation or an edit has changed.
    changed: Vec<Rect>,
    kernel: RangeKernel,
    field: Field,
    law: Law,
    strobes: bool,
    threads: Threads,
    memory: Memory,
}

fn area((column, row): Place) -> Rect {
    Block::area(column * Block::SIDE, row * Block::SIDE)
}

fn whole_blocks(rect: Rect) -> Rect {
    let down = |edge: i64| edge - edge.rem_euclid(Block::SIDE);
    Rect {
        left: down(rect.left),
        top: down(rect.top),
        right: down(rect.right + 31),
        bottom: down(rect.bottom + 31),
    }
}

impl Ranges {
    /// Rectangles of whole blocks that do not overlap, and hold every cell that can see a change.
    fn patches(&self) -> Vec<Rect> {
        let (board, range) = (self.law.topology, self.law.rule.range());
        let mut due = Vec::with_capacity(self.changed.len());
        for near in self.changed.iter().map(|changed| changed.grown(range)) {
            let on_board = board
                .images(board.area(), near)
                .map(|image| image.inverse().rect(near).intersection(board.area()));
            due.extend(on_board.map(whole_blocks));
        }
        // Counting from the corner of all of them keeps a small pattern in one patch.
        let Rect { left, top, .. } = due.iter().fold(Rect::EMPTY, |all, &rect| all.union(rect));
        let side = SMALLEST_PATCH.max((8 * range as u64).next_power_of_two() as i64 / 2);
        let mut patches: HashMap<Place, Rect> = HashMap::default();
        for rect in due {
            for (column, row) in rect.shifted(-left, -top).squares(side) {
                let patch = patches.entry((column, row)).or_default();
                *patch = patch.union(rect.intersection(Rect::new(
                    left + column * side,
                    top + row * side,
                    side,
                    side,
                )));
            }
        }
        patches.into_values().collect()
    }

    /// The next planes of each block of a patch.
    fn step_patch(&self, field: &mut Field, patch: Rect, is_odd: bool) -> Vec<Block> {
        let (board, window, planes) =
            (self.law.topology, patch.grown(self.law.rule.range()), self.law.rule.planes());
        let (mut seen, mut turned) = (Vec::new(), Vec::new());
        for image in board.images(board.area(), window) {
            for place in image.inverse().rect(window).intersection(board.area()).squares(Block::SIDE) {
                let (Some(cells), Rect { left, top, .. }) =
                    (self.blocks.get(&place), image.rect(area(place)))
                else {
                    continue;
                };
                match image.plain_shift() {
                    Some(_) => seen.push((left, top, &cells[..])),
                    None => turned.push((
                        left,
                        top,
                        cells.iter().map(|plane| image.block(plane)).collect::<Vec<_>>(),
                    )),
                }
            }
        }
        seen.extend(turned.iter().map(|(x, y, cells)| (*x, *y, cells.as_slice())));

        let mut cells = vec![Block::EMPTY; planes * (patch.width() * patch.height()) as usize / 1024];
        for (cells, place) in cells.chunks_mut(planes).zip(patch.squares(Block::SIDE)) {
            self.blocks.get(&place).inspect(|old| cells.copy_from_slice(old));
        }
        if !seen.is_empty() {
            self.kernel.step(field, patch, &seen, is_odd, &mut cells);
        }
        cells
    }

    /// Gives a block these planes, less any cells that are off the board, and notes what that changes.
    fn replace(&mut self, place: Place, planes: &mut [Block]) {
        let (block, board) = (area(place), self.law.topology);
        if !board.area().contains(block) {
            let on_board = Block::filled(board.area().shifted(-block.left, -block.top));
            planes.iter_mut().for_each(|plane| *plane = *plane & on_board);
        }
        let live = Block::union(planes);
        let mut changed = live;
        match self.blocks.get_mut(&place) {
            Some(old) => {
                // The odd generations of a strobing rule say nothing of the even ones.
                changed = if self.strobes { live } else { Block::EMPTY };
                old.iter().zip(&*planes).for_each(|(&old, &new)| changed |= old ^ new);
                old.copy_from_slice(planes);
                if live.is_empty() {
                    self.blocks.remove(&place);
                }
            }
            None if live.is_empty() => {}
            None => drop(self.blocks.insert(place, planes.into())),
        }
        if !changed.is_empty() {
            self.changed.push(changed.bounds().shifted(block.left, block.top));
        }
    }

    fn bytes_per_block(&self) -> u64 {
        (self.law.rule.planes() * size_of::<Block>()) as u64 + BLOCK_OVERHEAD
    }
}

impl Grid for Ranges {
    const NAME: &'static str = "ranges";

    fn new(law: &Law, settings: &Settings, _: Rect, blocks: u64) -> Result<Self, EngineError> {
        let ranges = Self {
            blocks: HashMap::default(),
            changed: Vec::new(),
            kernel: RangeKernel::new(&law.rule, settings.instructions)
                .expect("every other rule has a short range"),
            field: Field::default(),
            law: law.clone(),
            strobes: law.rule.background() == Background::Strobing,
            threads: settings.threads.clone(),
            memory: settings.memory,
        };
        settings.memory.admit(blocks, ranges.bytes_per_block())?;
        Ok(ranges)
    }

    fn step(&mut self, _: u64, is_odd: bool) -> Result<Stepped, OutOfMemory> {
        if self.changed.is_empty() {
            return Ok(Stepped::Repeating(1));
        }
        let patches = self.patches();
        let blocks: u64 = patches.iter().map(|patch| (patch.width() * patch.height()) as u64 / 1024).sum();
        let field = patches.iter().map(|&patch| self.kernel.bytes_for(patch)).max().unwrap_or(0);
        let needed = self.bytes() + 2 * blocks * self.bytes_per_block();
        self.memory.admit(needed + field, 1)?;

        let mut own_field = std::mem::take(&mut self.field);
        let next: Vec<_> = self.threads.share(blocks >= SHARED_BLOCKS && patches.len() > 1, |threads| {
            if threads > 1 && self.memory.admit(needed + field * threads as u64, 1).is_ok() {
                let shares = patches.par_iter().with_min_len(patches.len().div_ceil(4 * threads));
                shares
                    .map_init(Field::default, |field, &patch| self.step_patch(field, patch, is_odd))
                    .collect()
            } else {
                patches.iter().map(|&patch| self.step_patch(&mut own_field, patch, is_odd)).collect()
            }
        });
        self.field = own_field;
        self.changed.clear();
        for (patch, mut cells) in patches.into_iter().zip(next) {
            for (place, planes) in patch.squares(Block::SIDE).zip(cells.chunks_mut(self.law.rule.planes())) {
                self.replace(place, planes);
            }
        }
        Ok(Stepped::By(1))
    }

    fn visit(&self, rect: Rect, visitor: &mut Visitor) {
        let mut visit = |place: Place, planes: &[Block]| visitor(area(place).left, area(place).top, planes);
        if (rect.width() / Block::SIDE + 2).saturating_mul(rect.height() / Block::SIDE + 2)
            < self.blocks.len() as i64
        {
            rect.squares(Block::SIDE)
                .filter_map(|place| self.blocks.get_key_value(&place))
                .for_each(|(&place, planes)| visit(place, planes));
        } else {
            self.blocks
                .iter()
                .filter(|block| area(*block.0).overlaps(rect))
                .for_each(|(&place, planes)| visit(place, planes));
        }
    }

    fn write(&mut self, x: i64, y: i64, mask: &Block, planes: &[Block]) -> Result<(), OutOfMemory> {
        self.memory.admit(self.blocks.len() as u64 + 4, self.bytes_per_block())?;
        for place in Block::area(x, y).squares(Block::SIDE) {
            let (dx, dy) = (x - area(place).left, y - area(place).top);
            let mut cells =
                self.blocks.get(&place).map_or(vec![Block::EMPTY; planes.len()], |old| old.to_vec());
            for (cells, &plane) in cells.iter_mut().zip(planes) {
                *cells = *cells ^ ((*cells ^ plane.shifted(dx, dy)) & mask.shifted(dx, dy));
            }
            self.replace(place, &mut cells);
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.blocks.len() as u64 * self.bytes_per_block()
    }
}
