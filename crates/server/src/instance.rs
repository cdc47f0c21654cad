//! What all requests to one server process share.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use foldhash::HashMap;
use tokio::sync::Semaphore;
use tokio::sync::broadcast::error::RecvError;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::metrics::Metrics;
use crate::refusal::Refusal;
use crate::room::Room;
use crate::store::{News, RoomId, Store, StoreError};
use crate::{Config, Tokens};

/// The rooms that one instance replays at a time.
const MAX_OPEN_ROOMS: usize = 2000;
const CONCURRENT_UPLOADS: usize = 4;
const CONCURRENT_STUDIES: usize = 4;
const CONCURRENT_JUMPS: usize = 2;
const HEALTH_GAP: Duration = Duration::from_secs(1);

pub(crate) struct Instance {
    /// Tells its gossip from that of others.
    pub id: u64,
    pub config: Config,
    pub store: Arc<dyn Store>,
    pub tokens: Tokens,
    pub metrics: Metrics,
    /// The edits and actions on their way to the store. Once it is closed, no more begin.
    pub writes: TaskTracker,
    /// Bounds the memory of files that are being read.
    pub uploads: Arc<Semaphore>,
    /// The same for copies of rooms that are being looked into, and for jumps.
    pub studies: Arc<Semaphore>,
    pub jumps: Arc<Semaphore>,
    /// Ends the rooms' tasks.
    pub stopped: CancellationToken,
    /// How many each address has open.
    pub sockets: Mutex<HashMap<IpAddr, usize>>,
    rooms: Mutex<HashMap<RoomId, Arc<Room>>>,
}

impl Instance {
    pub fn new(config: Config, store: Arc<dyn Store>, tokens: Tokens) -> Self {
        let (writes, stopped, sockets, rooms) = Default::default();
        Self {
            id: fastrand::u64(..),
            config,
            store,
            tokens,
            metrics: Metrics::new(),
            writes,
            uploads: Semaphore::new(CONCURRENT_UPLOADS).into(),
            studies: Semaphore::new(CONCURRENT_STUDIES).into(),
            jumps: Semaphore::new(CONCURRENT_JUMPS).into(),
            stopped,
            sockets,
            rooms,
        }
    }

    /// The room of this name, if there is one.
    pub async fn room(self: &Arc<Self>, name: &str) -> Result<Arc<Room>, Refusal> {
        let id: RoomId = name.parse().or(Err(StoreError::NoSuchRoom))?;
        if let Some(room) = self.rooms().get(&id) {
            room.touch();
            return Ok(room.clone());
        }
        let lifetime = self.store.visit(&id).await?;
        let mut rooms = self.rooms();
        // Rooms that are paused for want of memory still take it, so at some point no more are let in.
        if rooms.len() >= MAX_OPEN_ROOMS || self.metrics.room_bytes.get() as u64 / 2 > self.config.memory {
            return Err(Refusal::unavailable("the server has too many rooms open; try again"));
        }
        let room = rooms.entry(id.clone()).or_insert_with(|| Room::start(self.clone(), id, lifetime)).clone();
        self.metrics.rooms.set(rooms.len() as i64);
        Ok(room)
    }

    /// Forgets a room, so that the next request opens it anew.
    pub fn close(&self, room: &Arc<Room>) {
        let mut rooms = self.rooms();
        rooms.retain(|_, open| !Arc::ptr_eq(open, room));
        self.metrics.rooms.set(rooms.len() as i64);
    }

    /// Forgets a room if only its own task has it, and says whether that was so.
    pub fn close_if_unused(&self, room: &Arc<Room>) -> bool {
        let mut rooms = self.rooms();
        Arc::strong_count(room) == 2 && rooms.remove(&room.id).is_some()
    }

    pub fn is_short_of_memory(&self) -> bool {
        self.metrics.room_bytes.get() as u64 > self.config.memory
    }

    /// Keeps the instance from stopping for as long as the result is held, unless it is stopping already.
    pub fn begin_write(&self) -> Result<TaskTrackerToken, Refusal> {
        let token = self.writes.token();
        if self.writes.is_closed() {
            Err(Refusal::unavailable("this server is stopping; try again"))
        } else {
            Ok(token)
        }
    }

    /// Hands the store's news to the rooms that it is about.
    pub async fn relay_news(&self) -> ! {
        let mut news = self.store.news();
        loop {
            match news.recv().await {
                Ok(News { room, gossip }) => {
                    let room = self.rooms().get(&room).cloned();
                    room.inspect(|room| room.hear(gossip.as_deref()));
                }
                // Rooms also look for themselves.
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => unreachable!("the store is held here"),
            }
        }
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<RoomId, Arc<Room>>> {
        self.rooms.lock().expect("nothing panics with it")
    }
}

/// Logs when the store goes away and when it is back, and tells `report` after each look.
pub(crate) async fn watch_health(store: &dyn Store, report: impl Fn(bool)) -> ! {
    let mut was_up = true;
    loop {
        let answer = store.ping().await;
        match &answer {
            Err(cause) if was_up => tracing::error!(%cause, "the store is away"),
            Ok(()) if !was_up => tracing::info!("the store is back"),
            _ => {}
        }
        was_up = answer.is_ok();
        report(was_up);
        tokio::time::sleep(HEALTH_GAP).await;
    }
}

/// Runs work that may take long on a thread of its own.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and will drop this task.
        Err(_) => std::future::pending().await,
    }
}
