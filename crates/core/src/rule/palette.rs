//! What each state of a rule is called, and how it is shown.

use super::Rule;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Colours from rule files are chosen for a dark ground, so every rule with colours has one.
const GROUND: Colour = [0x1b, 0x1f, 0x27];
const LIVE: Colour = [0xff, 0xf3, 0xb0];
/// From a cell that has just died to one that is nearly gone.
const DYING: [Colour; 2] = [[0xff, 0x8a, 0x3d], [0x5b, 0x3f, 0xb5]];

const HISTORY: [(&str, Colour); 7] = [
    ("dead", GROUND),
    ("live", [0x5c, 0xf0, 0x7a]),
    ("once live", [0x27, 0x45, 0x9e]),
    ("marked, live", [0xff, 0xff, 0xff]),
    ("marked, dead", [0xe5, 0x3e, 0x3e]),
    ("live from the start", [0xff, 0xdd, 0x33]),
    ("wall", [0x80, 0x86, 0x90]),
];

/// The `step`th colour of `steps` from one to the other.
pub(super) fn gradient([from, to]: [Colour; 2], step: usize, steps: usize) -> Colour {
    let last = steps.saturating_sub(1).max(1);
    std::array::from_fn(|n| ((usize::from(from[n]) * (last - step) + usize::from(to[n]) * step) / last) as u8)
}

/// Neighbouring states get hues that are far apart.
fn hue(state: u8) -> Colour {
    let turns = f64::from(state) * 0.381_966;
    [0.0, 1.0, 2.0].map(|third| (165.0 + 90.0 * ((turns - third / 3.0) * std::f64::consts::TAU).cos()) as u8)
}

impl Rule {
    /// A colour for each state, unless the rule has only dead and live, which each front end shows in its own way.
    pub fn colours(&self) -> Option<Vec<Colour>> {
        let states = usize::from(self.states());
        let colour = |state: usize| match (self, state) {
            (Self::Table(table), _) if let Some(colour) = table.colour(state) => colour,
            (_, 0) => GROUND,
            (Self::Table(_), _) => hue(state as u8),
            (Self::History(_), _) => HISTORY[state].1,
            (_, 1) => LIVE,
            _ => gradient(DYING, state - 2, states - 2),
        };
        (states > 2).then(|| (0..states).map(colour).collect())
    }

    /// What a state means, if that is known.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        match self {
            Self::Table(table) => table.state_name(state.into()),
            Self::History(_) => HISTORY.get(usize::from(state)).map(|known| known.0),
            _ => Some(["dead", "live", "dying"][usize::from(state.min(2))]),
        }
    }
}
