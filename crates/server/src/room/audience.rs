//! The sockets that watch a room on this instance, and what each has been sent.
//!
//! All that a socket is sent is the latest of something, so nothing needs a queue. Now and then a socket is asked
//! for a receipt, and one that owes two is sent nothing. When it answers, it gets what is newest by then.
//!
//! A large audience is served in turns. Each turn has fresh frames, so a socket waits one cycle at most, and edits
//! never queue behind a burst of thousands of writes.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use foldhash::HashMap;
use indexmap::IndexMap;
use lifeloom_core::Topology;
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use socketioxide::extract::SocketRef;
use socketioxide::socket::Sid;

use super::crowd::Crowd;
use super::{Room, submit};
use crate::protocol::frame::Window;
use crate::protocol::{Cursor, People, Pointer, RoomInfo, View};
use crate::refusal::Refusal;
use crate::store::Position;
use crate::tokens::Bearer;

/// A receipt is asked for after this many bytes, where every message counts as at least `MESSAGE_BYTES`. So a
/// socket has at most 32 small frames on their way, or two large ones.
const RECEIPT_BYTES: usize = 256 << 10;
const MESSAGE_BYTES: usize = RECEIPT_BYTES / 16;
const MAX_OWED: u8 = 2;
const SOCKETS_PER_TURN: usize = 600;

/// A value, and a number that grows when it changes. Before there is one, that number is 0.
pub(super) struct Latest<T> {
    value: Option<T>,
    /// Encoded once for all sockets.
    json: Box<RawValue>,
    version: u64,
}

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self { value: None, json: Box::default(), version: 0 }
    }
}

impl<T: PartialEq + Serialize> Latest<T> {
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn set(&mut self, value: T) {
        if self.value.as_ref() != Some(&value) {
            self.json = serde_json::value::to_raw_value(&value).expect("it is plain data");
            (self.value, self.version) = (Some(value), self.version + 1);
        }
    }
}

/// What all sockets are told alike.
#[derive(Default)]
pub(super) struct Bulletin {
    pub info: Latest<RoomInfo>,
    /// Why the room cannot be read, while it cannot.
    pub trouble: Latest<Option<String>>,
    pub people: Latest<People>,
    pub cursors: Latest<Vec<Cursor>>,
}

/// The frames of one position.
pub(super) struct Frames {
    pub position: Position,
    pub board: Topology,
    /// Each with how long it took to make.
    pub by_window: HashMap<Window, (Bytes, Duration)>,
}

/// A window that some socket is ready for.
pub(super) struct Wish {
    pub window: Window,
    /// The position of the socket's last frame, if that was of this window.
    pub has: Option<Position>,
    /// When its last frame was sent, and what that took to make.
    pub served: Instant,
    pub cost: Duration,
}

#[derive(Default)]
pub(super) struct Audience {
    watchers: IndexMap<Sid, Watcher, foldhash::fast::RandomState>,
    /// Whose turn it is.
    turn: usize,
    pub crowd: Crowd,
}

struct Watcher {
    socket: SocketRef,
    bearer: Bearer,
    wish: Option<Wish>,
    view_serial: u32,
    /// The versions of the bulletin's parts that it has.
    versions: [u64; 4],
    unconfirmed_bytes: usize,
    owed: u8,
}

/// Tells a socket why it has to go, and closes it.
pub(crate) fn dismiss(socket: SocketRef, reason: &Refusal) {
    // These fail only for a socket that has closed, or that is about to miss its heartbeat.
    let _ = socket.emit("dismissed", &reason.problem());
    let _ = socket.disconnect();
}

impl Room {
    /// Starts sending to a socket, unless that has begun already.
    pub fn seat(&self, socket: &SocketRef, bearer: &Bearer) {
        self.audience().seat(socket, bearer);
        self.changed.notify_one();
    }

    pub fn unseat(&self, socket: Sid) {
        self.audience().unseat(socket);
        self.changed.notify_one();
    }

    /// A socket's messages are handled in any order, so this may come before [`Self::seat`].
    pub fn set_view(&self, socket: &SocketRef, bearer: &Bearer, view: &View) -> Result<(), Refusal> {
        let (window, mut audience) = (Window::around(view)?, self.audience());
        let watcher = audience.seat(socket, bearer);
        if view.serial >= watcher.view_serial {
            watcher.view_serial = view.serial;
            let wish = watcher.wish.get_or_insert(Wish {
                window,
                has: None,
                served: Instant::now(),
                cost: Duration::ZERO,
            });
            if wish.window != window {
                (wish.window, wish.has) = (window, None);
            }
            self.changed.notify_one();
        }
        Ok(())
    }

    pub fn point(&self, socket: Sid, pointer: &Pointer) {
        let Audience { watchers, crowd, .. } = &mut *self.audience();
        if let Some(watcher) = watchers.get(&socket) {
            crowd.point(&watcher.bearer.player, Some(pointer));
            self.changed.notify_one();
        }
    }

    fn confirm(&self, socket: Sid) {
        if let Some(watcher) = self.audience().watchers.get_mut(&socket) {
            if watcher.owed == MAX_OWED {
                self.changed.notify_one();
            }
            watcher.owed = watcher.owed.saturating_sub(1);
        }
    }
}

impl Audience {
    /// How many turns it takes to serve everyone.
    pub fn turns(&self) -> u32 {
        self.watchers.len().div_ceil(SOCKETS_PER_TURN) as u32
    }

    /// Of the sockets whose turn it is.
    pub fn wishes(&self) -> impl Iterator<Item = &Wish> {
        let ready = self.watchers[self.in_turn()].values().filter(|watcher| watcher.owed < MAX_OWED);
        ready.filter_map(|watcher| watcher.wish.as_ref())
    }

    /// Sends each socket whose turn it is whatever it lacks, and ends the turn.
    pub fn send(&mut self, room: &Arc<Room>, bulletin: &Bulletin, frames: Option<&Frames>) {
        let (now, in_turn, mut count, mut bytes) = (Instant::now(), self.in_turn(), 0, 0);
        self.turn = if in_turn.end < self.watchers.len() { self.turn + 1 } else { 0 };
        for watcher in self.watchers[in_turn].values_mut().filter(|watcher| watcher.owed < MAX_OWED) {
            watcher.update(0, "room", &bulletin.info);
            watcher.update(1, "trouble", &bulletin.trouble);
            watcher.update(2, "people", &bulletin.people);
            watcher.update(3, "cursors", &bulletin.cursors);
            if let Some(length) = frames.and_then(|frames| watcher.send_frame(frames, now)) {
                (count, bytes) = (count + 1, bytes + length as u64);
            }
            if watcher.unconfirmed_bytes >= RECEIPT_BYTES {
                watcher.ask_for_receipt(room);
            }
        }
        room.instance.metrics.frames.inc_by(count);
        room.instance.metrics.frame_bytes.inc_by(bytes);
    }

    /// Takes out the sockets that have closed or may not stay, each with the reason.
    pub fn remove_unwelcome(
        &mut self,
        bulletin: &Bulletin,
        all: Option<&Refusal>,
    ) -> Vec<(SocketRef, Refusal)> {
        let shut_out = bulletin.info.value.iter().flat_map(|info| &info.shut_out);
        let shut_out: foldhash::HashSet<_> = shut_out.map(|player| &player.id).collect();
        let reason = |watcher: &Watcher| match all {
            Some(reason) => Some(reason.clone()),
            None if !watcher.socket.connected() => Some(Refusal::unavailable("the socket has closed")),
            None if shut_out.contains(&watcher.bearer.player.id) => Some(submit::shut_out()),
            None => watcher.bearer.check_expiry().err(),
        };
        let unwelcome: Vec<_> = self
            .watchers
            .values()
            .filter_map(|watcher| Some((watcher.socket.clone(), reason(watcher)?)))
            .collect();
        unwelcome.iter().for_each(|(socket, _)| self.unseat(socket.id));
        unwelcome
    }

    fn in_turn(&self) -> Range<usize> {
        let size = self.watchers.len().div_ceil(self.turns().max(1) as usize);
        let start_of = |turn: usize| (turn * size).min(self.watchers.len());
        start_of(self.turn)..start_of(self.turn + 1)
    }

    fn seat(&mut self, socket: &SocketRef, bearer: &Bearer) -> &mut Watcher {
        self.watchers.entry(socket.id).or_insert_with(|| {
            self.crowd.enter(&bearer.player);
            Watcher {
                socket: socket.clone(),
                bearer: bearer.clone(),
                wish: None,
                view_serial: 0,
                versions: [0; 4],
                // So that sockets that came together do not all answer at once.
                unconfirmed_bytes: fastrand::usize(..RECEIPT_BYTES),
                owed: 0,
            }
        })
    }

    fn unseat(&mut self, socket: Sid) {
        if let Some(watcher) = self.watchers.swap_remove(&socket) {
            self.crowd.leave(&watcher.bearer.player);
        }
    }
}

impl Watcher {
    fn update<T>(&mut self, part: usize, event: &str, latest: &Latest<T>) {
        if self.versions[part] != latest.version && self.socket.emit(event, &latest.json).is_ok() {
            self.versions[part] = latest.version;
            self.unconfirmed_bytes += MESSAGE_BYTES;
        }
    }

    /// Gives the frame's length, if one was due and has been sent.
    fn send_frame(&mut self, frames: &Frames, now: Instant) -> Option<usize> {
        let wish = self.wish.as_mut().filter(|wish| wish.has != Some(frames.position))?;
        let (frame, cost) = frames.by_window.get(&wish.window.on(frames.board))?;
        self.socket.emit("frame", frame).ok()?;
        (wish.has, wish.served, wish.cost) = (Some(frames.position), now, *cost);
        self.unconfirmed_bytes += frame.len().max(MESSAGE_BYTES);
        Some(frame.len())
    }

    fn ask_for_receipt(&mut self, room: &Arc<Room>) {
        if let Ok(receipt) = self.socket.emit_with_ack::<_, IgnoredAny>("receipt", &()) {
            (self.unconfirmed_bytes, self.owed) = (0, self.owed + 1);
            let (room, socket) = (Arc::downgrade(room), self.socket.id);
            tokio::spawn(async move {
                // One that has timed out counts too, so a client that never answers is slow, not stuck.
                let _ = receipt.await;
                room.upgrade().inspect(|room| room.confirm(socket));
            });
        }
    }
}
