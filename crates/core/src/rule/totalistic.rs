//! Birth/survival rules, such as B3/S23.

use std::fmt;
use std::str::FromStr;

use super::{RuleError, quoted};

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

    const fn of(birth: bool, survival: bool) -> Self {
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

/// One of a rule's two lists of counts.
#[derive(Clone, Copy, Default, PartialEq)]
struct Half {
    /// `b` or `s`, if the text says which list this is.
    letter: Option<char>,
    counts: [bool; 9],
}

impl FromStr for Totalistic {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let refuse = |why: String, span| RuleError {
            problem: format!("the rule {} {why}", quoted(text)),
            help: "write the neighbour counts for birth (1 to 8) and survival (0 to 8), as in B3/S23, \
                   or a name such as HighLife"
                .into(),
            span,
        };
        let mut halves = [Half::default(); 2];
        let mut current = 0;
        for (at, mark) in text.char_indices() {
            let here = at..at + mark.len_utf8();
            let begun = halves[current] != Half::default();
            match mark.to_ascii_lowercase() {
                ' ' | '\t' | ',' => {}
                '/' | '_' if current == 0 => current = 1,
                letter @ ('b' | 's') if halves[0].letter != Some(letter) && !(begun && current == 1) => {
                    current += usize::from(begun);
                    halves[current].letter = Some(letter);
                }
                digit @ '0'..='8' => halves[current].counts[digit as usize - '0' as usize] = true,
                '9' => return Err(refuse("counts 9 neighbours, but a cell has 8".into(), here)),
                _ => {
                    return Err(refuse(
                        format!("is not a two-state birth/survival rule: {mark:?} is out of place"),
                        here,
                    ));
                }
            }
        }
        let [first, second] = halves;
        if current == 0 && first.letter.is_none() {
            return Err(refuse("does not say which counts are for birth".into(), 0..text.len()));
        }
        // Without letters, survival comes first: 23/3 is Life.
        let birth_first = first.letter == Some('b') || second.letter == Some('s');
        let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
        Self::new(std::array::from_fn(|n| Fate::of(birth.counts[n], survival.counts[n]))).ok_or_else(|| {
            refuse("has births with 0 neighbours, which is not supported".into(), 0..text.len())
        })
    }
}
