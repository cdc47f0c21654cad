//! The plain definition of every family: what becomes of one cell. Each kernel is tested against it.

use super::{Binary, Rule};

/// What empty space does under a rule of two states. Patterns hold the cells that differ from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// It stays dead.
    Dead,
    /// It is always live, because a cell is born with no neighbours and survives with all.
    Live,
    /// It is live in the odd generations.
    Strobing,
}

impl Background {
    pub(super) fn of(is_born_alone: bool, survives_crowd: bool) -> Self {
        match (is_born_alone, survives_crowd) {
            (false, _) => Self::Dead,
            (true, true) => Self::Live,
            (true, false) => Self::Strobing,
        }
    }

    /// Whether it is live in the odd generations, or in the even ones.
    pub fn is_live(self, is_odd: bool) -> bool {
        self == Self::Live || (self == Self::Strobing && is_odd)
    }
}

/// The state of a History rule that never changes, and kills the live cells beside it.
pub const WALL: u8 = 6;

impl Rule {
    /// The next state of the cell at (x, y), in an odd generation or an even one. `seen` gives the state of the cell
    /// at any (dx, dy) from there.
    pub fn next_state(&self, (x, y): (i64, i64), is_odd: bool, seen: &dyn Fn(i64, i64) -> u8) -> u8 {
        let [now, next] = [is_odd, !is_odd].map(|is_odd| u8::from(self.background().is_live(is_odd)));
        let seen = |dx, dy| seen(dx, dy) ^ now;
        let (state, ones) = (seen(0, 0), || Binary::square(|dx, dy| seen(dx, dy) == 1));
        next ^ match self {
            Self::Totalistic(fates) => {
                fates.fate((ones() & !Binary::MIDDLE).count_ones() as usize).lives(state == 1).into()
            }
            Self::Binary(live) => live.lives(ones()).into(),
            Self::Generations(live, states) => aged(state, live.lives(ones()), *states),
            Self::History(live) => {
                let lives = live.lives(Binary::square(|dx, dy| seen(dx, dy) % 2 == 1));
                let walls = Binary::square(|dx, dy| seen(dx, dy) == WALL) & live.neighbourhood().cells();
                match state {
                    0 | 2 if lives => 1,
                    4 if lives => 3,
                    1 if !lives || walls != 0 => 2,
                    3 | 5 if !lives || walls != 0 => 4,
                    _ => state,
                }
            }
            Self::Larger(rule) => {
                aged(state, rule.lives(state == 1, rule.count((x + y) % 2 != 0, &seen)), rule.states())
            }
            Self::Table(table) => table.tree().next_state(&seen),
        }
    }
}

/// A cell that does not survive goes through each further state, and only then is dead.
fn aged(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}
