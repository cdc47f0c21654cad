//! A room's task. In each round it catches up with the store, makes one frame for each view, and sends what is new.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use tokio::time::{sleep_until, timeout};

use super::audience::{Bulletin, Frames, dismiss};
use super::{Replica, Room};
use crate::main_room;
use crate::protocol::frame::Window;
use crate::refusal::Refusal;
use crate::store::WATCH_SPAN;

/// There is a round this often even without news, which can be missed.
const LONGEST_GAP: Duration = Duration::from_millis(500);
/// A little under a sixtieth of a second, so that the fastest room shows every generation.
const SHORTEST_GAP: Duration = Duration::from_millis(10);
/// The time for making frames in one round. The views that are left wait for the next.
const FRAME_TIME: Duration = Duration::from_millis(10);
/// Cursors go out this often, times the number of turns that the audience takes. The list of people is slower again.
const CURSOR_GAP: Duration = Duration::from_millis(80);
const VISIT_GAP: Duration = WATCH_SPAN.checked_div(3).expect("it is not 0");
const SWEEP_GAP: Duration = Duration::from_secs(1);
/// A room that no one has asked for in this long is dropped from memory.
const LINGER: Duration = Duration::from_secs(30);

/// Something that is done at most so often.
#[derive(Default)]
struct Chore(Option<Instant>);

impl Chore {
    fn is_due(&mut self, gap: Duration) -> bool {
        let is_due = self.0.is_none_or(|done| done.elapsed() >= gap);
        self.0 = if is_due { Some(Instant::now()) } else { self.0 };
        is_due
    }
}

#[derive(Default)]
struct Rounds {
    bulletin: Bulletin,
    visit: Chore,
    sweep: Chore,
    cursors: Chore,
    people: Chore,
}

pub(super) async fn run(room: Arc<Room>) {
    let mut rounds = Rounds::default();
    let serve = async {
        loop {
            let started = Instant::now();
            let Ok((gap, patience)) = rounds.next(&room).await else { return };
            sleep_until((started + gap).into()).await;
            // Running out of patience is as good a reason for a round as news is.
            let _ = timeout(patience, room.changed.notified()).await;
            if !room.id.is_main() && room.unused_for() > LINGER && room.instance.close_if_unused(&room) {
                return;
            }
        }
    };
    room.instance.stopped.run_until_cancelled(serve).await;
    room.instance.close(&room);
}

impl Room {
    fn unused_for(&self) -> Duration {
        self.used.lock().expect("nothing panics with it").elapsed()
    }
}

impl Rounds {
    /// Gives the least and the most time until the next round, unless the room has expired.
    async fn next(&mut self, room: &Arc<Room>) -> Result<(Duration, Duration), Refusal> {
        let turns = room.audience().turns();
        if turns > 0 {
            room.touch();
        }
        if room.unused_for() < VISIT_GAP && self.visit.is_due(VISIT_GAP) {
            // If the store is away, the read says so.
            let _ = room.instance.store.visit(&room.id).await;
        }

        let reader = room.clone();
        let read = room.read(move |replica| (replica.info(&reader), make_frames(&reader, replica))).await;
        let info_before = self.bulletin.info.version();
        self.bulletin.trouble.set(read.as_ref().err().map(|refusal| refusal.message.clone()));
        let frames = match read {
            Ok((info, frames)) => {
                self.bulletin.info.set(info);
                Some(frames)
            }
            Err(gone) if gone.is_not_found() && !room.id.is_main() => {
                self.dismiss(room, Some(&gone));
                return Err(gone);
            }
            Err(refusal) => {
                if refusal.is_not_found() {
                    main_room::recreate(&room.instance).await;
                }
                None
            }
        };
        if self.sweep.is_due(SWEEP_GAP) || self.bulletin.info.version() != info_before {
            self.dismiss(room, None);
        }
        let is_crowd_current = self.look_at_crowd(room, CURSOR_GAP * turns);
        room.audience().send(room, &self.bulletin, frames.as_ref());

        // Making frames takes at most half of a core.
        let making: Duration =
            frames.iter().flat_map(|frames| frames.by_window.values()).map(|made| made.1).sum();
        let patience = match (turns, is_crowd_current) {
            (2.., _) => Duration::ZERO,
            (_, false) => CURSOR_GAP,
            (_, true) => LONGEST_GAP,
        };
        Ok((SHORTEST_GAP.max(2 * making), patience))
    }

    /// Says whether it was time to look.
    fn look_at_crowd(&mut self, room: &Room, cursor_gap: Duration) -> bool {
        if !self.cursors.is_due(cursor_gap) {
            return false;
        }
        let crowd = &mut room.audience().crowd;
        if let Some(gossip) = crowd.gossip(room.instance.id) {
            let (store, id) = (room.instance.store.clone(), room.id.clone());
            tokio::spawn(async move { store.gossip(&id, &gossip).await });
        }
        let presence = crowd.everywhere();
        self.bulletin.cursors.set(presence.cursors);
        if self.people.is_due(4 * cursor_gap) {
            self.bulletin.people.set(presence.people);
        }
        true
    }

    fn dismiss(&self, room: &Room, all: Option<&Refusal>) {
        let unwelcome = room.audience().remove_unwelcome(&self.bulletin, all);
        for (socket, reason) in unwelcome {
            dismiss(socket, &reason);
        }
    }
}

/// The view that has waited longest comes first, and then the cheapest. So costly views take turns, and never
/// hold up the others for long.
fn make_frames(room: &Room, replica: &Replica) -> Frames {
    let (position, board) = (replica.timeline.position, replica.timeline.board.engine().law().topology);
    let mut wanted: HashMap<Window, (Duration, Instant)> = HashMap::default();
    for wish in room.audience().wishes().filter(|wish| wish.has != Some(position)) {
        let known = wanted.entry(wish.window.on(board)).or_insert((wish.cost, wish.served));
        known.1 = known.1.min(wish.served);
    }
    let longest_wait = wanted.iter().min_by_key(|(_, (_, served))| *served).map(|(window, _)| *window);
    let mut order: Vec<_> = wanted.into_iter().collect();
    order.sort_unstable_by_key(|&(window, (cost, _))| (Some(window) != longest_wait, cost));

    let (mut by_window, mut spent) = (HashMap::default(), Duration::ZERO);
    for (window, _) in order {
        if spent > FRAME_TIME {
            room.changed.notify_one();
            break;
        }
        let started = cpu_time::ThreadTime::now();
        let (frame, cost) = (replica.frame(window), started.elapsed());
        spent += if by_window.is_empty() { Duration::ZERO } else { cost };
        by_window.insert(window, (frame, cost));
    }
    Frames { position, board, by_window }
}
