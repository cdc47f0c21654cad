//! Which part of the grid a screen shows.

use std::ops::RangeInclusive;

use lifeloom_core::{BigInt, Bounds, Point, Viewport};

/// A place on a screen or the size of one, in its smallest dots.
pub type Dot = (i64, i64);

/// A view of the grid on a screen of square dots.
///
/// A *pixel* is what gets one shade: a cell when zoomed in, which may cover several dots, and a dot when
/// zoomed out, which covers several cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Camera {
    /// A cell in the pixel in the middle of the screen.
    centre: Point,
    /// A dot is 2^`zoom` cells wide.
    zoom: i32,
    screen: Dot,
}

impl Camera {
    /// From a cell of 16 dots, to a dot of more cells than any engine holds.
    pub const ZOOMS: RangeInclusive<i32> = -4..=64;

    /// A camera on (0, 0).
    pub fn new(screen: Dot, zoom: i32) -> Self {
        Self { centre: Point::default(), zoom, screen }
    }

    /// A dot is 2^zoom cells wide.
    pub fn zoom(&self) -> i32 {
        self.zoom
    }

    /// The cell in the middle of the screen.
    pub fn centre(&self) -> &Point {
        &self.centre
    }

    /// The size of the screen.
    pub fn screen(&self) -> Dot {
        self.screen
    }

    /// The dots along the side of a pixel.
    pub fn pixel_size(&self) -> i64 {
        1 << (-self.zoom).max(0)
    }

    /// Keeps the middle where it is on a screen of another size.
    pub fn resize(&mut self, screen: Dot) {
        self.screen = screen;
    }

    /// What an engine has to render. Pixels start at multiples of their size, so panning keeps their shades.
    pub fn viewport(&self) -> Viewport {
        let (shrink, (width, height)) = (self.shrink(), self.pixels());
        let first = |centre: &BigInt, pixels: i64| ((centre >> shrink) - pixels / 2) << shrink;
        let corner = Point::new(first(&self.centre.x, width), first(&self.centre.y, height));
        Viewport { corner, shrink, width: width as u32, height: height as u32 }
    }

    /// The top left cell of the pixel at this dot.
    pub fn cell_at(&self, (x, y): Dot) -> Point {
        let corner = self.viewport().corner;
        let cells = |dots: i64| BigInt::from(dots.div_euclid(self.pixel_size())) << self.shrink();
        Point::new(corner.x + cells(x), corner.y + cells(y))
    }

    /// The (column, row) of the pixel with this cell. It may be off the screen, and is clamped if it is far off.
    pub fn pixel_of(&self, cell: &Point) -> (i64, i64) {
        let (corner, far) = (self.viewport().corner, BigInt::from(i32::MAX));
        let pixels = |cells: BigInt| {
            i64::try_from((cells >> self.shrink()).clamp(-&far, far.clone())).expect("it is clamped")
        };
        (pixels(&cell.x - corner.x), pixels(&cell.y - corner.y))
    }

    /// Moves the view right and down by this many pixels.
    pub fn pan(&mut self, dx: i64, dy: i64) {
        self.centre.x += BigInt::from(dx) << self.shrink();
        self.centre.y += BigInt::from(dy) << self.shrink();
    }

    /// Moves the view so that `cell` is at `dot`.
    pub fn hold(&mut self, cell: &Point, dot: Dot) {
        let (now, (width, height)) = (self.pixel_size(), self.pixels());
        self.centre = cell.clone();
        self.pan(width / 2 - dot.0.div_euclid(now), height / 2 - dot.1.div_euclid(now));
    }

    /// Moves the view no further than it takes to show `cell`.
    pub fn reveal(&mut self, cell: &Point) {
        let ((x, y), size) = (self.pixel_of(cell), self.pixel_size());
        let past = |at: i64, dots: i64| at - at.clamp(0, (dots / size - 1).max(0));
        self.pan(past(x, self.screen.0), past(y, self.screen.1));
    }

    /// Changes the zoom, and keeps in place what is at `pivot`, or else in the middle.
    pub fn zoom_to(&mut self, zoom: i32, pivot: Option<Dot>) {
        let held = pivot.map(|dot| (self.cell_at(dot), dot));
        self.zoom = zoom.clamp(*Self::ZOOMS.start(), *Self::ZOOMS.end());
        if let Some((cell, dot)) = held {
            self.hold(&cell, dot);
        }
    }

    /// Centres on `bounds`, and zooms to show all of them as large as it can, but no closer than `closest`.
    pub fn fit(&mut self, bounds: &Bounds, closest: i32) {
        (self.centre, self.zoom) = (bounds.centre(), closest);
        let has_room = self.screen.0.min(self.screen.1) > 0;
        while has_room && !self.shows(bounds) && self.zoom < *Self::ZOOMS.end() {
            self.zoom += 1;
        }
    }

    /// Fits `bounds` again if they have left the screen. It never zooms in, so that the picture stays calm.
    pub fn follow(&mut self, bounds: &Bounds) {
        if !self.shows(bounds) {
            self.fit(bounds, self.zoom);
        }
    }

    fn shows(&self, bounds: &Bounds) -> bool {
        let size = self.pixel_size();
        let is_whole =
            |(x, y)| (0..self.screen.0 / size).contains(&x) && (0..self.screen.1 / size).contains(&y);
        is_whole(self.pixel_of(&bounds.top_left())) && is_whole(self.pixel_of(&bounds.bottom_right()))
    }

    fn shrink(&self) -> u32 {
        self.zoom.max(0) as u32
    }

    fn pixels(&self) -> (i64, i64) {
        let pixels = |dots: i64| (dots + self.pixel_size() - 1) / self.pixel_size();
        (pixels(self.screen.0), pixels(self.screen.1))
    }
}
