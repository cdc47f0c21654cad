//! Tells from a rule's text which family it is of, and writes each family as Golly does.

use std::fmt;
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Background, Binary, Neighbourhood, Rule, RuleError, Square, counts, larger, quoted};

/// The bits that are left over in the last character mean nothing.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
/// The characters that a MAP rule has for each neighbourhood.
const MAP_LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Moore), (22, Neighbourhood::Hexagonal), (6, Neighbourhood::VonNeumann)];

/// What comes before `ending`, in any letter case.
pub(super) fn before_ending<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    let text = text.trim_end();
    let (start, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(start)
}

fn refusal(text: &str, why: &str, help: &str) -> RuleError {
    RuleError { problem: format!("the rule {} {why}", quoted(text)), help: help.into(), span: 0..text.len() }
}

impl Rule {
    /// The rule that a text spells out. Of names, it takes only Life and LifeHistory, which no file can replace.
    pub fn from_notation(text: &str) -> Result<Self, RuleError> {
        if let Some(base) = before_ending(text, "History") {
            return Self::from_notation(base)?.with_history(text);
        }
        let lower = text.trim().to_ascii_lowercase();
        let (live, states) = match lower.as_bytes() {
            b"life" => return Ok(Self::LIFE),
            _ if larger::is_meant(&lower) => return Ok(Self::Larger(Arc::new(text.parse()?))),
            [b'm', b'a', b'p', ..] => map(text)?,
            [b'w', b'0'..=b'9', ..] => (wolfram(text)?, None),
            _ => counts::parse(text)?,
        };
        match states.unwrap_or(2) {
            2 => Ok(live.into()),
            3..=256 if live.background() != Background::Dead => {
                Err(refusal(text, "has births with 0 neighbours, which need two states", "leave out the 0"))
            }
            states @ 3..=256 => Ok(Self::Generations(live, states as u16)),
            _ => Err(RuleError {
                span: text.rfind(['/', '_']).map_or(0, |slash| slash + 1)..text.len(),
                ..refusal(
                    text,
                    "does not have 2 to 256 states",
                    "the last number is the states, as in 345/2/4",
                )
            }),
        }
    }

    /// The History form of this rule, which `text` asks for.
    pub(super) fn with_history(&self, text: &str) -> Result<Self, RuleError> {
        let live = self.binary().filter(|live| live.background() == Background::Dead);
        let help = "put History after a rule of two states and range 1 that has no B0, as in B36/S23History";
        live.map(Self::History).ok_or_else(|| refusal(text, "is of a kind that has no History form", help))
    }
}

/// A square's place in a MAP rule, which counts only the cells of the neighbourhood.
fn map_index(neighbourhood: Neighbourhood, square: Square) -> usize {
    let cells = (0..9).rev().filter(|bit| (neighbourhood.cells() | Binary::MIDDLE) >> bit & 1 == 1);
    cells.fold(0, |index, bit| index << 1 | usize::from(square >> bit & 1))
}

/// `MAP`, a bit for each square in base 64, and perhaps a slash and the states.
fn map(text: &str) -> Result<(Binary, Option<u32>), RuleError> {
    let help = "MAP is followed by 86 characters of base 64, or 22 for hexagons, or 6 for von Neumann";
    let body = &text.trim()[3..];
    // The slash is a digit of base 64 too, so only the length tells where the table ends.
    let parts = MAP_LENGTHS.into_iter().find_map(|(length, neighbourhood)| {
        let (digits, rest) = body.split_at_checked(length)?;
        let states = match rest.trim_start_matches('=') {
            "" => None,
            rest => Some(rest.strip_prefix('/')?.trim_start_matches(['C', 'c']).parse().ok()?),
        };
        Some((neighbourhood, digits, states))
    });
    let why = format!("has {} characters after MAP", body.chars().count());
    let (neighbourhood, digits, states) = parts.ok_or_else(|| refusal(text, &why, help))?;
    let bytes = BASE64.decode(digits).map_err(|_| {
        let is_wrong = |mark: char| !mark.is_ascii_alphanumeric() && !"+/".contains(mark);
        let at = text.len() - text.trim_start().len() + 3 + digits.find(is_wrong).unwrap_or(0);
        RuleError {
            span: at..text.ceil_char_boundary(at + 1),
            ..refusal(text, "has a character that is not of base 64", help)
        }
    })?;
    let lives = |square| {
        let index = map_index(neighbourhood, square);
        bytes[index / 8] << (index % 8) >= 0x80
    };
    Ok((Binary::from_fn(neighbourhood, lives), states))
}

fn wolfram(text: &str) -> Result<Binary, RuleError> {
    match text.trim()[1..].parse::<u8>() {
        Ok(number) if number % 2 == 0 => Ok(Binary::wolfram(number)),
        Ok(_) => {
            Err(refusal(text, "is odd, so it would fill all empty space", "use an even number, as in W30"))
        }
        Err(_) => Err(refusal(text, "is not W and a number from 0 to 254", "write it like W30")),
    }
}

impl Binary {
    /// A rule of one dimension, which draws each generation below the one before.
    fn wolfram(number: u8) -> Self {
        Self::from_fn(Neighbourhood::Moore, |square| {
            square & Self::MIDDLE != 0 || number >> (square >> 6) & 1 == 1
        })
    }

    /// Its number, if it is one of Wolfram's rules.
    pub fn wolfram_number(&self) -> Option<u8> {
        let number = (1..8).map(|above| u8::from(self.lives(above << 6)) << above).sum();
        (*self == Self::wolfram(number)).then_some(number)
    }

    /// The rule in the notation that every rule of two states has.
    pub fn map_text(&self) -> String {
        let mut bytes = vec![0; 1 << (self.neighbourhood().size() - 2)];
        for square in (0..=Self::FULL).filter(|&square| self.lives(square)) {
            let index = map_index(self.neighbourhood(), square);
            bytes[index / 8] |= 0x80 >> (index % 8);
        }
        format!("MAP{}", BASE64.encode(bytes))
    }

    /// The letter that ends a list of counts.
    pub fn suffix(&self) -> &'static str {
        match self.neighbourhood() {
            Neighbourhood::Moore => "",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::VonNeumann => "V",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_counts = |live: &Binary| {
            live.counts().map(|[birth, survival]| format!("B{birth}/S{survival}{}", live.suffix()))
        };
        match self {
            Self::Totalistic(fates) => fates.fmt(f),
            Self::Binary(live) => match (in_counts(live), live.wolfram_number()) {
                (Some(counts), _) => f.write_str(&counts),
                (_, Some(number)) => write!(f, "W{number}"),
                _ => f.write_str(&live.map_text()),
            },
            Self::Generations(live, states) => match live.counts() {
                Some([birth, survival]) => write!(f, "{survival}/{birth}/{states}{}", live.suffix()),
                None => write!(f, "{}/{states}", live.map_text()),
            },
            Self::History(live) if Self::from(*live) == Self::LIFE => f.write_str("LifeHistory"),
            Self::History(live) => write!(f, "{}History", in_counts(live).unwrap_or_else(|| live.map_text())),
            Self::Larger(rule) => rule.fmt(f),
            Self::Table(table) => f.write_str(table.name()),
        }
    }
}
