//! The board: how far the grid goes, and what lies past its edges.

mod image;
mod notation;

use std::num::NonZeroI64;
use std::ops::Range;

use num_bigint::BigInt;

pub use self::image::Image;
use crate::{Bounds, MAX_OFFSET, OutsideBoard, Pattern, Point, Rect};

/// What a cell on the edge of a board sees beyond it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Cells that are always dead (`:P`).
    #[default]
    Dead,
    /// Another edge.
    Joined,
}

/// One of the two directions on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along the top and bottom edges.
    X,
    /// Along the left and right edges.
    Y,
}

/// How the edges of a board are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Seams {
    /// Each to the opposite one, or not at all.
    #[default]
    Straight,
    /// A torus. What crosses the bottom or right edge that lies along this axis moves this far along it.
    Shifted(Axis, i64),
    /// A Klein bottle. What crosses an edge along this axis is mirrored, and perhaps moved one cell along it.
    Klein(Axis, bool),
    /// A cross-surface. What crosses any edge is mirrored.
    Cross,
    /// The top edge is joined to the left one, and the bottom edge to the right one.
    Sphere,
}

/// A board. One of w × h cells has its top left cell at (−⌊w/2⌋, −⌊h/2⌋).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Topology {
    edges: Edges,
    seams: Seams,
    width: Option<NonZeroI64>,
    height: Option<NonZeroI64>,
}

impl Topology {
    /// The infinite plane.
    pub const INFINITE: Self = Self { edges: Edges::Dead, seams: Seams::Straight, width: None, height: None };

    /// A board of this size, unless a side is past [`MAX_OFFSET`]. As in a rule's text, 0 means infinite.
    pub fn new(edges: Edges, width: u64, height: u64) -> Option<Self> {
        let side = |cells: u64| (cells <= MAX_OFFSET as u64).then(|| NonZeroI64::new(cells as i64));
        match (side(width)?, side(height)?) {
            (None, None) => Some(Self::INFINITE),
            (width, height) => Some(Self { edges, seams: Seams::Straight, width, height }),
        }
    }

    /// What lies past the edges, if there are any.
    pub fn edges(self) -> Edges {
        self.edges
    }

    /// How the edges are joined, if they are.
    pub fn seams(self) -> Seams {
        self.seams
    }

    /// Whether what crosses an edge can come back mirrored or turned.
    pub fn turns_cells(self) -> bool {
        !matches!(self.seams, Seams::Straight | Seams::Shifted(..))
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
        let (area, cell) = (self.area(), Rect::new(x, y, 1, 1));
        if area.contains(cell) {
            return Some((x, y));
        }
        let original = self.images(area, cell).next()?.inverse().rect(cell);
        Some((original.left, original.top))
    }

    /// Each copy of the board in which some of `source`, a part of the board, is seen in `window`.
    ///
    /// A board with joined edges looks like a plane that is tiled with copies of it. This is how every engine fills
    /// the border of a block: it reads or writes the same cells once for each image.
    #[inline]
    pub fn images(self, source: Rect, window: Rect) -> impl Iterator<Item = Image> {
        // Where copies are turned or slide along each other, any that is near the window may be the one.
        let near = match self.seams {
            Seams::Straight => source,
            _ => Rect {
                left: self.area().left - self.width().unwrap_or(0),
                top: self.area().top - self.height().unwrap_or(0),
                ..self.area()
            },
        };
        // The numbers of the copies whose shifts lie strictly between `after` and `before`.
        let copies = move |side: Option<i64>, after: i64, before: i64| -> Range<i64> {
            match side.filter(|_| self.edges == Edges::Joined) {
                _ if source.is_empty() || window.is_empty() => 0..0,
                Some(cells) => after.div_euclid(cells) + 1..(before - 1).div_euclid(cells) + 1,
                None => 0..i64::from(after < 0 && 0 < before),
            }
        };
        let across = copies(self.width(), window.left - near.right, window.right - near.left);
        let down = copies(self.height(), window.top - near.bottom, window.bottom - near.top);
        let images = down.flat_map(move |row| across.clone().map(move |column| self.image(column, row)));
        images.filter(move |image| self.seams == Seams::Straight || image.rect(source).overlaps(window))
    }

    /// The copy that is this many boards to the right and down.
    #[inline]
    fn image(self, column: i64, row: i64) -> Image {
        let (width, height) = (self.width().unwrap_or(0), self.height().unwrap_or(0));
        let (is_odd_column, is_odd_row) = (column % 2 != 0, row % 2 != 0);
        let back = |copies: i64, shift: i64, side: i64| {
            -(i128::from(copies) * i128::from(shift)).rem_euclid(side.into()) as i64
        };
        let (transposed, mirrored, slide) = match self.seams {
            Seams::Straight => return Image { shift: (column * width, row * height), ..Image::ITSELF },
            Seams::Shifted(Axis::X, shift) => (false, [false; 2], (back(row, shift, width), 0)),
            Seams::Shifted(Axis::Y, shift) => (false, [false; 2], (0, back(column, shift, height))),
            // This is the way that Golly shifts. The diagram in its help has the other.
            Seams::Klein(Axis::X, is_shifted) => {
                (false, [is_odd_row, false], (-i64::from(is_odd_row && is_shifted), 0))
            }
            Seams::Klein(Axis::Y, is_shifted) => {
                (false, [false, is_odd_column], (0, -i64::from(is_odd_column && is_shifted)))
            }
            Seams::Cross => (false, [is_odd_row, is_odd_column], (0, 0)),
            Seams::Sphere => (is_odd_column != is_odd_row, [is_odd_column, is_odd_row], (0, 0)),
        };
        let (turned, area) = (Image { transposed, mirrored, shift: (0, 0) }, self.area());
        let (from, to) = (turned.rect(area), area.shifted(column * width + slide.0, row * height + slide.1));
        Image { shift: (to.left - from.left, to.top - from.top), ..turned }
    }
}
