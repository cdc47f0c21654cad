//! Whether cells and areas are within a room's [limits](crate::limits).

use lifeloom_core::{Block, Pattern, Point, Rect, Shape, Topology, grouped};

use crate::limits::{COORDINATE, EDIT_SQUARES, SELECTION_CELLS, SELECTION_SQUARES, SMALL_BOARD};
use crate::protocol::Area;
use crate::refusal::Refusal;

impl Area {
    pub(crate) fn checked(self) -> Result<Rect, Refusal> {
        let [left, top, right, bottom] = [self.left.0, self.top.0, self.right.0, self.bottom.0];
        [(left, top), (right, bottom)]
            .into_iter()
            .try_for_each(|cell| check_cell(cell, Topology::INFINITE))?;
        let rect = Rect { left, top, right: right + 1, bottom: bottom + 1 };
        if rect.is_empty() {
            Err(Refusal::invalid("an area goes from left to right, and from top to bottom"))
        } else {
            Ok(rect)
        }
    }
}

/// Whether so many cells can be in one edit, and be taken back.
pub(crate) fn check_size(cells: &Pattern, what: &str) -> Result<(), Refusal> {
    if cells.population() <= SELECTION_CELLS.into() && cells.block_count() <= SELECTION_SQUARES.into() {
        return Ok(());
    }
    Err(Refusal::invalid(format_args!(
        "{what} has up to {} cells in {} squares of 32 × 32; open a larger part as a room of its own",
        grouped(SELECTION_CELLS),
        grouped(SELECTION_SQUARES)
    )))
}

pub(crate) fn check_reach(cells: &Pattern) -> Result<(), Refusal> {
    let edges = cells.bounds().into_iter().flat_map(|all| [all.left, all.top, all.right, all.bottom]);
    match edges.into_iter().all(|edge| *edge.magnitude() <= (COORDINATE as u64).into()) {
        true => Ok(()),
        false => {
            Err(Refusal::invalid(format_args!("some of those cells are more than {COORDINATE} from (0, 0)")))
        }
    }
}

pub(crate) fn check_cell((x, y): (i64, i64), board: Topology) -> Result<(), Refusal> {
    if x.unsigned_abs().max(y.unsigned_abs()) > COORDINATE as u64 {
        return Err(Refusal::invalid(format_args!(
            "the cell ({x}, {y}) is more than {COORDINATE} from (0, 0)"
        )));
    }
    if board.locate((x, y)) == Some((x, y)) {
        return Ok(());
    }
    let corners =
        board.bounds().map(|all| format!(", which goes from {} to {}", all.top_left(), all.bottom_right()));
    Err(Refusal::invalid(format_args!(
        "the cell {} is off the board {board}{}",
        Point::new(x, y),
        corners.unwrap_or_default()
    )))
}

/// A cell that is far from all others takes kilobytes.
pub(crate) fn check_scatter(alive: &Shape, board: Topology) -> Result<(), Refusal> {
    let squares: Shape =
        alive.iter().map(|(x, y)| (x.div_euclid(Block::SIDE), y.div_euclid(Block::SIDE))).collect();
    if squares.len() <= EDIT_SQUARES || is_small(board) {
        return Ok(());
    }
    Err(Refusal::invalid(format_args!(
        "on so large a board, an edit draws in up to {EDIT_SQUARES} squares of 32 × 32"
    )))
}

pub(crate) fn is_small(board: Topology) -> bool {
    board
        .width()
        .zip(board.height())
        .is_some_and(|(width, height)| width.saturating_mul(height) <= SMALL_BOARD)
}
