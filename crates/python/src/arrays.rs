//! Cells to and from NumPy. Arrays cross as bytes, so one wheel serves every version of it.

use lifeloom::{Block, Bounds, MAX_OFFSET, Memory, Pattern, PatternBuilder};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::running::{engine_error, invalid};

/// The shape and bytes of an array of two dimensions, whose values all lie in `range` and so fit in `dtype`.
fn checked<'py>(
    array: &Bound<'py, PyAny>,
    dtype: &str,
    range: (i64, i64),
) -> PyResult<((usize, usize), Bound<'py, PyBytes>)> {
    array.py().import("lifeloom._limits")?.call_method1("checked_bytes", (array, dtype, range))?.extract()
}

fn array<'py>(
    py: Python<'py>,
    dtype: &str,
    size: usize,
    shape: [u128; 2],
    memory: Memory,
    fill: impl FnOnce(&mut [u8]),
) -> PyResult<Bound<'py, PyAny>> {
    let bytes = shape[0].saturating_mul(shape[1]).saturating_mul(size as u128);
    if bytes > memory.bytes().into() {
        return Err(PyMemoryError::new_err(
            "the array would pass the memory limit; take a slice of the pattern",
        ));
    }
    let buffer = PyByteArray::new_with(py, bytes as usize, |buffer| {
        fill(buffer);
        Ok(())
    })?;
    static NDARRAY: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
    NDARRAY.import(py, "numpy", "ndarray")?.call1(((shape[0] as u64, shape[1] as u64), dtype, buffer))
}

/// The cells of a board of states from (0, 0), and its width and height.
pub fn from_board(board: &Bound<PyAny>, states: u16, memory: Memory) -> PyResult<(Pattern, (i64, i64))> {
    let ((height, width), bytes) = checked(board, "u1", (0, i64::from(states) - 1))?;
    let mut builder = PatternBuilder::new(states, memory);
    let mut rows = (0..).zip(bytes.as_bytes().chunks(width.max(1)));
    rows.try_for_each(|(y, row)| builder.add_row(0, y, row)).map_err(|error| engine_error(error.into()))?;
    Ok((builder.finish(), (width as i64, height as i64)))
}

pub fn from_coordinates(cells: &Bound<PyAny>) -> PyResult<Pattern> {
    let ((_, 2), bytes) = checked(cells, "i8", (-MAX_OFFSET, MAX_OFFSET))? else {
        return Err(invalid("each cell is an x and a y"));
    };
    let (pairs, _) = bytes.as_bytes().as_chunks::<8>().0.as_chunks();
    Ok(Pattern::from_cells(pairs.iter().map(|&[x, y]| (i64::from_ne_bytes(x), i64::from_ne_bytes(y)))))
}

/// The states within `area`, which holds all of the pattern.
pub fn to_board<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    area: Option<Bounds>,
    memory: Memory,
) -> PyResult<Bound<'py, PyAny>> {
    let sides = area
        .as_ref()
        .map(|area| [area.height(), area.width()].map(|side| side.try_into().unwrap_or(u128::MAX)));
    let [height, width] = sides.unwrap_or_default();
    array(py, "u1", 1, [height, width], memory, |board| {
        let (dx, dy) = pattern.origin().offset_from(&area.unwrap_or_default().top_left()).unwrap_or_default();
        for (left, top, planes) in pattern.blocks() {
            let cells = Block::union(planes).bounds();
            for y in cells.top..cells.bottom {
                let states = [0, 8, 16, 24].map(|x| Block::eight_states(planes, x, y as usize));
                let first = (top + dy + y) * width as i64 + left + dx + cells.left;
                board[first as usize..][..cells.width() as usize]
                    .copy_from_slice(&states.as_flattened()[cells.left as usize..cells.right as usize]);
            }
        }
    })
}

pub fn to_coordinates<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    memory: Memory,
) -> PyResult<Bound<'py, PyAny>> {
    let cells = pattern.states().ok_or_else(|| {
        invalid("the cells are too far from (0, 0) for 64 bits; shift or slice the pattern")
    })?;
    array(py, "i8", 8, [pattern.population().try_into().unwrap_or(u128::MAX), 2], memory, |bytes| {
        let mut slots = bytes.as_chunks_mut::<8>().0.as_chunks_mut::<2>().0.iter_mut();
        cells
            .for_each(|(x, y, _)| *slots.next().expect("each cell has a row") = [x, y].map(i64::to_ne_bytes));
    })
}
