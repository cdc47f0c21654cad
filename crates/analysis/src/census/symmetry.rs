//! Catagolue's soups: the 256 bits of a SHA-256, laid out under a symmetry.

use std::fmt;
use std::str::FromStr;

use lifeloom_core::Shape;
use sha2::{Digest, Sha256};

/// Which copies of the 16 × 16 square a soup has beside the square itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Copies {
    /// None, and the bits are laid out this wide.
    Alone(i64),
    Above,
    Opposite,
    Mirrored,
    /// The two beside it are of its transpose.
    Turned,
}

/// A name, its copies, whether each is the same across its diagonal, and how far the copies are set off along x and y.
/// At 0 they share a line of cells with the square.
type Layout = (&'static str, Copies, bool, (i64, i64));

#[rustfmt::skip]
const LAYOUTS: [Layout; 20] = {
    use Copies::*;
    [
        ("C1", Alone(16), false, (0, 0)),    ("8x32", Alone(32), false, (0, 0)),   ("4x64", Alone(64), false, (0, 0)),
        ("2x128", Alone(128), false, (0, 0)), ("1x256", Alone(256), false, (0, 0)),
        ("C2_1", Opposite, false, (0, 0)),   ("C2_2", Opposite, false, (1, 0)),    ("C2_4", Opposite, false, (1, 1)),
        ("C4_1", Turned, false, (0, 0)),     ("C4_4", Turned, false, (1, 1)),
        ("D2_+1", Above, false, (0, 0)),     ("D2_+2", Above, false, (0, 1)),      ("D2_x", Alone(16), true, (0, 0)),
        ("D4_+1", Mirrored, false, (0, 0)),  ("D4_+2", Mirrored, false, (1, 0)),   ("D4_+4", Mirrored, false, (1, 1)),
        ("D4_x1", Turned, true, (0, 0)),     ("D4_x4", Turned, true, (1, 1)),
        ("D8_1", Mirrored, true, (0, 0)),    ("D8_4", Mirrored, true, (1, 1)),
    ]
};

/// One of Catagolue's symmetries of the square grid, such as `C1` or `D4_+2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(usize);

impl Symmetry {
    /// The soup that a text stands for, which is a seed and then a number.
    pub fn soup(self, text: &str) -> Shape {
        let mut cells = Vec::new();
        self.for_each_row(text, |left, y, row| {
            cells.extend((0..16).filter(|x| row >> x & 1 == 1).map(|x| (left + x, y)))
        });
        cells.into_iter().collect()
    }

    /// Gives `put` an x, a y and the 16 cells from there, of which the first is the lowest bit. They may overlap.
    pub(super) fn for_each_row(self, text: &str, mut put: impl FnMut(i64, i64, u16)) {
        let ((name, copies, is_diagonal, (dx, dy)), digest) = (LAYOUTS[self.0], Sha256::digest(text));
        let transposed =
            |rows: [u16; 16]| std::array::from_fn(|x| (0..16).map(|y| (rows[y] >> x & 1) << y).sum());
        let mut rows: [u16; 16] =
            std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits());
        // Catagolue keeps the layout that one version of apgsearch had, for the seeds of that version.
        if name == "C2_2" && !text.starts_with("l_") {
            rows = transposed(rows);
        }
        let mut beside = if is_diagonal || copies == Copies::Turned { transposed(rows) } else { rows };
        if is_diagonal {
            for y in 0..16 {
                let below_diagonal = (rows[y] ^ beside[y]) & ((1 << y) - 1);
                (rows[y], beside[y]) = (rows[y] ^ below_diagonal, beside[y] ^ below_diagonal);
            }
        }
        for (y, (row, turned)) in (0..).zip(rows.into_iter().zip(beside)) {
            let (left, above, beside) =
                (-15 - dx, -dy - y, if copies == Copies::Turned { turned } else { row });
            match copies {
                Copies::Alone(width) => put(16 * y % width, 16 * y / width, row),
                Copies::Above => [y, above].into_iter().for_each(|y| put(0, y, row)),
                _ => [(0, y, row), (left, above, row.reverse_bits())]
                    .into_iter()
                    .for_each(|it| put(it.0, it.1, it.2)),
            }
            if matches!(copies, Copies::Mirrored | Copies::Turned) {
                put(0, above, beside);
                put(left, y, beside.reverse_bits());
            }
        }
    }
}

/// The soup that a census names as a sample, such as `C1/seed_123`.
pub fn sample_soup(name: &str) -> Option<Shape> {
    let (symmetry, text) =
        name.split_once('/').filter(|parts| parts.1.ends_with(|mark: char| mark.is_ascii_digit()))?;
    Some(symmetry.parse::<Symmetry>().ok()?.soup(text))
}

impl FromStr for Symmetry {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = LAYOUTS.iter().position(|layout| layout.0.eq_ignore_ascii_case(name.trim()));
        found
            .map(Self)
            .ok_or_else(|| format!("the symmetries are {}", LAYOUTS.map(|layout| layout.0).join(", ")))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(LAYOUTS[self.0].0)
    }
}
