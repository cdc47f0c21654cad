//! Where rooms are kept.
//!
//! A room is **a snapshot and an ordered log** of what has happened since. Every instance that replays them
//! gets the same cells, so an instance holds nothing that a crash could lose. A store orders the entries and
//! never looks inside them: to it, snapshots and entries are bytes.
//!
//! [`Embedded`] is a file for one process. [`Redis`] serves any number. One suite of tests holds both.

mod allowance;
mod embedded;
mod error;
mod redis;
mod room_id;

use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use tokio::sync::broadcast;

pub(crate) use self::allowance::Allowance;
pub use self::allowance::Quota;
pub use self::embedded::Embedded;
pub use self::error::StoreError;
pub use self::redis::Redis;
pub use self::room_id::RoomId;

/// The layout of the stores' keys and tables. A store of any other version is refused and left as it is.
pub const VERSION: u32 = 1;
/// The most entries that one [`Store::read`] gives.
pub const READ_LIMIT: usize = 1000;
/// Clocks stop when the log is this many entries ahead of the furthest reader.
pub const MAX_LEAD: u64 = 120;
/// For this long after an edit, the same id changes nothing.
pub const ID_LIFETIME: Duration = Duration::from_secs(3600);
/// For this long after a [`Store::visit`], a room counts as watched.
pub const WATCH_SPAN: Duration = Duration::from_secs(15);
/// How much news a slow listener can fall behind by before it misses some.
const NEWS_BACKLOG: usize = 4096;

/// A place in a room's log.
///
/// After a failover or a crash, a sequence number can be given out again for another entry. The token tells
/// the two apart, so that a reader of the lost one finds out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// It counts up from 0, where the room was made.
    pub sequence: u64,
    /// A random number.
    pub token: u64,
}

/// Something that happened in a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its place in the log.
    pub position: Position,
    /// What happened.
    pub body: Vec<u8>,
}

/// How often clocks add to a room's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Never.
    Paused,
    /// Once in each such interval.
    Every(Duration),
}

impl Schedule {
    /// The interval in microseconds, with 0 for a pause.
    fn micros(self) -> u64 {
        match self {
            Self::Paused => 0,
            Self::Every(interval) => micros(interval).max(1),
        }
    }
}

/// What a room starts with.
#[derive(Clone, Copy, Debug)]
pub struct NewRoom<'a> {
    /// Its first snapshot.
    pub snapshot: &'a [u8],
    /// Its first schedule. The first tick is due at once.
    pub schedule: Schedule,
    /// Whether it ticks even while no one watches.
    pub always_runs: bool,
    /// How long Redis keeps it after its last visit; nothing means for ever.
    pub lifetime: Option<Duration>,
    /// Whether [`Embedded`] heeds that too. Otherwise it keeps the room for ever.
    pub is_temporary: bool,
    /// It is refused if there are this many rooms already.
    pub room_limit: u32,
}

/// A player's entry for a log.
#[derive(Clone, Copy, Debug)]
pub struct Append<'a> {
    /// Whose it is.
    pub player: &'a str,
    /// The player's own name for it, which makes it safe to send again.
    pub id: &'a str,
    /// What happened.
    pub body: &'a [u8],
    /// The position at which it was found to be allowed. If that is stale, so is the entry.
    pub basis: Position,
    /// What it takes from the player's allowance in this room.
    pub quota: Quota,
    /// A new schedule that takes effect with it. Clocks read that here, and so need not replay anything.
    pub schedule: Option<Schedule>,
}

/// What a clock's attempt came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tick {
    /// It added an entry, and the next is due in this long.
    Added(Duration),
    /// The next entry is due in this long.
    NotDue(Duration),
    /// The room is paused, unwatched, or too far ahead of its readers.
    Idle,
}

/// A hint about a room that saves waiting. It is not stored, and may be missed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct News {
    /// The room.
    pub room: RoomId,
    /// What was given to [`Store::gossip`]. Without it, the room's log has grown or the room has been visited.
    pub gossip: Option<Bytes>,
}

/// The rooms of one world. Every method is atomic, and safe to call again after [`StoreError::Unavailable`].
#[async_trait]
pub trait Store: Send + Sync {
    /// Succeeds while the store answers.
    async fn ping(&self) -> Result<(), StoreError>;

    /// The world's secret, which becomes `candidate` if there is none yet.
    async fn secret(&self, candidate: &[u8]) -> Result<Vec<u8>, StoreError>;

    /// Makes a room, unless it exists or there are too many.
    async fn create(&self, room: &RoomId, new: NewRoom<'_>) -> Result<(), StoreError>;

    /// Takes from the allowance of this name, which all instances share, unless too little of it is left.
    async fn spend(&self, name: &str, quota: Quota) -> Result<(), StoreError>;

    /// Notes that someone is watching a room, and says how long it will be kept if no one comes again.
    async fn visit(&self, room: &RoomId) -> Result<Option<Duration>, StoreError>;

    /// A room's snapshot, and the position that it is of.
    async fn load(&self, room: &RoomId) -> Result<(Position, Vec<u8>), StoreError>;

    /// Up to [`READ_LIMIT`] of the entries that follow `after`.
    async fn read(&self, room: &RoomId, after: Position) -> Result<Vec<Entry>, StoreError>;

    /// Adds an entry, and returns once it is safe. For an id that has been seen, it gives the first position, whatever
    /// the basis and the quota are.
    async fn append(&self, room: &RoomId, entry: Append<'_>) -> Result<Position, StoreError>;

    /// Adds `body` if the store's own clock says that a tick is due. So any number of clocks tick once, and
    /// none has to lead. Missed ticks are not made up.
    async fn tick(&self, room: &RoomId, body: &[u8]) -> Result<Tick, StoreError>;

    /// Replaces the snapshot with one of the position `at`, and drops the entries up to there.
    async fn compact(&self, room: &RoomId, at: Position, snapshot: &[u8]) -> Result<(), StoreError>;

    /// Puts a different state in place of the one at `head`, unless the log has gone past that. Every reader
    /// then has to load it.
    async fn install(&self, room: &RoomId, head: Position, snapshot: &[u8]) -> Result<Position, StoreError>;

    /// Tells every instance something that is not worth keeping, such as where cursors are.
    async fn gossip(&self, room: &RoomId, message: &[u8]) -> Result<(), StoreError>;

    /// The news of every room, from now on.
    fn news(&self) -> broadcast::Receiver<News>;
}

fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

fn new_token() -> u64 {
    fastrand::u64(..)
}
