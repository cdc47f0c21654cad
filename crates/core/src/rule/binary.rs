//! Any rule of two states in which a cell sees no further than the eight around it.

use super::{Background, Fate, Totalistic};

/// Which of the eight cells around a cell count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    /// All eight.
    Moore,
    /// All but the north-east and the south-west, which makes a sheared grid of hexagons.
    Hexagonal,
    /// The four that share a side with it.
    VonNeumann,
}

impl Neighbourhood {
    /// Its cells, as a [`Square`].
    pub const fn cells(self) -> Square {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// The number of neighbours.
    pub const fn size(self) -> u32 {
        self.cells().count_ones()
    }
}

/// The live cells among 3 × 3, in reading order from the highest of nine bits to the lowest.
pub type Square = u16;

/// For each of the 512 squares, whether the middle cell is live next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binary {
    neighbourhood: Neighbourhood,
    lives: [u64; 8],
}

impl Binary {
    /// The middle cell of a [`Square`].
    pub const MIDDLE: Square = 0b000_010_000;
    /// All of its cells.
    pub const FULL: Square = 0b111_111_111;

    /// The rule that `lives` describes. It is shown no cells but the middle one and its neighbours.
    pub fn from_fn(neighbourhood: Neighbourhood, mut lives: impl FnMut(Square) -> bool) -> Self {
        let mut table = [0; 8];
        for square in 0..=Self::FULL {
            let is_live = lives(square & (neighbourhood.cells() | Self::MIDDLE));
            table[usize::from(square / 64)] |= u64::from(is_live) << (square % 64);
        }
        Self { neighbourhood, lives: table }
    }

    /// The square in which the cells at these (dx, dy) from the middle are live.
    pub fn square(is_live: impl Fn(i64, i64) -> bool) -> Square {
        (0..9).fold(0, |square, cell| square << 1 | Square::from(is_live(cell % 3 - 1, cell / 3 - 1)))
    }

    /// Whether the cell at (dx, dy) from the middle of a square is live.
    pub fn is_set(square: Square, dx: i64, dy: i64) -> bool {
        square >> (4 - 3 * dy - dx) & 1 == 1
    }

    /// The cells that count.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Whether the middle cell of this square is live next.
    pub fn lives(&self, square: Square) -> bool {
        self.lives[usize::from(square / 64)] >> (square % 64) & 1 == 1
    }

    /// What empty space does.
    pub fn background(&self) -> Background {
        Background::of(self.lives(0), self.lives(Self::FULL))
    }

    /// What the rule does to the cells that differ from the background, in an odd generation or an even one.
    pub fn against_background(&self, is_odd: bool) -> Self {
        let (now, next) = (self.background().is_live(is_odd), self.background().is_live(!is_odd));
        Self::from_fn(self.neighbourhood, |square| {
            self.lives(if now { square ^ Self::FULL } else { square }) != next
        })
    }

    /// The fate for each number of live neighbours, if nothing else about them matters.
    pub fn fates(&self) -> Option<Vec<Fate>> {
        let mut fates = vec![None; self.neighbourhood.size() as usize + 1];
        for square in (0..=Self::FULL).filter(|square| square & !self.neighbourhood.cells() == 0) {
            let fate = Fate::of(self.lives(square), self.lives(square | Self::MIDDLE));
            if *fates[square.count_ones() as usize].get_or_insert(fate) != fate {
                return None;
            }
        }
        fates.into_iter().collect()
    }

    /// The same rule as a table of nine fates, if it is one.
    pub fn totalistic(&self) -> Option<Totalistic> {
        Totalistic::new(self.fates()?.try_into().ok()?)
    }

    /// Whether turning or mirroring a pattern does the same to its future.
    pub fn is_isotropic(&self) -> bool {
        (0..=Self::FULL).all(|square| {
            let turned = Self::square(|dx, dy| Self::is_set(square, dy, -dx));
            let mirrored = Self::square(|dx, dy| Self::is_set(square, -dx, dy));
            [turned, mirrored].map(|other| self.lives(other)) == [self.lives(square); 2]
        })
    }
}

impl From<Totalistic> for Binary {
    fn from(rule: Totalistic) -> Self {
        Self::from_fn(Neighbourhood::Moore, |square| {
            rule.fate((square & !Self::MIDDLE).count_ones() as usize).lives(square & Self::MIDDLE != 0)
        })
    }
}
