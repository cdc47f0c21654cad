//! Life 1.06: the x and y of one live cell on each line.

use std::io::{self, Write};

use lifeloom_core::{Law, Point};

use super::write_fields;
use crate::Document;

pub(super) fn write(document: &Document, output: &mut impl Write) -> io::Result<()> {
    let (pattern, law) = (document.universe.pattern(), document.universe.law());
    writeln!(output, "#Life 1.06")?;
    write_fields(output, "#D ", document, &[])?;
    if *law != Law::default() {
        writeln!(output, "#R {law}")?;
    }

    let origin = pattern.origin();
    let near_origin = origin.offset_from(&Point::default());
    let mut digits = itoa::Buffer::new();
    pattern.for_each_run(|run| {
        (run.x..run.x + run.length).try_for_each(|x| match near_origin {
            Some((left, top)) => {
                output.write_all(digits.format(left + x).as_bytes())?;
                output.write_all(b" ")?;
                output.write_all(digits.format(top + run.y).as_bytes())?;
                output.write_all(b"\n")
            }
            None => writeln!(output, "{} {}", &origin.x + x, &origin.y + run.y),
        })
    })
}
