//! What an operator can set, and the limits that are fixed.

use std::fmt;
use std::str::FromStr;

use lifeloom_formats::RuleFolders;

/// The limits that are the same on every server.
pub mod limits {
    use std::ops::RangeInclusive;
    use std::time::Duration;

    /// The bytes in a socket's message or a request's body.
    pub const MESSAGE_BYTES: usize = 256 << 10;
    /// The cells in one edit.
    pub const EDIT_CELLS: usize = 10_000;
    /// On a board of more than [`SMALL_BOARD`] cells, the squares of 32 × 32 that one edit can draw in.
    pub const EDIT_SQUARES: usize = 1024;
    /// The live cells that one paste or one edit of a selection can take.
    pub const SELECTION_CELLS: u32 = 300_000;
    /// The squares of 32 × 32 that they can be in.
    pub const SELECTION_SQUARES: u32 = 8192;
    /// The furthest generation that a room can jump to.
    pub const JUMP: u64 = 1_000_000_000_000_000_000;
    /// The cells of a board that fits in a room's memory even when it is full.
    pub const SMALL_BOARD: i64 = 4096 * 4096;
    /// The cells along the side of a board.
    pub const BOARD_SIDE: u32 = 1_000_000;
    /// How far from (0, 0) a cell can be drawn or looked at.
    pub const COORDINATE: i64 = 100_000_000_000_000_000;
    /// The pixels along the side of a view.
    pub const VIEW_SIDE: u32 = 4096;
    /// The pixels in a view.
    pub const VIEW_PIXELS: u32 = 2048 * 2048;
    /// How often a view can be shrunk by half.
    pub const VIEW_SHRINK: u32 = 48;
    /// Generations a second. Past 60, a tick is several of them.
    pub const SPEED: RangeInclusive<f64> = 0.1..=1e14;
    /// The bytes of a pattern file that a room is made from.
    pub const UPLOAD_BYTES: usize = 16 << 20;
    /// The characters in a player's name or a room's title.
    pub const NAME_CHARACTERS: usize = 40;
    /// The players that a room can shut out.
    pub const SHUT_OUT: usize = 200;
    /// How long Redis keeps a room after its last visit.
    pub const ROOM_LIFETIME: Duration = Duration::from_secs(7 * 86_400);
    /// How long any store keeps a room that was opened from a link, after its last visit.
    pub const TEMPORARY_LIFETIME: Duration = Duration::from_secs(86_400);
}

/// How an instance runs. All instances of a world should agree.
#[derive(Clone, Debug)]
pub struct Config {
    /// The world's name. Its tokens are good in no other world, even one with the same secret.
    pub prefix: String,
    /// What tokens are signed with. Without one, the store keeps a random one.
    pub secret: Option<Secret>,
    /// The width of `main`. Without one it stays as it is stored, or is 40.
    pub width: Option<u32>,
    /// The height of `main`. Without one it stays as it is stored, or is 20.
    pub height: Option<u32>,
    /// Whether this instance runs a clock.
    pub clock: bool,
    /// How many proxies stand before this instance, each adding to `X-Forwarded-For`.
    pub proxies: usize,
    /// The new guests from one address in ten minutes.
    pub max_guests: u32,
    /// The open sockets from one address to this instance.
    pub max_sockets: usize,
    /// The rooms in the world.
    pub max_rooms: u32,
    /// The bytes that the present generation of a room can take.
    pub room_memory: u64,
    /// The bytes that this instance's rooms can take together. Past that, only small rooms run.
    pub memory: u64,
    /// The percentage of a core that a room can take.
    pub room_cpu: u32,
    /// Where the file of a rule that a player names may be. A room keeps its own copy.
    pub rule_folders: RuleFolders,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            prefix: "lifeloom".into(),
            secret: None,
            width: None,
            height: None,
            clock: true,
            proxies: 0,
            max_guests: 120,
            max_sockets: 1000,
            max_rooms: 10_000,
            room_memory: 32 << 20,
            memory: 256 << 20,
            room_cpu: 40,
            rule_folders: RuleFolders::default(),
        }
    }
}

/// A key for tokens that is too long and varied to guess. It is never printed.
#[derive(Clone)]
pub struct Secret(Vec<u8>);

impl Secret {
    /// The key itself.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let different = text.bytes().collect::<foldhash::HashSet<_>>().len();
        match text.len() >= 32 && different >= 8 {
            true => Ok(Self(text.into())),
            false => Err("the secret is too weak: it needs 32 characters, of which 8 differ"),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}
