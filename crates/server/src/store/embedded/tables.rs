//! The layout of the file, and the changes to it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use redb::{ReadableTable, TableDefinition, WriteTransaction};

use crate::store::{ID_LIFETIME, Position, StoreError, new_token};

/// `version`.
pub const WORLD: TableDefinition<&str, &[u8]> = TableDefinition::new("world");
/// room → a [`Head`]
pub const HEADS: TableDefinition<&str, StoredHead> = TableDefinition::new("heads");
/// room → bytes
pub const SNAPSHOTS: TableDefinition<&str, &[u8]> = TableDefinition::new("snapshots");
/// (room, sequence) → (token, body)
pub const LOG: TableDefinition<(&str, u64), (u64, &[u8])> = TableDefinition::new("log");
/// id → (sequence, token)
pub const IDS: TableDefinition<Id, (u64, u64)> = TableDefinition::new("ids");
/// (the second since 1970 until which an id counts, the id)
const EXPIRIES: TableDefinition<(u64, Id), ()> = TableDefinition::new("expiries");
/// room → (its lifetime in milliseconds, the millisecond since 1970 at which that ends), if it is temporary
const LIFETIMES: TableDefinition<&str, (u64, u64)> = TableDefinition::new("lifetimes");

/// (room, player, the player's name for an edit)
type Id<'a> = (&'a str, &'a str, &'a str);
type StoredHead = ([u64; 5], bool);

/// All of a room but its snapshot and its entries.
#[derive(Clone, Copy)]
pub struct Head {
    pub last: Position,
    pub snapshot: Position,
    /// In microseconds, with 0 for a pause.
    pub interval: u64,
    pub always_runs: bool,
}

impl Head {
    pub fn read(
        heads: &impl ReadableTable<&'static str, StoredHead>,
        room: &str,
    ) -> Result<Self, StoreError> {
        let ([sequence, token, base, base_token, interval], always_runs) =
            heads.get(room)?.ok_or(StoreError::NoSuchRoom)?.value();
        let (last, snapshot) = (Position { sequence, token }, Position { sequence: base, token: base_token });
        Ok(Self { last, snapshot, interval, always_runs })
    }

    pub fn write(self, transaction: &WriteTransaction, room: &str) -> Result<(), StoreError> {
        let numbers =
            [self.last.sequence, self.last.token, self.snapshot.sequence, self.snapshot.token, self.interval];
        transaction.open_table(HEADS)?.insert(room, (numbers, self.always_runs))?;
        Ok(())
    }

    /// Fails unless `position` is the snapshot's or an entry's.
    pub fn check(
        &self,
        log: &impl ReadableTable<(&'static str, u64), (u64, &'static [u8])>,
        room: &str,
        position: Position,
    ) -> Result<(), StoreError> {
        let in_log =
            log.get((room, position.sequence))?.is_some_and(|entry| entry.value().0 == position.token);
        if in_log || position == self.snapshot { Ok(()) } else { Err(StoreError::Stale) }
    }

    /// The position that follows the last, which it then is.
    pub fn advance(&mut self) -> Position {
        self.last = Position { sequence: self.last.sequence + 1, token: new_token() };
        self.last
    }

    /// Adds an entry to the log, and writes this head.
    pub fn push(
        mut self,
        transaction: &WriteTransaction,
        room: &str,
        body: &[u8],
    ) -> Result<Position, StoreError> {
        let position = self.advance();
        transaction.open_table(LOG)?.insert((room, position.sequence), (position.token, body))?;
        self.write(transaction, room)?;
        Ok(position)
    }

    /// Makes `snapshot` the one at `position`, drops what it makes needless, and writes this head.
    pub fn rebase(
        mut self,
        transaction: &WriteTransaction,
        room: &str,
        position: Position,
        snapshot: &[u8],
    ) -> Result<(), StoreError> {
        self.snapshot = position;
        transaction.open_table(SNAPSHOTS)?.insert(room, snapshot)?;
        transaction.open_table(LOG)?.retain_in((room, 0)..=(room, position.sequence), |_, _| false)?;
        self.write(transaction, room)
    }
}

fn now_millis() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

/// Starts a temporary room's lifetime anew, or gives a room its `first`. It gives the lifetime, if there is one.
pub fn prolong(
    transaction: &WriteTransaction,
    room: &str,
    first: Option<Duration>,
) -> Result<Option<Duration>, StoreError> {
    let mut lifetimes = transaction.open_table(LIFETIMES)?;
    let lifetime = match lifetimes.get(room)?.map(|stored| stored.value()) {
        Some((_, end)) if end < now_millis() => return Err(StoreError::NoSuchRoom),
        Some((lifetime, _)) => lifetime,
        None if let Some(first) = first => first.as_millis() as u64,
        None => return Ok(None),
    };
    lifetimes.insert(room, (lifetime, now_millis() + lifetime))?;
    Ok(Some(Duration::from_millis(lifetime)))
}

/// Removes the temporary rooms whose lifetime has ended.
pub fn remove_expired(transaction: &WriteTransaction) -> Result<(), StoreError> {
    let now = now_millis();
    for expired in transaction.open_table(LIFETIMES)?.extract_if(.., |_, (_, end)| end < now)? {
        let name = expired?.0;
        let room = name.value();
        transaction.open_table(HEADS)?.remove(room)?;
        transaction.open_table(SNAPSHOTS)?.remove(room)?;
        transaction.open_table(LOG)?.retain_in((room, 0)..=(room, u64::MAX), |_, _| false)?;
    }
    Ok(())
}

/// Remembers an edit's position, and forgets a few that are too old, so that no one edit has much to do.
pub fn remember_id(transaction: &WriteTransaction, id: Id, position: Position) -> Result<(), StoreError> {
    let (mut ids, mut expiries) = (transaction.open_table(IDS)?, transaction.open_table(EXPIRIES)?);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    for _ in 0..4 {
        if expiries.first()?.is_some_and(|(oldest, _)| oldest.value().0 < now.as_secs())
            && let Some((oldest, _)) = expiries.pop_first()?
        {
            ids.remove(oldest.value().1)?;
        }
    }
    ids.insert(id, (position.sequence, position.token))?;
    expiries.insert(((now + ID_LIFETIME).as_secs(), id), ())?;
    Ok(())
}

macro_rules! failures_of_the_file {
    ($($error:ty),*) => {$(
        impl From<$error> for StoreError {
            fn from(error: $error) -> Self {
                Self::unavailable(error)
            }
        }
    )*};
}
failures_of_the_file!(
    redb::CommitError,
    redb::DatabaseError,
    redb::SetDurabilityError,
    redb::StorageError,
    redb::TableError,
    redb::TransactionError,
    std::io::Error
);
