//! How something repeats.

use lifeloom_core::{Background, Lattice, Rule};
use num_integer::Integer;

/// A return to the same shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    /// The generations that it takes.
    pub period: u64,
    /// How far right and down the shape has moved by then.
    pub displacement: (i64, i64),
}

impl Motion {
    /// Whether the shape is somewhere else when it returns.
    pub fn moves(self) -> bool {
        self.displacement != (0, 0)
    }

    /// The speed as Life's literature gives it, such as `c/4 diagonal` or `(2,1)c/6 oblique`, if it moves.
    pub fn speed(self) -> Option<String> {
        let (dx, dy) = (self.displacement.0.unsigned_abs(), self.displacement.1.unsigned_abs());
        let common = dx.gcd(&dy).gcd(&self.period);
        let (long, short) = (dx.max(dy) / common, dx.min(dy) / common);
        let per = if self.period == common { String::new() } else { format!("/{}", self.period / common) };
        let cells = if long == 1 { String::new() } else { long.to_string() };
        self.moves().then(|| match short {
            0 => format!("{cells}c{per} orthogonal"),
            _ if short == long => format!("{cells}c{per} diagonal"),
            _ => format!("({long},{short})c{per} oblique"),
        })
    }

    /// Whether the same cells mean the same then: empty space is as it was, and triangles point as they did.
    pub(crate) fn goes_on_under(self, rule: &Rule) -> bool {
        (rule.background() != Background::Strobing || self.period.is_even())
            && (rule.lattice() != Lattice::Triangular
                || (self.displacement.0 + self.displacement.1).is_even())
    }

    pub(super) fn kind(self) -> &'static str {
        match (self.moves(), self.period) {
            (true, _) => "spaceship",
            (false, 1) => "still life",
            (false, _) => "oscillator",
        }
    }

    /// In cells for each generation.
    pub(crate) fn velocity(self) -> (f64, f64) {
        (self.displacement.0 as f64 / self.period as f64, self.displacement.1 as f64 / self.period as f64)
    }
}
