//! Frames: the cells of one view, in bytes. Numbers are little-endian.
//!
//! A frame is the length of its header in four bytes, the [`FrameHeader`] as JSON, and then each tile of 32 × 32
//! pixels that is not empty:
//!
//! | bytes | |
//! |---|---|
//! | 1, 1 | its column and row among the tiles |
//! | 4 | a bit for each row that is not empty |
//! | 4 each | those rows, with a bit for each pixel that is not empty |
//! | 0, 3 or 1 each | those pixels in reading order, as [`Pixels`] says |
//!
//! So a frame costs by what is in it, and needs no compressing.

use bytes::Bytes;
use lifeloom_core::{Block, Frame, Point, Rect, Topology, Viewport};
use lifeloom_world::Painted;

use super::{FrameHeader, Moment, Pixels, View};
use crate::limits::{COORDINATE, VIEW_PIXELS, VIEW_SHRINK, VIEW_SIDE};
use crate::refusal::Refusal;

/// A rectangle of tiles, in the grid of them that starts at (0, 0). Views that are nearly the same have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    tiles: Rect,
    shrink: u32,
    /// Unless it is of the present.
    pub generation: Option<u64>,
}

impl Window {
    /// The tiles that a view overlaps.
    pub fn around(view: &View) -> Result<Self, Refusal> {
        let &View { left, top, width, height, shrink, .. } = view;
        if width.max(height) > VIEW_SIDE || width * height > VIEW_PIXELS || shrink > VIEW_SHRINK {
            return Err(Refusal::invalid(format_args!(
                "a view has up to {VIEW_SIDE} pixels a side and {VIEW_PIXELS} in all, and shrinks up to {VIEW_SHRINK}"
            )));
        }
        if left.0.unsigned_abs().max(top.0.unsigned_abs()) > COORDINATE as u64 {
            return Err(Refusal::invalid(format_args!("a view starts within {COORDINATE} cells of (0, 0)")));
        }
        let cells = Rect::new(left.0, top.0, i64::from(width) << shrink, i64::from(height) << shrink);
        Ok(Self {
            tiles: tiles_over(cells, shrink),
            shrink,
            generation: view.generation.map(|it| it.0.max(0) as u64),
        })
    }

    /// Less the tiles that are off the board. All who see the whole of a board then share one frame.
    pub fn on(self, board: Topology) -> Self {
        let tiles = self.tiles.intersection(tiles_over(board.area(), self.shrink));
        Self { tiles: if tiles.is_empty() { Rect::EMPTY } else { tiles }, ..self }
    }

    fn corner_of(self, (column, row): (i64, i64)) -> Point {
        Point::new((column * Block::SIDE) << self.shrink, (row * Block::SIDE) << self.shrink)
    }
}

fn tiles_over(cells: Rect, shrink: u32) -> Rect {
    let tile = |cell: i64| cell.div_euclid(Block::SIDE << shrink);
    let Rect { left, top, right, bottom } = cells;
    Rect { left: tile(left), top: tile(top), right: tile(right - 1) + 1, bottom: tile(bottom - 1) + 1 }
}

pub(crate) fn encode(board: &Painted, window: Window, moment: Moment, next_tick_ms: Option<u32>) -> Bytes {
    let Window { tiles, shrink, .. } = window;
    let corner = window.corner_of((tiles.left, tiles.top));
    let planes = board.engine().law().rule.planes();
    let pixels = match board.colours() {
        _ if shrink > 0 => Pixels::Shades,
        Some(_) => Pixels::Colours,
        None if planes > 1 => Pixels::States,
        None => Pixels::Plain,
    };
    let (left, top) = (corner.x.to_string(), corner.y.to_string());
    let header = FrameHeader { moment, next_tick_ms, left, top, shrink, pixels };
    let header = serde_json::to_vec(&header).expect("it is plain data");
    let mut frame = [&(header.len() as u32).to_le_bytes(), header.as_slice()].concat();

    let [width, height] = [tiles.width(), tiles.height()].map(|tiles| (tiles * Block::SIDE) as u32);
    let shades = (shrink > 0).then(|| board.engine().render(&Viewport { corner, shrink, width, height }));
    let mut cells = vec![Block::EMPTY; planes];
    for place in tiles.squares(1) {
        let at = [place.0 - tiles.left, place.1 - tiles.top].map(|index| index as u8);
        if let Some(shades) = &shades {
            put_shades(&mut frame, at, shades);
        } else if let Some(colours) = board.colours() {
            if let Some((live, colours)) = colours.square(place) {
                put_outline(&mut frame, at, live);
                colours.for_each(|colour| frame.extend_from_slice(&colour));
            }
        } else {
            board.engine().read(&window.corner_of(place), &mut cells);
            let live = Block::union(&cells);
            put_outline(&mut frame, at, &live);
            if pixels == Pixels::States {
                frame.extend(live.cells().map(|(x, y)| Block::state_at(&cells, x, y)));
            }
        }
    }
    frame.into()
}

/// Writes all of a tile but its pixels' values, or nothing if it is empty.
fn put_outline(frame: &mut Vec<u8>, at: [u8; 2], live: &Block) {
    let rows = live.0.iter().rev().fold(0u32, |rows, &row| rows << 1 | u32::from(row != 0));
    if rows != 0 {
        frame.extend(at);
        frame.extend(rows.to_le_bytes());
        live.0.iter().filter(|&&row| row != 0).for_each(|row| frame.extend_from_slice(&row.to_le_bytes()));
    }
}

fn put_shades(frame: &mut Vec<u8>, at: [u8; 2], shades: &Frame) {
    let [left, top] = at.map(|index| usize::from(index) * 32);
    let row = |y: usize| &shades.pixels[(top + y) * shades.width as usize + left..][..32];
    let occupied = |y| row(y).iter().rev().fold(0, |bits, &shade| bits << 1 | u32::from(shade != 0));
    let live = Block(std::array::from_fn(occupied));
    put_outline(frame, at, &live);
    frame.extend(live.cells().map(|(x, y)| row(y as usize)[x as usize]));
}
