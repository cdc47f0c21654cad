//! Random patterns.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::{Block, Memory, OutOfMemory, Pattern, PatternBuilder, Rect};

/// Density is kept to this many binary places.
const DENSITY_BITS: u32 = 32;

/// A rectangle of random cells. The same fields give the same cells on every machine and in every release.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The chance that a cell is live, from 0 to 1.
    pub density: f64,
    /// Picks one soup of the many.
    pub seed: u64,
}

impl Soup {
    /// The cells, with the rectangle's top left corner at (0, 0).
    pub fn pattern(&self, memory: Memory) -> Result<Pattern, OutOfMemory> {
        let area = Rect::new(0, 0, self.width.into(), self.height.into());
        let blocks = u64::from(self.width.div_ceil(32)) * u64::from(self.height.div_ceil(32));
        PatternBuilder::admit_leaves(memory, 1, blocks)?;

        let chance = (self.density.clamp(0.0, 1.0) * (1u64 << DENSITY_BITS) as f64).round() as u64;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut builder = PatternBuilder::new(2, memory);
        for (column, row) in area.squares(Block::SIDE) {
            let (x, y) = (column * Block::SIDE, row * Block::SIDE);
            let block = Block(std::array::from_fn(|_| random_row(chance, &mut random)));
            builder.add_block(x, y, &[block & Block::filled(area.shifted(-x, -y))])?;
        }
        Ok(builder.finish())
    }
}

/// 32 bits, each set with a chance of `chance` in 2^[`DENSITY_BITS`].
///
/// Each cell draws a number one binary place at a time, and is live if that is below `chance`. All 32 are
/// decided after a few places, and after one for a half-full soup.
fn random_row(chance: u64, random: &mut Xoshiro256PlusPlus) -> u32 {
    if chance >> DENSITY_BITS != 0 {
        return u32::MAX;
    }
    let (mut live, mut undecided, mut places) = (0, u32::MAX, chance as u32);
    while undecided != 0 && places != 0 {
        let decided = undecided & random.next_u32();
        if places >> (DENSITY_BITS - 1) == 1 {
            live |= decided;
        }
        undecided &= !decided;
        places <<= 1;
    }
    live
}
