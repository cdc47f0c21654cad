//! Small values that are checked as they are read, so that no unchecked one exists.

use lifeloom_core::{Colour, parse_generations, printable};
use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, Schema, SchemaType, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::limits::{JUMP, NAME_CHARACTERS};

const MAX_ID_BYTES: usize = 128;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number or a string")]
enum NumberOrText {
    Number(i64),
    Text(String),
}

/// A whole number, which may be given as a decimal string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "number | string"))]
#[serde(try_from = "NumberOrText", into = "String")]
pub struct Whole(pub i64);

impl From<Whole> for String {
    fn from(Whole(number): Whole) -> Self {
        number.to_string()
    }
}

impl TryFrom<NumberOrText> for Whole {
    type Error = &'static str;

    fn try_from(given: NumberOrText) -> Result<Self, Self::Error> {
        match given {
            NumberOrText::Number(number) => Ok(Self(number)),
            NumberOrText::Text(text) => {
                text.parse().map(Self).or(Err("expected a whole number of up to 18 digits"))
            }
        }
    }
}

impl ToSchema for Whole {}

impl PartialSchema for Whole {
    fn schema() -> utoipa::openapi::RefOr<Schema> {
        let either = SchemaType::from_iter([Type::Integer, Type::String]);
        ObjectBuilder::new().schema_type(either).pattern(Some("^-?[0-9]+$")).into()
    }
}

/// A generation of up to 10^18, which may be given as a string such as `1,000`, `1e9` or `2^40`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "number | string"))]
#[serde(try_from = "NumberOrText")]
#[schema(value_type = String)]
pub struct Generation(pub u64);

impl TryFrom<NumberOrText> for Generation {
    type Error = String;

    fn try_from(given: NumberOrText) -> Result<Self, String> {
        let generation = match given {
            NumberOrText::Number(number) => parse_generations(&number.to_string()),
            NumberOrText::Text(text) => parse_generations(&text),
        };
        let generation = u64::try_from(generation?).ok().filter(|&generation| generation <= JUMP);
        generation.map(Self).ok_or_else(|| "a room goes to generations of up to 10^18".into())
    }
}

/// A player's own name for a request: 1 to 128 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(try_from = "NumberOrText")]
pub struct RequestId(pub(crate) String);

impl TryFrom<NumberOrText> for RequestId {
    type Error = String;

    fn try_from(given: NumberOrText) -> Result<Self, String> {
        match given {
            NumberOrText::Number(number) => Ok(Self(number.to_string())),
            NumberOrText::Text(text) if (1..=MAX_ID_BYTES).contains(&text.len()) => Ok(Self(text)),
            NumberOrText::Text(_) => Err(format!("an id has 1 to {MAX_ID_BYTES} bytes")),
        }
    }
}

/// A name or a title: 1 to 40 characters on one line. It is plain text, and never markup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim();
        match (1..=NAME_CHARACTERS).contains(&text.chars().count()) && printable(text) == text {
            true => Ok(Self(text.into())),
            false => Err(format!(
                "a name or title has 1 to {NAME_CHARACTERS} characters, and no control characters"
            )),
        }
    }
}

/// A colour as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String, pattern = "^#[0-9a-fA-F]{6}$")]
pub struct HexColour(pub Colour);

impl TryFrom<String> for HexColour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, colour @ ..] = number.ok_or("a colour is written like #3b82f6")?.to_be_bytes();
        Ok(Self(colour))
    }
}

impl From<HexColour> for String {
    fn from(HexColour([red, green, blue]): HexColour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
