//! This instance's copy of a room: its timeline, and what it costs to keep up.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeloom_core::{BigUint, Memory};
use lifeloom_world::Painted;

use super::budget::Budget;
use super::receipts::Receipts;
use super::record::{Change, Event, Snapshot};
use super::timeline::Timeline;
use crate::instance::Instance;
use crate::protocol::Player;
use crate::refusal::Refusal;
use crate::store::{Entry, Position};

/// A room pauses at its memory. At this many times that, it is stopped in the middle of a tick.
pub(crate) const HARD_LIMIT: u64 = 8;
/// Clocks go on adding ticks while a slow one is made. Leaps that are still waiting after this long are dropped.
const LONGEST_BACKLOG: Duration = Duration::from_secs(8);
/// A jump that says nothing for this long has lost its instance, and no longer keeps edits out.
const JUMP_SILENCE: Duration = Duration::from_secs(5);
const RESCUE_GAP: Duration = Duration::from_secs(2);
const PAST_LINGERS: Duration = Duration::from_secs(30);
const REMEMBERED_DRAWERS: usize = 20;

pub(crate) struct Replica {
    pub timeline: Timeline,
    pub(super) budget: Budget,
    /// The position of the snapshot in the store, as far as this instance knows.
    stored: Position,
    /// When the wait for the next tick began.
    pub(super) ticked: Instant,
    is_loading: bool,
    /// A tick could not be finished. The log cannot be replayed, so this state has to be installed in its place.
    pub(super) is_stranded: bool,
    /// When it was last offered for that, and at which position.
    offered: Option<(Instant, Position)>,
    pub(super) drawers: VecDeque<Player>,
    population: OnceCell<BigUint>,
    pub(super) receipts: Receipts,
    /// The past generation that was last looked at, and when.
    past: RefCell<Option<(u64, Painted, Instant)>>,
}

impl Replica {
    pub(super) fn load(
        instance: &Arc<Instance>,
        position: Position,
        snapshot: &[u8],
    ) -> Result<Self, Refusal> {
        let memory = Memory::new(instance.config.room_memory.saturating_mul(HARD_LIMIT));
        let timeline = Timeline::new(position, Snapshot::decode(snapshot)?, memory)?;
        let budget = Budget::new(instance.clone(), timeline.board.bytes());
        let (drawers, population) = Default::default();
        Ok(Self {
            timeline,
            budget,
            stored: position,
            ticked: Instant::now(),
            is_loading: true,
            is_stranded: false,
            offered: None,
            drawers,
            population,
            receipts: Receipts::new(instance.config.room_memory),
            past: RefCell::default(),
        })
    }

    /// With these entries in it. `is_last` says that they reach the end of the log.
    pub(super) fn replayed(mut self, entries: Vec<Entry>, is_last: bool) -> Result<Self, Refusal> {
        let started = cpu_time::ThreadTime::now();
        for Entry { position, body } in entries {
            let event = Event::decode(&body)?;
            self.population.take();
            let mut drawer = None;
            match &event {
                Event::Change(Change::Advance) | Event::Pace(_) | Event::Jump(_) | Event::Progress(_) => {
                    self.ticked = Instant::now()
                }
                Event::Rewind(_) => *self.past.get_mut() = None,
                Event::Change(Change::Draw { player, .. }) => {
                    drawer = Some(player.id.clone());
                    self.drawers.retain(|other| other.id != player.id);
                    self.drawers.push_front(player.clone());
                    self.drawers.truncate(REMEMBERED_DRAWERS);
                }
                _ => {}
            }
            let is_leap = event == Event::Change(Change::Advance) && self.timeline.settings.pace.stride() > 1;
            let is_hopeless = is_leap && started.elapsed() > LONGEST_BACKLOG;
            let applied =
                (!self.is_stranded && !is_hopeless).then(|| self.timeline.apply(position, event).ok());
            let differences = match applied.flatten() {
                Some(differences) => differences,
                None => {
                    if !std::mem::replace(&mut self.is_stranded, true) {
                        self.timeline.lift_memory_limit()?;
                    }
                    self.timeline.salvage(position, Event::decode(&body)?)?
                }
            };
            if let Some(drawer) = drawer {
                self.receipts.add(position.sequence, drawer, differences);
            }
        }
        self.past.get_mut().take_if(|past| past.2.elapsed() > PAST_LINGERS);
        // Loading a room replays its past, which says nothing of what it costs now.
        let used = if self.is_loading { Duration::ZERO } else { started.elapsed() };
        self.budget.charge(used, self.timeline.board.bytes());
        self.is_loading &= !is_last;
        Ok(self)
    }

    /// A snapshot that the store could have in place of its own, once for each.
    pub(super) fn take_compaction(&mut self) -> Option<(Position, Arc<Snapshot>)> {
        let oldest = self.timeline.oldest();
        let is_new = std::mem::replace(&mut self.stored, oldest.position) != oldest.position;
        is_new.then(|| (oldest.position, oldest.snapshot.clone()))
    }

    /// The state of a stranded room that has paused, unless that has only just been given.
    pub(super) fn take_rescue(&mut self) -> Option<(Position, Snapshot)> {
        let head = self.timeline.position;
        let is_fresh = self.offered.is_some_and(|(when, at)| at == head && when.elapsed() < RESCUE_GAP);
        (self.is_stranded && self.timeline.settings.pace.paused && !is_fresh).then(|| {
            self.offered = Some((Instant::now(), head));
            (head, self.timeline.snapshot())
        })
    }

    pub fn population(&self) -> &BigUint {
        self.population.get_or_init(|| self.timeline.board.engine().population())
    }

    /// Shows `look` a past generation, or the present if there is none such.
    pub fn look_at<T>(&self, generation: Option<u64>, look: impl FnOnce(&Painted) -> T) -> T {
        let present = &self.timeline.board;
        let Some(goal) = generation.filter(|&goal| BigUint::from(goal) < *present.engine().generation())
        else {
            return look(present);
        };
        let mut past = self.past.borrow_mut();
        let board = past
            .take()
            .filter(|past| past.0 == goal)
            .map(|past| past.1)
            .or_else(|| self.timeline.past(&goal.into()).ok());
        *past = board.map(|board| (goal, board, Instant::now()));
        look(past.as_ref().map_or(present, |past| &past.1))
    }

    pub(super) fn check_not_jumping(&self) -> Result<(), Refusal> {
        match self.timeline.settings.jump.is_some() && self.ticked.elapsed() < JUMP_SILENCE {
            true => Err(Refusal::new(
                axum::http::StatusCode::CONFLICT,
                "the room is on its way to a far generation",
            )),
            false => Ok(()),
        }
    }
}
