//! What follows the colon in a rule: `T30,20`, `T30+5,20`, `K30*,20`, `C30,20`, `S30` or `P30,20`.

use std::fmt;
use std::str::FromStr;

use super::{Axis, Edges, Seams, Topology};
use crate::RuleError;
use crate::rule::quoted;

const HELP: &str = "write :T30,20 for a torus, :T30+5,20 for a shifted one, :K30*,20 for a Klein bottle, :C30,20 for \
                    a cross-surface, :S30 for a sphere or :P30,20 for dead edges; a side of 0 is infinite";

/// The width or the height, with its marks.
#[derive(Clone, Copy)]
struct Side {
    cells: u64,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let cells = size.trim().trim_end_matches('*').trim_end().parse().ok()?;
        let shift = if shift.is_empty() { 0 } else { shift.replace(' ', "").parse().ok()? };
        Some(Self { cells, is_twisted: size.contains('*'), shift })
    }
}

impl FromStr for Topology {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        parse(text).map_err(|why| RuleError {
            problem: format!("the rule's board {} {why}", quoted(text)),
            help: HELP.into(),
            span: 0..text.len(),
        })
    }
}

fn parse(text: &str) -> Result<Topology, &'static str> {
    const SIZE: &str = "needs a width and a height from 0 to 10^18";
    let mut marks = text.trim().chars();
    let letter = marks.next().map(|letter| letter.to_ascii_uppercase());
    let letter =
        letter.filter(|letter| "PTKCS".contains(*letter)).ok_or("does not start with T, K, C, S or P")?;
    let (width, height) = match marks.as_str().split_once([',', 'x', 'X']) {
        Some((width, height)) => Side::parse(width).zip(Side::parse(height)),
        None => Side::parse(marks.as_str()).map(|side| (side, Side { is_twisted: false, shift: 0, ..side })),
    }
    .ok_or(SIZE)?;
    let edges = if letter == 'P' { Edges::Dead } else { Edges::Joined };
    let board = Topology::new(edges, width.cells, height.cells).ok_or(SIZE)?;

    let (is_twisted, is_shifted) =
        (width.is_twisted || height.is_twisted, width.shift != 0 || height.shift != 0);
    // Golly twists the height of a Klein bottle that does not say.
    let is_across = if letter == 'K' { width.is_twisted } else { width.shift != 0 };
    let (axis, side, other) = if is_across { (Axis::X, width, height) } else { (Axis::Y, height, width) };
    let seams = match letter {
        _ if is_twisted && letter != 'K' => return Err("has a twist, which only a Klein bottle has"),
        'P' | 'C' | 'S' if is_shifted => return Err("has a shift, which only a torus or a Klein bottle has"),
        'P' | 'T' if !is_shifted => Seams::Straight,
        _ if width.cells == 0 || height.cells == 0 => return Err("cannot have an infinite side"),
        'T' if other.shift != 0 => return Err("is shifted both ways"),
        'T' if side.shift % side.cells as i64 == 0 => Seams::Straight,
        'T' => Seams::Shifted(axis, side.shift % side.cells as i64),
        'K' if other.is_twisted => return Err("is twisted both ways, which is a cross-surface"),
        'K' if other.shift != 0 => return Err("has its shift on the side that is not twisted"),
        // As in Golly, every shift counts as 1, and an odd side takes none.
        'K' => Seams::Klein(axis, side.shift % side.cells as i64 != 0 && side.cells % 2 == 0),
        'C' => Seams::Cross,
        _ if width.cells != height.cells => return Err("is a sphere, whose sides are equal"),
        _ => Seams::Sphere,
    };
    Ok(Topology { seams, ..board })
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width().unwrap_or(0), self.height().unwrap_or(0));
        let (letter, axis, marks) = match self.seams {
            Seams::Straight => (if self.edges == Edges::Dead { 'P' } else { 'T' }, Axis::X, String::new()),
            Seams::Shifted(axis, shift) => ('T', axis, format!("{shift:+}")),
            Seams::Klein(axis, is_shifted) => ('K', axis, if is_shifted { "*+1" } else { "*" }.into()),
            Seams::Cross => ('C', Axis::X, String::new()),
            Seams::Sphere => return write!(f, "S{width}"),
        };
        match axis {
            Axis::X => write!(f, "{letter}{width}{marks},{height}"),
            Axis::Y => write!(f, "{letter}{width},{height}{marks}"),
        }
    }
}
