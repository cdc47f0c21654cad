//! Birth/survival rules, such as B3/S23.

use std::fmt;

/// What a number of live neighbours does to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    /// Every cell dies.
    Deadly,
    /// Every cell stays as it is.
    Fragile,
    /// Every cell lives.
    Perfect,
    /// Live cells die and dead cells are born.
    Flipping,
}

impl Fate {
    /// Whether a cell that meets this fate is live afterwards.
    pub const fn lives(self, was_live: bool) -> bool {
        match self {
            Self::Deadly => false,
            Self::Fragile => was_live,
            Self::Perfect => true,
            Self::Flipping => !was_live,
        }
    }

    pub(super) const fn of(birth: bool, survival: bool) -> Self {
        match (birth, survival) {
            (false, false) => Self::Deadly,
            (false, true) => Self::Fragile,
            (true, true) => Self::Perfect,
            (true, false) => Self::Flipping,
        }
    }
}

/// A [`Fate`] for each number of live neighbours from 0 to 8. Empty space stays empty: there is no B0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Totalistic {
    fates: [Fate; 9],
}

impl Totalistic {
    /// Conway's Life.
    pub const LIFE: Self = {
        use Fate::{Deadly, Fragile, Perfect};
        Self { fates: [Deadly, Deadly, Fragile, Perfect, Deadly, Deadly, Deadly, Deadly, Deadly] }
    };

    /// The rule with this table, unless it has births with no neighbours.
    pub fn new(fates: [Fate; 9]) -> Option<Self> {
        (!fates[0].lives(false)).then_some(Self { fates })
    }

    /// What happens to a cell with this many live neighbours.
    pub const fn fate(&self, neighbours: usize) -> Fate {
        self.fates[neighbours]
    }

    /// The digits of the counts with which a cell survives (`true`) or is born (`false`).
    pub fn counts(&self, was_live: bool) -> String {
        ('0'..).zip(self.fates).filter(|(_, fate)| fate.lives(was_live)).map(|(digit, _)| digit).collect()
    }
}

impl fmt::Display for Totalistic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "B{}/S{}", self.counts(false), self.counts(true))
    }
}
