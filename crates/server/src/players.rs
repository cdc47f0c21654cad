//! The names and colours that guests start with.

use lifeloom_core::Colour;

use crate::protocol::{HexColour, Player, Profile};
use crate::refusal::Refusal;
use crate::tokens::random_id;

/// Each stands out on both a light and a dark board.
#[rustfmt::skip]
pub(crate) const PALETTE: [Colour; 12] = [
    [0xef, 0x44, 0x44], [0xf9, 0x73, 0x16], [0xd9, 0xa0, 0x06], [0x74, 0xb8, 0x16],
    [0x16, 0xb3, 0x64], [0x14, 0xb8, 0xa6], [0x06, 0xa5, 0xe0], [0x3b, 0x82, 0xf6],
    [0x7c, 0x6c, 0xf6], [0xa8, 0x55, 0xf7], [0xd9, 0x46, 0xef], [0xf0, 0x48, 0x90],
];

const ADJECTIVES: &str = "Bold Brave Bright Brisk Calm Clever Cosy Curious Daring Eager Gentle Glad Happy Jolly Keen \
    Kind Lively Lucky Mellow Merry Nimble Patient Plucky Quick Quiet Sleek Snug Steady Sunny Swift Tidy Witty";
/// All of them are patterns of Life.
const NOUNS: &str = "Acorn Barge Beacon Beehive Blinker Boat Caterer Clock Dart Eater Fox Glider Herschel Loaf Loafer \
    Mango Phoenix Pond Puffer Pulsar Rabbit Rake Shuttle Snail Snake Spider Swan Toad Tumbler Turtle Weekender Worm";

impl Player {
    pub(crate) fn new_guest() -> Self {
        let any =
            |words: &'static str| fastrand::choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default();
        Self {
            id: random_id::<20>(),
            name: format!("{} {}", any(ADJECTIVES), any(NOUNS)).try_into().expect("the words are short"),
            colour: HexColour(PALETTE[fastrand::usize(..PALETTE.len())]),
        }
    }

    pub(crate) fn with(self, Profile { name, colour }: Profile) -> Result<Self, Refusal> {
        let HexColour(channels) = colour.unwrap_or(self.colour);
        if colour.is_some()
            && (channels.iter().all(|&level| level > 200) || channels.iter().all(|&level| level < 80))
        {
            return Err(Refusal::invalid("that colour is too near white or black for its cells to be seen"));
        }
        Ok(Self { name: name.unwrap_or(self.name), colour: HexColour(channels), ..self })
    }
}
