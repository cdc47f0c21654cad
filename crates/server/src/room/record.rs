//! What a store keeps of a room: its [`Snapshot`], and the [`Event`]s in its log.
//!
//! Each is a byte with the version, and then the value in postcard's format, deflated in a snapshot. That format
//! has no names, so the order of fields and variants here is part of it, and new variants go last.

use std::io::{Read, Write};
use std::time::Duration;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use lifeloom_core::{Block, Branch, Colour, Law, NodeId, Point, Quadtree, TreeBuilder, Universe};
use lifeloom_world::Painting;
use serde::{Deserialize, Serialize};

use super::work::Work;
use crate::limits::SPEED;
use crate::protocol::{Name, Player};
use crate::refusal::Refusal;
use crate::store::Schedule;

const VERSION: u8 = 1;
const TICKS_PER_SECOND: f64 = 60.0;

/// Something that happened in a room. It has been judged already, so a replay never asks who may do what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Event {
    Change(Change),
    /// Back to the end of this generation, and a pause.
    Rewind(u64),
    Pace(Pace),
    ViewOnly(bool),
    ShutOut(Player),
    LetIn(String),
    Owner(String),
    /// A jump begins, and the room pauses.
    Jump(Jump),
    /// It counts only while its jump is the room's.
    Progress(Jump),
}

/// A room on its way to a far generation. Any change to its cells or its pace ends that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Jump {
    /// A random number.
    pub id: u64,
    pub goal: u64,
    pub reached: u64,
    /// Of the cells on arrival.
    pub colour: Colour,
}

/// An event that a rewind takes back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Change {
    /// A tick of the clock, which is as many generations as the room's pace says.
    Advance,
    Draw {
        player: Player,
        work: Work,
    },
    Clear,
    /// Without its board, and with its table if it has one.
    Rule(String),
    /// This many generations.
    Leap(u64),
    /// The cells of an encoded [`Snapshot`] take the room's place, if the jump with this id is still the room's.
    Arrive {
        jump: u64,
        snapshot: Vec<u8>,
    },
}

/// All that decides when a room ticks. It changes as a whole, so that it always agrees with the store's schedule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    /// Generations a second.
    pub speed: f64,
    pub paused: bool,
    /// Why the server paused it.
    pub notice: Option<String>,
}

/// All of a room but its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub title: Option<Name>,
    pub pace: Pace,
    pub view_only: bool,
    pub owners: Vec<String>,
    pub shut_out: Vec<Player>,
    pub jump: Option<Jump>,
}

/// A room at one position of its log.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snapshot {
    pub painting: Painting,
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
struct StoredSnapshot {
    settings: Settings,
    law: String,
    generation: String,
    origin: [String; 2],
    /// The quadtree, less the empty node of each height. A leaf is as many planes as the rule has, whose rows are
    /// little-endian bytes.
    leaves: Vec<[[u8; 4]; 32]>,
    levels: Vec<Vec<Branch>>,
    root: NodeId,
    colours: Option<Vec<Colour>>,
}

impl Pace {
    pub fn new(speed: f64, paused: bool) -> Result<Self, Refusal> {
        let (slowest, fastest) = SPEED.into_inner();
        match SPEED.contains(&speed) {
            true => Ok(Self { speed, paused, notice: None }),
            false => {
                Err(Refusal::invalid(format_args!("a speed is {slowest} to {fastest} generations a second")))
            }
        }
    }

    /// The generations of one tick. It is a power of two, which HashLife is quickest at.
    pub fn stride(&self) -> u64 {
        ((self.speed / TICKS_PER_SECOND).ceil() as u64).next_power_of_two()
    }

    pub fn interval(&self) -> Option<Duration> {
        (!self.paused).then(|| Duration::from_secs_f64(self.stride() as f64 / self.speed))
    }

    pub fn schedule(&self) -> Schedule {
        self.interval().map_or(Schedule::Paused, Schedule::Every)
    }
}

impl Settings {
    pub fn new(title: Option<Name>, pace: Pace, owners: Vec<String>) -> Self {
        Self { title, pace, view_only: false, owners, shut_out: Vec::new(), jump: None }
    }

    pub fn is_shut_out(&self, player: &Player) -> bool {
        self.shut_out.iter().any(|other| other.id == player.id)
    }
}

impl Event {
    /// The schedule that takes effect with it.
    pub fn schedule(&self) -> Option<Schedule> {
        match self {
            Self::Pace(pace) => Some(pace.schedule()),
            Self::Rewind(_) | Self::Jump(_) => Some(Schedule::Paused),
            _ => None,
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).expect("it is plain data")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Refusal> {
        postcard::from_bytes(after_version(bytes)?).map_err(|_| unreadable())
    }
}

impl Snapshot {
    pub fn encode(&self) -> Vec<u8> {
        let (universe, pattern) = (&self.painting.universe, self.painting.universe.pattern());
        let planes = |planes: &[Block]| {
            Block::all_planes(planes)
                .into_iter()
                .take(universe.law().rule.planes())
                .map(|plane| plane.0.map(u32::to_le_bytes))
        };
        let stored = StoredSnapshot {
            settings: self.settings.clone(),
            law: universe.law().in_full(),
            generation: universe.generation().to_string(),
            origin: [pattern.origin().x.to_string(), pattern.origin().y.to_string()],
            leaves: pattern.leaves().skip(1).flat_map(planes).collect(),
            levels: pattern.levels().iter().map(|level| level[1..].into()).collect(),
            root: pattern.root().0,
            colours: self.painting.colours.clone(),
        };
        let mut deflater = DeflateEncoder::new(vec![VERSION], Compression::fast());
        let plain = postcard::to_stdvec(&stored).expect("it is plain data");
        deflater.write_all(&plain).and_then(|()| deflater.finish()).expect("it goes to memory")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Refusal> {
        let mut plain = Vec::new();
        DeflateDecoder::new(after_version(bytes)?).read_to_end(&mut plain).map_err(|_| unreadable())?;
        postcard::from_bytes(&plain).ok().and_then(StoredSnapshot::open).ok_or_else(unreadable)
    }
}

impl StoredSnapshot {
    fn open(self) -> Option<Snapshot> {
        let law: Law = self.law.parse().ok()?;
        let (mut builder, height) = (TreeBuilder::with_planes(1), self.levels.len());
        let planes: Vec<_> =
            self.leaves.into_iter().map(|rows| Block(rows.map(u32::from_le_bytes))).collect();
        let leaves = planes.chunks(law.rule.planes()).map(|planes| builder.add_leaf(planes));
        let mut ids: Vec<_> = std::iter::once(0).chain(leaves).collect();
        for (height, level) in (1..).zip(self.levels) {
            let add = |[nw, ne, sw, se]: Branch| {
                let id = |child: NodeId| ids.get(child as usize).copied();
                Some(builder.add_branch(height, [id(nw)?, id(ne)?, id(sw)?, id(se)?]))
            };
            ids = std::iter::once(Some(0)).chain(level.into_iter().map(add)).collect::<Option<_>>()?;
        }
        let origin = Point { x: self.origin[0].parse().ok()?, y: self.origin[1].parse().ok()? };
        let universe = Universe::new(
            builder.finish(*ids.get(self.root as usize)?, height, origin),
            law,
            self.generation.parse().ok()?,
        )
        .ok()?;
        Some(Snapshot { painting: Painting { universe, colours: self.colours }, settings: self.settings })
    }
}

fn after_version(bytes: &[u8]) -> Result<&[u8], Refusal> {
    bytes.strip_prefix(&[VERSION]).ok_or_else(unreadable)
}

pub(super) fn unreadable() -> Refusal {
    Refusal::unavailable("this room was stored by a later release of lifeloom, or is damaged")
}
