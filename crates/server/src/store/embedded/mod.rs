//! The store that needs no set-up: one redb file, which one process has to itself.

mod file;
mod tables;

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use redb::{Database, Durability, ReadableDatabase, ReadableTable, ReadableTableMetadata};
use tokio::sync::broadcast;

use self::tables::{HEADS, Head, IDS, LOG, SNAPSHOTS, prolong, remember_id, remove_expired};
use super::{
    Allowance, Append, Entry, MAX_LEAD, NEWS_BACKLOG, NewRoom, News, Position, Quota, READ_LIMIT, RoomId,
    Store, StoreError, Tick, WATCH_SPAN, new_token,
};

/// The secret has a file of its own, so that it can be read while a server has the database.
const SECRET_FILE_NAME: &str = "secret";
/// Ticks that come faster than this do not wait for the disk. No one is told that a tick is safe, and the next
/// edit or compaction takes them along.
const DURABLE_TICKS: Duration = Duration::from_secs(1);

/// A world in a local folder.
pub struct Embedded {
    folder: PathBuf,
    state: Arc<Mutex<State>>,
    news: broadcast::Sender<News>,
}

struct State {
    /// Nothing while it cannot be opened again after a failure of the disk.
    database: Option<Database>,
    timers: HashMap<String, Timers>,
    allowances: Allowances,
}

fn opened(database: &Option<Database>) -> Result<&Database, StoreError> {
    database.as_ref().ok_or_else(|| StoreError::unavailable("the disk is full, or has failed"))
}

/// What a room can do without after a restart.
#[derive(Default)]
struct Timers {
    due: Option<Instant>,
    watched_until: Option<Instant>,
    /// The furthest sequence number that a reader has presented.
    seen: u64,
    allowances: Allowances,
}

/// Allowances by name. Full ones are forgotten.
#[derive(Default)]
struct Allowances(HashMap<String, Allowance>);

impl Allowances {
    fn spend(&mut self, name: String, quota: Quota) -> Result<(), StoreError> {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, allowance| !allowance.debt().is_zero());
            self.0.reserve(self.0.len());
        }
        self.0.entry(name).or_default().spend(quota).map_err(StoreError::OverQuota)
    }
}

impl Embedded {
    /// Opens the world in `folder`, and makes it if there is none.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let database = Some(file::open(folder)?);
        let state = State { database, timers: HashMap::new(), allowances: Allowances::default() };
        let news = broadcast::Sender::new(NEWS_BACKLOG);
        Ok(Self { folder: folder.into(), state: Arc::new(Mutex::new(state)), news })
    }

    /// The secret of the world in `folder`, which another process may have open.
    pub fn stored_secret(folder: &Path) -> io::Result<Vec<u8>> {
        fs::read(folder.join(SECRET_FILE_NAME))
    }

    /// Runs `work` alone, on a thread that may wait for the disk.
    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut State) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let state = self.state.clone();
        let task =
            tokio::task::spawn_blocking(move || work(&mut *state.lock().map_err(StoreError::unavailable)?));
        task.await.map_err(StoreError::unavailable)?
    }

    /// Like [`Self::with`], for a room that exists.
    async fn in_room<T: Send + 'static>(
        &self,
        room: &RoomId,
        work: impl FnOnce(&Database, &str, Head, &mut Timers) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let room = room.to_string();
        self.with(move |State { database, timers, .. }| {
            let database = opened(database)?;
            let head = Head::read(&database.begin_read()?.open_table(HEADS)?, &room)?;
            work(database, &room, head, timers.entry(room.clone()).or_default())
        })
        .await
    }

    fn wake(&self, room: &RoomId) {
        // It is no fault if no one listens.
        let _ = self.news.send(News { room: room.clone(), gossip: None });
    }
}

#[async_trait]
impl Store for Embedded {
    async fn ping(&self) -> Result<(), StoreError> {
        let folder = self.folder.clone();
        self.with(move |state| file::reopen_if_failed(&mut state.database, &folder)).await
    }

    async fn secret(&self, candidate: &[u8]) -> Result<Vec<u8>, StoreError> {
        let (folder, candidate) = (self.folder.clone(), candidate.to_vec());
        self.with(move |_| {
            let path = folder.join(SECRET_FILE_NAME);
            if !path.try_exists()? {
                // Only its owner can read such a file.
                let mut file = tempfile::NamedTempFile::new_in(&folder)?;
                file.write_all(&candidate)?;
                file.as_file().sync_all()?;
                file.persist(path).map_err(io::Error::from)?;
            }
            Ok(Self::stored_secret(&folder)?)
        })
        .await
    }

    async fn create(&self, room: &RoomId, new: NewRoom<'_>) -> Result<(), StoreError> {
        let NewRoom { snapshot, schedule, always_runs, room_limit, lifetime, is_temporary } = new;
        let (room, snapshot) = (room.to_string(), snapshot.to_vec());
        self.with(move |state| {
            let transaction = opened(&state.database)?.begin_write()?;
            remove_expired(&transaction)?;
            let heads = transaction.open_table(HEADS)?;
            if heads.get(room.as_str())?.is_some() {
                return Err(StoreError::Exists);
            }
            if heads.len()? >= room_limit.into() {
                return Err(StoreError::TooManyRooms);
            }
            drop(heads);
            prolong(&transaction, &room, lifetime.filter(|_| is_temporary))?;
            let start = Position { sequence: 0, token: new_token() };
            let head = Head { last: start, snapshot: start, interval: schedule.micros(), always_runs };
            head.rebase(&transaction, &room, start, &snapshot)?;
            Ok(transaction.commit()?)
        })
        .await
    }

    async fn spend(&self, name: &str, quota: Quota) -> Result<(), StoreError> {
        let name = name.to_string();
        self.with(move |state| state.allowances.spend(name, quota)).await
    }

    async fn visit(&self, room: &RoomId) -> Result<Option<Duration>, StoreError> {
        let visited = self.in_room(room, |database, room, _, timers| {
            timers.watched_until = Some(Instant::now() + WATCH_SPAN);
            let transaction = database.begin_write()?;
            let lifetime = prolong(&transaction, room, None)?;
            if lifetime.is_some() {
                transaction.commit()?
            } else {
                transaction.abort()?
            }
            Ok(lifetime)
        });
        visited.await.inspect(|_| self.wake(room))
    }

    async fn load(&self, room: &RoomId) -> Result<(Position, Vec<u8>), StoreError> {
        self.in_room(room, |database, room, head, _| {
            let snapshots = database.begin_read()?.open_table(SNAPSHOTS)?;
            let snapshot = snapshots.get(room)?.ok_or(StoreError::NoSuchRoom)?.value().into();
            Ok((head.snapshot, snapshot))
        })
        .await
    }

    async fn read(&self, room: &RoomId, after: Position) -> Result<Vec<Entry>, StoreError> {
        self.in_room(room, move |database, room, head, timers| {
            let log = database.begin_read()?.open_table(LOG)?;
            head.check(&log, room, after)?;
            timers.seen = timers.seen.max(after.sequence);
            let entries =
                log.range((room, after.sequence + 1)..=(room, u64::MAX))?.take(READ_LIMIT).map(|entry| {
                    let (key, value) = entry?;
                    let (token, body) = value.value();
                    Ok(Entry { position: Position { sequence: key.value().1, token }, body: body.into() })
                });
            entries.collect()
        })
        .await
    }

    async fn append(&self, room: &RoomId, entry: Append<'_>) -> Result<Position, StoreError> {
        let Append { player, id, body, basis, quota, schedule } = entry;
        let (player, id, body) = (player.to_string(), id.to_string(), body.to_vec());
        let appended = self.in_room(room, move |database, room, mut head, timers| {
            let (transaction, now, key) =
                (database.begin_write()?, Instant::now(), (room, player.as_str(), id.as_str()));
            if let Some((sequence, token)) = transaction.open_table(IDS)?.get(key)?.map(|seen| seen.value()) {
                return Ok(Position { sequence, token });
            }
            head.check(&transaction.open_table(LOG)?, room, basis)?;
            timers.allowances.spend(player.clone(), quota)?;

            head.interval = schedule.map_or(head.interval, |schedule| schedule.micros());
            let position = head.push(&transaction, room, &body)?;
            remember_id(&transaction, key, position)?;
            transaction.commit()?;
            if schedule.is_some() {
                timers.due = Some(now + Duration::from_micros(head.interval));
            }
            Ok(position)
        });
        appended.await.inspect(|_| self.wake(room))
    }

    async fn tick(&self, room: &RoomId, body: &[u8]) -> Result<Tick, StoreError> {
        let body = body.to_vec();
        let ticked = self.in_room(room, move |database, room, head, timers| {
            let (now, interval) = (Instant::now(), Duration::from_micros(head.interval));
            let is_wanted = head.always_runs || timers.watched_until.is_some_and(|until| until > now);
            let lead = head.last.sequence - timers.seen.max(head.snapshot.sequence);
            if interval.is_zero() || !is_wanted || lead >= MAX_LEAD {
                return Ok(Tick::Idle);
            }
            let due = timers.due.unwrap_or(now);
            if due > now {
                return Ok(Tick::NotDue(due - now));
            }
            let mut transaction = database.begin_write()?;
            if interval < DURABLE_TICKS {
                transaction.set_durability(Durability::None)?;
            }
            head.push(&transaction, room, &body)?;
            transaction.commit()?;
            let next = if due + interval > now { due + interval } else { now + interval };
            timers.due = Some(next);
            Ok(Tick::Added(next - now))
        });
        ticked.await.inspect(|tick| {
            if matches!(tick, Tick::Added(_)) {
                self.wake(room);
            }
        })
    }

    async fn compact(&self, room: &RoomId, at: Position, snapshot: &[u8]) -> Result<(), StoreError> {
        let snapshot = snapshot.to_vec();
        self.in_room(room, move |database, room, head, _| {
            let transaction = database.begin_write()?;
            head.check(&transaction.open_table(LOG)?, room, at)?;
            head.rebase(&transaction, room, at, &snapshot)?;
            Ok(transaction.commit()?)
        })
        .await
    }

    async fn install(
        &self,
        room: &RoomId,
        expected: Position,
        snapshot: &[u8],
    ) -> Result<Position, StoreError> {
        let snapshot = snapshot.to_vec();
        let installed = self.in_room(room, move |database, room, mut head, _| {
            if head.last != expected {
                return Err(StoreError::Stale);
            }
            let (transaction, position) = (database.begin_write()?, head.advance());
            head.rebase(&transaction, room, position, &snapshot)?;
            transaction.commit()?;
            Ok(position)
        });
        installed.await.inspect(|_| self.wake(room))
    }

    async fn gossip(&self, room: &RoomId, message: &[u8]) -> Result<(), StoreError> {
        let _ = self.news.send(News { room: room.clone(), gossip: Some(message.to_vec().into()) });
        Ok(())
    }

    fn news(&self) -> broadcast::Receiver<News> {
        self.news.subscribe()
    }
}
