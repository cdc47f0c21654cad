//! This instance's copy of a room: its timeline, and what it costs to keep up.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifeloom_core::{BigUint, Lattice, Memory, Seams};

use super::budget::Budget;
use super::record::{Change, Event, Snapshot};
use super::timeline::Timeline;
use crate::instance::Instance;
use crate::protocol::frame::{self, Window};
use crate::protocol::{Board, Bounds, CellState, Edges, HexColour, Moment, Player, RoomInfo, RoomState};
use crate::refusal::Refusal;
use crate::room::Room;
use crate::store::{Entry, Position};

/// A room pauses at its memory. At this many times that, it is stopped in the middle of a tick.
const HARD_LIMIT: u64 = 8;
/// Clocks go on adding ticks while a slow one is made. Leaps that are still waiting after this long are dropped.
const LONGEST_BACKLOG: Duration = Duration::from_secs(8);
const REMEMBERED_DRAWERS: usize = 20;

pub(crate) struct Replica {
    pub timeline: Timeline,
    pub(super) budget: Budget,
    /// The position of the snapshot in the store, as far as this instance knows.
    stored: Position,
    /// When the wait for the next tick began.
    ticked: Instant,
    is_loading: bool,
    /// A tick could not be finished. The log cannot be replayed, so this state has to be installed in its place.
    pub(super) is_stranded: bool,
    drawers: VecDeque<Player>,
    population: OnceCell<BigUint>,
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
            drawers,
            population,
        })
    }

    /// With these entries in it. `is_last` says that they reach the end of the log.
    pub(super) fn replayed(mut self, entries: Vec<Entry>, is_last: bool) -> Result<Self, Refusal> {
        let started = cpu_time::ThreadTime::now();
        for Entry { position, body } in entries {
            let event = Event::decode(&body)?;
            self.population.take();
            match &event {
                Event::Change(Change::Advance) | Event::Pace(_) => self.ticked = Instant::now(),
                Event::Change(Change::Draw { player, .. }) => {
                    self.drawers.retain(|other| other.id != player.id);
                    self.drawers.push_front(player.clone());
                    self.drawers.truncate(REMEMBERED_DRAWERS);
                }
                _ => {}
            }
            let is_leap = event == Event::Change(Change::Advance) && self.timeline.settings.pace.stride() > 1;
            let is_hopeless = is_leap && started.elapsed() > LONGEST_BACKLOG;
            if !self.is_stranded && (is_hopeless || self.timeline.apply(position, event).is_err()) {
                self.is_stranded = true;
                self.timeline.lift_memory_limit()?;
            }
            if self.is_stranded {
                self.timeline.salvage(position, Event::decode(&body)?)?;
            }
        }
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

    pub fn info(&self, room: &Room) -> RoomInfo {
        let (settings, law) = (self.timeline.settings.clone(), self.timeline.board.engine().law());
        let [width, height] = [law.topology.width(), law.topology.height()].map(|side| Some(side? as u32));
        let edges = match law.topology.seams() {
            _ if law.topology.edges() == lifeloom_core::Edges::Dead => Edges::Dead,
            Seams::Straight | Seams::Shifted(..) => Edges::Torus,
            Seams::Klein(..) => Edges::KleinBottle,
            Seams::Cross => Edges::CrossSurface,
            Seams::Sphere => Edges::Sphere,
        };
        let state = |(state, colour)| CellState {
            colour: HexColour(colour),
            name: law.rule.state_name(state).map(String::from),
        };
        RoomInfo {
            id: room.id.to_string(),
            title: settings.title,
            rule: law.to_string(),
            states: (0..=u8::MAX).zip(law.rule.colours().unwrap_or_default()).map(state).collect(),
            hexagonal: law.rule.lattice() == Lattice::Hexagonal,
            board: Board { width, height, edges },
            speed: settings.pace.speed,
            paused: settings.pace.paused,
            notice: settings.pace.notice,
            view_only: settings.view_only,
            owners: settings.owners,
            shut_out: settings.shut_out,
            lifetime_seconds: room.lifetime.map(|lifetime| lifetime.as_secs() as u32),
        }
    }

    pub fn state(&self, room: &Room) -> RoomState {
        let bounds = self.timeline.board.engine().bounds().map(|bounds| {
            let [left, top, right, bottom] =
                [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|edge| edge.to_string());
            Bounds { left, top, right, bottom }
        });
        RoomState {
            info: self.info(room),
            moment: self.moment(),
            bounds,
            drawers: self.drawers.clone().into(),
        }
    }

    pub fn population(&self) -> &BigUint {
        self.population.get_or_init(|| self.timeline.board.engine().population())
    }

    pub(super) fn frame(&self, window: Window) -> Bytes {
        let wait = self
            .timeline
            .settings
            .pace
            .interval()
            .map(|interval| interval.saturating_sub(self.ticked.elapsed()));
        frame::encode(&self.timeline.board, window, self.moment(), wait.map(|wait| wait.as_millis() as u32))
    }

    fn moment(&self) -> Moment {
        Moment {
            position: self.timeline.position.sequence.to_string(),
            generation: self.timeline.board.engine().generation().to_string(),
            population: self.population().to_string(),
            earliest: self.timeline.earliest().to_string(),
        }
    }
}
