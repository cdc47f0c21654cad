//! The names of rooms.

use std::fmt;
use std::str::FromStr;

/// A room's name: 1 to 40 of `a`–`z`, `0`–`9` and `-`. So it is safe as it is in a key, a link or a log.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(String);

impl RoomId {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for RoomId {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_plain =
            name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
        match is_plain && (1..=40).contains(&name.len()) {
            true => Ok(Self(name.into())),
            false => Err("a room's name is 1 to 40 small letters, digits and hyphens"),
        }
    }
}

impl fmt::Display for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
