//! A room, as one instance has it.
//!
//! - `record` is what the store keeps, and `timeline` replays it. `replica` adds what only this instance knows, and
//!   `describe` puts it in the protocol's words.
//! - `edits` and `actions` judge what players ask, `submit` stores it, and `budget` says what the room may cost.
//! - `work` is what an edit does to the cells, `receipts` lets it be undone, and `jump` goes to a far generation.
//! - `broadcast` is the room's task. It keeps each socket in the `audience` up to date with the cells and with the
//!   `crowd`.
//!
//! This file keeps the replica level with the store. Whatever can take long runs on a thread of its own, so a
//! heavy room holds up no other.

mod actions;
mod audience;
mod broadcast;
mod budget;
mod crowd;
mod describe;
mod edits;
mod jump;
mod receipts;
mod record;
mod replica;
mod submit;
mod timeline;
mod work;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, Semaphore};

use self::audience::Audience;
pub(crate) use self::audience::dismiss;
pub(crate) use self::record::{Change, Event, Pace, Settings, Snapshot};
pub(crate) use self::replica::{HARD_LIMIT, Replica};
pub(crate) use self::timeline::engine_settings;
use crate::instance::{Instance, blocking};
use crate::protocol::Player;
use crate::refusal::Refusal;
use crate::store::{Append, Entry, Position, Quota, READ_LIMIT, RoomId, StoreError};

const CONCURRENT_WRITERS: usize = 16;

pub(crate) struct Room {
    pub id: RoomId,
    /// How long the store keeps it after a visit.
    lifetime: Option<Duration>,
    instance: Arc<Instance>,
    slot: Arc<tokio::sync::Mutex<Slot>>,
    writers: Semaphore,
    audience: Mutex<Audience>,
    /// Tells the room's task that there may be something to send.
    changed: Notify,
    /// When a request last asked for it.
    used: Mutex<Instant>,
}

#[derive(Default)]
struct Slot {
    replica: Option<Replica>,
    /// The outcome of the last attempt to catch up, which also serves all who asked before this time.
    attempt: Option<(Instant, Result<(), Refusal>)>,
}

/// What the store has that a replica lacks.
enum Update {
    Snapshot(Position, Vec<u8>),
    Entries(Vec<Entry>),
}

impl Update {
    fn is_last(&self) -> bool {
        matches!(self, Self::Entries(entries) if entries.len() < READ_LIMIT)
    }
}

impl Room {
    /// Starts the room's task. The cells are loaded when they are first read.
    pub fn start(instance: Arc<Instance>, id: RoomId, lifetime: Option<Duration>) -> Arc<Self> {
        let (slot, audience, changed) = Default::default();
        let (writers, used) = (Semaphore::new(CONCURRENT_WRITERS), Mutex::new(Instant::now()));
        let room = Arc::new(Self { id, lifetime, instance, slot, writers, audience, changed, used });
        tokio::spawn(broadcast::run(room.clone()));
        room
    }

    /// Notes that a request has asked for the room, which keeps it awake.
    pub fn touch(&self) {
        *self.used.lock().expect("nothing panics with it") = Instant::now();
    }

    /// The store has news of this room.
    pub fn hear(&self, gossip: Option<&[u8]>) {
        if gossip.is_none_or(|gossip| self.audience().crowd.hear(gossip, self.instance.id)) {
            self.changed.notify_one();
        }
    }

    /// Looks at the room with everything in it that was stored before this call.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        look: impl FnOnce(&Replica) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let asked = Instant::now();
        let mut held = self.slot.clone().lock_owned().await;
        loop {
            let (started, room) = (Instant::now(), self.clone());
            let update = match &held.attempt {
                Some((serves_until, outcome)) if *serves_until > asked => outcome.clone().map(|()| None)?,
                _ => Some(self.fetch(held.replica.as_ref().map(|replica| replica.timeline.position)).await),
            };
            // The lock goes along to the other thread, so the work is not lost if this request is dropped.
            if matches!(&update, Some(Ok(update)) if !update.is_last()) {
                held = blocking(move || room.apply(&mut held, update, started).map(|()| held)).await?;
            } else {
                return blocking(move || {
                    room.apply(&mut held, update, started)?;
                    Ok(look(held.replica.as_ref().expect("it has caught up")))
                })
                .await;
            }
        }
    }

    /// Fails if a player may not be present.
    pub async fn admit(self: &Arc<Self>, player: Player) -> Result<(), Refusal> {
        let is_shut_out = self.read(move |replica| replica.timeline.settings.is_shut_out(&player)).await?;
        if is_shut_out { Err(submit::shut_out()) } else { Ok(()) }
    }

    fn audience(&self) -> MutexGuard<'_, Audience> {
        self.audience.lock().expect("nothing panics with it")
    }

    async fn fetch(&self, after: Option<Position>) -> Result<Update, Refusal> {
        if let Some(after) = after {
            match self.instance.store.read(&self.id, after).await {
                Err(StoreError::Stale) => {}
                entries => return Ok(Update::Entries(entries?)),
            }
        }
        let (position, snapshot) = self.instance.store.load(&self.id).await?;
        Ok(Update::Snapshot(position, snapshot))
    }

    /// Takes in the store's answer to a request of the time `asked`, if there was one.
    fn apply(
        self: &Arc<Self>,
        slot: &mut Slot,
        update: Option<Result<Update, Refusal>>,
        asked: Instant,
    ) -> Result<(), Refusal> {
        let Some(update) = update else { return Ok(()) };
        let is_last = update.as_ref().is_ok_and(Update::is_last);
        let outcome = update.and_then(|update| {
            let replica = match (update, slot.replica.take()) {
                (Update::Snapshot(position, snapshot), _) => {
                    Replica::load(&self.instance, position, &snapshot)?
                }
                (Update::Entries(entries), replica) => {
                    self.instance.metrics.entries.inc_by(entries.len() as u64);
                    replica.expect("entries follow its position").replayed(entries, is_last)?
                }
            };
            let replica = slot.replica.insert(replica);
            if is_last {
                self.compact(replica);
                self.pause_if_over_budget(replica);
                self.install_if_stranded(replica);
            }
            Ok(())
        });
        slot.attempt = match &outcome {
            Ok(()) => is_last.then_some((asked, Ok(()))),
            // Those who queued behind a failure share it, and do not each wait for the store in turn.
            Err(_) => Some((Instant::now(), outcome.clone())),
        };
        outcome
    }

    /// If this fails, the next checkpoint or another instance makes up for it.
    fn compact(&self, replica: &mut Replica) {
        if let Some((position, snapshot)) = replica.take_compaction().filter(|_| !replica.is_stranded) {
            let (store, room) = (self.instance.store.clone(), self.id.clone());
            tokio::spawn(async move {
                store.compact(&room, position, &blocking(move || snapshot.encode()).await).await
            });
        }
    }

    /// Once the pause is in the log, the state without the ticks that could not be made takes the log's place. If the
    /// log has moved on, the next read tries again.
    fn install_if_stranded(&self, replica: &mut Replica) {
        if let Some((head, snapshot)) = replica.take_rescue() {
            let (store, room) = (self.instance.store.clone(), self.id.clone());
            tokio::spawn(async move {
                store.install(&room, head, &blocking(move || snapshot.encode()).await).await
            });
        }
    }

    /// If this fails, the next read tries again.
    fn pause_if_over_budget(self: &Arc<Self>, replica: &Replica) {
        let (pace, basis) = (&replica.timeline.settings.pace, replica.timeline.position);
        let stranded = replica
            .is_stranded
            .then_some("a tick needed more time or memory than a room gets; try a lower speed");
        let Some(why) = stranded.or(replica.budget.excess()).filter(|_| !pace.paused) else { return };
        let event = Event::Pace(Pace { speed: pace.speed, paused: true, notice: Some(why.into()) });
        let room = self.clone();
        tokio::spawn(async move {
            if room.append_own(basis, &event).await {
                tracing::warn!(room = room.id.for_log(), why, "paused a room");
                room.instance.metrics.budget_pauses.inc();
            }
        });
    }

    /// Stores an event that no player has asked for, and says whether it could. Instances that add the same event on the
    /// same basis add it once.
    async fn append_own(&self, basis: Position, event: &Event) -> bool {
        let body = &event.encode();
        let id = &format!("{}-{}", basis.token, body[1]);
        let entry = Append { player: "", id, body, basis, quota: Quota::FREE, schedule: event.schedule() };
        self.instance.store.append(&self.id, entry).await.is_ok()
    }
}
