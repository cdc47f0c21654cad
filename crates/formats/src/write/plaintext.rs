//! A picture in `.` and `O`.

use std::io::{self, Write};

use lifeloom_core::{BigUint, Law, Point, Topology};

use super::{WriteError, runs_within, write_fields};
use crate::Document;
use crate::notes::Field;

const MAX_CELLS: u64 = 1 << 32;

pub(super) fn write(document: &Document, output: &mut impl Write) -> Result<(), WriteError> {
    let (pattern, law) = (document.universe.pattern(), document.universe.law());
    let bounds = pattern.bounds();
    if let Some(bounds) = &bounds
        && bounds.width() * bounds.height() > BigUint::from(MAX_CELLS)
    {
        return Err(WriteError::TooLargeForPlaintext { width: bounds.width(), height: bounds.height() });
    }
    let corner = bounds.as_ref().map(|bounds| bounds.top_left());
    let corner = corner.filter(|corner| *corner != Point::default() || law.topology != Topology::INFINITE);
    let fields = [
        (Field::Rule, (*law != Law::default()).then(|| law.to_string())),
        (Field::Position, corner.map(|corner| format!("{} {}", corner.x, corner.y))),
    ];
    write_fields(output, "!", document, &fields)?;

    let (mut x, mut y) = (0, 0);
    match &bounds {
        None => output.write_all(b".")?,
        Some(bounds) => runs_within(pattern, bounds, |run| {
            if run.y > y {
                // An empty row gets a dot, because some programs skip empty lines.
                (y + 1..run.y).try_for_each(|_| output.write_all(b"\n."))?;
                output.write_all(b"\n")?;
                (x, y) = (0, run.y);
            }
            repeat(output, b'.', run.x - x)?;
            x = run.x + run.length;
            repeat(output, b'O', run.length)
        })?,
    }
    Ok(output.write_all(b"\n")?)
}

#[inline]
fn repeat(output: &mut impl Write, mark: u8, count: i64) -> io::Result<()> {
    let marks = [mark; 32];
    (0..count / 32).try_for_each(|_| output.write_all(&marks))?;
    output.write_all(&marks[..count as usize % 32])
}
