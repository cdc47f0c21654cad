//! The board: how far the grid goes, and what lies past its edges.

use std::fmt;
use std::num::NonZeroI64;
use std::str::FromStr;

use num_bigint::BigInt;

use crate::rule::quoted;
use crate::{Bounds, MAX_OFFSET, OutsideBoard, Pattern, Point, Rect, RuleError};

/// What a cell on the edge of a board sees beyond it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Cells that are always dead (`:P`).
    #[default]
    Dead,
    /// The opposite edge (`:T`).
    Joined,
}

/// A board. One of w × h cells has its top left cell at (−⌊w/2⌋, −⌊h/2⌋).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Topology {
    edges: Edges,
    width: Option<NonZeroI64>,
    height: Option<NonZeroI64>,
}

impl Topology {
    /// The infinite plane.
    pub const INFINITE: Self = Self { edges: Edges::Dead, width: None, height: None };

    /// A board of this size, unless a side is past [`MAX_OFFSET`]. As in a rule's text, 0 means infinite.
    pub fn new(edges: Edges, width: u64, height: u64) -> Option<Self> {
        let side = |cells: u64| (cells <= MAX_OFFSET as u64).then(|| NonZeroI64::new(cells as i64));
        match (side(width)?, side(height)?) {
            (None, None) => Some(Self::INFINITE),
            (width, height) => Some(Self { edges, width, height }),
        }
    }

    /// What lies past the edges, if there are any.
    pub fn edges(self) -> Edges {
        self.edges
    }

    /// The number of columns, unless it is infinite.
    pub fn width(self) -> Option<i64> {
        self.width.map(NonZeroI64::get)
    }

    /// The number of rows, unless it is infinite.
    pub fn height(self) -> Option<i64> {
        self.height.map(NonZeroI64::get)
    }

    /// The cells of the board. Along an infinite axis it has the extent of [`Rect::EVERYWHERE`].
    pub fn area(self) -> Rect {
        let span = |side: Option<i64>| match side {
            Some(cells) => (-(cells / 2), cells - cells / 2),
            None => (Rect::EVERYWHERE.left, Rect::EVERYWHERE.right),
        };
        let ((left, right), (top, bottom)) = (span(self.width()), span(self.height()));
        Rect { left, top, right, bottom }
    }

    /// Whether the cell is on the board.
    pub fn contains(self, cell: &Point) -> bool {
        let within = |at: &BigInt, side: Option<i64>| {
            side.is_none_or(|cells| {
                (BigInt::from(-(cells / 2))..BigInt::from(cells - cells / 2)).contains(at)
            })
        };
        within(&cell.x, self.width()) && within(&cell.y, self.height())
    }

    /// The whole board, if it has four edges.
    pub fn bounds(self) -> Option<Bounds> {
        self.width.and(self.height).and_then(|_| self.area().bounds_from(&Point::default()))
    }

    /// Fails unless every cell of the pattern is on the board.
    pub fn admit(self, pattern: &Pattern) -> Result<(), OutsideBoard> {
        if self != Self::INFINITE
            && let Some(bounds) = pattern.bounds()
            && !(self.contains(&bounds.top_left()) && self.contains(&bounds.bottom_right()))
        {
            return Err(OutsideBoard {
                corners: Box::new([bounds.top_left(), bounds.bottom_right()]),
                board: self,
            });
        }
        Ok(())
    }

    /// Where a pattern of this size goes if it has no position of its own: on a board, in the middle.
    pub fn home(self, width: i64, height: i64) -> Point {
        if self == Self::INFINITE { Point::default() } else { Point::new(-(width / 2), -(height / 2)) }
    }

    /// The cell of the board that is seen at (x, y), or nothing if that is past a dead edge.
    pub fn locate(self, (x, y): (i64, i64)) -> Option<(i64, i64)> {
        let area = self.area();
        let along = |at: i64, first: i64, side: Option<i64>| match (side, self.edges) {
            (None, _) => Some(at),
            (Some(cells), Edges::Dead) => (first..first + cells).contains(&at).then_some(at),
            (Some(cells), Edges::Joined) => Some(first + (at - first).rem_euclid(cells)),
        };
        Some((along(x, area.left, self.width())?, along(y, area.top, self.height())?))
    }

    /// Each (dx, dy) such that `source`, a part of the board, is seen in `window` at that shift.
    ///
    /// A torus looks like a plane that is tiled with copies of it. This is how every engine fills the border
    /// of a block: it reads or writes the same cells once for each image.
    pub fn images(self, source: Rect, window: Rect) -> impl Iterator<Item = (i64, i64)> {
        // The shifts that lie strictly between `after` and `before`.
        let shifts = move |side: Option<i64>, after: i64, before: i64| {
            let (period, repeats) = match side.filter(|_| self.edges == Edges::Joined) {
                _ if source.is_empty() || window.is_empty() => (0, 0..0),
                Some(cells) => (cells, after.div_euclid(cells) + 1..(before - 1).div_euclid(cells) + 1),
                None => (0, 0..i64::from(after < 0 && 0 < before)),
            };
            repeats.map(move |repeat| repeat * period)
        };
        let across = shifts(self.width(), window.left - source.right, window.right - source.left);
        let down = shifts(self.height(), window.top - source.bottom, window.bottom - source.top);
        down.flat_map(move |dy| across.clone().map(move |dx| (dx, dy)))
    }
}

/// Reads what follows the colon in a rule: `T30,20`, `P30,20`, or `T30` for a square.
impl FromStr for Topology {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let refuse = |why: &str| RuleError {
            problem: format!("the rule's board {} {why}", quoted(text)),
            help: "write :T30,20 for a torus or :P30,20 for dead edges; a side of 0 is infinite".into(),
            span: 0..text.len(),
        };
        let mut marks = text.trim().chars();
        let edges = match marks.next() {
            Some('P' | 'p') => Edges::Dead,
            Some('T' | 't') => Edges::Joined,
            _ => return Err(refuse("is neither a torus nor a plane")),
        };
        let size = marks.as_str();
        if size.contains(['+', '-', '*']) {
            return Err(refuse("has a shift or a twist, which is not supported"));
        }
        let (width, height) = size.split_once([',', 'x', 'X']).unwrap_or((size, size));
        let side = |cells: &str| cells.trim().parse().ok();
        side(width)
            .zip(side(height))
            .and_then(|(width, height)| Self::new(edges, width, height))
            .ok_or_else(|| refuse("needs a width and a height from 0 to 10^18"))
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.edges {
            Edges::Dead => 'P',
            Edges::Joined => 'T',
        };
        write!(f, "{letter}{},{}", self.width().unwrap_or(0), self.height().unwrap_or(0))
    }
}
