//! Small two-state patterns as plain lists of cells.

use crate::{Pattern, Rect};

/// Live cells as (x, y), in reading order and each once. Unlike a [`Pattern`] it costs by its population,
/// and in return it is quick to compare, hash, turn and take apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(Vec<(i64, i64)>);

impl Shape {
    /// The cells, in reading order.
    pub fn cells(&self) -> &[(i64, i64)] {
        &self.0
    }

    /// The cells, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (i64, i64)> {
        self.0.iter().copied()
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether this cell is live.
    pub fn contains(&self, (x, y): (i64, i64)) -> bool {
        self.0.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).is_ok()
    }

    /// The cells for which `keep` holds.
    pub fn filtered(&self, keep: impl Fn((i64, i64)) -> bool) -> Self {
        Self(self.iter().filter(|&cell| keep(cell)).collect())
    }

    /// The cells within `area`.
    pub fn within(&self, area: Rect) -> Self {
        self.filtered(|(x, y)| area.contains(Rect::new(x, y, 1, 1)))
    }

    /// The smallest rectangle around the cells.
    pub fn bounds(&self) -> Rect {
        self.iter().fold(Rect::EMPTY, |bounds, (x, y)| bounds.union(Rect::new(x, y, 1, 1)))
    }

    /// Moved right by `dx` and down by `dy`.
    pub fn shifted(&self, dx: i64, dy: i64) -> Self {
        Self(self.iter().map(|(x, y)| (x + dx, y + dy)).collect())
    }

    /// Moved so that its bounds start at (0, 0).
    pub fn at_origin(&self) -> Self {
        let bounds = self.bounds();
        self.shifted(-bounds.left, -bounds.top)
    }

    /// How far this is from `earlier`, if it has the same cells but for that.
    pub fn displacement_from(&self, earlier: &Self) -> Option<(i64, i64)> {
        let mut moves = self.iter().zip(earlier.iter()).map(|(to, from)| (to.0 - from.0, to.1 - from.1));
        let first = moves.next().unwrap_or_default();
        (self.len() == earlier.len() && moves.all(|other| other == first)).then_some(first)
    }

    /// Turned and mirrored, with its bounds starting at (0, 0).
    pub fn oriented(&self, orientation: Orientation) -> Self {
        self.iter().map(|cell| orientation.apply(cell)).collect::<Self>().at_origin()
    }

    /// The same cells as a pattern.
    pub fn pattern(&self) -> Pattern {
        Pattern::from_cells(self.iter())
    }
}

impl FromIterator<(i64, i64)> for Shape {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.dedup();
        Self(cells)
    }
}

/// One of the eight ways to lay a shape on the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// Left and right change places, before the turns.
    pub mirrored: bool,
    /// Clockwise quarter turns.
    pub turns: u8,
}

impl Orientation {
    /// All eight.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|index| Self { mirrored: index >= 4, turns: index % 4 })
    }

    fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        (0..self.turns % 4).fold((if self.mirrored { -x } else { x }, y), |(x, y), _| (-y, x))
    }
}
