//! Apgcodes, the names that Catagolue gives to objects: `xq4_153` is the glider.
//!
//! After the underscore comes the *extended Wechsler format*. The cells are cut into strips five rows high,
//! with `z` between them. Each column of a strip is one digit in base 32, with its top cell as the lowest
//! bit. `w` and `x` are two and three empty columns, and `y0` to `yz` are 4 to 39.

use std::collections::BTreeMap;

use lifeloom_core::{Orientation, Shape};

/// The most empty columns that one `y` stands for.
const LONGEST_GAP: i64 = 39;

/// The part after the underscore for an object with these phases: of all those in each of these `ways`, the
/// shortest, and of those the first in ASCII order.
pub fn canonical<'a>(phases: impl IntoIterator<Item = &'a Shape>, ways: &[Orientation]) -> String {
    let oriented = phases.into_iter().flat_map(|phase| ways.iter().map(|&way| phase.oriented(way)));
    let codes = oriented.map(|shape| encode(&shape));
    codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).filter(|code| !code.is_empty()).unwrap_or("0".into())
}

/// `shape` starts at (0, 0).
fn encode(shape: &Shape) -> String {
    let mut columns: BTreeMap<(i64, i64), i64> = BTreeMap::new();
    for (x, y) in shape.iter() {
        *columns.entry((y / 5, x)).or_default() |= 1 << (y % 5);
    }
    let digit = |value: i64| char::from_digit(value as u32, 36).expect("it is below 36");
    let (mut code, mut strip, mut next) = (String::new(), 0, 0);
    for ((this_strip, x), bits) in columns {
        if this_strip > strip {
            code.extend((strip..this_strip).map(|_| 'z'));
            (strip, next) = (this_strip, 0);
        }
        while next < x {
            let gap = (x - next).min(LONGEST_GAP);
            match gap {
                1 => code.push('0'),
                2 => code.push('w'),
                3 => code.push('x'),
                _ => code.extend(['y', digit(gap - 4)]),
            }
            next += gap;
        }
        code.push(digit(bits));
        next += 1;
    }
    code
}

/// Whether text starts as the code of a still life, oscillator or spaceship does.
pub fn is_apgcode(text: &str) -> bool {
    let prefix = text.trim().split_once('_').map_or("", |parts| parts.0).to_ascii_lowercase();
    matches!(prefix.as_bytes(), [b'x', b's' | b'p' | b'q', number @ ..]
        if !number.is_empty() && number.iter().all(u8::is_ascii_digit))
}

/// The cells that an apgcode stands for, with their bounds starting at (0, 0).
pub fn decode(code: &str) -> Result<Shape, String> {
    let code = code.trim().to_ascii_lowercase();
    let (prefix, body) =
        code.split_once('_').filter(|_| is_apgcode(&code)).ok_or("it has no prefix such as xs4_")?;
    let (mut cells, mut x, mut top) = (Vec::new(), 0, 0);
    let mut marks = body.chars();
    while let Some(mark) = marks.next() {
        match (mark, mark.to_digit(32)) {
            (_, Some(bits)) => {
                cells.extend((0..5).filter(|row| bits >> row & 1 == 1).map(|row| (x, top + row)));
                x += 1;
            }
            ('w', _) => x += 2,
            ('x', _) => x += 3,
            ('y', _) => {
                x += 4 + i64::from(
                    marks.next().and_then(|n| n.to_digit(36)).ok_or("y needs a digit after it")?,
                )
            }
            ('z', _) => (x, top) = (0, top + 5),
            _ => return Err(format!("{mark:?} is not one of its digits, 0 to 9 and a to z")),
        }
    }
    match prefix.strip_prefix("xs") {
        _ if body.is_empty() => Err("it has nothing after the underscore".into()),
        Some(claimed) if claimed.parse() != Ok(cells.len()) => {
            Err(format!("it has {} cells, not {claimed}", cells.len()))
        }
        _ => Ok(Shape::from_iter(cells).at_origin()),
    }
}
