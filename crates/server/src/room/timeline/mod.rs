//! A room's log, replayed. It depends on the log alone, so it is the same on every instance.
//!
//! A timeline keeps checkpoints, and the changes since each. A rewind is an event like any other, which goes back
//! to a checkpoint and replays from there. The oldest checkpoint is what the store is given as the snapshot. So
//! the stored log always reaches as far back as a rewind can, and an instance that loads the room gets the same
//! checkpoints as those that were there all along.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use lifeloom_core::{BigUint, Colour, Law, Memory};
use lifeloom_engines::Threads;
use lifeloom_world::{Edit, Painted};

use super::record::{Change, Event, Settings, Snapshot, unreadable};
use super::work::Difference;
use crate::refusal::Refusal;
use crate::store::Position;

/// Events are weighed by about what they cost to keep and replay. An edit weighs one, and one more for each
/// `CELLS_PER_WEIGHT` of its cells. These numbers decide what a rewind does, so they are part of the stored format.
const GENERATION: u64 = 16;
const LEAP: u64 = 5 * GENERATION;
const CELLS_PER_WEIGHT: usize = 16;
/// The weight between two checkpoints.
const SPAN: u64 = 250 * GENERATION;
/// A rewind reaches back over this much of the log.
const WINDOW: u64 = 1000 * GENERATION;
/// Rewinds can keep the oldest checkpoint in reach for ever. At this weight the past is dropped, to bound the log.
const LONGEST_LOG: u64 = 4 * WINDOW;
/// HashLife's part of the memory is well below the budget, so that what it merely remembers never pauses a room.
const CACHE_DIVISOR: u64 = 16;
/// A leap is given up after this much processor time. No one can tell beforehand how long one will take.
const LONGEST_LEAP: Duration = Duration::from_secs(4);
/// A look at the past holds up its room for about this long at most.
const LONGEST_LOOK: Duration = Duration::from_millis(500);
const MAX_OWNERS: usize = 16;

pub(crate) struct Timeline {
    pub board: Painted,
    pub settings: Settings,
    pub position: Position,
    /// From the oldest, and never empty.
    checkpoints: VecDeque<Checkpoint>,
    /// Of all events since the room was loaded.
    weight: u64,
    memory: Memory,
}

pub(super) struct Checkpoint {
    pub snapshot: Arc<Snapshot>,
    pub position: Position,
    weight: u64,
    /// Up to the next checkpoint.
    changes: Vec<Change>,
}

impl Checkpoint {
    fn generation(&self) -> &BigUint {
        self.snapshot.painting.universe.generation()
    }

    fn start(&self, memory: Memory) -> Result<Painted, Refusal> {
        Ok(Painted::new(&self.snapshot.painting, &engine_settings(memory))?)
    }

    /// The board at the end of the generation `goal`, and the changes that lead there. It stops short before a jump past
    /// the goal, and once it has taken `patience`.
    fn replay(
        &self,
        goal: &BigUint,
        memory: Memory,
        patience: Duration,
    ) -> Result<(Painted, Vec<Change>), Refusal> {
        let (mut board, mut kept, began) = (self.start(memory)?, Vec::new(), cpu_time::ThreadTime::now());
        for change in &self.changes {
            let now = board.engine().generation();
            let left = u64::try_from(goal.max(now) - now).unwrap_or(u64::MAX);
            let change = match change {
                Change::Advance | Change::Leap(_) if left == 0 || began.elapsed() > patience => break,
                Change::Arrive { snapshot, .. }
                    if Snapshot::decode(snapshot)?.painting.universe.generation() > goal =>
                {
                    break;
                }
                Change::Leap(generations) => Change::Leap(left.min(*generations)),
                other => other.clone(),
            };
            apply_change(&mut board, &change, memory)?;
            kept.push(change);
        }
        Ok((board, kept))
    }
}

/// One thread each, so that no room takes the machine.
pub(crate) fn engine_settings(memory: Memory) -> lifeloom_engines::Settings {
    let threads = Threads::at_most(NonZeroUsize::MIN);
    lifeloom_engines::Settings {
        threads,
        memory,
        cache: memory.bytes() / CACHE_DIVISOR,
        ..Default::default()
    }
}

impl Timeline {
    /// `memory` is a last resort, far above the room's budget.
    pub fn new(position: Position, snapshot: Snapshot, memory: Memory) -> Result<Self, Refusal> {
        let settings = snapshot.settings.clone();
        let first = Checkpoint { snapshot: snapshot.into(), position, weight: 0, changes: Vec::new() };
        Ok(Self {
            board: first.start(memory)?,
            settings,
            position,
            checkpoints: [first].into(),
            weight: 0,
            memory,
        })
    }

    pub(super) fn oldest(&self) -> &Checkpoint {
        &self.checkpoints[0]
    }

    /// The earliest generation that a rewind can reach.
    pub fn earliest(&self) -> &BigUint {
        self.oldest().generation()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { painting: self.board.snapshot(), settings: self.settings.clone() }
    }

    /// The board as it was at the end of a generation, or as near to that as can be had.
    pub fn past(&self, goal: &BigUint) -> Result<Painted, Refusal> {
        let checkpoint = self.checkpoints.iter().rfind(|it| it.generation() <= goal).unwrap_or(self.oldest());
        Ok(checkpoint.replay(goal, self.memory, LONGEST_LOOK)?.0)
    }

    /// Gives the cells that a player's work has changed. After an error the board is at some whole generation, which
    /// other instances may not agree with.
    pub fn apply(&mut self, position: Position, event: Event) -> Result<Vec<Difference>, Refusal> {
        let event = match (event, self.settings.pace.stride()) {
            (Event::Change(Change::Advance), stride @ 2..) => Event::Change(Change::Leap(stride)),
            (event, _) => event,
        };
        self.weight += weight(&event);
        let Settings { pace, view_only, owners, shut_out, jump, .. } = &mut self.settings;
        let (under_way, mut differences) = (jump.map(|jump| jump.id), Vec::new());
        match event {
            Event::Change(Change::Arrive { jump: id, .. }) if under_way != Some(id) => {}
            Event::Progress(progress) => {
                *jump = if under_way == Some(progress.id) { Some(progress) } else { *jump }
            }
            Event::Jump(begun) => (*jump, pace.paused, pace.notice) = (Some(begun), true, None),
            Event::Change(change) => {
                *jump = None;
                differences = apply_change(&mut self.board, &change, self.memory)?;
                self.latest().changes.push(change);
            }
            Event::Rewind(generation) => {
                (*jump, pace.paused, pace.notice) = (None, true, None);
                self.rewind(&generation.into())?;
            }
            Event::Pace(new) => (*jump, *pace) = (None, new),
            Event::ViewOnly(new) => *view_only = new,
            Event::ShutOut(player) => {
                shut_out.retain(|other| other.id != player.id);
                shut_out.push(player);
            }
            Event::LetIn(id) => shut_out.retain(|other| other.id != id),
            Event::Owner(id) => {
                shut_out.retain(|other| other.id != id);
                owners.retain(|other| *other != id);
                owners.insert(0, id);
                owners.truncate(MAX_OWNERS);
            }
        }
        self.position = position;
        self.renew_checkpoints();
        Ok(differences)
    }

    /// Takes in an event after a leap has failed. Time stands still, and all else is kept.
    pub fn salvage(&mut self, position: Position, event: Event) -> Result<Vec<Difference>, Refusal> {
        self.position = position;
        match event {
            Event::Change(Change::Advance | Change::Leap(_)) | Event::Rewind(_) => Ok(Vec::new()),
            event => self.apply(position, event),
        }
    }

    /// Lets the board take any memory, so that no edit that was acknowledged fails for want of it.
    pub fn lift_memory_limit(&mut self) -> Result<(), Refusal> {
        *self = Self::new(self.position, self.snapshot(), Memory::UNLIMITED)?;
        Ok(())
    }

    fn latest(&mut self) -> &mut Checkpoint {
        self.checkpoints.back_mut().expect("there is always one")
    }

    fn rewind(&mut self, goal: &BigUint) -> Result<(), Refusal> {
        while self.checkpoints.len() > 1 && self.latest().generation() > goal {
            self.checkpoints.pop_back();
        }
        let memory = self.memory;
        (self.board, self.latest().changes) = self.latest().replay(goal, memory, Duration::MAX)?;
        Ok(())
    }

    fn renew_checkpoints(&mut self) {
        let (now, position) = (self.weight, self.position);
        if now - self.oldest().weight >= LONGEST_LOG {
            self.checkpoints.clear();
        }
        if self.checkpoints.back().is_none_or(|latest| now - latest.weight >= SPAN) {
            let snapshot = self.snapshot().into();
            self.checkpoints.push_back(Checkpoint { snapshot, position, weight: now, changes: Vec::new() });
        }
        while self.checkpoints.get(1).is_some_and(|second| now - second.weight >= WINDOW) {
            self.checkpoints.pop_front();
        }
    }
}

fn weight(event: &Event) -> u64 {
    match event {
        Event::Change(Change::Draw { work, .. }) if work.len() == 0 => GENERATION,
        Event::Change(Change::Draw { work, .. }) => 1 + (work.len() / CELLS_PER_WEIGHT) as u64,
        Event::Change(Change::Arrive { .. }) => SPAN,
        Event::Change(Change::Leap(2..)) => LEAP,
        Event::Change(_) | Event::Rewind(_) => GENERATION,
        _ => 1,
    }
}

fn apply_change(board: &mut Painted, change: &Change, memory: Memory) -> Result<Vec<Difference>, Refusal> {
    match change {
        Change::Advance => board.step()?,
        Change::Leap(generations) => {
            let began = cpu_time::ThreadTime::now();
            board.leap(*generations, &mut |_| {
                if began.elapsed() > LONGEST_LEAP {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
        }
        Change::Draw { player, work } => return Ok(work.apply(board, player.colour.0)?),
        Change::Arrive { snapshot, .. } => {
            *board = Painted::new(&Snapshot::decode(snapshot)?.painting, &engine_settings(memory))?
        }
        Change::Clear => board.edit(&Edit::Clear, Colour::default())?,
        Change::Rule(rule) => {
            let law = Law {
                rule: rule.parse::<Law>().map_err(|_| unreadable())?.rule,
                topology: board.engine().law().topology,
            };
            board.edit(&Edit::Law(law), Colour::default())?;
        }
    }
    Ok(Vec::new())
}

#[cfg(test)]
mod tests;
