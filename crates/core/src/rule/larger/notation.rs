//! The three notations: `R5,C0,M1,S34..58,B34..45,NM`, Kellie Evans's `5,34,45,34,58`, and HROT's
//! `R5,C0,S33-57,B34-45`.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{Counts, Larger, OUTLINES};
use crate::rule::{Background, Lattice, RuleError, quoted};

const MAX_RANGE: i64 = 500;
const MAX_GAUSSIAN_RANGE: i64 = 50;
const HELP: &str = "write the range, states, survival, birth and neighbourhood, as in R5,C0,M1,S34..58,B34..45,NM or \
                    R2,C0,S5-9,12,B7-8,NN";

/// What is wrong, and with which bytes.
type Fault = (String, Range<usize>);
/// A number or a run of them, and where it is written.
type Item = (i64, i64, Range<usize>);

/// Whether a text in small letters can only be meant as a rule of this family.
pub(in crate::rule) fn is_meant(text: &str) -> bool {
    matches!(text.as_bytes(), [b'r', b'0'..=b'9', ..] if text.contains(',')) || is_of_evans(text)
}

fn is_of_evans(text: &str) -> bool {
    text.matches(',').count() == 4 && text.split(',').all(|number| number.trim().parse::<u32>().is_ok())
}

/// The parts of a text, before they are held against each other.
#[derive(Default)]
struct Parts<'a> {
    /// For each of [`Self::LETTERS`] that is there.
    lists: [Option<Vec<Item>>; 5],
    /// What follows `N`, and where it is.
    neighbourhood: Option<(&'a str, Range<usize>)>,
}

impl<'a> Parts<'a> {
    const LETTERS: &'static str = "RCMBS";

    /// `text` is in capitals.
    fn of(text: &'a str) -> Result<Self, Fault> {
        let (mut parts, mut list, mut start) = (Self::default(), 0, 0);
        for piece in text.split(',') {
            let (span, mut piece) = (start..start + piece.len(), piece.trim());
            let fault = |why: &str| (format!("has {}, {why}", quoted(&text[span.clone()])), span.clone());
            if let Some(rest) = text[start..].trim().strip_prefix('N') {
                parts.neighbourhood = Some((rest, start..text.len()));
                break;
            }
            if let Some(letter) = piece.chars().next().and_then(|letter| Self::LETTERS.find(letter)) {
                (list, piece) = (letter, &piece[1..]);
                if parts.lists[list].is_some() {
                    return Err(fault("but that part has been given already"));
                }
            }
            let items = parts.lists[list].get_or_insert_default();
            let (from, to) = piece.split_once("..").or(piece.split_once('-')).unwrap_or((piece, piece));
            match [from, to].map(|number| number.trim().parse::<u32>()) {
                _ if piece.is_empty() => {}
                [Ok(from), Ok(to)] if from > to => return Err(fault("which runs backwards")),
                [Ok(from), Ok(to)] => items.push((from.into(), to.into(), span.clone())),
                _ => return Err(fault("which is not a number or a run of numbers")),
            }
            start = span.end + 1;
        }
        Ok(parts)
    }

    /// The one number after the `list`th letter.
    fn number(&self, list: usize, least: i64, most: i64) -> Result<i64, Fault> {
        match self.lists[list].as_deref().unwrap_or_default() {
            [] => Ok(least),
            [(from, to, _)] if from == to && (least..=most).contains(from) => Ok(*from),
            [.., (_, _, span)] => Err((
                format!("needs one number from {least} to {most} after {}", &Self::LETTERS[list..=list]),
                span.clone(),
            )),
        }
    }
}

impl FromStr for Larger {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let parsed = if is_of_evans(text) {
            let numbers: Vec<_> = text.split(',').collect();
            let [range, least, most] = [0, 1, 2].map(|index| numbers[index]);
            let spelt_out = format!("R{range},M1,S{}..{},B{least}..{most}", numbers[3], numbers[4]);
            parse(&spelt_out).map_err(|fault| (fault.0, 0..text.len()))
        } else {
            parse(&text.to_ascii_uppercase())
        };
        parsed.map_err(|(why, span)| RuleError {
            problem: format!("the rule {} {why}", quoted(text)),
            help: HELP.into(),
            span,
        })
    }
}

fn parse(text: &str) -> Result<Larger, Fault> {
    let parts = Parts::of(text)?;
    let (neighbourhood, span) = parts.neighbourhood.clone().unwrap_or(("M", 0..0));
    let longest = match neighbourhood {
        "L" => MAX_RANGE / 2,
        "G" => MAX_GAUSSIAN_RANGE,
        _ => MAX_RANGE,
    };
    let (range, states) = (parts.number(0, 1, longest)?, parts.number(1, 0, 256)?.max(2) as u16);
    let mut rule = Larger::without_counts(neighbourhood, range, states).map_err(|why| (why, span))?;
    // With M1 a live cell counts itself, unless the weights say how much it counts.
    let middle = parts.number(2, 0, 1)?;
    let own = if neighbourhood.starts_with('W') { 0 } else { middle };

    let most = rule.possible_counts().end() + own;
    let [.., Some(births), Some(survivals)] = &parts.lists else {
        return Err(("needs both S and B".into(), 0..text.len()));
    };
    if let Some((_, to, span)) = births.iter().chain(survivals).find(|item| item.1 > most) {
        return Err((format!("counts {to} neighbours, but a cell has {most}"), span.clone()));
    }
    rule.counts = [merged(births, 0), merged(survivals, own)];
    if rule.background() != Background::Dead && (states > 2 || rule.worth != [0, 1]) {
        return Err((
            "has births in empty space, which need two states without weights".into(),
            births[0].2.clone(),
        ));
    }

    let start = format!("R{range},C{}", if states == 2 { 0 } else { states });
    let [birth, survival] = rule.counts.each_ref().map(|counts| {
        let run = |(from, to)| if from == to { format!("{from}") } else { format!("{from}-{to}") };
        counts.iter().map(|counts| run(counts.clone().into_inner())).collect::<Vec<_>>().join(",")
    });
    let (letter, rest) = neighbourhood.split_at(1);
    let digits = rest.trim_end_matches(['H', 'L']);
    let ending = format!(",N{letter}{}{}", digits.to_ascii_lowercase(), &rest[digits.len()..]);
    rule.hrot = format!("{start},S{survival},B{birth}{}", if letter == "M" { "" } else { &ending });
    rule.spelling = match (births.as_slice(), survivals.as_slice()) {
        ([birth], [survival]) if text.contains("..") => {
            format!("{start},M{middle},S{}..{},B{}..{}{ending}", survival.0, survival.1, birth.0, birth.1)
        }
        _ => rule.hrot.clone(),
    };
    Ok(rule)
}

/// The items, each less `own`, in order and joined where they meet.
fn merged(items: &[Item], own: i64) -> Counts {
    let mut runs: Vec<_> =
        items.iter().map(|item| ((item.0 - own).max(0), item.1 - own)).filter(|run| run.1 >= 0).collect();
    runs.sort_unstable();
    runs.dedup_by(|later, run| {
        let meets = later.0 <= run.1 + 1;
        run.1 = if meets { run.1.max(later.1) } else { run.1 };
        meets
    });
    runs.into_iter().map(|(from, to)| from..=to).collect()
}

impl Larger {
    /// A rule with the neighbourhood that follows `N`, in which nothing lives yet.
    fn without_counts(text: &str, range: i64, states: u16) -> Result<Self, String> {
        let (letter, rest) = text.split_at_checked(1).ok_or("has no neighbourhood after N")?;
        let range = if letter == "L" { 2 * range } else { range };
        let (side, mut worth) =
            (2 * range as usize + 1, Vec::from_iter((0..states).map(|state| u8::from(state == 1))));
        let places = || (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)));
        let (digits, drawn_on) = match rest.split_at(rest.floor_char_boundary(rest.len().saturating_sub(1))) {
            (digits, "H") => (digits, Lattice::Hexagonal),
            (digits, "L") => (digits, Lattice::Triangular),
            _ => (rest, Lattice::Square),
        };
        let (neighbourhood, lattice, weights): (_, _, Vec<i16>) = match letter {
            "@" => {
                let digits = hexadecimal(digits, &[side * side / 4], "for its neighbourhood")?;
                let mut cells: Vec<_> = digits
                    .iter()
                    .flat_map(|digit| [3, 2, 1, 0].map(|bit| i16::from(digit >> bit & 1)))
                    .collect();
                cells.insert(cells.len() / 2, 0);
                ("custom", drawn_on, cells)
            }
            "W" => {
                let (of_places, of_states) = digits.split_once(',').unwrap_or((digits, ""));
                if !of_states.is_empty() {
                    worth = hexadecimal(of_states.trim(), &[states.into()], "for the weights of its states")?;
                }
                let digits = hexadecimal(of_places, &[side * side, 2 * side * side], "for its weights")?;
                // The highest bit of a weight is its sign.
                let weight = |digits: &[u8]| {
                    let size = digits[1..].iter().fold(digits[0] % 8, |size, digit| 16 * size + digit);
                    if digits[0] < 8 { i16::from(size) } else { -i16::from(size) }
                };
                ("weighted", drawn_on, digits.chunks(digits.len() / (side * side)).map(weight).collect())
            }
            "G" if rest.is_empty() => {
                let weight = |(dx, dy): (i64, i64)| ((range + 1 - dx.abs()) * (range + 1 - dy.abs())) as i16;
                ("Gaussian", Lattice::Square, places().map(weight).collect())
            }
            _ => {
                let outline =
                    OUTLINES.iter().find(|outline| letter.starts_with(outline.letter) && rest.is_empty());
                let outline = outline.ok_or_else(|| {
                    let letters: String = OUTLINES.iter().map(|outline| outline.letter).collect();
                    format!("has the neighbourhood {}, which is not one of {letters}G@W", quoted(text))
                })?;
                let weight = |(dx, dy)| i16::from((dx, dy) != (0, 0) && (outline.has)(dx, dy, range));
                (outline.name, outline.lattice, places().map(weight).collect())
            }
        };
        let total = weights.iter().map(|&weight| i64::from(weight)).sum();
        let (counts, spelling, hrot) = Default::default();
        Ok(Self { range, states, counts, weights, total, worth, lattice, neighbourhood, spelling, hrot })
    }
}

fn hexadecimal(text: &str, lengths: &[usize], purpose: &str) -> Result<Vec<u8>, String> {
    let digits: Option<Vec<_>> = text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    digits.filter(|digits| lengths.contains(&digits.len())).ok_or_else(|| {
        let lengths: Vec<_> = lengths.iter().map(usize::to_string).collect();
        format!("needs {} hexadecimal digits {purpose}, not {}", lengths.join(" or "), quoted(text))
    })
}

impl fmt::Display for Larger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}
