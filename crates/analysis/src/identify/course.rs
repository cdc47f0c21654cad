//! Where something that repeats goes, and whether it will meet another.

use lifeloom_core::Rect;

use super::Motion;

#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub motion: Motion,
    /// A box that moves with it, and holds every cell that it can affect.
    pub reach: Rect,
}

impl Course {
    pub fn shifted(self, dx: i64, dy: i64) -> Self {
        Self { reach: self.reach.shifted(dx, dy), ..self }
    }

    pub fn will_meet(self, other: Self) -> bool {
        let (own, others) = (self.motion.velocity(), other.motion.velocity());
        will_meet(self.reach, (own.0 - others.0, own.1 - others.1), other.reach)
    }
}

/// Whether a box that moves at `velocity` touches a box that stands still, now or later.
pub(crate) fn will_meet(moving: Rect, velocity: (f64, f64), still: Rect) -> bool {
    // The times at which the two overlap along one axis.
    let overlap = |speed: f64, enters: i64, leaves: i64| match (enters as f64 / speed, leaves as f64 / speed)
    {
        _ if speed == 0.0 && enters <= 0 && leaves >= 0 => (0.0, f64::INFINITY),
        _ if speed == 0.0 => (f64::INFINITY, 0.0),
        (a, b) => (a.min(b), a.max(b)),
    };
    let across = overlap(velocity.0, still.left - moving.right, still.right - moving.left);
    let down = overlap(velocity.1, still.top - moving.bottom, still.bottom - moving.top);
    across.0.max(down.0).max(0.0) <= across.1.min(down.1)
}
